"""Keeps the canvas's labels, and the name of the object under the pointer, up to date."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.core import Pattern, Rect
from lifelab.editor.tools import Pointer
from lifelab.editor.view.labels import LabelFinder, ObjectsInView, caption_of
from lifelab.editor.workspace import Workspace
from lifelab.render.labels import LabelMetrics
from lifelab.ui.canvas.canvas import Canvas

# In a run, hovering alone looks only at this many cells round the pointer.
_HOVER_REACH = 48
_REST_MILLISECONDS = 30


class LabelController(QObject):
    def __init__(self, workspace: Workspace, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace = canvas, workspace
        self._worker, self._finder = workspace.new_worker(), LabelFinder()
        self._selection_worker = workspace.new_worker()
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._update)
        for event in (self._workspace.frame_changed, self._workspace.input.moved, self._workspace.overlay_changed):
            event.connect(self._update)
        self._canvas.double_clicked.connect(self._select_object)

    def _update(self) -> None:
        self._update_hover()
        workspace, tab, has_labels = self._workspace, self._workspace.tab, self._workspace.settings.labels
        frame, pointer, overlay = tab.frame, workspace.pointer, workspace.overlay
        is_hovering = pointer and not workspace.gesture and not tab.view.ghost
        if not frame or frame.has_photo or not (has_labels or is_hovering) or self._rest.isActive():
            return
        pattern = frame.pattern.without_colours if frame.rule.is_life_like else frame.pattern
        camera, is_running = frame.camera, frame.is_playing
        area = camera.viewport.cells
        if not has_labels and pointer and pattern.population > 2000:
            # The area is snapped, so that small moves of the pointer need no new look.
            x, y = (value // _HOVER_REACH * _HOVER_REACH for value in pointer.cell)
            area = Rect(x, y, _HOVER_REACH, _HOVER_REACH).grown(_HOVER_REACH // 2)
        key = (
            tab,
            frame.revision,
            pattern.generation,
            area,
            camera.level,
            has_labels,
            is_running,
            overlay.source,
            overlay.gun,
        )
        if not self._worker.renew(key, tab if is_running else None):
            return
        font, ratio = self._canvas.fontMetrics(), workspace.pixel_ratio
        metrics = (
            LabelMetrics(font.averageCharWidth() * ratio, round(font.height() * ratio), overlay.source)
            if has_labels
            else None
        )

        def take(objects_in_view: ObjectsInView) -> None:
            overlay.objects_in_view = objects_in_view
            self._rest.start()
            workspace.overlay_changed.emit()

        self._worker.submit(
            partial(self._finder.look, pattern, area, camera, is_running, metrics, gun=overlay.gun), take
        )

    def _update_hover(self) -> None:
        overlay, pointer, frame = self._workspace.overlay, self._workspace.pointer, self._workspace.tab.frame
        hovered = None
        if pointer and frame and overlay.objects_in_view and not (frame.has_photo or self._workspace.tab.guide.dots):
            thing = overlay.objects_in_view.object_at(*pointer.cell, slack=int(3 / frame.camera.scale))
            hovered = (caption_of(thing, frame.rule, overlay.source), thing.reach) if thing else None
        if hovered != overlay.hovered:
            overlay.hovered = hovered
            self._canvas.viewport().update()

    def _select_object(self, pointer: Pointer, first_click: object) -> None:
        """Select the object under a double-click, or with Shift add it. The first click's toggle is taken back."""
        tab = self._workspace.tab
        camera, slack = tab.camera, int(3 / tab.camera.scale)

        def look(pattern: Pattern) -> None:
            work = partial(
                LabelFinder().look,
                pattern,
                Rect(*pointer.cell, 1, 1).grown(2 * _HOVER_REACH + slack),
                camera,
                False,
                None,
                gun=self._workspace.overlay.gun,
            )
            self._selection_worker.replace(lambda progress: work(progress).object_at(*pointer.cell, slack), select)

        def select(thing: BoardObject | None) -> None:
            if not thing:
                return
            # A component is picked by the space between its objects.
            thing = next((part for part in thing.parts if part.reach.contains(*pointer.cell)), thing)
            tab.select_cells(thing.footprint, tab.area) if pointer.has_shift else tab.select(thing.reach)
            if self._workspace.tool != "lasso":
                self._workspace.use_tool("select")

        tab.send(lambda playback: playback.travel(lambda document: document.retract(first_click)))
        tab.ask(lambda document: document.pattern, look)
