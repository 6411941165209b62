"""Adding to the user's catalogue, and what is done with its entries."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget
from lifelab.catalogue import database
from lifelab.catalogue.addition import Addition, add_pattern
from lifelab.catalogue.entry import Entry, Origin, pattern_text
from lifelab.catalogue.exporter import export_entries
from lifelab.catalogue.importer import Importer, ImportReport
from lifelab.catalogue.store import Catalogue, open_catalogue
from lifelab.core import Pattern, Progress, Rect, counted
from lifelab.editor import edits
from lifelab.editor.history.document import Description, Document
from lifelab.editor.history.events import Replay
from lifelab.editor.runtime.workers import Job
from lifelab.editor.tab import Tab
from lifelab.formats.reader import read_text
from lifelab.ui.dialogs.entries import ask_bulk_changes, ask_entry_changes, show_report
from lifelab.ui.dialogs.paths import ask_archive_path, ask_export_path, ask_folder
from lifelab.ui.panels.catalogue import number_of

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

Result = TypeVar("Result")
_WATCH_MILLISECONDS = 1000


class Cataloguing(QObject):
    # By this window or by any other process.
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._worker, self._porter = window.new_worker(), window.new_worker()
        self._last_added: tuple[int, Tab | None] = 0, None
        self._stamp = database.change_stamp()
        watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        watch.timeout.connect(self._look_for_changes)
        watch.start()

    def _look_for_changes(self) -> None:
        if (stamp := database.change_stamp()) != self._stamp:
            self._stamp = stamp
            self.changed.emit()

    def change(
        self,
        work: Callable[[Catalogue, Progress], Result],
        done: Callable[[Result], object] = lambda _: None,
        is_long: bool = False,
    ) -> Job:
        """Short work is finished even if the window closes meanwhile."""

        def run(progress: Progress) -> Result:
            with open_catalogue() as catalogue:
                return work(catalogue, progress)

        def finish(result: Result) -> None:
            self._look_for_changes()
            done(result)

        return (self._porter if is_long else self._worker).submit(run, finish, must_finish=not is_long)

    @property
    def chosen(self) -> list[int]:
        mine = self._window.mine
        return [number_of(item) for item in mine.chosen] if mine.isVisible() else []

    def add(self) -> None:
        """The object chosen in the classifier's list, else the selection, else the board."""
        window, board = self._window, self._window.board
        thing, selection, options = window.classifier.objects.chosen_object, board.selection, window.engine_options
        source = str(board.source or "")

        def store(catalogue: Catalogue, progress: Progress, board_now: Pattern, replay: Replay) -> Addition:
            start = replay.run(options, progress)
            if thing:
                pattern, area = (
                    Pattern(board_now.on_grid(thing.tree), board_now.rule, board_now.generation),
                    thing.reach,
                )
            elif selection:
                pattern, area = (
                    Pattern(board_now.board.inside(selection), board_now.rule, board_now.generation),
                    selection,
                )
            else:
                pattern, area = board_now, None
            text = pattern_text(start) if area or start.generation != pattern.generation else None
            kind = "drawn" if not source else "drawn, starting from" if replay.is_edited else "file"
            origin = Origin(kind, source, text, board_now.generation, area and tuple(area))
            return add_pattern(catalogue, pattern, origin, Budget(DEFAULT_SECONDS, progress), options=options)

        board.simulation.ask(
            lambda document: (document.pattern, document.last_edit()),
            lambda state: self.add_with(
                lambda catalogue, progress: store(catalogue, progress, *state), None if thing or selection else board
            ),
        )

    def add_with(self, store: Callable[[Catalogue, Progress], Addition], board: Tab | None = None) -> None:
        """If it is a whole `board` that has no name, that takes the name and notes given to the entry."""
        job = self.change(store, lambda addition: self._tell_of(addition, board))
        self._window.notices.watch("Classifying it for the catalogue…", job)

    def _tell_of(self, addition: Addition, board: Tab | None) -> None:
        self._window.notices.tell(str(addition), {"Edit…": lambda: self.edit_entry(addition.entry)})
        self._last_added = addition.entry.id, board
        self._window.mine.choose(addition.entry.id)
        self._window.show_shelf(self._window.mine)

    def edit(self) -> None:
        numbers = self.chosen
        if len(numbers) == 1:
            self.change(lambda catalogue, _: catalogue.get(numbers[0]), self.edit_entry)
        elif numbers and (change := ask_bulk_changes(self._window, len(numbers))):
            self.change(lambda catalogue, _: catalogue.edit(numbers, change))

    def edit_entry(self, entry: Entry) -> None:
        if change := ask_entry_changes(self._window, entry):
            self.change(lambda catalogue, _: catalogue.edit([entry.id], change)[0], self._describe_board)

    def _describe_board(self, entry: Entry) -> None:
        number, board = self._last_added
        is_open = board in self._window.tabs.boards and number == entry.id
        if board and is_open and board.frame and board.frame.description == Description():
            board.edit(
                "Describe", edits.describe(Description(entry.name, entry.author, tuple(entry.notes.splitlines())))
            )

    def set_trashed(self, trashed: bool, numbers: list[int] | None = None) -> None:
        chosen = numbers or self.chosen
        told = f"{counted(len(chosen), 'entry')} {'moved to the trash' if trashed else 'restored'}."
        self._window.placing.drop()
        self.change(
            lambda catalogue, _: catalogue.set_trashed(chosen, trashed),
            lambda _: self._window.notices.tell(told, {"Undo": lambda: self.set_trashed(not trashed, chosen)}),
        )

    def empty_trash(self) -> None:
        choices: dict[str, Callable[[], object]] = {
            "Delete for good": lambda: self.change(lambda catalogue, _: catalogue.empty_trash())
        }
        self._window.notices.ask("Emptying the trash cannot be undone.", choices)

    def show_origin(self) -> None:
        number = self.chosen[0]

        def trace(_progress: Progress) -> tuple[Origin, Pattern]:
            with open_catalogue() as catalogue:
                entry = catalogue.get(number)
            start = read_text(entry.origin.start)[0].pattern if entry.origin.start else entry.pattern()
            return entry.origin, replace(start, name=f"Origin of {entry.name}")

        self.open_origin(trace)

    def open_origin(self, trace: Callable[[Progress], tuple[Origin, Pattern]]) -> None:
        """Its start opens in a tab and runs to the place; the timeline then holds the whole way."""
        window, options = self._window, self._window.engine_options

        def load(progress: Progress) -> tuple[Origin, Document]:
            origin, start = trace(progress)
            return origin, Document(start, options=options)

        def show(loaded: tuple[Origin, Document]) -> None:
            origin = loaded[0]
            window.placing.drop()
            board = window.tabs.open(loaded[1], margin=10)
            if origin.generation is not None:
                window.running.go_to(origin.generation)
            if origin.area and len(origin.area) == len(Rect._fields):
                board.select(Rect(*origin.area))
                board.look(window.viewing.fitted(Rect(*origin.area).grown(30)))
            else:
                board.simulation.ask(lambda _: None, lambda _: window.viewing.fit(board))
            window.notices.tell(
                f"Origin: {origin}." + (" Drag the plot, or press Ctrl+R, to replay it." if origin.start else "")
            )

        window.notices.watch("Looking for the place…", self._worker.submit(load, show))

    def import_folder(self) -> None:
        if path := ask_folder(self._window, self._window.settings.folder):
            self.import_path(path)

    def import_archive(self) -> None:
        if path := ask_archive_path(self._window, self._window.settings.folder):
            self.import_path(path)

    def import_path(self, path: Path) -> None:
        window, report, options = self._window, ImportReport(), self._window.engine_options

        def conclude(_: object) -> None:
            if report.added or report.skipped or report.is_complete:
                window.notices.ask(
                    str(report), {"Show skipped…": lambda: show_report(window, report)} if report.skipped else {}
                )

        job = self.change(
            lambda catalogue, progress: Importer(catalogue, report, progress, options).run(path), is_long=True
        )
        # A job of its own, so that the report comes after a cancellation too.
        self._porter.submit(lambda _: None, conclude)
        window.notices.watch(f"Importing {path.name}…", job)
        window.show_shelf(window.mine)

    def export(self) -> None:
        """Two or more chosen entries, else all that the search finds."""
        window, chosen, query = self._window, self.chosen, self._window.mine.query
        title = f"Export {len(chosen)} Chosen Entries" if len(chosen) > 1 else "Export the Entries Found"
        if not (path := ask_export_path(window, title, Path(window.settings.folder or Path.home(), "catalogue.zip"))):
            return

        def write(catalogue: Catalogue, progress: Progress) -> int:
            numbers = chosen if len(chosen) > 1 else [listing.id for listing in reversed(catalogue.search(query))]
            export_entries(catalogue, numbers, path, progress)
            return len(numbers)

        job = self.change(
            write, lambda count: window.notices.tell(f"Wrote {counted(count, 'entry')} to {path}"), is_long=True
        )
        window.notices.watch(f"Exporting {path.name}…", job)
