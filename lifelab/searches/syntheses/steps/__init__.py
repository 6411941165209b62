"""Finding new steps: by trials, and by fitting the templates of known steps to other objects."""

from lifelab.engines.kernels.modules import Kernels
from lifelab.searches.collisions import COLLISION_KERNELS

TEMPLATE_KERNELS = (Kernels.STEP_LOADING, Kernels.STEP_MATCHING)
# Sparks are chosen from the collisions of a few gliders.
TRIAL_KERNELS = (*TEMPLATE_KERNELS, *COLLISION_KERNELS, Kernels.STEP_TRIALS, Kernels.STEP_LIKENESS)
