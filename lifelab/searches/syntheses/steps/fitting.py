"""The cheapest way to a still life that templates give, and the engine confirms."""

import numpy as np

from lifelab.core import AnyArray, Ints, Progress
from lifelab.engines.kernels.steps.loading import keys_of
from lifelab.searches.syntheses.step import Step
from lifelab.searches.syntheses.steps.backward import steps_back_from
from lifelab.searches.syntheses.steps.boards import boards_of
from lifelab.searches.syntheses.steps.chains import Chains, cheapest_chains, without_stand_ins
from lifelab.searches.syntheses.steps.known_steps import KnownSteps
from lifelab.searches.syntheses.steps.records import confirmed, row_of

# So many of the objects that cannot be made are followed back from each level.
_BREADTHS = (60, 120, 120)


def fitted_steps_to(apgcode: str, known: KnownSteps, progress: Progress) -> list[Step]:
    goals = boards_of([apgcode])
    if not len(goals):
        return []
    back = steps_back_from(goals[0], known.backward, known.chains, known.known, _BREADTHS, progress)
    return confirmed_steps_to(keys_of(goals), back.steps, known.chains, progress)


def confirmed_steps_to(keys: Ints, steps: AnyArray, stand_ins: Chains, progress: Progress) -> list[Step]:
    """Those of the steps that the cheapest recipe for an object needs, in order. One that fails is left out of it."""
    starts = stand_ins.places_of(np.concatenate([steps["start_key"], keys]))
    known = stand_ins.steps[np.unique(starts[starts >= 0])]
    while True:
        chain = cheapest_chains(np.concatenate([known, steps])).steps_behind(keys)
        chain = without_stand_ins(chain)
        rows = [row_of(record) for record in chain]
        answers = confirmed(rows, progress)
        if all(answers):
            return [row.step for row in rows]
        steps = steps[steps != chain[answers.index(False)]]
