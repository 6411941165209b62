"""Whether things that move at different velocities can ever meet."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.partition import Group

_PAIRS_AT_ONCE = 1 << 20


class Trajectory(NamedTuple):
    """A box, from its first to its last cell, that moves steadily and always holds the thing."""

    left: float
    top: float
    right: float
    bottom: float
    vx: float
    vy: float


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


def first_contact(trajectories: Sequence[Trajectory], others: Sequence[Trajectory] | None = None) -> int | None:
    """A generation before which no two of different velocity are within reach; None if they never are.

    Given `others`, only pairs of one from each count.
    """
    table = np.array(trajectories, float).reshape(-1, 6)
    movers = table[table[:, 4:].any(axis=1)] if others is None else np.array(others, float).reshape(-1, 6)
    earliest = np.inf
    batch = max(1, _PAIRS_AT_ONCE // max(1, len(table)))
    for start in range(0, len(movers), batch):
        mover = movers[start : start + batch, None]
        closing = mover[..., 4:] - table[:, 4:]
        gap_ahead, gap_behind = table[:, :2] - mover[..., 2:4] - REACH, table[:, 2:4] - mover[..., :2] + REACH
        with np.errstate(divide="ignore", invalid="ignore"):
            one, other = gap_ahead / closing, gap_behind / closing
        level = (gap_ahead <= 0) & (gap_behind >= 0)
        begins = np.where(closing == 0, np.where(level, 0, np.inf), np.minimum(one, other)).max(axis=2).clip(min=0)
        ends = np.where(closing == 0, np.inf, np.maximum(one, other)).min(axis=2)
        meets = closing.any(axis=2) & (begins <= ends + 1e-6)
        earliest = min(earliest, begins[meets].min(initial=np.inf))
    return None if earliest == np.inf else int(earliest)
