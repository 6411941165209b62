"""Thousands of small boards laid out as one, each in its own stretch of rows, to be searched at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.core import Blocks, Ints, Mask, Words
from lifelab.core.cells.blocks import unpack
from lifelab.core.cells.nodes import offset_leaves

# The cells of a board, and the sides of its torus, are below this.
MAX_SIDE_CELLS = 1 << 23
# A step of this many cells from any board, with the copies round its torus, ends in empty space.
CLEAR_STEP_CELLS = 8 * MAX_SIDE_CELLS
_PITCH_CELLS = 2 * CLEAR_STEP_CELLS
# A block's key is its row times this, plus its column. That leaves room in 64 bits for `MAX_BOARDS`.
_KEYS_PER_ROW = _PITCH_CELLS // 8
MAX_BOARDS = 1 << 13
# Bit i of a neighbourhood is the cell's neighbour i.
NEIGHBOURS = tuple((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)
_SAMPLED_BLOCKS = 1024
# A block's slot in a table of bitmaps is its row times this odd number, plus its column.
_SLOTS_PER_ROW = 40_503
# For that, each board counts as this many rows further on than the last.
_ROWS_PER_BOARD = 1021
_WEST_COLUMN = np.uint64(0x0101010101010101)
_EAST_COLUMN = np.uint64(0x8080808080808080)


class Runs(NamedTuple):
    """Horizontal runs of cells on numbered boards."""

    boards: Ints
    x: Ints
    y: Ints
    lengths: Ints

    @classmethod
    def joined(cls, parts: Sequence[Runs]) -> Runs:
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, chosen: Mask) -> Runs:
        return Runs(*(column[chosen] for column in self))

    def blocks(self) -> Blocks:
        """Where the cells lie on a sheet."""
        return Blocks.from_runs(self.x, self.y + self.boards * _PITCH_CELLS, self.lengths)

    def moved_by(self, moves: Ints) -> Runs:
        """`moves` has an x and a y for each board."""
        return self._replace(x=self.x + moves[self.boards, 0], y=self.y + moves[self.boards, 1])

    def round_tori(self, sides: Ints, margin: int) -> Runs:
        """Repeated as far as `margin` cells beyond the seams. `sides` has each board's width and height, or 0."""
        runs = self
        if (widths := sides[runs.boards, 0]).any():
            own = runs.where(widths > 0)
            width = widths[widths > 0]
            before = own._replace(x=own.x - width)._between(-margin, width + margin)
            after = own._replace(x=own.x + width)._between(-margin, width + margin)
            runs = Runs.joined([runs, before, after])
        if (heights := sides[runs.boards, 1]).any():
            own = runs.where(heights > 0)
            height = heights[heights > 0]
            above = own._replace(y=own.y - height).where(own.y - height >= -margin)
            below = own._replace(y=own.y + height).where(own.y < margin)
            runs = Runs.joined([runs, above, below])
        return runs

    def _between(self, left: int, right: Ints) -> Runs:
        x = np.maximum(self.x, left)
        lengths = np.minimum(self.x + self.lengths, right) - x
        return self._replace(x=x, lengths=lengths).where(lengths > 0)


class Boards:
    """The cells of boards of one rule, on their way to a sheet. `torus_sides` is as for `Runs.round_tori`."""

    def __init__(self, torus_sides: Ints) -> None:
        self.torus_sides = torus_sides
        # Each item has all the planes of some boards.
        self._flat: list[list[Blocks]] = []
        self._on_tori: list[Sequence[Runs]] = []

    def add(self, planes: Sequence[Runs], may_have_seams: bool) -> None:
        """Add some boards that it does not have yet."""
        if may_have_seams:
            self._on_tori.append(planes)
        else:
            self._flat.append([runs.blocks() for runs in planes])

    def sheet(self, seam_margin: int) -> Sheet:
        repeated = [[runs.round_tori(self.torus_sides, seam_margin).blocks() for runs in own] for own in self._on_tori]
        return Sheet([_in_reading_order(parts) for parts in zip(*self._flat, *repeated, strict=True)])


def _in_reading_order(parts: Sequence[Blocks]) -> Blocks:
    """The blocks of different boards. Each part is in order already, which makes this far quicker than a merge."""
    x, y, bits = (
        np.concatenate(column) for column in zip(*((part.x, part.y, part.bits) for part in parts), strict=True)
    )
    order = np.argsort(y, kind="stable")
    return Blocks(x[order], y[order], bits[order])


def boards_at(cells: Ints) -> Ints:
    """The board of each of those cells of a sheet."""
    return (cells[:, 1] + _PITCH_CELLS // 2) // _PITCH_CELLS


def on_own_board(cells: Ints) -> Ints:
    """Cells of a sheet, each counted from the corner of its board."""
    return cells - np.outer(boards_at(cells), (0, _PITCH_CELLS))


class Sheet:
    """The blocks of the boards in reading order. A cell is occupied if any plane has it."""

    def __init__(self, planes: Sequence[Blocks]) -> None:
        self._occupied = planes[0] if len(planes) == 1 else Blocks.joined(planes)
        # After the last block comes an empty one, which stands for all that are missing.
        self._keys = np.append(_keys_of(self._occupied), np.iinfo(np.int64).max)
        self._planes = np.zeros((len(planes), len(self._keys)), np.uint64)
        for bits, plane in zip(self._planes, planes, strict=True):
            places = slice(-1) if plane is self._occupied else np.searchsorted(self._keys, _keys_of(plane))
            bits[places] = plane.bits

    def _blocks_from(self, keys: Ints, count: int) -> list[Ints]:
        """The indices of the blocks with those keys, and of the next ones to the east: `count` in all."""
        places = np.searchsorted(self._keys, keys)
        indices = []
        for step in range(count):
            is_there = self._keys[places] == keys + step
            indices.append(np.where(is_there, places, -1))
            places = places + is_there
        return indices

    def windows(self, x: Ints, y: Ints, planes: Ints | int = 0) -> Words:
        """The 8×8 cells of a plane from each of those on."""
        keys = (y >> 3) * _KEYS_PER_ROW + (x >> 3)
        indices = [*self._blocks_from(keys, 2), *self._blocks_from(keys + _KEYS_PER_ROW, 2)]
        groups = np.stack([self._planes[planes, each].ravel() for each in indices], axis=1)
        return offset_leaves(groups, (x & 7).reshape(-1, 1), (y & 7).ravel()).reshape(x.shape)

    def seems_occupied(self, x: Ints, y: Ints) -> Mask:
        """True for each occupied cell, and for a few others. It is ten times as quick as `windows`."""
        table = self._bits_by_slot
        bits = table[_slots_of(x >> 3, y >> 3, len(table))]
        return np.asarray(bits >> ((y & 7) << 3 | x & 7) & 1 != 0)

    @cached_property
    def _bits_by_slot(self) -> Ints:
        blocks = self._occupied
        table = np.zeros(1 << len(blocks).bit_length(), np.int64)
        np.bitwise_or.at(table, _slots_of(blocks.x, blocks.y, len(table)), blocks.bits.view(np.int64))
        return table

    @cached_property
    def _neighbours(self) -> list[Words]:
        """For each of `NEIGHBOURS`: the cells of each block that have such a neighbour."""
        bits = np.bitwise_or.reduce(self._planes)
        # By dx and dy: the block that is dy below each, as seen from dx columns along.
        seen = {}
        for dy in (-1, 0, 1):
            west, own, east = (bits[each] for each in self._blocks_from(self._keys[:-1] + dy * _KEYS_PER_ROW - 1, 3))
            seen[-1, dy] = (own << 1 & ~_WEST_COLUMN) | (west >> 7 & _WEST_COLUMN)
            seen[0, dy] = own
            seen[1, dy] = (own >> 1 & ~_EAST_COLUMN) | (east << 7 & _EAST_COLUMN)
        neighbours = []
        for dx, dy in NEIGHBOURS:
            if dy < 0:
                neighbours.append(seen[dx, 0] << 8 | seen[dx, dy] >> 56)
            elif dy > 0:
                neighbours.append(seen[dx, 0] >> 8 | seen[dx, dy] << 56)
            else:
                neighbours.append(seen[dx, 0])
        return neighbours

    def neighbourhood_counts(self) -> Ints:
        """How many of a sample of the occupied cells have each of the 256 neighbourhoods."""
        sample = slice(None, None, len(self._occupied) // _SAMPLED_BLOCKS + 1)
        neighbourhoods = np.bitwise_or.reduce(
            [unpack(each[sample]) << bit for bit, each in enumerate(self._neighbours)]
        )
        return np.bincount(neighbourhoods[unpack(self._occupied.bits[sample]) != 0], minlength=256)

    def cells_with(self, cared: int, wanted: int) -> Ints:
        """The occupied cells whose neighbourhood has the `wanted` bits, and no others that are `cared` for."""
        fits = self._occupied.bits.copy()
        for bit, neighbours in enumerate(self._neighbours):
            if cared >> bit & 1:
                fits &= neighbours if wanted >> bit & 1 else ~neighbours
        used = np.flatnonzero(fits)
        bits = np.flatnonzero(unpack(fits[used]).view(np.bool_))
        blocks = used[bits >> 6]
        return np.stack([8 * self._occupied.x[blocks] + (bits & 7), 8 * self._occupied.y[blocks] + (bits >> 3 & 7)], 1)


def _slots_of(columns: Ints, rows: Ints, count: int) -> Ints:
    """`count` is a power of two. The rows of different boards differ only in their high bits, so those are mixed in."""
    return ((rows + rows // (_PITCH_CELLS // 8) * _ROWS_PER_BOARD) * _SLOTS_PER_ROW + columns) & (count - 1)


def _keys_of(blocks: Blocks) -> Ints:
    return blocks.y * _KEYS_PER_ROW + blocks.x
