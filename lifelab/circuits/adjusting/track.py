"""What a scaffold does with one signal that is put in at a gate."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.signals import Signal, SignalKind, common_kinds, find_signals
from lifelab.circuits.adjusting.running import Gate, GateRun
from lifelab.circuits.adjusting.scaffold import Scaffold
from lifelab.circuits.lanes import Lane
from lifelab.circuits.tracing import trace_lanes
from lifelab.core import Pattern, QuadTree, Rect

# The parts of a loop may count, as semi-Snarks do. They are whole again after at most this many signals.
_MAX_SIGNALS_IN_ROUND = 64
# Between two signals, such parts differ from the scaffold in at most this many cells.
_MAX_COUNTING_CELLS = 100
# One signal never has more of a scaffold's cells dead at once, unless it has wrecked something.
_MAX_DISTURBED_CELLS = 100
# What is the same after this time, which common debris repeats in, has come to rest.
_REST_GENERATIONS = 12


class Failure(Enum):
    """Why a signal did not leave the scaffold whole."""

    # It was still under way when the time was up.
    UNFINISHED = auto()
    BROKEN = auto()


@dataclass(frozen=True, eq=False)
class FollowedTrack:
    """A scaffold that a signal has gone through unharmed. Its generations count from when that was at the gate."""

    scaffold: Scaffold
    gate: Gate
    # The time in which the signal comes back to the gate; None if the track is open.
    lap: int | None
    # A time in which the signal, if it is taken away after a lap, has done all that it does.
    duration: int
    # The cells outside the scaffold that the signal has ever brought to life.
    trail: QuadTree
    # How the scaffold differs before each signal of a round. Only parts that count give it more than the first.
    states: tuple[QuadTree, ...]
    # The ships that leave.
    exits: tuple[Signal, ...]

    @cached_property
    def parts(self) -> frozenset[int]:
        """The objects of the scaffold that the signal uses."""
        return self.scaffold.touched_by(self.trail)

    @cached_property
    def period(self) -> int:
        """That of the parts. A signal can only come a multiple of this after another."""
        return self.scaffold.period_of(self.parts)

    @cached_property
    def box(self) -> Rect:
        """Ships outside this have left."""
        return self.scaffold.box_round(self.parts).union(self.gate.box)

    @cached_property
    def footprint(self) -> QuadTree:
        return self.scaffold.footprint_of(self.parts)

    @property
    def ship_kinds(self) -> list[SignalKind]:
        return _ship_kinds(self.scaffold, self.gate)

    def empty_run(self, generation: int, budget: Budget) -> GateRun:
        """A run of the scaffold with no signal yet."""
        return GateRun(self.scaffold.pattern_at(generation), generation, self.gate, budget)

    def change_in(self, run: GateRun) -> QuadTree:
        """How a run now differs from the scaffold, but for ships that have left."""
        return (run.alive ^ self.scaffold.at(run.generation)).inside(self.box)

    def is_whole_in(self, run: GateRun) -> bool:
        return _change_in(run, self.scaffold, self.gate) in self.states

    def flights(self, budget: Budget) -> list[Lane]:
        """The flights that the signal makes on an open track, the earliest first."""
        scaffold = self.scaffold.delayed(-self.gate.generation)
        board = Pattern(scaffold.at(0) | self.gate.cells, scaffold.rule)
        contents = replace(scaffold.contents, signals=[self.gate.signal])
        lanes = trace_lanes(board, contents, [], budget).lanes
        budget.check()
        return sorted(lanes, key=lambda lane: lane.first)


def _ship_kinds(scaffold: Scaffold, gate: Gate) -> list[SignalKind]:
    return [kind for kind in dict.fromkeys((*common_kinds(scaffold.rule), gate.signal.kind)) if kind.apgcode]


def follow_signal(scaffold: Scaffold, gate: Gate, duration: int, budget: Budget) -> FollowedTrack | Failure:
    """Put a signal in, and run it for that long. If it comes back, it is taken away."""
    # With marks, the engine keeps the envelope, which is the trail.
    run = GateRun(scaffold.pattern_at(gate.generation).with_marks(), gate.generation, gate, budget)
    states = [QuadTree()]
    while len(states) <= _MAX_SIGNALS_IN_ROUND:
        start = run.generation
        lap = _send_signal(run, duration)
        change = _change_in(run, scaffold, gate)
        trail = run.board.occupied - scaffold.envelope
        parts = scaffold.touched_by(trail)
        period = scaffold.period_of(parts)
        if not parts or (lap and lap % period) or (len(states) > 1 and not lap):
            return Failure.BROKEN
        if not change:
            return FollowedTrack(scaffold, gate, lap, duration, trail, tuple(states), _exits(run, scaffold, gate))
        if (change & scaffold.at(run.generation)).population > _MAX_DISTURBED_CELLS:
            return Failure.BROKEN
        run.advance_to(run.generation + _REST_GENERATIONS * period)
        if _change_in(run, scaffold, gate) != change:
            return Failure.UNFINISHED
        if not lap or change.population > _MAX_COUNTING_CELLS or change in states:
            return Failure.BROKEN
        states.append(change)
        run.advance_to(run.generation + (start - run.generation) % period)
    return Failure.BROKEN


def _send_signal(run: GateRun, duration: int) -> int | None:
    """Gives the lap, if the signal comes back."""
    start = run.generation
    run.put_in(start)
    arrival = run.next_arrival(start + duration)
    if arrival is None:
        return None
    run.take_away(arrival)
    run.advance_to(start + duration)
    return arrival - start


def _change_in(run: GateRun, scaffold: Scaffold, gate: Gate) -> QuadTree:
    return (run.alive ^ scaffold.at(run.generation)).inside(scaffold.box.union(gate.box))


def _exits(run: GateRun, scaffold: Scaffold, gate: Gate) -> tuple[Signal, ...]:
    outside = run.alive.outside(scaffold.box).cells()
    ships, _ = find_signals(outside, _ship_kinds(scaffold, gate))
    return tuple(ship.moved(0, 0, run.generation - gate.generation) for ship in ships)
