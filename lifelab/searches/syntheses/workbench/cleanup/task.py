"""The declaration of the clean-up."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

from lifelab.core import LIFE, Pattern, Progress, Rect
from lifelab.engines.warmup import prepare_kernels
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.parameters import InForm, OnePattern, Seconds
from lifelab.searches.specification import BoardInput, ChosenCells
from lifelab.searches.task import EMPTY, Task

if TYPE_CHECKING:
    from lifelab.searches.syntheses.workbench.cleanup.plan import CleanupPlan

_KEEP = OnePattern("Keep", "What is to stay: in its own place, or else wherever it is found.", in_form=InForm.NEVER)


@dataclass(frozen=True)
class Cleanup(Task):
    """Find few gliders that remove all that a pattern leaves, but for what is to be kept."""

    name = "cleanup"
    title = "Clean up"
    question = "Get gliders that remove everything on the board but the selection."
    menu_title = "Clean Up All Else"
    words = "cleanup, remove debris, delete junk, clear ash with gliders"
    blurb = "Send gliders that remove all but the selection."
    picture = (".+......", "..+.....", "+++...o.", ".....o.o", "..oo.oo.", "..oo....")
    starts_from_menu = True
    extra_keys = ("cost", "generations")

    _: KW_ONLY
    keep: Annotated[Pattern | None, _KEEP] = None
    seconds: Seconds = 60

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        is_open_life = chosen.rule.steps_like(LIFE) and not chosen.rule.grid.is_bounded
        return super().fits(chosen) and is_open_life and chosen.period is not None

    @property
    def focus(self) -> Rect | None:
        return self.pattern.bounds

    def given_board(self, board: BoardInput) -> Self:
        return replace(self, pattern=board.pattern, keep=board.pattern.inside(board.area) if board.area else None)

    def plan(self, progress: Progress) -> "CleanupPlan":
        prepare_kernels(progress, *COLLISION_KERNELS)
        from lifelab.searches.syntheses.workbench.cleanup.plan import CleanupPlan

        return CleanupPlan(self.pattern, self.keep or EMPTY, self.seconds, progress)
