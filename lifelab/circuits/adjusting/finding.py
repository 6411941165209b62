"""Finding the track that goes through a gate, with its signals, and telling those from the rest of the board.

A board that is at work does not show its scaffold. So it is *drained*: it is run, and each signal that comes to the
gate is taken away. Once all have left, the still lifes and oscillators are the scaffold, and one signal that is put in
at the gate shows the track. How long that takes is not known, so the time allowed is doubled until it works.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import clusters_with
from lifelab.analysis.objects.cycle import NO_CELLS, among_any, with_neighbours, within
from lifelab.analysis.objects.signals import Signal, find_signals
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.adjusting.gates import TracedBoard
from lifelab.circuits.adjusting.loops import RunningLoop, in_last_lap, running_loop
from lifelab.circuits.adjusting.running import Gate, GateRun
from lifelab.circuits.adjusting.scaffold import Scaffold
from lifelab.circuits.adjusting.track import Failure, FollowedTrack, follow_signal
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.signals import without_ships
from lifelab.core import Grid, Ints, Pattern, QuadTree

# A track is first given this long, and then twice as long each time.
_FIRST_DURATION = 512
# The most time, in multiples of the longest way through the board: a loop shows within two laps, and the doubling may
# overshoot that by as much again.
_MAX_DURATION_PER_WAY = 4
# Taking signals away has wrecked something if so many cells, other than ships, are alive where none would have been.
_WRECK_CELLS = 24


class FoundTrack(NamedTuple):
    """A track, and the generations in which signals of the board were taken away at its gate."""

    track: FollowedTrack
    arrivals: list[int]


@dataclass(frozen=True, eq=False)
class FoundLoop:
    """A board, and the loop on it."""

    pattern: Pattern
    loop: RunningLoop
    # The cells in which the board differs from the loop alone. They are kept when the loop is slid or filled.
    # A gun's stream is not among them, since that must change with the gun.
    other_cells: QuadTree


class _Drain:
    """Takes a board's signals away at a gate, and tries whether what is left is a track."""

    def __init__(self, board: TracedBoard, gate: Gate, must_be_loop: bool, budget: Budget) -> None:
        self._board = board
        self._rule = board.plain.rule.on(Grid())
        self._gate = gate
        self._must_be_loop = must_be_loop
        self._budget = budget
        self._run = GateRun(board.plain, 0, gate, budget)
        self._arrivals: list[int] = []
        # The cells of the scaffold that a signal last broke.
        self._broken_cells: QuadTree | None = None
        # Whether more time would not help.
        self.is_hopeless = False

    def track_after(self, generation: int, duration: int, envelope: QuadTree) -> FoundTrack | None:
        """Drain the board until that generation, and give the track if a signal then gets through within the duration.

        That also shows that the board's own signals have had time to leave. `envelope` has the cells that the board,
        left alone, has ever had alive by then.
        """
        self._arrivals += self._run.drain(generation)
        cells = without_ships(self._run.alive, self._rule)
        is_wrecked = (cells - envelope).population > _WRECK_CELLS
        # More signals than the board can hold come from a gun. A loop would have run dry.
        is_fed_by_gun = len(self._arrivals) > self._board.most_signals
        if is_wrecked or (self._must_be_loop and is_fed_by_gun):
            self.is_hopeless = True
            return None
        has_recent_arrival = bool(self._arrivals) and self._arrivals[-1] > generation - duration // 2
        if self._must_be_loop and has_recent_arrival:
            return None
        scaffold = self._scaffold_of(cells)
        return self._track_through(scaffold, duration) if scaffold else None

    def _track_through(self, scaffold: Scaffold, duration: int) -> FoundTrack | None:
        outcome = follow_signal(scaffold, self._gate, duration, self._budget)
        if isinstance(outcome, FollowedTrack) and (outcome.lap or not self._must_be_loop):
            return FoundTrack(outcome, self._arrivals)
        if outcome is not Failure.UNFINISHED:
            # A part may still have been at work, so a scaffold is given up only when the same one has failed twice.
            self.is_hopeless = scaffold.envelope == self._broken_cells
            self._broken_cells = scaffold.envelope
        return None

    def _scaffold_of(self, cells: QuadTree) -> Scaffold | None:
        """The objects among the present cells, as they were in generation 0."""
        objects = take_apart(cells.cells(), self._rule, self._budget).objects if cells else []
        self._budget.check()
        return Scaffold(tuple(objects), self._rule).delayed(self._run.generation) if objects else None


def find_tracks(
    board: TracedBoard, gates: Sequence[Gate], budget: Budget, must_be_loop: bool = False
) -> list[FoundTrack]:
    """The tracks through those of the gates that show theirs soonest. Raises OutOfBudget."""
    drains = [_Drain(board, gate, must_be_loop, budget) for gate in gates]
    # With marks, the engine keeps the envelope.
    left_alone = CircuitRun(board.plain.with_marks(), budget)
    start = max([0, *(gate.generation for gate in gates)])
    duration = _FIRST_DURATION
    max_duration = _MAX_DURATION_PER_WAY * max(board.longest_way, _FIRST_DURATION)
    while drains and duration <= max_duration:
        left_alone.advance_to(start + duration)
        envelope = left_alone.board.occupied
        tracks = [drain.track_after(start + duration, duration, envelope) for drain in drains]
        if any(tracks):
            return [track for track in tracks if track]
        drains = [drain for drain in drains if not drain.is_hopeless]
        duration *= 2
    return []


def loop_on_board(found: FoundTrack, board: TracedBoard, budget: Budget) -> FoundLoop | None:
    """None unless the board's signals go round the track for ever."""
    track, arrivals = found
    # Each signal of a loop comes to the gate within one lap.
    if not track.lap or not arrivals or arrivals[-1] - arrivals[0] >= track.lap:
        return None
    if not (loop := running_loop(track, in_last_lap(track, arrivals), budget)):
        return None
    return FoundLoop(board.pattern, loop, _cells_besides(loop, board.plain))


def _cells_besides(loop: RunningLoop, board: Pattern) -> QuadTree:
    """The cells in which a board differs from its loop, apart from what the loop's own signals have made."""
    track = loop.track
    ships, cells = differences(board, loop.cells, track)
    other_ships = [ship for ship in ships if not _has_left(ship, track) and not _is_on_trail(ship, track)]
    off_trail = cells[~among_any(cells, clusters_at_trail(cells, track))]
    return QuadTree.from_cells(np.concatenate([off_trail, *(ship.cells() for ship in other_ships)]))


def differences(board: Pattern, cells: QuadTree, track: FollowedTrack) -> tuple[list[Signal], Ints]:
    """How a board differs from a track's cells: the whole ships, and the other cells."""
    differing = (board.alive ^ cells).cells()
    ships, is_ship = find_signals(differing, track.ship_kinds)
    return ships, differing[~is_ship]


def clusters_at_trail(cells: Ints, track: FollowedTrack) -> Ints:
    """The clusters among some cells that touch a track's trail: the cells that its signal brings to life."""
    if not len(cells) or not within(cells, track.box).any():
        return NO_CELLS
    return clusters_with(cells, among_any(cells, with_neighbours(track.trail.inside(track.box).cells())))


def _has_left(ship: Signal, track: FollowedTrack) -> bool:
    """Whether a ship may be one that the track has sent out. One that has yet to come to the track is not."""
    is_on_exit_lane = any(ship.lane == exit.lane for exit in track.exits)
    is_past_track = ship.time_of_passing(track.box.centre) < 0
    return is_on_exit_lane and (is_past_track or track.box.contains(*map(round, ship.middle())))


def _is_on_trail(ship: Signal, track: FollowedTrack) -> bool:
    """Whether a ship flies along the trail, and does not merely cross it."""

    def lies_on_trail(generation: int) -> bool:
        return not QuadTree.from_cells(ship.cells(generation)) - track.trail

    return lies_on_trail(0) and (lies_on_trail(ship.period) or lies_on_trail(-ship.period))
