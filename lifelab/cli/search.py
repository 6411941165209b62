"""`lifelab search`."""

import json
import shlex
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from lifelab.analysis.classify.verdicts import ranked
from lifelab.catalogue.store import open_catalogue
from lifelab.cli.common import Json, count, one_of, printable, reporting
from lifelab.cli.experiments import Csv, run_to_end, write_table
from lifelab.core import Progress, parse_rule
from lifelab.core.limits import MAX_WORKERS
from lifelab.lab.soups.generator import SYMMETRIES, Soups, fresh_seed
from lifelab.storage.atomic import check_folder

if TYPE_CHECKING:
    from lifelab.lab.soups.search_results import SearchResults


def command(
    soups: Annotated[int, typer.Option(parser=count, metavar="N", help="How many, such as 10000 or 1e6.")],
    seed: Annotated[str | None, typer.Option(metavar="ROOT", help="Random unless given.")] = None,
    symmetry: Annotated[str, one_of("--symmetry", SYMMETRIES)] = "C1",
    rule: Annotated[str, typer.Option(metavar="R")] = "B3/S23",
    workers: Annotated[
        int | None, typer.Option(min=1, max=MAX_WORKERS, metavar="N", help="Every core unless given.")
    ] = None,
    scheduler: Annotated[str, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")] = "",
    catalogue: Annotated[bool, typer.Option("--catalogue", help="Add the rare finds to your catalogue.")] = False,
    csv: Csv = None,
    as_json: Json = False,
) -> None:
    """Run random soups to their end and count what they leave. An interrupted search goes on where it stopped."""
    from lifelab.lab.results import catalogue_row
    from lifelab.lab.soups.search import Search

    root = fresh_seed() if seed is None else seed
    with reporting(as_json):
        check_folder(csv)
        search = Search(Soups(root, symmetry, parse_rule(rule)), soups, workers, scheduler)
        try:
            finds = run_to_end(f"Searching {root}", search.run)
        except KeyboardInterrupt:
            print(f"Stopped. The same command with --seed {shlex.quote(root)} goes on from here.", file=sys.stderr)
            raise typer.Exit(130) from None
        if finds.warning:
            print(printable(f"warning: {finds.warning}"), file=sys.stderr)
        print(json.dumps(_keys(finds)) if as_json else _table(finds), flush=True)
        write_table(finds.rows(), csv)
        if catalogue:
            with open_catalogue() as store:
                for row in finds.rare_rows():
                    print(printable(str(catalogue_row(store, row, "soup", Progress()))), file=sys.stderr)


def _keys(finds: "SearchResults") -> dict[str, object]:
    soups, census, counts = finds.soups, finds.census, ranked(finds.census.counts)
    return {
        "soups": census.soups,
        "seed": soups.seed,
        "symmetry": soups.symmetry,
        "rule": str(soups.rule),
        "census": counts,
        "samples": {code: [soups.seed_of(number) for number in census.samples[code]] for code in counts},
        "longest": {soups.seed_of(number): lifespan for lifespan, number in census.longest},
    }


def _table(finds: "SearchResults") -> str:
    """The rarest come last, where a terminal leaves them in view."""
    lines = [f"{'Count':>12} {'Expected':>12}  {'Object':<30} {'First soup':<22} Notes"]
    for row in reversed(finds.rows()):
        first = finds.soups.seed_of(finds.census.samples[str(row.record["apgcode"])][0])
        lines.append(f"{row.figures[0]:>12} {row.figures[1]:>12}  {row.title:<30} {first:<22} {row.subtitle}")
    lines += [f"Longest-lived: {row.subtitle}, {row.title.lower()}" for row in finds.rows("Long-lived")[:1]]
    return "\n".join([*lines, f"{finds.summary} (seed {finds.soups.seed})"])
