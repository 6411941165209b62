"""A rule of many states as a tree of questions, each about one cell of the 3×3 neighbourhood."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes, Indices
from lifelab.core.cells.orientation import Cell

# The cell itself, and then its neighbours in reading order.
CENTRE_FIRST = ((0, 0), *((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy))


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """`nodes` has a column for each state, and the root is its last row.

    The state of each of `cells` in turn leads to another row, and that of the last one to the next state.
    """

    cells: tuple[Cell, ...]
    nodes: Indices

    @classmethod
    def from_array(cls, next_states: AnyArray, classes: Sequence[int]) -> DecisionTree:
        """The array is indexed by a cell's state, and then by the class of each neighbour's, in reading order."""
        levels: list[AnyArray] = []
        below, count = next_states.astype(np.int32), 0
        for _ in CENTRE_FIRST[1:]:
            rows = np.ascontiguousarray(below).reshape(-1, next_states.shape[1])
            distinct, place = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)
            levels.append(distinct.view(np.int32).reshape(len(distinct), -1)[:, classes])
            below, count = (place + count).astype(np.int32), count + len(distinct)
        return cls(CENTRE_FIRST, np.concatenate([*levels, below[None]]))

    def next_states(self, cells: Bytes) -> Bytes:
        """One generation of a two-dimensional array, with nothing round it."""
        padded, (height, width) = np.pad(cells, 1), cells.shape
        node: AnyArray = np.full(cells.shape, len(self.nodes) - 1, np.int32)
        for dx, dy in self.cells:
            node = self.nodes.take(node * self.nodes.shape[1] + padded[dy + 1 :, dx + 1 :][:height, :width])
        return node.astype(np.uint8)

    @property
    def state_count(self) -> int:
        return int(self.nodes.shape[1])

    def tobytes(self) -> bytes:
        return self.nodes.tobytes()
