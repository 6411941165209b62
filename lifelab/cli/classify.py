"""`lifelab classify`."""

from typing import Annotated

import typer

from lifelab.analysis.budget import DEFAULT_GENERATIONS
from lifelab.cli.common import Json, Pick, Result, Sources, count, for_each
from lifelab.core import Pattern, Progress


def command(
    sources: Sources,
    max_generations: Annotated[
        int, typer.Option(parser=count, metavar="N", help="How far to look.")
    ] = DEFAULT_GENERATIONS,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Say what a pattern is, or what becomes of it."""
    # Imported here so that the other commands start without SciPy.
    from lifelab.analysis.classify.classifier import classify
    from lifelab.analysis.classify.report import report_rows
    from lifelab.catalogue.recognition import with_gun_named

    def work(source: str, pattern: Pattern) -> Result:
        result = with_gun_named(pattern, classify(pattern, max_generations), Progress())
        return Result(result.as_dict(), f"{source}: {result}", report_rows(result, pattern))

    for_each(sources, pick, as_json, work)
