"""Laying cells out in memory for an engine."""

import math

import numpy as np
from numpy.typing import DTypeLike

from lifelab.core import AnyArray, Blocks, Board, Grid, QuadTree
from lifelab.core.arrays import Words
from lifelab.core.cells.board import StateSet

_CACHE_LINE = 64

# A square's own place and those of its eight neighbours, in reading order.
AROUND = np.array([(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> AnyArray:
    """Zeros that start on a cache line, so that no vector or record straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def origin_on_grid(tree: QuadTree, grid: Grid) -> tuple[int, int]:
    """The grid's corner in each bounded direction."""
    left, top = grid.corner
    return left if grid.width else tree.x, top if grid.height else tree.y


def board_of_tables(bits: Words, occupied: QuadTree, states: StateSet) -> Board:
    """The board whose planes have those bits in place of the tree's leaves. With marks, not all of it is alive."""
    board = Board.of_shared_tables(bits, occupied, states)
    return Board(board.planes, states) if states.marks else board


def blocks_from(tree: QuadTree, origin: tuple[int, int]) -> Blocks:
    tree = tree.anchored(*origin)
    blocks = tree.blocks()
    if not tree:
        return blocks
    return Blocks(blocks.x + (tree.x - origin[0]) // 8, blocks.y + (tree.y - origin[1]) // 8, blocks.bits)
