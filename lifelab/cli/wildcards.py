"""The wildcards * and ? in the names of files, which Windows' shells leave to the program."""

import glob
import sys
from collections.abc import Iterable


def expand(arguments: Iterable[str]) -> list[str]:
    """Each argument replaced by the files that it matches, if there are any. Elsewhere the shell has done that."""
    if sys.platform != "win32":
        return list(arguments)
    return [name for argument in arguments for name in _matches(argument) or [argument]]


def _matches(argument: str) -> list[str]:
    if "*" not in argument and "?" not in argument:
        return []
    # On Windows a bracket is an ordinary part of a name.
    return sorted(glob.glob(argument.replace("[", "[[]")))  # noqa: PTH207 - Path.glob takes no absolute pattern
