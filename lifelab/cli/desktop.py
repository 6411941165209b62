"""`lifelab desktop`."""

from typing import Annotated

import typer

from lifelab.api.desktop import desktop
from lifelab.cli.common import Json, Result, reporting, show


def command(
    remove: Annotated[bool, typer.Option("--remove", help="Take it out again.")] = False, as_json: Json = False
) -> None:
    """Put LifeLab, with its icon, in the applications menu of a Linux desktop."""
    with reporting(as_json):
        names = desktop(remove)
    show(Result({"files": names}, f"{'Removed' if remove else 'Wrote'} {' and '.join(names)}"), as_json)
