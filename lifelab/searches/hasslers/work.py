"""Searching one shard for hasslers: the kernel proposes sets, and the engine confirms them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.core import AnyArray, Progress
from lifelab.engines.kernels.catalysts.layout import Proposals
from lifelab.engines.stepping import AT_ONCE, advanced
from lifelab.formats.writer import write_text
from lifelab.searches.catalysts.trials.boards import cells_of
from lifelab.searches.catalysts.trials.searching import Portion, Trials
from lifelab.searches.catalysts.trials.sharing import own_searcher, shared_setup
from lifelab.searches.hasslers.finds import HasslerFindings, NearMiss, Oscillator
from lifelab.searches.hasslers.oscillators import OscillatorFinder, PlacedCatalyst, placed_catalysts, with_catalysts
from lifelab.searches.hasslers.problem import HasslerProblem, HasslerSetup, Stage, stages_for

MAX_NEAR_MISSES = 20


class HasslerShard(NamedTuple):
    """One of the parts into which a stage is dealt."""

    stage: Stage
    part: int
    parts: int


def search_shard(problem: HasslerProblem, shard: HasslerShard, progress: Progress) -> HasslerFindings:
    return own_searcher(_Searcher, problem, progress).search(shard, progress)


def best_near_misses(near_misses: Iterable[NearMiss]) -> tuple[NearMiss, ...]:
    """Those with the least debris, and only one for each generation."""
    best: dict[int, NearMiss] = {}
    for each in sorted(near_misses, key=lambda each: (each.debris, each.population)):
        best.setdefault(each.generation, each)
    return tuple(best.values())[:MAX_NEAR_MISSES]


class _Searcher:
    """What one thread keeps from shard to shard."""

    def __init__(self, problem: HasslerProblem, progress: Progress) -> None:
        self._problem = problem
        self._setup = setup = shared_setup(HasslerSetup, problem)
        self._trials = Trials(setup.tables_for(stages_for(1)[0], progress))
        self._finder = OscillatorFinder(problem.rule, (setup.area.x, setup.area.y))

    def search(self, shard: HasslerShard, progress: Progress) -> HasslerFindings:
        start = self._setup.start
        self._trials.tables = self._setup.tables_for(shard.stage, progress)
        oscillators: dict[str, Oscillator] = {}
        near_misses: list[NearMiss] = []
        for batch in self._trials.proposals(start, Portion(shard.stage.set_size, shard.part, shard.parts), progress):
            for index in np.flatnonzero(batch.facts["period"]):
                progress.check()
                period = int(batch.facts["period"][index])
                if found := self._finder.oscillator(start, self._catalysts(batch.places[index]), period, progress):
                    oscillators.setdefault(found.apgcode, found)
            near_misses += self._near_misses_in(batch)
        return HasslerFindings(1, tuple(oscillators.values()), best_near_misses(near_misses))

    def _catalysts(self, places: AnyArray) -> list[PlacedCatalyst]:
        return placed_catalysts(places, self._problem.shapes, self._setup.symmetry)

    def _near_misses_in(self, batch: Proposals) -> list[NearMiss]:
        """For each generation, the one with the least debris. What comes back without any is periodic."""
        facts = batch.facts
        by_debris = np.argsort(facts["debris"], kind="stable")
        by_debris = by_debris[facts["debris"][by_debris] > 0]
        _, firsts = np.unique(facts["seen_at"][by_debris], return_index=True)
        best = by_debris[np.sort(firsts)][:MAX_NEAR_MISSES]
        return [found for index in best if (found := self._near_miss(batch.places[index], facts[index]))]

    def _near_miss(self, places: AnyArray, facts: AnyArray) -> NearMiss | None:
        catalysts = self._catalysts(places)
        generation = int(facts["seen_at"])
        start = self._finder.pattern_of(cells_of(self._setup.start))
        pattern = self._finder.pattern_of(cells_of(with_catalysts(self._setup.start, catalysts)))
        if not stands_clear(start.alive, advanced(pattern, generation, AT_ONCE).alive):
            return None
        names = tuple(each.name for each in catalysts)
        return NearMiss(generation, write_text(pattern), pattern.population, int(facts["debris"]), names)
