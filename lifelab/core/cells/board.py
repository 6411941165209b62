"""Cells with states.

A state is a number, 0 for an empty cell, and each of its bits has a quadtree: a plane. So two states take one plane,
three species two and 256 states eight, and whatever moves or crops a board treats all planes alike.
Notes go wherever the cells round them go.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes, Indices, Words, group_pairs
from lifelab.core.cells import nodes as tables
from lifelab.core.cells.blocks import unpack
from lifelab.core.cells.notes import Note, Notes
from lifelab.core.cells.orientation import Orientation
from lifelab.core.cells.photo import CHANNELS, Photo
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.cells.region import Area, Region
from lifelab.core.geometry import Rect

# A photograph weighs more than its size, so that a timeline keeps few of them.
_BYTES_PER_NODE = 4
# The states of a board with marks.
ALIVE = 1
ENVELOPE = 2
MARKED_ALIVE = 3
MARKED_DEAD = 4
START = 5
BOUNDARY = 6


class StateSet(NamedTuple):
    """The states that a board's cells can have.

    `names` are those of the states from 1 up or, if they `are_channels`, of the planes, which then live independently.
    """

    names: tuple[str, ...]
    are_channels: bool = False
    # A colour for each state, on a light and on a dark background. With none, the theme decides.
    colours: tuple[tuple[str, ...], ...] = ()
    # For marks, what files add to the rule's name. Then only the odd states are alive.
    marks: str = ""
    # Whether the states are known by their numbers, which they keep from one such rule to another.
    are_numbered: bool = False
    # The colour of state 0 that goes with `colours`, if they need one.
    background: str = ""
    # Whether the states compete, so that their counts are followed as the board runs.
    has_scores: bool = False
    # Whether the states after the first are the stages of dying.
    fades: bool = False

    @property
    def plane_count(self) -> int:
        return len(self.names) if self.are_channels else len(self.names).bit_length()


TWO_STATES = StateSet(("alive",))
MAX_STATES = 256


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """An immutable set of cells with a state each, their notes, and any photograph under them."""

    planes: tuple[QuadTree, ...] = (QuadTree(),)
    states: StateSet = TWO_STATES
    photo: Photo | None = None
    notes: Notes = frozenset()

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
        states = StateSet(CHANNELS[photo.settings.channels], are_channels=True, has_scores=True)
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
        return self.planes[0] if self.has_marks else reduce(operator.or_, self.planes)

    @cached_property
    def occupied(self) -> QuadTree:
        """The cells in any state but 0."""
        return reduce(operator.or_, self.planes) if self.has_marks else self.alive

    @cached_property
    def boundary(self) -> QuadTree:
        """The cells that are never born and that kill their neighbours."""
        return self.cells_in(BOUNDARY) if self.has_marks else QuadTree()

    @property
    def bounds(self) -> Rect | None:
        """The box of the `occupied` cells."""
        return Rect.around(plane.bounds for plane in self.planes) if self.has_marks else self.alive.bounds

    @property
    def extent(self) -> Rect | None:
        """The box of the cells and the notes."""
        return Rect.around([self.bounds, *(note.area for note in self.notes)])

    @property
    def has_marks(self) -> bool:
        return bool(self.states.marks)

    @property
    def is_plain(self) -> bool:
        """Whether `alive` says all about its cells."""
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
        """The population of each of the `layers`; none for a board of two states, with or without marks."""
        if self.states.are_numbered:
            return self._numbered_counts
        return () if self.is_plain or self.has_marks else tuple(layer.population for layer in self.layers)

    @cached_property
    def _numbered_counts(self) -> tuple[int, ...]:
        """Each distinct block is counted once, however many states there are."""
        tree, size = self.alive, len(self.states.names) + 1
        blocks, levels = self.state_tables(tree.x, tree.y, tree.nodes.level)
        copies = np.array([0, 1], np.int64 if tree.nodes.level < 31 else object)
        for table in reversed(levels):
            above, copies = copies, np.zeros(int(table.max()) + 1, copies.dtype)
            np.add.at(copies, table, above[:, None])
        counts = np.zeros(size, copies.dtype)
        np.add.at(counts, blocks.reshape(-1, 64), copies[:, None])
        return tuple(counts[1:].tolist())

    @property
    def scores(self) -> tuple[int, ...]:
        return self.counts if self.states.has_scores else ()

    def state_tables(self, x: int, y: int, level: int) -> tuple[Bytes, list[Indices]]:
        """The square of that level at (x, y) as one quadtree, whose leaves are 8×8 arrays of states."""
        bits, levels = tables.stacked([plane.framed(x, y, level) for plane in self.planes], level)
        return states_of(unpack(bits)), levels

    @classmethod
    def of_shared_tables(cls, bits: Words, tree: QuadTree, states: StateSet) -> Board:
        """The board whose live cells are `tree`, and whose planes have those bits in place of its leaves."""
        levels, root = tree.nodes.levels, tree.nodes.root
        planes = (QuadTree.from_nodes(tables.tidied(own, levels, root), tree.x, tree.y) for own in bits)
        return cls(tuple(planes) if len(bits) > 1 else (tree,), states).knowing(tree)

    def listed(self) -> tuple[AnyArray, Bytes]:
        """The occupied cells in reading order, counted from the corner of their box, and the state of each."""
        planes = [plane.cells().astype(np.int64) for plane in self.moved_to(0, 0).planes]
        y, x, place = group_pairs(*np.concatenate(planes).T[::-1])
        bits = np.repeat(1 << np.arange(len(planes)), list(map(len, planes)))
        return np.stack([x, y], axis=1), np.bincount(place, bits).astype(np.uint8)

    @property
    def weight(self) -> int:
        """The memory that it takes, in nodes."""
        pixels = self.photo.pixels.nbytes // _BYTES_PER_NODE if self.photo else 0
        return sum(plane.nodes.size for plane in self.planes) * (1 if self.is_plain else 3) + pixels

    def window(self, area: Rect) -> Bytes:
        """The planes of an area as 0 and 1, indexed [plane, y, x]."""
        return np.stack([plane.window(area) for plane in self.planes]).view(np.uint8)

    def _with_planes(self, planes: Iterable[QuadTree], notes: Iterable[Note] | None = None) -> Board:
        return Board(tuple(planes), self.states, self.photo, self.notes if notes is None else frozenset(notes))

    def with_notes(self, notes: Iterable[Note]) -> Board:
        notes = frozenset(notes)
        return self if notes == self.notes else self._with_planes(self.planes, notes).knowing(self.alive)

    def in_states(self, states: StateSet) -> Board:
        """The board with other states. Marks stay among more marks, and numbered states up to the last there is.

        Otherwise cells keep only their being alive.
        """
        spare = states.plane_count - len(self.planes)
        if self.states.are_numbered and states.are_numbered:
            planes = (*self.planes, *[QuadTree()] * spare)[: states.plane_count]
            return Board(planes, states, notes=self.notes).repainted(self._above(len(states.names)), len(states.names))
        if self.has_marks and states.marks and spare >= 0:
            return Board((*self.planes, *[QuadTree()] * spare), states, notes=self.notes)
        return Board.painted(self.alive, states).with_notes(self.notes)

    def _above(self, state: int) -> QuadTree:
        """The cells in a higher state."""
        above = QuadTree()
        for bit, plane in enumerate(self.planes):
            above = above & plane if state >> bit & 1 else above | plane
        return above if state >> len(self.planes) == 0 else QuadTree()

    def repainted(self, cells: QuadTree, state: int) -> Board:
        """The board with those cells in that state, whatever they were."""
        return self._with_planes(
            plane | cells if state >> bit & 1 else plane - cells for bit, plane in enumerate(self.planes)
        )

    def with_alive(self, cells: QuadTree) -> Board:
        """With just those cells alive. Only the cells that differ are changed, so the others keep their marks."""
        return (self - (self.alive - cells)) | (cells - self.alive)

    def shifted(self, dx: int, dy: int) -> Board:
        planes, notes = (plane.shifted(dx, dy) for plane in self.planes), (note.shifted(dx, dy) for note in self.notes)
        return self._with_planes(planes, notes).knowing(self.alive.shifted(dx, dy))

    def moved_to(self, x: int, y: int) -> Board:
        """Shifted so that its bounding box starts at (x, y)."""
        return self.shifted(x - box.x, y - box.y) if (box := self.bounds or self.extent) else self

    def oriented(self, orientation: Orientation) -> Board:
        planes = (plane.oriented(orientation) for plane in self.planes)
        return self._with_planes(planes, (note.mapped(orientation.of_cell) for note in self.notes))

    def inside(self, area: Area) -> Board:
        planes = (plane & area.cells if isinstance(area, Region) else plane.inside(area) for plane in self.planes)
        return self._with_planes(planes, (note for note in self.notes if note.lies_in(area)))

    def outside(self, area: Area) -> Board:
        planes = (plane - area.cells if isinstance(area, Region) else plane.outside(area) for plane in self.planes)
        return self._with_planes(planes, (note for note in self.notes if not note.lies_in(area)))

    def __and__(self, other: Cells) -> Board:
        return self._with_planes(plane & Board.of(other).alive for plane in self.planes)

    def __sub__(self, other: Cells) -> Board:
        return self._with_planes(plane - Board.of(other).alive for plane in self.planes)

    def __or__(self, other: Cells) -> Board:
        """The other's cells painted over these. If they have other states, they only fill what is empty here."""
        other, overlaps = Board.of(other), self.is_plain or self.states.are_channels
        notes = self.notes | other.notes
        if self.has_marks or (self.is_plain and other.has_marks):
            return self._marks_joined(other).with_notes(notes)
        if self.states.are_numbered and other.states.are_numbered and other.states != self.states:
            other = other.in_states(self.states)
        elif other.states != self.states:
            other = Board.painted(other.alive if overlaps else other.alive - self.alive, self.states)
        return self._with_planes(map(operator.or_, (self if overlaps else self - other).planes, other.planes), notes)

    def _marks_joined(self, other: Board) -> Board:
        """No dead state covers a live cell, and no plain cell covers a mark."""
        states = max((each.states for each in (self, other) if each.has_marks), key=lambda each: len(each.names))
        under, over = self.in_states(states), other.in_states(states)
        plain = over.cells_in(ALIVE)
        on_marks = (plain & under.cells_in(MARKED_DEAD)) | (under.cells_in(ALIVE) & over.cells_in(MARKED_DEAD))
        over -= (under.alive - (over.alive - plain)) | (over.cells_in(ENVELOPE) & under.occupied)
        return (under - over.occupied).toggled(over).repainted(on_marks, MARKED_ALIVE)

    def __xor__(self, other: Cells) -> Board:
        other = Board.of(other)
        if self.is_plain and not other.has_marks:
            return self._with_planes([self.alive ^ other.alive], self.notes | other.notes)
        return (self - other) | (other - self)

    def difference_from(self, earlier: Board) -> Board | None:
        """What `toggled` takes to go from either to the other; None if more than cells has changed."""
        is_alike = (self.states, self.photo) == (earlier.states, earlier.photo)
        return self.toggled(earlier) if is_alike else None

    def toggled(self, difference: Board) -> Board:
        return self._with_planes(map(operator.xor, self.planes, difference.planes), self.notes ^ difference.notes)

    def __bool__(self) -> bool:
        return any(self.planes) or bool(self.notes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return (self.states, self.notes, self.planes, self.photo) == (
            other.states,
            other.notes,
            other.planes,
            other.photo,
        )

    def __hash__(self) -> int:
        return hash(self.alive)

    def __repr__(self) -> str:
        return f"<Board of {self.alive.population} cells in {self.bounds}>"


def states_of(planes: Bytes) -> Bytes:
    """The states that an array of planes spells, lowest bit first."""
    return reduce(lambda higher, plane: higher << 1 | plane, planes[::-1])


# What can be put on a board: a quadtree stands for live cells with no state of their own.
Cells = Board | QuadTree
