"""The kinds of work that a search for steps is made of. Each reads the stock of its round, and gives steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray, Ints, Progress
from lifelab.engines.kernels.steps.finds import new_finds, steps_in
from lifelab.engines.kernels.steps.layout import STEP
from lifelab.engines.kernels.steps.likeness import likenesses
from lifelab.engines.kernels.steps.matching import Demand, fit_templates
from lifelab.searches.syntheses.steps.backward import WaysBack, steps_back_from
from lifelab.searches.syntheses.steps.boards import populations_of
from lifelab.searches.syntheses.steps.chains import ANY_TOTAL, MAX_FINDS, last_to_each_product
from lifelab.searches.syntheses.steps.trials.dice import Dice
from lifelab.searches.syntheses.steps.trials.stock import StepStock
from lifelab.searches.syntheses.steps.trials.waves import Waves

_NO_STEPS = np.zeros(0, STEP)
# Templates are fitted to this many objects between two looks for Cancel.
_OBJECTS_PER_CALL = 50
# A shard has this many waves of trials, which take about a second.
_WAVES = 24
# Going back from a wanted object, so many of the starts that cannot be made are followed at each level.
_RETRACE_BREADTHS = (20, 20)
_AIM_BREADTHS = (20,)
# So many of those starts compete with the wanted object to be the goal of the trials.
_OTHER_GOALS = 3
# Their start has at most this many cells more than the wanted object, and leaves this many gliders to spend.
_MAX_EXTRA_START_CELLS = 2
_MIN_GLIDERS_TO_SPEND = 4
# Its odds are halved twice for each cell in which it differs from the goal, and once for so many gliders of its cost.
_HALVINGS_PER_CELL = 2
_GLIDERS_TO_HALVE = 4
# Trials seldom reach a goal that differs in more cells than this, so such a goal gets fewer waves.
_NEAR_CELLS = 5


class FoundSteps(NamedTuple):
    """What a shard has found: steps by trial, whose templates are new, and steps by known templates."""

    invented: AnyArray = _NO_STEPS
    fitted: AnyArray = _NO_STEPS
    trials: int = 0


@dataclass(frozen=True)
class StepShard:
    stock: StepStock

    def run(self, progress: Progress) -> FoundSteps:
        raise NotImplementedError


def run_shard(shard: StepShard, progress: Progress) -> FoundSteps:
    return shard.run(progress)


@dataclass(frozen=True)
class TemplateSweep(StepShard):
    """Fitting templates forwards to some objects that can be made, given by their places in the stock."""

    places: Ints
    # If not, they have had all but the last round's templates, and have not become cheaper since.
    needs_all_templates: bool

    def run(self, progress: Progress) -> FoundSteps:
        stock = self.stock
        templates = stock.forward if self.needs_all_templates else stock.fresh_forward
        demand = Demand(stock.known, needs_gain=True, max_total=ANY_TOTAL)
        finds = new_finds(MAX_FINDS)
        for first in range(0, len(self.places), _OBJECTS_PER_CALL):
            progress.check()
            places = self.places[first : first + _OBJECTS_PER_CALL]
            fit_templates(templates, stock.objects[places], stock.chains.totals[places], demand, finds)
        return FoundSteps(fitted=last_to_each_product(steps_in(finds)))


@dataclass(frozen=True)
class Exploration(StepShard):
    """Trials for any new step from an object, given by its place in the stock; with None, from nothing."""

    place: int | None
    # Whether only steps are sought that leave a part of the start as it is. Those are quicker to try.
    is_local: bool
    number: int

    def run(self, progress: Progress) -> FoundSteps:
        waves = Waves(self.stock, self.place, Dice(self.stock.round, self.number))
        waves.explore(_WAVES, self.is_local, progress)
        return FoundSteps(waves.invented, trials=waves.trials)


@dataclass(frozen=True)
class Retrace(StepShard):
    """Fitting templates backwards from some wanted objects, by way of objects too large to be in the stock."""

    wanted_places: Ints

    def run(self, progress: Progress) -> FoundSteps:
        ways = [_ways_back(self.stock, place, _RETRACE_BREADTHS, progress) for place in self.wanted_places.tolist()]
        return FoundSteps(fitted=np.concatenate([back.steps for back in ways]))


def _ways_back(stock: StepStock, wanted_place: int, breadths: Sequence[int], progress: Progress) -> WaysBack:
    return steps_back_from(stock.wanted[wanted_place], stock.backward, stock.chains, stock.known, breadths, progress)


@dataclass(frozen=True)
class AimedTrials(StepShard):
    """Trials toward a wanted object, or toward one from which templates lead to it, on a start that is much like it."""

    wanted_place: int
    number: int

    def run(self, progress: Progress) -> FoundSteps:
        stock = self.stock
        dice = Dice(stock.round, self.number)
        back = _ways_back(stock, self.wanted_place, _AIM_BREADTHS, progress)
        is_cheap_enough = stock.chains.totals + _MIN_GLIDERS_TO_SPEND <= stock.wanted_costs[self.wanted_place]
        max_cells = populations_of(stock.wanted[self.wanted_place]) + _MAX_EXTRA_START_CELLS
        places = np.flatnonzero(is_cheap_enough & (stock.sizes <= max_cells))
        if not len(places):
            return FoundSteps(fitted=back.steps)
        starts = stock.objects[places]
        goals = [stock.wanted[self.wanted_place], *dice.pick(back.open, _OTHER_GOALS)]
        distances, placed_goals = map(np.concatenate, zip(*(likenesses(goal, starts) for goal in goals), strict=True))
        costs = np.tile(stock.chains.totals[places], len(goals))
        [chosen] = dice.weighted(0.5 ** (_HALVINGS_PER_CELL * distances + costs // _GLIDERS_TO_HALVE), 1)
        waves = Waves(stock, int(places[chosen % len(places)]), dice)
        count = _WAVES * _NEAR_CELLS**2 // max(_NEAR_CELLS, int(distances[chosen])) ** 2
        waves.aim(count, placed_goals[chosen], progress)
        return FoundSteps(waves.invented, back.steps, waves.trials)
