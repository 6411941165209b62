"""Shrinking the cells that never change, of an oscillator or a catalyst, while all the others do just as before."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from lifelab.core import Mask, Pattern, PatternError, QuadTree, counted
from lifelab.searches.answer import FOUND, Answer, Solution
from lifelab.searches.constraints.drawing import NO_LIVE_CELLS, TRAIL_IGNORED, check_board
from lifelab.searches.constraints.terrain import Terrain
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.minimising import confirm, smallest
from lifelab.searches.stators.runs import runs_of
from lifelab.searches.stators.steady_cells import SteadyCells, stator_drawing


@dataclass(frozen=True, eq=False)
class StatorSearch:
    """Replaces the `free` ones of a pattern's steady cells."""

    pattern: Pattern
    steady: SteadyCells
    free: Mask
    # What the summary says after the size of the stator and its proof.
    remark: str = ""

    @classmethod
    def of(cls, pattern: Pattern, margin: int, avoid: QuadTree | None, deadline: Deadline) -> Self:
        """For a pattern whose own run shows all that its stator has to bear."""
        check_board(pattern)
        if not pattern.population:
            raise PatternError(NO_LIVE_CELLS)
        terrain = Terrain.of(pattern)
        runs = runs_of(pattern.alive, terrain, margin, deadline)
        stator = visited = pattern.alive
        for run in runs:
            for phase in run.phases(terrain, deadline):
                stator &= phase
                visited |= phase
        if not stator.bounds:
            raise PatternError("it has no stator: none of its cells stays alive throughout")
        drawing, has_trail = stator_drawing(pattern, stator.bounds, visited, margin, avoid)
        steady = SteadyCells(drawing, runs, deadline)
        return cls(pattern, steady, steady.replaceable, TRAIL_IGNORED if has_trail else "")

    def answers(self, max_solutions: int, deadline: Deadline) -> Iterator[Answer]:
        drawing = self.steady.drawing
        formula, cells = self.steady.formula(self.free, deadline)
        before = self._stator_size(drawing.alive)
        solutions: dict[bytes, Solution] = {}
        for found, is_proved in smallest(formula, cells, max_solutions, deadline):
            if self._stator_size(found[0]) > before:
                # The stator that it has is a solution too.
                found = [drawing.alive]
            if (after := self._stator_size(found[0])) < before:
                words = f"The stator shrinks from {before:,} to {counted(after, 'cell')}"
            else:
                words = f"The stator keeps its {counted(before, 'cell')}"
            if is_proved:
                words += f"; no fewer hold the same rotor {drawing.bounds}"
            else:
                words += "; fewer may do"
            for alive in found:
                if alive.tobytes() not in solutions:
                    solutions[alive.tobytes()] = self._solution(alive, deadline)
            yield Answer(FOUND, words + self.remark, tuple(solutions[alive.tobytes()] for alive in found), is_proved)

    def _stator_size(self, alive: Mask) -> int:
        return int((alive & self.steady.is_steady).sum())

    def _solution(self, alive: Mask, deadline: Deadline) -> Solution:
        change = self.steady.change_to(alive)
        result = self.steady.drawing.terrain.pattern(self.pattern.alive ^ change)
        confirm(self.steady.bears_the_runs(change, deadline.progress), result)
        subtitle = f"stator of {self._stator_size(alive):,}"
        return Solution.of(result, counted(result.population, "cell"), "by shrinking a stator", subtitle)
