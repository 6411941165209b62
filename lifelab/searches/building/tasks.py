"""The declarations of building an oscillator and a gun."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

from lifelab.core import Grid, Pattern, PatternError, Rule
from lifelab.engines.kernels.modules import ENGINE_KERNELS
from lifelab.searches.deadline import Deadline
from lifelab.searches.parameters import Count, Seconds
from lifelab.searches.specification import BoardInput
from lifelab.searches.task import EMPTY, OneShardTask

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer

MAX_PERIOD = 1_000_000
_PERIOD = Count("Period", f"In generations, up to {MAX_PERIOD:,}.", suggestion=120)


@dataclass(frozen=True)
class _Build(OneShardTask):
    verb = "Build"
    extra_keys = ("bounds", "parts")
    builds_from_parts = True
    starts_by_typing = True
    kernels = ENGINE_KERNELS

    period: Annotated[int, _PERIOD]
    _: KW_ONLY
    # It takes only the rule from the board.
    pattern: Pattern = EMPTY
    seconds: Seconds = 120

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.period <= MAX_PERIOD:
            raise PatternError(f"the period must be from 1 to {MAX_PERIOD:,}, not {self.period:,}")

    @property
    def subject(self) -> str:
        return f"period {self.period:,}"

    @property
    def open_plane(self) -> Rule:
        """The board's rule, without its marks and edges."""
        rule = self.pattern.rule.plain
        if rule.has_b0:
            raise PatternError(f"nothing can be built in {rule}, where empty space comes alive")
        return rule.on(Grid())

    def given_board(self, board: BoardInput) -> Self:
        return replace(self, pattern=Pattern(rule=board.pattern.rule))


@dataclass(frozen=True)
class BuildOscillator(_Build):
    """Give the smallest known oscillator of a period, or build a loop of reflectors for it."""

    name = "oscillator"
    title = "Build an oscillator"
    question = "Type a period, and get the smallest oscillator that LifeLab has or can build."
    menu_title = "Build an Oscillator"
    words = "make a loop, any period"
    blurb = "Of any period, from the library or from reflectors."
    picture = ("++..++", "+....+", "......", "......", "+....+", "++..++")

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.building.answers import oscillator_answer

        yield oscillator_answer(self.period, self.open_plane, self.alternatives, deadline)


@dataclass(frozen=True)
class BuildGun(_Build):
    """Build a glider gun of a period, with one output."""

    name = "gun"
    title = "Build a gun"
    question = "Type a period, and get a gun that sends out one glider in that time."
    menu_title = "Build a Gun"
    words = "make a glider gun, any period"
    blurb = "One glider in every period that you give."
    picture = ("++.......", "++..++...", "....++...", ".......+.", "........+", "......+++")

    def answers(self, deadline: Deadline) -> Iterator["Answer"]:
        from lifelab.searches.building.answers import gun_answer

        yield gun_answer(self.period, self.open_plane, self.alternatives, deadline)
