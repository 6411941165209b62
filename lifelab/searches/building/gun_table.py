"""The smallest loop for a gun of each period to 1,000 that `scripts/find_guns.py` has found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np

from lifelab.circuits.tracks.layout import Layouts
from lifelab.circuits.tracks.library import library_parts
from lifelab.circuits.tracks.pieces import Piece
from lifelab.circuits.tracks.track import Track
from lifelab.core import ORIENTATIONS
from lifelab.searches.building.loops import loop_sketch
from lifelab.storage.folders import PATTERNS

GUN_LOOPS_PATH = PATTERNS / "gun-loops.jsonl"
MAX_TABLED_PERIOD = 1000


class _StoredPiece(NamedTuple):
    """Its place follows from the piece before it. The other fields are those of a `Piece`."""

    name: str
    is_bare: bool
    exit: int | None
    escaping: tuple[int, ...]
    # Its place in ORIENTATIONS.
    orientation: int


class GunLoop(NamedTuple):
    """A loop in which so many signals follow each other at the gap `period`."""

    period: int
    signals: int
    stored_pieces: tuple[_StoredPiece, ...]
    # Of each flight, in cells.
    lengths: tuple[int, ...]

    @classmethod
    def of(cls, period: int, signals: int, track: Track) -> GunLoop:
        pieces = (
            _StoredPiece(
                name=piece.part.name,
                is_bare=piece.part is not library_parts()[piece.part.name],
                exit=piece.exit,
                escaping=piece.escaping,
                orientation=ORIENTATIONS.index(piece.orientation),
            )
            for piece in track.pieces
        )
        return cls(period, signals, tuple(pieces), tuple(int(flight.length) for flight in track.flights))

    def pieces(self) -> Iterator[Piece]:
        """With flights of no length."""
        signal = None
        for name, is_bare, exit, escaping, orientation in self.stored_pieces:
            part = library_parts()[name]
            piece = Piece(part.bare if part.bare and is_bare else part, exit, escaping, ORIENTATIONS[orientation])
            if signal:
                piece = piece.moved_by(piece.input, signal)
            signal = piece.output
            yield piece

    @property
    def track(self) -> Track:
        sketch = loop_sketch(list(self.pieces()), self.period * self.signals)
        return Layouts.of(sketch, np.array([self.lengths])).track(0)


@cache
def gun_loops() -> dict[int, GunLoop]:
    """By their periods. A period may lack one if a gun of a shorter period gives a smaller gun."""
    return {loop.period: loop for loop in msgspec.json.Decoder(GunLoop).decode_lines(GUN_LOOPS_PATH.read_bytes())}


def store_gun_loops(loops: Iterable[GunLoop]) -> None:
    GUN_LOOPS_PATH.write_bytes(msgspec.json.Encoder().encode_lines(sorted(loops)))
