"""One search in the editor. A page of the window shows this, and holds nothing of its own."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, Generic

from lifelab.core import PatternError, Progress
from lifelab.editor.errors import explain, sentence
from lifelab.editor.runtime.events import Event, Post
from lifelab.editor.runtime.workers import Job
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.searches.outcome import Outcome
from lifelab.searches.results import Row
from lifelab.searches.specification import BoardInput, Mode, Page, Search

# Look Further gives a search this many times as long as it last had.
FURTHER_FACTOR = 10
# While a search runs, its table is renewed at most this often, and that takes at most this share of the time.
_MIN_TABLE_SECONDS = 0.2
_MAX_TABLE_SHARE = 0.1


class Phase(Enum):
    # There has been no run, though there may be results from a checkpoint.
    READY = auto()
    RUNNING = auto()
    PAUSED = auto()
    # It has been cancelled, and is storing its checkpoint.
    STOPPING = auto()
    STOPPED = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Table(Generic[Outcome]):
    """Results as they are shown: the rows that are wanted, and the place of each row's key among them."""

    search: Search[Outcome]
    outcome: Outcome
    rows: list[Row]
    places: dict[Hashable, int]
    summary: str
    # The rows that are worth cataloguing unasked.
    finds: list[Row]
    # What the `SearchRun.digest` made of the outcome.
    digest: Any


@dataclass
class _Inbox(Generic[Outcome]):
    """Where the thread of one run leaves its newest results. It announces them only if the last have been taken."""

    newest: tuple[Search[Outcome], Outcome] | None = None
    is_announced: bool = False
    # The search, once a worker has set it up; and the file of its checkpoint, once it has planned its work.
    search: Search[Outcome] | None = None
    checkpoint: Path | None = None

    def take_checkpoint(self, checkpoint: Path) -> None:
        self.checkpoint = checkpoint


class SearchRun(Generic[Outcome]):
    """Its methods return at once. `changed` tells of a new phase or fault, and `table_changed` of a new `table`."""

    def __init__(self, editor: EditorState, post: Post, kind: type[Search[Outcome]], tab: Tab | None = None) -> None:
        self.kind = kind
        # The tab that a design task and its answers belong to.
        self.tab = tab
        # The key of the row that the user has chosen.
        self.chosen_key: Hashable = None
        self.table: Table[Outcome] | None = None
        self.fault = ""
        self.changed = Event[()]()
        self.table_changed = Event[()]()
        # A worker calls this with each outcome that is tabled, to prepare whatever else a page shows.
        self.digest: Callable[[Outcome], object] = lambda _: None
        self._editor = editor
        self._post = post
        self._runner = editor.new_worker()
        self._arranger = editor.new_worker()
        self._job: Job | None = None
        self.wanted = ""
        self._inbox = _Inbox[Outcome]()

    @property
    def phase(self) -> Phase:
        job = self._job
        if not job:
            return Phase.READY
        if job.progress.cancelled:
            return Phase.STOPPED if job.is_over else Phase.STOPPING
        if job.is_over:
            return Phase.ENDED
        return Phase.PAUSED if job.progress.is_paused else Phase.RUNNING

    @property
    def is_under_way(self) -> bool:
        return self.phase in (Phase.RUNNING, Phase.PAUSED)

    @property
    def fraction(self) -> float | None:
        return self._job.progress.fraction if self._job else None

    @property
    def search(self) -> Search[Outcome] | None:
        """The one that was last started."""
        return self._inbox.search

    @property
    def checkpoint(self) -> Path | None:
        return self._inbox.checkpoint

    @property
    def status(self) -> str:
        """How it stands, in a sentence or two."""
        if self.fault:
            return self.fault
        if self._job and self.phase is Phase.RUNNING and self._job.progress.remark:
            return self._job.progress.remark
        summary = self.table.summary if self.table else ""
        if self.phase is Phase.PAUSED:
            return f"Paused. {summary}"
        if self.phase in (Phase.STOPPING, Phase.STOPPED):
            return f"Stopped. {summary}"
        return summary or ("Starting…" if self.phase is Phase.RUNNING else "")

    def start(self, values: Mapping[str, Any], mode: Mode | None = None) -> None:
        """Start with those parameters, on the board and the selection as they are now."""
        tab = self._editor.tab
        try:
            search = self.kind(**values)
            if mode and mode.selection_as and not tab.selection:
                raise PatternError(f"select the {mode.selection_noun} first: double-click it on the board")
        except ValueError as error:
            self.fail(error)
            return
        if self.table:
            search = search.going_on_from(self.table.outcome)
        if search.works_on_board:
            tab.pause()
            tab.show(proposal=None)
        self._launch(partial(_given, search, BoardInput(tab.pattern, tab.area, tab.view.target), mode))

    @property
    def can_look_further(self) -> bool:
        return self.phase is Phase.ENDED and bool(self.table and self.table.search.is_cut_short(self.table.outcome))

    def look_further(self) -> None:
        """Give the last search more time. It goes on from its checkpoint, if it keeps one."""
        if self.table and (seconds := self.table.search.time_limit):
            self._launch(partial(self.table.search.with_time_limit, seconds * FURTHER_FACTOR))

    def start_as(self, search: Search[Outcome]) -> None:
        """Start a search that has all its inputs already."""
        self._launch(lambda: search, _Inbox(search=search))

    def resume(self, search: Search[Outcome], checkpoint: Path) -> None:
        """Have a search that was stopped go on."""
        self._launch(lambda: search, _Inbox(search=search, checkpoint=checkpoint))

    def _launch(self, make_search: Callable[[], Search[Outcome]], known: _Inbox[Outcome] | None = None) -> None:
        inbox = self._inbox = known or _Inbox[Outcome]()
        self.chosen_key = None
        if self.tab:
            self._editor.keep_tab(self.tab)
            self._keep_opened_answers()

        def work(progress: Progress) -> None:
            search = inbox.search = make_search()
            with closing(search.run(progress, inbox.take_checkpoint)) as outcomes:
                for outcome in outcomes:
                    inbox.newest = search, outcome
                    if not inbox.is_announced:
                        inbox.is_announced = True
                        self._post(self._take_newest)

        self._runner.cancel()
        self._arranger.cancel()
        # A table of the last run may still be in the making, and the first of this run must not be missed.
        self._arranger.then(self._take_newest)
        self.fault = ""
        self._job = self._runner.submit(work, failed=self.fail)
        self._runner.then(self._ended)
        self._show(None)

    def _keep_opened_answers(self) -> None:
        """The table is about to go, and an answer that is being looked at may not be found again."""
        for tab in self._editor.tabs:
            if tab.is_preview and tab.is_modified:
                self._editor.keep_tab(tab)

    def _ended(self) -> None:
        self._arrange()
        self.changed.emit()

    def toggle_pause(self) -> None:
        if self._job and self.is_under_way:
            self._job.progress.pause(self.phase is Phase.RUNNING)
            self.changed.emit()

    def cancel(self) -> None:
        """Stop it, and keep its results so far."""
        if self._job and self.is_under_way:
            self._job.cancel()
            self.changed.emit()

    def close(self, then: Callable[[], object]) -> None:
        """Stop it for good, and call back once its checkpoint is stored."""
        self._keep_opened_answers()
        self._inbox = _Inbox[Outcome]()
        self._editor.retire(self._arranger)
        self._editor.retire(self._runner, then)

    def fail(self, error: Exception) -> None:
        self.fault = explain(error)
        self.changed.emit()

    def recall(self, done: Callable[[Search[Outcome]], object]) -> None:
        """Show the results of the search that was last stopped, if there is one and no other has been started."""

        def show(unfinished: tuple[Search[Outcome], Outcome] | None) -> None:
            if unfinished and not self._job:
                self._inbox.newest = unfinished
                self._arrange()
                done(unfinished[0])

        self._runner.submit(lambda _: self.kind.last_unfinished(), show)

    def want(self, wanted: str) -> None:
        """Choose the rows of the table; see `Results.rows`."""
        self.wanted = wanted
        self._arrange()

    def _take_newest(self) -> None:
        """A table that is being made, or the rest after one, ends by calling this again."""
        if self._arranger.is_idle and self._inbox.is_announced:
            self._arrange()

    def _arrange(self) -> None:
        self._inbox.is_announced = False
        if not self._inbox.newest:
            return
        search, outcome = self._inbox.newest
        began = monotonic()

        def show(table: Table[Outcome]) -> None:
            self._show(table)
            if self.is_under_way:
                rest = max(_MIN_TABLE_SECONDS, (monotonic() - began) / _MAX_TABLE_SHARE)
                self._arranger.submit(lambda progress: progress.sleep(rest), lambda _: self._take_newest())

        self._arranger.replace(partial(_table_of, search, outcome, self.wanted, self.digest), show)

    def _show(self, table: Table[Outcome] | None) -> None:
        self.table = table
        self.table_changed.emit()
        self.changed.emit()


def _given(search: Search[Outcome], board: BoardInput, mode: Mode | None) -> Search[Outcome]:
    if mode and mode.selection_as:
        selected: dict[str, Any] = {mode.selection_as: board.pattern.inside(board.area)}
        search = replace(search, **selected)
    return search.given_board(board)


def _table_of(
    search: Search[Outcome], outcome: Outcome, wanted: str, digest: Callable[[Outcome], object], _progress: Progress
) -> Table[Outcome]:
    rows = outcome.rows(wanted)
    summary = outcome.summary
    if wanted and search.filter_hint:
        summary += f"; {len(rows):,} shown"
    if outcome.warning:
        summary += f". {sentence(outcome.warning)}"
    places = {row.key: place for place, row in enumerate(rows)}
    finds = search.rows_to_catalogue(outcome) if search.page is Page.CENSUS else []
    return Table(search, outcome, rows, places, summary, finds, digest(outcome))
