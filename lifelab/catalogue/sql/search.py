"""Finding the entries that match a query, in order.

The order and each list of words or members is one pass over an index, and NumPy intersects them. So no query is slow
for the sake of its order, and the whole answer is at hand for a scroll bar or Select All.
"""

import sqlite3
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from lifelab.catalogue.query import WORD, Query
from lifelab.catalogue.sql.filters import Sql, members, members_with_words, row_test
from lifelab.core import Ints

# The column of each order. `newest` goes by the id, and needs none.
ORDERS = {
    "newest": "", "name": "folded_name", "kind": "role_or_kind", "period": "period", "speed": "velocity",
    "cells": "cells", "box": "box", "heat": "heat", "discoverer": "folded_discoverer", "year": "year", "rule": "rule",
    "tags": "tag_list", "date": "created", "rarity": "rarity",
}  # fmt: skip
# The indexes that go on with a second column.
_WHOLE_KEYS = {"velocity": "velocity, speed"}
# A pass that gives at least this many ids is kept for the next search.
_LONG_PASS = 10_000
# The passes that are kept between searches. Each takes 8 bytes for an entry.
_MAX_KEPT_PASSES = 40
# The ids that each piece of SQL gave.
Passes = dict[tuple[object, ...], Ints]


def kept_passes(version: object) -> Passes:
    """What searches of that version of a database have read. The next mostly changes one filter, or the order."""
    kept = passes_of(version)
    if len(kept) > _MAX_KEPT_PASSES:
        kept.clear()
    return kept


@lru_cache(maxsize=2)
def passes_of(_version: object) -> Passes:
    return {}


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


def ranks_in(connection: sqlite3.Connection, in_trash: bool, kept: Passes | None, ids: Ints, order: str) -> Ints:
    """The ranks of those entries in one of the `ORDERS` that has a column, as `ordering.RanksOf` describes them."""
    column = ORDERS[order]
    key = _WHOLE_KEYS.get(column, column)
    # The ids of each value end in a 0, which is no id. That spares reading the values themselves.
    runs = Sql(
        f"SELECT group_concat(id) || ',0' AS id FROM entries INDEXED BY entries_by_{column}"
        f" WHERE trashed = ? AND {column} NOTNULL GROUP BY {key} ORDER BY {key}",
        [in_trash],
    )
    listed = _ids_of(connection, {} if kept is None else kept, runs)
    by_id = np.zeros(max(listed.max(initial=0), ids.max()) + 1, np.int64)
    by_id[listed] = np.cumsum(listed == 0) + 1
    ranks = by_id[ids]
    if order == "rarity":
        # The rarest come first, and before them what has no figure.
        return np.where(ranks == 0, 1, ranks.max() + 2 - ranks)
    return ranks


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
    in_order = f"ORDER BY {_WHOLE_KEYS.get(column, column)}, id"
    valued = ids_of(Sql(f"{by_column} AND {column} NOTNULL {in_order}", [in_trash]))
    if tests:
        passed = ids_of(passing)
        others = passed[np.isin(passed, valued, invert=True)]
        valued = valued[np.isin(valued, passed)]
    else:
        others = ids_of(Sql(f"{by_column} AND {column} ISNULL {in_order}", [in_trash]))
    if sort == "rarity":
        # What no table of soups lists is rarer than all that they do, and this order begins with the rarest.
        commonest_first = np.concatenate([valued, others])
        return commonest_first if descending else commonest_first[::-1]
    return np.concatenate([valued[::-1] if descending else valued, others])
