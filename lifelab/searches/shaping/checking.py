"""The engine's check of a catalyst, which takes nothing from the search but how long to run."""

from collections.abc import Sequence

from lifelab.analysis.objects.signals import find_signals, glider_kinds
from lifelab.core import Progress, QuadTree
from lifelab.searches.catalysts.options import GLIDER, HOLD_GENERATIONS, NOTHING
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.deadline import Deadline
from lifelab.searches.shaping.problem import ShapeProblem
from lifelab.searches.stators.runs import Run


def recovery_of(catalyst: QuadTree, problem: ShapeProblem, lengths: Sequence[int], progress: Progress) -> int | None:
    """The generation from which the catalyst is whole on the board as drawn; None if it fails in any stage.

    `lengths` has the generations of each stage.
    """
    still = catalyst | problem.fixtures
    if not catalyst or problem.terrain.after(still, 1) != still:
        return None
    recovered = None
    for start, length in zip(problem.stages, lengths, strict=True):
        boards = list(Run(still | start, length).phases(problem.terrain, Deadline(progress=progress)))
        recovered = _recovery_in(boards, catalyst, problem)
        undisturbed = problem.terrain.after(problem.fixtures | start, length, progress)
        if recovered is None or boards[-1] == undisturbed | catalyst or not _meets_goal(boards, still, problem):
            return None
    return recovered


def _recovery_in(boards: list[QuadTree], catalyst: QuadTree, problem: ShapeProblem) -> int | None:
    """None unless it is whole and clear, and the fixtures are whole, for long enough at the end."""
    zone = Patch.of(catalyst, problem.terrain.rule.grid).grown().tree
    whole = (catalyst | problem.fixtures) & zone
    if any(problem.fixtures - board for board in boards[-HOLD_GENERATIONS:]):
        return None
    recovered = len(boards)
    while recovered and boards[recovered - 1] & zone == whole:
        recovered -= 1
    return recovered if len(boards) - recovered >= HOLD_GENERATIONS else None


def _meets_goal(boards: list[QuadTree], still: QuadTree, problem: ShapeProblem) -> bool:
    goal = problem.goal
    if goal.output:
        zone = Patch.of(goal.output, problem.terrain.rule.grid).grown().tree
        due = boards if goal.generation is None else boards[goal.generation : goal.generation + 1]
        if not any((board ^ still) & zone == goal.output for board in reversed(due)):
            return False
    left = boards[-1] ^ still
    if goal.want == NOTHING:
        return not left
    if goal.want == GLIDER:
        kinds = glider_kinds(problem.terrain.rule)
        gliders, is_glider = find_signals(left.moved_to(0, 0).cells(), kinds)
        return len(gliders) == 1 and bool(is_glider.all())
    return True
