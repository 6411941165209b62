"""The keyboard in place of the mouse: it moves the canvas's pointer by cells, and works the left button."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF

from lifelab.core import Rect

if TYPE_CHECKING:
    from lifelab.ui.canvas.canvas import Canvas


class KeyboardInput:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        # The keyboard, not the mouse, has put the pointer where it is.
        self.has_pointer = False

    def steer(self, dx: int, dy: int) -> QPointF | None:
        """Gives the pointer's new place, unless the mouse is dragging. At the canvas's edge the view moves instead."""
        canvas, board = self._canvas, self._canvas.board
        if not board or (canvas.gesture and not self.has_pointer):
            return None
        camera, view, pointer = board.camera, board.view, canvas.pointer
        x, y = view.cell if view.ghost else pointer.cell if pointer else camera.centre_cell
        cell = (x + (dx << camera.shrink), y + (dy << camera.shrink)) if pointer or view.ghost else (x, y)
        if not camera.whole_cells.contains(*cell):
            is_near = camera.whole_cells.grown(2 << camera.shrink).contains(*cell)
            moved = camera.panned(dx * camera.sample_size, dy * camera.sample_size)
            board.look(camera := moved if is_near else camera.centred_on(Rect(*cell, 1, 1)))
        self.has_pointer = True
        middle = (pixel + camera.sample_size // 2 + 0.5 for pixel in camera.pixel_of(*cell))
        position = QPointF(*middle) / canvas.devicePixelRatioF()
        canvas.hover(position)
        canvas.viewport().update()
        return position

    def click(self, holds: bool = False) -> None:
        """If it `holds`, the button stays down until the next time."""
        canvas = self._canvas
        was_down = canvas.gesture is not None
        if (position := self.steer(0, 0)) is None:
            return
        if not was_down:
            canvas.begin_gesture(position)
        if was_down or not holds:
            canvas.end_gesture(position)

    def let_go(self) -> None:
        """For when the mouse takes over, or another board is shown."""
        if self.has_pointer:
            self.has_pointer = False
            self._canvas.abandon_gesture()
            self._canvas.viewport().update()
