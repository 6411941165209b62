"""Comparing two entries or tabs: side by side with one clock, or overlaid with the differences coloured."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from lifelab.analysis.comparison import DIFFERENCES
from lifelab.core import Pattern
from lifelab.editor.browsing.comparison import ComparisonView
from lifelab.editor.errors import explain
from lifelab.editor.runtime.workers import Worker
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, ElidedLabel, button, choice_box, label, pixmap_of, row, swatch
from lifelab.ui.dialogs.forms import Form

_STEP_MILLISECONDS = 66
_GAP_PIXELS = 12


class Comparable(NamedTuple):
    """An entry or a tab. `fetch` hands its pattern to a function, some time later."""

    title: str
    fetch: Callable[[Callable[[Pattern], object]], object]


class _Pictures(QWidget):
    """The wheel zooms and a drag pans, both pictures at once."""

    def __init__(self, view: ComparisonView) -> None:
        super().__init__()
        self._view = view
        self._held_at = QPoint()
        self._turned = 0
        self._pixmaps: list[QPixmap] = []
        self.setMinimumSize(640, 320)
        self.setAccessibleName("The two patterns")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        view.frame_changed.connect(self._take_frame)

    def _pane_width(self, count: int) -> int:
        return (self.width() - _GAP_PIXELS * (count - 1)) // count

    def fit_camera(self) -> None:
        ratio = self.devicePixelRatioF()
        count = 1 if self._view.is_overlaid else 2
        self._view.resize(round(self._pane_width(count) * ratio), round(self.height() * ratio))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.fit_camera()

    def _take_frame(self) -> None:
        images = self._view.frame.images if self._view.frame else []
        self._pixmaps = [pixmap_of(image, self.devicePixelRatioF()) for image in images]
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not (frame := self._view.frame) or not self._pixmaps:
            return
        camera = frame.camera
        width = self._pane_width(len(self._pixmaps))
        dx, dy = (edge % camera.sample_size / self.devicePixelRatioF() for edge in (camera.left, camera.top))
        with QPainter(self) as painter:
            for place, pixmap in enumerate(self._pixmaps):
                painter.setClipRect(left := place * (width + _GAP_PIXELS), 0, width, self.height())
                painter.drawPixmap(QPointF(left - dx, -dy), pixmap)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = (event.position() * self.devicePixelRatioF()).toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        last = self._held_at
        self.mousePressEvent(event)
        self._view.look(self._view.camera.panned(last.x() - self._held_at.x(), last.y() - self._held_at.y()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().y()
        if levels := int(self._turned / 120):
            self._turned -= 120 * levels
            pane = self._pane_width(len(self._pixmaps) or 1) + _GAP_PIXELS
            ratio = self.devicePixelRatioF()
            anchor = round(event.position().x() % pane * ratio), round(event.position().y() * ratio)
            self._view.look(self._view.camera.zoomed(levels, anchor))


class ComparisonDialog(Form):
    """It begins with the first two of `sources`."""

    def __init__(self, context: Context, worker: Worker, sources: Sequence[Comparable]) -> None:
        super().__init__(context.parent, "Compare", "Close", can_cancel=False)
        self._sources = sources
        self.view = ComparisonView(context.workspace, worker)
        self._asked: object = None
        self.choices = [choice_box(name, (each.title[:60] for each in sources)) for name in ("First", "Second")]
        self.choices[1].setCurrentIndex(1)
        self.overlays = QCheckBox("&Overlay")
        self.aligns = QCheckBox("Turn and &move to fit")
        self.aligns.setChecked(True)
        self.aligns.setToolTip(
            "A second pattern on a bounded grid stays. Very large ones are aligned by their corners."
        )
        self.pictures = _Pictures(self.view)
        self.clock = label(role="strong")
        self.summary = ElidedLabel()
        self.play = button("Play", "Run both (Space)", self._toggle_play, "primary")
        self.step = button("Step", "One generation (N)", lambda: self._go(1))
        self.back = button("Back", "One generation back (B)", lambda: self._go(-1))
        self.reset = button("Reset", "Back to the start", lambda: self._go(-self.view.generation))
        self.fit = button("Fit", "Keep both in view (F)", lambda: self.view.look(None))
        self.play.setMinimumWidth(self.reset.minimumWidth() + 12)
        for keys, each in (("Space", self.play), ("N", self.step), ("B", self.back), ("F", self.fit)):
            QShortcut(QKeySequence(keys), self).activated.connect(each.click)
        self._keys = [label(), label()]
        heads = row(spacing=_GAP_PIXELS)
        for key, choice, colour in zip(
            self._keys, self.choices, DIFFERENCES.colours[context.workspace.is_dark], strict=False
        ):
            key.setPixmap(swatch(colour).scaled(14, 14))
            key.hide()
            heads.addLayout(row(key, choice, STRETCH), 1)
            choice.currentIndexChanged.connect(lambda: self._load())
        controls = row(self.play, self.reset, self.back, self.step, self.fit, STRETCH, self.aligns, self.overlays)
        words = row(self.clock, self.summary, spacing=12)
        words.setStretch(1, 1)
        for layout in (heads, row(self.pictures), words, controls):
            self.body.addLayout(layout)
        self._timer = QTimer(self, interval=_STEP_MILLISECONDS)
        self._timer.timeout.connect(self._tick)
        self.aligns.toggled.connect(lambda: self._load())
        self.overlays.toggled.connect(self._overlay)
        self.view.frame_changed.connect(self._show_frame)
        self.view.failed.connect(self._show_error)
        self.finished.connect(lambda: self._stop())
        self.resize(900, 600)
        self.play.setFocus()
        self._load()

    def _load(self) -> None:
        self._asked = asked = object()
        self.summary.setText("Comparing…")
        first, second = (self._sources[choice.currentIndex()] for choice in self.choices)

        def compare(one: Pattern, other: Pattern) -> None:
            if self._asked is asked:
                self.view.compare(one, other, self.aligns.isChecked())

        first.fetch(lambda one: second.fetch(partial(compare, one)))

    def _overlay(self, is_overlaid: bool) -> None:
        for key in self._keys:
            key.setVisible(is_overlaid)
        self.view.overlay(is_overlaid)
        self.pictures.fit_camera()

    def _set_playing(self, plays: bool) -> None:
        if plays:
            self._timer.start()
        else:
            self._timer.stop()
        self.play.setText("Pause" if plays else "Play")

    def _tick(self) -> None:
        if self.view.is_idle:
            self.view.go_to(self.view.generation + 1)

    def _toggle_play(self) -> None:
        self._set_playing(not self._timer.isActive())

    def _go(self, generations: int) -> None:
        self._set_playing(False)
        self.view.go_to(self.view.generation + generations)

    def _show_frame(self) -> None:
        if frame := self.view.frame:
            self.clock.setText(f"Generation {frame.comparison.generation:,}")
            self.summary.setText(frame.summary)

    def _show_error(self, error: Exception) -> None:
        self._set_playing(False)
        self.summary.setText(explain(error))

    def _stop(self) -> None:
        self._asked = None
        self._timer.stop()
        self.view.stop()
