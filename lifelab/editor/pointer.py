"""The pointer on the canvas, as the mouse, a finger or the keyboard moves it. Places are in device pixels."""

from lifelab.core import Cell, Rect
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.sliding import SlidingCommands
from lifelab.editor.runtime.events import Event
from lifelab.editor.state import EditorState
from lifelab.editor.tools import TOOLS, PlaceTool, Pointer, SelectTool, Tool

Pixel = tuple[int, int]


class PointerInput:
    """Turns presses, moves and releases into the gestures of the tool in force."""

    def __init__(self, editor: EditorState, ghost: GhostCommands, sliding: SlidingCommands) -> None:
        self._editor = editor
        self._ghost = ghost
        self._sliding = sliding
        self.moved = Event[()]()
        self.stroke_mode = "toggle"
        self.last_gesture: Tool | None = None
        # Whether the keyboard, and not the mouse, has put the pointer where it is.
        self.is_steered = False
        editor.tab_switched.connect(self.stop_steering)
        editor.frame_changed.connect(self._follow_camera)

    @property
    def tool(self) -> type[Tool]:
        return PlaceTool if self._editor.tab.view.ghost else TOOLS[self._editor.tool]

    def point_at(self, pixel: Pixel, has_shift: bool = False) -> Pointer:
        editor = self._editor
        before = self._editor.pointer
        editor.pointer = pointer = Pointer(pixel, editor.tab.camera.cell_at(*pixel), has_shift, self.stroke_mode)
        if not before or before.cell != pointer.cell:
            self._ghost.move_to(pointer.cell)
            self.moved.emit()
        return pointer

    def _follow_camera(self) -> None:
        if self._editor.pointer and not self._editor.gesture:
            self.point_at(self._editor.pointer.pixel)

    def hover(self, pixel: Pixel | None, has_shift: bool = False) -> None:
        """Move the pointer, or with None take it off the canvas."""
        if pixel is None:
            self._editor.pointer = None
            self.moved.emit()
            return
        pointer = self.point_at(pixel, has_shift)
        if self._editor.gesture:
            self._editor.gesture.move(pointer)
            self._editor.overlay_changed.emit()

    def set_shift(self, has_shift: bool) -> None:
        """Shift has gone down or up while the mouse rests. The keyboard needs it to steer, so then it locks nothing."""
        if self._editor.gesture and self._editor.pointer and not self.is_steered:
            self.hover(self._editor.pointer.pixel, has_shift)

    def press(self, pixel: Pixel, tool: type[Tool] | None = None, has_shift: bool = False) -> None:
        self._editor.tab.area_to_fit = None
        self._editor.gesture = gesture = (tool or self.tool)(self._editor.tab, self.point_at(pixel, has_shift))
        if isinstance(gesture, SelectTool) and gesture.drag:
            gesture.drag = self._sliding.drag_of_selection()
        self._editor.overlay_changed.emit()

    def release(self, pixel: Pixel, has_shift: bool = False) -> None:
        self.last_gesture = self._editor.gesture
        self._editor.gesture = None
        if self.last_gesture:
            self.last_gesture.release(self.point_at(pixel, has_shift))
            self._editor.overlay_changed.emit()
        if isinstance(self.last_gesture, PlaceTool):
            self._ghost.place(keeps=has_shift)

    def steer(self, dx: int, dy: int) -> Pixel | None:
        """Move the pointer by cells and give its place, unless the mouse is dragging. At the edge the view moves."""
        if self._editor.gesture and not self.is_steered:
            return None
        tab = self._editor.tab
        camera = tab.camera
        cell = self._steered_cell(dx << camera.shrink, dy << camera.shrink)
        if not camera.whole_cells.contains(*cell):
            if camera.whole_cells.grown(2 << camera.shrink).contains(*cell):
                camera = camera.panned(dx * camera.sample_size, dy * camera.sample_size)
            else:
                camera = camera.centred_on(Rect(*cell, 1, 1))
            tab.look(camera)
        self.is_steered = True
        left, top = (pixel + camera.sample_size // 2 for pixel in camera.pixel_of(*cell))
        self.hover((left, top))
        self._editor.overlay_changed.emit()
        return left, top

    def _steered_cell(self, dx: int, dy: int) -> Cell:
        """The move starts from the ghost or the pointer. With neither, the pointer appears in the middle."""
        tab = self._editor.tab
        if tab.view.ghost:
            x, y = tab.view.cell
        elif self._editor.pointer:
            x, y = self._editor.pointer.cell
        else:
            return tab.camera.centre_cell
        return x + dx, y + dy

    def click(self, holds: bool = False) -> None:
        """Work the left button from the keyboard. If it `holds`, the button stays down until the next time."""
        was_down = self._editor.gesture is not None
        if (pixel := self.steer(0, 0)) is not None:
            if not was_down:
                self.press(pixel)
            if was_down or not holds:
                self.release(pixel)

    def stop_steering(self) -> None:
        if self.is_steered:
            self.is_steered = False
            self._editor.abandon_gesture()
            self._editor.overlay_changed.emit()
