"""A rule table as its list of transitions, for those whose decision tree would be too large."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes
from lifelab.core.cells.orientation import Cell

WORD_BITS = 32
# Neighbourhoods times words that are matched at once, which bounds the memory.
_WORDS_PER_BATCH = 1 << 16


class Transition(NamedTuple):
    """A set of states is a number with a bit for each."""

    centre: int
    neighbours: tuple[int, ...]
    next_state: int


@dataclass(frozen=True, eq=False)
class TransitionList:
    """The first transition that fits a cell applies, and a cell that none fits stays as it is.

    `accepts` is indexed [place in `cells`, state, word], and has a bit for each transition that allows that state
    there. So a word's worth of transitions are tried at once. If the table `permutes`, neighbours fit in any order.
    """

    cells: tuple[Cell, ...]
    accepts: AnyArray
    results: Bytes
    permutes: bool

    @classmethod
    def of(
        cls, transitions: Sequence[Transition], neighbours: tuple[Cell, ...], state_count: int, permutes: bool
    ) -> TransitionList:
        words = -(-len(transitions) // WORD_BITS)
        accepts = np.zeros((len(neighbours) + 1, state_count, words * WORD_BITS // 8), np.uint8)
        for place, masks in enumerate(zip(*((each.centre, *each.neighbours) for each in transitions), strict=True)):
            numbers = {mask: number for number, mask in enumerate(set(masks))}
            members = np.array([[mask >> state & 1 for mask in numbers] for state in range(state_count)], bool)
            bits = np.packbits(members[:, [numbers[mask] for mask in masks]], axis=1, bitorder="little")
            accepts[place, :, : bits.shape[1]] = bits
        results = np.array([each.next_state for each in transitions], np.uint8)
        return cls(((0, 0), *neighbours), accepts.view("<u4"), results, permutes)

    @property
    def state_count(self) -> int:
        return int(self.accepts.shape[1])

    def tobytes(self) -> bytes:
        return self.accepts.tobytes() + self.results.tobytes() + bytes([self.permutes])

    def next_states(self, cells: Bytes) -> Bytes:
        """One generation of a two-dimensional array, with nothing round it."""
        padded, (height, width) = np.pad(cells, 1), cells.shape
        around = np.stack([padded[dy + 1 :, dx + 1 :][:height, :width] for dx, dy in self.cells], axis=-1)
        distinct, place = np.unique(np.ascontiguousarray(around).view(f"V{len(self.cells)}"), return_inverse=True)
        neighbourhoods = distinct.view(np.uint8).reshape(-1, len(self.cells))
        size = max(1, _WORDS_PER_BATCH // self.accepts.shape[2])
        batches = [self._results_for(neighbourhoods[start : start + size]) for start in range(0, len(distinct), size)]
        return np.concatenate(batches)[place].reshape(cells.shape)

    def _results_for(self, neighbourhoods: Bytes) -> Bytes:
        fitting = self._fitting(neighbourhoods)
        first_word = (fitting != 0).argmax(axis=1)
        bits = fitting[np.arange(len(fitting)), first_word]
        lowest_bit = np.bitwise_count(~bits & (bits - 1))
        results = self.results.take(first_word * WORD_BITS + lowest_bit, mode="clip")
        return np.where(bits != 0, results, neighbourhoods[:, 0])

    def _fitting(self, neighbourhoods: Bytes) -> AnyArray:
        """The bits of the transitions that fit, indexed [neighbourhood, word]."""
        states, places = neighbourhoods.T, range(1, len(self.cells))
        fitting: AnyArray = self.accepts[0, states[0]]
        if not self.permutes:
            for place in places:
                fitting &= self.accepts[place, states[place]]
            return fitting
        # For each subset of the places, the transitions in which the neighbours so far can fill it.
        filled = {frozenset[int](): fitting}
        for neighbour in places:
            accepting = self.accepts[:, states[neighbour]]
            filled = {
                subset: np.bitwise_or.reduce([filled[subset - {place}] & accepting[place] for place in subset])
                for subset in map(frozenset, combinations(places, neighbour))
            }
        return filled[frozenset(places)]
