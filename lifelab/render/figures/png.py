"""A figure as pixels."""

import math

from PIL import Image, ImageDraw

from lifelab.render.figures.figure import Figure
from lifelab.render.fonts import font_of
from lifelab.render.image import image_from_indices
from lifelab.render.palette import BACKGROUND
from lifelab.render.shapes import PLATE_OPACITY, Line, Shape, TextShape, corners

# Pillow draws lines without smoothing, so they are drawn larger and then reduced, where that takes little memory.
_OVERSAMPLING = 4
_MOST_SAMPLES = 50_000_000


def image_of(figure: Figure) -> Image.Image:
    """The image in RGB, or in RGBA if any of it may be transparent."""
    background = tuple(figure.colours[BACKGROUND].tolist())
    has_alpha = not background[3] or any(
        isinstance(each.content, Image.Image) and each.content.mode == "RGBA" for each in figure.panels
    )
    image = Image.new("RGBA" if has_alpha else "RGB", (figure.width, figure.height), background)
    for panel in figure.panels:
        content = panel.content
        if not isinstance(content, Image.Image):
            content = image_from_indices(content, figure.cell_size, figure.line_width, figure.colours)
        image.paste(content.convert(image.mode), (panel.x, panel.y))
    for shape in figure.shapes:
        draw_shape(image, shape)
    return image


def draw_shape(image: Image.Image, shape: Shape) -> None:
    if isinstance(shape, TextShape):
        _draw_text(image, shape)
    else:
        _draw_line(image, shape)


def _draw_text(image: Image.Image, text: TextShape) -> None:
    font = font_of(text.size)
    x, y, width, height = text.box(font.getlength(text.text))
    if text.plate:
        _draw_line(image, Line(corners(x, y, width, height), text.plate, opacity=PLATE_OPACITY, is_filled=True))
    left, top = math.floor(x), math.floor(y)
    mask = Image.new("L", (math.ceil(width) + 2, math.ceil(height) + 2))
    ImageDraw.Draw(mask).text((text.x - left, text.baseline - top), text.text, 255, font, "ms")
    _lay(image, mask, left, top, text.colour)


def _draw_line(image: Image.Image, line: Line) -> None:
    xs, ys = zip(*line.points, strict=True)
    left, top = (max(0, math.floor(min(values) - line.width)) for values in (xs, ys))
    right, bottom = (
        min(side, math.ceil(max(values) + line.width)) for side, values in zip(image.size, (xs, ys), strict=True)
    )
    if right <= left or bottom <= top:
        return
    scale = _OVERSAMPLING if (right - left) * (bottom - top) * _OVERSAMPLING**2 <= _MOST_SAMPLES else 1
    mask = Image.new("L", ((right - left) * scale, (bottom - top) * scale))
    pen = ImageDraw.Draw(mask)
    ink = round(255 * line.opacity)
    points = [((x - left) * scale - 0.5, (y - top) * scale - 0.5) for x, y in line.points]
    if line.is_filled:
        pen.polygon(points, ink)
    else:
        if points[0] == points[-1]:
            # Going over the first side again joins the ends of a closed line.
            points += points[1:2]
        pen.line(points, ink, max(1, round(line.width * scale)), "curve")
    _lay(image, mask.reduce(scale), left, top, line.colour)


def _lay(image: Image.Image, mask: Image.Image, x: int, y: int, colour: str) -> None:
    if image.mode == "RGB":
        image.paste(colour, (x, y), mask)
    else:
        layer = Image.new("RGBA", mask.size, colour)
        layer.putalpha(mask)
        image.alpha_composite(layer, (x, y))
