"""What decides how live cells evolve on the user's board: the rule, the grid and the boundary cells."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from lifelab.analysis.boundary import deadly_cells
from lifelab.core import Board, Ints, Mask, Pattern, Progress, QuadTree, Rule
from lifelab.core.cells.board import BOUNDARY
from lifelab.core.cells.marks import HISTORY
from lifelab.core.rules.hensel import CENTRE
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.solver.formula import ALIVE, DEAD, Formula, known

# What each of a neighbourhood's nine cells counts for in the index of a step table.
CELL_WEIGHTS = 1 << np.arange(9)[::-1]


class _CellKind(IntEnum):
    """The indices of `Terrain.tables`."""

    ORDINARY = 0
    BESIDE_BOUNDARY = 1
    ON_BOUNDARY = 2


@dataclass(frozen=True, eq=False)
class Terrain:
    """A search takes its constraints from here, and has the engine check its answers here."""

    rule: Rule
    boundary: QuadTree

    @classmethod
    def of(cls, pattern: Pattern) -> Terrain:
        return cls(pattern.rule, pattern.board.boundary)

    @property
    def is_open_plane(self) -> bool:
        return not self.boundary and not self.rule.grid.is_bounded

    @property
    def conditions(self) -> tuple[str, ...]:
        """Phrases that say how it differs from the open plane."""
        phrases = []
        if self.rule.grid.is_bounded:
            phrases.append(f"on {self.rule.grid.describe()}")
        if self.boundary:
            phrases.append("among its boundary cells")
        return tuple(phrases)

    @cached_property
    def deadly(self) -> QuadTree:
        """The cells in which nothing survives."""
        return deadly_cells(self.pattern(QuadTree())) | self.boundary

    @cached_property
    def tables(self) -> tuple[bytes, ...]:
        """The step table of each kind of cell. Beside a boundary cell there are births, but no survivals."""
        table = self.rule.step_table(0)
        births = bytes(0 if index & CENTRE else state for index, state in enumerate(table))
        always_dead = bytes(len(table))
        return table, births, always_dead

    def kinds_of(self, cells: Patch) -> Ints:
        """Which of the `tables` each cell follows."""
        kinds = np.full(len(cells), _CellKind.ORDINARY)
        kinds[cells.is_in(self.deadly)] = _CellKind.BESIDE_BOUNDARY
        kinds[cells.is_in(self.boundary)] = _CellKind.ON_BOUNDARY
        return kinds

    def pattern(self, alive: QuadTree) -> Pattern:
        """Those live cells on the real board."""
        if not self.boundary:
            return Pattern(alive, self.rule)
        return Pattern(Board.painted(alive, HISTORY).repainted(self.boundary, BOUNDARY), self.rule)

    def after(self, alive: QuadTree, generations: int, progress: Progress | None = None) -> QuadTree:
        """What the engine makes of those live cells."""
        return advanced(self.pattern(alive), generations, AT_ONCE, progress).alive

    def obey(self, formula: Formula, transitions: Ints) -> None:
        """Have each row of `StepConstraint.transitions` follow the table of its kind."""
        for kind, table in enumerate(self.tables):
            formula.obey(transitions[transitions[:, -1] == kind, :-1], table)


class StepConstraint:
    """One generation, from an array of literals over one patch to an array over another. All other cells are dead.

    It constrains the `checked` cells; by default, all that the first patch can affect.
    """

    def __init__(self, terrain: Terrain, before: Patch, after: Patch, checked: Patch | None = None) -> None:
        if checked is None:
            checked = before.grown()
        self._tables = terrain.tables
        self._around = before.indices(checked.neighbourhoods)
        self._own = after.indices(checked.keys)
        self._kinds = terrain.kinds_of(checked)

    def transitions(self, before: Ints, after: Ints) -> Ints:
        """A row for each checked cell: the nine literals at and round it, its next one, and its kind.

        The arrays may have a first axis of generations.
        """
        around = _with_dead_cell(before)[..., self._around]
        own = _with_dead_cell(after)[..., self._own]
        kinds = np.broadcast_to(self._kinds, own.shape)
        return np.column_stack([around.reshape(-1, 9), own.ravel(), kinds.ravel()])

    def broken(self, before: Mask, after: Mask) -> Mask:
        """Which checked cells do not go from those live cells to those by the rule."""
        rows = self.transitions(known(before), known(after))
        tables = np.array([np.frombuffer(table, np.uint8) for table in self._tables])
        by_rule = tables[self._kinds, (rows[:, :9] == ALIVE) @ CELL_WEIGHTS]
        return np.asarray(by_rule != (rows[:, 9] == ALIVE))


def _with_dead_cell(literals: Ints) -> Ints:
    """With DEAD as a last entry, since a cell that is not in the patch has the index -1."""
    return np.concatenate([literals, np.full((*literals.shape[:-1], 1), DEAD)], axis=-1)
