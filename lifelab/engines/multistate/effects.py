"""What live cells do to their pixels after each generation. A new effect is a function and a row of `EFFECTS`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lifelab.core import DIRECTIONS, AnyArray, Bytes, PatternError, PhotoSettings, quoted
from lifelab.core.arrays import row_bands


def _pull(pixels: AnyArray, _before: Bytes, alive: Bytes, settings: PhotoSettings) -> None:
    dx, dy = DIRECTIONS[settings.direction]
    pulled = np.roll(pixels, (-dy, -dx), axis=(0, 1))
    if pixels.dtype == np.uint8:
        # Several times as fast as a masked copy.
        pixels ^= (pixels ^ pulled) * alive
    else:
        np.copyto(pixels, pulled, where=alive.view(np.bool_))


def _logistic(pixels: AnyArray, _before: Bytes, alive: Bytes, settings: PhotoSettings) -> None:
    for band in row_bands(pixels):
        places = np.flatnonzero(alive[band].view(np.bool_))
        values = pixels[band].take(places)
        pixels[band].put(places, settings.rate * values * (1 - values))


def _inherit(pixels: AnyArray, before: Bytes, alive: Bytes, _settings: PhotoSettings) -> None:
    height, width = pixels.shape
    places = np.flatnonzero(alive > before)
    y = places // width
    x = places - y * width
    total = np.zeros(len(places))
    # Looking up the wrapped rows and columns is quicker than dividing.
    rows, columns = np.arange(-1, height + 1) % height * width, np.arange(-1, width + 1) % width
    sides = columns.take(x), x, columns[2:].take(x)
    for dy in range(3):
        row = rows[dy:].take(y)
        for column in sides[::2] if dy == 1 else sides:
            around = row + column
            total += pixels.take(around) * before.take(around)
    pixels.put(places, total / 3)


class Effect(NamedTuple):
    """An effect on a photograph. `apply` changes a channel in place, given its cells before and after a step."""

    apply: Callable[[AnyArray, Bytes, Bytes, PhotoSettings], None]
    needs_floats: bool
    meaning: str
    # The field of `PhotoSettings` that it reads, if any.
    setting: str = ""


EFFECTS = {
    "pull": Effect(_pull, False, "A live cell takes the value of the pixel next to it", "direction"),
    "logistic": Effect(_logistic, True, "A live cell's value x becomes r·x·(1–x)", "rate"),
    "inherit": Effect(_inherit, True, "A newborn takes the mean of its parents"),
}


def effect_named(name: str) -> Effect:
    if name not in EFFECTS:
        raise PatternError(f"unknown effect {quoted(name)}: choose from {', '.join(EFFECTS)}")
    return EFFECTS[name]
