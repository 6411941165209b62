"""Finding the track that goes through a gate, with its signals, and telling those from the rest of the board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import CountedEngine
from lifelab.analysis.objects.clusters import clusters_with
from lifelab.analysis.objects.cycle import NO_CELLS, among_any, with_neighbours, within
from lifelab.analysis.objects.signals import Signal, find_signals
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.adjusting.gates import TracedBoard
from lifelab.circuits.adjusting.loops import RunningLoop, in_last_lap, running_loop
from lifelab.circuits.adjusting.running import Gate, GateRun
from lifelab.circuits.adjusting.scaffold import Scaffold
from lifelab.circuits.adjusting.track import Failure, FollowedTrack, follow_signal
from lifelab.circuits.signals import without_ships
from lifelab.core import Grid, Ints, Pattern, QuadTree
from lifelab.engines.stepping import AT_ONCE

# A track is first given this long, and then twice as long each time.
_FIRST_DURATION = 512
# A loop shows within two laps, and the doubling may overshoot that by as much again.
_MAX_DURATION_PER_WAY = 4
# Taking signals away has wrecked something if so many cells, other than ships, are alive where none would have been.
_WRECK_CELLS = 24


class FoundTrack(NamedTuple):
    """A track, and the generations in which signals of the board were taken away at its gate."""

    track: FollowedTrack
    arrivals: list[int]


@dataclass(frozen=True, eq=False)
class FoundLoop:
    """A loop on a board. Toggling the `other_cells` in the loop gives all the board but a gun's old stream."""

    pattern: Pattern
    loop: RunningLoop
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
        # The scaffold that a signal last broke.
        self._broken_cells: QuadTree | None = None
        self.is_hopeless = False

    def track_after(self, generation: int, duration: int, envelope: QuadTree) -> FoundTrack | None:
        """Go on to that generation, by which the board left alone has that envelope.

        A signal that then gets through within the duration shows that the board's own have had time to leave.
        """
        self._arrivals += self._run.drain(generation)
        cells = without_ships(self._run.alive, self._rule)
        is_fed = len(self._arrivals) > self._board.most_signals
        if (cells - envelope).population > _WRECK_CELLS or (self._must_be_loop and is_fed):
            self.is_hopeless = True
            return None
        if self._must_be_loop and self._arrivals and self._arrivals[-1] > generation - duration // 2:
            return None
        if not (scaffold := self._scaffold_of(cells)):
            return None
        outcome = follow_signal(scaffold, self._gate, duration, self._budget)
        if isinstance(outcome, FollowedTrack) and (outcome.lap or not self._must_be_loop):
            return FoundTrack(outcome, self._arrivals)
        if outcome is not Failure.UNFINISHED:
            # While the scaffold changes, some part of it may still be at work.
            self.is_hopeless = scaffold.envelope == self._broken_cells
            self._broken_cells = scaffold.envelope
        return None

    def _scaffold_of(self, cells: QuadTree) -> Scaffold | None:
        objects = take_apart(cells.cells(), self._rule, self._budget).objects if cells else []
        self._budget.check()
        return Scaffold(tuple(objects), self._rule).delayed(self._run.generation) if objects else None


def find_tracks(
    board: TracedBoard, gates: Sequence[Gate], budget: Budget, must_be_loop: bool = False
) -> list[FoundTrack]:
    """The tracks through those of the gates that show theirs soonest. Raises OutOfBudget."""
    drains = [_Drain(board, gate, must_be_loop, budget) for gate in gates]
    left_alone = CountedEngine(replace(board.plain.with_marks(), generation=0), budget, AT_ONCE)
    start = max([0, *(gate.generation for gate in gates)])
    duration = _FIRST_DURATION
    while drains and duration <= _MAX_DURATION_PER_WAY * max(board.longest_way, _FIRST_DURATION):
        left_alone.advance(start + duration - left_alone.generation)
        envelope = left_alone.snapshot().occupied
        if found := [track for drain in drains if (track := drain.track_after(start + duration, duration, envelope))]:
            return found
        drains = [drain for drain in drains if not drain.is_hopeless]
        duration *= 2
    return []


def loop_on_board(found: FoundTrack, board: TracedBoard, budget: Budget) -> FoundLoop | None:
    """None unless the board's signals go round the track for ever."""
    track, arrivals = found
    if not track.lap or not arrivals or arrivals[-1] - arrivals[0] >= track.lap:
        return None
    if not (loop := running_loop(track, in_last_lap(track, arrivals), budget)):
        return None
    ships, cells = differences(board.plain, loop.cells, track)
    others = [ship.cells() for ship in ships if not _has_left(ship, track) and not _is_on_trail(ship, track)]
    others.append(cells[~among_any(cells, at_trail(cells, track))])
    return FoundLoop(board.pattern, loop, QuadTree.from_cells(np.concatenate(others)))


def differences(board: Pattern, cells: QuadTree, track: FollowedTrack) -> tuple[list[Signal], Ints]:
    """How a board differs from a track's cells: the whole ships, and the other cells."""
    differing = (board.alive ^ cells).cells()
    ships, is_ship = find_signals(differing, track.ship_kinds)
    return ships, differing[~is_ship]


def at_trail(cells: Ints, track: FollowedTrack) -> Ints:
    """The clusters among some cells that touch a track's trail."""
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
