"""The Design panel: a page for each task, whose answers show on the board."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from lifelab.core import Bytes
from lifelab.design.answer import Answer, Solution
from lifelab.design.tasks import TASKS, Task
from lifelab.render.thumbnail import thumbnail_frames
from lifelab.ui.appearance import USUAL
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, button, choice_box, column, described, holding, label, pixmap_of, set_role
from lifelab.ui.lab.page import ExperimentPage

_FURTHER, _PARTIAL_PIXELS = 10, 200


class DesignPage(ExperimentPage[Answer]):
    def __init__(self, context: Context, kind: type[Task]) -> None:
        # The task under way, once the worker has given it its pattern; and by how much its time is stretched.
        self._task: Task | None = None
        self._patience, self._has_filter = 1, bool(kind.headings)
        self._shown: Solution | None = None
        super().__init__(context, kind, "Filter, such as glider")
        self.export.hide()
        self.table.holds_originals = True
        self.table.selectionModel().selectionChanged.connect(self._propose_if_new)
        self.table.clicked.connect(lambda: self._propose())
        context.workspace.changed.connect(self._follow_board)

    def lay_out(self) -> None:
        self.further = button("Look further", "Search again, for ten times as long", self._look_further)
        self.accept = button("Accept", "Make the change that the board shows (V)", self._workspace.accept, "primary")
        self.partial = described(label(), "Longest partial ship")
        self.partial.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._partial_box = holding(column(label("The longest partial ship", "small"), self.partial, STRETCH))
        uses = self.uses.layout()
        assert isinstance(uses, QBoxLayout)
        uses.insertWidget(0, self.accept)
        self._lay_out_round(self.form, column(self.further, self._partial_box, self.filter, self.export))

    def start_text(self) -> str:
        return "Search"

    def start(self, patience: int = 1) -> None:
        self._patience, self._shown = patience, None
        self.partial.clear()
        super().start()

    def _look_further(self) -> None:
        self.start(self._patience * _FURTHER)

    def plan(self) -> Callable[[], Task]:
        task = self.form.experiment()
        assert isinstance(task, Task)
        pose = self._workspace.design.posed(replace(task, seconds=task.seconds * self._patience))

        def noted() -> Task:
            self._task = pose()
            return self._task

        return noted

    def digest(self, results: Answer) -> Callable[[], object]:
        ratio, theme = self._workspace.pixel_ratio, self._context.appearance.thumbnail_theme
        cells = [results.partial.board] if results.partial else []
        pictures: list[Bytes] = thumbnail_frames(cells, (0, 0), round(_PARTIAL_PIXELS * ratio), theme) if cells else []

        def finish() -> None:
            self.partial.setPixmap(pixmap_of(pictures[0], ratio)) if pictures else self.partial.clear()
            if results.conflict:
                self._workspace.design.blame(results)
            elif self.table.rows and not self.table.chosen and self.isVisible():
                self.table.setCurrentIndex(self.table.index_of(0))

        return finish

    def _propose_if_new(self) -> None:
        if self.table.chosen and self.table.chosen.key is not self._shown:
            self._propose()

    def _propose(self) -> None:
        chosen, answer = self.table.chosen, self.tabled
        if chosen and answer and self._task and isinstance(chosen.key, Solution):
            self._shown = chosen.key
            self._workspace.design.propose(self._task, answer.groups[chosen.key])

    def _follow_board(self) -> None:
        proposal, area = self._workspace.design.proposal, self._workspace.tab.selection
        self.accept.setVisible(bool(proposal and proposal.changes and not proposal.is_suggestion))
        if size := self.form.fields.get("size"):
            size.setEnabled(not area)
            if area:
                size.setText(f"{area.width}x{area.height}")

    def _show_state(self) -> None:
        super()._show_state()
        answer = self.tabled if self.results else None
        is_stopped = bool(self.job and self.job.progress.cancelled)
        self.further.setVisible(bool(answer and answer.is_cut_short and not self.is_running and not is_stopped))
        self.filter.setVisible(self._has_filter and bool(answer and answer.solutions))
        set_role(self.go, "" if self.table.rows else "primary")
        self._partial_box.setVisible(bool(answer and answer.partial))
        has_table = bool(self.table.rows or self.filter.text())
        if self.table.hasFocus() and not has_table:
            # Qt would pass the focus on to the toolbar, where Space presses a button.
            self.setFocus()
        self.table.setVisible(has_table)


class DesignPanel(QWidget):
    """A page is made when it is first shown, and goes on working while another is."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.pages = context, dict[type[Task], DesignPage]()
        self.choice, self._stack = choice_box("Task", (kind.title for kind in TASKS)), QStackedWidget()
        self.choice.currentIndexChanged.connect(lambda index: self.show_task(TASKS[index]))
        head = column(self.choice)
        head.setContentsMargins(USUAL, USUAL, USUAL, 0)
        self.setLayout(column(head, self._stack, spacing=0))

    def showEvent(self, _event: QShowEvent) -> None:
        self.show_task(TASKS[self.choice.currentIndex()])

    def show_task(self, kind: type[Task]) -> DesignPage:
        if kind not in self.pages:
            self.pages[kind] = DesignPage(self._context, kind)
            self._stack.addWidget(self.pages[kind])
        self._stack.setCurrentWidget(self.pages[kind])
        self.choice.setCurrentIndex(TASKS.index(kind))
        return self.pages[kind]

    @property
    def is_idle(self) -> bool:
        return all(page.is_idle for page in self.pages.values())
