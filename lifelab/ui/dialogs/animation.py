"""The options for exporting an animation."""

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
from lifelab.ui.context import Context
from lifelab.ui.controls import label, spin_box
from lifelab.ui.dialogs.forms import Form


class AnimationDialog(Form):
    def __init__(self, context: Context, pattern: Pattern, timing: AnimationPeriod, worker: Worker) -> None:
        super().__init__(context.parent, "Export Animation", "Export…")
        self._workspace, self._pattern, self._timing, tab = context.workspace, pattern, timing, context.workspace.tab
        self._worker = worker
        # What it shows: an area, or None for all that happens, and the part of a picture.
        self._subjects: dict[str, tuple[Rect | None, str]] = {
            title: (None, part) for part, title in PHOTO_PARTS.items()
        }
        if not pattern.photo:
            whole = "The ship, followed" if any(timing.move) else "The whole run"
            areas = {"The view": tab.camera.whole_cells, "The selection": tab.selection}
            self._subjects = {whole: (None, "cells")} | {name: (area, "cells") for name, area in areas.items() if area}
        self.subject, self.loop, self.theme = QComboBox(), QComboBox(), QComboBox()
        self.subject.addItems(list(self._subjects))
        self.loop.addItems([loop.capitalize() for loop in LOOPS])
        self.theme.addItems([theme.name for theme in THEMES])
        self.theme.setCurrentText(context.workspace.settings.theme)
        self.frames, self.every = spin_box(timing.frames(1), 1, 100 * MAX_FRAMES), spin_box(1, 1, 10**9)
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
        before, self._seamless_frames = self._seamless_frames, self._timing.frames(every)
        if self.frames.value() == before:
            self.frames.setValue(self._seamless_frames)

    def renderer(self) -> AnimationRenderer:
        workspace, (area, part) = self._workspace, self._subjects[self.subject.currentText()]
        animation = Animation(
            self.frames.value(), self.every.value(), self.time.value(), LOOPS[self.loop.currentIndex()]
        )
        theme = theme_named(self.theme.currentText(), workspace.is_dark)
        grid, margin = None if workspace.settings.grid else False, 0 if area else 2
        style = ImageStyle(self.cell_size.value() or None, margin, grid, theme, workspace.settings.trails, shows=part)
        return AnimationRenderer(self._pattern, animation, style, self._timing, area, workspace.engine_options)

    def _update(self) -> None:
        try:
            renderer = self.renderer()
        except PatternError as error:
            self.own()
            self._refuse(error)
            return
        self.remark.setText("Measuring the run…")
        self.ok.setEnabled(True)
        self.own(self._worker.submit(renderer.measure, lambda size: self._describe(*size), self._refuse))

    def _refuse(self, error: Exception) -> None:
        self.remark.setText(explain(error))
        self.ok.setEnabled(False)

    def _describe(self, width: int, height: int, frames: int) -> None:
        span, period = self.frames.value() * self.every.value(), self._timing.period
        seam = " It loops without a seam." if period and span % period == 0 and self._timing.is_seamless else ""
        seconds = frames * self.time.value() / 1000
        self.remark.setText(f"{counted(frames, 'frame')} of {width:,} × {height:,} pixels, {seconds:,.1f} s.{seam}")
