"""Taking a board apart into its signals and the scaffold that they meet."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, distinct
from lifelab.analysis.objects.partition import Partitioner
from lifelab.analysis.objects.signals import GHOST, Signal, common_kinds, find_signals, signal_of
from lifelab.core import Ints, Rule

# The longest period of a scaffold as a whole, and the usual one for each of its parts.
MAX_PERIOD, _HORIZON = 2000, 128
_FEWEST_WITH_UNCOMMON_SHIP = 20


@dataclass(frozen=True, eq=False)
class Contents:
    """A board's signals, the objects that stay in place, and the cells that are neither."""

    signals: list[Signal]
    objects: list[tuple[str, Cycle]]
    active: Ints
    ghosts: list[Signal]

    @cached_property
    def period(self) -> int:
        return math.lcm(*(cycle.period for _, cycle in self.objects))

    def scaffold_at(self, generation: int) -> Ints:
        return np.concatenate([NO_CELLS, *(cycle.at(generation) for _, cycle in self.objects)])

    @cached_property
    def scaffold(self) -> Cycle | None:
        """The objects as one; None if there are none, or if together they take too long to repeat."""
        if not self.objects or self.period > MAX_PERIOD:
            return None
        return Cycle(tuple(distinct(self.scaffold_at(time)) for time in range(self.period)), (0, 0))


def may_hold_signals(cells: Ints, rule: Rule) -> bool:
    """A quick test that spares most boards from being taken apart: a signal and something else lie on it."""
    if not cluster_labels(cells, reach=1).any() or not (kinds := common_kinds(rule)):
        return False
    signals, is_taken = find_signals(cells, kinds)
    if signals:
        return len(signals) > 1 or not is_taken.all()
    # An uncommon ship is not found at a glance. It is larger than the common ones, and lies apart from what it meets.
    return len(cells) > _FEWEST_WITH_UNCOMMON_SHIP and bool(cluster_labels(cells // 3, reach=1).any())


def take_apart(cells: Ints, rule: Rule, budget: Budget, horizon: int = _HORIZON) -> Contents:
    """The cells are in reading order. What the budget does not reach passes for active."""
    partitioner = Partitioner(rule)
    partition = partitioner.partition(cells, 0, horizon, budget)
    groups, active = partition.repeating, np.concatenate([NO_CELLS, *(group.cells for group in partition.active)])
    signals, is_taken = find_signals(active, common_kinds(rule))
    if signals and not is_taken.all():
        # A signal close beside an object hides it.
        rest = np.concatenate([active[~is_taken], *(group.cells for group in groups)])
        partition = partitioner.partition(distinct(rest), 0, horizon, budget)
        groups, active = partition.repeating, np.concatenate([NO_CELLS, *(group.cells for group in partition.active)])
    elif signals:
        active = NO_CELLS
    objects, ships = [], dict[Cycle, Signal]()
    for group in groups:
        for apgcode, cycle in group.periodic.objects if group.periodic else ():
            if not any(cycle.displacement):
                objects.append((apgcode, cycle.moved(*group.corner)))
                continue
            if cycle not in ships:
                ships[cycle] = signal_of(cycle, apgcode, rule)
            signals.append(ships[cycle].moved(*group.corner))
    ghosts = [signal for signal in signals if signal.kind.name == GHOST]
    return Contents([signal for signal in signals if signal.kind.name != GHOST], objects, active, ghosts)
