"""What a line of a growth model is made of, if it is objects that one of its ends emits."""

import math
from collections import Counter
from typing import NamedTuple

from lifelab.analysis.classify.growth.model import GrowingLine
from lifelab.analysis.classify.watch import Watch
from lifelab.analysis.counted_engine import run_for
from lifelab.analysis.objects.clusters import Gaps
from lifelab.analysis.objects.cycle import box_of, distinct, longer_side
from lifelab.analysis.objects.partition import Partition
from lifelab.analysis.recurrence import Recurrence
from lifelab.core import Cell, Ints, Pattern, QuadTree, divisors

# The longest period of an object that is pieced together from its clusters, and the work that this may take.
_USUAL_HORIZON = 31
_WORK_TO_JOIN = 300_000
# The longest period of a large ship, which is told from its neighbours by the gap round it.
_LARGE_SHIP_HORIZON = 600
# A row of this many units has whole objects in its middle, even if each unit has pieces of several.
_UNITS_IN_A_ROW = 5
_MAX_UNITS_SPANNED = 100


class Stream(NamedTuple):
    """A line that a source emits, with the objects of its unit and the kinds of ship among them."""

    line: GrowingLine
    source_move: Cell
    far_move: Cell
    census: Counter[str]
    ships: frozenset[Recurrence]
    # Whether its far end uses the objects up, more slowly than they are made. The census is then of the difference.
    is_consumed: bool


def repeating_groups(cells: Ints, watch: Watch, generation: int, span: int) -> Partition:
    """Cells as groups whose periods divide the span, as far as they are such."""
    partitioner = watch.partitioner
    generation += watch.run.start
    partition = partitioner.partition(cells, generation, min(span, _USUAL_HORIZON), watch.budget, _WORK_TO_JOIN)
    if partition.active:
        for gap in Gaps.BETWEEN_SHIPS:
            if ships := partitioner.by_gaps(cells, generation, min(span, _LARGE_SHIP_HORIZON), gap, watch.budget):
                return ships
    return partition


def stream_of(line: GrowingLine, watch: Watch, generation: int, span: int) -> Stream | None:
    """None unless the line is objects that all move alike."""
    partition = repeating_groups(distinct(line.unit), watch, generation, span)
    census = partition.census()
    if partition.active:
        # Whatever is broken at the ends of a row is the same in one that is a unit longer.
        shorter, partition = (
            repeating_groups(distinct(line.cells(count)), watch, generation, span)
            for count in (_UNITS_IN_A_ROW, _UNITS_IN_A_ROW + 1)
        )
        if len(shorter.active_cells) != len(partition.active_cells):
            return None
        census = partition.census() - shorter.census()
    groups = [group for group in partition.repeating if any(each.apgcode in census for each in group.objects)]
    velocities = {group.cycle.velocity for group in groups}
    if len(velocities) != 1:
        return None
    dx, dy, generations = velocities.pop()
    move = dx * span // generations, dy * span // generations
    # The objects fall behind their source more quickly than behind the other end.
    far_move, source_move = sorted(line.moves, key=lambda end: math.dist(end, move))
    ships = {Recurrence(group.cycle.period, group.cycle.displacement) for group in groups if any(move)}
    return Stream(line, source_move, far_move, census, frozenset(ships), far_move != move)


def stream_period(streams: list[Stream], watch: Watch, generation: int, span: int, period: int) -> int:
    """The least time after which the streams of a gun of that period look the same."""
    ships_per_period = math.gcd(*(count * period // span for each in streams for count in each.census.values()))
    if ships_per_period == 1 or any(each.is_consumed for each in streams):
        return period
    rows = QuadTree()
    middles = QuadTree()
    for stream in streams:
        # A gun may add ships to its stream far downstream, so a unit can be much longer than the spacing.
        count = _UNITS_IN_A_ROW + 2 * min(
            longer_side(box_of(stream.line.unit)) // stream.line.spacing, _MAX_UNITS_SPANNED
        )
        rows |= QuadTree.from_cells(stream.line.cells(count))
        middles |= QuadTree.from_cells(stream.line.unit).shifted(*times(stream.far_move, count // 2))
    start = Pattern(rows, watch.rule, watch.run.start + generation)
    for count in reversed(divisors(math.gcd(ships_per_period, period))[1:]):
        if not middles - run_for(start, period // count, watch.budget, watch.options).alive:
            return period // count
    return period


def times(move: Cell, count: int) -> Cell:
    return move[0] * count, move[1] * count
