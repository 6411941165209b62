"""Finding the built-in patterns by name, and getting their cells."""

import difflib
import math
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from lifelab.analysis.known_patterns import KINDS, KnownPattern, known_patterns, name_of, rarity_of
from lifelab.catalogue.folding import folded
from lifelab.catalogue.query import Query
from lifelab.core import LIFE, Pattern, Rule
from lifelab.formats.codecs import apgcode
from lifelab.formats.reader import read_text

FAVOURITE = "favourite"
# What a newcomer should meet without scrolling.
_LISTED_FIRST = (
"Glider", "Pulsar", "Gosper glider gun", "R-pentomino", "Lightweight spaceship", "Blinker", "Block",
"Pentadecathlon", "Eater 1", "Acorn", "Diehard", "Beehive", "Toad", "Beacon", "Space rake", "Max",
)  # fmt: skip


def name_key(name: str) -> str:
    """Equal for `R-pentomino`, `r_pentomino` and `r pentomino`."""
    return re.sub(r"[\s_'’-]", "", folded(name))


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
    stored = (
        read_text(known.path.read_text("utf-8"))[0].pattern
        if known.path
        else Pattern(apgcode.decode(known.apgcode or ""))
    )
    return Pattern(
        stored.board, stored.rule, name=known.name, author=known.credit, comments=(known.note,) if known.note else ()
    )


def object_of(code: str, rule: Rule) -> Pattern:
    """The cells that an apgcode spells, under the library's name for them if it has one."""
    return Pattern(apgcode.decode(code), rule, name=name_of(code, rule) or code)


def search(
    text: str, kind: str | None = None, sort: str | None = None, favourites: Collection[str] = ()
) -> list[KnownPattern]:
    """Words match anywhere in a name, alias, discoverer, kind or apgcode. Unsorted, the closest come first.

    With nothing asked for, only the favourites and the classics are listed.
    """
    query, whole, exact = Query.parse(text), name_key(text), named(text)
    words = [name_key(word) for word in query.words]
    is_browsing = query == Query() and not kind

    def matches(known: KnownPattern, keys: str) -> bool:
        return (
            all(word in keys for word in words)
            and all(known.kind.startswith(start) for start in query.kinds)
            and all(tag == FAVOURITE and known.name in favourites for tag in query.tags)
            and query.period in (None, known.period)
            and query.speed in (None, (known.speed or "").partition(" ")[0])
            and (query.cells == Query().cells or size_of(known) in query.cells)
        )

    found = [
        known
        for known, keys in _search_keys()
        if kind in (None, known.kind)
        and (known.path or known.name in favourites if is_browsing else known is exact or matches(known, keys))
    ]
    orders: dict[str | None, Callable[[KnownPattern], Any]] = {
        "name": lambda known: known.name.casefold(),
        "size": size_of,
        "period": lambda known: known.period or math.inf,
        # What random soups are not known to make comes last, since it has no figure.
        "rarity": lambda known: -(rarity_of(known.apgcode, LIFE) or 0),
        None: lambda known: (
            (
                known is not exact,
                not known.path,
                whole not in name_key(known.name),
                rarity_of(known.apgcode, LIFE) or math.inf,
            )
            if words
            else (known.name not in favourites, *_browsing_order(known))
        ),
    }
    return sorted(found, key=orders[sort])


@cache
def size_of(known: KnownPattern) -> int:
    """The cells of the phase that the library gives."""
    return pattern_of(known).population if known.path else apgcode.count_cells(known.apgcode or "")


@cache
def _search_keys() -> list[tuple[KnownPattern, str]]:
    return [
        (known, " ".join(map(name_key, [known.name, *known.aliases, known.credit, known.kind, known.apgcode or ""])))
        for known in known_patterns()
    ]


def _browsing_order(known: KnownPattern) -> tuple[bool, int, int]:
    first = _LISTED_FIRST.index(known.name) if known.name in _LISTED_FIRST else len(_LISTED_FIRST)
    return not known.path, first, list(KINDS.values()).index(known.kind)


def subtitle_of(kind: str, period: int | None, speed: str | None) -> str:
    beat = f"period {period:,}" if period and period > 1 and not speed else None
    return ", ".join(filter(None, ["Vanishes" if kind in ("diehard", "dies") else kind.capitalize(), beat, speed]))
