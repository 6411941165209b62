"""Looking through random collisions for those that leave a wanted product and nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from lifelab.analysis.budget import DEFAULT_WORK, Budget
from lifelab.catalogue.addition import add_pattern
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.recipes import TAG, Product
from lifelab.catalogue.store import open_catalogue
from lifelab.core import LIFE, Ints, Pattern, PatternError, Progress, counted
from lifelab.formats.codecs.rle import write_many
from lifelab.searches.collisions import COLLISION_KERNELS
from lifelab.searches.collisions.collider import collider_for
from lifelab.searches.collisions.fleets import fleet_cells
from lifelab.searches.collisions.gliders import check_glider_count, random_fleets, without_first
from lifelab.searches.collisions.products import classify_collision, is_only
from lifelab.searches.collisions.results import MAX_FINDS, Collision, Collisions, finds_in_words
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for
from lifelab.searches.syntheses.recipes.finding import recipe_for


@dataclass(frozen=True)
class Tried:
    fleets_tried: int = 0
    finds: tuple[Collision, ...] = ()
    # What was done with the first find: its name in the catalogue, or the cost of a recipe that was known already.
    entry_name: str | None = None
    known_cost: int | None = None
    # Whether no new collisions come any more, as soon happens with few gliders.
    is_exhausted: bool = False


class RecipePlan(Plan[Tried, Ints | None, list[Collision], Collisions]):
    """The first find goes into the catalogue, unless a recipe as cheap is known. The shard None marks the end."""

    kernels = COLLISION_KERNELS
    needs_processes = True

    def __init__(self, wanted: Pattern, gliders: int, tries: int, seed: str, progress: Progress) -> None:
        check_glider_count(gliders)
        if tries < 1:
            raise PatternError("a search tries at least 1 collision")
        self._product = Product.of(wanted, progress)
        if not self._product.rule.is_life:
            raise PatternError(f"the search for recipes runs in Life, not in {self._product.rule}")
        self._gliders = gliders
        self._tries = tries
        self._seed = seed
        self._progress = progress
        self.work = partial(_finds_among, self._product)
        self.checkpoint = checkpoint_for("recipe", Tried, self._product.apgcode, gliders, tries, seed)

    def start(self) -> Tried:
        return Tried()

    def shards(self, state: Tried) -> Iterator[Ints | None]:
        left = self._tries - state.fleets_tried
        for fleets in without_first(state.fleets_tried, random_fleets(self._gliders, self._seed, self._progress)):
            yield fleets[:left]
            left -= len(fleets)
            if left <= 0:
                return
        yield None

    def fold(self, state: Tried, shard: Ints | None, part: list[Collision]) -> Tried:
        if shard is None:
            return replace(state, is_exhausted=True)
        if part and not state.finds:
            state = self._catalogued(state, part[0])
        return replace(state, fleets_tried=state.fleets_tried + len(shard), finds=(*state.finds, *part)[:MAX_FINDS])

    def _catalogued(self, state: Tried, find: Collision) -> Tried:
        known = recipe_for(self._product, self._progress)
        if known.cost is not None and known.cost <= self._gliders:
            return replace(state, known_cost=known.cost)
        origin = Origin("collision", f"({find.approach})")
        with open_catalogue() as catalogue:
            budget = Budget(DEFAULT_WORK, self._progress)
            entry = add_pattern(catalogue, Pattern(find.pattern().alive), origin, budget, tags=(TAG,)).entry
        return replace(state, entry_name=entry.name)

    def is_finished(self, state: Tried) -> bool:
        return state.is_exhausted or state.fleets_tried >= self._tries or len(state.finds) == MAX_FINDS

    def fraction(self, state: Tried) -> float:
        return state.fleets_tried / self._tries

    def outcome(self, state: Tried, status: RunStatus) -> Collisions:
        words = f"{finds_in_words(len(state.finds), state.fleets_tried)} made {self._product.words}"
        if state.known_cost is not None:
            words += f"; a recipe of {counted(state.known_cost, 'glider')} was known already"
        if state.entry_name is not None:
            words += f"; the first is in your catalogue as “{state.entry_name}”"
        return Collisions(state.finds, status.warning, words)


def _finds_among(product: Product, fleets: Ints | None, progress: Progress) -> list[Collision]:
    if fleets is None:
        return []
    collider = collider_for(LIFE)
    patterns = fleet_cells(fleets)
    finds: list[Collision] = []
    for cells, ash in zip(patterns, collider.runner.settle(patterns, progress, is_exact=False), strict=True):
        if len(finds) == MAX_FINDS or not is_only(product, ash):
            continue
        [rle] = write_many(cells[None], LIFE)
        [exact] = collider.runner.settle(cells[None], progress)
        collision = collider.described(rle, f"{fleets.shape[1]} gliders", exact or ash, progress)
        if product.is_made_by(classify_collision(collision.pattern(), progress)):
            finds.append(collision)
    return finds
