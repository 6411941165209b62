"""What a search of the catalogue or the library finds: every number at once, and the rows a page at a time."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lifelab.catalogue import browsing
from lifelab.catalogue.browsing import ListRequest
from lifelab.catalogue.entry import Listing
from lifelab.catalogue.ordering import NEWEST, NOTHING, Ordered, Ordering, group_title
from lifelab.catalogue.reading import damage_in_words
from lifelab.core import PatternError, Progress, counted
from lifelab.editor.errors import explain
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.workers import Job
from lifelab.editor.state import EditorState

_PAGE_ROWS = 100
_MOST_ROWS_KEPT = 20_000
_MOST_PAGES_WAITING = 4
# A slow search shows what it has found so far at most this often.
_SECONDS_BETWEEN_UPDATES = 0.3


class GroupHeading(NamedTuple):
    title: str
    # The rows of the group.
    rows: range


class _Answer(NamedTuple):
    search: ListRequest
    found: Ordered
    first_page: list[Listing]
    is_whole: bool = True
    problem: str = ""


class EntryList:
    """`numbers` are those of `browsing`. `problem` says what is wrong with the text of the search, if anything."""

    def __init__(self, editor: EditorState) -> None:
        self._editor = editor
        self.worker = editor.new_worker()
        # Rows are read while a slow search goes on.
        self._page_worker = editor.new_worker()
        self._job: Job | None = None
        # The search that has been asked for, and the one that `numbers` answer.
        self.search = self.shown = ListRequest()
        self.numbers = NOTHING.numbers
        self.group_starts = NOTHING.group_starts
        self.problem = ""
        # Whether `numbers` are all that the search finds, and not only the first of them.
        self.is_whole = True
        # The newest part of an answer, while it waits for its turn to be shown.
        self._waiting: _Answer | None = None
        self._rest = editor.new_timer(_SECONDS_BETWEEN_UPDATES, self._take_waiting)
        # `found` gives whether the search is the one that was shown before.
        self.found = Event[bool]()
        self.rows_loaded = Event[()]()
        # The search has been given another ordering.
        self.reordered = Event[()]()
        self._rows: dict[int, Listing] = {}
        # The pages that have been asked for, each with its job. The first comes with the search.
        self._pages: dict[int, Job | None] = {}

    def show(self, search: ListRequest) -> None:
        # A list that is only being renewed stays as it is until the whole answer is there.
        is_renewal = search == self.shown and self.is_whole
        self.search = search
        favourites = self._editor.settings.favourites
        warnings: list[str] = []

        def answer(found: Ordered, progress: Progress, is_whole: bool) -> _Answer:
            first_page = browsing.listings(found.numbers[:_PAGE_ROWS].tolist(), favourites, progress.quiet())
            return _Answer(search, found, first_page, is_whole)

        def work(progress: Progress) -> _Answer:
            def show_part(found: Ordered) -> None:
                self._editor.post(partial(self._offer, answer(found, progress, is_whole=False), progress))

            found = browsing.find_ordered(
                search, favourites, progress, warnings.extend, None if is_renewal else show_part
            )
            return answer(found, progress, is_whole=True)

        def done(whole: _Answer) -> None:
            self._take(whole)
            if warnings and not is_renewal:
                self._editor.notices.ask(damage_in_words(warnings))

        def failed(error: Exception) -> None:
            # An error of the catalogue's file names it as its source.
            if type(error) is PatternError and not error.source:
                self._take(_Answer(search, NOTHING, [], problem=explain(error)))
            else:
                self.stop()
                self._editor.report(error)

        self._waiting = None
        self._rest.stop()
        self.worker.cancel()
        self._job = self.worker.submit(work, done, failed)

    def _offer(self, part: _Answer, progress: Progress) -> None:
        if not progress.cancelled:
            self._waiting = part
            if not self._rest.is_active:
                self._take_waiting()

    def _take_waiting(self) -> None:
        if self._waiting:
            self._take(self._waiting)
            self._rest.start()

    def _take(self, answer: _Answer) -> None:
        is_same = answer.search == self.shown
        self._waiting = None
        self.shown = answer.search
        self.problem = answer.problem
        self.is_whole = answer.is_whole
        self.numbers = answer.found.numbers
        self.group_starts = answer.found.group_starts
        self._page_worker.cancel()
        self._pages = {0: None}
        self._keep(answer.first_page)
        self.found.emit(is_same)

    @property
    def is_searching(self) -> bool:
        """Whether the list has yet to show the whole answer to a search that is under way."""
        return bool(self._job and self._job.is_running) and (self.search != self.shown or not self.is_whole)

    @property
    def status(self) -> str:
        """How many entries the list has, and whether there may be more."""
        count = counted(len(self.numbers), "entry")
        if not self.is_searching:
            return count if self.is_whole else f"{count} when the search was stopped"
        if self._job and self.search == self.shown:
            return f"Searching, {self._job.progress.fraction or 0:.0%} · {count} so far"
        return "Searching…"

    def stop(self) -> None:
        """Give up the search, and keep what it has found."""
        self.worker.cancel()
        if self._waiting:
            self._take(self._waiting)
        elif self.search != self.shown:
            self._take(_Answer(self.search, NOTHING, [], is_whole=False))
        else:
            self.found.emit(True)

    def refresh(self) -> None:
        self.show(self.search)

    @property
    def ordering(self) -> Ordering:
        return self.search.ordering

    @property
    def column_for_smallest(self) -> str:
        return self.ordering.group or "period"

    def sort_by(self, column: str | None, descending: bool = False) -> None:
        self._reorder(sort=column, descending=descending)

    def then_by(self, column: str | None, descending: bool = False) -> None:
        self._reorder(then=column, then_descending=descending)

    def reverse(self) -> None:
        self._reorder(descending=not self.ordering.descending)

    def reverse_then(self) -> None:
        self._reorder(then_descending=not self.ordering.then_descending)

    def group_by(self, column: str | None) -> None:
        """If only the smallest are shown, it is now those of these groups."""
        self._reorder(group=column, best=self.ordering.best and (column or "period"))

    def keep_smallest(self, keeps: bool) -> None:
        """The smallest come in the order of their column, unless the user has sorted by another."""
        best = self.column_for_smallest if keeps else None
        if self.ordering.sort in (None, NEWEST):
            self._reorder(sort=None, descending=False, best=best)
        else:
            self._reorder(best=best)

    def _reorder(self, **changes: Any) -> None:
        """A second column goes when there is no first one, or when it has become the first."""
        then = changes.pop("then", self.ordering.then)
        ordering = replace(self.ordering, then=None, **changes)
        if ordering.first_key.column in (NEWEST, then):
            ordering = replace(ordering, then_descending=False)
        else:
            ordering = replace(ordering, then=then)
        self.show(replace(self.search, ordering=ordering))
        self.reordered.emit()

    def heading(self, row: int) -> GroupHeading | None:
        """That of the row's group, if there are groups. Its title is empty until the row has been read."""
        column = self.shown.ordering.group
        starts = self.group_starts
        if not column or not len(starts) or row >= len(self.numbers):
            return None
        later = int(np.searchsorted(starts, row, "right"))
        stop = int(starts[later]) if later < len(starts) else len(self.numbers)
        listing = self.listing(row)
        return GroupHeading(group_title(listing, column) if listing else "", range(int(starts[later - 1]), stop))

    def listing(self, row: int) -> Listing | None:
        """None until a worker has read its page. After a change the old row stands until then."""
        if (page := row // _PAGE_ROWS) not in self._pages and self.search == self.shown:
            numbers = self.numbers[page * _PAGE_ROWS :][:_PAGE_ROWS].tolist()
            favourites = self._editor.settings.favourites
            self._pages[page] = self._page_worker.submit(partial(browsing.listings, numbers, favourites), self._keep)
            # Pages that have been scrolled past are not worth the wait.
            waiting = [(each, job) for each, job in self._pages.items() if job and not job.is_over]
            for each, job in waiting[:-_MOST_PAGES_WAITING]:
                job.cancel()
                del self._pages[each]
        return self._rows.get(int(self.numbers[row]))

    def _keep(self, listings: list[Listing]) -> None:
        if len(self._rows) > _MOST_ROWS_KEPT:
            self._rows = {}
            self._pages = {}
        self._rows |= {listing.id: listing for listing in listings}
        self.rows_loaded.emit()
