"""The step at which a growth model can be proved for ever, by one comparison with the engine.

In one step a cell depends only on those within a span of it, since nothing is faster than light. Suppose that from
some step on, bodies of different moves are always further apart than that can bridge, and each line is as far from
all that it does not join. Then every such neighbourhood holds only what keeps pace with one body, and so is a moved
copy of a neighbourhood of the step before. If the model was right for that step it is right for this one, and so on.

The move of a body from which a thing always looks the same is one of its *frames*. A body has one, and a line has
those of its ends. Things that are near each other share a frame in pairs, and unless three lines form a triangle, they
all share one.

A line may also run past a third body, whose speed lies between those of its ends. Seen from that body the line looks
the same only after several steps, the *stride*, and so that many steps in a row must be compared.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.growth.model import GrowingLine, GrowthModel
from lifelab.analysis.objects.clusters import gap_labels, members
from lifelab.analysis.objects.cycle import box_of
from lifelab.core import Cell, Ints, Rect

_MAX_STRIDE = 24
# The most boxes that the cells of one body or unit are put in.
_MAX_BOXES = 40
_WORK_PER_PAIR = 15


class Separation(NamedTuple):
    """From `step` on, nothing comes near anything else, unless `is_endless` says that some things never part."""

    step: int
    stride: int
    # The last step at which two things first come near each other.
    last_arrival: int
    is_endless: bool


class _Extent(NamedTuple):
    """At step k, a thing lies within its box moved by k times something between its two moves."""

    box: Rect
    moves: tuple[Cell, Cell]
    frames: frozenset[Cell]


def separation_of(model: GrowthModel, budget: Budget) -> Separation:
    moves = {*model.bodies, *(move for line in model.lines for move in line.moves)}
    passed = [_bodies_passed(line, moves) for line in model.lines]
    stride = math.lcm(*(place.denominator for places in passed for place in places.values()))
    frames = [frozenset(places) for places in passed]
    is_endless = stride > _MAX_STRIDE or _has_triangle(frames)
    stride = min(stride, _MAX_STRIDE)
    # Light's way in a step, to either side; and what differs between the boards that are a stride apart.
    margin = 2 * model.span + 2 * stride * max(abs(distance) for move in moves for distance in move)
    extents = list(_extents(model, frames, margin))
    step = 1
    last_arrival = 0
    for one, other in combinations(extents, 2):
        if one.frames.isdisjoint(other.frames):
            budget.spend(_WORK_PER_PAIR)
            if near := _steps_near(one, other, margin):
                first, last = near
                last_arrival = max(last_arrival, first)
                is_endless |= last == math.inf
                step = max(step, first if last == math.inf else int(last) + 1)
    return Separation(step, stride, last_arrival, is_endless)


def _bodies_passed(line: GrowingLine, moves: set[Cell]) -> dict[Cell, Fraction]:
    """The moves that lie between those of the line's ends, each with how far it is from the first to the second."""
    (x, y), (end_x, end_y) = line.moves
    along_x, along_y = end_x - x, end_y - y
    places = {}
    for move in moves:
        dx, dy = move[0] - x, move[1] - y
        place = Fraction(dx * along_x + dy * along_y, along_x**2 + along_y**2)
        if dx * along_y == dy * along_x and 0 <= place <= 1:
            places[move] = place
    return places


def _has_triangle(frames: list[frozenset[Cell]]) -> bool:
    """Whether three lines join each other in pairs, so that they could all be near a place that suits no one body."""
    return any(a & b and b & c and a & c and not a & b & c for a, b, c in combinations(frames, 3))


def _extents(model: GrowthModel, line_frames: list[frozenset[Cell]], margin: int) -> Iterator[_Extent]:
    for move, cells in model.bodies.items():
        for box in _boxes(cells, margin):
            yield _Extent(box, (move, move), frozenset([move]))
    for line, frames in zip(model.lines, line_frames, strict=True):
        for box in _boxes(line.unit, margin):
            dx, dy = line.moves[0]
            yield _Extent(box.shifted(-dx, -dy), line.moves, frames)
            # The unit at either end looks the same only from that end.
            for move in line.moves:
                yield _Extent(box.shifted(-move[0], -move[1]), (move, move), frozenset([move]))


def _boxes(cells: Ints, gap: int) -> list[Rect]:
    """Boxes round the cells. Those that lie far apart get their own, since the space between them may be crossed."""
    while (labels := gap_labels(cells, gap)).max() >= _MAX_BOXES:
        gap *= 4
    return [box_of(group) for group in members(labels, cells)]


def _steps_near(one: _Extent, other: _Extent, margin: int) -> tuple[int, float] | None:
    """The first and the last step at which two things are within the margin; None if they never are.

    Two convex shapes overlap exactly when their shadows do on every axis that is square to a side of either.
    """
    axes = [(1, 0), (0, 1)]
    for (x, y), (end_x, end_y) in (one.moves, other.moves):
        if (x, y) != (end_x, end_y):
            axes.append((end_y - y, x - end_x))
    first = 0
    last = math.inf
    grown = one._replace(box=one.box.grown(margin))
    for axis, (low, high) in product(axes, ((grown, other), (other, grown))):
        # The low end of one shadow must not be beyond the high end of the other: step × closing ≥ gap.
        gap = min(_shadow(_corners(low.box), axis)) - max(_shadow(_corners(high.box), axis))
        closing = max(_shadow(high.moves, axis)) - min(_shadow(low.moves, axis))
        if closing > 0:
            first = max(first, -(-gap // closing))
        elif closing < 0:
            last = min(last, gap // closing)
        elif gap > 0:
            return None
    return (first, last) if first <= last else None


def _corners(box: Rect) -> tuple[Cell, ...]:
    return tuple(product((box.x, box.right), (box.y, box.bottom)))


def _shadow(points: tuple[Cell, ...], axis: Cell) -> list[int]:
    return [x * axis[0] + y * axis[1] for x, y in points]
