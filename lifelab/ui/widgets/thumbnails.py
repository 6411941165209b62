"""Thumbnails for lists, drawn by a worker when a row first comes into view."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from lifelab.core import Bytes, Cells, Pattern
from lifelab.editor.runtime.workers import Job
from lifelab.render.thumbnail import animated_thumbnail, thumbnail
from lifelab.ui.context import Context
from lifelab.ui.controls import pixmap_of

Index = QModelIndex | QPersistentModelIndex
# The roles under which a model gives an item's second line, and whether it has a star.
SUBTITLE = Qt.ItemDataRole.UserRole
STAR = Qt.ItemDataRole.UserRole + 1
STAR_WIDTH = 24
_STAR_COLOUR = "#e0a100"
_MAX_THUMBNAILS_KEPT = 3000
_MAX_THUMBNAILS_WAITING = 80
_PADDING = 4
_FRAME_MILLISECONDS = 110


class Thumbnails(QObject):
    drawn = Signal()

    def __init__(self, context: Context, size: int) -> None:
        super().__init__(context.canvas)
        self._workspace = context.workspace
        self.size = size
        self._kept: dict[Hashable, QPixmap | None] = {}
        self._asked: deque[tuple[Hashable, Job]] = deque()

    def get(self, key: Hashable, cells: Callable[[], Cells]) -> QPixmap | None:
        """The thumbnail under that key, or None until a worker has drawn it from `cells`."""
        ratio = self._workspace.pixel_ratio
        theme = self._workspace.thumbnail_theme
        full_key = (key, ratio, theme.background)
        if full_key in self._kept:
            return self._kept[full_key]
        if len(self._kept) > _MAX_THUMBNAILS_KEPT:
            self._kept.clear()
        self._kept[full_key] = None

        def keep(image: Bytes) -> None:
            self._kept[full_key] = pixmap_of(image, ratio)
            self.drawn.emit()

        pixels = round(self.size * ratio)
        job = self._workspace.render_worker.submit(lambda _: thumbnail(cells(), pixels, theme), keep, lambda _: None)
        self._asked.append((full_key, job))
        if len(self._asked) > _MAX_THUMBNAILS_WAITING:
            self._give_up_oldest()
        return None

    def _give_up_oldest(self) -> None:
        """Rows that have been scrolled past are not worth the wait."""
        key, job = self._asked.popleft()
        if not job.is_over:
            job.cancel()
            self._kept.pop(key, None)


class ThumbnailAnimation(QObject):
    """Plays a pattern's period, or its first generations, round and round while `parent` is in view."""

    shown = Signal(QPixmap)

    def __init__(self, context: Context, parent: QWidget, size: int) -> None:
        super().__init__(parent)
        self._workspace = context.workspace
        self._parent = parent
        self._size = size
        self._worker = context.workspace.new_worker()
        self._frames: deque[QPixmap] = deque()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._show_next)

    def play(self, load: Callable[[], Pattern], period: int | None) -> None:
        ratio = self._parent.devicePixelRatioF()
        theme = self._workspace.thumbnail_theme
        pixels = round(self._size * ratio)

        def start(images: list[Bytes]) -> None:
            self._frames = deque(pixmap_of(image, ratio) for image in images)
            self.shown.emit(self._frames[0])
            if len(images) > 1:
                self._timer.start()

        self.stop()
        self._worker.submit(
            lambda progress: animated_thumbnail(load(), period, pixels, theme, progress), start, lambda _: None
        )

    def stop(self) -> None:
        self._timer.stop()
        self._worker.cancel()

    def _show_next(self) -> None:
        if self._parent.isVisible():
            self._frames.rotate(-1)
            self.shown.emit(self._frames[0])


class ThumbnailDelegate(QStyledItemDelegate):
    """A thumbnail, a title, and a quieter subtitle under it."""

    def __init__(self, context: Context, view: QAbstractItemView, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._appearance = context.appearance
        self._size = thumbnails.size
        view.setItemDelegateForColumn(0, self)
        if isinstance(view, QListView):
            view.setUniformItemSizes(True)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        view.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        thumbnails.drawn.connect(view.viewport().update)

    def height_for(self, line: int) -> int:
        return max(self._size, 2 * line) + 2 * _PADDING

    def sizeHint(self, option: Any, _index: Index) -> QSize:
        return QSize(self._size, self.height_for(option.fontMetrics.height()))

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours = self._appearance.colours
        box = option.rect
        is_hovered = option.state & QStyle.StateFlag.State_MouseOver
        painter.save()
        painter.setOpacity(1 if option.state & QStyle.StateFlag.State_Enabled else 0.35)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours["tint"]))
        elif is_hovered:
            painter.fillRect(box, QColor(colours["hover"]))
        image = QRect(box.x() + 2 * _PADDING, box.center().y() + 1 - self._size // 2, self._size, self._size)
        if pixmap := index.data(Qt.ItemDataRole.DecorationRole):
            painter.drawPixmap(image, pixmap)
        painter.setPen(QColor(colours["line"]))
        painter.drawRect(image.adjusted(-1, -1, 0, 0))
        is_starred = index.data(STAR)
        if is_starred or (is_starred is not None and is_hovered):
            painter.setPen(QColor(_STAR_COLOUR if is_starred else colours["muted"]))
            star = QRect(box.right() - STAR_WIDTH, box.y(), STAR_WIDTH, box.height())
            painter.drawText(star, Qt.AlignmentFlag.AlignCenter, "★" if is_starred else "☆")
            box = box.adjusted(0, 0, -STAR_WIDTH, 0)
        left = image.right() + 2 * _PADDING + 2
        line = option.fontMetrics.height()
        for offset, role, colour in ((-line, Qt.ItemDataRole.DisplayRole, "text"), (0, SUBTITLE, "muted")):
            room = QRect(left, box.center().y() + 1 + offset, box.right() - left - 2, line)
            text = option.fontMetrics.elidedText(index.data(role), Qt.TextElideMode.ElideRight, room.width())
            painter.setPen(QColor(colours[colour]))
            painter.drawText(room, text)
        painter.restore()


class TileDelegate(QStyledItemDelegate):
    """A thumbnail of that size, with its title under it."""

    def __init__(self, view: QAbstractItemView, size: int) -> None:
        super().__init__(view)
        self._size = size

    def sizeHint(self, option: Any, _index: Index) -> QSize:
        return QSize(self._size + 6 * _PADDING, self._size + 2 * option.fontMetrics.height() + 3 * _PADDING)

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        option.features |= QStyleOptionViewItem.ViewItemFeature.WrapText
        option.decorationPosition = QStyleOptionViewItem.Position.Top
        option.displayAlignment = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
        option.font.setPointSizeF(option.font.pointSizeF() * 0.85)
