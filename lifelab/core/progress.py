"""The link between long work and whoever waits for it."""

from __future__ import annotations

from threading import Event

from lifelab.core.errors import Cancelled


class Progress:
    """The worker reports through it; any other thread may read `fraction`, pause and cancel."""

    def __init__(self) -> None:
        self.fraction: float | None = None
        # What the work is waiting for, while it has nothing else to show.
        self.remark = ""
        self._cancelled, self._unpaused = Event(), Event()
        self._unpaused.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()
        self._unpaused.set()

    @property
    def is_paused(self) -> bool:
        return not self._unpaused.is_set()

    def pause(self, paused: bool) -> None:
        """The worker waits in its next `check`."""
        if paused and not self.cancelled:
            self._unpaused.clear()
        else:
            self._unpaused.set()

    def quiet(self) -> Progress:
        """For a part of the work: it is cancelled with the whole, but its fraction is its own."""
        part = Progress()
        part._cancelled, part._unpaused = self._cancelled, self._unpaused
        return part

    def unpausable(self) -> Progress:
        """For a short part that runs against the clock: only cancelling reaches it."""
        part = Progress()
        part._cancelled = self._cancelled
        return part

    def check(self) -> None:
        if self.is_paused:
            self._unpaused.wait()
        if self.cancelled:
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        self._cancelled.wait(seconds)
        self.check()

    def report(self, fraction: float) -> None:
        self.fraction = fraction
        self.check()
