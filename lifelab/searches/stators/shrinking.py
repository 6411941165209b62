"""Shrinking the cells that never change, of an oscillator or a catalyst, while all the others do just as before."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lifelab.core import Ints, Mask, Pattern, PatternError, QuadTree, Rect, counted
from lifelab.searches.answer import FOUND, Answer, Solution
from lifelab.searches.constraints.drawing import (
    CLEARANCE,
    NO_LIVE_CELLS,
    TRAIL_IGNORED,
    Drawing,
    check_board,
    envelope_of,
)
from lifelab.searches.constraints.terrain import Step, Terrain
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.minimising import confirm, smallest
from lifelab.searches.solver.formula import Formula, known
from lifelab.searches.stators.runs import Run, runs_of

# A frame is the cells near the stator in one generation. This bounds all frames together, at a byte for each cell.
_MAX_FRAME_CELLS = 50_000_000
# An envelope is the pattern's own trail if it visits this share of it.
_TRAIL_SHARE = 0.8


class StatorSearch:
    """A steady cell is one that is the same in all frames. Any of them may change, if all other cells do as before."""

    def __init__(self, pattern: Pattern, margin: int, avoid: QuadTree | None, deadline: Deadline) -> None:
        check_board(pattern)
        if not pattern.population:
            raise PatternError(NO_LIVE_CELLS)
        self._pattern = pattern
        self._terrain = Terrain.of(pattern)
        self._runs = runs_of(pattern.alive, self._terrain, margin, deadline)
        stator_box, visited = self._stator_box_and_visited(deadline)
        # Cells that were painted free mostly lie beside the rotor, not in it.
        envelope = envelope_of(pattern).inside(stator_box.grown(1))
        self._has_trail = bool(envelope) and (envelope & visited).population >= _TRAIL_SHARE * envelope.population
        marked = pattern.without_envelope() if self._has_trail else pattern
        drawing = Drawing.of(marked, margin, avoid, stator_box)
        if drawing.kept.any():
            drawing = replace(drawing, conditions=(*drawing.conditions, "keeping the marked cells"))
        self._drawing = drawing
        # The frames hold all that bears on the cells which a change can affect.
        self._watched = drawing.patch.grown(CLEARANCE)
        # The places of the drawing's cells in a frame.
        self._drawn = self._watched.indices(drawing.patch.keys)
        if len(self._watched) * sum(run.generations for run in self._runs) > _MAX_FRAME_CELLS:
            raise PatternError(f"the task, {counted(len(drawing.patch), 'cell')} for that long, is too large")
        self._frames = [self._frames_of(run, deadline) for run in self._runs]
        first_frame = self._frames[0][0]
        is_steady = np.all([(frames == first_frame).all(axis=0) for frames in self._frames], axis=0)
        self._is_steady = is_steady[self._drawn]
        self._solutions: dict[bytes, Solution] = {}

    def _stator_box_and_visited(self, deadline: Deadline) -> tuple[Rect, QuadTree]:
        """The box of the cells that are always alive, and the cells that are ever alive."""
        stator = visited = self._pattern.alive
        for run in self._runs:
            for phase in run.phases(self._terrain, deadline):
                stator &= phase
                visited |= phase
        if not stator.bounds:
            raise PatternError("it has no stator: none of its cells stays alive throughout")
        return stator.bounds, visited

    def answers(self, max_solutions: int, deadline: Deadline) -> Iterator[Answer]:
        drawing = self._drawing
        formula, cells = self._formula(deadline)
        before = self._stator_size(drawing.alive)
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
            if self._has_trail:
                words += TRAIL_IGNORED
            yield Answer(FOUND, words, tuple(self._solution(alive, deadline) for alive in found), is_proved)

    def _stator_size(self, alive: Mask) -> int:
        return int((alive & self._is_steady).sum())

    def _frames_of(self, run: Run, deadline: Deadline) -> Mask:
        return np.array([self._watched.is_in(phase) for phase in run.phases(self._terrain, deadline)])

    def _formula(self, deadline: Deadline) -> tuple[Formula, Ints]:
        """A formula by which each frame leads to the next with other steady cells, and the drawing's literals."""
        drawing = self._drawing
        formula = Formula()
        free = self._is_steady & (drawing.free | (drawing.alive & ~drawing.kept))
        cells = formula.cells(drawing.alive, free)
        step = Step(self._terrain, self._watched, self._watched, checked=drawing.patch.grown())
        rows: list[Ints] = []
        for frames in self._frames:
            for time in range(len(frames) - 1):
                deadline.check()
                pair = known(frames[time : time + 2])
                pair[:, self._drawn[free]] = cells[free]
                transitions = step.transitions(pair[0], pair[1])
                if rows:
                    # Most are the same as in the first generation.
                    transitions = transitions[(transitions != rows[0]).any(axis=1)]
                rows.append(transitions)
        self._terrain.obey(formula, np.unique(np.concatenate(rows), axis=0))
        return formula, cells

    def _solution(self, alive: Mask, deadline: Deadline) -> Solution:
        if (key := alive.tobytes()) not in self._solutions:
            change = self._drawing.patch.where(alive ^ self._drawing.alive).tree
            result = self._terrain.pattern(self._pattern.alive ^ change)
            is_changed = self._watched.is_in(change)
            for run, frames in zip(self._runs, self._frames, strict=True):
                actual = self._frames_of(Run(run.start ^ change, run.generations), Deadline(progress=deadline.progress))
                confirm(np.array_equal(actual, frames ^ is_changed), result)
            title = counted(result.population, "cell")
            subtitle = f"stator of {self._stator_size(alive):,}"
            self._solutions[key] = Solution.of(result, title, "by shrinking a stator", subtitle)
        return self._solutions[key]
