"""Finding the solutions with the fewest cells, and the cells that are to blame when there are none."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.core import Cell, Ints, Mask, Pattern
from lifelab.searches.constraints.drawing import Drawing
from lifelab.searches.constraints.terrain import Step
from lifelab.searches.solver.client import SolverJob
from lifelab.searches.solver.formula import Formula, values_of

# The alternatives after the first get this long.
_SECONDS_FOR_OTHERS = 1.0
_SECONDS_TO_BLAME = 2


def smallest(formula: Formula, cells: Ints, most: int, budget: Budget) -> Iterator[tuple[list[Mask], bool]]:
    """Ever better lists of up to `most` solutions, and whether the first is proved to have the fewest live cells.

    It yields nothing if there is none, and raises OutOfTime if it must stop before that proof.
    """
    counted, best, proved = np.unique(cells[cells > 1]), None, list[Mask]()
    part = budget.at_most(math.inf)
    with suppress(OutOfTime), SolverJob("fewest", formula, counted, most, part) as job:
        for model, is_proved in job:
            best = model
            if is_proved and not proved:
                part.limit_to(_SECONDS_FOR_OTHERS)
            elif not is_proved:
                # A proof comes much sooner from below, but that way shows nothing until it has one.
                part.limit_to(budget.seconds_left / 2)
            proved += [values_of(cells, model)] if is_proved else []
            yield proved[:] or [values_of(cells, model)], is_proved
        return
    if not proved:
        if best is None:
            raise OutOfTime
        with SolverJob("fewer", formula, counted, best, budget) as job:
            for model, is_proved in job:
                yield [values_of(cells, model)], is_proved


def conflicting_cells(drawing: Drawing, period: int, budget: Budget) -> tuple[Cell, ...]:
    """Some painted cells that cannot repeat with that period whatever lies round them, if any are soon found."""
    formula = Formula()
    checked = drawing.patch.grown()
    patch = checked.grown()
    cells = formula.new(period, len(patch))
    step = Step(drawing.terrain, patch, patch, checked)
    drawing.terrain.obey(formula, step.transitions(cells, np.roll(cells, -1, axis=0)))
    # The literal 0 stands for a cell that is not painted.
    painted = cells[0, patch.indices(drawing.patch.keys)] * (drawing.alive.astype(int) - drawing.barred)
    core: list[int] = []
    part = budget.at_most(_SECONDS_TO_BLAME)
    with suppress(OutOfTime), SolverJob("conflict", formula, painted[painted != 0], None, part) as job:
        for smaller, _ in job:
            core = smaller
    return drawing.places(np.isin(painted, core))


def confirm(is_right: bool, pattern: Pattern) -> Pattern:
    """The engine has the last word on every answer."""
    if not is_right:
        raise RuntimeError(f"a search gave an answer that the engine rejects: {pattern.cells.tolist()}")
    return pattern
