"""How soon a second signal may follow the first through a scaffold, and whether a train of signals gets through."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, compress, count, pairwise
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import box_of, longer_side
from lifelab.analysis.objects.signals import Signal, find_signals, finding_work, ship_kinds
from lifelab.analysis.reactions.arena import Arena
from lifelab.analysis.reactions.passage import Passage
from lifelab.core import Rule
from lifelab.core.periods import rounded_up

# The scaffold may take this much longer to recover from two signals than from one.
_EXTRA_GENERATIONS = 64
# Comparing two bitmaps costs this share of stepping one.
_COMPARISON_SHARE = 0.03
# The room that two ships in flight need besides their own lengths, and the work of placing them.
_FLIGHT_ROOM_CELLS = 8
_WORK_TO_PLACE_SHIPS = 40


class Spacing(NamedTuple):
    """The gaps, in generations, at which one signal may follow another."""

    # None if no gap is long enough, because the output flies into the next input.
    repeat_time: int | None
    # The first and last of each range of longer gaps at which two ships collide where their lanes cross.
    blocked_gaps: list[tuple[int, int]]


def spacing_of(passages: Sequence[Passage], rule: Rule, budget: Budget) -> Spacing:
    """The spacing of the signals of a round. Only multiples of the scaffold's period count."""
    period = passages[0].scaffold.period
    repeat_time = rounded_up(shortest_gap_in_flight(passages[0].inputs[0], rule, budget), period)
    blocked: set[int] = set()
    for first, second in zip(passages, [*passages[1:], passages[0]], strict=True):
        pair = _TwoSignals(first, second, rule, budget)
        for gap in range(pair.shortest_gap_apart() - period, repeat_time - 1, -period):
            meeting = pair.fatal_meeting(gap)
            if meeting is None:
                continue
            ships = pair.ships_that_meet(gap, meeting)
            if ships and _is_head_on_with_input(ships, first.inputs[0]):
                return Spacing(None, [])
            if not ships or ships[0].move == ships[1].move:
                repeat_time = gap + period
                break
            blocked.add(gap)
    while repeat_time in blocked:
        repeat_time += period
    return Spacing(repeat_time, _ranges(sorted(gap for gap in blocked if gap > repeat_time), period))


def shortest_gap_in_flight(signal: Signal, rule: Rule, budget: Budget) -> int:
    """How closely one ship can follow another. Closer ones may destroy each other, which would pass for being eaten."""
    if not signal.is_ship:
        return 1
    times = range(signal.period + 1)
    box = box_of(np.concatenate([signal.cells(time) for time in times]))
    gap = signal.period * math.ceil((longer_side(box) + REACH) / max(map(abs, signal.move)))
    arena = Arena(box.grown(2 * longer_side(box) + _FLIGHT_ROOM_CELLS), rule)
    while gap > 1:
        budget.spend(len(times) * (_WORK_TO_PLACE_SHIPS + arena.conversion_work + arena.step_work))
        budget.check()
        boards = [arena.bits_of(np.concatenate([signal.cells(time), signal.cells(time - gap + 1)])) for time in times]
        if any(arena.step(board) != later for board, later in pairwise(boards)):
            break
        gap -= 1
    return gap


def _is_head_on_with_input(ships: tuple[Signal, Signal], signal: Signal) -> bool:
    """Whether the first ship flies back along the lane on which the second is coming in."""
    leaving, coming = ships
    dx, dy = signal.move
    return signal.is_ship and coming.lane == signal.lane and leaving.move == (-dx, -dy)


def _ranges(gaps: list[int], step: int) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for gap in gaps:
        if ranges and ranges[-1][1] == gap - step:
            ranges[-1] = ranges[-1][0], gap
        else:
            ranges.append((gap, gap))
    return ranges


def _removed_bits(passage: Passage) -> dict[int, int]:
    """The cells of the outputs that are taken away, by the generations from the start."""
    removed: dict[int, int] = defaultdict(int)
    for output in passage.outputs:
        removed[output.taken - passage.start] |= passage.arena.bits_of(output.cells)
    return dict(removed)


class _TwoSignals:
    """A passage, and the next of its round after a gap. An `index` counts generations from the first one's start.

    Both are kept as changes from the scaffold as it is between them. While they keep apart, the board is the sum of
    what each does alone, and needs no stepping.
    """

    def __init__(self, first: Passage, second: Passage, rule: Rule, budget: Budget) -> None:
        self._rule = rule
        self._budget = budget
        self._arena = first.arena
        self._start = first.start
        budget.spend(first.arena.step_work * len(first.changes))
        between = first.changes[-1]
        self._phases = [phase ^ between for phase in first.phases]
        self._first = [change ^ between for change in first.changes]
        # The second is the first to end only if it is of another passage, and what it leaves then stays.
        self._second = [change ^ between for change in second.changes]
        self._second += self._second[-1:] * (len(self._first) - len(self._second))
        self._removed_of_first = _removed_bits(first)
        self._removed_of_second = _removed_bits(second)
        # For each index, the cells within reach of what the first changes then.
        self._near = [self._arena.grown(change, REACH) for change in self._first]

    def shortest_gap_apart(self) -> int:
        """The least gap at which the two keep out of each other's reach, as they do at every longer one."""
        near_from_then_on = list(accumulate(reversed(self._near), or_))[::-1]

        def keep_apart(gap: int) -> bool:
            self._spend_on_comparisons(len(self._near) - gap)
            return not any(map(and_, self._second, near_from_then_on[gap:]))

        period = len(self._phases)
        return period * bisect_left(range(0, len(self._near) + period, period), True, key=keep_apart)

    def fatal_meeting(self, gap: int) -> int | None:
        """The index of the meeting after which an output is missing or the scaffold is not whole; None if none is."""
        if self._first[gap] & self._second[0]:
            # The second cannot even be put on the board.
            return gap
        meeting = self._next_meeting(gap, gap)
        while meeting is not None:
            recovery = self._recovery(gap, meeting)
            if recovery is None:
                return meeting
            meeting = self._next_meeting(gap, recovery)
        return None

    def ships_that_meet(self, gap: int, index: int) -> tuple[Signal, Signal] | None:
        """A ship of each signal, if nothing but those two is within reach of the other signal at that index."""
        first = self._first[index]
        second = self._second[index - gap]
        one = self._ship_with(first & self._arena.grown(second, REACH), first)
        other = self._ship_with(second & self._near[index], second)
        return (one, other) if one and other else None

    def _ship_with(self, part: int, change: int) -> Signal | None:
        """The ship among the cells of a change that has all of a part of them."""
        arena = self._arena
        cells = arena.cells_of(change)
        self._budget.spend(2 * arena.conversion_work + finding_work(len(cells)))
        ships, _ = find_signals(cells, ship_kinds(self._rule))
        return next((ship for ship in ships if not part & ~arena.bits_of(ship.cells())), None)

    def _next_meeting(self, gap: int, index: int) -> int | None:
        """The first index, from that one on, at which the two are within reach."""
        meeting = next(compress(count(index), map(and_, self._near[index:], self._second[index - gap :])), None)
        self._spend_on_comparisons((meeting or len(self._near)) - index)
        return meeting

    def _recovery(self, gap: int, meeting: int) -> int | None:
        """The next index at which the board is again the sum of what each does alone; None if it never is."""
        arena = self._arena
        board = self._sum(gap, meeting)
        for index in range(meeting, gap + len(self._second) + _EXTRA_GENERATIONS):
            self._budget.spend(arena.step_work)
            due = self._removed_of_first.get(index, 0) | self._removed_of_second.get(index - gap, 0)
            if board & due != due or (board ^ due) & arena.rim:
                return None
            board = arena.step(board ^ due)
            if board == self._sum(gap, index + 1):
                return index + 1
            self._budget.check()
        return None

    def _sum(self, gap: int, index: int) -> int:
        first = self._first[min(index, len(self._first) - 1)]
        second = self._second[min(index - gap, len(self._second) - 1)]
        return self._phases[(self._start + index) % len(self._phases)] ^ first ^ second

    def _spend_on_comparisons(self, comparisons: int) -> None:
        self._budget.spend(_COMPARISON_SHARE * self._arena.step_work * max(comparisons, 0))
        self._budget.check()


def train_gets_through(passages: Sequence[Passage], delays: Sequence[int], budget: Budget) -> bool:
    """Whether signals that come so much later than the round's first each give their outputs, and do no harm."""
    first = passages[0]
    arena = first.arena
    entering = arena.bits_of(np.concatenate([signal.cells(first.start) for signal in first.inputs]))
    removed_by_turn = [_removed_bits(passage) for passage in passages]
    longest = max(len(passage.changes) for passage in passages) + _EXTRA_GENERATIONS
    removed: dict[int, int] = defaultdict(int)
    for number, delay in enumerate(delays):
        for index, bits in removed_by_turn[number % len(passages)].items():
            removed[delay + index] |= bits
    board = first.phases[first.start % len(first.phases)]
    starts = set(delays)
    length = delays[-1] + longest
    for index in range(length):
        budget.spend(arena.step_work)
        budget.check()
        if index in starts:
            board ^= entering
        due = removed.get(index, 0)
        if board & due != due or (board ^ due) & arena.rim:
            return False
        board = arena.step(board ^ due)
    left_over = passages[(len(delays) - 1) % len(passages)].changes[-1]
    return board == first.phases[(first.start + length) % len(first.phases)] ^ left_over
