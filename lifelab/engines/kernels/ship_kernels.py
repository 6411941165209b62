"""The search for spaceships, row by row through all phases, after David Eppstein's "Searching for Spaceships".

A ship that moves k cells up in p generations is a sequence of rows in which row i has row i - p above it, and
becomes row i + k, or one beside that if k and p have a common divisor. So each new row is bound by three earlier ones,
and tables give the rows that fit.

A node is p rows, one for each phase, which make the ship one row longer. What can follow a node depends only on its own
rows and its parent's, so a node that repeats another in those is dropped. A ship ends where both are empty.
"""

import numpy as np

from lifelab.engines.kernels.intrinsics import Pointer, inlined, kernel, offset, pointer, pointers, signed
from lifelab.engines.kernels.ships.choices import NO_RANK, choices_before, list_choices, next_rank, rank_after_choices
from lifelab.engines.kernels.ships.layout import (
    DONE,
    FOUND,
    PAUSED,
    Layout,
    Nodes,
    Outlooks,
    Queue,
    ResultCache,
    Search,
    Seen,
    Tables,
    Trial,
    UInt16Array,
)
from lifelab.engines.kernels.ships.lookahead import begin_lookahead, can_go_on
from lifelab.engines.kernels.ships.repeats import add_if_new, chain_of, copy_with_parent, find_node, hash_of, hash_with
from lifelab.engines.kernels.support.arguments import Int32Array, Int64Array, UInt8Array

# How `_extend_head` has ended.
_EXHAUSTED = 0
_SHIP_ENDED = 1
_INTERRUPTED = 2
_QUEUE_FULL = 3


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
def _add_child(search: Search, nodes: Nodes, seen: Seen, queue: Queue, rows: Pointer) -> bool:
    """Queue the rows as a child of the queue's head, if they are new. True if they end a ship of the full period."""
    layout = search.layout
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
        search.trial.cursors[child * period + index] = 0
    if add_if_new(nodes, seen, period, child, offset(rows, -period)):
        queue.end += 1
    return False


@inlined
def _is_full(queue: Queue) -> bool:
    return queue.end == queue.max_end or queue.end - queue.head >= queue.max_length


@inlined
def _begin_row(search: Search, phase: int, choices_done: int) -> None:
    """List the choices for that row of the child, and go to the first that is not done."""
    if list_choices(search, phase, choices_done > 0):
        begin_lookahead(search, phase)
    search.trial.ranks[phase] = rank_after_choices(search, phase, choices_done)


@inlined
def _fits(search: Search, phase: int, is_root: bool) -> bool:
    """Put the choice that is being tried into that row of the child, and tell whether the search goes on from it."""
    rank = search.trial.ranks[phase]
    if rank == NO_RANK:
        return False
    row = search.tables.order[rank]
    search.trial.rows[2 * search.layout.period + phase] = row
    # Every ship has a phase in which its very first row is not empty.
    if is_root and phase == 0 and row == 0:
        return False
    return can_go_on(search, phase)


@inlined
def _go_to_next_choice(search: Search, queue: Queue, phase: int) -> int:
    """Go to the next choice for that row of the child or, if there is none, for an earlier row. Gives which."""
    ranks = search.trial.ranks
    ranks[phase] = next_rank(search, phase, ranks[phase])
    while ranks[phase] == NO_RANK and phase > 0 and queue.rows_left > 0:
        phase -= 1
        queue.rows_left -= 1
        ranks[phase] = next_rank(search, phase, ranks[phase])
    return phase


@inlined
def _set_cursor(search: Search, cursor: Pointer, last_phase: int) -> None:
    for phase in range(search.layout.period):
        cursor[phase] = choices_before(search, phase) if phase <= last_phase else 0


@inlined
def _extend_head(search: Search, nodes: Nodes, seen: Seen, queue: Queue) -> int:
    """Try the rows after the queue's head, depth first.

    A row counts as work when it fits and is left behind. So the count is the same wherever the search pauses.
    """
    trial = search.trial
    period = search.layout.period
    rows = offset(trial.rows, 2 * period)
    cursor = offset(trial.cursors, queue.head * period)
    is_root = nodes.depths[queue.head] == 0
    phase = signed(-1)
    fits = True
    # The cursor holds only until a row is left behind.
    is_resuming = True
    while True:
        if fits and phase + 1 < period:
            phase += 1
            _begin_row(search, phase, signed(cursor[phase]) * is_resuming)
        else:
            is_resuming = False
            queue.rows_left -= fits
            phase = _go_to_next_choice(search, queue, phase)
            if trial.ranks[phase] == NO_RANK and phase == 0:
                return _EXHAUSTED
            if queue.rows_left <= 0 or search.cache.effort.lookups_left < 0:
                _set_cursor(search, cursor, phase)
                return _INTERRUPTED
        fits = _fits(search, phase, is_root)
        if fits and phase + 1 == period:
            if _is_full(queue):
                _set_cursor(search, cursor, phase)
                return _QUEUE_FULL
            if _add_child(search, nodes, seen, queue, rows):
                return _SHIP_ENDED


@kernel
def extend_nodes(
    tables: Tables,
    cache: ResultCache,
    layout: Layout,
    outlooks: Outlooks,
    trial: Trial,
    nodes: Nodes,
    seen: Seen,
    queue: Queue,
) -> int:
    """Extend the queue's nodes, breadth first. After FOUND, its head is the ship's last node.

    After PAUSED it is to be called again, with more look-ups.
    """
    search = Search(pointers(tables), pointers(cache), pointers(layout), pointers(outlooks), pointers(trial))
    flat_nodes = pointers(nodes)
    flat_seen = pointers(seen)
    while queue.head < queue.end and queue.levels_left > 0 and queue.rows_left > 0:
        copy_with_parent(flat_nodes, layout.period, queue.head, search.trial.rows)
        ending = _extend_head(search, flat_nodes, flat_seen, queue)
        if ending == _SHIP_ENDED:
            return FOUND
        if ending == _QUEUE_FULL:
            return DONE
        if ending == _EXHAUSTED:
            queue.head += 1
        if queue.head == queue.level_end:
            queue.level_end = queue.end
            queue.levels_left -= 1
        if cache.effort.lookups_left < 0:
            return PAUSED
    return DONE


@kernel
def add_to_seen(nodes: Nodes, seen: Seen, numbers: Int64Array, rows: UInt16Array, is_new: UInt8Array) -> None:
    """Add the nodes with those numbers, and note whether each repeats none before it. `rows` is scratch space."""
    flat_nodes = pointers(nodes)
    flat_seen = pointers(seen)
    period = nodes.rows.shape[1]
    for index in range(len(numbers)):
        copy_with_parent(flat_nodes, period, numbers[index], pointer(rows))
        is_new[index] = add_if_new(flat_nodes, flat_seen, period, numbers[index], pointer(rows))


@kernel
def mark_shifted_repeats(
    nodes: Nodes, seen: Seen, numbers: Int64Array, rows: UInt16Array, is_repeat: UInt8Array
) -> None:
    """Mark the seen nodes whose rows also end in the middle of one of those nodes. `rows` is scratch space.

    Without ties, a ship may begin in any of its phases. So partial ships that repeat each other may be out of step.
    """
    flat_nodes = pointers(nodes)
    flat_seen = pointers(seen)
    flat_rows = pointer(rows)
    period = nodes.rows.shape[1]
    # What a row has been multiplied by when it leaves the rows that are hashed.
    weight = hash_with(0, 1)
    for _ in range(2 * period - 1):
        weight = hash_with(weight, 0)
    for node in numbers:
        parent = nodes.parents[node]
        copy_with_parent(flat_nodes, period, parent, flat_rows)
        key = hash_of(flat_rows, 2 * period)
        for index in range(period - 1):
            rows[2 * period + index] = nodes.rows[node, index]
            key = signed(np.uint64(key) - np.uint64(weight) * np.uint64(rows[index]))
            key = hash_with(key, nodes.rows[node, index])
            repeat = find_node(flat_nodes, flat_seen, period, chain_of(seen, key), offset(flat_rows, index + 1), 0)
            if repeat:
                is_repeat[repeat] = 1


@kernel
def mark_ancestors(parents: Int32Array, is_marked: UInt8Array) -> None:
    for node in range(len(is_marked) - 1, 0, -1):
        is_marked[parents[node]] |= is_marked[node]
