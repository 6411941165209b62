"""What runs the pieces of a job. Threads are here; `processes` and `cluster` have the other two kinds."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from lifelab.core import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
# Does one piece of a job. It may run in another process, so it must be picklable and depend on nothing but its item.
Work = Callable[[Item, Progress], Result]


class Executor(Protocol):
    def submit(self, work: Work[Any, Result], item: object) -> Future[Result]: ...

    def size(self) -> int:
        """How many items it can work on at once, just now."""


def local_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Threads:
    def __init__(self, pool: ThreadPoolExecutor, count: int, progress: Progress) -> None:
        self._pool = pool
        self._count = count
        self._progress = progress

    def submit(self, work: Work[Any, Result], item: object) -> Future[Result]:
        return self._pool.submit(work, item, self._progress)

    def size(self) -> int:
        return self._count


@contextmanager
def thread_executor(count: int, progress: Progress) -> Iterator[Executor]:
    """For work that releases the interpreter, as kernels do. Leaving the block cancels what is under way."""
    pool = ThreadPoolExecutor(count, "job")
    part = progress.quiet()
    try:
        yield _Threads(pool, count, part)
    finally:
        part.cancel()
        pool.shutdown(cancel_futures=True)
