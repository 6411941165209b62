"""A comparison of two patterns as images: side by side, or overlaid with the differences coloured."""

from dataclasses import replace

import numpy as np
from PIL import Image

from lifelab.analysis.comparison import Comparison
from lifelab.core import Board, Grid, Pattern, Viewport
from lifelab.render.image import ImageStyle, image_from_indices, layout_of
from lifelab.render.palette import colour_table, paint_board
from lifelab.render.themes import Theme

_LEAST_CELL_FOR_LINES = 5


def comparison_images(
    comparison: Comparison, view: Viewport, size: int, theme: Theme, is_overlaid: bool
) -> list[Image.Image]:
    """One image or two, of the same cells at `size` pixels to a sample."""
    if is_overlaid:
        overlay_theme = replace(theme.showing(comparison.overlay), background=theme.background)
        return [_image(comparison.overlay, Grid(), view, size, overlay_theme)]
    patterns = (comparison.first, comparison.second)
    return [_image(each.board, each.rule.grid, view, size, theme.showing(each.board)) for each in patterns]


def _image(board: Board, grid: Grid, view: Viewport, size: int, theme: Theme) -> Image.Image:
    line_width = 1 if size >= _LEAST_CELL_FOR_LINES else 0
    return image_from_indices(paint_board(board, view, theme, grid), size, line_width, colour_table(theme))


def comparison_picture(comparison: Comparison, style: ImageStyle, is_overlaid: bool) -> Image.Image:
    view, size = layout_of(Pattern(comparison.overlay.alive), style)
    images = [
        np.asarray(each.convert("RGB")) for each in comparison_images(comparison, view, size, style.theme, is_overlaid)
    ]
    gap = np.full((len(images[0]), 4, 3), 128, np.uint8)
    return Image.fromarray(np.hstack([images[0], gap, images[1]]) if len(images) > 1 else images[0])
