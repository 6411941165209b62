"""Welding parts that clash, or shrinking their stator, so that their signals pass."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lifelab.core import Mask, QuadTree, Rect, counted
from lifelab.searches.answer import FOUND, NONE, Answer, Solution
from lifelab.searches.constraints.drawing import TRAIL_IGNORED, Drawing
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.minimising import confirm, smallest
from lifelab.searches.sat.still_lifes import FACE_STAYS_DEAD, face_of_marked
from lifelab.searches.stators.shrinking import StatorSearch
from lifelab.searches.stators.signal_paths import SignalPaths
from lifelab.searches.stators.steady_cells import SteadyCells, stator_drawing

_SIGNAL_PASSES = "the signal passes"


class _Scope(NamedTuple):
    """The cells that a weld may alter, and what a proof then takes for granted besides the drawing's bounds."""

    free: Mask
    limit: str = ""


def round_the_clash(drawing: Drawing, clashing: Mask, margin: int) -> Mask:
    """The islands that have a clashing cell, and the dead cells within a margin of those."""
    patch = drawing.patch
    islands = patch.islands_with(clashing, drawing.alive)
    return islands | (patch.is_near(patch.where(islands), margin) & ~drawing.alive)


class SignalSearch:
    """Replaces steady cells round the paths of signals."""

    def __init__(self, paths: SignalPaths, margin: int, avoid: QuadTree | None, deadline: Deadline) -> None:
        self._paths = paths
        self._margin = margin
        box = Rect.around([paths.scaffold.bounds, paths.clash.bounds])
        assert box
        drawing, has_trail = stator_drawing(paths.scaffold, box, paths.visited, margin, avoid)
        self._remark = TRAIL_IGNORED if has_trail else ""
        if paths.bystanders and not paths.has_marks:
            limits = (*drawing.limits, "leaving alone the objects that no signal meets")
            drawing = replace(drawing, kept=drawing.patch.is_in(paths.bystanders), limits=limits)
        self._steady = SteadyCells(drawing, paths.runs, deadline)

    def stators(self, max_solutions: int, deadline: Deadline) -> Iterator[Answer]:
        """The fewest cells of all."""
        steady = self._steady
        if self._paths.clash:
            return self._welds([_Scope(steady.replaceable)], max_solutions, deadline)
        board = self._paths.scaffold.with_cells(self._paths.scaffold.alive | self._paths.signals)
        search = StatorSearch(board, steady, steady.replaceable, f"; {_SIGNAL_PASSES}{self._remark}")
        return search.answers(max_solutions, deadline)

    def welds(self, max_solutions: int, deadline: Deadline) -> Iterator[Answer]:
        """Without marks, it alters only the objects that clash, unless that is not enough."""
        steady = self._steady
        drawing = steady.drawing
        if self._paths.has_marks:
            scopes = [_Scope(steady.replaceable & ~face_of_marked(drawing), FACE_STAYS_DEAD)]
        else:
            clashing = steady.clashing(deadline) | drawing.patch.is_near(self._paths.clash, 1)
            nearby = steady.replaceable & round_the_clash(drawing, clashing, self._margin)
            scopes = [_Scope(nearby, "altering only the objects that clash"), _Scope(steady.replaceable)]
        return self._welds(scopes, max_solutions, deadline)

    def _welds(self, scopes: list[_Scope], max_solutions: int, deadline: Deadline) -> Iterator[Answer]:
        """The welds of the first scope that has any."""
        solutions: dict[bytes, Solution] = {}
        for free, limit in scopes:
            bounds = ", ".join(words for words in (self._steady.drawing.bounds, limit) if words)
            formula, cells = self._steady.formula(free, deadline)
            for found, is_proved in smallest(formula, cells, max_solutions, deadline):
                for alive in found:
                    if alive.tobytes() not in solutions:
                        solutions[alive.tobytes()] = self._solution(alive, deadline)
                shown = tuple(solutions[alive.tobytes()] for alive in found)
                size = counted(int(found[0].sum()), "cell")
                proof = f"no fewer do {bounds}" if is_proved else "fewer may do"
                yield Answer(FOUND, f"Welded in {size}, and {_SIGNAL_PASSES}; {proof}{self._remark}", shown, is_proved)
            if solutions:
                return
        yield Answer(NONE, f"No weld lets the signal pass {bounds}{self._remark}")

    def _solution(self, alive: Mask, deadline: Deadline) -> Solution:
        change = self._steady.change_to(alive)
        result = self._steady.drawing.terrain.pattern((self._paths.scaffold.alive ^ change) | self._paths.signals)
        confirm(self._steady.bears_the_runs(change, deadline.progress), result)
        return Solution.of(result, counted(int(alive.sum()), "cell"), "by welding", _SIGNAL_PASSES)
