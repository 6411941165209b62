"""The table and the gallery, which share one model and one selection."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListView, QTableView, QWidget

from lifelab.catalogue.entry import Listing
from lifelab.catalogue.library import subtitle_of
from lifelab.core import short_number
from lifelab.editor.browsing.entry_list import EntryList
from lifelab.ui.widgets.pattern_model import Heading, PatternModel
from lifelab.ui.widgets.thumbnails import Index, Thumbnails, TileDelegate

ROW_THUMBNAIL_PIXELS = 32
TILE_THUMBNAIL_PIXELS = 104
_SHORT_DIRECTIONS = {"orthogonal": "orth.", "diagonal": "diag."}


class Column(NamedTuple):
    """`sample` is a text as wide as the column should be."""

    sort: str
    sample: str
    text: Callable[[Listing], str]
    is_number: bool = False


def _short_speed(speed: str) -> str:
    """The catalogue stores a speed in Life's notation: a fraction of c, and perhaps a direction."""
    return " ".join(_SHORT_DIRECTIONS.get(part, part) for part in speed.split())


COLUMNS = (
    Column("name", "Gosper glider gun", lambda row: row.name),
    Column("kind", "Undecided", lambda row: subtitle_of(row.role or row.kind, None, None)),
    Column("period", "720,720", lambda row: short_number(row.period, 7) if row.period else "", True),
    Column("speed", "2c/5 orth.", lambda row: _short_speed(row.speed or "")),
    Column("cells", "10,000", lambda row: short_number(row.cells, 7), True),
    Column("box", "8,888×8,888", lambda row: f"{short_number(row.width, 5)}×{short_number(row.height, 5)}", True),
    Column("heat", "100.0", lambda row: "" if row.heat is None else f"{row.heat:,.1f}", True),
    Column("rule", "B36/S23", lambda row: row.rule),
    Column("tags", "favourite", lambda row: ", ".join(row.tags)),
    Column("date", "2026-12-26", lambda row: row.created[:10]),
)


class EntryTableModel(PatternModel):
    """An entry has many figures, so each is put into words only when its cell is drawn."""

    def __init__(self, parent: QWidget, entries: EntryList, thumbnails: Thumbnails) -> None:
        headings = [Heading(column.sort.capitalize(), column.is_number) for column in COLUMNS]
        super().__init__(parent, thumbnails, headings)
        self._entries = entries

    def figure_at(self, index: Index) -> str:
        listing = self._entries.listing(index.row())
        return COLUMNS[index.column()].text(listing) if listing else ""

    def figure_tip_at(self, index: Index) -> str:
        return self.figure_at(index)


class EntryTable(QTableView):
    def __init__(self, model: EntryTableModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName("Table of entries")
        self.setObjectName("entries")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(ROW_THUMBNAIL_PIXELS, ROW_THUMBNAIL_PIXELS))
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(ROW_THUMBNAIL_PIXELS, self.fontMetrics().height()) + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for place, column in enumerate(COLUMNS):
            header.resizeSection(place, self.fontMetrics().horizontalAdvance(column.sample) + 17)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The names take what room there is; a column that stretches by itself would give up all of its own."""
        super().resizeEvent(event)
        others = self.horizontalHeader().length() - self.columnWidth(0)
        least = ROW_THUMBNAIL_PIXELS + self.fontMetrics().horizontalAdvance(COLUMNS[0].sample) + 20
        self.setColumnWidth(0, max(least, self.viewport().width() - others))


class EntryGallery(QListView):
    def __init__(self, table: EntryTable) -> None:
        super().__init__()
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        self.setAccessibleName("Gallery of entries")
        self.setObjectName("gallery")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSpacing(3)
        self.setItemDelegate(TileDelegate(self, TILE_THUMBNAIL_PIXELS))
