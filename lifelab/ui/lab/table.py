"""An experiment's results, with thumbnails. A row can be dragged to the canvas."""

from collections.abc import Hashable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QWidget

from lifelab.lab.results import Row
from lifelab.ui.context import Context
from lifelab.ui.controls import plain_tip
from lifelab.ui.keys import ENTER, is_text_field
from lifelab.ui.widgets.thumbnails import SUBTITLE, Index, ThumbnailDelegate, Thumbnails, TileDelegate

_THUMBNAIL, _GALLERY_PICTURE, _GALLERY_TILE = 36, 56, 88
_Role = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget, headings: tuple[str, ...], thumbnails: Thumbnails) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        # How many results stand side by side; only a gallery has more than one.
        self.across = 1
        self._headings, self._thumbnails = headings, thumbnails

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else -(-len(self.rows) // self.across)

    def row_at(self, index: Index) -> Row | None:
        place = index.row() * self.across + (0 if self._headings else index.column())
        return self.rows[place] if place < len(self.rows) else None

    def columnCount(self, _parent: Index = QModelIndex()) -> int:  # noqa: B008
        if not self._headings:
            return self.across
        return 1 + len(self.rows[0].figures) if self.rows else len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or not self._headings:
            return None
        if role == _Role.TextAlignmentRole:
            return _RIGHT if section else Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return self._headings[section] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column = self.row_at(index), index.column() if self._headings else 0
        if not row:
            return None
        if role == _Role.DisplayRole:
            return (row.title, *row.figures)[column]
        if role == _Role.ToolTipRole:
            return plain_tip(f"{row.title}\n{row.subtitle}\nDouble-click to open it, or drag it to the board.")
        if column:
            return _RIGHT if role == _Role.TextAlignmentRole else None
        if role == _Role.DecorationRole:
            return self._thumbnails.get(row.key, lambda: row.load().board)
        return row.subtitle if role == SUBTITLE else None


class ResultTable(QTableView):
    def __init__(self, context: Context, headings: tuple[str, ...], pixels: int = _THUMBNAIL) -> None:
        super().__init__()
        self._context, self._workspace = context, context.workspace
        thumbnails = Thumbnails(context, pixels)
        self._model = _Model(self, headings, thumbnails)
        self._pressed: tuple[Row, QPoint] | None = None
        self._is_carrying = False
        # Whether a result that is opened counts as unsaved, since it may not be found again.
        self.holds_originals = False
        self.setModel(self._model)
        self.setAccessibleName("Results")
        delegate = ThumbnailDelegate(context, self, thumbnails)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setMinimumHeight(70)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(delegate.height_for(self.fontMetrics().height()))
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setResizeContentsPrecision(200)
        self._size_columns()

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    @property
    def chosen(self) -> Row | None:
        return next((self._model.row_at(index) for index in self.selectedIndexes()), None)

    def show_rows(self, rows: list[Row], places: dict[Hashable, int]) -> None:
        """The chosen row stays chosen, wherever it has gone."""
        chosen, scrolled = self.chosen, self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self._size_columns()
        if chosen and chosen.key in places:
            self.setCurrentIndex(self.index_of(places[chosen.key]))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def index_of(self, place: int) -> QModelIndex:
        return self._model.index(*divmod(place, self._model.across))

    def _size_columns(self) -> None:
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column in range(1, self._model.columnCount()):
            self.resizeColumnToContents(column)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if is_text_field(QApplication.focusWidget()):
            # The keys that act on a result, such as V, would be typed there.
            self._context.canvas.setFocus()
        point, is_left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        self._pressed = (self.chosen, point) if self.chosen and is_left else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_carrying:
            self._context.canvas.carry(event)
        elif self._pressed:
            row, start = self._pressed
            if (event.position().toPoint() - start).manhattanLength() > QApplication.startDragDistance():
                self._is_carrying = True
                self._workspace.ghost.fetch(row.load)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_carrying and not self._context.canvas.let_go(event):
            self._workspace.ghost.drop()
        self._pressed, self._is_carrying = None, False

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self.open_chosen()

    def open_chosen(self) -> None:
        if self.chosen:
            self._workspace.ghost.drop()
            self._workspace.files.open_loaded(
                self.chosen.load,
                margin=10,
                origin=self.chosen.trace_origin,
                label=self.chosen.title,
                is_unsaved=self.holds_originals,
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.chosen:
            self._workspace.ghost.fetch(self.chosen.load)
        else:
            super().keyPressEvent(event)


class Gallery(ResultTable):
    """Pictures with their names under them, as many across as fit."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, (), _GALLERY_PICTURE)
        self.setItemDelegateForColumn(0, None)  # type: ignore[arg-type]
        self.setItemDelegate(TileDelegate(self, _GALLERY_PICTURE))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_GALLERY_PICTURE + 2 * self.fontMetrics().height() + 8)

    def _size_columns(self) -> None:
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (across := max(1, self.width() // _GALLERY_TILE)) != self._model.across:
            self._model.beginResetModel()
            self._model.across = across
            self._model.endResetModel()
