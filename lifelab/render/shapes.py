"""Shapes that lie over the cells, in pixels. The canvas, PNG and SVG each know how to draw them."""

import math
from typing import NamedTuple, Protocol

from lifelab.core import Rect

Point = tuple[float, float]
# A line of text is this many times its size high.
LINE_HEIGHT = 1.3
# The plate behind a text is this share of the text's size wider on each side.
PLATE_PADDING = 0.3
PLATE_OPACITY = 0.85


class Line(NamedTuple):
    """Straight lines through some points; if it `is_filled`, the area within them and no line."""

    points: tuple[Point, ...]
    colour: str
    width: float = 1
    opacity: float = 1
    # Only the canvas has dashes.
    is_dashed: bool = False
    is_filled: bool = False


class TextShape(NamedTuple):
    """One line of text, `size` pixels to the em, with its middle at (x, y), and perhaps on a plate of some colour."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    plate: str | None = None

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size

    def box(self, width: float) -> tuple[float, float, float, float]:
        """The x, y, width and height of its plate, given the width of its letters."""
        width, height = width + 2 * PLATE_PADDING * self.size, LINE_HEIGHT * self.size
        return self.x - width / 2, self.y - height / 2, width, height


Shape = Line | TextShape


class Projection(Protocol):
    """Where cells lie on a canvas or in a picture of that many pixels."""

    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    def pixels_of(self, area: Rect) -> Rect: ...


def corners(x: float, y: float, width: float, height: float) -> tuple[Point, ...]:
    """The points of a closed line round a rectangle."""
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)


def arrow(tail: Point, tip: Point, colour: str, width: float, head: float) -> list[Line]:
    angle = math.atan2(tip[1] - tail[1], tip[0] - tail[0])

    def behind(length: float, turn: float = 0) -> Point:
        return tip[0] - length * math.cos(angle + turn), tip[1] - length * math.sin(angle + turn)

    shaft = [Line((tail, behind(0.8 * head)), colour, width)] if math.dist(tail, tip) > head else []
    return [*shaft, Line((tip, behind(head, 0.42), behind(head, -0.42), tip), colour, is_filled=True)]


def moved(shape: Shape, dx: float, dy: float) -> Shape:
    if isinstance(shape, TextShape):
        return shape._replace(x=shape.x + dx, y=shape.y + dy)
    return shape._replace(points=tuple((x + dx, y + dy) for x, y in shape.points))
