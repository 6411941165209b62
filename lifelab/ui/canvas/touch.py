"""Fingers on the canvas: one acts as the mouse does, two pinch and pan."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QLineF, QPointF
from PySide6.QtGui import QEventPoint, QTouchEvent

from lifelab.editor.pointer import Pixel
from lifelab.editor.workspace import Workspace

# A finger may be the first of two, so it draws nothing until it has moved this far, or lifts.
_SLACK_PIXELS = 8
_SPREAD_PER_LEVEL = 1.25


class TouchInput:
    def __init__(self, workspace: Workspace, pixel_at: Callable[[QPointF], Pixel]) -> None:
        self._workspace = workspace
        self._pixel_at = pixel_at
        self._first: QPointF | None = None
        self._pinch: QLineF | None = None
        self._spread = 1.0

    def handle(self, event: QTouchEvent) -> None:
        workspace = self._workspace
        pointer = self._workspace.input
        points = [point.position() for point in event.points()]
        down = [point.position() for point in event.points() if point.state() != QEventPoint.State.Released]
        if event.type() == QEvent.Type.TouchBegin:
            self._first = points[0]
            self._pinch = None
        if event.type() == QEvent.Type.TouchCancel:
            workspace.abandon_gesture()
        elif len(down) > 1:
            self._two_fingers(QLineF(down[0], down[1]))
        elif self._first is not None:
            has_ended = event.type() == QEvent.Type.TouchEnd
            if not workspace.gesture and (has_ended or QLineF(self._first, points[0]).length() > _SLACK_PIXELS):
                pointer.press(self._pixel_at(self._first))
            if workspace.gesture:
                is_tap = QLineF(self._first, points[0]).length() <= _SLACK_PIXELS and has_ended
                pixel = self._pixel_at(self._first if is_tap else points[0])
                if has_ended:
                    pointer.release(pixel)
                else:
                    pointer.hover(pixel)
        else:
            self._pinch = None

    def _two_fingers(self, fingers: QLineF) -> None:
        workspace = self._workspace
        earlier = self._pinch
        self._first = None
        self._pinch = fingers
        if earlier is None:
            workspace.abandon_gesture()
            self._spread = max(fingers.length(), 1)
            return
        levels = int(math.log(max(fingers.length(), 1) / self._spread, _SPREAD_PER_LEVEL))
        self._spread *= _SPREAD_PER_LEVEL**levels
        x, y = self._pixel_at(earlier.center())
        anchor = self._pixel_at(fingers.center())
        workspace.tab.look(workspace.tab.camera.panned(x - anchor[0], y - anchor[1]).zoomed(levels, anchor))
