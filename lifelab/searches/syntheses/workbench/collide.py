"""The declaration of the experiments with colliding gliders."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Any

from lifelab.core import Pattern, Progress, counted
from lifelab.core.limits import MAX_GLIDERS, MAX_SAMPLE
from lifelab.engines.warmup import prepare_kernels
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.parameters import Count, InForm, Number, OnePattern, Text, pattern_of
from lifelab.searches.specification import Mode, Search, UsageError

if TYPE_CHECKING:
    from lifelab.searches.collisions.results import Collisions
    from lifelab.searches.plan import Plan
    from lifelab.searches.results import Report, Row

_USUAL_GLIDERS = 2
# The few collisions of two gliders need no search.
_USUAL_GLIDERS_FOR_PRODUCT = 3

_GLIDERS = Number(
    "Gliders",
    f"2 lists every collision, and so does 1 with a target. More, up to {MAX_GLIDERS}, give a sample.",
    range(2, MAX_GLIDERS + 1),
    suggestion=3,
)
_TARGET = OnePattern("Target", "Send the gliders at this.", suggestion="block")
_COUNT = Number("Sample", "The size of a sample.", range(1, MAX_SAMPLE + 1), is_strict=True)
_SEED = Text("Seed", "The same seed gives the same sample.")
_MAKE = OnePattern("Product", "Search for collisions that make just this.", suggestion="paperclip")
_TRIES = Count("Tries", "How many collisions a search tries, such as 1e6.", suggestion="1,000,000")
_PRODUCT = Text("Only", "Only those that make this, such as pond.", metavar="NAME", in_form=InForm.NEVER)


def _name_of(pattern: Pattern | str) -> str:
    if isinstance(pattern, str):
        return pattern
    return pattern.name or counted(pattern.population, "cell")


@dataclass(frozen=True)
class Collide(Search["Collisions"]):
    """Collide gliders with each other or with a target; or find collisions that make a thing."""

    name = "collisions"
    title = "Collisions"
    question = "Crash gliders into each other, and see what they make."
    blurb = "See what gliders make when they meet."
    picture = (".o.....", "..o....", "ooo....", ".......", "....ooo", "....o..", ".....o.")
    tag = "collision"
    menu_title = "Glider Collisions"
    words = "collide, crash gliders"
    key = "F8"
    headings = ("Result", "Settles")
    filter_hint = "Which make a pond?"
    modes = (
        Mode("Two gliders"),
        Mode(
            "Glider and selection",
            selection_as="target",
            selection_noun="target",
            name="sweep",
            menu_title="Sweep a Glider at the Selection",
            key="Shift+F8",
        ),
        Mode("Glider and object", ("target",)),
        Mode("More gliders, sampled", ("gliders", "count", "seed")),
        Mode("Search for a product", ("make", "gliders", "tries", "seed")),
        Mode("Search for the selection", ("gliders", "tries", "seed"), selection_as="make", selection_noun="product"),
        Mode(
            "Gliders and selection",
            ("gliders", "count", "seed"),
            selection_as="target",
            selection_noun="target",
            name="salvo",
            menu_title="Send Several Gliders at the Selection",
        ),
        Mode("Gliders and object", ("target", "gliders", "count", "seed")),
        Mode(
            "Turn the selection into a product",
            ("make", "gliders", "tries", "seed"),
            selection_as="target",
            selection_noun="target",
        ),
        Mode("Turn an object into a product", ("target", "make", "gliders", "tries", "seed")),
    )

    gliders: Annotated[int | None, _GLIDERS] = None
    target: Annotated[Pattern | str | None, _TARGET] = None
    _: KW_ONLY
    count: Annotated[int, _COUNT] = 200
    seed: Annotated[str, _SEED] = "lifelab"
    make: Annotated[Pattern | str | None, _MAKE] = None
    tries: Annotated[int, _TRIES] = 1_000_000
    product: Annotated[str, _PRODUCT] = ""

    def __post_init__(self) -> None:
        if self.target is None and self.gliders == 1:
            raise UsageError("one glider needs a target")

    @property
    def _glider_count(self) -> int:
        if self.gliders is not None:
            return self.gliders
        if self.target is None:
            return _USUAL_GLIDERS if self.make is None else _USUAL_GLIDERS_FOR_PRODUCT
        return 1 if self.make is None else _USUAL_GLIDERS

    @property
    def subject(self) -> str:
        gliders = "a glider" if self._glider_count == 1 else counted(self._glider_count, "glider")
        if self.make is None:
            return gliders if self.target is None else f"{gliders} and {_name_of(self.target)}"
        making = f"making {_name_of(self.make)}"
        return making if self.target is None else f"{making} from {_name_of(self.target)}"

    def plan(self, progress: Progress) -> "Plan[Any, Any, Any, Collisions]":
        # The shards themselves are made with kernels.
        prepare_kernels(progress, *COLLISION_KERNELS)
        from lifelab.searches.collisions.salvo import SalvoPlan, Wanted
        from lifelab.searches.collisions.sample import SamplePlan
        from lifelab.searches.collisions.sweep import SweepPlan
        from lifelab.searches.syntheses.workbench.product_search import RecipePlan

        gliders = self._glider_count
        if self.target is None and self.make is None:
            return SamplePlan(gliders, self.count, self.seed, progress)
        if self.target is None:
            assert self.make is not None
            return RecipePlan(pattern_of(self.make), gliders, self.tries, self.seed, progress)
        if self.make is None and gliders == 1:
            return SweepPlan(pattern_of(self.target), progress)
        wanted = None if self.make is None else Wanted(pattern_of(self.make), self.tries)
        return SalvoPlan(pattern_of(self.target), gliders, self.count, wanted, self.seed, progress)

    def rows(self, outcome: "Collisions") -> "list[Row]":
        return outcome.rows(self.product)

    def report(self, outcome: "Collisions") -> "Report":
        return outcome.report(self.product)
