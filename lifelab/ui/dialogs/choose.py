"""Choosing one of the several patterns that a text or a zip holds."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt
from PySide6.QtWidgets import QListView, QWidget

from lifelab.core import counted
from lifelab.formats.reader import ReadResult
from lifelab.ui.context import Context
from lifelab.ui.controls import described, label
from lifelab.ui.dialogs.forms import Form
from lifelab.ui.widgets.thumbnails import SUBTITLE, Index, ThumbnailDelegate, Thumbnails

_THUMBNAIL = 48


class _Model(QAbstractListModel):
    def __init__(self, parent: QWidget, found: list[ReadResult], thumbnails: Thumbnails) -> None:
        super().__init__(parent)
        self._found, self._thumbnails = found, thumbnails

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self._found)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        each = self._found[index.row()]
        if role == Qt.ItemDataRole.DecorationRole:
            return self._thumbnails.get(index.row(), lambda: each.pattern.board)
        if role == Qt.ItemDataRole.DisplayRole:
            return each.pattern.name or Path(each.member).name or f"Pattern {index.row() + 1}"
        if role != SUBTITLE:
            return None
        facts = [counted(each.pattern.population, "cell"), str(each.pattern.rule)]
        if each.place != self.data(index):
            facts.append(each.place)
        return " · ".join(facts)


def choose_pattern(context: Context, found: list[ReadResult], source: str) -> ReadResult | None:
    form, choices = Form(context.parent, "Choose a Pattern", "Choose"), described(QListView(), "Patterns")
    thumbnails = Thumbnails(context, _THUMBNAIL)
    choices.setModel(model := _Model(form, found, thumbnails))
    ThumbnailDelegate(context, choices, thumbnails)
    choices.setMinimumSize(440, 300)
    choices.setCurrentIndex(model.index(0))
    choices.doubleClicked.connect(form.accept)
    form.rows.addRow(label(f"{source} holds {len(found):,} patterns.", wraps=True))
    form.rows.addRow(choices)
    return found[choices.currentIndex().row()] if form.ask() else None
