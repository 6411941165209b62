"""Puts the commands together."""

import importlib
import io
import sys
from typing import Annotated

import typer

from lifelab import __version__
from lifelab.cli import COMMANDS


def _show_version(asked: bool) -> None:
    if asked:
        print(f"LifeLab {__version__}")
        raise typer.Exit


def _root(
    _version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An editor and laboratory for Conway's Game of Life.

    `lifelab [FILE...]` opens the window; the commands need no display.
    A PATTERN is a file, - for standard input, a library name such as glider, or an apgcode.
    """


def build_app(first: str = "") -> typer.Typer:
    """If the `first` argument is a command, the others are left out, as they would take long to load."""
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, context_settings=settings
    )
    app.callback()(_root)
    for name in [first] if first in COMMANDS else COMMANDS:
        command = importlib.import_module(f"lifelab.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run_command(app: typer.Typer, arguments: list[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    app(arguments, prog_name="lifelab")
