"""The parts that a track may be built from, turned so that they take any given signal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lifelab.analysis.objects.signals import Signal, SignalKind
from lifelab.circuits.tracks.measured import MeasuredPart
from lifelab.circuits.tracks.pieces import Piece, is_glider
from lifelab.core import ORIENTATIONS, Orientation

_MAX_REMEMBERED_MOVES = 4096


class Move(NamedTuple):
    """A piece that takes a signal anchored at (0, 0) in generation 0, and the signal that it gives."""

    piece: Piece
    output: Signal
    cost: int

    def after(self, signal: Signal) -> Piece:
        return self.piece.moved(signal.x, signal.y, signal.birth)


def pieces_taking(piece: Piece, signal: Signal) -> Iterator[Piece]:
    """The piece, put right at a signal's anchor. A glider is its own mirror image, so it has two such places."""
    for orientation in ORIENTATIONS:
        turned = piece.placed(orientation, 0, 0, 0)
        taken = turned.input
        if taken.orientation == signal.orientation:
            yield turned.moved_by(taken, signal)


@lru_cache(maxsize=_MAX_REMEMBERED_MOVES)
def _moves_of(piece: Piece, orientation: Orientation) -> list[Move]:
    at_origin = Signal(piece.part.input.kind, orientation, 0, 0, 0)
    return [Move(each, each.output, each.cost) for each in pieces_taking(piece, at_origin)]


class Kit:
    """Parts that give one signal for each that they take, and besides that only gliders."""

    def __init__(self, parts: Iterable[MeasuredPart]) -> None:
        self._by_input: dict[SignalKind, list[Piece]] = defaultdict(list)
        self._moves: dict[tuple[SignalKind, Orientation], list[Move]] = {}
        for part in parts:
            for exit in range(len(part.outputs)):
                piece = Piece.alone(part, exit)
                if part.every == 1 and all(map(is_glider, piece.strays)):
                    self._by_input[part.input.kind].append(piece)

    def moves_from(self, signal: Signal) -> list[Move]:
        """They depend only on the signal's kind and orientation."""
        key = signal.kind, signal.orientation
        if key not in self._moves:
            pieces = self._by_input[signal.kind]
            self._moves[key] = [move for piece in pieces for move in _moves_of(piece, signal.orientation)]
        return self._moves[key]

    def pieces_after(self, signal: Signal) -> list[Piece]:
        return [move.after(signal) for move in self.moves_from(signal)]
