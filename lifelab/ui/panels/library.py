"""The library dock."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QListView, QWidget

from lifelab.analysis.names import KINDS, KnownPattern
from lifelab.catalogue import library
from lifelab.ui.canvas.canvas import has_shift
from lifelab.ui.panels.thumbnails import SUBTITLE, Index, ThumbnailDelegate, Thumbnails
from lifelab.ui.widgets import column, described, label, plain_tip

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

_THUMBNAIL = 44


class LibraryModel(QAbstractListModel):
    def __init__(self, parent: QWidget, thumbnails: Thumbnails) -> None:
        super().__init__(parent)
        self.entries: list[KnownPattern] = []
        self._thumbnails = thumbnails

    def show(self, entries: list[KnownPattern]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return entry.name
        if role == SUBTITLE:
            return library.subtitle_of(entry)
        if role == Qt.ItemDataRole.DecorationRole:
            return self._thumbnails.get(entry, lambda: library.pattern_of(entry).tree)
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip("\n".join(filter(None, [entry.name, entry.note, entry.credit])))
        return None


class EntryList(QListView):
    """A press takes the entry in hand. The drag is our own, so that the ghost shows and its keys work."""

    def __init__(self, panel: LibraryPanel, window: MainWindow) -> None:
        super().__init__()
        self._panel, self._window = panel, window
        self._pressed_at: QPoint | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            self.setCurrentIndex(index)
            self._pressed_at = event.position().toPoint()
            self._panel.take(index.row())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid():
            self._window.placing.drop()
            self._window.files.open_known(self._panel.model.entries[index.row()])

    def _on_canvas(self, event: QMouseEvent) -> QPointF | None:
        canvas = self._window.canvas.viewport()
        position: QPointF = canvas.mapFromGlobal(event.globalPosition())
        return position if canvas.rect().contains(position.toPoint()) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            self._window.canvas.hover(self._on_canvas(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed_at = self._pressed_at, None
        if start is None:
            return
        if (position := self._on_canvas(event)) is not None:
            self._window.placing.when_in_hand(partial(self._window.canvas.drop_at, position, has_shift(event)))
        elif (event.position().toPoint() - start).manhattanLength() > 4 * QApplication.startDragDistance():
            self._window.placing.drop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._panel.take(self.currentIndex().row())
        else:
            super().keyPressEvent(event)


class LibraryPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self._searcher = window.new_worker()
        thumbnails = Thumbnails(window, _THUMBNAIL)
        self.model = LibraryModel(self, thumbnails)
        self.search = described(QLineEdit(), "Search the library", "Search by name, discoverer or apgcode (Ctrl+F)")
        self.search.setPlaceholderText("Search")
        self.search.setClearButtonEnabled(True)
        self.kind = described(QComboBox(), "Category")
        self.kind.addItem("Classics", None)
        for folder, kind in KINDS.items():
            self.kind.addItem(folder.replace("-", " ").capitalize(), kind)
        self.list = EntryList(self, window)
        self.list.setAccessibleName("Patterns")
        self.list.setModel(self.model)
        ThumbnailDelegate(window, self.list, thumbnails)
        self._count = label(role="muted", wraps=True)
        self.setLayout(
            column(column(self.search, self.kind, margin=8), self.list, column(self._count, margin=8), spacing=0)
        )
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(lambda: self._searcher.submit(lambda _: None, lambda _: self.take(0)))
        self.kind.currentIndexChanged.connect(self._filter)
        self.kind.activated.connect(lambda: window.canvas.setFocus())
        self._filter()

    def _filter(self) -> None:
        text, kind = self.search.text(), self.kind.currentData()
        self.kind.setItemText(0, "All kinds" if text.strip() else "Classics")
        self._searcher.replace(lambda _: library.search(text, kind), self._show)

    def _show(self, entries: list[KnownPattern]) -> None:
        self.model.show(entries)
        self._count.setText(
            f"{len(entries):,} shown. Drag one to the board." if entries else "Nothing in the library matches."
        )

    def take(self, row: int) -> None:
        if row < len(self.model.entries):
            entry = self.model.entries[row]
            self._window.canvas.setFocus()
            self._window.placing.fetch(lambda: library.pattern_of(entry), entry)
