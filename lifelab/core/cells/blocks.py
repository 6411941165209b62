"""Cells as a flat list of 8x8 bitmaps: the form in which files, trees and engines exchange them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes, Ints, Words, group_pairs, ramps

BLOCK_LEVEL = 3
_BAND_BLOCKS = 1 << 13


def unpack(bits: Words) -> Bytes:
    """Bitmaps as (..., 8, 8) arrays of 0 and 1. Bit 8y + x of a bitmap is its cell (x, y)."""
    rows = np.ascontiguousarray(bits, "<u8").view(np.uint8)
    return np.unpackbits(rows, bitorder="little").reshape(*bits.shape, 8, 8)


def pack(squares: AnyArray) -> Words:
    """The inverse of `unpack`."""
    rows = np.packbits(np.ascontiguousarray(squares), bitorder="little")
    return rows.view("<u8").reshape(squares.shape[:-2])


@dataclass(frozen=True, eq=False)
class Blocks:
    """Block i has its top-left cell at (8 x[i], 8 y[i]). No two share a place, and none is empty."""

    x: Ints
    y: Ints
    bits: Words

    @classmethod
    def merged(cls, x: Ints, y: Ints, bits: Words) -> Blocks:
        """Blocks from pieces that may share places, sorted by row and then column."""
        rows, columns, place = group_pairs(y, x)
        total = np.zeros(len(rows), np.uint64)
        np.bitwise_or.at(total, place, bits)
        used = total != 0
        return cls(columns[used], rows[used], total[used])

    @classmethod
    def joined(cls, parts: Sequence[Blocks]) -> Blocks:
        if not parts:
            return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.uint64))
        return cls.merged(
            np.concatenate([part.x for part in parts]),
            np.concatenate([part.y for part in parts]),
            np.concatenate([part.bits for part in parts]),
        )

    @classmethod
    def from_cells(cls, x: Ints, y: Ints) -> Blocks:
        return cls.merged(x >> 3, y >> 3, np.uint64(1) << ((y & 7) << 3 | x & 7).astype(np.uint64))

    @classmethod
    def from_runs(cls, x: Ints, y: Ints, length: Ints) -> Blocks:
        """Blocks from horizontal runs of live cells, each at least one long."""
        end = x + length
        column = x >> 3
        spans = ((end - 1) >> 3) - column + 1
        run = np.repeat(np.arange(len(x)), spans)
        column, y = column[run] + ramps(spans), y[run]
        left = column << 3
        row = (1 << np.minimum(end[run] - left, 8)) - (1 << np.maximum(x[run] - left, 0))
        return cls.merged(column, y >> 3, (row << ((y & 7) << 3)).view(np.uint64))

    @classmethod
    def from_array(cls, cells: AnyArray) -> Blocks:
        """Blocks from a two-dimensional array, indexed [y, x], whose non-zero entries live."""
        rows = np.packbits(cells != 0, axis=1, bitorder="little")
        rows = np.pad(rows, ((0, -len(rows) % 8), (0, 0)))
        grouped = rows.reshape(len(rows) // 8, 8, rows.shape[1]).transpose(0, 2, 1)
        bits = np.ascontiguousarray(grouped).view("<u8")[..., 0]
        y, x = np.nonzero(bits)
        return cls(x, y, bits[y, x])

    def __len__(self) -> int:
        return len(self.bits)

    def repeated(self, places: Ints) -> Blocks:
        """A copy of these cells moved by each (x, y)."""
        parts = []
        cells = self.cells()
        # Places with the same offset within a block share one set of bitmaps.
        offsets = (places[:, 1] & 7) << 3 | places[:, 0] & 7
        for offset in np.unique(offsets).tolist():
            own = Blocks.from_cells(*(cells + np.array([offset & 7, offset >> 3])).T)
            moves = places[offsets == offset] >> 3
            x, y = (own.x + moves[:, :1]).ravel(), (own.y + moves[:, 1:]).ravel()
            parts.append(Blocks(x, y, np.tile(own.bits, len(moves))))
        return Blocks.joined(parts)

    def bands(self) -> Iterator[tuple[Ints, Ints]]:
        """The x and y of the live cells in reading order, some whole rows at a time."""
        blocks = Blocks.merged(self.x, self.y, self.bits)
        start = 0
        while start < len(blocks):
            last_row = blocks.y[min(start + _BAND_BLOCKS, len(blocks)) - 1]
            stop = int(np.searchsorted(blocks.y, last_row, side="right"))
            yield _reading_order(blocks.x[start:stop], blocks.y[start:stop], blocks.bits[start:stop])
            start = stop

    def cells(self) -> Ints:
        """An (n, 2) array of x, y in reading order."""
        return np.concatenate([np.zeros((0, 2), np.int64), *(np.stack(band, axis=1) for band in self.bands())])


def _reading_order(x: Ints, y: Ints, bits: Words) -> tuple[Ints, Ints]:
    rows = np.ascontiguousarray(bits, "<u8").view(np.uint8)
    used = np.flatnonzero(rows)
    row_y = y[used >> 3] << 3 | used & 7
    order = np.argsort(row_y, kind="stable")
    used, row_y = used[order], row_y[order]
    cell = np.flatnonzero(np.unpackbits(rows[used], bitorder="little").view(np.bool_))
    row = cell >> 3
    return (x[used >> 3] << 3)[row] | cell & 7, row_y[row]
