"""Laying one set of cells over another so that they share the most."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.core import IDENTITY, AnyArray, Cell, Orientation, Progress, QuadTree

# Larger patterns are aligned by their corners.
_LARGEST_CORRELATED = 1 << 21


class Alignment(NamedTuple):
    """Turned and then moved like this, the second set has `shared` cells in common with the first."""

    shared: int = 0
    way: Orientation = IDENTITY
    move: Cell = (0, 0)


def best_alignment(first: QuadTree, second: QuadTree, ways: Sequence[Orientation], progress: Progress) -> Alignment:
    """Only the `ways` are tried. Among equals: as it lies, else in the earliest with the middles closest."""
    if not (box := first.bounds) or not (other := second.bounds):
        return Alignment()
    if (max(box[2:]) + max(other[2:])) ** 2 > _LARGEST_CORRELATED:
        corner = second.oriented(ways[0]).bounds or other
        return Alignment(0, ways[0], (box.x - corner.x, box.y - corner.y))
    best = Alignment((first & second).population if IDENTITY in ways else 0)
    window = first.window(box)
    for way in progress.each(ways):
        turned = second.oriented(way)
        own = turned.bounds or other
        shared = _correlation(window, turned.window(own))
        if shared.max() > best.shared:
            places = np.argwhere(shared == shared.max())
            y, x = places[((2 * places + 1 - shared.shape) ** 2).sum(axis=1).argmin()].tolist()
            best = Alignment(int(shared.max()), way, (box.x + x + 1 - own.right, box.y + y + 1 - own.bottom))
    return best


def _correlation(first: AnyArray, second: AnyArray) -> AnyArray:
    """The cells in common for each place of the second array's last cell."""
    shape = [a + b - 1 for a, b in zip(first.shape, second.shape, strict=True)]
    return np.fft.irfft2(np.fft.rfft2(first, shape) * np.fft.rfft2(second[::-1, ::-1], shape), shape).round()
