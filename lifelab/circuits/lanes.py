"""Where each ship on a board goes, found by running the board and noting which ships are seen when."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import NO_CELLS, box_of
from lifelab.analysis.objects.signals import Signal, common_kinds, find_signals
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.analysis.reactions.passage import follow
from lifelab.core import Ints, Pattern, Progress, QuadTree
from lifelab.engines.stepping import AT_ONCE, advance, engine_for

MAX_CELLS, MAX_COORDINATE = 30_000, 1 << 29
_SECONDS_FOR_PARTS, _SECONDS_FOR_LANES, _SECONDS_FOR_OUTPUTS = 0.5, 1.0, 8.0
# The generations between looks. Most debris repeats in that time.
_STRIDE, _MOST_LOOKS, _LOOKS_TO_A_CHECK = 6, 500, 24
# A reaction may pass through a ship's shape, but does not stay in it.
_SHORTEST_FLIGHT = 2 * _STRIDE
_MEETING_CELLS, _MOST_LANES_COMPARED = 9, 400


class Lane(NamedTuple):
    """A ship's flight from one generation to another; if `last` is None, for ever."""

    ship: Signal
    first: int
    last: int | None


class Meeting(NamedTuple):
    x: float
    y: float
    generation: int


@dataclass(frozen=True, eq=False)
class Circuit:
    """A board with its signals' future. Generations count from the board's own."""

    pattern: Pattern
    parts: Contents
    lanes: list[Lane] = field(default_factory=list)
    # The active objects that its conduits put out. The lanes are as they would be if these were taken away.
    outputs: list[Signal] = field(default_factory=list)
    # Whether ships were still meeting things when the tracing stopped.
    is_unfinished: bool = False

    @property
    def is_clean(self) -> bool:
        """Whether it is nothing but signals and a scaffold."""
        return not len(self.parts.active)

    def lanes_at(self, generation: int) -> list[Lane]:
        """Those that are not yet over. A gun's and a loop's never are, since one ship follows another."""
        age = generation - self.pattern.generation
        return [lane for lane in self.lanes if self.is_unfinished or lane.last is None or lane.last + _STRIDE >= age]

    @cached_property
    def meetings(self) -> list[Meeting]:
        """Where two ships end their flights together."""
        ends = [(lane.ship, lane.last) for lane in self.lanes if lane.last is not None][:_MOST_LANES_COMPARED]
        found, objects = list[Meeting](), np.concatenate([self.parts.scaffold_at(0), [(math.inf, math.inf)]])
        for (one, time), (other, other_time) in combinations(ends, 2):
            if one.move != other.move and abs(time - other_time) <= _STRIDE:
                # The meeting is some way past the last look.
                when = max(time, other_time) + _STRIDE // 2
                here, there = one.middle(when), other.middle(when)
                x, y = (here[0] + there[0]) / 2, (here[1] + there[1]) / 2
                if math.dist(here, there) <= _MEETING_CELLS and all(math.dist((x, y), old[:2]) > 6 for old in found):
                    # Ships that end near an object have met that.
                    found += (
                        [Meeting(x, y, when)] if np.abs(objects - (x, y)).max(axis=1).min() > _MEETING_CELLS else []
                    )
        return found


def can_trace(pattern: Pattern) -> bool:
    bounds, rule = pattern.bounds, pattern.rule
    is_near = bounds and max(-bounds.x, -bounds.y, bounds.right, bounds.bottom) < MAX_COORDINATE
    return bool(is_near and pattern.population <= MAX_CELLS and rule.takes_marks and not rule.has_b0)


def survey(pattern: Pattern, progress: Progress) -> Circuit:
    """The board taken apart, with no lanes yet. It must be one that `can_trace` allows."""
    parts = take_apart(pattern.cells, pattern.rule, Budget(_SECONDS_FOR_PARTS, progress))
    progress.check()
    return Circuit(pattern, parts)


def with_lanes(circuit: Circuit, progress: Progress) -> Circuit:
    pattern, parts, outputs = circuit.pattern, circuit.parts, list[Signal]()
    if circuit.is_clean and parts.signals and parts.scaffold:
        with suppress(OutOfTime):
            passage = follow(parts.scaffold, parts.signals, pattern.rule, Budget(_SECONDS_FOR_OUTPUTS, progress))
            outputs = [signal for signal, _, _ in (passage.outputs if passage else ()) if not signal.is_ship]
    lanes, is_over = _lanes(pattern, parts, outputs, progress)
    return Circuit(pattern, parts, lanes, outputs, not is_over)


def _lanes(pattern: Pattern, parts: Contents, outputs: list[Signal], progress: Progress) -> tuple[list[Lane], bool]:
    own = (signal.kind for signal in parts.signals)
    kinds = [kind for kind in dict.fromkeys((*common_kinds(pattern.rule), *own)) if kind.apgcode]
    engine, budget, waiting = engine_for(pattern, AT_ONCE), Budget(_SECONDS_FOR_LANES, progress), outputs[:]
    seen: dict[Signal, list[int]] = {}
    time, before, is_over = 0, NO_CELLS, False
    present: list[Signal] = []
    rest = NO_CELLS
    lanes_known = 0
    for look in range(1, _MOST_LOOKS):
        if engine.population > 2 * MAX_CELLS:
            break
        cells = engine.snapshot().alive.cells()
        ships, is_taken = find_signals(cells, kinds)
        present, rest = [_from_start(ship, time) for ship in ships], cells[~is_taken]
        for ship in present:
            seen.setdefault(ship, [time, time])[1] = time
        stride = _STRIDE
        is_calm = np.array_equal(rest, before) or (parts.scaffold and np.array_equal(rest, parts.scaffold.at(time)))
        if is_calm and not pattern.rule.grid.is_bounded:
            obstacles = _boxes(np.concatenate([rest, parts.scaffold.envelope]) if parts.scaffold else rest)
            contact = first_contact([*(_trajectory(ship, time) for ship in present), *obstacles])
            if is_over := contact is None:
                break
            stride = max(_STRIDE, (contact - 2) // _STRIDE * _STRIDE)
        if look % _LOOKS_TO_A_CHECK == 0:
            # Guns and loops never end, but soon show nothing new.
            lanes_before, lanes_known = lanes_known, len({ship.lane for ship in seen})
            ended, obstacles = {ship.lane for ship in seen.keys() - present}, _boxes(rest)
            flights = {ship.lane: _trajectory(ship, time) for ship in reversed(seen) if ship.lane not in ended}
            if lanes_before == lanes_known > 0 and first_contact([*flights.values(), *obstacles]) is None:
                break
        if budget.is_spent():
            break
        before, goal = rest, time + stride
        while waiting and waiting[0].birth <= goal:
            output = waiting.pop(0)
            advance(engine, output.birth - time, progress)
            time = output.birth
            engine.load(engine.snapshot() - QuadTree.from_cells(output.cells(time)), pattern.rule, engine.generation)
        advance(engine, goal - time, progress)
        time = goal
    progress.check()
    obstacles, lanes = _boxes(rest), []
    for ship, (first, last) in seen.items():
        if last - first >= _SHORTEST_FLIGHT or not first or (is_over and ship in present):
            is_free = ship in present and (is_over or first_contact([_trajectory(ship, time)], obstacles) is None)
            lanes.append(Lane(ship, first, None if is_free and not pattern.rule.grid.is_bounded else last))
    return lanes, is_over


def _from_start(ship: Signal, generation: int) -> Signal:
    """A ship that was seen at that generation, described in the one way that is the same whenever it is seen."""
    laps, (dx, dy) = (ship.birth + generation) // ship.period, ship.move
    return ship.moved(-laps * dx, -laps * dy, generation - laps * ship.period)


def _trajectory(ship: Signal, generation: int) -> Trajectory:
    return Trajectory.of(box_of(ship.cells(generation)).grown(1), ship.velocity)


def _boxes(cells: Ints) -> list[Trajectory]:
    groups = members(cluster_labels(cells), cells) if len(cells) else []
    return [Trajectory.of(box_of(each)) for each in groups]
