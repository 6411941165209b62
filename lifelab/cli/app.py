"""Puts the commands together."""

import importlib
import io
import logging
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from lifelab import __version__
from lifelab.cli import COMMANDS
from lifelab.cli.wildcards import expand
from lifelab.searches.registry import COMMANDS as SEARCH_COMMANDS

# The arguments and options that name files to be read, as the help calls them. No others take wildcards.
_INPUTS = {"PATTERN", "[PATTERN]", "PATTERN...", "OTHER", "NEEDLE", "OLD", "NEW", "IN", "PATH...", "SCRIPT.py"}
# The catalysts of `--use`: the first, and the others, which the help does not show.
_INPUTS |= {"NAME...", ""}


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


def _load_command(name: str) -> Any:
    """A function, or a group of them."""
    if name in SEARCH_COMMANDS:
        from lifelab.cli.searches import command_for

        return command_for(name)
    return importlib.import_module(f"lifelab.cli.{name}").command


def build_app(first: str = "") -> typer.Typer:
    """If the `first` argument is a command, the others are left out, as they would take long to load."""
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, context_settings=settings
    )
    app.callback()(_root)
    for name in [first] if first in COMMANDS else COMMANDS:
        command = _load_command(name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            # A command that parses its arguments in a way of its own says so.
            app.command(name, cls=getattr(command, "parser_class", None))(command)
    return app


def run_command(app: typer.Typer, arguments: list[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    command = typer.main.get_command(app)
    _allow_wildcards(command)
    _show_compiling()
    command(arguments, prog_name="lifelab")


class _PrintingHandler(logging.Handler):
    """Prints to whatever is standard error at the time, which a progress bar replaces with its own."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def _show_compiling() -> None:
    logger = logging.getLogger("lifelab.engines.compiling")
    logger.setLevel(logging.INFO)
    logger.handlers = [_PrintingHandler()]
    logger.propagate = False


def _allow_wildcards(command: Any) -> None:
    """Have the inputs of a command, and of all below it, expand their wildcards."""
    for parameter in command.params:
        if parameter.metavar in _INPUTS:
            parameter.callback = _expand_input
    for subcommand in getattr(command, "commands", {}).values():
        _allow_wildcards(subcommand)


def _expand_input(_context: object, _parameter: object, value: str | Sequence[str] | None) -> str | list[str] | None:
    if value is None:
        return None
    if not isinstance(value, str):
        return expand(value)
    first, *others = expand([value])
    if others:
        raise typer.BadParameter(f"{value} matches {1 + len(others)} files, and only one can be taken")
    return first
