"""Signals going round a loop. Their `times` are the generations, in the last lap, in which they passed the gate."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import clusters_with
from lifelab.analysis.objects.cycle import within
from lifelab.circuits.adjusting.running import GateRun
from lifelab.circuits.adjusting.track import FollowedTrack
from lifelab.core import Pattern, QuadTree, divisors
from lifelab.core.periods import rounded_up

# At these shares of its lap, a signal is far from the gate.
_SHARES_OF_LAP_SAMPLED = (0.35, 0.5, 0.65)


class RunningLoop(NamedTuple):
    """A loop with its signals, as it is in generation 0. A gun has only the ships that are still near it."""

    track: FollowedTrack
    times: tuple[int, ...]
    cells: QuadTree
    period: int

    def runs_in(self, board: Pattern, budget: Budget) -> bool:
        """Whether it runs on a board that holds other things too, as it does alone."""
        track = self.track
        until = rounded_up(track.duration, self.period)
        run = GateRun(board, 0, track.gate, budget)
        if not run.bears_out(track.gate.sightings(_arrivals(track, self.times, 0, until)), until):
            return False
        return run.alive & track.footprint == self.cells & track.footprint


def lap_of(track: FollowedTrack) -> int:
    assert track.lap
    return track.lap


def in_last_lap(track: FollowedTrack, times: Sequence[int]) -> tuple[int, ...]:
    """Each time, whole laps earlier or later, so that it lies in the lap that ends with generation 0."""
    return tuple(sorted(-(-time % lap_of(track)) for time in times))


def evenly_spaced(track: FollowedTrack, count: int, time: int) -> tuple[int, ...]:
    """The times of that many signals, of which one has that `time`. They are as even as the lap and the parts allow."""
    slots = lap_of(track) // track.period
    return in_last_lap(track, [time + index * slots // count * track.period for index in range(count)])


def respaced(times: Sequence[int], old_lap: int, track: FollowedTrack) -> tuple[int, ...]:
    """The times for a new lap. Even signals stay even; among others, only the longest gap changes."""
    gaps = [later - earlier for earlier, later in pairwise([times[-1] - old_lap, *times])]
    if max(gaps) - min(gaps) <= track.period:
        return evenly_spaced(track, len(times), times[-1])
    longest = gaps.index(max(gaps))
    growth = lap_of(track) - old_lap
    return in_last_lap(track, [time - growth if index < longest else time for index, time in enumerate(times)])


def running_loop(track: FollowedTrack, times: tuple[int, ...], budget: Budget) -> RunningLoop | None:
    """None unless all the signals go round for ever, and would leave the scaffold whole if they were taken away."""
    lap = lap_of(track)
    if len(set(times)) < len(times):
        return None
    # They are put in early enough for all that they feed to be at work by generation 0.
    lead = rounded_up(track.duration, lap) + lap
    run = track.empty_run(times[0] - lead, budget)
    sightings = track.gate.sightings(_arrivals(track, times, -lead, 0))
    if not run.bears_out(sightings, 0, entries=[time - lead for time in times]):
        return None
    cells = _without_departed_ships(run, track)
    if not (period := _period_of(run, track, times)):
        return None
    for time in _arrivals(track, times, period, period + lap):
        run.take_away(time)
    run.advance_to(run.generation + track.duration)
    return RunningLoop(track, times, cells, period) if track.is_whole_in(run) else None


def can_follow(track: FollowedTrack, gap: int, budget: Budget) -> bool:
    """Whether two signals that are so far apart both get round. It is a quick test before a loop is filled."""
    first = track.gate.generation
    entries = first, first + gap
    sightings = track.gate.sightings(entry + lap_of(track) for entry in entries)
    return track.empty_run(first, budget).bears_out(sightings, sightings[-1].generation, entries)


def restless_cells(track: FollowedTrack, budget: Budget) -> int:
    """In how many cells the scaffold differs from the loop at rest. A loop is best filled at a gate that gives 0.

    Taking a signal away in mid-conduit may leave debris, or a gap, that only the same signal would have mended.
    """
    start = track.gate.generation
    run = track.empty_run(start, budget)
    run.put_in(start)
    changes = []
    for share in _SHARES_OF_LAP_SAMPLED:
        run.advance_to(start + round(share * lap_of(track)))
        changes.append(track.change_in(run))
    return reduce(and_, changes).population


def _arrivals(track: FollowedTrack, times: Sequence[int], after: int, until: int) -> list[int]:
    """The generations in which a signal passes the gate, from the one `after` that one, in order."""
    lap = lap_of(track)
    return sorted(each for time in times for each in range(after + 1 + (time - after - 1) % lap, until + 1, lap))


def _period_of(run: GateRun, track: FollowedTrack, times: tuple[int, ...]) -> int | None:
    """Run on from generation 0 until the loop is as it was. Parts that count make that a multiple of the signals'."""
    spans = (span for span in divisors(lap_of(track)) if span % track.period == 0)
    span = next(span for span in spans if in_last_lap(track, [time + span for time in times]) == times)
    change = track.change_in(run)
    for _ in track.states:
        run.advance_to(run.generation + span)
        if track.change_in(run) == change:
            return run.generation
    return None


def _without_departed_ships(run: GateRun, track: FollowedTrack) -> QuadTree:
    scaffold = track.scaffold.at(run.generation)
    change = (run.alive ^ scaffold).cells()
    return scaffold ^ QuadTree.from_cells(clusters_with(change, within(change, track.box)))
