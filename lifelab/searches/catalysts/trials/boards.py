"""The window's cells as the kernel's boards, and the tables by which it steps them."""

import hashlib

import numpy as np
from scipy import ndimage

from lifelab.core import AnyArray, Ints, Mask, Rule
from lifelab.engines.kernels.catalysts.layout import HEIGHT, JOIN_SIZE, MAX_SIDE, WIDTH, Stepping
from lifelab.engines.kernels.catalysts.vectors import compiled_step

# A vector that lies across two lines of the processor's cache takes twice as long to load.
_WORDS_PER_CACHE_LINE = 8
_BYTES_PER_WORD = 8
NO_CELLS: Mask = np.zeros((HEIGHT, WIDTH), bool)
_NO_JOINS: Ints = np.zeros((0, JOIN_SIZE), np.int64)


def zero_rows(count: int) -> Ints:
    """That many rows and the kernel's spare ones, from the start of a line of the cache."""
    size = count + MAX_SIDE
    rows = np.zeros(size + _WORDS_PER_CACHE_LINE, np.int64)
    first = -(rows.ctypes.data // _BYTES_PER_WORD) % _WORDS_PER_CACHE_LINE
    return rows[first : first + size]


def for_kernel(rows: Ints) -> Ints:
    """A flat copy, laid out as by `zero_rows`."""
    copy = zero_rows(rows.size)
    copy[: rows.size] = rows.ravel()
    return copy


def words_of(cells: Mask) -> Ints:
    """Each row as a number, the leftmost cell lowest."""
    return (cells.astype(np.int64) << np.arange(cells.shape[-1])).sum(axis=-1)


def mask_of(words: Ints, width: int = WIDTH) -> Mask:
    """The reverse of `words_of`."""
    octets = np.ascontiguousarray(words, "<i8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=width, bitorder="little").view(bool)


def board_of(cells: Mask) -> Ints:
    return for_kernel(words_of(cells))


def board_of_cells(cells: Ints) -> Ints:
    """Without the kernel's spare rows. The cells are rows of x and y."""
    board = np.zeros(HEIGHT, np.int64)
    np.bitwise_or.at(board, cells[:, 1], 1 << cells[:, 0])
    return board


def cells_of(board: Ints) -> Ints:
    """Rows of x and y, in reading order."""
    return np.ascontiguousarray(np.argwhere(mask_of(board))[:, ::-1])


def key_of_shape(shape: AnyArray) -> tuple[tuple[int, ...], bytes]:
    """By which equal arrays are found in a dictionary."""
    return shape.shape, shape.tobytes()


def small_soup(name: str, side: int, x: int, y: int) -> Ints:
    """A board with a random square at that corner. Its name gives the same on every machine."""
    rows = np.frombuffer(hashlib.shake_128(name.encode()).digest(side), np.uint8).astype(np.int64)
    board = zero_rows(HEIGHT)
    board[y : y + side] = rows % (1 << side) << x
    return board


def grown(cells: Mask, distance: int = 1) -> Mask:
    return ndimage.maximum_filter(cells, 2 * distance + 1, mode="constant")


def border(cells: int) -> Mask:
    """The window's outermost rows and columns."""
    return np.pad(NO_CELLS[cells:-cells, cells:-cells], cells, constant_values=True)


def stepping_for(rule: Rule, closed: Mask = NO_CELLS, deadly: Mask = NO_CELLS, joins: Ints = _NO_JOINS) -> Stepping:
    """Without the further arguments, for the open plane."""
    return Stepping(
        is_life=rule.is_life,
        has_obstacles=bool(closed.any() or deadly.any()),
        join_count=len(joins),
        step_address=0 if rule.is_life else compiled_step(rule.step_table(0)).address,
        closed=board_of(closed),
        deadly=board_of(deadly),
        joins=joins.flatten(),
    )
