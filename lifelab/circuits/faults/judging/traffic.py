"""Watching the signals of a run: which ships fly when, and which parts signals go into."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.faults.board.inventory import SignalArrival
from lifelab.circuits.faults.board.keys import Pictures, box_of_keys, without
from lifelab.circuits.faults.board.pieces import PieceSet, groups_of, ships_among
from lifelab.circuits.faults.board.placed_parts import PlacedPart
from lifelab.circuits.faults.board.recording import Recording
from lifelab.circuits.faults.judging.fate import FinishedRun
from lifelab.circuits.signals import seen_at, trajectory_from
from lifelab.core import Ints

WATCH_STEP_GENERATIONS = 4
# A reaction may pass through a ship's shape, but does not stay in it for this long.
_MIN_FLIGHT_GENERATIONS = 2 * WATCH_STEP_GENERATIONS
_MAX_WORK = 3_000_000
_WORK_PER_CONTACT = 500
_WORK_PER_THING = 10


class SeenFlight(NamedTuple):
    """A ship, with the generations of the first and the last look that saw it."""

    ship: Signal
    first: int
    last: int


class SeenTraffic(NamedTuple):
    """What was seen up to the generation `end`. The lists are in order of time."""

    flights: list[SeenFlight]
    arrivals: list[SignalArrival]
    end: int


def watch_traffic(run: FinishedRun, times: range) -> SeenTraffic:
    """It ends early if that takes too much work."""
    recording = run.recording
    inventory = run.inventory
    scaffold = PieceSet(list(compress(inventory.pieces, run.last_whole >= 0)), recording.budget)
    entries = [(part, step) for part in inventory.parts for step in _entry_steps(part)]
    inputs = Pictures([part.signal_cells(step) for part, step in entries], ignored=inventory.envelope)
    obstacles = [Trajectory.of(piece.box) for piece in inventory.pieces]
    if len(recording.boundary_cells):
        obstacles.append(Trajectory.of(box_of(recording.boundary_cells)))
    arrivals = dict.fromkeys(inventory.under_way)
    flights: dict[Signal, SeenFlight] = {}
    earlier_others: Ints | None = None
    spent_before = recording.budget.spent
    time = times.start
    while True:
        board = recording.at(time)
        recording.budget.spend(inputs.work)
        for index in np.flatnonzero(inputs.wrong_cell_counts(board) == 0).tolist():
            part, step = entries[index]
            arrivals[SignalArrival(part, time - step)] = None
        found, others = ships_among(without(board, scaffold.at(time)), recording.rule, recording.budget)
        ships = [seen_at(ship, time) for ship in found]
        for ship in ships:
            flights[ship] = flights.get(ship, SeenFlight(ship, time, time))._replace(last=time)
        if time >= times.stop or recording.budget.spent - spent_before > _MAX_WORK:
            break
        stride = WATCH_STEP_GENERATIONS
        if earlier_others is not None and np.array_equal(others, earlier_others):
            stride = _calm_stride(recording, ships, time, [*obstacles, *_obstacles(others, recording)], times.stop)
        earlier_others = others
        time += stride
    real = [each for each in flights.values() if each.last - each.first >= _MIN_FLIGHT_GENERATIONS or not each.first]
    return SeenTraffic(
        sorted(real, key=lambda flight: flight.last), sorted(arrivals, key=lambda each: each.contact), time
    )


def _entry_steps(part: PlacedPart) -> range:
    """Steps in a row at which an input is known by its picture, so that one look is sure to see it."""
    if part.input.is_ship:
        last = part.contact_step
        return range(max(last - WATCH_STEP_GENERATIONS + 1, 0), last + 1)
    first = max(part.input.formed - part.passage.start, 0)
    return range(first, min(first + WATCH_STEP_GENERATIONS, len(part.passage.changes) - 1))


def _obstacles(keys: Ints, recording: Recording) -> Iterator[Trajectory]:
    """What is the same at two looks may oscillate in between, so it is given room."""
    for cluster in groups_of(keys, REACH, recording.budget):
        yield Trajectory.of(box_of_keys(cluster).grown(REACH))


def _calm_stride(recording: Recording, ships: list[Signal], time: int, obstacles: list[Trajectory], stop: int) -> int:
    """While only ships move, the looks skip to shortly before one meets anything."""
    if recording.rule.grid.is_bounded:
        return WATCH_STEP_GENERATIONS
    recording.budget.spend(_WORK_PER_CONTACT + _WORK_PER_THING * (len(ships) + len(obstacles)))
    contact = first_contact([*(trajectory_from(ship, time) for ship in ships), *obstacles])
    free = stop - time if contact is None else min(contact - WATCH_STEP_GENERATIONS, stop - time)
    return WATCH_STEP_GENERATIONS * max(1, free // WATCH_STEP_GENERATIONS)
