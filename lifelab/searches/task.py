"""Design tasks: the searches that work on the user's board, and end as found, none or unknown."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

from lifelab.core import Area, Pattern, PatternError, Progress, QuadTree, Rect, Rule, Surface, counted
from lifelab.core.cells.board import BOUNDARY, MARKED_DEAD
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.codecs.rle import rle_body
from lifelab.searches.deadline import Deadline, OutOfTime
from lifelab.searches.parameters import BoardPattern, InForm, RuleText, Seconds
from lifelab.searches.specification import BoardInput, OnPlanned, Output, Page, Search

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer
    from lifelab.searches.results import Report

EMPTY = Pattern()
_PATTERN = BoardPattern("Pattern", "A file, - for standard input, a library name or an apgcode.", in_form=InForm.NEVER)
_RULE = RuleText("Rule", "Search under this rule.", metavar="R", in_form=InForm.NEVER)
# Answers keep clear of the cells this near the selection. No margin or box reaches further.
_SURROUNDINGS_CELLS = 110
# The window offers this many answers to choose from.
_ALTERNATIVES = 12


@dataclass(frozen=True)
class Task(Search["Answer"]):
    """The window gives a task the `pattern`, and the live cells round that."""

    tag = "design"
    verb = "Search"
    page = Page.ANSWER
    outputs = Output.PATTERN | Output.CATALOGUE
    # The attributes of its answer that its command prints besides the usual ones.
    extra_keys: ClassVar[tuple[str, ...]] = ()

    pattern: Annotated[Pattern, _PATTERN] = EMPTY
    _: KW_ONLY
    # Once the task is made, this is the rule of its `pattern`.
    rule: Annotated[Rule | str | None, _RULE] = None
    seconds: Seconds = 10
    surroundings: QuadTree | None = None
    alternatives: int = _ALTERNATIVES

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise PatternError(f"a search needs more than 0 seconds, not {self.seconds}")
        if self.rule is not None:
            object.__setattr__(self, "pattern", self.pattern.with_rule(self.rule))
            object.__setattr__(self, "rule", None)

    @property
    def time_limit(self) -> float:
        return self.seconds

    def is_cut_short(self, outcome: "Answer") -> bool:
        return outcome.is_cut_short

    def with_time_limit(self, seconds: float) -> Self:
        return replace(self, seconds=seconds)

    @property
    def subject(self) -> str:
        if not self.pattern.population:
            return ""
        return self.pattern.name or counted(self.pattern.population, "cell")

    @property
    def has_place(self) -> bool:
        """Whether its answers belong where its pattern is. If not, they are new things to be put anywhere."""
        return bool(self.pattern.alive)

    @property
    def focus(self) -> Rect | None:
        """What should be in view together with the cells that an answer adds."""
        return None

    def given_board(self, board: BoardInput) -> Self:
        if not board.area:
            return replace(self, pattern=board.pattern)
        outside = round_about(board.pattern, board.area)
        inside = _with_obstacles(board.pattern.inside(board.area), outside)
        return replace(self, pattern=inside, surroundings=outside.alive)

    def for_command(self) -> Self:
        return replace(self, alternatives=1)

    def report(self, outcome: "Answer") -> "Report":
        from lifelab.searches.results import Report

        record = outcome.as_dict() | {key: getattr(outcome, key) for key in self.extra_keys}
        lines = [outcome.summary]
        if outcome.standings and (words := outcome.row_for(outcome.solutions[:1]).standing_in_words):
            lines.append(f"  {'Known?':<14}{words}")
        if outcome.rle:
            lines.append(f"  {'RLE':<14}{rle_body(outcome.rle)}")
        return Report([record], lines, pattern=outcome.pattern)

    def for_scripts(self, outcome: "Answer") -> "Answer":
        return outcome


@dataclass(frozen=True)
class OneShardTask(Task):
    """A task that cannot be split, as when a solver holds its state. So it uses one core, and keeps no checkpoint."""

    kernels: ClassVar[Sequence[str]] = ()
    # Whether its solutions are objects, of which a user will ask whether they are known.
    finds_objects: ClassVar[bool] = False

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        """Yield ever better answers. It may raise OutOfTime, and the last then stands."""
        raise NotImplementedError

    def run(self, progress: Progress, planned: OnPlanned | None = None) -> Generator["Answer", None, None]:
        last = None
        for last in self._run_anywhere(progress):
            yield last
        if self.finds_objects and last and last.solutions:
            yield last.with_standings(progress)

    def _run_anywhere(self, progress: Progress) -> Iterator["Answer"]:
        if scheduler := self.scheduler.strip():
            from lifelab.searches.runner import run_one_on_cluster

            yield run_one_on_cluster(type(self).run_to_end, replace(self, scheduler=""), scheduler, progress)
        else:
            yield from self._run_here(progress)

    def _run_here(self, progress: Progress) -> Iterator["Answer"]:
        from lifelab.searches.answer import UNKNOWN, out_of_time

        if self.kernels:
            prepare_kernels(progress, *self.kernels)
        last = None
        try:
            for last in self.answers(Deadline(self.time_limit, progress)):
                yield last
        except OutOfTime:
            if last and last.status != UNKNOWN:
                yield replace(last, is_cut_short=True)
            else:
                yield out_of_time(self.seconds, last.partial if last else None)

    @property
    def how_to_resume(self) -> str:
        return ""


def round_about(board: Pattern, area: Area) -> Pattern:
    """The part of the board that lies outside an area, and near enough to matter."""
    # Across a joined edge, any part of the board may be near.
    is_joined = board.rule.grid.surface is not Surface.PLANE
    near = board if is_joined else board.inside(area.box.grown(_SURROUNDINGS_CELLS))
    return near.with_cells(near.board.outside(area))


def _with_obstacles(inside: Pattern, outside: Pattern) -> Pattern:
    """The selection, with the boundary cells and marked dead cells round it, which a margin can reach."""
    if not outside.board.has_marks:
        return inside
    board = inside.board
    for state in BOUNDARY, MARKED_DEAD:
        board = board.repainted(outside.board.cells_in(state), state)
    return inside.with_cells(board)
