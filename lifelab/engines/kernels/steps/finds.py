"""The steps that a kernel has found."""

from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import inlined
from lifelab.engines.kernels.steps.layout import STEP
from lifelab.engines.kernels.steps.replay import Steps
from lifelab.engines.kernels.steps.shapes import CostTable, empty_cost_table, set_cost
from lifelab.engines.kernels.support.arguments import Record, record


@record
class Tally(Record):
    steps: int
    trials: int


class Finds(NamedTuple):
    """The row after the last step is where the next is put together. When that is the last row, no more are kept."""

    steps: Steps
    tally: Tally
    # For each object that the steps reach, the least cost with which they do.
    reached: CostTable


def new_finds(capacity: int) -> Finds:
    return Finds(np.zeros(capacity + 1, STEP), Tally(), empty_cost_table(capacity))


def steps_in(finds: Finds) -> AnyArray:
    return finds.steps[: finds.tally.steps]


@inlined
def keep_step(finds: Finds, key: int, cost: int) -> None:
    """Keep the step that has been put together, which reaches an object at that cost in all."""
    if finds.tally.steps + 1 < len(finds.steps):
        finds.tally.steps += 1
        set_cost(finds.reached, key, cost)
