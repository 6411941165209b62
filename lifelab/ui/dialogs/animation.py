"""The options for exporting an animation."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QSpinBox

from lifelab.core import Pattern, PatternError, Rect, counted
from lifelab.editor.errors import explain
from lifelab.editor.runtime.workers import Worker
from lifelab.render.animation import (
    LONGEST_FRAME,
    LOOPS,
    MAX_FRAMES,
    SHORTEST_FRAME,
    Animation,
    AnimationPeriod,
    AnimationRenderer,
)
from lifelab.render.image import PHOTO_PARTS, ImageStyle
from lifelab.render.themes import THEMES, theme_named
from lifelab.ui.dialogs.forms import Form
from lifelab.ui.widgets.controls import label, spin_box

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class AnimationDialog(Form):
    def __init__(self, window: "MainWindow", pattern: Pattern, rhythm: AnimationPeriod, worker: Worker) -> None:
        super().__init__(window, "Export Animation", "Export…")
        self._window, self._pattern, self._rhythm, board = window, pattern, rhythm, window.board
        self._worker = worker
        # What it shows: an area, or None for all that happens, and the part of a picture.
        self._subjects: dict[str, tuple[Rect | None, str]] = {
            title: (None, part) for part, title in PHOTO_PARTS.items()
        }
        if not pattern.photo:
            whole = "The ship, followed" if any(rhythm.move) else "The whole run"
            areas = {"The view": board.camera.whole_cells, "The selection": board.selection}
            self._subjects = {whole: (None, "cells")} | {name: (area, "cells") for name, area in areas.items() if area}
        self.subject, self.loop, self.theme = QComboBox(), QComboBox(), QComboBox()
        self.subject.addItems(list(self._subjects))
        self.loop.addItems([loop.capitalize() for loop in LOOPS])
        self.theme.addItems([theme.name for theme in THEMES])
        self.theme.setCurrentText(window.settings.theme)
        self.frames, self.every = spin_box(rhythm.frames(1), 1, 100 * MAX_FRAMES), spin_box(1, 1, 10**9)
        self.time, self.cell_size = spin_box(100, SHORTEST_FRAME, LONGEST_FRAME, " ms"), spin_box(0, 0, 200, " px")
        self.time.setSingleStep(10)
        self.cell_size.setSpecialValueText("Automatic")
        self.remark = label(role="muted", wraps=True)
        self.remark.setMinimumHeight(3 * self.fontMetrics().height())
        named: dict[str, QComboBox | QSpinBox] = {
            "&Frames": self.frames,
            "&Generations a frame": self.every,
            "Frame ti&me": self.time,
            "&Play": self.loop,
            "&Show": self.subject,
            "&Cell size": self.cell_size,
            "&Theme": self.theme,
        }
        self.every.valueChanged.connect(self._keep_seamless)
        self._seamless_frames = self.frames.value()
        for name, field in named.items():
            self.add(name, field)
            (field.currentIndexChanged if isinstance(field, QComboBox) else field.valueChanged).connect(self._update)
        self.rows.addRow(self.remark)
        self._update()

    def _keep_seamless(self, every: int) -> None:
        before, self._seamless_frames = self._seamless_frames, self._rhythm.frames(every)
        if self.frames.value() == before:
            self.frames.setValue(self._seamless_frames)

    def shoot(self) -> AnimationRenderer:
        window, (area, part) = self._window, self._subjects[self.subject.currentText()]
        animation = Animation(
            self.frames.value(), self.every.value(), self.time.value(), LOOPS[self.loop.currentIndex()]
        )
        theme = theme_named(self.theme.currentText(), window.appearance.is_dark)
        grid, margin = None if window.settings.grid else False, 0 if area else 2
        style = ImageStyle(self.cell_size.value() or None, margin, grid, theme, window.settings.trails, shows=part)
        return AnimationRenderer(self._pattern, animation, style, self._rhythm, area, window.engine_options)

    def _update(self) -> None:
        try:
            shoot = self.shoot()
        except PatternError as error:
            self.own()
            self._refuse(error)
            return
        self.remark.setText("Measuring the run…")
        self.ok.setEnabled(True)
        self.own(self._worker.submit(shoot.measure, lambda size: self._describe(*size), self._refuse))

    def _refuse(self, error: Exception) -> None:
        self.remark.setText(explain(error))
        self.ok.setEnabled(False)

    def _describe(self, width: int, height: int, frames: int) -> None:
        span, period = self.frames.value() * self.every.value(), self._rhythm.period
        seam = " It loops without a seam." if period and span % period == 0 and self._rhythm.is_seamless else ""
        seconds = frames * self.time.value() / 1000
        self.remark.setText(f"{counted(frames, 'frame')} of {width:,} × {height:,} pixels, {seconds:,.1f} s.{seam}")
