"""Running collisions by the hundred, in the soups' compiled loop."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import Bytes, Ints, Mask, Progress, Rule
from lifelab.engines.kernels import collision_kernels as kernels
from lifelab.engines.kernels.soups.world import SAMPLE_EVERY
from lifelab.searches.soups.shapes import ShapeCache
from lifelab.searches.soups.soup_runner import INSET, SoupOutcomes, SoupRunner, starts_of

# Clusters whose common period is longer than this many generations are not taken for one object.
_MAX_JOINT_PERIOD = 120


@dataclass(frozen=True, eq=False, slots=True)
class Ash:
    """What a pattern settles into. At generation `end`, each cluster is in its first phase at that corner."""

    census: Counter[str]
    lifespan: int
    population: int
    end: int
    clusters: list[tuple[Cycle, int, int]]

    def cells(self, generation: int) -> Ints:
        parts = (cycle.at(generation - self.end) + np.array([x, y]) for cycle, x, y in self.clusters)
        return np.concatenate([np.zeros((0, 2), np.int64), *parts])

    @property
    def cycle(self) -> Cycle | None:
        """All of it as one, if it has one velocity and a short period."""
        cycles = {cycle for cycle, _, _ in self.clusters}
        period = math.lcm(*(cycle.period for cycle in cycles))
        if len({cycle.velocity for cycle in cycles}) != 1 or period > _MAX_JOINT_PERIOD:
            return None
        dx, dy, generations = cycles.pop().velocity
        phases = tuple(self.cells(self.end + time) for time in range(period))
        return Cycle(phases, (dx * period // generations, dy * period // generations))

    @property
    def arrangement(self) -> tuple[object, ...]:
        """Equal for ash that is the same but for its place, as far as this runner's cycles tell."""
        left, top = min((x, y) for _, x, y in self.clusters)
        return tuple(sorted((x - left, y - top, id(cycle)) for cycle, x, y in self.clusters))


class CollisionRunner:
    """For one thread at a time. Patterns come as an array indexed [pattern, cell, x or y]."""

    def __init__(self, rule: Rule, shapes: ShapeCache | None = None) -> None:
        self._soups = SoupRunner(shapes or ShapeCache(rule))

    def stand_clear(self, patterns: Ints, generations: Ints, things: Ints) -> Mask:
        """Whether each thing of each pattern is there and touches nothing, at the next multiple of four generations."""
        bits, layout = _laid_out(patterns)
        generations = np.ascontiguousarray(generations)
        things = np.ascontiguousarray(things + INSET)
        return kernels.stand_clear(self._soups.world, starts_of(bits, layout), generations, things)

    def settle(self, patterns: Ints, progress: Progress, is_exact: bool = True) -> list[Ash | None]:
        """None for one that does not come to rest. A lifespan that `is_exact` takes a second run."""
        if not len(patterns):
            return []
        bits, layout = _laid_out(patterns)
        outcomes = self._soups.run_soups(bits, layout, progress)
        censuses: list[Counter[str]] = [Counter() for _ in patterns]
        clusters: list[list[tuple[Cycle, int, int]]] = [[] for _ in patterns]
        for facts, places in outcomes.clusters:
            assert facts.cycle
            for owner, x, y in places.tolist():
                clusters[owner].append((facts.cycle, x, y))
                for apgcode in facts.objects:
                    censuses[owner][apgcode] += 1
        lifespans, populations = outcomes.lifespans, outcomes.populations
        if is_exact:
            starts = starts_of(bits, layout)
            lifespans, populations = kernels.lifespans(self._soups.world, starts, _final_objects(outcomes))
        ashes: list[Ash | None] = list(
            map(Ash, censuses, lifespans.tolist(), populations.tolist(), outcomes.ends.tolist(), clusters)
        )
        for index in outcomes.unsettled:
            ashes[index] = None
        return ashes


def _final_objects(outcomes: SoupOutcomes) -> kernels.FinalObjects:
    """The ash of the patterns, as the kernel takes it."""
    places = np.concatenate([np.zeros((0, 3), np.int64), *(part for _, part in outcomes.clusters)])
    objects = np.empty(len(places), kernels.FINAL_OBJECT_DTYPE)
    phases = [np.zeros((0, 2), np.int64)]
    first = 0
    for facts, part in outcomes.clusters:
        assert facts.cycle
        own = objects[first : first + len(part)]
        own["first_phase"] = len(phases)
        own["period"] = facts.period
        own["dx"], own["dy"] = facts.dx, facts.dy
        phases += facts.cycle.phases
        first += len(part)
    owners, x, y = places.T
    objects["x"], objects["y"] = x + INSET, y + INSET
    order = np.argsort(owners, kind="stable")
    # A pattern that never settles is not run again.
    ends = outcomes.ends.copy()
    ends[outcomes.unsettled] = 0
    return kernels.FinalObjects(
        # The population, which is sampled, falls into its rhythm no later than the cells do.
        earliest=outcomes.lifespans - 2 * SAMPLE_EVERY,
        ends=ends,
        objects=objects.take(order),
        object_starts=np.searchsorted(owners[order], np.arange(len(ends) + 1)),
        cells=np.ascontiguousarray(np.concatenate(phases)),
        phase_starts=np.cumsum([0, *map(len, phases)]),
    )


def _laid_out(patterns: Ints) -> tuple[Bytes, Ints]:
    """The patterns as soups: each has a layout of its own, all of whose cells show one live bit."""
    return np.ones((len(patterns), 1), np.uint8), np.pad(patterns, ((0, 0), (0, 0), (0, 1)))
