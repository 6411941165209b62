"""Which cells the canvas shows. It is held in integers, so it is exact at any distance."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor, log2

from lifelab.core import Rect, Viewport
from lifelab.core.limits import MAX_TREE_LEVEL

# Pixels per cell at levels 0 and up. Each level below 0 doubles the cells per pixel.
_CELL_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128)
_USUAL_LEVEL = _CELL_SIZES.index(16)
_LARGEST_FITTED_CELL = 24
FIT_MARGIN = 12
# Qt's coordinates are 32 bits; anything this far off the canvas may as well be further.
_OFF_CANVAS = 100_000


def oversampling(canvas: tuple[float, float], board: tuple[int, int]) -> float:
    """How many camera pixels to draw in each of the screen's, so that one zoom level makes the board fill the canvas.

    Below 4 pixels a cell the levels are a factor of two apart, which could leave a photograph half the room.
    """
    # The spare pixel keeps rounding from tipping the fit to the next level.
    room = min(max(1, side - 1) / cells for side, cells in zip(canvas, board, strict=True))
    return 2.0 ** ceil(log2(room)) / room if room < 4 else 1.0


@dataclass(frozen=True)
class Camera:
    """The plane is laid out in device pixels with cell (0, 0) at the origin; (x, y) is the canvas's centre."""

    x: int = 0
    y: int = 0
    level: int = _USUAL_LEVEL
    width: int = 800
    height: int = 600

    @property
    def sample_size(self) -> int:
        """Pixels on a side of one sample."""
        return _CELL_SIZES[max(self.level, 0)]

    @property
    def shrink(self) -> int:
        return max(-self.level, 0)

    @property
    def scale(self) -> Fraction:
        """Pixels per cell."""
        return Fraction(self.sample_size, 1 << self.shrink)

    @property
    def left(self) -> int:
        return self.x - self.width // 2

    @property
    def top(self) -> int:
        return self.y - self.height // 2

    @property
    def viewport(self) -> Viewport:
        size = self.sample_size
        x, y = self.left // size, self.top // size
        right, bottom = (self.left + self.width - 1) // size, (self.top + self.height - 1) // size
        return Viewport(x, y, right - x + 1, bottom - y + 1, self.shrink)

    @property
    def whole_cells(self) -> Rect:
        """The cells that are entirely in view."""
        (x, y), (right, bottom) = self.cell_at(-1, -1), self.cell_at(self.width, self.height)
        return Rect(x + 1, y + 1, max(1, right - x - 1), max(1, bottom - y - 1))

    @property
    def centre_cell(self) -> tuple[int, int]:
        return self.cell_at(self.width // 2, self.height // 2)

    def cell_at(self, x: int, y: int) -> tuple[int, int]:
        size = self.sample_size
        return (self.left + x) // size << self.shrink, (self.top + y) // size << self.shrink

    def pixel_of(self, x: int, y: int) -> tuple[int, int]:
        """The pixel of a cell's top-left corner, clamped far outside the canvas."""
        size = self.sample_size
        pixels = (x >> self.shrink) * size - self.left, (y >> self.shrink) * size - self.top
        return max(-_OFF_CANVAS, min(pixels[0], _OFF_CANVAS)), max(-_OFF_CANVAS, min(pixels[1], _OFF_CANVAS))

    def pixels_of(self, area: Rect) -> Rect:
        (x, y), (right, bottom) = self.pixel_of(area.x, area.y), self.pixel_of(area.right, area.bottom)
        return Rect(x, y, max(1, right - x), max(1, bottom - y))

    def resized(self, width: int, height: int) -> Camera:
        return replace(self, width=max(1, width), height=max(1, height))

    def panned(self, dx: int, dy: int) -> Camera:
        return replace(self, x=self.x + dx, y=self.y + dy)

    def zoomed(self, levels: int, anchor: tuple[int, int] | None = None) -> Camera:
        """Closer by that many levels, with what lies under the anchor pixel staying there."""
        zoomed = replace(self, level=max(-MAX_TREE_LEVEL, min(self.level + levels, len(_CELL_SIZES) - 1)))
        dx, dy = (anchor[0] - self.width // 2, anchor[1] - self.height // 2) if anchor else (0, 0)
        ratio, half = zoomed.scale / self.scale, Fraction(1, 2)
        return replace(zoomed, x=floor((self.x + dx + half) * ratio) - dx, y=floor((self.y + dy + half) * ratio) - dy)

    def levels_short_of(self, cell_size: int) -> int:
        """How much closer it must come for a cell to be that many pixels across."""
        return max(0, bisect_left(_CELL_SIZES, cell_size) - self.level)

    def centred_on(self, area: Rect) -> Camera:
        x, y = (Fraction(2 * start + size, 2) * self.scale for start, size in (area[::2], area[1::2]))
        return replace(self, x=floor(x), y=floor(y))

    def fitted(self, area: Rect | None, pixel_ratio: float = 1.0, margin: int = FIT_MARGIN) -> Camera:
        """The closest camera that shows all of `area`, though not so close that a few cells fill the canvas."""
        if area is None:
            return replace(self, x=0, y=0, level=_USUAL_LEVEL)
        room = min(
            Fraction(max(1, self.width - 2 * margin), area.width),
            Fraction(max(1, self.height - 2 * margin), area.height),
        )
        if room < 1:
            level = -(-(-room.denominator // room.numerator) - 1).bit_length()
        else:
            level = sum(size <= min(float(room), _LARGEST_FITTED_CELL * pixel_ratio) for size in _CELL_SIZES) - 1
        return replace(self, level=max(level, -MAX_TREE_LEVEL)).centred_on(area)

    def following(self, area: Rect) -> Camera:
        """Moved just enough to keep `area` near the middle, and further out if it does not fit."""
        camera = self if self.fitted(area, 8).level >= self.level else self.fitted(area, 8)
        centred = camera.centred_on(area)
        spare_x, spare_y = (
            max(0, side - floor(size * camera.scale)) // 6
            for side, size in zip((self.width, self.height), area[2:], strict=True)
        )
        x = max(centred.x - spare_x, min(camera.x, centred.x + spare_x))
        return replace(camera, x=x, y=max(centred.y - spare_y, min(camera.y, centred.y + spare_y)))
