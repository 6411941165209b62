"""Whether things that move at different velocities can ever meet."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, count, product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.partition import Group
from lifelab.core import AnyArray, Rect

# Up to this many pairs of things are compared directly; more are halved first.
_PAIRS_AT_ONCE = 1 << 12
_WORK_PER_HALVING = 500
# Allows for rounding where two boxes touch for just an instant, in generations.
_TOLERANCE = 1e-6
# The columns of an array of trajectories.
_FIRST_CELL = slice(0, 2)
_LAST_CELL = slice(2, 4)
_VELOCITY = slice(4, 6)


class Trajectory(NamedTuple):
    """A box, from its first to its last cell, that moves steadily and always holds the thing."""

    left: float
    top: float
    right: float
    bottom: float
    vx: float
    vy: float

    @classmethod
    def of(cls, box: Rect, velocity: tuple[float, float] = (0, 0)) -> "Trajectory":
        return cls(box.x, box.y, box.right - 1, box.bottom - 1, *velocity)


def trajectories_of(groups: Sequence[Group]) -> list[Trajectory]:
    """The trajectory of each of some repeating groups."""
    at_origin = {cycle: _trajectory_of(cycle) for cycle in {group.cycle for group in groups}}
    trajectories = []
    for group in groups:
        left, top, right, bottom, vx, vy = at_origin[group.cycle]
        x, y = group.corner
        trajectories.append(Trajectory(left + x, top + y, right + x, bottom + y, vx, vy))
    return trajectories


def _trajectory_of(cycle: Cycle) -> Trajectory:
    dx, dy, generations = cycle.velocity
    # An envelope rounds its drift down, which is up to a cell behind the steady motion.
    left, top = (cycle.envelope.min(axis=0) - (np.array([dx, dy]) != 0)).tolist()
    right, bottom = cycle.envelope.max(axis=0).tolist()
    return Trajectory(left, top, right, bottom, dx / generations, dy / generations)


def first_contact(
    trajectories: Sequence[Trajectory], others: Sequence[Trajectory] | None = None, budget: Budget | None = None
) -> int | None:
    """A generation before which no two of different velocity are within reach; None if they never are.

    Given `others`, only pairs of one from each count. Things of one velocity are boxed together, and the pair of
    boxes that can meet soonest is halved again and again, so that things far apart are never compared.
    """
    own = _by_velocity(trajectories)
    pairs = combinations(own, 2) if others is None else product(own, _by_velocity(others))
    # A heap of the pairs that are yet to be halved, by the time at which their boxes meet, and then the latest first.
    waiting: list[tuple[float, int, AnyArray, AnyArray]] = []
    order = count()

    def consider(one: AnyArray, other: AnyArray) -> float:
        """The time of contact of a small pair. A large one is put off, and gives infinity."""
        if len(one) * len(other) <= _PAIRS_AT_ONCE:
            return _soonest(one, other)
        heapq.heappush(waiting, (_soonest(_boxed(one), _boxed(other)), -next(order), one, other))
        return np.inf

    earliest = min((consider(*pair) for pair in pairs), default=np.inf)
    while waiting:
        boxes_meet, _, one, other = heapq.heappop(waiting)
        if boxes_meet >= earliest:
            break
        if budget:
            budget.spend(_WORK_PER_HALVING)
            budget.check()
        larger, smaller = (one, other) if len(one) > len(other) else (other, one)
        longer_axis = np.ptp(larger[:, _FIRST_CELL], axis=0).argmax()
        for half in np.array_split(np.argsort(larger[:, longer_axis]), 2):
            earliest = min(earliest, consider(larger[half], smaller))
    return None if earliest == np.inf else int(earliest)


def _by_velocity(trajectories: Sequence[Trajectory]) -> list[AnyArray]:
    groups = defaultdict(list)
    for each in trajectories:
        groups[each.vx, each.vy].append(each)
    return [np.array(group, float) for group in groups.values()]


def _boxed(things: AnyArray) -> AnyArray:
    """One trajectory that holds all the things, which share a velocity."""
    first = things[:, _FIRST_CELL].min(axis=0)
    last = things[:, _LAST_CELL].max(axis=0)
    return np.concatenate([first, last, things[0, _VELOCITY]])[None]


def _soonest(movers: AnyArray, others: AnyArray) -> float:
    """The first time at which one of the movers is within reach of one of the others. Each set has one velocity."""
    closing = movers[0, _VELOCITY] - others[0, _VELOCITY]
    if not closing.any():
        return np.inf
    # Indexed [mover, other, axis]: how far the mover must go to come within reach, and to be out of reach again.
    gap_ahead = others[:, _FIRST_CELL] - movers[:, None, _LAST_CELL] - REACH
    gap_behind = others[:, _LAST_CELL] - movers[:, None, _FIRST_CELL] + REACH
    with np.errstate(divide="ignore", invalid="ignore"):
        time_ahead = gap_ahead / closing
        time_behind = gap_behind / closing
    # Along an axis on which they do not close, they are within reach always or never.
    is_level = (gap_ahead <= 0) & (gap_behind >= 0)
    begins = np.where(closing == 0, np.where(is_level, 0, np.inf), np.minimum(time_ahead, time_behind))
    ends = np.where(closing == 0, np.inf, np.maximum(time_ahead, time_behind))
    # They meet while they are within reach along both axes.
    begins = begins.max(axis=2).clip(min=0)
    return begins[begins <= ends.min(axis=2) + _TOLERANCE].min(initial=np.inf)
