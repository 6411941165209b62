"""Searching one shard: the kernel proposes sets, the engines confirm them, and the filter judges what they do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.apgcodes import is_spaceship_code
from lifelab.analysis.objects.cycle import NO_CELLS
from lifelab.analysis.objects.signals import GLIDER_CODE, active_kinds
from lifelab.core import Ints, Progress
from lifelab.engines.kernels.catalysts.layout import Proposals
from lifelab.searches.catalysts.finds import Fate, Find, Findings
from lifelab.searches.catalysts.options import GLIDER, HOLD_GENERATIONS, MAX_RESULTS, NOTHING, SIGNAL
from lifelab.searches.catalysts.problem import CatalystProblem, CatalystSetup, Fixture
from lifelab.searches.catalysts.results.checks import Candidate, CatalystChecker, Ending, candidates_in, key_of, keys_of
from lifelab.searches.catalysts.results.welds import Welder
from lifelab.searches.catalysts.shapes import ShapeCells
from lifelab.searches.catalysts.stages import Method, Stage
from lifelab.searches.catalysts.trials.searching import Portion, Trials
from lifelab.searches.catalysts.trials.sharing import own_searcher, shared_setup
from lifelab.searches.collisions.runner import CollisionRunner

# A weld takes a thousand times as long as any other result, so a shard looks at only so many clashes, and welds fewer.
_MAX_CLASHES_PER_SHARD = 200
_MAX_WELDS_PER_SHARD = 12


class CatalystShard(NamedTuple):
    """One of the parts into which a stage is dealt."""

    stage: Stage
    part: int = 0
    parts: int = 1


def search_shard(problem: CatalystProblem, shard: CatalystShard, progress: Progress) -> Findings:
    return own_searcher(_Searcher, problem, progress).search(shard, progress)


class _Searcher:
    """What one thread keeps from shard to shard."""

    def __init__(self, problem: CatalystProblem, progress: Progress) -> None:
        self._problem = problem
        self._setup = setup = shared_setup(CatalystSetup, problem, progress)
        self._runner = CollisionRunner(setup.plane_rule, setup.shape_cache)
        self._trials = Trials(setup.tables_for(Stage(1, Method.EVERY_SET), progress))
        self._shape_cells = ShapeCells(problem.shapes)
        self._checker = CatalystChecker(setup.window, self._shape_cells, setup.comebacks, self._runner)
        self._catalysts = [self._as_fixture(np.array(shape.cells), progress) for shape in problem.shapes]
        self._own_still_cells = setup.parts.still_cells
        self._has_one_ship = [signal.is_ship for signal in setup.parts.signals] == [True]
        outputs = (kind.cycle.phases[0] for kind in active_kinds(setup.plane_rule))
        self._ashes_of_outputs = [_without_ships(self._census_of(cells, progress)) for cells in outputs]
        self._own_ending = self._checker.ending_with(NO_CELLS, NO_CELLS, progress)

    def search(self, shard: CatalystShard, progress: Progress) -> Findings:
        self._trials.tables = self._setup.tables_for(shard.stage, progress)
        portion = Portion(shard.stage.set_size, shard.part, shard.parts)
        batches = self._trials.proposals(self._setup.start, portion, progress)
        is_welded = shard.stage.method is Method.WELDS
        finds = []
        undecided = 0
        for find in self._welded(batches, progress) if is_welded else self._confirmed(batches, progress):
            if self._is_wanted(find):
                finds.append(find)
            elif find.fate is None:
                undecided += 1
            if len(finds) == MAX_RESULTS:
                break
        return Findings(1, tuple(finds), undecided, is_at_limit=len(finds) == MAX_RESULTS)

    def _confirmed(self, batches: Iterable[Proposals], progress: Progress) -> Iterator[Find]:
        for batch in batches:
            for candidate, ending in self._checker.confirmed(batch, progress):
                catalysts = [(self._catalysts[shape], key_of(x, y)) for shape, x, y in candidate.placements]
                fate = _fate(catalysts, self._setup.scaffold, ending) if ending else None
                find = Find(candidate.placements, max(candidate.recovered), fate)
                if self._may_be_component(candidate, find, ending):
                    added = self._shape_cells.tree_of(candidate.placements).cells()
                    find = self._with_reaction(
                        find, candidate, np.concatenate([self._own_still_cells, added]), progress
                    )
                yield find

    def _may_be_component(self, candidate: Candidate, find: Find, ending: Ending | None) -> bool:
        """Whether it may be a conduit or a reflector. To make sure of that takes too long for every set."""
        if not self._setup.window.terrain.is_open_plane:
            return False
        if candidate.output_at or (self._has_one_ship and find.gives_signal):
            return True
        return bool(find.fate and ending and self._is_ash_of_an_output(find.fate, ending))

    def _is_ash_of_an_output(self, fate: Fate, ending: Ending) -> bool:
        """The kernel misses an output that appears outside its window, but the ash gives that away."""
        if fate.loses_catalyst or fate.lost_objects or _without_ships(fate.left_over) not in self._ashes_of_outputs:
            return False
        # An input that the catalysts have hardly touched leaves such ash too.
        return not (self._own_ending and self._own_ending.keys <= ending.keys)

    def _with_reaction(self, find: Find, candidate: Candidate, still_cells: Ints, progress: Progress) -> Find:
        parts = self._setup.parts
        # The kernel tells of the first output, which the pattern's own objects may carry further.
        is_last_output = candidate.output_at and not parts.objects
        output_by = max(candidate.output_at, find.recovered) + HOLD_GENERATIONS if is_last_output else None
        return find._replace(reaction=parts.reaction_among(still_cells, output_by, self._setup.plane_rule, progress))

    def _welded(self, batches: Iterable[Proposals], progress: Progress) -> Iterator[Find]:
        """The sets that clash, and work once they are welded."""
        welder = Welder(self._setup.window, self._shape_cells, self._own_still_cells)
        attempts = 0
        for candidate in islice(chain.from_iterable(map(candidates_in, batches)), _MAX_CLASHES_PER_SHARD):
            progress.check()
            still_lifes, reaction = welder.reaction(candidate)
            if self._problem.want in (SIGNAL, GLIDER) and reaction[-1] == still_lifes.alive:
                continue
            cells = welder.welded(still_lifes, reaction, progress)
            if cells is not None and (find := self._weld_find(candidate, cells, progress)).works:
                yield find
            attempts += 1
            if attempts == _MAX_WELDS_PER_SHARD:
                return

    def _weld_find(self, candidate: Candidate, cells: Ints, progress: Progress) -> Find:
        ending = self._checker.ending_with(cells, self._own_still_cells, progress)
        oscillators = [fixture for fixture in self._setup.scaffold if len(fixture.phases) > 1]
        fate = _fate([(self._as_fixture(cells, progress), 0)], oscillators, ending) if ending else None
        find = Find(candidate.placements, max(candidate.recovered), fate, weld=tuple(map(tuple, cells.tolist())))
        return (
            self._with_reaction(find, candidate, cells, progress)
            if self._may_be_component(candidate, find, ending)
            else find
        )

    def _is_wanted(self, find: Find) -> bool:
        fate = find.fate
        if self._problem.want == SIGNAL:
            return find.gives_signal
        if self._problem.want == GLIDER:
            return bool(fate and GLIDER_CODE in fate.left_over)
        if self._problem.want == NOTHING:
            return bool(fate and not fate.left_over and not fate.loses_catalyst)
        return True

    def _as_fixture(self, cells: Ints, progress: Progress) -> Fixture:
        """A catalyst is counted as the ash is, so one such as the bi-block is several objects."""
        return Fixture(self._census_of(cells, progress), [keys_of(cells)])

    def _census_of(self, cells: Ints, progress: Progress) -> Counter[str]:
        [ash] = self._runner.settle((cells - cells.min(axis=0))[None], progress, is_exact=False)
        return ash.census if ash else Counter()


def _without_ships(census: Mapping[str, int]) -> dict[str, int]:
    return {apgcode: count for apgcode, count in census.items() if not is_spaceship_code(apgcode)}


def _fate(catalysts: list[tuple[Fixture, int]], scaffold: list[Fixture], ending: Ending) -> Fate:
    """Each catalyst comes with the key of its corner."""
    kept: dict[str, int] = {}
    catalysts_stay = [_keep(fixture, corner, ending, kept) for fixture, corner in catalysts]
    objects_stay = [_keep(fixture, 0, ending, kept) for fixture in scaffold]
    left_over = {apgcode: count - kept.get(apgcode, 0) for apgcode, count in ending.census.items()}
    left_over = {apgcode: count for apgcode, count in left_over.items() if count}
    return Fate(kept, left_over, loses_catalyst=not all(catalysts_stay), lost_objects=objects_stay.count(False))


def _keep(fixture: Fixture, corner: int, ending: Ending, kept: dict[str, int]) -> bool:
    """Add the fixture to the census of what is `kept`, if it is still in its place. One elsewhere is another."""
    is_in_place = any(all(corner + key in ending.keys for key in phase) for phase in fixture.phases)
    totals = {apgcode: kept.get(apgcode, 0) + count for apgcode, count in fixture.census.items()}
    if not is_in_place or any(total > ending.census[apgcode] for apgcode, total in totals.items()):
        return False
    kept.update(totals)
    return True
