"""Running a search's plan: on this machine's cores or on a cluster, from its checkpoint and with a new one."""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from functools import partial
from time import perf_counter
from typing import Any, Generic

from lifelab.core import Progress
from lifelab.engines.warmup import load_kernels, prepare_kernels
from lifelab.jobs.executors import Executor, Item, Result, Work, local_cores, thread_executor
from lifelab.jobs.ordered_map import ordered_map
from lifelab.searches.outcome import Outcome
from lifelab.searches.plan import Plan, RunStatus, State
from lifelab.storage.atomic import write_failure

_CHECKPOINT_SECONDS = 2.0
# A large checkpoint is written less often, so that writing takes at most this share of the time.
_MAX_CHECKPOINT_SHARE = 0.03
# Is told how much of the search is done, whenever its checkpoint has been written or removed.
OnStored = Callable[[float | None], object]


class _TimeIsUp(Exception):
    pass


class _Run(Generic[State, Outcome]):
    def __init__(
        self, plan: Plan[State, Any, Any, Outcome], progress: Progress, time_limit: float | None, on_stored: OnStored
    ) -> None:
        self._plan = plan
        self._on_stored = on_stored
        self._progress = progress
        self._time_limit = time_limit
        self._state = self._stored_state = plan.resume()
        self._status = RunStatus()
        self._last_check = perf_counter()
        self._next_checkpoint_seconds = _CHECKPOINT_SECONDS

    @property
    def outcome(self) -> Outcome:
        return self._plan.outcome(self._state, self._status)

    def outcomes_on(self, executor: Executor) -> Iterator[Outcome]:
        """Work until the search is finished or out of time."""
        self._last_check = perf_counter()
        try:
            while not self._plan.is_finished(self._state):
                self._progress.fraction = self._plan.fraction(self._state) or None
                yield from self._one_round(executor)
        except _TimeIsUp:
            self._status = self._status._replace(is_out_of_time=True)

    def _one_round(self, executor: Executor) -> Iterator[Outcome]:
        plan = self._plan
        for shard, part in ordered_map(plan.work, plan.shards(self._state), executor, self._check):
            self._state = plan.fold(self._state, shard, part)
            self._progress.fraction = plan.fraction(self._state)
            if plan.is_finished(self._state):
                return
            if self._status.seconds > self._next_checkpoint_seconds:
                self.store()
            yield self.outcome

    def _check(self) -> None:
        """Wait while it is paused, and count the time while it is not."""
        self._status = self._status._replace(seconds=self._status.seconds + perf_counter() - self._last_check)
        self._progress.check()
        self._last_check = perf_counter()
        if self._time_limit is not None and self._status.seconds > self._time_limit:
            raise _TimeIsUp

    def store(self) -> None:
        if self._state is self._stored_state and not self._plan.is_finished(self._state):
            return
        began = perf_counter()
        try:
            self._plan.store(self._state)
            self._on_stored(self._plan.fraction(self._state))
        except OSError as error:
            warning = f"the search's progress is not being kept ({write_failure(error)})"
            self._status = self._status._replace(warning=warning)
        else:
            self._stored_state = self._state
            self._status = self._status._replace(warning="")
        interval = max(_CHECKPOINT_SECONDS, (perf_counter() - began) / _MAX_CHECKPOINT_SHARE)
        self._next_checkpoint_seconds = self._status.seconds + interval


def _executor_for(
    plan: Plan[Any, Any, Any, Any], progress: Progress, workers: int | None, scheduler: str
) -> AbstractContextManager[Executor]:
    # The first two are imported here, since most searches need neither.
    if scheduler:
        from lifelab.jobs.cluster import cluster_executor

        return cluster_executor(scheduler, progress)
    prepare_kernels(progress, *plan.kernels)
    count = workers or local_cores()
    if plan.needs_processes and count > 1:
        from lifelab.jobs.processes import process_executor

        return process_executor(count, progress, prepare=partial(load_kernels, *plan.kernels))
    return thread_executor(count, progress)


def run_plan(
    plan: Plan[Any, Any, Any, Outcome],
    progress: Progress,
    workers: int | None = None,
    scheduler: str = "",
    time_limit: float | None = None,
    on_stored: OnStored = lambda _: None,
) -> Generator[Outcome, None, None]:
    """Yield the results at the start, after each shard, and at the end. However it stops, its checkpoint is kept."""
    run = _Run(plan, progress, time_limit, on_stored)
    yield run.outcome
    try:
        with _executor_for(plan, progress, workers, scheduler) as executor:
            yield from run.outcomes_on(executor)
    finally:
        run.store()
    yield run.outcome


def run_one_on_cluster(work: Work[Item, Result], item: Item, scheduler: str, progress: Progress) -> Result:
    """For a search that is one shard."""
    from lifelab.jobs.cluster import cluster_executor

    with cluster_executor(scheduler, progress) as executor:
        [(_, result)] = ordered_map(work, [item], executor, progress.check)
    return result
