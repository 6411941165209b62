"""`lifelab enumerate`."""

from lifelab.cli.common import Json, reporting
from lifelab.cli.experiments import Csv, run_to_end, show_rows, with_options_of
from lifelab.lab.experiments import StillLifeList
from lifelab.storage.atomic import check_folder


@with_options_of(StillLifeList)
def command(experiment: StillLifeList, csv: Csv = None, as_json: Json = False) -> None:
    """List every strict still life of that many cells."""
    with reporting(as_json):
        check_folder(csv)
        found = run_to_end("Searching", experiment)
        show_rows(found.rows(), found.summary, lambda row: f"{row.key!s:<28}{row.record['name'] or ''}", csv, as_json)
