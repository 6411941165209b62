"""Searching one shard: the kernel proposes sets, the engines confirm them, and the filter judges what they leave."""

import threading
from collections import Counter
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.core import Progress
from lifelab.searches.catalysts.checks import CatalystChecker, Ending, key_of, keys_of
from lifelab.searches.catalysts.finds import Fate, Find, Findings, Placement
from lifelab.searches.catalysts.options import GLIDER, MAX_RESULTS, NOTHING
from lifelab.searches.catalysts.problem import CatalystProblem, Fixture, setup_for
from lifelab.searches.catalysts.shapes import CatalystShape
from lifelab.searches.collisions.runner import CollisionRunner

_of_thread = threading.local()


class CatalystShard(NamedTuple):
    """The sets of so many catalysts whose first is at one of those places, as the kernel lists them."""

    set_size: int
    first_places: range


def search_shard(problem: CatalystProblem, shard: CatalystShard, progress: Progress) -> Findings:
    progress.check()
    if not hasattr(_of_thread, "searcher") or _of_thread.searcher.problem != problem:
        _of_thread.searcher = _Searcher(problem, progress)
    searcher: _Searcher = _of_thread.searcher
    return searcher.search(shard, progress)


class _Searcher:
    """What one thread keeps from shard to shard."""

    def __init__(self, problem: CatalystProblem, progress: Progress) -> None:
        self.problem = problem
        self._setup = setup = setup_for(problem, progress)
        runner = CollisionRunner(setup.plane_rule, setup.shape_cache)
        self._trials = setup.new_trials()
        self._checker = CatalystChecker(setup.window, problem.shapes, setup.tables.wanted, runner)
        self._catalysts = [_as_fixture(shape, runner, progress) for shape in problem.shapes]

    def search(self, shard: CatalystShard, progress: Progress) -> Findings:
        proposals = self._trials.propose(shard.set_size, shard.first_places, MAX_RESULTS, progress)
        finds = []
        undecided = 0
        for candidate, ending in self._checker.confirmed(proposals, progress):
            fate = self._fate(candidate.placements, ending) if ending else None
            if fate is None and self.problem.want in (GLIDER, NOTHING):
                undecided += 1
            elif fate is None or self._is_wanted(fate):
                finds.append(Find(candidate.placements, max(candidate.recovered), fate))
        return Findings(1, tuple(finds), undecided, is_at_limit=len(proposals.places) == MAX_RESULTS)

    def _fate(self, placements: tuple[Placement, ...], ending: Ending) -> Fate:
        kept: dict[str, int] = {}
        catalysts_stay = [_keep(self._catalysts[shape], key_of(x, y), ending, kept) for shape, x, y in placements]
        objects_stay = [_keep(fixture, 0, ending, kept) for fixture in self._setup.scaffold]
        left_over = {apgcode: count - kept.get(apgcode, 0) for apgcode, count in ending.census.items()}
        left_over = {apgcode: count for apgcode, count in left_over.items() if count}
        return Fate(kept, left_over, loses_catalyst=not all(catalysts_stay), lost_objects=objects_stay.count(False))

    def _is_wanted(self, fate: Fate) -> bool:
        if self.problem.want == GLIDER:
            return GLIDER_CODE in fate.left_over
        if self.problem.want == NOTHING:
            return not fate.left_over and not fate.loses_catalyst
        return True


def _as_fixture(shape: CatalystShape, runner: CollisionRunner, progress: Progress) -> Fixture:
    """A catalyst is counted as the ash is, so one such as the bi-block is several objects."""
    cells = np.array(shape.cells)
    [ash] = runner.settle(cells[None], progress, is_exact=False)
    return Fixture(ash.census if ash else Counter(), [keys_of(cells)])


def _keep(fixture: Fixture, corner: int, ending: Ending, kept: dict[str, int]) -> bool:
    """Add the fixture to the census of what is `kept`, if it is still in its place. One elsewhere is another."""
    is_in_place = any(all(corner + key in ending.keys for key in phase) for phase in fixture.phases)
    totals = {apgcode: kept.get(apgcode, 0) + count for apgcode, count in fixture.census.items()}
    if not is_in_place or any(total > ending.census[apgcode] for apgcode, total in totals.items()):
        return False
    kept.update(totals)
    return True
