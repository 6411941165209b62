"""`lifelab lanes`."""

from typing import Annotated

import typer

from lifelab.cli.common import Json, Pick, Result, Sources, for_each, progress_bar, read_other
from lifelab.core import Pattern, counted

Target = Annotated[
    str | None, typer.Option(metavar="PATTERN", help="A signal in its place and generation, to measure against.")
]


def command(sources: Sources, target: Target = None, pick: Pick = None, as_json: Json = False) -> None:
    """List a pattern's ships, each with its heading, lane, colour and timing."""
    from lifelab.api.circuits import measured_ships

    def work(source: str, pattern: Pattern) -> Result:
        goal, warnings = (None, []) if target is None else read_other(target)
        with progress_bar("Measuring") as progress:
            ships = measured_ships(pattern, goal, progress)
        rows = [(f"{ship.bounds.x}, {ship.bounds.y} ", ship.summary) for ship in ships]
        keys = {"ships": [ship.as_dict() for ship in ships]}
        return Result(keys, f"{source}: {counted(len(ships), 'ship')}", rows, warnings)

    for_each(sources, pick, as_json, work)
