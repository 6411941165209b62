"""The page of a search: its form, its Start and Cancel, and its results. The editor's `SearchRun` does the work."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu, QProgressBar, QPushButton, QWidget

from lifelab.core import PatternError
from lifelab.editor.search_run import Phase, SearchRun
from lifelab.searches.outcome import Outcome
from lifelab.searches.results import Row
from lifelab.ui.appearance import TIGHT, USUAL
from lifelab.ui.arrangements import Arrangement
from lifelab.ui.catagolue import copy_address, open_address
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, EmptyState, button, column, described, holding, label, row, set_role
from lifelab.ui.dialogs.paths import ask_table_path
from lifelab.ui.lab.form import ParameterForm
from lifelab.ui.lab.table import Gallery, ResultTable
from lifelab.ui.widgets.list_search import search_with

_PROGRESS_MILLISECONDS = 200
_BAR_STEPS = 1000
_BAR_HEIGHT_PIXELS = 6
# The results take all the height that there is, once they show.
_RESULTS_STRETCH = 1000
_FORM_WIDTH_PIXELS = 460
AnyPage = TypeVar("AnyPage", bound="SearchPage[Any]")


class LazyPages(dict[str, AnyPage]):
    """Pages by the names of their searches. Each is made when it is first asked for, so the window starts sooner."""

    def __init__(self, make: Callable[[str], AnyPage]) -> None:
        super().__init__()
        self._make = make

    def __missing__(self, name: str) -> AnyPage:
        self[name] = self._make(name)
        return self[name]


class SearchPage(QWidget, Generic[Outcome]):
    """A subclass adds its own widgets in `lay_out`."""

    def __init__(self, context: Context, run: SearchRun[Outcome]) -> None:
        super().__init__()
        self._context = context
        self._workspace = context.workspace
        self.run = run
        self._make_controls()
        self._make_results()
        self.lay_out()
        self._progress_timer = QTimer(self, interval=_PROGRESS_MILLISECONDS)
        self._progress_timer.timeout.connect(self.show_state)
        self.form.edited.connect(self.show_state)
        self.listen_to(run)

    def listen_to(self, run: SearchRun[Outcome]) -> None:
        """Show that run's changes, whenever it is this page's `run`."""

        def show_table() -> None:
            if run is self.run:
                self.show_table()

        run.changed.connect(self.show_state)
        run.table_changed.connect(show_table)

    def _make_controls(self) -> None:
        self.title = label(self.run.kind.title, "title")
        self.question = label(self.run.kind.question, wraps=True)
        self.form = ParameterForm(self.run.kind, self.start)
        self.go = button("Start", "Start, pause or go on", self._start_or_pause, "primary")
        self.stop = button("Cancel", "Stop, and keep the results so far", lambda: self.run.cancel())
        self.more = button("Options", "Further settings, such as how many cores to use", self._toggle_options)
        self.more.setCheckable(True)
        self.bar = described(QProgressBar(), "Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(_BAR_HEIGHT_PIXELS)
        self.status = label(wraps=True)

    def _make_results(self) -> None:
        kind = self.run.kind
        self.table = ResultTable(self._context, kind.headings) if kind.headings else Gallery(self._context)
        self.table.selectionModel().selectionChanged.connect(self.show_state)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self.empty = EmptyState(self.table)
        self.filter = described(QLineEdit(), "Filter")
        self.filter.setPlaceholderText(kind.filter_hint)
        self.filter.setClearButtonEnabled(True)
        self.filter.textChanged.connect(lambda text: self.run.want(text))
        search_with(self.filter, self.table)
        self.export = button("Export table…", "Export the table as CSV", self._export)
        self._row_buttons: list[QPushButton] = []
        if self.run.tab:
            self.open = self.row_button("Open in a tab", "Look at it on its own", lambda _: self.table.open_chosen())
        else:
            self.table.previews = True
            self.open = self.row_button("Open in Play", "Look at it on a large board", self._open_in_play)
        self.keep = self.row_button("Add to catalogue", "Add it to your catalogue, with its origin", self._catalogue)
        self.export_one = self.row_button("Export…", "As RLE, a picture or an animation", self._export_one)
        first_uses = row(self.open, self.keep, spacing=TIGHT)
        if not self.run.tab:
            # A design task's narrow page has no room for it here.
            first_uses.addWidget(self.export_one)
        # What can be done with the chosen row.
        self.uses = column(first_uses, margin=USUAL, spacing=TIGHT)
        self.standing = label(role="small", wraps=True)
        self.standing.setContentsMargins(USUAL, USUAL, USUAL, 0)
        self._uses_box = holding(column(self.standing, self.uses, spacing=0))

    def row_button(self, text: str, tip: str, action: Callable[[Row], object]) -> QPushButton:
        """A button, and an item of the table's menu, for something to do with the chosen row."""
        self._row_buttons.append(button(text, tip, lambda: self.table.chosen and action(self.table.chosen)))
        return self._row_buttons[-1]

    def lay_out(self) -> None:
        self.lay_out_round(self.form, row(self.filter, self.export))

    def lay_out_round(self, form: QWidget | QLayout, above_table: QLayout) -> None:
        """Until there is a run, only the question, the form and Start show."""
        transport = row(self.go, self.bar, self.stop, self.more)
        transport.setStretchFactor(self.go, 1)
        transport.setStretchFactor(self.bar, 1)
        setup = holding(column(self.title, self.question, form, transport))
        setup.setMaximumWidth(_FORM_WIDTH_PIXELS)
        controls = column(setup, self.status, margin=USUAL)
        results = column(column(above_table, margin=USUAL), self.table, STRETCH, self._uses_box, spacing=0)
        results.setStretchFactor(self.table, _RESULTS_STRETCH)
        self._results_box = holding(results)
        layout = column(controls, self._results_box, STRETCH, spacing=0)
        layout.setStretchFactor(self._results_box, _RESULTS_STRETCH)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.show_state()

    def start(self) -> None:
        try:
            values = self.form.values()
        except PatternError as error:
            self.run.fail(error)
            return
        if self.form.isAncestorOf(self.window().focusWidget() or self):
            # The field is about to be disabled, and Return on Pause would undo what Return has just started.
            self.table.setFocus()
        self.form.is_edited = False
        self.run.start(values, self.form.mode)

    def start_with(self, values: Mapping[str, object]) -> None:
        """Start in the first mode that has those parameters."""
        if mode := next((mode for mode in self.run.kind.modes if values.keys() <= set(mode.parameters)), None):
            self.form.choose_mode(mode)
        self.form.fill(values)
        self.start()

    def show_setup(self) -> None:
        """Fill the form with the parameters of the search that the run was last given."""
        if self.run.search:
            self.form.set_up_as(self.run.search)

    def _start_or_pause(self) -> None:
        if self.run.is_under_way:
            self.run.toggle_pause()
        else:
            self.start()

    def _toggle_options(self) -> None:
        self.show_options(self.more.isChecked())

    def show_options(self, shown: bool) -> None:
        self.form.show_options(shown)

    def start_text(self) -> str:
        """A search that takes nothing from the board goes on from its checkpoint, if it is set up as before."""
        run = self.run
        is_stopped = run.phase is Phase.STOPPED and run.checkpoint and not (run.tab or run.kind.modes)
        return "Go on" if is_stopped and not self.form.is_edited else run.kind.verb

    def show_table(self) -> None:
        if table := self.run.table:
            self.table.show_rows(table.rows, table.places)
        else:
            self.table.show_rows([], {})

    def show_state(self) -> None:
        run = self.run
        texts = {Phase.RUNNING: "Pause", Phase.PAUSED: "Go on"}
        self.go.setText(texts.get(run.phase) or self.start_text())
        self.go.setEnabled(run.phase is not Phase.STOPPING)
        self.form.setEnabled(not run.is_under_way)
        self._show_progress()
        self.status.setText(run.status)
        self.status.setVisible(bool(run.status))
        set_role(self.status, "error" if run.fault else "muted")
        has_results = run.phase is not Phase.READY or bool(run.table)
        self.question.setVisible(not has_results)
        self._results_box.setVisible(has_results)
        self.empty.setText("" if run.is_under_way else "No results to show.")
        self.export.setEnabled(bool(self.table.rows))
        chosen = self.table.chosen
        self._uses_box.setVisible(chosen is not None)
        self.standing.setText(chosen.standing_in_words if chosen else "")
        self.standing.setVisible(bool(self.standing.text()))

    def _show_progress(self) -> None:
        run = self.run
        self.stop.setVisible(run.is_under_way)
        self.bar.setVisible(run.is_under_way)
        # Nothing can be set up meanwhile, and a narrow panel has no room for both.
        self.more.setVisible(not run.is_under_way)
        # A bar with no range shows only that something is going on.
        is_unknown = run.phase is Phase.RUNNING and run.fraction is None
        self.bar.setRange(0, 0 if is_unknown else _BAR_STEPS)
        self.bar.setValue(int((run.fraction or 0) * _BAR_STEPS))
        if not run.is_under_way:
            self._progress_timer.stop()
        elif not self._progress_timer.isActive():
            self._progress_timer.start()

    def _show_menu(self, point: QPoint) -> None:
        if self.table.chosen:
            menu = QMenu(self)
            for each in self._row_buttons:
                menu.addAction(each.text(), each.click)
            if address := self.table.chosen.catagolue_address:
                menu.addAction("Copy Catagolue Address", partial(copy_address, self._workspace, address))
                menu.addAction("Open in Catagolue", partial(open_address, self._workspace, address))
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self.table.viewport().mapToGlobal(point))

    def _open_in_play(self, _chosen: Row) -> None:
        self.table.open_chosen()
        self._context.menus.actions[Arrangement.PLAY.action_id].trigger()

    def _catalogue(self, chosen: Row) -> None:
        self._workspace.searches.catalogue(self.run, chosen)

    def _export_one(self, chosen: Row) -> None:
        self._workspace.exports.offer_pattern(chosen.load, chosen.title)

    def _export(self) -> None:
        if path := ask_table_path(self, self._workspace.settings.in_folder(f"{self.run.kind.tag}s.csv")):
            self._workspace.searches.export(self.run, path)
