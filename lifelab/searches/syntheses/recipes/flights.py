"""Gliders in free flight, and when they come near cells or each other.

Each glider is taken as a square round a middle that glides steadily. So "near" errs on the safe side, by a cell or so.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal
from lifelab.core import AnyArray, Ints

# No cell of a glider is further than this from its middle, in x or in y.
GLIDER_RADIUS_CELLS = 1.75
# A glider may be touched by a cell this near its middle, and by a glider whose middle is this near.
_NEAR_CELL = GLIDER_RADIUS_CELLS + REACH
_NEAR_GLIDER = 2 * GLIDER_RADIUS_CELLS + REACH
# Gliders with opposite headings along an axis close in on each other by a cell in this many generations.
_CLOSING_GENERATIONS_PER_CELL = GLIDER_GENERATIONS_PER_CELL / 2


class Flights(NamedTuple):
    """For each of some gliders, the x and y of its middle in generation 0, and of its heading, which are 1 or -1."""

    middles: AnyArray
    headings: Ints

    @classmethod
    def of(cls, gliders: Sequence[Signal]) -> "Flights":
        middles = np.array([glider.middle() for glider in gliders], float)
        headings = np.array([glider.move for glider in gliders], np.int64)
        return cls(middles.reshape(-1, 2), headings.reshape(-1, 2))

    def delayed(self, generations: int) -> "Flights":
        return Flights(self.middles - self.headings * (generations / GLIDER_GENERATIONS_PER_CELL), self.headings)

    def together_with(self, other: "Flights") -> "Flights":
        return Flights(np.concatenate([self.middles, other.middles]), np.concatenate([self.headings, other.headings]))

    def arrivals_at(self, cells: Ints) -> AnyArray:
        """For each cell, the generation in which the first glider comes near it; infinity if none ever does."""
        ahead = (cells[:, None] - self.middles) * self.headings
        ahead_in_x = ahead[..., 0]
        ahead_in_y = ahead[..., 1]
        is_on_lane = np.abs(ahead_in_x - ahead_in_y) <= 2 * _NEAR_CELL
        generations = GLIDER_GENERATIONS_PER_CELL * (np.maximum(ahead_in_x, ahead_in_y) - _NEAR_CELL)
        arrivals: AnyArray = generations.min(axis=1, where=is_on_lane, initial=np.inf)
        return arrivals

    def come_near(self, other: "Flights", until: int) -> bool:
        """Whether one of these is near one of the others in any generation up to that one, however long ago."""
        # These arrays are indexed [one of these, one of the others, x or y].
        gaps = other.middles - self.middles[:, None]
        headings = self.headings[:, None]
        is_opposed = headings != other.headings
        abreast = _CLOSING_GENERATIONS_PER_CELL * gaps * headings
        half_span = _CLOSING_GENERATIONS_PER_CELL * _NEAR_GLIDER
        always_or_never = np.where(np.abs(gaps) <= _NEAR_GLIDER, -np.inf, np.inf)
        near_from = np.where(is_opposed, abreast - half_span, always_or_never).max(axis=2)
        near_until = np.where(is_opposed, abreast + half_span, np.inf).min(axis=2)
        return bool((near_from <= np.minimum(near_until, until)).any())

    @property
    def last_apart(self) -> float:
        """A generation before which no two with different headings are ever near; infinity if all have one heading."""
        generations = []
        for places, headings in zip(self.middles.T, self.headings.T, strict=True):
            gap = places.min(where=headings < 0, initial=np.inf) - places.max(where=headings > 0, initial=-np.inf)
            generations.append(_CLOSING_GENERATIONS_PER_CELL * (gap - _NEAR_GLIDER))
        return float(min(generations))
