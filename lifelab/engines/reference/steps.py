"""One generation of an array of states under each family of rules. Its outermost cells come out wrong."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import fft, ndimage

from lifelab.core.arrays import Bytes, Mask
from lifelab.core.cells.board import BOUNDARY, StateSet
from lifelab.core.rules.counting import Counting, aged
from lifelab.core.rules.generations import GenerationsRule
from lifelab.core.rules.rule import Rule

Step = Callable[[Bytes], Bytes]
_WEIGHTS = np.array([[256, 128, 64], [32, 16, 8], [4, 2, 1]])
# What each state of LifeHistory becomes if the rule leaves its cell dead, and if alive.
_MARKS_AFTER = np.array([[0, 2, 2, 4, 4, 4, 6], [1, 1, 1, 3, 3, 5, 6]], np.uint8)


def step_for(rule: Rule, states: StateSet, generation: int) -> Step:
    if isinstance(rule, GenerationsRule):
        return partial(_next_generations, rule)
    if rule.decision_tree:
        return rule.decision_tree.next_states
    if rule.counting:
        return partial(_next_by_counts, rule.counting)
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
    """The counts are a convolution with the neighbourhood's shape, which the Fourier transform makes cheap."""
    reach = len(counting.half_widths) // 2
    shape = np.abs(np.arange(-reach, reach + 1)) <= np.array(counting.half_widths)[:, None]
    size = [fft.next_fast_len(max(side, len(shape)), real=True) for side in cells.shape]
    sums = fft.irfft2(fft.rfft2((cells == 1).astype(float), size) * fft.rfft2(shape.astype(float), size), size)
    counts = np.roll(sums, -reach, axis=(0, 1))[: len(cells), : cells.shape[1]].round().astype(np.int64)
    lives = np.zeros((2, shape.size + 1), bool)
    for row, spans in zip(lives, (counting.births, counting.survivals), strict=True):
        for least, most in spans:
            row[least : most + 1] = True
    return aged(cells, lives[(cells == 1).view(np.uint8), counts], counting.state_count)
