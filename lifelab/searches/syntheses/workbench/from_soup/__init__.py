"""From a soup to a recipe: isolating the reaction that makes an object, and making its ingredients from gliders."""

from lifelab.searches.collisions import KERNELS as COLLISION_KERNELS

KERNELS = (*COLLISION_KERNELS, "lifelab.engines.kernels.ingredient_kernels")
