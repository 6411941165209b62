"""The modules that hold kernels. Importing one compiles it, or loads it from the cache; naming it here does neither."""

from enum import StrEnum


class Kernels(StrEnum):
    """An idle window compiles them in this order, which is about the order in which people first need them."""

    TILES = "lifelab.engines.kernels.tile_kernels"
    HASHLIFE = "lifelab.engines.kernels.hash_kernels"
    SOUPS = "lifelab.engines.kernels.soup_kernels"
    STATES = "lifelab.engines.kernels.state_kernels"
    CATALYSTS = "lifelab.engines.kernels.catalyst_kernels"
    COLLISIONS = "lifelab.engines.kernels.collision_kernels"
    SHIPS = "lifelab.engines.kernels.ship_kernels"
    STILL_LIFES = "lifelab.engines.kernels.still_kernels"
    BACKTRACKING = "lifelab.engines.kernels.backtracking_kernels"
    STEP_LOADING = "lifelab.engines.kernels.steps.loading"
    STEP_MATCHING = "lifelab.engines.kernels.steps.matching"
    SHAPING = "lifelab.engines.kernels.shaping_kernels"
    INGREDIENTS = "lifelab.engines.kernels.ingredient_kernels"
    STEP_TRIALS = "lifelab.engines.kernels.steps.trials"
    STEP_LIKENESS = "lifelab.engines.kernels.steps.likeness"


# What `auto` needs to run any board of two states at full speed.
ENGINE_KERNELS = (Kernels.TILES, Kernels.HASHLIFE)
