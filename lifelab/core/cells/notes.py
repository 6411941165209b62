"""Notes on a board: text, arrows and boxes, anchored to cells."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple

from lifelab.core.cells.orientation import Cell
from lifelab.core.cells.region import Area
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect

# The kinds of note.
TEXT = "text"
ARROW = "arrow"
BOX = "box"
MAX_NOTES = 10_000
MAX_NOTE_LENGTH = 500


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

    def checked(self) -> Note:
        """The note as a file would give it back, for one that a script has made or changed by hand."""
        start, end = ((operator.index(x), operator.index(y)) for x, y in (self.start, self.end))
        if self.kind == TEXT:
            return Note.label(start, self.text)
        if self.kind not in (ARROW, BOX) or self.text:
            raise PatternError("a note is text, or else an arrow or a box without text")
        return Note(ARROW, start, end) if self.kind == ARROW else Note.box(Rect.spanning(start, end))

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
