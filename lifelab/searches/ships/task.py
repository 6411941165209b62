"""The declaration of the search for spaceships."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

from lifelab.core import Pattern, Progress
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import prepare_kernels
from lifelab.searches.parameters import Choice, Number, Seconds, Text
from lifelab.searches.ships.options import MAX_SHIP_WIDTH, SHIP_SYMMETRIES
from lifelab.searches.specification import BoardInput
from lifelab.searches.task import EMPTY, Task

if TYPE_CHECKING:
    from lifelab.searches.ships.plan import ShipPlan

_SPEED = Text("Speed", "An orthogonal speed, such as c/4 or 2c/5.", metavar="SPEED", suggestion="c/4")
_WIDTH = Number("Width", "In cells; of a symmetric ship, that of one half.", range(1, MAX_SHIP_WIDTH + 1), suggestion=7)
_SYMMETRY = Choice(
    "Symmetry",
    "Odd shares the middle column, even mirrors it, and gutter leaves an empty one.",
    SHIP_SYMMETRIES,
    suggestion="odd",
)


@dataclass(frozen=True)
class Ships(Task):
    """Search for an orthogonal spaceship, row by row."""

    name = "ships"
    title = "Find a spaceship"
    question = "Build a spaceship row by row, in the board's rule."
    menu_title = "Find a Spaceship"
    words = "ship search"
    blurb = "Build one of the speed that you give, row by row."
    picture = (".+..+", "+....", "+...+", "++++.")

    speed: Annotated[str, _SPEED]
    width: Annotated[int, _WIDTH]
    symmetry: Annotated[str, _SYMMETRY] = "none"
    _: KW_ONLY
    # It takes only the rule from the board.
    pattern: Pattern = EMPTY
    seconds: Seconds = 120

    @property
    def subject(self) -> str:
        words = [self.speed, f"width {self.width}"]
        if self.symmetry != "none":
            words.append(self.symmetry)
        if not self.pattern.rule.is_life:
            words.append(self.pattern.rule.name or str(self.pattern.rule))
        return ", ".join(words)

    def given_board(self, board: BoardInput) -> Self:
        return replace(self, pattern=Pattern(rule=board.pattern.rule))

    def plan(self, progress: Progress) -> "ShipPlan":
        from lifelab.searches.ships.courses import wanted_ship

        wanted = wanted_ship(self.pattern.rule, self.speed, self.width, self.symmetry)
        # The fold needs the kernels too, even if the shards go to a cluster. Importing the plan would compile them.
        prepare_kernels(progress, Kernels.SHIPS)
        from lifelab.searches.ships.plan import ShipPlan

        return ShipPlan(wanted, self.seconds, progress)
