"""A list of patterns to search and drag to the board. The library and the catalogue are both such lists."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QListView, QWidget

from lifelab.catalogue.query import FILTER_HELP, SORTS
from lifelab.core import Bytes, Pattern
from lifelab.editor.keys import with_platform_keys
from lifelab.editor.view.classifier_report import animated_thumbnail
from lifelab.ui.context import Context
from lifelab.ui.controls import EmptyState, choice_box, described, label, pixmap_of, plain_tip
from lifelab.ui.keys import ENTER
from lifelab.ui.widgets.thumbnails import STAR, STAR_WIDTH, SUBTITLE, Index, ThumbnailDelegate, Thumbnails

_THUMBNAIL = 44
_FRAME_MILLISECONDS = 110


@dataclass(frozen=True)
class Item:
    """A row of a pattern list. `load` is for a worker to call."""

    key: Hashable
    title: str
    subtitle: str
    tip: str
    period: int | None
    is_starred: bool
    load: Callable[[], Pattern]


class PatternListModel(QAbstractListModel):
    more_wanted = Signal()

    def __init__(self, parent: QWidget, thumbnails: Thumbnails) -> None:
        super().__init__(parent)
        self.items: list[Item] = []
        self.has_more = False
        # The item under the pointer, and the present frame of its animation.
        self.playing: tuple[Hashable, QPixmap] | None = None
        self._thumbnails = thumbnails

    def show(self, items: list[Item], has_more: bool = False) -> None:
        self.beginResetModel()
        self.items, self.has_more = items, has_more
        self.endResetModel()

    def extend(self, items: list[Item], has_more: bool) -> None:
        self.has_more = has_more
        if items:
            self.beginInsertRows(QModelIndex(), len(self.items), len(self.items) + len(items) - 1)
            self.items += items
            self.endInsertRows()

    def canFetchMore(self, _parent: Index) -> bool:
        return self.has_more

    def fetchMore(self, _parent: Index) -> None:
        self.more_wanted.emit()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        item = self.items[index.row()]
        if role == Qt.ItemDataRole.DecorationRole:
            if self.playing and self.playing[0] == item.key:
                return self.playing[1]
            return self._thumbnails.get(item.key, lambda: item.load().board)
        values: dict[int, object] = {
            Qt.ItemDataRole.DisplayRole: item.title,
            SUBTITLE: item.subtitle,
            STAR: item.is_starred,
        }
        return plain_tip(item.tip) if role == Qt.ItemDataRole.ToolTipRole else values.get(role)


class PatternListView(QListView):
    """A press takes the item in hand."""

    def __init__(self, panel: PatternListPanel, context: Context) -> None:
        super().__init__()
        self._panel, self._context, self._workspace = panel, context, context.workspace
        self._pressed_at: QPoint | None = None
        self.setMouseTracking(True)

    def _item_at(self, event: QMouseEvent) -> Item | None:
        index = self.indexAt(event.position().toPoint())
        return self._panel.model.items[index.row()] if index.isValid() else None

    def _is_on_star(self, event: QMouseEvent) -> bool:
        return event.position().x() > self.viewport().width() - STAR_WIDTH

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event)
        if not item or event.button() != Qt.MouseButton.LeftButton or event.modifiers():
            super().mousePressEvent(event)
        elif self._is_on_star(event):
            self._panel.toggle_star(item)
        else:
            self.clearSelection()
            self.setCurrentIndex(self.indexAt(event.position().toPoint()))
            self._pressed_at = event.position().toPoint()
            self._panel.take(item)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (item := self._item_at(event)) and not self._is_on_star(event):
            self._panel.open(item)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            self._context.canvas.carry(event)
        self._panel.animate(self._item_at(event) if self._pressed_at is None else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._panel.animate(None)
        super().leaveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed_at = self._pressed_at, None
        if start is None:
            super().mouseReleaseEvent(event)
        elif not self._context.canvas.let_go(event):
            distance = (event.position().toPoint() - start).manhattanLength()
            if distance > 4 * QApplication.startDragDistance():
                self._workspace.ghost.drop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self._panel.chosen:
            self._panel.take(self._panel.chosen[0])
        else:
            super().keyPressEvent(event)


class PatternListPanel(QWidget):
    """Subclasses lay the parts out, and fill the model in `refresh` by way of `searcher`."""

    def __init__(self, context: Context, name: str, first_order: str) -> None:
        super().__init__()
        self._context, self._workspace = context, context.workspace
        self.searcher, self._animator = context.workspace.new_worker(), context.workspace.new_worker()
        thumbnails = Thumbnails(context, _THUMBNAIL)
        self.model = PatternListModel(self, thumbnails)
        self.search = described(
            QLineEdit(), f"Search {name}", with_platform_keys(f"Words, and filters such as {FILTER_HELP} (Ctrl+F)")
        )
        self.search.setPlaceholderText("Search: gun, p3, c/4…")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(lambda: self.refresh())
        self.search.returnPressed.connect(lambda: self.searcher.then(self._take_first))
        self.order = self.choice("Order", {first_order: None} | {sort.capitalize(): sort for sort in SORTS})
        self.list = PatternListView(self, context)
        self.list.setAccessibleName(f"Patterns in {name}")
        self.list.setModel(self.model)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        ThumbnailDelegate(context, self.list, thumbnails)
        self.remark, self.empty = label(role="small", wraps=True), EmptyState(self.list)
        self._hovered: Item | None = None
        self._frames: list[QPixmap] = []
        self._frame_timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._frame_timer.timeout.connect(self._next_frame)

    def choice(self, name: str, options: dict[str, str | None]) -> QComboBox:
        box = choice_box(name, ())
        for title, value in options.items():
            box.addItem(title, value)
        box.currentIndexChanged.connect(lambda: self.refresh())
        return box

    def refresh(self) -> None:
        raise NotImplementedError

    def toggle_star(self, item: Item) -> None:
        raise NotImplementedError

    @property
    def chosen(self) -> list[Item]:
        return [self.model.items[row] for row in sorted(index.row() for index in self.list.selectedIndexes())]

    def take(self, item: Item) -> None:
        self._context.canvas.setFocus()
        self._workspace.ghost.fetch(item.load)

    def _take_first(self) -> None:
        if self.model.items:
            self.take(self.model.items[0])

    def open(self, item: Item) -> None:
        self._workspace.ghost.drop()
        self._workspace.files.open_loaded(item.load, margin=12)

    def animate(self, item: Item | None) -> None:
        if item is self._hovered:
            return
        self._hovered, self.model.playing = item, None
        self._frame_timer.stop()
        self._animator.cancel()
        self.list.viewport().update()
        if item and item.period != 1:
            ratio, theme = self.devicePixelRatioF(), self._context.appearance.thumbnail_theme

            def play(images: list[Bytes]) -> None:
                self._frames = [pixmap_of(image, ratio) for image in images]
                self._frame_timer.start()

            pixels = round(_THUMBNAIL * ratio)
            self._animator.submit(
                lambda progress: animated_thumbnail(item.load(), item.period, pixels, theme, progress),
                play,
                lambda _: None,
            )

    def _next_frame(self) -> None:
        if self._hovered:
            self._frames.append(self._frames.pop(0))
            self.model.playing = self._hovered.key, self._frames[0]
            self.list.viewport().update()
