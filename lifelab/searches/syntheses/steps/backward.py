"""Going backwards from a still life by templates, until objects are reached that can be made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray, Progress
from lifelab.engines.kernels.steps.finds import new_finds, steps_in
from lifelab.engines.kernels.steps.layout import UNKNOWN_COST
from lifelab.engines.kernels.steps.loading import keys_of
from lifelab.engines.kernels.steps.matching import Demand, Templates, fit_templates
from lifelab.engines.kernels.steps.shapes import Known
from lifelab.searches.syntheses.steps.boards import populations_of
from lifelab.searches.syntheses.steps.chains import MAX_FINDS, Chains

# An object on the way may have this many cells more than the goal.
_MAX_EXTRA_CELLS = 8
# In choosing the objects to follow, a cell more counts as this many gliders.
_GLIDERS_PER_CELL = 2


class WaysBack(NamedTuple):
    steps: AnyArray
    # The boards of the likeliest objects that lead to the goal, and that cannot be made yet.
    open: AnyArray


def steps_back_from(
    goal: AnyArray, templates: Templates, chains: Chains, known: Known, breadths: Sequence[int], progress: Progress
) -> WaysBack:
    """Steps that lead to a goal more cheaply than the chains do.

    It goes back a level at a time, until one has a start that can be made. After each level it follows only so many
    of the others as the next of the `breadths` says, the smallest first.
    """
    max_cells = int(populations_of(goal)) + _MAX_EXTRA_CELLS
    known = Known(known.table, max_cells, max_cells)
    objects = goal[None].copy()
    costs = np.zeros(1, np.int64)
    followed = keys_of(objects)
    max_total = int(chains.costs_of(followed)[0]) - 1
    steps = []
    open_objects = [objects[:0]]
    finds = new_finds(MAX_FINDS)
    for breadth in (*breadths, 0):
        first = finds.tally.steps
        # On the last level, only a start that can be made is of use.
        demand = Demand(known, needs_gain=breadth == 0, max_total=max_total)
        for index in range(len(objects)):
            progress.check()
            fit_templates(templates, objects[index : index + 1], costs[index : index + 1], demand, finds)
        level = steps_in(finds)[first:]
        start_costs = chains.costs_of(level["start_key"])
        steps.append(level[start_costs != UNKNOWN_COST])
        to_goal = costs[_places_in(level["product_key"], keys_of(objects))] + level["cost"]
        if (start_costs + to_goal <= max_total).any():
            break
        is_open = (start_costs == UNKNOWN_COST) & ~np.isin(level["start_key"], followed)
        ranks = _GLIDERS_PER_CELL * populations_of(level["start"]) + to_goal
        chosen = np.flatnonzero(is_open)[np.argsort(ranks[is_open], kind="stable")]
        chosen = chosen[_firsts(level["start_key"][chosen])][:breadth]
        steps.append(level[chosen])
        objects, costs = np.ascontiguousarray(level["start"][chosen]), to_goal[chosen]
        open_objects.append(objects)
        followed = np.concatenate([followed, level["start_key"][chosen]])
    return WaysBack(np.concatenate(steps), np.concatenate(open_objects))


def _places_in(keys: AnyArray, among: AnyArray) -> AnyArray:
    order = np.argsort(among)
    return order[np.searchsorted(among[order], keys)]


def _firsts(keys: AnyArray) -> AnyArray:
    return np.sort(np.unique(keys, return_index=True)[1])
