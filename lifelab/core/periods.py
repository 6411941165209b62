"""Finding the period of a series of numbers, or of anything that is seen one state at a time."""

import math
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from lifelab.core.arrays import AnyArray

State = TypeVar("State")


def divisors(number: int) -> list[int]:
    low = [d for d in range(1, math.isqrt(number) + 1) if number % d == 0]
    return sorted({*low, *(number // d for d in low)})


def repeats(series: AnyArray, lag: int) -> bool:
    """Whether every item of the series equals the one `lag` before it."""
    return np.array_equal(series[lag:], series[:-lag])


def repeats_from(series: AnyArray, lag: int) -> int:
    """The first index from which the series `repeats`."""
    differs = series[lag:] != series[:-lag]
    return int(np.flatnonzero(differs.reshape(len(differs), -1).any(axis=1)).max(initial=-1)) + 1


class RepeatDetector(Generic[State]):
    """Notices that a state has come back, by comparing with one earlier state that it renews ever more rarely."""

    def __init__(self, are_equal: Callable[[State, State], bool]) -> None:
        self._are_equal, self._patience = are_equal, 1
        self._earlier: tuple[State, int] | None = None
        # A multiple of the period, or 0 until one is known.
        self.lap = 0

    def observe(self, state: State, generation: int) -> int:
        """Take in a state that will not be written to, and give `lap`."""
        if not self.lap and self._earlier and self._are_equal(state, self._earlier[0]):
            self.lap = generation - self._earlier[1]
        elif not self._earlier or generation - self._earlier[1] >= self._patience:
            self._earlier, self._patience = (state, generation), 2 * self._patience
        return self.lap
