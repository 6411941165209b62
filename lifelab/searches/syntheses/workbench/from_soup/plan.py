"""A recipe from soups as shards: a quick attempt at each soup, and then a thorough one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from lifelab.analysis.known_patterns import rarity_of
from lifelab.analysis.objects.cycle import longer_side
from lifelab.catalogue.recipes import Product
from lifelab.core import LIFE, Pattern, PatternError, Progress, counted
from lifelab.formats.codecs.apgcode import decode
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import pattern_text
from lifelab.searches.answer import FOUND, UNKNOWN, Answer, Solution, out_of_time
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for
from lifelab.searches.syntheses.recipes.joining import StepToJoin, join
from lifelab.searches.syntheses.recipes.recipe import Recipe
from lifelab.searches.syntheses.workbench.from_soup import INGREDIENT_KERNELS
from lifelab.searches.syntheses.workbench.from_soup.answer import SoupAnswer, obstacle_in_words
from lifelab.searches.syntheses.workbench.from_soup.attempt import AttemptLimits, Source, attempt
from lifelab.searches.syntheses.workbench.from_soup.birth import birth_in
from lifelab.searches.syntheses.workbench.from_soup.findings import Attempt
from lifelab.searches.syntheses.workbench.from_soup.index import block_count
from lifelab.searches.syntheses.workbench.scene import SettledScene, check_small_life_pattern, settled

# The object lies in the middle of a window, with room round it for its reaction.
MAX_PRODUCT_SIDE_CELLS = 40


def attempt_limits() -> list[AttemptLimits]:
    """A short wait leaves the fewest ingredients, and a longer one allows for sparks that are slow to fade."""
    return [AttemptLimits(5, searches=150, wait=4), AttemptLimits(block_count(), searches=900, wait=8)]


@dataclass(frozen=True)
class Attempted:
    shards: int = 0
    best: Attempt | None = None


class SoupRecipePlan(Plan[Attempted, tuple[Source, AttemptLimits], Attempt, Answer]):
    """Every soup gets the quick attempt, since each may give a cheaper recipe. The others stop at the first recipe."""

    kernels = INGREDIENT_KERNELS

    def __init__(self, soups: Sequence[Pattern], wanted: Pattern | None, seconds: float, progress: Progress) -> None:
        for soup in soups:
            check_small_life_pattern(soup, "a recipe from a soup")
        self._product = Product.of(wanted or _rarest_object(soups[0], progress), progress)
        self._sources = _sources_of(self._product, soups, progress)
        self._shards = [(source, limits) for limits in attempt_limits() for source in self._sources]
        self._seconds = seconds
        self._recipes: dict[Attempt, Recipe] = {}
        self.work = partial(attempt, self._product.apgcode)
        identity = self._product.apgcode, list(map(tuple, attempt_limits())), *(pattern_text(soup) for soup in soups)
        self.checkpoint = checkpoint_for("soup-recipe", Attempted, *identity)

    def start(self) -> Attempted:
        return Attempted()

    def shards(self, state: Attempted) -> list[tuple[Source, AttemptLimits]]:
        return self._shards[state.shards :]

    def fold(self, state: Attempted, shard: tuple[Source, AttemptLimits], part: Attempt) -> Attempted:
        return Attempted(state.shards + 1, part if part.is_better_than(state.best) else state.best)

    def is_finished(self, state: Attempted) -> bool:
        has_recipe = bool(state.best and state.best.steps)
        return state.shards == len(self._shards) or (has_recipe and state.shards >= len(self._sources))

    def fraction(self, state: Attempted) -> float:
        if self.is_finished(state):
            return 1.0
        return state.shards / len(self._shards)

    def outcome(self, state: Attempted, status: RunStatus) -> Answer:
        best = state.best
        answer = partial(SoupAnswer, is_cut_short=status.is_out_of_time, warning=status.warning, attempt=best)
        if best and best.steps:
            recipe = self._recipe_of(best)
            assert recipe.pattern
            title = f"Recipe of {counted(best.cost, 'glider')}"
            origin = f"from the reaction in {best.soup_name}"
            solution = Solution.of(recipe.pattern, title, origin, counted(len(best.steps), "step"))
            return answer(FOUND, f"{recipe}, {origin}", [solution], recipe=recipe)
        if status.is_out_of_time:
            summary = out_of_time(self._seconds).summary
        elif self.is_finished(state):
            summary = f"No recipe found for {self._product.words}, though there may be one"
        else:
            summary = "No recipe found so far"
        return answer(UNKNOWN, f"{summary}. {obstacle_in_words(best)}" if best else summary)

    def _recipe_of(self, found: Attempt) -> Recipe:
        if found not in self._recipes:
            steps = [StepToJoin(read_stored(step.rle), step.cost, step.source) for step in found.steps]
            # The last outcome of a cancelled search is still wanted.
            self._recipes[found] = join(steps, None, self._product.words, Progress())
        return self._recipes[found]


def _rarest_object(soup: Pattern, progress: Progress) -> Pattern:
    ash, _ = settled(soup.alive.moved_to(0, 0).cells(), "the soup", progress)
    if not (codes := sorted(code for code in ash.census if not code.startswith("ov_"))):
        raise PatternError("the soup leaves no object to make")
    # What Catagolue's table lacks is rarer than all that it has.
    return Pattern(decode(max(codes, key=lambda code: rarity_of(code, LIFE) or math.inf)))


def _sources_of(product: Product, soups: Sequence[Pattern], progress: Progress) -> list[Source]:
    """Those of the soups that make it."""
    wanted = _scene_of(product, progress)
    sources = []
    for soup in soups:
        assert soup.bounds
        if birth := birth_in(soup.alive.moved_to(0, 0).cells(), wanted, progress):
            sources.append(Source(soup.name or "the soup", birth, (soup.bounds.x, soup.bounds.y)))
    if not sources:
        raise PatternError(f"the soup does not settle into an ash that has {product.words}")
    if not (sources := [source for source in sources if source.birth.generation]):
        raise PatternError(f"the soup has {product.words} from its start; go back to before that was made")
    return sources


def _scene_of(product: Product, progress: Progress) -> SettledScene:
    if not product.rule.is_life:
        raise PatternError(f"a recipe from a soup is for an object in Life, not in {product.rule}")
    if longer_side(product.pattern.bounds) > MAX_PRODUCT_SIDE_CELLS:
        raise PatternError(f"the object to make is past the limit of {MAX_PRODUCT_SIDE_CELLS} cells across")
    _, scene = settled(product.pattern.alive.moved_to(0, 0).cells(), "the object to make", progress)
    if len(scene.ships) > 1:
        raise PatternError("a recipe from a soup is for one spaceship, not for several")
    return scene
