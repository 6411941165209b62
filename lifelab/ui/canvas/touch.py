"""Fingers on the canvas: one acts as the mouse does, two pinch and pan."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPointF
from PySide6.QtGui import QEventPoint, QTouchEvent

if TYPE_CHECKING:
    from lifelab.ui.canvas.canvas import Canvas

# A finger may be the first of two, so it draws nothing until it has moved this far, or lifts.
_SLACK = 8
_SPREAD_PER_LEVEL = 1.25


class TouchInput:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._first: QPointF | None = None
        self._pinch: QLineF | None = None
        self._spread = 1.0

    def handle(self, event: QTouchEvent) -> None:
        canvas = self._canvas
        points = [point.position() for point in event.points()]
        down = [point.position() for point in event.points() if point.state() != QEventPoint.State.Released]
        if event.type() == QEvent.Type.TouchBegin:
            self._first, self._pinch = points[0], None
        if event.type() == QEvent.Type.TouchCancel:
            canvas.abandon_gesture()
        elif len(down) > 1:
            self._two_fingers(QLineF(down[0], down[1]))
        elif self._first is not None:
            has_ended = event.type() == QEvent.Type.TouchEnd
            if not canvas.gesture and (has_ended or QLineF(self._first, points[0]).length() > _SLACK):
                canvas.begin_gesture(self._first)
            if canvas.gesture:
                is_tap = QLineF(self._first, points[0]).length() <= _SLACK and has_ended
                (canvas.end_gesture if has_ended else canvas.hover)(self._first if is_tap else points[0])
        else:
            self._pinch = None

    def _two_fingers(self, fingers: QLineF) -> None:
        canvas, earlier = self._canvas, self._pinch
        self._first, self._pinch = None, fingers
        if earlier is None:
            canvas.abandon_gesture()
            self._spread = max(fingers.length(), 1)
            return
        levels = int(math.log(max(fingers.length(), 1) / self._spread, _SPREAD_PER_LEVEL))
        self._spread *= _SPREAD_PER_LEVEL**levels
        (x, y), anchor = canvas.pixel_at(earlier.center()), canvas.pixel_at(fingers.center())
        if board := canvas.board:
            board.look(board.camera.panned(x - anchor[0], y - anchor[1]).zoomed(levels, anchor))
