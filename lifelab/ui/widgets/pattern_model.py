"""The model behind every list, table and gallery of patterns with thumbnails."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPixmap, QStandardItemModel
from PySide6.QtWidgets import QWidget

from lifelab.catalogue.entry import Origin
from lifelab.core import Pattern, Progress
from lifelab.ui.controls import plain_tip
from lifelab.ui.widgets.thumbnails import STAR, SUBTITLE, Index, Thumbnails

_Role = Qt.ItemDataRole
_ITEM_ROLES = {_Role.DisplayRole, _Role.DecorationRole, _Role.ToolTipRole, SUBTITLE, STAR}


@dataclass(frozen=True)
class Item:
    """A pattern in a list. `load` and `trace_origin` are for a worker to call."""

    # Items with the same key share a thumbnail. None for a row that has yet to be read.
    key: Hashable
    title: str
    subtitle: str
    load: Callable[[], Pattern]
    tip: str = ""
    # The texts of a table's further columns.
    figures: tuple[str, ...] = ()
    period: int | None = None
    # None if it cannot have a star.
    is_starred: bool | None = None
    # For the tab in which it is opened: where it came from, and its title if the pattern has no name.
    trace_origin: Callable[[Progress], Origin] | None = None
    tab_label: str = ""
    # Whether that tab counts as unsaved, since the pattern is stored nowhere.
    is_unsaved: bool = False


class Heading(NamedTuple):
    """The heading of a table's column. A column of numbers is aligned to the right."""

    text: str
    is_number: bool = False


class LazyItems(Sequence[Item]):
    """Items that are made when they are asked for, so that a long list costs no more than its rows in view."""

    def __init__(self, count: int, make: Callable[[int], Item]) -> None:
        self._places = range(count)
        self._make = make

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: Any) -> Any:
        return self._make(self._places[place])


class PatternModel(QStandardItemModel):
    """An item to a row, with its figures in further columns; or, for a gallery, `across` items to a row.

    The base class only counts the rows, which a view asks for once a row: too often to be answered in Python.
    """

    def __init__(self, parent: QWidget, thumbnails: Thumbnails, headings: Sequence[Heading] = ()) -> None:
        super().__init__(0, max(1, len(headings)), parent)
        self.thumbnails = thumbnails
        self.items: Sequence[Item] = []
        self.across = 1
        # The key of the item under the pointer, and the present frame of its animation.
        self.playing: tuple[Hashable, QPixmap] | None = None
        self._headings = headings

    def show(self, items: Sequence[Item], columns: int | None = None) -> None:
        """Show those items. A table may leave out its last columns."""
        self.beginResetModel()
        self.items = items
        with QSignalBlocker(self):
            self.setRowCount((len(items) + self.across - 1) // self.across)
            self.setColumnCount(columns or len(self._headings) or self.across)
        self.endResetModel()

    def place_of(self, index: Index) -> int | None:
        """The place in `items` of the item that a cell belongs to."""
        place = index.row() if self._headings else index.row() * self.across + index.column()
        return place if index.isValid() and place < len(self.items) else None

    def item_at(self, index: Index) -> Item | None:
        place = self.place_of(index)
        return None if place is None else self.items[place]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self._headings):
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        return self._headings[section].text if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if self._headings and index.column():
            return self._figure_data(index, role)
        if role not in _ITEM_ROLES or not (item := self.item_at(index)):
            return None
        if role == _Role.DecorationRole:
            return self._thumbnail(item)
        if role == _Role.ToolTipRole:
            return plain_tip(item.tip)
        if role == STAR:
            return item.is_starred
        return item.subtitle if role == SUBTITLE else item.title

    def _figure_data(self, index: Index, role: int) -> Any:
        if role == _Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role == _Role.DisplayRole:
            return self.figure_at(index)
        if role == _Role.ToolTipRole:
            return plain_tip(self.figure_tip_at(index))
        return None

    def figure_at(self, index: Index) -> str:
        return self.items[index.row()].figures[index.column() - 1]

    def figure_tip_at(self, index: Index) -> str:
        return self.items[index.row()].tip

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self._headings[column].is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def _thumbnail(self, item: Item) -> QPixmap | None:
        if item.key is None:
            return None
        if self.playing and self.playing[0] == item.key:
            return self.playing[1]
        return self.thumbnails.get(item.key, lambda: item.load().board)
