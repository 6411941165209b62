"""The narrow list of the user's own catalogue, beside the board."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QToolButton, QWidget

from lifelab.catalogue.browsing import CataloguePlace, ListRequest
from lifelab.catalogue.library import FAVOURITE
from lifelab.catalogue.store import retagged
from lifelab.editor.browsing.entry_list import EntryList
from lifelab.ui.browser.group_bands import GroupBands
from lifelab.ui.browser.ordering import OrderingControls
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, column, described, holding, label, row
from lifelab.ui.widgets.entry_model import EntrySelection, show_entry_menu, stop_button, words_for_nothing
from lifelab.ui.widgets.pattern_list import PatternListPanel
from lifelab.ui.widgets.pattern_model import Item

_WATCH_MILLISECONDS = 1000
_BUTTONS = ("edit", "delete", "restore", "origin", STRETCH, "import_folder", "export", "browse")


class CataloguePanel(PatternListPanel):
    """It reads nothing until it is first shown."""

    def __init__(self, context: Context) -> None:
        self.entries = EntryList(context.workspace)
        super().__init__(context, "your catalogue", self.entries.worker)
        self.place = self.choice("Entries or trash", {"Entries": None, "Trash": "trash"})
        self.selection = EntrySelection(self.entries, self.model, self.list)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.selectionModel().selectionChanged.connect(lambda: self._workspace.changed.emit())
        self.list.customContextMenuRequested.connect(lambda point: show_entry_menu(context, self.list, point))
        buttons = row(*(context.menus.button(f"catalogue.{name}") if name else STRETCH for name in _BUTTONS), spacing=0)
        self.ordering = OrderingControls(context, self.entries)
        GroupBands(context, self.list, self.entries)
        further = self._further_orders()
        head = column(
            self.search, row(self.place, self.ordering.sort, self.more), further, self.ordering.smallest, margin=8
        )
        self.stop_search = stop_button(self.entries)
        foot = column(self.remark, self.stop_search, buttons, margin=6)
        self.setLayout(column(head, self.list, foot, spacing=0))
        catalogue = context.workspace.catalogue
        self.entries.found.connect(lambda _: self._count())
        catalogue.changed.connect(self.refresh)
        catalogue.list_wanted.connect(self._choose)
        self._appearance = context.appearance
        self._appearance.changed.connect(self._show_icon)
        self._show_icon()
        watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        watch.timeout.connect(catalogue.look_for_changes)
        watch.start()

    def _further_orders(self) -> QWidget:
        """The controls that show only once the button `more` is down."""
        controls = self.ordering
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(label("Direction", "muted"), controls.direction)
        form.addRow(label("Then by", "muted"), row(controls.then, controls.then_direction, spacing=0))
        form.addRow(label("Group by", "muted"), controls.group)
        further = holding(form)
        further.hide()
        self.more = described(QToolButton(), "More ways to sort", "Sort by a second column, or group")
        self.more.setCheckable(True)
        self.more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.more.toggled.connect(further.setVisible)
        return further

    def _show_icon(self) -> None:
        self.more.setIcon(self._appearance.icon("format-list-group"))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        self._workspace.catalogue.resume_pending()

    def refresh(self) -> None:
        if self.isVisible():
            place = CataloguePlace("trash" if self.place.currentData() else "all")
            self.entries.show(ListRequest(place, self.search.text(), self.entries.ordering))

    def _choose(self, number: int | None) -> None:
        self.selection.wanted = number
        self.refresh()

    def _count(self) -> None:
        self.empty.setText(words_for_nothing(self.entries))
        self.remark.setText(self.entries.status if len(self.entries.numbers) or not self.entries.is_whole else "")
        self._workspace.changed.emit()

    def toggle_star(self, item: Item) -> None:
        assert isinstance(item.key, tuple)
        number = item.key[0]
        change = retagged((), [FAVOURITE]) if item.is_starred else retagged([FAVOURITE])
        self._workspace.catalogue.change(lambda catalogue, _: catalogue.edit([number], change))
