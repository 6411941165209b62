"""The search for new steps toward one still life. It ends with the first recipe that is cheaper than those known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lifelab.analysis.budget import DEFAULT_WORK, Budget
from lifelab.catalogue.addition import add_pattern
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.recipes import TAG, Product
from lifelab.catalogue.store import catalogue_if_usable, open_catalogue
from lifelab.core import Mask, Progress, counted
from lifelab.engines.kernels.steps.loading import keys_of
from lifelab.searches.answer import FOUND, UNKNOWN, Answer, Solution, seconds_in_words
from lifelab.searches.plan import RunStatus, checkpoint_for
from lifelab.searches.syntheses.recipes.catalogued_steps import catalogued_steps
from lifelab.searches.syntheses.recipes.finding import recipe_for
from lifelab.searches.syntheses.recipes.recipe import Recipe
from lifelab.searches.syntheses.step import Step
from lifelab.searches.syntheses.steps.boards import boards_of
from lifelab.searches.syntheses.steps.chains import cheapest_chains, without_stand_ins
from lifelab.searches.syntheses.steps.fitting import confirmed_steps_to
from lifelab.searches.syntheses.steps.known_steps import known_steps, stand_ins_for
from lifelab.searches.syntheses.steps.records import packed
from lifelab.searches.syntheses.steps.trials.rounds import RoundsPlan, Searched, first_state
from lifelab.searches.syntheses.steps.trials.shards import AimedTrials, FoundSteps, Retrace, StepShard
from lifelab.searches.syntheses.steps.trials.stock import StepStock

# A find is seen at the end of its round, so the first rounds are short, and none has more shards than this.
_MAX_SHARDS_PER_ROUND = 16
_ORIGIN = "by a search for steps"


class StepSearchPlan(RoundsPlan[Answer]):
    """Its chains begin as stand-ins for the recipes that are known, so only new steps have gliders."""

    def __init__(self, goal: Product, seconds: float, progress: Progress) -> None:
        super().__init__(boards_of([goal.apgcode]))
        self._goal = goal
        self._seconds = seconds
        self._progress = progress
        self._keys = keys_of(self.wanted)
        self._known_recipe = recipe_for(goal, progress)
        with catalogue_if_usable() as catalogue:
            known = known_steps(list(catalogued_steps(catalogue, progress)) if catalogue else [])
        self._examples = known.examples
        # A recipe by templates, or of a constellation, is known too.
        own_cost = {goal.apgcode: self._known_recipe.cost} if self._known_recipe.cost else {}
        self._stand_ins = cheapest_chains(np.concatenate([known.chains.steps, stand_ins_for(own_cost)]))
        self._cost_to_beat = self._stand_ins.costs_of(self._keys)[0]
        self._found: _Found | None = None
        known_figures = (len(self._examples), len(self._stand_ins.steps), self._stand_ins.totals.sum())
        self.checkpoint = checkpoint_for("steps", Searched, goal.apgcode, *known_figures)

    def start(self) -> Searched:
        return first_state(self._stand_ins.steps, self._examples)

    def shards_of_round(self, stock: StepStock, is_cheaper: Mask) -> Sequence[StepShard]:
        aims = [AimedTrials(stock, 0, number) for number in range(min(stock.round, _MAX_SHARDS_PER_ROUND))]
        return [Retrace(stock, np.zeros(1, np.int64)), *aims]

    def fold(self, state: Searched, shard: StepShard, part: FoundSteps) -> Searched:
        state = super().fold(state, shard, part)
        chains = self.stock_of(state).chains
        if chains.costs_of(self._keys)[0] >= self._cost_to_beat:
            return state
        new_steps = without_stand_ins(chains.steps)
        if steps := confirmed_steps_to(self._keys, new_steps, self._stand_ins, self._progress):
            self._keep(steps)
            self._found = _Found(len(steps), recipe_for(self._goal, self._progress))
            return state
        # The engine has refused a step, so the search goes on in a new round from the recipes that it began with.
        no_new_examples = packed(new_steps[:0])
        return replace(self.start(), examples=(*state.examples, no_new_examples), trials=state.trials)

    def _keep(self, steps: Sequence[Step]) -> None:
        with open_catalogue() as catalogue:
            for step in steps:
                budget = Budget(DEFAULT_WORK, self._progress)
                add_pattern(catalogue, step.pattern, Origin("designed", _ORIGIN), budget, tags=(TAG,))

    def is_finished(self, state: Searched) -> bool:
        return self._found is not None

    def fraction(self, state: Searched) -> None:
        return None

    def outcome(self, state: Searched, status: RunStatus) -> Answer:
        if self._found:
            return self._found.answer(self._known_recipe, status.warning)
        if not status.is_out_of_time:
            return Answer(UNKNOWN, f"{counted(state.trials, 'trial')} so far", warning=status.warning)
        wanted = "recipe"
        if self._known_recipe.cost:
            wanted += f" of fewer than {counted(self._known_recipe.cost, 'glider')}"
        words = f"No {wanted} found in {seconds_in_words(self._seconds)}"
        return Answer(UNKNOWN, words, is_cut_short=True, warning=status.warning)


@dataclass(frozen=True)
class _Found:
    step_count: int
    recipe: Recipe

    def answer(self, earlier: Recipe, warning: str) -> Answer:
        kept = f"{counted(self.step_count, 'new step')} went into your catalogue"
        if not self.recipe.pattern:
            return Answer(UNKNOWN, f"{kept}, but could not be joined with the others", warning=warning)
        words = str(self.recipe)
        if earlier.cost:
            words += f", where {earlier.cost} were known"
        title = counted(sum(step.cost for step in self.recipe.steps), "glider")
        solution = Solution.of(self.recipe.pattern, title, _ORIGIN, counted(len(self.recipe.steps), "step"))
        return Answer(FOUND, f"{words}; {kept}", [solution], warning=warning)
