"""A photograph whose channels are boards of Life on a torus."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes, row_bands
from lifelab.core.errors import PatternError, quoted
from lifelab.core.geometry import Rect

# The boards of each choice of channels. Brightness is one board that changes red, green and blue together.
CHANNELS = {"rgb": ("red", "green", "blue"), "rgba": ("red", "green", "blue", "alpha"), "brightness": ("brightness",)}
# Where a pulled pixel's new value lies.
DIRECTIONS = {"below": (0, 1), "above": (0, -1), "left": (-1, 0), "right": (1, 0)}
_LUMA = (299, 587, 114)


@dataclass(frozen=True)
class PhotoSettings:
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
class Photo:
    """The pixels under a board, indexed [channel, y, x]: RGB or RGBA, as bytes or as floats from 0 to 1."""

    pixels: AnyArray
    settings: PhotoSettings = PhotoSettings()

    def __post_init__(self) -> None:
        if self.settings.channels == "rgba" and len(self.pixels) == 3:
            opaque = np.full_like(self.pixels[:1], 255 if self.pixels.dtype == np.uint8 else 1)
            object.__setattr__(self, "pixels", np.concatenate([self.pixels, opaque]))

    @property
    def area(self) -> Rect:
        """The cells that the pixels lie under, which are centred as a bounded grid's are."""
        return Rect.centred(self.pixels.shape[2], self.pixels.shape[1])

    @cached_property
    def levels(self) -> Bytes:
        """The pixels as bytes."""
        if self.pixels.dtype == np.uint8:
            return self.pixels
        levels = np.empty(self.pixels.shape, np.uint8)
        for band in row_bands(self.pixels[0]):
            levels[:, band] = self.pixels[:, band] * 255 + 0.5
        return levels

    def brightness(self) -> Bytes:
        total = sum(level * np.uint32(share) for level, share in zip(self.levels, _LUMA, strict=False))
        return ((np.asarray(total) + 500) // 1000).astype(np.uint8)

    def thresholded(self) -> AnyArray:
        """Which cells start alive, indexed [channel, y, x]."""
        settings, count = self.settings, len(CHANNELS[self.settings.channels])
        levels = self.brightness()[None] if count == 1 else self.levels[:count]
        return (levels < settings.threshold) != settings.is_inverted

    def colours(self, part: Rect | None = None, stride: int = 1) -> Bytes:
        """The pixels under those cells, indexed [y, x, channel]."""
        part = (part or self.area).shifted(-self.area.x, -self.area.y)
        return np.stack(list(self.levels[:, part.y : part.bottom : stride, part.x : part.right : stride]), axis=2)

    def with_settings(self, **changes: Any) -> Photo:
        """The same pixels with those fields of the settings changed."""
        return Photo(self.pixels, replace(self.settings, **changes))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Photo):
            return NotImplemented
        is_same = other.pixels is self.pixels or np.array_equal(self.levels, other.levels)
        return is_same and self.settings == other.settings
