"""Finding the solutions with the fewest cells, and the cells that are to blame when there are none."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from lifelab.core import Cell, Ints, Mask, Pattern
from lifelab.searches.constraints.drawing import Drawing
from lifelab.searches.constraints.terrain import StepConstraint
from lifelab.searches.deadline import Deadline, OutOfTime
from lifelab.searches.solver.client import SolverJob
from lifelab.searches.solver.formula import ALIVE, Formula, values_of
from lifelab.searches.solver.messages import Conflict, Fewer, Fewest, SoonFewer


class Smallest(NamedTuple):
    """The best solutions so far, as the live cells of each, and whether the first is proved to have the fewest."""

    solutions: list[Mask]
    is_proved: bool

    @property
    def best(self) -> Mask:
        return self.solutions[0]


def smallest(formula: Formula, cells: Ints, max_solutions: int, deadline: Deadline) -> Iterator[Smallest]:
    """Ever better solutions. It yields nothing if there is none, and raises OutOfTime if it must stop unproved.

    A proof comes much sooner from below, but that shows nothing until it has one. So it gets half the time, and the
    rest goes to improving the first solution from above.
    """
    variables = np.unique(cells[cells > ALIVE]).tolist()
    unproved = None
    proved: list[Mask] = []
    from_below = deadline.at_most(deadline.seconds_left)
    with suppress(OutOfTime), SolverJob(formula, Fewest(variables, max_solutions), from_below) as job:
        for reply in job:
            alive = values_of(cells, reply.literals)
            if reply.is_proved:
                proved = [*proved, alive]
                yield Smallest(proved, is_proved=True)
            else:
                from_below.limit_to(deadline.seconds_left / 2)
                unproved = reply.literals
                yield Smallest([alive], is_proved=False)
        return
    if proved:
        return
    if unproved is None:
        raise OutOfTime
    with SolverJob(formula, Fewer(variables, unproved), deadline) as job:
        for reply in job:
            yield Smallest([values_of(cells, reply.literals)], reply.is_proved)


def soon_smallest(formula: Formula, cells: Ints, max_dead_ends: int, deadline: Deadline) -> Mask | None:
    """The smallest solution that the solver finds with that much work, if it finds any."""
    question = SoonFewer(np.unique(cells[cells > ALIVE]).tolist(), max_dead_ends)
    with SolverJob(formula, question, deadline) as job:
        replies = list(job)
    return values_of(cells, replies[-1].literals) if replies else None


def conflicting_cells(drawing: Drawing, period: int, deadline: Deadline) -> tuple[Cell, ...]:
    """Some painted cells that cannot repeat with that period whatever lies round them, if any are soon found."""
    formula = Formula()
    checked = drawing.patch.grown()
    patch = checked.grown()
    cells = formula.new(period, len(patch))
    step = StepConstraint(drawing.terrain, patch, patch, checked)
    drawing.terrain.obey(formula, step.transitions(cells, np.roll(cells, -1, axis=0)))
    # Each cell's literal as it is painted: positive if alive, negative if marked dead, and otherwise 0.
    signs = drawing.alive.astype(int) - drawing.barred
    painted = cells[0, patch.indices(drawing.patch.keys)] * signs
    question = Conflict(painted[painted != 0].tolist())
    core: list[int] = []
    with suppress(OutOfTime), SolverJob(formula, question, deadline) as job:
        for reply in job:
            core = reply.literals
    return drawing.places(np.isin(painted, core))


def confirm(is_right: bool, pattern: Pattern) -> Pattern:
    """The engine has the last word on every answer."""
    if not is_right:
        raise RuntimeError(f"a search gave an answer that the engine rejects: {pattern.cells.tolist()}")
    return pattern
