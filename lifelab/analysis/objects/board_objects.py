"""The objects on a board, each in its place, for lists and labels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from lifelab.analysis.boundary import deadly_cells
from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle, box_of, distinct, kind_of, with_neighbours, within
from lifelab.analysis.objects.partition import Partition, Partitioner
from lifelab.analysis.objects.signals import GHOST, common_kinds, find_signals
from lifelab.core import Cell, Grid, Ints, Pattern, QuadTree, Rect, Surface

DEFAULT_HORIZON, _SHORT_HORIZON = 600, 15
# A look with a horizon up to this is meant to be quick.
_QUICK_HORIZON, _SECONDS_TO_WIDEN = 64, 1.0
# How far an object may hang over the seam of a torus and still be seen whole.
_SEAM = 40
_AROUND = list(product((-1, 0, 1), repeat=2))
_LARGEST_WINDOW = 1 << 20


@dataclass(frozen=True, eq=False)
class BoardObject:
    """An object on a board, with `cells` counted from `origin`. An active region has no apgcode and no cycle."""

    origin: tuple[int, int]
    cells: Ints
    apgcode: str | None = None
    cycle: Cycle | None = None
    # The name of an active region that is a Herschel or the like, or a gun.
    name: str = ""
    # The objects that a component is made of.
    parts: tuple["BoardObject", ...] = ()

    @cached_property
    def reach(self) -> Rect:
        """The box of its cells; for an oscillator, of all its phases."""
        return (self.cycle.reach if self.cycle else box_of(self.cells)).shifted(*self.origin)

    @property
    def tree(self) -> QuadTree:
        return QuadTree.from_cells(self.cells).shifted(*self.origin)

    def footprint(self) -> QuadTree:
        """Its cells, of every phase if it stays in place, and their neighbours."""
        is_fixed = self.cycle and not any(self.cycle.displacement)
        cells = self.cycle.envelope if self.cycle and is_fixed else self.cells
        return QuadTree.from_cells(with_neighbours(cells)).shifted(*self.origin)

    @property
    def kind(self) -> str:
        return kind_of(self.cycle.period, self.cycle.displacement) if self.cycle else "active"


def find_objects(
    pattern: Pattern,
    partitioner: Partitioner | None = None,
    budget: Budget | None = None,
    horizon: int = DEFAULT_HORIZON,
) -> list[BoardObject]:
    """Every live cell belongs to one of them. On a torus an object across the seam reaches off the grid."""
    if not pattern.bounds:
        return []
    grid = pattern.rule.grid
    left, top = pattern.bounds[:2]
    cells = pattern.alive.shifted(-left, -top).cells()
    home = grid.limits(pattern.bounds).shifted(-left, -top)
    wraps = grid.surface is Surface.TORUS
    partitioner, budget = partitioner or Partitioner(pattern.rule), budget or Budget()
    partition = partitioner.partition(
        _with_images(cells, grid, home) if wraps else cells, pattern.generation, horizon, budget
    )
    if horizon > _QUICK_HORIZON:
        partition = partitioner.widened(partition, pattern.generation, horizon, budget.at_most(_SECONDS_TO_WIDEN))
    found = [
        thing
        for thing in _settled(partition, (left, top))
        if not wraps or home.shifted(left - thing.origin[0], top - thing.origin[1]).contains(*thing.cells[0].tolist())
    ]
    regions = [group.cells[within(group.cells, home)] if wraps else group.cells for group in partition.active]
    found += _with_signals([cells for cells in regions if len(cells)], (left, top), partitioner, budget)
    return _beside_boundaries(found, pattern) if pattern.board.boundary else found


def _with_signals(regions: list[Ints], origin: Cell, partitioner: Partitioner, budget: Budget) -> Iterator[BoardObject]:
    """The active regions. One that is only signals and settled objects, too close to tell apart at first, is those."""
    cells = np.concatenate([np.zeros((0, 2), np.int64), *regions])
    signals, is_taken = find_signals(cells, common_kinds(partitioner.rule))
    by_cell = {tuple(signal.cells()[0].tolist()): signal for signal in signals}
    for region, taken in zip(regions, np.split(is_taken, np.cumsum([len(each) for each in regions])), strict=False):
        own = [by_cell[cell] for cell in map(tuple, region[taken].tolist()) if cell in by_cell]
        # What is left of a ghost Herschel could be any spark.
        is_telling = own and not budget.is_spent() and not any(each.kind.name == GHOST and each.birth for each in own)
        rest = partitioner.partition(distinct(region[~taken]), 0, _SHORT_HORIZON, budget) if is_telling else None
        if not rest or rest.active:
            yield BoardObject(origin, region)
            continue
        for each in own:
            cycle = each.cycle if each.is_ship else None
            yield BoardObject(origin, distinct(each.cells()), each.kind.apgcode, cycle, "" if cycle else each.kind.name)
        yield from _settled(rest, origin)


def _settled(partition: Partition, origin: Cell) -> Iterator[BoardObject]:
    for group in partition.repeating:
        for apgcode, cycle in group.periodic.objects if group.periodic else ():
            yield BoardObject(
                (origin[0] + group.corner[0], origin[1] + group.corner[1]), cycle.phases[0], apgcode, cycle
            )


def _beside_boundaries(objects: list[BoardObject], pattern: Pattern) -> list[BoardObject]:
    """The objects, with those made active regions that a boundary cell is about to change."""
    deadly = deadly_cells(pattern).inside((pattern.bounds or Rect(0, 0, 0, 0)).grown(_SEAM))
    cells = set(map(tuple, deadly.cells().tolist()))

    def is_touched(thing: BoardObject) -> bool:
        (left, top), phases = thing.origin, thing.cycle.phases if thing.cycle else ()
        return any((left + x, top + y) in cells for phase in phases for x, y in phase.tolist())

    return [BoardObject(thing.origin, thing.cells) if is_touched(thing) else thing for thing in objects]


def census_of(objects: list[BoardObject]) -> dict[str, int]:
    return dict(Counter(each.apgcode for each in objects if each.apgcode).most_common())


def _with_images(cells: Ints, grid: Grid, home: Rect) -> Ints:
    across, down = range(-1, 2) if grid.width else [0], range(-1, 2) if grid.height else [0]
    laps = [grid.lap(i, j) for i in across for j in down]
    near = home.grown(_SEAM)
    return distinct(np.concatenate([cells[within(cells, near.shifted(-lap[0], -lap[1]))] + lap for lap in laps]))


def stands_clear(thing: QuadTree, board: QuadTree) -> bool:
    """Whether all of the thing is on the board, with nothing touching it."""
    if not thing.bounds or thing.bounds.area > _LARGEST_WINDOW:
        # Only something that lies across the seam of a large torus is this spread out.
        return bool(thing) and not thing - board
    own, there = (tree.window(thing.bounds.grown(1)) for tree in (thing, board))
    return bool(
        np.array_equal(
            there & np.logical_or.reduce([np.roll(own, orientation, (0, 1)) for orientation in _AROUND]), own
        )
    )
