"""`lifelab rewind`."""

from typing import Annotated

import typer

from lifelab.cli.common import Json, ListCells, OutputPath, Pick, Result, Source, count, for_each, progress_bar
from lifelab.cli.info import describe
from lifelab.core import Pattern
from lifelab.render.export import check_destination, export


def command(
    source: Source,
    generations: Annotated[int, typer.Option("--generations", "-g", parser=count, metavar="N", help="How many.")],
    output: OutputPath = None,
    cells: ListCells = False,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Move a pattern's ships back in time, unless they would have met something."""
    from lifelab.analysis.reactions.rewinding import rewound

    def work(source: str, pattern: Pattern) -> Result:
        if output is not None:
            check_destination(output)
        with progress_bar("Rewinding") as progress:
            pattern = rewound(pattern, generations, progress)
        result = describe(source, pattern, cells)
        return Result(result.keys, source, result.rows, export(pattern, output) if output is not None else [])

    for_each([source], pick, as_json, work)
