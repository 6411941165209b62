"""`lifelab enumerate`."""

from typing import Annotated

import typer

from lifelab.cli.common import Json, reporting
from lifelab.cli.experiments import Csv, run_to_end, show_rows
from lifelab.storage.atomic import check_folder


def command(
    cells: Annotated[int, typer.Option(min=1, metavar="N", help="How many cells, up to 20.", show_default=False)],
    csv: Csv = None,
    as_json: Json = False,
) -> None:
    """List every strict still life of that many cells."""
    from lifelab.lab.still_lifes import enumerate_still_lifes

    with reporting(as_json):
        check_folder(csv)
        found = run_to_end("Searching", lambda progress: enumerate_still_lifes(cells, progress))
        show_rows(found.rows(), found.summary, lambda row: f"{row.key!s:<28}{row.record['name'] or ''}", csv, as_json)
