"""Runs small patterns to their end and says what each leaves. This is the Python half of `soup_kernels`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.population_series import observed_growth
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.shape import Shape, array_of, shape_of
from lifelab.analysis.objects.trace import Trace
from lifelab.core import Bytes, Ints, Pattern, Progress, QuadTree, Rule
from lifelab.engines.circuit import circuits_for
from lifelab.engines.kernels import soup_kernels as kernels
from lifelab.engines.kernels import soup_world as world
from lifelab.engines.kernels.soup_gliders import GLIDER_SIZE, MAX_ESCAPED
from lifelab.engines.layout import aligned_zeros
from lifelab.searches.soups import growth
from lifelab.searches.soups.replicators import FAR_OUT, has_replicator
from lifelab.searches.soups.speed_limit import glider_headings

# The budget of one soup. It counts work, not time, so that a census is the same on every machine.
MAX_GENERATIONS, MAX_POPULATION, MAX_TILE_STEPS = 120_000, 50_000, 8_000_000
_MILESTONE, _EARLY_MILESTONE = 6000, 600
_MAX_REMEMBERED = 200_000
# A 16×16 soup starts in the middle of a tile.
INSET = 4


@dataclass
class SoupOutcomes:
    """What became of some patterns, by their place among them."""

    # Roughly how long each lived, a generation at which its census holds, and its population then.
    lifespans: Ints
    ends: Ints
    populations: Ints
    # For each apgcode, arrays that name a pattern once for each such object in its ash.
    owners: dict[str, list[Ints]] = field(default_factory=dict)
    # The clusters of the ash, by their cycle: rows of a pattern's place, and the x and y of the cluster's corner.
    clusters: list[tuple["ShapeFacts", Ints]] = field(default_factory=list)
    # The places of the patterns that never came to rest.
    unsettled: list[int] = field(default_factory=list)

    def add(self, apgcodes: tuple[str, ...], owners: Ints) -> None:
        for apgcode in apgcodes:
            self.owners.setdefault(apgcode, []).append(owners)

    def census(self) -> Counter[str]:
        return Counter({apgcode: sum(map(len, parts)) for apgcode, parts in self.owners.items()})


class ShapeFacts(NamedTuple):
    """The period is 0 for a shape that does not repeat. The first four go into the kernel's table."""

    marks_key: int = 0
    period: int = 0
    dx: int = 0
    dy: int = 0
    objects: tuple[str, ...] = ()
    cycle: Cycle | None = None


class ShapeCache:
    """What clusters of cells are, under one rule. Any number of threads may share it."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._facts: dict[int, ShapeFacts] = {}
        self._objects: dict[Shape, tuple[str, ...]] = {}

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
                answer = ShapeFacts(marks, cycle.period, *cycle.displacement, self._objects_in(cycle), cycle)
        self._facts[key] = answer
        return answer

    def _objects_in(self, cycle: Cycle) -> tuple[str, ...]:
        first = array_of(cycle.phases[0])
        if known := self._objects.get(Shape.from_array(first)):
            return known
        parts = split(cycle, self.rule)
        if len(parts) > 1:
            objects = tuple(apgcode for part in parts for apgcode in self._objects_in(part))
        else:
            objects = (apgcode_of(cycle, self.rule),)
        for way in self.rule.orientations:
            self._objects[Shape.from_array(way.of_array(first))] = objects
        return objects


def spots_of(layouts: Ints) -> Ints:
    """Layouts as the kernels take them."""
    tiles, within = np.divmod(layouts[..., :2] + INSET, world.SIDE)
    order = np.lexsort((tiles[..., 0], tiles[..., 1]))[..., None]
    spots = np.take_along_axis(np.dstack([tiles, within, layouts[..., 2]]), order, axis=1)
    return spots.astype(np.int64, order="C")


class SoupRunner:
    """Runs soups to their ash, for one thread at a time. Its large arrays take memory only as far as they are used."""

    def __init__(self, shapes: ShapeCache) -> None:
        self._shapes, self._rule = shapes, shapes.rule
        tiles = world.MAX_TILES
        self._state = np.zeros(world.STATE_SIZE, np.int64)
        self._populations = np.zeros((MAX_GENERATIONS + _MILESTONE) // world.SAMPLE_EVERY + 1, np.int64)
        self._clusters = np.zeros((kernels.MAX_CLUSTERS + 1, kernels.CLUSTER_SIZE), np.int64)
        self._members = np.zeros((kernels.MAX_CELLS, 2), np.int64)
        self._table = np.zeros(kernels.MAX_SHAPES * kernels.SHAPE_SIZE, np.int64)
        self._facts: dict[int, ShapeFacts] = {}
        self._found = np.zeros((4 * kernels.MAX_CLUSTERS, 3), np.int32)
        # The arrays of a `World`, with which every kernel's arguments begin.
        self.world = (
            self._state,
            aligned_zeros((4 * world.PLANE,), np.uint32),
            np.zeros(8 * tiles, np.uint32),
            np.zeros(world.TILE_SIZE * tiles, np.int32),
            np.zeros(2 * tiles, np.int32),
            aligned_zeros((3 * tiles,), np.int32),
            self._populations,
            *circuits_for(self._rule),
        )
        queue, escaped = np.zeros(kernels.MAX_CELLS, np.int32), np.zeros((MAX_ESCAPED + 1) * GLIDER_SIZE, np.int64)
        gliders = glider_headings(self._rule), escaped
        self._arrays = (*self.world, queue, self._clusters, self._members, self._table, *gliders)
        # Life has no replicator that a soup could make.
        self._first_look = _MILESTONE if self._rule.is_life or self._rule.has_b0 else 2 * _EARLY_MILESTONE

    def run_soups(self, bits: Bytes, layout: Ints, progress: Progress) -> SoupOutcomes:
        """Run a soup for each row of `bits`. A row of `layout` is a cell's x and y, and the column that it shows.

        There is one layout for all soups, or one for each.
        """
        layouts = layout.reshape(-1, *layout.shape[-2:])
        spots = spots_of(layouts)
        outcomes = np.zeros((len(bits), kernels.OUTCOME_SIZE), np.int64)
        soup_outcomes = SoupOutcomes(
            outcomes[:, kernels.LIFESPAN], outcomes[:, kernels.END], outcomes[:, kernels.FINAL_POPULATION]
        )
        state, collected = self._state, 0
        state[[world.SOUP, world.FOUND, world.PHASE]] = 0, 0, kernels.STARTING
        state[world.MOST_CELLS] = MAX_POPULATION
        while True:
            progress.check()
            status = kernels.run_soups(*self._arrays, bits, spots, self._first_look, outcomes, self._found)
            index, is_crowded = int(state[world.SOUP]), len(self._facts) > kernels.MAX_SHAPES // 2
            if status == kernels.FINISHED or is_crowded or state[world.FOUND] > 2 * kernels.MAX_CLUSTERS:
                for facts, places in self._collect(outcomes[collected:index, kernels.LAST_FOUND], collected):
                    soup_outcomes.add(facts.objects, places[:, 0])
                    soup_outcomes.clusters.append((facts, places))
                collected = index
            if is_crowded:
                self._table[:], self._facts = 0, {}
            if status == kernels.FINISHED:
                return soup_outcomes
            if status == kernels.NEW_SHAPE:
                self._learn(progress)
            elif status != kernels.GOING_ON:
                own = layouts[index % len(layouts)]
                start = Pattern(QuadTree.from_cells(own[bits[index, own[:, 2]] != 0, :2]), self._rule)
                if ending := self._ending(start, status == kernels.OVERGROWN, progress):
                    soup_outcomes.add(tuple(ending.census.elements()), np.array([index]))
                    soup_outcomes.unsettled.append(index)
                    outcomes[index, [kernels.END, kernels.LAST_FOUND]] = ending.generation, state[world.FOUND]
                    state[[world.SOUP, world.PHASE]] = index + 1, kernels.STARTING

    def _collect(self, ends: Ints, first: int) -> Iterator[tuple[ShapeFacts, Ints]]:
        """Empty the kernel's list of finds, in which each pattern from the `first` has a part that stops at its end."""
        found = self._found[: self._state[world.FOUND]]
        self._state[world.FOUND] = 0
        slots = found[:, 0].astype(np.uint16)
        order = np.argsort(slots, kind="stable")
        owners = np.repeat(np.arange(first, first + len(ends)), np.diff(ends, prepend=0))
        kinds, starts = np.unique(slots[order], return_index=True)
        places = np.column_stack([owners, found[:, 1:] - INSET])[order]
        for slot, part in zip(kinds.tolist(), np.split(places, starts[1:]), strict=False):
            yield self._facts[slot], part

    def _learn(self, progress: Progress) -> None:
        cluster = self._clusters[self._state[world.ASKED]].tolist()
        key, cells = cluster[kernels.KEY], self._members[cluster[kernels.FIRST_CELL] : cluster[kernels.LAST_CELL]]
        facts = self._shapes.study(key, cells, progress)
        slot = kernels.shape_slot(self._table, key)
        self._table.reshape(-1, kernels.SHAPE_SIZE)[slot] = key, *facts[:4]
        self._facts[slot] = facts

    def _far_cells(self) -> Ints:
        """The live cells but for the escaped gliders; none, if none of them is `FAR_OUT`."""
        state, cells, _, tiles = self.world[:4]
        tiles = tiles.reshape(-1, world.TILE_SIZE)[: state[world.TILES]]
        used = np.flatnonzero(tiles[:, world.COUNT])
        corners = world.SIDE * tiles[used][:, [world.TILE_X, world.TILE_Y]].astype(np.int64)
        if np.abs(corners).max(initial=0) < FAR_OUT:
            return NO_CELLS
        present = cells[world.PLANE * (state[world.GENERATION] // world.ROUND & 1) :][: 32 * len(tiles)]
        rows = present.reshape(-1, 4, 8)[used, :, 1:7].swapaxes(1, 2).reshape(len(used), world.SIDE, 1)
        tile, y, x = np.nonzero(rows >> np.arange(4, 4 + world.SIDE, dtype=np.uint32) & 1)
        return corners[tile] + np.stack([x, y], axis=1)

    def _ending(self, start: Pattern, is_overgrown: bool, progress: Progress) -> growth.Ending | None:
        """For a pattern that has not settled: how it is to be counted, or None if it is to run on."""
        state = self._state
        generation = int(state[world.GENERATION])
        populations = self._populations[: generation // world.SAMPLE_EVERY + 1].tolist()
        if state[world.POPULATION] > MAX_POPULATION:
            return growth.Ending(Counter([growth.EXPLOSIVE]), generation)
        if self._first_look < _MILESTONE and len(cells := self._far_cells()) and has_replicator(cells, self._rule):
            return growth.Ending(Counter([growth.REPLICATOR]), generation)
        if generation < _MILESTONE and not is_overgrown:
            state[world.NEXT_MILESTONE] += _EARLY_MILESTONE
            return None
        if ending := growth.steady_ending(start, populations, world.SAMPLE_EVERY, progress):
            return ending
        if is_overgrown or generation >= MAX_GENERATIONS or state[world.WORK] > MAX_TILE_STEPS:
            code = growth.IRREGULAR.get(observed_growth(populations) or "", growth.UNSETTLED)
            return growth.Ending(Counter([code]), generation)
        state[world.NEXT_MILESTONE] += _MILESTONE
        return None
