"""Runs small patterns to their end and says what each leaves. This is the Python half of `soup_kernels`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.population_series import observed_growth
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.shape import shape_of
from lifelab.analysis.objects.trace import Trace
from lifelab.core import Bytes, Ints, Pattern, Progress, QuadTree, Rule
from lifelab.engines.circuit import circuits_for
from lifelab.engines.kernels import soup_kernels as kernels
from lifelab.engines.layout import aligned_zeros
from lifelab.lab.soups import growth

# The budget of one soup. It counts work, not time, so that a census is the same on every machine.
MAX_GENERATIONS, MAX_POPULATION, MAX_TILE_STEPS = 120_000, 50_000, 8_000_000
_MILESTONE = 6000
_MAX_REMEMBERED = 200_000
# A 16×16 soup starts in the middle of a tile.
_INSET = 4


@dataclass
class SoupOutcomes:
    """What became of some patterns, by their place among them."""

    # Roughly how long each lived, a generation at which its census holds, and its population then.
    lifespans: Ints
    ends: Ints
    populations: Ints
    # For each apgcode, arrays that name a pattern once for each such object in its ash.
    owners: dict[str, list[Ints]] = field(default_factory=dict)

    def add(self, apgcodes: tuple[str, ...], owners: Ints) -> None:
        for apgcode in apgcodes:
            self.owners.setdefault(apgcode, []).append(owners)

    def census(self) -> Counter[str]:
        return Counter({apgcode: sum(map(len, parts)) for apgcode, parts in self.owners.items()})


class ShapeFacts(NamedTuple):
    """The period is 0 for a shape that does not repeat. All but `objects` go into the kernel's table."""

    marks_key: int = 0
    period: int = 0
    dx: int = 0
    dy: int = 0
    objects: tuple[str, ...] = ()


class ShapeCache:
    """What clusters of cells are, under one rule. Any number of threads may share it."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._facts: dict[int, ShapeFacts] = {}
        self._objects: dict[object, tuple[str, ...]] = {}

    def study(self, key: int, cells: Ints, progress: Progress) -> ShapeFacts:
        if known := self._facts.get(key):
            return known
        if len(self._facts) > _MAX_REMEMBERED:
            self._facts, self._objects = {}, {}
        answer = ShapeFacts()
        if shape := shape_of(cells):
            trace = Trace(shape, self.rule)
            trace.extend(kernels.LONGEST_PERIOD, 24 + max(shape.width, shape.height), Budget(progress=progress))
            if trace.repeat == 0:
                cycle = trace.cycle
                marks = kernels.marks_key(cycle.envelope)
                answer = ShapeFacts(marks, cycle.period, *cycle.displacement, self._objects_in(cycle))
        self._facts[key] = answer
        return answer

    def _objects_in(self, cycle: Cycle) -> tuple[str, ...]:
        first = cycle.phases[0]
        if known := self._objects.get(shape_of(first)):
            return known
        parts = split(cycle, self.rule)
        if len(parts) > 1:
            objects = tuple(apgcode for part in parts for apgcode in self._objects_in(part))
        else:
            objects = (apgcode_of(cycle, self.rule),)
        for way in self.rule.orientations:
            self._objects[shape_of(way.of_cells(first))] = objects
        return objects


class SoupRunner:
    """Runs soups to their ash, for one thread at a time. Its large arrays take memory only as far as they are used."""

    def __init__(self, shapes: ShapeCache) -> None:
        self._shapes, self._rule = shapes, shapes.rule
        tiles = kernels.MAX_TILES
        self._state = np.zeros(kernels.STATE_SIZE, np.int64)
        self._populations = np.zeros((MAX_GENERATIONS + _MILESTONE) // kernels.SAMPLE_EVERY + 1, np.int64)
        self._clusters = np.zeros((kernels.MAX_CLUSTERS + 1, kernels.CLUSTER_SIZE), np.int64)
        self._members = np.zeros((kernels.MAX_CELLS, 2), np.int64)
        self._table = np.zeros(kernels.MAX_SHAPES * kernels.SHAPE_SIZE, np.int64)
        self._objects: dict[int, tuple[str, ...]] = {}
        self._found = np.zeros(4 * kernels.MAX_CLUSTERS, np.int32)
        self._arrays = (
            self._state,
            aligned_zeros((4 * kernels.PLANE,), np.uint32),
            np.zeros(8 * tiles, np.uint32),
            np.zeros(kernels.TILE_SIZE * tiles, np.int32),
            np.zeros(2 * tiles, np.int32),
            np.zeros(4 * tiles, np.int32),
            self._populations,
            *circuits_for(self._rule),
            np.zeros(kernels.MAX_CELLS, np.int32),
            self._clusters,
            self._members,
            self._table,
        )

    def run_soups(self, bits: Bytes, layout: Ints, progress: Progress) -> SoupOutcomes:
        """Run a soup for each row of `bits`. A row of `layout` is a cell's x and y, and the column that it shows."""
        tiles, within = np.divmod(layout[:, :2] + _INSET, kernels.SIDE)
        spots = np.column_stack([tiles, within, layout[:, 2]])[np.lexsort(tiles.T)].astype(np.int64, order="C")
        outcomes = np.zeros((len(bits), kernels.OUTCOME_SIZE), np.int64)
        soup_outcomes = SoupOutcomes(
            outcomes[:, kernels.LIFESPAN], outcomes[:, kernels.END], outcomes[:, kernels.FINAL_POPULATION]
        )
        state, collected = self._state, 0
        state[[kernels.SOUP, kernels.FOUND, kernels.PHASE]] = 0, 0, kernels.STARTING
        state[kernels.MOST_CELLS] = MAX_POPULATION
        while True:
            progress.check()
            status = kernels.run_soups(*self._arrays, bits, spots, _MILESTONE, outcomes, self._found)
            index, is_crowded = int(state[kernels.SOUP]), len(self._objects) > kernels.MAX_SHAPES // 2
            if status == kernels.FINISHED or is_crowded or state[kernels.FOUND] > 2 * kernels.MAX_CLUSTERS:
                for apgcodes, owners in self._collect(outcomes[collected:index, kernels.LAST_FOUND]):
                    soup_outcomes.add(apgcodes, owners + collected)
                collected = index
            if is_crowded:
                self._table[:], self._objects = 0, {}
            if status == kernels.FINISHED:
                return soup_outcomes
            if status == kernels.NEW_SHAPE:
                self._learn(progress)
            elif status != kernels.GOING_ON:
                start = Pattern(QuadTree.from_cells(layout[bits[index, layout[:, 2]] != 0, :2]), self._rule)
                if ending := self._ending(start, status == kernels.OVERGROWN, progress):
                    soup_outcomes.add(tuple(ending.census.elements()), np.array([index]))
                    outcomes[index, [kernels.END, kernels.LAST_FOUND]] = ending.generation, state[kernels.FOUND]
                    state[[kernels.SOUP, kernels.PHASE]] = index + 1, kernels.STARTING

    def _collect(self, ends: Ints) -> Iterator[tuple[tuple[str, ...], Ints]]:
        """Empty the kernel's list of finds, in which each pattern's part stops at its entry of `ends`."""
        slots = self._found[: self._state[kernels.FOUND]].astype(np.uint16)
        self._state[kernels.FOUND] = 0
        order = np.argsort(slots, kind="stable")
        owners = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))[order]
        kinds, starts = np.unique(slots[order], return_index=True)
        for slot, part in zip(kinds.tolist(), np.split(owners, starts[1:]), strict=False):
            yield self._objects[slot], part

    def _learn(self, progress: Progress) -> None:
        cluster = self._clusters[self._state[kernels.ASKED]].tolist()
        key, cells = cluster[kernels.KEY], self._members[cluster[kernels.FIRST_CELL] : cluster[kernels.LAST_CELL]]
        *facts, objects = self._shapes.study(key, cells, progress)
        slot = kernels.shape_slot(self._table, key)
        self._table.reshape(-1, kernels.SHAPE_SIZE)[slot] = key, *facts
        self._objects[slot] = objects

    def _ending(self, start: Pattern, is_overgrown: bool, progress: Progress) -> growth.Ending | None:
        """For a pattern that has not settled: how it is to be counted, or None if it is to run on."""
        state = self._state
        generation = int(state[kernels.GENERATION])
        populations = self._populations[: generation // kernels.SAMPLE_EVERY + 1].tolist()
        if state[kernels.POPULATION] > MAX_POPULATION:
            return growth.Ending(Counter([growth.EXPLOSIVE]), generation)
        if ending := growth.steady_ending(start, populations, kernels.SAMPLE_EVERY, progress):
            return ending
        if is_overgrown or generation >= MAX_GENERATIONS or state[kernels.WORK] > MAX_TILE_STEPS:
            code = growth.IRREGULAR.get(observed_growth(populations) or "", growth.UNSETTLED)
            return growth.Ending(Counter([code]), generation)
        state[kernels.NEXT_MILESTONE] += _MILESTONE
        return None
