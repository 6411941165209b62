"""Moving a board's ships back in time."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from lifelab.analysis.budget import MAX_POPULATION, MAX_SPAN, Budget
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.core import Cell, Ints, Pattern, PatternError, Progress, QuadTree, Rect, counted
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

_SECONDS, _HORIZON = 20, 600


class Motion:
    """Where some ships and objects are at any generation, if each is left alone."""

    def __init__(self, parts: Contents, origin: Cell = (0, 0)) -> None:
        self._origin = origin
        self._alike: dict[tuple[int, Cell], list[Callable[[int], Ints]]] = defaultdict(list)
        for ship in parts.signals:
            self._alike[ship.period, ship.move].append(ship.cells)
        for _, cycle in parts.objects:
            self._alike[cycle.period, (0, 0)].append(cycle.at)
        self._phases: dict[tuple[int, Cell, int], QuadTree] = {}

    def groups(self, generation: int) -> list[QuadTree]:
        """The cells of all that has one period and velocity, for each of those."""
        trees = []
        for (period, (dx, dy)), members in self._alike.items():
            laps, phase = divmod(generation, period)
            if (key := (period, (dx, dy), phase)) not in self._phases:
                self._phases[key] = QuadTree.from_cells(np.concatenate([cells_at(phase) for cells_at in members]))
            trees.append(self._phases[key].shifted(self._origin[0] + laps * dx, self._origin[1] + laps * dy))
        return trees

    def at(self, generation: int) -> QuadTree:
        return reduce(or_, self.groups(generation), QuadTree())


def parts_of(pattern: Pattern, budget: Budget, horizon: int = _HORIZON) -> tuple[Contents, Cell]:
    """A pattern's parts, and the cell from which their places are counted."""
    bounds = pattern.bounds or Rect(0, 0, 0, 0)
    if pattern.population > MAX_POPULATION or max(bounds[2:]) > MAX_SPAN:
        raise PatternError("the board is too large to take apart; select a part of it")
    if not pattern.rule.takes_marks or pattern.photo or pattern.rule.has_b0:
        raise PatternError("only two-state rules like Life's, without B0, have ships that LifeLab can move in time")
    return take_apart(pattern.alive.moved_to(0, 0).cells(), pattern.rule, budget, horizon), bounds[:2]


def rewound(
    pattern: Pattern, generations: int, progress: Progress | None = None, options: EngineOptions | None = None
) -> Pattern:
    """The pattern that many generations earlier. Raises PatternError unless running it gives the pattern back."""
    progress, rule = progress or Progress(), pattern.rule
    if not generations:
        return pattern
    parts, (left, top) = parts_of(pattern, Budget(_SECONDS, progress))
    if len(parts.active) or parts.ghosts or not all(signal.is_ship for signal in parts.signals):
        active = [parts.active, *(each.cells() for each in (*parts.signals, *parts.ghosts) if not each.is_ship)]
        x, y = np.concatenate(active)[0].tolist()
        raise PatternError(
            f"it cannot be rewound: the cells at ({left + x}, {top + y}) are no ship, still life or oscillator"
        )
    motion = Motion(parts, (left, top))
    walls = pattern.with_cells(pattern.board & pattern.board.boundary)

    def board_at(generation: int) -> Pattern:
        earlier = walls
        for cells in motion.groups(generation):
            earlier |= _on_grid(pattern.plain, cells)
        return earlier

    if meeting := last_meeting(board_at, generations, progress, options):
        ago, (x, y) = meeting
        raise PatternError(
            f"it cannot be rewound by {counted(generations, 'generation')}: a ship would have met something "
            f"near ({x}, {y}), {counted(ago, 'generation')} ago"
        )
    before, now = board_at(-generations).alive, pattern.alive
    board = (pattern.board - (now - before)) | (before - now)
    return replace(pattern, board=board, rule=rule, generation=max(pattern.generation - generations, 0))


def _on_grid(pattern: Pattern, cells: QuadTree) -> Pattern:
    grid, bounds = pattern.rule.grid, cells.bounds
    if not bounds or grid.holds(bounds):
        return pattern.with_cells(cells)
    if not grid.is_plain_torus:
        raise PatternError("it cannot be rewound that far: a ship would lie off the board")
    corner = grid.limits(bounds)[:2]
    return pattern.with_cells(cells.moved_to(*corner)).shift(bounds.x - corner[0], bounds.y - corner[1])


def last_meeting(
    board_at: Callable[[int], Pattern], generations: int, progress: Progress, options: EngineOptions | None
) -> tuple[int, Cell] | None:
    """How long ago, and where, the boards of earlier generations last fail to lead to each other; None if they do."""

    def faults(ago: int, until: int) -> QuadTree:
        return advanced(board_at(-ago), ago - until, options, progress).alive ^ board_at(-until).alive

    # The stretches double, so a meeting is found without running its debris for long.
    known = 0
    while known < generations:
        ago = min(max(4 * known, 256), generations)
        if faults(ago, known):
            while ago - known > 1:
                middle = (ago + known) // 2
                known, ago = (known, middle) if faults(middle, known) else (middle, ago)
            return ago, (faults(ago, known).bounds or Rect(0, 0, 0, 0)).centre
        known = ago
    return None
