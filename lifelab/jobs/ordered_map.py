"""Doing the pieces of a job on any number of workers, and taking their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from time import sleep

from lifelab.jobs.executors import Executor, Item, Result, Work

# A worker has its next item waiting, so it never stands idle.
_ITEMS_PER_WORKER = 2
# How many results each worker may pile up behind one slow item.
_RESULTS_AHEAD_PER_WORKER = 100
_POLL_SECONDS = 0.05


def ordered_map(
    work: Work[Item, Result], items: Iterable[Item], executor: Executor, check: Callable[[], object]
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result. Items are drawn only as workers need them, so there may be no end to them.

    `check` is called often. It may wait, to pause the job, or raise, to end it.
    """
    remaining = iter(items)
    pending: deque[tuple[Item, Future[Result]]] = deque()
    has_more = True
    while pending or has_more:
        check()
        running = [future for _, future in pending if not future.done()]
        can_submit = _has_room(executor.size(), len(running), len(pending)) and has_more
        if can_submit:
            try:
                item = next(remaining)
            except StopIteration:
                has_more = False
            else:
                pending.append((item, executor.submit(work, item)))
        if pending and pending[0][1].done():
            item, future = pending.popleft()
            yield item, future.result()
        elif not can_submit:
            _wait_for_one(running)


def _has_room(workers: int, running: int, pending: int) -> bool:
    return running < _ITEMS_PER_WORKER * workers and pending < _RESULTS_AHEAD_PER_WORKER * workers


def _wait_for_one(running: list[Future[Result]]) -> None:
    if running:
        wait(running, _POLL_SECONDS, FIRST_COMPLETED)
    else:
        # A cluster may have no worker just now.
        sleep(_POLL_SECONDS)
