"""The tables behind a quadtree, and the operations that build new ones.

A square of side 2**k is stored as one table per level. `leaves` holds 8x8 bitmaps; each table of
`levels` holds rows of four indices (north-west, north-east, south-west, south-east) into the table
below. Row 0 of every table is the empty square, and no other row is empty or unused. The root is the
last row of the top table. Equal squares may share a row, which is how 10**11 cells fit in a megabyte.

Every operation works on a whole level at once, with NumPy. Going down, it reduces the combinations of
nodes that it needs to the distinct ones; so its cost follows the number of rows, not of cells.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import AnyArray, Indices, Ints, Words, group_pairs, group_quads
from lifelab.core.cells.blocks import BLOCK_LEVEL, Blocks, pack, unpack
from lifelab.core.geometry import Rect

_EVERY_ROW = 0x0101010101010101


class Nodes(NamedTuple):
    """The tables of a quadtree's distinct squares, one for each level."""

    leaves: Words
    levels: tuple[Indices, ...]

    @property
    def level(self) -> int:
        return BLOCK_LEVEL + len(self.levels)

    @property
    def root(self) -> int:
        return len(self.levels[-1] if self.levels else self.leaves) - 1

    @property
    def size(self) -> int:
        return len(self.leaves) + sum(len(table) for table in self.levels)


NO_NODES = Nodes(np.zeros(1, np.uint64), ())
_NO_CHILDREN = np.zeros((1, 4), np.int32)


def root_table(children: Sequence[int] | AnyArray) -> Indices:
    return np.array([(0, 0, 0, 0), children], np.int32)


def square_of(children: AnyArray) -> AnyArray:
    """(..., h, w, 4) children laid out as the (..., 2h, 2w) picture that they make."""
    *batch, height, width, _ = children.shape
    return children.reshape(*batch, height, width, 2, 2).swapaxes(-3, -2).reshape(*batch, 2 * height, 2 * width)


def tidied(leaves: Words, levels: Sequence[AnyArray], root: int) -> Nodes:
    """Valid nodes from tables that may hold empty and unused rows. Row 0 of each must be empty."""
    tables = [leaves, *levels]
    used = [np.zeros(len(table), bool) for table in tables]
    used[-1][root] = True
    for depth in range(len(levels), 0, -1):
        used[depth - 1][tables[depth][used[depth]]] = True
    kept: list[AnyArray] = []
    renumbered = np.zeros(0, np.int32)
    for table, keep in zip(tables, used, strict=True):
        rows = renumbered[table] if kept else table
        keep &= (rows[:, 0] | rows[:, 1] | rows[:, 2] | rows[:, 3] if kept else rows) != 0
        renumbered = np.cumsum(keep, dtype=np.int32) * keep
        keep[0] = True
        kept.append(rows[keep])
    return Nodes(kept[0], tuple(kept[1:])) if len(kept[0]) > 1 else NO_NODES


def shared(nodes: Nodes) -> Nodes:
    """The same square with every repeated row stored once."""
    leaves, place = np.unique(nodes.leaves, return_inverse=True)
    levels = []
    for table in nodes.levels:
        rows, place = group_quads(place[table])
        levels.append(rows)
    return Nodes(leaves, tuple(levels))


def from_blocks(blocks: Blocks) -> Nodes:
    """The square whose top-left block is (0, 0). No block may lie left of it or above it."""
    x, y = blocks.x, blocks.y
    levels = []
    for _ in range(int(max(x.max(), y.max())).bit_length()):
        quadrant = (y & 1) << 1 | x & 1
        y, x, parent = group_pairs(y >> 1, x >> 1)
        table = np.zeros((len(x) + 1, 4), np.int32)
        table[parent + 1, quadrant] = np.arange(1, len(parent) + 1)
        levels.append(table)
    return Nodes(np.concatenate([NO_NODES.leaves, blocks.bits]), tuple(levels))


def filled(width: int, height: int) -> Nodes:
    """A solid rectangle in the top-left corner of the square."""
    level = max(BLOCK_LEVEL, (max(width, height) - 1).bit_length())
    sizes = [(0, 0), (width, height)]
    levels = []
    for half in (1 << k for k in range(level - 1, BLOCK_LEVEL - 1, -1)):
        below = {(0, 0): 0}
        rows = []
        for w, h in sizes:
            parts = [(min(w - dx, half), min(h - dy, half)) for dy in (0, half) for dx in (0, half)]
            rows.append([below.setdefault(part, len(below)) if min(part) > 0 else 0 for part in parts])
        levels.append(np.array(rows, np.int32))
        sizes = list(below)
    leaves = [((1 << w) - 1) * _EVERY_ROW & ((1 << 8 * h) - 1) for w, h in sizes]
    return Nodes(np.array(leaves, np.uint64), tuple(reversed(levels)))


def lifted(nodes: Nodes, level: int) -> Nodes:
    """The same cells in the top-left corner of a square of at least that level."""
    return Nodes(nodes.leaves, nodes.levels + (root_table((1, 0, 0, 0)),) * (level - nodes.level))


def trimmed(nodes: Nodes) -> tuple[Nodes, int, int]:
    """The cells in a smaller square if a quarter-aligned one holds them, and that square's offset."""
    levels = list(nodes.levels)
    dx = dy = 0
    while len(levels) >= 2:
        grid = square_of(levels[-2][levels[-1][-1].reshape(2, 2)])
        rows, columns = np.nonzero(grid)
        top, left = min(int(rows[0]), 2), min(int(columns.min()), 2)
        if rows[-1] > top + 1 or columns.max() > left + 1:
            break
        levels[-2:] = [root_table(grid[top : top + 2, left : left + 2].ravel())]
        dx += left << (BLOCK_LEVEL + len(levels) - 1)
        dy += top << (BLOCK_LEVEL + len(levels) - 1)
    return Nodes(nodes.leaves, tuple(levels)), dx, dy


def reframed(nodes: Nodes, dx: int, dy: int, level: int) -> Nodes:
    """The square of that level whose top-left cell is (dx, dy) of this one.

    Each new node overlaps a 2x2 group of old nodes of its own size, always at the same offset;
    so the group identifies it.
    """
    top = max(nodes.level, level)
    column, row = -(dx >> top), -(dy >> top)
    if not nodes.root or column not in (0, 1) or row not in (0, 1):
        return NO_NODES
    nodes = lifted(nodes, top)
    groups = np.zeros((2, 4), np.int32)
    groups[1, 2 * row + column] = 1
    built: list[AnyArray] = []
    for k in range(top, BLOCK_LEVEL, -1):
        if k <= level and (dx | dy) % (1 << k) == 0:
            return _grafted(Nodes(nodes.leaves, nodes.levels[: k - BLOCK_LEVEL]), groups[:, 0], built)
        x, y = dx >> (k - 1) & 1, dy >> (k - 1) & 1
        grid = square_of(nodes.levels[k - BLOCK_LEVEL - 1][groups.reshape(-1, 2, 2)])
        quarters = [grid[:, y + j : y + j + 2, x + i : x + i + 2] for j in (0, 1) for i in (0, 1)]
        if k > level:
            groups = quarters[0].reshape(-1, 4)
        else:
            groups, place = group_quads(np.stack(quarters, axis=1).reshape(-1, 4))
            built.append(place.reshape(-1, 4))
    return tidied(offset_leaves(nodes.leaves[groups], dx & 7, dy & 7), built[::-1], 1)


def _grafted(below: Nodes, targets: AnyArray, built: list[AnyArray]) -> Nodes:
    """New top levels, listed from the root down, on old lower ones that line up with them."""
    if not built:
        return tidied(below.leaves, below.levels, int(targets[1]))
    return tidied(below.leaves, [*below.levels, targets[built[-1]], *built[-2::-1]], 1)


def offset_leaves(groups: Words, dx: Ints | int, dy: Ints | int) -> Words:
    """The 8x8 cells from (dx, dy) on in each row of four leaves. An array of dx is a column."""
    right, down = np.asarray(dx, np.uint64), 8 * np.asarray(dy, np.uint64)
    west_part = (0xFF >> right) * np.uint64(_EVERY_ROW)
    rows: AnyArray = groups[:, 0::2] >> right & west_part | groups[:, 1::2] << 8 - right & ~west_part
    # A shift by 64 at once would be undefined.
    return rows[:, 0] >> down | rows[:, 1] << 56 - down << np.uint64(8)


def doubled(nodes: Nodes) -> Nodes:
    """The square with each cell made 2x2."""
    cells = unpack(nodes.leaves).repeat(2, axis=1).repeat(2, axis=2)
    leaves = pack(cells.reshape(-1, 2, 8, 2, 8).swapaxes(2, 3)).ravel()
    return shared(tidied(leaves, [np.arange(len(leaves)).reshape(-1, 4), *nodes.levels], nodes.root))


def combined(a: Nodes, b: Nodes, operation: Callable[[Words, Words], Words]) -> Nodes:
    """Two squares of one level joined by a bitwise operation that keeps dead cells dead."""
    left = right = np.array([0, 1], np.int64)
    built = []
    for table_a, table_b in zip(reversed(a.levels), reversed(b.levels), strict=True):
        left, right, place = group_pairs(table_a[left].ravel(), table_b[right].ravel())
        built.append(place.reshape(-1, 4))
    return tidied(operation(a.leaves[left], b.leaves[right]), built[::-1], 1)


def stacked(planes: Sequence[Nodes], level: int) -> tuple[Words, list[Indices]]:
    """Squares of that level as one tree: the bits of its leaves, indexed [plane, leaf], and its levels.

    Row 0 of each table is empty, and the root is row 1 of the top one even if that is empty too.
    """
    groups: AnyArray = np.array([[0, plane.root] for plane in planes])
    built = []
    for depth in reversed(range(level - BLOCK_LEVEL)):
        children = np.stack(
            [(each.levels[depth] if each.root else _NO_CHILDREN)[own] for each, own in zip(planes, groups, strict=True)]
        ).reshape(len(planes), -1)
        place: AnyArray = np.zeros(children.shape[1], np.int64)
        for own in children:
            place = group_pairs(place, own)[2]
        groups = np.empty((len(planes), int(place.max()) + 1), np.int64)
        groups[:, place] = children
        built.append(place.reshape(-1, 4).astype(np.int32))
    return np.stack([each.leaves[own] for each, own in zip(planes, groups, strict=True)]), built[::-1]


def interleaved(planes: Sequence[Nodes], level: int) -> Nodes:
    """Up to four squares of that level as one twice the size, in which each group of 2x2 blocks has one of each."""
    bits, levels = stacked([*planes, *[NO_NODES] * (4 - len(planes))], level)
    return tidied(bits.T.ravel(), [np.arange(bits.size, dtype=np.int32).reshape(-1, 4), *levels], 1)


def separated(nodes: Nodes, index: int) -> Nodes:
    """One of the squares that were `interleaved`."""
    return tidied(nodes.leaves[nodes.levels[0][:, index]], nodes.levels[1:], nodes.root) if nodes.root else NO_NODES


def rearranged(nodes: Nodes, move: Callable[[AnyArray], AnyArray]) -> Nodes:
    """The square flipped or transposed; `move` does that to a stack of small square arrays."""
    levels = tuple(move(table.reshape(-1, 2, 2)).reshape(-1, 4) for table in nodes.levels)
    return Nodes(pack(move(unpack(nodes.leaves))), levels)


def extent(nodes: Nodes) -> Rect:
    """The bounding box of a square that is not empty, relative to its corner."""
    # The two quarters of a node that lie on each side.
    west, east = (0, 2), (1, 3)
    north, south = (0, 1), (2, 3)
    last = (1 << nodes.level) - 1
    left, columns = _margin(nodes, west, east)
    left += int(np.flatnonzero(columns.sum(axis=0))[0])
    right, columns = _margin(nodes, east, west)
    right += int(7 - np.flatnonzero(columns.sum(axis=0))[-1])
    top, rows = _margin(nodes, north, south)
    top += int(np.flatnonzero(rows.sum(axis=1))[0])
    bottom, rows = _margin(nodes, south, north)
    bottom += int(7 - np.flatnonzero(rows.sum(axis=1))[-1])
    return Rect.spanning((left, top), (last - right, last - bottom))


def _margin(nodes: Nodes, near: tuple[int, int], far: tuple[int, int]) -> tuple[int, AnyArray]:
    """The empty margin on one side, in whole blocks, and the blocks next to it laid over each other."""
    margin = 0
    frontier = [nodes.root]
    for depth in range(len(nodes.levels) - 1, -1, -1):
        rows = nodes.levels[depth][frontier].tolist()
        found = {row[side] for row in rows for side in near} - {0}
        if not found:
            found = {row[side] for row in rows for side in far} - {0}
            margin += 1 << (BLOCK_LEVEL + depth)
        frontier = list(found)
    return margin, unpack(np.bitwise_or.reduce(nodes.leaves[frontier], keepdims=True))[0]
