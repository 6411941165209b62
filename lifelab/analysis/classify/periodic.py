"""Describing a board that repeats as a whole."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.findings import BoardPart, Repeats
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.apgcodes import apgcode_of, prefix_of, ranked
from lifelab.analysis.objects.board_objects import BoardObject, census_of, find_objects
from lifelab.analysis.objects.cycle import Cycle, box_of, distinct
from lifelab.analysis.objects.islands import split
from lifelab.analysis.objects.measures import Measures, measure, possible_mods
from lifelab.analysis.objects.partition import Partition, Partitioner
from lifelab.analysis.objects.symmetry import canonical_form
from lifelab.analysis.recurrence import translation
from lifelab.core import Grid, Ints, Pattern, QuadTree, Rect, Rule, Surface
from lifelab.formats.codecs.apgcode import kind_in, period_in

# Beyond this many phases, or cells in all phases together, a board gets no measures and no spelled-out code.
_MAX_PHASES = 5000
_MAX_PHASE_CELLS = 3_000_000
# So many phases, spread over the period, are tried for one that is clear of a twisted seam.
_MAX_TIMES_CHECKED = 32


def _is_listable(period: int, population: int) -> bool:
    return period <= _MAX_PHASES and period * population <= _MAX_PHASE_CELLS


def parts_in(census: Mapping[str, int], rule: Rule) -> tuple[BoardPart, ...]:
    return tuple(
        BoardPart(kind_in(code), period_in(code), name_of(code, rule), count) for code, count in ranked(census).items()
    )


def _repeats(
    rule: Rule,
    period: int,
    move: tuple[int, int],
    apgcode: str | None,
    census: Mapping[str, int],
    cycle: Cycle | None,
    measures: Measures | None,
) -> Repeats:
    return Repeats(period, move, census, apgcode, name_of(apgcode, rule), cycle, measures, parts=parts_in(census, rule))


def of_cycle(cycle: Cycle, rule: Rule, generation: int, budget: Budget, census: Counter[str] | None = None) -> Repeats:
    """The finding on a cycle that starts at that generation. Its census is taken unless it is given."""
    # The verdict is known by now, so the budget can only cancel this.
    apgcode = apgcode_of(cycle, rule, generation, budget.check_stopped)
    if census is None:
        objects = split(cycle, rule, generation, budget.check_stopped)
        if len(objects) > 1:
            census = Counter(apgcode_of(each, rule, generation, budget.check_stopped) for each in objects)
        else:
            census = Counter([apgcode])
    budget.check_stopped()
    return _repeats(rule, cycle.period, cycle.displacement, apgcode, census, cycle, measure(cycle, rule))


def of_phases(
    rule: Rule,
    generation: int,
    period: int,
    move: tuple[int, int],
    cells: Callable[[int], Ints],
    census: Counter[str] | None,
    budget: Budget,
    is_at_hand: bool = True,
) -> Repeats:
    """The finding on a cycle whose phases `cells` gives. They are measured only if they are few, and quick to get."""
    population = len(cells(0))
    if is_at_hand and _is_listable(period, population):
        return of_cycle(Cycle(tuple(map(cells, range(period))), move), rule, generation, budget, census)
    apgcode = f"ov_{prefix_of(period, move, population)}"
    return _repeats(rule, period, move, apgcode, census or {apgcode: 1}, None, None)


def of_partition(partition: Partition, shift: int, rule: Rule, generation: int, budget: Budget) -> Repeats | None:
    """The surveyed groups, `shift` generations on, as one thing; None if their velocities differ."""
    cycles = {group.cycle for group in partition.repeating}
    if len({cycle.velocity for cycle in cycles}) != 1:
        return None
    period = math.lcm(*(cycle.period for cycle in cycles))
    dx, dy, generations = cycles.pop().velocity
    move = (dx * period // generations, dy * period // generations)
    return of_phases(
        rule, generation, period, move, lambda t: distinct(partition.cells_at(shift + t)), partition.census(), budget
    )


def of_board(
    board: Pattern,
    period: int,
    move: tuple[int, int],
    cells: Callable[[int], Ints],
    partitioner: Partitioner,
    budget: Budget,
) -> Repeats:
    """A board that is known to come back; `cells` gives it any number of generations on."""
    rule = board.rule
    if not rule.grid.is_bounded:
        return of_phases(rule, board.generation, period, move, cells, None, budget)
    objects = find_objects(board, partitioner, budget)
    if objects and all(each.cycle for each in objects):
        # If the same objects make the same cycle on the open plane, the edges play no part in what it is.
        on_plane = _cut_open(np.concatenate([each.cells + each.origin for each in objects]), rule.grid)
        partition = partitioner.partition(on_plane, board.generation, period, budget)
        whole = None if partition.active else of_partition(partition, 0, rule, board.generation, budget)
        if whole and (whole.period, whole.move) == (period, move):
            return whole
    census = _census_on_grid(board, objects, period, cells, partitioner, budget)
    parts = _parts_on_grid(objects, census, rule)
    if not _is_listable(period, board.population):
        return Repeats(period, move, census, parts=parts)
    cycle = Cycle(tuple(map(cells, range(period))), move)
    measures = replace(measure(cycle, rule, cells(period)), mod=_mod_on_grid(cycle, rule))
    return Repeats(period, move, census, cycle=replace(cycle, displacement=(0, 0)), measures=measures, parts=parts)


def _parts_on_grid(objects: list[BoardObject], census: Counter[str], rule: Rule) -> tuple[BoardPart, ...]:
    """None if anything travels, since that may meet the rest. What leans on an edge has no name."""
    if not census or any(thing.kind == "spaceship" for thing in objects):
        return ()
    others = len(objects) - census.total()
    unnamed = [BoardPart("object", None, count=others)] if others > 0 else []
    return (*parts_in(census, rule), *unnamed)


def _census_on_grid(
    board: Pattern,
    objects: list[BoardObject],
    period: int,
    cells: Callable[[int], Ints],
    partitioner: Partitioner,
    budget: Budget,
) -> Counter[str]:
    """The objects that the grid's edges leave as they would be on the open plane."""
    grid = board.rule.grid
    # A twisted seam cuts what is crossing it, so the census is taken when all is clear of the edges, if ever.
    if grid.surface not in (Surface.PLANE, Surface.TORUS) and (time := _time_clear_of_edges(grid, period, cells)):
        later = Pattern(QuadTree.from_cells(cells(time)), board.rule, board.generation + time)
        objects = find_objects(later, partitioner, budget)
    return Counter(census_of([thing for thing in objects if _is_undisturbed(thing, grid)]))


def _time_clear_of_edges(grid: Grid, period: int, cells: Callable[[int], Ints]) -> int | None:
    inner = grid.limits(Rect(0, 0, 1, 1)).grown(-1)
    for time in range(0, period, max(1, period // _MAX_TIMES_CHECKED)):
        box = box_of(cells(time))
        if inner.overlap(box) == box:
            return time
    return None


def _is_undisturbed(thing: BoardObject, grid: Grid) -> bool:
    """Whether an object repeats, and never meets a wall."""
    if not thing.cycle:
        return False
    if grid.surface is not Surface.PLANE:
        return True
    dx, dy = thing.cycle.displacement
    has_wall_ahead = (dx and grid.width) or (dy and grid.height)
    return not has_wall_ahead and grid.holds(thing.reach)


def _mod_on_grid(cycle: Cycle, rule: Rule) -> int:
    """The mod of a board on a bounded grid, which must not depend on the phase that lies across a seam."""
    is_image = _is_image_on_torus if rule.grid.is_plain_torus else _is_image_in_every_phase
    return next((lag for lag in possible_mods(cycle.period) if is_image(cycle, lag, rule)), cycle.period)


def _is_image_on_torus(cycle: Cycle, lag: int, rule: Rule) -> bool:
    """Whether the phase after `lag` is the first one turned or mirrored, and moved round the torus."""
    grid = rule.grid
    first = QuadTree.from_cells(cycle.phases[0])
    later = QuadTree.from_cells(cycle.phases[lag])
    orientations = [each for each in rule.orientations if grid.width == grid.height or not each.transposes]
    return any(translation(first.oriented(orientation), later, grid) is not None for orientation in orientations)


def _is_image_in_every_phase(cycle: Cycle, lag: int, rule: Rule) -> bool:
    later_phases = cycle.phases[lag:] + cycle.phases[:lag]
    return all(
        canonical_form([phase], rule.orientations) == canonical_form([later], rule.orientations)
        for phase, later in zip(cycle.phases, later_phases, strict=True)
    )


def _cut_open(cells: Ints, grid: Grid) -> Ints:
    """The cells on the open plane. A torus is cut open where its widest gaps are."""
    if grid.is_plain_torus:
        for axis, size in enumerate((grid.width, grid.height)):
            if size:
                used = np.unique(cells[:, axis] % size)
                first = used[np.diff(used, prepend=used[-1] - size).argmax()]
                cells[:, axis] = (cells[:, axis] - first) % size
    return distinct(cells)
