"""Following signals through a scaffold, until that is whole again and the outputs have left or been taken away."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH, cluster_labels
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import Cycle, box_of
from lifelab.analysis.objects.signals import GHOST, HERSCHEL, Signal, common_kinds, find_signals
from lifelab.analysis.reactions.arena import MAX_AREA, Arena
from lifelab.analysis.reactions.contents import take_apart
from lifelab.core import Ints, Rect, Rule

# The room round the scaffold that a reaction may use, and how far outside it a ship starts.
_ROOM, _RUN_UP = 24, 4
_LONGEST, _LONGEST_QUICK = 6000, 600
# When an output appears, little else differs from the scaffold.
_MOST_CELLS_AT_OUTPUT = 120


class Output(NamedTuple):
    """A signal that has its own shape from generation `since`, and is taken off the board at `taken`."""

    signal: Signal
    since: int
    taken: int


@dataclass(frozen=True, eq=False)
class Passage:
    """Signals going through a scaffold. `changes` has the cells that differ from it, from generation `start` on."""

    scaffold: Cycle
    inputs: tuple[Signal, ...]
    outputs: tuple[Output, ...]
    arena: Arena
    start: int
    changes: list[int]
    # The last generation in which the inputs are as they would be alone.
    contact: int

    @cached_property
    def phases(self) -> list[int]:
        return [self.arena.bits_of(phase) for phase in self.scaffold.phases]

    @cached_property
    def end(self) -> int:
        """The generation from which nothing is left but the scaffold and ships."""
        ships = [output for output in self.outputs if output.signal.is_ship]
        for index in range(len(self.changes) - 1, 0, -1):
            time = self.start + index
            flying = sum(len(ship.signal.cells(time)) for ship in ships if ship.since <= time <= ship.taken)
            if self.changes[index].bit_count() != flying:
                return time + 1
        return self.contact

    @cached_property
    def stator(self) -> Ints:
        """The cells that stay alive throughout."""
        always = reduce(int.__and__, self.phases)
        return self.arena.cells_of(always & ~reduce(or_, self.changes))


@dataclass
class _Run:
    """The generations so far. It `is_whole` once nothing differs from the scaffold."""

    changes: list[int]
    outputs: list[tuple[Signal, int]] = field(default_factory=list)
    is_whole: bool = False


def follow(
    scaffold: Cycle, inputs: Sequence[Signal], rule: Rule, budget: Budget, is_quick: bool = False
) -> Passage | None:
    """None if the scaffold is not left whole, or is never touched. Generation 0 is that of the cycle's first phase.

    A look that `is_quick` finds only short reactions whose outputs are ships.
    """

    def within(box: Rect) -> Passage | None:
        earliest = _arrival(inputs[0], box) if len(inputs) == 1 else 0
        # A lone signal starts as far back as it can have come from, so that a second one meets all that it would.
        for start in () if earliest is None else dict.fromkeys((earliest, max(earliest, 0))):
            area = box.union(box_of(np.concatenate([signal.cells(start) for signal in inputs]))).grown(_ROOM)
            if area.area > MAX_AREA:
                break
            follower = _Follower(scaffold, tuple(inputs), rule, start, area, budget, is_quick)
            if follower.contact is None or follower.contact >= 0:
                return follower.passage()
        return None

    passage = within(scaffold.reach)
    wider = reduce(Rect.union, _crossings(passage) if passage else (), scaffold.reach)
    return passage if wider == scaffold.reach else within(wider) or passage


def _arrival(signal: Signal, box: Rect) -> int | None:
    """The generation at which a ship comes near a box, or at which an active object began; None if it misses."""
    if not signal.is_ship:
        return signal.birth
    zone, begins, ends = box.grown(_RUN_UP + max(signal.kind.cycle.reach[2:])), -math.inf, math.inf
    for place, speed, low, high in zip(signal.middle(), signal.velocity, zone, (zone.right, zone.bottom), strict=False):
        if speed:
            times = (low - place) / speed, (high - place) / speed
            begins, ends = max(begins, min(times)), min(ends, max(times))
        elif not low <= place <= high:
            return None
    return math.floor(begins) if max(begins, 0) <= ends else None


def _crossings(passage: Passage) -> Iterator[Rect]:
    """The places where an output crosses the lane on which the input came."""
    source = passage.inputs[0]
    (x, y), (vx, vy) = source.middle(passage.start), source.velocity
    for signal, since, _ in passage.outputs:
        (u, v), (ux, uy) = signal.middle(since), signal.velocity
        if turn := ux * vy - uy * vx:
            ahead, behind = ((x - u) * vy - (y - v) * vx) / turn, ((u - x) * uy - (v - y) * ux) / turn
            if ahead > 0 and behind > 0:
                yield Rect(round(u + ahead * ux), round(v + ahead * uy), 1, 1)


class _Follower:
    def __init__(
        self,
        scaffold: Cycle,
        inputs: tuple[Signal, ...],
        rule: Rule,
        start: int,
        area: Rect,
        budget: Budget,
        is_quick: bool,
    ) -> None:
        self._scaffold, self._inputs, self._rule, self._budget = scaffold, inputs, rule, budget
        self._arena = Arena(area, rule)
        self._start, self._is_quick, self._longest = start, is_quick, _LONGEST_QUICK if is_quick else _LONGEST
        self._phases = [self._arena.bits_of(phase) for phase in scaffold.phases]
        self._first = self._arena.bits_of(np.concatenate([signal.cells(start) for signal in inputs]))
        self.contact = self._find_contact()

    def _phase(self, index: int) -> int:
        return self._phases[(self._start + index) % len(self._phases)]

    def _find_contact(self) -> int | None:
        arena, alone = self._arena, self._first
        for index in range(self._longest):
            if not alone or alone & arena.rim:
                return None
            later = arena.step(alone)
            if alone & self._phase(index) or arena.step(alone | self._phase(index)) != later ^ self._phase(index + 1):
                return self._start + index
            alone = later
            self._budget.check()
        return None

    def passage(self) -> Passage | None:
        if self.contact is None:
            return None
        run = self._run_on(_Run([self._first]))
        whole = (
            run
            if run.is_whole
            else None
            if self._is_quick
            else self._with_active_outputs(run, self.contact - self._start)
        )
        if not whole:
            return None
        outputs = [Output(signal, self._since(signal, taken, whole), taken) for signal, taken in whole.outputs]
        if (
            first_contact([_trajectory(output, outputs[-1].taken) for output in outputs if output.signal.is_ship])
            is not None
        ):
            return None
        outputs.sort(key=lambda output: (output.signal.is_ship, output.since))
        return Passage(
            self._scaffold, self._inputs, tuple(outputs), self._arena, self._start, whole.changes, self.contact
        )

    def _run_on(self, run: _Run, taken: int = 0) -> _Run:
        """Go on from the last generation, less the cells `taken`, until it is whole or cannot become so."""
        arena, changes, seen = self._arena, run.changes, set()
        change = changes[-1] ^ taken
        while change and len(changes) < self._longest:
            index = len(changes) - 1
            if change & arena.rim:
                if not (ships := self._leaving(change)):
                    return run
                run.outputs += [(ship.moved(0, 0, self._start + index), self._start + index) for ship in ships]
                change ^= arena.bits_of(np.concatenate([ship.cells() for ship in ships]))
            if index % 4 == 0:
                self._budget.check()
                if (state := (change, index % len(self._phases))) in seen:
                    return run
                seen.add(state)
            change = arena.step(change ^ self._phase(index)) ^ self._phase(index + 1)
            changes.append(change)
        run.is_whole = not change
        return run

    def _leaving(self, change: int) -> list[Signal]:
        """The ships that have reached the rim, as of generation 0; none if anything else has."""
        cells, inner = self._arena.cells_of(change), self._arena.area.grown(-REACH)
        labels = cluster_labels(cells)
        is_out = ((cells < inner[:2]) | (cells >= (inner.right, inner.bottom))).any(axis=1)
        cells = cells[np.isin(labels, labels[is_out])]
        ships, is_taken = find_signals(cells, (kind for kind in common_kinds(self._rule) if kind.apgcode))
        if is_taken.all() or len(cells) > _MOST_CELLS_AT_OUTPUT:
            return ships if is_taken.all() else []
        # An uncommon ship may be in several pieces, and may have a spark.
        beyond = self._arena.cells_of(change & self._arena.grown(self._arena.bits_of(cells), 4))
        parts = take_apart(beyond, self._rule, self._budget, 16)
        is_clean = not (parts.objects or parts.ghosts or len(parts.active))
        return parts.signals if is_clean and all(ship.is_ship for ship in parts.signals) else []

    def _with_active_outputs(self, run: _Run, after: int, depth: int = 2) -> _Run | None:
        """The run in which an active object is taken away as it appears: the last such, so a chain is one conduit."""
        attempts = []
        for index in range(len(run.changes) - 1, after, -1):
            self._budget.check()
            time = self._start + index
            for signal in self._active_objects(run.changes[index] & ~self._phase(index), depth < 2):
                outputs = [*(output for output in run.outputs if output[1] < time), (signal.moved(0, 0, time), time)]
                attempt = self._run_on(_Run(run.changes[: index + 1], outputs), self._arena.bits_of(signal.cells()))
                if attempt.is_whole:
                    return attempt
                attempts += [(attempt, index)] if signal.kind.name == HERSCHEL and depth > 1 else []
        return next(filter(None, (self._with_active_outputs(*attempt, depth - 1) for attempt in attempts)), None)

    def _active_objects(self, bits: int, only_herschels: bool) -> list[Signal]:
        """Those that are in their first generation."""
        stride = self._arena.stride
        # Each of them has three cells in a line.
        if bits.bit_count() > _MOST_CELLS_AT_OUTPUT or not bits & (
            bits >> 1 & bits >> 2 | bits >> stride & bits >> 2 * stride
        ):
            return []
        kinds = [kind for kind in common_kinds(self._rule) if not kind.apgcode and kind.name != GHOST]
        found = find_signals(self._arena.cells_of(bits), kinds)[0] if kinds else []
        return [each for each in found if not each.birth and (each.kind.name == HERSCHEL or not only_herschels)]

    def _since(self, signal: Signal, taken: int, run: _Run) -> int:
        arena, since = self._arena, taken
        while signal.is_ship and since > self._start:
            cells = arena.bits_of(signal.cells(since - 1))
            if run.changes[since - 1 - self._start] & arena.grown(cells) != cells:
                break
            since -= 1
        return since


def _trajectory(output: Output, generation: int) -> Trajectory:
    return Trajectory.of(box_of(output.signal.cells(generation)), output.signal.velocity)
