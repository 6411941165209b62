"""Taking a periodic group of cells apart into the objects that a Catagolue census would count.

Over one period, cells that touch in space or time form islands. Islands can affect each other in just one
way: together they crowd a dead cell that some of them alone would bring to life. So the group splits
wherever its islands can be sorted into sets of which none, left alone, causes such a birth.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import cluster_labels, connected
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.recurrence import find_cycle
from lifelab.core import Cell, Ints, Rule, group_pairs
from lifelab.core.arrays import NEIGHBOURHOOD

# Catagolue's limits on the search; past them the group counts as one object.
_MAX_ISLANDS = 16
_MAX_ASSIGNMENTS = 1 << 20
# The most cells of space and time, dead ones too, that are looked at.
_MAX_VOLUME = 1 << 26
# Room for the neighbours of the live cells' neighbours.
_MARGIN_CELLS = 2
# SciPy labels many cells quicker than NumPy does, but is slow to import.
_MIN_CELLS_DRAWN = 20_000
# In the index of a rule's table, the first cell of the `NEIGHBOURHOOD` has this bit.
_HIGHEST_BIT = 256


class _Crowding(NamedTuple):
    """A dead cell between islands."""

    # The rule's table at that generation.
    table: bytes
    # For each island, its bits of the cell's neighbourhood.
    bits: dict[int, int]


class _Volume(NamedTuple):
    """A box of space and time whose cells are numbered in reading order, a generation after another."""

    width: int
    height: int
    # The cells of one generation, and of all.
    area: int
    size: int
    # The numbers of the live cells, and how far it is from a cell to each of its `NEIGHBOURHOOD`.
    places: Ints
    steps: Ints

    @classmethod
    def around(cls, cells: Ints, times: Ints) -> "_Volume | None":
        """The box of cells that are alive at those times; None if it would be too large."""
        cells = cells - (cells.min(axis=0) - _MARGIN_CELLS)
        width, height = (cells.max(axis=0) + _MARGIN_CELLS + 1).tolist()
        area = width * height
        period = int(times[-1])
        if area * period > _MAX_VOLUME:
            return None
        row_major = np.array([1, width])
        places = cells @ row_major + area * times
        return cls(width, height, area, area * (period + 1), places, NEIGHBOURHOOD @ row_major)


def split(cycle: Cycle, rule: Rule, generation: int = 0, check: Callable[[], object] = lambda: None) -> list[Cycle]:
    """The objects, in place, each with its own least period. `check` is called between the steps, and may raise."""
    parts = split_once(cycle, rule, generation, check)
    if len(parts) == 1:
        return parts
    return [each for part in parts for each in split(part, rule, generation, check)]


def split_once(
    cycle: Cycle, rule: Rule, generation: int = 0, check: Callable[[], object] = lambda: None
) -> list[Cycle]:
    """The cycle alone if it is one object; else parts, which may split further."""
    phases = [*cycle.phases, cycle.at(cycle.period)]
    cells = np.concatenate(phases)
    populations = [len(phase) for phase in phases]
    volume = _Volume.around(cells, np.repeat(np.arange(len(phases)), populations))
    if volume is None:
        return [cycle]
    islands = _islands(volume, populations[0])
    if not islands.any():
        return [cycle]
    check()
    crowdings = _crowdings(volume, islands, rule, generation)
    check()
    joined = _join_inseparable(int(islands.max()) + 1, crowdings)
    sets = _sets(joined, crowdings, islands, cells)[islands]
    if not sets.any():
        return [cycle]
    ends = accumulate(populations[:-1])
    labelled = [(phase, sets[end - len(phase) : end]) for phase, end in zip(cycle.phases, ends, strict=True)]
    parts = (tuple(phase[labels == label] for phase, labels in labelled) for label in sorted(set(sets.tolist())))
    return [_with_least_period(Cycle(own, cycle.displacement), rule) for own in parts]


def _with_least_period(cycle: Cycle, rule: Rule) -> Cycle:
    """The cycle cut down to its least period. Phases must be in reading order."""
    if cycle.period == 1:
        return cycle
    first = cycle.phases[0]

    def move_after(span: int) -> Cell | None:
        if span == cycle.period:
            return cycle.displacement
        later = cycle.phases[span]
        if len(later) != len(first):
            return None
        moves = later - first
        dx, dy = moves[0].tolist()
        return (dx, dy) if (moves == moves[0]).all() else None

    found = find_cycle(move_after, [cycle.period], rule)
    return Cycle(cycle.phases[: found.period], found.move) if found else cycle


def _islands(volume: _Volume, population: int) -> Ints:
    """A label for each cell, equal for those that touch in space or time. The first phase has that population."""
    places = volume.places
    if len(places) < _MIN_CELLS_DRAWN:
        # Each cell is linked to its later neighbours: four in its own generation, and nine in the next.
        steps = np.concatenate([volume.steps[-4:], volume.steps + volume.area])
        # The live cells count from 1 here. The last generation is followed by an empty one.
        numbers = np.zeros(volume.size + volume.area, np.int16)
        numbers[places] = np.arange(1, len(places) + 1)
        beside = numbers[places[:, None] + steps]
        first, step = np.nonzero(beside)
        labels = connected(len(places), first, beside[first, step].astype(np.int64) - 1)
    else:
        from scipy import ndimage

        alive = np.zeros(volume.size, bool)
        alive[places] = True
        drawn, _ = ndimage.label(alive.reshape(-1, volume.height, volume.width), np.ones((3, 3, 3)))
        labels = drawn.ravel()[places].astype(np.int64) - 1
    count = int(labels.max()) + 1
    if count == 1:
        return labels
    # The last generation is the first one again, so their cells belong together.
    return connected(count, labels[:population], labels[-population:])[labels]


def _crowdings(volume: _Volume, islands: Ints, rule: Rule, generation: int) -> list[_Crowding]:
    """The distinct ways in which islands share the neighbourhood of a cell."""
    places, steps = volume.places, volume.steps
    # For each cell of space and time, its island plus one, or 0 if it is dead.
    owner = np.zeros(volume.size, np.int32)
    owner[places] = islands + 1
    beside = (places[:, None] + steps).ravel()
    # Each live cell writes its island on its neighbourhood. Where two islands meet, one of them is overwritten.
    writers = np.repeat(islands, len(NEIGHBOURHOOD))
    last = np.zeros_like(owner)
    last[beside] = writers
    is_between = np.zeros(volume.size, bool)
    is_between[beside[last[beside] != writers]] = True
    between = np.flatnonzero(is_between)
    parity = (between // volume.area + generation) % 2 if rule.alternates else np.zeros_like(between)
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
    ranks = {label: rank for rank, label in enumerate(sorted(set(joined)))}
    return [ranks[label] for label in joined]


def _sets(joined: list[int], crowdings: list[_Crowding], islands: Ints, cells: Ints) -> Ints:
    """A set for each island; all 0 if the group is one object."""
    count = max(joined) + 1
    regrouped = (_Crowding(table, _regrouped(bits, joined)) for table, bits in crowdings)
    crowdings = [crowding for crowding in regrouped if len(crowding.bits) > 1]
    for set_of in _quick_attempts(joined, islands, cells):
        if len(set(set_of)) > 1 and all(_holds(crowding, set_of) for crowding in crowdings):
            return np.array(set_of)[joined]
    for sets in range(2, count):
        if count > _MAX_ISLANDS or sets**count > _MAX_ASSIGNMENTS:
            break
        if found := _assign([0], count, sets, crowdings):
            return np.array(found)[joined]
    return np.zeros(len(joined), np.int64)


def _quick_attempts(joined: list[int], islands: Ints, cells: Ints) -> Iterator[list[int]]:
    """Sets for the joined islands that are worth trying before a search. The first gives each a set of its own."""
    count = max(joined) + 1
    yield list(range(count))
    if count > 2:
        # Parts that are never within a knight's move are separate clusters to begin with.
        y, x, place = group_pairs(cells[:, 1], cells[:, 0])
        apart = cluster_labels(np.stack([x, y], axis=1), corners=False)[place]
        yield connected(count + len(x), np.array(joined)[islands], count + apart)[:count].tolist()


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
