"""Choosing one of the several patterns that a text or a zip holds."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QListView

from lifelab.core import counted
from lifelab.formats.reader import ReadResult
from lifelab.ui.context import Context
from lifelab.ui.controls import described, label
from lifelab.ui.dialogs.forms import Form
from lifelab.ui.widgets.pattern_model import Item, LazyItems, PatternModel
from lifelab.ui.widgets.thumbnails import ThumbnailDelegate, Thumbnails

_THUMBNAIL_PIXELS = 48


def _item(found: list[ReadResult], place: int) -> Item:
    each = found[place]
    title = each.pattern.name or Path(each.member).name or f"Pattern {place + 1}"
    facts = [counted(each.pattern.population, "cell"), str(each.pattern.rule)]
    if each.place != title:
        facts.append(each.place)
    return Item(place, title, " · ".join(facts), lambda: each.pattern)


def choose_pattern(
    context: Context, found: list[ReadResult], source: str, open_all: Callable[[], object] | None
) -> ReadResult | None:
    """None if the user cancels, or has them all opened."""
    form = Form(context.parent, "Choose a Pattern", "Choose")
    choices = described(QListView(), "Patterns")
    thumbnails = Thumbnails(context, _THUMBNAIL_PIXELS)
    model = PatternModel(form, thumbnails)
    model.show(LazyItems(len(found), partial(_item, found)))
    choices.setModel(model)
    ThumbnailDelegate(context, choices, thumbnails)
    choices.setMinimumSize(440, 300)
    choices.setCurrentIndex(model.index(0, 0))
    choices.doubleClicked.connect(form.accept)
    form.rows.addRow(label(f"{source} holds {len(found):,} patterns.", wraps=True))
    form.rows.addRow(choices)
    if open_all:
        each_in_a_tab = form.buttons.addButton("Open &All in Tabs", QDialogButtonBox.ButtonRole.ActionRole)
        each_in_a_tab.clicked.connect(form.reject)
        each_in_a_tab.clicked.connect(lambda: open_all())
    return found[choices.currentIndex().row()] if form.ask() else None
