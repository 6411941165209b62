"""The experiments, each a dataclass of parameters. Their commands' options and their pages' forms are built from these.

An experiment imports its work only when it runs, so that a command starts quickly.
"""

from collections import deque
from collections.abc import Callable, Collection, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar, get_args, get_origin

from lifelab.catalogue.sources import read_source
from lifelab.core import Pattern, Progress, parse_rule
from lifelab.core.limits import MAX_GLIDERS, MAX_SAMPLE, MAX_STILL_LIFE_CELLS, MAX_WORKERS
from lifelab.engines.warmup import prepare_kernels
from lifelab.lab.soups.generator import SYMMETRIES, Soups, fresh_seed

if TYPE_CHECKING:
    from lifelab.lab.collisions.outcomes import Collisions
    from lifelab.lab.results import Results
    from lifelab.lab.soups.census import Census
    from lifelab.lab.soups.search_results import SearchResults
    from lifelab.lab.still_lifes import StillLifes

Outcome = TypeVar("Outcome", bound="Results")
COLLISION_KERNELS = "lifelab.engines.kernels.soup_kernels", "lifelab.engines.kernels.collision_kernels"
SWEEP_SELECTION, MAKE_NAMED = "Glider and selection", "Search for a product"


class Parameter(NamedTuple):
    """How a field of an experiment is asked for."""

    label: str
    help: str
    # N stands for a whole number; all else is text.
    metavar: str = "N"
    # What a form shows at first, where that is not the field's default.
    suggestion: Any = None
    # A whole number's range in a form. One with no range is a count of any size, such as 1e6.
    span: range | None = None
    # Whether a number past the span is a mistake of usage; if not, the run refuses it and says why.
    is_strict: bool = False
    choices: Collection[str] = ()


@dataclass(frozen=True)
class Experiment(Generic[Outcome]):
    """An experiment's parameters. A subclass adds a field for each, annotated with its `Parameter`."""

    # What the results are tagged with in the catalogue.
    tag: ClassVar[str]
    question: ClassVar[str]
    # The headings of the table of results; none for a gallery.
    headings: ClassVar[tuple[str, ...]] = ()
    # The ways to set it up, if there are several, each with the fields that it uses.
    modes: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {
            each.name: hints[1]
            for each in fields(cls)
            if get_origin(each.type) is Annotated and (hints := get_args(each.type))
        }

    def run(self, progress: Progress) -> Generator[Outcome, None, None]:
        """Yield the results so far, again and again. The last are complete."""
        raise NotImplementedError

    def outcome(self, progress: Progress | None = None) -> Outcome:
        """Run it to its end."""
        with closing(self.run(progress or Progress())) as results:
            return deque(results, maxlen=1)[0]


# fmt: off
@dataclass(frozen=True)
class SoupSearch(Experiment["SearchResults"]):
    soups: Annotated[int, Parameter("Soups", "How many, such as 10000 or 1e6.", suggestion="100,000")]
    seed: Annotated[str | None, Parameter("Seed", "The same seed gives the same soups. Random unless given.",
                                          "ROOT")] = None
    symmetry: Annotated[str, Parameter("Symmetry", "The symmetry of each soup.", choices=SYMMETRIES)] = "C1"
    rule: Annotated[str, Parameter("Rule", "The rule that the soups run in.", "R")] = "B3/S23"
    workers: Annotated[int | None, Parameter("Workers", "How many cores to use. Every core unless given.",
                                             span=range(1, MAX_WORKERS + 1), is_strict=True)] = None
    scheduler: Annotated[str, Parameter("Scheduler", "Run on this Dask cluster instead.", "ADDRESS")] = ""
    # The census of fewer of the same soups, to go on from.
    earlier: "Census | None" = None
    tag, headings = "soup", ("Object", "Count", "Expected")
    question = "Run random soups, and see what they leave behind."

    @property
    def source(self) -> Soups:
        return Soups(fresh_seed() if self.seed is None else self.seed, self.symmetry, parse_rule(self.rule))

    def run(self, progress: Progress) -> Generator["SearchResults", None, None]:
        from lifelab.lab.soups.search import Search

        return Search(self.source, self.soups, self.workers, self.scheduler.strip()).run(progress, self.earlier)


@dataclass(frozen=True)
class Collide(Experiment["Collisions"]):
    gliders: Annotated[int | None, Parameter("Gliders", "2 lists every collision; 3 to 12 gives a sample.",
                                             span=range(3, MAX_GLIDERS + 1))] = None
    target: Annotated[str | None, Parameter("Target", "Sweep one glider against this.", "PATTERN", "block")] = None
    count: Annotated[int, Parameter("Sample", "The size of a sample.", span=range(1, MAX_SAMPLE + 1),
                                    is_strict=True)] = 200
    seed: Annotated[str, Parameter("Seed", "The same seed gives the same sample.", "TEXT")] = "lifelab"
    make: Annotated[str | None, Parameter("Product", "Search for collisions that make just this.", "PATTERN",
                                          "paperclip")] = None
    tries: Annotated[int, Parameter("Tries", "How many collisions a search tries, such as 1e6.",
                                    suggestion="1,000,000")] = 1_000_000
    # Gives the target as cells. A form fills it with what is selected on the board.
    selection: Callable[[], Pattern] | None = None
    # The same for what is to be made.
    product: Callable[[], Pattern] | None = None
    tag, headings = "collision", ("Result", "Settles")
    question = "Crash gliders into each other, and see what they make."
    modes: ClassVar = {"Two gliders": (), SWEEP_SELECTION: ("selection",), "Glider and object": ("target",),
                       "More gliders, sampled": ("gliders", "count", "seed"),
                       MAKE_NAMED: ("make", "gliders", "tries", "seed"),
                       "Search for the selection": ("product", "gliders", "tries", "seed")}

    def run(self, progress: Progress) -> Generator["Collisions", None, None]:
        prepare_kernels(progress, *COLLISION_KERNELS)
        from lifelab.lab.collisions.outcomes import collide_gliders
        from lifelab.lab.collisions.recipe_search import search_recipes
        from lifelab.lab.collisions.sweep import sweep

        if self.make is not None or self.product:
            wanted = self.product() if self.product else read_source((self.make or "").strip())[0].pattern
            return search_recipes(wanted, self.gliders or 3, self.tries, self.seed, progress)
        if self.target is not None:
            return sweep(read_source(self.target.strip())[0].pattern, progress)
        if self.selection is not None:
            return sweep(self.selection(), progress)
        return collide_gliders(self.gliders or 2, self.count, self.seed, progress)


@dataclass(frozen=True)
class StillLifeList(Experiment["StillLifes"]):
    cells: Annotated[int, Parameter("Cells", "How many cells, up to 22. Each one more takes 2.5 times as long.",
                                    suggestion=10, span=range(1, MAX_STILL_LIFE_CELLS + 1))]
    tag, question = "still life", "List every still life of Life that has this many cells."

    def run(self, progress: Progress) -> Generator["StillLifes", None, None]:
        from lifelab.lab.still_lifes import enumerate_still_lifes

        return enumerate_still_lifes(self.cells, progress)
