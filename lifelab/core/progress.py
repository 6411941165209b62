"""The link between long work and whoever waits for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from threading import Event, local
from time import monotonic
from typing import TypeVar

from lifelab.core.errors import Cancelled

Item = TypeVar("Item")
# How often paused work looks whether it may go on, or has been cancelled.
_PAUSE_POLL_SECONDS = 0.02


class _ThisThread(local):
    wait: Callable[[], None] | None = None


_this_thread = _ThisThread()


def set_thread_to_give_way(wait: Callable[[], None]) -> None:
    """From now on, the calling thread's `give_way` calls that function."""
    _this_thread.wait = wait


def give_way() -> None:
    """Wait here, if this thread's work can wait and something else cannot. Asking any `Progress` does this too."""
    if wait := _this_thread.wait:
        wait()


class Progress:
    """The worker reports through it; any other thread may read `fraction`, pause and cancel."""

    def __init__(self) -> None:
        self.fraction: float | None = None
        # What the work is waiting for, while it has nothing else to show.
        self.remark = ""
        self._whole: Progress | None = None
        self._pauses_with_whole = False
        self._cancelled = Event()
        # When the present pause began, and how long the earlier ones were together.
        self._paused_since: float | None = None
        self._earlier_pause_seconds = 0.0

    @property
    def cancelled(self) -> bool:
        give_way()
        return self._cancelled.is_set() or (self._whole is not None and self._whole.cancelled)

    def cancel(self) -> None:
        self._cancelled.set()
        self.pause(False)

    @property
    def is_paused(self) -> bool:
        return self._paused_since is not None

    @property
    def seconds_paused(self) -> float:
        """Of the pauses that are over."""
        if self._whole and self._pauses_with_whole:
            return self._earlier_pause_seconds + self._whole.seconds_paused
        return self._earlier_pause_seconds

    def pause(self, paused: bool) -> None:
        """The worker waits in its next `check`."""
        since = self._paused_since
        if paused and since is None and not self.cancelled:
            self._paused_since = monotonic()
        elif not paused and since is not None:
            self._earlier_pause_seconds += monotonic() - since
            self._paused_since = None

    def quiet(self, pauses: bool = True) -> Progress:
        """The progress of a part of the work, which is cancelled with the whole but keeps its own fraction.

        A part that runs against the clock should not pause.
        """
        part = Progress()
        part._whole, part._pauses_with_whole = self, pauses
        return part

    def check(self) -> None:
        while self._must_wait() and not self.cancelled:
            self._cancelled.wait(_PAUSE_POLL_SECONDS)
        if self.cancelled:
            raise Cancelled

    def _must_wait(self) -> bool:
        if self._whole and self._pauses_with_whole and self._whole._must_wait():
            return True
        return self.is_paused

    def sleep(self, seconds: float) -> None:
        self._cancelled.wait(seconds)
        self.check()

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        """The items, reporting before each how far along it is."""
        for index, item in enumerate(items):
            self.report(index / len(items))
            yield item

    def report(self, fraction: float) -> None:
        self.fraction = fraction
        self.check()
