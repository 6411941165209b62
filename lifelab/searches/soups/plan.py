"""A soup search as shards: each is a run of numbered soups, and their censuses add up."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lifelab.core import PatternError
from lifelab.engines.kernels.modules import Kernels
from lifelab.searches.plan import Plan, RunStatus
from lifelab.searches.soups import stored
from lifelab.searches.soups.census import Census, census_of_soups
from lifelab.searches.soups.generator import Soups
from lifelab.searches.soups.results import SoupResults
from lifelab.searches.soups.stored import SoupRecord

_MAX_SOUPS = 10**15
# Soups cost very different times under different rules, so shards are sized by the clock. No result depends on it.
_SHARD_SECONDS = 0.25
_FIRST_SHARD_SOUPS = 4
_MAX_SHARD_SOUPS = 4000
_MAX_SHARD_GROWTH = 4
# Near the end, what is left is cut into this many shards, so that all workers finish together.
_CLOSING_SHARDS = 16
# Each shard has a cost of its own, so those are at most this many times smaller than the usual ones.
_MAX_CLOSING_SHRINKAGE = 8
_MIN_CLOSING_SHARD_SOUPS = 50
# A clock may be too coarse to time a small shard.
_SHORTEST_SECONDS = 1e-6


class SoupPlan(Plan[SoupRecord, range, Census, SoupResults]):
    kernels = (Kernels.SOUPS,)

    def __init__(self, series: Soups, wanted: int, earlier: Census | None = None) -> None:
        if not 1 <= wanted <= _MAX_SOUPS:
            raise PatternError("a search takes at least 1 soup, and has a limit of 10^15")
        self._series = series
        self._wanted = wanted
        self._shard_soups = _FIRST_SHARD_SOUPS
        self._no_results = SoupResults.of(series, Census())
        self.work = partial(census_of_soups, series)
        self.checkpoint = stored.checkpoint_of(series)
        record = self.checkpoint.load()
        known = [Census(), earlier or Census(), record.as_census() if record else Census()]
        self._first = max((census for census in known if census.soups <= wanted), key=lambda census: census.soups)
        # A longer search of the same soups keeps its checkpoint.
        self._owns_checkpoint = not record or record.soups <= wanted

    def start(self) -> SoupRecord:
        return SoupRecord.of(self._series, self._wanted, self._first)

    def resume(self) -> SoupRecord:
        return self.start()

    def store(self, state: SoupRecord) -> None:
        stored.note_met(self._series, state.census)
        if self._owns_checkpoint:
            super().store(state)

    def shards(self, state: SoupRecord) -> Iterator[range]:
        start = state.soups
        while left := self._wanted - start:
            least_size = max(self._shard_soups // _MAX_CLOSING_SHRINKAGE, _MIN_CLOSING_SHARD_SOUPS)
            closing_size = max(left // _CLOSING_SHARDS, least_size)
            stop = start + min(self._shard_soups, closing_size, left)
            yield range(start, stop)
            start = stop

    def fold(self, state: SoupRecord, shard: range, part: Census) -> SoupRecord:
        fitting = int(_SHARD_SECONDS * part.soups / max(part.seconds, _SHORTEST_SECONDS))
        self._shard_soups = max(1, min(fitting, _MAX_SHARD_GROWTH * self._shard_soups, _MAX_SHARD_SOUPS))
        return SoupRecord.of(self._series, self._wanted, state.as_census().followed_by(part))

    def is_finished(self, state: SoupRecord) -> bool:
        return state.soups == self._wanted

    def fraction(self, state: SoupRecord) -> float:
        return state.soups / self._wanted

    def outcome(self, state: SoupRecord, status: RunStatus) -> SoupResults:
        rate = (state.soups - self._first.soups) / status.seconds if status.seconds else 0.0
        return replace(self._no_results, census=state.as_census(), rate=rate, warning=status.warning)
