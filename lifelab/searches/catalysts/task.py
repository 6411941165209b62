"""The declaration of the search for catalysts."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated

from lifelab.core import Pattern, PatternError, Progress, quoted
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.codecs.rle import rle_body
from lifelab.searches.catalysts.options import (
    ANYTHING,
    FILTERS,
    MAX_CATALYSTS,
    MAX_CONTACT,
    USUAL_CATALYSTS,
    check_limits,
)
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.parameters import Choice, Number, Seconds, SeveralPatterns
from lifelab.searches.specification import ChosenCells, Output
from lifelab.searches.task import Task

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer
    from lifelab.searches.catalysts.plan import CatalystPlan
    from lifelab.searches.results import Report

_KERNELS: tuple[str, ...] = (*COLLISION_KERNELS, Kernels.CATALYSTS)
USE = SeveralPatterns(
    "Use",
    f"Still lifes of the library or your catalogue. By default those of {', '.join(USUAL_CATALYSTS)} that are still.",
    suggestion=", ".join(USUAL_CATALYSTS),
)
_COUNT = Number("At most", "How many catalysts at once.", range(1, MAX_CATALYSTS + 1))
_CONTACT = Number("Contact by", "The last generation at which one may first be touched.", range(1, MAX_CONTACT + 1))
_WANT = Choice(
    "Want",
    "Keep only those that work and give a signal, leave a glider, leave nothing, or bring the pattern back.",
    FILTERS,
)


@dataclass(frozen=True)
class Catalysts(Task):
    """Try still lifes in every place round a reaction, and list those that recover by what they do."""

    name = "catalysts"
    title = "Find catalysts"
    question = "Try still lifes in every place round a reaction, and keep those that recover."
    menu_title = "Find Catalysts"
    words = "catalyst search, find an eater, conduit search"
    blurb = "Place still lifes that change a reaction and survive it."
    picture = (".o......", "..o.....", "ooo.....", "........", "....++..", "....+.+.", "......+.", "......++")
    outputs = Output.CATALOGUE
    headings = ("What it does",)
    filter_hint = "Filter, such as signal"

    use: Annotated[tuple[Pattern | str, ...], USE] = ()
    count: Annotated[int, _COUNT] = 1
    generations: Annotated[int, _CONTACT] = 60
    _: KW_ONLY
    want: Annotated[str, _WANT] = ANYTHING
    seconds: Seconds = 60

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return super().fits(chosen) and chosen.period != 1

    @property
    def subject(self) -> str:
        return f"{super().subject}, at most {self.count}"

    def plan(self, progress: Progress) -> "CatalystPlan":
        self._check()
        kernels = _KERNELS
        if self.pattern.board.boundary:
            kernels += (Kernels.STATES,)
        # The modules below import kernels, which must first be compiled where that can be cancelled.
        prepare_kernels(progress, *kernels)
        from lifelab.searches.catalysts.plan import CatalystPlan
        from lifelab.searches.catalysts.problem import CatalystProblem
        from lifelab.searches.catalysts.shapes import shapes_for

        rule = self.pattern.rule
        shapes = shapes_for(self.use, USUAL_CATALYSTS, rule)
        problem = CatalystProblem(self.pattern.board, rule, self.surroundings, shapes, self.generations, self.want)
        return CatalystPlan(problem, self.count, self.pattern.name, self.seconds, kernels, progress)

    def _check(self) -> None:
        from lifelab.searches.constraints.drawing import check_board

        check_board(self.pattern)
        if self.want not in FILTERS:
            raise PatternError(f"unknown filter {quoted(self.want)}: choose from {', '.join(FILTERS)}")
        check_limits(self.count, self.generations)

    def for_scripts(self, outcome: "Answer") -> "Answer":
        return replace(outcome, solutions=tuple(outcome.solutions))

    def report(self, outcome: "Answer") -> "Report":
        from lifelab.searches.results import Report

        lines = (f"{each.title} · {each.subtitle} · {rle_body(each.rle)}" for each in outcome.solutions)
        return Report([each.record for each in outcome.solutions], lines, outcome.summary)
