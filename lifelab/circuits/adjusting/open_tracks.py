"""Signals going along an open track. Their `times` are the generations in which they pass the gate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import NO_CELLS
from lifelab.circuits.adjusting.running import ExpectedCells, GateRun
from lifelab.circuits.adjusting.track import FollowedTrack
from lifelab.circuits.lanes import TRACE_STEP_GENERATIONS, Lane
from lifelab.core import Pattern, QuadTree


class RunningTrack(NamedTuple):
    """An open track with its signals as it is in generation 0, and what it shows `until` a later generation."""

    track: FollowedTrack
    cells: QuadTree
    sightings: list[ExpectedCells]
    until: int
    last_cells: QuadTree

    def runs_in(self, board: Pattern, budget: Budget) -> bool:
        """Whether it runs on a board that holds other things too, as it does alone."""
        run = GateRun(board, 0, self.track.gate, budget)
        footprint = self.track.footprint
        return run.bears_out(self.sightings, self.until) and run.alive & footprint == self.last_cells & footprint


def past_times(track: FollowedTrack, own_flights: Sequence[Lane], board_flights: Sequence[Lane]) -> tuple[int, ...]:
    """The times of the signals that are past the gate. Each shows by making one of the track's flights on the board."""
    times = set()
    for own in own_flights:
        lane = own.ship.lane
        for seen in board_flights:
            if seen.ship.lane != lane:
                continue
            time = round(seen.ship.time_of_passing(own.ship.middle()))
            age = seen.first - time
            has_begun = age >= own.first - TRACE_STEP_GENERATIONS
            has_ended = own.last is not None and age > own.last + TRACE_STEP_GENERATIONS
            if time <= 0 and has_begun and not has_ended and (time - track.gate.generation) % track.period == 0:
                times.add(time)
    return tuple(sorted(times))


def running_track(
    track: FollowedTrack, times: Sequence[int], output: Lane, until: int, budget: Budget
) -> RunningTrack | None:
    """None unless every signal makes the `output` flight, and the scaffold is whole after the last."""
    recent = [time for time in times if time >= -track.duration]
    gone = [ship.cells(-time) for time in times if time < -track.duration for ship in track.exits]
    sightings = [ExpectedCells(time + output.first, output.ship.cells(output.first)) for time in recent]
    run = track.empty_run(min([*recent, 0]), budget)
    if not run.bears_out(sightings, 0, entries=recent):
        return None
    cells = run.alive | QuadTree.from_cells(np.concatenate([NO_CELLS, *gone]))
    if not run.bears_out(sightings, until, entries=[time for time in recent if time > 0]):
        return None
    last_cells = run.alive
    run.advance_to(until + track.duration)
    return RunningTrack(track, cells, sightings, until, last_cells) if track.is_whole_in(run) else None
