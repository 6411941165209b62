"""The declaration of the search for spaceships."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

from lifelab.analysis.budget import Budget
from lifelab.core import Pattern
from lifelab.searches.parameters import Choice, Number, Seconds, Text
from lifelab.searches.ships.options import MAX_SHIP_WIDTH, SHIP_SYMMETRIES
from lifelab.searches.specification import BoardInput
from lifelab.searches.task import EMPTY, OneShardTask

if TYPE_CHECKING:
    from lifelab.searches.answer import Answer

_SPEED = Text("Speed", "An orthogonal speed, such as c/4 or 2c/5.", metavar="SPEED", suggestion="c/4")
_WIDTH = Number("Width", "In cells; of a symmetric ship, that of one half.", range(1, MAX_SHIP_WIDTH + 1), suggestion=7)
_SYMMETRY = Choice(
    "Symmetry",
    "Odd shares the middle column, even mirrors it, and gutter leaves an empty one.",
    SHIP_SYMMETRIES,
    suggestion="odd",
)


@dataclass(frozen=True)
class Ships(OneShardTask):
    """Search for an orthogonal spaceship, row by row."""

    name = "ships"
    title = "Find a spaceship"
    question = "Build a spaceship row by row, in the board's rule."
    menu_title = "Find a Spaceship"
    kernels = ("lifelab.engines.kernels.ship_kernels",)

    speed: Annotated[str, _SPEED]
    width: Annotated[int, _WIDTH]
    symmetry: Annotated[str, _SYMMETRY] = "none"
    _: KW_ONLY
    # It takes only the rule from the board.
    pattern: Pattern = EMPTY
    seconds: Seconds = 120

    def given_board(self, board: BoardInput) -> Self:
        return replace(self, pattern=Pattern(rule=board.pattern.rule))

    def answers(self, budget: Budget) -> Iterator["Answer"]:
        from lifelab.searches.ships.search import ships

        return ships(self.pattern.rule, self.speed, self.width, self.symmetry, budget)
