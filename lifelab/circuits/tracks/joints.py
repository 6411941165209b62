"""Whether one conduit can follow another.

Only a run can tell. A Herschel sends a glider back into the conduit that made it, which may need that glider, eat it,
let it through or be wrecked by it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.clearance import around_scaffold
from lifelab.circuits.tracks.measured import MeasuredPart
from lifelab.circuits.tracks.pieces import Chain, Piece, cells_of
from lifelab.core import Ints, Orientation, QuadTree

# By this long after both parts are done, any glider has hit what it is going to hit.
_FLIGHT_GENERATIONS = 500

_JointKey = tuple[MeasuredPart, int | None, MeasuredPart, int | None, Orientation]


class Joints:
    """Runs each pair of parts once."""

    def __init__(self, run: CircuitRun) -> None:
        self._run = run
        # The outputs that escape from the second part; None if the pair does not work.
        self._known: dict[_JointKey, tuple[int, ...] | None] = {}

    def fitted(self, before: Piece, piece: Piece) -> list[Piece]:
        """The variants of a piece that work after another, the cheapest first."""
        working = []
        for variant in variants_of(piece):
            turn = variant.orientation.then(before.orientation.inverse)
            key = before.part, before.exit, variant.part, variant.exit, turn
            if key not in self._known:
                self._known[key] = self._escaping(before, variant)
            if (escaping := self._known[key]) is not None:
                working.append(variant._replace(escaping=escaping))
        return sorted(working, key=lambda each: each.cost)

    def chains(self, first: Piece, others: Sequence[Piece]) -> Iterator[Chain]:
        """Each choice of variants for the others with which every joint works, the cheap ones first."""
        if not others:
            yield (first,)
            return
        for second in self.fitted(first, others[0]):
            for rest in self.chains(second, others[1:]):
                yield (first, *rest)

    def _escaping(self, before: Piece, piece: Piece) -> tuple[int, ...] | None:
        if _lies_beside(before, piece):
            return None
        run = self._run
        pair = before, piece
        start = before.entry_generation
        run.start(QuadTree.from_cells(np.concatenate([cells_of(pair, start), before.entry])), start)
        end = max(before.end, piece.end) + _FLIGHT_GENERATIONS
        ships = Piece.alone(before.part, before.exit).escaping
        expected = [cells_of(pair, end), *(before.anchor_of(index).cells(end) for index in ships)]
        if piece.output.is_ship:
            expected.append(piece.output.cells(end))
        else:
            removal = piece.removal
            run.advance_to(removal.taken)
            if not run.take(removal.cells):
                return None
        run.advance_to(end)
        found = _as_set(run.alive.cells())
        strays = {index: piece.anchor_of(index).cells(end) for index in piece.escaping}
        escaping = tuple(index for index, cells in strays.items() if _as_set(cells) <= found)
        expected += [strays[index] for index in escaping]
        return escaping if found == _as_set(np.concatenate(expected)) else None


def variants_of(piece: Piece) -> list[Piece]:
    """The piece as it is, and without the eater that it can spare."""
    return [piece, piece.as_variant(piece.part.bare)] if piece.part.bare else [piece]


def barest(piece: Piece) -> Piece:
    return variants_of(piece)[-1]


def is_in_the_way(one: Piece, other: Piece) -> bool:
    """Whether the scaffold of either lies where the other needs room. Neighbours in a chain are not judged so."""
    dx = other.x - one.x
    dy = other.y - one.y
    if around_scaffold(one.part, one.orientation).overlaps(other.outline, dx, dy):
        return True
    return one.outline.overlaps(around_scaffold(other.part, other.orientation), dx, dy)


def _lies_beside(one: Piece, other: Piece) -> bool:
    cells = other.cells(0) - np.array([one.x, one.y])
    return bool(around_scaffold(one.part, one.orientation).holds(cells).any())


def _as_set(cells: Ints) -> set[tuple[int, ...]]:
    return set(map(tuple, cells.tolist()))
