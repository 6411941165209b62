"""The camera, and how the board and the window look."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from lifelab.core import Rect
from lifelab.editor.history.document import Document
from lifelab.editor.tab import Tab
from lifelab.editor.view.camera import Camera
from lifelab.editor.view.frames import LEAST_CELL_FOR_NEIGHBOURS
from lifelab.render.themes import Theme, theme_named
from lifelab.ui.dialogs.forms import edit_preferences

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

_PAN_SHARE = 10


def extent_of(document: Document) -> Rect | None:
    """What Fit shows: a bounded board whole, unless it is vast beside its cells."""
    bounds, grid = document.engine.bounds, document.rule.grid
    if grid.is_finite and (not bounds or max(grid.width, grid.height) < max(600, 8 * max(bounds[2:]))):
        return grid.limits(Rect(0, 0, 1, 1))
    return bounds


class Viewing:
    def __init__(self, window: MainWindow) -> None:
        self._window = window

    @property
    def theme(self) -> Theme:
        return theme_named(self._window.settings.theme, self._window.appearance.is_dark)

    def fitted(self, area: Rect | None) -> Camera:
        return self._window.board.camera.fitted(area, self._window.devicePixelRatioF())

    def fit(self, board: Tab | None = None) -> None:
        chosen = board or self._window.board
        chosen.area_to_fit = None
        ratio = self._window.devicePixelRatioF()
        chosen.simulation.ask(extent_of, lambda area: chosen.show(camera=chosen.camera.fitted(area, ratio)))

    def fit_selection(self) -> None:
        if area := self._window.board.selection:
            self._window.board.look(self.fitted(area))

    def pan(self, dx: int, dy: int) -> None:
        """With a ghost in hand and no mouse on the canvas, the ghost comes along."""
        board = self._window.board
        camera = board.camera
        stride = max(1, min(camera.width, camera.height) // _PAN_SHARE // camera.sample_size)
        board.look(camera.panned(dx * stride * camera.sample_size, dy * stride * camera.sample_size))
        if board.view.ghost and not self._window.canvas.pointer:
            self._window.placing.nudge(dx * stride << camera.shrink, dy * stride << camera.shrink)

    def toggle_follow(self) -> None:
        board = self._window.board
        board.show(follows=not board.view.follows)

    def toggle_neighbours(self) -> None:
        board = self._window.board
        board.show(shows_neighbours=not board.view.shows_neighbours)
        if board.view.shows_neighbours:
            self._window.canvas.zoom(board.camera.levels_short_of(LEAST_CELL_FOR_NEIGHBOURS))

    def toggle(self, setting: str) -> None:
        self.set(setting, not getattr(self._window.settings, setting))

    def set(self, setting: str, value: object) -> None:
        setattr(self._window.settings, setting, value)
        if setting == "appearance":
            self._window.apply_appearance()
        self.apply(self._window.board)

    def apply(self, board: Tab) -> None:
        board.show(theme=self.theme, trails=self._window.settings.trails)

    def toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def edit_preferences(self) -> None:
        settings = self._window.settings
        budget = settings.memory_megabytes
        if edit_preferences(self._window, settings) and budget != settings.memory_megabytes:
            self._window.running.apply_memory_budget()
        self.apply(self._window.board)

    def escape(self) -> None:
        """Undo the innermost mode."""
        window, board = self._window, self._window.board
        if window.is_at_home:
            window.show_board()
        elif window.canvas.gesture and not board.view.ghost:
            window.canvas.abandon_gesture()
        elif board.view.ghost:
            window.placing.drop()
        elif board.frame and board.frame.journey:
            board.simulation.session.interrupt()
        elif window.notices.dismiss_faults():
            pass
        elif board.selection:
            board.select(None)
        elif window.canvas.marks.highlights:
            window.classifier.objects.clear_highlights()
        elif window.isFullScreen():
            self.toggle_full_screen()
        else:
            window.show_home()
