"""The declaration of the search for new steps toward a still life."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

from lifelab.core import Progress
from lifelab.engines.warmup import prepare_kernels
from lifelab.searches.parameters import Seconds
from lifelab.searches.specification import ChosenCells
from lifelab.searches.syntheses.steps import TRIAL_KERNELS
from lifelab.searches.task import Task

if TYPE_CHECKING:
    from lifelab.searches.syntheses.step_search.plan import StepSearchPlan

# It is not offered unasked for smaller still lifes, which all have a built-in recipe.
_MIN_CELLS_OFFERED = 12


@dataclass(frozen=True)
class StepSearch(Task):
    """Search for new steps that make a still life from gliders, or with fewer. Those found go into your catalogue."""

    name = "steps"
    title = "Find a new recipe"
    question = "Look for new steps that make this still life from gliders, or from fewer than are known."
    menu_title = "Find a New Recipe"
    words = "search for steps, fewer gliders"
    blurb = "Look for new steps that make a still life from gliders."
    picture = (".+......", "..+..oo.", "+++.o..o", ".....o.o", "......o.")
    tag = "recipe"
    starts_from_menu = True

    _: KW_ONLY
    seconds: Seconds = 60

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        is_still_life = chosen.rule.is_life and chosen.period == 1 and not chosen.is_ship
        return super().fits(chosen) and is_still_life and chosen.population >= _MIN_CELLS_OFFERED

    def plan(self, progress: Progress) -> "StepSearchPlan":
        from lifelab.searches.syntheses.step_search.goal import goal_of

        goal = goal_of(self.pattern, progress)
        # The fold needs the kernels too, even if the shards go to a cluster. Importing the plan would compile them.
        prepare_kernels(progress, *TRIAL_KERNELS)
        from lifelab.searches.syntheses.step_search.plan import StepSearchPlan

        return StepSearchPlan(goal, self.seconds, progress)
