"""Keeps the canvas's labels, and the name of the object under the pointer, up to date."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.core import Pattern, Rect
from lifelab.editor.view.labels import LabelFinder, LabelMetrics, ObjectsInView, caption_of
from lifelab.ui.canvas.tools import Pointer

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow

# In a run, hovering alone looks only at this many cells round the pointer.
_HOVER_REACH = 48
_REST_MILLISECONDS = 30


class LabelController(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._canvas = window, window.canvas
        self._worker, self._finder = window.new_worker(), LabelFinder()
        self._looked_at: object = None
        self._is_thorough = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self.update)
        window.framed.connect(self.update)
        self._canvas.pointer_moved.connect(self.update)
        self._canvas.double_clicked.connect(self._select_object)

    def update(self) -> None:
        self._update_hover()
        canvas, board, has_labels = self._canvas, self._window.board, self._window.settings.labels
        frame = board.frame
        if (
            not frame
            or frame.treatment
            or not (has_labels or (canvas.pointer and not canvas.gesture and not board.view.ghost))
        ):
            return
        pattern, camera, is_running = frame.pattern.plain, frame.camera, frame.is_playing
        area = camera.viewport.cells
        if not has_labels and canvas.pointer and pattern.population > 2000:
            # Snapped, so that small moves of the pointer need no new look.
            x, y = (value // _HOVER_REACH * _HOVER_REACH for value in canvas.pointer.cell)
            area = Rect(x, y, _HOVER_REACH, _HOVER_REACH).grown(_HOVER_REACH // 2)
        key = (
            board,
            frame.revision,
            pattern.generation,
            area,
            camera.level,
            has_labels,
            is_running,
            canvas.marks.source,
        )
        # A thorough look gives way to a newer one; quick ones finish, or a run would never get any.
        if key == self._looked_at or self._rest.isActive() or not (self._worker.is_idle or self._is_thorough):
            return
        self._looked_at, self._is_thorough = key, not is_running
        metrics, ratio = canvas.fontMetrics(), canvas.devicePixelRatioF()
        label_metrics = (
            LabelMetrics(metrics.averageCharWidth() * ratio, round(metrics.height() * ratio), canvas.marks.source)
            if has_labels
            else None
        )

        def take(objects_in_view: ObjectsInView) -> None:
            if board is self._window.board:
                canvas.marks.objects_in_view = objects_in_view
                self._update_hover()
                canvas.viewport().update()
            self._rest.start()

        self._worker.replace(
            lambda progress: self._finder.look(pattern, area, camera, is_running, label_metrics, progress), take
        )

    def _update_hover(self) -> None:
        marks, pointer, frame = self._canvas.marks, self._canvas.pointer, self._window.board.frame
        hovered = None
        if pointer and frame and marks.objects_in_view and not (frame.treatment or self._window.board.guide.dots):
            thing = marks.objects_in_view.object_at(*pointer.cell, slack=int(3 / frame.camera.scale))
            hovered = (caption_of(thing, frame.rule, marks.source), thing.reach) if thing else None
        if hovered != marks.hovered:
            marks.hovered = hovered
            self._canvas.viewport().update()

    def _select_object(self, pointer: Pointer, first_click: object) -> None:
        """The first click of the two may have toggled a cell, which is taken back."""
        board = self._window.board
        camera = board.camera
        slack = int(3 / camera.scale)

        def look(pattern: Pattern) -> None:
            area = Rect(*pointer.cell, 1, 1).grown(2 * _HOVER_REACH + slack)
            self._looked_at, self._is_thorough = None, False
            self._worker.replace(
                lambda progress: self._finder.look(pattern, area, camera, False, None, progress).object_at(
                    *pointer.cell, slack
                ),
                select,
            )

        def select(thing: BoardObject | None) -> None:
            if thing:
                board.select(thing.reach)
                self._window.use_tool("select")

        board.simulation.send(lambda session: session.retract(first_click))
        board.simulation.ask(lambda document: document.pattern, look)
