"""Finding the entries that match a query, in order.

The order and each list of words or members is one pass over an index, and NumPy intersects them. So no query is slow
for the sake of its order, and the whole answer is at hand for a scroll bar or Select All.
"""

import json
import sqlite3
from collections.abc import Sequence

import numpy as np

from lifelab.catalogue import library
from lifelab.catalogue.entry import clean_text
from lifelab.catalogue.folding import folded, name_key, searchable
from lifelab.catalogue.query import NUMBER_FILTERS, WORD, Filter, Query
from lifelab.core import Ints

# The column of each order. `newest` goes by the id, and needs none.
ORDERS = {
    "newest": "", "name": "folded_name", "kind": "kind", "period": "period", "speed": "velocity", "cells": "cells",
    "box": "box", "heat": "heat", "rule": "rule", "tags": "tag_list", "date": "created", "rarity": "rarity",
}  # fmt: skip
# What people call the classifier's kinds.
_KIND_WORDS = {"methuselah": "settles", "diehard": "dies", "spacefiller": "growing"}
_FACTS = "entries INDEXED BY entries_by_facts"
_LONG_PASS = 10_000
# The ids that each piece of SQL gave.
Passes = dict[tuple[object, ...], Ints]
Test = tuple[str, Sequence[object]]


def find_ids(
    connection: sqlite3.Connection,
    query: Query,
    sort: str,
    descending: bool,
    in_trash: bool,
    kept: Passes | None = None,
) -> Ints:
    """Entries that have no value in the sorted column come last, whichever way it runs.

    `kept` has the long passes of earlier searches, if the catalogue has not changed since; this adds its own.
    """
    passes = {} if kept is None else kept

    def ids(source: str, values: Sequence[object] = (), column: str = "id") -> Ints:
        if (known := passes.get(key := (source, *values))) is not None:
            return known
        # One string takes a third of the time of as many rows.
        (text,) = connection.execute(
            f"SELECT group_concat(id) FROM (SELECT {column} AS id FROM {source})", values
        ).fetchone()
        found = np.fromstring(text or "", np.int64, sep=",")
        if len(found) >= _LONG_PASS:
            found.flags.writeable, passes[key] = False, found
        return found

    tests = [_test(each) for each in query.filters]
    lists = [
        (ids(*_members(connection, each)), each.is_negated)
        for each, test in zip(query.filters, tests, strict=True)
        if not test and (each.key != WORD or each.is_negated)
    ]
    if words := " ".join(filter(None, map(_phrase, query.words))):
        lists.append((ids("words WHERE words MATCH ?", [words], "rowid"), False))
    if any(not len(members) and not is_negated for members, is_negated in lists):
        return np.zeros(0, np.int64)
    where = " AND ".join(["trashed = ?", *(test[0] for test in tests if test)])
    values = [in_trash, *(value for test in tests if test for value in test[1])]
    facts = f"{_FACTS} WHERE {where} ORDER BY id"
    if column := ORDERS[sort]:
        passed = ids(facts, values) if any(tests) else None
        source = f"entries INDEXED BY entries_by_{column} WHERE trashed = ?"
        valued = ids(f"{source} AND {column} NOTNULL ORDER BY {column}, id", [in_trash])
        if passed is None:
            others = ids(f"{source} AND {column} ISNULL ORDER BY id", [in_trash])
        else:
            valued, others = valued[np.isin(valued, passed)], passed[np.isin(passed, valued, invert=True)]
        # What no table of soups lists is rarer than all that they do.
        is_rarest_first = sort == "rarity" and not descending
        order = np.concatenate([valued[::-1] if descending and sort != "rarity" else valued, others])
        order = order[::-1] if is_rarest_first else order
    else:
        order = ids(facts, values)[:: 1 if descending else -1]
    for members, is_negated in lists:
        order = order[np.isin(order, members, invert=is_negated)]
    return order


def _test(condition: Filter) -> Test | None:
    """The SQL for a filter on an entry's own row; None for one that goes by a list."""
    key, text = condition.key, clean_text(condition.text)
    test: Test
    if key in NUMBER_FILTERS:
        test = f"{key} BETWEEN ? AND ?", (condition.least, condition.most)
    elif key == "kind":
        also = next((own for word, own in _KIND_WORDS.items() if word.startswith(text)), "")
        roles = "SELECT id FROM memberships WHERE key = 'role' AND value BETWEEN ? AND ?"
        test = f"(kind BETWEEN ? AND ? OR kind = ? OR id IN ({roles}))", (text, f"{text}~", also, text, f"{text}~")
    elif key in ("speed", "rule"):
        # A speed may go on with its direction, and a rule with its grid.
        more = text + (" " if key == "speed" else ":")
        test = f"({key} = ? OR {key} BETWEEN ? AND ?)", (text, more, f"{more}~")
    elif key == "author":
        test = "instr(folded_author, ?)", (folded(text),)
    elif key == WORD and not _phrase(text):
        test = "instr(name, ?)", (text,)
    else:
        return None
    return (f"({test[0]}) IS NOT TRUE" if condition.is_negated else test[0]), test[1]


def _phrase(word: str) -> str:
    """A word as full-text search takes it; empty if it is only punctuation."""
    word = searchable(clean_text(word)).replace('"', '""').strip()
    return f'"{word}"*' if any(map(str.isalnum, word)) else ""


def _members(connection: sqlite3.Connection, condition: Filter) -> tuple[str, Sequence[object], str]:
    key, text = condition.key, clean_text(condition.text)
    if key == WORD:
        return "words WHERE words MATCH ?", [_phrase(text)], "rowid"
    if key == "tag":
        return "tags WHERE tag = ?", [text], "id"
    if key == "collection":
        values = [name for name in distinct_values(connection, key) if name.casefold() == text]
    else:
        rows = connection.execute(
            "SELECT apgcode FROM entries WHERE trashed = 0 AND folded_name = ? AND apgcode NOTNULL", [folded(text)]
        )
        values = [name_key(code) for (code,) in rows] or library.object_keys(text)
    return "memberships WHERE key = ? AND value IN (SELECT value FROM json_each(?))", [key, json.dumps(values)], "id"


def distinct_values(connection: sqlite3.Connection, key: str) -> list[str]:
    """The values of one key of `memberships`, found by leaping from each to the next."""
    values = [""]
    while row := connection.execute(
        "SELECT value FROM memberships WHERE key = ? AND value > ? ORDER BY value LIMIT 1", (key, values[-1])
    ).fetchone():
        values.append(row[0])
    return values[1:]
