"""A track whose pieces are chosen, and the lengths that its flights can have.

Making a flight one cell longer moves all that follows it by a cell along its lane, and by four generations. So the goal
fixes three sums of the lengths: in x, in y and in time. Any time that the direct way does not take is used up by
*detours*: a track that flies both ways along a diagonal can go further out, and as much further back.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal
from lifelab.circuits.tracks.pieces import Piece, is_glider
from lifelab.core import Cell, Ints

# Where any time will do, a detour is drawn from a range of at least this many cells.
MIN_DETOUR_RANGE_CELLS = 8
# A detour of one cell is flown out and back.
DETOUR_GENERATIONS_PER_CELL = 2 * GLIDER_GENERATIONS_PER_CELL
# One way along each of the two diagonals.
_DIAGONALS = ((1, 1), (1, -1))


class FlightTotal(NamedTuple):
    """How far, and how long, a track's gliders must fly in all. Without `generations`, any time will do."""

    x: int
    y: int
    generations: int | None

    @property
    def direct_lengths(self) -> dict[Cell, int]:
        """The cells to be flown in each heading, if there is no detour."""
        lengths = {}
        for dx, dy in _DIAGONALS:
            net = (self.x * dx + self.y * dy) // 2
            lengths[dx, dy] = max(net, 0)
            lengths[-dx, -dy] = max(-net, 0)
        return lengths

    @property
    def spare_generations(self) -> int | None:
        """The time that detours must take."""
        if self.generations is None:
            return None
        return self.generations - GLIDER_GENERATIONS_PER_CELL * max(abs(self.x), abs(self.y))

    def can_be_flown(self, headings: frozenset[Cell]) -> bool:
        """Whether flights with those headings can add up to it."""
        spare = self.spare_generations or 0
        if spare < 0 or (spare > 0 and not _two_way_diagonals(headings)):
            return False
        return all(heading in headings for heading, length in self.direct_lengths.items() if length)


class SketchedFlight(NamedTuple):
    """A flight with no length yet. It lies after that many of the track's pieces."""

    glider: Signal
    pieces_before: int


@dataclass(frozen=True, eq=False)
class Sketch:
    """Pieces that each stand right at the output of the one before. In a loop, the last flight leads to the first."""

    start: Signal
    pieces: tuple[Piece, ...]
    total: FlightTotal
    is_loop: bool = False

    @cached_property
    def flights(self) -> list[SketchedFlight]:
        """There is one wherever the signal is a glider. A loop's start is its last piece's output, and counts once."""
        signals = [] if self.is_loop else [(0, self.start)]
        signals += enumerate((piece.output for piece in self.pieces), start=1)
        return [SketchedFlight(signal, pieces_before) for pieces_before, signal in signals if is_glider(signal)]

    @cached_property
    def flights_before(self) -> list[int]:
        """For each piece, how many flights come before it."""
        return [sum(flight.pieces_before <= index for flight in self.flights) for index in range(len(self.pieces))]

    @cached_property
    def headings(self) -> list[Cell]:
        """That of each flight."""
        return [flight.glider.move for flight in self.flights]

    @property
    def can_be_flown(self) -> bool:
        return self.total.can_be_flown(frozenset(self.headings))

    def is_way_in(self, number: int) -> bool:
        """Whether the flight of that number brings the signal to an open track."""
        return self.flights[number].pieces_before == 0

    def is_way_out(self, number: int) -> bool:
        """Whether the flight of that number takes the signal from an open track to its goal."""
        return self.flights[number].pieces_before == len(self.pieces) and not self.is_loop

    def ends_of(self, number: int) -> set[int]:
        """The indices of the pieces that give and take the glider of a flight."""
        pieces_before = self.flights[number].pieces_before
        taker = pieces_before % len(self.pieces) if self.is_loop else pieces_before
        return {pieces_before - 1, taker}

    def random_lengths(self, count: int, random: np.random.Generator, max_detour: int) -> Ints:
        """Up to so many different rows, each with a length for each flight. Each row adds up to the `total`."""
        totals = {heading: np.full(count, length) for heading, length in self.total.direct_lengths.items()}
        diagonals = _two_way_diagonals(frozenset(self.headings))
        detours = self._random_detours(count, len(diagonals), random, max_detour)
        for (dx, dy), detour in zip(diagonals, detours.T, strict=True):
            totals[dx, dy] += detour
            totals[-dx, -dy] += detour
        lengths = np.zeros((count, len(self.flights)), np.int64)
        for heading in dict.fromkeys(self.headings):
            numbers = [number for number, each in enumerate(self.headings) if each == heading]
            lengths[:, numbers] = _shared_out(totals[heading], len(numbers), random)
        # Equal rows are told by a random hash, which is far quicker than comparing them.
        _, distinct_rows = np.unique(lengths @ random.integers(1 << 40, size=len(self.flights)), return_index=True)
        return lengths[distinct_rows]

    def _random_detours(self, count: int, diagonal_count: int, random: np.random.Generator, max_detour: int) -> Ints:
        """So many rows, each with a detour in cells for each diagonal. `max_detour` holds only if any time will do."""
        spare = self.total.spare_generations
        if spare is not None:
            return _shared_out(np.full(count, spare // DETOUR_GENERATIONS_PER_CELL), diagonal_count, random)
        # Short detours give small tracks, so most rows draw from a short range.
        ranges = np.geomspace(MIN_DETOUR_RANGE_CELLS, max_detour, count).astype(np.int64)
        return random.integers(0, ranges[:, None], (count, diagonal_count))


def _two_way_diagonals(headings: frozenset[Cell]) -> list[Cell]:
    return [(dx, dy) for dx, dy in _DIAGONALS if {(dx, dy), (-dx, -dy)} <= headings]


def _shared_out(totals: Ints, shares: int, random: np.random.Generator) -> Ints:
    """A row for each total, of so many numbers that add up to it."""
    if not shares:
        return np.zeros((len(totals), 0), np.int64)
    cuts = np.sort(random.integers(0, totals[:, None] + 1, (len(totals), shares - 1)), axis=1)
    return np.diff(cuts, axis=1, prepend=0, append=totals[:, None])
