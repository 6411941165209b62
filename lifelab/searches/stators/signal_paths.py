"""What a board's signals demand of its steady cells, whether they are on the board or its parts are recognised."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.budget import DEFAULT_WORK, Budget, OutOfBudget
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, box_of, distinct
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.rewinding import contents_of
from lifelab.core import Cell, Grid, Ints, Pattern, PatternError, QuadTree
from lifelab.engines.stepping import AT_ONCE
from lifelab.searches.constraints.drawing import MAX_VOLUME, check_board, envelope_of, marked_cells_of
from lifelab.searches.constraints.terrain import Terrain
from lifelab.searches.deadline import Deadline
from lifelab.searches.stators.holding import HeldRound, HeldScaffold
from lifelab.searches.stators.recognition import RecognisedPart, recognise_parts
from lifelab.searches.stators.runs import MAX_GENERATIONS, Run
from lifelab.searches.stators.sending import Traffic, near, traffic_through, union

# The longest period of an oscillator among the parts.
_MAX_PART_PERIOD = 128
# Fewer cells than the smallest still life has are a scrap of something that lies under a part.
_MIN_OBJECT_CELLS = 4
_WORK_TO_CLASSIFY = 500_000


@dataclass(frozen=True, eq=False)
class SignalPaths:
    """A board's objects, with the runs that they must bear."""

    # The board without its signals, and without the supports that are in their way.
    scaffold: Pattern
    signals: QuadTree
    # The scaffold left alone, and then with each signal.
    runs: list[Run]
    # The cells that are ever alive.
    visited: QuadTree
    # The objects that no signal meets, and that belong to no part.
    bystanders: QuadTree
    # The cells that are not stable, or that were in a signal's way.
    clash: QuadTree
    # Whether some part has no signal on the board.
    has_idle_parts: bool

    @property
    def has_marks(self) -> bool:
        """Whether the user has marked live cells of the scaffold as ones that must stay."""
        return bool(marked_cells_of(self.scaffold))

    @property
    def clashing_bystanders(self) -> QuadTree:
        """Their cells at the clash. No signal tells which of those must stay."""
        return self.bystanders & near(self.clash)


def signal_paths(pattern: Pattern, margin: int, deadline: Deadline) -> SignalPaths | None:
    """None if no signal is found to go through the board, or if its own run shows all that they do."""
    check_board(pattern)
    if not pattern.alive or pattern.population > MAX_VOLUME or margin < 0:
        return None
    budget = deadline.budget(DEFAULT_WORK)
    plane = Pattern(pattern.alive, pattern.rule.on(Grid()))
    contents, origin = contents_of(plane, budget, _MAX_PART_PERIOD)
    cells = np.concatenate([contents.scaffold_at(0), contents.active])
    if not len(cells):
        return None
    if contents.signals and _keeps_itself_going(plane, budget):
        return None
    cells = distinct(cells)
    box = box_of(cells)
    if painted := envelope_of(pattern).shifted(-origin[0], -origin[1]).bounds:
        box = box.union(painted)
    if box.grown(margin).area > MAX_VOLUME:
        return None
    try:
        parts = recognise_parts(cells, plane.rule, bool(len(contents.active)), budget)
        cycle = _cycle_of(cells, contents, parts)
        if not cycle or not (parts or contents.signals):
            return None
        scaffold = HeldScaffold(cycle, plane.rule, box.grown(margin))
        traffic = traffic_through(scaffold, contents.signals, parts, budget)
    except OutOfBudget:
        return None
    if not traffic or not near(traffic.touched) & QuadTree.from_cells(cycle.envelope):
        return None
    return _paths_of(pattern, origin, scaffold, traffic, budget)


def _keeps_itself_going(pattern: Pattern, budget: Budget) -> bool:
    """Whether it is a gun or a loop that works. Its signals in mid-reaction would be taken for a clash."""
    result = classify(pattern, budget=budget.at_most(_WORK_TO_CLASSIFY), options=AT_ONCE)
    return result.kind in ("oscillator", "gun") and not result.is_delayed


def _cycle_of(cells: Ints, contents: Contents, parts: Sequence[RecognisedPart]) -> Cycle | None:
    """The phases that the cells should have; None if they are too many. A clash may hide a part's oscillator."""
    cycles = [each.cycle for each in contents.objects] + [part.cycle for part in parts if not part.is_variant]
    cycles = [cycle for cycle in cycles if cycle.period > 1]
    period = math.lcm(*(cycle.period for cycle in cycles))
    if period > MAX_GENERATIONS:
        return None
    changes = [[_tree(phase) ^ _tree(cycle.phases[0]) for phase in cycle.phases] for cycle in cycles]
    first = _tree(cells)
    phases = (first ^ union(each[time % len(each)] for each in changes) for time in range(period))
    return Cycle(tuple(phase.cells() for phase in phases), (0, 0))


def _tree(cells: Ints) -> QuadTree:
    return QuadTree.from_cells(cells)


def _paths_of(pattern: Pattern, origin: Cell, scaffold: HeldScaffold, traffic: Traffic, budget: Budget) -> SignalPaths:
    """The scaffold and the traffic count their cells from the origin."""
    cells = _tree(scaffold.cycle.phases[0])
    left_out = cells - _tree(traffic.scaffold.cycle.phases[0])
    in_the_way = left_out & near(traffic.touched)
    phases = [(_tree(phase) - in_the_way).shifted(*origin) for phase in scaffold.cycle.phases]
    runs = [Run.through([*phases, phases[0]])]
    terrain = Terrain.of(pattern)
    for sent in traffic.rounds:
        for start, changes in _stretches(sent, origin, budget):
            runs += _run_on(terrain, phases, start, changes)
    return SignalPaths(
        scaffold=pattern.with_cells(pattern.board - (pattern.alive - phases[0])),
        signals=pattern.alive - cells.shifted(*origin),
        runs=runs,
        visited=union(phases) | traffic.touched.shifted(*origin),
        bystanders=_bystanders(cells, traffic).shifted(*origin),
        clash=(_tree(scaffold.clash) | in_the_way).shifted(*origin),
        has_idle_parts=bool(traffic.added_rounds),
    )


def _stretches(sent: HeldRound, origin: Cell, budget: Budget) -> Iterator[tuple[int, list[QuadTree]]]:
    """The first generation and the changes of each stretch of a round in which no output is taken away."""
    arena = sent.runner.arena
    for run in sent.runs:
        start = sent.runner.start
        changes: list[QuadTree] = []
        for generation, bits in enumerate(run.changes, start):
            budget.check_stopped()
            changes.append(_tree(arena.cells_of(bits)).shifted(*origin))
            taken = np.concatenate([NO_CELLS, *(each.cells for each in run.removals if each.taken == generation)])
            if len(taken):
                yield start, changes
                start = generation
                changes = [changes[-1] ^ _tree(taken).shifted(*origin)]
        yield start, changes


def _run_on(terrain: Terrain, phases: list[QuadTree], start: int, changes: list[QuadTree]) -> list[Run]:
    """The run of those changes, if there is any, less the flight of ships at an edge or among boundary cells."""
    times = range(len(changes))
    if not terrain.is_open_plane:
        times = _times_on(terrain, near(near(union(phases))), changes)
    boards = [phases[(start + time) % len(phases)] ^ changes[time] for time in times]
    return [Run.through(boards)] if len(boards) > 1 else []


def _times_on(terrain: Terrain, working_area: QuadTree, changes: list[QuadTree]) -> range:
    """The generations of a reaction, with those before and after it in which the terrain makes no difference."""
    at_work = [time for time, change in enumerate(changes) if change & working_area]
    if not at_work:
        return range(0)
    first = 0
    for time, change in enumerate(changes):
        if not change.bounds or (terrain.rule.grid.holds(change.bounds.grown(1)) and not change & terrain.deadly):
            continue
        if time > at_work[-1]:
            return range(first, time)
        if time >= at_work[0]:
            raise PatternError(f"the signal meets an edge or a boundary cell near {change.bounds.centre}")
        first = time + 1
    return range(first, len(changes))


def _bystanders(cells: QuadTree, traffic: Traffic) -> QuadTree:
    others = (cells - union(part.cells for part in traffic.served if not part.is_variant)).cells()
    if not len(others):
        return QuadTree()
    in_use = near(traffic.touched) | union(part.cells for part in traffic.served)
    islands = (_tree(each) for each in members(cluster_labels(others, reach=1), others))
    return union(each for each in islands if each.population >= _MIN_OBJECT_CELLS and not each & in_use)
