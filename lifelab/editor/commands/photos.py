"""Life on a photograph."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from lifelab.catalogue.sources import read_source
from lifelab.core import Bytes, Pattern, Photo, QuadTree
from lifelab.editor import edits
from lifelab.editor.history.document import Document, measured
from lifelab.editor.state import EditorState
from lifelab.formats.photos import SAMPLE, cells_of_photo, colour_squares, read_photo
from lifelab.formats.writer import file_stem

# A larger picture no longer runs at a pace that is a pleasure to watch.
_LONGEST_SIDE_PIXELS = 1024
LEAP_GENERATIONS = 5000


class PhotoCommands:
    def __init__(self, editor: EditorState) -> None:
        self._editor = editor

    def open(self, path: Path, label: str = "", longest_side: int | None = _LONGEST_SIDE_PIXELS) -> None:
        editor = self._editor
        label = label or path.name

        def tell(was_shrunk: bool) -> None:
            editor.tab.source = str(path)
            if was_shrunk:
                message = f"{label} was made smaller, to {_LONGEST_SIDE_PIXELS:,} pixels, so that it runs quickly."
                editor.notices.tell(message, {"Open at full size": lambda: self.open(path, label, None)})

        self._open(lambda: read_photo(path, longest_side), label, tell)

    def open_sample(self) -> None:
        self.open(SAMPLE, "Sample picture")

    def open_squares(self, across: int, side: int) -> None:
        self._open(lambda: (colour_squares(across, side), False), "Colour squares", lambda _: None)

    def _open(self, load: Callable[[], tuple[Bytes, bool]], label: str, then: Callable[[bool], object]) -> None:
        editor = self._editor
        options = self._editor.engine_options

        def build() -> tuple[Document, bool]:
            pixels, was_shrunk = load()
            return Document(Pattern.on_photo(Photo(pixels)), options=options), was_shrunk

        def opened(result: tuple[Document, bool]) -> None:
            document, was_shrunk = result
            editor.open(document, label=label)
            then(was_shrunk)

        editor.notices.watch(f"Opening {label}…", editor.file_worker.submit(lambda _: build(), opened))

    def change_settings(self, **changes: Any) -> None:
        self._editor.tab.edit("Change effect", edits.change_photo_settings(**changes))

    def reseed(self, start: QuadTree | None = None, gesture: object = None, **changes: Any) -> None:
        """Start the cells afresh, on the photograph as it began."""

        def restart(document: Document) -> None:
            first = replace(document.start, **document.description._asdict())
            settings = replace(edits.photo_of(document.pattern).settings, **changes)
            document.edit("Start cells", lambda _: edits.reseeded(first, settings, start), gesture, restarts=True)

        self._editor.tab.send(lambda playback: restart(playback.document))

    def start_from_pattern(self, name: str) -> None:
        self._editor.file_worker.submit(lambda _: read_source(name)[0].pattern.alive, self.reseed)

    def leap(self) -> None:
        self._editor.tab.send(lambda playback: playback.go_to(playback.document.goal + LEAP_GENERATIONS))

    def make_pattern(self, dithers: bool) -> None:
        """Turn the photograph, as it is now, into a pattern in a tab of its own."""
        editor = self._editor
        name = f"{file_stem(self._editor.tab.title)} in cells"

        def convert(photo: Photo) -> None:
            editor.file_worker.submit(lambda _: measured(Pattern(cells_of_photo(photo, dithers), name=name)), show)

        def show(pattern: Pattern) -> None:
            tab = editor.open_unsaved(pattern)
            if dithers:
                # Dithered shading shows only where each cell has a pixel.
                tab.look(tab.camera.zoomed(tab.camera.shrink))

        editor.tab.ask(lambda document: edits.photo_of(document.pattern), convert)
