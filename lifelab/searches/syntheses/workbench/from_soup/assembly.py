"""Putting collisions in the place of all the ingredients of a reaction, so that they work together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import Progress
from lifelab.engines.kernels.ingredient_kernels import FAILED
from lifelab.searches.collisions.fleets import NO_GLIDERS
from lifelab.searches.syntheses.workbench.from_soup.ancestry import timed_cells_of
from lifelab.searches.syntheses.workbench.from_soup.index import MAX_FRAME_GENERATION, Fleets, IndexBlock, block
from lifelab.searches.syntheses.workbench.from_soup.ingredients import Ingredient
from lifelab.searches.syntheses.workbench.from_soup.window import ProductGoal, timed, timed_gliders
from lifelab.searches.syntheses.workbench.scene import together

# Of each block of the index, this many of the closest matches are tried.
_MATCHES_PER_BLOCK = 400
# No further block is searched once this many collisions work in an ingredient's place.
_ENOUGH_SUBSTITUTES = 60
# Each of so many partial assemblies is tried with each of so many substitutes for the next ingredient.
_MAX_ASSEMBLIES = 60
_MAX_SUBSTITUTES = 150
# Of two assemblies, one may take a glider more if it has this many cells fewer once the object has formed.
_CELLS_PER_GLIDER = 20


class AssemblyStage(NamedTuple):
    """What the collisions for a reaction's active ingredients are tried on."""

    goal: ProductGoal
    # The objects that are built beforehand, and the ingredients that need a collision.
    standing: Cycle
    active: Sequence[Ingredient]
    # A generation before any of those collisions begins.
    start: int

    @classmethod
    def of(cls, built: Sequence[Ingredient], active: Sequence[Ingredient]) -> "AssemblyStage":
        standing = together(*(each.standing for each in built if each.standing))
        start = min(each.last_alone.generation for each in active) - MAX_FRAME_GENERATION
        return cls(active[0].goal, standing, active, start)

    def working(self, fleets: Fleets, unmade: Sequence[Ingredient]) -> Fleets:
        """Those that meet the goal with the objects, and with the `unmade` ingredients as the soup has them."""
        objects = timed(self.standing.at(self.start), self.start)
        shared = np.concatenate([objects, timed_cells_of([each.piece for each in unmade])])
        populations = self.goal.populations(shared, timed_gliders(fleets.gliders, self.start))
        [working] = np.nonzero(populations != FAILED)
        order = working[np.argsort((fleets.costs + populations / _CELLS_PER_GLIDER)[working], kind="stable")]
        return Fleets(fleets.gliders[order], fleets.costs[order])


class Substitutes:
    """Finds the collisions that can stand in for ingredients, in the first so many blocks of the index."""

    def __init__(self, block_count: int, progress: Progress) -> None:
        self._block_count = block_count
        self._progress = progress
        self._blocks: dict[int, IndexBlock] = {}
        self._matches: dict[tuple[object, int], Fleets] = {}

    @property
    def blocks_searched(self) -> int:
        """The measure of its work so far."""
        return len(self._matches)

    def for_ingredient(self, ingredient: Ingredient, stage: AssemblyStage) -> Fleets:
        others = [each for each in stage.active if each is not ingredient]
        found: list[Fleets] = []
        for number in range(self._block_count):
            self._progress.check()
            found.append(stage.working(self._matches_in(number, ingredient), others))
            if sum(len(each.costs) for each in found) >= _ENOUGH_SUBSTITUTES:
                break
        return stage.working(Fleets(*map(np.concatenate, zip(*found, strict=True))), others)

    def _matches_in(self, number: int, ingredient: Ingredient) -> Fleets:
        if (ingredient.key, number) not in self._matches:
            searched = self._blocks[number] = block(number)
            self._matches[ingredient.key, number] = searched.closest(*ingredient.outline, _MATCHES_PER_BLOCK)
        return self._matches[ingredient.key, number]


def assemblies(stage: AssemblyStage, substitutes: dict[Ingredient, Fleets], progress: Progress) -> Fleets:
    """The gliders for all the active ingredients, in ways that meet the goal."""
    # The ingredient with the fewest substitutes chooses first, since the others can more easily keep out of its way.
    unmade = sorted(stage.active, key=lambda each: len(substitutes[each].costs))
    made = Fleets(NO_GLIDERS[None], np.zeros(1, np.int64))
    while unmade and len(made.costs):
        progress.check()
        made = stage.working(_every_pair(made, substitutes[unmade.pop(0)]), unmade)
    return made


def _every_pair(made: Fleets, substitutes: Fleets) -> Fleets:
    counts = min(len(made.costs), _MAX_ASSEMBLIES), min(len(substitutes.costs), _MAX_SUBSTITUTES)
    first, second = np.indices(counts).reshape(2, -1)
    gliders = np.concatenate([made.gliders[first], substitutes.gliders[second]], axis=1)
    return Fleets(gliders, made.costs[first] + substitutes.costs[second])
