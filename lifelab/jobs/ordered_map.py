"""Doing the pieces of a job on any number of workers, and taking their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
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
        workers = executor.size()
        running = [future for _, future in pending if not future.done()]
        has_room = len(running) < _ITEMS_PER_WORKER * workers and len(pending) < _RESULTS_AHEAD_PER_WORKER * workers
        if has_more and has_room:
            drawn = [(item, executor.submit(work, item)) for item in islice(remaining, 1)]
            has_more = bool(drawn)
            pending += drawn
        if pending and pending[0][1].done():
            item, future = pending.popleft()
            yield item, future.result()
        elif has_more and has_room:
            continue
        elif running:
            wait(running, _POLL_SECONDS, FIRST_COMPLETED)
        elif has_more:
            # A cluster may have no worker just now.
            sleep(_POLL_SECONDS)
