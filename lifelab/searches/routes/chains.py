"""Chains of conduits, in which the signal has no flight to adjust.

A conduit turns, moves and delays its signal by fixed amounts. So all short chains are followed forward from the start
and backward from the goal, and those that meet in the middle are the candidates.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import Signal, SignalKind
from lifelab.circuits.tracks.joints import barest, is_in_the_way, variants_of
from lifelab.circuits.tracks.kit import Move
from lifelab.circuits.tracks.pieces import Chain, Piece
from lifelab.core import Ints, Orientation
from lifelab.core.arrays import sorted_distinct
from lifelab.searches.routes.problem import RouteProblem

MAX_CONDUITS = 6
# Chains up to this long are found at once, so they are all tried before the longer ones are looked for.
_QUICK_CONDUITS = 4
# Of each length, the most chains that are tried.
_MAX_CANDIDATES = 20_000
# Of the first halves that one second half meets, the most that are tried.
_MAX_MEETINGS = 4
# A signal's x, y and time are each packed into this many bits. No chain goes a quarter as far.
_FIELD_BITS = 16


class _Ends(NamedTuple):
    """Where some half chains lead, a row for each."""

    # The number that stands for the signal's kind and orientation.
    state: Ints
    # Its x, y and time, from the start's.
    place: Ints
    # Cells, or else generations: whichever is to be least.
    weight: Ints
    # The row of the half chain without its newest move, and the number of that move.
    parent: Ints
    move: Ints


class ChainSearch:
    """Finds the chains for a problem whose start and goal are both active objects."""

    def __init__(self, problem: RouteProblem, prefers_early: bool) -> None:
        self._problem = problem
        self._states: dict[tuple[SignalKind, Orientation], int] = {}
        self._moves: list[Move] = []
        sources, targets = self._list_moves()
        self._sources = np.array(sources, np.int64)
        self._targets = np.array(targets, np.int64)
        self._steps = np.array([_place_of(move.output) for move in self._moves], np.int64).reshape(-1, 3)
        costs = np.array([move.cost for move in self._moves], np.int64)
        self._weights = self._steps[:, 2] if prefers_early else costs
        start = problem.start_anchor
        goal = problem.goal_anchor
        self._to_goal = np.subtract(_place_of(goal), _place_of(start))
        self._forward = [self._first_ends(start, np.zeros(3, np.int64))]
        self._backward = [self._first_ends(goal, self._to_goal)]
        # Whether arithmetic has allowed any chain.
        self.has_candidates = False

    def chains(self) -> Iterator[Chain]:
        """Those in which no parts clash and every joint works, the best first."""
        if np.abs(self._to_goal).max() >= 1 << (_FIELD_BITS - 2):
            return
        for lengths in (range(1, _QUICK_CONDUITS + 1), range(_QUICK_CONDUITS + 1, MAX_CONDUITS + 1)):
            for _, moves in sorted(candidate for length in lengths for candidate in self._candidates(length)):
                self.has_candidates = True
                self._problem.deadline.check()
                pieces = self._pieces(moves)
                if self._has_room(pieces):
                    yield from self._fitted(pieces)

    def _list_moves(self) -> tuple[list[int], list[int]]:
        """Collect the moves between active objects, and give the state before each and the state after it."""
        sources = []
        targets = []
        signals = [self._problem.start_anchor]
        self._state_of(signals[0])
        for signal in signals:
            for move in self._problem.kit.moves_from(signal):
                if move.output.is_ship:
                    continue
                if (move.output.kind, move.output.orientation) not in self._states:
                    signals.append(move.output)
                self._moves.append(move)
                sources.append(self._state_of(signal))
                targets.append(self._state_of(move.output))
        return sources, targets

    def _state_of(self, signal: Signal) -> int:
        return self._states.setdefault((signal.kind, signal.orientation), len(self._states))

    def _first_ends(self, signal: Signal, place: Ints) -> _Ends:
        zero = np.zeros(1, np.int64)
        return _Ends(np.array([self._state_of(signal)]), place[None], zero, zero, zero)

    def _extended(self, ends: _Ends, is_forward: bool) -> _Ends:
        self._problem.deadline.check()
        before, after = (self._sources, self._targets) if is_forward else (self._targets, self._sources)
        by_state = np.argsort(before, kind="stable")
        parent, rank = _matches(before[by_state], ends.state, len(before))
        move = by_state[rank]
        place = ends.place[parent] + (self._steps if is_forward else -self._steps)[move]
        longer = _Ends(after[move], place, ends.weight[parent] + self._weights[move], parent, move)
        if not self._problem.is_timed:
            return longer
        is_in_time = (place[:, 2] >= 0) & (place[:, 2] <= self._to_goal[2])
        return _Ends(*(column[is_in_time] for column in longer))

    def _keys(self, ends: _Ends) -> Ints:
        keys = ends.state
        for field in ends.place.T[: 3 if self._problem.is_timed else 2]:
            keys = (keys << _FIELD_BITS) + field
        return keys

    def _candidates(self, length: int) -> Iterator[tuple[int, list[int]]]:
        """The weight and the moves of each."""
        first_length = (length + 1) // 2
        second_length = length // 2
        for halves, wanted in ((self._forward, first_length), (self._backward, second_length)):
            while len(halves) <= wanted:
                halves.append(self._extended(halves[-1], halves is self._forward))
        first, second = _meetings(self._forward[first_length], self._backward[second_length], self._keys)
        weights = self._forward[first_length].weight[first] + self._backward[second_length].weight[second]
        best = np.argsort(weights, kind="stable")[:_MAX_CANDIDATES]
        forward = _moves_back_from(first[best], self._forward[: first_length + 1])
        backward = _moves_back_from(second[best], self._backward[: second_length + 1])
        return zip(weights[best].tolist(), np.transpose([*reversed(forward), *backward]).tolist(), strict=True)

    def _pieces(self, moves: list[int]) -> list[Piece]:
        signal = self._problem.start_anchor
        pieces = []
        for number in moves:
            move = self._moves[number]
            pieces.append(move.after(signal))
            signal = move.output.moved(signal.x, signal.y, signal.birth)
        return pieces

    def _has_room(self, pieces: list[Piece]) -> bool:
        bare = list(map(barest, pieces))
        apart = (pair for pair in combinations(range(len(bare)), 2) if pair[1] - pair[0] > 1)
        if any(is_in_the_way(bare[one], bare[other]) for one, other in apart):
            return False
        if any(self._problem.goal_room.touch(piece.cells(0)) for piece in bare[:-1]):
            return False
        return not any(self._problem.surroundings.fixed.touch(piece.footprint) for piece in bare)

    def _fitted(self, pieces: list[Piece]) -> Iterator[Chain]:
        for first in first_variants(pieces[0], self._problem):
            yield from self._problem.joints.chains(first, pieces[1:])


def first_variants(piece: Piece, problem: RouteProblem) -> list[Piece]:
    """The forms in which a piece may take the signal at the start."""
    is_from_conduit = problem.site.start.since > 0 and not problem.start_anchor.is_ship
    if not is_from_conduit:
        return [] if piece.part.is_dependent else variants_of(piece)
    # The conduit on the board may itself eat the glider that its Herschel sends back, which is the first to appear.
    bare = barest(piece)
    later_strays = sorted(bare.escaping, key=lambda index: bare.part.outputs[index].since)[1:]
    return [bare._replace(escaping=tuple(later_strays)), *variants_of(piece)]


def _place_of(signal: Signal) -> tuple[int, int, int]:
    return signal.x, signal.y, signal.birth


def _matches(ordered: Ints, wanted: Ints, limit: int) -> tuple[Ints, Ints]:
    """The indices of each wanted number, and of its first so many equals among the ordered ones.

    For [5, 7, 7] and the wanted [7, 6, 5], those are [0, 0, 2] and [1, 2, 0].
    """
    starts = ordered.searchsorted(wanted)
    counts = np.minimum(ordered.searchsorted(wanted, side="right") - starts, limit)
    rows = np.repeat(np.arange(len(wanted)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts - starts)[rows]


def _meetings(forward: _Ends, backward: _Ends, keys_of: Callable[[_Ends], Ints]) -> tuple[Ints, Ints]:
    """The rows of the half chains that end at the same signal."""
    forward_keys = keys_of(forward)
    backward_keys = keys_of(backward)
    # Few keys are shared, and it is quick to look among few.
    shared = np.intersect1d(sorted_distinct(forward_keys), sorted_distinct(backward_keys), assume_unique=True)
    met, _ = _matches(shared, forward_keys, 1)
    met = met[np.lexsort((forward.weight[met], forward_keys[met]))]
    second, rank = _matches(forward_keys[met], backward_keys, _MAX_MEETINGS)
    return met[rank], second


def _moves_back_from(rows: Ints, halves: list[_Ends]) -> list[Ints]:
    """For the half chains of those rows: their newest moves, then the ones before, and so on."""
    moves = []
    for ends in reversed(halves[1:]):
        moves.append(ends.move[rows])
        rows = ends.parent[rows]
    return moves
