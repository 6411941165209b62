"""The link between long work and whoever waits for it."""

from __future__ import annotations

from threading import Event

from lifelab.core.errors import Cancelled


class Progress:
    """The worker reports through it; any other thread may read `fraction` and call `cancel`."""

    def __init__(self) -> None:
        self.fraction: float | None = None
        self._cancelled = Event()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def quiet(self) -> Progress:
        """For a part of the work: it is cancelled with the whole, but its fraction is its own."""
        part = Progress()
        part._cancelled = self._cancelled
        return part

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def report(self, fraction: float) -> None:
        self.fraction = fraction
        self.check()
