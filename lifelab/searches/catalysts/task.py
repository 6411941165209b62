"""The declaration of the search for catalysts."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from lifelab.analysis.budget import Budget
from lifelab.core import Pattern
from lifelab.formats.codecs.rle import rle_body
from lifelab.searches.catalysts.options import ANYTHING, FILTERS, MAX_CATALYSTS, MAX_CONTACT
from lifelab.searches.collisions import KERNELS as COLLISION_KERNELS
from lifelab.searches.parameters import Choice, Number, Seconds, SeveralPatterns
from lifelab.searches.specification import Output
from lifelab.searches.task import OneShardTask

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer
    from lifelab.searches.results import Report

_USUAL_CATALYSTS = ("block", "eater 1", "boat", "tub")
_USE = SeveralPatterns(
    "Use",
    f"Still lifes of the library or your catalogue. By default: {', '.join(_USUAL_CATALYSTS)}.",
    suggestion=", ".join(_USUAL_CATALYSTS),
)
_COUNT = Number("At most", "How many catalysts at once.", range(1, MAX_CATALYSTS + 1))
_CONTACT = Number("Contact by", "The last generation at which one may first be touched.", range(1, MAX_CONTACT + 1))
_WANT = Choice("Want", "Keep only those that give a glider, leave nothing, or bring the pattern back.", FILTERS)


@dataclass(frozen=True)
class Catalysts(OneShardTask):
    """Try still lifes in every place round a reaction, and list those that recover."""

    name = "catalysts"
    title = "Find catalysts"
    question = "Try still lifes in every place round a reaction, and keep those that recover."
    menu_title = "Find Catalysts"
    outputs = Output.CATALOGUE
    headings = ("What is left",)
    filter_hint = "Filter, such as glider"
    kernels = (*COLLISION_KERNELS, "lifelab.engines.kernels.catalyst_kernels")

    use: Annotated[tuple[Pattern | str, ...], _USE] = ()
    count: Annotated[int, _COUNT] = 1
    generations: Annotated[int, _CONTACT] = 60
    _: KW_ONLY
    want: Annotated[str, _WANT] = ANYTHING
    seconds: Seconds = 60

    def still_lifes(self) -> list[Pattern]:
        from lifelab.searches.catalysts.shapes import still_lifes_named

        found: list[Pattern] = []
        for each in self.use or _USUAL_CATALYSTS:
            found += [each] if isinstance(each, Pattern) else still_lifes_named([each])
        return found

    def answers(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.searches.catalysts.search import CatalystSearch
        from lifelab.searches.catalysts.threads import run_on_threads

        search = CatalystSearch(
            self.pattern, self.still_lifes(), self.surroundings, self.generations, self.want, budget
        )
        return run_on_threads(search, self.count, self.workers, budget)

    def report(self, outcome: "Answer") -> "Report":
        from lifelab.searches.results import Report

        lines = (f"{each.title} · {each.subtitle} · {rle_body(each.rle)}" for each in outcome.solutions)
        return Report([each.record for each in outcome.solutions], lines, outcome.summary)
