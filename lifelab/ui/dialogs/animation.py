"""The options for exporting an animation."""

from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QSpinBox

from lifelab.core import Pattern, PatternError, Rect, counted
from lifelab.editor.errors import explain
from lifelab.editor.runtime.workers import Worker
from lifelab.editor.tab import Tab
from lifelab.render.animation import (
    LONGEST_FRAME_MILLISECONDS,
    LOOPS,
    MAX_FRAMES,
    SHORTEST_FRAME_MILLISECONDS,
    Animation,
    AnimationPeriod,
    AnimationRenderer,
)
from lifelab.render.image import PHOTO_PARTS, ImageStyle
from lifelab.render.themes import THEMES, theme_named
from lifelab.ui.context import Context
from lifelab.ui.controls import label, spin_box
from lifelab.ui.dialogs.forms import Form


class _Subject(NamedTuple):
    """What an animation shows: an area, or None for all that happens; and which part of a photograph."""

    title: str
    area: Rect | None = None
    part: str = "cells"


def _subjects(pattern: Pattern, timing: AnimationPeriod, tab: Tab) -> list[_Subject]:
    if pattern.photo:
        return [_Subject(title, part=part) for part, title in PHOTO_PARTS.items()]
    subjects = [
        _Subject("The ship, followed" if any(timing.move) else "The whole run"),
        _Subject("The view", tab.camera.whole_cells),
    ]
    if tab.selection:
        subjects.append(_Subject("The selection", tab.selection))
    return subjects


class AnimationDialog(Form):
    def __init__(self, context: Context, pattern: Pattern, timing: AnimationPeriod, worker: Worker) -> None:
        super().__init__(context.parent, "Export Animation", "Export…")
        self._workspace = context.workspace
        self._pattern = pattern
        self._timing = timing
        tab = context.workspace.tab
        self._worker = worker
        self._subjects = _subjects(pattern, timing, tab)
        self.subject = QComboBox()
        self.loop = QComboBox()
        self.theme = QComboBox()
        self.subject.addItems([subject.title for subject in self._subjects])
        self.loop.addItems([loop.capitalize() for loop in LOOPS])
        self.theme.addItems([theme.name for theme in THEMES])
        self.theme.setCurrentText(context.workspace.settings.theme)
        self.frames = spin_box(timing.frames(1), 1, 100 * MAX_FRAMES)
        self.every = spin_box(1, 1, 10**9)
        self.time = spin_box(100, SHORTEST_FRAME_MILLISECONDS, LONGEST_FRAME_MILLISECONDS, " ms")
        self.cell_size = spin_box(0, 0, 200, " px")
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
            changed = field.currentIndexChanged if isinstance(field, QComboBox) else field.valueChanged
            changed.connect(self._update)
        self.rows.addRow(self.remark)
        self._update()

    def _keep_seamless(self, every: int) -> None:
        before = self._seamless_frames
        self._seamless_frames = self._timing.frames(every)
        if self.frames.value() == before:
            self.frames.setValue(self._seamless_frames)

    def renderer(self) -> AnimationRenderer:
        workspace = self._workspace
        _, area, part = self._subjects[self.subject.currentIndex()]
        animation = Animation(
            self.frames.value(), self.every.value(), self.time.value(), LOOPS[self.loop.currentIndex()]
        )
        theme = theme_named(self.theme.currentText(), workspace.is_dark)
        grid = None if workspace.settings.grid else False
        margin = 0 if area else 2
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
        span = self.frames.value() * self.every.value()
        period = self._timing.period
        seam = " It loops without a seam." if period and span % period == 0 and self._timing.is_seamless else ""
        seconds = frames * self.time.value() / 1000
        self.remark.setText(f"{counted(frames, 'frame')} of {width:,} × {height:,} pixels, {seconds:,.1f} s.{seam}")
