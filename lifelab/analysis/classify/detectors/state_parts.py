"""A board of many states as parts that each repeat and never meet, such as ships that fly apart."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import CountedEngine, copying_work
from lifelab.analysis.findings import BoardPart, Finding, Repeats, Settles, ending
from lifelab.analysis.objects.clusters import REACH, cluster_labels, connected, gap_labels, members
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import box_moving_along, kind_of
from lifelab.core import Board, Bytes, Cell, Ints, Pattern, QuadTree, Rect
from lifelab.engines.protocol import EngineOptions

# The gaps that are tried between parts, in multiples of the distance at which two cells can act together.
_GAPS = (1, 3, 12)
_MAX_PARTS = 1000
# A part is given up once it has grown to so many times its cells, and so many more.
_MAX_GROWTH_FACTOR = 4
_MAX_GROWTH_CELLS = 40


@dataclass(frozen=True)
class _Cycle:
    """The boards of a period, and the move that is made in it."""

    phases: tuple[Board, ...]
    move: Cell

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def velocity(self) -> tuple[float, float]:
        return self.move[0] / self.period, self.move[1] / self.period

    def at(self, generation: int) -> Board:
        periods, phase = divmod(generation, self.period)
        return self.phases[phase].shifted(periods * self.move[0], periods * self.move[1])

    @property
    def box(self) -> Rect:
        """It holds every phase, as seen by one who moves along."""
        boxes = enumerate(board.bounds for board in self.phases)
        box = box_moving_along(boxes, self.move, self.period) or Rect(0, 0, 1, 1)
        # The drift is rounded down, which is up to a cell behind the steady motion.
        return box.grown(1) if any(self.move) else box


class StateParts:
    """For a pattern on the unbounded plane, under a rule that leaves empty space empty."""

    def __init__(self, pattern: Pattern, max_period: int, budget: Budget, options: EngineOptions) -> None:
        self._pattern = pattern
        self._rule = pattern.rule
        self._max_period = max_period
        self._budget = budget
        self._options = options
        self._engine = CountedEngine(pattern, budget, options)

    def examine(self, board: Board, now: int, board_at: Callable[[int], Board]) -> Finding | None:
        """`board` is that of the generation `now`, and `board_at` gives any earlier one."""
        corner = board.bounds or Rect(0, 0, 0, 0)
        cells, states = board.listed()
        counts_tried = {1}
        for gap in _GAPS:
            labels = self._labels(cells, gap)
            count = int(labels.max()) + 1
            if count in counts_tried or count > _MAX_PARTS:
                continue
            counts_tried.add(count)
            groups = [self._board_of(cells[own], states[own]).shifted(corner.x, corner.y) for own in members(labels)]
            if cycles := self._cycles_apart(groups, now):
                return self._finding(cycles, now, board_at)
        return None

    def _labels(self, cells: Ints, gap: int) -> Ints:
        distance = gap * REACH * self._rule.reach
        return cluster_labels(cells) if distance == REACH else gap_labels(cells, distance)

    def _board_of(self, cells: Ints, states: Bytes) -> Board:
        kinds = self._pattern.board.states
        board = Board(
            tuple(QuadTree.from_cells(cells[states >> bit & 1 == 1]) for bit in range(kinds.plane_count)), kinds
        )
        self._budget.spend(copying_work(board))
        return board

    def _cycles_apart(self, groups: list[Board], now: int) -> list[_Cycle] | None:
        """Two or more cycles, of which no two of one velocity come within reach. Those that do are run together."""
        cycles = []
        # The small ones come first, since they are the quickest to fail.
        for board in sorted(groups, key=lambda each: each.occupied.population):
            if not (cycle := self._cycle_of(board, now)):
                return None
            cycles.append(cycle)
        while len(sets := members(self._touching(cycles))) < len(cycles):
            if len(sets) == 1:
                return None
            joined = [
                cycles[own[0]] if len(own) == 1 else self._cycle_of(_together([cycles[each] for each in own], 0), now)
                for own in sets
            ]
            cycles = [cycle for cycle in joined if cycle]
            if len(cycles) < len(joined):
                return None
        return cycles

    def _cycle_of(self, board: Board, now: int) -> _Cycle | None:
        engine = self._engine
        engine.load(board, self._pattern.generation + now)
        first = board.bounds or Rect(0, 0, 0, 0)
        max_population = _MAX_GROWTH_FACTOR * engine.population + _MAX_GROWTH_CELLS
        phases = [board]
        while len(phases) <= self._max_period and engine.population <= max_population:
            engine.advance(1)
            later = engine.snapshot()
            if not later.bounds:
                return None
            move = later.bounds.x - first.x, later.bounds.y - first.y
            if self._rule.allows_repeat(len(phases), move) and later == board.shifted(*move):
                return _Cycle(tuple(phases), move)
            phases.append(later)
        return None

    def _reach_of(self, cycle: _Cycle) -> Rect:
        """Two cycles cannot act on each other unless these boxes are within the reach of Life's cells."""
        return cycle.box.grown(self._rule.reach - 1)

    def _touching(self, cycles: list[_Cycle]) -> Ints:
        """Labels that are equal for cycles of one velocity whose boxes are within reach."""
        boxes = np.array([self._reach_of(cycle) for cycle in cycles])
        starts = boxes[:, :2]
        ends = starts + boxes[:, 2:]
        velocities = np.array([cycle.velocity for cycle in cycles])
        is_near = (starts[:, None] < ends + REACH) & (starts < ends[:, None] + REACH)
        return connected(len(cycles), *np.nonzero((is_near & (velocities[:, None] == velocities)).all(axis=2)))

    def _finding(self, cycles: list[_Cycle], now: int, board_at: Callable[[int], Board]) -> Finding | None:
        trajectories = [Trajectory.of(self._reach_of(cycle), cycle.velocity) for cycle in cycles]
        if first_contact(trajectories, budget=self._budget) is not None:
            return None

        def is_parts(generation: int) -> bool:
            self._budget.spend(sum(copying_work(cycle.phases[0]) for cycle in cycles))
            return board_at(generation) == _together(cycles, generation - now)

        lifespan = 0 if is_parts(0) else bisect_left(range(now), True, key=is_parts)
        population = sum(cycle.at(lifespan - now).alive.population for cycle in cycles)
        kinds = Counter((kind_of(cycle.period, cycle.move), cycle.period) for cycle in cycles)
        parts = tuple(BoardPart(kind, period, count=count) for (kind, period), count in kinds.most_common())
        if len({cycle.velocity for cycle in cycles}) > 1:
            return Settles(lifespan, population, None, parts=parts)
        period = math.lcm(*(cycle.period for cycle in cycles))
        dx, dy = (distance * period // cycles[0].period for distance in cycles[0].move)
        return ending(lifespan, population, Repeats(period, (dx, dy), parts=parts))


def _together(cycles: list[_Cycle], generation: int) -> Board:
    boards = [cycle.at(generation) for cycle in cycles]
    planes = zip(*(board.planes for board in boards), strict=True)
    return Board(tuple(reduce(or_, own) for own in planes), boards[0].states)
