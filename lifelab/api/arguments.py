"""Checking the arguments of the public functions, so that a wrong one is named."""

import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from lifelab.catalogue.sources import read_source
from lifelab.core import Pattern, PatternWarning
from lifelab.core.numbers import whole_argument
from lifelab.formats.reader import ReadResults, choose

Source = Pattern | str | os.PathLike[str]


def given(pattern: object, function: str) -> Pattern:
    """The pattern that an argument of that function is, or names."""
    if isinstance(pattern, str | os.PathLike):
        return chosen(read_source(pattern), None)
    if not isinstance(pattern, Pattern):
        raise TypeError(f"{function} takes a Pattern, or what load takes, not {type(pattern).__name__}")
    return pattern


def chosen(found: ReadResults, pick: int | None) -> Pattern:
    result = choose(found, pick, "pick=N")
    warn(result.warnings)
    return result.pattern


def whole(name: str, value: Any, least: int | None = None) -> int:
    number = whole_argument(name, value)
    if least is not None and number < least:
        raise ValueError(f"{name} is {number}, below {least}")
    return number


def check_texts(**named: object) -> None:
    for name, value in named.items():
        if not isinstance(value, str):
            raise TypeError(f"{name} is a string, not {type(value).__name__}")


def check_choice(name: str, value: object, choices: Iterable[str]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} is one of {', '.join(choices)}, not {value!r}")


def warn(messages: Iterable[str]) -> None:
    """Give warnings that point at the caller's own line, however deep in LifeLab they arise."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("lifelab."):
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, PatternWarning, stacklevel=level)
