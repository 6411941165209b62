"""Threads for work other than the simulation. Results come back in the GUI thread."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from lifelab.core import Cancelled, Progress

Result = TypeVar("Result")


@dataclass(eq=False)
class Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    # A job that must finish, such as a save, is waited for when the window closes.
    must_finish: bool
    progress: Progress = field(default_factory=Progress)
    is_over: bool = False

    def cancel(self) -> None:
        self.progress.cancel()


class Worker(QThread):
    """Runs jobs one at a time. A cancelled job's callbacks are never called."""

    _ended = Signal(object)

    def __init__(self, parent: QObject, report: Callable[[Exception], object]) -> None:
        super().__init__(parent)
        self._report = report
        self._waiting: deque[Job] = deque()
        self._open: list[Job] = []
        self._wake = threading.Event()
        self._is_stopping = False
        self._ended.connect(self._deliver)

    @property
    def is_idle(self) -> bool:
        return not self._open

    def submit(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object] | None = None,
        must_finish: bool = False,
    ) -> Job:
        job = Job(work, done, failed or self._report, must_finish)
        if not self._is_stopping:
            self._open.append(job)
            self._waiting.append(job)
            self._wake.set()
            self.start()
        return job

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
        self._wake.set()
        self.wait()

    def run(self) -> None:
        while self._waiting or not self._is_stopping:
            if not self._waiting:
                self._wake.wait()
                self._wake.clear()
                continue
            job = self._waiting.popleft()
            try:
                job.progress.check()
                self._ended.emit((job, job.done, job.work(job.progress)))
            except Cancelled:
                self._ended.emit((job, None, None))
            except Exception as error:
                self._ended.emit((job, job.failed, error))

    def _deliver(self, ending: tuple[Job, Callable[[Any], object] | None, Any]) -> None:
        job, callback, value = ending
        job.is_over = True
        self._open.remove(job)
        if callback and not job.progress.cancelled and not self._is_stopping:
            callback(value)
