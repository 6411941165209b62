"""The legend and the caption under a figure."""

from collections.abc import Iterable
from typing import NamedTuple

from lifelab.render.fonts import font_of
from lifelab.render.shapes import LINE_HEIGHT, Line, Shape, TextShape, corners
from lifelab.render.themes import Theme, mixed

# A narrow figure is widened to this many times the text's size, before its text is broken into lines.
_LEAST_LINE = 28


class Footer(NamedTuple):
    shapes: list[Shape]
    width: int
    height: int


def lay_out_footer(
    legend: list[tuple[str, tuple[str, ...]]], caption: str, width: int, size: int, theme: Theme
) -> Footer:
    """Centred lines, of at least that `width`. `size` is that of the text."""
    measure = font_of(size).getlength
    room = max(width - 2 * size, _LEAST_LINE * size)
    entries = _broken([size * 1.4 + measure(name) for name, _ in legend], 1.2 * size, room)
    lines = []
    printable = "".join(char if char.isprintable() or char == "\n" else " " for char in caption)
    for paragraph in printable.strip().splitlines():
        words = paragraph.split()
        lines += [" ".join(words[part]) for part, _ in _broken(map(measure, words), measure(" "), room)] or [""]
    if not entries and not lines:
        return Footer([], width, 0)
    width = max(width, round(max([*(length for _, length in entries), *map(measure, lines)])) + 2 * size)
    shapes = list[Shape]()
    y = 1.2 * size
    for part, length in entries:
        x = (width - length) / 2
        for name, colours in legend[part]:
            for index, colour in enumerate(colours):
                stripe = size / len(colours)
                shapes.append(Line(corners(x + index * stripe, y - size / 2, stripe, size), colour, is_filled=True))
            shapes.append(
                TextShape(x + 1.4 * size + measure(name) / 2, y, name, size, mixed(theme.background, theme.ink, 0.8))
            )
            x += 2.6 * size + measure(name)
        y += 1.7 * size
    for line in lines:
        if line:
            shapes.append(TextShape(width / 2, y, line, size, theme.note_colour))
        y += LINE_HEIGHT * size
    return Footer(shapes, width, round(y))


def _broken(widths: Iterable[float], gap: float, room: float) -> list[tuple[slice, float]]:
    """The items of those widths that go on each line, and its length."""
    lines: list[tuple[slice, float]] = []
    for index, width in enumerate(widths):
        if lines and lines[-1][1] + gap + width <= room:
            lines[-1] = slice(lines[-1][0].start, index + 1), lines[-1][1] + gap + width
        else:
            lines.append((slice(index, index + 1), width))
    return lines
