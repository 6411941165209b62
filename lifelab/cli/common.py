"""What the commands share: their options, and how results and failures are reported."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from lifelab.catalogue.sources import read_source
from lifelab.core.errors import PatternError
from lifelab.core.numbers import parse_count
from lifelab.core.pattern import Pattern
from lifelab.formats.atomic import write_failure
from lifelab.formats.reader import choose

_PATTERN_HELP = "A file, - for standard input, a library name or an apgcode."
Source = Annotated[str, typer.Argument(metavar="PATTERN", help=_PATTERN_HELP, show_default=False)]
Sources = Annotated[list[str], typer.Argument(metavar="PATTERN...", help=_PATTERN_HELP, show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object per input.")]
Cells = Annotated[bool, typer.Option("--cells", help="List the live cells too.")]
Pick = Annotated[int | None, typer.Option(min=1, metavar="N", help="Which pattern, where a text holds several.")]


def count(text: str | int) -> int:
    """A parser for options that take a number of any size."""
    try:
        return parse_count(str(text))
    except PatternError as error:
        raise typer.BadParameter(error.cause) from None


@dataclass
class Result:
    """One input's outcome: JSON keys, a heading and rows for people, and warnings."""

    keys: dict[str, Any]
    heading: str
    rows: Iterable[tuple[str, str]] = ()
    warnings: Iterable[str] = ()


def for_each(sources: list[str], pick: int | None, as_json: bool, work: Callable[[str, Pattern], Result]) -> None:
    """A bad input costs one line and the exit status; the others still run."""
    has_failed = False
    for source in sources:
        try:
            found = choose(read_source(source), pick, "--pick N")
            result = work(source, found.pattern)
        except (PatternError, OSError, MemoryError) as error:
            has_failed = True
            message = _failure(error, source)
            print(printable(message), file=sys.stderr)
            if as_json:
                print(json.dumps({"file": source, "error": message}), flush=True)
            continue
        warnings = [*found.warnings, *result.warnings]
        for warning in warnings:
            print(printable(f"{source}: warning: {warning}"), file=sys.stderr)
        if as_json:
            print(
                json.dumps({"file": source, **result.keys, **({"warnings": warnings} if warnings else {})}),
                flush=True,
            )
        else:
            lines = [result.heading, *(f"  {label:<14}{value}" for label, value in result.rows)]
            print("\n".join(map(printable, lines)), flush=True)
    if has_failed:
        raise typer.Exit(1)


def _failure(error: Exception, source: str) -> str:
    if isinstance(error, OSError):
        return write_failure(error)
    if isinstance(error, PatternError):
        return str(error) if error.source else f"{source}: {error}"
    return f"{source}: there is not enough memory"


def printable(text: str) -> str:
    """A file's own text must not steer the terminal."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
