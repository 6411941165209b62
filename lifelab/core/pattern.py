"""The pattern: an immutable value that everything else in LifeLab takes and gives."""

from __future__ import annotations

import importlib
import operator
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Protocol

from lifelab.core.arrays import AnyArray
from lifelab.core.cells.board import Board, Cells
from lifelab.core.cells.orientation import FLIP_X, FLIP_Y, TURNS, Cell, Orientation
from lifelab.core.cells.photo import Photo
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect
from lifelab.core.rules.families import parse_rule
from lifelab.core.rules.grid import Grid, Surface
from lifelab.core.rules.life_like import LIFE
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.species import SPECIES


class Backend(Protocol):
    """What a pattern's methods need of the layers above `core`. `lifelab.api` supplies it."""

    def advance(self, pattern: Pattern, generations: int, engine: str) -> Pattern: ...
    def save(self, pattern: Pattern, path: str | os.PathLike[str], **options: Any) -> None: ...
    def png(self, pattern: Pattern) -> bytes: ...


def _backend() -> Backend:
    """Looked up by name and on first use, since `core` must load without the layers above it."""
    return importlib.import_module("lifelab.api").BACKEND


def _as_rule(rule: object) -> Rule:
    if not isinstance(rule, Rule | str):
        raise TypeError(f"a rule is a string such as 'B36/S23' or 'HighLife', not {type(rule).__name__}")
    return parse_rule(rule) if isinstance(rule, str) else rule


def _as_cells(cells: Iterable[Cell]) -> QuadTree:
    try:
        pairs = [(operator.index(x), operator.index(y)) for x, y in cells]
    except (TypeError, ValueError):
        raise TypeError(
            "a Pattern is made from (x, y) pairs of whole numbers; lifelab.parse reads text and rows"
        ) from None
    return QuadTree.from_cells(pairs)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Pattern:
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
        board, grid = rule.board_of(board if isinstance(board, Board | QuadTree) else _as_cells(board)), rule.grid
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
        return self.board.bounds

    @property
    def cells(self) -> AnyArray:
        """An (n, 2) integer array of x, y in reading order."""
        return self.alive.cells()

    @property
    def scores(self) -> dict[str, int] | None:
        """The cells of each colour, for three species."""
        return dict(zip(SPECIES.names, self.board.counts, strict=True)) if self.board.states == SPECIES else None

    @cached_property
    def plain(self) -> Pattern:
        """The live cells under their two-state rule, without colours or a photograph."""
        return self if self.board.is_plain else replace(self, board=Board.of(self.alive), rule=self.rule.plain)

    def advance(self, generations: int = 1, engine: str = "auto") -> Pattern:
        """The pattern that many generations on. `engine` is auto, scipy, tiles or hashlife."""
        if operator.index(generations) < 0:
            raise ValueError(f"a pattern cannot go back: generations is {generations}")
        return _backend().advance(self, operator.index(generations), engine)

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
    ) -> None:
        """Write a file in the format of its extension. The options are for images and animations."""
        style = {"cell_size": cell_size, "margin": margin, "grid": grid, "theme": theme}
        _backend().save(self, path, **style, frames=frames, every=every, loop=loop)

    def _repr_png_(self) -> bytes:
        return _backend().png(self)

    def with_cells(self, cells: Cells) -> Pattern:
        return replace(self, board=Board.of(cells))

    def inside(self, area: Rect | None) -> Pattern:
        """The part that lies in `area`; with none, the whole."""
        return self.with_cells(self.board.inside(area)) if area else self

    def with_rule(self, rule: Rule | str) -> Pattern:
        """The same cells under another rule, moved to the middle of its grid if they lie outside it."""
        rule, board = _as_rule(rule), self.board
        if (bounds := board.bounds) and not rule.grid.holds(bounds):
            board = board.moved_to(*Rect.centred(*bounds[2:])[:2])
        return replace(self, board=board, rule=rule)

    def shift(self, dx: int, dy: int) -> Pattern:
        """Moved right by dx and down by dy. On a torus, cells wrap round."""
        dx, dy, grid = operator.index(dx), operator.index(dy), self.rule.grid
        if not grid.is_plain_torus:
            return self.with_cells(self.board.shifted(dx, dy))
        board = self.board.shifted(dx % grid.width if grid.width else dx, dy % grid.height if grid.height else dy)
        board |= board.shifted(-grid.width, 0)
        board |= board.shifted(0, -grid.height)
        return self.with_cells(self.on_grid(board))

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

    def _oriented(self, way: Orientation) -> Pattern:
        # The middle of an even side lies between the cells -1 and 0.
        sides = (self.rule.grid.width, way.x_sign), (self.rule.grid.height, way.y_sign)
        dx, dy = (-1 if sign < 0 and side and side % 2 == 0 else 0 for side, sign in sides)
        return self.with_cells(self.board.oriented(way).shifted(dx, dy))

    def on_grid(self, cells: Cells) -> Board:
        """The part of those cells that this pattern's grid has room for."""
        board, grid = Board.of(cells), self.rule.grid
        return board.inside(grid.limits(board.bounds)) if grid.is_bounded and board.bounds else board

    def __or__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board | other.board) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board & other.board) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board - other.board) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Pattern:
        return self.with_cells(self.board ^ other.board) if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        """The same cells in the same places and states under the same rule, whatever the generation and name."""
        if not isinstance(other, Pattern):
            return NotImplemented
        return self.rule == other.rule and self.board == other.board

    def __hash__(self) -> int:
        return hash((self.rule, self.board))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name}: {self.population} cells, {self.rule}, generation {self.generation}>"
