"""The widget that shows the current tab's frames, and passes the mouse to the workspace's pointer."""

import pyqtgraph
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsView, QWidget

from lifelab.core import Rect
from lifelab.editor.keys import KeyNames
from lifelab.editor.pointer import Pixel
from lifelab.editor.runtime.events import Event
from lifelab.editor.tools import NoteTool, PanTool, PlaceTool, SelectTool, span
from lifelab.editor.view.camera import oversampling
from lifelab.editor.view.frames import Frame
from lifelab.editor.workspace import Workspace
from lifelab.render.palette import colour_table
from lifelab.ui.canvas.focus_ring import draw_focus_ring
from lifelab.ui.canvas.overlays import Overlays
from lifelab.ui.canvas.touch import TouchInput
from lifelab.ui.controls import letter_width
from lifelab.ui.keys import is_text_field

# Qt's units for one notch of the wheel.
_WHEEL_NOTCH = 120
_CLICK_PIXELS = 5


class Canvas(pyqtgraph.GraphicsView):  # type: ignore[misc]
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._input = workspace.input
        # Camera pixels to one of Qt's.
        self.ratio = 1.0
        super().__init__()
        self.menu_wanted = Event[QPoint]()
        self.got_focus = Event[()]()
        self._button = Qt.MouseButton.NoButton
        self._wheel = 0.0
        self._touch = TouchInput(workspace, self.pixel_at)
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
        workspace.frame_changed.connect(self._show_frame)
        workspace.overlay_changed.connect(self.viewport().update)
        workspace.labels.hover_changed.connect(self.viewport().update)
        workspace.labels.measure_font = self._measure_font

    @property
    def has_keyboard(self) -> bool:
        """Whether the window's focus is on the board, so that bare keys act."""
        return self.window().focusWidget() is (self.focusProxy() or self)

    def make_way_for(self, stand_in: QWidget | None) -> None:
        """Hide, and let that widget be the board for the keyboard; with None, come back."""
        if self.isHidden() == bool(stand_in):
            return
        had_keyboard = self.has_keyboard
        self.setFocusProxy(stand_in)
        self.setHidden(bool(stand_in))
        if had_keyboard:
            self.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()
        self.got_focus.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()

    def _measure_font(self) -> tuple[int, int]:
        return letter_width(self), self.fontMetrics().height()

    def _report_size(self) -> None:
        self.ratio = self._wanted_ratio()
        self._workspace.resize_canvas(
            self.pixel_at(QPointF(*self.viewport().size().toTuple())), self.devicePixelRatioF()
        )

    def _wanted_ratio(self) -> float:
        tab = self._workspace.tab
        ratio = self.devicePixelRatioF()
        view = self.viewport()
        if not tab.has_photo:
            return ratio
        grid = tab.rule.grid
        return ratio * oversampling((view.width() * ratio, view.height() * ratio), (grid.width, grid.height))

    def _show_frame(self) -> None:
        tab = self._workspace.tab
        pointer = self._workspace.pointer
        self._image.setVisible(tab.frame is not None)
        if self.ratio != self._wanted_ratio():
            self._report_size()
        if frame := tab.frame:
            theme = frame.theme
            ratio = self.ratio
            self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, tab.has_photo and frame.camera.scale < 4)
            if frame.image is not self._shown:
                self._shown = frame.image
                self._image.setImage(frame.image, autoLevels=False, lut=colour_table(theme))
            if self.backgroundBrush().color().name() != theme.background:
                self.setBackground(theme.background)
            self._image.setRect(
                QRectF(*(value / ratio for value in frame.camera.pixels_of(frame.camera.viewport.cells)))
            )
        is_movable = issubclass(self._input.tool, SelectTool) and pointer and tab.is_selected(pointer.cell)
        cursor = Qt.CursorShape.SizeAllCursor if is_movable else Qt.CursorShape[f"{self._input.tool.cursor}Cursor"]
        if self.viewport().cursor().shape() != cursor:
            self.viewport().setCursor(cursor)
        self.viewport().update()

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:
        workspace = self._workspace
        tab = workspace.tab
        shown = workspace.overlay
        settings = workspace.settings
        gesture = workspace.gesture
        if not (frame := tab.frame):
            return
        painter.setFont(self.font())
        overlays = Overlays(painter, frame, self.ratio)
        if settings.grid:
            overlays.grid()
        overlays.edge()
        overlays.neighbours()
        overlays.guide(tab.guide)
        overlays.axes(tab.symmetry)
        overlays.lanes(shown.circuit)
        if settings.labels and shown.objects_in_view and not frame.has_photo:
            overlays.labels(shown.objects_in_view.labels, frame.generation - shown.objects_in_view.pattern.generation)
        overlays.notes(frame.pattern.board.notes)
        overlays.notes([gesture.note] if gesture and gesture.note else (), are_in_hand=True)
        overlays.highlights(shown.highlights, shown.current)
        overlays.highlights([shown.fault] if shown.fault else [], shown.fault)
        overlays.matches(shown.matches, shown.current_match)
        overlays.selection(tab.area)
        overlays.path(gesture.path if gesture else [])
        overlays.path(list(shown.slide.guide) if shown.slide else [])
        overlays.proposal()
        overlays.ghost()
        overlays.sketch(gesture.sketch if gesture else ())
        if self._input.is_steered and workspace.pointer and not frame.ghost:
            overlays.cursor(workspace.pointer.cell)
        self._draw_hints(overlays, frame)
        if self.hasFocus() and not self.window().isFullScreen():
            draw_focus_ring(painter, self.viewport().rect())

    def _draw_hints(self, overlays: Overlays, frame: Frame) -> None:
        workspace = self._workspace
        tab = workspace.tab
        hovered = workspace.overlay.hovered
        if frame.view.proposal or frame.ghost:
            return
        if hovered and not workspace.gesture and not self.window().isFullScreen():
            overlays.hover(hovered[1])
        elif not tab.board and not (frame.undo_label or tab.selection or frame.has_photo):
            overlays.hint(empty_board_hint(workspace.key_names))

    def pixel_at(self, position: QPointF) -> Pixel:
        return int(position.x() * self.ratio // 1), int(position.y() * self.ratio // 1)

    def selection_box(self) -> Rect | None:
        """The widget's pixels that the selection is drawn on, also while it is dragged."""
        tab = self._workspace.tab
        frame = tab.frame
        if not (frame and (area := tab.selection)):
            return None
        if frame.view.lifted:
            area = area.shifted(*frame.view.cell)
        pixels = frame.camera.pixels_of(area)
        box = QRectF(*(value / self.ratio for value in pixels)).toAlignedRect()
        return Rect(box.x(), box.y(), box.width(), box.height())

    def carry(self, event: QMouseEvent) -> Pixel | None:
        """Follow a drag that began in a list. It is not Qt's kind of drag, so the ghost shows and its keys work."""
        position = self.viewport().mapFromGlobal(event.globalPosition())
        pixel = self.pixel_at(position) if self.viewport().rect().contains(position.toPoint()) else None
        self._note_modifiers(event)
        self._input.hover(pixel)
        if pixel:
            self.setFocus()
        return pixel

    def let_go(self, event: QMouseEvent) -> bool:
        """End such a drag, and place the ghost; False if that is not on the canvas."""
        if pixel := self.carry(event):
            self._workspace.ghost.place_when_fetched(keeps=_has_shift(event))
        return bool(pixel)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._input.stop_steering()
        self._note_modifiers(event)
        if not self._workspace.gesture:
            self._button = event.button()
            tool = None if self._button == Qt.MouseButton.LeftButton else PanTool
            self._input.press(self.pixel_at(event.position()), tool, _has_shift(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._input.stop_steering()
        self._note_modifiers(event)
        self._input.hover(self.pixel_at(event.position()), _has_shift(event))
        view = self._workspace.tab.view
        if (view.ghost or view.proposal) and not is_text_field(self.window().focusWidget()):
            # What was chosen in a list has arrived, so the keys that turn and place it must work.
            self.setFocus()

    def _note_modifiers(self, event: QMouseEvent) -> None:
        self._workspace.circuits.set_free(bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            gesture = self._workspace.gesture
            pixel = self.pixel_at(event.position())
            self._input.release(pixel, _has_shift(event))
            # A right drag pans, so the menu waits for a release near the press.
            is_click = gesture and span(pixel, gesture.start.pixel) < _CLICK_PIXELS
            if is_click and self._button == Qt.MouseButton.RightButton:
                self.menu_wanted.emit(event.globalPosition().toPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self._input.set_shift(True)
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self._input.set_shift(False)
        super().keyReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_wanted.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        first = self._input.last_gesture
        tab = self._workspace.tab
        is_plain = event.button() == Qt.MouseButton.LeftButton and self._input.stroke_mode == "toggle"
        if first and is_plain and not isinstance(first, PlaceTool | NoteTool) and not tab.view.ghost:
            pointer = self._input.point_at(self.pixel_at(event.position()), _has_shift(event))
            # Two quick clicks on neighbouring cells are drawing.
            if pointer.cell == first.start.cell or tab.camera.sample_size < 3:
                self._workspace.labels.select_object(pointer, first)
                return
        if not isinstance(first, PlaceTool) or tab.view.ghost:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turn_wheel(event.angleDelta().y(), event.position())

    def _turn_wheel(self, amount: float, position: QPointF) -> None:
        self._wheel += amount
        if levels := int(self._wheel / _WHEEL_NOTCH):
            self._wheel -= levels * _WHEEL_NOTCH
            self._input.point_at(self.pixel_at(position))
            self._workspace.view.zoom(levels)

    def leaveEvent(self, _event: QEvent) -> None:
        if not self._workspace.gesture:
            self._input.hover(None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._report_size()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QTouchEvent):
            if event.device().type() == event.device().DeviceType.TouchPad:
                return False
            self.setFocus()
            self._touch.handle(event)
            event.accept()
            return True
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._turn_wheel(event.value() * 5 * _WHEEL_NOTCH, event.position())
            return True
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._report_size()
        return bool(super().viewportEvent(event))


def _has_shift(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


def empty_board_hint(keys: KeyNames) -> str:
    soup = keys.phrase("random", "press {} for a random soup") or "choose Edit > Random Soup"
    return f"Draw some cells, drag a pattern here from the library, or {soup}." + keys.phrase("play", " {} runs it.")
