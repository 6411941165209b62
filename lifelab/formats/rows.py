"""Rows of one character per cell, which several formats come down to."""

from collections.abc import Iterator

import numpy as np

from lifelab.core import Blocks, Cell, PatternError, Progress, QuadTree, Rect, short_number
from lifelab.core.limits import MAX_TEXT_BYTES, check_listed_span, whole_number
from lifelab.formats.segments import TextSegment

_BATCH = 1 << 19


class CellCollector:
    """Gathers cells, given as rows or as coordinates, within the limits."""

    def __init__(self, segment: TextSegment) -> None:
        self._segment = segment
        self._parts: list[Blocks] = []
        self._rows: list[str] = []
        self._corners: list[tuple[int, int]] = []
        self._waiting = 0
        # Cells are held as 64-bit offsets from here, so a pattern may lie at any distance.
        self._origin: Cell | None = None

    def _offset(self, x: int, y: int, position: int) -> Cell:
        self._origin = self._origin or ((x, y) if max(abs(x), abs(y)) >> 32 else (0, 0))
        x, y = x - self._origin[0], y - self._origin[1]
        if max(abs(x), abs(y)) >> 59:
            check_listed_span(max(abs(x), abs(y)), self._segment.line_number(position))
        return x, y

    def add_row(self, row: str, x: int, y: int, position: int) -> None:
        """A row from the text at `position`, in which `1` is alive and anything else dead."""
        if "1" not in row:
            return
        self._segment.count_cells(row.count("1"), position)
        x, y = self._offset(x, y, position)
        for start in range(0, len(row), _BATCH):
            self._rows.append(row[start : start + _BATCH])
            self._corners.append((x + start, y))
            self._waiting += len(self._rows[-1])
            if self._waiting >= _BATCH:
                self._flush()
                self._segment.reached(position)

    def add_pairs(self, numbers: list[str], position: int) -> None:
        """Cells from the text at `position`, as the digits of x, y, x, y and so on."""
        self._segment.count_cells(len(numbers) // 2, position)
        if self._origin in (None, (0, 0)) and max(map(len, numbers)) < 18:
            self._origin, pairs = (0, 0), np.array(numbers, np.int64).reshape(-1, 2)
        else:
            values = [whole_number(each, self._segment.line_number(position)) for each in numbers]
            pairs = np.array([self._offset(x, y, position) for x, y in zip(values[::2], values[1::2], strict=True)])
        self._parts.append(Blocks.from_cells(pairs[:, 0], pairs[:, 1]))
        self._segment.reached(position)

    def _flush(self) -> None:
        if self._rows:
            lengths = np.array([len(row) for row in self._rows])
            ends, corners = np.cumsum(lengths), np.array(self._corners, np.int64)
            alive = np.flatnonzero(np.frombuffer("".join(self._rows).encode("ascii", "replace"), np.uint8) == ord("1"))
            row = np.searchsorted(ends, alive, side="right")
            self._parts.append(Blocks.from_cells(alive + (corners[:, 0] - ends + lengths)[row], corners[row, 1]))
        self._rows = []
        self._corners = []
        self._waiting = 0

    def tree(self) -> QuadTree:
        self._flush()
        return QuadTree.from_blocks(Blocks.joined(self._parts), *(self._origin or (0, 0)))


def spelled_rows(
    tree: QuadTree, area: Rect, symbols: bytes, bytes_per_cell: int, progress: Progress
) -> Iterator[bytes]:
    """Each row of `area` as the first of two symbols for a dead cell and the second for a live one."""
    if area.area * bytes_per_cell + 8 * area.height > MAX_TEXT_BYTES:
        size = f"{short_number(area.width)} × {short_number(area.height)}"
        raise PatternError(
            f"this format spells out every dead cell too, and {size} is past the limit of {MAX_TEXT_BYTES >> 20} MB; "
            "use RLE or macrocell"
        )
    letters = np.frombuffer(symbols, np.uint8)
    step = max(1, 8 * _BATCH // area.width)
    for top in range(0, area.height, step):
        progress.report(top / area.height)
        band = tree.window(Rect(area.x, area.y + top, area.width, min(step, area.height - top)))
        yield from (row.tobytes() for row in letters[band.view(np.uint8)])
