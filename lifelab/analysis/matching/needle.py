"""A pattern made ready to be looked for: a template for each of its phases."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.matching.template import Template
from lifelab.analysis.matching.working_part import WorkingPart
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.cycle import NO_CELLS, with_neighbours, within
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.objects.trace import Trace
from lifelab.analysis.short_period import short_period
from lifelab.core import IDENTITY, Board, Cell, Grid, Ints, Pattern, PatternError, Progress, Rect, Rule
from lifelab.core.cells.board import MARKED_ALIVE, MARKED_DEAD
from lifelab.engines.stepping import AT_ONCE, phases_of

MAX_NEEDLE_CELLS, _WIDEST = 500_000, 10**9
_LONGEST_RUN, _MOST_CELLS_IN_PHASES, _GROWTH = 1024, 2_000_000, 300


@dataclass(frozen=True, eq=False)
class Needle:
    """The cells of `phases` are counted from `origin`. After the last, the first comes again, `move` further on."""

    # Its cells on the open plane, without marks.
    pattern: Pattern
    origin: Cell
    phases: tuple[Template, ...]
    move: Cell = (0, 0)
    working_part: WorkingPart | None = None

    @classmethod
    def of(cls, pattern: Pattern, rule: Rule, progress: Progress, is_exact: bool = False) -> Needle:
        """The pattern as it behaves under a board's rule. If it `is_exact`, a component is a pattern like any other."""
        if not (bounds := pattern.bounds):
            raise PatternError("the pattern to find has no live cells")
        if pattern.population > MAX_NEEDLE_CELLS or max(bounds[2:]) > _WIDEST:
            raise PatternError(f"the pattern to find is past the limit of {MAX_NEEDLE_CELLS:,} cells and 10^9 across")
        pattern = off_the_seams(pattern)
        bounds = pattern.bounds or bounds
        board, rule = pattern.board.with_notes(()).shifted(-bounds.x, -bounds.y), rule.on(Grid())
        if not rule.is_life_like:
            whole = Pattern(board, rule)
            return cls(whole, bounds[:2], *_phases_with_states(whole, progress))
        plain = Pattern(board.alive, rule.plain, pattern.generation)
        marked = board.cells_in(MARKED_ALIVE).cells() if board.has_marks else NO_CELLS
        part = None if is_exact or rule.has_b0 else WorkingPart.of(plain.cells, plain.rule, progress)
        # A component's marks mostly show its input and output.
        if part and not among(marked, part.idle[0].live).any():
            return cls(plain, bounds[:2], part.idle, working_part=part)
        phases, move = _phases(plain, progress)
        if (cared := _cells_that_matter(board, marked)) is None:
            return cls(plain, bounds[:2], tuple(map(Template.of, phases)), move)
        # The marks do not travel with a ship.
        phases = phases[:1] if any(move) else phases
        return cls(plain, bounds[:2], tuple(Template.of(cells[among(cells, cared)], 1, cared) for cells in phases))

    def at(self, generation: int) -> Template:
        laps, phase = divmod(generation, len(self.phases))
        return self.phases[phase].placed(IDENTITY, (laps * self.move[0], laps * self.move[1]))


def off_the_seams(pattern: Pattern) -> Pattern:
    """On a torus, moved so that the seams lie in its widest gaps."""
    grid, move = pattern.rule.grid, [0, 0]
    for axis, side in enumerate((grid.width, grid.height)) if grid.is_plain_torus and pattern.population else ():
        used = np.unique(pattern.cells[:, axis]) if side else NO_CELLS
        if len(used) > 1 and (gaps := np.diff(used)).max() > side - (used[-1] - used[0]):
            move[axis] = grid.corner[axis] - int(used[gaps.argmax() + 1])
    return pattern.shift(*move)


def _cells_that_matter(board: Board, marked: Ints) -> Ints | None:
    """None if no marks say so. Marked live cells stand for all live ones, and marked dead ones for the neighbours."""
    dead = (board.cells_in(MARKED_DEAD) | board.boundary).cells() if board.has_marks else NO_CELLS
    if not len(marked) and not len(dead):
        return None
    every = board.alive.cells()
    live = marked if len(marked) else every
    if not len(dead):
        near = with_neighbours(live)
        dead = near[~among(near, with_neighbours(every[~among(every, live)]))]
    return np.concatenate([live, dead])


def _phases(pattern: Pattern, progress: Progress) -> tuple[list[Ints], Cell]:
    """The cells of each phase of what repeats, and its move. Anything else has the one phase."""
    length = min(_LONGEST_RUN, _MOST_CELLS_IN_PHASES // pattern.population)
    if trace := Trace.of(pattern, length, Budget(progress=progress)):
        if trace.repeat == 0:
            return list(trace.cycle.phases), trace.cycle.displacement
        trace.extend(length, _GROWTH, Budget(progress=progress))
        if phases := _phases_of_gun(trace):
            return phases, (0, 0)
    return [pattern.cells], (0, 0)


def _phases_of_gun(trace: Trace) -> list[Ints]:
    """If the cells within its first box keep coming back: for each phase, the islands that reach into the box."""
    if trace.has_ended:
        return []
    first = trace.shapes[0]
    cells, times = trace.trail(range(trace.length))
    is_inside = within(cells, Rect(0, 0, first.width, first.height))
    own, counts = cells[times == 0], np.bincount(times[is_inside], minlength=trace.length)
    returns = [
        time
        for time in np.flatnonzero(counts == len(own)).tolist()
        if (cells[is_inside & (times == time)] == own).all()
    ]
    period = next((time for time in returns[1:] if 2 * time in returns), 0)

    def within_reach(time: int) -> Ints:
        labels = cluster_labels(cells[times == time], reach=1)
        return cells[times == time][np.isin(labels, labels[is_inside[times == time]])]

    return [within_reach(time) for time in range(period)] if counts[:period].all() else []


def _phases_with_states(pattern: Pattern, progress: Progress) -> tuple[tuple[Template, ...], Cell]:
    period = short_period(pattern) or 0
    boards = [each.board for each in islice(phases_of(pattern, AT_ONCE, progress), period + 1)]
    corners = [box[:2] for board in boards if (box := board.bounds)]
    templates = (
        Template.of(cells + corner, states)
        for (cells, states), corner in zip(map(Board.listed, boards[: period or 1]), corners, strict=False)
    )
    return tuple(templates), (corners[-1][0], corners[-1][1])
