"""What the commands of the design tasks share."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from lifelab.cli.common import Result, rle_body
from lifelab.cli.experiments import run_to_end
from lifelab.core import Pattern, Progress
from lifelab.design.tasks import Parent, Task
from lifelab.render.export import check_destination, export

if TYPE_CHECKING:
    from lifelab.design.answer import Answer

Seconds = Annotated[float | None, typer.Option(metavar="S", help="Give up after this long.")]
RuleOption = Annotated[str | None, typer.Option(metavar="R", help="Search under this rule.")]
Keep = Annotated[bool, typer.Option("--catalogue", help="Add the first result to your catalogue.")]


def answer_to(task: Task, pattern: Pattern, seconds: float | None, keeps: bool) -> "Answer":
    from lifelab.catalogue.store import open_catalogue
    from lifelab.lab.results import catalogue_row

    task = replace(task, pattern=pattern, seconds=task.seconds if seconds is None else seconds, alternatives=1)
    answer = run_to_end("Searching", task)
    if keeps and answer.solutions:
        with open_catalogue() as catalogue:
            addition = catalogue_row(catalogue, answer.rows()[0], task.tag, Progress())
        answer = replace(answer, summary=f"{answer.summary}. {addition}")
    return answer


def solved(task: Task, pattern: Pattern, seconds: float | None, output: str | None, keeps: bool) -> Result:
    if output is not None:
        check_destination(output)
    answer = answer_to(task, pattern, seconds, keeps)
    more = {"orphan": answer.orphan} if isinstance(task, Parent) else {}
    warnings = export(answer.pattern, output) if output is not None and answer.pattern else []
    return Result(
        answer.as_dict() | more, answer.summary, [("RLE", rle_body(answer.rle))] if answer.rle else [], warnings
    )
