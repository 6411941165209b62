"""One attempt to get a recipe from one soup."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.signals import common_kinds, find_signals
from lifelab.analysis.words.names import in_sentence
from lifelab.catalogue.recipes import Product
from lifelab.core import LIFE, Cell, Ints, Pattern, Progress, counted
from lifelab.formats.codecs.apgcode import decode
from lifelab.formats.writer import write_text
from lifelab.searches.syntheses.recipes.finding import recipe_for
from lifelab.searches.syntheses.recipes.joining import StepToJoin, join
from lifelab.searches.syntheses.recipes.recipe import Recipe, StepSource
from lifelab.searches.syntheses.recipes.schedule import StepFails
from lifelab.searches.syntheses.workbench.cleanup.clearing import without_objects, without_ships
from lifelab.searches.syntheses.workbench.cleanup.timing import Timetable
from lifelab.searches.syntheses.workbench.from_soup.ancestry import Ancestry
from lifelab.searches.syntheses.workbench.from_soup.assembly import AssemblyStage, Substitutes, assemblies
from lifelab.searches.syntheses.workbench.from_soup.birth import Birth
from lifelab.searches.syntheses.workbench.from_soup.cuts import Cut, Cuts
from lifelab.searches.syntheses.workbench.from_soup.findings import (
    Attempt,
    FoundIngredient,
    FoundStep,
    IsolatedReaction,
    Obstacle,
    Supply,
)
from lifelab.searches.syntheses.workbench.from_soup.ingredients import Ingredient
from lifelab.searches.syntheses.workbench.from_soup.taming import AssemblyRun, Tamer

# The soup's history is followed back at most this far from the goal.
_DEPTH_GENERATIONS = 120
# Once there is a recipe, a cheaper one is sought for so many more searches of a block.
_SEARCHES_AFTER_FIRST_RECIPE = 40
_CLEANUP_WIDTH = 3


class AttemptLimits(NamedTuple):
    """How hard an attempt tries."""

    # The blocks of the index that it uses, and how often it searches one before it gives up.
    block_count: int
    searches: int
    # A reaction must have made the object this many generations after the soup did.
    wait: int


class Source(NamedTuple):
    """A soup that makes the object. `origin` is where the corner of its box lies."""

    name: str
    birth: Birth
    origin: Cell


def attempt(apgcode: str, shard: tuple[Source, AttemptLimits], progress: Progress) -> Attempt:
    return _Attempter(apgcode, *shard, progress).best()


class _Attempter:
    def __init__(self, apgcode: str, source: Source, limits: AttemptLimits, progress: Progress) -> None:
        self._apgcode = apgcode
        self._source = source
        self._limits = limits
        self._progress = progress
        self._substitutes = Substitutes(limits.block_count, progress)
        # The recipes of objects and of constellations, by their cells.
        self._recipes: dict[Pattern, Recipe] = {}
        birth = source.birth
        goal = birth.goal(limits.wait)
        ancestry = Ancestry(Pattern(birth.soup), birth.corner, goal, _DEPTH_GENERATIONS, progress)
        self._cuts = Cuts(ancestry, goal, birth.generation, self._has_recipe)

    def best(self) -> Attempt:
        """The cheapest recipe; or else the reaction that came nearest to one, and of those the easiest."""
        best: Attempt | None = None
        limit = self._limits.searches
        while (self._substitutes.blocks_searched < limit or not best) and (cut := self._cuts.pop()):
            tried = self._try(cut)
            if tried.steps:
                limit = min(limit, self._substitutes.blocks_searched + _SEARCHES_AFTER_FIRST_RECIPE)
            # A missing ingredient is pointed out within its reaction, so it must be of the same generation.
            can_be_shown = not (tried.reaction.missing and cut.is_retraced)
            if can_be_shown and tried.is_better_than(best):
                best = tried
        assert best
        return best

    def _try(self, cut: Cut) -> Attempt:
        stage = AssemblyStage.of(cut.built, cut.active)
        substitutes = {each: self._substitutes.for_ingredient(each, stage) for each in cut.active}
        if missing := [each for each in cut.active if not len(substitutes[each].costs)]:
            self._cuts.retrace(cut, missing)
            return self._described(cut, Obstacle.MISSING_INGREDIENT, missing)
        fleets = assemblies(stage, substitutes, self._progress)
        if not len(fleets.costs):
            return self._described(cut, Obstacle.COLLISIONS_CLASH)
        building = self._recipe_for(Pattern(stage.standing.at(0))).steps if cut.built else ()
        if cut.built and not building:
            self._cuts.make_in_time(cut)
            return self._described(cut, Obstacle.NO_ROOM_TO_BUILD)
        tamer = Tamer(stage, self._source.birth.product_in_window, self._apgcode, self._progress)
        if not (run := tamer.best_run(fleets)):
            return self._described(cut, Obstacle.PRODUCT_DESTROYED)
        first_steps = [StepToJoin(step.pattern, step.cost, step.source) for step in building]
        if not (steps := self._confirmed(first_steps, tamer.tamed(run))):
            return self._described(cut, Obstacle.NO_CLEANUP)
        return Attempt(self._source.name, self._described(cut, None).reaction, steps)

    def _has_recipe(self, apgcode: str) -> bool:
        """The object's own recipe does not count, since the soup is to give one."""
        return apgcode != self._apgcode and bool(self._recipe_for(Pattern(decode(apgcode))).steps)

    def _recipe_for(self, objects: Pattern) -> Recipe:
        if objects not in self._recipes:
            product = Product.of(objects, self._progress, may_be_scattered=True)
            self._recipes[objects] = recipe_for(product, self._progress)
        return self._recipes[objects]

    def _confirmed(self, first_steps: list[StepToJoin], run: AssemblyRun) -> tuple[FoundStep, ...]:
        """Those steps, the run and its clean-up, if the engine confirms them as one recipe."""
        if not (last_steps := _reaction_and_cleanup(run, self._progress)):
            return ()
        try:
            recipe = join([*first_steps, *last_steps], None, "", self._progress)
        except StepFails:
            return ()
        return tuple(FoundStep(step.rle, step.cost, step.source) for step in recipe.steps)

    def _described(self, cut: Cut, obstacle: Obstacle | None, missing: Sequence[Ingredient] = ()) -> Attempt:
        supplies = dict.fromkeys(cut.built, Supply.BUILT) | dict.fromkeys(cut.active, Supply.COLLISION)
        supplies |= dict.fromkeys(missing, Supply.MISSING)
        ingredients = []
        for ingredient, supply in supplies.items():
            piece = ingredient.piece
            name = _name_of(piece.cells, ingredient.apgcode)
            ingredients.append(FoundIngredient(name, self._rle_of(piece.cells), piece.generation, supply))
        rle = self._rle_of(np.concatenate([piece.cells for piece in cut.reaction]))
        reaction = IsolatedReaction(rle, cut.reaction[0].generation, tuple(ingredients), obstacle)
        return Attempt(self._source.name, reaction)

    def _rle_of(self, cells: Ints) -> str:
        """Cells of the window, where they lie in the soup."""
        return write_text(Pattern(cells + np.array(self._source.birth.corner)).shift(*self._source.origin))


def _reaction_and_cleanup(run: AssemblyRun, progress: Progress) -> list[StepToJoin]:
    """A step must leave things that keep together. So the reaction's also stops the ships that it sends away."""
    alone = Timetable.of(run.cells, run.scene, run.ash.end, progress)
    if not (stopped := without_ships(alone, run.product, progress)):
        return []
    if run.product.ships or run.product.holds(stopped.scene):
        cleared = without_objects(stopped, run.product, _CLEANUP_WIDTH, progress)
        return [_step_of(cleared, len(run.gliders))] if cleared else []
    debris = Timetable.of(stopped.scene.at(0), stopped.scene, 0, progress)
    cleared = without_objects(debris, run.product, _CLEANUP_WIDTH, progress)
    return [_step_of(stopped, len(run.gliders)), _step_of(cleared, 0)] if cleared else []


def _step_of(timetable: Timetable, own_gliders: int) -> StepToJoin:
    return StepToJoin(Pattern(timetable.all_cells), own_gliders + len(timetable.gliders), StepSource.SEARCH)


def _name_of(cells: Ints, apgcode: str | None) -> str:
    """As it stands in a sentence, without an article."""
    if apgcode:
        return in_sentence(name_of(apgcode, LIFE) or apgcode)
    signals, are_in_signals = find_signals(cells, common_kinds(LIFE))
    if len(signals) == 1 and are_in_signals.all():
        return in_sentence(signals[0].kind.name)
    return f"active region of {counted(len(cells), 'cell')}"
