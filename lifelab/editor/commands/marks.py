"""Marks and notes."""

from lifelab.core import Cell, Note, Pattern, PatternError
from lifelab.core.cells import marks
from lifelab.core.cells.board import ALIVE, MARKED_ALIVE
from lifelab.editor.selection import FloatingSelection
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab


class MarkCommands:
    def __init__(self, editor: EditorState) -> None:
        self._editor = editor

    def toggle(self) -> None:
        """Turn marks on, or remove them all."""
        tab = self._editor.tab
        tab.brush = 1
        turns_on = not tab.has_marks
        tab.edit("Turn marks on" if turns_on else "Turn marks off", lambda pattern: pattern.with_marks(turns_on))
        if not turns_on:
            self._editor.notices.tell("The marks are off. Undo brings them back.")

    def clear_envelope(self) -> None:
        """Clear the envelope within the selection, or else everywhere."""
        tab = self._editor.tab
        area = self._editor.tab.area
        tab.edit("Clear envelope", lambda pattern: pattern.with_cells(marks.without_envelope(pattern.board, area)))

    def mark_selection(self) -> None:
        """Mark the live cells of the selection or, if they all are marked, take their marks off."""

        def change(selection: FloatingSelection, pattern: Pattern) -> Pattern:
            board = pattern.with_marks().board
            if not (cells := board.inside(selection.area).alive):
                raise PatternError("the selection has no live cells to mark; the brush marks dead ones")
            are_all_marked = not cells - board.cells_in(MARKED_ALIVE)
            return pattern.with_cells(board.repainted(cells, ALIVE if are_all_marked else MARKED_ALIVE))

        self._editor.tab.edit_selection("Mark", change)

    def write(self, tab: Tab, cell: Cell, text: str, old: Note | None = None) -> None:
        """Put text at a cell, in place of the `old` note. Blank text only removes that."""
        is_blank = not any(char.isprintable() and not char.isspace() for char in text)
        tab.change_note(old, None if is_blank else Note.label(cell, text))

    def remove_notes(self) -> None:
        """Remove the notes within the selection, or else all of them."""
        tab = self._editor.tab
        area = self._editor.tab.area
        tab.edit(
            "Remove notes",
            lambda pattern: pattern.with_notes(note for note in pattern.notes if area and not note.lies_in(area)),
        )
