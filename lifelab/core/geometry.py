"""Rectangles of cells. x grows rightward and y downward; all values are Python ints."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple


class Rect(NamedTuple):
    """A rectangle of cells or pixels. `right` and `bottom` lie just outside it."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def spanning(cls, a: tuple[int, int], b: tuple[int, int]) -> Rect:
        """The smallest rectangle that holds both cells."""
        return cls(min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]) + 1, abs(a[1] - b[1]) + 1)

    @classmethod
    def centred(cls, width: int, height: int) -> Rect:
        """The rectangle of that size whose `centre` is the cell (0, 0)."""
        return cls(-(width // 2), -(height // 2), width, height)

    @classmethod
    def around(cls, boxes: Iterable[Rect | None]) -> Rect | None:
        """The smallest rectangle that holds all those that are given."""
        known = [box for box in boxes if box]
        return reduce(cls.union, known) if known else None

    @property
    def right(self) -> int:
        """The first column past the rectangle."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row past the rectangle."""
        return self.y + self.height

    @property
    def box(self) -> Rect:
        """Itself, so that it can stand wherever a `Region` does."""
        return self

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def contains(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def shifted(self, dx: int, dy: int) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> Rect:
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def union(self, other: Rect) -> Rect:
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Rect(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)

    def in_whole_steps(self, step: int) -> Rect:
        """Grown on each side to the next multiple of `step`."""
        left = self.x // step * step
        top = self.y // step * step
        right = (self.right // step + 1) * step
        bottom = (self.bottom // step + 1) * step
        return Rect(left, top, right - left, bottom - top)

    def overlap(self, other: Rect) -> Rect | None:
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Rect(x, y, width, height) if width > 0 and height > 0 else None


class Viewport(NamedTuple):
    """A window of samples, each a square of 2**shrink cells on a side. x and y count samples.

    Drawing one gives a byte per sample: 0 where it is empty, else 1 to 255 by the share that lives.
    """

    x: int
    y: int
    width: int
    height: int
    shrink: int = 0

    @classmethod
    def covering(cls, cells: Rect, shrink: int = 0) -> Viewport:
        x, y = cells.x >> shrink, cells.y >> shrink
        right, bottom = (cells.right - 1) >> shrink, (cells.bottom - 1) >> shrink
        return cls(x, y, right - x + 1, bottom - y + 1, shrink)

    @property
    def cells(self) -> Rect:
        k = self.shrink
        return Rect(self.x << k, self.y << k, self.width << k, self.height << k)
