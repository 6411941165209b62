"""Putting an eater in the way of each glider that escapes from a track."""

from collections.abc import Iterator, Sequence

import numpy as np

from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.tracks.clearance import Obstacles
from lifelab.circuits.tracks.kit import pieces_taking
from lifelab.circuits.tracks.library import EATER, library_parts
from lifelab.circuits.tracks.pieces import Piece
from lifelab.circuits.tracks.track import Flight, Track
from lifelab.core import Mask

# How far a stray glider may fly to its eater, in cells.
_MAX_FLIGHT_CELLS = 100


def with_eaters(track: Track, obstacles: Obstacles, spared: Signal | None = None) -> Track | None:
    """The track with its strays eaten as soon as can be; None if there is no room.

    A gun's output is `spared`. Since a gun's timing is fixed, its strays may cross its lanes, as no others may.
    """
    flights = list(track.flights)
    not_to_cross = () if spared else track.flights
    if spared:
        flights.append(Flight(spared, 0).without_end())
    eaters: list[Piece] = []
    for index, stray in strays_of(track):
        if stray == spared:
            continue
        flight = Flight(stray, np.arange(_MAX_FLIGHT_CELLS))
        is_blocked = flight.meets(obstacles)
        for piece in [*pieces_in_the_way(track, index), *eaters]:
            is_blocked |= flight.meets_piece(piece)
        for other in not_to_cross:
            is_blocked |= flight.crosses(other)
        found = _nearest_eater(stray, ~is_blocked, [*track.pieces, *eaters], flights, obstacles)
        if not found:
            return None
        eater, length = found
        eaters.append(eater)
        flights.append(Flight(stray, length))
    return track._replace(eaters=tuple(eaters))


def strays_of(track: Track) -> Iterator[tuple[int, Signal]]:
    """Each glider that escapes, after the index of the piece that it comes from."""
    for index, piece in enumerate(track.pieces):
        for stray in piece.strays:
            yield index, stray


def pieces_in_the_way(track: Track, index: int) -> list[Piece]:
    """Those that a stray of that piece has not been seen to pass. The joints to its neighbours have been run."""
    pieces = track.pieces
    passed = {index}
    if not pieces[index].input.is_ship:
        passed.add(index - 1)
    if not pieces[index].output.is_ship:
        passed.add(index + 1)
    return [piece for other, piece in enumerate(pieces) if other not in passed]


def _nearest_eater(
    glider: Signal, is_reached: Mask, pieces: Sequence[Piece], flights: Sequence[Flight], obstacles: Obstacles
) -> tuple[Piece, int] | None:
    """The eater, and how far the glider flies to it."""
    eaters = list(pieces_taking(Piece.alone(library_parts()[EATER], None), glider))
    for length, eater in along_lane(glider, np.flatnonzero(is_reached).tolist(), eaters, pieces, flights):
        if not obstacles.touch(eater.footprint):
            return eater, length
    return None


def along_lane(
    glider: Signal, lengths: Sequence[int], takers: Sequence[Piece], pieces: Sequence[Piece], flights: Sequence[Flight]
) -> Iterator[tuple[int, Piece]]:
    """The pieces that take a glider at its anchor, moved down its lane to where they are clear of all else."""
    dx, dy = glider.move
    for length in lengths:
        for taker in takers:
            moved = taker.moved(length * dx, length * dy, length * glider.period)
            with_margin = moved.outline.with_margin
            if any(with_margin.overlaps(piece.outline, piece.x - moved.x, piece.y - moved.y) for piece in pieces):
                continue
            if not any(flight.meets_piece(moved) for flight in flights):
                yield length, moved
