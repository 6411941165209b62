"""Pictures of patterns."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, PngImagePlugin

from lifelab.core import Bytes, Pattern, PatternError, Photo, Rect, Viewport, short_number
from lifelab.core.limits import MAX_PIXELS
from lifelab.render.ages import OLDEST, part_of
from lifelab.render.palette import GRID_LINE, colour_table, paint_board
from lifelab.render.themes import THEMES, Theme
from lifelab.storage.atomic import atomic_file

PHOTO_PARTS = {"picture": "The picture", "cells": "The cells", "both": "Both, side by side"}
_LEAST_CELL_FOR_GRID = 3
_LEAST_CELL_FOR_UNASKED_GRID = 6
_CELL_PER_LINE_PIXEL = 40
_LONGEST_UNPACKED_TEXT = 1000


@dataclass(frozen=True)
class ImageStyle:
    """How an image looks. With no `cell_size`, cells are as large as fits `fit` pixels, up to `largest_cell`."""

    cell_size: int | None = None
    margin: int = 2
    grid: bool | None = None
    theme: Theme = THEMES[0]
    trails: bool = False
    fit: int = 2000
    largest_cell: int = 16
    # What is shown of Life on a photograph: one of `PHOTO_PARTS`.
    shows: str = "picture"
    # Grid lines thicken with very large cells, or they would vanish in print.
    thickens_grid: bool = False

    def __post_init__(self) -> None:
        if self.margin < 0 or (self.cell_size is not None and self.cell_size < 1):
            raise PatternError("a picture's cell size is at least 1 pixel, and its margin at least 0 cells")

    def line_width(self, size: int) -> int:
        """The pixels across a grid line between cells of that size; 0 for no grid."""
        if self.grid is False or size < (_LEAST_CELL_FOR_GRID if self.grid else _LEAST_CELL_FOR_UNASKED_GRID):
            return 0
        return max(1, size // _CELL_PER_LINE_PIXEL) if self.thickens_grid else 1


@dataclass(frozen=True, eq=False)
class KnownAges:
    """The states of `ages.Ages` for some view."""

    view: Viewport
    states: Bytes


def layout_of(pattern: Pattern, style: ImageStyle, area: Rect | None = None) -> tuple[Viewport, int]:
    """The samples that a picture shows, and the pixels on a side of each."""
    if photo := pattern.photo:
        # A photograph is never shrunk or given a margin.
        area = (area and area.overlap(photo.area)) or photo.area
        style = replace(style, cell_size=style.cell_size or 1)
    else:
        area = (area or pattern.board.extent or Rect(0, 0, 1, 1)).grown(style.margin)
    side = max(area.width, area.height)
    size = style.cell_size or max(1, min(style.largest_cell, style.fit // side))
    view = Viewport.covering(area, 0 if style.cell_size else ((side - 1) // style.fit).bit_length())
    check_pixels(view.width * size, view.height * size)
    return view, size


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PatternError(
            f"the picture would be {short_number(width)} × {short_number(height)} pixels, "
            f"past the limit of {MAX_PIXELS // 10**6} megapixels; choose a smaller cell size"
        )


def render_image(pattern: Pattern, style: ImageStyle, area: Rect | None = None) -> Image.Image:
    """The image of `area`, or else of all the cells."""
    if pattern.photo and style.shows != "cells":
        return _photo_image(pattern, pattern.photo, style, area)
    return render_viewport(pattern, style, *layout_of(pattern, style, area), None)


def render_viewport(
    pattern: Pattern, style: ImageStyle, view: Viewport, size: int, ages: KnownAges | None
) -> Image.Image:
    colours = colour_table(style.theme.showing(pattern.board))
    return image_from_indices(indices_of(pattern, style, view, ages), size, style.line_width(size), colours)


def indices_of(pattern: Pattern, style: ImageStyle, view: Viewport, ages: KnownAges | None) -> Bytes:
    states = _states_for(pattern.alive.draw(view), view, ages) if ages else None
    return paint_board(pattern.board, view, style.theme.showing(pattern.board), pattern.rule.grid, states, style.trails)


def _photo_image(pattern: Pattern, photo: Photo, style: ImageStyle, area: Rect | None) -> Image.Image:
    view, size = layout_of(pattern, style, area)
    picture = Image.fromarray(photo.colours(view.cells).repeat(size, axis=0).repeat(size, axis=1))
    if style.shows == "picture":
        return picture
    both = Image.new(picture.mode, (2 * picture.width, picture.height))
    both.paste(picture)
    both.paste(render_viewport(pattern, style, view, size, None).convert(picture.mode), (picture.width, 0))
    return both


def image_from_indices(indices: Bytes, size: int, line_width: int, colours: Bytes) -> Image.Image:
    """An image of `size` pixels for each index into the colours, which are RGB or RGBA."""
    pixels = indices.repeat(size, axis=0).repeat(size, axis=1)
    for offset in range(line_width):
        pixels[offset::size] = pixels[:, offset::size] = pixels[-1 - offset] = pixels[:, -1 - offset] = GRID_LINE
    image = Image.fromarray(pixels)
    image.putpalette(colours.tobytes(), "RGBA"[: colours.shape[1]])
    return image


def _states_for(samples: Bytes, view: Viewport, ages: KnownAges) -> Bytes:
    states = (samples != 0) * np.uint8(OLDEST)
    shared = Rect(*view[:4]).overlap(Rect(*ages.view[:4]))
    if shared and view.shrink == ages.view.shrink == 0:
        part_of(states, view, shared)[:] = part_of(ages.states, ages.view, shared)
    return states


def png_bytes(image: Image.Image, texts: Mapping[str, str] | None = None) -> bytes:
    """The image as a PNG, with those of the texts that are not empty."""
    chunks = PngImagePlugin.PngInfo()
    for key, value in (texts or {}).items():
        if value:
            chunks.add_text(key, value.encode(errors="replace").decode(), zip=len(value) > _LONGEST_UNPACKED_TEXT)
    buffer = io.BytesIO()
    (image.convert("RGB") if image.mode == "P" else image).save(buffer, "PNG", pnginfo=chunks)
    return buffer.getvalue()


def write_png(image: Image.Image, path: str | os.PathLike[str]) -> None:
    data = png_bytes(image)
    with atomic_file(path) as file:
        file.write(data)
