"""The tables of the search for a ship that flies north on the open plane."""

import threading
from typing import NamedTuple

import numpy as np

from lifelab.core import Bytes, Ints, Mask
from lifelab.core.arrays import Words
from lifelab.engines.kernels.ships.layout import (
    FORBIDDEN,
    GROUP_INDEX_BITS,
    HIGH_GROUPS,
    KEY_BITS_PER_GROUP,
    LOW_GROUPS,
    WORDS_PER_VECTOR,
    Effort,
    Outlooks,
    ResultCache,
    Tables,
)
from lifelab.engines.layout import aligned_zeros
from lifelab.searches.ships.options import Speed
from lifelab.searches.ships.phases import layout_for

_WORD_BITS = 64
_GROUPS = LOW_GROUPS + HIGH_GROUPS
# The high groups bind the cells from this one on.
_FIRST_HIGH_CELL = 6
# A thread's cache of results has at most 2 to this power of words, which is 64 MB. It affects only the speed.
_MAX_CACHE_WORD_BITS = 23


class ShipProblem(NamedTuple):
    """All that the search in one direction depends on."""

    # From `kernel_rule`.
    rule: bytes
    speed: Speed
    width: int
    symmetry: str


class _Scratch(threading.local):
    """What each thread has of its own."""

    def __init__(self, tables: Tables, period: int) -> None:
        words = tables.set_words
        place_bits = min(2 * tables.width, _MAX_CACHE_WORD_BITS - (words - 1).bit_length())
        self.cache = ResultCache(
            place_bits=place_bits,
            pairs=np.zeros(1 << place_bits, np.int32),
            sets=aligned_zeros((words << place_bits,), np.uint64),
            partial_sets=np.zeros(8 * words, np.uint64),
            effort=Effort(),
        )
        outlook_count = 2 * period + 1
        item_count = outlook_count << tables.width
        self.outlooks = Outlooks(
            lengths=np.zeros(outlook_count, np.int64),
            first_rows=np.zeros(item_count, np.uint16),
            second_rows=aligned_zeros((item_count * words,), np.uint64),
            keys=np.zeros(item_count, np.int64),
            results=aligned_zeros((outlook_count * words,), np.uint64),
            vector=aligned_zeros((WORDS_PER_VECTOR,), np.uint64),
            listed_rows=np.zeros(1 << tables.width, np.uint16),
        )


class SharedTables:
    """The threads of a process share the tables and the layout, and each sees scratch space of its own."""

    def __init__(self, problem: ShipProblem) -> None:
        self.layout = layout_for(problem.speed)
        self.tables = _tables_for(problem)
        self.scratch = _Scratch(self.tables, problem.speed.period)


def _tables_for(problem: ShipProblem) -> Tables:
    rows = np.arange(1 << problem.width)
    set_words = max(len(rows) // _WORD_BITS, WORDS_PER_VECTOR)
    cell_rules = _cell_rules(problem)
    in_vector = np.arange(_WORD_BITS * WORDS_PER_VECTOR)
    in_words = np.arange(_WORD_BITS) << _FIRST_HIGH_CELL
    order = rows_in_order(problem.width)
    return Tables(
        width=problem.width,
        set_words=set_words,
        cell_rules=cell_rules.ravel(),
        # In a key, a group's result follows the cells before it, of the row above and of the middle row.
        row_keys=_spread(rows) << KEY_BITS_PER_GROUP,
        result_keys=_spread(rows << 1) << KEY_BITS_PER_GROUP - 2,
        low_groups=_packed([_allowed(cell_rules, group, in_vector) for group in range(LOW_GROUPS)]),
        high_groups=_packed([_allowed(cell_rules, group, in_words) for group in range(LOW_GROUPS, _GROUPS)]),
        order=order.astype(np.uint16),
        ranks=np.argsort(order).astype(np.uint16),
        all_rows=np.full(set_words, -1).view(np.uint64),
    )


def _cell_rules(problem: ShipProblem) -> Bytes:
    """What each cell of the groups becomes, by three cells each of the rows above, in the middle and below.

    Cell 0 is next to the mirror, and is given as though a dead cell lay beside it. The table knows what really does.
    """
    rule = np.frombuffer(problem.rule, np.uint8).reshape(8, 8, 8)
    triples = np.arange(8)
    beside = {"odd": triples >> 2, "even": triples >> 1 & 1}.get(problem.symmetry, 0)
    real = triples & 6 | beside
    cell_rules = np.tile(rule, (2 * _GROUPS - 1, 1, 1, 1))
    cell_rules[0] = rule[np.ix_(real, real, real)]
    cell_rules[0][..., triples & 1 == 1] = FORBIDDEN
    if problem.symmetry in ("none", "gutter"):
        # The cell beside cell 0 must stay dead.
        first = triples >> 1 & 1
        outside = first << 2 | first * (problem.symmetry == "gutter")
        cell_rules[0][rule[np.ix_(outside, outside, outside)] != 0] = FORBIDDEN
    for cell, states in enumerate(cell_rules):
        is_too_wide = triples << cell >> 1 >> problem.width != 0
        states[..., is_too_wide] = FORBIDDEN
        if cell >= problem.width:
            states[states == 1] = FORBIDDEN
    return cell_rules


def _spread(rows: Ints) -> Ints:
    """With each two cells at the start of a group's bits."""
    return np.sum([(rows >> 2 * group & 3) << KEY_BITS_PER_GROUP * group for group in range(_GROUPS)], axis=0)


def _allowed(cell_rules: Bytes, group: int, third_rows: Ints) -> Mask:
    """For each index of a group and each of those third rows, whether the group's cells come out as the index says."""
    index = np.arange(1 << GROUP_INDEX_BITS)[:, None]
    above_before, middle_before, result, above_own, middle_own = (index >> 2 * field & 3 for field in range(5))
    # Each row is seen through a window of four cells, the middle two of which are the group's.
    above = above_own << 2 | above_before
    middle = middle_own << 2 | middle_before
    below = np.arange(16)
    is_allowed = np.ones((len(index), len(below)), bool)
    for side in range(2):
        cell = 2 * group - 1 + side
        if cell >= 0:
            states = cell_rules[cell][above >> side & 7, middle >> side & 7, below >> side & 7]
            is_allowed &= states == result >> side & 1
    return is_allowed.take(third_rows << 2 >> 2 * group & 15, axis=1)


def _packed(groups: list[Mask]) -> Words:
    words = np.packbits(groups, bitorder="little").view("<u8")
    aligned = aligned_zeros(words.shape, np.uint64)
    aligned[:] = words
    return aligned


def rows_in_order(width: int) -> Ints:
    """Sparse rows are tried first, since they lead to ships that end."""
    return np.argsort(np.bitwise_count(np.arange(1 << width)), kind="stable")


def kernel_rule(table: Bytes, is_mirrored: bool) -> bytes:
    """A step table with an axis for each cell, as the kernel takes it: with the cells of a row from the right.

    The kernel follows one half of a mirrored ship. The other half does the same only where the rule treats a
    neighbourhood and its mirror image alike, so any other neighbourhood is forbidden.
    """
    from_the_right = table.transpose(2, 1, 0, 5, 4, 3, 8, 7, 6)
    if is_mirrored:
        from_the_right = np.where(from_the_right == table, from_the_right, FORBIDDEN)
    return from_the_right.astype(np.uint8).tobytes()
