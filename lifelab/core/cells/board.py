"""Boards of several layers of cells, such as three species.

Such a board is still a `QuadTree`, of the cells that live in any layer. So whatever only counts, draws or classifies
needs to know nothing of layers, and moves and set operations carry them along.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

from lifelab.core.cells.quadtree import QuadTree

SPECIES = ("red", "white", "blue")


@dataclass(frozen=True, eq=False, repr=False)
class Layered(QuadTree):
    layers: tuple[QuadTree, ...] = ()

    def with_layers(self, layers: Iterable[QuadTree], union: QuadTree | None = None) -> Self:
        """Pass their `union` if it is at hand."""
        layers = tuple(layers)
        whole = reduce(operator.or_, layers) if union is None else union
        return replace(self, nodes=whole.nodes, x=whole.x, y=whole.y, layers=layers)

    @cached_property
    def plain(self) -> QuadTree:
        return QuadTree(self.nodes, self.x, self.y)

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(layer.population for layer in self.layers)

    @property
    def weight(self) -> int:
        return self.nodes.size + sum(layer.weight for layer in self.layers)

    def is_like(self, other: QuadTree) -> bool:
        """Whether the two differ in nothing but their cells."""
        return type(other) is type(self)

    def difference_from(self, earlier: QuadTree) -> QuadTree | None:
        return self.toggled(earlier) if self.is_like(earlier) else None

    def toggled(self, difference: QuadTree) -> QuadTree:
        assert isinstance(difference, Layered)
        return self.with_layers(map(operator.xor, self.layers, difference.layers))

    def _each(self, change: Callable[[QuadTree], QuadTree]) -> Self:
        return self.with_layers(map(change, self.layers), change(self.plain))

    def shifted(self, dx: int, dy: int) -> Self:
        return self._each(lambda layer: layer.shifted(dx, dy))

    def flipped_x(self) -> Self:
        return self._each(QuadTree.flipped_x)

    def flipped_y(self) -> Self:
        return self._each(QuadTree.flipped_y)

    def transposed(self) -> Self:
        return self._each(QuadTree.transposed)

    def __and__(self, other: QuadTree) -> Self:
        return self._each(lambda layer: layer & other.plain)

    def __sub__(self, other: QuadTree) -> Self:
        return self._each(lambda layer: layer - other.plain)

    def __xor__(self, other: QuadTree) -> QuadTree:
        return (self - other) | (other - self)

    def __rand__(self, other: QuadTree) -> QuadTree:
        return other & self.plain

    def __rsub__(self, other: QuadTree) -> QuadTree:
        return other - self.plain

    def __ror__(self, other: QuadTree) -> QuadTree:
        return self | other

    def __rxor__(self, other: QuadTree) -> QuadTree:
        return self ^ other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Layered):
            return self.layers == other.layers
        return self.plain == other

    __hash__ = QuadTree.__hash__


@dataclass(frozen=True, eq=False, repr=False)
class Species(Layered):
    """A layer for each of `SPECIES`; no cell is in two. Cells that come with no colour are red."""

    @classmethod
    def of(cls, layers: Iterable[QuadTree], union: QuadTree | None = None) -> Species:
        return cls().with_layers(layers, union)

    @classmethod
    def painted(cls, cells: QuadTree, colour: int) -> Species:
        return cls.of((cells.plain if index == colour else QuadTree() for index in range(len(SPECIES))), cells)

    def __or__(self, other: QuadTree) -> Species:
        """Where both live, a coloured `other` paints over."""
        if not isinstance(other, Species):
            other = Species.painted(other - self, 0)
        return Species.of(map(operator.or_, (self - other).layers, other.layers), self.plain | other.plain)
