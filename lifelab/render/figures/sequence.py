"""A figure of patterns that lead to one another, such as the steps of a recipe, with arrows between them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifelab.core import Pattern, Progress, Rect, Viewport
from lifelab.render.figures.figure import Figure, Panel
from lifelab.render.figures.footer import lay_out_footer
from lifelab.render.fonts import font_of
from lifelab.render.image import ImageStyle, check_pixels, indices_of, layout_of
from lifelab.render.palette import colour_table
from lifelab.render.shapes import Shape, TextShape, arrow, moved
from lifelab.render.themes import mixed

_TEXT_PIXELS = 16
_LARGEST_CELL_PIXELS = 10
_LARGEST_PANEL_PIXELS = 700
# A row is broken before it gets wider than this.
_ROW_PIXELS = 1600
_MARGIN_PIXELS = 20
# The room between two panels, and the arrow that stands in it.
_GAP_PIXELS = 48
_ARROW_PIXELS = 28
_ARROW_HEAD_PIXELS = 10
_ARROW_LINE_PIXELS = 2
# The room under a row for its labels.
_LABEL_PIXELS = 2 * _TEXT_PIXELS


class SequencePanel(NamedTuple):
    pattern: Pattern
    label: str


class _Slot(NamedTuple):
    """A panel, and the room in pixels that it needs with its label."""

    panel: SequencePanel
    view: Viewport
    width: int
    height: int


def lay_out_sequence(
    panels: Sequence[SequencePanel], held: Pattern, caption: str, style: ImageStyle, progress: Progress
) -> Figure:
    """The panels in rows, all at one scale. `held` is the pattern that the file will open as."""
    style = replace(style, fit=_LARGEST_PANEL_PIXELS, largest_cell=_LARGEST_CELL_PIXELS)
    layouts = [layout_of(panel.pattern, style) for panel in panels]
    size = min(size for _, size in layouts)
    shrink = max(view.shrink for view, _ in layouts)
    rows = _rows([_slot(panel, style.margin, size, shrink) for panel in panels])
    ink = mixed(style.theme.background, style.theme.ink, 0.65)
    drawn: list[Panel] = []
    shapes: list[Shape] = []
    top = _MARGIN_PIXELS
    width = 0
    for row in progress.each(rows):
        height = max(slot.height for slot in row)
        left = _MARGIN_PIXELS
        for slot in row:
            if drawn:
                shapes += _arrow_at(left + _GAP_PIXELS / 2, top + height / 2, ink)
                left += _GAP_PIXELS
            cells = indices_of(slot.panel.pattern, style, slot.view, None)
            x = left + (slot.width - slot.view.width * size) // 2
            drawn.append(Panel(x, top + (height - slot.height) // 2, cells))
            label_y = top + height + _LABEL_PIXELS / 2
            shapes.append(TextShape(left + slot.width / 2, label_y, slot.panel.label, _TEXT_PIXELS, ink))
            left += slot.width
        width = max(width, left + _MARGIN_PIXELS)
        top += height + _LABEL_PIXELS + _MARGIN_PIXELS // 2
    footer = lay_out_footer([], caption, width, _TEXT_PIXELS, style.theme)
    check_pixels(footer.width, top + footer.height)
    # A caption that is wider than the rows has them in its middle.
    indent = (footer.width - width) // 2
    drawn = [replace(panel, x=panel.x + indent) for panel in drawn]
    shapes = [*(moved(shape, indent, 0) for shape in shapes), *(moved(shape, 0, top) for shape in footer.shapes)]
    colours = np.pad(colour_table(style.theme), ((0, 0), (0, 1)), constant_values=255)
    return Figure(held, footer.width, top + footer.height, drawn, shapes, colours, size, style.line_width(size), shrink)


def _slot(panel: SequencePanel, margin: int, size: int, shrink: int) -> _Slot:
    area = (panel.pattern.bounds or Rect(0, 0, 1, 1)).grown(margin)
    view = Viewport.covering(area, shrink)
    label_width = math.ceil(font_of(_TEXT_PIXELS).getlength(panel.label))
    return _Slot(panel, view, max(view.width * size, label_width), view.height * size)


def _rows(slots: list[_Slot]) -> list[list[_Slot]]:
    rows: list[list[_Slot]] = [[]]
    used = 0
    for slot in slots:
        if rows[-1] and used + _GAP_PIXELS + slot.width > _ROW_PIXELS:
            rows.append([])
            used = 0
        rows[-1].append(slot)
        used += _GAP_PIXELS + slot.width
    return rows


def _arrow_at(x: float, y: float, colour: str) -> Sequence[Shape]:
    tail = x - _ARROW_PIXELS / 2, y
    tip = x + _ARROW_PIXELS / 2, y
    return arrow(tail, tip, colour, _ARROW_LINE_PIXELS, _ARROW_HEAD_PIXELS)
