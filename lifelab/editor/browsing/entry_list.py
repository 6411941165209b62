"""What a search of the catalogue or the library finds: every number at once, and the rows a page at a time."""

import numpy as np

from lifelab.catalogue import browsing
from lifelab.catalogue.browsing import ListRequest
from lifelab.catalogue.entry import Listing
from lifelab.catalogue.reading import damage_in_words
from lifelab.core import Ints, PatternError, Progress
from lifelab.editor.errors import explain
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.workers import Job
from lifelab.editor.state import EditorState

_PAGE_ROWS = 100
_MOST_ROWS_KEPT = 20_000
_MOST_PAGES_WAITING = 4


class EntryList:
    """`numbers` are those of `browsing`. `problem` says what is wrong with the text of the search, if anything."""

    def __init__(self, editor: EditorState) -> None:
        self._editor = editor
        self.worker = editor.new_worker()
        # The search that has been asked for, and the one that `numbers` answer.
        self.search = self.shown = ListRequest()
        self.numbers: Ints = np.zeros(0, np.int64)
        self.problem = ""
        # `found` gives whether the search is the one that was shown before.
        self.found = Event[bool]()
        self.rows_loaded = Event[()]()
        self._rows: dict[int, Listing] = {}
        # The pages that have been asked for, each with its job. The first comes with the search.
        self._pages: dict[int, Job | None] = {}

    def show(self, search: ListRequest) -> None:
        self.search = search
        favourites = self._editor.settings.favourites
        warnings: list[str] = []

        def work(progress: Progress) -> tuple[Ints, list[Listing]]:
            numbers = browsing.find(search, favourites, progress, warnings.extend)
            return numbers, browsing.listings(numbers[:_PAGE_ROWS].tolist(), favourites, progress)

        def done(result: tuple[Ints, list[Listing]], problem: str = "") -> None:
            is_same = search == self.shown
            self.shown = search
            self.problem = problem
            self.numbers, first_page = result
            self._pages = {0: None}
            self._keep(first_page)
            self.found.emit(is_same)
            if warnings and not is_same:
                self._editor.notices.ask(damage_in_words(warnings))

        def failed(error: Exception) -> None:
            # An error of the catalogue's file names it as its source.
            if type(error) is PatternError and not error.source:
                done((self.numbers[:0], []), explain(error))
            else:
                self._editor.report(error)

        self.worker.cancel()
        self.worker.submit(work, done, failed)

    def refresh(self) -> None:
        self.show(self.search)

    def listing(self, row: int) -> Listing | None:
        """None until a worker has read its page. After a change the old row stands until then."""
        if (page := row // _PAGE_ROWS) not in self._pages and self.search == self.shown:
            numbers = self.numbers[page * _PAGE_ROWS :][:_PAGE_ROWS].tolist()
            favourites = self._editor.settings.favourites
            self._pages[page] = self.worker.submit(lambda p: browsing.listings(numbers, favourites, p), self._keep)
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
