"""Running a circuit until it is proved to repeat, or is plainly wrecked.

A period is found by baby steps and giant steps. A *pass* looks at some generations in a row, and then as many times
again in strides of that length. If the board repeats by then, one of the later looks is the same as one of the
earlier, so a period of a million takes two thousand looks.

Ships that fly away never repeat, so only the *scene* is compared: the box of all else. A match is then proved in a box
that is so much larger that any two lanes out of the scene cross inside it.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import clusters_with
from lifelab.analysis.objects.contact import Trajectory, first_contact
from lifelab.analysis.objects.cycle import box_of, longer_side, within
from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.faults.board.inventory import Inventory
from lifelab.circuits.faults.board.keys import are_in, box_of_keys, cells_of, inside, keys_of
from lifelab.circuits.faults.board.pieces import ships_among
from lifelab.circuits.faults.board.recording import Recording
from lifelab.circuits.signals import trajectory_from
from lifelab.core import Ints, Mask, Rect, divisors
from lifelab.core.periods import rounded_up

# The strides of the passes. They are primes, so that the looks see each phase of a stream.
_STRIDES = (7, 17, 37, 67, 131, 257, 521, 1031, 1031, 2053)
# The room that a reaction may take, beyond where it was when it was looked at.
_REACTION_ROOM_CELLS = 48
# A period that is to be proved is looked at about so many times.
_LOOKS_PER_PERIOD = 64
# No reaction keeps a piece away for longer.
_RECOVERY_GENERATIONS = 600
# Even in a dense stream, a piece is whole at one of so many looks.
_RECOVERY_LOOKS = 24
# A board with damage is a wreck once it has this many cells more than twice its first.
_WRECK_GROWTH_CELLS = 200
_WORK_TO_FIND_UNCOMMON_SHIPS = 100_000


class SteadyState(NamedTuple):
    """What a board does for ever, from the generation `start`. That is a multiple of its period."""

    start: int
    period: int
    # A generation by which it repeated within the scene.
    steady_from: int
    scene: Rect
    # The ships that have left for good, and by name those that are added in each period.
    departed: list[Signal]
    emitted: Counter[str]
    # The cells that are alive whenever it is looked at.
    stator: Ints


class FinishedRun(NamedTuple):
    """A board that has been run far enough to be judged."""

    recording: Recording
    inventory: Inventory
    # None if it is a wreck.
    steady_state: SteadyState | None
    # For each piece, the last generation in which it was seen whole, or -1.
    last_whole: Ints
    # Which pieces are not whole in the end. Some of those never were.
    is_gone: Mask
    # The longest time between two looks.
    stride: int


def run_to_its_end(recording: Recording, inventory: Inventory) -> FinishedRun | None:
    """None if it has no period within reach. Raises OutOfBudget."""
    return _FateFinder(recording, inventory).find()


class _FateFinder:
    def __init__(self, recording: Recording, inventory: Inventory) -> None:
        self._recording = recording
        self._inventory = inventory
        self._time = 0
        self._last_whole = np.full(len(inventory.pieces), -1)
        self._first_box = box_of(np.concatenate([cells_of(recording.at(0)), recording.boundary_cells]))
        self._looks_missed = np.zeros(len(inventory.pieces), np.int64)
        self._first_population = len(recording.at(0))
        self._longest_stride = 1
        self._is_wrecked = False
        # No reaction makes these again, once they are lost.
        self._is_sturdy = np.array(
            [not piece.is_ash(inventory.rule) and len(piece.phases) == 1 for piece in inventory.pieces], bool
        )

    def find(self) -> FinishedRun | None:
        for stride in _STRIDES:
            scene = self._scene()
            repeat = self._pass(stride, scene)
            if repeat and (steady_state := self._proved(repeat, scene)):
                # An oscillator whose period does not divide the board's is only a stage of a reaction.
                is_back = self._inventory.piece_set.are_whole(self._recording.at(steady_state.start), 0)
                is_gone = (self._last_whole < steady_state.steady_from) & ~is_back
                return self._finished(steady_state, is_gone)
            if self._is_wrecked:
                return self._finished(None, self._are_long_gone())
        return None

    def _finished(self, steady_state: SteadyState | None, is_gone: Mask) -> FinishedRun:
        return FinishedRun(
            self._recording, self._inventory, steady_state, self._last_whole, is_gone, self._longest_stride
        )

    def _pass(self, stride: int, scene: Rect) -> range | None:
        """One period of the scene, if a pass with that stride finds it."""
        seen_at: dict[int, int] = {}
        baby_steps = range(self._time, self._time + stride)
        giant_steps = range(baby_steps[-1] + stride, baby_steps[-1] + (stride + 1) * stride, stride)
        for time in (*baby_steps, *giant_steps):
            keys = self._look(time, scene)
            earlier = seen_at.setdefault(hash(keys.tobytes()), time)
            if earlier != time:
                return self._least_period(range(earlier, time), scene) if earlier in baby_steps else None
            if self._is_wreck(len(keys)):
                self._is_wrecked = True
                break
        return None

    def _least_period(self, repeat: range, scene: Rect) -> range:
        """If the scene began to repeat during the baby steps, the looks may have matched only after several periods."""
        first = self._recording.inside(repeat.start, scene)
        for period in divisors(len(repeat))[:-1]:
            if np.array_equal(self._recording.inside(repeat.start + period, scene), first):
                return repeat[:period]
        return repeat

    def _look(self, generation: int, box: Rect) -> Ints:
        """Go on to a generation, and note which pieces are whole in it. Gives the keys in a box."""
        self._longest_stride = max(self._longest_stride, generation - self._time)
        self._time = generation
        keys = self._recording.inside(generation, box.union(self._inventory.area))
        is_whole = self._inventory.piece_set.are_whole(keys, generation)
        self._last_whole[is_whole] = generation
        self._looks_missed = np.where(is_whole, 0, self._looks_missed + 1)
        return inside(keys, box)

    def _are_long_gone(self) -> Mask:
        return np.asarray(
            (self._last_whole < self._time - _RECOVERY_GENERATIONS) & (self._looks_missed > _RECOVERY_LOOKS)
        )

    def _is_wreck(self, population: int) -> bool:
        """Common objects may come back after any time, as a counter's do. Others cannot."""
        inventory = self._inventory
        is_lost = self._are_long_gone() & (self._last_whole >= 0) & inventory.is_known & ~inventory.is_changeable
        has_grown = population > 2 * self._first_population + _WRECK_GROWTH_CELLS
        return bool((is_lost & (self._is_sturdy | has_grown)).any())

    def _scene(self) -> Rect:
        """The box of the board's first cells, and of all that it now has but ships."""
        keys = self._recording.at(self._time)
        _, others = self._ships_outside(keys, self._first_box)
        scene = self._first_box.union(box_of_keys(others)) if len(others) else self._first_box
        if self._recording.rule.grid.is_finite:
            return self._recording.rule.grid.limits(scene)
        return scene

    def _ships_outside(self, keys: Ints, box: Rect) -> tuple[list[Signal], Ints]:
        """The ships that reach out of a box, and the keys of whatever else does."""
        recording = self._recording
        cells = cells_of(keys)
        is_outside = ~within(cells, box)
        if not is_outside.any():
            return [], keys[:0]
        ships, others = ships_among(keys_of(clusters_with(cells, is_outside)), recording.rule, recording.budget)
        if len(others):
            budget = recording.budget.at_most(_WORK_TO_FIND_UNCOMMON_SHIPS)
            contents = take_apart(cells_of(others), recording.rule, budget)
            ships += [signal for signal in contents.signals if signal.is_ship]
            rest = [signal.cells() for signal in contents.signals if not signal.is_ship]
            others = keys_of(np.concatenate([contents.scaffold_at(0), contents.active, *rest]))
        return ships, others

    def _proved(self, repeat: range, scene: Rect) -> SteadyState | None:
        """The steady state, if all that happens round the scene repeats likewise, and what has left meets nothing."""
        period = len(repeat)
        near = scene.grown(_REACTION_ROOM_CELLS // 2)
        wide = scene.grown(longer_side(scene) + _REACTION_ROOM_CELLS)
        filled = self._time + GLIDER_GENERATIONS_PER_CELL * longer_side(wide)
        start = rounded_up(filled, period)
        before = self._recording.at(start)
        stator = inside(before, near)
        for time in range(start, start + period, period // _LOOKS_PER_PERIOD | 1):
            stator = stator[are_in(stator, self._look(time, near))]
        after = self._recording.at(start + period)
        if not np.array_equal(inside(before, wide), inside(after, wide)):
            return None
        _, earlier_others = self._ships_outside(before, near)
        earlier_ships, _ = self._ships_outside(before, wide)
        ships, others = self._ships_outside(after, wide)
        if len(earlier_others) or len(others) or (ships and self._recording.rule.grid.is_bounded):
            return None
        flown_on = {ship.moved(0, 0, -period).identity for ship in earlier_ships}
        if not flown_on <= {ship.identity for ship in ships}:
            return None
        paths = [trajectory_from(ship, 0) for ship in ships]
        if first_contact([*paths, Trajectory.of(near)]) is not None:
            return None
        emitted = Counter(ship.kind.name for ship in ships if ship.identity not in flown_on)
        return SteadyState(start, period, repeat.start, scene, ships, emitted, stator)
