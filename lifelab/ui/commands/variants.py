"""Three species, and Life on pictures."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lifelab.catalogue.sources import read_source
from lifelab.core import Bytes, Pattern, Photo, QuadTree, parse_rule
from lifelab.editor import edits
from lifelab.editor.history.document import Document
from lifelab.formats import photos
from lifelab.formats.writer import file_stem
from lifelab.ui.commands.files import measured
from lifelab.ui.dialogs.paths import ask_image_path
from lifelab.ui.dialogs.photo import ask_squares, ask_start_pattern

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

# A larger picture no longer runs at a pace that is a pleasure to watch.
_LONGEST_SIDE = 1024
LEAP = 5000


class Variants:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window

    def new_species_board(self) -> None:
        self._window.files.open_loaded(lambda: Pattern(rule=parse_rule("Three species")))

    def set_colour(self, colour: int) -> None:
        board = self._window.board
        board.colour = colour
        if board.view.ghost:
            board.show(ghost=replace(board.view.ghost, state=colour + 1))
        self._window.refresh()

    def choose_image(self) -> None:
        if path := ask_image_path(self._window, self._window.settings.folder):
            self._window.files.open_source(path)

    def open_image(self, path: Path, label: str = "", longest_side: int | None = _LONGEST_SIDE) -> None:
        window, label = self._window, label or path.name

        def tell(was_shrunk: bool) -> None:
            if was_shrunk:
                told = f"{label} was made smaller, to {_LONGEST_SIDE:,} pixels, so that it runs quickly."
                window.notices.tell(told, {"Open at full size": lambda: self.open_image(path, label, None)})

        self._open(lambda: photos.read_photo(path, longest_side), label, tell)

    def open_sample(self) -> None:
        self.open_image(photos.SAMPLE, "Sample picture")

    def open_squares(self) -> None:
        if size := ask_squares(self._window):
            self._open(lambda: (photos.colour_squares(*size), False), "Colour squares", lambda _: None)

    def _open(self, load: Callable[[], tuple[Bytes, bool]], label: str, then: Callable[[bool], object]) -> None:
        window, options = self._window, self._window.engine_options

        def build() -> tuple[Document, bool]:
            pixels, was_shrunk = load()
            return Document(Pattern.on_photo(Photo(pixels)), options=options), was_shrunk

        def opened(result: tuple[Document, bool]) -> None:
            window.tabs.open(result[0], label=label)
            then(result[1])

        window.notices.watch(f"Opening {label}…", window.files.worker.submit(lambda _: build(), opened))

    def treat(self, **changes: Any) -> None:
        self._window.board.edit("Change effect", edits.treat(**changes))

    def reseed(self, start: QuadTree | None = None, gesture: object = None, **changes: Any) -> None:
        """The picture goes back to how it began."""

        def restart(document: Document) -> None:
            first = replace(document.start, **document.description._asdict())
            treatment = replace(edits.photo_of(document.pattern).treatment, **changes)
            document.edit("Start cells", lambda _: edits.reseeded(first, treatment, start), gesture, restarts=True)

        self._window.board.simulation.send(lambda session: restart(session.document))

    def start_from_pattern(self) -> None:
        if name := ask_start_pattern(self._window):
            self._window.files.worker.submit(lambda _: read_source(name)[0].pattern.alive, self.reseed)

    def leap(self) -> None:
        self._window.board.simulation.send(lambda session: session.go_to(session.document.goal + LEAP))

    def make_pattern(self, dithers: bool) -> None:
        """Of the picture as it is now, in a tab of its own."""
        window, name = self._window, f"{file_stem(self._window.board.title)} in cells"

        def convert(photo: Photo) -> None:
            window.files.worker.submit(
                lambda _: measured(Pattern(photos.cells_of_photo(photo, dithers), name=name)), show
            )

        def show(pattern: Pattern) -> None:
            board = window.tabs.open(Document(pattern, options=window.engine_options))
            if dithers:
                # Its shading shows only where each cell has a pixel.
                board.look(board.camera.zoomed(board.camera.shrink))

        window.board.simulation.ask(lambda document: edits.photo_of(document.pattern), convert)
