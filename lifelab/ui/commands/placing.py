"""The ghost: taking a pattern in hand, turning it, previewing its effect and placing it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF
from PySide6.QtGui import QMouseEvent

from lifelab.core import IDENTITY, LIFE, Board, Orientation, Pattern, PatternError, Rule
from lifelab.editor import edits
from lifelab.editor.errors import explain
from lifelab.editor.ghost import Ghost
from lifelab.editor.settings import MAX_PREVIEW_GENERATIONS
from lifelab.editor.view.preview import Outcome, Previewer
from lifelab.ui.canvas.canvas import has_shift
from lifelab.ui.canvas.tools import Pointer

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class Placing(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._canvas = window, window.canvas
        self.mode = "or"
        self.outcome: Outcome | None = None
        # Each pattern comes back in hand the way that it was last turned.
        self._poses: dict[object, Orientation] = {}
        self._key: object = None
        self._worker, self._previewer = window.new_worker(), Previewer()
        self._previewed: object = None
        self._fetcher = window.new_worker()
        self._canvas.pointer_moved.connect(self._follow_pointer)
        self._canvas.placed.connect(self.place)
        window.framed.connect(self.update_preview)

    @property
    def ghost(self) -> Ghost | None:
        return self._window.board.view.ghost

    def take(self, pattern: Pattern, key: object) -> None:
        window, board = self._window, self._window.board
        window.show_board()
        self._key = key
        bounds, seen = pattern.bounds, board.camera.whole_cells
        if bounds and (bounds.width > seen.width or bounds.height > seen.height):
            self._canvas.zoom(window.viewing.fitted(bounds.grown(4)).level - board.camera.level)
        pointer = self._canvas.pointer
        rule = self._adopt_rule(pattern.rule) or board.rule
        ghost = Ghost.of(pattern, rule, self._poses.get(key, IDENTITY), board.colour + 1)
        board.show(ghost=ghost, cell=pointer.cell if pointer else board.camera.centre_cell, outcome=None)
        if not pattern.rule.steps_like(rule):
            window.notices.tell(
                f"This pattern is meant for the rule {pattern.rule.notation}; the board runs {rule.notation}."
            )
        elif pattern.rule.suffix and not rule.suffix:
            window.notices.tell("This board has no colours. Double-click the pattern to open it with its own.")

    def _adopt_rule(self, rule: Rule) -> Rule | None:
        """An empty board takes on the rule of what is brought to it."""
        window, board = self._window, self._window.board
        wanted = rule if rule.grid.is_bounded else rule.on(board.rule.grid)
        is_plain = rule == LIFE or board.has_picture
        if wanted != board.rule and not is_plain and board.frame and not board.frame.population:
            window.editing.set_rule(wanted)
            window.notices.tell(f"The board now runs the pattern's rule, {wanted}.")
            return wanted
        return None

    def fetch(self, load: Callable[[], Pattern], key: object) -> None:
        """Take in hand a pattern that has to be read first."""
        self._fetcher.replace(lambda _: load(), lambda pattern: self.take(pattern, key))

    def carry(self, event: QMouseEvent) -> None:
        """A drag that began in a list. It is our own, so that the ghost shows and its keys work."""
        self._canvas.hover(self._on_canvas(event))

    def let_go(self, event: QMouseEvent) -> bool:
        """The end of such a drag; False if that is not on the canvas."""
        if (position := self._on_canvas(event)) is None:
            return False
        place = partial(self._canvas.drop_at, position, has_shift(event))
        if self._fetcher.is_idle:
            place()
        else:
            self._fetcher.submit(lambda _: None, lambda _: place())
        return True

    def _on_canvas(self, event: QMouseEvent) -> QPointF | None:
        canvas = self._canvas.viewport()
        position: QPointF = canvas.mapFromGlobal(event.globalPosition())
        return position if canvas.rect().contains(position.toPoint()) else None

    def drop(self) -> None:
        self._fetcher.cancel()
        self._window.board.show(ghost=None, outcome=None)
        self.update_preview()

    def turn(self, how: Orientation) -> None:
        if self.ghost:
            ghost = self.ghost.turned(how)
            self._poses[self._key] = ghost.orientation
            self._window.board.show(ghost=ghost)

    def step_phase(self, generations: int) -> None:
        if self.ghost:
            self._window.board.show(ghost=self.ghost.stepped(generations))

    def nudge(self, dx: int, dy: int) -> None:
        board = self._window.board
        board.show(cell=(board.view.cell[0] + dx, board.view.cell[1] + dy))

    def cycle_mode(self) -> None:
        modes = list(edits.PASTE_MODES)
        self.mode = modes[(modes.index(self.mode) + 1) % len(modes)]
        self._window.notices.tell(f"Paste mode {self.mode}: {edits.PASTE_MODES[self.mode]}.")
        self.update_preview()

    def scale_preview(self, factor: float) -> None:
        settings = self._window.settings
        settings.preview_generations = max(
            1, min(round(settings.preview_generations * factor), MAX_PREVIEW_GENERATIONS)
        )
        self._window.notices.tell(f"The outcome preview looks {settings.preview_generations:,} generations on.")
        self.update_preview()

    def place(self, pointer: Pointer | None = None) -> None:
        """Where the ghost is shown."""
        board, ghost, mode = self._window.board, self.ghost, self.mode
        if not ghost:
            return
        cell = board.view.cell

        def change(pattern: Pattern) -> Pattern:
            try:
                return edits.paste(ghost.at(cell), mode)(pattern)
            except PatternError as error:
                raise PatternError(f"the pattern cannot go there: {error.cause}") from None

        board.edit(f"Place {ghost.source.name}", change)
        if not (pointer and pointer.has_shift):
            self.drop()

    def _follow_pointer(self) -> None:
        if self.ghost and self._canvas.pointer:
            self._window.board.show(cell=self._canvas.pointer.cell)
            self.update_preview()

    def update_preview(self) -> None:
        board, settings, ghost = self._window.board, self._window.settings, self.ghost
        frame = board.frame
        if not (ghost and frame and settings.preview and frame.population and not frame.treatment):
            if self._previewed:
                self._worker.cancel()
                self._previewed = None
                self._show(None)
            return
        pattern, cell, mode, generations = (
            frame.pattern,
            board.view.cell,
            self.mode,
            settings.preview_generations,
        )
        aim = (board, ghost, cell, mode, generations)
        key = (aim, frame.revision, pattern.generation)
        # When only the board has moved on, the preview under way is left to finish.
        if key == self._previewed or (
            not self._worker.is_idle
            and frame.is_playing
            and isinstance(self._previewed, tuple)
            and self._previewed[0] == aim
        ):
            return
        self._previewed = key
        self._worker.cancel()
        self._worker.submit(
            lambda progress: self._previewer.outcome(pattern, ghost, cell, mode, generations, progress),
            self._show,
            lambda error: self._show(None, explain(error)),
        )

    def _show(self, outcome: Outcome | None, remark: str = "") -> None:
        self.outcome = outcome
        self._canvas.marks.outcome = outcome.sentence if outcome else remark
        self._window.board.show(outcome=Board.of(outcome.board) if outcome else None)
