"""Opening, pasting and saving patterns."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from lifelab.catalogue import library
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.sources import read_source
from lifelab.core import Grid, Pattern, PatternError, Progress, Rect
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.photos import PhotoCommands
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.history.document import measured
from lifelab.editor.history.quick_save import QuickSave, quick_load, quick_save, quick_saves
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.formats.codecs import lifepic
from lifelab.formats.photos import is_photo
from lifelab.formats.reader import ReadResult, ReadResults, read_file, read_pasted
from lifelab.formats.writer import cautions, file_stem, format_for, write_file

Loaded = TypeVar("Loaded")
# Picks one of the several patterns of a named source. It may instead call the function that opens them all, if given.
Chooser = Callable[[ReadResults, str, Callable[[], object] | None], ReadResult | None]
_MAX_OPENED_AT_ONCE = 24
# Of the patterns of one source, this many have their population and bounds worked out for the list.
_MOST_MEASURED = 500
# Files of other kinds, such as a script or a forum post, hold more than Save would write back.
_REWRITABLE = (".rle", ".mc", ".cells", ".rle.gz", ".mc.gz", ".cells.gz", lifepic.EXTENSION)


class FileCommands:
    def __init__(self, editor: EditorState, ghost: GhostCommands, photos: PhotoCommands, view: ViewCommands) -> None:
        self._editor = editor
        self._ghost = ghost
        self._photos = photos
        self._view = view
        self._worker = editor.file_worker
        # The window has the user choose.
        self.choose: Chooser = lambda found, _source, _open_all: found[0]

    def open(self, source: str | Path) -> None:
        """Open a file in a tab; or, given as a string, anything that the command line takes."""
        editor = self._editor
        if source == "-" and (sys.stdin is None or sys.stdin.isatty()):
            editor.notices.fault("There is nothing on standard input.")
            return

        def load(progress: Progress) -> tuple[ReadResults | None, object]:
            stamp = stamp_of(source) if source != "-" else None
            return _unless_photograph(source, lambda: read_source(source, progress)), stamp

        def opened(result: tuple[ReadResults | None, object]) -> None:
            found, stamp = result
            # Only a file has a stamp.
            path = Path(source).absolute() if stamp else None
            if not found:
                self._photos.open(Path(source).absolute())
            elif path:
                self._open_from_file(found, path, stamp)
            else:
                self._open_from_command_line(found, str(source))
            if path:
                editor.settings.note_recent(path)
                editor.save_settings()

        editor.notices.watch(f"Opening {Path(source).name}…", self._worker.submit(load, opened))

    def _open_from_file(self, found: ReadResults, path: Path, stamp: object) -> None:
        if not (chosen := self._choose(found, path.name, partial(self._open_all, found, path.name, path))):
            return
        is_whole = len(found) == 1 and not chosen.warnings and not chosen.is_reduced
        may_write_back = is_whole and path.name.lower().endswith(_REWRITABLE)
        tab = self._editor.open(chosen.pattern, path if may_write_back else None, Path(chosen.member).name or path.name)
        tab.source = str(path) if len(found) == 1 else ""
        tab.origin = partial(_origin_in_file, path / chosen.member)
        tab.file_stamp = stamp
        self._warn(chosen, path.name)

    def _open_from_command_line(self, found: ReadResults, source: str) -> None:
        """The source is a name, a pattern's text, or `-` for standard input."""
        if not (chosen := self._choose(found, source)):
            return
        tab = self._editor.open(chosen.pattern, label=Path(chosen.member).name)
        tab.source = source if len(found) == 1 and source != "-" else ""
        tab.origin = lambda _: Origin("command line", source)
        self._warn(chosen, source)

    def open_loaded(
        self,
        load: Callable[[], Pattern],
        plays: bool = False,
        margin: int = 0,
        origin: Callable[[Progress], Origin] | None = None,
        label: str = "",
        is_unsaved: bool = False,
        takes_focus: bool = True,
    ) -> None:
        """Look at the pattern that a worker gets from `load`. With no `origin`, a named one is a list's."""

        def opened(pattern: Pattern) -> None:
            if pattern.board:
                tab = self._editor.preview(pattern, label, margin, takes_focus)
            else:
                # An empty board is there to be drawn on.
                tab = self._editor.open(pattern, label=label)
            if origin:
                tab.origin = origin
            elif pattern.name:
                tab.origin = lambda _: Origin("library", pattern.name)
            is_known = (known := library.named(pattern.name)) and library.pattern_of(known) is pattern
            tab.source = pattern.name if is_known else ""
            if is_unsaved:
                tab.send(lambda playback: playback.document.mark_saved(None))
            if plays:
                tab.send(lambda playback: playback.play(True))

        self._worker.submit(lambda _: measured(load()), opened)

    def _choose(
        self, found: ReadResults, source: str, open_all: Callable[[], object] | None = None
    ) -> ReadResult | None:
        if len(found) > _MAX_OPENED_AT_ONCE:
            open_all = None
        chosen = found[0] if len(found) == 1 else self.choose(found, source, open_all)
        return chosen and found.with_omissions(chosen)

    def _open_all(self, found: ReadResults, source: str, path: Path | None = None) -> None:
        """A tab for each pattern. Those that are pasted, and so have no `path`, get the present board's edges."""
        editor = self._editor
        grid = Grid() if path else editor.tab.rule.grid
        # A tab that the user did not ask for has served its turn, if it has only been given those edges.
        spare = editor.tab if editor.is_spare(editor.tab) else None

        def open_tabs(patterns: list[Pattern]) -> None:
            tabs = []
            for place, (each, pattern) in enumerate(zip(found, patterns, strict=True)):
                tabs.append(tab := editor.open(pattern, label=Path(each.member).name or f"Pattern {place + 1}"))
                if path:
                    tab.origin = partial(_origin_in_file, path / each.member)
                self._warn(each if place else found.with_omissions(each), source)
            editor.switch_to(tabs[0])
            if spare in editor.tabs:
                spare.ask(lambda document: document.has_only_changed_board, partial(editor.close_tab_if, spare))
            next_key = editor.key_names.phrase("next_tab", " {} goes to the next.")
            editor.notices.tell(f"Opened {len(tabs)} patterns.{next_key}")

        self._worker.submit(lambda _: [measured(_on_grid(each.pattern, grid)) for each in found], open_tabs)

    def _warn(self, chosen: ReadResult, source: str) -> None:
        if chosen.warnings:
            self._editor.notices.ask(f"{source}: {'; '.join(chosen.warnings)}.", owner=self._editor.tab)

    def paste(
        self, text: str | bytes, paths: Sequence[Path] = (), source: str = "The clipboard", opens_files: bool = False
    ) -> None:
        """Take text, or the bytes of a picture, in hand as a ghost. Files open in tabs, or arrive as a ghost too."""

        def load(progress: Progress) -> ReadResults | None:
            if paths:
                return _unless_photograph(paths[0], lambda: read_file(paths[0], progress))
            return _measured(read_pasted(text, source, progress))

        def loaded(found: ReadResults | None) -> None:
            if not found:
                self._photos.open(paths[0])
            elif chosen := self._choose(found, source, partial(self._open_all, found, source)):
                self._warn(chosen, source)
                if chosen.pattern.board:
                    self._ghost.take(chosen.pattern)

        if paths and (opens_files or len(paths) > 1):
            for path in paths:
                self.open(path)
        elif paths or text.strip():
            self._editor.notices.watch("Reading…", self._worker.submit(load, loaded))
        else:
            self._editor.notices.tell(f"{source} holds no text.")

    def save(self, tab: Tab, path: Path, then: Callable[[], object] | None = None) -> None:
        """Save a tab to that file, and call `then` once all of it is safely on disk."""

        def saved(version: object, stamp: object) -> None:
            tab.path = path
            tab.label = path.name
            self._editor.keep_tab(tab)
            tab.file_stamp = stamp
            tab.send(lambda playback: playback.document.mark_saved(version))
            tab.ask(lambda document: document.has_future_edits, finish)

        def finish(has_later_edits: bool) -> None:
            if has_later_edits:
                self._editor.notices.ask("The file holds the generation shown, without the edits made after it.")
            elif then:
                then()

        def write(pattern_and_version: tuple[Pattern, object]) -> None:
            pattern, version = pattern_and_version
            self.write(pattern, path, partial(saved, version))

        tab.ask(lambda document: (document.pattern, document.shown_version), write)

    def save_again(self, tab: Tab, path: Path, then: Callable[[], object] | None = None) -> None:
        """Save a tab to its own file, unless another program has changed that; then the user chooses."""

        def decide(stamp: object) -> None:
            if stamp in (None, tab.file_stamp):
                self.save(tab, path, then)
                return
            changed = "has been changed by another program" if tab.file_stamp else "may have been changed"
            choices = {"Overwrite it": lambda: self.save(tab, path, then), "Reload it": lambda: self._reload(tab, path)}
            self._editor.notices.ask(f"{path.name} {changed} since it was opened, so it has not been saved.", choices)

        # Going by way of the simulation keeps the check behind a save that is still on its way.
        tab.then(lambda: self._worker.submit(lambda _: stamp_of(path), decide))

    def _reload(self, tab: Tab, path: Path) -> None:
        def take(result: tuple[object, ReadResults]) -> None:
            stamp, found = result
            if chosen := self._choose(found, path.name):
                tab.file_stamp = stamp
                tab.edit("Reload", lambda _: chosen.pattern, restarts=True)
                tab.send(lambda playback: playback.document.mark_saved(playback.document.version))
                self._editor.notices.tell(f"Reloaded {path.name}. Undo brings back your version.")
                self._warn(chosen, path.name)

        self._worker.submit(lambda progress: (stamp_of(path), _measured(read_file(path, progress))), take)

    def suggestion(self, tab: Tab, extension: str) -> Path:
        """A path to offer for a file of the tab."""
        return self._editor.settings.in_folder(file_stem(tab.title) + extension)

    def write(self, pattern: Pattern, path: Path, done: Callable[[object], object]) -> None:
        """Write a file. If that holds everything, `done` gets its stamp."""
        editor = self._editor

        def written(result: tuple[list[str], object]) -> None:
            editor.settings.note_recent(path)
            editor.notices.dismiss_faults()
            losses, stamp = result
            if losses:
                fullest = _fuller_format(pattern, path)
                editor.notices.ask(f"Wrote {path.name}, but {'; and '.join(losses)}. {fullest} holds everything.")
                return
            remarks = cautions(pattern, format_for(path), is_for_viewer=True)
            editor.notices.tell(f"Saved {path}")
            if remarks:
                editor.notices.ask(f"{path.name} holds everything, but {'; and '.join(remarks)}.")
            done(stamp)

        job = self._worker.submit(
            lambda progress: (write_file(pattern, path, progress), stamp_of(path)), written, must_finish=True
        )
        editor.notices.watch(f"Saving {path.name}…", job)

    def quick_save(self) -> None:
        def write(pattern: Pattern) -> None:
            message = f"Quick-saved generation {pattern.generation:,}."
            message += self._editor.key_names.phrase("quick_load", " {} brings it back.")
            self._worker.submit(
                lambda _: quick_save(pattern), lambda _: self._editor.notices.tell(message), must_finish=True
            )

        self._editor.tab.ask(lambda document: document.pattern, write)

    def quick_load(self) -> None:
        tab = self._editor.tab
        self._after_quick_saves(lambda _: measured(quick_load()), partial(self._restore_quick_save, tab))

    def choose_quick_save(self) -> None:
        """Load one of the quick saves, which the user chooses from a list."""
        tab = self._editor.tab

        def choose(found: ReadResults) -> None:
            if chosen := self._choose(found, "The list of quick saves"):
                self._restore_quick_save(tab, chosen.pattern)

        self._after_quick_saves(lambda _: _measured(ReadResults(map(_listed, quick_saves()))), choose)

    def _after_quick_saves(self, read: Callable[[Progress], Loaded], then: Callable[[Loaded], object]) -> None:
        # Going by way of the simulation keeps it behind a quick save that is still on its way.
        self._editor.tab.then(lambda: self._worker.submit(read, then))

    def _restore_quick_save(self, tab: Tab, pattern: Pattern) -> None:
        tab.edit("Quick load", lambda _: pattern, restarts=True)
        if pattern.bounds and not pattern.bounds.overlap(tab.camera.viewport.cells):
            self._view.fit(tab)
        self._editor.notices.tell(f"Loaded the quick save, generation {pattern.generation:,}.")


def _origin_in_file(path: Path, _progress: Progress) -> Origin:
    return Origin("file", str(path))


def _on_grid(pattern: Pattern, grid: Grid) -> Pattern:
    """In the middle of that grid, unless the pattern has edges of its own or does not fit."""
    rule = pattern.rule.on(grid)
    if not grid.is_bounded or not pattern.bounds or pattern.rule.grid.is_bounded or rule.grid_fault:
        return pattern
    middle = Rect.centred(pattern.bounds.width, pattern.bounds.height)
    if not grid.holds(middle):
        return pattern
    board = pattern.board.shifted(middle.x - pattern.bounds.x, middle.y - pattern.bounds.y)
    return replace(pattern, board=board, rule=rule)


def _fuller_format(pattern: Pattern, path: Path) -> str:
    """The name of a format that holds what that file could not."""
    if pattern.photo:
        return lifepic.EXTENSION
    return "Macrocell" if ".rle" in path.suffixes else "RLE"


def _listed(save: QuickSave) -> ReadResult:
    label = f"{save.time:%d %b, %H:%M}, generation {save.pattern.generation:,}"
    return ReadResult(lambda: save.pattern, member=label)


def _measured(found: ReadResults) -> ReadResults:
    """The patterns, with those measured that a list first shows."""
    for each in found[:_MOST_MEASURED]:
        measured(each.pattern)
    return found


def _unless_photograph(source: str | Path, read: Callable[[], ReadResults]) -> ReadResults | None:
    """What `read` gives, or None if the source is a picture that shows no pattern."""
    try:
        return _measured(read())
    except PatternError:
        if is_photo(source):
            return None
        raise


def stamp_of(path: str | Path) -> tuple[int, int] | None:
    """What changes when a file is written; None if there is no such file."""
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            status = Path(path).stat()
            return status.st_mtime_ns, status.st_size
    return None
