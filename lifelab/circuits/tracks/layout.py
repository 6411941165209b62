"""Where the pieces of a track go, once their order is known.

All that is left to choose is the length of each flight. Making one a cell longer moves all that follows by a cell along
its lane, and by four generations. So the goal fixes three sums of the lengths, and the rest is free. Many sets of
lengths are drawn at once, and those are kept with which nothing is in anything's way.

An open track must work whenever its signals come, so no two of its stretches may share any room. In a loop the timing
is fixed. There only the scaffolds are kept clear, and the engine tells whether two signals meet.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal
from lifelab.circuits.tracks.clearance import Obstacles, clashing_offsets
from lifelab.circuits.tracks.pieces import Piece, is_glider
from lifelab.circuits.tracks.track import Flight, Track
from lifelab.core import Cell, Ints, Mask

# One way along each of the two diagonals.
_DIAGONALS = ((1, 1), (1, -1))
# A detour is drawn from a range of at least this many cells.
_MIN_DETOUR_RANGE_CELLS = 8


class Shortfall(NamedTuple):
    """How far, and how long, the flights of a track must be in all. Without `generations`, any time will do."""

    x: int
    y: int
    generations: int | None

    @property
    def direct(self) -> dict[Cell, int]:
        """The cells to be flown in each heading, if there is no detour."""
        lengths = {}
        for dx, dy in _DIAGONALS:
            net = (self.x * dx + self.y * dy) // 2
            lengths[dx, dy] = max(net, 0)
            lengths[-dx, -dy] = max(-net, 0)
        return lengths

    @property
    def spare_generations(self) -> int | None:
        """What is left after the direct flight. A detour takes that up, at eight generations for a cell."""
        if self.generations is None:
            return None
        return self.generations - GLIDER_GENERATIONS_PER_CELL * max(abs(self.x), abs(self.y))

    def can_be_flown(self, headings: frozenset[Cell]) -> bool:
        spare = self.spare_generations
        if spare and (spare < 0 or not _two_way_diagonals(headings)):
            return False
        return all(heading in headings for heading, length in self.direct.items() if length)


def _two_way_diagonals(headings: frozenset[Cell]) -> list[Cell]:
    return [(dx, dy) for dx, dy in _DIAGONALS if {(dx, dy), (-dx, -dy)} <= headings]


class Surroundings(NamedTuple):
    """What a track must avoid."""

    # The cells that are always there. The first and the last lane are given, and need only miss these.
    fixed: Obstacles
    # Also those that other things pass over.
    busy: Obstacles


@dataclass(frozen=True, eq=False)
class Sketch:
    """A track whose flights have no length yet. In a loop, the last flight leads to the first piece."""

    start: Signal
    pieces: tuple[Piece, ...]
    shortfall: Shortfall
    is_loop: bool = False

    @cached_property
    def gliders(self) -> dict[int, Signal]:
        """The glider of each flight, by the number of pieces before it."""
        signals = [self.start, *(piece.output for piece in self.pieces)]
        first = 1 if self.is_loop else 0
        return {index: signal for index, signal in enumerate(signals) if index >= first and is_glider(signal)}

    @cached_property
    def flights_before(self) -> list[int]:
        """For each piece, how many flights come before it."""
        return [sum(before <= index for before in self.gliders) for index in range(len(self.pieces))]

    @property
    def can_be_flown(self) -> bool:
        return self.shortfall.can_be_flown(frozenset(glider.move for glider in self.gliders.values()))

    def drawn(self, count: int, random: np.random.Generator, max_detour: int = _MIN_DETOUR_RANGE_CELLS) -> Layouts:
        """Up to so many layouts. If any time will do, no detour is longer than `max_detour` cells."""
        headings = [glider.move for glider in self.gliders.values()]
        totals = {heading: np.full(count, length) for heading, length in self.shortfall.direct.items()}
        two_way = _two_way_diagonals(frozenset(headings))
        spare = self.shortfall.spare_generations
        if spare is None:
            ranges = np.geomspace(_MIN_DETOUR_RANGE_CELLS, max_detour, count).astype(np.int64)
            detours = random.integers(0, ranges[:, None], (count, len(two_way)))
        else:
            detours = _shared_out(np.full(count, spare // (2 * GLIDER_GENERATIONS_PER_CELL)), len(two_way), random)
        for (dx, dy), detour in zip(two_way, detours.T, strict=True):
            totals[dx, dy] += detour
            totals[-dx, -dy] += detour
        lengths = np.zeros((count, len(headings)), np.int64)
        for heading in dict.fromkeys(headings):
            flights = [index for index, each in enumerate(headings) if each == heading]
            lengths[:, flights] = _shared_out(totals[heading], len(flights), random)
        # Equal rows are told by a random hash, which is far quicker than comparing them.
        _, distinct_rows = np.unique(lengths @ random.integers(1 << 40, size=len(headings)), return_index=True)
        return Layouts.of(self, lengths[distinct_rows])


def _shared_out(totals: Ints, shares: int, random: np.random.Generator) -> Ints:
    """A row for each total, of so many numbers that add up to it."""
    if not shares:
        return np.zeros((len(totals), 0), np.int64)
    cuts = np.sort(random.integers(0, totals[:, None] + 1, (len(totals), shares - 1)), axis=1)
    return np.diff(cuts, axis=1, prepend=0, append=totals[:, None])


@dataclass(frozen=True, eq=False)
class Layouts:
    """Ways to lay out one sketch: a row of `lengths` for each, with a column for each flight."""

    sketch: Sketch
    lengths: Ints
    # Indexed [n, layout]: how far the first n flights move what follows them.
    offsets: Ints

    @classmethod
    def of(cls, sketch: Sketch, lengths: Ints) -> Layouts:
        moves = np.array([glider.move for glider in sketch.gliders.values()])
        flown = np.cumsum(lengths.T[:, :, None] * moves[:, None], axis=0)
        return cls(sketch, lengths, np.concatenate([np.zeros_like(flown[:1]), flown]))

    def __len__(self) -> int:
        return len(self.lengths)

    def only(self, rows: Mask | Ints) -> Layouts:
        return Layouts(self.sketch, self.lengths[rows], self.offsets[:, rows])

    @property
    def generations(self) -> Ints:
        """How long the flights take."""
        return GLIDER_GENERATIONS_PER_CELL * self.lengths.sum(axis=1)

    @property
    def areas(self) -> Ints:
        """Of the box round the pieces."""
        if not self.sketch.pieces:
            return np.zeros(len(self), np.int64)
        boxes = np.array([piece.box for piece in self.sketch.pieces])
        corners = self.offsets[self.sketch.flights_before] + boxes[:, None, :2]
        sides = (corners + boxes[:, None, 2:]).max(axis=0) - corners.min(axis=0)
        return sides.prod(axis=1)

    def track(self, row: int) -> Track:
        sketch = self.sketch
        lengths = self.lengths[row].tolist()
        shifts = [
            (x, y, GLIDER_GENERATIONS_PER_CELL * sum(lengths[:flights]))
            for flights, (x, y) in enumerate(self.offsets[:, row].tolist())
        ]
        pieces = (piece.moved(*shifts[n]) for piece, n in zip(sketch.pieces, sketch.flights_before, strict=True))
        flights = (Flight(glider.moved(*shifts[n]), lengths[n]) for n, glider in enumerate(sketch.gliders.values()))
        return Track(tuple(pieces), tuple(flights))

    def clear(self, surroundings: Surroundings | None = None) -> Layouts:
        """Those in which nothing is in anything's way."""
        layouts = self
        for find_faults in _tests(self.sketch, surroundings):
            if not layouts:
                break
            if (is_faulty := find_faults(layouts)).any():
                layouts = layouts.only(~is_faulty)
        return layouts

    def flight(self, number: int) -> Flight:
        glider = list(self.sketch.gliders.values())[number]
        return Flight(glider, self.lengths[:, number], self.offsets[number])

    def whole_lane(self, number: int) -> Flight:
        """A flight, with the way on which a glider comes to an open track or leaves it."""
        flight = self.flight(number)
        pieces_before = list(self.sketch.gliders)[number]
        if pieces_before == 0:
            flight = flight.from_afar()
        if pieces_before == len(self.sketch.pieces) and not self.sketch.is_loop:
            flight = flight.without_end()
        return flight

    def offset_of(self, piece: int) -> Ints:
        return self.offsets[self.sketch.flights_before[piece]]


def _tests(sketch: Sketch, surroundings: Surroundings | None) -> Iterator[Callable[[Layouts], Mask]]:
    """Each tells which layouts have one fault. Pieces with no flight between them are not judged here."""
    count = len(sketch.pieces)
    flights = list(sketch.gliders)
    for one, other in sorted(combinations(range(count), 2), key=lambda pair: pair[1] - pair[0]):
        if sketch.flights_before[one] != sketch.flights_before[other]:
            yield partial(_pieces_clash, one, other)
    for number, pieces_before in enumerate(flights):
        for piece in set(range(count)) - _ends_of(sketch, pieces_before):
            yield partial(_flight_meets_piece, number, piece)
        if surroundings:
            is_given = pieces_before in (0, count)
            yield partial(_flight_meets, number, surroundings.fixed if is_given else surroundings.busy)
    if sketch.is_loop:
        return
    for one, other in combinations(range(len(flights)), 2):
        if _ends_of(sketch, flights[one]).isdisjoint(_ends_of(sketch, flights[other])):
            yield partial(_flights_cross, one, other, flights)


def _ends_of(sketch: Sketch, pieces_before: int) -> set[int]:
    """The pieces that give and take the glider of a flight."""
    taker = pieces_before % len(sketch.pieces) if sketch.is_loop else pieces_before
    return {pieces_before - 1, taker}


def _pieces_clash(one: int, other: int, layouts: Layouts) -> Mask:
    first = layouts.sketch.pieces[one]
    second = layouts.sketch.pieces[other]
    offsets = layouts.offset_of(other) - layouts.offset_of(one) + np.array([second.x - first.x, second.y - first.y])
    if not layouts.sketch.is_loop:
        return clashing_offsets(first.outline, second.outline).holds(offsets)
    disturbs_first = clashing_offsets(first.scaffold_outline, second.outline).holds(offsets)
    return disturbs_first | clashing_offsets(first.outline, second.scaffold_outline).holds(offsets)


def _flight_meets_piece(flight: int, piece: int, layouts: Layouts) -> Mask:
    lane = layouts.whole_lane(flight)
    meets = lane.meets_scaffold if layouts.sketch.is_loop else lane.meets_piece
    return meets(layouts.sketch.pieces[piece], layouts.offset_of(piece))


def _flight_meets(flight: int, obstacles: Obstacles, layouts: Layouts) -> Mask:
    return layouts.flight(flight).meets(obstacles)


def _flights_cross(one: int, other: int, flights: Sequence[int], layouts: Layouts) -> Mask:
    # Whether the ways in and out cross is no choice of the track's.
    if (flights[one], flights[other]) == (0, len(layouts.sketch.pieces)):
        return layouts.flight(one).crosses(layouts.flight(other))
    return layouts.whole_lane(one).crosses(layouts.whole_lane(other))
