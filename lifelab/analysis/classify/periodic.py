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
from lifelab.analysis.objects.board_objects import census_of, find_objects
from lifelab.analysis.objects.cycle import Cycle, distinct
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.measures import measure
from lifelab.analysis.objects.partition import Partition, Partitioner
from lifelab.core import Ints, Pattern, Rule

# Beyond this many phases, or cells in all phases together, a board gets no measures and no spelled-out code.
_MAX_PHASES, _MAX_PHASE_CELLS = 5000, 3_000_000


def _is_listable(period: int, population: int) -> bool:
    return period <= _MAX_PHASES and period * population <= _MAX_PHASE_CELLS


def of_cycle(cycle: Cycle, rule: Rule, generation: int, census: Counter[str] | None = None) -> Classification:
    apgcode = apgcode_of(cycle, rule, generation)
    if census is None:
        parts = split(cycle, rule, generation)
        census = Counter(apgcode_of(part, rule, generation) for part in parts) if len(parts) > 1 else Counter([apgcode])
    return verdicts.periodic(rule, cycle.period, cycle.displacement, apgcode, census, cycle, measure(cycle, rule))


def _of_phases(
    rule: Rule,
    generation: int,
    period: int,
    move: tuple[int, int],
    cells: Callable[[int], Ints],
    census: Counter[str] | None,
) -> Classification:
    population = len(cells(0))
    if _is_listable(period, population):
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
    return _of_phases(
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
        return _of_phases(rule, board.generation, period, move, cells, None)
    objects = find_objects(board, partitioner, budget)
    census = Counter(census_of(objects))
    if objects and all(each.cycle for each in objects):
        # If the same objects make the same cycle on the open plane, the edges play no part in what it is.
        loose = _gathered([each.cells + each.origin for each in objects], board)
        partition = partitioner.partition(loose, board.generation, period, budget)
        whole = None if partition.active else of_partition(partition, 0, rule, board.generation)
        if whole and (whole.period, whole.displacement) == (period, move):
            return whole
    if not _is_listable(period, board.population):
        return verdicts.periodic(rule, period, move, None, census, None, None)
    cycle = Cycle(tuple(map(cells, range(period))), move)
    measures = measure(cycle, rule, cells(period))
    return verdicts.periodic(rule, period, move, None, census, replace(cycle, displacement=(0, 0)), measures)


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
