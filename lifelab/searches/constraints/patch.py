"""A set of cells of a grid, over which a search lays out its arrays."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lifelab.core import Cell, Grid, Ints, Mask, QuadTree, Rect, Surface
from lifelab.core.arrays import NEIGHBOURHOOD

# A cell's key is x + y × 2^32, counted from the origin. No grid is as wide as 2^31 cells.
_X_BITS = 32
_KEY_WEIGHTS = np.array([1, 1 << _X_BITS])
# The key of a neighbour past a hard edge.
_OFF_THE_GRID = np.iinfo(np.int64).max
# Cells are read fastest through a window, but a patch across a seam has a box as large as its grid.
_MAX_WINDOW_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class Patch:
    """Cells in reading order. An array over a patch has an entry for each, along its last axis.

    Unlike a rectangle, a patch stops at a hard edge and goes on across a joined one. Along a bounded side its
    `origin` is the grid's corner. Patches can be compared if they come from the same first one.
    """

    grid: Grid
    origin: Cell
    keys: Ints

    @classmethod
    def of(cls, cells: QuadTree, grid: Grid) -> Patch:
        limits = grid.limits(cells.bounds or Rect(0, 0, 1, 1))
        return cls(grid, (limits.x, limits.y), cells.shifted(-limits.x, -limits.y).cells() @ _KEY_WEIGHTS)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def _cells(self) -> Ints:
        """Counted from the origin. Since x may be negative, y is found by rounding."""
        y = (self.keys + (1 << (_X_BITS - 1))) >> _X_BITS
        return np.column_stack([self.keys - (y << _X_BITS), y])

    @cached_property
    def tree(self) -> QuadTree:
        return QuadTree.from_cells(self._cells).shifted(*self.origin)

    @cached_property
    def neighbourhoods(self) -> Ints:
        """For each cell, the keys of the nine at and round it, as the engines see them."""
        around = self._cells[:, None] + NEIGHBOURHOOD
        x, y = around[..., 0], around[..., 1]
        is_outside = self.grid.is_outside(x, y)
        keys: Ints = around @ _KEY_WEIGHTS
        if self.grid.surface is Surface.PLANE:
            keys[is_outside] = _OFF_THE_GRID
        else:
            keys[is_outside] = np.column_stack(self.grid.wrap(x[is_outside], y[is_outside])) @ _KEY_WEIGHTS
        return keys

    def where(self, chosen: Mask) -> Patch:
        return replace(self, keys=self.keys[chosen])

    def grown(self, distance: int = 1) -> Patch:
        """With all the cells within that distance."""
        keys = self.keys
        rim = self
        for _ in range(distance):
            around = rim.neighbourhoods
            rim = replace(self, keys=np.setdiff1d(around[around != _OFF_THE_GRID], keys))
            if not len(rim):
                break
            keys = np.sort(np.concatenate([keys, rim.keys]))
        return replace(self, keys=keys)

    def indices(self, keys: Ints) -> Ints:
        """The index of each key; -1 for a cell that is not in the patch."""
        return np.where(np.isin(keys, self.keys), np.searchsorted(self.keys, keys), -1)

    def is_in(self, cells: QuadTree | Patch) -> Mask:
        """Which cells of the patch are among those."""
        if isinstance(cells, Patch):
            return np.isin(self.keys, cells.keys)
        if not cells or not self.tree.bounds:
            return np.zeros(len(self), bool)
        box = self.tree.bounds
        if box.area <= _MAX_WINDOW_CELLS:
            x, y = (self._cells - self._cells.min(axis=0)).T
            is_among: Mask = cells.window(box)[y, x]
            return is_among
        shared = (cells & self.tree).shifted(-self.origin[0], -self.origin[1])
        return np.isin(self.keys, shared.cells() @ _KEY_WEIGHTS)

    def islands_with(self, chosen: Mask, alive: Mask) -> Mask:
        """The live cells that are chosen, and all that are joined to those by live neighbours."""
        live = self.where(alive)
        around = live.indices(live.neighbourhoods)
        is_reached = chosen[alive]
        while True:
            is_beside = np.asarray((is_reached[around] & (around >= 0)).any(axis=1))
            if np.array_equal(is_beside, is_reached):
                return self.is_in(live.where(is_reached))
            is_reached = is_beside

    def is_near(self, cells: QuadTree | Patch, distance: int) -> Mask:
        """Which cells of the patch are within that distance of those."""
        if not cells:
            return np.zeros(len(self), bool)
        wider = self.grown(distance)
        within_reach = wider.where(wider.is_in(cells))
        return self.is_in(within_reach.grown(distance))
