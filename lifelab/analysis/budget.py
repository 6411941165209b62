"""How far the classifier may go."""

from __future__ import annotations

import math
from collections.abc import Callable
from time import monotonic

from lifelab.core import Progress

DEFAULT_GENERATIONS = 200_000
DEFAULT_SECONDS = 10.0
# Boards are listed cell by cell to be taken apart, which bounds the memory.
MAX_POPULATION = 2_000_000
MAX_SPAN = 2**50


class OutOfTime(Exception):
    pass


class Budget:
    """A time limit for analysis, with the progress through which that is cancelled."""

    def __init__(self, seconds: float = math.inf, progress: Progress | None = None) -> None:
        self.progress = progress or Progress()
        self._deadline = self._now() + seconds

    def _now(self) -> float:
        """A clock that stands still during a pause."""
        return monotonic() - self.progress.seconds_paused

    @property
    def seconds_left(self) -> float:
        return self._deadline - self._now()

    def is_spent(self) -> bool:
        return self.progress.cancelled or self.seconds_left < 0

    def check(self) -> None:
        """Raise Cancelled or OutOfTime if the work must stop."""
        self.progress.check()
        if self.seconds_left < 0:
            raise OutOfTime

    def excuse(self, work: Callable[[], object]) -> None:
        """Do something whose time does not count."""
        began = monotonic()
        work()
        self._deadline += monotonic() - began

    def limit_to(self, seconds: float) -> None:
        self._deadline = min(self._deadline, self._now() + seconds)

    def at_most(self, seconds: float) -> Budget:
        return Budget(min(seconds, self.seconds_left), self.progress)

    def without_deadline(self) -> Budget:
        return Budget(progress=self.progress)


def seconds_for(generations: int) -> float:
    """The time that goes with a budget of generations."""
    return DEFAULT_SECONDS * min(max(1.0, min(generations, 10**12) / DEFAULT_GENERATIONS), 360)
