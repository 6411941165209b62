"""Knowing a gun, or an oscillator of a very long period, in any place, orientation and phase.

Such a pattern has no apgcode, and takes too long to run through its period at every verdict. So it is run once, when
its pack is installed, and a checksum of its box is kept of every eighth generation. Another board is laid over that
box by the cells that all the samples share, and then needs only eight generations to meet a sample.
"""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import box_of, within
from lifelab.analysis.objects.shape import Shape, array_of, fits
from lifelab.analysis.objects.signals import find_signals, ship_kinds
from lifelab.analysis.objects.trace import Trace
from lifelab.core import LIFE, ORIENTATIONS, Bytes, Ints, Pattern, Progress, Rect, Viewport
from lifelab.engines.stepping import ONE_OF_MANY, advance, engine_for

_GENERATIONS_BETWEEN_SAMPLES = 8
# A gun's own period is a multiple of that of its stream, by at most this factor.
_MAX_LAPS = 64
_MAX_ANCHORS = 24
# A cell that is alive in every sample may yet be dead between two, so this share of the anchors is enough.
_MIN_SHARE_OF_ANCHORS = 0.7
# The best fitting placements are run, up to as many as a symmetric pattern has.
_MAX_PLACEMENTS = 8
# A board with a longer side is no pattern of a pack, unless most of it is stream.
_MAX_SIDE_CELLS = 2000
# A ship that has a cell this far outside a box lies wholly outside it.
_SHIP_SIZE_CELLS = 4


class SampledPhases(NamedTuple):
    """Places are counted from the corner of the box of the pattern's first generation."""

    # The generations after which the box holds the same cells again.
    period: int
    width: int
    height: int
    # How far later generations may reach out of the box, apart from ships.
    overhang: int
    anchors: list[tuple[int, int]]
    checksums: list[int]


def sample_phases(pattern: Pattern, lap: int, overhang: int, progress: Progress) -> SampledPhases | None:
    """None unless the pattern's box comes back after some multiple of `lap` generations."""
    box = pattern.bounds
    assert box
    lap_of: dict[int, int] = {}
    for laps, window in enumerate(_windows(pattern, box, lap, _MAX_LAPS, progress)):
        earlier = lap_of.setdefault(_checksum(window), laps)
        if earlier < laps:
            break
    else:
        return None
    checksums = []
    is_steady = np.ones((box.height, box.width), bool)
    count = laps * lap // _GENERATIONS_BETWEEN_SAMPLES + 2
    for window in _windows(pattern, box, _GENERATIONS_BETWEEN_SAMPLES, count, progress):
        checksums.append(_checksum(window))
        is_steady &= window != 0
    # A sparker whose period divides the gap between the samples looks steady in them.
    for window in _windows(pattern, box, 1, _GENERATIONS_BETWEEN_SAMPLES, progress):
        is_steady &= window != 0
    steady = np.argwhere(is_steady).tolist()
    anchors = [(x, y) for y, x in steady[:: len(steady) // _MAX_ANCHORS + 1]]
    return SampledPhases((laps - earlier) * lap, box.width, box.height, overhang, anchors, checksums)


def _windows(pattern: Pattern, box: Rect, every: int, count: int, progress: Progress) -> Iterator[Bytes]:
    engine = engine_for(pattern, ONE_OF_MANY, "tiles")
    for _ in range(count):
        yield engine.draw(Viewport(*box))
        advance(engine, every, progress)


def _checksum(window: Bytes) -> int:
    return zlib.crc32(np.packbits(window).tobytes())


def is_a_phase(cells: Ints, body: Rect, sampled: SampledPhases) -> bool:
    """Whether a board's cells are that pattern, with nothing but ships besides. `body` holds all but its stream."""
    near = cells[within(cells, body)]
    if not sampled.anchors or not len(near) or max(body.width, body.height) > _MAX_SIDE_CELLS:
        return False
    box = Rect(0, 0, sampled.width, sampled.height)
    for placed in _placements(cells, near, np.array(sampled.anchors)):
        if _meets_a_sample(placed, box, sampled.checksums):
            return _has_only_ships_outside(placed, box.grown(sampled.overhang))
    return False


def _placements(cells: Ints, near: Ints, anchors: Ints) -> Iterator[Ints]:
    """The cells, turned and moved in each way in which the `near` ones cover most of the anchors; the best first."""
    found = []
    for orientation in ORIENTATIONS:
        turned = orientation.of_cells(near)
        corner = turned.min(axis=0) - anchors.max(axis=0)
        width = int(turned[:, 0].max() - anchors[:, 0].min() - corner[0]) + 1
        # Each pair of a cell and an anchor votes for the move that lays one on the other.
        votes = np.bincount((((turned - corner) @ (1, width))[:, None] - anchors @ (1, width)).ravel())
        best = int(votes.max())
        if best >= _MIN_SHARE_OF_ANCHORS * len(anchors):
            moves = np.flatnonzero(votes == best)[:_MAX_PLACEMENTS].tolist()
            found += [(best, orientation, corner + divmod(move, width)[::-1]) for move in moves]
    found.sort(key=lambda placement: -placement[0])
    for _, orientation, move in found[:_MAX_PLACEMENTS]:
        yield orientation.of_cells(cells) - move


def _meets_a_sample(cells: Ints, box: Rect, checksums: list[int]) -> bool:
    # Nothing further away can change the box in time.
    cells = cells[within(cells, box.grown(_GENERATIONS_BETWEEN_SAMPLES))]
    start = box_of(cells)
    if not fits(start.width, start.height):
        return False
    trace = Trace(Shape.from_array(array_of(cells)), LIFE)
    trace.extend(_GENERATIONS_BETWEEN_SAMPLES - 1, _MAX_SIDE_CELLS, Budget())
    trail, times = trace.trail(range(trace.length + 1))
    trail = trail + np.array([start.x, start.y])
    is_inside = within(trail, box)
    windows = np.zeros((trace.length + 1, box.height, box.width), np.uint8)
    windows[times[is_inside], trail[is_inside, 1], trail[is_inside, 0]] = 1
    return not set(map(_checksum, windows)).isdisjoint(checksums)


def _has_only_ships_outside(cells: Ints, box: Rect) -> bool:
    outside = cells[~within(cells, box)]
    is_far = ~within(outside, box.grown(_SHIP_SIZE_CELLS))
    if not is_far.any():
        return True
    _, is_ship = find_signals(outside, ship_kinds(LIFE))
    return bool(is_ship[is_far].all())
