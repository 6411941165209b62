"""Adding to the user's catalogue, and what is done with its entries."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from lifelab.analysis.budget import DEFAULT_WORK, Budget
from lifelab.analysis.classify.classification import PERIODIC
from lifelab.catalogue import browsing
from lifelab.catalogue.addition import Addition, add_pattern
from lifelab.catalogue.browsing import CataloguePlace
from lifelab.catalogue.entry import Entry, Origin
from lifelab.catalogue.exchange.exporter import ExportReport, export_entries, patterns_of, sheet_of
from lifelab.catalogue.exchange.importer import Importer, ImportReport
from lifelab.catalogue.query import Filter, Query
from lifelab.catalogue.reading import damage_in_words
from lifelab.catalogue.reclassification import reclassify_all
from lifelab.catalogue.sql import database
from lifelab.catalogue.store import CatalogueStore, open_catalogue, regrouped, retagged
from lifelab.core import Area, Pattern, Progress, Rect, counted
from lifelab.editor import edits
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.history.document import Description, Document
from lifelab.editor.history.events import Replay
from lifelab.editor.notices import Choices
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.playback import Playback
from lifelab.editor.runtime.workers import Job
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import pattern_text, write_text

Result = TypeVar("Result")
_EDITED = ("name", "author", "notes", "tags", "collections")
# The room round an origin's start, and round the place that it leads to.
_START_MARGIN_CELLS = 10
_PLACE_MARGIN_CELLS = 30


class _Subject(NamedTuple):
    """What Add acts on: an object of that apgcode, else the area, else the whole board."""

    apgcode: str | None
    area: Area | None
    revision: int
    generation: int


class CatalogueCommands:
    def __init__(self, editor: EditorState, ghost: GhostCommands, view: ViewCommands) -> None:
        self._editor = editor
        self._ghost = ghost
        self._view = view
        self._worker = editor.new_worker()
        self._import_worker = editor.new_worker()
        # The catalogue has been changed, by this window or by any other process.
        self.changed = Event[()]()
        # The catalogue's list should come into view, with that entry chosen if there is one.
        self.list_wanted = Event[int | None]()
        # The user has asked, in a notice, for the dialog of that entry or report.
        self.editor_wanted = Event[Entry]()
        self.report_wanted = Event[ImportReport]()
        # Whether the catalogue fills the window, in place of the board.
        self.is_in_front = False
        # The catalogue has come to the front, and should show that place, if there is one, and that search.
        self.tab_wanted = Event[CataloguePlace | None, str]()
        self._finisher = editor.new_worker()
        # The job that is giving pending entries the classifier's full time.
        self.finishing: Job | None = None
        # The number of the entry last added, and the tab that it was made from if that was the whole board.
        self._last_added: tuple[int, Tab | None] = 0, None
        # What that tab has taken from that entry so far.
        self._taken_description = Description()
        self._added = WeakKeyDictionary[Tab, list[_Subject]]()
        self._stamp = database.change_stamp()
        editor.board_wanted.connect(self._go_behind)

    def browse(self, place: CataloguePlace | None = None, search: str = "") -> None:
        """Bring the catalogue to the front."""
        self._ghost.drop()
        self._editor.tab.pause()
        self._editor.notices.dismiss_plain()
        self.is_in_front = True
        self.tab_wanted.emit(place, search)
        self._editor.changed.emit()

    def _go_behind(self) -> None:
        self.is_in_front = False

    def look_for_changes(self) -> None:
        if (stamp := database.change_stamp()) != self._stamp:
            self._stamp = stamp
            self.changed.emit()

    def change(
        self,
        work: Callable[[CatalogueStore, Progress], Result],
        done: Callable[[Result], object] = lambda _: None,
        is_long: bool = False,
    ) -> Job:
        """Have a worker do something with the catalogue. Short work is finished even if the window closes."""

        def run(progress: Progress) -> tuple[Result, list[str]]:
            with open_catalogue() as catalogue:
                return work(catalogue, progress), catalogue.take_warnings()

        def finish(outcome: tuple[Result, list[str]]) -> None:
            result, warnings = outcome
            self.look_for_changes()
            self._tell_of_damage(warnings)
            done(result)

        return (self._import_worker if is_long else self._worker).submit(run, finish, must_finish=not is_long)

    def _tell_of_damage(self, warnings: list[str]) -> None:
        """Name the bad entries that some work has passed over."""
        if warnings:
            self._editor.notices.ask(damage_in_words(warnings))

    def _subject(self) -> _Subject | None:
        tab = self._editor.tab
        chosen = self._editor.overlay.chosen_object
        if not tab.frame:
            return None
        if chosen and chosen.apgcode:
            return _Subject(chosen.apgcode, None, 0, 0)
        return _Subject(None, chosen.reach if chosen else tab.area, tab.frame.revision, tab.frame.generation)

    @property
    def is_added(self) -> bool:
        """Whether what `add` would add has been added from this tab."""
        tab = self._editor.tab
        added = self._added.get(tab, [])
        subject = self._subject()
        report = tab.verdict.report
        if subject and not subject.area and report and report.result.kind in PERIODIC and not report.result.is_delayed:
            # Another phase is the same entry.
            return any(subject._replace(generation=each.generation) == each for each in added)
        return subject in added

    def add(self) -> None:
        """Add the object chosen in the classifier's list, else the selection, else the board."""
        editor = self._editor
        tab = self._editor.tab
        chosen = editor.overlay.chosen_object
        selection = tab.floating
        options = editor.engine_options
        trace = tab.origin
        subject = self._subject()

        def take(document: Document) -> tuple[Pattern, Rect | None, Replay]:
            whole = document.own_pattern
            if chosen:
                part = whole.on_grid(chosen.tree)
                area = chosen.reach
            elif selection:
                part = edits.onto_grid(whole, selection.split(whole).selected)
                area = selection.area.box
            else:
                return whole, None, document.last_edit()
            return Pattern(part, whole.rule, whole.generation), area, document.last_edit()

        def store(
            pattern: Pattern, area: Rect | None, replay: Replay, catalogue: CatalogueStore, progress: Progress
        ) -> Addition:
            start = replay.run(options, progress)
            origin = trace(progress) if trace else Origin()
            is_as_opened = not area and start.generation == pattern.generation
            if replay.is_edited and trace:
                origin = Origin("drawn, starting from", origin.detail if origin.kind == "file" else str(origin))
            if not (is_as_opened and origin.start):
                text = None if is_as_opened else pattern_text(start)
                origin = Origin(origin.kind, origin.detail, text, pattern.generation, area and tuple(area))
            return add_pattern(catalogue, pattern, origin, Budget(DEFAULT_WORK, progress), options=options)

        def note_added() -> None:
            if subject:
                self._added.setdefault(tab, []).append(subject)
                editor.changed.emit()

        whole_tab = None if chosen or selection else tab
        tab.ask(take, lambda taken: self.add_with(partial(store, *taken), whole_tab, note_added))

    def add_loaded(self, load: Callable[[], Pattern]) -> None:
        """Add the pattern that a worker gets from `load`, such as the one in hand."""
        options = self._editor.engine_options

        def store(catalogue: CatalogueStore, progress: Progress) -> Addition:
            return add_pattern(catalogue, load(), Origin(), Budget(DEFAULT_WORK, progress), options=options)

        self.add_with(store)

    def add_with(
        self,
        store: Callable[[CatalogueStore, Progress], Addition],
        tab: Tab | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Add what `store` adds. If that is a whole `tab` with no name, it takes the name given to the entry."""

        def added(addition: Addition) -> None:
            self._tell_of(addition, tab)
            then()

        job = self.change(store, added)
        self._editor.notices.watch("Classifying it for the catalogue…", job)

    def _tell_of(self, addition: Addition, tab: Tab | None) -> None:
        self._editor.notices.tell(str(addition), {"Edit…": lambda: self.editor_wanted.emit(addition.entry)})
        self._last_added = addition.entry.id, tab
        self._taken_description = Description()
        self.list_wanted.emit(addition.entry.id)

    def edit(self, numbers: list[int], change: Callable[[Entry], Entry], what_changed: str = "") -> None:
        """Change entries' words, tags or collections, and offer to undo it. `what_changed` ends the message."""
        before: dict[int, dict[str, Any]] = {}

        def noting(entry: Entry) -> Entry:
            new = change(entry)
            before[entry.id] = {key: getattr(entry, key) for key in _EDITED if getattr(entry, key) != getattr(new, key)}
            return new

        def undo() -> None:
            self.edit(numbers, lambda entry: replace(entry, **before[entry.id]), "put back")

        def done(last: Entry) -> None:
            self._describe_tab(last)
            self._editor.notices.tell(f"{counted(len(numbers), 'entry')} {what_changed or 'changed'}.", {"Undo": undo})

        job = self.change(lambda catalogue, progress: catalogue.edit(numbers, noting, progress)[-1], done)
        self._editor.notices.watch(f"Changing {counted(len(numbers), 'entry')}…", job)

    def rename_group(self, place: CataloguePlace, name: str | None) -> None:
        """Rename a collection or a tag; with None, take it off its entries."""
        kind, old = place
        change_groups = regrouped if kind == "collection" else retagged
        change = change_groups([name] if name else [], [old])
        query = Query((Filter(kind, old.casefold()),))

        def members(catalogue: CatalogueStore, _progress: Progress) -> list[int]:
            return [
                number for in_trash in (False, True) for number in catalogue.find(query, in_trash=in_trash).tolist()
            ]

        def rename(numbers: list[int]) -> None:
            if numbers:
                self.edit(numbers, change, f"now in “{name}”" if name else f"no longer in “{old}”")

        if (name or "").casefold() != old.casefold():
            self.change(members, rename)

    def save_search(self, name: str, text: str | None) -> None:
        """With None, forget it."""

        def save(catalogue: CatalogueStore, _progress: Progress) -> str | None:
            old = catalogue.groups().searches.get(name)
            catalogue.save_search(name, text)
            return old

        message = f"{'Forgot' if text is None else 'Saved'} the search “{name}”."
        self.change(save, lambda old: self._editor.notices.tell(message, {"Undo": lambda: self.save_search(name, old)}))

    def reclassify(self, numbers: list[int]) -> None:
        notices = self._editor.notices
        options = self._editor.engine_options
        entries = counted(len(numbers), "entry")

        def work(catalogue: CatalogueStore, progress: Progress) -> str:
            changed = reclassify_all(catalogue, numbers, progress, options)
            done = counted(len(numbers) - len(catalogue.damage), "entry")
            return f"Classified {done} again; {changed:,} changed kind."

        notices.watch(f"Classifying {entries}…", self.change(work, notices.tell, is_long=True))

    def finish_pending(self) -> None:
        """In the background, finish the verdicts that imports have left undecided, and any surveys that are due."""
        options = self._editor.engine_options

        def work(progress: Progress) -> list[str]:
            if not database.has_catalogue():
                return []
            with open_catalogue() as catalogue:
                if not catalogue.is_read_only:
                    reclassify_all(catalogue, catalogue.pending(), progress, options)
                    catalogue.finish_surveys(progress)
                return catalogue.take_warnings()

        def done(warnings: list[str]) -> None:
            self.look_for_changes()
            self._tell_of_damage(warnings)

        self._finisher.cancel()
        self.finishing = self._finisher.submit(work, done)

    def resume_pending(self) -> None:
        """Take up, once, what an earlier run or the command line has left pending."""
        if not self.finishing:
            self.finish_pending()

    def copy(self, numbers: list[int], deliver: Callable[[str], object]) -> None:
        """Deliver an entry as RLE, or several as a stamp sheet."""

        def encode(progress: Progress) -> tuple[str, list[str]]:
            if len(numbers) == 1:
                return write_text(browsing.pattern_of(numbers[0])), []
            with browsing.entry_reader(numbers) as reader:
                sheet = sheet_of(patterns_of(reader, numbers, progress), "", progress)
                return write_text(sheet), reader.take_warnings()

        def done(outcome: tuple[str, list[str]]) -> None:
            text, warnings = outcome
            deliver(text)
            self._tell_of_damage(warnings)
            self._editor.notices.tell(f"Copied {counted(len(numbers) - len(warnings), 'entry')} as RLE.")

        self._editor.notices.watch("Copying…", self._worker.submit(encode, done))

    def _describe_tab(self, entry: Entry) -> None:
        """The tab that an entry was made from follows it, unless the tab has a description of its own."""
        number, tab = self._last_added
        is_open = tab in self._editor.tabs and number == entry.id
        if tab and is_open and tab.frame and tab.frame.description == self._taken_description:
            self._taken_description = Description(entry.name, entry.author, tuple(entry.notes.splitlines()))
            tab.edit("Describe", edits.describe(self._taken_description))

    def set_trashed(self, trashed: bool, chosen: list[int]) -> None:
        message = f"{counted(len(chosen), 'entry')} {'moved to the trash' if trashed else 'restored'}."
        self._ghost.drop()
        self._added.clear()
        self.change(
            lambda catalogue, _: catalogue.set_trashed(chosen, trashed),
            lambda _: self._editor.notices.tell(message, {"Undo": lambda: self.set_trashed(not trashed, chosen)}),
        )

    def empty_trash(self) -> None:
        choices: dict[str, Callable[[], object]] = {
            "Delete for good": lambda: self.change(lambda catalogue, _: catalogue.empty_trash())
        }
        self._editor.notices.ask("Emptying the trash cannot be undone.", choices)

    def show_origin(self, number: int) -> None:
        def trace(_progress: Progress) -> tuple[Origin, Pattern]:
            with open_catalogue() as catalogue:
                entry = catalogue.get(number)
            start = read_stored(entry.origin.start) if entry.origin.start else entry.pattern()
            return entry.origin, replace(start, name=f"Origin of {entry.name}")

        self.open_origin(trace)

    def open_origin(self, trace: Callable[[Progress], tuple[Origin, Pattern]], choices: Choices | None = None) -> None:
        """Open an origin's start in a tab and run it to the place, so that the timeline holds the whole way.

        The notice that tells of it offers the `choices`.
        """
        editor = self._editor
        options = self._editor.engine_options

        def load(progress: Progress) -> tuple[Origin, Document]:
            origin, start = trace(progress)
            return origin, Document(start, options=options)

        def show(loaded: tuple[Origin, Document]) -> None:
            origin, document = loaded
            self._ghost.drop()
            tab = editor.preview(document, margin=_START_MARGIN_CELLS)
            tab.origin = lambda _: Origin(origin.kind, origin.detail)
            if origin.generation is not None:
                tab.send(partial(Playback.go_to, generation=origin.generation))
            if origin.area and len(origin.area) == len(Rect._fields):
                tab.select(Rect(*origin.area))
                tab.look(self._view.fitted(Rect(*origin.area).grown(_PLACE_MARGIN_CELLS)))
            else:
                tab.then(lambda: self._view.fit(tab))
            message = f"Origin: {origin}."
            if origin.start:
                reset = editor.key_names.phrase("reset", ", or press {},")
                message += f" Drag the plot{reset} to replay it."
            editor.notices.tell(message, choices)

        editor.notices.watch("Looking for the place…", self._worker.submit(load, show))

    def import_path(self, path: Path) -> None:
        self._import(f"Importing {path.name}…", lambda importer: importer.run(path))

    def split(self, number: int) -> None:
        """Add each stamp of an entry as an entry of its own."""
        self._import("Taking it apart…", lambda importer: importer.split(number))

    def _import(self, text: str, work: Callable[[Importer], None]) -> None:
        editor = self._editor
        report = ImportReport()
        options = self._editor.engine_options

        def conclude() -> None:
            if report.added or report.skipped or report.is_complete:
                choices: dict[str, Callable[[], object]] = {}
                if report.skipped:
                    choices["Show skipped…"] = lambda: self.report_wanted.emit(report)
                elif report.warnings:
                    choices["Show warnings…"] = lambda: self.report_wanted.emit(report)
                if report.collection and report.added:
                    choices["Browse"] = lambda: self.browse(CataloguePlace("collection", report.collection))
                editor.notices.ask(str(report), choices)
            if report.added:
                self.finish_pending()

        self._finisher.cancel()
        job = self.change(
            lambda catalogue, progress: work(Importer(catalogue, report, progress, options)), is_long=True
        )
        # A job of its own, so that the report comes after a cancellation too.
        self._import_worker.then(conclude)
        editor.notices.watch(text, job)
        self.list_wanted.emit(None)

    def export(self, path: Path, numbers: list[int], title: str = "") -> None:
        def write(progress: Progress) -> tuple[ExportReport, list[str]]:
            with browsing.entry_reader(numbers) as reader:
                return export_entries(reader, numbers, path, progress, title), reader.take_warnings()

        def done(outcome: tuple[ExportReport, list[str]]) -> None:
            report, warnings = outcome
            self._tell_of_damage(warnings)
            self._editor.notices.tell(str(report))

        self._editor.notices.watch(f"Exporting {path.name}…", self._import_worker.submit(write, done))
