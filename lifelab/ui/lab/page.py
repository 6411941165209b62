"""What the pages of the Lab panel share: starting, pausing and cancelling, and what is done with results."""

from collections.abc import Callable, Hashable
from contextlib import closing
from time import monotonic
from typing import Generic

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu, QProgressBar, QPushButton, QWidget

from lifelab.core import PatternError, Progress, counted
from lifelab.editor.errors import explain
from lifelab.editor.runtime.workers import Job
from lifelab.lab.experiments import Experiment, Outcome
from lifelab.lab.results import Row, catalogue_row, export_rows
from lifelab.ui.appearance import TIGHT, USUAL
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, EmptyState, button, column, described, holding, label, row, set_role
from lifelab.ui.dialogs.paths import ask_table_path
from lifelab.ui.lab.form import ParameterForm
from lifelab.ui.lab.table import Gallery, ResultTable

_WATCH_MILLISECONDS, _BAR_STEPS = 200, 1000
# Arranging a long table again takes at most this share of the time.
_TIME_SHARE = 0.1


class ExperimentPage(QWidget, Generic[Outcome]):
    """An experiment's form, its Start and Cancel, and its results. `hint` is that of the field that filters them."""

    def __init__(self, context: Context, kind: type[Experiment[Outcome]], hint: str = "") -> None:
        super().__init__()
        workspace, headings, invitation = context.workspace, kind.headings, kind.question
        self._context, self._workspace, self._tag = context, workspace, kind.tag
        self.form = ParameterForm(kind, workspace, self.start)
        self._runner, self._arranger = workspace.new_worker(), workspace.new_worker()
        self.job: Job | None = None
        # The runner's thread writes the newest, and the timer takes them from there.
        self._newest: Outcome | None = None
        self.results: Outcome | None = None
        # The results that the table shows, which lag while it is being arranged.
        self.tabled: Outcome | None = None
        self.question = label(invitation, wraps=True)
        self._summary, self._fault, self._next_arranging = "", "", 0.0
        self.table = ResultTable(context, headings) if headings else Gallery(context)
        self.table.selectionModel().selectionChanged.connect(self._show_state)
        self.status, self.bar = label(wraps=True), described(QProgressBar(), "Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(6)
        self.go = button("Start", "Start, pause or go on", self.start_or_pause, "primary")
        self.stop = button("Cancel", "Stop, and keep the results so far", self._cancel)
        self.transport = row(self.go, self.bar, self.stop)
        self.filter = described(QLineEdit(), "Filter")
        self.filter.setPlaceholderText(hint)
        self.filter.setClearButtonEnabled(True)
        self.filter.textChanged.connect(self.arrange)
        self._for_rows: list[QPushButton] = []
        self.open = self.row_button("Open in a tab", "Open it in a tab of its own", lambda _: self.table.open_chosen())
        self.keep = self.row_button("Add to catalogue", "Add it to your catalogue, with its origin", self._catalogue)
        self.export = button("Export…", "Export the table as CSV", self._export)
        self.uses = holding(column(row(self.open, self.keep, spacing=TIGHT), margin=USUAL, spacing=TIGHT))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self.empty = EmptyState(self.table)
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._look)
        self.lay_out()

    def lay_out(self) -> None:
        self._lay_out_round(self.form, row(self.filter, self.export))

    def _lay_out_round(self, form: QWidget | QLayout, above_table: QLayout) -> None:
        """Until there is a run, only the question, the form and Start show."""
        self._outcome = holding(column(column(above_table, margin=USUAL), self.table, self.uses, spacing=0))
        layout = column(
            column(self.question, form, self.transport, self.status, margin=USUAL), self._outcome, STRETCH, spacing=0
        )
        layout.setStretch(1, 1000)
        self.setLayout(layout)

    def _show_menu(self, point: QPoint) -> None:
        if self.table.chosen:
            menu = QMenu(self)
            for each in self._for_rows:
                menu.addAction(each.text(), each.click)
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self.table.viewport().mapToGlobal(point))

    def plan(self) -> Callable[[], Experiment[Outcome]]:
        """What gives the worker the experiment to start; raises PatternError if the form will not do."""
        experiment = self.form.experiment()
        return lambda: experiment

    def wanted(self) -> str:
        """The argument for `Results.rows`."""
        return self.filter.text()

    def digest(self, results: Outcome) -> Callable[[], object]:
        """Prepare, in a worker, what else the page shows; the function returned is called in the GUI thread."""
        return lambda: None

    def start_text(self) -> str:
        return "Start"

    def row_button(self, text: str, tip: str, action: Callable[[Row], object]) -> QPushButton:
        self._for_rows.append(button(text, tip, lambda: self.table.chosen and action(self.table.chosen)))
        return self._for_rows[-1]

    @property
    def is_running(self) -> bool:
        return bool(self.job and not self.job.is_over)

    @property
    def is_idle(self) -> bool:
        return not self._watch.isActive()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_state()

    def start_or_pause(self) -> None:
        if self.job and self.is_running:
            self.job.progress.pause(not self.job.progress.is_paused)
            self._show_state()
        else:
            self.start()

    def start(self) -> None:
        try:
            planned = self.plan()
        except PatternError as error:
            self._fail(error)
            return

        def work(progress: Progress) -> None:
            with closing(planned().run(progress)) as steps:
                for results in steps:
                    self._newest = results

        self._summary, self._fault, self._newest, self.results = "Starting…", "", None, None
        self._arranger.cancel()
        self.table.show_rows([], {})
        self._runner.cancel()
        if self.form.isAncestorOf(self.window().focusWidget() or self):
            # The field may be about to hide, and Return on Pause would undo what Return has just started.
            self.table.setFocus()
        self.job = self._runner.submit(work, failed=self._fail)
        self._watch.start()
        self._show_state()

    def show_results(self, results: Outcome) -> None:
        self._newest = results
        self._watch.start()

    def _fail(self, error: Exception) -> None:
        self._fault = explain(error)
        self._show_state()

    def _cancel(self) -> None:
        self._runner.cancel()
        self._show_state()

    def _look(self) -> None:
        if self._newest is self.results:
            if not self.is_running and self._arranger.is_idle:
                self._watch.stop()
        elif self._arranger.is_idle and (monotonic() > self._next_arranging or not self.is_running):
            self.results = self._newest
            self.arrange()
        self._show_state()

    def arrange(self) -> None:
        results, wanted, began = self.results, self.wanted(), monotonic()
        if results is None:
            return

        def work(_progress: Progress) -> tuple[list[Row], dict[Hashable, int], str, Callable[[], object]]:
            rows = results.rows(wanted)
            return rows, {each.key: place for place, each in enumerate(rows)}, results.summary, self.digest(results)

        def show(arranged: tuple[list[Row], dict[Hashable, int], str, Callable[[], object]]) -> None:
            rows, places, self._summary, finish = arranged
            self._summary += f"; {len(rows):,} shown" if self.filter.text() else ""
            self._next_arranging = began + (monotonic() - began) / _TIME_SHARE
            self.tabled = results
            self.table.show_rows(rows, places)
            finish()
            self._show_state()

        self._arranger.replace(work, show)

    def _show_state(self) -> None:
        progress = self.job.progress if self.job else Progress()
        is_running = self.is_running and not progress.cancelled
        self.go.setText(self.start_text() if not is_running else "Go on" if progress.is_paused else "Pause")
        self.go.setEnabled(is_running or not self.is_running)
        has_run = bool(self.job or self.results)
        self.question.setVisible(not has_run)
        self._outcome.setVisible(has_run)
        for each in (self.stop, self.bar):
            each.setVisible(is_running)
        self.empty.setText("" if is_running else "No results to show.")
        self.form.setEnabled(not is_running)
        is_unknown = is_running and progress.fraction is None and not progress.is_paused
        self.bar.setRange(0, 0 if is_unknown else _BAR_STEPS)
        self.bar.setValue(int((progress.fraction or 0) * _BAR_STEPS))
        state = "Paused. " if progress.is_paused else "Stopped. " if progress.cancelled else ""
        self.status.setText(self._fault or (is_running and progress.remark) or state + self._summary)
        self.status.setVisible(bool(self.status.text()))
        set_role(self.status, "error" if self._fault else "muted")
        self.export.setEnabled(bool(self.table.rows))
        self.uses.setVisible(self.table.chosen is not None)

    def _catalogue(self, chosen: Row) -> None:
        self._workspace.catalogue.add_with(lambda store, progress: catalogue_row(store, chosen, self._tag, progress))

    def _export(self) -> None:
        workspace, rows = self._workspace, self.table.rows
        if path := ask_table_path(self, workspace.settings.in_folder(f"{self._tag}s.csv")):
            told = f"Wrote {counted(len(rows), 'row')} to {path}"
            workspace.file_worker.submit(
                lambda _: export_rows(rows, path), lambda _: workspace.notices.tell(told), must_finish=True
            )
