"""Where the pieces of a sketched track go. A *layout* gives each of its flights a length.

Many layouts are drawn at random, and those are kept in which nothing is in anything's way. They are tested all at once.

An open track must work whenever its signals come, so no two of its pieces and flights may share any room. In a loop the
timing is fixed. There only the scaffolds are kept clear, and the engine tells whether two signals meet.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL
from lifelab.circuits.tracks.clearance import Obstacles, clashing_offsets
from lifelab.circuits.tracks.sketch import MIN_DETOUR_RANGE_CELLS, Sketch
from lifelab.circuits.tracks.track import Flight, Track
from lifelab.core import Ints, Mask


class Surroundings(NamedTuple):
    """What a track must avoid."""

    # The cells that are always there. The ways in and out are given, and need only miss these.
    fixed: Obstacles
    # Also those that other things pass over.
    busy: Obstacles


@dataclass(frozen=True, eq=False)
class Layouts:
    """Ways to lay out one sketch. Each is a row of `lengths`, which has a column for each flight."""

    sketch: Sketch
    lengths: Ints
    # Indexed [n, row, x or y]: how far the first n flights move whatever follows them.
    offsets: Ints

    @classmethod
    def of(cls, sketch: Sketch, lengths: Ints) -> Layouts:
        flown = np.cumsum(lengths.T[:, :, None] * np.array(sketch.headings)[:, None], axis=0)
        return cls(sketch, lengths, np.concatenate([np.zeros_like(flown[:1]), flown]))

    @classmethod
    def drawn(
        cls, sketch: Sketch, count: int, random: np.random.Generator, max_detour: int = MIN_DETOUR_RANGE_CELLS
    ) -> Layouts:
        """Up to so many random ones. If any time will do, no detour is longer than `max_detour` cells."""
        return cls.of(sketch, sketch.random_lengths(count, random, max_detour))

    def __len__(self) -> int:
        return len(self.lengths)

    def only(self, rows: Mask | Ints) -> Layouts:
        return Layouts(self.sketch, self.lengths[rows], self.offsets[:, rows])

    @property
    def generations(self) -> Ints:
        """For each, how long its flights take."""
        return GLIDER_GENERATIONS_PER_CELL * self.lengths.sum(axis=1)

    @property
    def areas(self) -> Ints:
        """For each, the area of the box round its pieces."""
        if not self.sketch.pieces:
            return np.zeros(len(self), np.int64)
        boxes = np.array([piece.box for piece in self.sketch.pieces])
        # These two are indexed [piece, row, x or y].
        starts = self.offsets[self.sketch.flights_before] + boxes[:, None, :2]
        ends = starts + boxes[:, None, 2:]
        return (ends.max(axis=0) - starts.min(axis=0)).prod(axis=1)

    def track(self, row: int) -> Track:
        """One of them, with each piece and flight in its place and time."""
        sketch = self.sketch
        lengths = self.lengths[row].tolist()

        def shift_after(flight_count: int) -> tuple[int, int, int]:
            x, y = self.offsets[flight_count, row].tolist()
            return x, y, GLIDER_GENERATIONS_PER_CELL * sum(lengths[:flight_count])

        pieces = zip(sketch.pieces, sketch.flights_before, strict=True)
        gliders = (flight.glider.moved(*shift_after(number)) for number, flight in enumerate(sketch.flights))
        return Track(
            pieces=tuple(piece.moved(*shift_after(flight_count)) for piece, flight_count in pieces),
            flights=tuple(map(Flight, gliders, lengths)),
        )

    def without_clashes(self, surroundings: Surroundings | None = None) -> Layouts:
        """Those in which nothing is in anything's way. Each test is made only on those that have passed so far."""
        layouts = self
        for test in _clash_tests(self.sketch, surroundings):
            if not layouts:
                break
            has_clash = test(layouts)
            if has_clash.any():
                layouts = layouts.only(~has_clash)
        return layouts

    def flight(self, number: int) -> Flight:
        """The flight of that number in every layout."""
        return Flight(self.sketch.flights[number].glider, self.lengths[:, number], self.offsets[number])

    def whole_lane(self, number: int) -> Flight:
        """The same, but the way in comes from afar and the way out never ends."""
        flight = self.flight(number)
        if self.sketch.is_way_in(number):
            flight = flight.from_afar()
        if self.sketch.is_way_out(number):
            flight = flight.without_end()
        return flight

    def offset_of(self, piece: int) -> Ints:
        """For each layout, how far it moves the piece of that index."""
        return self.offsets[self.sketch.flights_before[piece]]


# It tells which of some layouts have one particular clash.
_ClashTest = Callable[[Layouts], Mask]


def _clash_tests(sketch: Sketch, surroundings: Surroundings | None) -> Iterator[_ClashTest]:
    """One for each two things that a layout can bring together."""
    pieces = range(len(sketch.pieces))
    flights = range(len(sketch.flights))
    # Near neighbours clash most often, so they come first.
    for one, other in sorted(combinations(pieces, 2), key=lambda pair: pair[1] - pair[0]):
        has_flight_between = sketch.flights_before[one] != sketch.flights_before[other]
        if has_flight_between:
            yield partial(_pieces_clash, one, other)
    for flight in flights:
        for piece in set(pieces) - sketch.ends_of(flight):
            yield partial(_flight_meets_piece, flight, piece)
        if surroundings:
            yield partial(_flight_meets_surroundings, flight, surroundings)
    if sketch.is_loop:
        return
    for one, other in combinations(flights, 2):
        # The lanes into and out of one piece may cross, and its repeat time allows for that.
        if sketch.ends_of(one).isdisjoint(sketch.ends_of(other)):
            yield partial(_flights_cross, one, other)


def _pieces_clash(one: int, other: int, layouts: Layouts) -> Mask:
    first = layouts.sketch.pieces[one]
    second = layouts.sketch.pieces[other]
    offsets = layouts.offset_of(other) - layouts.offset_of(one) + np.array([second.x - first.x, second.y - first.y])
    if not layouts.sketch.is_loop:
        return clashing_offsets(first.outline, second.outline).holds(offsets)
    disturbs_first = clashing_offsets(first.scaffold_outline, second.outline).holds(offsets)
    disturbs_second = clashing_offsets(first.outline, second.scaffold_outline).holds(offsets)
    return disturbs_first | disturbs_second


def _flight_meets_piece(flight: int, piece: int, layouts: Layouts) -> Mask:
    lane = layouts.whole_lane(flight)
    meets = lane.meets_scaffold if layouts.sketch.is_loop else lane.meets_piece
    return meets(layouts.sketch.pieces[piece], layouts.offset_of(piece))


def _flight_meets_surroundings(flight: int, surroundings: Surroundings, layouts: Layouts) -> Mask:
    is_given = layouts.sketch.is_way_in(flight) or layouts.sketch.is_way_out(flight)
    return layouts.flight(flight).meets(surroundings.fixed if is_given else surroundings.busy)


def _flights_cross(one: int, other: int, layouts: Layouts) -> Mask:
    # The user has chosen the lanes in and out, so those two may cross beyond the track's own flights.
    if layouts.sketch.is_way_in(one) and layouts.sketch.is_way_out(other):
        return layouts.flight(one).crosses(layouts.flight(other))
    return layouts.whole_lane(one).crosses(layouts.whole_lane(other))
