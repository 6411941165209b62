"""The whole future of a board that grows by the same amount in every span of generations.

Such a board is a few *bodies*, each a set of cells that makes its own move in every span, and *lines* that join two
bodies and gain one more copy of their *unit* in every span. A gun is a body that stays, the gliders that are on their
way are a body that moves, and the stream between them is a line. A puffer's trail and a wick are lines too.

The model is a guess, made from three boards. `separation` says at which step the engine must confirm it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import tree_work
from lifelab.core import Cell, Ints, QuadTree

# A longer line is built by doubling a quadtree, which costs next to nothing for each cell.
_MAX_CELLS_LISTED = 50_000


class GrowingLine(NamedTuple):
    """`unit` is the line at step 1. Its two ends, in either order, make the moves of the bodies that it joins."""

    unit: Ints
    moves: tuple[Cell, Cell]
    # Whether it was found by cutting one cluster of cells in two.
    is_wick: bool = False

    @property
    def spacing(self) -> int:
        """The distance from one unit to the next, in cells."""
        (x, y), (end_x, end_y) = self.moves
        return max(abs(end_x - x), abs(end_y - y))

    def cells(self, count: int) -> Ints:
        """The line at that step, when it has that many units."""
        first, second = np.array(self.moves)
        offsets = (count - 1) * first + np.arange(count)[:, None] * (second - first)
        return np.asarray((offsets[:, None] + self.unit).reshape(-1, 2))

    def tree(self, count: int, budget: Budget) -> QuadTree:
        if count * len(self.unit) <= _MAX_CELLS_LISTED or count == 1:
            return QuadTree.from_cells(self.cells(count))
        # It is its own longer half, moved once with each end. The two copies overlap if the count is odd.
        steps = count // 2
        half = self.tree(count - steps, budget)
        first, second = (half.shifted(steps * dx, steps * dy) for dx, dy in self.moves)
        budget.spend(2 * tree_work(half))
        budget.check()
        return (first | second).compact


@dataclass(frozen=True)
class GrowthModel:
    """Step 0 is the generation `start`, and each step is `span` generations."""

    start: int
    span: int
    # The cells of each body at step 0, by its move.
    bodies: Mapping[Cell, Ints]
    lines: tuple[GrowingLine, ...]
    # The cells of each body that are not merely the older units of a line.
    outside_lines: Mapping[Cell, Ints]

    def generation(self, step: int) -> int:
        return self.start + step * self.span

    def board(self, step: int, budget: Budget) -> QuadTree:
        pieces = [QuadTree.from_cells(cells).shifted(step * dx, step * dy) for (dx, dy), cells in self.bodies.items()]
        pieces += [line.tree(step, budget) for line in self.lines]
        board = QuadTree()
        for piece in pieces:
            budget.spend(tree_work(piece))
            board |= piece
        return board
