"""The field in which a note's text is typed, at its place on the canvas."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from lifelab.core import Cell, Note
from lifelab.core.cells.notes import MAX_NOTE_LENGTH
from lifelab.editor.tab import Tab
from lifelab.editor.workspace import Workspace
from lifelab.render.notes import middle_of
from lifelab.ui.canvas.canvas import Canvas
from lifelab.ui.keys import ENTER


class NoteEditor(QLineEdit):
    """Enter, or a click elsewhere, keeps the text; Esc drops it."""

    def __init__(self, workspace: Workspace, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._workspace = workspace
        self._canvas = canvas
        self._subject: tuple[Tab, Cell, Note | None] | None = None
        self.setAccessibleName("Note")
        self.setPlaceholderText("Type a note, then Enter")
        self.setMaxLength(MAX_NOTE_LENGTH)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        workspace.text_wanted.connect(self._open)
        workspace.tab_switched.connect(lambda: self._close(keeps=True))

    def _open(self, cell: Cell, note: Note | None) -> None:
        self._subject = (self._workspace.tab, cell, note)
        room = self._canvas.rect()
        self.setText(note.text if note else "")
        self.resize(
            min(room.width(), max(220, self.fontMetrics().horizontalAdvance(self.text()) + 60)),
            self.sizeHint().height(),
        )
        x, y = (round(value / self._canvas.ratio) for value in middle_of(cell, self._workspace.tab.camera))
        corner = QPoint(x, y) - self.rect().center()
        self.move(
            max(0, min(corner.x(), room.width() - self.width())), max(0, min(corner.y(), room.height() - self.height()))
        )
        self.show()
        self.setFocus()
        self.selectAll()

    def _close(self, keeps: bool) -> None:
        subject = self._subject
        self._subject = None
        if subject:
            if self.hasFocus():
                self._canvas.setFocus()
            self.hide()
            if keeps:
                tab, cell, old_note = subject
                self._workspace.marks.write(tab, cell, self.text(), old_note)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Escape):
            self._close(keeps=event.key() in ENTER)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._close(keeps=True)
