"""The open documents, one to a tab."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QTabBar, QToolButton

from lifelab.core import Pattern
from lifelab.editor.history.document import Document
from lifelab.editor.tab import Tab
from lifelab.editor.view.camera import Camera
from lifelab.editor.view.frames import View
from lifelab.ui.commands.viewing import extent_of
from lifelab.ui.widgets.controls import described, menu_text, plain_tip

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

_Answer = QMessageBox.StandardButton
_LONGEST_TITLE = 32


class Tabs(QTabBar):
    """Only the board in view runs; leaving a tab pauses it."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self.boards: list[Tab] = []
        self._current: Tab | None = None
        self._spare: Tab | None = None
        self.setAccessibleName("Documents")
        self.setMovable(True)
        self.setExpanding(False)
        self.setDrawBase(False)
        self.currentChanged.connect(self._switch)
        self.tabMoved.connect(lambda old, new: self.boards.insert(new, self.boards.pop(old)))

    @property
    def board(self) -> Tab:
        assert self._current
        return self._current

    def new(self) -> Tab:
        self._spare = None
        return self.open(Document(Pattern(), options=self._window.engine_options))

    def open_spare(self, pattern: Pattern, margin: int) -> Tab:
        """A first tab that, while untouched, makes way for the first document opened."""
        self._spare = self.open(Document(pattern, options=self._window.engine_options), margin=margin)
        return self._spare

    def open(self, document: Document, path: Path | None = None, label: str = "", margin: int = 0) -> Tab:
        """Paused and fitted, with `margin` cells of room round it."""
        window = self._window
        area = extent_of(document)
        view = View(Camera(), window.viewing.theme, window.settings.trails)
        taken = {board.title for board in self.boards if board is not self._spare}
        names = (f"Untitled {number}" if number > 1 else "Untitled" for number in count(1))
        board = Tab(self, document, view, path, label or next(name for name in names if name not in taken))
        board.area_to_fit = area and area.grown(margin)
        board.framed.connect(lambda: window.show_frame(board))
        board.edited.connect(window.notices.dismiss_faults)
        board.selection_changed.connect(lambda: window.show_frame(board))
        board.simulation.reported.connect(window.report)
        self.boards.append(board)
        index = self.addTab("")
        closer = described(QToolButton(), "Close tab", "Close the tab (Ctrl+W)")
        closer.setText("×")
        closer.setFixedSize(18, 18)
        closer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        closer.clicked.connect(lambda: self.close_board(board))
        self.setTabButton(index, QTabBar.ButtonPosition.RightSide, closer)
        self.setCurrentIndex(index)
        window.show_board()
        spare, self._spare = self._spare, None
        if spare and spare in self.boards:
            spare.simulation.ask(lambda old: old.is_untouched, lambda is_free: self._remove(spare) if is_free else None)
        return board

    def cycle(self, direction: int) -> None:
        self.setCurrentIndex((self.currentIndex() + direction) % self.count())

    def _switch(self, index: int) -> None:
        if index < 0 or self.boards[index] is self._current:
            return
        old, self._current = self._current, self.boards[index]
        if old in self.boards:
            old.simulation.send(lambda session: session.play(False))
            self.board.show(ghost=old.view.ghost, cell=self.board.camera.centre_cell)
            old.show(ghost=None, outcome=None)
        self._window.switch_board()

    def refresh(self) -> None:
        for index, board in enumerate(self.boards):
            title = board.title if len(board.title) <= _LONGEST_TITLE else f"{board.title[: _LONGEST_TITLE - 1]}…"
            text = menu_text(f"{title} •" if board.is_modified else title)
            if self.tabText(index) != text:
                self.setTabText(index, text)
            self.setTabToolTip(index, plain_tip(str(board.path or board.title)))

    def close_board(self, board: Tab) -> None:
        self.settle_unsaved([board], lambda: self._remove(board))

    def settle_unsaved(self, boards: list[Tab], then: Callable[[], object]) -> None:
        """Ask about each board's unsaved work, and call `then` unless the user calls it off."""
        if not boards:
            then()
            return
        board, *rest = boards

        def decide(is_modified: bool) -> None:
            answer = self._ask(board) if is_modified else _Answer.Discard
            if answer == _Answer.Save:
                self._window.files.save(board, then=lambda: self.settle_unsaved(rest, then))
            elif answer == _Answer.Discard:
                self.settle_unsaved(rest, then)

        if board.is_current:
            decide(board.is_modified)
        else:
            board.simulation.session.interrupt()
            board.simulation.ask(lambda document: document.is_modified, decide)

    def _ask(self, board: Tab) -> QMessageBox.StandardButton:
        self.setCurrentIndex(self.boards.index(board))
        self._window.show_board()
        board.simulation.session.interrupt()
        buttons = _Answer.Save | _Answer.Discard | _Answer.Cancel
        box = QMessageBox(QMessageBox.Icon.Question, "Unsaved Work", "", buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save the changes to “{board.title[:80]}”?")
        box.setDefaultButton(_Answer.Save)
        answer = _Answer(box.exec())
        box.deleteLater()
        return answer

    def _remove(self, board: Tab) -> None:
        if board not in self.boards:
            return
        if len(self.boards) == 1:
            self._spare = None
            self.open_spare(Pattern(), 0)
        index = self.boards.index(board)
        del self.boards[index]
        self.removeTab(index)
        board.close()
        self._window.recovery.forget(board)
        self.refresh()
