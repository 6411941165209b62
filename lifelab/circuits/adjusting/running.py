"""Running a board while signals are put in, taken away and watched for at a gate."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import box_of, with_neighbours
from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.run import CircuitRun
from lifelab.core import Ints, Mask, Pattern, QuadTree, Rect


class ExpectedCells(NamedTuple):
    """Cells that must be alive in a generation."""

    generation: int
    cells: Ints


class Gate:
    """A place that signals pass, and a `generation` in which one does. There it has the cells `signal.cells(0)`."""

    def __init__(self, signal: Signal, generation: int) -> None:
        self.signal = signal
        self.generation = generation

    @classmethod
    def passed_by(cls, signal: Signal, generation: int) -> "Gate":
        """The gate at which a signal is in that generation."""
        return cls(signal.moved(0, 0, -generation), generation)

    def moved_back(self, generations: int) -> "Gate":
        """The gate that a ship passes so much earlier."""
        return Gate(self.signal.moved(0, 0, generations), self.generation - generations)

    @cached_property
    def cells(self) -> QuadTree:
        return QuadTree.from_cells(self.signal.cells())

    def sightings(self, generations: Iterable[int]) -> list[ExpectedCells]:
        cells = self.signal.cells()
        return [ExpectedCells(generation, cells) for generation in generations]

    @property
    def look_every(self) -> int:
        """A ship is looked for only once in its period, but then in each phase."""
        return self.signal.period if self.signal.is_ship else 1

    @cached_property
    def box(self) -> Rect:
        return box_of(np.concatenate(self._phases)).grown(1)

    def age_in(self, window: Mask) -> int | None:
        """How long ago a signal passed, if a window on the `box` shows one that nothing touches."""
        alive, compared = self._forms
        ages = np.flatnonzero(((window & compared) == alive).all(axis=(1, 2)))
        return int(ages[0]) if len(ages) else None

    @cached_property
    def _phases(self) -> list[Ints]:
        return [self.signal.cells(age) for age in range(self.look_every)]

    @cached_property
    def _forms(self) -> tuple[Mask, Mask]:
        """Indexed [age, y, x]: the signal's cells, and the same with their neighbours."""
        alive = np.zeros((self.look_every, self.box.height, self.box.width), bool)
        compared = alive.copy()
        for age, phase in enumerate(self._phases):
            for form, cells in (alive, phase), (compared, with_neighbours(phase)):
                form[age, cells[:, 1] - self.box.y, cells[:, 0] - self.box.x] = True
        return alive, compared


class GateRun(CircuitRun):
    """A run whose signals are put in, taken away and watched for at one gate."""

    def __init__(self, pattern: Pattern, generation: int, gate: Gate, budget: Budget) -> None:
        super().__init__(pattern, budget, generation)
        self._gate = gate

    def put_in(self, generation: int) -> None:
        """Run on to that generation, and put a signal at the gate."""
        self.advance_to(generation)
        self.add(self._gate.signal.cells())

    def take_away(self, generation: int) -> None:
        """Take away the signal that passes the gate in that generation, or has only just done so."""
        self.advance_to(generation)
        self.take(self._gate.signal.cells(self.generation - generation))

    def next_arrival(self, limit: int) -> int | None:
        """Run until a signal is seen at the gate, and give the generation in which it passed; or run to the limit."""
        while self.generation < limit:
            self.advance_to(min(self.generation + self._gate.look_every, limit))
            if (arrival := self.arrival_now()) is not None:
                return arrival
        return None

    def arrival_now(self) -> int | None:
        """The generation in which the signal that is now at the gate passed it."""
        age = self._gate.age_in(self.window(self._gate.box))
        return None if age is None else self.generation - age

    def drain(self, limit: int) -> list[int]:
        """Take away each signal that comes to the gate until the limit, and give the generations in which they did."""
        arrivals = []
        arrival = self.arrival_now()
        if arrival is None:
            arrival = self.next_arrival(limit)
        while arrival is not None:
            self.take_away(arrival)
            arrivals.append(arrival)
            arrival = self.next_arrival(limit)
        return arrivals

    def bears_out(self, sightings: Iterable[ExpectedCells], until: int, entries: Iterable[int] = ()) -> bool:
        """Run on, with a signal put in at each of the `entries`. False as soon as a sighting on the way fails."""
        waiting = sorted((entry for entry in entries if entry <= until), reverse=True)
        due = [sighting for sighting in sightings if self.generation <= sighting.generation <= until]
        for generation, cells in sorted(due, key=lambda sighting: sighting.generation):
            while waiting and waiting[-1] <= generation:
                self.put_in(waiting.pop())
            self.advance_to(generation)
            if not self.has(cells):
                return False
        while waiting:
            self.put_in(waiting.pop())
        self.advance_to(until)
        return True
