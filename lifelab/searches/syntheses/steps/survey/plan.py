"""The long search that fills the built-in table: steps toward every small still life, and toward the common ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.known_patterns import commonest_objects
from lifelab.core import AnyArray, Mask, Progress
from lifelab.engines.kernels.steps.layout import UNKNOWN_COST
from lifelab.searches.plan import RunStatus, checkpoint_for
from lifelab.searches.results import Row
from lifelab.searches.still_lifes.search import StillLifeList
from lifelab.searches.syntheses.steps.boards import populations_of
from lifelab.searches.syntheses.steps.index import distinct_templates
from lifelab.searches.syntheses.steps.trials.dice import Dice
from lifelab.searches.syntheses.steps.trials.rounds import RoundsPlan, Searched, first_state
from lifelab.searches.syntheses.steps.trials.shards import AimedTrials, Exploration, Retrace, StepShard, TemplateSweep
from lifelab.searches.syntheses.steps.trials.stock import StepStock

MAX_WANTED_CELLS = 16
_OBJECTS_PER_SWEEP = 2000
# So many shards of each kind make a batch. Early rounds have fewer batches, since each finds much to build on.
_LOCAL_SHARDS = 3
_REBUILDING_SHARDS = 1
_AIMED_SHARDS = 4
_RETRACING_SHARDS = 2
_MAX_BATCHES = 12
_OBJECTS_PER_RETRACE = 8
# The odds of working toward a wanted object grow with this power of its gliders for each cell, which for a missing one
# are taken to be so many. For trials, they also fall by this factor with each cell.
_DEARNESS_POWER = 4
_GLIDERS_PER_CELL_IF_MISSING = 3
_ODDS_PER_CELL = 0.45
# The odds of trying to rebuild an object fall by this factor with each glider of its cost.
_ODDS_PER_GLIDER = 0.25
# The odds of seeking local steps from an object that is not wanted, such as a pseudo still life.
_ODDS_IF_UNWANTED = 0.02
# A size that has fewer objects than about this gets fewer trials than the others.
_FEW_OBJECTS = 10
# Of the shards that may rebuild their start, one in so many begins with nothing.
_FROM_NOTHING_ONE_IN = 4
# Local steps are sought from starts of up to this many cells, which leaves their products room to grow.
_MAX_START_CELLS = 15


def wanted_still_lifes(progress: Progress) -> list[str]:
    """All the small strict ones, and those that soups make most often."""
    small = [
        code for cells in range(1, MAX_WANTED_CELLS + 1) for code in StillLifeList(cells).run_to_end(progress).apgcodes
    ]
    common = [code for code in commonest_objects() if code.startswith("xs")]
    return list(dict.fromkeys(sorted(small) + common))


@dataclass(frozen=True)
class Surveyed:
    stock: StepStock
    trials: int
    warning: str

    @property
    def summary(self) -> str:
        costs = self.stock.wanted_costs
        made = costs[costs != UNKNOWN_COST]
        return (
            f"Round {self.stock.round}: {len(made):,} of {len(costs):,} wanted, "
            f"at {made.mean():.2f} gliders each; {len(self.stock.chains.steps):,} objects, "
            f"{len(self.stock.examples):,} templates, {self.trials:,} trials"
        )

    def rows(self, wanted: str = "") -> list[Row]:
        return []


class SurveyPlan(RoundsPlan[Surveyed]):
    """It never ends, so it keeps its checkpoint. Whoever runs it stops after a number of rounds."""

    def __init__(self, wanted: AnyArray, first_steps: AnyArray) -> None:
        super().__init__(wanted)
        self._first_steps = first_steps
        self.checkpoint = checkpoint_for("step_survey", Searched, len(wanted))

    def start(self) -> Searched:
        return first_state(self._first_steps, distinct_templates(self._first_steps))

    def shards_of_round(self, stock: StepStock, is_cheaper: Mask) -> Sequence[StepShard]:
        dice = Dice(stock.round, 0, 0)
        batches = min(stock.round + 1, _MAX_BATCHES)
        shards: list[StepShard] = []
        shards += _sweeps(stock, is_cheaper, needs_all_templates=True)
        shards += _sweeps(stock, ~is_cheaper, needs_all_templates=False)
        for place in dice.weighted(_odds_for_local_steps(stock), batches * _LOCAL_SHARDS).tolist():
            shards.append(Exploration(stock, place, is_local=True, number=len(shards)))
        # A step that leaves nothing of its start pays only if the start is cheap.
        for place in dice.weighted(_ODDS_PER_GLIDER**stock.chains.totals, batches * _REBUILDING_SHARDS).tolist():
            start = place if len(shards) % _FROM_NOTHING_ONE_IN else None
            shards.append(Exploration(stock, start, is_local=False, number=len(shards)))
        sizes = populations_of(stock.wanted)
        dearness = np.minimum(stock.wanted_costs / sizes, _GLIDERS_PER_CELL_IF_MISSING) ** _DEARNESS_POWER
        for place in dice.weighted(dearness * _ODDS_PER_CELL**sizes, batches * _AIMED_SHARDS).tolist():
            shards.append(AimedTrials(stock, place, len(shards)))
        for _ in range(batches * _RETRACING_SHARDS):
            shards.append(Retrace(stock, dice.weighted(dearness, _OBJECTS_PER_RETRACE)))
        return shards

    def is_finished(self, state: Searched) -> bool:
        return False

    def fraction(self, state: Searched) -> None:
        return None

    def outcome(self, state: Searched, status: RunStatus) -> Surveyed:
        return Surveyed(self.stock_of(state), state.trials, status.warning)


def _sweeps(stock: StepStock, is_chosen: Mask, needs_all_templates: bool) -> list[TemplateSweep]:
    """The cheapest objects come first, so that fewer steps are found only to be beaten."""
    places = np.flatnonzero(is_chosen)
    places = places[np.argsort(stock.chains.totals[places], kind="stable")]
    firsts = range(0, len(places), _OBJECTS_PER_SWEEP)
    return [TemplateSweep(stock, places[first : first + _OBJECTS_PER_SWEEP], needs_all_templates) for first in firsts]


def _odds_for_local_steps(stock: StepStock) -> AnyArray:
    """Each size gets about as many trials."""
    is_wanted = np.isin(stock.chains.steps["product_key"], stock.wanted_keys)
    weights = np.where(is_wanted, 1, _ODDS_IF_UNWANTED) * (stock.sizes <= _MAX_START_CELLS)
    of_size = np.bincount(stock.sizes, weights)[stock.sizes]
    return np.asarray(weights / (of_size + _FEW_OBJECTS))
