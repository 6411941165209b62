"""Taking a board apart into its signals and the scaffold that they meet."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels, gap_labels
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, distinct
from lifelab.analysis.objects.partition import Partitioner, PeriodicObject
from lifelab.analysis.objects.signals import GHOST, Signal, common_kinds, find_signals, signal_of
from lifelab.core import Ints, Rule

# The longest period of a scaffold as a whole, and the one that is usually looked for in each of its objects.
_MAX_SCAFFOLD_PERIOD = 2000
_USUAL_HORIZON = 128
# A board with an uncommon ship, and something for it to meet, has more cells than this, with a gap this wide in them.
_UNCOMMON_SHIP_CELLS = 20
_UNCOMMON_SHIP_GAP = 3


@dataclass(frozen=True, eq=False)
class Contents:
    """What a board is made of."""

    signals: list[Signal]
    # The still lifes and oscillators.
    objects: list[PeriodicObject]
    # The cells that belong to nothing else here.
    active: Ints
    # The ghost Herschels, which only mark places.
    ghosts: list[Signal]

    @property
    def has_only_ships(self) -> bool:
        return not self.objects and self.can_be_rewound

    @property
    def can_be_rewound(self) -> bool:
        """Whether it is nothing but ships, still lifes and oscillators, whose past is known."""
        return not len(self.active) and not self.ghosts and all(signal.is_ship for signal in self.signals)

    @cached_property
    def period(self) -> int:
        """The period of all the objects together."""
        return math.lcm(*(each.cycle.period for each in self.objects))

    def scaffold_at(self, generation: int) -> Ints:
        return np.concatenate([NO_CELLS, *(each.cycle.at(generation) for each in self.objects)])

    @cached_property
    def scaffold(self) -> Cycle | None:
        """The objects as one; None if there are none, or if together they take too long to repeat."""
        if not self.objects or self.period > _MAX_SCAFFOLD_PERIOD:
            return None
        return Cycle(tuple(distinct(self.scaffold_at(time)) for time in range(self.period)), (0, 0))


def may_hold_signals(cells: Ints, rule: Rule) -> bool:
    """A quick test that spares most boards from being taken apart: a signal and something else lie on it."""
    is_one_island = not cluster_labels(cells, reach=1).any()
    if is_one_island or not common_kinds(rule):
        return False
    signals, is_taken = find_signals(cells, common_kinds(rule))
    if signals:
        return len(signals) > 1 or not is_taken.all()
    # An uncommon ship is not found at a glance. It is larger than the common ones, and lies apart from what it meets.
    return len(cells) > _UNCOMMON_SHIP_CELLS and bool(gap_labels(cells, _UNCOMMON_SHIP_GAP).any())


def take_apart(cells: Ints, rule: Rule, budget: Budget, horizon: int = _USUAL_HORIZON) -> Contents:
    """The contents of cells that are in reading order. What the budget does not reach passes for active."""
    partitioner = Partitioner(rule)
    partition = partitioner.partition(cells, 0, horizon, budget)
    active = partition.active_cells
    signals, is_taken = find_signals(active, common_kinds(rule))
    active = active[~is_taken]
    if signals and len(active):
        # A signal close beside an object hides it, so look again without the signals.
        rest = np.concatenate([active, *(group.cells for group in partition.repeating)])
        partition = partitioner.partition(distinct(rest), 0, horizon, budget)
        active = partition.active_cells
    objects = []
    ships: dict[Cycle, Signal] = {}
    for group in partition.repeating:
        for apgcode, cycle in group.objects:
            if not any(cycle.displacement):
                objects.append(PeriodicObject(apgcode, cycle.moved(*group.corner)))
                continue
            if cycle not in ships:
                ships[cycle] = signal_of(cycle, apgcode, rule)
            signals.append(ships[cycle].moved(*group.corner))
    return Contents(
        signals=[signal for signal in signals if signal.kind.name != GHOST],
        objects=objects,
        active=active,
        ghosts=[signal for signal in signals if signal.kind.name == GHOST],
    )
