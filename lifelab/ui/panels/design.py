"""The Design panel: a page for each task, whose answers show on the board."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from lifelab.core import Bytes
from lifelab.editor.search_run import FURTHER_FACTOR, SearchRun
from lifelab.render.thumbnail import thumbnail_frames
from lifelab.searches.answer import Answer, Solution
from lifelab.searches.parameters import Size
from lifelab.searches.specification import Page
from lifelab.searches.task import Task
from lifelab.ui.appearance import USUAL
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, button, choice_box, column, described, holding, label, pixmap_of, set_role
from lifelab.ui.lab.page import SearchPage

_PARTIAL_PIXELS = 200


class DesignPage(SearchPage[Answer]):
    def __init__(self, context: Context, run: SearchRun[Answer]) -> None:
        super().__init__(context, run)
        # The solution that was last put on the board, and the size of its group then.
        self._proposed: Solution | None = None
        self._proposed_group_size = 0
        run.digest = self._picture_of_partial
        self.export.hide()
        self.table.holds_originals = True
        self.table.selectionModel().selectionChanged.connect(self._propose_if_new)
        self.table.pressed.connect(self._propose_again)
        context.workspace.changed.connect(self._follow_board)

    def lay_out(self) -> None:
        self.further = button("Look further", f"Search for {FURTHER_FACTOR} times as long", self.run.look_further)
        self.accept = button("Accept", "Make the change that the board shows (V)", self._workspace.accept, "primary")
        self.uses.insertWidget(0, self.accept)
        self.partial = described(label(), "Longest partial ship")
        self.partial.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._partial_box = holding(column(label("The longest partial ship", "small"), self.partial, STRETCH))
        self.lay_out_round(self.form, column(self.further, self._partial_box, self.filter, self.export))

    def start_text(self) -> str:
        return "Search"

    def _picture_of_partial(self, answer: Answer) -> Bytes | None:
        """A worker calls this."""
        if not answer.partial:
            return None
        pixels = round(_PARTIAL_PIXELS * self._workspace.pixel_ratio)
        return thumbnail_frames([answer.partial.board], (0, 0), pixels, self._context.appearance.thumbnail_theme)[0]

    def show_table(self) -> None:
        super().show_table()
        table = self.run.table
        if table and table.digest is not None:
            self.partial.setPixmap(pixmap_of(table.digest, self._workspace.pixel_ratio))
        else:
            self.partial.clear()
        if table and table.outcome.conflict:
            self._workspace.design.blame(table.outcome)
        elif self.table.rows and not self.table.chosen and self.isVisible():
            self.table.setCurrentIndex(self.table.index_of(0))
        elif self._workspace.design.proposal and self._has_group_grown():
            self._propose()

    def _has_group_grown(self) -> bool:
        """Whether the search has found alternatives to the solution on the board since that was put there."""
        if not (self._proposed and self.run.table):
            return False
        return len(self.run.table.outcome.groups.get(self._proposed, ())) > self._proposed_group_size

    def _propose_if_new(self) -> None:
        if self.table.chosen and self.table.chosen.key is not self._proposed:
            self._propose()

    def _propose_again(self) -> None:
        """A click on the chosen row brings back an answer that has been dismissed from the board."""
        search = self.run.table.search if self.run.table else None
        if isinstance(search, Task) and search.has_place and not self._workspace.design.proposal:
            self._propose()

    def _propose(self) -> None:
        chosen, table = self.table.chosen, self.run.table
        if chosen and table and isinstance(table.search, Task) and isinstance(chosen.key, Solution):
            group = table.outcome.groups[chosen.key]
            self._proposed = chosen.key
            self._proposed_group_size = len(group)
            self._workspace.design.propose(table.search, group)

    def _follow_board(self) -> None:
        proposal = self._workspace.design.proposal
        self.accept.setVisible(bool(proposal and proposal.changes and not proposal.is_suggestion))
        selection = self._workspace.tab.selection
        for name, parameter in self.form.parameters.items():
            if isinstance(parameter, Size):
                self.form.fields[name].setEnabled(not selection)
                if selection:
                    self.form.fill({name: f"{selection.width}x{selection.height}"})

    def show_state(self) -> None:
        super().show_state()
        answer = self.run.table.outcome if self.run.table else None
        self.further.setVisible(self.run.can_look_further)
        self.filter.setVisible(bool(self.run.kind.filter_hint and answer and answer.solutions))
        set_role(self.go, "" if self.table.rows else "primary")
        self._partial_box.setVisible(bool(answer and answer.partial))
        has_table = bool(self.table.rows or self.filter.text())
        if self.table.hasFocus() and not has_table:
            # Qt would pass the focus on to the toolbar, where Space presses a button.
            self.setFocus()
        self.table.setVisible(has_table)


class DesignPanel(QWidget):
    """A page is made when it is first shown. `pages` has those so far, by the names of their tasks."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.runs = [run for run in context.workspace.searches.runs.values() if run.kind.page is Page.ANSWER]
        self.pages: dict[str, DesignPage] = {}
        self._stack = QStackedWidget()
        self.choice = choice_box("Task", (run.kind.title for run in self.runs))
        self.choice.currentIndexChanged.connect(self._show_chosen)
        head = column(self.choice)
        head.setContentsMargins(USUAL, USUAL, USUAL, 0)
        self.setLayout(column(head, self._stack, spacing=0))

    def showEvent(self, _event: QShowEvent) -> None:
        self._show_chosen()

    def _show_chosen(self) -> None:
        self.show_task(self.runs[self.choice.currentIndex()].kind.name)

    def show_task(self, name: str) -> DesignPage:
        run = self._context.workspace.searches.runs[name]
        if name not in self.pages:
            self.pages[name] = DesignPage(self._context, run)
            self._stack.addWidget(self.pages[name])
        self._stack.setCurrentWidget(self.pages[name])
        self.choice.setCurrentIndex(self.runs.index(run))
        return self.pages[name]
