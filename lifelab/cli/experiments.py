"""What the laboratory's commands share."""

import json
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from lifelab.cli.common import printable, progress_bar
from lifelab.core import Progress

if TYPE_CHECKING:
    from lifelab.lab.results import Row

Outcome = TypeVar("Outcome")
Csv = Annotated[str | None, typer.Option("--csv", metavar="OUT", help="Also write the table to this file.")]


def run_to_end(title: str, experiment: Callable[[Progress], Generator[Outcome, None, None]]) -> Outcome:
    with progress_bar(title) as progress, closing(experiment(progress)) as results:
        return deque(results, maxlen=1)[0]


def show_rows(
    rows: Sequence["Row"], summary: str, line: Callable[["Row"], str], csv: str | None, as_json: bool
) -> None:
    for row in rows:
        print(json.dumps(row.record) if as_json else printable(line(row).rstrip()))
    print(summary, file=sys.stderr if as_json else sys.stdout)
    write_table(rows, csv)


def write_table(rows: Sequence["Row"], csv: str | None) -> None:
    from lifelab.lab.results import export_rows

    if csv is not None:
        export_rows(rows, csv)
