"""The search for spaceships, row by row through all phases, after David Eppstein's "Searching for Spaceships".

A ship that moves k cells up in p generations is a sequence of rows in which row i has row i - p above it, and
becomes row i + step[i % p], where that step is about k. So each new row is bound by three earlier ones, and tables
give the rows that fit. A lookahead drops a row at once if the next rows that depend on it cannot exist.

A node is p rows, one for each phase, which make the ship one row longer. What can follow a node depends only on its own
rows and its parent's, so a node that repeats another in those is dropped. A ship ends where both are empty.

The tables are filled as they are needed, by all threads at once. What they hold already affects only the speed.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numba import types

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import (
    I32,
    Pointer,
    as_words,
    inlined,
    kernel,
    offset,
    operation,
    pointers,
    prefetch,
    select,
    signed,
)
from lifelab.engines.kernels.support.arguments import (
    Int32Array,
    Int64Array,
    Record,
    UInt8Array,
    UInt32Array,
    UInt64Array,
    array_type,
    record,
)

UInt16Array = Annotated[AnyArray, array_type(np.uint16)]
UInt16Array2D = Annotated[AnyArray, array_type(np.uint16, 2)]

# Why `extend_nodes` has returned.
DONE = 0
FOUND = 1
OUT_OF_ROWS = 2
OUT_OF_ROOM = 3

# What `_extend_head` gives in place of a row's number.
_EXHAUSTED = -1
_SHIP_ENDED = -2

# What lies beside bit 0 of a row.
NO_MIRROR = 0
ODD = 1
EVEN = 2
GUTTER = 3

# In `Tables.rule`, in place of 0 or 1: a neighbourhood that the ship must not have.
FORBIDDEN = 2

# An entry has 16 bits, and a word 64.
ENTRIES_PER_WORD = 4
# The bits of the widest row.
_ROW_BITS = 12
# A lookahead that has visited this many blocks lets its row pass. That bounds its time, and its room in the table.
_MAX_LOOKAHEAD_BLOCKS = 8192
# In `Trial.questions`: there is no lookahead past one generation.
_NO_QUESTION = 0
# An odd number with well-mixed bits: 2 ** 64 divided by the golden ratio.
_HASH_FACTOR = 0x9E3779B97F4A7C15


class Tables(NamedTuple):
    """What a search looks up. Threads share all but the last four arrays."""

    width: int
    mirror: int
    rule: UInt8Array
    # All rows, in the order in which they are tried.
    order: UInt16Array
    # For each two rows, where in `entries` the header of their block is; 0 until it is made.
    blocks: UInt32Array
    # A block has, for each result, the start of the third rows that give it; and then those rows. It is known by its
    # header: the set of all its results, and a word with its place. The header at 0 is that of an empty block.
    entries: UInt16Array
    # A set of rows has a bit for each, in this many words of 64 bits.
    set_words: int
    # The answers of lookaheads; see `_begin_lookahead`. Its length is a power of two, and at least 4 ** width.
    answers: Int64Array
    answer_count: int
    # Scratch space: three arrays with a place for each row, and a set of rows.
    results: Int32Array
    low_results: Int32Array
    high_results: Int32Array
    candidates: UInt64Array


@record
class Room(Record):
    """The part of `Tables.entries` in which one thread makes its blocks.

    Blocks are put at its start and headers at its end. Most look-ups need only a header, so those are kept together.
    """

    start: int
    end: int
    # Set when the search has asked for a block that is not made yet. What it has worked out from that block is void.
    is_block_missing: int
    # The two rows of the first such block.
    missing_pair: int


class Layout(NamedTuple):
    """How the phases of a ship are interleaved. Each array has an entry for each row of a node."""

    period: int
    # The greatest common divisor of the period and the cells moved.
    ties: int
    # How far on the same row is a generation later.
    steps: Int64Array
    # How far back it is one, two and three generations earlier.
    one_back: Int64Array
    two_back: Int64Array
    three_back: Int64Array


class Nodes(NamedTuple):
    """A tree of partial ships. A node's number is greater than its parent's."""

    rows: UInt16Array2D
    parents: Int32Array
    # The length of the partial ship, in rows of one phase.
    depths: Int32Array
    # The `_differences` of the node and all its ancestors.
    differences: Int32Array


class Seen(NamedTuple):
    """A hash table of nodes, as chains that end in 0. So node 0 is never in it."""

    # A power of two.
    chain_count: int
    # The first node of each chain, and for each node the next.
    heads: Int32Array
    links: Int32Array


class Trial(NamedTuple):
    """The rows that are being tried after one node."""

    # Those of the node's parent, of the node, and of the child that is being made.
    rows: UInt16Array
    # For each row of the child, its choices in `Tables.entries`, and the one that is being tried.
    starts: Int64Array
    ends: Int64Array
    places: Int64Array
    # For each row of the child, what `_begin_lookahead` has worked out: the block that must give it as a result, its
    # entry in `Tables.answers` without the answer, and the place of that entry for an empty row.
    earlier_blocks: Int64Array
    questions: Int64Array
    answer_places: Int64Array
    # For each node and each row of its child, how many choices to pass over. All are 0 until a node is interrupted.
    cursors: UInt16Array2D


@record
class Queue(Record):
    """The nodes from `head` to `end` are still to be extended. Those from `level_end` on are a level deeper."""

    head: int
    level_end: int
    end: int
    # The search stops at any of these limits.
    max_end: int
    max_length: int
    levels_left: int
    rows_left: int


@operation(types.void)
def _publish(builder: Any, address: Any, value: Any) -> None:
    """Store 32 bits, which no other thread sees before it sees all that this thread has stored so far."""
    builder.store_atomic(builder.trunc(value, I32), address, "release", align=4)


@inlined
def _mixed(key: int) -> int:
    """A hash. Its low bits depend on all bits of the key."""
    product = np.uint64(key ^ key >> 32) * np.uint64(_HASH_FACTOR)
    return signed(product ^ product >> np.uint64(32))


@inlined
def _widened(row: int, mirror: int) -> int:
    """A row with two more cells on each side. Bit 0 of a row is next to the mirror."""
    beside = 0
    beyond = 0
    if mirror == ODD:
        beside = row >> 1 & 1
        beyond = row >> 2 & 1
    elif mirror == EVEN:
        beside = row & 1
        beyond = row >> 1 & 1
    elif mirror == GUTTER:
        beyond = row & 1
    return row << 2 | beside << 1 | beyond


@inlined
def _evolved(tables: Tables, above: int, middle: int, below: int, first_cell: int, end_cell: int) -> int:
    """Some cells of what the middle one of three widened rows becomes. Cell 0 lies just outside the row.

    A forbidden neighbourhood is reported as a birth beyond the row's far end, which no row may cause.
    """
    result = 0
    for cell in range(first_cell, end_cell):
        neighbourhood = (above >> cell & 7) << 6 | (middle >> cell & 7) << 3 | below >> cell & 7
        state = signed(tables.rule[neighbourhood])
        result |= 2 << tables.width if state == FORBIDDEN else state << cell
    return result


@inlined
def _find_results(tables: Tables, above: int, middle: int) -> None:
    """Set `results` to what the middle row becomes over each third row.

    Where a cell would be born outside the width, that is 2 ** width, which is no row.
    """
    row_count = 1 << tables.width
    above = _widened(above, tables.mirror)
    middle = _widened(middle, tables.mirror)
    # Each half of the result depends on about half of the third row, so the halves are worked out apart.
    half = tables.width // 2 + 1
    low_mask = min(2 << half, row_count) - 1
    high_shift = max(half - 2, 0)
    for low in range(low_mask + 1):
        tables.low_results[low] = _evolved(tables, above, middle, _widened(low, tables.mirror), 0, half)
    for high in range(row_count >> high_shift):
        below = _widened(high << high_shift, tables.mirror)
        tables.high_results[high] = _evolved(tables, above, middle, below, half, tables.width + 2)
    outside = 2 << tables.width
    if tables.mirror in (NO_MIRROR, GUTTER):
        outside |= 1
    for row in range(row_count):
        result = tables.low_results[row & low_mask] | tables.high_results[row >> high_shift]
        tables.results[row] = row_count if result & outside else result >> 1


@inlined
def _make_block(tables: Tables, room: Room, pair: int) -> bool:
    """Sort the third rows by their results, by counting. False if there is no room."""
    row_count = 1 << tables.width
    header = room.end - ENTRIES_PER_WORD * (tables.set_words + 1)
    first_row = room.start + row_count + 1
    if first_row + row_count > header:
        return False
    _find_results(tables, pair >> tables.width, pair & row_count - 1)
    places = offset(tables.entries, room.start)
    for result in range(row_count + 1):
        places[result] = 0
    for row in range(row_count):
        places[tables.results[row]] += 1
    header_words = as_words(offset(tables.entries, header))
    header_words[tables.set_words] = room.start
    total = 0
    for word in range(tables.set_words):
        bits = 0
        for result in range(64 * word, min(64 * word + 64, row_count)):
            count = signed(places[result])
            bits |= min(count, 1) << (result & 63)
            total += count
            places[result] = total
        header_words[word] = bits
    # The rows that have no result go last, where the next block writes over them.
    places[row_count] = row_count
    for index in range(row_count - 1, -1, -1):
        row = tables.order[index]
        result = tables.results[row]
        places[result] -= 1
        tables.entries[first_row + signed(places[result])] = row
    room.start = first_row + total
    room.end = header
    _publish(offset(tables.blocks, pair), header)
    return True


@inlined
def _block(tables: Tables, room: Room, above: int, middle: int) -> int:
    """Gives the empty block in place of a missing one. `extend_nodes` makes that, and the search then tries again."""
    pair = signed(above) << tables.width | signed(middle)
    header = signed(tables.blocks[pair])
    if not header and not room.is_block_missing:
        room.is_block_missing = 1
        room.missing_pair = pair
    return header


@inlined
def _has_choices(tables: Tables, block: int, result: int) -> bool:
    """Whether `_choices` has any. This reads much less memory."""
    word = as_words(offset(tables.entries, block))[signed(result) >> 6]
    return signed(word) >> (signed(result) & 63) & 1 == 1


@inlined
def _choices(tables: Tables, block: int, result: int) -> tuple[int, int]:
    """The range in `entries` of the rows that, below a block's two rows, turn the second into the result."""
    places = signed(as_words(offset(tables.entries, block))[tables.set_words])
    rows = places + (1 << tables.width) + 1
    place = places + signed(result)
    return rows + signed(tables.entries[place]), rows + signed(tables.entries[place + 1])


@inlined
def _choices_below(tables: Tables, room: Room, rows: Pointer, period: int, row: int, later: int) -> tuple[Pointer, int]:
    """The rows that can lie below `rows[row]`, which becomes `rows[later]`, and their number."""
    if row + period <= 0:
        # A fast ship has that row already.
        return offset(rows, row + period), 1
    start, end = _choices(tables, _block(tables, room, rows[row - period], rows[row]), rows[later])
    return offset(tables.entries, start), end - start


@inlined
def _gather_candidates(tables: Tables, block: int, results: Pointer, result_count: int) -> None:
    """Make `candidates` the third rows of a block that give any of those results."""
    for word in range(tables.set_words):
        tables.candidates[word] = 0
    for index in range(result_count):
        if _has_choices(tables, block, results[index]):
            start, end = _choices(tables, block, results[index])
            for place in range(start, end):
                row = signed(tables.entries[place])
                tables.candidates[row >> 6] |= np.uint64(1 << (row & 63))


@inlined
def _gives_any(tables: Tables, block: int, results: Pointer, result_count: int) -> bool:
    for index in range(result_count):  # noqa: SIM110 - Numba has no generator expressions
        if _has_choices(tables, block, results[index]):
            return True
    return False


@inlined
def _gives_a_candidate(tables: Tables, block: int) -> bool:
    result_set = as_words(offset(tables.entries, block))
    common = np.uint64(0)
    for word in range(tables.set_words):
        common |= result_set[word] & tables.candidates[word]
    return bool(common)


@inlined
def _look_ahead(tables: Tables, room: Room, layout: Layout, rows: Pointer, phase: int) -> bool:
    """Whether the earlier generations of `rows[0]` can be continued downward, each turning into the next.

    `one`, `two` and `three` are its places that many generations earlier. They need one, two and three more rows.
    """
    period = layout.period
    one = -layout.one_back[phase]
    two = -layout.two_back[phase]
    three = -layout.three_back[phase]
    below_one, count_one = _choices_below(tables, room, rows, period, one, signed(0))
    below_two, count_two = _choices_below(tables, room, rows, period, two, one)
    below_three, count_three = _choices_below(tables, room, rows, period, three, two)
    blocks_visited = 0
    for index_two in range(count_two):
        under_two = below_two[index_two]
        block_two = _block(tables, room, rows[two], under_two)
        if not _gives_any(tables, block_two, below_one, count_one):
            continue
        # The candidates are for the second row below `two`. Gathering them is slow, and often not needed.
        has_candidates = False
        for index_three in range(count_three):
            under_three = below_three[index_three]
            block_three = _block(tables, room, rows[three], under_three)
            if not _has_choices(tables, block_three, under_two):
                continue
            start, end = _choices(tables, block_three, under_two)
            if not has_candidates:
                _gather_candidates(tables, block_two, below_one, count_one)
                has_candidates = True
            for place in range(start, end):
                blocks_visited += 1
                block = _block(tables, room, under_three, tables.entries[place])
                if _gives_a_candidate(tables, block) or room.is_block_missing or blocks_visited > _MAX_LOOKAHEAD_BLOCKS:
                    return True
    return False


@inlined
def _binding_row(rows: Pointer, period: int, row: int) -> int:
    """What `_choices_below` reads for `rows[row]`: the row above it, or the row below it with a bit to say so."""
    if row + period <= 0:
        return 1 << _ROW_BITS | signed(rows[row + period])
    return signed(rows[row - period])


@inlined
def _begin_lookahead(tables: Tables, room: Room, layout: Layout, trial: Trial, phase: int) -> None:
    """Work out what the lookaheads of all choices for that row of the child have in common.

    A lookahead depends on seven rows. An entry of `answers` holds five of them whole, and its place then tells the
    other two. So no question is ever taken for another, and an entry is one word, which threads share without a lock.
    """
    period = layout.period
    rows = offset(trial.rows, 2 * period + phase)
    one = -layout.one_back[phase]
    two = -layout.two_back[phase]
    three = -layout.three_back[phase]
    trial.earlier_blocks[phase] = _block(tables, room, rows[one - period], rows[one])
    if three < -2 * period:
        # In a ship faster than 2c/3, that row is older than the node's parent.
        trial.questions[phase] = _NO_QUESTION
        return
    five_rows = signed(rows[one]) << 2 * _ROW_BITS | signed(rows[two]) << _ROW_BITS | signed(rows[three])
    five_rows = five_rows << _ROW_BITS + 1 | _binding_row(rows, period, two)
    five_rows = five_rows << _ROW_BITS + 1 | _binding_row(rows, period, three)
    # Bit 1 tells an entry from an empty place, and bit 0 is the answer.
    trial.questions[phase] = five_rows << 2 | 2
    sixth_row = signed(rows[one - period]) << tables.width
    trial.answer_places[phase] = (_mixed(five_rows) ^ sixth_row) & tables.answer_count - 1


@inlined
def _can_go_on(tables: Tables, room: Room, layout: Layout, trial: Trial, phase: int) -> bool:
    """Whether that row of the child passes the lookahead."""
    rows = offset(trial.rows, 2 * layout.period + phase)
    if not _has_choices(tables, trial.earlier_blocks[phase], rows[0]):
        return False
    question = trial.questions[phase]
    if question == _NO_QUESTION:
        return True
    place = trial.answer_places[phase] ^ signed(rows[0])
    entry = tables.answers[place]
    if entry & ~1 == question:
        return entry & 1 == 1
    can_go_on = _look_ahead(tables, room, layout, rows, phase)
    if not room.is_block_missing:
        tables.answers[place] = question | can_go_on
    return can_go_on


@inlined
def _differences(rows: Pointer, layout: Layout) -> int:
    """A bit for each shift by which some rows differ from those that a ship of a lower period would repeat."""
    ties = layout.ties
    differences = 0
    for shift in range(1, ties):
        for index in range(layout.period):
            partner = index - index % ties + (index + shift) % ties
            if rows[index] != rows[partner]:
                differences |= 1 << shift
    return differences


@inlined
def _are_empty(rows: Pointer, count: int) -> bool:
    cells = 0
    for index in range(count):
        cells |= signed(rows[index])
    return cells == 0


@inlined
def _are_alike(nodes: Nodes, period: int, node: int, other: int) -> bool:
    """Whether the same rows can follow both nodes, and would make a ship of the same period."""
    are_alike = nodes.differences[node] == nodes.differences[other]
    parent = nodes.parents[node]
    other_parent = nodes.parents[other]
    for index in range(period):
        are_alike &= nodes.rows[node * period + index] == nodes.rows[other * period + index]
        are_alike &= nodes.rows[parent * period + index] == nodes.rows[other_parent * period + index]
    return bool(are_alike)


@inlined
def _add_if_new(nodes: Nodes, seen: Seen, period: int, node: int) -> bool:
    """Whether no node like it has been seen. The hash only chooses the nodes to compare it with."""
    key = signed(nodes.differences[node])
    parent = nodes.parents[node]
    for index in range(period):
        two_rows = signed(nodes.rows[parent * period + index]) << _ROW_BITS | signed(nodes.rows[node * period + index])
        key = signed(np.uint64(key) * np.uint64(_HASH_FACTOR) + np.uint64(two_rows))
    chain = _mixed(key) & seen.chain_count - 1
    other = signed(seen.heads[chain])
    while other:
        if _are_alike(nodes, period, node, other):
            return False
        other = signed(seen.links[other])
    seen.links[node] = seen.heads[chain]
    seen.heads[chain] = node
    return True


@inlined
def _add_child(layout: Layout, nodes: Nodes, seen: Seen, queue: Queue, rows: Pointer) -> bool:
    """Queue the rows as a child of the queue's head, if they are new. True if they end a ship of the full period."""
    period = layout.period
    differences = nodes.differences[queue.head] | _differences(rows, layout)
    if _are_empty(offset(rows, -period), 2 * period):
        every_shift = (1 << layout.ties) - 2
        return bool(differences == every_shift)
    child = queue.end
    nodes.parents[child] = queue.head
    nodes.depths[child] = nodes.depths[queue.head] + 1
    nodes.differences[child] = differences
    for index in range(period):
        nodes.rows[child * period + index] = rows[index]
    if _add_if_new(nodes, seen, period, child):
        queue.end += 1
    return False


@inlined
def _begin_row(tables: Tables, room: Room, layout: Layout, trial: Trial, cursor: Pointer, phase: int) -> None:
    """Look up the choices for that row of the child. The cursor holds only for the first time."""
    above = offset(trial.rows, phase)
    middle = offset(above, layout.period)
    start, end = _choices(tables, _block(tables, room, above[0], middle[0]), middle[layout.steps[phase]])
    trial.starts[phase] = start
    trial.ends[phase] = end
    trial.places[phase] = start + signed(cursor[phase])
    cursor[phase] = 0
    _begin_lookahead(tables, room, layout, trial, phase)
    # The answers lie far apart in memory, and are fetched sooner all at once than one by one.
    for place in range(trial.places[phase], end):
        row = tables.entries[place]
        is_needed = _has_choices(tables, trial.earlier_blocks[phase], row)
        prefetch(offset(tables.answers, select(is_needed, trial.answer_places[phase] ^ signed(row), 0)))


@inlined
def _is_full(queue: Queue) -> bool:
    return queue.end == queue.max_end or queue.end - queue.head >= queue.max_length


@inlined
def _extend_head(
    tables: Tables, room: Room, layout: Layout, nodes: Nodes, seen: Seen, trial: Trial, queue: Queue
) -> int:
    """Try the rows after the queue's head, depth first.

    Gives `_EXHAUSTED`, or `_SHIP_ENDED`, or else the row of the child at which it was interrupted.
    A row counts as work when it is left behind. So the count is the same however often the search is interrupted.
    """
    period = layout.period
    rows = offset(trial.rows, 2 * period)
    cursor = offset(trial.cursors, queue.head * period)
    is_root = nodes.depths[queue.head] == 0
    phase = signed(0)
    _begin_row(tables, room, layout, trial, cursor, phase)
    while queue.rows_left > 0 and not room.is_block_missing:
        if trial.places[phase] == trial.ends[phase]:
            if phase == 0:
                return _EXHAUSTED
            phase -= 1
        else:
            rows[phase] = tables.entries[trial.places[phase]]
            # Every ship has a phase in which its very first row is not empty.
            is_wanted = not is_root or rows[0] != 0
            fits = is_wanted and _can_go_on(tables, room, layout, trial, phase)
            if room.is_block_missing:
                break
            if fits and phase + 1 < period:
                phase += 1
                _begin_row(tables, room, layout, trial, cursor, phase)
                continue
            if fits and _is_full(queue):
                break
            if fits and _add_child(layout, nodes, seen, queue, rows):
                return _SHIP_ENDED
        trial.places[phase] += 1
        queue.rows_left -= 1
    return phase


@kernel
def extend_nodes(
    tables: Tables, room: Room, layout: Layout, nodes: Nodes, seen: Seen, trial: Trial, queue: Queue
) -> int:
    """Extend the queue's nodes, breadth first. After FOUND, its head is the ship's last node.

    After OUT_OF_ROWS or OUT_OF_ROOM it can be called again, with more rows or with other room or tables.
    """
    flat_tables = pointers(tables)
    flat_layout = pointers(layout)
    flat_nodes = pointers(nodes)
    flat_seen = pointers(seen)
    flat_trial = pointers(trial)
    period = layout.period
    while queue.head < queue.end and queue.levels_left > 0:
        for index in range(period):
            trial.rows[index] = nodes.rows[nodes.parents[queue.head], index]
            trial.rows[period + index] = nodes.rows[queue.head, index]
        phase = _extend_head(flat_tables, room, flat_layout, flat_nodes, flat_seen, flat_trial, queue)
        if phase == _SHIP_ENDED:
            return FOUND
        if phase != _EXHAUSTED:
            for index in range(phase + 1):
                trial.cursors[queue.head, index] = trial.places[index] - trial.starts[index]
            if not room.is_block_missing:
                return DONE if queue.rows_left else OUT_OF_ROWS
            room.is_block_missing = 0
            if not _make_block(flat_tables, room, room.missing_pair):
                return OUT_OF_ROOM
            continue
        queue.head += 1
        if queue.head == queue.level_end:
            queue.level_end = queue.end
            queue.levels_left -= 1
    return DONE


@kernel
def add_to_seen(nodes: Nodes, seen: Seen, numbers: Int64Array, is_new: UInt8Array) -> None:
    """Add the nodes with those numbers, and note for each whether it repeats none before it."""
    flat_nodes = pointers(nodes)
    flat_seen = pointers(seen)
    for index in range(len(numbers)):
        is_new[index] = _add_if_new(flat_nodes, flat_seen, nodes.rows.shape[1], numbers[index])


@kernel
def mark_ancestors(parents: Int32Array, is_marked: UInt8Array) -> None:
    for node in range(len(is_marked) - 1, 0, -1):
        is_marked[parents[node]] |= is_marked[node]
