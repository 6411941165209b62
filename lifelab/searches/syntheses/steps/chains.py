"""Chaining steps from nothing by least cost."""

from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.steps.layout import EMPTY_KEY, UNKNOWN_COST

# As a limit, it allows any recipe.
ANY_TOTAL = UNKNOWN_COST - 1
# The room that a kernel is given for the steps that it finds.
MAX_FINDS = 30_000


class Chains(NamedTuple):
    """For each object that can be made, the last step and the cost of its cheapest recipe, in order of key."""

    steps: AnyArray
    totals: Ints

    def places_of(self, keys: Ints) -> Ints:
        """The index of each object's step; -1 for one that cannot be made."""
        made = np.append(self.steps["product_key"], -1)
        places = np.searchsorted(made[:-1], keys)
        return np.where(made[places] == keys, places, -1)

    def costs_of(self, keys: Ints) -> Ints:
        costs: Ints = np.append(self.totals, UNKNOWN_COST)[self.places_of(keys)]
        return costs

    def steps_behind(self, keys: Ints) -> AnyArray:
        """All the steps of the recipes for some objects, the earliest first."""
        # The last place stands for -1.
        is_needed = np.zeros(len(self.steps) + 1, bool)
        is_needed[-1] = True
        while len(keys):
            places = np.unique(self.places_of(keys))
            places = places[~is_needed[places]]
            is_needed[places] = True
            keys = self.steps["start_key"][places]
        needed = np.flatnonzero(is_needed[:-1])
        return self.steps[needed[np.argsort(self.totals[needed], kind="stable")]]


def without_stand_ins(steps: AnyArray) -> AnyArray:
    """A stand-in takes the place of a whole known recipe. It has the cost of that, and no gliders."""
    real_steps: AnyArray = steps[steps["core"] > 0]
    return real_steps


def cheapest_chains(steps: AnyArray) -> Chains:
    """Of two steps that are as good, the earlier is taken."""
    keys = np.concatenate([[EMPTY_KEY], steps["start_key"], steps["product_key"]])
    objects, places = np.unique(keys, return_inverse=True)
    starts, products = places[1:].reshape(2, -1)
    step_costs = steps["cost"].copy()
    totals = np.where(objects == EMPTY_KEY, 0, UNKNOWN_COST)
    while ((offers := totals[starts] + step_costs) < totals[products]).any():
        np.minimum.at(totals, products, offers)
    cheapest = np.flatnonzero(offers == totals[products])
    made, firsts = np.unique(products[cheapest], return_index=True)
    return Chains(steps[cheapest[firsts]], totals[made])


def last_to_each_product(steps: AnyArray) -> AnyArray:
    """The cheapest of a kernel's steps, since it keeps a second step to a product only if that is cheaper."""
    _, from_end = np.unique(steps["product_key"][::-1], return_index=True)
    return steps[len(steps) - 1 - from_end]
