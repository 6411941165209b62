"""Threads for work other than the simulation. Results come back in the workspace's thread."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from lifelab.core import Cancelled, Progress
from lifelab.core.progress import set_thread_to_give_way
from lifelab.editor.runtime.events import Post, start_thread
from lifelab.editor.runtime.right_of_way import RightOfWay

Result = TypeVar("Result")
_SECONDS_BETWEEN_YIELDS = 0.001


class _YieldingProgress(Progress):
    """Lets the other threads run whenever a job has worked for a moment and asks whether to go on.

    A loop of short NumPy calls frees Python's lock too briefly for a waiting thread to take it, and each time restarts
    that thread's wait for a forced switch. The window could then stand still for most of a second.
    """

    _next_yield = 0.0

    @property
    def cancelled(self) -> bool:
        if time.monotonic() > self._next_yield:
            time.sleep(0)
            self._next_yield = time.monotonic() + _SECONDS_BETWEEN_YIELDS
        return super().cancelled


@dataclass(eq=False)
class Job:
    """A piece of work that a worker has been given, with the callbacks for its result."""

    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    # A job that must finish, such as a save, is waited for when the window closes.
    must_finish: bool
    progress: Progress = field(default_factory=_YieldingProgress)
    is_over: bool = False

    @property
    def is_running(self) -> bool:
        """Whether its result is still to come."""
        return not self.is_over and not self.progress.cancelled

    def cancel(self) -> None:
        self.progress.cancel()


class Worker:
    """Runs jobs one at a time. A cancelled job's callbacks are never called."""

    def __init__(
        self, post: Post, report: Callable[[Exception], object], right_of_way: RightOfWay | None = None
    ) -> None:
        """With a `right_of_way`, its jobs wait while that is claimed."""
        self._right_of_way = right_of_way
        self._post = post
        self._report = report
        self._waiting: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._open: list[Job] = []
        self._thread: threading.Thread | None = None
        self._is_stopping = False
        # What `renew` was last given.
        self.key: object = None
        self._series: object = None

    @property
    def is_idle(self) -> bool:
        return not self._open

    def submit(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = lambda _: None,
        failed: Callable[[Exception], object] | None = None,
        must_finish: bool = False,
    ) -> Job:
        job = Job(work, done, failed or self._report, must_finish)
        if not self._is_stopping:
            self._thread = self._thread or start_thread(self._run, "worker")
            self._open.append(job)
            self._waiting.put(job)
        return job

    def then(self, callback: Callable[[], object]) -> None:
        """Call back once the jobs submitted so far are over."""
        self.submit(lambda _: None, lambda _: callback())

    def renew(self, key: object, series: object = None) -> bool:
        """Whether the result for `key` has yet to be asked for; if so, the work for the last key is cancelled.

        Work under way is left to finish if it is of the same `series`, or a running board would never get a result.
        """
        if key == self.key or (series is not None and series == self._series and not self.is_idle):
            return False
        self.key = key
        self._series = series
        self.cancel()
        return True

    def replace(self, work: Callable[[Progress], Result], done: Callable[[Result], object]) -> Job:
        """The newest request wins."""
        self.cancel()
        return self.submit(work, done)

    def cancel(self) -> None:
        for job in self._open:
            if not job.must_finish:
                job.cancel()

    def stop(self) -> None:
        self.cancel()
        self._is_stopping = True
        self._waiting.put(None)
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        if self._right_of_way:
            set_thread_to_give_way(self._right_of_way.give_way)
        while job := self._waiting.get():
            try:
                job.progress.check()
                self._post(partial(self._deliver, job, job.done, job.work(job.progress)))
            except Cancelled:
                self._post(partial(self._deliver, job, None, None))
            except Exception as error:
                self._post(partial(self._deliver, job, job.failed, error))

    def _deliver(self, job: Job, callback: Callable[[Any], object] | None, value: Any) -> None:
        job.is_over = True
        self._open.remove(job)
        if callback and not job.progress.cancelled and not self._is_stopping:
            callback(value)
