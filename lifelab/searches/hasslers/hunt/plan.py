"""A hunt as shards: a round for each number of catalysts, in which every start is searched."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lifelab.catalogue.store import open_catalogue
from lifelab.core import PatternError, Progress, counted
from lifelab.knowledge.standing import Standing
from lifelab.searches.catalysts.trials.searching import Portion
from lifelab.searches.catalysts.trials.sharing import shared_setup
from lifelab.searches.hasslers.hunt.families import Family, HuntState, with_find
from lifelab.searches.hasslers.hunt.results import HuntResults, Judged
from lifelab.searches.hasslers.hunt.work import HuntFind, HuntProblem, HuntSetup, HuntShard, hunt_shard
from lifelab.searches.hasslers.knowing import standings_for
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for
from lifelab.searches.results import catalogue_row

TAG = "hassler"
# By the size of the sets: how many starts make one shard, and into how many shards one start is dealt.
_STARTS_PER_SHARD = {1: 256, 2: 32, 3: 2}
_PARTS_PER_START = {5: 32, 6: 512}


class _Round(NamedTuple):
    set_size: int
    start_count: int

    @property
    def shard_count(self) -> int:
        return math.ceil(self.start_count / self._starts_per_shard) * self._parts

    @property
    def _starts_per_shard(self) -> int:
        return _STARTS_PER_SHARD.get(self.set_size, 1)

    @property
    def _parts(self) -> int:
        return _PARTS_PER_START.get(self.set_size, 1)

    def shard(self, index: int) -> HuntShard:
        group, part = divmod(index, self._parts)
        starts = range(self.start_count)[group * self._starts_per_shard :][: self._starts_per_shard]
        return HuntShard(starts, Portion(self.set_size, part, self._parts))


class HuntPlan(Plan[HuntState, HuntShard, tuple[HuntFind, ...], HuntResults]):
    """A find is catalogued as it is folded in, so a checkpoint holds none that has yet to be."""

    def __init__(self, problem: HuntProblem, max_size: int, kernels: Sequence[str], progress: Progress) -> None:
        self._rule = problem.rule
        self._progress = progress
        self._setup = shared_setup(HuntSetup, problem)
        self._rounds = [_Round(size, len(self._setup.starts)) for size in range(1, max_size + 1)]
        self._standings: dict[str, Standing] = {}
        self._warning = ""
        self.kernels = kernels
        self.work = partial(hunt_shard, problem)
        # The number of catalysts is left out, so that a hunt with more goes on from one with fewer.
        self.checkpoint = checkpoint_for(
            "hunt",
            HuntState,
            problem.rule,
            problem.objects,
            problem.symmetries,
            [shape.cells for shape in problem.shapes],
            problem.first_contact,
            problem.last_contact,
        )

    def start(self) -> HuntState:
        return HuntState()

    def resume(self) -> HuntState:
        state = super().resume()
        for family in self._progress.quiet().each(state.families):
            self._look_up(family)
        return state

    def store(self, state: HuntState) -> None:
        """Even a finished hunt keeps its checkpoint, which has its finds."""
        self.checkpoint.save(state)

    def _position(self, state: HuntState) -> tuple[_Round, int] | None:
        """The round that is under way, and the number of its next shard; None once all are done."""
        index = state.shards
        for each in self._rounds:
            if index < each.shard_count:
                return each, index
            index -= each.shard_count
        return None

    def shards(self, state: HuntState) -> Iterator[HuntShard]:
        if position := self._position(state):
            current, first = position
            yield from map(current.shard, range(first, current.shard_count))

    def fold(self, state: HuntState, shard: HuntShard, part: tuple[HuntFind, ...]) -> HuntState:
        families = state.families
        for find in part:
            families, family = with_find(families, find)
            if family:
                self._look_up(family)
                judged = Judged.of(family, self._standings)
                if judged.is_in_no_source and judged.find is find:
                    self._catalogue(judged)
        return HuntState(state.shards + 1, families)

    def _look_up(self, family: Family) -> None:
        unasked = [each.oscillator for each in family.variants if each.oscillator.apgcode not in self._standings]
        self._standings.update(standings_for(unasked, self._rule, asks_catalogue=False))

    def _catalogue(self, judged: Judged) -> None:
        try:
            with open_catalogue() as catalogue:
                catalogue_row(catalogue, judged.row(self._rule), TAG, self._progress.quiet())
        except (PatternError, OSError) as error:
            self._warning = f"not all new finds could be added to your catalogue ({error})"

    def is_finished(self, state: HuntState) -> bool:
        return self._position(state) is None

    def fraction(self, state: HuntState) -> float:
        """Of the round that is under way, since each takes many times as long as the last."""
        if not (position := self._position(state)):
            return 1.0
        current, index = position
        return index / current.shard_count

    def outcome(self, state: HuntState, status: RunStatus) -> HuntResults:
        starts = counted(len(self._setup.starts), "start")
        reach = f"all {starts} are searched with up to {counted(len(self._rounds), 'catalyst')}"
        if position := self._position(state):
            current, index = position
            done = current.shard(index).starts.start
            reach = f"{done:,} of {starts} are searched with {counted(current.set_size, 'catalyst')}"
        warning = status.warning or self._warning
        return HuntResults(self._rule, state.families, self._standings, reach, status.is_out_of_time, warning)
