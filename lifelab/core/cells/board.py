"""Cells with states.

A state is a number, 0 for an empty cell, and each of its bits has a quadtree: a plane. So two states take one plane,
three species two and 256 states eight, and whatever moves or crops a board treats all planes alike.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes
from lifelab.core.cells.orientation import Orientation
from lifelab.core.cells.photo import CHANNELS, Photo
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.geometry import Rect

# A photograph weighs more than its size, so that a timeline keeps few of them.
_BYTES_PER_NODE = 4


class StateSet(NamedTuple):
    """The states that a board's cells can have.

    `names` are those of the states from 1 up or, if they `are_channels`, of the planes, which then live independently.
    """

    names: tuple[str, ...]
    are_channels: bool = False
    # A colour for each state, on a light and on a dark background. With none, the theme decides.
    colours: tuple[tuple[str, ...], ...] = ()

    @property
    def plane_count(self) -> int:
        return len(self.names) if self.are_channels else len(self.names).bit_length()


TWO_STATES = StateSet(("alive",))


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """An immutable set of cells with a state each, and the photograph under them if there is one."""

    planes: tuple[QuadTree, ...] = (QuadTree(),)
    states: StateSet = TWO_STATES
    photo: Photo | None = None

    @classmethod
    def of(cls, cells: Cells) -> Board:
        return cells if isinstance(cells, Board) else cls((cells,))

    @classmethod
    def painted(cls, cells: QuadTree, states: StateSet, state: int = 1) -> Board:
        """A board with those cells in one state or, among channels, in all of them."""
        bits = range(states.plane_count)
        return cls(tuple(cells if states.are_channels or state >> bit & 1 else QuadTree() for bit in bits), states)

    @classmethod
    def of_photo(cls, photo: Photo, cells: AnyArray | QuadTree) -> Board:
        """A photograph with an array of cells indexed [channel, y, x], or with the same cells in every channel."""
        states = StateSet(CHANNELS[photo.treatment.channels], are_channels=True)
        if isinstance(cells, QuadTree):
            return cls((cells,) * states.plane_count, states, photo).knowing(cells)
        *planes, alive = (QuadTree.from_array(each, *photo.area[:2]) for each in (*cells, cells.max(axis=0)))
        return cls(tuple(planes), states, photo).knowing(alive)

    def knowing(self, alive: QuadTree) -> Board:
        """This board, spared the work of finding its live cells by a maker who has them at hand."""
        vars(self)["alive"] = alive
        return self

    @cached_property
    def alive(self) -> QuadTree:
        return reduce(operator.or_, self.planes)

    @property
    def bounds(self) -> Rect | None:
        return self.alive.bounds

    @property
    def is_plain(self) -> bool:
        """Whether `alive` says all that there is to it."""
        return self.states == TWO_STATES

    def cells_in(self, state: int) -> QuadTree:
        """The cells that have a state other than 0."""
        cells = reduce(operator.and_, (plane for bit, plane in enumerate(self.planes) if state >> bit & 1))
        return reduce(operator.sub, (plane for bit, plane in enumerate(self.planes) if not state >> bit & 1), cells)

    @cached_property
    def layers(self) -> tuple[QuadTree, ...]:
        """The cells that each of `states.names` stands for."""
        count = len(self.states.names)
        return self.planes if self.states.are_channels else tuple(map(self.cells_in, range(1, count + 1)))

    @property
    def counts(self) -> tuple[int, ...]:
        """The population of each of the `layers`; none for a plain board."""
        return () if self.is_plain else tuple(layer.population for layer in self.layers)

    @property
    def weight(self) -> int:
        """The memory that it takes, in nodes."""
        pixels = self.photo.pixels.nbytes // _BYTES_PER_NODE if self.photo else 0
        return sum(plane.nodes.size for plane in self.planes) * (1 if self.is_plain else 3) + pixels

    def window(self, area: Rect) -> Bytes:
        """The planes of an area as 0 and 1, indexed [plane, y, x]."""
        return np.stack([plane.window(area) for plane in self.planes]).view(np.uint8)

    def _with_planes(self, planes: Iterable[QuadTree]) -> Board:
        return Board(tuple(planes), self.states, self.photo)

    def shifted(self, dx: int, dy: int) -> Board:
        return self._with_planes(plane.shifted(dx, dy) for plane in self.planes).knowing(self.alive.shifted(dx, dy))

    def moved_to(self, x: int, y: int) -> Board:
        """Shifted so that its bounding box starts at (x, y)."""
        return self.shifted(x - self.bounds.x, y - self.bounds.y) if self.bounds else self

    def oriented(self, way: Orientation) -> Board:
        return self._with_planes(plane.oriented(way) for plane in self.planes)

    def inside(self, area: Rect) -> Board:
        return self._with_planes(plane.inside(area) for plane in self.planes)

    def outside(self, area: Rect) -> Board:
        return self._with_planes(plane.outside(area) for plane in self.planes)

    def __and__(self, other: Cells) -> Board:
        return self._with_planes(plane & Board.of(other).alive for plane in self.planes)

    def __sub__(self, other: Cells) -> Board:
        return self._with_planes(plane - Board.of(other).alive for plane in self.planes)

    def __or__(self, other: Cells) -> Board:
        """The other's cells painted over these. If they have other states, they only fill what is empty here."""
        other, overlaps = Board.of(other), self.is_plain or self.states.are_channels
        if other.states != self.states:
            other = Board.painted(other.alive if overlaps else other.alive - self.alive, self.states)
        return self._with_planes(map(operator.or_, (self if overlaps else self - other).planes, other.planes))

    def __xor__(self, other: Cells) -> Board:
        other = Board.of(other)
        return Board.of(self.alive ^ other.alive) if self.is_plain else (self - other) | (other - self)

    def difference_from(self, earlier: Board) -> Board | None:
        """What `toggled` takes to go from either to the other; None if more than cells has changed."""
        is_alike = (self.states, self.photo) == (earlier.states, earlier.photo)
        return self.toggled(earlier) if is_alike else None

    def toggled(self, difference: Board) -> Board:
        return self._with_planes(map(operator.xor, self.planes, difference.planes))

    def __bool__(self) -> bool:
        return any(self.planes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return (self.states, self.planes, self.photo) == (other.states, other.planes, other.photo)

    def __hash__(self) -> int:
        return hash(self.alive)

    def __repr__(self) -> str:
        return f"<Board of {self.alive.population} cells in {self.bounds}>"


# What can be put on a board: a quadtree stands for live cells with no state of their own.
Cells = Board | QuadTree
