"""Finding the entries that match a query, in order.

The order and each list of words or members is one pass over an index, and NumPy intersects them. So no query is slow
for the sake of its order, and the whole answer is at hand for a scroll bar or Select All.
"""

import sqlite3
from collections.abc import Callable
from functools import partial

import numpy as np

from lifelab.catalogue.query import WORD, Query
from lifelab.catalogue.sql.filters import Sql, members, members_with_words, row_test
from lifelab.core import Ints

# The column of each order. `newest` goes by the id, and needs none.
ORDERS = {
    "newest": "", "name": "folded_name", "kind": "kind", "period": "period", "speed": "velocity", "cells": "cells",
    "box": "box", "heat": "heat", "rule": "rule", "tags": "tag_list", "date": "created", "rarity": "rarity",
}  # fmt: skip
# A pass that gives at least this many ids is kept for the next search.
_LONG_PASS = 10_000
# The ids that each piece of SQL gave.
Passes = dict[tuple[object, ...], Ints]


def find_ids(
    connection: sqlite3.Connection,
    query: Query,
    sort: str = "newest",
    descending: bool = False,
    in_trash: bool = False,
    kept: Passes | None = None,
) -> Ints:
    """Entries that have no value in the sorted column come last, whichever way it runs.

    `kept` has the long passes of earlier searches, if the catalogue has not changed since; this adds its own.
    """
    ids_of = partial(_ids_of, connection, {} if kept is None else kept)
    tests: list[Sql] = []
    required: list[Ints] = []
    excluded: list[Ints] = []
    for condition in query.filters:
        if test := row_test(condition):
            tests.append(test)
        elif condition.is_negated:
            excluded.append(ids_of(members(connection, condition)))
        elif condition.key != WORD:
            required.append(ids_of(members(connection, condition)))
    if with_words := members_with_words(query.words):
        required.append(ids_of(with_words))
    if any(len(ids) == 0 for ids in required):
        return np.zeros(0, np.int64)
    order = _passing_in_order(ids_of, tests, sort, descending, in_trash)
    for ids in required:
        order = order[np.isin(order, ids)]
    for ids in excluded:
        order = order[np.isin(order, ids, invert=True)]
    return order


def _ids_of(connection: sqlite3.Connection, passes: Passes, query: Sql) -> Ints:
    key = (query.text, *query.values)
    if (known := passes.get(key)) is not None:
        return known
    # One string takes a third of the time of as many rows.
    (text,) = connection.execute(f"SELECT group_concat(id) FROM ({query.text})", query.values).fetchone()
    found = np.fromstring(text or "", np.int64, sep=",")
    if len(found) >= _LONG_PASS:
        found.flags.writeable = False
        passes[key] = found
    return found


def _passing_in_order(
    ids_of: Callable[[Sql], Ints], tests: list[Sql], sort: str, descending: bool, in_trash: bool
) -> Ints:
    """The ids of the entries whose rows pass all the tests."""
    where = " AND ".join(["trashed = ?", *(test.text for test in tests)])
    values = [in_trash, *(value for test in tests for value in test.values)]
    passing = Sql(f"SELECT id FROM entries INDEXED BY entries_by_facts WHERE {where} ORDER BY id", values)
    column = ORDERS[sort]
    if not column:
        oldest_first = ids_of(passing)
        return oldest_first if descending else oldest_first[::-1]

    by_column = f"SELECT id FROM entries INDEXED BY entries_by_{column} WHERE trashed = ?"
    valued = ids_of(Sql(f"{by_column} AND {column} NOTNULL ORDER BY {column}, id", [in_trash]))
    if tests:
        passed = ids_of(passing)
        others = passed[np.isin(passed, valued, invert=True)]
        valued = valued[np.isin(valued, passed)]
    else:
        others = ids_of(Sql(f"{by_column} AND {column} ISNULL ORDER BY id", [in_trash]))
    if sort == "rarity":
        # What no table of soups lists is rarer than all that they do, and this order begins with the rarest.
        commonest_first = np.concatenate([valued, others])
        return commonest_first if descending else commonest_first[::-1]
    return np.concatenate([valued[::-1] if descending else valued, others])
