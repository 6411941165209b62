"""The declaration of the search for a catalyst of any shape."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from lifelab.engines.kernels.modules import Kernels
from lifelab.searches.catalysts.options import ANYTHING, GLIDER, MAX_CONTACT, NOTHING
from lifelab.searches.deadline import Deadline
from lifelab.searches.parameters import Choice, InForm, Number, Seconds
from lifelab.searches.specification import ChosenCells
from lifelab.searches.task import OneShardTask

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer

_WANTS = (ANYTHING, NOTHING, GLIDER)
_MAX_RECOVERY_GENERATIONS = 100
_MAX_DUE_GENERATION = 1000
_MAX_COUNT = 1000
_WANT = Choice("Want", "What may be left besides the still lifes: anything, nothing, or just a glider.", _WANTS)
_CONTACT = Number(
    "Contact by", "The last generation in which it may first be met.", range(1, MAX_CONTACT + 1), is_strict=True
)
_RECOVERY = Number(
    "Whole within",
    "For how many generations it may be disturbed.",
    range(1, _MAX_RECOVERY_GENERATIONS + 1),
    is_strict=True,
)
_DUE = Number(
    "Output at",
    "The generation in which the marked output must stand in its place; 0 for any.",
    range(_MAX_DUE_GENERATION + 1),
    is_strict=True,
    in_form=InForm.UNDER_OPTIONS,
)
_COUNT = Number(
    "At least",
    "Go on to more intricate catalysts until there are this many.",
    range(1, _MAX_COUNT + 1),
    is_strict=True,
    in_form=InForm.UNDER_OPTIONS,
)


@dataclass(frozen=True)
class AnyCatalyst(OneShardTask):
    """Find a still life, within a region painted as envelope, that takes part in a reaction and recovers."""

    name = "catalyst"
    title = "Shape a catalyst"
    question = (
        "Turn marks on, and paint a region with the envelope. You get a still life of any shape in it "
        "that meets the reaction and recovers. An output drawn in marked dead cells is its goal."
    )
    menu_title = "Shape a Catalyst"
    words = "catalyst of any shape, new eater, Bellman, Barrister"
    blurb = "Paint a region, and get a new catalyst that fits in it."
    picture = (".o......", "..o.....", "ooo...+.", ".....+.+", "...++.+.", "...++.+.", "......++")
    kernels = (Kernels.SHAPING,)

    _: KW_ONLY
    want: Annotated[str, _WANT] = ANYTHING
    generations: Annotated[int, _CONTACT] = 200
    recovery: Annotated[int, _RECOVERY] = 20
    due: Annotated[int, _DUE] = 0
    count: Annotated[int, _COUNT] = 1
    seconds: Seconds = 60

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return super().fits(chosen) and chosen.period != 1

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.shaping.answers import ShapeSearch
        from lifelab.searches.shaping.problem import ShapeGoal, ShapeProblem

        goal = ShapeGoal(self.want, self.generations, self.recovery, self.due or None)
        problem = ShapeProblem.of(self.pattern, self.surroundings, goal, deadline)
        return ShapeSearch(problem, deadline).answers(self.count)
