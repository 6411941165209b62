"""A figure as SVG, in the small part of it that browsers, Qt and drawing programs all show alike."""

import base64
from collections.abc import Iterator
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image

from lifelab.core import Bytes
from lifelab.formats import embedded
from lifelab.render.figures.figure import Figure, Panel
from lifelab.render.fonts import font_of
from lifelab.render.image import png_bytes
from lifelab.render.palette import BACKGROUND, GRID_LINE
from lifelab.render.shapes import PLATE_OPACITY, Line, Shape, corners

_FONTS = "DejaVu Sans, Verdana, Arial, sans-serif"
# Qt's renderer refuses a path with more than 32,767 parts.
_RUNS_PER_PATH = 10_000


def svg_of(figure: Figure, held: str) -> bytes:
    """The SVG, which holds that text of its pattern."""
    size = f'width="{figure.width}" height="{figure.height}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {size} '
        f'viewBox="0 0 {figure.width} {figure.height}" font-family="{_FONTS}" text-anchor="middle">',
    ]
    if figure.pattern.name:
        lines.append(f"<title>{_text(figure.pattern.name)}</title>")
    if held:
        lines.append(f"<metadata>{embedded.svg_element(held)}</metadata>")
    if figure.colours[BACKGROUND, 3]:
        lines.append(f'<rect {size} fill="{_colour(figure, BACKGROUND)}"/>')
    for panel in figure.panels:
        lines += _panel(figure, panel)
    for shape in figure.shapes:
        lines += _shape(shape)
    lines.append("</svg>\n")
    return "\n".join(lines).encode()


def _text(text: str) -> str:
    """XML has no way to write most control characters."""
    return escape("".join(char if char.isprintable() else " " for char in text))


def _colour(figure: Figure, index: int) -> str:
    return f"#{figure.colours[index, :3].tobytes().hex()}"


def _panel(figure: Figure, panel: Panel) -> Iterator[str]:
    content = panel.content
    size = figure.cell_size
    line = figure.line_width
    if isinstance(content, Image.Image):
        place = f'x="{panel.x}" y="{panel.y}" width="{content.width}" height="{content.height}"'
        yield f'<image {place} xlink:href="data:image/png;base64,{base64.b64encode(png_bytes(content)).decode()}"/>'
        return
    yield f'<g transform="translate({panel.x} {panel.y})" shape-rendering="crispEdges" fill="none">'
    yield f'<g transform="scale({size}) translate(0 .5)" stroke-width="1">'
    yield from (f'<path stroke="{_colour(figure, index)}" d="{path}"/>' for index, path in _runs(content))
    yield "</g>"
    if line:
        height, width = (side * size for side in content.shape)
        downs = (f"M{x + line / 2:g} 0v{height}" for x in (*range(0, width, size), width - line))
        acrosses = (f"M0 {y + line / 2:g}h{width}" for y in (*range(0, height, size), height - line))
        for part in (downs, acrosses):
            yield f'<path stroke="{_colour(figure, GRID_LINE)}" stroke-width="{line}" d="{"".join(part)}"/>'
    yield "</g>"


def _runs(indices: Bytes) -> Iterator[tuple[int, str]]:
    """Paths for each index, in which a run of cells is one stroke, placed from the end of the last."""
    begins = np.ones(indices.shape, bool)
    begins[:, 1:] = indices[:, 1:] != indices[:, :-1]
    starts = np.flatnonzero(begins)
    lengths = np.diff(starts, append=indices.size)
    own = indices.ravel()[starts]
    for index in sorted(set(np.unique(own).tolist()) - {BACKGROUND}):
        chosen = np.flatnonzero(own == index)
        for first in range(0, len(chosen), _RUNS_PER_PATH):
            runs = chosen[first : first + _RUNS_PER_PATH]
            y, x = np.divmod(starts[runs], indices.shape[1])
            steps = np.stack([x - np.append(0, (x + lengths[runs])[:-1]), np.diff(y, prepend=0), lengths[runs]], axis=1)
            yield index, "m%d %dh%d" * len(runs) % tuple(steps.ravel().tolist())


def _shape(shape: Shape) -> Iterator[str]:
    if isinstance(shape, Line):
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
        opacity = f' opacity="{shape.opacity:g}"' if shape.opacity < 1 else ""
        stroke = f'fill="none" stroke="{shape.colour}" stroke-width="{shape.width:.3g}" stroke-linejoin="round"'
        paint = f'fill="{shape.colour}"' if shape.is_filled else stroke
        tag = "polygon" if shape.points[0] == shape.points[-1] else "polyline"
        yield f'<{tag} points="{points}" {paint}{opacity}/>'
        return
    if shape.plate:
        box = shape.box(font_of(shape.size).getlength(shape.text))
        yield from _shape(Line(corners(*box), shape.plate, opacity=PLATE_OPACITY, is_filled=True))
    place = f'x="{shape.x:.1f}" y="{shape.baseline:.1f}" font-size="{shape.size:g}"'
    yield f'<text {place} fill="{shape.colour}">{_text(shape.text)}</text>'
