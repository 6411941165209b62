"""Many patterns on one picture, each with two lines of text."""

import math
from collections.abc import Iterable

from PIL import Image, ImageDraw

from lifelab.core import Board, PatternError
from lifelab.core.limits import MAX_PIXELS
from lifelab.render.fonts import Font, font_of
from lifelab.render.themes import theme_named
from lifelab.render.thumbnail import thumbnail

# A pattern's picture, the gap between two, a line of text, and the whole of one place on the sheet.
_PICTURE_PIXELS = 180
_GAP_PIXELS = 14
_LINE_PIXELS = 17
_WIDTH_PIXELS = _PICTURE_PIXELS + _GAP_PIXELS
_HEIGHT_PIXELS = _PICTURE_PIXELS + 2 * _LINE_PIXELS + _GAP_PIXELS + 4


def _fitted(text: str, font: Font) -> str:
    kept = text = " ".join(text.split())[:200]
    while font.getlength(text) > _PICTURE_PIXELS:
        kept = kept[:-1]
        text = f"{kept}…"
    return text


def contact_sheet(items: Iterable[tuple[Board, str, str]], count: int) -> Image.Image:
    """An image of many patterns side by side, with their names."""
    columns = math.ceil(math.sqrt(count))
    size = (columns * _WIDTH_PIXELS + _GAP_PIXELS, math.ceil(count / columns) * _HEIGHT_PIXELS + _GAP_PIXELS)
    if size[0] * size[1] > MAX_PIXELS:
        raise PatternError(f"a sheet of {count:,} patterns is past the limit of {MAX_PIXELS // 10**6} megapixels")
    sheet = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(sheet)
    styles = ((font_of(13), "#000000"), (font_of(11), "#666666"))
    for index, (board, *lines) in enumerate(items):
        x, y = _GAP_PIXELS + index % columns * _WIDTH_PIXELS, _GAP_PIXELS + index // columns * _HEIGHT_PIXELS
        theme = theme_named("classic" if board.states.are_numbered else "print")
        sheet.paste(Image.fromarray(thumbnail(board, _PICTURE_PIXELS, theme)), (x, y))
        pen.rectangle((x, y, x + _PICTURE_PIXELS, y + _PICTURE_PIXELS), outline="#cccccc")
        for number, (line, (font, colour)) in enumerate(zip(lines, styles, strict=True)):
            pen.text((x, y + _PICTURE_PIXELS + 4 + number * _LINE_PIXELS), _fitted(line, font), colour, font)
    return sheet
