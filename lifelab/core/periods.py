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


def rounded_up(number: int, step: int) -> int:
    """The least multiple of the step that is not below the number."""
    return number + -number % step


def repeats(series: AnyArray, lag: int) -> bool:
    """Whether every item of the series equals the one `lag` before it."""
    return np.array_equal(series[lag:], series[:-lag])


def repeats_from(series: AnyArray, lag: int) -> int:
    """The first index from which the series `repeats`."""
    differs = series[lag:] != series[:-lag]
    return int(np.flatnonzero(differs.reshape(len(differs), -1).any(axis=1)).max(initial=-1)) + 1


class RepeatDetector(Generic[State]):
    """Notices that a state has come back in a run too long to remember, by keeping just one earlier state.

    That state is renewed ever more rarely: first after `first_wait` generations, and each time after `growth` times
    as many. `remember` is given the state to keep, and returns the test of whether a later one equals it.
    """

    def __init__(
        self, remember: Callable[[State], Callable[[State], bool]], first_wait: int = 2, growth: int = 2
    ) -> None:
        self._remember = remember
        self._wait = first_wait
        self._growth = growth
        self._equals_kept: Callable[[State], bool] | None = None
        self._kept_generation = 0
        # A multiple of the period, or 0 until one is known.
        self.lap = 0

    def observe(self, state: State, generation: int) -> int:
        """Take in the state of a generation, and give `lap`."""
        if self.lap:
            return self.lap
        if self._equals_kept is None:
            self._keep(state, generation)
        elif self._equals_kept(state):
            self.lap = generation - self._kept_generation
        elif generation - self._kept_generation >= self._wait:
            self._keep(state, generation)
            self._wait *= self._growth
        return self.lap

    def _keep(self, state: State, generation: int) -> None:
        self._equals_kept = self._remember(state)
        self._kept_generation = generation
