"""Which cells the canvas shows. It is held in integers, so it is exact at any distance."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor, log2

from lifelab.core import Rect, Viewport
from lifelab.core.limits import MAX_TREE_LEVEL

# Pixels per cell at levels 0 and up. Each level below 0 doubles the cells per pixel.
_CELL_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128)
_USUAL_LEVEL = _CELL_SIZES.index(16)
_LARGEST_FITTED_CELL_PIXELS = 24
# In device pixels.
FIT_MARGIN = 12
# A `pixel_ratio` with which `fitted` comes as close as the levels go.
ANY_CLOSENESS = 8
# A followed pattern may stray from the middle by the room round it divided by this.
_FOLLOW_SLACK_DIVISOR = 6
# Qt's coordinates are 32 bits; anything this far off the canvas may as well be further.
_OFF_CANVAS_PIXELS = 100_000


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
        """A sample is 2 ** shrink cells on a side."""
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
        x, y = self.cell_at(-1, -1)
        right, bottom = self.cell_at(self.width, self.height)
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
        left = (x >> self.shrink) * size - self.left
        top = (y >> self.shrink) * size - self.top
        return _near(left, 0, _OFF_CANVAS_PIXELS), _near(top, 0, _OFF_CANVAS_PIXELS)

    def pixels_of(self, area: Rect) -> Rect:
        x, y = self.pixel_of(area.x, area.y)
        right, bottom = self.pixel_of(area.right, area.bottom)
        return Rect(x, y, max(1, right - x), max(1, bottom - y))

    def resized(self, width: int, height: int) -> Camera:
        return replace(self, width=max(1, width), height=max(1, height))

    def panned(self, dx: int, dy: int) -> Camera:
        return replace(self, x=self.x + dx, y=self.y + dy)

    def zoomed(self, levels: int, anchor: tuple[int, int] | None = None) -> Camera:
        """Closer by that many levels, with what lies under the anchor pixel staying there."""
        zoomed = replace(self, level=max(-MAX_TREE_LEVEL, min(self.level + levels, len(_CELL_SIZES) - 1)))
        dx, dy = (anchor[0] - self.width // 2, anchor[1] - self.height // 2) if anchor else (0, 0)
        ratio = zoomed.scale / self.scale
        # It is the middle of the anchor pixel that stays.
        half = Fraction(1, 2)
        return replace(zoomed, x=floor((self.x + dx + half) * ratio) - dx, y=floor((self.y + dy + half) * ratio) - dy)

    def levels_short_of(self, cell_size: int) -> int:
        """How much closer it must come for a cell to be that many pixels across."""
        return max(0, bisect_left(_CELL_SIZES, cell_size) - self.level)

    def centred_on(self, area: Rect) -> Camera:
        x = (area.x + Fraction(area.width, 2)) * self.scale
        y = (area.y + Fraction(area.height, 2)) * self.scale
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
            cells_per_pixel = ceil(1 / room)
            # The next power of two, found without floats.
            level = -(cells_per_pixel - 1).bit_length()
        else:
            largest_cell = min(float(room), _LARGEST_FITTED_CELL_PIXELS * pixel_ratio)
            level = bisect_right(_CELL_SIZES, largest_cell) - 1
        return replace(self, level=max(level, -MAX_TREE_LEVEL)).centred_on(area)

    def following(self, area: Rect) -> Camera:
        """Moved just enough to keep `area` near the middle, and further out if it does not fit."""
        fitted = self.fitted(area, ANY_CLOSENESS)
        camera = self if fitted.level >= self.level else fitted
        centred = camera.centred_on(area)
        slack_x = max(0, self.width - floor(area.width * camera.scale)) // _FOLLOW_SLACK_DIVISOR
        slack_y = max(0, self.height - floor(area.height * camera.scale)) // _FOLLOW_SLACK_DIVISOR
        return replace(camera, x=_near(camera.x, centred.x, slack_x), y=_near(camera.y, centred.y, slack_y))


def _near(value: int, target: int, reach: int) -> int:
    """The value, moved just enough to be within `reach` of the target."""
    return max(target - reach, min(value, target + reach))
