"""`lifelab collide`."""

from typing import Annotated

import typer

from lifelab.catalogue.sources import read_source
from lifelab.cli.common import Json, reporting
from lifelab.cli.experiments import Csv, run_to_end, show_rows
from lifelab.core.limits import MAX_SAMPLE
from lifelab.storage.atomic import check_folder


def command(
    gliders: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="2 lists every collision; 3 to 12 gives a sample.")
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="PATTERN", help="Sweep one glider against this.")] = None,
    count: Annotated[int, typer.Option(min=1, max=MAX_SAMPLE, metavar="N", help="The size of a sample.")] = 200,
    seed: Annotated[str, typer.Option(metavar="TEXT", help="The same seed gives the same sample.")] = "lifelab",
    product: Annotated[str, typer.Option(metavar="NAME", help="Only those that make this, such as pond.")] = "",
    csv: Csv = None,
    as_json: Json = False,
) -> None:
    """Collide gliders with each other, or with a target."""
    from lifelab.lab.collisions.outcomes import collide_gliders
    from lifelab.lab.collisions.sweep import sweep

    if gliders is not None and (gliders == 1) != (target is not None):
        raise typer.BadParameter("a --target is met by one glider, and one glider needs a --target")
    with reporting(as_json):
        check_folder(csv)
        found = run_to_end(
            "Colliding",
            lambda progress: (
                collide_gliders(gliders or 2, count, seed, progress)
                if target is None
                else sweep(read_source(target)[0].pattern, progress)
            ),
        )
        rows = found.rows(product)
        summary = found.summary + (f"; {len(rows):,} shown" if product else "")
        width = max((len(row.title) for row in rows), default=0)
        show_rows(
            rows,
            summary,
            lambda row: f"{row.title:<{width}} {row.subtitle:<14} {row.figures[0]:>6}  {_body(str(row.record['rle']))}",
            csv,
            as_json,
        )


def _body(rle: str) -> str:
    return "".join(line for line in rle.splitlines() if not line.startswith(("#", "x")))
