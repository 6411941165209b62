"""The steps that a user has already, in the kernels' form: built in, of the syntheses pack, and any others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.steps.layout import EMPTY_KEY, STEP
from lifelab.engines.kernels.steps.loading import keys_of
from lifelab.engines.kernels.steps.matching import Templates
from lifelab.engines.kernels.steps.shapes import Known
from lifelab.searches.collisions.fleets import split_off_gliders
from lifelab.searches.syntheses.pack_steps import has_pack, pack_rows
from lifelab.searches.syntheses.step import NOTHING, Step
from lifelab.searches.syntheses.steps.boards import centred, has_room, spelled_boards
from lifelab.searches.syntheses.steps.chains import Chains, cheapest_chains
from lifelab.searches.syntheses.steps.index import cost_table, distinct_templates, templates_of
from lifelab.searches.syntheses.steps.records import fleet_round_spelled, is_spelled_by, records_of
from lifelab.searches.syntheses.table import StepCost, TableRow, built_in_costs, recipe_costs, template_rows


@dataclass(frozen=True, eq=False)
class KnownSteps:
    # A step for each template.
    examples: AnyArray
    # For each still life that can be made, a stand-in for its recipe.
    chains: Chains

    @cached_property
    def backward(self) -> Templates:
        return templates_of(self.examples, is_backward=True, is_strict=False)

    @cached_property
    def known(self) -> Known:
        return Known(cost_table(self.chains.steps["product_key"], self.chains.totals), max_cells=0, max_group_cells=0)


def known_steps(extra_steps: Sequence[Step]) -> KnownSteps:
    return _known_steps(has_pack(), tuple(extra_steps))


@lru_cache(maxsize=1)
def _known_steps(uses_pack: bool, extra_steps: tuple[Step, ...]) -> KnownSteps:
    """Cutting all the templates takes a moment, so it is done anew in each process, and not stored."""
    rows = list(_rows_of(extra_steps))
    costs = built_in_costs() + [StepCost(step.product, step.start, step.cost) for step in extra_steps]
    if uses_pack:
        of_pack = pack_rows()
        rows += of_pack
        costs += [StepCost(row.product, row.start, len(row.fleet)) for row in of_pack]
    examples = records_of([row for row in template_rows() + rows if row.start != NOTHING])
    return KnownSteps(distinct_templates(examples), cheapest_chains(stand_ins_for(recipe_costs(costs))))


def _rows_of(steps: Sequence[Step]) -> Iterator[TableRow]:
    """Those of the steps whose gliders can be told from their start, which is a still life."""
    for step in steps:
        if step.start.startswith("xs"):
            fleet, start = split_off_gliders(step.pattern.alive.moved_to(0, 0).cells())
            if len(fleet) == step.cost and is_spelled_by(start, step.start):
                yield TableRow(step.product, step.start, fleet_round_spelled(fleet, start, step.start))


def stand_ins_for(costs: Mapping[str, int]) -> AnyArray:
    """For each still life, a step from nothing that has the cost of its whole recipe, and no gliders."""
    apgcodes = [apgcode for apgcode in costs if apgcode.startswith("xs")]
    boards = spelled_boards(apgcodes)
    steps = np.zeros(len(boards), STEP)
    steps["start_key"] = EMPTY_KEY
    steps["product_key"] = keys_of(boards)
    steps["product"] = centred(boards)
    steps["cost"] = [costs[apgcode] for apgcode in apgcodes]
    return steps[has_room(boards)]
