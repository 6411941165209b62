"""`lifelab compare`."""

import sys
from typing import Annotated

import typer

from lifelab.cli.common import Json, Result, count, printable, progress_bar, read_other, reporting, show
from lifelab.core import PatternError


def command(
    first: Annotated[str, typer.Argument(metavar="PATTERN", show_default=False)],
    second: Annotated[str, typer.Argument(metavar="OTHER", show_default=False)],
    generations: Annotated[
        int, typer.Option("--generations", "-g", parser=count, metavar="N", help="Run both first.")
    ] = 0,
    align: Annotated[bool, typer.Option(help="Turn and move OTHER to fit best, before running.")] = True,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="OUT.png", help="Draw them overlaid.")] = None,
    side_by_side: Annotated[bool, typer.Option("--side-by-side", help="Draw them side by side instead.")] = False,
    as_json: Json = False,
) -> None:
    """Count the live cells in which two patterns differ."""
    from lifelab.analysis.comparison import Comparison, aligned
    from lifelab.render.comparison import comparison_picture
    from lifelab.render.image import ImageStyle, write_png

    with reporting(as_json), progress_bar("Comparing") as progress:
        if output is not None and not output.lower().endswith(".png"):
            raise PatternError("a comparison is drawn as .png", source=output)
        found = {source: read_other(source) for source in {first: 0, second: 0}}
        one, other = found[first][0], found[second][0]
        result = Comparison(one, aligned(one, other, progress) if align else other).advanced(
            generations, None, progress
        )
        if output is not None:
            write_png(comparison_picture(result, ImageStyle(), not side_by_side), output)
    warnings = [warning for _, own in found.values() for warning in own]
    for warning in warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)
    show(Result(result.as_dict() | ({"warnings": warnings} if warnings else {}), str(result)), as_json)
