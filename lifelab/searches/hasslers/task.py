"""The declaration of the search for hasslers."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self, cast

from lifelab.core import Pattern, PatternError, Progress, Rect
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.codecs.rle import rle_body
from lifelab.searches.catalysts.options import MAX_CATALYSTS, MAX_CONTACT, USUAL_CATALYSTS, check_limits
from lifelab.searches.catalysts.task import USE
from lifelab.searches.hasslers.options import MAX_START_SIDE
from lifelab.searches.hasslers.symmetries import OWN, SYMMETRY_CHOICES, choice_named, symmetry_for
from lifelab.searches.parameters import Choice, Flag, InForm, Number, Seconds, Text
from lifelab.searches.specification import BoardInput, ChosenCells
from lifelab.searches.task import Task

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer
    from lifelab.searches.hasslers.plan import HasslerPlan
    from lifelab.searches.hasslers.solutions import HasslerAnswer
    from lifelab.searches.results import Report, Row

_CONTACTS = range(1, MAX_CONTACT + 1)
COUNT = Number("At most", "How many catalysts, before the symmetry copies them.", range(1, MAX_CATALYSTS + 1))
CONTACT = Number(
    "Contact by",
    "The last generation at which a catalyst may first be touched.",
    _CONTACTS,
    in_form=InForm.UNDER_OPTIONS,
)
FIRST_CONTACT = Number(
    "First by", "The generation by which the first catalyst is touched.", _CONTACTS, in_form=InForm.UNDER_OPTIONS
)
_SYMMETRY = Choice("Symmetry", "The pattern's own unless given.", SYMMETRY_CHOICES, look_up=choice_named)
_CENTRE = Text(
    "Centre",
    "The point about which a chosen symmetry copies the pattern, such as 4,7.5.",
    placeholder="The middle",
    metavar="X,Y",
    in_form=InForm.UNDER_OPTIONS,
)
_NEAR_MISSES = Flag("Near misses", "List only the near misses, which come back once.", in_form=InForm.NEVER)


@dataclass(frozen=True)
class Hasslers(Task):
    """Find catalysts that bring an active region back, so that the whole is an oscillator."""

    name = "hasslers"
    title = "Find a hassler"
    question = "Place catalysts round an active region, under its symmetry, so that it comes back again and again."
    menu_title = "Find a Hassler"
    words = "hassler search, oscillator from a reaction, symmetric catalysts"
    blurb = "Turn an active region into an oscillator."
    picture = ("++.......", "++..ooo..", ".....o...", ".........", "...o.....", "..ooo..++", ".......++")
    headings = ("Oscillator",)
    catalogue_help = "Add the smallest variant of each oscillator to your catalogue."

    use: Annotated[tuple[Pattern | str, ...], USE] = ()
    count: Annotated[int, COUNT] = 3
    symmetry: Annotated[str, _SYMMETRY] = OWN
    _: KW_ONLY
    generations: Annotated[int, CONTACT] = 150
    first: Annotated[int, FIRST_CONTACT] = 70
    centre: Annotated[str, _CENTRE] = ""
    near_misses: Annotated[bool, _NEAR_MISSES] = False
    seconds: Seconds = 120
    # The x, y, width and height of the window's selection.
    selection: tuple[int, int, int, int] | None = None

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        return super().fits(chosen) and not chosen.period

    @property
    def subject(self) -> str:
        return f"{super().subject}, at most {self.count}"

    def given_board(self, board: BoardInput) -> Self:
        return replace(super().given_board(board), selection=board.area.box if board.area else None)

    def plan(self, progress: Progress) -> "HasslerPlan":
        self._check()
        selection = Rect(*self.selection) if self.selection else None
        symmetry = symmetry_for(self.pattern, choice_named(self.symmetry), self.centre, selection)
        # The modules below import kernels, which must first be compiled where that can be cancelled.
        prepare_kernels(progress, Kernels.CATALYSTS)
        from lifelab.searches.catalysts.shapes import shapes_for
        from lifelab.searches.hasslers.plan import HasslerPlan
        from lifelab.searches.hasslers.problem import HasslerProblem

        board, rule = self.pattern.board, self.pattern.rule
        shapes = shapes_for(self.use, USUAL_CATALYSTS, rule)
        problem = HasslerProblem(board, rule, self.surroundings, shapes, symmetry, self.first, self.generations)
        return HasslerPlan(problem, self.count, self.seconds, (Kernels.CATALYSTS,), progress)

    def _check(self) -> None:
        from lifelab.searches.constraints.drawing import NO_LIVE_CELLS, check_board

        check_board(self.pattern)
        check_limits(self.count, self.generations, self.first)
        if not (box := self.pattern.bounds):
            raise PatternError(NO_LIVE_CELLS)
        if self.pattern.rule.grid.is_bounded or self.pattern.board.boundary:
            raise PatternError("hasslers are sought on the open plane, without edges or boundary cells")
        if max(box.width, box.height) > MAX_START_SIDE:
            limit = f"{MAX_START_SIDE} × {MAX_START_SIDE}"
            raise PatternError(
                f"the pattern, {box.width:,} × {box.height:,}, is past the limit of {limit}; select a part"
            )

    def rows_to_catalogue(self, outcome: "Answer") -> "list[Row]":
        return [row for row in outcome.rows() if row.apgcode]

    def report(self, outcome: "Answer") -> "Report":
        from lifelab.searches.results import Report

        answer = cast("HasslerAnswer", outcome)
        listed = answer.near_misses if self.near_misses else answer.solutions
        pattern = listed[0].pattern if listed else None
        return Report([each.record for each in listed], self._lines(answer), answer.summary, pattern)

    def _lines(self, answer: "HasslerAnswer") -> Iterator[str]:
        """The near misses come first, so that a terminal leaves the oscillators in view."""
        for each in answer.near_misses:
            yield f"{each.title} · {each.subtitle} · {rle_body(each.rle)}"
        if self.near_misses:
            return
        if answer.near_misses and answer.solutions:
            yield ""
        for solution in answer.solutions:
            row = answer.row_for([solution])
            yield f"{row.title} · {row.subtitle} · {rle_body(solution.rle)}"
