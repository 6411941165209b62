"""Rows of one character per cell, which several formats come down to."""

from collections.abc import Iterator

import numpy as np

from lifelab.core import Blocks, Ints, Progress, QuadTree, Rect
from lifelab.core.limits import MAX_TEXT_BYTES, check_listed_span
from lifelab.formats.decoding import too_much_text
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

    def add_row(self, row: str, x: int, y: int, position: int) -> None:
        """A row from the text at `position`, in which `1` is alive and anything else dead."""
        if "1" not in row:
            return
        self._segment.count_cells(row.count("1"), position)
        if max(abs(x), abs(y)) >> 59:
            check_listed_span(max(abs(x), abs(y)), self._segment.line_number(position))
        for start in range(0, len(row), _BATCH):
            self._rows.append(row[start : start + _BATCH])
            self._corners.append((x + start, y))
            self._waiting += len(self._rows[-1])
            if self._waiting >= _BATCH:
                self._flush()
                self._segment.reached(position)

    def add_cells(self, x: Ints, y: Ints, position: int) -> None:
        self._segment.count_cells(len(x), position)
        self._parts.append(Blocks.from_cells(x, y))
        self._segment.reached(position)

    def _flush(self) -> None:
        if self._rows:
            lengths = np.array([len(row) for row in self._rows])
            ends, corners = np.cumsum(lengths), np.array(self._corners, np.int64)
            alive = np.flatnonzero(np.frombuffer("".join(self._rows).encode("ascii", "replace"), np.uint8) == ord("1"))
            row = np.searchsorted(ends, alive, side="right")
            self._parts.append(Blocks.from_cells(alive + (corners[:, 0] - ends + lengths)[row], corners[row, 1]))
        self._rows, self._corners, self._waiting = [], [], 0

    def tree(self) -> QuadTree:
        self._flush()
        return QuadTree.from_blocks(Blocks.joined(self._parts))


def spelled_rows(
    tree: QuadTree, area: Rect, symbols: bytes, bytes_per_cell: int, progress: Progress
) -> Iterator[bytes]:
    """Each row of `area` as the first of two symbols for a dead cell and the second for a live one."""
    if area.area * bytes_per_cell + 8 * area.height > MAX_TEXT_BYTES:
        raise too_much_text()
    letters = np.frombuffer(symbols, np.uint8)
    step = max(1, 8 * _BATCH // area.width)
    for top in range(0, area.height, step):
        progress.report(top / area.height)
        band = tree.window(Rect(area.x, area.y + top, area.width, min(step, area.height - top)))
        yield from (row.tobytes() for row in letters[band.view(np.uint8)])
