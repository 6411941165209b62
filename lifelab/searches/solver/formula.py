"""A rule as clauses over arrays of cells. A cell is a literal: ALIVE, DEAD, or a variable from 2 up."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lifelab.core import Bytes, Indices, Ints, Mask

ALIVE, DEAD = 1, -1
_CENTRE, _EITHER = 4, 2


def cubes_all_in(table: Mask) -> Mask:
    """For a table with axes of length 2, one whose axes have a third entry: that both of the others hold."""
    for axis in range(table.ndim):
        table = np.concatenate([table, table.all(axis=axis, keepdims=True)], axis=axis)
    return table


def _cover(forbidden: Mask) -> list[Ints]:
    """Few short clauses that rule out just those rows of a truth table. In each, 0 leaves a cell out; else its sign."""
    cubes = cubes_all_in(forbidden)
    is_prime = cubes.copy()
    for axis in range(cubes.ndim):
        np.moveaxis(is_prime, axis, 0)[:_EITHER] &= ~np.moveaxis(cubes, axis, 0)[_EITHER]
    primes, rows = np.argwhere(is_prime), np.argwhere(forbidden)
    covers = ((primes[:, None] == rows) | (primes[:, None] == _EITHER)).all(axis=2)
    gains, is_left, chosen = covers.sum(axis=1), np.ones(len(rows), bool), []
    while is_left.any():
        chosen.append(best := int(gains.argmax()))
        newly = covers[best] & is_left
        gains -= covers[:, newly].sum(axis=1)
        is_left &= ~newly
    signs = np.array([1, -1, 0])[primes[chosen]]
    lengths = (signs != 0).sum(axis=1)
    return [signs[lengths == length] for length in np.unique(lengths)]


@lru_cache(maxsize=32)
def _templates(table: bytes, outcome: int | None) -> list[Ints]:
    """Clauses over nine cells and the middle one's next state, which is ALIVE, DEAD, as it was (0), or any (None)."""
    after = np.frombuffer(table, np.uint8).astype(bool).reshape((2,) * 9)
    if outcome is None:
        return _cover(np.stack([after, ~after], axis=-1))
    wanted = outcome == ALIVE if outcome else np.indices(after.shape)[_CENTRE].astype(bool)
    return _cover(after != wanted)


def known(cells: Bytes | Mask) -> Ints:
    return np.where(cells, ALIVE, DEAD)


def values_of(cells: Ints, true_variables: list[int]) -> Mask:
    return np.isin(cells, true_variables)


class Formula:
    def __init__(self, options: dict[str, int] | None = None) -> None:
        self.variables, self.options = 1, options or {}
        self._blocks: dict[int, list[Ints]] = defaultdict(list)
        self._blocks[1].append(np.array([[ALIVE]]))

    def new(self, *shape: int) -> Ints:
        first, self.variables = self.variables + 1, self.variables + int(np.prod(shape))
        return np.arange(first, self.variables + 1).reshape(shape)

    def cells(self, alive: Mask, free: Mask) -> Ints:
        cells = known(alive)
        cells[free] = self.new(int(free.sum()))
        return cells

    def add(self, clauses: Ints) -> None:
        """Rows of literals, of which one must hold in each."""
        clauses = clauses if clauses.shape[1] else np.full((len(clauses), 1), DEAD)
        self._blocks[clauses.shape[1]].append(clauses[~(clauses == ALIVE).any(axis=1)])

    def obey(self, rows: Ints, table: bytes) -> None:
        """Have each row, of nine cells and the middle one's next state, follow a step table."""
        outcomes = rows[:, -1]
        is_steady = outcomes == rows[:, _CENTRE]
        kinds: dict[int | None, Mask] = {
            0: is_steady,
            **{state: ~is_steady & (outcomes == state) for state in (ALIVE, DEAD)},
        }
        for outcome, is_such in {**kinds, None: ~is_steady & (np.abs(outcomes) > 1)}.items():
            own = rows[is_such].astype(np.int32)
            for signs in _templates(table, outcome) if len(own) else ():
                clause, columns = np.nonzero(signs)
                literals = own[:, columns] * signs[clause, columns].astype(np.int32)
                self.add(literals.reshape(len(own) * len(signs), len(columns) // len(signs)))

    def blocks(self) -> Iterator[Indices]:
        return (block for parts in self._blocks.values() if len(block := np.concatenate(parts).astype(np.int32)))
