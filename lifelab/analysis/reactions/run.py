"""Stepping signals among the objects of a scaffold, until that is whole again or cannot become so.

Boards here are bitmaps of an `Arena`. A generation is kept as its *change*: the cells in which it differs from the
scaffold left alone. So the scaffold is whole when the change is 0. An `index` counts generations from the run's start.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH, cluster_labels, clusters_with, members
from lifelab.analysis.objects.cycle import Cycle, within
from lifelab.analysis.objects.signals import Signal, find_signals, finding_work, ship_kinds
from lifelab.analysis.reactions.arena import Arena
from lifelab.analysis.reactions.contents import take_apart
from lifelab.core import Ints, Orientation, Rect, Rule

# The longest reaction that is followed.
MAX_GENERATIONS = 6000
# When an output appears, little else differs from the scaffold.
MAX_CELLS_AT_OUTPUT = 120
# A run is checked this often for its budget, and for having settled.
_GENERATIONS_PER_CHECK = 4
# The period of common debris divides this. What takes longer to repeat is a signal that goes round a loop.
_DEBRIS_PERIOD = 60
# The pieces and sparks of an uncommon ship lie this near to the one at the rim, and its period is at most this.
_UNCOMMON_SHIP_SPREAD_CELLS = 4
_UNCOMMON_SHIP_HORIZON = 16
# A catalyst has recovered once its cells have been alive for this long.
_RECOVERY_GENERATIONS = 10


class RunEnding(Enum):
    """Why a run stopped."""

    # Nothing differs from the scaffold.
    WHOLE = auto()
    # Something differs from it, and stays as it is.
    STILL = auto()
    # Something differs from it, and oscillates.
    OSCILLATING = auto()
    # Something other than a ship has reached the rim of the arena.
    WILD = auto()
    # It goes round a loop, or is too long to follow.
    ENDLESS = auto()

    @property
    def is_settled(self) -> bool:
        return self not in (RunEnding.WILD, RunEnding.ENDLESS)


class Removal(NamedTuple):
    """An output that has its own shape from generation `since`. At `taken`, those `cells` are taken off the board."""

    signal: Signal
    since: int
    taken: int
    cells: Ints

    def placed(self, orientation: Orientation, dx: int, dy: int, delay: int) -> Removal:
        """Turned about (0, 0), then moved, and that many generations later."""
        signal = self.signal.placed(orientation, dx, dy, delay)
        cells = orientation.of_cells(self.cells) + np.array([dx, dy])
        return Removal(signal, self.since + delay, self.taken + delay, cells)


@dataclass(frozen=True, eq=False)
class ArenaRun:
    """The change in each generation, as it is before that generation's removals."""

    changes: list[int]
    removals: list[Removal]
    ending: RunEnding

    @property
    def is_whole(self) -> bool:
        return self.ending is RunEnding.WHOLE

    @cached_property
    def touched(self) -> int:
        """The cells that differ from the scaffold at some time."""
        return reduce(or_, self.changes)


class Runner:
    """Makes the runs of one scaffold in one arena. They all begin at the generation `start`."""

    def __init__(
        self, scaffold: Cycle, rule: Rule, start: int, area: Rect, budget: Budget, max_length: int = MAX_GENERATIONS
    ) -> None:
        self.scaffold = scaffold
        self.rule = rule
        self.start = start
        self.budget = budget
        self.arena = Arena(area, rule)
        self._max_length = max_length
        self._runs: dict[int, ArenaRun] = {}
        budget.spend(self.arena.conversion_work * (scaffold.period + 2))
        self._phases = [self.arena.bits_of(phase) for phase in scaffold.phases]

    def phase(self, index: int) -> int:
        """The scaffold left alone."""
        return self._phases[(self.start + index) % len(self._phases)]

    @cached_property
    def islands(self) -> list[int]:
        """The separate pieces of the scaffold, each with the cells of all its phases."""
        cells = self.scaffold.envelope
        islands = members(cluster_labels(cells, reach=1), cells)
        self.budget.spend(self.arena.conversion_work * len(islands))
        return [self.arena.bits_of(island) for island in islands]

    def contact(self, inputs: int) -> int | None:
        """The last generation in which some cells are as they would be alone; None if they always are."""
        arena = self.arena
        alone = inputs
        for index in range(self._max_length):
            if not alone or alone & arena.rim:
                return None
            later = arena.step(alone)
            if alone & self.phase(index) or arena.step(alone | self.phase(index)) != later ^ self.phase(index + 1):
                return self.start + index
            alone = later
            self.budget.spend(2 * arena.step_work)
            self.budget.check()
        return None

    def run(self, first_change: int) -> ArenaRun:
        if first_change not in self._runs:
            self._runs[first_change] = self._run_on([first_change], [], first_change)
        return self._runs[first_change]

    def run_without(self, run: ArenaRun, removal: Removal) -> ArenaRun:
        """How a run would have gone on after one more removal, which is later than those of its active objects."""
        changes = run.changes[: removal.taken - self.start + 1]
        earlier = [each for each in run.removals if each.taken < removal.taken]
        return self._run_on(changes, [*earlier, removal], changes[-1] ^ self.arena.bits_of(removal.cells))

    def _run_on(self, changes: list[int], removals: list[Removal], change: int) -> ArenaRun:
        """Add to the lists, going on from the `change` that is left of the last generation."""
        arena = self.arena
        seen_at: dict[tuple[int, int], int] = {}
        while change:
            index = len(changes) - 1
            if index >= self._max_length:
                return ArenaRun(changes, removals, RunEnding.ENDLESS)
            if change & arena.rim:
                ships = self._leaving(change)
                if not ships:
                    return ArenaRun(changes, removals, RunEnding.WILD)
                time = self.start + index
                removals += [Removal(ship.moved(0, 0, time), time, time, ship.cells()) for ship in ships]
                change ^= arena.bits_of(np.concatenate([ship.cells() for ship in ships]))
            if index % _GENERATIONS_PER_CHECK == 0:
                self.budget.spend(_GENERATIONS_PER_CHECK * arena.step_work)
                self.budget.check()
                earlier = seen_at.setdefault((change, index % len(self._phases)), index)
                if earlier != index:
                    return ArenaRun(changes, removals, self._ending_of(changes[earlier + 1 :]))
            change = arena.step(change ^ self.phase(index)) ^ self.phase(index + 1)
            changes.append(change)
        if changes[-1]:
            changes.append(0)
        return ArenaRun(changes, removals, RunEnding.WHOLE)

    def _ending_of(self, repeating: list[int]) -> RunEnding:
        """The ending of a run in which those changes come again and again."""
        if math.lcm(_DEBRIS_PERIOD, len(self._phases)) % len(repeating):
            return RunEnding.ENDLESS
        return RunEnding.STILL if len(set(repeating)) == 1 else RunEnding.OSCILLATING

    def _leaving(self, change: int) -> list[Signal]:
        """The ships that have reached the rim, as of generation 0; none if anything else has."""
        arena = self.arena
        cells = arena.cells_of(change)
        self.budget.spend(arena.conversion_work + 2 * finding_work(len(cells)))
        cells = clusters_with(cells, ~within(cells, arena.area.grown(-REACH)))
        ships, is_taken = find_signals(cells, ship_kinds(self.rule))
        if is_taken.all():
            return ships
        if len(cells) > MAX_CELLS_AT_OUTPUT:
            return []
        # An uncommon ship may be in several pieces, and may have a spark.
        nearby = arena.cells_of(change & arena.grown(arena.bits_of(cells), _UNCOMMON_SHIP_SPREAD_CELLS))
        contents = take_apart(nearby, self.rule, self.budget, _UNCOMMON_SHIP_HORIZON)
        return contents.signals if contents.has_only_ships else []


def acts_as_catalyst(island: int, changes: list[int]) -> bool:
    """Whether a piece of a scaffold is disturbed, and then recovers."""
    disturbed_at = next((index for index, change in enumerate(changes) if change & island), None)
    if disturbed_at is None:
        return False
    generations_whole = 0
    for change in changes[disturbed_at:]:
        generations_whole = 0 if change & island else generations_whole + 1
        if generations_whole == _RECOVERY_GENERATIONS:
            return True
    return False
