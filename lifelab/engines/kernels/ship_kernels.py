"""The search for spaceships, row by row through all phases, after David Eppstein's "Searching for Spaceships".

A ship that moves k cells up in p generations is a sequence of rows in which row i has row i - p above it, and
becomes row i + step[i % p], where that step is about k. So each new row is bound by three earlier ones, and tables
give the rows that fit. A row is dropped at once if the next rows that depend on it cannot exist.

A node is p rows, and a level the nodes at one distance from the front. A level is made from the one before it until
it is full; then the search goes deeper, and comes back for the rest. So it is breadth first while memory allows.

Two tables save repeated work: one of lookahead results, and one of the nodes seen. A hash only chooses the slot. An
entry counts only if all of it is equal, so a collision costs time and never a ship.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import Pointer, inlined, kernel, offset, pointer, signed

GOING_ON, FOUND, EXHAUSTED, OUT_OF_MEMORY = range(4)
NO_MIRROR, ODD, EVEN, GUTTER = range(4)
# The fields of `state`.
WIDTH, PERIOD, TIES, MIRROR, LEVEL_SIZE, LEVEL, DEEPEST, TABLE_END, IS_TRUNCATED, NODE, SEEN, STATE_SIZE = range(12)
# In `rule`, in place of 0 or 1: a neighbourhood that the ship must not have.
FORBIDDEN = 2
# The columns of `levels`: its nodes, the one that is being extended, and how many rows have been added to that.
FIRST, END, CURSOR, DEPTH, LEVEL_COLUMNS = range(5)


class _Search(NamedTuple):
    width: int
    mirror: int
    state: Pointer
    rule: Pointer
    # For each two rows, where in `table` their block is; 0 until it is made.
    blocks: Pointer
    # A block has, for each result, the start of the third rows that give it; and then those rows.
    table: Pointer
    table_size: int
    order: Pointer
    results: Pointer


@inlined
def _widened(row: int, mirror: int) -> int:
    """A row with two more cells on each side. Bit 0 of a row is next to the mirror."""
    beside, beyond = 0, 0
    if mirror == ODD:
        beside, beyond = row >> 1 & 1, row >> 2 & 1
    elif mirror == EVEN:
        beside, beyond = row & 1, row >> 1 & 1
    elif mirror == GUTTER:
        beyond = row & 1
    return row << 2 | beside << 1 | beyond


@inlined
def _evolved(search: _Search, above: int, middle: int, below: int, first: int, last: int) -> int:
    """Some cells of what the middle one of three widened rows becomes. Cell 0 lies just outside the row.

    A forbidden neighbourhood is reported as a birth beyond the row's far end, which no row may cause.
    """
    result = 0
    for cell in range(first, last):
        index = (above >> cell & 7) << 6 | (middle >> cell & 7) << 3 | below >> cell & 7
        outcome = signed(search.rule[index])
        result |= 2 << search.width if outcome == FORBIDDEN else outcome << cell
    return result


@inlined
def _make_block(search: _Search, first: int, second: int) -> int:
    width, mirror, count = search.width, search.mirror, 1 << search.width
    start = search.state[TABLE_END]
    if start + 2 * count + 2 > search.table_size:
        search.state[IS_TRUNCATED] = 2
        # The first block is empty.
        return 1
    above, middle, half = _widened(first, mirror), _widened(second, mirror), width // 2 + 1
    # Each half of the result depends on about half of the third row.
    low, high = offset(search.results, count), offset(search.results, 2 * count)
    shift = max(half - 2, 0)
    for part in range(min(2 << half, count)):
        low[part] = _evolved(search, above, middle, _widened(part, mirror), 0, half)
    for part in range(count >> shift):
        high[part] = _evolved(
            search, above, middle, _widened(part << shift, mirror if not shift else 0), half, width + 2
        )
    block, outside = offset(search.table, start), 2 << width | (mirror in (NO_MIRROR, GUTTER))
    for result in range(count + 1):
        block[result] = 0
    for row in range(count):
        result = low[row & (2 << half) - 1] | high[row >> shift]
        search.results[row] = -1 if result & outside else result >> 1
        block[search.results[row] if not result & outside else count] += not result & outside
    total = 0
    for result in range(count + 1):
        total += block[result]
        block[result] = total
    for index in range(count - 1, -1, -1):
        row = signed(search.order[index])
        if search.results[row] >= 0:
            block[search.results[row]] -= 1
            block[count + 1 + signed(block[search.results[row]])] = row
    search.state[TABLE_END] = start + count + 1 + total
    search.blocks[first << width | second] = start
    return start


@inlined
def _fits(search: _Search, first: int, second: int, result: int) -> tuple[int, int]:
    """The range in `table` of the rows that, below those two, turn the second into the result."""
    start = signed(search.blocks[first << search.width | second])
    if not start:
        start = _make_block(search, first, second)
    rows = start + (1 << search.width) + 1
    return rows + signed(search.table[start + result]), rows + signed(search.table[start + result + 1])


@inlined
def _can_go_on(search: _Search, rows: Pointer, period: int, backs: Pointer, cache: Pointer, cache_mask: int) -> bool:
    """Whether rows can be found for the two places below `rows[0]`, in the three generations before it.

    `backs` has how far back the same row is one, two and three generations earlier. An entry of `cache` is two words
    that hold the whole question, with the answer in the lowest bit of the second.
    """
    one, two, three = -signed(backs[0]), -signed(backs[1]), -signed(backs[2])
    first_a, last_a = _fits(search, signed(rows[one - period]), signed(rows[one]), signed(rows[0]))
    if first_a == last_a:
        return False
    # A fast ship has some of those rows already.
    first_b, last_b, first_c, last_c = -1, 0, -1, 0
    known_b = known_c = 0
    if two + period > 0:
        first_b, last_b = _fits(search, signed(rows[two - period]), signed(rows[two]), signed(rows[one]))
    else:
        known_b = signed(rows[two + period])
    if three + period > 0:
        first_c, last_c = _fits(search, signed(rows[three - period]), signed(rows[three]), signed(rows[two]))
    else:
        known_c = signed(rows[three + period])
    if first_b == last_b or first_c == last_c:
        return False
    # A place in `table` takes 30 bits and a row 12, so these words lose nothing.
    first_word = (first_b - known_b) << 32 | first_a
    second_word = (first_c - known_c) << 32 | signed(rows[two]) << 16 | signed(rows[three]) << 1
    key = np.uint64(first_word) * np.uint64(0x9E3779B97F4A7C15)
    key = ((key ^ key >> np.uint64(32)) + np.uint64(second_word)) * np.uint64(0xBF58476D1CE4E5B9)
    entry = offset(cache, 2 * (signed(key >> np.uint64(40)) & cache_mask))
    if entry[0] == first_word and entry[1] & ~1 == second_word:
        return entry[1] & 1 == 1
    entry[0], entry[1] = first_word, second_word
    for index_b in range(first_b, last_b):
        below_b = signed(search.table[index_b]) if index_b >= 0 else known_b
        for index_c in range(first_c, last_c):
            below_c = signed(search.table[index_c]) if index_c >= 0 else known_c
            first_d, last_d = _fits(search, signed(rows[three]), below_c, below_b)
            for index_a in range(first_a, last_a if first_d < last_d else first_a):
                first_e, last_e = _fits(search, signed(rows[two]), below_b, signed(search.table[index_a]))
                for index_d in range(first_d, last_d if first_e < last_e else first_d):
                    for index_e in range(first_e, last_e):
                        first, last = _fits(
                            search, below_c, signed(search.table[index_d]), signed(search.table[index_e])
                        )
                        if first < last:
                            entry[1] = second_word | 1
                            return True
    return False


@inlined
def _differences(rows: Pointer, period: int, ties: int) -> int:
    """A bit for each shift by which some rows differ from those that a ship of a lower period would repeat."""
    found = 0
    for shift in range(1, ties):
        for index in range(period):
            found |= (rows[index] != rows[index - index % ties + (index + shift) % ties]) << shift
    return found


@inlined
def _is_new(state: Pointer, slots: AnyArray, seen: AnyArray, rows: Pointer, differences: int) -> bool:
    """Whether no node is remembered with those rows and differences. If none is, this one is remembered.

    `rows` are the parent's and the node's own. `seen` is a ring of such rows, each followed by its differences, and
    `slots` has for each hash the place in the ring of the last node that had it.
    """
    count = 2 * state[PERIOD]
    key = np.uint64(differences)
    for index in range(count):
        key = (key + np.uint64(rows[index]) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    slot = signed(key >> np.uint64(32)) & len(slots) - 1
    place = slots[slot]
    is_equal = seen[place, count] == differences
    for index in range(count):
        is_equal &= seen[place, index] == rows[index]
    if is_equal:
        return False
    free = state[SEEN]
    for index in range(count):
        seen[free, index] = rows[index]
    seen[free, count] = differences
    slots[slot] = free
    state[SEEN] = free + 1 if free + 1 < len(seen) else 0
    return True


@kernel(
    "i8(i8[::1], u1[::1], u4[::1], u2[::1], u2[::1], i4[::1], i8[::1], i8[:, ::1], i8[:, ::1], i4[::1], u2[:, ::1],"
    " u2[:, ::1], i4[:, ::1], i8[:, ::1], u2[:, ::1], i8[:, ::1], i8)"
)
def search_rows(
    state: AnyArray, rule: AnyArray, blocks: AnyArray, table: AnyArray, order: AnyArray, results: AnyArray,
    steps: AnyArray, backs: AnyArray, cache: AnyArray, seen_slots: AnyArray, seen: AnyArray,
    nodes: AnyArray, links: AnyArray, levels: AnyArray, level_rows: AnyArray, level_ranges: AnyArray, work: int,
) -> int:  # fmt: skip
    """Go on for about so many rows. A row of `links` is a node's parent and its `_differences` so far.

    Each level keeps in `level_rows` the rows of its cursor's parent, of its cursor, and those being tried after them,
    and in `level_ranges` what is left to try for each of these. When a ship is found, `NODE` is its last node.
    """
    period, ties = state[PERIOD], state[TIES]
    search = _Search(
        state[WIDTH], state[MIRROR], pointer(state), pointer(rule), pointer(blocks), pointer(table), len(table),
        pointer(order), pointer(results),
    )  # fmt: skip
    while work > 0:
        number = state[LEVEL]
        if state[IS_TRUNCATED] == 2:
            return OUT_OF_MEMORY
        if number < 0:
            return EXHAUSTED
        level, child = (
            offset(pointer(levels), LEVEL_COLUMNS * number),
            offset(pointer(levels), LEVEL_COLUMNS * (number + 1)),
        )
        rows = offset(pointer(level_rows), (3 * number + 2) * period)
        ranges = offset(pointer(level_ranges), 2 * number * period)
        full = level[END] + min(state[LEVEL_SIZE], (len(nodes) - level[END]) // 64 + 1)
        depth = level[DEPTH]
        while work > 0 and child[END] < full and level[CURSOR] < level[END]:
            node = level[CURSOR]
            if depth < 0:
                for index in range(period):
                    rows[index - period], rows[index - 2 * period] = nodes[node, index], nodes[links[node, 0], index]
                depth = 0
                ranges[0], ranges[1] = _fits(
                    search, signed(rows[-2 * period]), signed(rows[-period]), signed(rows[steps[0] - period])
                )
            if ranges[2 * depth] == ranges[2 * depth + 1]:
                depth -= 1
                level[CURSOR] += depth < 0
                continue
            rows[depth] = table[ranges[2 * depth]]
            ranges[2 * depth] += 1
            work -= 1
            # Every ship has a phase in which its very first row is not empty.
            if not (number or depth or rows[0]):
                continue
            if not _can_go_on(
                search, offset(rows, depth), period, offset(pointer(backs), 3 * depth), pointer(cache), len(cache) - 1
            ):
                continue
            if depth + 1 < period:
                depth += 1
                ranges[2 * depth], ranges[2 * depth + 1] = _fits(
                    search,
                    signed(rows[depth - 2 * period]),
                    signed(rows[depth - period]),
                    signed(rows[depth - period + steps[depth]]),
                )
                continue
            differences, is_empty = links[node, 1] | _differences(rows, period, ties), True
            for index in range(-period, period):
                is_empty &= not rows[index]
            if is_empty and differences == (1 << ties) - 2:
                state[NODE], level[DEPTH] = node, depth
                return FOUND
            if not is_empty and _is_new(pointer(state), seen_slots, seen, offset(rows, -period), differences):
                links[child[END], 0], links[child[END], 1] = node, differences
                for index in range(period):
                    nodes[child[END], index] = rows[index]
                child[END] += 1
        level[DEPTH] = depth
        if child[END] < full and level[CURSOR] < level[END]:
            break
        if child[END] == child[FIRST]:
            # This level is spent, and its place is free for the next nodes of the one before.
            state[LEVEL], level[END] = number - 1, level[FIRST]
        elif number + 3 > len(levels) or child[END] + 2 > len(nodes):
            state[IS_TRUNCATED], child[END] = 1, child[FIRST]
        else:
            state[LEVEL], child[CURSOR], child[DEPTH] = number + 1, child[FIRST], -1
            child[LEVEL_COLUMNS + FIRST] = child[LEVEL_COLUMNS + END] = child[END]
            if number + 1 > state[DEEPEST]:
                state[DEEPEST], state[NODE] = number + 1, child[FIRST]
                break
    return GOING_ON
