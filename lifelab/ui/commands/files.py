"""Every way in and out of the window: files, the clipboard, drops and the quick save."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from lifelab.catalogue.sources import read_source
from lifelab.core import Pattern, Progress
from lifelab.editor.history.document import Document
from lifelab.editor.history.quick_save import quick_load, quick_save
from lifelab.editor.tab import Tab
from lifelab.formats.codecs import lifepic
from lifelab.formats.photos import is_photo
from lifelab.formats.reader import ReadResult, read_file, read_pasted
from lifelab.formats.writer import file_stem, write_file
from lifelab.ui.dialogs.choose import choose_pattern
from lifelab.ui.dialogs.paths import ask_open_paths, ask_pattern_path

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

# Files of other kinds, such as a script or a forum post, hold more than Save would write back.
_REWRITABLE = (".rle", ".mc", ".cells", ".rle.gz", ".mc.gz", ".cells.gz", lifepic.EXTENSION)


class Files:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.worker = window.new_worker()

    def open(self) -> None:
        self._window.notices.dismiss_faults()
        for path in ask_open_paths(self._window, self._window.settings.folder):
            self.open_source(path)

    def open_source(self, source: str | Path) -> None:
        """A file; or, given as a string, anything that the command line takes."""
        window = self._window
        if source == "-" and (sys.stdin is None or sys.stdin.isatty()):
            window.notices.fault("There is nothing on standard input.")
            return

        if is_photo(source):
            window.variants.open_image(Path(source))
            window.settings.note_recent(Path(source).absolute())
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
            window.tabs.open(
                Document(chosen.pattern, options=window.engine_options),
                own,
                path.name if path else "",
            )
            if path:
                window.board.source = path
                window.settings.note_recent(path)
                window.save_settings()

        window.notices.watch(f"Opening {Path(source).name}…", self.worker.submit(load, opened))

    def open_loaded(self, load: Callable[[], Pattern], plays: bool = False, margin: int = 0) -> None:
        """A pattern of the library or the catalogue in a tab of its own."""

        def opened(pattern: Pattern) -> None:
            board = self._window.tabs.open(Document(pattern, options=self._window.engine_options), margin=margin)
            if plays:
                board.simulation.send(lambda session: session.play(True))

        self.worker.submit(lambda _: measured(load()), opened)

    def _choose(self, found: list[ReadResult], source: str) -> ReadResult | None:
        chosen = found[0] if len(found) == 1 else choose_pattern(self._window, found, source)
        for warning in chosen.warnings if chosen else ():
            self._window.notices.ask(f"{source}: {warning}.", {})
        return chosen

    def paste(self) -> None:
        self._window.notices.dismiss_faults()
        self.take_data(QApplication.clipboard().mimeData(), "The clipboard", opens_files=False)

    def take_data(self, data: QMimeData | None, source: str, opens_files: bool) -> None:
        """Text arrives as a ghost. Files open in tabs, or arrive as a ghost too."""
        urls, text = (data.urls(), data.text()) if data else ([], "")
        paths = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
        if paths and (opens_files or is_photo(paths[0])):
            for path in paths:
                self.open_source(path)
            return

        if not paths and not text.strip():
            self._window.notices.tell(f"{source} holds no text.")
            return

        def load(progress: Progress) -> list[ReadResult]:
            return _all_measured(read_file(paths[0], progress) if paths else read_pasted(text, source, progress))

        def loaded(found: list[ReadResult]) -> None:
            if (chosen := self._choose(found, source)) and chosen.pattern.population:
                self._window.placing.take(chosen.pattern, chosen.pattern)

        self._window.notices.watch("Reading…", self.worker.submit(load, loaded))

    def save(self, board: Tab, asks: bool = False, then: Callable[[], object] | None = None) -> None:
        """`then` is called once all of it is safely on disk."""
        path = board.path if board.path and not asks else self._ask_path(board, "Save")
        if not path:
            return

        def saved(version: object, losses: list[str]) -> None:
            if losses:
                return
            board.path, board.label = path, path.name
            board.simulation.send(lambda session: session.document.mark_saved(version))
            board.simulation.ask(lambda document: document.has_future_edits, finish)

        def finish(has_later_edits: bool) -> None:
            if has_later_edits:
                self._window.notices.ask("The file holds the generation shown, without the edits made after it.", {})
            elif then:
                then()

        self._write(board, path, saved)

    def export_pattern(self) -> None:
        board = self._window.board
        if path := self._ask_path(board, "Export Pattern"):
            self._write(board, path, lambda _version, _losses: None)

    def _ask_path(self, board: Tab, title: str) -> Path | None:
        is_huge = bool(board.frame and board.frame.population > 5_000_000)
        extension = lifepic.EXTENSION if board.has_picture else ".mc" if is_huge else ".rle"
        return ask_pattern_path(self._window, title, board.path or self.suggestion(board, extension))

    def suggestion(self, board: Tab, extension: str) -> Path:
        return Path(self._window.settings.folder or Path.home(), file_stem(board.title) + extension)

    def _write(self, board: Tab, path: Path, done: Callable[[object, list[str]], None]) -> None:
        window = self._window

        def write(state: tuple[Pattern, object]) -> None:
            def written(losses: list[str]) -> None:
                window.settings.note_recent(path)
                window.notices.dismiss_faults()
                if losses:
                    fullest = lifepic.EXTENSION if board.has_picture else "RLE"
                    window.notices.ask(
                        f"Wrote {path.name}, but {'; and '.join(losses)}. {fullest} holds everything.", {}
                    )
                else:
                    window.notices.tell(f"Saved {path}")
                done(state[1], losses)

            job = self.worker.submit(lambda progress: write_file(state[0], path, progress), written, must_finish=True)
            window.notices.watch(f"Saving {path.name}…", job)

        board.simulation.ask(lambda document: (document.pattern, document.shown_version), write)

    def quick_save(self) -> None:
        def write(pattern: Pattern) -> None:
            told = f"Quick-saved generation {pattern.generation:,}. L brings it back."
            self.worker.submit(
                lambda _: quick_save(pattern),
                lambda _: self._window.notices.tell(told),
                must_finish=True,
            )

        self._window.board.simulation.ask(lambda document: document.pattern, write)

    def quick_load(self) -> None:
        window, board = self._window, self._window.board

        def restore(pattern: Pattern) -> None:
            board.edit("Quick load", lambda _: pattern, restarts=True)
            if pattern.bounds and not pattern.bounds.overlap(board.camera.viewport.cells):
                window.viewing.fit(board)
            window.notices.tell(f"Loaded the quick save, generation {pattern.generation:,}.")

        # Going by way of the simulation keeps it behind a quick save that is still on its way.
        board.simulation.ask(lambda _: None, lambda _: self.worker.submit(lambda _: measured(quick_load()), restore))


def measured(pattern: Pattern) -> Pattern:
    """Population and bounds are kept once known, so a worker that asks spares the GUI thread the work."""
    _ = pattern.population, pattern.bounds
    return pattern


def _all_measured(found: list[ReadResult]) -> list[ReadResult]:
    for each in found:
        measured(each.pattern)
    return found
