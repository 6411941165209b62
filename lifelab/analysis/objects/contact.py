"""Whether things that move at different velocities can ever meet."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, count, product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.partition import Group
from lifelab.core import AnyArray, Rect

_PAIRS_AT_ONCE = 1 << 12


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
    own = {}
    for cycle in {group.cycle for group in groups}:
        dx, dy, generations = cycle.velocity
        # An envelope rounds its drift down, which is up to a cell behind the steady motion.
        low = cycle.envelope.min(axis=0) - (np.array([dx, dy]) != 0)
        own[cycle] = (*low.tolist(), *cycle.envelope.max(axis=0).tolist(), dx / generations, dy / generations)
    return [
        Trajectory(left + x, top + y, right + x, bottom + y, vx, vy)
        for (left, top, right, bottom, vx, vy), (x, y) in ((own[group.cycle], group.corner) for group in groups)
    ]


def first_contact(
    trajectories: Sequence[Trajectory], others: Sequence[Trajectory] | None = None, budget: Budget | None = None
) -> int | None:
    """A generation before which no two of different velocity are within reach; None if they never are.

    Given `others`, only pairs of one from each count. Things of one velocity are boxed together, and the pair of
    boxes that can meet soonest is halved again and again, so that things far apart are never compared.
    """
    own = _by_velocity(trajectories)
    pairs = combinations(own, 2) if others is None else product(own, _by_velocity(others))
    waiting: list[tuple[float, int, AnyArray, AnyArray]] = []
    order = count()

    def consider(one: AnyArray, other: AnyArray) -> float:
        if len(one) * len(other) <= _PAIRS_AT_ONCE:
            return _soonest(one, other)
        heapq.heappush(waiting, (_soonest(_boxed(one), _boxed(other)), -next(order), one, other))
        return np.inf

    earliest = min((consider(*pair) for pair in pairs), default=np.inf)
    while waiting and waiting[0][0] < earliest:
        (budget or Budget()).check()
        *_, one, other = heapq.heappop(waiting)
        larger, smaller = (one, other) if len(one) > len(other) else (other, one)
        along = larger[:, np.ptp(larger[:, :2], axis=0).argmax()]
        earliest = min(earliest, *(consider(larger[half], smaller) for half in np.array_split(np.argsort(along), 2)))
    return None if earliest == np.inf else int(earliest)


def _by_velocity(trajectories: Sequence[Trajectory]) -> list[AnyArray]:
    groups = defaultdict(list)
    for each in trajectories:
        groups[each.vx, each.vy].append(each)
    return [np.array(group, float) for group in groups.values()]


def _boxed(things: AnyArray) -> AnyArray:
    return np.concatenate([things[:, :2].min(axis=0), things[:, 2:].max(axis=0)])[None]


def _soonest(movers: AnyArray, table: AnyArray) -> float:
    """The first time at which one of the movers, which share a velocity, is within reach of one of the table."""
    mover, closing = movers[:, None], movers[0, 4:] - table[0, 4:]
    if not closing.any():
        return np.inf
    gap_ahead, gap_behind = table[:, :2] - mover[..., 2:4] - REACH, table[:, 2:4] - mover[..., :2] + REACH
    with np.errstate(divide="ignore", invalid="ignore"):
        one, other = gap_ahead / closing, gap_behind / closing
    level = (gap_ahead <= 0) & (gap_behind >= 0)
    begins = np.where(closing == 0, np.where(level, 0, np.inf), np.minimum(one, other)).max(axis=2).clip(min=0)
    ends = np.where(closing == 0, np.inf, np.maximum(one, other)).min(axis=2)
    return begins[begins <= ends + 1e-6].min(initial=np.inf)
