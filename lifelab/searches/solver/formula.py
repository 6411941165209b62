"""A rule as clauses over arrays of cells. A cell is a literal: ALIVE, DEAD, or a variable from 2 up."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from lifelab.core import Bytes, Indices, Ints, Mask

ALIVE = 1
DEAD = -1
# The place of the middle cell among the nine of a neighbourhood.
_CENTRE = 4
# A cube is a set of rows of a truth table. It gives each cell as 0, 1, or this for both.
_EITHER = 2
# How a cell stands in the clause that rules out a cube, by its entry in that: as it is, negated, or not at all.
_SIGNS = np.array([1, -1, 0])


class _NextState(Enum):
    """What is known of a cell's next state. Whatever is known makes for fewer clauses."""

    UNCHANGED = auto()
    ALIVE = auto()
    DEAD = auto()
    VARIABLE = auto()


def next_states(table: bytes) -> Mask:
    """A step table with an axis for each of the nine cells."""
    return np.frombuffer(table, np.uint8).astype(bool).reshape((2,) * 9)


def cubes_all_in(table: Mask) -> Mask:
    """For a table with axes of length 2, one whose axes have a third entry: that both of the others hold."""
    for axis in range(table.ndim):
        table = np.concatenate([table, table.all(axis=axis, keepdims=True)], axis=axis)
    return table


def _prime_cubes(table: Mask) -> Ints:
    """The cubes that lie within the true rows of a table, and within no larger such cube."""
    cubes = cubes_all_in(table)
    is_prime = cubes.copy()
    for axis in range(cubes.ndim):
        np.moveaxis(is_prime, axis, 0)[:_EITHER] &= ~np.moveaxis(cubes, axis, 0)[_EITHER]
    return np.argwhere(is_prime)


def _clauses_against(forbidden: Mask) -> list[Ints]:
    """Few short clauses that rule out just those rows of a truth table, as an array of `_SIGNS` for each length."""
    primes = _prime_cubes(forbidden)
    rows = np.argwhere(forbidden)
    covers = ((primes[:, None] == rows) | (primes[:, None] == _EITHER)).all(axis=2)
    # Each time, take the cube that covers the most rows that are left.
    gains = covers.sum(axis=1)
    is_left = np.ones(len(rows), bool)
    chosen = []
    while is_left.any():
        best = int(gains.argmax())
        chosen.append(best)
        newly_covered = covers[best] & is_left
        gains -= covers[:, newly_covered].sum(axis=1)
        is_left &= ~newly_covered
    signs = _SIGNS[primes[chosen]]
    lengths = (signs != 0).sum(axis=1)
    return [signs[lengths == length] for length in np.unique(lengths)]


@lru_cache(maxsize=32)
def _templates(table: bytes, next_state: _NextState) -> list[Ints]:
    """The signs of clauses over nine cells, and over the middle one's next state if that is a variable."""
    after = next_states(table)
    if next_state is _NextState.VARIABLE:
        forbidden = np.stack([after, ~after], axis=-1)
    elif next_state is _NextState.UNCHANGED:
        forbidden = after != np.indices(after.shape)[_CENTRE].astype(bool)
    elif next_state is _NextState.ALIVE:
        forbidden = ~after
    else:
        forbidden = after
    return _clauses_against(forbidden)


def known(cells: Bytes | Mask) -> Ints:
    """The literals of cells whose states are given."""
    return np.where(cells, ALIVE, DEAD)


def values_of(cells: Ints, true_variables: list[int]) -> Mask:
    """Which of those literals are alive in a solution."""
    return np.isin(cells, true_variables)


class Formula:
    """Clauses that are built up with NumPy. `options` are CaDiCaL's."""

    def __init__(self, options: dict[str, int] | None = None) -> None:
        self.options = options or {}
        # The first variable is ALIVE, which a clause of its own makes true.
        self.variables = 1
        # Arrays of clauses, by their length.
        self._blocks: dict[int, list[Ints | Indices]] = defaultdict(list)
        self._blocks[1].append(np.array([[ALIVE]]))

    def new(self, *shape: int) -> Ints:
        """An array of new variables."""
        first = self.variables + 1
        self.variables += int(np.prod(shape))
        return np.arange(first, self.variables + 1).reshape(shape)

    def cells(self, alive: Mask, free: Mask) -> Ints:
        """A new variable for each free cell, and a constant for each other."""
        cells = known(alive)
        cells[free] = self.new(int(free.sum()))
        return cells

    def add(self, clauses: Ints | Indices) -> None:
        """Rows of literals, of which one must hold in each."""
        if not clauses.shape[1]:
            # An empty clause never holds.
            clauses = np.full((len(clauses), 1), DEAD)
        self._blocks[clauses.shape[1]].append(clauses[~(clauses == ALIVE).any(axis=1)])

    def obey(self, rows: Ints, table: bytes) -> None:
        """Have each row, of nine cells and the middle one's next state, follow a step table."""
        after = rows[:, -1]
        is_unchanged = after == rows[:, _CENTRE]
        cases = {
            _NextState.UNCHANGED: is_unchanged,
            _NextState.ALIVE: ~is_unchanged & (after == ALIVE),
            _NextState.DEAD: ~is_unchanged & (after == DEAD),
            _NextState.VARIABLE: ~is_unchanged & (np.abs(after) > ALIVE),
        }
        for next_state, is_such in cases.items():
            if is_such.any():
                self._add_for_each(rows[is_such].astype(np.int32), _templates(table, next_state))

    def _add_for_each(self, rows: Indices, templates: list[Ints]) -> None:
        for signs in templates:
            clauses, columns = np.nonzero(signs)
            literals = rows[:, columns] * signs[clauses, columns].astype(np.int32)
            length = len(columns) // len(signs)
            self.add(literals.reshape(len(rows) * len(signs), length))

    def blocks(self) -> Iterator[Indices]:
        """All clauses, as an array for each length."""
        for parts in self._blocks.values():
            block = np.concatenate(parts).astype(np.int32)
            if len(block):
                yield block
