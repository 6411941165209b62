"""The declaration of the search for a route."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

from lifelab.core import Area, Pattern, PatternError, Rect
from lifelab.engines.kernels.modules import ENGINE_KERNELS
from lifelab.searches.deadline import Deadline
from lifelab.searches.parameters import BoardPattern, Count, Flag, InForm, Seconds, TargetPattern
from lifelab.searches.specification import BoardInput, ChosenCells, Output
from lifelab.searches.task import EMPTY, OneShardTask

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer

MAX_GENERATIONS = 10_000_000
_START = BoardPattern("Start", "One signal, and any obstacles.", metavar="START", in_form=InForm.NEVER)
_GOAL = TargetPattern("Goal", "The signal as it must stand, in its place.", metavar="GOAL", in_form=InForm.NEVER)
_GENERATION = Count(
    "Generation", "When the signal must stand at its goal. Any unless given.", placeholder="Any", short_option="-g"
)
_REPEAT_TIME = Count("Repeat time", "Signals must be able to follow each other this closely.", placeholder="Any")
_PERIODIC = Flag("Periodic parts", "Also use parts that oscillate, which are smaller and quicker.")
_HERSCHEL_CELLS = 7
_NO_TARGET = "there is no target: right-click an eater or a part, or take a glider in hand and pin it where it must be"


@dataclass(frozen=True)
class RouteTask(OneShardTask):
    """Find the parts that bring a glider, a Herschel or another signal to a goal."""

    name = "route"
    title = "Route a signal"
    question = "Right-click the eater or part that the signal must reach, or pin a glider where it must go."
    verb = "Find a route"
    menu_title = "Route to the Target"
    words = "send a glider, connect, wire, track, lane, delay, Herschel track"
    blurb = "Find the parts that take it to the pinned target."
    picture = (".o....++", "..o...++", "ooo.....", "........", "......++", "......++")
    outputs = Output.PATTERN
    extra_keys = ("parts", "generation", "repeat_time")
    builds_from_parts = True
    starts_by_typing = True
    kernels = ENGINE_KERNELS

    pattern: Annotated[Pattern, _START] = EMPTY
    goal: Annotated[Pattern, _GOAL] = EMPTY
    generation: Annotated[int | None, _GENERATION] = None
    _: KW_ONLY
    repeat_time: Annotated[int | None, _REPEAT_TIME] = None
    periodic: Annotated[bool, _PERIODIC] = False
    seconds: Seconds = 120
    alternatives: int = 5
    # Where the signal is, if the board has several.
    selection: Area | None = None

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        may_be_signal = chosen.is_ship or (chosen.period is None and chosen.population == _HERSCHEL_CELLS)
        return super().fits(chosen) and (may_be_signal or chosen.has_target)

    @property
    def focus(self) -> Rect | None:
        return Rect.around([self.selection.box if self.selection else self.pattern.bounds, self.goal.bounds])

    def given_board(self, board: BoardInput) -> Self:
        if not board.target:
            raise PatternError(_NO_TARGET)
        generation = self.generation
        if generation is None and board.target.generation > board.pattern.generation:
            generation = board.target.generation
        return replace(self, pattern=board.pattern, goal=board.target, generation=generation, selection=board.area)

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.routes.answers import RouteRequest, route_answers

        wait = None if self.generation is None else self.generation - self.pattern.generation
        if wait is not None and wait < 0:
            raise PatternError(f"generation {self.generation:,} is past: the board is at {self.pattern.generation:,}")
        if wait is not None and wait > MAX_GENERATIONS:
            raise PatternError(f"a route takes at most {MAX_GENERATIONS:,} generations, not {wait:,}")
        request = RouteRequest(self.pattern, self.selection, self.goal, wait, self.repeat_time, self.periodic)
        return route_answers(request, self.alternatives, deadline)
