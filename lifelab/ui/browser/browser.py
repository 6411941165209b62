"""The Catalogue workspace: places on the left, a table or a gallery in the middle, one entry on the right."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QLayout, QLineEdit, QSplitter, QStackedWidget, QToolButton, QWidget

from lifelab.catalogue.browsing import PACKS_PAGE, ListRequest
from lifelab.catalogue.query import FILTER_HELP
from lifelab.core import counted
from lifelab.editor.browsing.entry_list import EntryList
from lifelab.ui.browser.details import EntryDetails
from lifelab.ui.browser.group_bands import GroupBands
from lifelab.ui.browser.ordering import OrderingControls
from lifelab.ui.browser.packs_page import PacksPage
from lifelab.ui.browser.places import PlaceList
from lifelab.ui.browser.views import (
    ROW_THUMBNAIL_PIXELS,
    TILE_THUMBNAIL_PIXELS,
    EntryGallery,
    EntryTable,
    EntryTableModel,
)
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, EmptyState, button, column, described, holding, label, row
from lifelab.ui.keys import ENTER
from lifelab.ui.widgets.entry_model import EntrySelection, show_entry_menu, stop_button, words_for_nothing
from lifelab.ui.widgets.list_search import search_with
from lifelab.ui.widgets.thumbnails import Thumbnails

_STATUS_MILLISECONDS = 300
# What the order of a place is called when no column is sorted.
_OWN_ORDERS = {"library": "Best first", "pack": "As filed"}


class Browser(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._workspace = context.workspace
        menus = context.menus
        self.entries = EntryList(self._workspace)
        self.places = PlaceList(context)
        self.details = EntryDetails(context)
        self._thumbnails = [Thumbnails(context, size) for size in (ROW_THUMBNAIL_PIXELS, TILE_THUMBNAIL_PIXELS)]
        self.model = EntryTableModel(self, self.entries, self._thumbnails[0])
        self.table = EntryTable(self.model, self.entries)
        self.views = QStackedWidget()
        self.gallery = EntryGallery(self.table)
        self.selection = EntrySelection(self.entries, self.model, self.table, self.gallery)
        self.view_buttons = [
            self._add_view(self.table, "Table", "table"),
            self._add_view(self.gallery, "Gallery", "view-grid-outline"),
        ]
        self._empties = [EmptyState(view) for view in (self.table, self.gallery)]
        self.search = described(QLineEdit(), "Search", f"Words, and filters such as {FILTER_HELP}")
        self.search.setPlaceholderText(f"Search: {FILTER_HELP}")
        self.search.setClearButtonEnabled(True)
        search_with(self.search, self.table, self.gallery)
        self.status = label(role="small")
        self.stop_search = stop_button(self.entries)
        self.stop = button("Stop", "Leave the rest undecided until the next start", self._stop_finishing)
        tools = (menus.button(f"catalogue.{name}") for name in ("save_search", "compare", "import_folder", "export"))
        self.ordering = OrderingControls(context, self.entries)
        first_line = row(self.search, self.ordering.smallest, *tools, *self.view_buttons, spacing=3)
        head = column(first_line, self._ordering_line(), margin=6)
        splitter = QSplitter()
        foot = row(self.status, self.stop_search, self.stop, STRETCH, margin=6)
        middle = holding(column(head, self.views, foot, spacing=0))
        self.packs_page = PacksPage(context)
        self._middle = QStackedWidget()
        self._middle.addWidget(middle)
        self._middle.addWidget(self.packs_page)
        for part in (self.places, self._middle, self.details):
            splitter.addWidget(part)
        splitter.setChildrenCollapsible(False)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([176, 588, 260])
        self.setLayout(column(splitter))
        # It has the whole window when it shows, and must not widen that while the board and the panels do.
        self.setMinimumWidth(1)
        self.setFocusProxy(self.table)
        self._connect()

    def _ordering_line(self) -> QLayout:
        controls = self.ordering
        sort = row(label("Sort by", "muted"), controls.sort, controls.direction, spacing=3)
        then = row(label("then", "muted"), controls.then, controls.then_direction, spacing=3)
        return row(sort, then, STRETCH, label("Group by", "muted"), controls.group)

    def _add_view(self, view: QAbstractItemView, name: str, icon: str) -> QToolButton:
        place = self.views.addWidget(view)
        context = self._context
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(partial(show_entry_menu, context, view))
        view.doubleClicked.connect(lambda: context.menus.actions["catalogue.open"].trigger())
        for keys, action in (("Ctrl+C", "copy"), ("Del", "delete")):
            shortcut = QShortcut(QKeySequence(keys), view, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(context.menus.actions[f"catalogue.{action}"].trigger)
        GroupBands(context, view, self.entries)
        self._thumbnails[place].drawn.connect(view.viewport().update)
        choice = described(QToolButton(), name)
        choice.setCheckable(True)
        choice.setAutoExclusive(True)
        choice.setChecked(not place)
        choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        choice.clicked.connect(lambda: self._show_view(place))
        choice.setIcon(context.appearance.icon(icon))
        context.appearance.changed.connect(lambda: choice.setIcon(context.appearance.icon(icon)))
        return choice

    def _connect(self) -> None:
        for signal in (self.search.textChanged, self.places.chosen):
            signal.connect(lambda: self._find())
        self.search.returnPressed.connect(lambda: self.entries.worker.then(self._choose_first))
        self.table.selectionModel().selectionChanged.connect(lambda: self._show_choice())
        self.entries.found.connect(lambda _: self._show_choice())
        self.entries.reordered.connect(self._show_status)
        self._workspace.catalogue.changed.connect(self.refresh)
        self._context.appearance.changed.connect(self.refresh)
        self._status_timer = QTimer(self, interval=_STATUS_MILLISECONDS)
        self._status_timer.timeout.connect(self._show_status)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        self._workspace.catalogue.resume_pending()
        self._status_timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._status_timer.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.views.currentWidget().hasFocus():
            self._context.menus.actions["catalogue.open"].trigger()
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        if self.isVisible():
            self.places.refresh()
            self._find()

    def _find(self) -> None:
        shows_packs = self.places.place == PACKS_PAGE
        self._middle.setCurrentIndex(int(shows_packs))
        self.details.setHidden(shows_packs)
        self.setFocusProxy(self.places if shows_packs else self.views.currentWidget())
        self.ordering.sort.setItemText(0, _OWN_ORDERS.get(self.places.place.kind, "Newest"))
        self.entries.show(ListRequest(self.places.place, self.search.text(), self.entries.ordering))

    def _show_view(self, place: int) -> None:
        view = (self.table, self.gallery)[place]
        self.model.thumbnails = self._thumbnails[place]
        self.views.setCurrentWidget(view)
        self.setFocusProxy(view)
        view.scrollTo(view.currentIndex().siblingAtColumn(0))
        view.setFocus()

    def _choose_first(self) -> None:
        self.table.selectRow(0)
        self.setFocus()

    def _show_choice(self) -> None:
        self.details.show_entries(self.selection.numbers)
        for empty in self._empties:
            empty.setText(words_for_nothing(self.entries))
        self._show_status()
        self._workspace.changed.emit()

    def _show_status(self) -> None:
        job = self._workspace.catalogue.finishing
        done = job.progress.fraction if job and job.is_running else None
        parts = [self.entries.status]
        if groups := len(self.entries.group_starts):
            parts.append(counted(groups, "group"))
        if self.selection.count > 1:
            parts.append(f"{self.selection.count:,} chosen")
        if done is not None:
            parts.append(f"Classifying what an import left undecided: {done:.0%}")
        self.status.setText(" · ".join(parts))
        self.stop.setVisible(done is not None)

    def _stop_finishing(self) -> None:
        if job := self._workspace.catalogue.finishing:
            job.cancel()
