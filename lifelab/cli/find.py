"""`lifelab find`."""

from typing import Annotated

import typer

from lifelab.cli.common import Json, Pick, Result, Source, for_each, progress_bar, read_other
from lifelab.core import Pattern

Exact = Annotated[bool, typer.Option("--exact", help="Take a reflector or conduit cell for cell, like all else.")]


def command(
    needle: Annotated[str, typer.Argument(metavar="NEEDLE", help="The PATTERN to look for.", show_default=False)],
    source: Source,
    exact: Exact = False,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """List the copies of one pattern in another, in every orientation and phase."""
    from lifelab.analysis.matching.matches import find_matches
    from lifelab.analysis.matching.needle import Needle

    def work(source: str, pattern: Pattern) -> Result:
        wanted, warnings = read_other(needle)
        with progress_bar("Searching") as progress:
            found = find_matches(Needle.of(wanted, pattern.rule, progress, exact), pattern, progress)
        rows = ((f"{each.bounds.x}, {each.bounds.y} ", each.in_words()) for each in found)
        keys = {"matches": [each.as_dict() for each in found]} if as_json else {}
        return Result(keys, f"{source}: {found.summary}", rows, warnings)

    for_each([source], pick, as_json, work)
