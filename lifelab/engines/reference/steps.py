"""One generation of an array of states under each family of rules. Its outermost cells come out wrong."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import fft, ndimage

from lifelab.core.arrays import AnyArray, Bytes, Ints, Mask
from lifelab.core.cells.board import BOUNDARY, StateSet
from lifelab.core.rules.counting import Counting, Spans, aged
from lifelab.core.rules.generations import GenerationsRule
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.super_states import lookup_for

Step = Callable[[Bytes], Bytes]
_WEIGHTS = np.array([[256, 128, 64], [32, 16, 8], [4, 2, 1]])
# What each state of LifeHistory becomes if the rule leaves its cell dead, and if alive.
_MARKS_AFTER = np.array([[0, 2, 2, 4, 4, 4, 6], [1, 1, 1, 3, 3, 5, 6]], np.uint8)


def step_for(rule: Rule, states: StateSet, generation: int) -> Step:
    if isinstance(rule, GenerationsRule):
        return partial(_next_generations, rule)
    if lookup := lookup_for(rule, states, generation):
        return lookup.next_states
    if counting := rule.counting(generation):
        return partial(_next_by_counts, counting)
    table = np.frombuffer(rule.step_table(generation), np.uint8)
    if states.marks:
        footprint = [[(dx, dy) in rule.neighbours for dx in (-1, 0, 1)] for dy in (-1, 0, 1)]
        return partial(_next_with_marks, table, np.array(footprint))
    return partial(_next, table)


def _next(table: Bytes, cells: Bytes) -> Bytes:
    stepped: Bytes = table.take(ndimage.correlate(cells, _WEIGHTS, output=np.uint16, mode="constant"))
    return stepped


def _next_with_marks(table: Bytes, neighbours: Mask, cells: Bytes) -> Bytes:
    alive = cells & np.uint8(1)
    is_killed = alive & ndimage.maximum_filter(cells == BOUNDARY, footprint=neighbours)
    return _MARKS_AFTER[_next(table, alive) & ~is_killed, cells]


def _next_generations(rule: GenerationsRule, cells: Bytes) -> Bytes:
    lives = _next(np.frombuffer(rule.living.table, np.uint8), (cells == 1).view(np.uint8))
    return aged(cells, lives.view(np.bool_), rule.state_count)


def _next_by_counts(counting: Counting, cells: Bytes) -> Bytes:
    """On a triangular grid, the array's first cell must be one whose x + y is even."""
    neighbourhood = counting.neighbourhood
    is_alive = cells == 1
    values = np.array(neighbourhood.state_weights)[cells] if neighbourhood.state_weights else is_alive
    counts = _weighted_sums(values, neighbourhood.weights)
    if neighbourhood.is_triangular:
        is_odd = np.add.outer(np.arange(cells.shape[0]), np.arange(cells.shape[1])) % 2 == 1
        counts = np.where(is_odd, _weighted_sums(values, neighbourhood.weights[::-1]), counts)
    lives = np.where(is_alive, _are_among(counts, counting.survivals), _are_among(counts, counting.births))
    return aged(cells, lives, counting.state_count)


def _weighted_sums(values: AnyArray, weights: AnyArray) -> Ints:
    """A convolution, which the Fourier transform makes cheap."""
    size = [fft.next_fast_len(max(side, len(weights)), real=True) for side in values.shape]
    sums = fft.irfft2(fft.rfft2(values.astype(float), size) * fft.rfft2(weights[::-1, ::-1].astype(float), size), size)
    centred = np.roll(sums, -(len(weights) // 2), axis=(0, 1))[: len(values), : values.shape[1]]
    return centred.round().astype(np.int64)


def _are_among(counts: Ints, spans: Spans) -> Mask:
    """A count is in a run if an odd number of the runs' starts and ends lie at or before it."""
    limits = [limit for least, most in spans for limit in (least, most + 1)]
    return np.searchsorted(limits, counts, side="right") % 2 == 1
