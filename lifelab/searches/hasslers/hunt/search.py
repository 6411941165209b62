"""The declaration of the hunt for hasslers."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Self

from lifelab.core import Grid, Pattern, PatternError, Progress, Rule, parse_rule
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import prepare_kernels
from lifelab.searches.catalysts.options import USUAL_CATALYSTS, check_limits
from lifelab.searches.hasslers.symmetries import moves_under
from lifelab.searches.hasslers.task import CONTACT, COUNT, FIRST_CONTACT
from lifelab.searches.parameters import Duration, InForm, PatternReader, RuleText, SeveralPatterns, Text
from lifelab.searches.sat.symmetries import SYMMETRIES, symmetry_named
from lifelab.searches.specification import Search, StoppedSearch

if TYPE_CHECKING:
    from lifelab.searches.hasslers.hunt.objects import ActiveObject
    from lifelab.searches.hasslers.hunt.plan import HuntPlan
    from lifelab.searches.hasslers.hunt.results import HuntResults
    from lifelab.searches.results import Report

_CATALYSTS = (*USUAL_CATALYSTS, "ship")
# It would find the same as the other mirror.
_UNUSED_SYMMETRY = "mirror-y"
_MAX_OBJECTS = 100


@dataclass(frozen=True)
class _Names(Text):
    """Names with commas between them. A script may give a list."""

    def checked(self, name: str, value: Any, read: PatternReader) -> str:
        if isinstance(value, tuple | list) and all(isinstance(each, str) for each in value):
            return ",".join(value)
        return super().checked(name, value, read)


_RULE = RuleText("Rule", "The rule to hunt in.", metavar="R")
_OBJECTS = _Names(
    "Objects",
    "Active objects, as names, files or lines of RLE, with commas between them. By default the rule's commonest.",
    placeholder="The rule's commonest",
    metavar="NAME,...",
)
_SYMMETRIES = _Names(
    "Symmetries", f"Any of {', '.join(SYMMETRIES)}, with commas between them.", placeholder="All", metavar="S,..."
)
_USE = SeveralPatterns(
    "Catalysts",
    f"Still lifes of the library or your catalogue. By default those of {', '.join(_CATALYSTS)} that are still.",
    suggestion=", ".join(_CATALYSTS),
)
_SECONDS = Duration("Seconds", "Stop after this long, and print all finds so far.", metavar="S", in_form=InForm.NEVER)


@dataclass(frozen=True)
class Hunt(Search["HuntResults"]):
    """Sweep the placements of active objects for hasslers, and add the new ones to your catalogue."""

    name = "hunt"
    title = "Hassler hunt"
    question = "Sweep active objects for oscillators, for as long as you leave it. New ones go into your catalogue."
    blurb = "Look for new oscillators."
    picture = ("++.......", "++..+++..", ".....+...", ".........", "...+.....", "..+++..++", ".......++")
    tag = "hassler"
    menu_title = "Hunt for Hasslers"
    words = "oscillator hunt, discover oscillators, new periods"
    headings = ("Oscillator", "Cells", "Record")
    filter_hint = "Filter: a period, or new"

    rule: Annotated[Rule | str, _RULE] = "B3/S23"
    objects: Annotated[str, _OBJECTS] = ""
    symmetries: Annotated[str, _SYMMETRIES] = ""
    use: Annotated[tuple[Pattern | str, ...], _USE] = ()
    count: Annotated[int, COUNT] = 5
    _: KW_ONLY
    generations: Annotated[int, CONTACT] = 100
    first: Annotated[int, FIRST_CONTACT] = 50
    seconds: Annotated[float | None, _SECONDS] = None

    def __post_init__(self) -> None:
        if self.seconds is not None and not self.seconds > 0:
            raise PatternError(f"a search needs more than 0 seconds, not {self.seconds}")
        # A stopped hunt is set up again from plain values.
        object.__setattr__(self, "rule", str(self.rule))

    @classmethod
    def stopped(cls) -> Iterator[StoppedSearch]:
        """A hunt that has ended keeps its checkpoint too, for its finds."""
        return (each for each in super().stopped() if each.fraction != 1)

    @property
    def subject(self) -> str:
        return ", ".join(words for words in (str(self.rule), self.objects, self.symmetries) if words)

    @property
    def time_limit(self) -> float | None:
        return self.seconds

    def is_cut_short(self, outcome: "HuntResults") -> bool:
        return outcome.is_cut_short

    def with_time_limit(self, seconds: float) -> Self:
        return replace(self, seconds=seconds)

    def plan(self, progress: Progress) -> "HuntPlan":
        rule = self._plane_rule()
        check_limits(self.count, self.generations, self.first)
        symmetries = self._symmetries_under(rule)
        # The modules below import kernels, which must first be compiled where that can be cancelled.
        prepare_kernels(progress, Kernels.CATALYSTS)
        from lifelab.searches.catalysts.shapes import shapes_for
        from lifelab.searches.hasslers.hunt.plan import HuntPlan
        from lifelab.searches.hasslers.hunt.work import HuntProblem

        shapes = shapes_for(self.use, _CATALYSTS, rule)
        objects = self._objects_under(rule, progress)
        problem = HuntProblem(rule, objects, symmetries, shapes, self.first, self.generations)
        return HuntPlan(problem, self.count, (Kernels.CATALYSTS,), progress)

    def _plane_rule(self) -> Rule:
        from lifelab.searches.constraints.drawing import check_rule

        rule = parse_rule(str(self.rule))
        check_rule(rule)
        if rule.grid != Grid():
            raise PatternError(f"hasslers are sought on the open plane, not on {rule.grid.describe()}")
        return rule.plain

    def _symmetries_under(self, rule: Rule) -> tuple[str, ...]:
        names = tuple(dict.fromkeys(map(symmetry_named, SeveralPatterns.names_in(self.symmetries))))
        for name in names:
            moves_under(name, rule)
        possible = [name for name, moves in SYMMETRIES.items() if set(moves) <= set(rule.orientations)]
        return names or tuple(name for name in possible if name != _UNUSED_SYMMETRY)

    def _objects_under(self, rule: Rule, progress: Progress) -> "tuple[ActiveObject, ...]":
        from lifelab.searches.hasslers.hunt.objects import active_object_named, usual_objects

        names = dict.fromkeys(SeveralPatterns.names_in(self.objects))
        if len(names) > _MAX_OBJECTS:
            raise PatternError(f"a hunt takes at most {_MAX_OBJECTS} active objects, not {len(names):,}")
        objects = tuple(map(active_object_named, names)) or usual_objects(rule, progress)
        if not objects:
            raise PatternError(f"no small pattern stays active under the rule {rule}; name some objects")
        return objects

    def report(self, outcome: "HuntResults") -> "Report":
        return outcome.report()

    @property
    def how_to_resume(self) -> str:
        return "The same command goes on from here. With --seconds 1 it prints the finds so far."
