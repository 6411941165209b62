"""A board's notes as shapes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from lifelab.core import Cell, Note, Rect
from lifelab.core.cells.notes import ARROW, BOX
from lifelab.render.shapes import LINE_HEIGHT, Line, Point, Projection, Shape, TextShape, arrow, corners


def middle_of(cell: Cell, projection: Projection) -> Point:
    x, y, width, height = projection.pixels_of(Rect(*cell, 1, 1))
    return x + width / 2, y + height / 2


def note_shapes(
    notes: Iterable[Note], projection: Projection, colour: str, background: str, size: float
) -> Iterator[Shape]:
    """`size` is that of the text, in pixels. Text comes last, so that no line crosses it."""
    for note in sorted(notes):
        x, y = middle_of(note.start, projection)
        if note.kind == ARROW:
            yield from arrow((x, y), middle_of(note.end, projection), colour, size / 6.5, size * 0.9)
        elif note.kind == BOX:
            yield Line(corners(*projection.pixels_of(note.area)), colour, size / 6.5)
        else:
            lines = note.text.split("\n")
            yield from (
                TextShape(x, y + row * size * LINE_HEIGHT, line, size, colour, background)
                for row, line in enumerate(lines)
                if line
            )


def note_at(notes: Iterable[Note], projection: Projection, pixel: tuple[int, int], size: float) -> Note | None:
    """The note that is drawn at a pixel, or within half of the text's `size` from it."""
    for note in sorted(notes, reverse=True):
        points = (
            corners(*projection.pixels_of(note.area))
            if note.kind == BOX
            else (middle_of(note.start, projection), middle_of(note.end, projection))
        )
        is_near = min(_distance(complex(*pixel), complex(*a), complex(*b)) for a, b in pairwise(points)) <= size / 2
        if is_near or (note.text and text_box(note, projection, size).contains(*pixel)):
            return note
    return None


def _distance(point: complex, start: complex, end: complex) -> float:
    share = min(max(((point - start) / (end - start)).real, 0), 1) if start != end else 0
    return abs(point - start - share * (end - start))


def text_box(note: Note, projection: Projection, size: float) -> Rect:
    """Roughly the pixels that a note's text covers."""
    x, y = middle_of(note.start, projection)
    lines = note.text.split("\n")
    width, height = size * (0.6 * max(map(len, lines)) + 0.6), size * LINE_HEIGHT
    return Rect(round(x - width / 2), round(y - height / 2), round(width), round(height * len(lines)))
