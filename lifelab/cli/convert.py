"""`lifelab convert`."""

from __future__ import annotations

from typing import Annotated

import typer

from lifelab.cli.common import Json, Pick, Result, Source, for_each
from lifelab.core.errors import PatternError
from lifelab.core.pattern import Pattern
from lifelab.render.export import export
from lifelab.render.picture import PictureStyle
from lifelab.render.themes import THEMES, theme_named

_THEMES = "|".join(theme.name.lower() for theme in THEMES)


def _theme_name(name: str) -> str:
    try:
        return theme_named(name).name
    except PatternError as error:
        raise typer.BadParameter(error.cause) from None


def command(
    source: Source,
    output: Annotated[str, typer.Argument(metavar="OUT", help="Its extension sets the format.", show_default=False)],
    cell_size: Annotated[int | None, typer.Option(min=1, metavar="PX", help="Pictures: pixels per cell.")] = None,
    margin: Annotated[int, typer.Option(min=0, metavar="CELLS", help="Pictures: the empty border.")] = 2,
    grid: Annotated[bool | None, typer.Option("--grid/--no-grid", help="Pictures: grid lines.")] = None,
    theme: Annotated[str, typer.Option(parser=_theme_name, metavar=_THEMES, help="Pictures: colours.")] = "classic",
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Write a pattern as .rle, .cells, .lif, .mc or .py (each also with .gz), or as a .png picture."""

    def work(_source: str, pattern: Pattern) -> Result:
        warnings = export(pattern, output, PictureStyle(cell_size, margin, grid, theme_named(theme)))
        return Result({"output": output}, f"Wrote {output}", warnings=warnings)

    for_each([source], pick, as_json, work)
