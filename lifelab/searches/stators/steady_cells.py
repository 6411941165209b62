"""The formula by which the cells that never change may be replaced, while all others do as some runs show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.core import Ints, Mask, Pattern, PatternError, Progress, QuadTree, Rect, counted
from lifelab.searches.constraints.drawing import Drawing, envelope_of
from lifelab.searches.constraints.terrain import StepConstraint
from lifelab.searches.deadline import Deadline
from lifelab.searches.solver.formula import Formula, known
from lifelab.searches.stators.runs import Run

# A frame is the cells near the stator in one generation. This bounds all frames together, at a byte for each cell.
_MAX_FRAME_CELLS = 50_000_000
# An envelope is the pattern's own trail if it visits this share of it.
_TRAIL_SHARE = 0.8


class StatorDrawing(NamedTuple):
    drawing: Drawing
    # Whether the envelope was taken for the trail of a run, and so for no constraint.
    has_trail: bool


def stator_drawing(
    pattern: Pattern, box: Rect, visited: QuadTree, margin: int, avoid: QuadTree | None
) -> StatorDrawing:
    """The drawing round a stator's box. `visited` is the cells that are ever alive."""
    # Cells that were painted free mostly lie beside the rotor, not in it.
    envelope = envelope_of(pattern).inside(box.grown(1))
    has_trail = bool(envelope) and (envelope & visited).population >= _TRAIL_SHARE * envelope.population
    drawing = Drawing.of(pattern.without_envelope() if has_trail else pattern, margin, avoid, box)
    if drawing.kept.any():
        drawing = replace(drawing, conditions=(*drawing.conditions, "keeping the marked cells"))
    return StatorDrawing(drawing, has_trail)


class _WatchedRun(NamedTuple):
    run: Run
    frames: Mask
    # The whole board of its last generation.
    end: QuadTree


class SteadyCells:
    """A steady cell is one that is the same in all frames. The masks are over the drawing's patch."""

    def __init__(self, drawing: Drawing, runs: Sequence[Run], deadline: Deadline) -> None:
        self.drawing = drawing
        # The frames hold all that bears on the cells which a change can affect.
        self._watched = drawing.patch.grown(REACH)
        self._checked = drawing.patch.grown()
        self._step = StepConstraint(drawing.terrain, self._watched, self._watched, self._checked)
        # The places of the drawing's cells in a frame.
        self._drawn = self._watched.indices(drawing.patch.keys)
        if len(self._watched) * sum(run.generations for run in runs) > _MAX_FRAME_CELLS:
            raise PatternError(f"the task, {counted(len(drawing.patch), 'cell')} for that long, is too large")
        self._runs = [self._watch(run, deadline) for run in runs]
        first_frame = self._runs[0].frames[0]
        is_steady = np.all([(each.frames == first_frame).all(axis=0) for each in self._runs], axis=0)
        self.is_steady: Mask = is_steady[self._drawn]

    def _watch(self, run: Run, deadline: Deadline) -> _WatchedRun:
        frames = []
        for phase in run.phases(self.drawing.terrain, deadline):
            frames.append(self._watched.is_in(phase))
        return _WatchedRun(run, np.array(frames), end=phase)

    @property
    def replaceable(self) -> Mask:
        """The steady cells that the drawing allows to change."""
        drawing = self.drawing
        return self.is_steady & (drawing.free | (drawing.alive & ~drawing.kept))

    def _pairs_of_frames(self, deadline: Deadline) -> Iterator[Mask]:
        """Each frame with its next one, without repeats."""
        seen = set()
        for _, frames, _ in self._runs:
            for time in range(len(frames) - 1):
                deadline.check()
                pair = frames[time : time + 2]
                if (key := np.packbits(pair).tobytes()) not in seen:
                    seen.add(key)
                    yield pair

    def clashing(self, deadline: Deadline) -> Mask:
        """The cells at and beside those that break the rule in some frame."""
        is_broken = np.zeros(len(self._checked), bool)
        for before, after in self._pairs_of_frames(deadline):
            is_broken |= self._step.broken(before, after)
        return self.drawing.patch.is_near(self._checked.where(is_broken), 1)

    def formula(self, free: Mask, deadline: Deadline) -> tuple[Formula, Ints]:
        """A formula by which each frame leads to the next with those steady cells free, and the drawing's literals."""
        formula = Formula()
        cells = formula.cells(self.drawing.alive, free)
        rows: list[Ints] = []
        for frames in self._pairs_of_frames(deadline):
            pair = known(frames)
            pair[:, self._drawn[free]] = cells[free]
            transitions = self._step.transitions(pair[0], pair[1])
            if rows:
                # Most are the same as in the first generation.
                transitions = transitions[(transitions != rows[0]).any(axis=1)]
            rows.append(transitions)
        self.drawing.terrain.obey(formula, np.unique(np.concatenate(rows), axis=0))
        return formula, cells

    def change_to(self, alive: Mask) -> QuadTree:
        """The cells in which a solution differs from the drawing."""
        return self.drawing.patch.where(alive ^ self.drawing.alive).tree

    def bears_the_runs(self, change: QuadTree, progress: Progress) -> bool:
        """Whether the engine, with those steady cells changed, ends each run as it should."""
        after = self.drawing.terrain.after
        return all(after(run.start ^ change, run.generations, progress) == end ^ change for run, _, end in self._runs)
