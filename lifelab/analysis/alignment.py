"""Laying one set of cells over another so that they share the most."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import longer_side
from lifelab.core import IDENTITY, AnyArray, Cell, Orientation, Progress, QuadTree

# The largest array that is correlated. Larger patterns are aligned by their corners.
_MAX_CORRELATED_AREA = 1 << 21


class Alignment(NamedTuple):
    """Turned and then moved like this, the second set has `shared` cells in common with the first."""

    shared: int = 0
    orientation: Orientation = IDENTITY
    move: Cell = (0, 0)


def best_alignment(
    first: QuadTree, second: QuadTree, orientations: Sequence[Orientation], progress: Progress
) -> Alignment:
    """Only those orientations are tried. Among equals: as it lies, else in the earliest with the middles closest."""
    box = first.bounds
    second_box = second.bounds
    if not box or not second_box:
        return Alignment()
    if (longer_side(box) + longer_side(second_box)) ** 2 > _MAX_CORRELATED_AREA:
        turned_box = second.oriented(orientations[0]).bounds or second_box
        return Alignment(0, orientations[0], (box.x - turned_box.x, box.y - turned_box.y))
    best = Alignment((first & second).population if IDENTITY in orientations else 0)
    window = first.window(box)
    for orientation in progress.each(orientations):
        turned = second.oriented(orientation)
        turned_box = turned.bounds or second_box
        shared = _correlation(window, turned.window(turned_box))
        if shared.max() > best.shared:
            places = np.argwhere(shared == shared.max())
            # At the middle of the array, the middles of the two boxes coincide.
            off_middle = ((2 * places + 1 - shared.shape) ** 2).sum(axis=1)
            y, x = places[off_middle.argmin()].tolist()
            move = box.x + x + 1 - turned_box.right, box.y + y + 1 - turned_box.bottom
            best = Alignment(int(shared.max()), orientation, move)
    return best


def _correlation(first: AnyArray, second: AnyArray) -> AnyArray:
    """The cells in common for each place of the second array's last cell."""
    shape = [a + b - 1 for a, b in zip(first.shape, second.shape, strict=True)]
    return np.fft.irfft2(np.fft.rfft2(first, shape) * np.fft.rfft2(second[::-1, ::-1], shape), shape).round()
