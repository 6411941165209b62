"""Qt's side of an `EntryList`: a model of its rows, and a selection that costs little however large it is."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint
from PySide6.QtWidgets import QAbstractItemView

from lifelab.catalogue import browsing
from lifelab.catalogue.entry import Listing
from lifelab.catalogue.library import FAVOURITE, subtitle_of
from lifelab.core import LIFE, Ints, Pattern, counted
from lifelab.editor.browsing.entry_list import EntryList
from lifelab.editor.keys import with_platform_keys
from lifelab.ui.context import Context
from lifelab.ui.menus import MenuEntry
from lifelab.ui.widgets.pattern_list import Item, PatternListModel

# Qt's time for a selection grows faster than the number of its runs of rows.
_MOST_RUNS = 500
_MENU = (
    ("open", "place", "find", "copy", "compare"),
    ("edit", "collect", "uncollect", "reclassify", "split", "origin"),
    ("export", "delete", "restore"),
)
_WAITING = Item(None, "", "", "", 1, False, Pattern)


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
    key, load = (listing.id, listing.population, listing.apgcode), partial(browsing.pattern_of, listing.id)
    return Item(key, listing.name, subtitle, tip, listing.period, FAVOURITE in listing.tags, load)


class EntryItems(Sequence[Item]):
    """The rows of an `EntryList` as items, each made when it is asked for."""

    def __init__(self, entries: EntryList) -> None:
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries.numbers)

    def __getitem__(self, row: Any) -> Any:
        return item_of(self._entries.listing(range(len(self))[row]))


class EntrySelection:
    """Keeps the model of some views in step with an `EntryList`, and the same entries chosen wherever they go."""

    def __init__(self, entries: EntryList, model: PatternListModel, *views: QAbstractItemView) -> None:
        self.entries, self._model, self._views, self._selection = entries, model, views, views[0].selectionModel()
        self._shown: Ints = entries.numbers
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
        selection = self._selection.selection()
        return [
            range(run.top(), run.bottom() + 1) for run in map(selection.at, range(selection.count())) if not run.left()
        ]

    def _show(self, is_same_search: bool) -> None:
        numbers, selection = self.entries.numbers, self._selection
        view = next((each for each in self._views if each.isVisible()), self._views[0])
        chosen, scrolled = self.numbers, view.verticalScrollBar().value() if is_same_search else 0
        if self.wanted is not None and self.wanted in numbers:
            chosen, scrolled, self.wanted = [self.wanted], 0, None
        elif np.array_equal(numbers, self._shown) and len(numbers):
            return
        selection.clear()
        self._shown = numbers
        self._model.show(EntryItems(self.entries))
        edges = np.flatnonzero(np.diff(np.isin(numbers, chosen), prepend=False, append=False)).reshape(-1, 2).tolist()
        if 0 < len(edges) <= _MOST_RUNS:
            runs, last = QItemSelection(), self._model.columnCount() - 1
            for start, end in edges:
                runs.select(self._model.index(start, 0), self._model.index(end - 1, last))
            selection.setCurrentIndex(runs.first().topLeft(), QItemSelectionModel.SelectionFlag.NoUpdate)
            selection.select(runs, QItemSelectionModel.SelectionFlag.Select)
        view.doItemsLayout()
        view.verticalScrollBar().setValue(scrolled)


def words_for_nothing(entries: EntryList) -> str:
    """What an empty list says."""
    search = entries.shown
    if entries.problem or search.text.strip() or search.place.name:
        return entries.problem or "Nothing here matches."
    if search.place.kind == "trash":
        return "The trash is empty."
    return with_platform_keys(
        "Your own patterns are kept here. Ctrl+D adds the board or the selection,"
        " and the Catalogue menu imports folders."
    )


def show_entry_menu(context: Context, view: QAbstractItemView, point: QPoint) -> None:
    """The menu of what can be done with the chosen entries."""
    actions, entries = context.menus.actions, list[MenuEntry]()
    for group in _MENU:
        enabled = [name for each in group if actions[name := f"catalogue.{each}"].isEnabled()]
        entries += [*((name, actions[name].text()) for name in enabled), None]
    if view.selectionModel().hasSelection():
        context.menus.popup(view, entries, view.viewport().mapToGlobal(point))
