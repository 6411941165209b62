"""The choices for each row of a child, and the order in which they are tried.

They are few, and most fail at once. So they are not sorted: the next one is searched for each time.
"""

from lifelab.engines.kernels.intrinsics import Pointer, inlined, offset, select, signed
from lifelab.engines.kernels.ships.layout import Search
from lifelab.engines.kernels.ships.row_sets import list_third_rows, results_of

# The rank after the last choice.
NO_RANK = 1 << 16


@inlined
def _list_rows(search: Search, phase: int, allowed: Pointer, listed: Pointer) -> int:
    rows = search.trial.rows
    middle = search.layout.period + phase
    return list_third_rows(search, rows[phase], rows[middle], rows[search.layout.later[middle]], allowed, listed)


@inlined
def list_choices(search: Search, phase: int, wants_all: bool) -> int:
    """Unless all are wanted, it leaves out those that their generation before cannot become. Gives their number."""
    rows = search.trial.rows
    period = search.layout.period
    one_earlier = search.layout.earlier[2 * period + phase]
    allowed = search.tables.all_rows
    if not wants_all:
        allowed = results_of(search, rows[one_earlier - period], rows[one_earlier])
    ranks = offset(search.trial.choice_ranks, phase << search.tables.width)
    count = _list_rows(search, phase, allowed, ranks)
    for index in range(count):
        ranks[index] = search.tables.ranks[ranks[index]]
    search.trial.choice_counts[phase] = count
    return count


@inlined
def next_rank(search: Search, phase: int, after: int) -> int:
    ranks = offset(search.trial.choice_ranks, phase << search.tables.width)
    least = signed(NO_RANK)
    for index in range(search.trial.choice_counts[phase]):
        rank = signed(ranks[index])
        least = select((rank > after) & (rank < least), rank, least)
    return least


@inlined
def rank_after_choices(search: Search, phase: int, count: int) -> int:
    """The rank of the choice that follows so many of those that are listed."""
    rank = signed(-1)
    for _ in range(count + 1):
        rank = next_rank(search, phase, rank)
    return rank


@inlined
def choices_before(search: Search, phase: int) -> int:
    """The number of all choices, listed or not, that come before the one that is being tried."""
    rows = search.outlooks.listed_rows
    before = 0
    for index in range(_list_rows(search, phase, search.tables.all_rows, rows)):
        before += search.tables.ranks[rows[index]] < search.trial.ranks[phase]
    return before
