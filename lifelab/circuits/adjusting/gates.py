"""Choosing the gates at which a board's tracks are sought."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import CountedEngine, run_for
from lifelab.analysis.objects.cycle import within
from lifelab.analysis.objects.signals import (
    GLIDER_CELLS,
    HERSCHEL,
    LaneKey,
    Signal,
    active_kinds,
    find_signals,
    finding_work,
)
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.circuits.adjusting.running import Gate
from lifelab.circuits.circuit import QUICK_TRACING_WORK, as_traced, check_traceable, survey
from lifelab.circuits.lanes import Lane, stretches_of
from lifelab.circuits.ports import PortFinder
from lifelab.circuits.signals import without_ships
from lifelab.circuits.tracing import TracedLanes, trace_lanes
from lifelab.core import Area, Ints, Pattern, QuadTree
from lifelab.engines.stepping import AT_ONCE

# How many gates for ships are tried, and as many for Herschels and the like.
_MAX_GATES = 6
# With so many for Herschels, no others are needed.
_ENOUGH_HERSCHEL_GATES = 3
# A Herschel or the like is sought for this long, which is more than any conduit takes.
_SEARCH_GENERATIONS = 1000
# No ships or Herschels can follow each other more closely.
MIN_GAP_GENERATIONS = 14
# A gate lies at least this long before the end of a flight, so that the ship is free in each phase that is watched for.
CLEAR_GENERATIONS = 8
# A gate lies this long after the start of a flight, when the sparks behind the ship are further off.
_EMERGING_GENERATIONS = 4
# A gate at a part's input lies this long before the ship touches the part.
_APPROACH_GENERATIONS = 40
# Cells this near to a lane may belong to the part at its end; and a flight ends no further than this before them.
_LANE_HALF_WIDTH_CELLS = 5
_MAX_GENERATIONS_TO_PART = 60
# Conduits hold a signal for less than this for each of their cells.
_GENERATIONS_PER_CELL = 8


class Entrance(NamedTuple):
    """A gate on a lane into a selection."""

    gate: Gate
    # How long a ship flies from the gate until it meets something.
    flight: int
    # The last generation in which a ship was seen to set out along that lane.
    last_start: int


@dataclass(frozen=True, eq=False)
class TracedBoard:
    """A board with its ships' flights. It may be in any state, as its tracks' parts may be at work."""

    # The board as it was given, and only what decides where signals go.
    pattern: Pattern
    plain: Pattern
    contents: Contents
    traced: TracedLanes

    @classmethod
    def of(cls, pattern: Pattern, budget: Budget) -> "TracedBoard":
        check_traceable(pattern)
        plain = as_traced(pattern)
        contents = survey(plain, budget.progress).contents
        return cls(pattern, plain, contents, trace_lanes(plain, contents, [], budget.at_most(QUICK_TRACING_WORK)))

    @cached_property
    def longest_way(self) -> int:
        """No track on the board takes a signal longer than this."""
        flights = [each.last - each.first for each in stretches_of(self.traced.lanes) if np.isfinite(each.last)]
        return round(sum(flights)) + _GENERATIONS_PER_CELL * self.plain.population

    @property
    def most_signals(self) -> int:
        """The board has no more signals than this, counting those that are in mid-reaction."""
        # A whole loop may have been taken for one oscillator, but then its period is long enough for a signal.
        idle = [each.cycle for each in self.contents.objects if each.cycle.period < MIN_GAP_GENERATIONS]
        busy_cell_count = self.plain.population - sum(len(cycle.at(0)) for cycle in idle)
        # No signal is smaller than a glider.
        return busy_cell_count // GLIDER_CELLS + 1

    def ship_gates(self, area: Area | None) -> list[Gate]:
        """One in the middle of the longest flight on each lane. Those of ships that fly away cannot be on a loop."""
        longest: dict[LaneKey, tuple[int, Gate]] = {}
        endless = {lane.ship.lane for lane in self.traced.lanes if lane.last is None}
        for ship, first, last in self.traced.lanes:
            if last is None or last - first < CLEAR_GENERATIONS or ship.lane in endless:
                continue
            gate = Gate.passed_by(ship, (first + last) // 2)
            if _lies_in(gate, area) and last - first > longest.get(ship.lane, (0,))[0]:
                longest[ship.lane] = last - first, gate
        return [gate for _, gate in sorted(longest.values(), key=lambda each: -each[0])[:_MAX_GATES]]

    def active_gates(self, area: Area | None, budget: Budget) -> list[Gate]:
        """One at each of the first places where a Herschel or the like shows by itself.

        Herschels come first, since the others mostly show in the middle of a conduit.
        """
        herschels: list[Gate] = []
        others: list[Gate] = []
        for gate in self._active_gates(budget):
            if _lies_in(gate, area):
                (herschels if gate.signal.kind.name == HERSCHEL else others).append(gate)
            if len(herschels) == _ENOUGH_HERSCHEL_GATES:
                return herschels
        return [*herschels, *others][:_MAX_GATES]

    def _active_gates(self, budget: Budget) -> Iterator[Gate]:
        kinds = active_kinds(self.plain.rule)
        engine = CountedEngine(self.plain, budget, AT_ONCE)
        bounds = self.plain.bounds
        assert bounds
        places = set()
        states = set()
        for generation in range(_SEARCH_GENERATIONS if kinds else 0):
            cells = engine.snapshot().alive.cells()
            state = hash(cells[within(cells, bounds)].tobytes())
            if state in states:
                return
            states.add(state)
            budget.spend(finding_work(len(cells)))
            for signal in find_signals(cells, kinds)[0]:
                # A later phase is met by chance within too many reactions.
                if signal.birth == 0 and signal not in places:
                    places.add(signal)
                    yield Gate(signal, generation)
            engine.advance(1)

    def entrances(self, area: Area) -> list[Entrance]:
        """One for each lane that leads into a selection from outside it, as far up the lane as ships are seen."""
        by_lane: dict[LaneKey, list[Lane]] = {}
        for lane in self.traced.lanes:
            if lane.last is not None and self._leads_into(lane.ship, lane.last, area):
                by_lane.setdefault(lane.ship.lane, []).append(lane)
        entrances = []
        for lanes in by_lane.values():
            # A flight that begins after generation 0 begins at the part that sends it.
            whole = [lane for lane in lanes if lane.first] or lanes
            ship, first, last = _starting_furthest_back(whole)
            assert last is not None
            if not self._comes_from(ship, first, area):
                generation = min(first + _EMERGING_GENERATIONS if first else 0, last - CLEAR_GENERATIONS)
                last_start = max(lane.first for lane in lanes)
                entrances.append(Entrance(Gate.passed_by(ship, generation), last - generation, last_start))
        return entrances[:_MAX_GATES]

    def has_ship_from(self, area: Area) -> bool:
        """Whether a ship is seen that has come from the parts in a selection."""
        return any(self._comes_from(lane.ship, lane.first, area) for lane in self.traced.lanes)

    def entrances_by_ports(self, area: Area, budget: Budget) -> list[Entrance]:
        """For a selection whose signals are already past its entrance: the inputs that its parts have at rest."""
        rule = self.plain.rule
        later = self.traced.generations
        cells = without_ships(run_for(self.plain, later, budget, AT_ONCE).inside(area).alive, rule).cells()
        ports = PortFinder().of_pattern(take_apart(cells, rule, budget), rule, budget.progress) if len(cells) else []
        entrances = []
        for port in ports:
            ship = port.input.moved(0, 0, later)
            generation = later + port.contact - _APPROACH_GENERATIONS
            if ship.is_ship and port.outputs and not self._comes_from(ship, generation, area):
                entrances.append(Entrance(Gate.passed_by(ship, generation), _APPROACH_GENERATIONS, last_start=0))
        return entrances[:_MAX_GATES]

    def _leads_into(self, ship: Signal, generation: int, area: Area) -> bool:
        cells, times = self._beside_lane(ship)
        is_ahead = (times > generation) & (times < generation + _MAX_GENERATIONS_TO_PART)
        return bool(is_ahead.any()) and area.contains(*cells[is_ahead][times[is_ahead].argmin()].tolist())

    def _comes_from(self, ship: Signal, generation: int, area: Area) -> bool:
        cells, times = self._beside_lane(ship)
        is_behind = times < generation
        return bool(is_behind.any()) and area.contains(*cells[is_behind][times[is_behind].argmax()].tolist())

    def _beside_lane(self, ship: Signal) -> tuple[Ints, Ints]:
        """The cells near a ship's lane that are no ship's, and the generation in which it is abreast of each."""
        dx, dy = ship.move
        x, y = (self._other_cells - ship.middle()).T
        is_near = np.abs(x * dy - y * dx) <= _LANE_HALF_WIDTH_CELLS * np.hypot(dx, dy)
        times = (x * dx + y * dy)[is_near] * ship.period / (dx * dx + dy * dy)
        return self._other_cells[is_near], times.astype(np.int64)

    @cached_property
    def _other_cells(self) -> Ints:
        cells = np.concatenate([self.contents.scaffold_at(0), self.contents.active])
        return without_ships(QuadTree.from_cells(cells), self.plain.rule).cells()


def _starting_furthest_back(lanes: list[Lane]) -> Lane:
    return min(lanes, key=lambda lane: lanes[0].ship.time_of_passing(lane.ship.middle(lane.first)))


def _lies_in(gate: Gate, area: Area | None) -> bool:
    return not area or area.box.contains(*gate.box.centre)
