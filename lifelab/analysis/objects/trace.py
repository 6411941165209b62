"""The history of a small group of cells left to itself, hashed so that a repeat is seen at once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from lifelab.analysis.budget import Budget, cost_factor
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.shape import Shape, cells_of_shapes, fits, step
from lifelab.core import Ints, Pattern, Rule

Hasher = Callable[[Shape], int]
# What has spread by more than this is seldom periodic, and is slow to step as a shape.
USUAL_GROWTH_CELLS = 64
_GENERATIONS_PER_CHECK = 32
# The work of a generation, and what each bit of the shape's bitmap adds to it.
_WORK_PER_STEP = 8
_WORK_PER_BIT = 0.002


class Trace:
    """Every generation of a small group of cells, kept so that a cycle is found wherever it begins."""

    def __init__(self, shape: Shape, rule: Rule, generation: int = 0, hasher: Hasher = hash) -> None:
        self.shapes = [shape]
        # Where each shape lies, counted from the first one's corner.
        self.corners = [(0, 0)]
        # The earlier generation that the last one equals, if there is one.
        self.repeat: int | None = None
        self._tables = rule.step_table(generation), rule.step_table(generation + 1)
        # Where the background flashes, only an even number of generations can be a period.
        self._period_factor = 2 if rule.alternates else 1
        self._hasher = hasher
        self._generations_by_hash = {hasher(shape): [0]}

    @classmethod
    def of(cls, pattern: Pattern, length: int, budget: Budget, hasher: Hasher = hash) -> Trace | None:
        """A pattern traced on the open plane for up to `length` generations; None if it is empty or too spread out."""
        bounds = pattern.bounds
        if not bounds or not fits(bounds.width, bounds.height):
            return None
        trace = cls(Shape.from_array(pattern.alive.window(bounds)), pattern.rule, pattern.generation, hasher)
        trace.extend(length, USUAL_GROWTH_CELLS, budget)
        return trace

    @property
    def length(self) -> int:
        return len(self.shapes) - 1

    @property
    def is_periodic(self) -> bool:
        """Whether the first generation has come back, in any place."""
        return self.repeat == 0

    @property
    def has_died(self) -> bool:
        return not self.shapes[-1].bits

    @property
    def has_ended(self) -> bool:
        return self.repeat is not None or self.has_died

    def extend(self, length: int, growth: int, budget: Budget) -> None:
        """Go on to that generation, unless it ends first or spreads by more than `growth` cells."""
        first = self.shapes[0]
        factor = cost_factor(self._tables[0])
        while self.length < length and not self.has_ended:
            last = self.shapes[-1]
            if max(last.width - first.width, last.height - first.height) > growth or not fits(last.width, last.height):
                return
            if (self.length + 1) % _GENERATIONS_PER_CHECK == 0:
                budget.check()
            budget.spend(factor * (_WORK_PER_STEP + _WORK_PER_BIT * last.bits.bit_length()))
            shape, dx, dy = step(last, self._tables[self.length % 2])
            x, y = self.corners[-1]
            self.shapes.append(shape)
            self.corners.append((x + dx, y + dy))
            alike = self._generations_by_hash.setdefault(self._hasher(shape), [])
            # Equal hashes only nominate a generation; the cells themselves decide.
            for earlier in alike:
                if self.shapes[earlier] == shape and (self.length - earlier) % self._period_factor == 0:
                    self.repeat = earlier
            alike.append(self.length)

    def trail(self, generations: range) -> tuple[Ints, Ints]:
        """The cells of those generations, counted from the first one's corner, and the generation of each."""
        chosen = slice(generations.start, generations.stop)
        cells, index = cells_of_shapes(self.shapes[chosen])
        return cells + np.array(self.corners[chosen])[index], index + generations.start

    @cached_property
    def cycle(self) -> Cycle:
        """The cycle from generation `repeat` on."""
        assert self.repeat is not None
        x, y = self.corners[self.repeat]
        end_x, end_y = self.corners[-1]
        cells, _ = self.trail(range(self.repeat, self.length))
        ends = accumulate((shape.bits.bit_count() for shape in self.shapes[self.repeat : -1]), initial=0)
        return Cycle(tuple(cells[start:end] for start, end in pairwise(ends)), (end_x - x, end_y - y))
