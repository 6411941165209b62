"""The surface that a rule runs on: the unbounded plane, or one of Golly's bounded grids."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum

import numpy as np

from lifelab.core.arrays import Ints, Mask
from lifelab.core.errors import PatternError, quoted
from lifelab.core.geometry import Rect

MAX_SIDE = 2_000_000_000
_SIDE = r"([0-9]{1,12})(\*?)([+-][0-9]{1,12})?(\*?)"
_SUFFIX = re.compile(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?")


class Surface(Enum):
    """How a grid's edges are joined, by the letter of Golly's notation."""

    PLANE = "P"
    TORUS = "T"
    KLEIN_BOTTLE = "K"
    CROSS_SURFACE = "C"
    SPHERE = "S"


@dataclass(frozen=True)
class Grid:
    """A side of 0 is endless. `flip_x` reverses x on crossing the top or bottom, and `shift_x` adds to it."""

    surface: Surface = Surface.PLANE
    width: int = 0
    height: int = 0
    shift_x: int = 0
    shift_y: int = 0
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def parse(cls, suffix: str) -> Grid:
        """The grid of a rule's suffix such as `T30,20`, given without its colon."""
        match = _SUFFIX.fullmatch(suffix.upper())
        if not match:
            raise PatternError(f"invalid grid {quoted(suffix)}: expected P, T, K, C or S and a size, such as T30,20")
        surface = Surface(match[1])
        width, height = int(match[2]), int(match[6] or match[2])
        shift_x, shift_y = int(match[4] or 0), int(match[8] or 0)
        flip_x, flip_y = bool(match[3] or match[5]), bool(match[7] or match[9])
        if (flip_x or flip_y) and (surface is not Surface.KLEIN_BOTTLE or flip_x == flip_y):
            raise PatternError(f"invalid grid {quoted(suffix)}: * marks one side of a Klein bottle (K)")
        if surface is Surface.KLEIN_BOTTLE:
            flip_y = not flip_x
        elif surface is Surface.CROSS_SURFACE:
            flip_x = flip_y = True
        grid = cls(surface, width, height, shift_x, shift_y, flip_x, flip_y)
        if fault := grid._fault():
            raise PatternError(f"invalid grid {quoted(suffix)}: {fault}")
        return grid._simplified()

    def _fault(self) -> str | None:
        shifted = self.shift_x or self.shift_y
        if max(self.width, self.height) > MAX_SIDE:
            return f"a side is at most {MAX_SIDE:,} cells"
        if not self.is_finite and (shifted or self.surface not in (Surface.PLANE, Surface.TORUS)):
            return "only a plane or an unshifted torus can have an endless side (0)"
        if self.surface is Surface.SPHERE and self.width != self.height:
            return "a sphere has one size"
        if shifted and self.surface not in (Surface.TORUS, Surface.KLEIN_BOTTLE):
            return "only a torus or a Klein bottle can be shifted"
        if self.shift_x and self.shift_y:
            return "only one side can be shifted"
        if (self.shift_x and self.flip_y) or (self.shift_y and self.flip_x):
            return "a Klein bottle is shifted on its starred side"
        return None

    def _simplified(self) -> Grid:
        if not self.is_bounded:
            return Grid()

        def effective(shift: int, side: int) -> int:
            if self.surface is Surface.KLEIN_BOTTLE:
                return int(shift % side != 0 and side % 2 == 0)
            return shift and abs(shift) % side * (1 if shift > 0 else -1)

        shifts = effective(self.shift_x, self.width), effective(self.shift_y, self.height)
        return Grid(self.surface, self.width, self.height, *shifts, self.flip_x, self.flip_y)

    def __str__(self) -> str:
        """The rule suffix, with its colon; empty for the unbounded plane."""
        if not self.is_bounded:
            return ""
        if self.surface is Surface.SPHERE:
            return f":S{self.width}"

        def side(size: int, flip: bool, shift: int) -> str:
            return f"{size}{'*' if flip and self.flip_x != self.flip_y else ''}{f'{shift:+}' if shift else ''}"

        across, down = (side(self.width, self.flip_x, self.shift_x), side(self.height, self.flip_y, self.shift_y))
        return f":{self.surface.value}{across},{down}"

    def lap(self, across: int, down: int) -> tuple[int, int]:
        """How far a cell's image lies from it, after that many laps of a torus."""
        return across * self.width - down * self.shift_x, down * self.height - across * self.shift_y

    def describe(self) -> str:
        if not self.is_bounded:
            return "the unbounded plane"
        if not self.is_finite:
            shape = "tube" if self.surface is Surface.TORUS else "strip"
            return f"an endless {shape} {self.width or self.height} cells {'wide' if self.width else 'high'}"
        names = {Surface.PLANE: "bounded plane", Surface.KLEIN_BOTTLE: "Klein bottle"}
        name = names.get(self.surface, self.surface.name.lower().replace("_", "-"))
        return f"a {'shifted ' if self.shift_x or self.shift_y else ''}{name} of {self.width} × {self.height}"

    @property
    def is_bounded(self) -> bool:
        return bool(self.width or self.height)

    @property
    def is_finite(self) -> bool:
        return bool(self.width and self.height)

    @property
    def is_plain_torus(self) -> bool:
        """Whether it is a torus or tube with no shift."""
        return self.surface is Surface.TORUS and not (self.shift_x or self.shift_y)

    @property
    def corner(self) -> tuple[int, int]:
        """The top-left cell; 0 in an endless direction."""
        return -(self.width // 2), -(self.height // 2)

    def limits(self, around: Rect) -> Rect:
        """The grid's cells; in an endless direction, those of `around`."""
        left, top = self.corner
        return Rect(
            left if self.width else around.x,
            top if self.height else around.y,
            self.width or around.width,
            self.height or around.height,
        )

    def holds(self, area: Rect | None) -> bool:
        return area is None or self.limits(area).overlap(area) == area

    def is_outside(self, u: Ints, v: Ints) -> Mask:
        """Which cells, counted from the corner, lie off the grid."""
        outside: Mask = (_side(u, self.width) | _side(v, self.height)) != 0
        return outside

    def wrap(self, u: Ints, v: Ints) -> tuple[Ints, Ints]:
        """The cells, counted from the corner, that those just off a joined edge stand for."""
        w, h = self.width, self.height
        i, j = _side(u, w), _side(v, h)
        if self.surface is Surface.SPHERE:
            one_edge = (i != 0) != (j != 0)
            u, v = np.clip(u, 0, w - 1), np.clip(v, 0, h - 1)
            return np.where(one_edge, v, u), np.where(one_edge, u, v)
        u = np.where(j != 0, w - 1 - self.shift_x - u, u) if self.flip_x else u + self.shift_x * j
        v = np.where(i != 0, h - 1 - self.shift_y - v, v) if self.flip_y else v + self.shift_y * i
        return u % w if w else u, v % h if h else v


def _side(position: Ints, size: int) -> Ints:
    """-1, 0 or 1 for before, within and past a side of that size."""
    return (position >= size).astype(np.int64) - (position < 0) if size else np.zeros_like(position)
