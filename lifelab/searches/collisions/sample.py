"""Every collision of two gliders, or a random sample of those of more."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifelab.core import LIFE, Ints, Mask, Progress
from lifelab.formats.codecs.rle import write_many
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.collisions.fleets import HEADING, fleet_cells, glider_cells
from lifelab.searches.collisions.gliders import check_glider_count, pairs, sampled_fleets, without_first
from lifelab.searches.collisions.results import Collision, Collisions
from lifelab.searches.collisions.runner import CollisionRunner
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for

# A small sample is cut finely, so that little is run beyond its end.
_MIN_SHARDS = 4
_MIN_SHARD_FLEETS = 32
# A glider that is still on its course this many generations later, for each glider and three more, has missed.
_GENERATIONS_TO_PASS = 48


@dataclass(frozen=True)
class Sampled:
    fleets_tried: int = 0
    collisions: tuple[Collision, ...] = ()


class SamplePlan(Plan[Sampled, Ints, list[Collision], Collisions]):
    """Of more than two gliders, it finds `count` collisions in which every glider takes part."""

    kernels = COLLISION_KERNELS
    needs_processes = True

    def __init__(self, gliders: int, count: int, seed: str, progress: Progress) -> None:
        check_glider_count(gliders)
        self._batches: Iterator[Ints] = sampled_fleets(gliders, seed, progress)
        self._count = count
        if gliders == 2:
            every_pair = pairs()
            self._batches = iter([every_pair])
            self._count = len(every_pair)
        self.work = _collide
        self.checkpoint = checkpoint_for("sample", Sampled, gliders, self._count, seed)

    def start(self) -> Sampled:
        return Sampled()

    def shards(self, state: Sampled) -> Iterator[Ints]:
        size = max(self._count // _MIN_SHARDS, _MIN_SHARD_FLEETS)
        for fleets in without_first(state.fleets_tried, self._batches):
            for start in range(0, len(fleets), size):
                yield fleets[start : start + size]

    def fold(self, state: Sampled, shard: Ints, part: list[Collision]) -> Sampled:
        return Sampled(state.fleets_tried + len(shard), (*state.collisions, *part)[: self._count])

    def is_finished(self, state: Sampled) -> bool:
        return len(state.collisions) >= self._count

    def fraction(self, state: Sampled) -> float:
        return len(state.collisions) / self._count

    def outcome(self, state: Sampled, status: RunStatus) -> Collisions:
        return Collisions(state.collisions, status.warning)


def _collide(fleets: Ints, progress: Progress) -> list[Collision]:
    collider = collider_for(LIFE)
    if fleets.shape[1] > 2:
        fleets = fleets[all_take_part(fleets, fleet_cells(fleets), collider.runner)]
    if not len(fleets):
        return []
    cells = fleet_cells(fleets)
    ashes = collider.runner.settle(cells, progress)
    return [
        collider.described(rle, _approach_of(fleet), ash, progress)
        for fleet, rle, ash in zip(fleets, write_many(cells, LIFE), ashes, strict=True)
    ]


def all_take_part(fleets: Ints, patterns: Ints, runner: CollisionRunner, delay: int = 0) -> Mask:
    """For each fleet, whether none of its gliders flies on. A target in the `patterns` may `delay` the last meeting."""
    later = _GENERATIONS_TO_PASS * (3 + fleets.shape[1]) + delay
    have_missed = runner.stand_clear(patterns, np.full(fleets.shape[:2], later), glider_cells(fleets, later))
    return np.asarray(~have_missed.any(axis=1))


def _approach_of(fleet: Ints) -> str:
    if len(fleet) > 2:
        return f"{len(fleet)} gliders"
    are_opposite = not fleet[:, HEADING].sum(axis=0).any()
    return "head-on" if are_opposite else "right angle"
