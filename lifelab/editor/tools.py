"""What the left button does. A new tool is a class here and a row of `TOOLS`."""

from dataclasses import dataclass
from functools import partial

from lifelab.core import Cell, Note, QuadTree, Rect, short_number
from lifelab.core.cells.notes import ARROW
from lifelab.editor.strokes import enclosed, line
from lifelab.editor.tab import Tab

# Longer than any screen; a stroke that the camera has run away from starts afresh.
_LONGEST_LINE_CELLS = 10_000
# A press and a release within a square of this side are a click, and no drag.
_CLICK_PIXELS = 4
# The keys that choose the states from 1 up for the brush.
BRUSH_KEYS = "345678"


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is, in device pixels of the canvas and in cells, and the keys held with it."""

    pixel: tuple[int, int]
    cell: Cell
    has_shift: bool = False
    # What a stroke does: one of `edits.STROKES`.
    mode: str = "toggle"


def span(first: Cell, second: Cell) -> int:
    """The side of the smallest square that holds both cells, or both pixels."""
    return max(abs(first[0] - second[0]), abs(first[1] - second[1])) + 1


def locked(dx: int, dy: int) -> Cell:
    """The nearest move along an axis or a diagonal."""
    # The borders between those lie at 22.5 degrees, which is a slope of about 2 in 5.
    if 5 * abs(dy) < 2 * abs(dx):
        return dx, 0
    if 5 * abs(dx) < 2 * abs(dy):
        return 0, dy
    distance = (abs(dx) + abs(dy)) // 2
    return distance if dx > 0 else -distance, distance if dy > 0 else -distance


def _with_sign(cells: int) -> str:
    return f"+{short_number(cells)}" if cells > 0 else short_number(cells)


class Tool:
    """One gesture of the mouse: it is made at the press, and is then moved and released, or abandoned."""

    # The name of one of Qt's cursor shapes.
    cursor = "Cross"
    hint = ""
    # Its letter, and perhaps a function key, which works wherever the focus is.
    keys = ""
    # Other things that a user may call it, separated by commas.
    words = ""
    icon = ""

    def __init__(self, tab: Tab, start: Pointer) -> None:
        self.tab = tab
        self.start = start
        # Cells to show over the board until the release.
        self.sketch: set[Cell] = set()
        # The same for a note.
        self.note: Note | None = None
        # And for a line round what is being selected.
        self.path: list[Cell] = []
        self.press()

    @property
    def readout(self) -> str:
        """The figures to show beside the selection, such as how far it has been dragged."""
        return ""

    def press(self) -> None:
        pass

    def move(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        pass

    def abandon(self) -> None:
        pass


class DrawTool(Tool):
    keys = "D F2"
    words = "pencil, pen, draw cells, erase cells, eraser"
    icon = "pencil"
    hint = "Click or drag to draw · hold 1 to only draw, 2 to erase"

    def press(self) -> None:
        self._last = self.start.cell
        self._done: set[Cell] = set()
        self._can_draw = self.tab.camera.shrink == 0
        if not self._can_draw:
            self.tab.reported.emit("Zoom in to draw: here each pixel holds many cells")
        self.move(self.start)

    def move(self, pointer: Pointer) -> None:
        start = self.start.cell if self.start.has_shift else self._last
        if not self._can_draw or self.tab.camera.shrink:
            return
        is_near = span(start, pointer.cell) < _LONGEST_LINE_CELLS
        cells = self.tab.symmetry.images(line(start if is_near else pointer.cell, pointer.cell))
        self._last = pointer.cell
        if self.start.has_shift:
            self.sketch = cells
        else:
            self._apply(cells, pointer.mode)

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        self._apply(self.sketch, pointer.mode)

    def _apply(self, cells: set[Cell], mode: str) -> None:
        if fresh := cells - self._done:
            self._done |= fresh
            self.tab.stroke(fresh, mode, self)


class SelectionDrag:
    """Moves the selected cells to wherever they are dragged. An `offset` is from where they were taken hold of."""

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.floating = tab.floating
        self.readout = ""

    def move(self, offset: Cell) -> None:
        self.tab.show(lifted=self.floating, cell=offset)
        self.readout = f"dx {_with_sign(offset[0])}, dy {_with_sign(offset[1])}"

    def drop(self, offset: Cell) -> None:
        if any(offset):
            self.tab.edit_selection("Move", lambda selection, pattern: selection.moved(*offset, pattern), self.floating)
        self.abandon()

    def abandon(self) -> None:
        self.tab.show(lifted=None)


class SelectTool(Tool):
    keys = "M F4"
    words = "select, selection box, rectangle, marquee, move cells"
    icon = "selection"
    hint = "Drag to select, or to move a selection · Shift adds, or locks the move"

    def press(self) -> None:
        # What moves the selection, if the gesture began on that. `PointerInput` puts in one that can slide parts.
        self.drag = SelectionDrag(self.tab) if self.tab.is_selected(self.start.cell) else None
        # The selection that the gesture adds to, if any.
        self._added_to = self.tab.area if self.start.has_shift else None
        self._has_moved = False
        self._size = ""

    @property
    def readout(self) -> str:
        return self.drag.readout if self.drag else self._size

    def _offset(self, pointer: Pointer) -> Cell:
        dx = pointer.cell[0] - self.start.cell[0]
        dy = pointer.cell[1] - self.start.cell[1]
        return locked(dx, dy) if pointer.has_shift else (dx, dy)

    def move(self, pointer: Pointer) -> None:
        self._has_moved |= pointer.cell != self.start.cell or span(pointer.pixel, self.start.pixel) > _CLICK_PIXELS
        if self.drag:
            self.drag.move(self._offset(pointer))
        elif self._has_moved:
            self._stretch(pointer)

    def _box_to(self, pointer: Pointer) -> Rect:
        area = Rect.spanning(self.start.cell, pointer.cell)
        # From afar, the box takes in all the cells of the last pixel.
        extra = (1 << self.tab.camera.shrink) - 1
        return Rect(area.x, area.y, area.width + extra, area.height + extra)

    def _stretch(self, pointer: Pointer) -> None:
        x, y = self.start.cell
        far_x, far_y = pointer.cell
        area = self._box_to(pointer)
        if self._added_to:
            self.path = [(x, y), (far_x, y), (far_x, far_y), (x, far_y)]
        else:
            self.tab.select(self.tab.rule.grid.limits(area).overlap(area))
            if box := self.tab.selection:
                self._size = f"{short_number(box.width)} × {short_number(box.height)}"

    def _finish_path(self, pointer: Pointer) -> None:
        self.tab.select_cells(partial(QuadTree.filled, self._box_to(pointer)), self._added_to)

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        if self.drag:
            self.drag.drop(self._offset(pointer))
        elif self.path:
            self._finish_path(pointer)
        elif not (self._has_moved or self._added_to):
            self.tab.select(None)

    def abandon(self) -> None:
        if self.drag:
            self.drag.abandon()


class LassoTool(SelectTool):
    keys = "Q Shift+F4"
    words = "select freehand"
    icon = "lasso"
    hint = "Draw round cells, or drag a selection · Shift adds, or locks the move"

    def _stretch(self, pointer: Pointer) -> None:
        self.path = self.path or [self.start.cell]
        if pointer.cell != self.path[-1]:
            self.path.append(pointer.cell)

    def _finish_path(self, pointer: Pointer) -> None:
        self.tab.select_cells(partial(enclosed, self.path, self.tab.camera.shrink), self._added_to)


class NoteTool(Tool):
    keys = "A"
    words = "add text, annotate, write a label, arrow"
    icon = "format-text"
    hint = "Click for text · drag for an arrow, with Shift a box · drag a note to move it · hold 2 to erase"

    def press(self) -> None:
        self._held = self.tab.note_at(self.start.pixel)

    def move(self, pointer: Pointer) -> None:
        start = self.start.cell
        end = pointer.cell
        if end == start or span(pointer.pixel, self.start.pixel) <= _CLICK_PIXELS:
            self.note = None
        elif self._held:
            self.note = self._held.shifted(end[0] - start[0], end[1] - start[1])
        elif pointer.has_shift or self.start.has_shift:
            self.note = Note.box(Rect.spanning(start, end))
        else:
            self.note = Note(ARROW, start, end)

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        held = self._held
        if pointer.mode == "erase":
            self.tab.change_note(held, None)
        elif self.note:
            self.tab.change_note(held, self.note)
        elif held and held.text:
            self.tab.text_wanted.emit(held.start, held)
        else:
            self.tab.text_wanted.emit(self.start.cell, None)


class PanTool(Tool):
    keys = "H F5"
    words = "hand, scroll, drag the view"
    icon = "hand-back-right-outline"
    cursor = "OpenHand"
    hint = "Drag to move the view · the wheel zooms"

    def press(self) -> None:
        self._last = self.start.pixel

    def move(self, pointer: Pointer) -> None:
        x, y = self._last
        self._last = pointer.pixel
        if (x, y) != pointer.pixel:
            self.tab.look(self.tab.camera.panned(x - pointer.pixel[0], y - pointer.pixel[1]))


class PlaceTool(Tool):
    """The tool in force while a ghost is in hand. `PointerInput` places the ghost at its release."""


TOOLS: dict[str, type[Tool]] = {
    "draw": DrawTool,
    "select": SelectTool,
    "lasso": LassoTool,
    "note": NoteTool,
    "pan": PanTool,
}
