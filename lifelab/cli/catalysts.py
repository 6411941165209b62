"""`lifelab catalysts`."""

import json
import sys
from dataclasses import replace
from typing import Annotated

import typer

from lifelab.catalogue.sources import read_source
from lifelab.cli.common import Json, Pick, Source, printable, reporting, rle_body, warn
from lifelab.cli.design import Keep, Seconds, answer_to
from lifelab.cli.experiments import with_options_of
from lifelab.core.limits import MAX_WORKERS
from lifelab.design.tasks import DEFAULT_CATALYSTS, Catalysts
from lifelab.formats.reader import choose

_USE_HELP = f"One or more still lifes of the library or your catalogue. By default: {DEFAULT_CATALYSTS}."


@with_options_of(Catalysts)
def command(
    task: Catalysts,
    source: Source,
    # An option takes one value, so the names after the first of `--use A B` arrive as arguments.
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    use: Annotated[list[str] | None, typer.Option(metavar="NAME...", help=_USE_HELP)] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=MAX_WORKERS, metavar="N", help="By default, every core.")
    ] = None,
    seconds: Seconds = None,
    keeps: Keep = False,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Try still lifes in every place round a reaction, and list those that recover."""
    if more and not use:
        raise typer.BadParameter("give one PATTERN, and the catalysts after --use")
    with reporting(as_json, source):
        found = choose(read_source(source), pick, "--pick N")
        warn(source, found.warnings)
        task = replace(task, use=",".join([*(use or [task.use]), *(more or [])]), workers=workers)
        answer = answer_to(task, found.pattern, seconds, keeps)
        for each in answer.solutions:
            print(
                json.dumps(each.record)
                if as_json
                else printable(f"{each.title} · {each.subtitle} · {rle_body(each.rle)}")
            )
        print(printable(answer.summary), file=sys.stderr if as_json else sys.stdout)
