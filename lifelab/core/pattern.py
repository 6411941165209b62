"""The pattern: an immutable value that everything else in LifeLab takes and gives."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from lifelab.core.arrays import AnyArray
from lifelab.core.backend import ShownInNotebook, backend
from lifelab.core.cells import marks
from lifelab.core.cells.board import TWO_STATES, Board, Cells, states_of
from lifelab.core.cells.notes import ARROW, MAX_NOTES, Note
from lifelab.core.cells.orientation import FLIP_X, FLIP_Y, TURNS, Cell, Orientation
from lifelab.core.cells.photo import Photo
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.cells.region import Area
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect
from lifelab.core.limits import MAX_ARRAY_CELLS
from lifelab.core.rules.families import parse_marked_rule, parse_rule
from lifelab.core.rules.grid import Grid, Surface
from lifelab.core.rules.life_like import LIFE
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.species import SPECIES


def _as_rule(rule: object) -> Rule:
    if not isinstance(rule, Rule | str):
        raise TypeError(f"a rule is a string such as 'B36/S23' or 'HighLife', not {type(rule).__name__}")
    return parse_rule(rule) if isinstance(rule, str) else rule


def _as_cells(cells: Iterable[Cell]) -> QuadTree:
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "i" and cells.shape[1:] == (2,):
        return QuadTree.from_cells(cells)
    try:
        pairs = [(operator.index(x), operator.index(y)) for x, y in cells]
    except (TypeError, ValueError):
        raise TypeError(
            "cells are a list of (x, y) pairs of whole numbers, such as [(0, 0)]; lifelab.parse reads text and rows"
        ) from None
    return QuadTree.from_cells(pairs)


def _as_rows(rows: Any) -> AnyArray:
    try:
        cells = np.asarray(rows)
    except ValueError:
        raise PatternError("the rows are not all of one length") from None
    if cells.size and (cells.ndim != 2 or cells.dtype.kind not in "biuf"):
        raise TypeError("from_array takes rows of numbers; from_cells takes (x, y) pairs, and lifelab.parse reads text")
    return cells if cells.size else np.zeros((1, 1), np.uint8)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Pattern(ShownInNotebook):
    """Cells under a rule, at a generation. It never changes: every operation gives a new one.

    On a bounded grid every cell lies within it.
    """

    board: Board
    rule: Rule
    generation: int
    name: str
    author: str
    comments: tuple[str, ...]

    def __init__(
        self,
        board: Cells | Iterable[Cell] = (),
        rule: Rule | str = LIFE,
        generation: int = 0,
        name: str = "",
        author: str = "",
        comments: tuple[str, ...] = (),
    ) -> None:
        rule = _as_rule(rule)
        board = rule.board_of(board if isinstance(board, Board | QuadTree) else _as_cells(board))
        grid = rule.grid
        if board.has_marks and grid.is_bounded and board.bounds and not grid.holds(board.bounds):
            board &= board.alive | QuadTree.filled(grid.limits(board.bounds))
        vars(self).update(board=board, rule=rule, generation=generation, name=name, author=author, comments=comments)
        if grid.is_bounded and (bounds := board.bounds) and not grid.holds(bounds):
            if grid.holds(Rect.centred(*bounds[2:])):
                raise PatternError(
                    f"the pattern, at x {bounds.x} and y {bounds.y}, lies outside its grid, {grid.describe()}"
                )
            raise PatternError(
                f"the pattern, {bounds.width} × {bounds.height}, is larger than its grid, {grid.describe()}"
            )

    @classmethod
    def from_cells(cls, cells: Iterable[Cell], rule: str = "B3/S23") -> Pattern:
        """The pattern whose live cells are those (x, y) pairs."""
        return cls(_as_cells(cells)).with_rule(rule)

    @classmethod
    def from_array(cls, rows: Any, rule: str = "B3/S23") -> Pattern:
        """The pattern of rows of 0 and 1, or of the rule's states. The first of them is the cell (0, 0)."""
        states = cls().with_rule(rule).board.states
        cells = _as_rows(rows)
        if not np.isin(cells, range(len(states.names) + 1)).all():
            stranger = cells[~np.isin(cells, range(len(states.names) + 1))][0]
            raise PatternError(
                f"the cells of {rule} are whole numbers from 0 to {len(states.names)}, unlike {stranger}"
            )
        planes = (QuadTree.from_array(cells.astype(np.uint8) >> bit & 1) for bit in range(states.plane_count))
        return cls(Board(tuple(planes), states), cls().with_rule(rule).rule.on(Grid())).with_rule(rule)

    @classmethod
    def on_photo(cls, photo: Photo, start: QuadTree | AnyArray | None = None) -> Pattern:
        """Life on a photograph. Cells start alive by its threshold, or else as `start`; a quadtree is centred."""
        if isinstance(start, QuadTree) and (bounds := start.bounds):
            if bounds.width > photo.area.width or bounds.height > photo.area.height:
                raise PatternError(f"the pattern, {bounds.width:,} × {bounds.height:,}, is larger than the picture")
            start = start.moved_to(*Rect.centred(*bounds[2:])[:2])
        board = Board.of_photo(photo, photo.thresholded() if start is None else start)
        return cls(board, LIFE.on(Grid(Surface.TORUS, *photo.area[2:])))

    @property
    def alive(self) -> QuadTree:
        """The live cells, whatever their states."""
        return self.board.alive

    @property
    def photo(self) -> Photo | None:
        return self.board.photo

    @property
    def population(self) -> int:
        return self.alive.population

    @property
    def bounds(self) -> Rect | None:
        """(x, y, width, height) of the live cells, or None when there are none."""
        return self.alive.bounds

    @property
    def cells(self) -> AnyArray:
        """An (n, 2) integer array of x, y in reading order."""
        return self.alive.cells()

    @property
    def scores(self) -> dict[str, int] | None:
        """The cells of each colour, for three species."""
        return dict(zip(SPECIES.names, self.board.counts, strict=True)) if self.board.states == SPECIES else None

    @property
    def states(self) -> dict[int, int] | None:
        """The number of cells in each state that occurs, for a rule whose states go beyond alive and dead."""
        if self.rule.states == TWO_STATES:
            return None
        return {state: count for state, count in enumerate(self.board.counts, 1) if count}

    @property
    def marks(self) -> dict[int, int] | None:
        """The number of cells in each state that occurs, if marks are on."""
        if not self.board.has_marks:
            return None
        return {state: layer.population for state, layer in enumerate(self.board.layers, 1) if layer}

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(sorted(self.board.notes))

    @cached_property
    def plain(self) -> Pattern:
        """The live cells under their two-state rule, without colours, marks, notes or a photograph."""
        rule = self.rule.plain
        is_plain = self.board.is_plain and not self.board.notes
        return self if is_plain else replace(self, board=Board.of(self.alive), rule=rule)

    @property
    def without_colours(self) -> Pattern:
        """The `plain` pattern, but with its marks and notes."""
        is_bare = self.rule.is_life_like and (self.board.has_marks or self.board.is_plain)
        return self if is_bare else replace(self.plain, board=self.plain.board.with_notes(self.board.notes))

    def with_marks(self, on: bool = True) -> Pattern:
        """The pattern with marks turned on, or without any."""
        if not on:
            return self.with_cells(self.board.in_states(TWO_STATES)) if self.board.has_marks else self
        if self.photo or not self.rule.takes_marks:
            raise PatternError(
                f"marks are for two-state rules like Life's, not for {'a picture' if self.photo else self.rule}"
            )
        return self.with_cells(marks.with_marks(self.board))

    def without_envelope(self) -> Pattern:
        return self.with_cells(marks.without_envelope(self.board))

    def mark(self, cells: Pattern | Iterable[Cell], state: int | None = None) -> Pattern:
        """The pattern with a mark on those cells, alive or dead as they are; or with them in that state."""
        board = self.with_marks().board
        tree = self.on_grid(cells.alive if isinstance(cells, Pattern) else _as_cells(cells)).alive
        if state is not None and not 0 <= operator.index(state) <= len(board.states.names):
            raise ValueError(f"a state is from 0 to {len(board.states.names)}, not {state}")
        return self.with_cells(marks.marked(board, tree) if state is None else board.repainted(tree, state))

    def with_text(self, x: int, y: int, text: str) -> Pattern:
        if not isinstance(text, str):
            raise TypeError(f"a note's text is a string, not {type(text).__name__}")
        return self._with_note(Note.label((operator.index(x), operator.index(y)), text))

    def with_arrow(self, x1: int, y1: int, x2: int, y2: int) -> Pattern:
        x1, y1, x2, y2 = map(operator.index, (x1, y1, x2, y2))
        return self._with_note(Note(ARROW, (x1, y1), (x2, y2)))

    def with_box(self, x: int, y: int, width: int, height: int) -> Pattern:
        if min(width, height) < 1:
            raise ValueError(f"a box is at least one cell each way, not {width} × {height}")
        return self._with_note(Note.box(Rect(*map(operator.index, (x, y, width, height)))))

    def _with_note(self, note: Note) -> Pattern:
        return self.with_cells(self.board.with_notes(self.board.notes | {note}))

    def with_notes(self, notes: Iterable[Note]) -> Pattern:
        """The pattern with those notes and no others."""
        notes = frozenset(notes)
        if not all(isinstance(note, Note) for note in notes):
            raise TypeError("with_notes takes notes such as those of a pattern's `notes`")
        new = [note.checked() for note in notes - self.board.notes]
        return self.with_cells(self.board.with_notes((notes & self.board.notes).union(new)))

    def advance(self, generations: int = 1, engine: str = "auto") -> Pattern:
        """The pattern that many generations on. `engine` is auto, scipy, tiles or hashlife."""
        _require_forward(generations)
        return backend().advance(self, operator.index(generations), engine)

    def rewind(self, generations: int = 1) -> Pattern:
        """The pattern with its ships that many generations back; refused if they would have met anything."""
        if operator.index(generations) < 0:
            raise ValueError(f"generations is {generations}; `advance` goes forward")
        return backend().rewind(self, operator.index(generations))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        cell_size: int | None = None,
        margin: int = 2,
        grid: bool | None = None,
        theme: str = "classic",
        frames: int | None = None,
        every: int = 1,
        loop: str = "loop",
        frame_time: int = 100,
        marks: bool = True,
        notes: bool = True,
        labels: bool = False,
        lanes: bool = False,
        colour_by: str = "theme",
        legend: bool | None = None,
        caption: str = "",
        phases: int = 1,
        columns: int | None = None,
        transparent: bool = False,
    ) -> None:
        """Write a file in the format of its extension. The options are for figures and animations."""
        style = {"cell_size": cell_size, "margin": margin, "grid": grid, "theme": theme}
        timing = {"frames": frames, "every": every, "loop": loop, "milliseconds": frame_time}
        shown = {"marks": marks, "notes": notes, "labels": labels, "lanes": lanes}
        colours = {"colour_by": colour_by, "legend": legend}
        layout = {"caption": caption, "phases": phases, "every": every, "columns": columns, "transparent": transparent}
        backend().save(self, path, style, timing, shown | colours | layout)

    def history(self, generations: int) -> list[tuple[int, int, int, int]]:
        """The generation, population, births and deaths of this generation and of that many after it."""
        _require_forward(generations)
        return backend().history(self, operator.index(generations))

    def to_rle(self) -> str:
        """The text of an RLE file, with the rule, the position, and any name, marks and notes."""
        return backend().to_rle(self)

    def to_array(self) -> AnyArray:
        """The cells within `bounds` as an array indexed [y, x]: 0 and 1, or the states of a rule that has more."""
        if not (bounds := self.bounds):
            return np.zeros((0, 0), np.uint8)
        if bounds.area > MAX_ARRAY_CELLS:
            raise PatternError(f"its box is past the limit of {MAX_ARRAY_CELLS:,} cells for an array; crop it first")
        return states_of((Board.of(self.alive) if self.states is None else self.board).window(bounds))

    def crop(self, x: int, y: int, width: int, height: int) -> Pattern:
        """The part that lies in a rectangle, in its place."""
        area = Rect(*map(operator.index, (x, y, width, height)))
        if area.width < 0 or area.height < 0:
            raise ValueError(f"a rectangle cannot be {width} × {height}")
        return self.inside(area)

    def objects(self) -> list[Pattern]:
        """Its separate objects in reading order, each in its place. A region that is still changing counts as one."""
        return backend().objects(self)

    def find(self, needle: Pattern | str | os.PathLike[str], *, exact: bool = False) -> list[Any]:
        """The copies of the needle in any orientation and phase, each with `bounds`, `orientation` and `phase`."""
        return backend().find(self, needle, exact)

    def replace(
        self,
        old: Pattern | str | os.PathLike[str],
        new: Pattern | str | os.PathLike[str],
        *,
        align: bool = True,
        exact: bool = False,
    ) -> Pattern:
        """With `new` in place of each copy of `old`, turned to suit. Without `align`, the two are taken as they lie."""
        return backend().replace(self, old, new, align, exact)

    def _repr_png_(self) -> bytes:
        return backend().png_of(self)

    def with_cells(self, cells: Cells) -> Pattern:
        """The pattern with another board. Every edit comes through here, so this is where notes are limited."""
        board = Board.of(cells)
        if board.notes and board.photo:
            raise PatternError("a picture cannot hold notes; turn it into a pattern first")
        if len(board.notes) > max(MAX_NOTES, len(self.board.notes)):
            raise PatternError(f"too many notes: the limit is {MAX_NOTES:,}")
        return replace(self, board=board)

    def inside(self, area: Area | None) -> Pattern:
        """The part that lies in `area`; with none, the whole."""
        return self.with_cells(self.board.inside(area)) if area else self

    def with_rule(self, rule: Rule | str) -> Pattern:
        """The same cells under another rule, moved to the middle of its grid if they lie outside it."""
        rule, states = parse_marked_rule(rule) if isinstance(rule, str) else (_as_rule(rule), TWO_STATES)
        board = self.board
        if (bounds := self.bounds) and not rule.grid.holds(bounds):
            middle = Rect.centred(*bounds[2:])
            board = board.shifted(middle.x - bounds.x, middle.y - bounds.y)
        if states.marks and board.states != marks.SUPER:
            board = board.in_states(states)
        return replace(self, board=board, rule=rule)

    def shift(self, dx: int, dy: int) -> Pattern:
        """Moved right by dx and down by dy. On a torus, cells wrap round."""
        dx, dy = operator.index(dx), operator.index(dy)
        grid = self.rule.grid
        if not grid.is_plain_torus:
            return self.with_cells(self.board.shifted(dx, dy))
        board = self.board.with_notes(())
        board = board.shifted(dx % grid.width if grid.width else dx, dy % grid.height if grid.height else dy)
        return self.with_cells(self.wrapped(board).with_notes(note.shifted(dx, dy) for note in self.board.notes))

    def rotate(self, degrees: int) -> Pattern:
        """Turned clockwise by a multiple of 90 degrees about the cell (0, 0), or a bounded grid's middle."""
        if not isinstance(degrees, Real) or degrees % 90:
            raise ValueError(f"a pattern turns by multiples of 90 degrees, not by {degrees!r}")
        return self._oriented(TURNS[int(degrees // 90 % 4)])

    def flip(self, axis: str = "x") -> Pattern:
        """Mirrored: "x" swaps left and right, "y" top and bottom. The centre is that of `rotate`."""
        if axis not in ("x", "y"):
            raise ValueError(f"the axis of a flip is 'x' or 'y', not {axis!r}")
        return self._oriented(FLIP_X if axis == "x" else FLIP_Y)

    def _oriented(self, orientation: Orientation) -> Pattern:
        # The middle of an even side lies between the cells -1 and 0.
        sides = (self.rule.grid.width, orientation.x_sign), (self.rule.grid.height, orientation.y_sign)
        dx, dy = (-1 if sign < 0 and side and side % 2 == 0 else 0 for side, sign in sides)
        return self.with_cells(self.board.oriented(orientation).shifted(dx, dy))

    def on_grid(self, cells: Cells) -> Board:
        """The part of those cells that this pattern's grid has room for."""
        board, grid = Board.of(cells), self.rule.grid
        if not grid.is_bounded or not board.bounds:
            return board
        return board.inside(grid.limits(board.bounds)).with_notes(board.notes)

    def wrapped(self, cells: Cells) -> Board:
        """Like `on_grid`, but what hangs over the edge of a torus by less than its size comes in at the other."""
        board, grid = Board.of(cells), self.rule.grid
        if grid.is_plain_torus:
            for dx, dy in (grid.width, 0), (0, grid.height):
                board |= board.shifted(dx, dy) | board.shifted(-dx, -dy)
        return self.on_grid(board)

    def __or__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board | other.board) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board & other.board) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board - other.board) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board ^ other.board) if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        """The same cells in the same places and states under the same rule, whatever the generation and name.

        Marks and notes do not count, so an oscillator comes back to itself although its envelope has grown.
        """
        if not isinstance(other, Pattern):
            return NotImplemented
        first, second = (each.with_marks(False).board.with_notes(()) for each in (self, other))
        return self.rule == other.rule and first == second

    def __hash__(self) -> int:
        return hash((self.rule, self.board))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name}: {self.population} cells, {self.rule}, generation {self.generation}>"


def _require_forward(generations: int) -> None:
    if operator.index(generations) < 0:
        raise ValueError(f"a pattern cannot go back: generations is {generations}")
