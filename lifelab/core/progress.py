"""The link between long work and whoever waits for it."""

from __future__ import annotations

from lifelab.core.errors import Cancelled


class Progress:
    """The worker reports through it; any other thread may read `fraction` and call `cancel`."""

    def __init__(self) -> None:
        self.fraction: float | None = None
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def report(self, fraction: float) -> None:
        self.fraction = fraction
        self.check()
