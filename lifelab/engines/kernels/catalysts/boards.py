"""Stepping the window's board, under any rule, among boundary cells and the edges of a grid.

Where edges are joined, the cells just outside the grid are filled after each step from those that they stand for.
"""

from __future__ import annotations

from lifelab.engines.kernels.catalysts import vectors
from lifelab.engines.kernels.catalysts.layout import (
    FROZEN,
    HEIGHT,
    JOIN_SIZE,
    OUTER_X,
    OUTER_Y,
    OVERLAY,
    SOURCE_X,
    SOURCE_Y,
    Search,
    Stepping,
    board_of,
    level_of,
    plane_of,
)
from lifelab.engines.kernels.intrinsics import Pointer, called, inlined, offset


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


@called
def step_board(stepping: Stepping, old: Pointer, new: Pointer) -> None:
    if stepping.is_life:
        vectors.step_life(old, new)
    else:
        vectors.step_by(stepping.step_address, old, new)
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
    step_board(search.stepping, old, new)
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
