"""From a soup to a recipe: isolating the reaction that makes an object, and making its ingredients from gliders.

`attempt` takes these steps for one soup:
1. `birth` finds where and when the soup makes the object.
2. `ancestry` follows it back, and drops the cells that it does not need.
3. `cuts` chooses a time in that history. The pieces that are alive then are the ingredients.
4. `ingredients` looks in the `index` for collisions that can take the place of each.
5. `assembly` puts the collisions together, and `taming` keeps their debris from the object.
"""

from lifelab.engines.kernels.modules import Kernels
from lifelab.searches.collisions import COLLISION_KERNELS

INGREDIENT_KERNELS = (*COLLISION_KERNELS, Kernels.INGREDIENTS)
