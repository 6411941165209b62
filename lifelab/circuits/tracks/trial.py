"""Running a track in the engine, with signals put in and taken out on the way."""

from lifelab.core import Ints, Progress, QuadTree, Rule
from lifelab.core.cells.board import Cells
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import ONE_OF_MANY, advance


class Trial:
    """One run after another on the same engine. A run may start in a negative generation."""

    def __init__(self, rule: Rule, progress: Progress) -> None:
        self.rule = rule
        self.progress = progress
        self.generation = 0
        self._engine = AutoEngine(options=ONE_OF_MANY)

    def start(self, cells: Cells, generation: int = 0) -> None:
        self._engine.load(cells, self.rule, 0)
        self.generation = generation

    def go_to(self, generation: int) -> None:
        advance(self._engine, generation - self.generation, self.progress)
        self.generation = generation

    @property
    def alive(self) -> QuadTree:
        return self._engine.snapshot().alive

    @property
    def population(self) -> int:
        return self._engine.population

    def add(self, cells: Ints) -> None:
        self.start(self._engine.snapshot() | QuadTree.from_cells(cells), self.generation)

    def take(self, cells: Ints) -> bool:
        """Remove cells, and say whether they were all alive."""
        before = self._engine.snapshot()
        after = before - QuadTree.from_cells(cells)
        self.start(after, self.generation)
        return before.alive.population - after.alive.population == len(cells)
