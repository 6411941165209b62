"""A soup search: batches go out to an executor, and are added up in order.

So the census is always that of the first so many soups, whoever ran them. That is all a checkpoint needs, and why
no soup is counted twice.
"""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from time import perf_counter

from lifelab.core import PatternError, Progress
from lifelab.engines.warmup import prepare_kernels
from lifelab.lab.soups import checkpoints
from lifelab.lab.soups.census import KERNELS, Census
from lifelab.lab.soups.executors import Executor, local_cores, local_executor
from lifelab.lab.soups.generator import Soups
from lifelab.lab.soups.search_results import SearchResults
from lifelab.storage.atomic import write_failure

_BATCH_SECONDS, _FIRST_BATCH, _LARGEST_BATCH = 0.25, 4, 4000
# How far the others may run ahead of a batch that holds a slow soup.
_BATCHES_AHEAD = 100
_CHECKPOINT_SECONDS = 2.0
_MAX_SOUPS = 10**15


@dataclass(frozen=True)
class Search:
    """A soup search. It runs on every local core unless it is given `workers` or a `scheduler`."""

    soups: Soups
    count: int
    workers: int | None = None
    scheduler: str = ""

    def __post_init__(self) -> None:
        if not 1 <= self.count <= _MAX_SOUPS:
            raise PatternError("a search takes at least 1 soup, and has a limit of 10^15")

    def run(self, progress: Progress, earlier: Census | None = None) -> Generator[SearchResults, None, None]:
        """Yield the results so far, going on from a checkpoint or from `earlier`, a census of fewer of the soups."""
        stored = checkpoints.load_checkpoint(self.soups) or Census()
        starts = [census for census in (Census(), stored, earlier) if census and census.soups <= self.count]
        results = SearchResults.of(self.soups, max(starts, key=lambda census: census.soups))
        first, saved_at, may_store = results.census.soups, perf_counter(), stored.soups <= self.count
        yield results
        if self.scheduler:
            # Imported here, since it reads all of LifeLab's files to tell which build this is.
            from lifelab.lab.soups.cluster import cluster_executor

            executor = cluster_executor(self.scheduler, progress)
        else:
            prepare_kernels(progress, KERNELS)
            executor = local_executor(self.workers or local_cores(), progress)
        try:
            with executor as running:
                for batch, rate in self._batches(running, first, progress):
                    results = replace(results, census=results.census.followed_by(batch), rate=rate)
                    progress.fraction = results.census.soups / self.count
                    if perf_counter() - saved_at > _CHECKPOINT_SECONDS:
                        results, saved_at = self._stored(results, may_store), perf_counter()
                    yield results
        finally:
            results = self._stored(results, may_store)
        yield results

    def _stored(self, results: SearchResults, may_store: bool) -> SearchResults:
        """A longer search of the same soups keeps its checkpoint."""
        try:
            checkpoints.note_met(self.soups, results.census.counts)
            if may_store and results.census.soups == self.count:
                checkpoints.forget_checkpoint(self.soups)
            elif may_store and results.census.soups:
                checkpoints.save_checkpoint(self.soups, self.count, results.census)
        except OSError as error:
            return replace(results, warning=f"the search's progress is not being kept ({write_failure(error)})")
        return results

    def _batches(self, executor: Executor, start: int, progress: Progress) -> Iterator[tuple[Census, float]]:
        """In order, each with the soups a second so far."""
        pending: deque[Future[Census]] = deque()
        size, done, seconds = _FIRST_BATCH, 0, 0.0
        while pending or start < self.count:
            progress.check()
            began, workers = perf_counter(), executor.size()
            progress.remark = "" if workers else "Waiting for a worker to join the scheduler…"
            busy = [future for future in pending if not future.done()]
            while start < self.count and len(busy) < 2 * workers and len(pending) < _BATCHES_AHEAD * workers:
                # Smaller batches near the end let all finish together.
                stop = min(start + min(size, max((self.count - start) // (2 * workers), 50)), self.count)
                busy.append(executor.submit(self.soups, range(start, stop)))
                pending.append(busy[-1])
                start = stop
            if not busy and not pending:
                progress.sleep(0.1)
            wait(busy, 0.1, FIRST_COMPLETED)
            seconds += perf_counter() - began
            while pending and pending[0].done():
                batch = pending.popleft().result()
                done += batch.soups
                size = max(
                    1, min(int(_BATCH_SECONDS * batch.soups / max(batch.seconds, 1e-6)), 4 * size, _LARGEST_BATCH)
                )
                yield batch, done / max(seconds, 1e-6)
