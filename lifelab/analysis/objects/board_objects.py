"""The objects on a board, each in its place, for lists and labels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.boundary import deadly_cells
from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle, box_of, distinct, kind_of, with_neighbours, within
from lifelab.analysis.objects.partition import Partition, Partitioner
from lifelab.analysis.objects.signals import GHOST, Signal, common_kinds, find_signals, finding_work
from lifelab.core import Cell, Grid, Ints, Pattern, QuadTree, Rect, Surface
from lifelab.core.arrays import NEIGHBOURHOOD

GUN = "gun"
# A horizon is the longest period that is looked for, in generations.
DEFAULT_HORIZON = 600
# The horizon for what is left of an active region once its signals are taken out.
_HORIZON_BESIDE_SIGNALS = 15
# A look with a horizon up to this is meant to be quick, and does not try active regions with their surroundings.
_QUICK_HORIZON = 64
_WORK_TO_WIDEN = 1_000_000
_WORK_PER_REGION = 15
# How far an object may reach over the seam of a torus, or beyond the present cells, and still be seen whole.
_OVERHANG_CELLS = 40
# The largest box that `stands_clear` compares as an array.
_MAX_WINDOW_AREA = 1 << 20


class KnownFrom(Enum):
    """Where the name of a gun or a component comes from."""

    LIBRARY = auto()
    CATALOGUE = auto()
    # It has no name of its own, but the classifier has found it to be a gun.
    CLASSIFIER = auto()


class Machine(NamedTuple):
    """What is known of an object that is a gun or a component."""

    kind: str
    period: int
    known_from: KnownFrom


@dataclass(frozen=True, eq=False)
class BoardObject:
    """An object on a board, with `cells` counted from `origin`. An active region has no apgcode and no cycle."""

    origin: tuple[int, int]
    cells: Ints
    apgcode: str | None = None
    cycle: Cycle | None = None
    # The name of an active region that is a Herschel or the like, or of a machine.
    name: str = ""
    # The objects that a machine is made of.
    parts: tuple["BoardObject", ...] = ()
    machine: Machine | None = None
    # The box of all the phases of a machine that has no cycle to tell it.
    box: Rect | None = None

    @cached_property
    def reach(self) -> Rect:
        """The box of its cells; for an oscillator, of all its phases."""
        return self.box or (self.cycle.reach if self.cycle else box_of(self.cells)).shifted(*self.origin)

    @property
    def tree(self) -> QuadTree:
        return QuadTree.from_cells(self.cells).shifted(*self.origin)

    def footprint(self) -> QuadTree:
        """Its cells, of every phase if it stays in place, and their neighbours."""
        cells = self.cells
        if self.cycle and not any(self.cycle.displacement):
            cells = self.cycle.envelope
        return QuadTree.from_cells(with_neighbours(cells)).shifted(*self.origin)

    @property
    def kind(self) -> str:
        if self.cycle:
            return kind_of(self.cycle.period, self.cycle.displacement)
        return self.machine.kind if self.machine else "active"

    @property
    def is_active(self) -> bool:
        """Even a Herschel or the like may yet prove to be part of an oscillator of long period."""
        return not self.cycle and not self.machine

    @property
    def is_unnamed_activity(self) -> bool:
        return not self.cycle and not self.name


def find_objects(
    pattern: Pattern,
    partitioner: Partitioner | None = None,
    budget: Budget | None = None,
    horizon: int = DEFAULT_HORIZON,
    work_to_widen: float = _WORK_TO_WIDEN,
) -> list[BoardObject]:
    """Every live cell belongs to one of them. On a torus an object across the seam reaches off the grid."""
    if not pattern.bounds:
        return []
    grid = pattern.rule.grid
    left, top = pattern.bounds.x, pattern.bounds.y
    partitioner = partitioner or Partitioner(pattern.rule)
    budget = budget or Budget()
    # The cells and the grid's area are both counted from the pattern's corner.
    cells = pattern.alive.shifted(-left, -top).cells()
    area = grid.limits(pattern.bounds).shifted(-left, -top)
    if grid.surface is Surface.TORUS:
        cells = with_images(cells, grid, area, _OVERHANG_CELLS)
    partition = partitioner.partition(cells, pattern.generation, horizon, budget)
    if horizon > _QUICK_HORIZON:
        partition = partitioner.widened(partition, pattern.generation, horizon, budget.at_most(work_to_widen))
    found = list(_settled(partition, (left, top)))
    regions = [group.cells for group in partition.active]
    if grid.surface is Surface.TORUS:
        # Of an object and its images, the one counts whose first cell lies on the grid.
        found = [thing for thing in found if _starts_in(thing, area.shifted(left, top))]
        regions = [region[within(region, area)] for region in regions]
    found += _with_signals([region for region in regions if len(region)], (left, top), partitioner, budget)
    return _beside_boundaries(found, pattern) if pattern.board.boundary else found


def _starts_in(thing: BoardObject, area: Rect) -> bool:
    x, y = thing.cells[0].tolist()
    return area.contains(thing.origin[0] + x, thing.origin[1] + y)


def _with_signals(regions: list[Ints], origin: Cell, partitioner: Partitioner, budget: Budget) -> Iterator[BoardObject]:
    """The active regions. One that is only signals and settled objects, too close to tell apart at first, is those."""
    if not regions:
        return
    cells = np.concatenate(regions)
    budget.spend(finding_work(len(cells)) + _WORK_PER_REGION * len(regions))
    signals, is_taken = find_signals(cells, common_kinds(partitioner.rule))
    by_first_cell = {tuple(signal.cells()[0].tolist()): signal for signal in signals}
    region_ends = np.cumsum([len(region) for region in regions])
    for region, is_signal in zip(regions, np.split(is_taken, region_ends), strict=False):
        own = [by_first_cell[cell] for cell in map(tuple, region[is_signal].tolist()) if cell in by_first_cell]
        # What is left of a ghost Herschel after its first generation could be any spark.
        is_doubtful = any(signal.kind.name == GHOST and signal.birth for signal in own)
        if own and not is_doubtful and not budget.is_spent():
            rest = partitioner.partition(distinct(region[~is_signal]), 0, _HORIZON_BESIDE_SIGNALS, budget)
            if not rest.active:
                yield from (_object_of_signal(signal, origin) for signal in own)
                yield from _settled(rest, origin)
                continue
        yield BoardObject(origin, region)


def _object_of_signal(signal: Signal, origin: Cell) -> BoardObject:
    cells = distinct(signal.cells())
    if signal.is_ship:
        return BoardObject(origin, cells, signal.kind.apgcode, signal.cycle)
    return BoardObject(origin, cells, name=signal.kind.name)


def _settled(partition: Partition, origin: Cell) -> Iterator[BoardObject]:
    for group in partition.repeating:
        corner = origin[0] + group.corner[0], origin[1] + group.corner[1]
        for apgcode, cycle in group.objects:
            yield BoardObject(corner, cycle.phases[0], apgcode, cycle)


def _beside_boundaries(objects: list[BoardObject], pattern: Pattern) -> list[BoardObject]:
    """The objects, with those made active regions that a boundary cell is about to change."""
    near = (pattern.bounds or Rect(0, 0, 0, 0)).grown(_OVERHANG_CELLS)
    deadly = set(map(tuple, deadly_cells(pattern).inside(near).cells().tolist()))

    def is_touched(thing: BoardObject) -> bool:
        if not thing.cycle:
            return False
        left, top = thing.origin
        return any((left + x, top + y) in deadly for phase in thing.cycle.phases for x, y in phase.tolist())

    return [BoardObject(thing.origin, thing.cells) if is_touched(thing) else thing for thing in objects]


def census_of(objects: list[BoardObject]) -> dict[str, int]:
    return dict(Counter(each.apgcode for each in objects if each.apgcode).most_common())


def with_images(cells: Ints, grid: Grid, area: Rect, overhang: int) -> Ints:
    """The cells of a torus that covers an area, with their copies up to `overhang` cells beyond its seams."""
    laps_across = (-1, 0, 1) if grid.width else (0,)
    laps_down = (-1, 0, 1) if grid.height else (0,)
    near = area.grown(overhang)
    images = []
    for across, down in product(laps_across, laps_down):
        dx, dy = grid.lap(across, down)
        images.append(cells[within(cells, near.shifted(-dx, -dy))] + (dx, dy))
    return distinct(np.concatenate(images))


def stands_clear(thing: QuadTree, board: QuadTree) -> bool:
    """Whether all of the thing is on the board, with nothing touching it."""
    if not thing.bounds:
        return False
    if thing.bounds.area > _MAX_WINDOW_AREA:
        # Only something that lies across the seam of a large torus is this spread out.
        return not thing - board
    area = thing.bounds.grown(1)
    own = thing.window(area)
    is_near = np.logical_or.reduce([np.roll(own, step, (0, 1)) for step in NEIGHBOURHOOD.tolist()])
    return bool(np.array_equal(board.window(area) & is_near, own))
