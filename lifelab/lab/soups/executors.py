"""Who runs a search's batches: threads of this process, or the workers of a Dask cluster."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from lifelab.core import Cancelled, PatternError, Progress, quoted
from lifelab.lab.soups.census import Census, census_of_soups
from lifelab.lab.soups.generator import Soups

_CONNECT_SECONDS = 5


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


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    """The scheduler itself gives a lost worker's batches to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise PatternError("a scheduler needs Dask: install LifeLab with its extra, as lifelab[cluster]") from None
    # Dask's own account of a failure is pages long; ours is one line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = "nothing answers there" if isinstance(error, OSError) else "expected one such as tcp://host:8786"
        raise PatternError(f"the scheduler {quoted(address, 80)} cannot be reached: {cause}") from None
    executor = client.get_executor(pure=False, retries=2)

    def size() -> int:
        if client.status != "running":
            raise OSError
        return sum(client.nthreads().values())

    try:
        yield Executor(lambda soups, numbers: executor.submit(census_of_soups, soups, numbers), size)
    except Exception as error:
        if isinstance(error, Cancelled):
            raise
        is_lost = isinstance(error, OSError | CancelledError) or client.status != "running"
        cause = (
            "was lost" if is_lost else f"could not run the search; do its workers have this LifeLab? ({error!r:.200})"
        )
        raise PatternError(f"the scheduler {quoted(address, 80)} {cause}") from None
    finally:
        client.close(timeout=_CONNECT_SECONDS)
