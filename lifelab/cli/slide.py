"""`lifelab slide`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from lifelab.cli.common import Json, OutputPath, Pick, Result, Source, for_each, progress_bar
from lifelab.core import Pattern, Progress, Rect

if TYPE_CHECKING:
    from lifelab.api.circuits import AdjustedCircuit

BOX = "X,Y,W,H"


def parse_box(text: str) -> Rect:
    try:
        x, y, width, height = map(int, text.split(","))
    except ValueError:
        raise typer.BadParameter("a box is four whole numbers with commas between them: x,y,width,height") from None
    return Rect(x, y, width, height)


Parts = Annotated[
    list[str] | None,
    typer.Option(metavar=BOX, help="A box round the parts; it may be given again. Without it, LifeLab chooses."),
]
By = Annotated[int | None, typer.Option(metavar="CELLS", help="How far, the way that the ship flies into the parts.")]
Delay = Annotated[int | None, typer.Option(metavar="N", help="The generations to add, or if negative to save.")]
Period = Annotated[int | None, typer.Option(min=1, metavar="N", help="Slide a loop and fill it, to get that period.")]


def command(
    source: Source,
    parts: Parts = None,
    by: By = None,
    delay: Delay = None,
    period: Period = None,
    output: OutputPath = None,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Slide some parts of a circuit along their lane, and put its signals back."""
    from lifelab.api.circuits import slid_circuit

    if [by, delay, period].count(None) != 2:
        raise typer.BadParameter("give one of --by, --delay and --period")
    boxes = [parse_box(text) for text in parts or ()]

    def adjust(pattern: Pattern, progress: Progress) -> "AdjustedCircuit":
        return slid_circuit(pattern, boxes, by, delay, period, progress)

    report_adjustment("Sliding", adjust, source, output, pick, as_json)


def report_adjustment(
    title: str,
    adjust: Callable[[Pattern, Progress], "AdjustedCircuit"],
    source: str,
    output: str | None,
    pick: int | None,
    as_json: bool,
) -> None:
    from lifelab.formats.codecs.rle import rle_body
    from lifelab.render.export import check_destination, export

    def work(source: str, pattern: Pattern) -> Result:
        if output is not None:
            check_destination(output)
        with progress_bar(title) as progress:
            result = adjust(pattern, progress)
        heading = f"{source}: {result.summary}"
        if output is None:
            return Result(result.as_dict(), heading, [("RLE", rle_body(result.rle))])
        return Result(result.as_dict(), heading, warnings=export(result.pattern, output))

    for_each([source], pick, as_json, work)
