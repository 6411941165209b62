"""The run of a board, of which any generation can be looked at, in any order."""

from bisect import bisect_right, insort
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.circuits.faults.board.keys import inside, keys_of
from lifelab.circuits.run import CircuitRun
from lifelab.core import Ints, Mask, Pattern, Rect

# Going back replays from a checkpoint. They are at least this far apart, and this share of the run so far.
_GENERATIONS_BETWEEN_CHECKPOINTS = 128
_SHARE_BETWEEN_CHECKPOINTS = 0.01
_MAX_DRAWN_AREA = 1 << 21
_WORK_PER_DRAWN_CELL = 0.0005
_LOOKS_KEPT = 512
_WORK_PER_LOOK = 1000
_WORK_PER_CELL = 0.2
_WORK_PER_OUTLET = 15


class Outlet(NamedTuple):
    """The open end of a track: where a Herschel or the like comes out, and is taken away before it does harm."""

    name: str
    cells: Ints
    # The output is there when, of the cells of this box that are compared, just its own are alive.
    box: Rect
    is_compared: Mask
    is_alive: Mask


class TakenOutput(NamedTuple):
    generation: int
    name: str
    # It tells apart two outputs that are taken in one generation.
    box: Rect


class Recording:
    """Generations count from 0. An output is still on the board in the generation in which it is taken away."""

    def __init__(self, pattern: Pattern, budget: Budget, outlets: Sequence[Outlet] = (), first_output: int = 0) -> None:
        """Outputs are looked for in every generation from `first_output` on."""
        self.rule = pattern.rule
        self.budget = budget
        self.boundary_cells = pattern.board.boundary.cells()
        self.taken: set[TakenOutput] = set()
        self.furthest_generation = 0
        self._outlets = outlets
        self._first_output = first_output
        self._run = CircuitRun(pattern, budget)
        self._checkpoints = {0: pattern.board}
        self._checkpoint_times = [0]
        self.at = lru_cache(_LOOKS_KEPT)(self._at)

    def _at(self, generation: int) -> Ints:
        """The keys of a generation's live cells. Raises OutOfBudget."""
        self._go_to(generation)
        self.budget.spend(_WORK_PER_LOOK + _WORK_PER_CELL * self._run.population)
        return keys_of(self._run.alive.cells())

    def inside(self, generation: int, box: Rect) -> Ints:
        """Those of them in a box. If that is small, this is several times as quick."""
        if box.area > _MAX_DRAWN_AREA:
            return inside(self.at(generation), box)
        self._go_to(generation)
        self.budget.spend(_WORK_PER_DRAWN_CELL * box.area + _WORK_PER_CELL * self._run.population)
        y, x = np.divmod(np.flatnonzero(self._run.window(box)), box.width)
        return keys_of(np.stack([x + box.x, y + box.y], axis=1))

    def _go_to(self, generation: int) -> None:
        self.budget.check()
        checkpoint = self._checkpoint_times[bisect_right(self._checkpoint_times, generation) - 1]
        if not checkpoint <= self._run.generation <= generation:
            self._run.start(self._checkpoints[checkpoint], checkpoint)
        self._advance_to(generation)
        self.furthest_generation = max(self.furthest_generation, generation)
        if generation - checkpoint >= max(_GENERATIONS_BETWEEN_CHECKPOINTS, generation * _SHARE_BETWEEN_CHECKPOINTS):
            self._checkpoints[generation] = self._run.board
            insort(self._checkpoint_times, generation)

    def _advance_to(self, generation: int) -> None:
        run = self._run
        run.advance_to(min(generation, self._first_output))
        while self._outlets and run.generation < generation:
            for outlet in self._outlets:
                self._take_output(outlet)
            run.advance_to(run.generation + 1)
        run.advance_to(generation)

    def _take_output(self, outlet: Outlet) -> None:
        self.budget.spend(_WORK_PER_OUTLET)
        if np.array_equal(self._run.window(outlet.box) & outlet.is_compared, outlet.is_alive):
            self.taken.add(TakenOutput(self._run.generation, outlet.name, outlet.box))
            self._run.take(outlet.cells)
