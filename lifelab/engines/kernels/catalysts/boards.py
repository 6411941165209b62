"""Stepping the window's board, under any rule, among boundary cells and the edges of a grid.

Where edges are joined, the cells just outside the grid are filled after each step from those that they stand for.
"""

from __future__ import annotations

from lifelab.engines.kernels import gates
from lifelab.engines.kernels.catalysts import vectors
from lifelab.engines.kernels.catalysts.layout import (
    CHUNK_ROWS,
    FROZEN,
    HEIGHT,
    JOIN_SIZE,
    OUTER_X,
    OUTER_Y,
    OVERLAY,
    ROWS_ABOVE_PADDED,
    SOURCE_X,
    SOURCE_Y,
    Search,
    Stepping,
    board_of,
    level_of,
    plane_of,
)
from lifelab.engines.kernels.intrinsics import Pointer, called, inlined, lowest_bit, offset

_CHUNK_BITS = (1 << CHUNK_ROWS) - 1


@inlined
def doomed(stepping: Stepping, board: Pointer, y: int) -> int:
    """The cells of a row that are dead in the next generation, whatever the rule says."""
    return int(stepping.closed[y] | (board[y] & stepping.deadly[y]))


@inlined
def join_edges(stepping: Stepping, board: Pointer) -> None:
    for index in range(stepping.join_count):
        join = offset(stepping.joins, JOIN_SIZE * index)
        state = (board[join[SOURCE_Y]] >> join[SOURCE_X]) & 1
        board[join[OUTER_Y]] |= state << join[OUTER_X]


@inlined
def _step_chunk(network: Pointer, slots: Pointer, old: Pointer, new: Pointer) -> None:
    if network[gates.KIND] == gates.COUNTING_KIND:
        vectors.load_counts(old, slots)
    else:
        vectors.load_neighbours(old, slots)
    for index in range(network[gates.GATE_COUNT]):
        gate = offset(network, gates.HEAD_SIZE + gates.GATE_SIZE * index)
        vectors.choose_chunk(
            offset(slots, CHUNK_ROWS * gate[0]),
            offset(slots, CHUNK_ROWS * gate[1]),
            offset(slots, CHUNK_ROWS * gate[2]),
            offset(slots, CHUNK_ROWS * (gates.FIRST_GATE + index)),
        )
    vectors.store_chunk(offset(slots, CHUNK_ROWS * network[gates.OUTPUT]), new)


@inlined
def _step_by_gates(network: Pointer, slots: Pointer, padded: Pointer, old: Pointer, new: Pointer) -> None:
    """Gates are slow, so only the rows near a live cell go through them."""
    copy = offset(padded, ROWS_ABOVE_PADDED)
    vectors.copy_board(old, copy)
    vectors.clear_board(new)
    rows = vectors.occupied_rows(old)
    rows |= rows << 1 | rows >> 1
    while rows:
        top = min(lowest_bit(rows), HEIGHT - CHUNK_ROWS)
        _step_chunk(network, slots, offset(copy, top), offset(new, top))
        rows &= ~(_CHUNK_BITS << top)


@called
def step_board(stepping: Stepping, slots: Pointer, padded: Pointer, old: Pointer, new: Pointer) -> None:
    if stepping.is_life:
        vectors.step_life(old, new)
    else:
        _step_by_gates(stepping.network, slots, padded, old, new)
    if stepping.has_obstacles:
        for y in range(HEIGHT):
            new[y] &= ~doomed(stepping, old, y)
        join_edges(stepping, new)


@called
def _freeze(overlay: Pointer, frozen: Pointer, board: Pointer) -> None:
    for y in range(HEIGHT):
        board[y] ^= (board[y] ^ overlay[y]) & frozen[y]


@inlined
def step(search: Search, depth: int, old: Pointer, new: Pointer) -> None:
    """Step a board of that depth. Where its catalysts clash, they are held as a weld would hold them."""
    step_board(search.stepping, search.scratch.slots, search.scratch.padded, old, new)
    if level_of(search, depth).has_clash:
        _freeze(plane_of(search, depth, OVERLAY), plane_of(search, depth, FROZEN), new)


@inlined
def board_at(search: Search, depth: int, generation: int) -> Pointer:
    """The board of that generation, for which the run is carried on if it has ended earlier."""
    level = level_of(search, depth)
    while level.last_board < generation:
        old = board_of(search, depth, level.last_board)
        step(search, depth, old, offset(old, HEIGHT))
        level.last_board += 1
    return board_of(search, depth, generation)
