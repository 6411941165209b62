"""`lifelab replace`."""

from typing import Annotated

import typer

from lifelab.cli.common import Json, Pick, Result, Source, for_each, progress_bar, read_other
from lifelab.cli.find import Exact
from lifelab.core import Pattern, counted


def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The PATTERN to look for.", show_default=False)],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The PATTERN to put there.", show_default=False)],
    source: Source,
    output: Annotated[str, typer.Option("--output", "-o", metavar="OUT", help="Save the result.")],
    align: Annotated[bool, typer.Option(help="Turn and move NEW to share the most cells with OLD.")] = True,
    exact: Exact = False,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Replace every copy of one pattern with another, turned to suit."""
    from lifelab.analysis.matching.matches import find_matches
    from lifelab.analysis.matching.needle import Needle
    from lifelab.analysis.matching.replacement import replace_matches
    from lifelab.render.export import check_destination, export

    def work(source: str, pattern: Pattern) -> Result:
        check_destination(output)
        (wanted, of_old), (fresh, of_new) = read_other(old), read_other(new)
        with progress_bar("Replacing") as progress:
            found = find_matches(Needle.of(wanted, pattern.rule, progress, exact), pattern, progress)
            result = replace_matches(found, fresh, progress, align)
        warnings = [*of_old, *of_new, *result.warnings, *export(result.pattern, output)]
        keys = {"count": result.count, "output": output}
        return Result(keys, f"{source}: replaced {counted(result.count, 'match')}, and wrote {output}", (), warnings)

    for_each([source], pick, as_json, work)
