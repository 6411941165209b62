"""Running a few cells that may lie far apart, and keeping every generation.

A step of a synthesis has some tens of cells in a box that may be thousands across. That is too wide for a `Trace`, and
an engine takes ten times as long to list the cells of each generation. Here a cell is one integer, its key, and a
board is a sorted array of keys.
"""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import Ints, Rule

# A key is y * 2**_COLUMN_BITS + x.
_COLUMN_BITS = 26
# Cells that start within this many of (0, 0) cannot leave the keys' range before any budget is spent.
MAX_SIDE_CELLS = 1 << 22
_NEIGHBOURHOOD_BITS = 9
_NEIGHBOURHOOD_MASK = (1 << _NEIGHBOURHOOD_BITS) - 1
# The work of a generation, and what each cell adds to it.
_WORK_PER_GENERATION = 25
_WORK_PER_CELL = 0.3


class Repeat(NamedTuple):
    """The boards of a run until one comes again, in any place. From the board `first` on, they are the `cycle`."""

    boards: list[Ints]
    first: int
    cycle: Cycle


def keys_of(cells: Ints) -> Ints:
    return np.sort((cells[:, 1] << _COLUMN_BITS) + cells[:, 0])


def cells_of(keys: Ints) -> Ints:
    y = (keys + (1 << _COLUMN_BITS - 1)) >> _COLUMN_BITS
    return np.stack([keys - (y << _COLUMN_BITS), y], axis=1)


def _marks() -> Ints:
    """What a live cell adds to its shifted key, to make the key of each cell round it with its own bit there."""
    marks = []
    for place, (dy, dx) in enumerate(product((-1, 0, 1), repeat=2)):
        offset = (dy << _COLUMN_BITS) + dx
        # The index of a rule's table has the first neighbour as its highest bit.
        bit = 1 << _NEIGHBOURHOOD_BITS - 1 - place
        marks.append((-offset << _NEIGHBOURHOOD_BITS) + bit)
    return np.array(marks)


_MARKS = _marks()


def boards_from(keys: Ints, rule: Rule, budget: Budget) -> Iterator[Ints]:
    """The board and each one after it, until no cell is left."""
    lives = np.frombuffer(rule.step_table(0), np.bool_)
    while len(keys):
        yield keys
        budget.spend(_WORK_PER_GENERATION + _WORK_PER_CELL * len(keys))
        budget.check()
        marks = np.sort(((keys << _NEIGHBOURHOOD_BITS)[:, None] + _MARKS).ravel())
        marked = marks >> _NEIGHBOURHOOD_BITS
        is_first = np.ones(len(marks), bool)
        is_first[1:] = marked[1:] != marked[:-1]
        surroundings = np.bitwise_or.reduceat(marks, is_first.nonzero()[0])
        keys = surroundings[lives[surroundings & _NEIGHBOURHOOD_MASK]] >> _NEIGHBOURHOOD_BITS


def first_repeat(boards: Iterator[Ints]) -> Repeat | None:
    """None if the boards end first."""
    earlier: list[Ints] = []
    generations_by_form: dict[bytes, int] = {}
    for generation, keys in enumerate(boards):
        first = generations_by_form.setdefault((keys - keys[0]).tobytes(), generation)
        if first != generation:
            [[dx, dy]] = cells_of(keys[:1] - earlier[first][:1]).tolist()
            return Repeat(earlier, first, Cycle(tuple(map(cells_of, earlier[first:])), (dx, dy)))
        earlier.append(keys)
    return None


def cycle_of(cells: Ints, rule: Rule, max_period: int, budget: Budget) -> Cycle | None:
    """The cycle of some cells, in their place; None if they do not come back within that period."""
    repeat = first_repeat(islice(boards_from(keys_of(cells), rule, budget), max_period + 1))
    return repeat.cycle if repeat and repeat.first == 0 else None
