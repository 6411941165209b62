"""Pieces in their places, with the flights of the gliders between them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.tracks.clearance import ENDLESS, Obstacles, Outline
from lifelab.circuits.tracks.pieces import Piece, flown
from lifelab.core import Ints, Mask, Rect

# Gliders whose lanes are this many lanes apart, or more, pass each other at any timing.
_PASSING_LANES = 8


class Flight(NamedTuple):
    """A glider that flies from its anchor for so many periods. With arrays, that is many flights at once."""

    glider: Signal
    length: Ints | int
    # How far the flight is moved from the glider's anchor.
    offset: Ints = np.zeros(2, np.int64)

    @property
    def start(self) -> Ints:
        return self.offset + np.array([self.glider.x, self.glider.y])

    def without_end(self) -> Flight:
        return self._replace(length=self.length + ENDLESS)

    def from_afar(self) -> Flight:
        return self._replace(glider=flown(self.glider, -ENDLESS), length=self.length + ENDLESS)

    def meets(self, obstacles: Obstacles) -> Mask:
        return obstacles.block(self.glider, self.start, self.length)

    def meets_piece(self, piece: Piece, offset: Ints | int = 0) -> Mask:
        """Whether it comes near anything that the piece ever covers."""
        return self._meets_outline(piece.outline, offset + np.array([piece.x, piece.y]))

    def meets_scaffold(self, piece: Piece, offset: Ints | int = 0) -> Mask:
        return self._meets_outline(piece.scaffold_outline, offset + np.array([piece.x, piece.y]))

    def _meets_outline(self, outline: Outline, place: Ints) -> Mask:
        return outline.as_obstacles.block(self.glider, self.start - place, self.length)

    def crosses(self, other: Flight) -> Mask:
        """Whether gliders on the two could meet at some timing."""
        low, high = self._diagonal_box()
        other_low, other_high = other._diagonal_box()
        gaps = np.maximum(low - other_high, other_low - high)
        return np.asarray((gaps < _PASSING_LANES).all(axis=-1))

    def _diagonal_box(self) -> tuple[Ints, Ints]:
        """The least and the greatest (x + y, x - y) of the glider's middle."""
        to_diagonals = np.array([[1, 1], [1, -1]])
        middle = np.rint(np.array(self.glider.middle(self.glider.birth)) @ to_diagonals).astype(np.int64)
        first = self.offset @ to_diagonals + middle
        last = first + np.multiply.outer(self.length, self.glider.move @ to_diagonals)
        return np.minimum(first, last), np.maximum(first, last)


class Track(NamedTuple):
    """The pieces stand in the order in which the signal meets them."""

    pieces: tuple[Piece, ...]
    flights: tuple[Flight, ...] = ()
    # What stops the gliders that escape from the pieces.
    eaters: tuple[Piece, ...] = ()

    @property
    def all_pieces(self) -> tuple[Piece, ...]:
        return *self.pieces, *self.eaters

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(piece.part.name for piece in self.all_pieces)

    @property
    def end(self) -> int:
        """The generation by which one signal has been through it all."""
        return max((piece.end for piece in self.all_pieces), default=0)

    @property
    def box(self) -> Rect | None:
        return Rect.around(piece.box for piece in self.all_pieces)
