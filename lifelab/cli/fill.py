"""`lifelab fill`."""

from typing import TYPE_CHECKING, Annotated

import typer

from lifelab.cli.common import Json, OutputPath, Pick, Source
from lifelab.cli.slide import BOX, parse_box, report_adjustment
from lifelab.core import Pattern, Progress

if TYPE_CHECKING:
    from lifelab.api.circuits import AdjustedCircuit

Signals = Annotated[int | None, typer.Option(min=1, metavar="N", help="How many; by default the most that work.")]
Period = Annotated[int | None, typer.Option(min=1, metavar="N", help="As many as give that period.")]
Within = Annotated[str | None, typer.Option(metavar=BOX, help="A box round the loop, if there are several.")]


def command(
    source: Source,
    signals: Signals = None,
    period: Period = None,
    within: Within = None,
    output: OutputPath = None,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Space signals evenly round a loop or a gun, and say which periods that can give."""
    from lifelab.api.circuits import filled_circuit

    if signals and period:
        raise typer.BadParameter("give --signals or --period, not both")
    boxes = [] if within is None else [parse_box(within)]

    def adjust(pattern: Pattern, progress: Progress) -> "AdjustedCircuit":
        return filled_circuit(pattern, signals, period, boxes, progress)

    report_adjustment("Filling", adjust, source, output, pick, as_json)
