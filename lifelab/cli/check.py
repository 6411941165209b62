"""`lifelab check`."""

from lifelab.cli.common import Json, Pick, Result, Sources, for_each
from lifelab.core import Pattern, Progress


def command(sources: Sources, pick: Pick = None, as_json: Json = False) -> None:
    """Find where a circuit first breaks, or prove that it works."""
    # Imported here so that the other commands start without SciPy.
    from lifelab.catalogue.checking import check_with_own_parts

    def work(source: str, pattern: Pattern) -> Result:
        report = check_with_own_parts(pattern, Progress())
        return Result(report.as_dict(), f"{source}: {report}")

    for_each(sources, pick, as_json, work)
