"""Finding the built-in patterns by name, and getting their cells."""

from __future__ import annotations

import difflib
import re
from functools import cache

from lifelab.analysis.names import KnownPattern, known_patterns
from lifelab.core.pattern import Pattern
from lifelab.formats import apgcode
from lifelab.formats.reader import read_file


def name_key(name: str) -> str:
    """Equal for `R-pentomino`, `r_pentomino` and `r pentomino`."""
    return re.sub(r"[\s_'’-]", "", name.casefold())


@cache
def _by_name() -> dict[str, KnownPattern]:
    aliases = {name_key(alias): known for known in known_patterns() for alias in known.aliases}
    return aliases | {name_key(known.name): known for known in known_patterns()}


def named(name: str) -> KnownPattern | None:
    return _by_name().get(name_key(name))


def similar_name(name: str) -> str | None:
    close = difflib.get_close_matches(name_key(name[:100]), _by_name(), n=1, cutoff=0.8)
    return _by_name()[close[0]].name if close else None


@cache
def pattern_of(known: KnownPattern) -> Pattern:
    tree = read_file(known.path)[0].pattern.tree if known.path else apgcode.decode(known.apgcode or "")
    return Pattern(tree, name=known.name, author=known.credit, comments=(known.note,) if known.note else ())
