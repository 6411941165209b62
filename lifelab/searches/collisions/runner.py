"""Running collisions by the hundred, in the soups' compiled loop."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import Bytes, Ints, Mask, Progress, Rule
from lifelab.engines.kernels import collision_kernels as kernels
from lifelab.engines.kernels.soup_world import SAMPLE_EVERY
from lifelab.searches.soups.soup_runner import INSET, ShapeCache, SoupRunner, spots_of

_LONGEST_JOINT_PERIOD = 120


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
        if len({cycle.velocity for cycle in cycles}) != 1 or period > _LONGEST_JOINT_PERIOD:
            return None
        dx, dy, generations = cycles.pop().velocity
        phases = tuple(self.cells(self.end + time) for time in range(period))
        return Cycle(phases, (dx * period // generations, dy * period // generations))

    @property
    def arrangement(self) -> tuple[object, ...]:
        """Equal for ash that is the same but for its place, as far as this runner's cycles tell."""
        _, left, top = min(self.clusters, key=lambda cluster: cluster[1:])
        return tuple(sorted((x - left, y - top, id(cycle)) for cycle, x, y in self.clusters))


class CollisionRunner:
    """For one thread at a time. Patterns come as an array indexed [pattern, cell, x or y]."""

    def __init__(self, rule: Rule, shapes: ShapeCache | None = None) -> None:
        self._soups = SoupRunner(shapes or ShapeCache(rule))

    def stand_clear(self, patterns: Ints, generations: Ints, things: Ints) -> Mask:
        """Whether each thing of each pattern is there and touches nothing, at the next multiple of four generations."""
        bits, layout = _laid_out(patterns)
        arguments = np.ascontiguousarray(generations), np.ascontiguousarray(things + INSET)
        return kernels.stand_clear(*self._soups.world, bits, spots_of(layout), *arguments)

    def settle(self, patterns: Ints, progress: Progress, is_exact: bool = True) -> list[Ash | None]:
        """None for one that does not come to rest. A lifespan that `is_exact` takes a second run."""
        if not len(patterns):
            return []
        bits, layout = _laid_out(patterns)
        outcomes = self._soups.run_soups(bits, layout, progress)
        censuses: list[Counter[str]] = [Counter() for _ in patterns]
        clusters: list[list[tuple[Cycle, int, int]]] = [[] for _ in patterns]
        rows, phases = [np.zeros((0, 1 + kernels.OBJECT_SIZE), np.int64)], [np.zeros((0, 2), np.int64)]
        for facts, places in outcomes.clusters:
            assert facts.cycle
            own = np.broadcast_to((len(phases), facts.period, facts.dx, facts.dy), (len(places), 4))
            rows.append(np.column_stack([places[:, 0], own, places[:, 1:] + INSET]))
            phases += facts.cycle.phases
            for owner, x, y in places.tolist():
                clusters[owner].append((facts.cycle, x, y))
                for apgcode in facts.objects:
                    censuses[owner][apgcode] += 1
        objects = np.concatenate(rows)
        objects = objects[np.argsort(objects[:, 0], kind="stable")]
        ends = outcomes.ends.copy()
        ends[outcomes.unsettled] = 0
        # The population, which is sampled, falls into its rhythm no later than the cells do.
        earliest = outcomes.lifespans - 2 * SAMPLE_EVERY
        exact = np.column_stack([outcomes.lifespans, outcomes.populations])
        if is_exact:
            exact = kernels.lifespans(
                *self._soups.world, bits, spots_of(layout), earliest, ends,
                np.searchsorted(objects[:, 0], np.arange(len(patterns) + 1)), np.ascontiguousarray(objects[:, 1:]),
                np.cumsum([0, *map(len, phases)]), np.ascontiguousarray(np.concatenate(phases)),
            )  # fmt: skip
        return [
            None if index in outcomes.unsettled else Ash(censuses[index], lifespan, population, end, clusters[index])
            for index, ((lifespan, population), end) in enumerate(zip(exact.tolist(), ends.tolist(), strict=True))
        ]


def _laid_out(patterns: Ints) -> tuple[Bytes, Ints]:
    """The patterns as soups: each has a layout of its own, all of whose cells show one live bit."""
    return np.ones((len(patterns), 1), np.uint8), np.pad(patterns, ((0, 0), (0, 0), (0, 1)))
