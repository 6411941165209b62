"""Qt's side of an `EntryList`: a model of its rows, and a selection that costs little however large it is."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint
from PySide6.QtWidgets import QAbstractItemView, QPushButton

from lifelab.catalogue import browsing
from lifelab.catalogue.entry import Listing
from lifelab.catalogue.library import FAVOURITE, subtitle_of
from lifelab.core import LIFE, Ints, Pattern, counted
from lifelab.editor.browsing.entry_list import EntryList
from lifelab.ui.context import Context
from lifelab.ui.controls import button
from lifelab.ui.menus import MenuEntry
from lifelab.ui.widgets.pattern_model import Item, LazyItems, PatternModel

# Qt's time for a selection grows faster than the number of its runs of rows.
_MOST_RUNS = 500
_MENU = (
    ("open", "place", "find", "copy", "export_one", "compare"),
    ("copy_address", "catagolue"),
    ("edit", "collect", "uncollect", "reclassify", "split", "origin"),
    ("export", "delete", "restore"),
)
_WAITING = Item(None, "", "", Pattern, is_starred=False)


def item_of(listing: Listing | None) -> Item:
    if not listing:
        return _WAITING
    parts = [
        subtitle_of(listing.role or listing.kind, listing.period, listing.speed),
        listing.rule if listing.rule != str(LIFE) else "",
        ", ".join(tag for tag in listing.tags if tag != FAVOURITE),
    ]
    subtitle = " · ".join(filter(None, parts))
    tip = f"{listing.name[:200]}\n{subtitle[:300]}\n{counted(listing.population, 'cell')}"
    if credit := ", ".join(str(part) for part in (listing.discoverer, listing.year) if part):
        tip += f"\n{credit}"
    return Item(
        key=(listing.id, listing.population, listing.apgcode),
        title=listing.name,
        subtitle=subtitle,
        load=partial(browsing.pattern_of, listing.id),
        tip=tip,
        period=listing.period,
        is_starred=FAVOURITE in listing.tags,
    )


class EntrySelection:
    """Keeps the model of some views in step with an `EntryList`, and the same entries chosen wherever they go."""

    def __init__(self, entries: EntryList, model: PatternModel, *views: QAbstractItemView) -> None:
        self.entries = entries
        self._model = model
        self._views = views
        self._selection = views[0].selectionModel()
        self._shown: Ints = entries.numbers
        self._shown_starts = entries.group_starts
        # An entry that is to be chosen as soon as the list has it.
        self.wanted: int | None = None
        entries.found.connect(self._show)
        for view in views:
            entries.rows_loaded.connect(view.viewport().update)

    @property
    def numbers(self) -> list[int]:
        rows = [np.arange(run.start, run.stop) for run in self._runs()]
        numbers: list[int] = self._shown[np.unique(np.concatenate(rows))].tolist() if rows else []
        return numbers

    @property
    def count(self) -> int:
        return sum(map(len, self._runs()))

    def _runs(self) -> list[range]:
        """The runs of chosen rows. Qt may list a row's further columns apart, and those are left out."""
        selection = self._selection.selection()
        runs = map(selection.at, range(selection.count()))
        return [range(run.top(), run.bottom() + 1) for run in runs if run.left() == 0]

    def _show(self, is_same_search: bool) -> None:
        numbers = self.entries.numbers
        view = next((each for each in self._views if each.isVisible()), self._views[0])
        chosen = self.numbers
        scrolled = view.verticalScrollBar().value() if is_same_search else 0
        if self.wanted is not None and self.wanted in numbers:
            chosen = [self.wanted]
            scrolled = 0
            self.wanted = None
        elif len(numbers) and self._is_up_to_date:
            return
        # Unlike `clear`, this tells no one, so the details of an entry that stays chosen do not blink.
        self._selection.reset()
        self._shown = numbers
        self._shown_starts = self.entries.group_starts
        self._model.show(LazyItems(len(numbers), self._item_in))
        self._select(chosen)
        view.doItemsLayout()
        view.verticalScrollBar().setValue(scrolled)

    @property
    def _is_up_to_date(self) -> bool:
        has_same_groups = np.array_equal(self.entries.group_starts, self._shown_starts)
        return has_same_groups and np.array_equal(self.entries.numbers, self._shown)

    def _item_in(self, row: int) -> Item:
        """A view may ask between the arrival of a shorter list and its being shown."""
        return item_of(self.entries.listing(row) if row < len(self.entries.numbers) else None)

    def _select(self, numbers: list[int]) -> None:
        is_chosen = np.isin(self._shown, numbers)
        starts_and_ends = np.flatnonzero(np.diff(is_chosen, prepend=False, append=False)).reshape(-1, 2).tolist()
        if not 0 < len(starts_and_ends) <= _MOST_RUNS:
            return
        runs = QItemSelection()
        last_column = self._model.columnCount() - 1
        for start, end in starts_and_ends:
            runs.select(self._model.index(start, 0), self._model.index(end - 1, last_column))
        self._selection.setCurrentIndex(runs.first().topLeft(), QItemSelectionModel.SelectionFlag.NoUpdate)
        self._selection.select(runs, QItemSelectionModel.SelectionFlag.Select)


def words_for_nothing(entries: EntryList) -> str:
    """What an empty list says."""
    search = entries.shown
    if not entries.is_whole:
        return "Nothing has matched so far."
    if entries.problem or search.text.strip() or search.place.name:
        return entries.problem or "Nothing here matches."
    if search.ordering.best:
        return f"No entry here has a {search.ordering.best}."
    if search.place.kind == "trash":
        return "The trash is empty."
    return (
        "Your own patterns are kept here. Add to Catalogue adds the board or the selection,"
        " and the Catalogue menu imports folders."
    )


def stop_button(entries: EntryList) -> QPushButton:
    """A button that shows only while a slow search goes on."""
    stop = button("Stop Searching", "Keep the entries that have been found so far", entries.stop)
    stop.hide()
    entries.found.connect(lambda _: stop.setVisible(entries.is_searching))
    return stop


def show_entry_menu(context: Context, view: QAbstractItemView, point: QPoint) -> None:
    """The menu of what can be done with the chosen entries."""
    actions = context.menus.actions
    entries: list[MenuEntry] = []
    for group in _MENU:
        names = [f"catalogue.{each}" for each in group]
        entries += [(name, actions[name].text()) for name in names if actions[name].isEnabled()]
        entries.append(None)
    if view.selectionModel().hasSelection():
        context.menus.popup(view, entries, view.viewport().mapToGlobal(point))
