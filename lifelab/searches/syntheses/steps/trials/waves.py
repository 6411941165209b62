"""Trials on one start, in waves. The backgrounds of each wave are the best leads of those before it."""

import numpy as np

from lifelab.core import AnyArray, Ints, Progress
from lifelab.engines.kernels.steps.finds import new_finds, steps_in
from lifelab.engines.kernels.steps.layout import MAX_GLIDERS, STEP
from lifelab.engines.kernels.steps.matching import Demand, fit_templates
from lifelab.engines.kernels.steps.replay import NEVER
from lifelab.engines.kernels.steps.trials import Tactics, fire, new_memory
from lifelab.searches.syntheses.steps.boards import populations_of
from lifelab.searches.syntheses.steps.chains import ANY_TOTAL, MAX_FINDS, last_to_each_product
from lifelab.searches.syntheses.steps.trials.dice import Dice
from lifelab.searches.syntheses.steps.trials.projectiles import with_a_glider_less
from lifelab.searches.syntheses.steps.trials.stock import StepStock

_TRIALS_PER_BACKGROUND = 2500
# How many backgrounds of each kind a wave has.
_BARE_BACKGROUNDS = 6
_LEAD_BACKGROUNDS = 30
_STEP_BACKGROUNDS = 8
# The most gliders in a trial of the first waves, and the limits that later waves choose from, without and with a goal.
_FIRST_GLIDER_LIMITS = (1, 2, 2, 3)
_GLIDER_LIMITS = np.array([3, 4, 4, 4, 5, 5, 5, 6, 6, 7])
_GOAL_GLIDER_LIMITS = np.array([4, 5, 6, 7, 8, 9])
# The weights of wrong cells in a trial's distance from its goal: see `Tactics`.
_TOUCHING_WEIGHT = 2
_CHANGED_WEIGHT = 4
# A lead with a glider more must come this much nearer to its goal to be as good.
_DISTANCE_PER_GLIDER = 2
# Only this many of the nearest leads are followed. Those of one distance and size are often one reaction, so only the
# latest few of those count.
_LEADS_FOLLOWED = 60
_LEADS_OF_A_KIND = 4


class Waves:
    """A step counts as invented only if no known template makes its product from that start as cheaply."""

    def __init__(self, stock: StepStock, place: int | None, dice: Dice) -> None:
        """The start is given by its place in the stock; None is empty space."""
        self._stock = stock
        self._dice = dice
        self._known = stock.known
        self._memory = new_memory(int(dice.below(NEVER, 1)[0]))
        self._bare = np.zeros(1, STEP)
        self._start_cost = 0
        self._finds = new_finds(MAX_FINDS)
        if place is not None:
            self._bare["start"] = stock.objects[place]
            self._start_cost = int(stock.chains.totals[place])
            demand = Demand(stock.known, needs_gain=False, max_total=ANY_TOTAL)
            fit_templates(stock.forward, stock.objects[[place]], stock.chains.totals[[place]], demand, self._finds)
        self._fitted_count = self._finds.tally.steps
        self._leads = self._bare[:0]
        self._scores = np.zeros(0, np.int64)

    @property
    def invented(self) -> AnyArray:
        return last_to_each_product(steps_in(self._finds)[self._fitted_count :])

    @property
    def trials(self) -> int:
        return self._finds.tally.trials

    def explore(self, waves: int, is_local: bool, progress: Progress) -> None:
        """Look for any step."""
        for max_gliders in self._glider_limits(_GLIDER_LIMITS, waves):
            progress.check()
            if self._bare["start"].any():
                self._fire(self._any_backgrounds(max_gliders), max_gliders, is_local)
            else:
                self._fire(self._collisions(max_gliders), max_gliders, is_local)

    def aim(self, waves: int, goal: AnyArray, progress: Progress) -> None:
        """Look for a step to a goal, whose board has it as it is to lie on the start."""
        self._bare["product"] = goal
        self._known = self._known._replace(max_cells=max(self._known.max_cells, int(populations_of(goal))))
        for max_gliders in self._glider_limits(_GOAL_GLIDER_LIMITS, waves):
            progress.check()
            self._fire(self._nearest_backgrounds(max_gliders), max_gliders, is_local=True)

    def _glider_limits(self, choices: Ints, waves: int) -> list[int]:
        return [*_FIRST_GLIDER_LIMITS, *self._dice.pick(choices, waves).tolist()]

    def _fire(self, backgrounds: AnyArray, max_gliders: int, is_local: bool) -> None:
        weights = (_TOUCHING_WEIGHT, _CHANGED_WEIGHT)
        tactics = Tactics(self._start_cost, _TRIALS_PER_BACKGROUND, max_gliders, is_local, *weights)
        leads, scores = fire(backgrounds, self._stock.projectiles, tactics, self._known, self._memory, self._finds)
        self._leads = np.concatenate([self._leads, leads[scores != NEVER]])
        self._scores = np.concatenate([self._scores, scores[scores != NEVER]])

    def _any_backgrounds(self, max_gliders: int) -> AnyArray:
        """The bare start, trials that wounded it, and steps from it, both whole and with a glider less."""
        dice = self._dice
        steps = steps_in(self._finds)
        whole = steps[dice.pick(np.flatnonzero(steps["core"] < max_gliders), _STEP_BACKGROUNDS)]
        reduced = steps[dice.pick(np.flatnonzero(steps["core"] <= max_gliders), _STEP_BACKGROUNDS)]
        from_steps = np.concatenate([whole, with_a_glider_less(reduced, dice)])
        from_steps["product"] = 0
        leads = self._leads[dice.pick(np.flatnonzero(self._leads["core"] < max_gliders), _LEAD_BACKGROUNDS)]
        return np.concatenate([self._bare.repeat(_BARE_BACKGROUNDS), leads, from_steps])

    def _collisions(self, max_gliders: int) -> AnyArray:
        """Backgrounds in empty space."""
        gliders, sizes = self._stock.projectiles
        chosen = self._dice.pick(np.flatnonzero((sizes > 1) & (sizes < max_gliders)), _LEAD_BACKGROUNDS)
        backgrounds = self._bare.repeat(len(chosen))
        backgrounds["gliders"][:, : gliders.shape[1]] = gliders[chosen]
        backgrounds["core"] = sizes[chosen]
        return backgrounds

    def _nearest_backgrounds(self, max_gliders: int) -> AnyArray:
        """The bare start, and the trials that came nearest to the goal, both whole and with a glider less."""
        cores = self._leads["core"]
        ranks = self._scores + _DISTANCE_PER_GLIDER * cores
        ranked = np.lexsort((-np.arange(len(cores)), cores, ranks))
        kinds = (ranks * MAX_GLIDERS + cores)[ranked]
        ranked = ranked[np.arange(len(kinds)) - np.searchsorted(kinds, kinds) < _LEADS_OF_A_KIND]
        whole = self._dice.pick(ranked[cores[ranked] < max_gliders][:_LEADS_FOLLOWED], _LEAD_BACKGROUNDS)
        reduced = self._dice.pick(ranked[cores[ranked] <= max_gliders][:_LEADS_FOLLOWED], _STEP_BACKGROUNDS)
        fewer = with_a_glider_less(self._leads[reduced], self._dice)
        return np.concatenate([self._bare.repeat(_BARE_BACKGROUNDS), self._leads[whole], fewer])
