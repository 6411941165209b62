"""The places where a template lies on a board, found without listing the board's cells.

A template is cut into tiles of 8×8 cells. Wherever a tile lies, it is within a group of 2×2 of the board's leaves; and
a repetitive board has few distinct groups. So one tile is tried at the 64 places of each distinct group at once, which
gives a quadtree of the places where it fits. Those are few as a rule, and the other tiles are looked up at each.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.machines.template import Template
from lifelab.core import AnyArray, Ints, Mask, PatternError, Progress, QuadTree, Words, group_pairs, short_number
from lifelab.core.arrays import group_quads
from lifelab.core.cells.nodes import Nodes, offset_leaves, root_table, square_of, tidied

MAX_MATCHES = 2_000_000
# Places in a higher quadtree would not fit in 64 bits.
_HIGHEST_LEVEL = 59
# More places than this are thinned out as trees, before any are listed.
_MOST_LISTED = 100_000
# The most blocks of 8×8 cells that are looked up at once to try tiles. A small batch lets more places fail early.
TILE_LOOKUPS_AT_ONCE = 1 << 14
# After each so many cells of a tile, the groups in which it can no longer fit are dropped.
_CELLS_PER_THINNING = 3
_ALL_PLACES = 2**64 - 1


class Tile(NamedTuple):
    """Of the 8×8 cells at (x, y) of one plane: the bits that matter, and those of them that must be set."""

    plane: int
    x: int
    y: int
    cared: int
    wanted: int


def tiles_of(template: Template, planes: int) -> list[Tile]:
    """The template's tiles in each plane. Those with the most live cells rule out the most places, and come first."""
    corner = template.cells.min(axis=0)
    x, y = (template.cells - corner).T
    # The row and column of each tile, and the tile of each cell.
    rows, columns, tile_of_cell = group_pairs(y // 8, x // 8)
    bits = np.uint64(1) << (8 * (y % 8) + x % 8).astype(np.uint64)

    def words(chosen: Mask | slice) -> list[int]:
        """For each tile, the bits of its cells that are chosen."""
        packed = np.zeros(len(rows), np.uint64)
        np.bitwise_or.at(packed, tile_of_cell[chosen], bits[chosen])
        return packed.tolist()

    lefts = (8 * columns + corner[0]).tolist()
    tops = (8 * rows + corner[1]).tolist()
    cared = words(slice(None))
    tiles = []
    for plane in range(planes):
        wanted = words(template.has_bit(plane))
        tiles += [Tile(plane, *tile) for tile in zip(lefts, tops, cared, wanted, strict=True)]
    return sorted(tiles, key=lambda tile: (-tile.wanted.bit_count(), -tile.cared.bit_count()))


class _Plane:
    """One bit of a board's states."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes

    @cached_property
    def _groups(self) -> tuple[Words, list[AnyArray]]:
        """A quadtree whose leaves are groups: a leaf with those to its east, south and south-east.

        It is twice as wide as the plane, which is its south-east quarter, since a tile may begin before the plane does.
        """
        # At the top are the empty group, and four that each have the root in another of their corners.
        groups = np.concatenate([np.zeros((1, 4), np.int32), np.eye(4, dtype=np.int32)[::-1] * self._nodes.root])
        levels: list[AnyArray] = [root_table((1, 2, 3, 4))]
        for table in reversed(self._nodes.levels):
            # The children of a group's four nodes make a square of 4×4, in which the groups one level down begin.
            grid = square_of(table[groups.reshape(-1, 2, 2)])
            quarters = [grid[:, y : y + 2, x : x + 2] for y in (0, 1) for x in (0, 1)]
            groups, place = group_quads(np.stack(quarters, axis=1).reshape(-1, 4))
            levels.append(place.reshape(-1, 4))
        return self._nodes.leaves[groups], levels[::-1]

    def places(self, tile: Tile) -> QuadTree:
        """Where a template's cell (0, 0) is if this tile of it fits; for a tile of dead cells, if it does not."""
        groups, levels = self._groups
        leaves = np.zeros(len(groups), np.uint64)
        # Live cells are the rarer, and so are tried first.
        bits = [bit for bit in range(64) if (tile.cared >> bit) & 1]
        bits.sort(key=lambda bit: not (tile.wanted >> bit) & 1)
        # The groups that are still in question, and for each a bit for each place at which the tile may fit.
        indices = np.arange(len(groups))
        fits = np.full(len(groups), _ALL_PLACES, np.uint64)
        for count, bit in enumerate(bits, 1):
            cells = offset_leaves(groups, bit % 8, bit // 8)
            fits &= cells if (tile.wanted >> bit) & 1 else ~cells
            if count % _CELLS_PER_THINNING == 0:
                left = np.flatnonzero(fits)
                if tile.wanted and not len(left):
                    return QuadTree()
                indices = indices[left]
                fits = fits[left]
                groups = groups[left]
        leaves[indices] = fits
        side = 1 << self._nodes.level
        nodes = tidied(leaves if tile.wanted else ~leaves, levels, 1)
        return QuadTree.from_nodes(nodes, -side - tile.x, -side - tile.y)

    def windows(self, x: Ints, y: Ints) -> Words:
        """The 8×8 cells from each of those on."""
        height = len(self._nodes.levels)
        # The column and row of each of the four leaves that a window may overlap.
        column = (x[..., None] >> 3) + (0, 1, 0, 1)
        row = (y[..., None] >> 3) + (0, 0, 1, 1)
        is_inside = (column | row) >> height == 0
        node = np.where(is_inside, self._nodes.root, 0)
        for depth in reversed(range(height)):
            quarter = (((row >> depth) & 1) << 1) | ((column >> depth) & 1)
            node = self._nodes.levels[depth][node, quarter]
        groups = self._nodes.leaves[node].reshape(-1, 4)
        return offset_leaves(groups, (x & 7).reshape(-1, 1), (y & 7).ravel()).reshape(x.shape)


class Haystack:
    """The planes of a board, ready to be searched. Places are counted from `origin`."""

    def __init__(self, planes: tuple[QuadTree, ...], occupied: QuadTree, progress: Progress) -> None:
        self.origin = occupied.x, occupied.y
        self._progress = progress
        level = occupied.nodes.level
        if level > _HIGHEST_LEVEL:
            raise PatternError("the board is too spread out to be searched: the limit is 10^17 cells across")
        self._planes = [_Plane(plane.framed(*self.origin, level)) for plane in planes]

    def find(self, template: Template) -> Ints:
        """The places of the template's cell (0, 0) at which it matches. It must have a live cell."""
        first, *tiles = tiles_of(template, len(self._planes))
        found = self._planes[first.plane].places(first)
        while tiles and found.population > _MOST_LISTED:
            self._progress.check()
            tile = tiles.pop(0)
            places = self._planes[tile.plane].places(tile)
            found = found & places if tile.wanted else found - places
        check_match_count(found.population)
        places_left = found.cells()
        return places_left[self._fit(tiles, places_left)]

    def holds(self, template: Template, places: Ints) -> Mask:
        """Whether the template matches at each of those places."""
        if not len(template.cells):
            return np.ones(len(places), bool)
        return self._fit(tiles_of(template, len(self._planes)), places)

    def _fit(self, tiles: list[Tile], places: Ints) -> Mask:
        """Whether all the tiles fit at each of the places."""
        left = np.arange(len(places))
        for number, plane in enumerate(self._planes):
            own = [tile for tile in tiles if tile.plane == number]
            while own and len(left):
                self._progress.check()
                # Most places fail at the first tiles, so the fewer are left, the more tiles are tried at once.
                count = max(1, TILE_LOOKUPS_AT_ONCE // len(left))
                _, x, y, cared, wanted = zip(*own[:count], strict=True)
                seen = plane.windows(places[left, :1] + x, places[left, 1:] + y) & np.array(cared, np.uint64)
                left = left[(seen == np.array(wanted, np.uint64)).all(axis=1)]
                own = own[count:]
        return np.bincount(left, minlength=len(places)) != 0

    def windows(self, x: Ints, y: Ints) -> Words:
        """The 8×8 cells of the first plane from each of those on."""
        return self._planes[0].windows(x, y)


def check_match_count(count: int) -> None:
    if count > MAX_MATCHES:
        raise PatternError(f"there are {short_number(count)} matches or more, past the limit of {MAX_MATCHES:,}")
