"""Searching the built-in patterns, and listing them as the catalogue lists its entries."""

import math
from collections.abc import Callable, Collection
from functools import cache, partial
from itertools import compress
from typing import Any

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classification import PERIODIC
from lifelab.analysis.known_patterns import KINDS, KnownPattern, known_patterns, rarity_of
from lifelab.catalogue.entry import Entry, Listing, Origin
from lifelab.catalogue.features import measures_of
from lifelab.catalogue.folding import folded, name_key
from lifelab.catalogue.library import FAVOURITE, named, object_keys, pattern_named, pattern_of
from lifelab.catalogue.query import NUMBER_FILTERS, WORD, Filter, Query, velocity_of
from lifelab.core import LIFE, Progress

_MEASURED = ("cells", "box", "heat", "contains", "makes")
_SECONDS = 2.0
# What a newcomer should meet without scrolling.
_LISTED_FIRST = (
"Glider", "Pulsar", "Gosper glider gun", "R-pentomino", "Lightweight spaceship", "Blinker", "Block",
"Pentadecathlon", "Eater 1", "Acorn", "Diehard", "Beehive", "Toad", "Beacon", "Space rake", "Max",
)  # fmt: skip


def search(
    text: str,
    kind: str | None = None,
    sort: str | None = None,
    favourites: Collection[str] = (),
    progress: Progress | None = None,
    lists_all: bool = False,
) -> list[KnownPattern]:
    """Words match anywhere in a name, alias, discoverer, kind or apgcode. Unsorted, the closest come first.

    With nothing asked for, only the favourites and the classics are listed, unless it `lists_all`.
    """
    query, whole, exact = Query.parse(text), name_key(text), named(text)
    words = [name_key(word) for word in query.words]
    is_browsing = not (query.filters or kind or lists_all)

    # The cheap filters come first, since the others may have to run the pattern.
    filters = sorted(query.without("pattern").filters, key=lambda each: each.key in _MEASURED)

    def matches(known: KnownPattern, keys: str) -> bool:
        return all(_holds(each, known, keys, favourites) != each.is_negated for each in filters)

    found = [
        known
        for known, keys in (progress or Progress()).each(_search_keys())
        if kind in (None, known.kind)
        and (known.path or known.name in favourites if is_browsing else known is exact or matches(known, keys))
    ]
    for each in query.filters:
        if each.key == "pattern":
            from lifelab.catalogue.containing import have_pattern

            has = have_pattern(
                pattern_named(each.text), [partial(pattern_of, known) for known in found], progress or Progress()
            )
            found = list(compress(found, has != each.is_negated))
    orders: dict[str | None, Callable[[KnownPattern], Any]] = {
        "name": lambda known: known.name.casefold(),
        "cells": lambda known: listing_of(known).cells,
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


def value_of(known: KnownPattern, column: str) -> Any:
    """What a filter tests and a table sorts by; None if the pattern has no such value."""
    if column in ("cells", "box", "heat", "rule"):
        listing = listing_of(known)
        return max(listing.width, listing.height) if column == "box" else getattr(listing, column)
    values = {"name": folded(known.name), "kind": known.kind, "period": known.period, "speed": velocity_of(known.speed)}
    return values.get(column)


def _holds(condition: Filter, known: KnownPattern, keys: str, favourites: Collection[str]) -> bool:
    key, text = condition.key, condition.text
    if key in NUMBER_FILTERS:
        value = value_of(known, key)
        return value is not None and condition.least <= value <= condition.most
    if key in ("contains", "makes"):
        # What repeats as a whole makes nothing.
        entry = entry_of(known) if key == "contains" or known.kind not in PERIODIC else None
        return bool(entry and any((key, each) in entry.memberships() for each in object_keys(text)))
    tests = {
        WORD: lambda: name_key(text) in keys,
        "kind": lambda: known.kind.startswith(text) or bool(known.role and known.role.startswith(text)),
        "tag": lambda: text == FAVOURITE and known.name in favourites,
        "speed": lambda: f"{known.speed} ".startswith(f"{text} "),
        "author": lambda: folded(text) in folded(known.credit),
        "rule": lambda: f"{pattern_of(known).rule if known.path else LIFE}:".startswith(f"{text}:"),
    }
    return key in tests and tests[key]()


@cache
def entry_of(known: KnownPattern) -> Entry:
    """A built-in pattern as if it were in the catalogue."""
    from lifelab.analysis.classify.classifier import classify

    pattern = pattern_of(known)
    return Entry.of(
        pattern,
        classify(pattern, budget=Budget(_SECONDS)),
        known.name,
        author=known.credit,
        notes=known.note,
        origin=Origin("library", known.name),
        created="",
    )


@cache
def listing_of(known: KnownPattern) -> Listing:
    """The row of a built-in pattern, with no id or tags. Only what repeats is run, and for one period."""
    pattern = pattern_of(known)
    measures = measures_of(pattern, known.period or 0, Progress()) if known.kind in PERIODIC[1:] else None
    size = (
        (measures.population_range[0], *measures.bounding_box)
        if measures
        else (pattern.population, *(pattern.bounds or (0, 0, 0, 0))[2:])
    )
    facts = known.name, known.kind, known.period, known.speed, known.apgcode, pattern.population, str(pattern.rule)
    heat = measures.heat if measures else 0.0 if known.kind == "still life" else None
    return Listing._make((0, *facts, (), *size, heat, "", known.role))


@cache
def _search_keys() -> list[tuple[KnownPattern, str]]:
    def words(known: KnownPattern) -> list[str | None]:
        return [known.name, *known.aliases, known.credit, known.kind, known.role, known.apgcode, known.speed]

    return [(known, " ".join(map(name_key, filter(None, words(known))))) for known in known_patterns()]


def _browsing_order(known: KnownPattern) -> tuple[bool, int, int]:
    first = _LISTED_FIRST.index(known.name) if known.name in _LISTED_FIRST else len(_LISTED_FIRST)
    return not known.path, first, list(KINDS.values()).index(known.kind)
