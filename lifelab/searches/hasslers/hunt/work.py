"""Searching some of a hunt's starts for hasslers."""

from dataclasses import dataclass
from typing import NamedTuple

from lifelab.core import Progress, Rule, Symmetry
from lifelab.engines.kernels.catalysts.layout import Room, Tables
from lifelab.formats.writer import write_text
from lifelab.searches.catalysts.shapes import CatalystShape
from lifelab.searches.catalysts.trials.boards import board_of_cells, cells_of, for_kernel
from lifelab.searches.catalysts.trials.room import NO_SYMMETRY
from lifelab.searches.catalysts.trials.searching import Portion, Trials
from lifelab.searches.catalysts.trials.sharing import own_searcher, shared_setup
from lifelab.searches.hasslers.finds import Oscillator
from lifelab.searches.hasslers.hunt.objects import ActiveObject
from lifelab.searches.hasslers.hunt.starts import Start, Starts
from lifelab.searches.hasslers.oscillators import OscillatorFinder, placed_catalysts, with_catalysts
from lifelab.searches.hasslers.tables import HasslerTables, Pruning, periodic_goal

# By the size of the sets. More starts find more than rarer reactions do, once each start takes a while.
_PRUNINGS = {1: Pruning(1.0), 2: Pruning(0.97)}
_DEEP_PRUNING = Pruning(0.95, waits_for_recovery=False)
# Finds are placed with the window's middle at the origin.
_CORNER = (-31, -31)


@dataclass(frozen=True)
class HuntProblem:
    """All that a worker needs."""

    rule: Rule
    objects: tuple[ActiveObject, ...]
    symmetries: tuple[str, ...]
    shapes: tuple[CatalystShape, ...]
    first_contact: int
    last_contact: int


class HuntShard(NamedTuple):
    """The same portion of the search from each of some starts."""

    starts: range
    portion: Portion


@dataclass(frozen=True)
class HuntFind:
    oscillator: Oscillator
    object_name: str
    symmetry: str
    # The start with all its catalysts, which turns into the oscillator.
    start_rle: str


class HuntSetup:
    """What the threads of one process share while they hunt."""

    def __init__(self, problem: HuntProblem) -> None:
        self.starts = Starts(problem.objects, problem.symmetries, problem.rule)
        self._tables = HasslerTables(problem.shapes, problem.rule, problem.first_contact, problem.last_contact)
        self._goal = periodic_goal()
        self._rooms: dict[Symmetry, Room] = {}

    def tables_for(self, pruning: Pruning, symmetry: Symmetry, progress: Progress) -> Tables:
        if symmetry not in self._rooms:
            self._rooms[symmetry] = self._tables.room(symmetry)
        return self._tables.tables(pruning, self._rooms[symmetry], self._goal, progress)


def hunt_shard(problem: HuntProblem, shard: HuntShard, progress: Progress) -> tuple[HuntFind, ...]:
    """Each oscillator once."""
    return own_searcher(_Hunter, problem, progress).hunt(shard, progress)


class _Hunter:
    """What one thread keeps from shard to shard."""

    def __init__(self, problem: HuntProblem, progress: Progress) -> None:
        self._problem = problem
        self._setup = shared_setup(HuntSetup, problem)
        self._trials = Trials(self._setup.tables_for(Pruning(None), NO_SYMMETRY, progress))
        self._finder = OscillatorFinder(problem.rule, _CORNER)

    def hunt(self, shard: HuntShard, progress: Progress) -> tuple[HuntFind, ...]:
        finds: dict[str, HuntFind] = {}
        for index in shard.starts:
            self._search(self._setup.starts[index], shard.portion, finds, progress)
        return tuple(finds.values())

    def _search(self, start: Start, portion: Portion, finds: dict[str, HuntFind], progress: Progress) -> None:
        pruning = _PRUNINGS.get(portion.set_size, _DEEP_PRUNING)
        self._trials.tables = self._setup.tables_for(pruning, start.symmetry, progress)
        board = for_kernel(board_of_cells(start.cells))
        for batch in self._trials.proposals(board, portion, progress):
            for places, period in zip(batch.places, batch.facts["period"].tolist(), strict=True):
                progress.check()
                catalysts = placed_catalysts(places, self._problem.shapes, start.symmetry)
                found = self._finder.oscillator(board, catalysts, period, progress)
                if found and found.apgcode not in finds:
                    start_rle = write_text(self._finder.pattern_of(cells_of(with_catalysts(board, catalysts))))
                    finds[found.apgcode] = HuntFind(found, start.object_name, start.symmetry_name, start_rle)
