"""Sorting a board into groups of cells that repeat when left alone, and regions that are still active."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.clusters import REACH, cluster_labels, connected, members
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.shape import Shape, shape_of
from lifelab.analysis.objects.trace import Hasher, Trace
from lifelab.core import Ints, Rule

# Nearly all that a soup leaves repeats within this many generations.
_FIRST_LOOK = 4
_LONGEST_JOINT_PERIOD = 5000
_MAX_REMEMBERED_BITS = 1 << 28
_MAX_ABSORBED, _MAX_ABSORBED_SHIPS = 400, 12
_PIECE_SPACING, _MAX_PIECES = 4, 10
_GAPS, _MOST_CELLS_WIDENED = (2, 3, 6, 16), 2500


class PeriodicShape:
    """A shape that repeats. All its copies on a board share one specimen, so it is studied once."""

    def __init__(self, cycle: Cycle, rule: Rule, generation: int) -> None:
        self.cycle, self._rule, self._generation = cycle, rule, generation

    @cached_property
    def objects(self) -> list[tuple[str, Cycle]]:
        """What a census counts in it: apgcodes, and their cycles in place."""
        parts = split(self.cycle, self._rule, self._generation)
        return [(apgcode_of(part, self._rule, self._generation), part) for part in parts]


@dataclass(frozen=True, eq=False)
class Group:
    """Cells, and the corner of their bounding box. `periodic` is None while they are active."""

    cells: Ints
    corner: tuple[int, int]
    periodic: PeriodicShape | None

    @property
    def cycle(self) -> Cycle:
        assert self.periodic
        return self.periodic.cycle


@dataclass(frozen=True)
class Partition:
    """A board's cells as repeating groups and active regions. No two groups of one velocity ever touch."""

    repeating: list[Group]
    active: list[Group]

    def census(self) -> Counter[str]:
        census: Counter[str] = Counter()
        for periodic, count in Counter(group.periodic for group in self.repeating if group.periodic).items():
            for apgcode, _ in periodic.objects:
                census[apgcode] += count
        return census

    def cells_at(self, generation: int) -> Ints:
        """The cells of the repeating groups, each left alone, that many generations on or back."""
        return _placed(self.repeating, generation)[0]


def _placed(groups: list[Group], generation: int | None = None) -> tuple[Ints, Ints]:
    """The groups' cells at a generation, or else their envelopes, and the index of each cell's group."""
    indices: dict[PeriodicShape | None, list[int]] = defaultdict(list)
    for index, group in enumerate(groups):
        indices[group.periodic].append(index)
    parts, owners = [np.zeros((0, 2), np.int64)], [np.zeros(0, np.int64)]
    for periodic, alike in indices.items():
        if periodic is None:
            parts += [groups[index].cells for index in alike]
            owners.append(np.repeat(alike, [len(groups[index].cells) for index in alike]))
        else:
            own = periodic.cycle.envelope if generation is None else periodic.cycle.at(generation)
            parts.append((np.array([groups[index].corner for index in alike])[:, None] + own).reshape(-1, 2))
            owners.append(np.repeat(alike, len(own)))
    return np.concatenate(parts), np.concatenate(owners)


def _linked_groups(cells: Ints, owners: Ints) -> list[list[int]]:
    """The sets of two or more owners whose cells come within reach of each other."""
    count = int(owners.max()) + 1
    labels = connected(count + len(owners), owners, count + cluster_labels(cells))[:count]
    shared = np.flatnonzero(np.bincount(labels)[labels] > 1)
    return [each.tolist() for each in members(labels[shared], shared)]


class _EnvelopeIndex:
    """The envelopes of a board's groups, sorted so that those near a trail are quickly found."""

    def __init__(self, groups: list[Group]) -> None:
        cells, owners = _placed(groups)
        self._axis = int(np.ptp(cells, axis=0).argmax())
        order = np.argsort(cells[:, self._axis], kind="stable")
        self._cells, self._owners = cells[order], owners[order]
        self._along = self._cells[:, self._axis].copy()
        self._is_other = np.ones(len(groups), bool)

    def first_touched(self, trail: Ints, times: Ints, team: set[int]) -> set[int]:
        low, high = trail.min(axis=0) - REACH, trail.max(axis=0) + REACH + 1
        band = slice(*np.searchsorted(self._along, [low[self._axis], high[self._axis]]))
        across = self._cells[band, 1 - self._axis]
        near = band.start + np.flatnonzero((across >= low[1 - self._axis]) & (across < high[1 - self._axis]))
        self._is_other[list(team)] = False
        near = near[self._is_other[self._owners[near]]]
        self._is_other[list(team)] = True
        if not len(near):
            return set()
        width, height = (high - low + 2 * REACH).tolist()
        never = times[-1] + 1
        arrival = np.full(width * height, never, np.int16)
        # Written latest first, so that each cell keeps its earliest generation.
        arrival[((trail - low + REACH) @ (1, width))[::-1]] = times[::-1]
        steps = (np.arange(-REACH, REACH + 1)[:, None] * width + np.arange(-REACH, REACH + 1)).ravel()
        touched = arrival[((self._cells[near] - low + REACH) @ (1, width))[:, None] + steps].min(axis=1)
        return set(self._owners[near[touched == min(touched.min(), never - 1)]].tolist())


class Partitioner:
    """Surveys boards of one rule, and remembers the shapes that it has met. For one thread at a time."""

    def __init__(self, rule: Rule, hasher: Hasher = hash) -> None:
        self.rule = rule
        self._hasher = hasher
        self._traces: dict[tuple[Shape, int], Trace] = {}
        self._periodic_shapes: dict[tuple[bytes, int], PeriodicShape] = {}
        self._remembered_bits = 0

    def partition(
        self, cells: Ints, generation: int, horizon: int, budget: Budget, patience: float = math.inf
    ) -> Partition:
        """Partition cells given in reading order. Periods beyond `horizon`, or the budget, pass for activity.

        So does whatever takes over `patience` seconds to piece together.
        """
        if not len(cells):
            return Partition([], [])
        parity = generation % 2 if self.rule.alternates else 0
        groups = self._first_look(cells, parity, budget)
        with suppress(OutOfTime):
            self._absorb_neighbours(groups, parity, min(horizon, _LONGEST_JOINT_PERIOD), budget.at_most(patience))
        with suppress(OutOfTime):
            while self._join_touching(groups, parity, horizon, budget):
                pass
        return Partition(
            [group for group in groups if group.periodic], [group for group in groups if not group.periodic]
        )

    def by_gaps(self, cells: Ints, generation: int, horizon: int, gap: int, budget: Budget) -> Partition | None:
        """Quicker for a few large ships: cells that no such gap parts are one group. None unless all repeat."""
        groups = []
        for own in members(cluster_labels(cells // gap, reach=1), cells):
            x, y = own.min(axis=0).tolist()
            if not (periodic := self._periodic_shape(own, generation % 2 * self.rule.alternates, horizon, budget)):
                return None
            groups.append(Group(own, (x, y), periodic))
        return Partition(groups, [])

    def widened(self, partition: Partition, generation: int, horizon: int, budget: Budget) -> Partition:
        """An active region may repeat together with all that lies round it, however it comes to touch that."""
        groups, parity = [*partition.repeating, *partition.active], generation % 2 * self.rule.alternates
        with suppress(OutOfTime):
            for gap in _GAPS if partition.active else ():
                owners = np.repeat(np.arange(len(groups)), [len(group.cells) for group in groups])
                for indices in _linked_groups(np.concatenate([group.cells for group in groups]) // gap, owners):
                    team = [groups[index] for index in indices]
                    is_small = sum(len(group.cells) for group in team) <= _MOST_CELLS_WIDENED
                    if is_small and not all(group.periodic for group in team):
                        budget.check()
                        if (whole := self._merged(team, parity, horizon, budget)).periodic:
                            partition = Partition(
                                [*(group for group in partition.repeating if group not in team), whole],
                                [group for group in partition.active if group not in team],
                            )
                groups = [*partition.repeating, *partition.active]
        return partition

    def _first_look(self, cells: Ints, parity: int, budget: Budget) -> list[Group]:
        labels = cluster_labels(cells)
        cells = cells[np.argsort(labels, kind="stable")]
        sizes = np.bincount(labels)
        starts = np.cumsum(sizes) - sizes
        corners = np.minimum.reduceat(cells, starts)
        forms = (cells - np.repeat(corners, sizes, axis=0)).tobytes()
        ranges = list(zip(starts.tolist(), (starts + sizes).tolist(), strict=True))
        keys = [forms[16 * start : 16 * end] for start, end in ranges]
        periodic_shapes = {}
        # Common shapes come first, so that they have their names even if time runs out.
        for form, _ in Counter(keys).most_common():
            periodic = self._periodic_shapes.get((form, parity))
            if periodic is None and not budget.is_spent():
                own = np.frombuffer(form, np.int64).reshape(-1, 2)
                periodic = self._periodic_shape(own, parity, _FIRST_LOOK, budget.without_deadline())
            periodic_shapes[form] = periodic
        budget.progress.check()
        places = zip(ranges, corners.tolist(), keys, strict=True)
        return [Group(cells[start:end], (x, y), periodic_shapes[key]) for (start, end), (x, y), key in places]

    def _trace(self, cells: Ints, parity: int) -> Trace | None:
        shape = shape_of(cells)
        if shape is None:
            return None
        if self._remembered_bits > _MAX_REMEMBERED_BITS:
            self._traces.clear()
            self._periodic_shapes.clear()
            self._remembered_bits = 0
        if (shape, parity) not in self._traces:
            self._traces[shape, parity] = Trace(shape, self.rule, parity, self._hasher)
        return self._traces[shape, parity]

    def _extend(self, trace: Trace, length: int, budget: Budget) -> None:
        before = trace.length
        trace.extend(length, 32 + length // 2, budget)
        self._remembered_bits += (trace.length - before) * (trace.shapes[-1].bits.bit_length() + 3000)

    def _periodic_shape(self, cells: Ints, parity: int, horizon: int, budget: Budget) -> PeriodicShape | None:
        trace = self._trace(cells, parity)
        if trace is None:
            return None
        self._extend(trace, horizon, budget)
        if trace.repeat != 0:
            return None
        key = (trace.cycle.phases[0].tobytes(), parity)
        return self._periodic_shapes.setdefault(key, PeriodicShape(trace.cycle, self.rule, parity))

    def _merged(self, groups: Iterable[Group], parity: int, horizon: int, budget: Budget) -> Group:
        cells = np.concatenate([group.cells for group in groups])
        x, y = cells.min(axis=0).tolist()
        return Group(cells, (x, y), self._periodic_shape(cells, parity, horizon, budget))

    def _absorb_neighbours(self, groups: list[Group], parity: int, horizon: int, budget: Budget) -> None:
        """An active cluster may be one piece of an object: add whatever it runs into, and look again."""
        pending = [index for index, group in enumerate(groups) if not group.periodic]
        if not pending:
            return
        budget.check()
        envelopes = _EnvelopeIndex(groups)
        ships = {index for index, group in enumerate(groups) if group.periodic and any(group.cycle.displacement)}
        tried: set[int] = set()
        absorbed: set[int] = set()
        found = []

        def grow(team: set[int]) -> None:
            # A gun would otherwise take in the whole of its stream, one ship at a time.
            while len(team) < _MAX_ABSORBED and len(team & ships) <= _MAX_ABSORBED_SHIPS and not team & absorbed:
                budget.check()
                cells = np.concatenate([groups[member].cells for member in team])
                touched = self._first_touched(cells, team, envelopes, parity, horizon, budget)
                if not touched:
                    whole = self._merged([groups[member] for member in team], parity, 0, budget)
                    if whole.periodic:
                        found.append(whole)
                        absorbed.update(team)
                    break
                team |= touched
            tried.update(team)

        try:
            for index in pending:
                if index not in tried:
                    grow({index})
            # Two pieces that meet halfway never reach each other's places, so neighbours are also tried together.
            if left := [index for index in pending if index not in absorbed]:
                cells, owners = _placed([groups[index] for index in left])
                for team in _linked_groups(cells // _PIECE_SPACING, owners):
                    if len(team) <= _MAX_PIECES:
                        grow({left[member] for member in team})
        finally:
            groups[:] = [group for index, group in enumerate(groups) if index not in absorbed] + found

    def _first_touched(
        self, cells: Ints, team: set[int], envelopes: _EnvelopeIndex, parity: int, horizon: int, budget: Budget
    ) -> set[int]:
        """The groups outside the team that its cells, left alone, first come within reach of."""
        trace, corner = self._trace(cells, parity), cells.min(axis=0)
        start, stop = 0, 2 * _FIRST_LOOK
        while trace and start <= min(trace.length, horizon):
            self._extend(trace, stop, budget)
            reached, times = trace.trail(range(start, min(stop, trace.length + 1)))
            if len(times) and (touched := envelopes.first_touched(reached + corner, times, team)):
                return touched
            start, stop = stop, min(4 * stop, horizon + 1)
        return set()

    def _join_touching(self, groups: list[Group], parity: int, horizon: int, budget: Budget) -> bool:
        """Join repeating groups of one velocity that come within reach; True if there were any."""
        fleets: dict[tuple[int, int, int], list[Group]] = defaultdict(list)
        for group in groups:
            if group.periodic:
                fleets[group.cycle.velocity].append(group)
        joined: dict[Group, list[Group]] = {}
        for fleet in fleets.values():
            if len(fleet) > 1:
                for team in ([fleet[index] for index in indices] for indices in _linked_groups(*_placed(fleet))):
                    period = min(math.lcm(*(group.cycle.period for group in team)), _LONGEST_JOINT_PERIOD)
                    joined[self._merged(team, parity, max(period, horizon), budget)] = team
        gone = {group for team in joined.values() for group in team}
        groups[:] = [group for group in groups if group not in gone] + list(joined)
        return bool(joined)
