"""Describing a board that repeats as a whole."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify import verdicts
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.objects.apgcodes import apgcode_of, prefix_of
from lifelab.analysis.objects.board_objects import BoardObject, census_of, find_objects
from lifelab.analysis.objects.cycle import Cycle, box_of, distinct
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.measures import measure
from lifelab.analysis.objects.partition import Partition, Partitioner
from lifelab.analysis.objects.symmetry import canonical_form
from lifelab.analysis.recurrence import translation
from lifelab.core import Ints, Pattern, QuadTree, Rect, Rule, Surface

# Beyond this many phases, or cells in all phases together, a board gets no measures and no spelled-out code.
_MAX_PHASES, _MAX_PHASE_CELLS = 5000, 3_000_000
_MAX_TIMES_CHECKED = 32


def _is_listable(period: int, population: int) -> bool:
    return period <= _MAX_PHASES and period * population <= _MAX_PHASE_CELLS


def of_cycle(cycle: Cycle, rule: Rule, generation: int, census: Counter[str] | None = None) -> Classification:
    apgcode = apgcode_of(cycle, rule, generation)
    if census is None:
        parts = split(cycle, rule, generation)
        census = Counter(apgcode_of(part, rule, generation) for part in parts) if len(parts) > 1 else Counter([apgcode])
    return verdicts.periodic(rule, cycle.period, cycle.displacement, apgcode, census, cycle, measure(cycle, rule))


def of_phases(
    rule: Rule,
    generation: int,
    period: int,
    move: tuple[int, int],
    cells: Callable[[int], Ints],
    census: Counter[str] | None,
    is_at_hand: bool = True,
) -> Classification:
    """Only phases that are at hand, and not too many, are listed to be measured."""
    population = len(cells(0))
    if is_at_hand and _is_listable(period, population):
        return of_cycle(Cycle(tuple(map(cells, range(period))), move), rule, generation, census)
    apgcode = f"ov_{prefix_of(period, move, population)}"
    return verdicts.periodic(rule, period, move, apgcode, census or {apgcode: 1}, None, None)


def of_partition(partition: Partition, shift: int, rule: Rule, generation: int) -> Classification | None:
    """The surveyed groups, `shift` generations on, as one thing; None if their velocities differ."""
    cycles = {group.cycle for group in partition.repeating}
    if len({cycle.velocity for cycle in cycles}) != 1:
        return None
    period = math.lcm(*(cycle.period for cycle in cycles))
    dx, dy, generations = cycles.pop().velocity
    move = (dx * period // generations, dy * period // generations)
    return of_phases(
        rule, generation, period, move, lambda t: distinct(partition.cells_at(shift + t)), partition.census()
    )


def of_board(
    board: Pattern,
    period: int,
    move: tuple[int, int],
    cells: Callable[[int], Ints],
    partitioner: Partitioner,
    budget: Budget,
) -> Classification:
    """A board that is known to come back; `cells` gives it any number of generations on."""
    rule = board.rule
    if not rule.grid.is_bounded:
        return of_phases(rule, board.generation, period, move, cells, None)
    objects = find_objects(board, partitioner, budget)
    if objects and all(each.cycle for each in objects):
        # If the same objects make the same cycle on the open plane, the edges play no part in what it is.
        loose = _gathered([each.cells + each.origin for each in objects], board)
        partition = partitioner.partition(loose, board.generation, period, budget)
        whole = None if partition.active else of_partition(partition, 0, rule, board.generation)
        if whole and (whole.period, whole.displacement) == (period, move):
            return whole
    census = _census_on_grid(board, objects, period, cells, partitioner, budget)
    if not _is_listable(period, board.population):
        return verdicts.periodic(rule, period, move, None, census, None, None)
    cycle = Cycle(tuple(map(cells, range(period))), move)
    measures = replace(measure(cycle, rule, cells(period)), mod=_mod_on_grid(cycle, rule))
    return verdicts.periodic(rule, period, move, None, census, replace(cycle, displacement=(0, 0)), measures)


def _census_on_grid(
    board: Pattern,
    objects: list[BoardObject],
    period: int,
    cells: Callable[[int], Ints],
    partitioner: Partitioner,
    budget: Budget,
) -> Counter[str]:
    """The objects that the grid's edges leave as they would be on the open plane."""
    grid, start = board.rule.grid, 0
    if grid.surface not in (Surface.PLANE, Surface.TORUS):
        # A twisted seam cuts what is crossing it, so the census is taken when all is clear of the edges, if ever.
        inner, times = grid.limits(Rect(0, 0, 1, 1)).grown(-1), range(0, period, max(1, period // _MAX_TIMES_CHECKED))
        start = next((t for t in times if inner.overlap(box := box_of(cells(t))) == box), 0)
        later = Pattern(QuadTree.from_cells(cells(start)), board.rule, board.generation + start)
        objects = find_objects(later, partitioner, budget) if start else objects

    def is_undisturbed(thing: BoardObject) -> bool:
        cycle = thing.cycle
        if not cycle or grid.surface is Surface.TORUS:
            return bool(cycle)
        # A ship that a wall lies ahead of is no ship.
        dx, dy = cycle.displacement
        meets_wall = grid.surface is Surface.PLANE and ((dx and grid.width) or (dy and grid.height))
        return not meets_wall and (grid.surface is not Surface.PLANE or grid.holds(cycle.reach.shifted(*thing.origin)))

    return Counter(census_of(list(filter(is_undisturbed, objects))))


def _mod_on_grid(cycle: Cycle, rule: Rule) -> int:
    """The mod of a board on a bounded grid, which must not depend on the phase that lies across a seam."""
    grid, phases, period = rule.grid, cycle.phases, cycle.period

    def is_image(lag: int) -> bool:
        if not grid.is_plain_torus:
            pairs = zip(phases, phases[lag:] + phases[:lag], strict=True)
            return all(len({canonical_form([each], rule.orientations) for each in pair}) == 1 for pair in pairs)
        first, later = QuadTree.from_cells(phases[0]), QuadTree.from_cells(phases[lag])
        ways = (way for way in rule.orientations if grid.width == grid.height or not way.transposes)
        return any(translation(first.oriented(way), later, grid) for way in ways)

    return next((period // order for order in (4, 2) if period % order == 0 and is_image(period // order)), period)


def _gathered(parts: list[Ints], board: Pattern) -> Ints:
    """The cells of a torus, cut open along its widest empty lanes."""
    cells, grid = np.concatenate(parts), board.rule.grid
    if grid.is_plain_torus:
        for axis, size in enumerate((grid.width, grid.height)):
            if size:
                used = np.unique(cells[:, axis] % size)
                first = used[np.diff(used, prepend=used[-1] - size).argmax()]
                cells[:, axis] = (cells[:, axis] - first) % size
    return distinct(cells)
