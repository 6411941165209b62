"""Running a circuit in the engine, with signals put in and taken out on the way."""

from typing import Self

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import CountedEngine
from lifelab.analysis.objects.cycle import box_of
from lifelab.core import Board, Cells, Ints, Mask, Pattern, QuadTree, Rect, Rule, Viewport
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import AT_ONCE, ONE_OF_MANY


class CircuitRun:
    """A run that may begin in any generation, even a negative one. Stepping raises OutOfBudget."""

    def __init__(self, pattern: Pattern, budget: Budget, generation: int = 0, options: EngineOptions = AT_ONCE) -> None:
        self.rule = pattern.rule
        self._engine = CountedEngine(Pattern(pattern.board, pattern.rule), budget, options)
        # The generation of the run in which the engine's own count is 0.
        self._start = generation

    @classmethod
    def for_trials(cls, rule: Rule, budget: Budget) -> Self:
        """An empty board, on which a search starts one candidate after another."""
        return cls(Pattern(rule=rule), budget, options=ONE_OF_MANY)

    def start(self, cells: Cells, generation: int = 0) -> None:
        """Begin again with other cells. That is quicker than making a new run."""
        self._engine.load(self.rule.board_of(cells), 0)
        self._start = generation

    def advance_to(self, generation: int) -> None:
        """It does nothing if that generation is past."""
        self._engine.advance(max(generation - self.generation, 0))

    @property
    def generation(self) -> int:
        return self._start + self._engine.generation

    @property
    def board(self) -> Board:
        return self._engine.snapshot()

    @property
    def alive(self) -> QuadTree:
        return self.board.alive

    @property
    def population(self) -> int:
        return self._engine.population

    def window(self, box: Rect) -> Mask:
        """Which cells of a box are alive, indexed [y, x]. For a small box this is far quicker than the `board`."""
        return np.asarray(self._engine.draw(Viewport.covering(box)) != 0)

    def has(self, cells: Ints) -> bool:
        """Whether some cells that lie close together are all alive."""
        box = box_of(cells)
        return bool(self.window(box)[cells[:, 1] - box.y, cells[:, 0] - box.x].all())

    def add(self, cells: Ints) -> None:
        self.start(self.board | QuadTree.from_cells(cells), self.generation)

    def take(self, cells: Ints) -> bool:
        """Remove cells, and say whether they were all alive."""
        before = self.population
        self.start(self.board - QuadTree.from_cells(cells), self.generation)
        return before - self.population == len(cells)
