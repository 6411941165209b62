"""The options for exporting a picture, with a preview."""

from collections.abc import Callable

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox

from lifelab.core import Bytes, Pattern, PatternError, Rect
from lifelab.editor.errors import sentence
from lifelab.editor.view.frames import Frame
from lifelab.render.image import PHOTO_PARTS, ImageStyle, layout_of, render_image
from lifelab.render.themes import THEMES, theme_named
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, column, described, label, pixmap_of, row, spin_box
from lifelab.ui.dialogs.forms import Form

_PREVIEW = (400, 320)
# Even a glider then comes out 1,400 pixels across, which prints sharply on a worksheet.
_LARGEST_CELL = 200
_PHOTO_PARTS = dict(zip(PHOTO_PARTS.values(), PHOTO_PARTS, strict=True))


class ImageDialog(Form):
    def __init__(self, context: Context, pattern: Pattern, frame: Frame, selection: Rect | None) -> None:
        super().__init__(context.parent, "Export Picture", "Export…")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._pattern, self._frame = context.workspace, pattern, frame
        grid = pattern.rule.grid
        areas = {
            "The selection": selection,
            "The pattern": pattern.bounds,
            "The view": frame.camera.whole_cells,
            "The board": grid.limits(Rect(0, 0, 1, 1)) if grid.is_finite else None,
        }
        if pattern.photo:
            areas = dict.fromkeys(_PHOTO_PARTS, areas["The board"])
        self._areas = {name: area for name, area in areas.items() if area}
        self.area, self.theme, self.grid = QComboBox(), QComboBox(), QCheckBox("&Grid lines")
        self.area.addItems(list(self._areas))
        self.theme.addItems([theme.name for theme in THEMES])
        self.theme.setCurrentText(frame.view.theme.name)
        self.grid.setChecked(context.workspace.settings.grid)
        self.cell_size, self.margin = spin_box(0, 0, 200, " px"), spin_box(2, 0, 1000, " cells")
        self.cell_size.setSpecialValueText("Automatic")
        fields = {
            "&Show": self.area,
            "&Cell size": self.cell_size,
            "&Margin": self.margin,
            "&Theme": self.theme,
            "": self.grid,
        }
        for name, field in fields.items():
            self.add(name, field)
        self.preview, self.remark = described(label(), "Preview"), label(role="muted", wraps=True)
        self.preview.setFixedSize(*_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remark.setFixedWidth(230)
        self.body.removeItem(self.rows)
        self.rows.setParent(None)
        self.body.insertLayout(0, row(column(self.rows, self.remark, STRETCH, spacing=12), self.preview, spacing=16))
        for signal in (
            self.area.currentIndexChanged,
            self.theme.currentIndexChanged,
            self.grid.toggled,
            self.cell_size.valueChanged,
            self.margin.valueChanged,
        ):
            signal.connect(self._update)
        self._update()

    def _style(self) -> ImageStyle:
        theme = theme_named(self.theme.currentText(), self._workspace.is_dark)
        grid = self.grid.isChecked() and (True if self.cell_size.value() else None)
        return ImageStyle(
            self.cell_size.value() or None,
            self.margin.value(),
            grid,
            theme,
            self._frame.view.trails,
            largest_cell=_LARGEST_CELL,
            thickens_grid=True,
            shows=_PHOTO_PARTS.get(self.area.currentText(), "cells"),
        )

    def drawing(self) -> Callable[[], Image.Image]:
        """A function, for a worker to call, that draws the picture as it is now set up."""
        pattern, style, area = self._pattern, self._style(), self._areas[self.area.currentText()]
        ages = self._frame.ages if self._frame.generation == pattern.generation else None
        return lambda: render_image(pattern, style, area, ages)

    def _update(self) -> None:
        self.own()
        try:
            view, size = layout_of(self._pattern, self._style(), self._areas[self.area.currentText()])
        except PatternError as error:
            self.remark.setText(sentence(error.cause))
            self.preview.clear()
            self.ok.setEnabled(False)
            return
        scale = f"; each pixel is {1 << view.shrink:,} cells across" if view.shrink else ""
        width = view.width * size * (2 if self._style().shows == "both" else 1)
        self.remark.setText(f"{width:,} × {view.height * size:,} pixels{scale}")
        self.ok.setEnabled(True)
        draw, ratio = self.drawing(), self.devicePixelRatioF()

        def preview() -> Bytes:
            image = draw()
            image.thumbnail((4 * _PREVIEW[0], 4 * _PREVIEW[1]), Image.Resampling.NEAREST)
            image = image.convert("RGB")
            image.thumbnail((_PREVIEW[0] * ratio, _PREVIEW[1] * ratio), Image.Resampling.BOX)
            return np.asarray(image)

        self.own(
            self._workspace.render_worker.submit(
                lambda _: preview(), lambda image: self.preview.setPixmap(pixmap_of(image, ratio))
            )
        )
