"""`lifelab run`."""

from typing import Annotated

import typer

from lifelab.cli.common import Json, ListCells, OutputPath, Pick, Result, Source, count, for_each, one_of, progress_bar
from lifelab.cli.info import describe
from lifelab.core import Pattern
from lifelab.engines.births import generation_counts, write_history
from lifelab.engines.registry import ENGINE_NAMES
from lifelab.engines.stepping import run_reporting
from lifelab.render.export import check_destination, export


def command(
    source: Source,
    generations: Annotated[
        int, typer.Option("--generations", "-g", parser=count, metavar="N", help="How many, such as 1103 or 1e30.")
    ],
    engine: Annotated[str, one_of("--engine", ENGINE_NAMES)] = "auto",
    rule: Annotated[str | None, typer.Option(metavar="R", help="Run under this rule instead of its own.")] = None,
    output: OutputPath = None,
    history: Annotated[
        str | None, typer.Option(metavar="OUT.csv", help="Save each generation's population, births and deaths.")
    ] = None,
    marks: Annotated[bool | None, typer.Option("--marks/--no-marks", help="Turn marks on or off first.")] = None,
    clears: Annotated[bool, typer.Option("--clear-envelope", help="Clear the envelope first.")] = False,
    cells: ListCells = False,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Advance a pattern and show, or save, the result."""

    def work(source: str, pattern: Pattern) -> Result:
        if output is not None:
            check_destination(output)
        pattern = pattern if rule is None else pattern.with_rule(rule)
        pattern = pattern if marks is None else pattern.with_marks(marks)
        pattern = pattern.without_envelope() if clears else pattern
        if history is not None:
            with progress_bar("Counting") as progress:
                write_history(generation_counts(pattern, generations, progress), history)
        with progress_bar("Running") as progress:
            pattern, runner = run_reporting(pattern, generations, progress, engine)
        warnings = export(pattern, output) if output is not None else []
        if pattern.photo and engine != "auto":
            warnings.append(f"--engine {engine} was not used: this board has an engine of its own")
        result = describe(source, pattern, cells)
        return Result(result.keys | {"engine": runner}, source, [*result.rows, ("Engine", runner)], warnings)

    for_each([source], pick, as_json, work)
