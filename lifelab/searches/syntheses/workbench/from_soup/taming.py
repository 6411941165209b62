"""Running assemblies to their end, and adding gliders that keep their debris from spreading or harming the object."""

from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import LIFE, Ints, Progress
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.collisions.fleets import HEADINGS, fleet_cells, glider_cells, later
from lifelab.searches.collisions.runner import Ash
from lifelab.searches.syntheses.workbench.from_soup.assembly import AssemblyStage
from lifelab.searches.syntheses.workbench.from_soup.index import Fleets
from lifelab.searches.syntheses.workbench.from_soup.window import CENTRE
from lifelab.searches.syntheses.workbench.scene import SettledScene

# This long before a stage's start, its gliders are so far out that they cannot have met anything.
_APPROACH_GENERATIONS = 160
_MAX_ASSEMBLIES_RUN = 300
# About this many gliders remove an object afterwards.
_GLIDERS_PER_OBJECT = 0.7
# An added glider passes within so many cells of the object, within so many generations of its forming.
_ADDED_GLIDER_SPREAD_CELLS = 16
_ADDED_GLIDER_GENERATIONS = range(-8, 48)
_ADDED_GLIDERS_TRIED = 1200
# If the object survives in no assembly, a glider is sought that saves it in one of the best so many.
_MAX_RESCUES = 4


class AssemblyRun(NamedTuple):
    """Objects and gliders in generation 0, and what they leave. The `product` is part of that."""

    standing: Cycle
    gliders: Ints
    product: SettledScene
    ash: Ash
    scene: SettledScene

    @property
    def cells(self) -> Ints:
        return np.concatenate([self.standing.at(0), glider_cells(self.gliders).reshape(-1, 2)])

    @property
    def likely_cost(self) -> float:
        """Of its gliders and its clean-up."""
        return _likely_cost(len(self.gliders), self.ash)


def _likely_cost(gliders: int, ash: Ash) -> float:
    return gliders + _GLIDERS_PER_OBJECT * (ash.census.total() - 1)


class Tamer:
    """For the assemblies of one stage. `product` is the object in the soup's generations."""

    def __init__(self, stage: AssemblyStage, product: Cycle, apgcode: str, progress: Progress) -> None:
        self._start = stage.start - _APPROACH_GENERATIONS
        self._standing = stage.standing.delayed(-self._start)
        self._product = SettledScene.of_cycle(product.delayed(-self._start))
        self._formed = stage.goal.generation - self._start
        self._apgcode = apgcode
        self._progress = progress

    def best_run(self, assemblies: Fleets) -> AssemblyRun | None:
        """The assembly that is likely to be cheapest in the end; None if the object survives in none."""
        fleets = later(assemblies.gliders[:_MAX_ASSEMBLIES_RUN], self._start)
        if run := self._best_of(fleets, assemblies.costs[:_MAX_ASSEMBLIES_RUN]):
            return run
        for fleet in fleets[:_MAX_RESCUES]:
            if run := self._with_added_glider(np.unique(fleet, axis=0)):
                return run
        return None

    def tamed(self, run: AssemblyRun) -> AssemblyRun:
        """With further gliders, for as long as each saves more than itself in the clean-up."""
        while run.likely_cost > len(run.gliders) + 1:
            longer = self._with_added_glider(run.gliders)
            if not longer or longer.likely_cost >= run.likely_cost:
                break
            run = longer
        return run

    def _with_added_glider(self, gliders: Ints) -> AssemblyRun | None:
        numbers = np.random.PCG64(len(gliders)).random_raw((4, _ADDED_GLIDERS_TRIED)) >> np.uint64(1)
        heading, x, y, time = numbers.astype(np.int64)
        spread = _ADDED_GLIDER_SPREAD_CELLS
        middles = CENTRE + np.column_stack([x, y]) % (2 * spread + 1) - spread
        generations = self._formed + _ADDED_GLIDER_GENERATIONS.start + time % len(_ADDED_GLIDER_GENERATIONS)
        added = np.column_stack([HEADINGS[heading % len(HEADINGS)], middles, -generations])
        fleets = np.concatenate([np.broadcast_to(gliders, (len(added), *gliders.shape)), added[:, None]], axis=1)
        return self._best_of(fleets, np.full(len(fleets), len(gliders) + 1))

    def _best_of(self, fleets: Ints, costs: Ints) -> AssemblyRun | None:
        objects = self._standing.at(0)
        patterns = np.concatenate([np.broadcast_to(objects, (len(fleets), *objects.shape)), fleet_cells(fleets)], 1)
        ashes = collider_for(LIFE).runner.settle(patterns, self._progress, is_exact=False)
        hopeful = [(number, ash) for number, ash in enumerate(ashes) if ash and self._apgcode in ash.census]
        for number, ash in sorted(hopeful, key=lambda each: _likely_cost(costs[each[0]], each[1])):
            scene = SettledScene.of(ash)
            gliders = np.unique(fleets[number], axis=0)
            if scene and scene.holds(self._product) and len(gliders) == costs[number]:
                return AssemblyRun(self._standing, gliders, self._product, ash, scene)
        return None
