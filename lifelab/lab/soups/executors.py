"""What runs a search's batches, and the threads of this process that do so by default."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from lifelab.core import Progress
from lifelab.lab.soups.census import Census, census_of_soups
from lifelab.lab.soups.generator import Soups


@dataclass(frozen=True)
class Executor:
    submit: Callable[[Soups, range], Future[Census]]
    # How many batches it can work on at once, just now.
    size: Callable[[], int]


def local_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_executor(workers: int, progress: Progress) -> Iterator[Executor]:
    """The kernel releases the interpreter, so threads use every core, and share what they learn of shapes."""
    pool, part = ThreadPoolExecutor(workers, "soups"), progress.quiet()
    try:
        yield Executor(lambda soups, numbers: pool.submit(census_of_soups, soups, numbers, part), lambda: workers)
    finally:
        part.cancel()
        pool.shutdown(cancel_futures=True)
