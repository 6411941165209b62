"""Cells as one number each, and looking for many small pictures on a board at once.

A *key* holds both coordinates of a cell. Keys are kept sorted, which is reading order.
"""

from collections.abc import Sequence

import numpy as np

from lifelab.analysis.objects.cycle import box_of, within
from lifelab.core import Ints, Mask, Rect
from lifelab.core.arrays import NEIGHBOURHOOD, sorted_distinct

# A key holds a cell of a board of this side, even after that has flown for millions of generations.
MAX_SIDE_CELLS = 1 << 28
NO_KEYS: Ints = np.zeros(0, np.int64)
_ROW = 1 << 32
_NEIGHBOUR_STEPS = NEIGHBOURHOOD @ (1, _ROW)
_WORK_PER_LOOK = 40
_WORK_PER_CELL = 0.04


def keys_of(cells: Ints) -> Ints:
    return np.sort(cells[:, 1].astype(np.int64) * _ROW + cells[:, 0])


def cells_of(keys: Ints) -> Ints:
    y = (keys + _ROW // 2) // _ROW
    return np.stack([keys - y * _ROW, y], axis=1)


def box_of_keys(keys: Ints) -> Rect:
    return box_of(cells_of(keys))


def inside(keys: Ints, box: Rect) -> Ints:
    return keys[within(cells_of(keys), box)]


def united(key_sets: Sequence[Ints]) -> Ints:
    return sorted_distinct(np.concatenate([NO_KEYS, *key_sets]))


def grown(keys: Ints, times: int = 1) -> Ints:
    """The cells with their neighbours."""
    for _ in range(times):
        keys = sorted_distinct((keys[:, None] + _NEIGHBOUR_STEPS).ravel())
    return keys


def are_in(keys: Ints, board: Ints) -> Mask:
    """Which of the keys, which may be in any order, the board has."""
    if not len(board):
        return np.zeros(len(keys), bool)
    return np.asarray(board.take(np.searchsorted(board, keys), mode="clip") == keys)


def without(keys: Ints, others: Ints) -> Ints:
    return keys[~are_in(keys, others)]


class Pictures:
    """Sets of cells that must be alive while their other neighbours are dead. The `ignored` cells may be either."""

    def __init__(self, pictures: Sequence[Ints], ignored: Ints = NO_KEYS) -> None:
        rings = [without(without(grown(live), live), ignored) for live in pictures]
        cells = [*pictures, *rings]
        sizes = [len(each) for each in cells]
        self._count = len(pictures)
        self._keys = np.concatenate([NO_KEYS, *cells])
        self._owners = np.repeat(np.tile(np.arange(self._count), 2), sizes)
        self._is_live = np.arange(len(self._keys)) < sum(sizes[: self._count])
        self.work = _WORK_PER_LOOK + _WORK_PER_CELL * len(self._keys)

    def wrong_cell_counts(self, board: Ints) -> Ints:
        """For each picture, in how many cells the board differs from it."""
        is_wrong = are_in(self._keys, board) != self._is_live
        return np.bincount(self._owners[is_wrong], minlength=self._count)
