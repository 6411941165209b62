"""The editor's searches, and what can be done with their results."""

from collections.abc import Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lifelab.catalogue.addition import Addition
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import Progress, counted
from lifelab.editor.commands.catalogue import CatalogueCommands
from lifelab.editor.runtime.events import Event, Post
from lifelab.editor.search_run import SearchRun
from lifelab.editor.state import EditorState
from lifelab.searches.registry import all_searches
from lifelab.searches.results import Row, catalogue_row, export_rows
from lifelab.searches.specification import Page


class SearchRequest(NamedTuple):
    """A search that the editor wants started on its page, where the user can see and change its parameters."""

    name: str
    values: Mapping[str, object]


class SearchCommands:
    """`runs` has every search by its name. Each goes on while another is shown."""

    def __init__(self, editor: EditorState, post: Post, catalogue: CatalogueCommands) -> None:
        self._editor = editor
        self._catalogue = catalogue
        self.runs: dict[str, SearchRun[Any]] = {kind.name: SearchRun(editor, post, kind) for kind in all_searches()}
        self.requested = Event[SearchRequest]()
        self._catalogued_unasked: set[Hashable] = set()
        for run in self.runs.values():
            if run.kind.page is Page.CENSUS:
                run.table_changed.connect(partial(self._catalogue_rare_finds, run))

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
        for run in self.runs.values():
            if run.kind.page is Page.CENSUS:
                self._catalogue_rare_finds(run)

    def _catalogue_rare_finds(self, run: SearchRun[Any]) -> None:
        if not run.table or not self._editor.settings.catalogues_rare:
            return
        for row in run.table.finds:
            if row.key not in self._catalogued_unasked:
                self._catalogued_unasked.add(row.key)
                self._catalogue.change(partial(_add, row, run.kind.tag), is_long=True)


def _add(row: Row, tag: str, store: CatalogueStore, progress: Progress) -> Addition:
    return catalogue_row(store, row, tag, progress)
