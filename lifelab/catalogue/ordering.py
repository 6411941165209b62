"""Sorting by two columns, grouping, and picking the smallest, for the catalogue and the library alike.

A search gives its entries in the order of the last key. Each earlier key is then one stable sort of their ranks.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from lifelab.catalogue.entry import Listing
from lifelab.catalogue.library import subtitle_of
from lifelab.core import Ints, Mask, PatternError

NEWEST = "newest"
# The columns that entries can be grouped by, and of which the smallest can be picked.
GROUPINGS = ("period", "speed", "kind")

# Gives the rank of each of those entries in a column: from 1 up, the same for equal values, and 0 for no value.
RanksOf = Callable[[Ints, str], Ints]


class SortKey(NamedTuple):
    column: str
    descending: bool = False


@dataclass(frozen=True)
class Ordering:
    """Entries go by `group`, within that by `sort`, and where that ties by `then`.

    With `best`, only the entry with the fewest cells is kept for each value of that column.
    """

    # None sorts by the column of `best`, or else has the newest first.
    sort: str | None = None
    descending: bool = False
    then: str | None = None
    then_descending: bool = False
    group: str | None = None
    best: str | None = None

    def __post_init__(self) -> None:
        if self.then and self.first_key.column == NEWEST:
            raise PatternError(f"there is no first column to sort by before {self.then}")

    @property
    def first_key(self) -> SortKey:
        return SortKey(self.sort or self.best or NEWEST, self.descending)

    @property
    def keys(self) -> list[SortKey]:
        """The weightiest first. Groups run backwards only if their own column is sorted so."""
        directions = {self.first_key.column: self.descending}
        if self.then:
            directions.setdefault(self.then, self.then_descending)
        if self.group:
            directions = {self.group: False} | directions
        return [SortKey(*each) for each in directions.items()]


class Ordered(NamedTuple):
    numbers: Ints
    # The place in `numbers` at which each group starts; empty if they are not grouped, or only one is kept of each.
    group_starts: Ints

    def only(self, places: Ints) -> "Ordered":
        """The entries at those places, which are in order."""
        starts = np.unique(np.searchsorted(places, self.group_starts))
        return Ordered(self.numbers[places], starts[starts < len(places)])


NOTHING = Ordered(np.zeros(0, np.int64), np.zeros(0, np.int64))
# Is given all that a slow search has found so far. Those entries are the first of its whole answer.
ShowFound = Callable[[Ordered], object]
# Tells whether each of those entries passes the slow filters, for some of them at a time.
SlowTest = Callable[[Ints], Iterable[Mask]]


def passing_in_order(
    numbers: Ints, ordering: Ordering, ranks_of: RanksOf, test: SlowTest, show: ShowFound | None = None
) -> Ordered:
    """What `put_in_order` gives for the entries that pass. They are tested in the order in which they are listed."""
    passes = np.zeros(0, bool)
    if ordering.best:
        # Any entry that is still to come may be the smallest, so nothing is shown before the end.
        return put_in_order(numbers[np.concatenate([passes, *test(numbers)])], ordering, ranks_of)
    every = put_in_order(numbers, ordering, ranks_of)
    for more in test(every.numbers):
        passes = np.concatenate([passes, more])
        if show and len(passes) < len(numbers):
            show(every.only(np.flatnonzero(passes)))
    return every.only(np.flatnonzero(passes))


def put_in_order(numbers: Ints, ordering: Ordering, ranks_of: RanksOf) -> Ordered:
    """`numbers` must be in the order of the last of the ordering's `keys`."""
    if not len(numbers):
        return NOTHING
    ranks = cache(partial(ranks_of, numbers))
    places = np.arange(len(numbers))
    if ordering.best:
        places = _smallest_of_each(numbers, ranks(ordering.best), ranks("cells"))
    for key in reversed(ordering.keys[:-1]):
        places = places[np.argsort(_sortable(ranks(key.column), key.descending)[places], kind="stable")]
    if not ordering.group or ordering.group == ordering.best:
        return NOTHING._replace(numbers=numbers[places])
    return Ordered(numbers[places], np.flatnonzero(np.diff(ranks(ordering.group)[places], prepend=-1)))


def _sortable(ranks: Ints, descending: bool) -> Ints:
    """Entries with no value come last, whichever way it runs."""
    last = int(ranks.max()) + 1
    values = np.where(ranks == 0, last, last - ranks if descending else ranks)
    # NumPy sorts integers of up to 16 bits by radix, which is several times as quick.
    return values.astype(np.min_scalar_type(last))


def _smallest_of_each(numbers: Ints, groups: Ints, sizes: Ints) -> Ints:
    """The place of the smallest entry of each group. Of two of one size, it is the one that was there first."""
    seniority = np.abs(numbers)
    scores = sizes * (seniority.max() + 1) + seniority
    lowest = np.full(groups.max() + 1, scores.max())
    np.minimum.at(lowest, groups, scores)
    return np.flatnonzero((groups > 0) & (scores == lowest[groups]))


def group_of(listing: Listing, column: str) -> int | str | None:
    """What the entries of its group have in common."""
    if column == "kind":
        return listing.role or listing.kind
    return listing.period if column == "period" else listing.speed


def group_title(listing: Listing, column: str) -> str:
    value = group_of(listing, column)
    if value is None:
        return f"No {column}"
    if column == "kind":
        return subtitle_of(str(value), None, None)
    return f"Period {value:,}" if column == "period" else str(value)
