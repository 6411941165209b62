"""Searching the built-in patterns, and listing them as the catalogue lists its entries.

The filters are the catalogue's own: the patterns are put into tables like its tables, and searched with its SQL. Only
words are matched here, since any part of a built-in name counts, whatever its spaces and hyphens.
"""

import json
import math
import sqlite3
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import cache, partial
from itertools import chain, compress
from typing import Any

from lifelab.analysis.component_facts import component_facts
from lifelab.analysis.known_patterns import KINDS, KnownPattern, known_patterns, rarity_of
from lifelab.analysis.records import records_for
from lifelab.catalogue.credits import credit_in
from lifelab.catalogue.entry import Listing
from lifelab.catalogue.features import measures_of
from lifelab.catalogue.folding import folded, name_key
from lifelab.catalogue.library import FAVOURITE, named, pattern_named, pattern_of
from lifelab.catalogue.library_contents import stored_contents
from lifelab.catalogue.query import REACTION_FILTERS, WORD, Filter, Query, velocity_of
from lifelab.catalogue.sql.filters import KIND_WORDS
from lifelab.catalogue.sql.search import find_ids
from lifelab.core import LIFE, Progress, Rect

# The filters that read or run the pattern, the cheapest first. Each is tried only on what the earlier ones leave.
_COSTLY_FILTERS = ("rule", "cells", "box", "heat", "pattern")
# As much of the catalogue's schema as filters read. `folded_name` and `apgcode` are for users' names, and stay empty.
_SCHEMA = """
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY, trashed DEFAULT 0, kind, period, speed, cells, box, heat, rule, folded_author,
        folded_discoverer, year, folded_name, apgcode
    );
    CREATE INDEX entries_by_facts ON entries (trashed);
    CREATE TABLE records (id INTEGER PRIMARY KEY, json);
    CREATE TABLE tags (tag, id);
    CREATE TABLE memberships (key, value, id);
"""
# The column that a filter tests, and how a pattern's value in it is worked out.
_COLUMNS: dict[str, tuple[str, Callable[[KnownPattern], object]]] = {
    "kind": ("kind", lambda known: KIND_WORDS.get(known.kind, known.kind)),
    "period": ("period", lambda known: known.period),
    "speed": ("speed", lambda known: known.speed),
    "author": ("folded_author", lambda known: folded(known.credit)),
    "discoverer": ("folded_discoverer", lambda known: sort_value(known, "discoverer")),
    "year": ("year", lambda known: sort_value(known, "year")),
    "rule": ("rule", lambda known: sort_value(known, "rule")),
    "cells": ("cells", lambda known: sort_value(known, "cells")),
    "box": ("box", lambda known: sort_value(known, "box")),
    "heat": ("heat", lambda known: sort_value(known, "heat")),
}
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
    query = Query.parse(text)
    progress = progress or Progress()
    candidates = [known for known in known_patterns() if kind in (None, known.kind)]
    if not (query.filters or kind or lists_all):
        candidates = [known for known in candidates if known.path or known.name in favourites]
    found = candidates
    for condition in sorted(query.filters, key=_cost_of):
        found = _passing(condition, found, favourites, progress)
    # A pattern is always found by its whole name, even if a part of that looks like a filter.
    exact = named(text)
    if exact and exact not in found and exact in candidates:
        found = [exact, *found]
    if sort:
        return _sorted_by(sort, found)
    if query.words:
        return sorted(found, key=partial(_closeness, name_key(text), exact))
    return sorted(found, key=partial(_browsing_order, favourites))


def _cost_of(condition: Filter) -> int:
    return _COSTLY_FILTERS.index(condition.key) if condition.key in _COSTLY_FILTERS else -1


def _passing(
    condition: Filter, patterns: list[KnownPattern], favourites: Collection[str], progress: Progress
) -> list[KnownPattern]:
    """Those of the patterns that pass one filter, in their order."""
    progress.check()
    if condition.key == WORD:
        word = name_key(condition.text)
        return [known for known in patterns if (word in _words_of(known)) != condition.is_negated]
    if condition.key == "pattern":
        return _with_pattern(condition, patterns, progress)
    with closing(sqlite3.connect(":memory:")) as connection:
        _fill(connection, condition.key, patterns, favourites, progress)
        places = find_ids(connection, Query((condition,)))
    return [patterns[place] for place in sorted(places.tolist())]


def _with_pattern(condition: Filter, patterns: list[KnownPattern], progress: Progress) -> list[KnownPattern]:
    from lifelab.catalogue.containing import CellSource, PatternFilter, passing

    def spelling_apgcodes(places: list[int]) -> list[str]:
        chosen = (patterns[place] for place in places)
        return ["" if known.path or known.rle else known.apgcode or "" for known in chosen]

    wanted = PatternFilter(pattern_named(condition.text), condition.is_negated, progress)
    source = CellSource(spelling_apgcodes, lambda place: pattern_of(patterns[place]))
    masks = passing([wanted], source, list(range(len(patterns))), progress)
    return list(compress(patterns, chain.from_iterable(masks)))


def _fill(
    connection: sqlite3.Connection,
    key: str,
    patterns: Sequence[KnownPattern],
    favourites: Collection[str],
    progress: Progress,
) -> None:
    """Make the tables, with only what the filter of that key reads. A pattern's id is its place in the list."""
    column, value_of = _COLUMNS.get(key, ("kind", lambda _: None))
    entries = []
    memberships = []
    for place, known in enumerate(progress.each(patterns)):
        entries.append((place, value_of(known)))
        memberships += [(*membership, place) for membership in _memberships(known, key)]
    tags = [(FAVOURITE, place) for place, known in enumerate(patterns) if known.name in favourites]
    connection.executescript(_SCHEMA)
    connection.executemany(f"INSERT INTO entries (id, {column}) VALUES (?, ?)", entries)
    connection.executemany("INSERT INTO memberships VALUES (?, ?, ?)", memberships)
    connection.executemany("INSERT INTO tags VALUES (?, ?)", tags)
    if key in REACTION_FILTERS:
        records = [(place, _record_of(known)) for place, known in enumerate(patterns) if known.role]
        connection.executemany("INSERT INTO records VALUES (?, ?)", records)


def _record_of(component: KnownPattern) -> str:
    """As much of a catalogue's record as the filters on reactions read."""
    facts = component_facts()[component.name]
    reaction = {
        "inputs": [facts.input],
        "outputs": facts.outputs,
        "product_names": facts.products,
        "delay": facts.delay,
        "repeat_time": facts.repeat_time,
    }
    return json.dumps({"classification": {"reaction": reaction}})


def _memberships(known: KnownPattern, key: str) -> list[tuple[str, str]]:
    """As much of `Entry.memberships` as the filter of that key reads."""
    if key in ("kind", *REACTION_FILTERS) and known.role:
        return [("role", known.role)]
    if key == "contains":
        return [(key, each) for each in stored_contents()[known.name].contains]
    if key == "makes":
        return [(key, each) for each in stored_contents()[known.name].makes]
    return []


@cache
def _words_of(known: KnownPattern) -> str:
    texts = [known.name, *known.aliases, known.credit, known.kind, known.role, known.apgcode, known.speed]
    return " ".join(name_key(text) for text in texts if text)


def sort_value(known: KnownPattern, order: str) -> Any:
    """What a table in one of the catalogue's `ORDERS` sorts by; None if the pattern has no such value."""
    return _SORT_VALUES[order](known) if order in _SORT_VALUES else None


def _sorted_by(sort: str, patterns: list[KnownPattern]) -> list[KnownPattern]:
    """In one of the narrow list's orders, `library.SORTS`."""
    keys: dict[str, Callable[[KnownPattern], Any]] = {
        "name": lambda known: known.name.casefold(),
        "cells": lambda known: listing_of(known).cells,
        "period": lambda known: known.period or math.inf,
        # What random soups are not known to make comes last, since it has no figure.
        "rarity": lambda known: -(rarity_of(known.apgcode, LIFE) or 0),
    }
    return sorted(patterns, key=keys[sort])


def _closeness(typed: str, exact: KnownPattern | None, known: KnownPattern) -> tuple[bool, bool, bool, float]:
    """First the pattern of that very name, then classics, then names that hold all that was typed, then the common."""
    rarity = rarity_of(known.apgcode, LIFE) or math.inf
    return known is not exact, not known.path, typed not in name_key(known.name), rarity


def _browsing_order(favourites: Collection[str], known: KnownPattern) -> tuple[bool, bool, int, int]:
    """First the favourites, then the classics with the best known at their head, and otherwise by kind."""
    rank = _LISTED_FIRST.index(known.name) if known.name in _LISTED_FIRST else len(_LISTED_FIRST)
    return known.name not in favourites, not known.path, rank, list(KINDS.values()).index(known.kind)


@cache
def listing_of(known: KnownPattern) -> Listing:
    """The row of a built-in pattern, with no id or tags. Only what repeats is run, and for one period."""
    pattern = pattern_of(known)
    box = pattern.bounds or Rect(0, 0, 0, 0)
    credit = credit_in(known.credit)
    as_stored = Listing(
        id=0,
        name=known.name,
        kind=known.kind,
        period=known.period,
        speed=known.speed,
        apgcode=known.apgcode,
        population=pattern.population,
        rule=str(pattern.rule),
        tags=(),
        cells=pattern.population,
        width=box.width,
        height=box.height,
        heat=0.0 if known.kind == "still life" else None,
        created="",
        role=known.role,
        discoverer=credit.discoverer,
        year=credit.year,
    )
    records = records_for(known.period)
    if records and (holder := records.holder) and known.is_only_a_record:
        return as_stored._replace(
            cells=records.oscillator_cells, width=holder.width, height=holder.height, heat=holder.heat
        )
    if known.kind in ("oscillator", "spaceship") and (measures := measures_of(pattern, known.period or 0, Progress())):
        width, height = measures.bounding_box
        return as_stored._replace(cells=measures.population_range[0], width=width, height=height, heat=measures.heat)
    return as_stored


_SORT_VALUES: dict[str, Callable[[KnownPattern], object]] = {
    "name": lambda known: folded(known.name),
    "kind": lambda known: known.role or known.kind,
    "period": lambda known: known.period,
    "speed": lambda known: (velocity_of(known.speed), known.speed) if known.speed else None,
    "cells": lambda known: listing_of(known).cells,
    "box": lambda known: max(listing_of(known).width, listing_of(known).height),
    "heat": lambda known: listing_of(known).heat,
    "discoverer": lambda known: folded(credit_in(known.credit).discoverer or "") or None,
    "year": lambda known: credit_in(known.credit).year,
    "rarity": lambda known: -(rarity_of(known.apgcode, LIFE) or 0) or None,
    "rule": lambda known: str(pattern_of(known).rule if known.path else LIFE),
}
