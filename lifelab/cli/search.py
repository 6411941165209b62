"""`lifelab search`."""

import json
import shlex
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from lifelab.catalogue.store import open_catalogue
from lifelab.cli.common import Json, printable, reporting
from lifelab.cli.experiments import Csv, run_to_end, with_options_of, write_table
from lifelab.core import Progress
from lifelab.lab.experiments import SoupSearch
from lifelab.lab.soups.generator import fresh_seed
from lifelab.storage.atomic import check_folder

if TYPE_CHECKING:
    from lifelab.lab.soups.search_results import SearchResults


@with_options_of(SoupSearch)
def command(
    search: SoupSearch,
    catalogue: Annotated[bool, typer.Option("--catalogue", help="Add the rare finds to your catalogue.")] = False,
    csv: Csv = None,
    as_json: Json = False,
) -> None:
    """Run random soups to their end and count what they leave. An interrupted search goes on where it stopped."""
    from lifelab.lab.results import catalogue_row

    root = fresh_seed() if search.seed is None else search.seed
    with reporting(as_json):
        check_folder(csv)
        try:
            results = run_to_end(f"Searching {root}", replace(search, seed=root))
        except KeyboardInterrupt:
            print(f"Stopped. The same command with --seed {shlex.quote(root)} goes on from here.", file=sys.stderr)
            raise typer.Exit(130) from None
        if results.warning:
            print(printable(f"warning: {results.warning}"), file=sys.stderr)
        print(json.dumps(results.as_dict()) if as_json else _table(results), flush=True)
        write_table(results.rows(), csv)
        if catalogue:
            with open_catalogue() as store:
                for row in results.rare_rows():
                    print(printable(str(catalogue_row(store, row, search.tag, Progress()))), file=sys.stderr)


def _table(results: "SearchResults") -> str:
    """The rarest come last, where a terminal leaves them in view."""
    lines = [f"{'Count':>12} {'Expected':>12}  {'Object':<30} {'First soup':<22} Notes"]
    for row in reversed(results.rows()):
        first = results.soups.seed_of(row.samples[0])
        lines.append(f"{row.figures[0]:>12} {row.figures[1]:>12}  {row.title:<30} {first:<22} {row.subtitle}")
    lines += [f"Longest-lived: {row.subtitle}, {row.title.lower()}" for row in results.rows("Long-lived")[:1]]
    return "\n".join([*lines, f"{results.summary} (seed {results.soups.seed})"])
