"""The cards of the design tasks."""

from itertools import pairwise
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lifelab.analysis.classify.classification import PERIODIC
from lifelab.editor.tab import Tab
from lifelab.searches.specification import ChosenCells, Search
from lifelab.ui.appearance import TIGHT, USUAL
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, column, label, scrolling
from lifelab.ui.lab.cards import SearchCard


class TaskCards(QWidget):
    """A card for each task. Those that fit the selection, or else the board, come first."""

    def __init__(self, context: Context, kinds: list[type[Search[Any]]]) -> None:
        super().__init__()
        self._workspace = context.workspace
        self.cards = {kind.name: SearchCard(context, kind) for kind in kinds}
        for name, card in self.cards.items():
            card.clicked.connect(context.menus.actions[f"design.{name}"].trigger)
        self.fitting: list[SearchCard] = []
        self._heading = label(role="muted", wraps=True)
        self._other_heading = label(role="muted", wraps=True)
        self._other_heading.setContentsMargins(0, TIGHT, 0, 0)
        parts = (self._heading, self._other_heading, *self.cards.values())
        self._column = column(*parts, STRETCH, margin=USUAL, spacing=TIGHT)
        self.setLayout(column(scrolling(self._column)))
        self._sorted_for: object = None
        self._workspace.frame_changed.connect(self._follow_board)
        self._workspace.classifier.changed.connect(self._follow_board)

    def showEvent(self, _event: QShowEvent) -> None:
        self._follow_board()

    def _follow_board(self) -> None:
        tab = self._workspace.tab
        if not self.isVisible():
            return
        chosen = _chosen_cells(tab)._replace(has_target=bool(tab.view.target))
        subject = (bool(tab.selection), chosen._replace(population=min(chosen.population, 1)))
        if subject == self._sorted_for:
            return
        self._sorted_for = subject
        cards = list(self.cards.values())
        if tab.selection or chosen.population:
            self._heading.setText("For the selection" if tab.selection else "For the whole board")
            self._other_heading.setText("Other tasks")
            # Without a selection, a task that needs no cells takes none.
            fitting = [card for card in cards if card.kind.fits(chosen) and (tab.selection or card.kind.needs_cells())]
        else:
            self._heading.setText("From nothing")
            self._other_heading.setText("Once you have drawn or placed some cells")
            fitting = [card for card in cards if not card.kind.needs_cells()]
        self._put_first(fitting)

    def _put_first(self, fitting: list[SearchCard]) -> None:
        self.fitting = fitting
        others = [card for card in self.cards.values() if card not in fitting]
        self._heading.setVisible(bool(fitting))
        for place, part in enumerate((self._heading, *fitting, self._other_heading, *others)):
            self._column.insertWidget(place, part)
        for card, following in pairwise(fitting + others):
            self.setTabOrder(card, following)


def _chosen_cells(tab: Tab) -> ChosenCells:
    """The selection or else the board, as the classifier last saw it."""
    if not (report := tab.verdict.report):
        return ChosenCells(False, tab.rule, tab.frame.population if tab.frame else 0, None, is_ship=False)
    repeats = report.result.kind in PERIODIC and not report.result.is_delayed
    period = report.result.period if repeats else None
    return ChosenCells(False, tab.rule, report.pattern.population, period, repeats and bool(report.result.speed))
