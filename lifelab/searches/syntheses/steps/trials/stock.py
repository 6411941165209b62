"""All that a search knows at the start of a round, in the form in which its shards read it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.steps.layout import UNKNOWN_COST
from lifelab.engines.kernels.steps.loading import keys_of
from lifelab.engines.kernels.steps.matching import Templates
from lifelab.engines.kernels.steps.shapes import Known
from lifelab.engines.kernels.steps.trials import Projectiles
from lifelab.searches.syntheses.steps.boards import centred, populations_of
from lifelab.searches.syntheses.steps.chains import Chains
from lifelab.searches.syntheses.steps.index import cost_table, distinct_templates, templates_of
from lifelab.searches.syntheses.steps.trials.dice import Dice
from lifelab.searches.syntheses.steps.trials.projectiles import draw_projectiles

# Still lifes up to this size are worth making, though nobody wants them, since they lead to those that are wanted.
_MAX_CELLS = 20


@dataclass(frozen=True, eq=False)
class StepStock:
    round: int
    chains: Chains
    # A step for each template. So many at the start were there before the search, and so many at the end are new.
    examples: AnyArray
    first_count: int
    fresh_count: int
    # The boards of the objects that the search is for.
    wanted: AnyArray

    @cached_property
    def wanted_keys(self) -> Ints:
        return keys_of(self.wanted)

    @cached_property
    def wanted_costs(self) -> Ints:
        return self.chains.costs_of(self.wanted_keys)

    @cached_property
    def objects(self) -> AnyArray:
        """The boards of those that can be made, each in the middle."""
        return centred(self.chains.steps["product"])

    @cached_property
    def sizes(self) -> Ints:
        return populations_of(self.objects)

    @cached_property
    def known(self) -> Known:
        keys = np.concatenate([self.wanted_keys, self.chains.steps["product_key"]])
        costs = np.concatenate([np.full(len(self.wanted), UNKNOWN_COST), self.chains.totals])
        return Known(cost_table(keys, costs), _MAX_CELLS, max_group_cells=0)

    @cached_property
    def forward(self) -> Templates:
        return templates_of(self.examples, is_backward=False, is_strict=True)

    @cached_property
    def fresh_forward(self) -> Templates:
        fresh = self.examples[len(self.examples) - self.fresh_count :]
        return templates_of(fresh, is_backward=False, is_strict=True)

    @cached_property
    def backward(self) -> Templates:
        return templates_of(self.examples, is_backward=True, is_strict=False)

    @cached_property
    def projectiles(self) -> Projectiles:
        """The salvos are those that the search began with and those of the recipes, with each template once."""
        return draw_projectiles(
            distinct_templates(np.concatenate([self.examples[: self.first_count], self.chains.steps])), Dice(self.round)
        )
