"""The editor's searches, and what can be done with their results."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lifelab.catalogue.addition import Addition
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import Pattern, Progress, counted
from lifelab.editor.commands.catalogue import CatalogueCommands
from lifelab.editor.notices import Notice
from lifelab.editor.runtime.events import Event, Post
from lifelab.editor.search_run import Phase, SearchRun
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.searches.bookmarks import remove_stale_bookmarks
from lifelab.searches.registry import all_searches
from lifelab.searches.results import Row, catalogue_row, export_rows
from lifelab.searches.specification import Page, Search, StoppedSearch
from lifelab.searches.task import Task

_ROOM_ROUND_TASK_CELLS = 18


class SearchRequest(NamedTuple):
    """A search that the editor wants started on its page, where the user can see and change its parameters."""

    name: str
    values: Mapping[str, object]


class ListedSearch(NamedTuple):
    """A search that is under way, and so has a `run`; or else one that is `stopped`."""

    key: Hashable
    kind: type[Search[Any]]
    subject: str
    state: str
    run: SearchRun[Any] | None = None
    stopped: StoppedSearch | None = None

    @property
    def title(self) -> str:
        return f"{self.kind.title}: {self.subject}" if self.subject else self.kind.title


class SearchCommands:
    """A design task has a run for each tab, and any other search one for the window. Each goes on while unseen."""

    def __init__(self, editor: EditorState, post: Post, catalogue: CatalogueCommands) -> None:
        self._editor = editor
        self._post = post
        self._catalogue = catalogue
        self._worker = editor.new_worker()
        self.kinds = all_searches()
        self._runs: dict[tuple[str, Tab | None], SearchRun[Any]] = {}
        # The phase of each run when `changed` last told of it, and whether it had results.
        self._phases: dict[SearchRun[Any], tuple[Phase, bool]] = {}
        self._stopped: list[StoppedSearch] = []
        # The notices that offer to go on, by checkpoint.
        self._offers: dict[Hashable, Notice] = {}
        # A search has started, paused or ended, or the stopped ones have been listed anew.
        self.changed = Event[()]()
        self.requested = Event[SearchRequest]()
        # The page of that run should come into view.
        self.run_wanted = Event[SearchRun[Any]]()
        self._catalogued_unasked: set[Hashable] = set()
        editor.tab_closed.connect(self._close_runs_of)

    def run_of(self, name: str) -> SearchRun[Any]:
        """The run of the search of that name; for a design task, that of the current tab."""
        [kind] = (kind for kind in self.kinds if kind.name == name)
        tab = self._editor.tab if kind.page is Page.ANSWER else None
        if (name, tab) not in self._runs:
            run = self._runs[name, tab] = SearchRun(self._editor, self._post, kind, tab)
            run.changed.connect(partial(self._note_phase, run))
            if kind.page is Page.CENSUS:
                run.table_changed.connect(partial(self._catalogue_rare_finds, run))
        return self._runs[name, tab]

    def start(self, search: Search[Any]) -> SearchRun[Any]:
        """Start a search just as it is, whatever is on the board, and bring its page into view."""
        run = self.run_of(search.name)
        run.start_as(search)
        self._show(run)
        return run

    def _note_phase(self, run: SearchRun[Any]) -> None:
        phase = (run.phase, run.table is not None)
        if self._phases.get(run) == phase:
            return
        self._phases[run] = phase
        self._editor.notices.dismiss(self._offers.pop(run.checkpoint, None))
        # A search may take the place of another, whose checkpoint is stored by the time the first results come.
        self.look_for_stopped()
        self.changed.emit()

    def _close_runs_of(self, tab: Tab) -> None:
        for key in [key for key, run in self._runs.items() if run.tab is tab]:
            run = self._runs.pop(key)
            self._phases.pop(run, None)
            run.close(self.look_for_stopped)

    @property
    def under_way(self) -> list[SearchRun[Any]]:
        return [run for run in self._runs.values() if run.is_under_way]

    @property
    def listed(self) -> list[ListedSearch]:
        """The searches under way, and then those that `look_for_stopped` has last found."""
        runs = self.under_way
        busy = {run.checkpoint for run in runs}
        return [*map(_listed_run, runs), *(_listed_stop(each) for each in self._stopped if each.checkpoint not in busy)]

    def look_for_stopped(self) -> None:
        def take(stopped: list[StoppedSearch]) -> None:
            self._stopped = stopped
            self.changed.emit()

        self._worker.submit(lambda _: _stopped_searches(self.kinds), take)

    def remember_running(self) -> None:
        """Note the searches that quitting cuts off, for `offer_interrupted`."""
        running = (run for run in self.under_way if run.checkpoint)
        self._editor.settings.interrupted_searches = tuple(str(run.checkpoint) for run in running)

    def offer_interrupted(self) -> None:
        """Offer to go on with each search that was running at the last quit."""
        settings = self._editor.settings
        checkpoints = settings.interrupted_searches
        settings.interrupted_searches = ()

        def offer(stopped: list[StoppedSearch]) -> None:
            for listed in (_listed_stop(each) for each in stopped if str(each.checkpoint) in checkpoints):
                text = f"“{listed.title}” was stopped when you quit."
                notice = self._editor.notices.ask(text, {"Go on": partial(self.take_up, listed)})
                self._offers[listed.key] = notice

        if checkpoints:
            self._worker.submit(lambda _: _stopped_searches(self.kinds), offer)

    def take_up(self, listed: ListedSearch) -> None:
        """Show a search that is under way, or have a stopped one go on."""
        if run := listed.run:
            self._show(run)
        elif stopped := listed.stopped:
            self._worker.submit(lambda _: _loaded(stopped), partial(self._resume, stopped.checkpoint))

    def show_page(self, name: str) -> None:
        self._show(self.run_of(name))

    def _show(self, run: SearchRun[Any]) -> None:
        if run.tab:
            self._editor.switch_to(run.tab)
        self.run_wanted.emit(run)

    def _resume(self, checkpoint: Path, loaded: tuple[Search[Any], Pattern | None]) -> None:
        """A design task goes on in the tab in which it stopped, or else in a new one with its cells."""
        search, board = loaded
        run = next((run for run in self._runs.values() if run.checkpoint == checkpoint), None)
        if not run:
            if board is not None:
                self._editor.open(board, margin=_ROOM_ROUND_TASK_CELLS)
            run = self.run_of(search.name)
        if not (run.is_under_way and run.checkpoint == checkpoint):
            run.resume(search, checkpoint)
        self._show(run)

    def forget(self, listed: ListedSearch) -> None:
        """Delete the checkpoint of a stopped search, once the user has confirmed it."""

        def delete(stopped: StoppedSearch) -> None:
            self._editor.notices.dismiss(self._offers.pop(stopped.checkpoint, None))
            self._worker.submit(lambda _: _delete(stopped), lambda _: self.look_for_stopped(), must_finish=True)

        if listed.stopped:
            question = f"“{listed.title}” would have to start from the beginning."
            self._editor.notices.ask(question, {"Forget it": partial(delete, listed.stopped)})

    def catalogue(self, run: SearchRun[Any], row: Row) -> None:
        self._catalogue.add_with(partial(_add, row, run.kind.tag))

    def export(self, run: SearchRun[Any], path: Path) -> None:
        """Write the rows that are shown as CSV."""
        rows = run.table.rows if run.table else []
        told = f"Wrote {counted(len(rows), 'row')} to {path}"
        self._editor.file_worker.submit(
            lambda _: export_rows(rows, path), lambda _: self._editor.notices.tell(told), must_finish=True
        )

    def keep_rare_finds(self, keeps: bool) -> None:
        self._editor.settings.catalogues_rare = keeps
        for run in self._runs.values():
            if run.kind.page is Page.CENSUS:
                self._catalogue_rare_finds(run)

    def _catalogue_rare_finds(self, run: SearchRun[Any]) -> None:
        if not run.table or not self._editor.settings.catalogues_rare:
            return
        for row in run.table.finds:
            if row.key not in self._catalogued_unasked:
                self._catalogued_unasked.add(row.key)
                self._catalogue.change(partial(_add, row, run.kind.tag), is_long=True)


def _stopped_searches(kinds: list[type[Search[Any]]]) -> list[StoppedSearch]:
    """Those of all these kinds, the most recently stopped first."""
    found = []
    for kind in kinds:
        for stopped in kind.stopped():
            # Another process may just have finished it.
            with suppress(OSError):
                found.append((stopped.checkpoint.stat().st_mtime_ns, stopped))
    found.sort(key=lambda each: each[0], reverse=True)
    return [stopped for _, stopped in found]


def _delete(stopped: StoppedSearch) -> None:
    stopped.checkpoint.unlink(missing_ok=True)
    remove_stale_bookmarks()


def _state(word: str, fraction: float | None) -> str:
    """Rounded down, since only a search that has ended is at 100%."""
    return word if fraction is None else f"{word}, {min(99, int(100 * fraction))}% done"


def _listed_run(run: SearchRun[Any]) -> ListedSearch:
    subject = run.search.subject if run.search else ""
    state = _state("Paused" if run.phase is Phase.PAUSED else "Running", run.fraction)
    return ListedSearch(run.checkpoint or run, run.kind, subject, state, run=run)


def _listed_stop(stopped: StoppedSearch) -> ListedSearch:
    state = _state("Stopped", stopped.fraction)
    return ListedSearch(stopped.checkpoint, stopped.kind, stopped.subject, state, stopped=stopped)


def _loaded(stopped: StoppedSearch) -> tuple[Search[Any], Pattern | None]:
    """The search and, for a design task, the board that it was started on."""
    search = stopped.load()
    if not isinstance(search, Task) or not search.works_on_board:
        return search, None
    board = search.pattern
    if search.surroundings:
        board = board.with_cells(board.board | search.surroundings)
    return search, board


def _add(row: Row, tag: str, store: CatalogueStore, progress: Progress) -> Addition:
    return catalogue_row(store, row, tag, progress)
