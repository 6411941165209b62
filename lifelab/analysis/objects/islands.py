"""Taking a periodic group of cells apart into the objects that a Catagolue census would count.

Over one period, cells that touch in space or time form islands. Islands can affect each other in just one
way: together they crowd a dead cell that some of them alone would bring to life. So the group splits
wherever its islands can be sorted into sets of which none, left alone, causes such a birth.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import FEW_CELLS, cluster_labels, connected, touching
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.recurrence import find_cycle
from lifelab.core import Cell, Ints, Rule, group_pairs
from lifelab.core.arrays import NEIGHBOURHOOD

# Catagolue's limits on the search; past them the group counts as one object.
_MAX_ISLANDS = 16
_MAX_ASSIGNMENTS = 1 << 20
# The most cells of space and time, dead ones too, that are looked at.
_MAX_VOLUME = 1 << 26
# In the index of a rule's table, the first cell of the `NEIGHBOURHOOD` has this bit.
_HIGHEST_BIT = 256


class _Crowding(NamedTuple):
    """A dead cell between islands."""

    # The rule's table at that generation.
    table: bytes
    # For each island, its bits of the cell's neighbourhood.
    bits: dict[int, int]


def split(cycle: Cycle, rule: Rule, generation: int = 0, check: Callable[[], object] = lambda: None) -> list[Cycle]:
    """The objects, in place, each with its own least period. `check` is called between the steps, and may raise."""
    sides = np.ptp(cycle.envelope, axis=0) + np.abs(cycle.displacement) + 5.0
    if sides.prod() * cycle.period > _MAX_VOLUME:
        return [cycle]
    phases = [*cycle.phases, cycle.at(cycle.period)]
    cells = np.concatenate(phases)
    times = np.repeat(np.arange(len(phases)), [len(phase) for phase in phases])
    islands = _islands(cells, times)
    if not islands.any():
        return [cycle]
    check()
    crowdings = _crowdings(cells, times, islands, rule, generation)
    check()
    joined = _join_inseparable(int(islands.max()) + 1, crowdings)
    sets = _sets(joined, crowdings, islands, cells)[islands]
    if not sets.any():
        return [cycle]
    sets_by_phase = np.split(sets, np.flatnonzero(np.diff(times)) + 1)
    objects = []
    for label in np.unique(sets):
        own = tuple(phase[labels == label] for phase, labels in zip(cycle.phases, sets_by_phase, strict=False))
        objects += split(_with_least_period(Cycle(own, cycle.displacement), rule), rule, generation, check)
    return objects


def _with_least_period(cycle: Cycle, rule: Rule) -> Cycle:
    """The cycle cut down to its least period. Phases must be in reading order."""
    first = cycle.phases[0]

    def move_after(span: int) -> Cell | None:
        if span == cycle.period:
            return cycle.displacement
        later = cycle.phases[span]
        if len(later) != len(first) or np.ptp(later - first, axis=0).any():
            return None
        dx, dy = (later[0] - first[0]).tolist()
        return dx, dy

    found = find_cycle(move_after, [cycle.period], rule)
    return Cycle(cycle.phases[: found.period], found.move) if found else cycle


def _islands(cells: Ints, times: Ints) -> Ints:
    """A label for each cell, equal for those that touch in space or time."""
    if len(cells) <= FEW_CELLS:
        labels = touching(np.column_stack([times, cells]))
    else:
        from scipy import ndimage

        x, y = (cells - cells.min(axis=0)).T
        alive = np.zeros((times[-1] + 1, y.max() + 1, x.max() + 1), bool)
        alive[times, y, x] = True
        labels = ndimage.label(alive, np.ones((3, 3, 3)))[0][times, y, x].astype(np.int64) - 1
    count = int(labels.max()) + 1
    if count == 1:
        return labels
    # The last generation is the first one again, so their cells belong together.
    return connected(count, labels[times == 0], labels[times == times[-1]])[labels]


def _crowdings(cells: Ints, times: Ints, islands: Ints, rule: Rule, generation: int) -> list[_Crowding]:
    """The distinct ways in which islands share the neighbourhood of a cell."""
    x, y = (cells - cells.min(axis=0) + 2).T
    height = int(y.max()) + 3
    width = int(x.max()) + 3
    # For each cell of space and time, its island plus one, or 0 if it is dead.
    owner = np.zeros((int(times[-1]) + 1) * height * width, np.int32)
    places = (times * height + y) * width + x
    owner[places] = islands + 1
    steps = NEIGHBOURHOOD @ (1, width)
    beside = (places[:, None] + steps).ravel()
    # Each live cell writes its island on its neighbourhood. Where two islands meet, one of them is overwritten.
    writers = np.repeat(islands, len(NEIGHBOURHOOD))
    last = np.zeros_like(owner)
    last[beside] = writers
    between = np.unique(beside[last[beside] != writers])
    parity = (between // (height * width) + generation) % 2 if rule.alternates else np.zeros_like(between)
    crowdings = []
    for odd, *owners in set(map(tuple, np.column_stack([parity, owner[between[:, None] + steps]]).tolist())):
        bits: dict[int, int] = {}
        for place, island in enumerate(owners):
            if island:
                bits[island - 1] = bits.get(island - 1, 0) | _HIGHEST_BIT >> place
        crowdings.append(_Crowding(rule.step_table(odd), bits))
    return crowdings


def _regrouped(bits: dict[int, int], set_of: list[int]) -> dict[int, int]:
    """The bits of each set, given those of each island and the set of each island."""
    total: dict[int, int] = {}
    for island, mask in bits.items():
        total[set_of[island]] = total.get(set_of[island], 0) | mask
    return total


def _holds(crowding: _Crowding, set_of: list[int]) -> bool:
    """Whether the cell stays dead with each set alone."""
    return not any(crowding.table[mask] for mask in _regrouped(crowding.bits, set_of).values())


def _join_inseparable(count: int, crowdings: list[_Crowding]) -> list[int]:
    """Join two islands wherever one would cause a birth that only the other prevents."""
    joined = list(range(count))
    changed = True
    while changed:
        changed = False
        for table, bits in crowdings:
            meeting = _regrouped(bits, joined)
            if len(meeting) == 2 and any(table[mask] for mask in meeting.values()):
                kept, gone = sorted(meeting)
                joined = [kept if label == gone else label for label in joined]
                changed = True
    ranks: list[int] = np.unique(joined, return_inverse=True)[1].tolist()
    return ranks


def _sets(joined: list[int], crowdings: list[_Crowding], islands: Ints, cells: Ints) -> Ints:
    """A set for each island; all 0 if the group is one object."""
    count = max(joined) + 1
    regrouped = (_Crowding(table, _regrouped(bits, joined)) for table, bits in crowdings)
    crowdings = [crowding for crowding in regrouped if len(crowding.bits) > 1]
    # Two quick attempts come before the search. The first gives each island a set of its own.
    attempts = [list(range(count))]
    if count > 2:
        # Parts that are never within a knight's move are separate clusters to begin with.
        y, x, place = group_pairs(cells[:, 1], cells[:, 0])
        apart = cluster_labels(np.stack([x, y], axis=1), corners=False)[place]
        attempts.append(connected(count + len(x), np.array(joined)[islands], count + apart)[:count].tolist())
    for set_of in attempts:
        if len(set(set_of)) > 1 and all(_holds(crowding, set_of) for crowding in crowdings):
            return np.array(set_of)[joined]
    for sets in range(2, count):
        if count > _MAX_ISLANDS or sets**count > _MAX_ASSIGNMENTS:
            break
        if found := _assign([0], count, sets, crowdings):
            return np.array(found)[joined]
    return np.zeros(len(joined), np.int64)


def _assign(set_of: list[int], count: int, sets: int, crowdings: list[_Crowding]) -> list[int] | None:
    """Extend an assignment of the first islands to all, using more than one of at most that many sets."""
    newest = len(set_of) - 1
    if not all(_holds(crowding, set_of) for crowding in crowdings if max(crowding.bits) == newest):
        return None
    if len(set_of) == count:
        return set_of if any(set_of) else None
    # The next island goes into a set that is in use, or into the first that is not.
    for choice in range(min(max(set_of) + 2, sets)):
        if found := _assign([*set_of, choice], count, sets, crowdings):
            return found
    return None
