"""`lifelab collide`."""

from typing import Annotated

import typer

from lifelab.cli.common import Json, reporting, rle_body
from lifelab.cli.experiments import Csv, run_to_end, show_rows, with_options_of
from lifelab.lab.experiments import Collide
from lifelab.storage.atomic import check_folder


@with_options_of(Collide)
def command(
    experiment: Collide,
    product: Annotated[str, typer.Option(metavar="NAME", help="Only those that make this, such as pond.")] = "",
    csv: Csv = None,
    as_json: Json = False,
) -> None:
    """Collide gliders with each other, or with a target."""

    if experiment.gliders is not None and (experiment.gliders == 1) != (experiment.target is not None):
        raise typer.BadParameter("a --target is met by one glider, and one glider needs a --target")
    if experiment.make is not None and experiment.target is not None:
        raise typer.BadParameter("a search with --make has no --target")
    with reporting(as_json):
        check_folder(csv)
        found = run_to_end("Colliding", experiment)
        rows = found.rows(product)
        summary = found.summary + (f"; {len(rows):,} shown" if product else "")
        width = max((len(row.title) for row in rows), default=0)
        show_rows(
            rows,
            summary,
            lambda row: f"{row.title:<{width}} {row.subtitle:<14} {row.figures[0]:>6}  {rle_body(str(row.key))}",
            csv,
            as_json,
        )
