"""The places where a template lies on a board, found without listing the board's cells.

A template is cut into tiles of 8×8 cells. Wherever a tile lies, it is within a group of 2×2 of the board's leaves; and
a repetitive board has few distinct groups. So one tile is tried at the 64 places of each distinct group at once, which
gives a quadtree of the places where it fits. Those are few as a rule, and the other tiles are looked up at each.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.matching.template import Template
from lifelab.core import AnyArray, Ints, Mask, PatternError, Progress, QuadTree, Words, group_pairs, short_number
from lifelab.core.arrays import group_quads
from lifelab.core.cells.nodes import Nodes, offset_leaves, root_table, square_of, tidied

MAX_MATCHES = 2_000_000
_HIGHEST_LEVEL = 59
# More places than this are thinned out as trees, before any are listed.
_MOST_LISTED = 100_000
_LOOKUPS_AT_ONCE = 1 << 18


class Tile(NamedTuple):
    """Of the 8×8 cells at (x, y) of one plane: the bits that matter, and those of them that must be set."""

    plane: int
    x: int
    y: int
    cared: int
    wanted: int


def tiles_of(template: Template, planes: int) -> list[Tile]:
    """The most telling come first."""
    corner = template.cells.min(axis=0)
    x, y = (template.cells - corner).T
    rows, columns, place = group_pairs(y >> 3, x >> 3)
    bits = np.uint64(1) << ((y & 7) << 3 | x & 7).astype(np.uint64)

    def words(chosen: Mask | slice) -> list[int]:
        packed = np.zeros(len(rows), np.uint64)
        np.bitwise_or.at(packed, place[chosen], bits[chosen])
        return packed.tolist()

    places = (8 * columns + corner[0]).tolist(), (8 * rows + corner[1]).tolist(), words(slice(None))
    tiles = [
        Tile(plane, *tile)
        for plane in range(planes)
        for tile in zip(*places, words(template.states >> plane & 1 != 0), strict=True)
    ]
    return sorted(tiles, key=lambda tile: (-tile.wanted.bit_count(), -tile.cared.bit_count()))


class _Plane:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes

    @cached_property
    def _groups(self) -> tuple[Words, list[AnyArray]]:
        """A quadtree whose leaves are groups: a leaf with those to its east, south and south-east.

        It is twice as wide as the plane, which is its south-east quarter, since a tile may begin before the plane does.
        """
        groups = np.concatenate([np.zeros((1, 4), np.int32), np.eye(4, dtype=np.int32)[::-1] * self._nodes.root])
        levels: list[AnyArray] = [root_table((1, 2, 3, 4))]
        for table in reversed(self._nodes.levels):
            grid = square_of(table[groups.reshape(-1, 2, 2)])
            quarters = [grid[:, y : y + 2, x : x + 2] for y in (0, 1) for x in (0, 1)]
            groups, place = group_quads(np.stack(quarters, axis=1).reshape(-1, 4))
            levels.append(place.reshape(-1, 4))
        return self._nodes.leaves[groups], levels[::-1]

    def places(self, tile: Tile) -> QuadTree:
        """Where a template's cell (0, 0) is if this tile of it fits; for a tile of dead cells, if it does not."""
        groups, levels = self._groups
        bits = sorted((bit for bit in range(64) if tile.cared >> bit & 1), key=lambda bit: not tile.wanted >> bit & 1)
        rows, fits = np.arange(len(groups)), np.full(len(groups), 2**64 - 1, np.uint64)
        for index, bit in enumerate(bits):
            cells = offset_leaves(groups, bit & 7, bit >> 3)
            fits &= cells if tile.wanted >> bit & 1 else ~cells
            if index % 3 == 2:
                left = np.flatnonzero(fits)
                rows, fits, groups = rows[left], fits[left], groups[left]
                if tile.wanted and not len(left):
                    return QuadTree()
        leaves = np.zeros(len(self._groups[0]), np.uint64)
        leaves[rows] = fits
        side = 1 << self._nodes.level
        return QuadTree.from_nodes(
            tidied(leaves if tile.wanted else ~leaves, levels, 1), -side - tile.x, -side - tile.y
        )

    def windows(self, x: Ints, y: Ints) -> Words:
        """The 8×8 cells from each of those on."""
        x, y, height = x[..., None], y[..., None], len(self._nodes.levels)
        column, row = (x >> 3) + (0, 1, 0, 1), (y >> 3) + (0, 0, 1, 1)
        node = np.where((column | row) >> height == 0, self._nodes.root, 0)
        for depth in reversed(range(height)):
            node = self._nodes.levels[depth][node, (row >> depth & 1) << 1 | column >> depth & 1]
        groups = self._nodes.leaves[node].reshape(-1, 4)
        return offset_leaves(groups, (x & 7).reshape(-1, 1), (y & 7).ravel()).reshape(x.shape[:-1])


class Haystack:
    """The planes of a board, ready to be searched. Places are counted from `origin`."""

    def __init__(self, planes: tuple[QuadTree, ...], occupied: QuadTree, progress: Progress) -> None:
        self.origin, level, self._progress = (occupied.x, occupied.y), occupied.nodes.level, progress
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
        return self._fit(tiles_of(template, len(self._planes)) if len(template.cells) else [], places)

    def _fit(self, tiles: list[Tile], places: Ints) -> Mask:
        left = np.arange(len(places))
        for number, plane in enumerate(self._planes):
            own = [tile for tile in tiles if tile.plane == number]
            while own and len(left):
                self._progress.check()
                # Most places fail at the first tiles, so the fewer are left, the more tiles are tried at once.
                count = max(1, _LOOKUPS_AT_ONCE // 16 // len(left))
                _, x, y, cared, wanted = zip(*own[:count], strict=True)
                seen = plane.windows(places[left, :1] + x, places[left, 1:] + y) & np.array(cared, np.uint64)
                left, own = left[(seen == np.array(wanted, np.uint64)).all(axis=1)], own[count:]
        return np.bincount(left, minlength=len(places)) != 0

    def surroundings(self, places: Ints, columns: int, rows: int) -> Iterator[Words]:
        """For some places at a time: that many blocks of the first plane from each on, indexed [place, y, x]."""
        y, x = 8 * np.mgrid[:rows, :columns]
        for some in np.array_split(places, len(places) * x.size // _LOOKUPS_AT_ONCE + 1):
            self._progress.check()
            yield self._planes[0].windows(some[:, :1, None] + x, some[:, 1:, None] + y)


def check_match_count(count: int) -> None:
    if count > MAX_MATCHES:
        raise PatternError(f"there are {short_number(count)} matches or more, past the limit of {MAX_MATCHES:,}")
