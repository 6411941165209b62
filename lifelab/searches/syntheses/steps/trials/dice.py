"""Random choices that are the same on every machine."""

import numpy as np

from lifelab.core import AnyArray, Ints

_FRACTION_BITS = 53


class Dice:
    """It uses only NumPy's raw bits, which unlike its distributions are promised to stay the same."""

    def __init__(self, *seed: int) -> None:
        self._bits = np.random.PCG64(seed)

    def _fractions(self, count: int) -> AnyArray:
        return (self._bits.random_raw(count) >> np.uint64(64 - _FRACTION_BITS)) / (1 << _FRACTION_BITS)

    def below(self, limit: int | Ints, count: int) -> Ints:
        numbers: Ints = (self._fractions(count) * limit).astype(np.int64)
        return numbers

    def pick(self, choices: AnyArray, count: int) -> AnyArray:
        """So many of the choices, which may come more than once; none if there are none."""
        if not len(choices):
            return choices
        return choices[self.below(len(choices), count)]

    def weighted(self, weights: AnyArray, count: int) -> Ints:
        """Indices, each as likely as its weight."""
        sums = np.cumsum(weights)
        return np.searchsorted(sums, self._fractions(count) * sums[-1], side="right")
