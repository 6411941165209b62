"""`lifelab solve`."""

from dataclasses import replace
from typing import Annotated

import typer

from lifelab.cli.common import Json, Output, Pick, Result, Source, for_each, reporting, show
from lifelab.cli.design import Keep, RuleOption, Seconds, solved
from lifelab.cli.experiments import with_options_of
from lifelab.core import Pattern
from lifelab.design.options import SYMMETRIES
from lifelab.design.tasks import Complete, Parent, Periodic, Stator, Task, Weld

command = typer.Typer(help="Search for the cells that do what you want.", rich_markup_mode=None)


def _solve(
    task: Task,
    source: Source,
    seconds: Seconds = None,
    output: Output = None,
    keeps: Keep = False,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    def work(source: str, pattern: Pattern) -> Result:
        result = solved(task, pattern, seconds, output, keeps)
        return replace(result, heading=f"{source}: {result.heading}")

    for_each([source], pick, as_json, work)


for kind in Complete, Weld, Stator, Parent:
    command.command(kind.__name__.lower(), help=kind.question)(with_options_of(kind)(_solve))


@command.command("periodic")
@with_options_of(Periodic)
def _periodic(
    task: Periodic,
    source: Annotated[str | None, typer.Argument(metavar="[PATTERN]", help="Cells and marks to keep.")] = None,
    symmetry: Annotated[str, typer.Option(metavar="S", help=f"One of {', '.join(SYMMETRIES)}.")] = "none",
    rule: RuleOption = None,
    seconds: Seconds = None,
    output: Output = None,
    keeps: Keep = False,
    as_json: Json = False,
) -> None:
    """Search a box for an oscillator or a still life."""

    def work(_source: str, pattern: Pattern) -> Result:
        pattern = pattern if rule is None else pattern.with_rule(rule)
        return solved(replace(task, symmetry=symmetry), pattern, seconds, output, keeps)

    if source is not None:
        for_each([source], None, as_json, work)
        return
    with reporting(as_json):
        show(work("", Pattern()), as_json)
