"""Holding a growth model to the engine, up to the step from which it must be right for ever."""

from enum import Enum, auto
from typing import NamedTuple

from lifelab.analysis.budget import OutOfBudget
from lifelab.analysis.classify.growth.model import GrowthModel
from lifelab.analysis.classify.growth.separation import Separation, separation_of
from lifelab.analysis.classify.watch import Watch
from lifelab.analysis.counted_engine import CountedEngine, copying_work
from lifelab.core import Pattern

# The model was made to fit the steps before this one.
FIRST_TESTED_STEP = 2
# A meeting may end in chaos, which is slow to run. So a long way is checked at steps that grow by this factor.
_GROWTH_BETWEEN_CHECKS = 4
_SHORT_WAY_GENERATIONS = 2000
# The rest of the budget is left for saying what the sources are.
_BUDGET_SHARE = 0.7


class ModelStatus(Enum):
    PROVED = auto()
    # It held for as long as it was run, but some of its parts never draw apart, or the budget ran out.
    OBSERVED = auto()
    # It holds for as long as the classifier may run, but things are on course to meet, or do, after that.
    MEETING_AHEAD = auto()
    BROKEN = auto()


class ModelCheck(NamedTuple):
    status: ModelStatus
    # The last generation at which the model held; and if it is broken, one at which it did not.
    held_until: int
    broken_at: int = 0


def try_model(model: GrowthModel, watch: Watch) -> ModelCheck:
    """For a model that has held at its first tested step."""
    budget = watch.budget.at_most(_BUDGET_SHARE * watch.budget.left)
    separation = separation_of(model, budget)
    held = FIRST_TESTED_STEP
    board = Pattern(watch.run.board(model.generation(held)), watch.rule, watch.run.start + model.generation(held))
    engine = CountedEngine(board, budget, watch.options)
    try:
        for step in _steps_to_check(model, separation, watch.limit):
            engine.advance((step - held) * model.span)
            budget.spend(copying_work(engine.snapshot()))
            if engine.snapshot().alive != model.board(step, budget):
                if model.generation(held) >= watch.limit:
                    return ModelCheck(ModelStatus.MEETING_AHEAD, model.generation(held))
                return ModelCheck(ModelStatus.BROKEN, model.generation(held), model.generation(step))
            held = step
    except OutOfBudget:
        status = ModelStatus.MEETING_AHEAD if separation.last_arrival > held else ModelStatus.OBSERVED
        return ModelCheck(status, model.generation(held))
    return ModelCheck(ModelStatus.OBSERVED if separation.is_endless else ModelStatus.PROVED, model.generation(held))


def _steps_to_check(model: GrowthModel, separation: Separation, limit: int) -> list[int]:
    at_limit = -((model.start - limit) // model.span)
    last = max(separation.step, FIRST_TESTED_STEP)
    if separation.is_endless:
        # Whatever comes near gets ample time to do harm.
        last = max(_GROWTH_BETWEEN_CHECKS * last, at_limit)
    steps = set(range(last, last + separation.stride + 1))
    step = max(_SHORT_WAY_GENERATIONS // model.span, _GROWTH_BETWEEN_CHECKS * FIRST_TESTED_STEP)
    while 2 * step < last:
        steps.add(step)
        step *= _GROWTH_BETWEEN_CHECKS
    if at_limit < last:
        steps.add(at_limit)
    return sorted(step for step in steps if step > FIRST_TESTED_STEP)
