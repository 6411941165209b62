"""Completing the still life of a reaction with the fewest cells."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lifelab.core import Ints, QuadTree
from lifelab.searches.catalysts.options import HOLD_GENERATIONS
from lifelab.searches.constraints.terrain import StepConstraint
from lifelab.searches.deadline import Deadline, OutOfTime
from lifelab.searches.sat.minimising import smallest
from lifelab.searches.shaping.reactions import Changes
from lifelab.searches.shaping.scene import ShapeScene
from lifelab.searches.solver.formula import Formula


class Completion(NamedTuple):
    cells: QuadTree
    # Whether it is proved that no fewer cells carry out the same reaction.
    is_proved: bool


def completion_of(changes: Changes, scene: ShapeScene, deadline: Deadline) -> Completion | None:
    """None if no still life in the region carries out that reaction."""
    formula, cells = _formula(changes, scene)
    best = None
    try:
        for found in smallest(formula, cells, 1, deadline):
            best = Completion(scene.patch.where(found.best).tree - scene.problem.fixtures, found.is_proved)
    except OutOfTime:
        if not best:
            raise
    return best


def _formula(changes: Changes, scene: ShapeScene) -> tuple[Formula, Ints]:
    """With the literals of the still board's cells. A cell that has changed is the negation of its literal."""
    is_free = scene.is_free.copy()
    for frames in changes:
        # A catalyst has not recovered while anything lies beside it.
        is_free[scene.around[np.concatenate(frames[-HOLD_GENERATIONS:])]] = False
    patch = scene.patch
    formula = Formula()
    still = formula.cells(scene.is_fixture[:-1], is_free[:-1])

    def board_with(changed: Ints) -> Ints:
        literals = still.copy()
        literals[changed] *= -1
        return literals

    terrain = scene.problem.terrain
    step = StepConstraint(terrain, patch, patch, checked=patch.where(scene.is_open[:-1]))
    at_rest = step.transitions(still, still)
    rows = [at_rest]
    for frames in changes:
        for before, after in pairwise(frames):
            transitions = step.transitions(board_with(before), board_with(after))
            rows.append(transitions[(transitions != at_rest).any(axis=1)])
    terrain.obey(formula, np.unique(np.concatenate(rows), axis=0))
    return formula, still
