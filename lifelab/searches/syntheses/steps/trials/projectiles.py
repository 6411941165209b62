"""The fleets that trials send at a still life: single gliders, sparks, and salvos that have worked before."""

from functools import cache

import numpy as np

from lifelab.core import ORIENTATIONS, AnyArray, Ints, Progress
from lifelab.engines.kernels.steps.layout import GLIDER_COLUMNS, MIDDLE
from lifelab.engines.kernels.steps.trials import Projectiles, ash_of_fleets
from lifelab.searches.collisions.fleets import moved, oriented
from lifelab.searches.collisions.gliders import LEAD_IN_GENERATIONS, pairs, random_fleets
from lifelab.searches.syntheses.steps.trials.dice import Dice

_MAX_PROJECTILE_GLIDERS = 6
# So many random collisions of three gliders are looked through for sparks.
_TRIPLES_TRIED = 60_000
# A spark is over within this long, and leaves no more than this.
_MAX_SPARK_GENERATIONS = 60
_MAX_SPARK_ASH_CELLS = 4
# A fleet of one glider, which reaches the middle while a projectile may strike.
_LONE_GLIDER = np.array([[(1, 1, 0, 0, -12)]])
# How many of each kind a round of the search has to choose from.
_SINGLE_GLIDERS = 3000
_PAIRS = 1500
_SPARKS_OF_TWO = 3000
_SPARKS_OF_THREE = 3000
_SALVOS = 3000
_PARTS_OF_SALVOS = 3000


def _projectiles_of(fleets: Ints) -> Projectiles:
    """Fleets of one size that meet near (0, 0)."""
    count, size, _ = fleets.shape
    gliders = np.zeros((count, _MAX_PROJECTILE_GLIDERS, GLIDER_COLUMNS), np.int16)
    gliders[:, :size] = moved(fleets, (MIDDLE, MIDDLE), LEAD_IN_GENERATIONS)
    return Projectiles(gliders, np.full(count, size))


def _sparks_among(projectiles: Projectiles) -> Projectiles:
    ends, populations = ash_of_fleets(projectiles)
    is_spark = (ends <= _MAX_SPARK_GENERATIONS) & (populations <= _MAX_SPARK_ASH_CELLS)
    return Projectiles(projectiles.gliders[is_spark], projectiles.sizes[is_spark])


@cache
def _collisions() -> tuple[Projectiles, Projectiles, Projectiles]:
    """All pairs of gliders, the sparks among those, and some sparks of three."""
    batches = []
    for fleets in random_fleets(3, "sparks", Progress()):
        batches.append(fleets)
        if sum(map(len, batches)) >= _TRIPLES_TRIED:
            break
    all_pairs = _projectiles_of(pairs())
    return all_pairs, _sparks_among(all_pairs), _sparks_among(_projectiles_of(np.concatenate(batches)))


def _some_of(projectiles: Projectiles, count: int, dice: Dice) -> Projectiles:
    chosen = dice.below(len(projectiles.sizes), count)
    return Projectiles(projectiles.gliders[chosen], projectiles.sizes[chosen])


def with_a_glider_less(steps: AnyArray, dice: Dice) -> AnyArray:
    """The steps, each without a random glider of its core."""
    fewer = steps.copy()
    rows = np.arange(len(steps))
    fewer["core"] -= 1
    fewer["gliders"][rows, dice.below(steps["core"], len(steps))] = steps["gliders"][rows, fewer["core"]]
    return fewer


def _cores_of(steps: AnyArray) -> Projectiles:
    return Projectiles(steps["gliders"][:, :_MAX_PROJECTILE_GLIDERS], steps["core"])


def draw_projectiles(examples: AnyArray, dice: Dice) -> Projectiles:
    """A mixture of all kinds, in all orientations. The salvos are the cores of the examples."""
    all_pairs, sparks_of_two, sparks_of_three = _collisions()
    kinds = [
        _some_of(_projectiles_of(_LONE_GLIDER), _SINGLE_GLIDERS, dice),
        _some_of(all_pairs, _PAIRS, dice),
        _some_of(sparks_of_two, _SPARKS_OF_TWO, dice),
        _some_of(sparks_of_three, _SPARKS_OF_THREE, dice),
    ]
    usable = np.flatnonzero((examples["core"] > 1) & (examples["core"] <= _MAX_PROJECTILE_GLIDERS))
    if len(usable):
        kinds.append(_cores_of(examples[dice.pick(usable, _SALVOS)]))
        kinds.append(_cores_of(with_a_glider_less(examples[dice.pick(usable, _PARTS_OF_SALVOS)], dice)))
    gliders = np.concatenate([kind.gliders for kind in kinds]).astype(np.int64)
    for first, orientation in enumerate(ORIENTATIONS):
        share = slice(first, None, len(ORIENTATIONS))
        gliders[share] = moved(oriented(moved(gliders[share], (-MIDDLE, -MIDDLE)), orientation), (MIDDLE, MIDDLE))
    return Projectiles(gliders.astype(np.int16), np.concatenate([kind.sizes for kind in kinds]))
