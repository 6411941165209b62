"""The lookahead, which drops a row at once if the rows that depend on it cannot exist.

Take one row of the ship through its generations. Below each generation lie two more rows that are not chosen yet. The
row and those two decide the first row below the next generation, and narrow down the second. So the pairs that are
still possible, the row's outlook, can be carried forward a generation at a time, from one whose first row is known.
A new row is dropped if the outlook of its generation before is empty.
"""

from lifelab.engines.kernels.intrinsics import Pointer, inlined, lowest_bit, offset, signed, without_lowest_bit
from lifelab.engines.kernels.ships.layout import CONTINUED, Search
from lifelab.engines.kernels.ships.row_sets import (
    fill_set,
    find_third_rows,
    join_set,
    key_of,
    list_third_rows,
    results_of,
    third_rows_in,
)

# The outlooks of sparse rows are large, and rule out little. Once this many pairs have gone into one, each further
# first row needs only one pair that leads to it, and may have any second row.
_MAX_PAIRS = 64


@inlined
def _second_rows(search: Search, item: int) -> Pointer:
    return offset(search.outlooks.second_rows, item * search.tables.set_words)


@inlined
def _results(search: Search, outlook: int) -> Pointer:
    return offset(search.outlooks.results, outlook * search.tables.set_words)


@inlined
def _items(search: Search, outlook: int) -> tuple[int, int]:
    """The range of an outlook's list in the arrays."""
    start = outlook << search.tables.width
    return start, start + search.outlooks.lengths[outlook]


@inlined
def _prepare_to_carry(search: Search, outlook: int, row: int) -> None:
    """Set the keys and the results of that row's outlook."""
    tables = search.tables
    results = _results(search, outlook)
    fill_set(tables, results, 0)
    start, end = _items(search, outlook)
    for item in range(start, end):
        first_row = search.outlooks.first_rows[item]
        search.outlooks.keys[item] = key_of(tables, row, first_row)
        join_set(tables, results, results_of(search, row, first_row))


@inlined
def _gather_second_rows(search: Search, items: tuple[int, int], result: int, target: Pointer, max_pairs: int) -> int:
    """Of the pairs whose first row becomes the result, gather all that the second rows may become. Counts them."""
    tables = search.tables
    fill_set(tables, target, 0)
    pairs = 0
    for item in range(items[0], items[1]):
        allowed = _second_rows(search, item)
        words = find_third_rows(search, search.outlooks.keys[item], result, allowed)
        while words:
            word = lowest_bit(words)
            words = without_lowest_bit(words)
            rows = third_rows_in(search, allowed, word)
            while rows:
                pairs += 1
                if pairs > max_pairs:
                    fill_set(tables, target, -1)
                    return pairs
                second_row = 64 * word + lowest_bit(rows)
                rows = without_lowest_bit(rows)
                join_set(tables, target, results_of(search, search.outlooks.first_rows[item], second_row))
    return pairs


@inlined
def _carry(search: Search, items: tuple[int, int], target: int, count: int) -> bool:
    """Carry those items a generation forward, to the target's first `count` rows. Keeps the ones that they lead to."""
    outlooks = search.outlooks
    start = target << search.tables.width
    end = start
    pairs = 0
    for item in range(start, start + count):
        first_row = outlooks.first_rows[item]
        new_pairs = _gather_second_rows(search, items, first_row, _second_rows(search, end), _MAX_PAIRS - pairs)
        pairs += new_pairs
        outlooks.first_rows[end] = first_row
        end += new_pairs > 0
    outlooks.lengths[target] = end - start
    search.cache.effort.lookups_left -= 1 + count * (items[1] - items[0]) + pairs
    return end > start


@inlined
def _list_first_rows(search: Search, row: int, source: int, target: int) -> int:
    """Begin the row's outlook with the first rows that the one of its generation before allows. Gives their number."""
    rows = search.trial.rows
    first_rows = offset(search.outlooks.first_rows, target << search.tables.width)
    above = rows[row - search.layout.period]
    return list_third_rows(
        search, above, rows[row], rows[search.layout.later[row]], _results(search, source), first_rows
    )


@inlined
def _carry_from_known_rows(search: Search, phase: int) -> int:
    """Work out the outlook of the row two generations before that row of the child, and give its number."""
    layout = search.layout
    outlooks = search.outlooks
    rows = search.trial.rows
    period = layout.period
    new_row = 2 * period + phase
    last = layout.earlier[layout.earlier[new_row]]
    row = layout.chain_starts[phase]
    outlook = period + phase
    spare = 2 * period
    # The two take turns, so the number of generations decides which must be first.
    turn = row
    while turn != last:
        turn = layout.later[turn]
        outlook, spare = spare, outlook
    first_item = outlook << search.tables.width
    outlooks.lengths[outlook] = 1
    outlooks.first_rows[first_item] = rows[row + period]
    fill_set(search.tables, _second_rows(search, first_item), -1)
    while row != last:
        _prepare_to_carry(search, outlook, rows[row])
        row = layout.later[row]
        if row + period < new_row:
            outlooks.first_rows[spare << search.tables.width] = rows[row + period]
            count = signed(1)
        else:
            count = _list_first_rows(search, row, outlook, spare)
        _carry(search, _items(search, outlook), spare, count)
        outlook, spare = spare, outlook
    return outlook


@inlined
def begin_lookahead(search: Search, phase: int) -> None:
    """Work out what the lookaheads of all choices for that row of the child have in common."""
    layout = search.layout
    one_earlier = layout.earlier[2 * layout.period + phase]
    if layout.chain_starts[phase] == CONTINUED:
        outlook = one_earlier - 2 * layout.period
    else:
        outlook = _carry_from_known_rows(search, phase)
    _prepare_to_carry(search, outlook, search.trial.rows[layout.earlier[one_earlier]])
    search.trial.outlooks[phase] = outlook


@inlined
def can_go_on(search: Search, phase: int) -> bool:
    """Whether that row of the child passes the lookahead."""
    layout = search.layout
    new_row = 2 * layout.period + phase
    one_earlier = layout.earlier[new_row]
    source = search.trial.outlooks[phase]
    start, end = _items(search, source)
    if layout.earlier[one_earlier] + layout.period == new_row:
        # At half the speed of light, the new row is itself the first row of that outlook.
        while start < end and search.outlooks.first_rows[start] != search.trial.rows[new_row]:
            start += 1
        end = min(start + 1, end)
    return _carry(search, (start, end), phase, _list_first_rows(search, one_earlier, source, phase))
