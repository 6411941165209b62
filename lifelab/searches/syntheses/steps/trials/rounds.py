"""The plan of a search for steps. It goes in rounds, and each round builds on the steps that the last one left."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lifelab.core import AnyArray, Mask
from lifelab.searches.outcome import Outcome
from lifelab.searches.plan import Plan
from lifelab.searches.syntheses.steps import TRIAL_KERNELS
from lifelab.searches.syntheses.steps.chains import cheapest_chains
from lifelab.searches.syntheses.steps.index import distinct_templates
from lifelab.searches.syntheses.steps.records import packed, unpacked
from lifelab.searches.syntheses.steps.trials.shards import FoundSteps, StepShard, run_shard
from lifelab.searches.syntheses.steps.trials.stock import StepStock


@dataclass(frozen=True)
class Searched:
    """How far a search has got. Its steps are packed records."""

    # The last step of each object's recipe, and a flag for each whether the last round made it cheaper.
    chains: bytes
    is_cheaper: bytes
    # A step of each template: first those that the search began with, and then those of each round.
    examples: tuple[bytes, ...]
    # The steps of each shard of the present round so far.
    invented: tuple[bytes, ...] = ()
    fitted: tuple[bytes, ...] = ()
    trials: int = 0

    @property
    def round(self) -> int:
        return len(self.examples) - 1


def first_state(steps: AnyArray, examples: AnyArray) -> Searched:
    chains = cheapest_chains(steps)
    is_cheaper = np.ones(len(chains.steps), bool)
    return Searched(packed(chains.steps), is_cheaper.tobytes(), (packed(examples),))


class RoundsPlan(Plan[Searched, StepShard, FoundSteps, Outcome]):
    """A subclass says what the search begins with, which shards a round has, and when it is over."""

    kernels = TRIAL_KERNELS

    def __init__(self, wanted: AnyArray) -> None:
        self.work = run_shard
        self.wanted = wanted
        self._stock: StepStock | None = None
        self._shards: Sequence[StepShard] = ()

    @abstractmethod
    def shards_of_round(self, stock: StepStock, is_cheaper: Mask) -> Sequence[StepShard]: ...

    def stock_of(self, state: Searched) -> StepStock:
        """It is made once for each round."""
        if self._stock and self._stock.round == state.round:
            return self._stock
        fresh = unpacked(state.examples[-1])
        if self._stock and self._stock.round == state.round - 1:
            earlier, first_count = [self._stock.examples], self._stock.first_count
        else:
            earlier = [unpacked(examples) for examples in state.examples[:-1]]
            first_count = len(unpacked(state.examples[0]))
        chains = cheapest_chains(unpacked(state.chains))
        examples = np.concatenate([*earlier, fresh])
        self._stock = StepStock(state.round, chains, examples, first_count, len(fresh), self.wanted)
        self._shards = self.shards_of_round(self._stock, np.frombuffer(state.is_cheaper, bool))
        return self._stock

    def shards(self, state: Searched) -> Sequence[StepShard]:
        self.stock_of(state)
        return self._shards[len(state.invented) :]

    def fold(self, state: Searched, shard: StepShard, part: FoundSteps) -> Searched:
        state = replace(
            state,
            invented=(*state.invented, packed(part.invented)),
            fitted=(*state.fitted, packed(part.fitted)),
            trials=state.trials + part.trials,
        )
        if len(state.invented) < len(self._shards):
            return state
        return _after_round(state, shard.stock)


def _after_round(state: Searched, stock: StepStock) -> Searched:
    invented = np.concatenate([unpacked(steps) for steps in state.invented])
    chains = cheapest_chains(np.concatenate([stock.chains.steps, invented, *map(unpacked, state.fitted)]))
    is_cheaper = chains.totals < stock.chains.costs_of(chains.steps["product_key"])
    examples = (*state.examples, packed(distinct_templates(invented)))
    return Searched(packed(chains.steps), is_cheaper.tobytes(), examples, trials=state.trials)
