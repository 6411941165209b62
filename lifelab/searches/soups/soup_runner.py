"""Runs small patterns to their end and says what each leaves. This is the Python half of `soup_kernels`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from lifelab.analysis.classify.population_series import observed_growth
from lifelab.analysis.objects.cycle import NO_CELLS
from lifelab.core import AnyArray, Bytes, Ints, Pattern, Progress, QuadTree, Rule
from lifelab.engines.kernels import soup_kernels as kernels
from lifelab.engines.kernels.gates import networks_for
from lifelab.engines.kernels.soups import world
from lifelab.engines.kernels.soups.clusters import MAX_CELLS, MAX_CLUSTERS, Clustering, MarkCluster
from lifelab.engines.kernels.soups.gliders import HEADINGS, MAX_ESCAPED, EscapedGlider, Escapes
from lifelab.engines.kernels.support.calls import without_type_checks
from lifelab.engines.kernels.vectors.tile_layout import HALO, NEIGHBOURS, SIDE, TILE_WORDS
from lifelab.engines.layout import aligned_zeros
from lifelab.searches.soups import growth
from lifelab.searches.soups.replicators import FAR_OUT_CELLS, has_replicator
from lifelab.searches.soups.shapes import ShapeCache, ShapeFacts
from lifelab.searches.soups.speed_limit import glider_headings

# The budget of one soup. It counts work, not time, so that a census is the same on every machine.
MAX_GENERATIONS = 120_000
MAX_POPULATION = 50_000
MAX_TILE_STEPS = 8_000_000
# A soup that has not settled is looked at this often, to see whether it grows for ever.
_MILESTONE_GENERATIONS = 6000
# Before the first of those, it is searched for replicators this often, if its rule may have any.
_EARLY_MILESTONE_GENERATIONS = 600
# The kernel's list of finds has room for the clusters of this many of the largest soups. It is emptied when half full.
_FOUND_ROWS = 4 * MAX_CLUSTERS
_SOUP_END_DTYPE = np.dtype(kernels.SoupEnd)
# A 16×16 soup starts in the middle of a tile.
INSET = 4

_run_soups = without_type_checks(kernels.run_soups)
_add_shape = without_type_checks(kernels.add_shape)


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
    clusters: list[tuple[ShapeFacts, Ints]] = field(default_factory=list)
    # The places of the patterns that never came to rest.
    unsettled: list[int] = field(default_factory=list)

    def add(self, apgcodes: tuple[str, ...], owners: Ints) -> None:
        for apgcode in apgcodes:
            self.owners.setdefault(apgcode, []).append(owners)

    def census(self) -> Counter[str]:
        return Counter({apgcode: sum(map(len, parts)) for apgcode, parts in self.owners.items()})


def starts_of(bits: Bytes, layouts: Ints) -> world.Starts:
    """Patterns as the kernels take them. `layouts` is indexed [layout, cell, x or y or column of `bits`]."""
    tiles, within = np.divmod(layouts[..., :2] + INSET, SIDE)
    spots = np.empty(layouts.shape[:2], world.SPOT_DTYPE)
    spots["tile_x"], spots["tile_y"] = tiles[..., 0], tiles[..., 1]
    spots["x"], spots["y"] = within[..., 0], within[..., 1]
    spots["column"] = layouts[..., 2]
    order = np.lexsort((tiles[..., 0], tiles[..., 1]))
    rows = np.arange(len(spots))[:, None]
    return world.Starts(bits, spots.take(rows * spots.shape[1] + order))


def _new_world(rule: Rule) -> world.World:
    tile_count = world.MAX_TILES
    even, odd = networks_for(rule)
    return world.World(
        state=world.WorldState(),
        cells=aligned_zeros((world.CELL_WORDS,), np.uint32),
        links=np.zeros(NEIGHBOURS * tile_count, np.uint32),
        tiles=np.zeros(tile_count, world.WorldTile),
        places=np.zeros(world.PLACE_SLOTS, np.int32),
        is_woken=aligned_zeros((tile_count,), np.uint8),
        awake=np.zeros(tile_count, np.int32),
        is_touched=aligned_zeros((tile_count,), np.uint8),
        touched=np.zeros(tile_count, np.int32),
        populations=np.zeros((MAX_GENERATIONS + _MILESTONE_GENERATIONS) // world.SAMPLE_EVERY + 1, np.int64),
        even=even,
        odd=odd,
    )


def _new_memory(rule: Rule, state: kernels.SoupState) -> kernels.SoupMemory:
    return kernels.SoupMemory(
        state=state,
        world=_new_world(rule),
        clustering=Clustering(
            clusters=np.zeros(MAX_CLUSTERS + 1, MarkCluster),
            members=np.zeros((MAX_CELLS, 2), np.int64),
            queue=np.zeros(MAX_CELLS, np.int32),
        ),
        escapes=Escapes(
            headings=glider_headings(rule),
            gliders=np.zeros(MAX_ESCAPED + 1, EscapedGlider),
            fronts=np.zeros(HEADINGS, np.int64),
        ),
        shapes=np.zeros(kernels.MAX_SHAPES, kernels.KnownShape),
        found=np.zeros(_FOUND_ROWS, kernels.FoundCluster),
    )


class SoupRunner:
    """Runs soups to their ash, for one thread at a time. Its large arrays take memory only as far as they are used."""

    def __init__(self, shapes: ShapeCache) -> None:
        self._shapes = shapes
        self._rule = shapes.rule
        # Life has no replicator that a soup could make.
        self._seeks_replicators = not (self._rule.is_life or self._rule.has_b0)
        first_milestone = 2 * _EARLY_MILESTONE_GENERATIONS if self._seeks_replicators else _MILESTONE_GENERATIONS
        self._state = kernels.SoupState(max_population=MAX_POPULATION, first_milestone=first_milestone)
        self._memory = _new_memory(self._rule, self._state)
        self.world = self._memory.world
        # The facts about each shape in the kernel's table, by its slot.
        self._facts: dict[int, ShapeFacts] = {}

    def run_soups(self, bits: Bytes, layout: Ints, progress: Progress) -> SoupOutcomes:
        """Run a soup for each row of `bits`. A row of `layout` is a cell's x and y, and the column that it shows.

        There is one layout for all soups, or one for each.
        """
        layouts = layout.reshape(-1, *layout.shape[-2:])
        starts = starts_of(bits, layouts)
        ends = np.zeros(len(bits), _SOUP_END_DTYPE)
        outcomes = SoupOutcomes(ends["lifespan"], ends["generation"], ends["population"])
        state = self._state
        state.soup = state.found_count = 0
        state.phase = kernels.STARTING
        collected = 0
        while True:
            progress.check()
            status = _run_soups(self._memory, starts, ends)
            is_crowded = len(self._facts) > kernels.MAX_SHAPES // 2
            if status == kernels.FINISHED or is_crowded or state.found_count > _FOUND_ROWS // 2:
                for facts, places in self._collect(ends["found_end"][collected : state.soup], collected):
                    outcomes.add(facts.objects, places[:, 0])
                    outcomes.clusters.append((facts, places))
                collected = state.soup
            if is_crowded:
                self._memory.shapes["key"] = 0
                self._facts = {}
            if status == kernels.FINISHED:
                return outcomes
            if status == kernels.NEW_SHAPE:
                self._learn(progress)
            elif status != kernels.GOING_ON:
                start = self._pattern_of(bits[state.soup], layouts[state.soup % len(layouts)])
                if ending := self._ending(start, status == kernels.OVERGROWN, progress):
                    self._give_up(ending, ends, outcomes)

    def _pattern_of(self, bits: Bytes, layout: Ints) -> Pattern:
        is_alive = bits[layout[:, 2]] != 0
        return Pattern(QuadTree.from_cells(layout[is_alive, :2]), self._rule)

    def _give_up(self, ending: growth.UnsettledEnding, ends: AnyArray, outcomes: SoupOutcomes) -> None:
        """Count the present soup as one that never settles, and go on to the next."""
        state = self._state
        outcomes.add(tuple(ending.census.elements()), np.array([state.soup]))
        outcomes.unsettled.append(state.soup)
        ends["generation"][state.soup] = ending.generation
        ends["found_end"][state.soup] = state.found_count
        state.soup += 1
        state.phase = kernels.STARTING

    def _collect(self, ends: Ints, first: int) -> Iterator[tuple[ShapeFacts, Ints]]:
        """Empty the kernel's list of finds, in which each pattern from the `first` has a part that stops at its end."""
        found = self._memory.found[: self._state.found_count]
        self._state.found_count = 0
        if not len(found):
            return
        # NumPy sorts numbers of 16 bits in linear time.
        slots = found["shape"].astype(np.uint16)
        order = np.argsort(slots, kind="stable")
        owners = np.repeat(np.arange(first, first + len(ends)), np.diff(ends, prepend=0))
        places = np.column_stack([owners, found["x"] - INSET, found["y"] - INSET]).take(order, axis=0)
        slots = slots.take(order)
        starts = (np.flatnonzero(slots[1:] != slots[:-1]) + 1).tolist()
        for start, end in pairwise([0, *starts, len(slots)]):
            yield self._facts[int(slots[start])], places[start:end]

    def _learn(self, progress: Progress) -> None:
        """Add to the kernel's table the shape that it has asked about."""
        clustering = self._memory.clustering
        cluster = clustering.clusters[self._state.asked]
        key = int(cluster["key"])
        facts = self._shapes.study(key, clustering.members[cluster["first_cell"] : cluster["end_cell"]], progress)
        shape = kernels.KnownShape(key=key, marks_key=facts.marks_key, period=facts.period, dx=facts.dx, dy=facts.dy)
        self._facts[_add_shape(self._memory.shapes, shape)] = facts

    def _far_cells(self) -> Ints:
        """The live cells but for the escaped gliders; none, if none of them is `FAR_OUT_CELLS` from the start."""
        state = self.world.state
        tiles = self.world.tiles[: state.tile_count]
        used = np.flatnonzero(tiles["population"])
        corners = SIDE * np.column_stack([tiles["x"][used], tiles["y"][used]]).astype(np.int64)
        if np.abs(corners).max(initial=0) < FAR_OUT_CELLS:
            return NO_CELLS
        plane = (state.generation // world.ROUND) % 2
        present = self.world.cells[world.PLANE * plane :][: TILE_WORDS * len(tiles)]
        # A tile's rows are dealt out to four vectors, each of which has a spare word at either end.
        rows = present.reshape(-1, 4, 8)[used, :, 1:-1].swapaxes(1, 2).reshape(len(used), SIDE, 1)
        tile, y, x = np.nonzero((rows >> np.arange(HALO, HALO + SIDE, dtype=np.uint32)) & 1)
        return corners[tile] + np.stack([x, y], axis=1)

    def _ending(self, start: Pattern, is_overgrown: bool, progress: Progress) -> growth.UnsettledEnding | None:
        """For a pattern that has not settled: how it is to be counted, or None if it is to run on."""
        board = self.world.state
        generation = board.generation
        if board.population > MAX_POPULATION:
            return growth.UnsettledEnding(Counter([growth.EXPLOSIVE]), generation)
        if self._seeks_replicators and len(cells := self._far_cells()) and has_replicator(cells, self._rule):
            return growth.UnsettledEnding(Counter([growth.REPLICATOR]), generation)
        if generation < _MILESTONE_GENERATIONS and not is_overgrown:
            self._state.next_milestone += _EARLY_MILESTONE_GENERATIONS
            return None
        populations = self.world.populations[: generation // world.SAMPLE_EVERY + 1].tolist()
        if ending := growth.steady_ending(start, populations, world.SAMPLE_EVERY, progress):
            return ending
        if is_overgrown or generation >= MAX_GENERATIONS or board.tile_steps > MAX_TILE_STEPS:
            code = growth.IRREGULAR.get(observed_growth(populations) or "", growth.UNSETTLED)
            return growth.UnsettledEnding(Counter([code]), generation)
        self._state.next_milestone += _MILESTONE_GENERATIONS
        return None
