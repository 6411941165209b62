"""Whether parts, lanes and obstacles keep clear of each other. Most tests take many places at once."""

from __future__ import annotations

from functools import cache, cached_property, lru_cache

import numpy as np

from lifelab.analysis.objects.cycle import box_of, distinct, with_neighbours
from lifelab.analysis.objects.signals import Signal, SignalKind
from lifelab.circuits.tracks.measured import MeasuredPart
from lifelab.core import Ints, Mask, Orientation, Rect

# Cells that are further apart than this have no neighbour in common, and so cannot affect each other.
SAFE_MARGIN_CELLS = 2
# Cells that are no further apart than this are neighbours, which as a rule does harm.
TIGHT_MARGIN_CELLS = 1
# The length, in periods, that stands for a flight without end. No coordinate is as large.
ENDLESS = 1 << 30
# A pair of numbers is kept as one, with this many bits for the second.
_KEY_BITS = 32
_MAX_REMEMBERED_OUTLINES = 4096


def _grown(cells: Ints, margin: int) -> Ints:
    for _ in range(margin):
        cells = with_neighbours(cells) if len(cells) else cells
    return cells


def _keys(major: Ints, minor: Ints) -> Ints:
    return (major << _KEY_BITS) + minor


def _lane_keys(cells: Ints, glider: Signal) -> Ints:
    """Numbers that run on by one with each step of a glider of that heading, and lie far apart for two lanes."""
    dx, dy = glider.move
    along = cells[..., 0] * dx
    return _keys(along - cells[..., 1] * dy, along)


@cache
def _cells_in_a_period(kind: SignalKind, orientation: Orientation) -> Ints:
    return orientation.of_cells(distinct(np.concatenate(kind.cycle.phases)))


class Obstacles:
    """Cells, however far apart, from which everything must keep a margin."""

    def __init__(self, cells: Ints, margin: int = SAFE_MARGIN_CELLS) -> None:
        self.cells = cells
        self._margin = margin
        self._blocked_anchors: dict[Orientation, Ints] = {}

    @cached_property
    def _forbidden(self) -> Ints:
        return _grown(self.cells, self._margin)

    @cached_property
    def _forbidden_keys(self) -> Ints:
        return np.sort(_keys(*self._forbidden.T))

    def touch(self, cells: Ints) -> bool:
        keys = _keys(*cells.T)
        return bool(_any_between(self._forbidden_keys, keys, keys + 1).any())

    def block(self, glider: Signal, anchors: Ints, lengths: Ints | int) -> Mask:
        """Whether gliders of that heading meet them, in flights from those anchors that last so many periods."""
        if glider.orientation not in self._blocked_anchors:
            covered = _lane_keys(_cells_in_a_period(glider.kind, glider.orientation), glider)
            self._blocked_anchors[glider.orientation] = np.unique(
                _lane_keys(self._forbidden, glider)[:, None] - covered
            )
        starts = _lane_keys(anchors, glider)
        return _any_between(self._blocked_anchors[glider.orientation], starts, starts + lengths)


def _any_between(ordered: Ints, starts: Ints, stops: Ints) -> Mask:
    return np.asarray(ordered.searchsorted(starts) < ordered.searchsorted(stops))


class Outline:
    """Cells in a small box, as a bitmap."""

    def __init__(self, bitmap: Mask, x: int, y: int) -> None:
        self._bitmap = bitmap
        self.box = Rect(x, y, bitmap.shape[1], bitmap.shape[0])

    @classmethod
    def of(cls, cells: Ints) -> Outline:
        box = box_of(cells)
        bitmap = np.zeros((box.height, box.width), bool)
        bitmap[cells[:, 1] - box.y, cells[:, 0] - box.x] = True
        return cls(bitmap, box.x, box.y)

    @cached_property
    def cells(self) -> Ints:
        return np.argwhere(self._bitmap)[:, ::-1] + np.array([self.box.x, self.box.y])

    @cached_property
    def with_margin(self) -> Outline:
        return Outline.of(_grown(self.cells, SAFE_MARGIN_CELLS))

    @cached_property
    def as_obstacles(self) -> Obstacles:
        return Obstacles(self.with_margin.cells, margin=0)

    def overlaps(self, other: Outline, dx: int, dy: int) -> bool:
        """Whether it shares a cell with the other, once that is moved."""
        moved = other.box.shifted(dx, dy)
        shared = self.box.overlap(moved)
        if not shared:
            return False
        return bool((_window(self._bitmap, self.box, shared) & _window(other._bitmap, moved, shared)).any())

    def overlapping_moves(self, other: Outline) -> Outline:
        """Every (dx, dy) for which it `overlaps` the other. That is a convolution."""
        shape = self.box.height + other.box.height - 1, self.box.width + other.box.width - 1
        spectrum = np.multiply(np.fft.rfft2(self._bitmap, shape), np.fft.rfft2(other._bitmap[::-1, ::-1], shape))
        shared_cells = np.fft.irfft2(spectrum, shape).round()
        return Outline(shared_cells > 0, self.box.x - other.box.right + 1, self.box.y - other.box.bottom + 1)

    def holds(self, cells: Ints) -> Mask:
        x = cells[:, 0] - self.box.x
        y = cells[:, 1] - self.box.y
        is_inside = (x >= 0) & (x < self.box.width) & (y >= 0) & (y < self.box.height)
        is_inside[is_inside] = self._bitmap[y[is_inside], x[is_inside]]
        return np.asarray(is_inside)


def _window(bitmap: Mask, box: Rect, area: Rect) -> Mask:
    return bitmap[area.y - box.y : area.bottom - box.y, area.x - box.x : area.right - box.x]


@lru_cache(maxsize=_MAX_REMEMBERED_OUTLINES)
def footprint_of(part: MeasuredPart, orientation: Orientation) -> Outline:
    return Outline.of(orientation.of_cells(part.footprint))


@lru_cache(maxsize=_MAX_REMEMBERED_OUTLINES)
def scaffold_outline_of(part: MeasuredPart, orientation: Orientation) -> Outline:
    return Outline.of(orientation.of_cells(part.scaffold.envelope))


@lru_cache(maxsize=_MAX_REMEMBERED_OUTLINES)
def around_scaffold(part: MeasuredPart, orientation: Orientation) -> Outline:
    """The cells on and beside a part's scaffold, where no other reaction may go."""
    return Outline.of(orientation.of_cells(_grown(part.scaffold.envelope, TIGHT_MARGIN_CELLS)))


@lru_cache(maxsize=_MAX_REMEMBERED_OUTLINES)
def clashing_offsets(one: Outline, other: Outline) -> Outline:
    """The offsets of one outline from another at which they might affect each other."""
    return one.with_margin.overlapping_moves(other)
