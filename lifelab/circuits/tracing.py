"""Finding where each ship on a board goes, by running the board and noting which ships are seen when."""

import math
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import NO_CELLS, box_of, longer_side, within
from lifelab.analysis.objects.signals import LaneKey, Point, Signal, common_kinds, find_signals
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.lanes import TRACE_STEP_GENERATIONS, Lane
from lifelab.circuits.signals import seen_at, trajectory_from
from lifelab.core import AnyArray, Ints, Mask, Pattern, QuadTree, Rect
from lifelab.engines.stepping import AT_ONCE, advance, engine_for

# The largest board whose lanes are traced. Tracing stops if the board grows to twice this.
MAX_TRACED_CELLS = 50_000
# A board that repeats is traced for at least this long, so that a stream has several ships.
_MIN_GENERATIONS = 288
# A skip ends at least this long before a contact, so that the ship is seen whole once more.
_CONTACT_MARGIN_GENERATIONS = 2
# A reaction may pass through a ship's shape, but does not stay in it for this long.
_MIN_FLIGHT_GENERATIONS = 2 * TRACE_STEP_GENERATIONS
# A ship whose middle is this far outside the box in which things happen is clear of it.
_CLEAR_CELLS = 12
# The work of a look: in any case, for each cell, and for each ship.
_WORK_PER_LOOK = 900
_WORK_PER_CELL = 2
_WORK_PER_SHIP = 15
# The work of finding the next contact: in any case, and for each cluster or ship.
_WORK_PER_CONTACT = 500
_WORK_PER_THING = 25
_WORK_PER_PAIR_OF_LANES = 10


class TraceEnding(Enum):
    """Why the tracing has stopped."""

    # No ship can meet anything more.
    SETTLED = auto()
    # The board only does again what it has done, as a gun or a loop does.
    REPEATS = auto()
    # The work has run out, or the board has grown too large. There may be more lanes.
    CUT_SHORT = auto()


class TracedLanes(NamedTuple):
    """The lanes that were found in so many generations."""

    lanes: list[Lane]
    ending: TraceEnding
    generations: int


def trace_lanes(pattern: Pattern, contents: Contents, removed: list[Removal], budget: Budget) -> TracedLanes:
    """The lanes of a board's ships, if the active objects `removed` are each taken away in their time."""
    tracer = _Tracer(pattern, contents, removed, budget)
    ending = tracer.run()
    budget.check_stopped()
    return TracedLanes(tracer.lanes(ending), ending, tracer.time)


class _Tracer:
    """Runs a board, and looks at it every few generations."""

    def __init__(self, pattern: Pattern, contents: Contents, removed: list[Removal], budget: Budget) -> None:
        self._rule = pattern.rule
        self._scaffold = contents.scaffold
        self._boundary_cells = pattern.board.boundary.cells()
        self._budget = budget
        self._to_remove = sorted(removed, key=lambda removal: removal.taken)
        kinds = dict.fromkeys([*common_kinds(pattern.rule), *(signal.kind for signal in contents.signals)])
        self._ship_kinds = [kind for kind in kinds if kind.apgcode]
        self._engine = engine_for(pattern, AT_ONCE)
        self.time = 0
        # For each ship, the generations of the first and the latest look that saw it.
        self._sightings: dict[Signal, tuple[int, int]] = {}
        # All the cells of the latest look; its ships; and its other cells.
        self._cells = NO_CELLS
        self._ships: list[Signal] = []
        self._other_cells = NO_CELLS
        # The box in which all has happened but ships flying away, and the hashes of the states that it has had.
        self._scene = box_of(self._boundary_cells) if len(self._boundary_cells) else None
        self._states: set[int] = set()

    def run(self) -> TraceEnding:
        """Look and step until there is no more to learn, or a limit is reached."""
        while True:
            earlier_cells = self._other_cells
            self._look()
            generations = TRACE_STEP_GENERATIONS
            if self._is_calm(earlier_cells) and not self._rule.grid.is_bounded:
                contact = self._next_contact()
                if contact is None:
                    return TraceEnding.SETTLED
                # Nothing happens before the contact, so skip to the last look that is safely ahead of it.
                generations *= max(1, (contact - _CONTACT_MARGIN_GENERATIONS) // TRACE_STEP_GENERATIONS)
            if self._has_repeated() and self.time >= _MIN_GENERATIONS and self._are_departures_clear():
                return TraceEnding.REPEATS
            if self._budget.is_spent() or len(self._cells) > 2 * MAX_TRACED_CELLS:
                return TraceEnding.CUT_SHORT
            self._advance_to(self.time + generations)

    def lanes(self, ending: TraceEnding) -> list[Lane]:
        is_settled = ending is TraceEnding.SETTLED
        present = set(self._ships)
        lanes = [
            Lane(ship, first, last)
            for ship, (first, last) in self._sightings.items()
            if last - first >= _MIN_FLIGHT_GENERATIONS or first == 0 or (is_settled and ship in present)
        ]
        endless = present if is_settled else self._endless([lane for lane in lanes if lane.ship not in present])
        return [lane._replace(last=None) if lane.ship in endless else lane for lane in lanes]

    def _endless(self, ended: list[Lane]) -> set[Signal]:
        """The ships that have nothing in their way, and are past every place where one before them has ended."""
        if self._rule.grid.is_bounded:
            return set()
        ends: dict[LaneKey, list[Point]] = defaultdict(list)
        for lane in ended:
            ends[lane.ship.lane].append(lane.ship.middle(lane.last or 0))
        obstacles = np.array(self._obstacles(self._other_cells)).reshape(-1, len(Trajectory._fields))
        endless = set()
        for ship in self._ships:
            self._budget.check_stopped()
            if all(ship.time_of_passing(end) < self.time - 2 * TRACE_STEP_GENERATIONS for end in ends[ship.lane]):
                near = [Trajectory(*row) for row in obstacles[_are_near_lane(obstacles, ship)].tolist()]
                if first_contact([trajectory_from(ship, self.time)], near) is None:
                    endless.add(ship)
        return endless

    def _look(self) -> None:
        self._cells = cells = self._engine.snapshot().alive.cells()
        ships, is_ship_cell = find_signals(cells, self._ship_kinds)
        self._budget.spend(_WORK_PER_LOOK + _WORK_PER_CELL * len(cells) + _WORK_PER_SHIP * len(ships))
        self._ships = [seen_at(ship, self.time) for ship in ships]
        self._other_cells = cells[~is_ship_cell]
        for ship in self._ships:
            first, _ = self._sightings.get(ship, (self.time, self.time))
            self._sightings[ship] = first, self.time

    def _is_calm(self, earlier_cells: Ints) -> bool:
        """Whether all but the ships is as it was at the look before, or is just the scaffold."""
        if np.array_equal(self._other_cells, earlier_cells):
            return True
        return self._scaffold is not None and np.array_equal(self._other_cells, self._scaffold.at(self.time))

    def _next_contact(self) -> int | None:
        """For how many generations no ship can meet anything; None if it never can."""
        cells = self._other_cells
        if self._scaffold:
            cells = np.concatenate([cells, self._scaffold.envelope])
        things = [*(trajectory_from(ship, self.time) for ship in self._ships), *self._obstacles(cells)]
        self._budget.spend(_WORK_PER_CONTACT + _WORK_PER_THING * len(things))
        return first_contact(things)

    def _has_repeated(self) -> bool:
        """Whether the scene is as it has been before, with nothing on its way there."""
        cells = self._cells
        if len(self._other_cells):
            self._widen_scene(box_of(self._other_cells))
        if self._scene and not self._rule.grid.is_finite:
            cells = cells[within(cells, self._scene.grown(2 * _CLEAR_CELLS))]
            if not all(_heads_away(ship, self.time, self._scene) for ship in self._outside_ships()):
                self._states.clear()
        if self._to_remove:
            return False
        state = hash(cells.tobytes())
        is_repeat = state in self._states
        self._states.add(state)
        return is_repeat

    def _widen_scene(self, box: Rect) -> None:
        scene = box.union(self._scene) if self._scene else box
        if scene != self._scene:
            self._scene = scene
            self._states.clear()

    def _outside_ships(self) -> list[Signal]:
        if not self._scene or self._rule.grid.is_finite:
            return []
        near = self._scene.grown(_CLEAR_CELLS)
        return [ship for ship in self._ships if not near.contains(*map(round, ship.middle(self.time)))]

    def _are_departures_clear(self) -> bool:
        """Whether the ships that leave the scene meet nothing. The scene is widened to where their lanes cross."""
        leaving = self._outside_ships()
        scene = self._scene
        leaders = list({ship.lane: ship for ship in leaving}.values())
        self._budget.spend(_WORK_PER_THING * len(leaving) + _WORK_PER_PAIR_OF_LANES * len(leaders) ** 2)
        for x, y in self._crossings(leaders):
            self._widen_scene(Rect(round(x), round(y), 1, 1))
        return scene == self._scene and first_contact([trajectory_from(ship, self.time) for ship in leaving]) is None

    def _crossings(self, ships: list[Signal]) -> Iterator[Point]:
        """The places where the lanes of two of the ships cross, beyond where each was first seen."""
        for one, other in combinations(ships, 2):
            x, y = one.middle(self._sightings[one][0])
            other_x, other_y = other.middle(self._sightings[other][0])
            dx, dy = one.move
            other_dx, other_dy = other.move
            if cross_product := dx * other_dy - dy * other_dx:
                moves = ((other_x - x) * other_dy - (other_y - y) * other_dx) / cross_product
                other_moves = ((other_x - x) * dy - (other_y - y) * dx) / cross_product
                if moves > 0 and other_moves > 0:
                    yield x + moves * dx, y + moves * dy

    def _advance_to(self, goal: int) -> None:
        engine = self._engine
        progress = self._budget.progress
        while self._to_remove and self._to_remove[0].taken <= goal:
            removal = self._to_remove.pop(0)
            advance(engine, removal.taken - self.time, progress)
            self.time = removal.taken
            without_signal = engine.snapshot() - QuadTree.from_cells(removal.cells)
            engine.load(without_signal, self._rule, engine.generation)
        advance(engine, goal - self.time, progress)
        self.time = goal

    def _obstacles(self, live_cells: Ints) -> list[Trajectory]:
        """A box at rest round each cluster of those cells and the boundary cells."""
        cells = np.concatenate([live_cells, self._boundary_cells])
        if not len(cells):
            return []
        return [Trajectory.of(box_of(cluster)) for cluster in members(cluster_labels(cells), cells)]


def _heads_away(ship: Signal, generation: int, box: Rect) -> bool:
    """Whether a ship that is outside a box will never come nearer to one of its sides."""
    x, y = ship.middle(generation)
    dx, dy = ship.move
    is_gone_across = (x >= box.right and dx >= 0) or (x < box.x and dx <= 0)
    is_gone_down = (y >= box.bottom and dy >= 0) or (y < box.y and dy <= 0)
    return is_gone_across or is_gone_down


def _are_near_lane(boxes: AnyArray, ship: Signal) -> Mask:
    """Which of some trajectories at rest, a row for each, may lie in a ship's way. It spares trying them all."""
    x, y = ship.middle()
    dx, dy = ship.move
    left, top, right, bottom = boxes.T[:4]
    distances = np.abs(((left + right) / 2 - x) * dy - ((top + bottom) / 2 - y) * dx) / math.hypot(dx, dy)
    reach = _CLEAR_CELLS + 2 * longer_side(ship.kind.cycle.reach)
    return np.asarray(distances <= right - left + bottom - top + reach)
