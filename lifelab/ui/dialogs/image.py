"""The options for exporting a figure, with a preview."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QLineEdit

from lifelab.core import Area, Bytes, Pattern, Progress, Rect
from lifelab.editor.errors import explain
from lifelab.editor.runtime.workers import Worker
from lifelab.editor.view.frames import Frame
from lifelab.render.export import PNG, SVG
from lifelab.render.figures.figure import COLOURINGS, MAX_CAPTION_LENGTH, MAX_PHASES, Figure, FigureOptions
from lifelab.render.figures.layout import lay_out_figure
from lifelab.render.figures.png import image_of
from lifelab.render.image import PHOTO_PARTS, ImageStyle
from lifelab.render.themes import THEMES, theme_named
from lifelab.ui.clipboard import copy_image
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, choice_box, column, described, label, pixmap_of, row, spin_box
from lifelab.ui.dialogs.forms import Form

_PREVIEW_WIDTH = 520
_PREVIEW_HEIGHT = 400
_CHEQUER_PIXELS = 8
# Even a glider then comes out 1,400 pixels across, which prints sharply on a worksheet.
_LARGEST_CELL = 200
_FORMATS = {PNG: "PNG: pixels", SVG: "SVG: sharp at any size"}


class _Subject(NamedTuple):
    """What a figure shows: an area, or None for all its cells; and which part of a photograph."""

    title: str
    area: Rect | None = None
    part: str = "cells"
    is_selection: bool = False


def _subjects(pattern: Pattern, frame: Frame, selection: Area | None) -> list[_Subject]:
    if pattern.photo:
        return [_Subject(title, part=part) for part, title in PHOTO_PARTS.items()]
    subjects = [_Subject("The pattern"), _Subject("The view", frame.camera.whole_cells)]
    if selection:
        subjects.insert(0, _Subject("The selection", selection.box, is_selection=True))
    if pattern.rule.grid.is_finite:
        subjects.append(_Subject("The board", pattern.rule.grid.limits(Rect(0, 0, 1, 1))))
    return subjects


class ImageDialog(Form):
    def __init__(
        self, context: Context, pattern: Pattern, frame: Frame, selection: Area | None, worker: Worker
    ) -> None:
        super().__init__(context.parent, "Export Picture", "Export…")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace = context.workspace
        self._pattern = pattern
        self._frame = frame
        self._worker = worker
        self._selection = selection
        self._subjects = _subjects(pattern, frame, selection)
        self._add_fields()
        self.preview = described(label(), "Preview")
        self.remark = label(role="muted", wraps=True)
        self.preview.setFixedSize(_PREVIEW_WIDTH, _PREVIEW_HEIGHT)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.remark.setFixedSize(_PREVIEW_WIDTH, 3 * self.fontMetrics().height())
        self.body.removeItem(self.rows)
        self.rows.setParent(None)
        self.body.insertLayout(0, row(column(self.rows, STRETCH), column(self.preview, self.remark), spacing=16))
        self.copy = self.buttons.addButton("Copy as Image", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(self._copy)
        self._update()

    def _add_fields(self) -> None:
        board = self._pattern.board
        settings = self._workspace.settings
        self.area = choice_box("Show", [subject.title for subject in self._subjects])
        self.format = choice_box("Format", _FORMATS.values())
        self.theme = choice_box("Theme", [theme.name for theme in THEMES])
        self.theme.setCurrentText(self._frame.view.theme.name)
        self.colour_by = choice_box(
            "Colour by", COLOURINGS.values(), "An oscillator's rotor changes, and its stator stays alive"
        )
        self.colour_by.setEnabled(not board.photo)
        self.cell_size = spin_box(0, 0, _LARGEST_CELL, " px")
        self.margin = spin_box(2, 0, 1000, " cells")
        self.phases = spin_box(1, 1, MAX_PHASES)
        self.every = described(spin_box(1, 1, 10**9, " apart"), "Generations apart")
        self.columns = spin_box(0, 0, MAX_PHASES, " in a row")
        self.cell_size.setSpecialValueText("Automatic")
        self.columns.setSpecialValueText("One row")
        self.every.setMinimumWidth(90)
        self.every.setMaximumWidth(120)
        self.caption = QLineEdit(maxLength=MAX_CAPTION_LENGTH, placeholderText="Text under the picture")
        self.grid = _tick("&Grid lines", is_on=settings.grid)
        self.marks = _tick("Mar&ks", is_on=board.has_marks, is_enabled=board.has_marks)
        self.notes = _tick("&Notes", is_on=bool(board.notes), is_enabled=bool(board.notes))
        self.labels = _tick("&Object names", is_on=settings.labels and not board.photo, is_enabled=not board.photo)
        self.legend = _tick("&Legend", is_enabled=not board.photo)
        self.transparent = _tick("T&ransparent")
        boxes = (self.grid, self.marks, self.notes, self.labels, self.legend, self.transparent)
        ticks = QGridLayout()
        for index, box in enumerate(boxes):
            ticks.addWidget(box, *divmod(index, 2))
        self.add("&Show", self.area)
        self.add("&Format", self.format)
        self.add("&Theme", self.theme)
        self.add("Colour &by", self.colour_by)
        self.add("", ticks)
        self.add("Generations", row(described(self.phases, "Generations", "How many stand side by side"), self.every))
        self.add("L&ayout", self.columns)
        self.add("Ca&ption", self.caption)
        self.add("&Cell size", self.cell_size)
        self.add("&Margin", self.margin)
        self.colour_by.currentIndexChanged.connect(lambda index: self.legend.setChecked(index > 0))
        for choice in (self.area, self.theme, self.colour_by):
            choice.currentIndexChanged.connect(self._update)
        for number in (self.cell_size, self.margin, self.phases, self.every, self.columns):
            number.valueChanged.connect(self._update)
        for signal in (self.caption.textChanged, *(box.toggled for box in boxes)):
            signal.connect(self._update)

    @property
    def extension(self) -> str:
        return list(_FORMATS)[self.format.currentIndex()]

    def figure(self) -> Callable[[Progress], Figure]:
        """A function, for a worker to call, that lays out the figure as it is now set up."""
        pattern = self._pattern
        subject = self._subjects[self.area.currentIndex()]
        style = ImageStyle(
            self.cell_size.value() or None,
            self.margin.value(),
            self.grid.isChecked() and (True if self.cell_size.value() else None),
            theme_named(self.theme.currentText(), self._workspace.is_dark),
            self._frame.view.trails,
            largest_cell=_LARGEST_CELL,
            thickens_grid=True,
            shows=subject.part,
        )
        options = FigureOptions(
            self.marks.isChecked(),
            self.notes.isChecked(),
            self.labels.isChecked(),
            list(COLOURINGS)[self.colour_by.currentIndex()],
            self.legend.isChecked(),
            self.caption.text(),
            self.phases.value(),
            self.every.value(),
            self.columns.value() or None,
            self.transparent.isChecked(),
        )
        area = subject.area
        ages = self._frame.ages if self._frame.generation == pattern.generation else None
        if not subject.is_selection:
            return lambda progress: lay_out_figure(pattern, style, options, progress, area, ages)
        # A selection runs on its own, and may leave its box.
        frame = area if options.phases == 1 else None
        return lambda progress: lay_out_figure(pattern.inside(self._selection), style, options, progress, frame, ages)

    def _copy(self) -> None:
        self._workspace.exports.copy_figure(copy_image, self.figure())
        self.reject()

    def _update(self) -> None:
        for field in (self.every, self.columns):
            field.setEnabled(self.phases.value() > 1)
        work = partial(_preview, self.figure(), self.devicePixelRatioF())
        self.own(
            self._worker.submit(
                work, lambda result: self._show(*result), lambda error: self._show(None, explain(error))
            )
        )

    def _show(self, image: Bytes | None, remark: str) -> None:
        if image is None:
            self.preview.clear()
        else:
            self.preview.setPixmap(pixmap_of(image, self.devicePixelRatioF()))
        self.remark.setText(remark)
        for each in (self.ok, self.copy):
            each.setEnabled(image is not None)


def _tick(text: str, is_on: bool = False, is_enabled: bool = True) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(is_on)
    box.setEnabled(is_enabled)
    return box


def _preview(lay_out: Callable[[Progress], Figure], ratio: float, progress: Progress) -> tuple[Bytes, str]:
    """The figure on a chequer that shows through where it is transparent, and its size in words."""
    figure = lay_out(progress)
    image = image_of(figure).convert("RGBA")
    image.thumbnail((_PREVIEW_WIDTH * ratio, _PREVIEW_HEIGHT * ratio), Image.Resampling.BOX)
    rows, columns = np.indices((image.height, image.width)) // round(_CHEQUER_PIXELS * ratio)
    under = Image.fromarray((255 - 40 * ((rows + columns) % 2)).astype(np.uint8)).convert("RGBA")
    scale = f"; each pixel is {1 << figure.shrink:,} cells across" if figure.shrink else ""
    holds = "" if figure.pattern.photo else " The file holds its pattern, so LifeLab can open it again."
    shown = Image.alpha_composite(under, image).convert("RGB")
    return np.asarray(shown), f"{figure.width:,} × {figure.height:,} pixels{scale}.{holds}"
