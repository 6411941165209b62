"""A finite set of cells on the unbounded plane, of any size and at any distance."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import final

import numpy as np
from numpy.typing import DTypeLike

from lifelab.core.arrays import AnyArray, Bytes, Words
from lifelab.core.cells import nodes as tables
from lifelab.core.cells.blocks import BLOCK_LEVEL, Blocks
from lifelab.core.cells.nodes import NO_NODES, Nodes
from lifelab.core.cells.orientation import IDENTITY, Orientation
from lifelab.core.geometry import Rect, Viewport
from lifelab.core.limits import check_listed_cells, check_listed_span


@final
@dataclass(frozen=True, eq=False, repr=False)
class QuadTree:
    """An immutable set of cells: a square of `nodes` with its top-left cell at (x, y)."""

    nodes: Nodes = NO_NODES
    x: int = 0
    y: int = 0

    @classmethod
    def from_nodes(cls, nodes: Nodes, x: int = 0, y: int = 0) -> QuadTree:
        if not nodes.root:
            return cls()
        nodes, dx, dy = tables.trimmed(nodes)
        return cls(nodes, x + dx, y + dy)

    @classmethod
    def from_blocks(cls, blocks: Blocks, x: int = 0, y: int = 0) -> QuadTree:
        """The cells of `blocks`, whose own cell (0, 0) goes to (x, y)."""
        if not len(blocks):
            return cls()
        # Keeping the blocks' own lattice lets an engine that caches nodes meet the same ones again.
        span = max(int(np.ptp(blocks.x)), int(np.ptp(blocks.y))).bit_length()
        left, top = int(blocks.x.min()) >> span << span, int(blocks.y.min()) >> span << span
        nodes = tables.from_blocks(Blocks(blocks.x - left, blocks.y - top, blocks.bits))
        return cls.from_nodes(nodes, x + 8 * left, y + 8 * top)

    @classmethod
    def from_cells(cls, cells: Iterable[tuple[int, int]] | AnyArray) -> QuadTree:
        """The set of these (x, y) pairs."""
        pairs = cells if isinstance(cells, np.ndarray) else np.array(list(cells), object)
        if not pairs.size:
            return cls()
        if pairs.dtype != object:
            pairs = pairs.astype(np.int64, casting="same_kind", copy=False)
        left, top = int(pairs[:, 0].min()), int(pairs[:, 1].min())
        check_listed_span(max(int(pairs[:, 0].max()) - left, int(pairs[:, 1].max()) - top))
        x, y = (pairs[:, 0] - left).astype(np.int64), (pairs[:, 1] - top).astype(np.int64)
        return cls.from_blocks(Blocks.from_cells(x, y), left, top)

    @classmethod
    def from_array(cls, cells: AnyArray, x: int = 0, y: int = 0) -> QuadTree:
        """The non-zero entries of an array indexed [y, x], whose first entry goes to (x, y)."""
        return cls.from_blocks(Blocks.from_array(cells), x, y)

    @classmethod
    def filled(cls, area: Rect) -> QuadTree:
        return cls(tables.filled(area.width, area.height), area.x, area.y)

    def __bool__(self) -> bool:
        return self.nodes.root != 0

    def __repr__(self) -> str:
        return f"<QuadTree of {self.population} cells in {self.bounds}>"

    @cached_property
    def population(self) -> int:
        return self._total(np.bitwise_count(self.nodes.leaves))

    @cached_property
    def block_count(self) -> int:
        """How long the list that `blocks` gives would be."""
        return self._total(self.nodes.leaves != 0)

    def square_count(self, level: int) -> int:
        """How many of its squares of side 2**level, which is more than a block's, hold cells."""
        if (depth := level - BLOCK_LEVEL) >= len(self.nodes.levels):
            return int(bool(self))
        return self._total(np.arange(len(self.nodes.levels[depth - 1])) > 0, depth)

    def _total(self, per_node: AnyArray, depth: int = 0) -> int:
        counts = per_node.astype(np.int64)
        for table in self.nodes.levels[depth:]:
            if counts.dtype != object and counts.max() >= 2**60:
                counts = counts.astype(object)
            counts = _sum_of_children(counts, table)
        return int(counts[-1])

    @cached_property
    def bounds(self) -> Rect | None:
        return tables.extent(self.nodes).shifted(self.x, self.y) if self else None

    @cached_property
    def compact(self) -> QuadTree:
        """The same set with repeated squares stored once."""
        return QuadTree(tables.shared(self.nodes), self.x, self.y)

    def blocks(self) -> Blocks:
        """The blocks that hold cells, relative to (x, y). The caller judges `block_count` first."""
        if self.nodes.level > 58 and self.bounds:
            check_listed_span(max(self.bounds.width, self.bounds.height))
        node = np.array([self.nodes.root] if self else [], np.int32)
        x = y = np.zeros(len(node), np.int64)
        for table in reversed(self.nodes.levels):
            children = table[node].ravel()
            used = np.flatnonzero(children)
            parent = used >> 2
            node = children[used]
            x = x[parent] << 1 | used & 1
            y = y[parent] << 1 | used >> 1 & 1
        return Blocks(x, y, self.nodes.leaves[node])

    def cells(self) -> AnyArray:
        """An (n, 2) array of x, y in reading order: int64, or Python ints where those are needed."""
        check_listed_cells(self.population)
        cells: AnyArray = self.blocks().cells()
        if max(abs(self.x), abs(self.y)) + (1 << self.nodes.level) >= 2**63:
            cells = cells.astype(object)
        return cells + np.array([self.x, self.y], cells.dtype)

    def window(self, area: Rect) -> AnyArray:
        """Whether each cell of `area` lives, indexed [y, x]."""
        return self.draw(Viewport(*area)) != 0

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return bool(self.window(Rect(*cell, 1, 1))[0, 0])

    def draw(self, view: Viewport) -> Bytes:
        """The samples of `view`. They follow the tree's own squares, so lie up to half a sample off."""
        image = np.zeros((view.height, view.width), np.uint8)
        k = view.shrink
        x, y = nearest_sample(self.x, k) - view.x, nearest_sample(self.y, k) - view.y
        side = 1 << max(self.nodes.level - k, 0)
        seen = Rect(x, y, side, side).overlap(Rect(0, 0, view.width, view.height))
        if self and seen:
            image[seen.y : seen.bottom, seen.x : seen.right] = self._samples(seen.shifted(-x, -y), k)
        return image

    def _samples(self, area: Rect, shrink: int) -> Bytes:
        level = self.nodes.level
        if shrink >= level:
            return shade(np.array([[self.population / (1 << 2 * shrink)]]), np.array(True))
        picture: AnyArray = np.array([[self.nodes.root]], np.int32)
        x = y = 0
        while level > shrink:
            if level > BLOCK_LEVEL:
                children = self.nodes.levels[level - BLOCK_LEVEL - 1]
                if level == shrink + 1:
                    rows = self._shades(shrink).take(children).view(np.uint16)
                    picture = _laid_out(rows.take(picture, axis=0), np.uint8)
                else:
                    picture = _laid_out(np.asarray(children.take(picture, axis=0), np.int32).view(np.int64), np.int32)
                descent = 1
            else:
                picture = _leaf_samples(self.nodes.leaves, picture, shrink)
                descent = BLOCK_LEVEL - shrink
            level -= descent
            needed = Viewport.covering(area, level - shrink)
            left, top = needed.x - (x << descent), needed.y - (y << descent)
            picture = picture[top : top + needed.height, left : left + needed.width]
            x, y = needed.x, needed.y
        return picture

    def _shades(self, level: int) -> Bytes:
        density = np.bitwise_count(self.nodes.leaves) / 64
        for table in self.nodes.levels[: level - BLOCK_LEVEL]:
            density = _sum_of_children(density, table) / 4
        return shade(density, np.arange(len(density)) > 0)

    def shifted(self, dx: int, dy: int) -> QuadTree:
        return QuadTree(self.nodes, self.x + dx, self.y + dy)

    def oriented(self, orientation: Orientation) -> QuadTree:
        """Turned or mirrored about the cell (0, 0)."""
        if orientation == IDENTITY:
            return self
        last = (1 << self.nodes.level) - 1
        corner = orientation.of_cell(self.x, self.y)
        square = Rect.spanning(corner, orientation.of_cell(self.x + last, self.y + last))
        return QuadTree(tables.rearranged(self.nodes, orientation.of_array), square.x, square.y)

    def scaled(self, levels: int) -> QuadTree:
        """With each cell made a square of side 2**levels, about the corner of the cell (0, 0)."""
        nodes = self.nodes
        for _ in range(levels if self else 0):
            nodes = tables.doubled(nodes)
        return QuadTree(nodes, self.x << levels, self.y << levels)

    def moved_to(self, x: int, y: int) -> QuadTree:
        """Shifted so that its bounding box starts at (x, y)."""
        return self.shifted(x - self.bounds.x, y - self.bounds.y) if self.bounds else self

    def framed(self, x: int, y: int, level: int) -> Nodes:
        """What lies in the square of side 2**level at (x, y)."""
        if (x, y, level) == (self.x, self.y, self.nodes.level):
            return self.nodes
        return tables.reframed(self.nodes, x - self.x, y - self.y, level)

    def anchored(self, x: int, y: int) -> QuadTree:
        """The same set, stored so that the cell (x, y) would be the corner of a block."""
        dx, dy = (self.x - x) % 8, (self.y - y) % 8
        if not self or dx == dy == 0:
            return self
        left, top = self.x - dx, self.y - dy
        return QuadTree.from_nodes(self.framed(left, top, self.nodes.level + 1), left, top)

    def inside(self, area: Rect) -> QuadTree:
        overlap = self.bounds and self.bounds.overlap(area)
        if not overlap:
            return QuadTree()
        return self if overlap == self.bounds else self & QuadTree.filled(overlap)

    def outside(self, area: Rect) -> QuadTree:
        overlap = self.bounds and self.bounds.overlap(area)
        return self - QuadTree.filled(overlap) if overlap else self

    def __or__(self, other: QuadTree) -> QuadTree:
        return self._combined(other, np.bitwise_or) if self and other else self or other

    def __xor__(self, other: QuadTree) -> QuadTree:
        return self._combined(other, np.bitwise_xor) if self and other else self or other

    def __and__(self, other: QuadTree) -> QuadTree:
        return self._combined(other, np.bitwise_and) if self and other else QuadTree()

    def __sub__(self, other: QuadTree) -> QuadTree:
        return self._combined(other, lambda a, b: a & ~b) if self and other else self

    def _combined(self, other: QuadTree, operation: Callable[[Words, Words], Words]) -> QuadTree:
        # Only a tree that is out of line with the frame is rebuilt, so the larger one sets it.
        large, small = (self, other) if self.nodes.size >= other.nodes.size else (other, self)
        x, y = large.x, large.y
        level = large.nodes.level
        reach = small._square()
        while reach.overlap(Rect(x, y, 1 << level, 1 << level)) != reach:
            x -= (reach.x < x) << level
            y -= (reach.y < y) << level
            level += 1
        nodes = tables.combined(self.framed(x, y, level), other.framed(x, y, level), operation)
        return QuadTree.from_nodes(nodes, x, y)

    def _square(self) -> Rect:
        return Rect(self.x, self.y, 1 << self.nodes.level, 1 << self.nodes.level)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, QuadTree):
            return NotImplemented
        if self.nodes is other.nodes and (self.x, self.y) == (other.x, other.y):
            return True
        return self.population == other.population and self.bounds == other.bounds and not self ^ other

    def __hash__(self) -> int:
        return hash((self.population, self.bounds))


def nearest_sample(cell: int, shrink: int) -> int:
    """The sample whose corner is nearest to that column or row of cells."""
    return (cell + (1 << shrink >> 1)) >> shrink


def shade(density: AnyArray, occupied: AnyArray) -> Bytes:
    """Shares of live cells as a viewport's bytes."""
    shades: Bytes = np.maximum(density * 255, occupied).astype(np.uint8)
    return shades


def _sum_of_children(values: AnyArray, table: AnyArray) -> AnyArray:
    parts = values[table]
    total: AnyArray = parts[:, 0] + parts[:, 1] + parts[:, 2] + parts[:, 3]
    return total


def _leaf_samples(leaves: Words, picture: AnyArray, shrink: int) -> Bytes:
    """The samples of a picture of leaves' indices. Each leaf is shaded once, unless few of them are in the picture."""
    if len(leaves) < picture.size:
        rows = _sample_rows(leaves, shrink).take(picture, axis=0)
    else:
        rows = _sample_rows(leaves[picture.ravel()], shrink).reshape(*picture.shape, -1)
    return _laid_out(rows, np.uint8)


def _laid_out(squares: AnyArray, dtype: DTypeLike) -> AnyArray:
    """The picture that a grid of small squares makes. Each row of a square is one integer, which is quick to copy."""
    height, width, side = squares.shape
    return np.ascontiguousarray(squares.swapaxes(1, 2)).view(dtype).reshape(side * height, side * width)


def _sample_rows(leaves: Words, shrink: int) -> AnyArray:
    """For each leaf, its rows of samples, each row as one integer."""
    strips = np.ascontiguousarray(leaves, "<u8").view("<u2" if shrink else "u1").reshape(len(leaves), -1)
    rows = _strip_table(shrink).take(strips)
    if shrink == 2:
        counts = (rows[:, 0::2] + rows[:, 1::2]).view(np.uint8)
        return shade(np.arange(17) / 16, np.arange(17) > 0).take(counts).view(rows.dtype)
    return rows


@cache
def _strip_table(shrink: int) -> AnyArray:
    """The samples of a strip of a leaf, side by side in one integer.

    A strip is one row, or two where samples are larger than cells. If it is half a sample high, it has counts instead.
    """
    side, strips = 1 << shrink, np.arange(1 << 16 if shrink else 1 << 8, dtype=np.uint16)
    samples = np.array([((1 << side) - 1) * 0x0101 << left for left in range(0, 8, side)], np.uint16)
    counts, levels = np.bitwise_count(strips[:, None] & samples), np.arange(side * side + 1)
    table: AnyArray = counts if shrink == 2 else shade(levels / side**2, levels > 0).take(counts)
    return table.view(f"u{8 >> shrink}").ravel()
