"""A picture whose channels are boards of Life on a torus."""

from __future__ import annotations

import operator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes
from lifelab.core.cells.board import Layered
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError, quoted
from lifelab.core.geometry import Rect
from lifelab.core.rules.grid import Grid, Surface
from lifelab.core.rules.rule import LIFE, Rule

# For each choice of boards, their names. Brightness is one board that changes red, green and blue together.
CHANNELS = {"rgb": ("red", "green", "blue"), "rgba": ("red", "green", "blue", "alpha"), "brightness": ("brightness",)}
# Where a pulled pixel's new value lies.
DIRECTIONS = {"below": (0, 1), "above": (0, -1), "left": (-1, 0), "right": (1, 0)}
_LUMA = (299, 587, 114)
# A picture weighs more than its size, so that a timeline keeps few of them.
_BYTES_PER_NODE = 4


@dataclass(frozen=True)
class Treatment:
    """How the cells start, and what they do to the picture. `effect` is one of `lifelab.engines.multistate.effects`."""

    effect: str = "pull"
    direction: str = "below"
    rate: float = 3.5
    channels: str = "rgb"
    threshold: int = 130
    is_inverted: bool = False

    def __post_init__(self) -> None:
        for what, value, known in (("direction", self.direction, DIRECTIONS), ("channels", self.channels, CHANNELS)):
            if value not in known:
                raise PatternError(f"unknown {what} {quoted(str(value))}: choose from {', '.join(known)}")
        if not (0 <= self.rate <= 4 and 0 <= self.threshold <= 255):
            raise PatternError("r is from 0 to 4, and the threshold from 0 to 255")


@dataclass(frozen=True, eq=False, repr=False)
class Photo(Layered):
    """`pixels` is indexed [channel, y, x]: RGB or RGBA, as bytes or as floats from 0 to 1.

    Plain cells that are added or toggled go to every layer.
    """

    pixels: AnyArray = field(default_factory=lambda: np.zeros((3, 1, 1), np.uint8))
    treatment: Treatment = Treatment()

    @classmethod
    def of(cls, pixels: AnyArray, treatment: Treatment, start: QuadTree | None = None) -> Photo:
        """Cells start alive by the threshold, or else as `start`, centred."""
        if treatment.channels == "rgba" and len(pixels) == 3:
            pixels = np.concatenate([pixels, np.full_like(pixels[:1], 255 if pixels.dtype == np.uint8 else 1)])
        photo, count = cls(pixels=pixels, treatment=treatment), len(CHANNELS[treatment.channels])
        if start is not None:
            width, height = start.bounds[2:] if start.bounds else (0, 0)
            if width > photo.area.width or height > photo.area.height:
                raise PatternError(f"the pattern, {width:,} × {height:,}, is larger than the picture")
            return photo.with_layers([start.plain.moved_to(-(width // 2), -(height // 2))] * count)
        levels = [photo.brightness()] if count == 1 else photo.levels[:count]
        return photo.with_cells(np.stack([(level < treatment.threshold) != treatment.is_inverted for level in levels]))

    def with_cells(self, alive: AnyArray) -> Photo:
        """From an array indexed [layer, y, x]."""
        trees = [QuadTree.from_array(cells, *self.area[:2]) for cells in (*alive, alive.max(axis=0))]
        return self.with_layers(trees[:-1], trees[-1])

    def cell_array(self) -> Bytes:
        return np.stack([layer.window(self.area) for layer in self.layers]).view(np.uint8)

    @property
    def rule(self) -> Rule:
        return LIFE.on(Grid(Surface.TORUS, self.pixels.shape[2], self.pixels.shape[1]))

    @property
    def area(self) -> Rect:
        return self.rule.grid.limits(Rect(0, 0, 1, 1))

    @cached_property
    def levels(self) -> Bytes:
        """The pixels as bytes."""
        return self.pixels if self.pixels.dtype == np.uint8 else (self.pixels * 255 + 0.5).astype(np.uint8)

    def brightness(self) -> Bytes:
        total = sum(level * np.uint32(share) for level, share in zip(self.levels, _LUMA, strict=False))
        return ((np.asarray(total) + 500) // 1000).astype(np.uint8)

    def colours(self, part: Rect | None = None, stride: int = 1) -> Bytes:
        """Indexed [y, x, channel]."""
        part = (part or self.area).shifted(-self.area.x, -self.area.y)
        return np.stack(list(self.levels[:, part.y : part.bottom : stride, part.x : part.right : stride]), axis=2)

    def treated(self, **changes: Any) -> Photo:
        return replace(self, treatment=replace(self.treatment, **changes))

    @property
    def weight(self) -> int:
        return super().weight + self.pixels.nbytes // _BYTES_PER_NODE

    def is_like(self, other: QuadTree) -> bool:
        return isinstance(other, Photo) and other.pixels is self.pixels and other.treatment == self.treatment

    def _spread(self, other: QuadTree) -> tuple[QuadTree, ...]:
        if isinstance(other, Photo) and len(other.layers) == len(self.layers):
            return other.layers
        return (other.plain,) * len(self.layers)

    def __or__(self, other: QuadTree) -> Photo:
        return self.with_layers(map(operator.or_, self.layers, self._spread(other)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Photo):
            return super().__eq__(other)
        return (self.layers, self.treatment) == (other.layers, other.treatment) and np.array_equal(
            self.levels, other.levels
        )

    __hash__ = QuadTree.__hash__
