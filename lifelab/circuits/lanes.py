"""The flights of ships, the lines that they make on the board, and the places where two ships meet."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import LaneKey, Point, Signal
from lifelab.analysis.reactions.arena import Arena
from lifelab.core import Ints, Progress, Rule

# The time between two looks at the board. Most debris repeats in it, so a calm board looks the same at each.
TRACE_STEP_GENERATIONS = 6
# Two ships whose flights end this near to each other may have met.
_MEETING_CELLS = 9
# Meetings this near to each other are one, as where two streams cross.
_SAME_MEETING_CELLS = 6
# Two ships that meet have changed each other within this long of the last look that saw both.
_MEETING_GENERATIONS = 2 * TRACE_STEP_GENERATIONS
# Flights along one line are drawn as one if the gap between them takes less than this to fly.
_MAX_GAP_GENERATIONS = 4 * TRACE_STEP_GENERATIONS


class Lane(NamedTuple):
    """A ship's flight from one generation to another; if `last` is None, for ever."""

    ship: Signal
    first: int
    last: int | None


class Stretch(NamedTuple):
    """A part of a line that ships fly along. Its ends are where one of them is at two times; `last` may be infinite."""

    ship: Signal
    first: float
    last: float


class Meeting(NamedTuple):
    """Where and when two ships run into each other."""

    x: float
    y: float
    generation: int


def stretches_of(lanes: list[Lane]) -> list[Stretch]:
    """The lines that the flights make. The ships of a stream share one."""
    leaders: dict[LaneKey, Signal] = {}
    flights: dict[Signal, list[tuple[float, float]]] = defaultdict(list)
    for ship, first, last in lanes:
        leader = leaders.setdefault(ship.lane, ship)
        lead = leader.time_of_passing(ship.middle())
        flights[leader].append((first + lead, math.inf if last is None else last + lead))
    stretches: list[Stretch] = []
    for leader, own in flights.items():
        for begins, ends in sorted(own):
            if stretches and stretches[-1].ship == leader and begins <= stretches[-1].last + _MAX_GAP_GENERATIONS:
                stretches[-1] = stretches[-1]._replace(last=max(stretches[-1].last, ends))
            else:
                stretches.append(Stretch(leader, begins, ends))
    return stretches


def find_meetings(lanes: list[Lane], object_cells: Ints, rule: Rule, progress: Progress) -> list[Meeting]:
    """Where two ships run into each other. Those that end near one of the `object_cells` have met that."""
    meetings: list[Meeting] = []
    for one, other in _ending_together(lanes):
        progress.check()
        earlier, later = sorted((one.last or 0, other.last or 0))
        # They meet some time between the last look that saw them and the next.
        generation = later + TRACE_STEP_GENERATIONS // 2
        here = one.ship.middle(generation)
        there = other.ship.middle(generation)
        place = (here[0] + there[0]) / 2, (here[1] + there[1]) / 2
        if math.dist(here, there) > _MEETING_CELLS or _is_among(place, meetings):
            continue
        is_at_object = (np.abs(object_cells - place).max(axis=1) <= _MEETING_CELLS).any()
        if not is_at_object and _collide(one.ship, other.ship, earlier, rule):
            meetings.append(Meeting(*place, generation))
    return meetings


def _is_among(place: Point, meetings: list[Meeting]) -> bool:
    return any(math.dist(place, (known.x, known.y)) <= _SAME_MEETING_CELLS for known in meetings)


def _ending_together(lanes: list[Lane]) -> Iterator[tuple[Lane, Lane]]:
    """The pairs of flights that go different ways, and end within a look and not far from each other."""
    by_end: dict[int, list[Lane]] = defaultdict(list)
    for lane in lanes:
        if lane.last is not None:
            by_end[lane.last].append(lane)
    for end, ending in sorted(by_end.items()):
        both = [*ending, *by_end.get(end + TRACE_STEP_GENERATIONS, ())]
        places = np.array([lane.ship.middle(end + TRACE_STEP_GENERATIONS) for lane in both])
        for index, lane in enumerate(ending):
            distances = np.abs(places[index + 1 :] - places[index]).max(axis=1)
            near = (both[index + 1 + each] for each in np.flatnonzero(distances <= 2 * _MEETING_CELLS).tolist())
            yield from ((lane, other) for other in near if other.ship.move != lane.ship.move)


def _collide(one: Signal, other: Signal, generation: int, rule: Rule) -> bool:
    """Whether two ships, with nothing else about, change each other soon after that generation."""

    def cells_at(time: int) -> Ints:
        return np.concatenate([one.cells(time), other.cells(time)])

    arena = Arena(box_of(cells_at(generation)).grown(2 * _MEETING_GENERATIONS), rule)
    bits = arena.bits_of(cells_at(generation))
    for _ in range(_MEETING_GENERATIONS):
        bits = arena.step(bits)
    return bits != arena.bits_of(cells_at(generation + _MEETING_GENERATIONS))
