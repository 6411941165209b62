"""From a soup to a recipe: isolating the reaction that makes an object, and making its ingredients from gliders."""

from lifelab.engines.kernels.modules import Kernels
from lifelab.searches.collisions import COLLISION_KERNELS

INGREDIENT_KERNELS = (*COLLISION_KERNELS, Kernels.INGREDIENTS)
