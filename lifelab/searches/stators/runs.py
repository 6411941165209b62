"""The runs that between them show all that a stator has to bear."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import DEFAULT_WORK
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.reactions.passage import follow
from lifelab.analysis.reactions.rewinding import contents_of, rewound
from lifelab.core import Grid, Pattern, PatternError, QuadTree, Rect
from lifelab.engines.stepping import AT_ONCE, advanced, phases_of
from lifelab.searches.constraints.terrain import Terrain
from lifelab.searches.deadline import Deadline, OutOfTime

MAX_GENERATIONS = 2000
# A pattern that meets an edge or a boundary cell this soon is not worth classifying on the open plane.
_FIRST_LOOK_GENERATIONS = 32
# A glider, the slowest of the usual signals, takes this long to go one cell.
_GENERATIONS_PER_CELL = 4
_NO_ROTOR = "a still life has no rotor; select an oscillator, a known part, or a catalyst together with its reaction"


class Run(NamedTuple):
    """So many generations from a start, as the engine runs them or else as they are `intended`."""

    start: QuadTree
    generations: int
    # The live cells of each generation, where the board does not yet do what it should.
    intended: tuple[QuadTree, ...] = ()

    @classmethod
    def through(cls, boards: Sequence[QuadTree]) -> "Run":
        return cls(boards[0], len(boards) - 1, tuple(boards))

    def phases(self, terrain: Terrain, deadline: Deadline) -> Iterator[QuadTree]:
        by_engine = (phase.alive for phase in phases_of(terrain.pattern(self.start), AT_ONCE, deadline.progress))
        for phase in self.intended or islice(by_engine, self.generations + 1):
            deadline.check()
            yield phase


def is_working_component(pattern: Pattern, deadline: Deadline) -> bool:
    """Whether it is a signal with catalysts that recover, so that a run shows which of their cells must stay."""
    start = Pattern(pattern.alive, pattern.rule.on(Grid()))
    try:
        contents, _ = contents_of(start, deadline.budget())
    except PatternError:
        return False
    if len(contents.active) or not contents.signals or not contents.scaffold:
        return False
    return bool(follow(contents.scaffold, contents.signals, start.rule, deadline.budget()))


def runs_of(alive: QuadTree, terrain: Terrain, margin: int, deadline: Deadline) -> list[Run]:
    """Those of the open plane, where signals are recognised, if the terrain does not change them."""
    plane = Terrain(terrain.rule.on(Grid()), QuadTree())
    if terrain.is_open_plane:
        return _runs_on_the_plane(plane.pattern(alive), margin, deadline)

    def is_unaffected(run: Run) -> bool:
        if not terrain.rule.grid.holds(run.start.bounds):
            return False
        on_the_plane = plane.after(run.start, run.generations, deadline.progress)
        return terrain.after(run.start, run.generations, deadline.progress) == on_the_plane

    if is_unaffected(Run(alive, _FIRST_LOOK_GENERATIONS)):
        with suppress(PatternError):
            runs = _runs_on_the_plane(plane.pattern(alive), margin, deadline)
            if all(map(is_unaffected, runs)):
                return runs
    if terrain.after(alive, 1) == alive:
        raise PatternError(_NO_ROTOR)
    return [_run_until_it_repeats(alive, terrain, deadline)]


def _run_until_it_repeats(alive: QuadTree, terrain: Terrain, deadline: Deadline) -> Run:
    """Or else the longest run. Each generation is compared with the first, and with the last power of two."""
    longest = Run(alive, MAX_GENERATIONS)
    earlier = alive
    for generation, phase in enumerate(longest.phases(terrain, deadline)):
        if generation and phase in (alive, earlier):
            return Run(alive, generation)
        if generation.bit_count() == 1:
            earlier = phase
    return longest


def _runs_on_the_plane(pattern: Pattern, margin: int, deadline: Deadline) -> list[Run]:
    result = classify(pattern, budget=deadline.budget(DEFAULT_WORK), options=AT_ONCE)
    deadline.check()
    bounds = pattern.bounds or Rect(0, 0, 0, 0)
    time_to_leave = _GENERATIONS_PER_CELL * (max(bounds.width, bounds.height) + 2 * margin)
    if result.kind == "still life":
        raise PatternError(_NO_ROTOR)
    if result.kind in ("oscillator", "gun") and result.period and not result.is_delayed:
        generations = result.period + time_to_leave if result.emits else result.period
        runs = [Run(pattern.alive, generations)]
    elif result.reaction and not result.reaction["cost"]:
        runs = _passage_runs(pattern, margin, deadline)
    elif result.kind == "settles" and result.lifespan:
        runs = [Run(pattern.alive, result.lifespan + time_to_leave)]
    else:
        raise PatternError(f"only an oscillator, or a catalyst with its reaction, has a stator; this is: {result}")
    if (length := sum(run.generations for run in runs)) > MAX_GENERATIONS:
        raise PatternError(f"it takes {length:,} generations, which is past the limit of {MAX_GENERATIONS:,}")
    return runs


def _passage_runs(pattern: Pattern, margin: int, deadline: Deadline) -> list[Run]:
    """The signals from outside the margin, until they have left; and anew after each output that is taken away."""
    contents, origin = contents_of(pattern, deadline.budget())
    passage = contents.scaffold and follow(contents.scaffold, contents.signals, pattern.rule, deadline.budget())
    if not passage:
        raise OutOfTime
    time = passage.start
    cells = np.concatenate([passage.scaffold.at(time), *(signal.cells(time) for signal in contents.signals)])
    board = pattern.with_cells(QuadTree.from_cells(cells).shifted(*origin))
    time_in_margin = _GENERATIONS_PER_CELL * margin
    # An input that is no ship cannot be rewound, and starts where it is.
    with suppress(PatternError):
        board = rewound(board, time_in_margin, deadline.progress, AT_ONCE)
        time -= time_in_margin
    runs = []
    for output in passage.outputs:
        if output.signal.is_ship:
            continue
        runs.append(Run(board.alive, output.taken - time))
        board = advanced(board, output.taken - time, AT_ONCE, deadline.progress)
        time = output.taken
        board = board.with_cells(board.alive - QuadTree.from_cells(output.cells).shifted(*origin))
    end = passage.start + len(passage.changes) + time_in_margin + passage.scaffold.period
    return [*runs, Run(board.alive, end - time)]
