"""The labels on the canvas, and the object under the pointer."""

from collections.abc import Callable
from functools import partial

from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.core import Pattern, Progress, Rect
from lifelab.editor.runtime.events import Event
from lifelab.editor.state import EditorState, OverlayState
from lifelab.editor.tab import Tab
from lifelab.editor.tools import Pointer
from lifelab.editor.view.camera import Camera
from lifelab.editor.view.effort import Effort
from lifelab.editor.view.frames import Frame
from lifelab.editor.view.labels import MAX_CELLS_SEARCHED_WHOLE, LabelFinder, ObjectsInView, caption_of
from lifelab.editor.view.measurements import measurement, signal_of_object
from lifelab.editor.watchers.looks import Looks
from lifelab.render.labels import LabelMetrics

# Without labels, hovering over a running board of more cells looks only at a square of this side round the pointer.
_MAX_CELLS_HOVERED_WHOLE = 2000
_HOVER_SIDE_CELLS = 48
# The pointer may miss an object by this much.
_SLACK_PIXELS = 3
# The gap between one look and the next, which leaves the interpreter to the other threads.
_REST_SECONDS = 0.03


class LabelWatcher:
    """Keeps the overlay's `objects_in_view` and `hovered` up to date."""

    def __init__(self, editor: EditorState) -> None:
        self._editor = editor
        self.hover_changed = Event[()]()
        # Gives the mean width of a character and the height of a line, in logical pixels. The canvas puts in its own.
        self.measure_font: Callable[[], tuple[int, int]] = lambda: (7, 16)
        self._finder = LabelFinder()
        self._looks = Looks[ObjectsInView](editor)
        self._picking_worker = editor.new_worker()
        self._rest = editor.new_timer(_REST_SECONDS, self._update)

    def watch(self, pointer_moved: Event[()], catalogue_changed: Event[()]) -> None:
        for event in (self._editor.frame_changed, self._editor.overlay_changed, pointer_moved):
            event.connect(self._update)
        catalogue_changed.connect(self._look_again)
        self._update()

    @property
    def remark(self) -> str:
        """What there is to say of labels and lanes that are partial."""
        overlay = self._editor.overlay
        remarks = [overlay.circuit.remark]
        if self._editor.settings.labels and overlay.objects_in_view:
            remarks.append(overlay.objects_in_view.remark)
        return " · ".join(filter(None, remarks))

    def _look_again(self) -> None:
        """The catalogue's guns and components may have changed, so what the finder remembers is out of date."""
        self._finder = LabelFinder()
        self._looks.renew(None)
        self._update()

    def _update(self) -> None:
        self._update_hover()
        editor = self._editor
        tab = editor.tab
        frame = tab.frame
        has_labels = editor.settings.labels
        is_hovering = editor.pointer and not editor.gesture and not tab.view.ghost
        if not frame or frame.has_photo or not (has_labels or is_hovering):
            self._looks.renew(None)
            return
        if self._rest.is_active:
            return
        pattern = frame.pattern.without_colours if frame.rule.is_life_like else frame.pattern
        area = self._area_to_search(frame, pattern)
        overlay = editor.overlay
        board_key = (tab, frame.revision, pattern.generation, frame.is_playing, overlay.source, overlay.gun_boxes)
        view_key = (area, frame.camera.level, has_labels)
        if self._looks.renew((board_key, view_key), series=tab if frame.is_playing else None):
            metrics = self._label_metrics() if has_labels else None
            look = partial(self._finder.look, pattern, area, frame.camera, metrics, overlay.gun_boxes)
            self._looks.start(look, frame.is_playing, partial(self._take, overlay))

    def _area_to_search(self, frame: Frame, pattern: Pattern) -> Rect:
        pointer = self._editor.pointer
        max_cells = _MAX_CELLS_HOVERED_WHOLE if frame.is_playing else MAX_CELLS_SEARCHED_WHOLE
        if self._editor.settings.labels or not pointer or pattern.population < max_cells:
            return frame.camera.viewport.cells
        # The square is snapped to a grid, so that small moves of the pointer need no new look.
        x, y = (value // _HOVER_SIDE_CELLS * _HOVER_SIDE_CELLS for value in pointer.cell)
        return Rect(x, y, _HOVER_SIDE_CELLS, _HOVER_SIDE_CELLS).grown(_HOVER_SIDE_CELLS // 2)

    def _label_metrics(self) -> LabelMetrics:
        width, height = self.measure_font()
        ratio = self._editor.pixel_ratio
        overlay = self._editor.overlay
        # A gun has a label of its own, and what moves within it is not the gun.
        source = "" if overlay.gun_boxes else overlay.source
        return LabelMetrics(width * ratio, round(height * ratio), source)

    def _take(self, overlay: OverlayState, objects_in_view: ObjectsInView) -> None:
        """`overlay` is that of the tab which was looked at, and another may have become current since."""
        overlay.objects_in_view = objects_in_view
        self._rest.start()
        self._editor.overlay_changed.emit()

    def _update_hover(self) -> None:
        hovered = self._hovered()
        if hovered != self._editor.overlay.hovered:
            self._editor.overlay.hovered = hovered
            self.hover_changed.emit()

    def _hovered(self) -> tuple[str, Rect] | None:
        """The caption and the box of the object under the pointer."""
        editor = self._editor
        frame = editor.tab.frame
        objects = editor.overlay.objects_in_view
        if not editor.pointer or not frame or not objects or frame.has_photo or editor.tab.guide.dots:
            return None
        if not (found := objects.object_at(*editor.pointer.cell, _slack_cells(frame.camera))):
            return None
        phrases = [caption_of(found, frame.rule, editor.overlay.source)]
        if signal := signal_of_object(found, objects.pattern.rule):
            phrases.append(measurement(signal, objects.pattern.generation, frame.view.pinned_target))
        return " · ".join(filter(None, phrases)), found.reach

    def select_object(self, pointer: Pointer, first_click: object) -> None:
        """Select the object under a double-click, or with Shift add it. The first click's toggle is taken back."""
        tab = self._editor.tab
        camera = tab.camera
        gun_boxes = self._editor.overlay.gun_boxes
        slack = _slack_cells(camera)
        area = Rect(*pointer.cell, 1, 1).grown(2 * _HOVER_SIDE_CELLS + slack)

        def find(pattern: Pattern, progress: Progress) -> BoardObject | None:
            look = partial(LabelFinder().look, pattern, area, camera, None, gun_boxes)
            objects = look(Effort.QUICK, progress)
            found = objects.object_at(*pointer.cell, slack)
            while (effort := objects.found.next_effort) and found and found.is_active:
                objects = look(effort, progress)
                found = objects.object_at(*pointer.cell, slack)
            return found

        def start(pattern: Pattern) -> None:
            self._picking_worker.replace(partial(find, pattern), partial(self._select, tab, pointer))

        tab.send(lambda playback: playback.travel(lambda document: document.retract(first_click)))
        tab.ask(lambda document: document.pattern, start)

    def _select(self, tab: Tab, pointer: Pointer, found: BoardObject | None) -> None:
        if not found:
            return
        # A click on one of a component's objects picks that, and a click between them the component.
        found = next((part for part in found.parts if part.reach.contains(*pointer.cell)), found)
        if pointer.has_shift:
            tab.select_cells(found.footprint, tab.area)
        else:
            tab.select(found.reach)
        if self._editor.tool != "lasso":
            self._editor.tool = "select"
            # The new frame has the toolbar and the cursor show the tool.
            tab.show()


def _slack_cells(camera: Camera) -> int:
    return int(_SLACK_PIXELS / camera.scale)
