"""The pattern: an immutable value that everything else in LifeLab takes and gives."""

from __future__ import annotations

import operator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from lifelab.core.arrays import AnyArray
from lifelab.core.cells.board import SPECIES, Species
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect
from lifelab.core.rules.photo import Photo
from lifelab.core.rules.rule import LIFE, Rule


@dataclass(frozen=True, eq=False, repr=False)
class Pattern:
    """Live cells under a rule, at a generation. On a bounded grid every cell lies within it."""

    tree: QuadTree = field(default_factory=QuadTree)
    rule: Rule = LIFE
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "tree", fitted_to(self.tree, self.rule))
        grid = self.rule.grid
        if grid.is_bounded and (bounds := self.bounds) and not grid.holds(bounds):
            if grid.holds(_centred(bounds)):
                raise PatternError(
                    f"the pattern, at x {bounds.x} and y {bounds.y}, lies outside its grid, {grid.describe()}"
                )
            raise PatternError(
                f"the pattern, {bounds.width} × {bounds.height}, is larger than its grid, {grid.describe()}"
            )

    @property
    def population(self) -> int:
        return self.tree.population

    @property
    def bounds(self) -> Rect | None:
        """(x, y, width, height) of the live cells, or None when there are none."""
        return self.tree.bounds

    @property
    def cells(self) -> AnyArray:
        """An (n, 2) integer array of x, y in reading order."""
        return self.tree.cells()

    @property
    def scores(self) -> dict[str, int] | None:
        """The cells of each colour, for three species."""
        return dict(zip(SPECIES, self.tree.scores, strict=True)) if self.rule.species else None

    @cached_property
    def plain(self) -> Self:
        """Without colours or a picture."""
        return (
            self
            if self.tree.plain is self.tree
            else replace(self, tree=self.tree.plain, rule=replace(self.rule, species=""))
        )

    def with_tree(self, tree: QuadTree) -> Self:
        return replace(self, tree=tree)

    def with_rule(self, rule: Rule | str) -> Self:
        """The same cells under another rule, moved to the middle of its grid if they lie outside it."""
        rule = Rule.parse(rule) if isinstance(rule, str) else rule
        tree = self.tree
        if (bounds := tree.bounds) and not rule.grid.holds(bounds):
            tree = tree.moved_to(*_centred(bounds)[:2])
        return replace(self, tree=tree, rule=rule)

    def shift(self, dx: int, dy: int) -> Self:
        """Moved right by dx and down by dy. On a torus, cells wrap round."""
        dx, dy = operator.index(dx), operator.index(dy)
        grid = self.rule.grid
        if not grid.is_plain_torus:
            return self.with_tree(self.tree.shifted(dx, dy))
        tree = self.tree.shifted(dx % grid.width if grid.width else dx, dy % grid.height if grid.height else dy)
        tree |= tree.shifted(-grid.width, 0)
        tree |= tree.shifted(0, -grid.height)
        return self.with_tree(self.on_grid(tree))

    def rotate(self, degrees: int) -> Self:
        """Turned clockwise by a multiple of 90 degrees about the cell (0, 0), or a bounded grid's middle."""
        if degrees % 90:
            raise ValueError(f"a pattern turns by multiples of 90 degrees, not by {degrees}")
        quarters = int(degrees // 90 % 4)
        return self._mirrored(self.tree.turned(quarters), in_x=quarters in (1, 2), in_y=quarters in (2, 3))

    def flip(self, axis: str = "x") -> Self:
        """Mirrored: "x" swaps left and right, "y" top and bottom. The centre is that of `rotate`."""
        if axis not in ("x", "y"):
            raise ValueError(f"the axis of a flip is 'x' or 'y', not {axis!r}")
        tree = self.tree.flipped_x() if axis == "x" else self.tree.flipped_y()
        return self._mirrored(tree, in_x=axis == "x", in_y=axis == "y")

    def _mirrored(self, tree: QuadTree, in_x: bool, in_y: bool) -> Self:
        # The middle of an even side lies between the cells -1 and 0.
        width, height = self.rule.grid.width, self.rule.grid.height
        dx = -1 if in_x and width and width % 2 == 0 else 0
        dy = -1 if in_y and height and height % 2 == 0 else 0
        return self.with_tree(tree.shifted(dx, dy))

    def on_grid(self, tree: QuadTree) -> QuadTree:
        """The part of `tree` that this pattern's grid has room for."""
        grid = self.rule.grid
        return tree.inside(grid.limits(tree.bounds)) if grid.is_bounded and tree.bounds else tree

    def __or__(self, other: Pattern) -> Self:
        return self.with_tree(self.tree | other.tree) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Self:
        return self.with_tree(self.tree & other.tree) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Self:
        return self.with_tree(self.tree - other.tree) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Self:
        return self.with_tree(self.tree ^ other.tree) if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        """The same cells in the same places under the same rule, whatever the generation and name."""
        if not isinstance(other, Pattern):
            return NotImplemented
        return self.rule == other.rule and self.tree == other.tree

    def __hash__(self) -> int:
        return hash((self.rule, self.tree))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name}: {self.population} cells, {self.rule}, generation {self.generation}>"


def fitted_to(tree: QuadTree, rule: Rule) -> QuadTree:
    """Cells have colours exactly under a rule of species, and a picture only under its own rule."""
    if rule.species:
        return tree if isinstance(tree, Species) else Species.painted(tree, 0)
    return tree if isinstance(tree, Photo) and tree.rule == rule else tree.plain


def _centred(bounds: Rect) -> Rect:
    return Rect(-(bounds.width // 2), -(bounds.height // 2), bounds.width, bounds.height)
