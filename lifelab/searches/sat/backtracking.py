"""The Python half of `backtracking_kernels`."""

from functools import lru_cache

import numpy as np

from lifelab.core import Indices, Ints, Mask
from lifelab.engines.kernels import backtracking_kernels as kernels
from lifelab.searches.solver.formula import ALIVE, DEAD, cubes_all_in

_WEIGHTS = 3 ** np.arange(9, -1, -1)
_CODES_PER_TABLE = 3**10


@lru_cache(maxsize=8)
def _forced(table: bytes) -> Indices:
    after = np.frombuffer(table, np.uint8).astype(bool).reshape((2,) * 9)
    is_impossible = cubes_all_in(np.stack([after, ~after], axis=-1))
    forced = np.zeros(is_impossible.shape, np.int32)
    for place in range(10):
        cases, own = np.moveaxis(is_impossible, place, 0), np.moveaxis(forced, place, 0)
        own[kernels.UNKNOWN] |= cases[1].astype(np.int32) << place | cases[0].astype(np.int32) << 10 + place
    forced[is_impossible] = kernels.CONFLICT
    return forced.ravel()


class Backtracker:
    """A search for `cells`, indexed [cell, generation], that have the full period.

    They obey `transitions`, whose last column says which of the step `tables` each follows.
    """

    def __init__(self, cells: Ints, transitions: Ints, tables: tuple[bytes, ...], lags: list[int]) -> None:
        # Variable 0 stands for DEAD. The others are numbered as they first come, which is the order of the search.
        literals, firsts = np.unique([DEAD, ALIVE, *cells.ravel().tolist()], return_index=True)
        numbers = np.argsort(np.argsort(firsts)).astype(np.int32)
        self._cells = np.ascontiguousarray(numbers[np.searchsorted(literals, cells)])
        constraints = numbers[np.searchsorted(literals, transitions[:, :-1])]
        self._values = values = np.full(len(literals), kernels.UNKNOWN, np.int32)
        values[:2] = 0, 1
        order = np.argsort(constraints.ravel(), kind="stable")
        uses = np.column_stack([order // 10, _WEIGHTS[order % 10]]).astype(np.int32)
        starts = np.searchsorted(constraints.ravel()[order], np.arange(len(values) + 1)).astype(np.int32)
        state, trail = np.zeros(kernels.STATE_SIZE, np.int64), np.arange(len(values), dtype=np.int32)
        # The two constants are on the trail, so that what they force is followed up first.
        state[kernels.ASSIGNED] = 2
        # The tables lie end to end, and a constraint's code starts at its own.
        forced = np.concatenate([_forced(table) for table in tables])
        codes = (values[constraints] @ _WEIGHTS + _CODES_PER_TABLE * transitions[:, -1]).astype(np.int32)
        self._arrays = (
            state, values, trail, trail.copy(), starts, uses, codes, constraints, forced, self._cells,
            np.array(lags, np.int64),
        )  # fmt: skip
        self.is_exhausted = False

    def work(self, steps: int) -> Mask | None:
        """Search on for so many steps, and give the first generation of a solution if one comes."""
        outcome = kernels.backtrack(*self._arrays, steps)
        self.is_exhausted = outcome == kernels.EXHAUSTED
        return self._values[self._cells[..., 0]] == 1 if outcome == kernels.SOLVED else None
