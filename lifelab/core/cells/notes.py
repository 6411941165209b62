"""Notes on a board: text, arrows and boxes, anchored to cells."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from lifelab.core.cells.orientation import Cell
from lifelab.core.cells.region import Area
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect

TEXT, ARROW, BOX = "text", "arrow", "box"
MAX_NOTES, MAX_NOTE_LENGTH = 10_000, 500


class Note(NamedTuple):
    """Text is centred on `start`, which is also its `end`. A box has those cells at its top left and bottom right."""

    kind: str
    start: Cell
    end: Cell
    text: str = ""

    @classmethod
    def label(cls, cell: Cell, text: str) -> Note:
        """Text, with the white space that a file can keep: single spaces, and line breaks."""
        lines = ("".join(char if char.isprintable() else " " for char in line).split() for line in text.splitlines())
        text = "\n".join(map(" ".join, lines)).strip()
        if not 0 < len(text) <= MAX_NOTE_LENGTH:
            raise PatternError(f"a note has from 1 to {MAX_NOTE_LENGTH} characters, and this has {len(text):,}")
        return cls(TEXT, cell, cell, text)

    @classmethod
    def box(cls, area: Rect) -> Note:
        return cls(BOX, (area.x, area.y), (area.right - 1, area.bottom - 1))

    @property
    def area(self) -> Rect:
        return Rect.spanning(self.start, self.end)

    def lies_in(self, area: Area) -> bool:
        return area.contains(*self.start) and area.contains(*self.end)

    def mapped(self, move: Callable[[int, int], Cell]) -> Note:
        note = self._replace(start=move(*self.start), end=move(*self.end))
        return Note.box(note.area) if self.kind == BOX else note

    def shifted(self, dx: int, dy: int) -> Note:
        return self.mapped(lambda x, y: (x + dx, y + dy))


Notes = frozenset[Note]
