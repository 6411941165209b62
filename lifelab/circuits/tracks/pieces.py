"""A part in its place in a track.

A signal is here always described in one way, its *anchor*, so that two can be compared by their numbers. A ship's
anchor also marks a point of its flight: where it is in the generation of its `birth`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, distinct
from lifelab.analysis.objects.signals import GLIDER, Signal, SignalKind
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.tracks.clearance import Outline, footprint_of, scaffold_outline_of
from lifelab.circuits.tracks.measured import EATER_CELLS, MeasuredPart
from lifelab.core import IDENTITY, Ints, Orientation, Rect


def is_glider(signal: Signal) -> bool:
    return signal.kind.name == GLIDER


def flown(ship: Signal, periods: int) -> Signal:
    """The same ship, anchored that many periods further on."""
    dx, dy = ship.move
    return ship.moved(periods * dx, periods * dy, periods * ship.period)


def anchor_before(signal: Signal, generation: int) -> Signal:
    """Of a ship, the last anchor up to that generation. An active object has only one."""
    signal = signal.in_usual_form
    anchor = _anchor_at_origin(signal.kind, signal.orientation).moved(signal.x, signal.y, signal.birth)
    return flown(anchor, (generation - anchor.birth) // anchor.period) if anchor.is_ship else anchor


def anchor_after(signal: Signal, generation: int) -> Signal:
    """Of a ship, the first anchor from that generation on."""
    return anchor_before(signal, generation + signal.period - 1)


@cache
def _anchor_at_origin(kind: SignalKind, orientation: Orientation) -> Signal:
    return Signal(kind, orientation, 0, 0, 0).normalised


class Piece(NamedTuple):
    """A part that is turned, then moved by (x, y) and delayed."""

    part: MeasuredPart
    # Which of its outputs the track goes on with; None for an eater.
    exit: int | None
    # Those of its other outputs that escape. They are gliders.
    escaping: tuple[int, ...] = ()
    orientation: Orientation = IDENTITY
    x: int = 0
    y: int = 0
    delay: int = 0

    @classmethod
    def alone(cls, part: MeasuredPart, exit: int | None) -> Piece:
        """As it was drawn, with no neighbour to stop any of its outputs."""
        return cls(part, exit, tuple(index for index in range(len(part.outputs)) if index != exit))

    def as_variant(self, part: MeasuredPart) -> Piece:
        """With or without the eater that its part can spare."""
        return self._replace(part=part, escaping=Piece.alone(part, self.exit).escaping)

    def placed(self, orientation: Orientation, dx: int, dy: int, delay: int) -> Piece:
        x, y = orientation.of_cell(self.x, self.y)
        turned = self.orientation.then(orientation)
        return Piece(self.part, self.exit, self.escaping, turned, x + dx, y + dy, self.delay + delay)

    def moved(self, dx: int, dy: int, delay: int) -> Piece:
        return Piece(
            self.part, self.exit, self.escaping, self.orientation, self.x + dx, self.y + dy, self.delay + delay
        )

    def moved_by(self, signal: Signal, to: Signal) -> Piece:
        """Moved and delayed as much as brings one anchor to another."""
        return self.moved(to.x - signal.x, to.y - signal.y, to.birth - signal.birth)

    @property
    def input(self) -> Signal:
        """Anchored where it meets the part."""
        signal = self.part.input.placed(self.orientation, self.x, self.y, self.delay)
        return anchor_after(signal, self.entry_generation)

    @property
    def output(self) -> Signal:
        """Anchored where it leaves the part."""
        assert self.exit is not None
        return self.anchor_of(self.exit)

    @property
    def strays(self) -> list[Signal]:
        return [self.anchor_of(index) for index in self.escaping]

    def anchor_of(self, index: int) -> Signal:
        output = self.part.outputs[index]
        signal = output.signal.placed(self.orientation, self.x, self.y, self.delay)
        return anchor_before(signal, output.since + self.delay)

    @property
    def removal(self) -> Removal:
        """When and how its output can be taken away, so that the part recovers."""
        assert self.exit is not None
        return self.part.outputs[self.exit].placed(self.orientation, self.x, self.y, self.delay)

    @property
    def entry(self) -> Ints:
        return self._in_place(self.part.entry)

    @property
    def entry_generation(self) -> int:
        return self.part.entry_generation + self.delay

    @property
    def end(self) -> int:
        return self.part.end + self.delay

    @property
    def cost(self) -> int:
        """Its cells, with those of an eater for each glider that escapes."""
        return self.part.population + EATER_CELLS * len(self.escaping)

    @property
    def outline(self) -> Outline:
        """Its footprint, turned but not yet moved."""
        return footprint_of(self.part, self.orientation)

    @property
    def scaffold_outline(self) -> Outline:
        return scaffold_outline_of(self.part, self.orientation)

    @property
    def footprint(self) -> Ints:
        return self._in_place(self.part.footprint)

    @property
    def box(self) -> Rect:
        return self.outline.box.shifted(self.x, self.y)

    def cells(self, generation: int) -> Ints:
        """Its scaffold, as it is if no signal comes."""
        return self._in_place(self.part.scaffold.at(generation - self.delay))

    def _in_place(self, cells: Ints) -> Ints:
        return self.orientation.of_cells(cells) + np.array([self.x, self.y])


# Pieces of which each takes the output of the one before.
Chain = tuple[Piece, ...]


def cells_of(pieces: Iterable[Piece], generation: int) -> Ints:
    return np.concatenate([NO_CELLS, *(piece.cells(generation) for piece in pieces)])


def period_of(pieces: Iterable[Piece]) -> int:
    """The period of their scaffolds together."""
    return math.lcm(*(piece.part.scaffold.period for piece in pieces))


def scaffold_of(pieces: Sequence[Piece]) -> Cycle:
    return Cycle(tuple(distinct(cells_of(pieces, time)) for time in range(period_of(pieces))), (0, 0))
