"""Two patterns being compared in the window: their one clock, and their one camera."""

from typing import NamedTuple

import numpy as np

from lifelab.analysis.comparison import Comparison, aligned
from lifelab.core import Bytes, Pattern, Progress, Rect
from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.workers import Worker
from lifelab.editor.state import EditorState
from lifelab.editor.view.camera import Camera
from lifelab.render.comparison import comparison_images


class ComparisonFrame(NamedTuple):
    """The images cover the viewport of `camera`."""

    comparison: Comparison
    summary: str
    camera: Camera
    images: list[Bytes]


class ComparisonView:
    """Changes only say what is wanted. The worker makes one frame at a time, of what was wanted last."""

    def __init__(self, editor: EditorState, worker: Worker) -> None:
        self._editor = editor
        self._worker = worker
        self.frame: ComparisonFrame | None = None
        self.frame_changed = Event[()]()
        self.failed = Event[Exception]()
        self.camera = Camera()
        self.generation = 0
        self.is_overlaid = False
        self._patterns: tuple[Pattern, Pattern, bool] | None = None
        self._start: Comparison | None = None
        self._follows = True
        self._is_stale = False

    @property
    def is_idle(self) -> bool:
        return self._worker.is_idle

    def compare(self, first: Pattern, second: Pattern, aligns: bool) -> None:
        self._patterns = (first, second, aligns)
        self._start = None
        self.frame = None
        self._follows = True
        self.go_to(0)

    def go_to(self, generation: int) -> None:
        if generation < self.generation or not self._start:
            self._worker.cancel()
            self._worker.then(self._catch_up)
        self.generation = max(0, generation)
        self._update()

    def overlay(self, is_overlaid: bool) -> None:
        self.is_overlaid = is_overlaid
        self._update()

    def resize(self, width: int, height: int) -> None:
        self.camera = self.camera.resized(width, height)
        self._update()

    def look(self, camera: Camera | None) -> None:
        """With None, keep both patterns in view."""
        self.camera = camera or self.camera
        self._follows = camera is None
        self._update()

    def stop(self) -> None:
        self._patterns = None
        self._worker.cancel()

    def _update(self) -> None:
        self._is_stale = True
        self._catch_up()

    def _catch_up(self) -> None:
        if not (self._is_stale and self._patterns and self.is_idle):
            return
        self._is_stale = False
        first, second, aligns = self._patterns
        start = self._start
        last = self.frame and self.frame.comparison
        generation = self.generation
        camera = self.camera
        follows = self._follows
        is_overlaid = self.is_overlaid
        theme = self._editor.theme
        options = self._editor.engine_options
        ratio = self._editor.pixel_ratio

        def work(progress: Progress) -> tuple[Comparison, ComparisonFrame]:
            begun = start
            if not begun:
                begun = Comparison(first, aligned(first, second, progress) if aligns else second)
            now = last if last and last.generation <= generation else begun
            now = now.advanced(generation - now.generation, options, progress)
            area = Rect.around(each.overlay.bounds for each in (begun, now))
            seen = camera.fitted(area and area.grown(4), ratio) if follows else camera
            images = comparison_images(now, seen.viewport, seen.sample_size, theme, is_overlaid)
            return begun, ComparisonFrame(now, str(now), seen, [np.asarray(each.convert("RGB")) for each in images])

        self._worker.submit(work, self._show, self.failed.emit)

    def _show(self, result: tuple[Comparison, ComparisonFrame]) -> None:
        self._start, self.frame = result
        if self._follows:
            self.camera = self.frame.camera.resized(self.camera.width, self.camera.height)
        self.frame_changed.emit()
        self._catch_up()
