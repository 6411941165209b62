"""Finding the built-in patterns by name, and getting their cells."""

from __future__ import annotations

import difflib
import math
import re
from functools import cache

import numpy as np

from lifelab.analysis.names import KINDS, KnownPattern, known_patterns, rarity_of
from lifelab.analysis.symmetry import ORIENTATIONS
from lifelab.core.pattern import Pattern
from lifelab.core.rule import LIFE
from lifelab.formats import apgcode
from lifelab.formats.reader import read_file

_LARGEST_CLASSIC = 200
# What a newcomer should meet without scrolling.
_FIRST_ON_SHELF = (
"Glider", "Pulsar", "Gosper glider gun", "R-pentomino", "Lightweight spaceship", "Blinker", "Block",
"Pentadecathlon", "Eater 1", "Acorn", "Diehard", "Beehive", "Toad", "Beacon", "Space rake", "Max",
)  # fmt: skip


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


def recognise(pattern: Pattern) -> KnownPattern | None:
    """The gun, methuselah or other classic without an apgcode that has these cells, in any orientation."""
    bounds = pattern.bounds
    if not bounds or not pattern.rule.is_life or max(bounds[2:]) > _LARGEST_CLASSIC:
        return None
    cells = pattern.tree.window(bounds)
    for known in known_patterns():
        other = None if known.apgcode else pattern_of(known)
        if other and other.bounds and other.population == pattern.population:
            theirs = other.tree.window(other.bounds)
            if any(np.array_equal(way.of_array(cells), theirs) for way in ORIENTATIONS):
                return known
    return None


def search(text: str, kind: str | None = None) -> list[KnownPattern]:
    """Patterns whose name, aliases, discoverer, kind or apgcode hold every word; the closest come first.

    With no words, only the classics are listed, unless a kind is asked for.
    """
    words, whole = [name_key(word) for word in text.split()], name_key(text)
    found = [
        known
        for known, keys in _search_keys()
        if kind in (None, known.kind) and (words or kind or known.path) and all(word in keys for word in words)
    ]
    exact = named(text)

    def rank(known: KnownPattern) -> tuple[bool, bool, bool, float]:
        is_by_name = whole in name_key(known.name)
        return known is not exact, not known.path, not is_by_name, rarity_of(known.apgcode, LIFE) or math.inf

    return sorted(found, key=rank if words else _shelf_order)


@cache
def _search_keys() -> list[tuple[KnownPattern, str]]:
    return [
        (
            known,
            " ".join(map(name_key, [known.name, *known.aliases, known.credit, known.kind, known.apgcode or ""])),
        )
        for known in known_patterns()
    ]


def _shelf_order(known: KnownPattern) -> tuple[bool, int, int]:
    first = _FIRST_ON_SHELF.index(known.name) if known.name in _FIRST_ON_SHELF else len(_FIRST_ON_SHELF)
    return not known.path, first, list(KINDS.values()).index(known.kind)


def subtitle_of(known: KnownPattern) -> str:
    period = f"period {known.period:,}" if known.period and known.period > 1 and not known.speed else None
    return ", ".join(filter(None, [known.kind.capitalize(), period, known.speed]))
