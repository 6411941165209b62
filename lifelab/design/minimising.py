"""Finding the solutions with the fewest cells, and the cells that are to blame when there are none."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.core import Ints, Mask, Pattern
from lifelab.design.sat.client import SolverJob
from lifelab.design.sat.formula import Formula, values_of

# The alternatives after the first get this long.
_SECONDS_FOR_OTHERS = 1.0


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


def conflicting(formula: Formula, literals: Ints, budget: Budget) -> Mask | None:
    """Which of some literals, of which 0 stands for none, cannot hold together; None if they all can."""
    core = None
    with suppress(OutOfTime), SolverJob("conflict", formula, literals[literals != 0], None, budget) as job:
        for core, _ in job:  # noqa: B007 - the last is the smallest
            pass
    return None if core is None else np.isin(literals, core)


def confirm(is_right: bool, pattern: Pattern) -> Pattern:
    """The engine has the last word on every answer."""
    if not is_right:
        raise RuntimeError(f"a search gave an answer that the engine rejects: {pattern.cells.tolist()}")
    return pattern
