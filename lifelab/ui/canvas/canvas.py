"""The widget that shows the current board's frames and turns the mouse into gestures."""

from __future__ import annotations

from dataclasses import dataclass, field

import pyqtgraph
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPainter, QResizeEvent, QTouchEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsView

from lifelab.core import Rect
from lifelab.editor.settings import Settings
from lifelab.editor.tab import Tab
from lifelab.editor.view.labels import ObjectsInView
from lifelab.render.palette import colour_table
from lifelab.ui.canvas.keyboard import KeyboardInput
from lifelab.ui.canvas.overlays import Overlays
from lifelab.ui.canvas.tools import TOOLS, PanTool, PlaceTool, Pointer, Tool
from lifelab.ui.canvas.touch import TouchInput

_WHEEL_NOTCH = 120
_EMPTY_HINT = "Draw some cells, drag a pattern here from the library, or press R for a random soup. Space runs it."


@dataclass
class Marks:
    """What other parts of the window want shown on the canvas."""

    objects_in_view: ObjectsInView | None = None
    hovered: tuple[str, Rect] | None = None
    outcome: str = ""
    # The gun or puffer whose working parts the active regions are, if the classifier has found one.
    source: str = ""
    highlights: list[Rect] = field(default_factory=list)
    current: Rect | None = None


class Canvas(pyqtgraph.GraphicsView):  # type: ignore[misc]
    pointer_moved = Signal()
    placed = Signal(object)
    double_clicked = Signal(object, object)
    remarked = Signal(str)

    def __init__(self, settings: Settings) -> None:
        self.board: Tab | None = None
        super().__init__()
        self.settings, self.marks = settings, Marks()
        self.tool, self.stroke_mode = "draw", "toggle"
        self.pointer: Pointer | None = None
        self.gesture: Tool | None = None
        self._last_gesture: Tool | None = None
        self._position: QPointF | None = None
        self._button = Qt.MouseButton.NoButton
        self._wheel = 0.0
        self._touch = TouchInput(self)
        self.keyboard = KeyboardInput(self)
        self._shown: object = None
        self._image = pyqtgraph.ImageItem(axisOrder="row-major")
        self.addItem(self._image)
        self.setAccessibleName("Canvas")
        self.setAcceptDrops(False)
        self.setMinimumSize(200, 120)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.viewport().setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)

    @property
    def tool_in_force(self) -> type[Tool]:
        return PlaceTool if self.board and self.board.view.ghost else TOOLS[self.tool]

    def show_board(self, board: Tab) -> None:
        self.abandon_gesture()
        self.keyboard.let_go()
        self.board, self.marks = board, Marks()
        self.fit_camera_to_widget()
        self.show_frame()

    def fit_camera_to_widget(self) -> None:
        size = self.pixel_at(QPointF(self.viewport().width(), self.viewport().height()))
        if self.board and ((camera := self.board.camera.resized(*size)) != self.board.camera or not self.board.frame):
            area = self.board.area_to_fit
            self.board.show(
                camera=camera.fitted(area, self.devicePixelRatioF() * self.board.closeness) if area else camera
            )

    def show_frame(self) -> None:
        frame = self.board.frame if self.board else None
        self._image.setVisible(frame is not None)
        if frame:
            theme, ratio = frame.theme, self.devicePixelRatioF()
            if frame.image is not self._shown:
                self._shown = frame.image
                self._image.setImage(frame.image, autoLevels=False, lut=colour_table(theme))
            if self.backgroundBrush().color().name() != theme.background:
                self.setBackground(theme.background)
            self._image.setRect(
                QRectF(*(value / ratio for value in frame.camera.pixels_of(frame.camera.viewport.cells)))
            )
            # The camera may have moved under a resting pointer.
            if self._position is not None and not self.gesture:
                self._point_at(self._position)
        is_movable = (
            self.tool == "select"
            and self.pointer
            and self.board
            and self.board.selection
            and self.board.selection.contains(*self.pointer.cell)
        )
        cursor = Qt.CursorShape.SizeAllCursor if is_movable else self.tool_in_force.cursor
        if self.viewport().cursor().shape() != cursor:
            self.viewport().setCursor(cursor)
        self.viewport().update()

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:
        board, marks = self.board, self.marks
        if not board or not (frame := board.frame):
            return
        painter.setFont(self.font())
        overlays = Overlays(painter, frame, self.devicePixelRatioF())
        if self.settings.grid:
            overlays.grid()
        overlays.edge()
        overlays.fates()
        overlays.guide(board.guide)
        overlays.axes(board.symmetry)
        if self.settings.labels and marks.objects_in_view and not frame.treatment:
            overlays.labels(marks.objects_in_view.labels, frame.generation - marks.objects_in_view.pattern.generation)
        overlays.highlights(marks.highlights, marks.current)
        overlays.selection(board.selection)
        overlays.ghost()
        overlays.sketch(self.gesture.sketch if self.gesture else ())
        if self.keyboard.has_pointer and self.pointer and not frame.ghost:
            overlays.cursor(self.pointer.cell)
        if self.settings.legend:
            overlays.legend()
        if frame.ghost and marks.outcome:
            overlays.caption(marks.outcome, frame.ghost.area.grown(2))
        elif marks.hovered and not self.gesture and not frame.ghost:
            overlays.caption(*marks.hovered)
        elif not frame.population and not frame.ghost and not (frame.undo_label or board.selection or frame.treatment):
            overlays.caption(_EMPTY_HINT, None)

    def pixel_at(self, position: QPointF) -> tuple[int, int]:
        ratio = self.devicePixelRatioF()
        return int(position.x() * ratio // 1), int(position.y() * ratio // 1)

    def _point_at(self, position: QPointF, has_shift: bool = False) -> Pointer:
        assert self.board
        pixel = self.pixel_at(position)
        before, self._position = self.pointer, position
        self.pointer = pointer = Pointer(pixel, self.board.camera.cell_at(*pixel), has_shift)
        if not before or before.cell != pointer.cell:
            self.pointer_moved.emit()
        return pointer

    def hover(self, position: QPointF | None) -> None:
        if position is None:
            self.pointer = self._position = None
            self.pointer_moved.emit()
        elif self.board:
            pointer = self._point_at(position)
            if self.gesture:
                self.gesture.move(pointer)
                self.viewport().update()

    def begin_gesture(self, position: QPointF, tool: type[Tool] | None = None, has_shift: bool = False) -> None:
        if self.board:
            self.setFocus()
            self.board.area_to_fit = None
            self.gesture = (tool or self.tool_in_force)(self, self.board, self._point_at(position, has_shift))
            self.viewport().update()

    def end_gesture(self, position: QPointF, has_shift: bool = False) -> None:
        self._last_gesture, self.gesture = self.gesture, None
        if self._last_gesture:
            self._last_gesture.release(self._point_at(position, has_shift))
            self.viewport().update()

    def drop_at(self, position: QPointF, has_shift: bool) -> None:
        """The end of a drag that began in the library."""
        self.placed.emit(self._point_at(position, has_shift))

    def abandon_gesture(self) -> None:
        if self.gesture:
            self.gesture.abandon()
            self.gesture = None
            self.viewport().update()

    def zoom(self, levels: int) -> None:
        """At the pointer, or at the middle if it is elsewhere or the camera follows the pattern."""
        if self.board:
            anchor = self.pointer.pixel if self.pointer and not self.board.view.follows else None
            self.board.area_to_fit = None
            self.board.show(camera=self.board.camera.zoomed(levels, anchor))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.keyboard.let_go()
        if not self.gesture:
            self._button = event.button()
            self.begin_gesture(
                event.position(),
                None if self._button == Qt.MouseButton.LeftButton else PanTool,
                has_shift(event),
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.keyboard.let_go()
        self.hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self.end_gesture(event.position(), has_shift(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        first = self._last_gesture
        is_plain = event.button() == Qt.MouseButton.LeftButton and self.stroke_mode == "toggle" and not has_shift(event)
        if self.board and first and is_plain and not isinstance(first, PlaceTool) and not self.board.view.ghost:
            pointer = self._point_at(event.position())
            # Two quick clicks on neighbouring cells are drawing.
            if pointer.cell == first.start.cell or self.board.camera.sample_size < 3:
                self.double_clicked.emit(pointer, first)
                return
        if not isinstance(first, PlaceTool) or (self.board and self.board.view.ghost):
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turn_wheel(event.angleDelta().y(), event.position())

    def _turn_wheel(self, amount: float, position: QPointF) -> None:
        self._wheel += amount
        if self.board and (levels := int(self._wheel / _WHEEL_NOTCH)):
            self._wheel -= levels * _WHEEL_NOTCH
            self._point_at(position)
            self.zoom(levels)

    def leaveEvent(self, _event: QEvent) -> None:
        if not self.gesture:
            self.hover(None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.fit_camera_to_widget()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QTouchEvent):
            if event.device().type() == event.device().DeviceType.TouchPad:
                return False
            self._touch.handle(event)
            event.accept()
            return True
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._turn_wheel(event.value() * 5 * _WHEEL_NOTCH, event.position())
            return True
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.fit_camera_to_widget()
        return bool(super().viewportEvent(event))


def has_shift(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
