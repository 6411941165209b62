"""Following signals through a scaffold, until that is whole again and the outputs have left or been taken away.

Boards here are bitmaps of an `Arena`. A generation is kept as its *change*: the cells in which it differs from the
scaffold left alone. So the scaffold is whole when the change is 0.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH, clusters_with
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import Cycle, box_of, longer_side, within
from lifelab.analysis.objects.signals import GHOST, HERSCHEL, Signal, common_kinds, find_signals
from lifelab.analysis.reactions.arena import MAX_AREA, Arena
from lifelab.analysis.reactions.contents import take_apart
from lifelab.core import Ints, Rect, Rule

# The room round the scaffold that a reaction may use.
ROOM_CELLS = 24
# How far outside the scaffold a ship starts.
_APPROACH_CELLS = 4
# The longest reaction that is followed, and the longest in a quick look.
_MAX_GENERATIONS = 6000
_MAX_QUICK_GENERATIONS = 600
# When an output appears, little else differs from the scaffold.
_MAX_CELLS_AT_OUTPUT = 120
# A run is checked this often for cancellation, and for having settled into debris.
_GENERATIONS_PER_CHECK = 4
# The pieces and sparks of an uncommon ship lie this near to the one at the rim, and its period is at most this.
_UNCOMMON_SHIP_SPREAD_CELLS = 4
_UNCOMMON_SHIP_HORIZON = 16


class PassageOutput(NamedTuple):
    """A signal that has its own shape from generation `since`, and is taken off the board at `taken`."""

    signal: Signal
    since: int
    taken: int


@dataclass(frozen=True, eq=False)
class Passage:
    """Signals going through a scaffold."""

    scaffold: Cycle
    inputs: tuple[Signal, ...]
    # The active objects first, and then the ships, each in the order in which they appear.
    outputs: tuple[PassageOutput, ...]
    arena: Arena
    # The generation of the first of the `changes`.
    start: int
    changes: list[int]
    # The last generation in which the inputs are as they would be alone.
    contact: int

    @cached_property
    def phases(self) -> list[int]:
        """The scaffold's phases as bitmaps."""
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
    def touched(self) -> int:
        """The cells that differ from the scaffold at some time."""
        return reduce(or_, self.changes)

    def touched_in_phase(self, phase: int) -> int:
        """The cells that differ from the scaffold at some time when that is in this phase."""
        period = self.scaffold.period
        return reduce(or_, self.changes[(phase - self.start) % period :: period], 0)

    @cached_property
    def stator(self) -> Ints:
        """The cells that stay alive throughout."""
        return self.arena.cells_of(reduce(and_, self.phases) & ~self.touched)


class _Removal(NamedTuple):
    """An output, and the generation at which it is taken off the board."""

    signal: Signal
    generation: int


@dataclass
class _Run:
    """The generations so far. It `is_whole` once nothing differs from the scaffold."""

    changes: list[int]
    removals: list[_Removal] = field(default_factory=list)
    is_whole: bool = False


def follow(
    scaffold: Cycle, inputs: Sequence[Signal], rule: Rule, budget: Budget, is_quick: bool = False
) -> Passage | None:
    """None if the scaffold is not left whole, or is never touched. Generation 0 is that of the cycle's first phase.

    A look that `is_quick` finds only short reactions whose outputs are ships.
    """

    def follow_round(box: Rect) -> Passage | None:
        for start in _starts(inputs, box):
            area = box.union(box_of(np.concatenate([signal.cells(start) for signal in inputs]))).grown(ROOM_CELLS)
            if area.area > MAX_AREA:
                break
            follower = _Follower(scaffold, tuple(inputs), rule, start, area, budget, is_quick)
            # A contact before generation 0 did not happen, so the signal cannot have come from that far back.
            if follower.contact is None or follower.contact >= 0:
                return follower.passage()
        return None

    passage = follow_round(scaffold.reach)
    if not passage:
        return None
    # A second signal may meet an output where the lanes cross, so the arena must hold those places too.
    wider = reduce(Rect.union, _crossings(passage), scaffold.reach)
    if wider == scaffold.reach:
        return passage
    return follow_round(wider) or passage


def _starts(inputs: Sequence[Signal], box: Rect) -> list[int]:
    """The generations from which to try following the inputs.

    A lone signal starts as far back as it can have come from, so that a second one would meet all that it could.
    """
    if len(inputs) != 1:
        return [0]
    earliest = _arrival(inputs[0], box)
    if earliest is None:
        return []
    return [earliest, 0] if earliest < 0 else [earliest]


def _arrival(signal: Signal, box: Rect) -> int | None:
    """The generation at which a ship comes near a box, or at which an active object began; None if it misses."""
    if not signal.is_ship:
        return signal.birth
    zone = box.grown(_APPROACH_CELLS + longer_side(signal.kind.cycle.reach))
    limits = (zone.x, zone.right), (zone.y, zone.bottom)
    enters = -math.inf
    leaves = math.inf
    for place, speed, (low, high) in zip(signal.middle(), signal.velocity, limits, strict=True):
        if speed:
            times = (low - place) / speed, (high - place) / speed
            enters = max(enters, min(times))
            leaves = min(leaves, max(times))
        elif not low <= place <= high:
            return None
    return math.floor(enters) if max(enters, 0) <= leaves else None


def _crossings(passage: Passage) -> Iterator[Rect]:
    """The places where an output crosses the lane on which the input came."""
    in_x, in_y = passage.inputs[0].middle(passage.start)
    in_vx, in_vy = passage.inputs[0].velocity
    for output in passage.outputs:
        x, y = output.signal.middle(output.since)
        vx, vy = output.signal.velocity
        cross_product = vx * in_vy - vy * in_vx
        if not cross_product:
            continue
        # How long after it appears the output gets there, and how long before the start the input was there.
        later = ((in_x - x) * in_vy - (in_y - y) * in_vx) / cross_product
        earlier = ((x - in_x) * vy - (y - in_y) * vx) / cross_product
        if later > 0 and earlier > 0:
            yield Rect(round(x + later * vx), round(y + later * vy), 1, 1)


class _Follower:
    """Follows the inputs in one arena. An `index` counts generations from `start`."""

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
        self._scaffold = scaffold
        self._inputs = inputs
        self._rule = rule
        self._start = start
        self._budget = budget
        self._is_quick = is_quick
        self._max_length = _MAX_QUICK_GENERATIONS if is_quick else _MAX_GENERATIONS
        self._arena = Arena(area, rule)
        self._phases = [self._arena.bits_of(phase) for phase in scaffold.phases]
        self._first_change = self._arena.bits_of(np.concatenate([signal.cells(start) for signal in inputs]))
        self.contact = self._find_contact()

    def _phase(self, index: int) -> int:
        return self._phases[(self._start + index) % len(self._phases)]

    def _find_contact(self) -> int | None:
        """The last generation in which the inputs are as they would be alone; None if they always are."""
        arena = self._arena
        alone = self._first_change
        for index in range(self._max_length):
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
        run = self._run_on(_Run([self._first_change]))
        if not run.is_whole and not self._is_quick:
            run = self._with_active_outputs(run, self.contact - self._start) or run
        if not run.is_whole:
            return None
        outputs = [PassageOutput(signal, self._since(signal, taken, run), taken) for signal, taken in run.removals]
        if _ships_meet(outputs):
            return None
        outputs.sort(key=lambda output: (output.signal.is_ship, output.since))
        return Passage(
            self._scaffold, self._inputs, tuple(outputs), self._arena, self._start, run.changes, self.contact
        )

    def _run_on(self, run: _Run, removed: int = 0) -> _Run:
        """Go on from the last generation, less the cells `removed`, until it is whole or cannot become so."""
        arena = self._arena
        seen = set()
        change = run.changes[-1] ^ removed
        while change and len(run.changes) < self._max_length:
            index = len(run.changes) - 1
            if change & arena.rim:
                ships = self._leaving(change)
                if not ships:
                    return run
                time = self._start + index
                run.removals += [_Removal(ship.moved(0, 0, time), time) for ship in ships]
                change ^= arena.bits_of(np.concatenate([ship.cells() for ship in ships]))
            if index % _GENERATIONS_PER_CHECK == 0:
                self._budget.check()
                state = change, index % len(self._phases)
                if state in seen:
                    return run
                seen.add(state)
            change = arena.step(change ^ self._phase(index)) ^ self._phase(index + 1)
            run.changes.append(change)
        run.is_whole = not change
        return run

    def _leaving(self, change: int) -> list[Signal]:
        """The ships that have reached the rim, as of generation 0; none if anything else has."""
        arena = self._arena
        cells = arena.cells_of(change)
        cells = clusters_with(cells, ~within(cells, arena.area.grown(-REACH)))
        ships, is_taken = find_signals(cells, (kind for kind in common_kinds(self._rule) if kind.apgcode))
        if is_taken.all():
            return ships
        if len(cells) > _MAX_CELLS_AT_OUTPUT:
            return []
        # An uncommon ship may be in several pieces, and may have a spark.
        nearby = arena.cells_of(change & arena.grown(arena.bits_of(cells), _UNCOMMON_SHIP_SPREAD_CELLS))
        contents = take_apart(nearby, self._rule, self._budget, _UNCOMMON_SHIP_HORIZON)
        return contents.signals if contents.has_only_ships else []

    def _with_active_outputs(self, run: _Run, after: int, is_second_output: bool = False) -> _Run | None:
        """The run in which an active object is taken away as it appears: the last such, so a chain is one conduit.

        If no single one leaves the scaffold whole, two Herschels may.
        """
        without_one_herschel = []
        for index in range(len(run.changes) - 1, after, -1):
            self._budget.check()
            for signal in self._new_active_objects(run.changes[index] & ~self._phase(index)):
                is_herschel = signal.kind.name == HERSCHEL
                if is_second_output and not is_herschel:
                    continue
                attempt = self._run_without(signal, run, index)
                if attempt.is_whole:
                    return attempt
                if is_herschel and not is_second_output:
                    without_one_herschel.append((attempt, index))
        for attempt, index in without_one_herschel:
            if whole := self._with_active_outputs(attempt, index, is_second_output=True):
                return whole
        return None

    def _run_without(self, signal: Signal, run: _Run, index: int) -> _Run:
        """How the run would have gone on, if that signal had been taken out of that generation."""
        time = self._start + index
        removals = [removal for removal in run.removals if removal.generation < time]
        removals.append(_Removal(signal.moved(0, 0, time), time))
        return self._run_on(_Run(run.changes[: index + 1], removals), self._arena.bits_of(signal.cells()))

    def _new_active_objects(self, bits: int) -> list[Signal]:
        """The active objects among some cells that are in their first generation."""
        if bits.bit_count() > _MAX_CELLS_AT_OUTPUT:
            return []
        # Each of them has three cells in a line, which is quick to rule out.
        stride = self._arena.stride
        in_a_row = bits & (bits >> 1) & (bits >> 2)
        in_a_column = bits & (bits >> stride) & (bits >> 2 * stride)
        if not in_a_row and not in_a_column:
            return []
        kinds = [kind for kind in common_kinds(self._rule) if not kind.apgcode and kind.name != GHOST]
        if not kinds:
            return []
        signals, _ = find_signals(self._arena.cells_of(bits), kinds)
        return [signal for signal in signals if signal.birth == 0]

    def _since(self, signal: Signal, taken: int, run: _Run) -> int:
        """The generation from which an output has had its own shape, with nothing touching it."""
        since = taken
        while signal.is_ship and since > self._start:
            cells = self._arena.bits_of(signal.cells(since - 1))
            if run.changes[since - 1 - self._start] & self._arena.grown(cells) != cells:
                break
            since -= 1
        return since


def _ships_meet(outputs: list[PassageOutput]) -> bool:
    """Whether two of the ships would run into each other after the last output is taken."""
    if not outputs:
        return False
    time = outputs[-1].taken
    ships = [output.signal for output in outputs if output.signal.is_ship]
    return first_contact([Trajectory.of(box_of(ship.cells(time)), ship.velocity) for ship in ships]) is not None
