"""Opening, pasting and saving patterns."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from lifelab.catalogue.sources import read_source
from lifelab.core import Pattern, Progress
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.photos import PhotoCommands
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.history.document import measured
from lifelab.editor.history.quick_save import quick_load, quick_save
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.formats.codecs import lifepic
from lifelab.formats.photos import is_photo
from lifelab.formats.reader import ReadResult, read_file, read_pasted
from lifelab.formats.writer import file_stem, write_file

# Files of other kinds, such as a script or a forum post, hold more than Save would write back.
_REWRITABLE = (".rle", ".mc", ".cells", ".rle.gz", ".mc.gz", ".cells.gz", lifepic.EXTENSION)


class FileCommands:
    def __init__(self, editor: EditorState, ghost: GhostCommands, photos: PhotoCommands, view: ViewCommands) -> None:
        self._editor, self._ghost, self._photos, self._view = editor, ghost, photos, view
        self._worker = editor.file_worker
        # Picks one of the several patterns of a source. The window has the user do it.
        self.choose: Callable[[list[ReadResult], str], ReadResult | None] = lambda found, _: found[0]

    def open(self, source: str | Path) -> None:
        """Open a file in a tab; or, given as a string, anything that the command line takes."""
        editor = self._editor
        if source == "-" and (sys.stdin is None or sys.stdin.isatty()):
            editor.notices.fault("There is nothing on standard input.")
            return

        if is_photo(source):
            self._photos.open(Path(source))
            editor.settings.note_recent(Path(source).absolute())
            return

        def load(progress: Progress) -> tuple[list[ReadResult], Path | None]:
            found = read_source(source, progress)
            return _all_measured(found), Path(source).absolute() if source != "-" and Path(source).is_file() else None

        def opened(result: tuple[list[ReadResult], Path | None]) -> None:
            found, path = result
            if not (chosen := self._choose(found, path.name if path else str(source))):
                return
            is_whole = len(found) == 1 and not chosen.warnings and not chosen.is_reduced
            own = path if path and is_whole and path.name.lower().endswith(_REWRITABLE) else None
            editor.open(chosen.pattern, own, path.name if path else "")
            if path:
                editor.tab.source = path
                editor.settings.note_recent(path)
                editor.save_settings()

        editor.notices.watch(f"Opening {Path(source).name}…", self._worker.submit(load, opened))

    def open_loaded(self, load: Callable[[], Pattern], plays: bool = False, margin: int = 0) -> None:
        """Open in a tab the pattern that a worker gets from `load`."""

        def opened(pattern: Pattern) -> None:
            tab = self._editor.open(pattern, margin=margin)
            if plays:
                tab.send(lambda playback: playback.play(True))

        self._worker.submit(lambda _: measured(load()), opened)

    def _choose(self, found: list[ReadResult], source: str) -> ReadResult | None:
        chosen = found[0] if len(found) == 1 else self.choose(found, source)
        for warning in chosen.warnings if chosen else ():
            self._editor.notices.ask(f"{source}: {warning}.")
        return chosen

    def paste(
        self, text: str, paths: Sequence[Path] = (), source: str = "The clipboard", opens_files: bool = False
    ) -> None:
        """Take text in hand as a ghost. Files open in tabs, or arrive as a ghost too."""
        if paths and (opens_files or is_photo(paths[0])):
            for path in paths:
                self.open(path)
            return

        if not paths and not text.strip():
            self._editor.notices.tell(f"{source} holds no text.")
            return

        def load(progress: Progress) -> list[ReadResult]:
            return _all_measured(read_file(paths[0], progress) if paths else read_pasted(text, source, progress))

        def loaded(found: list[ReadResult]) -> None:
            if (chosen := self._choose(found, source)) and chosen.pattern.population:
                self._ghost.take(chosen.pattern, chosen.pattern)

        self._editor.notices.watch("Reading…", self._worker.submit(load, loaded))

    def save(self, tab: Tab, path: Path, then: Callable[[], object] | None = None) -> None:
        """Save a tab, and call `then` once all of it is safely on disk."""

        def saved(version: object, losses: list[str]) -> None:
            if losses:
                return
            tab.path, tab.label = path, path.name
            tab.send(lambda playback: playback.document.mark_saved(version))
            tab.ask(lambda document: document.has_future_edits, finish)

        def finish(has_later_edits: bool) -> None:
            if has_later_edits:
                self._editor.notices.ask("The file holds the generation shown, without the edits made after it.")
            elif then:
                then()

        self.write(tab, path, saved)

    def suggestion(self, tab: Tab, extension: str) -> Path:
        """A path to offer for saving or exporting the tab."""
        return self._editor.settings.in_folder(file_stem(tab.title) + extension)

    def write(self, tab: Tab, path: Path, done: Callable[[object, list[str]], None] = lambda *_: None) -> None:
        """Write a tab's pattern without counting it as saved. `done` gets its version and the losses."""
        editor = self._editor

        def write(state: tuple[Pattern, object]) -> None:
            def written(losses: list[str]) -> None:
                editor.settings.note_recent(path)
                editor.notices.dismiss_faults()
                if losses:
                    fullest = lifepic.EXTENSION if tab.has_photo else "RLE"
                    editor.notices.ask(f"Wrote {path.name}, but {'; and '.join(losses)}. {fullest} holds everything.")
                else:
                    editor.notices.tell(f"Saved {path}")
                done(state[1], losses)

            job = self._worker.submit(lambda progress: write_file(state[0], path, progress), written, must_finish=True)
            editor.notices.watch(f"Saving {path.name}…", job)

        tab.ask(lambda document: (document.pattern, document.shown_version), write)

    def quick_save(self) -> None:
        def write(pattern: Pattern) -> None:
            told = f"Quick-saved generation {pattern.generation:,}. L brings it back."
            self._worker.submit(
                lambda _: quick_save(pattern), lambda _: self._editor.notices.tell(told), must_finish=True
            )

        self._editor.tab.ask(lambda document: document.pattern, write)

    def quick_load(self) -> None:
        editor, tab = self._editor, self._editor.tab

        def restore(pattern: Pattern) -> None:
            tab.edit("Quick load", lambda _: pattern, restarts=True)
            if pattern.bounds and not pattern.bounds.overlap(tab.camera.viewport.cells):
                self._view.fit(tab)
            editor.notices.tell(f"Loaded the quick save, generation {pattern.generation:,}.")

        # Going by way of the simulation keeps it behind a quick save that is still on its way.
        tab.ask(lambda _: None, lambda _: self._worker.submit(lambda _: measured(quick_load()), restore))


def _all_measured(found: list[ReadResult]) -> list[ReadResult]:
    for each in found:
        measured(each.pattern)
    return found
