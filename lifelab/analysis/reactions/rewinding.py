"""Moving a board's ships back in time."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from lifelab.analysis.budget import MAX_POPULATION, MAX_SPAN, Budget
from lifelab.analysis.objects.cycle import longer_side
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.analysis.recurrence import Recurrence
from lifelab.core import Cell, Ints, Pattern, PatternError, Progress, QuadTree, Rect, counted
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

_WORK_TO_TAKE_APART = 20_000_000
# The longest period of a ship or an oscillator that is looked for.
_HORIZON = 600
# The past is checked in stretches: the first this long, and each later one reaching so many times as far back.
_FIRST_STRETCH_GENERATIONS = 256
_STRETCH_GROWTH = 4


class FreeMotion:
    """Where some ships and objects are at any generation, if each is left alone."""

    def __init__(self, contents: Contents, origin: Cell = (0, 0)) -> None:
        self._origin = origin
        # For each period and move, the functions that give the cells of those things at a generation.
        self._alike: dict[Recurrence, list[Callable[[int], Ints]]] = defaultdict(list)
        for ship in contents.signals:
            self._alike[Recurrence(ship.period, ship.move)].append(ship.cells)
        for _, cycle in contents.objects:
            self._alike[Recurrence(cycle.period, (0, 0))].append(cycle.at)
        self._phases: dict[tuple[Recurrence, int], QuadTree] = {}

    def groups(self, generation: int) -> list[QuadTree]:
        """The cells of all that has one period and velocity, for each of those."""
        left, top = self._origin
        trees = []
        for recurrence, things in self._alike.items():
            periods, phase = divmod(generation, recurrence.period)
            if (recurrence, phase) not in self._phases:
                cells = np.concatenate([cells_at(phase) for cells_at in things])
                self._phases[recurrence, phase] = QuadTree.from_cells(cells)
            dx, dy = recurrence.move
            trees.append(self._phases[recurrence, phase].shifted(left + periods * dx, top + periods * dy))
        return trees

    def at(self, generation: int) -> QuadTree:
        return reduce(or_, self.groups(generation), QuadTree())


def contents_of(pattern: Pattern, budget: Budget, horizon: int = _HORIZON) -> tuple[Contents, Cell]:
    """A pattern's contents, and the cell from which their places are counted."""
    bounds = pattern.bounds or Rect(0, 0, 0, 0)
    if pattern.population > MAX_POPULATION or longer_side(bounds) > MAX_SPAN:
        raise PatternError("the board is too large to take apart; select a part of it")
    if not pattern.rule.takes_marks or pattern.photo or pattern.rule.has_b0:
        raise PatternError("only two-state rules like Life's, without B0, have ships that LifeLab can follow")
    return take_apart(pattern.alive.moved_to(0, 0).cells(), pattern.rule, budget, horizon), (bounds.x, bounds.y)


def rewound(
    pattern: Pattern, generations: int, progress: Progress | None = None, options: EngineOptions | None = None
) -> Pattern:
    """The pattern that many generations earlier. Raises PatternError unless running it gives the pattern back."""
    if not generations:
        return pattern
    progress = progress or Progress()
    contents, (left, top) = contents_of(pattern, Budget(_WORK_TO_TAKE_APART, progress))
    if not contents.can_be_rewound:
        x, y = _first_active_cell(contents)
        raise PatternError(
            f"it cannot be rewound: the cells at ({left + x}, {top + y}) are no ship, still life or oscillator"
        )
    motion = FreeMotion(contents, (left, top))
    walls = pattern.with_cells(pattern.board & pattern.board.boundary)

    def board_at(generation: int) -> Pattern:
        earlier = walls
        for cells in motion.groups(generation):
            earlier |= _on_grid(pattern.plain, cells)
        return earlier

    if meeting := last_meeting(board_at, generations, lambda board, time: advanced(board, time, options, progress)):
        ago, (x, y) = meeting
        raise PatternError(
            f"it cannot be rewound by {counted(generations, 'generation')}: a ship would have met something "
            f"near ({x}, {y}), {counted(ago, 'generation')} ago"
        )
    board = pattern.board.with_alive(board_at(-generations).alive)
    return replace(pattern, board=board, generation=max(pattern.generation - generations, 0))


def _first_active_cell(contents: Contents) -> Cell:
    active_objects = [signal for signal in (*contents.signals, *contents.ghosts) if not signal.is_ship]
    x, y = np.concatenate([contents.active, *(signal.cells() for signal in active_objects)])[0].tolist()
    return x, y


def _on_grid(pattern: Pattern, cells: QuadTree) -> Pattern:
    """The pattern with those cells, wrapped round its torus if they lie off it."""
    grid = pattern.rule.grid
    bounds = cells.bounds
    if not bounds or grid.holds(bounds):
        return pattern.with_cells(cells)
    if not grid.is_plain_torus:
        raise PatternError("it cannot be rewound that far: a ship would lie off the board")
    area = grid.limits(bounds)
    return pattern.with_cells(cells.moved_to(area.x, area.y)).shift(bounds.x - area.x, bounds.y - area.y)


def last_meeting(
    board_at: Callable[[int], Pattern], generations: int, run: Callable[[Pattern, int], Pattern]
) -> tuple[int, Cell] | None:
    """How long ago, and where, the boards of earlier generations last fail to lead to each other; None if they do."""

    def faults(ago: int, until: int) -> QuadTree:
        """The cells in which a run from `ago` generations back misses the board of `until` generations back."""
        return run(board_at(-ago), ago - until).alive ^ board_at(-until).alive

    # All is well for the last `sound` generations. The stretches grow, so that no meeting's debris is run for long.
    sound = 0
    while sound < generations:
        ago = min(max(_STRETCH_GROWTH * sound, _FIRST_STRETCH_GENERATIONS), generations)
        if faults(ago, sound):
            while ago - sound > 1:
                middle = (ago + sound) // 2
                if faults(middle, sound):
                    ago = middle
                else:
                    sound = middle
            return ago, (faults(ago, sound).bounds or Rect(0, 0, 0, 0)).centre
        sound = ago
    return None
