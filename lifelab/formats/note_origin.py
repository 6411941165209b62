"""Where the notes of an RLE count from, if the file does not say.

LifeViewer counts them from the cell (0, 0), and so does LifeLab, which writes `Notes=absolute` to say so. Up to
version 0.2 LifeLab counted them from the first cell of the body, and wrote nothing. Those files keep their notes.
"""

from typing import NamedTuple

from lifelab.core import Cell, Note, Pattern, Rect
from lifelab.formats.viewer_script import is_own_line, zoom_to_fit

MARKER = "Notes=absolute"
# A note this many cells from a pattern is still beside it, however small the pattern.
_NEAR_CELLS = 30
_DOUBT = (
    "the file does not say where its notes count from; they are placed from its first cell, as LifeLab 0.2 saved them. "
    f"If they were written for LifeViewer, add {MARKER} to its #CXRLE line"
)


class NoteOrigin(NamedTuple):
    cell: Cell
    warning: str | None = None


def likely_origin(pattern: Pattern, notes: list[Note], corner: Cell) -> NoteOrigin:
    """The origin for an RLE that version 0.2 could have written. `notes` are as its commands give them."""
    from_corner = [note.shifted(*corner) for note in notes]
    cells = pattern.board.bounds
    if not cells or (_lie_near(from_corner, cells) and not _lie_near(notes, cells)):
        return NoteOrigin(corner)
    if _lie_near(notes, cells) and not _lie_near(from_corner, cells):
        zoom = zoom_to_fit(pattern.board.with_notes(from_corner).extent)
        if not is_own_line(pattern.comments[-1], [zoom]):
            return NoteOrigin((0, 0))
    return NoteOrigin(corner, _DOUBT)


def _lie_near(notes: list[Note], cells: Rect) -> bool:
    surroundings = cells.grown(max(cells.width, cells.height, _NEAR_CELLS))
    return all(surroundings.overlap(note.area) for note in notes)
