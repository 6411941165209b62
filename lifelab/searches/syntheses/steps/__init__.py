"""Finding new steps: by trials, and by fitting the templates of known steps to other objects."""

from lifelab.searches.collisions import KERNELS as COLLISION_KERNELS

TEMPLATE_KERNELS = ("lifelab.engines.kernels.steps.loading", "lifelab.engines.kernels.steps.matching")
# Sparks are chosen from the collisions of a few gliders.
TRIAL_KERNELS = (
    *TEMPLATE_KERNELS,
    *COLLISION_KERNELS,
    "lifelab.engines.kernels.steps.trials",
    "lifelab.engines.kernels.steps.likeness",
)
