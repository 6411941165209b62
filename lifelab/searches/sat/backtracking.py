"""The Python half of `backtracking_kernels`."""

from functools import lru_cache

import numpy as np

from lifelab.core import Indices, Ints, Mask
from lifelab.engines.kernels import backtracking_kernels as kernels
from lifelab.engines.kernels.backtracking_kernels import CONSTRAINT_SIZE
from lifelab.searches.solver.formula import ALIVE, DEAD, cubes_all_in, next_states

# What each variable of a constraint counts for in its code.
_WEIGHTS = 3 ** np.arange(CONSTRAINT_SIZE)[::-1]
_CODES_PER_TABLE = 3**CONSTRAINT_SIZE
# The literals that are the first two variables, and their values.
_CONSTANTS = {DEAD: kernels.DEAD, ALIVE: kernels.ALIVE}


@lru_cache(maxsize=8)
def _forced(table: bytes) -> Indices:
    """The kernel's `forced` for one step table. A variable must have one value where the other is impossible."""
    after = next_states(table)
    is_impossible = cubes_all_in(np.stack([after, ~after], axis=-1))
    forced = np.zeros(is_impossible.shape, np.int32)
    for place in range(CONSTRAINT_SIZE):
        is_impossible_if = np.moveaxis(is_impossible, place, 0)
        must_be_dead = is_impossible_if[kernels.ALIVE].astype(np.int32) << place
        must_be_alive = is_impossible_if[kernels.DEAD].astype(np.int32) << (CONSTRAINT_SIZE + place)
        np.moveaxis(forced, place, 0)[kernels.UNKNOWN] |= must_be_dead | must_be_alive
    forced[is_impossible] = kernels.CONFLICT
    return forced.ravel()


def _network(variable_count: int, constraints: Indices, kinds: Ints, tables: tuple[bytes, ...]) -> kernels.Network:
    """`kinds` says which of the step tables each constraint follows."""
    values = np.full(variable_count, kernels.UNKNOWN, np.int32)
    values[: len(_CONSTANTS)] = list(_CONSTANTS.values())
    by_variable = np.argsort(constraints.ravel(), kind="stable")
    used_in, places = np.divmod(by_variable, CONSTRAINT_SIZE)
    return kernels.Network(
        # The constants are on the trail, so that what they force is followed up first.
        depths=kernels.Depths(assigned=len(_CONSTANTS)),
        variable_count=variable_count,
        values=values,
        trail=np.arange(variable_count, dtype=np.int32),
        choices=np.zeros(variable_count, np.int32),
        uses=np.column_stack([used_in, _WEIGHTS[places]]).astype(np.int32),
        use_starts=np.searchsorted(constraints.ravel()[by_variable], np.arange(variable_count + 1)).astype(np.int32),
        constraints=constraints,
        # The tables lie end to end, and a constraint's code starts at its own.
        codes=(values[constraints] @ _WEIGHTS + _CODES_PER_TABLE * kinds).astype(np.int32),
        forced=np.concatenate([_forced(table) for table in tables]),
    )


class Backtracker:
    """A search for `cells`, indexed [cell, generation], that have the full period.

    They obey `transitions`, whose last column says which of the step `tables` each follows.
    """

    def __init__(self, cells: Ints, transitions: Ints, tables: tuple[bytes, ...], lags: list[int]) -> None:
        # Variables are numbered as their literals first come, which is the order of the search.
        literals, first_places = np.unique([*_CONSTANTS, *cells.ravel().tolist()], return_index=True)
        variables = np.argsort(np.argsort(first_places)).astype(np.int32)
        constraints = variables[np.searchsorted(literals, transitions[:, :-1])]
        self._network = _network(len(literals), constraints, transitions[:, -1], tables)
        self._cells = np.ascontiguousarray(variables[np.searchsorted(literals, cells)])
        self._lags = np.array(lags, np.int64)
        self.is_exhausted = False

    def work(self, steps: int) -> Mask | None:
        """Search on for so many steps, and give the first generation of a solution if one comes."""
        status = kernels.backtrack(self._network, self._cells, self._lags, steps)
        self.is_exhausted = status == kernels.EXHAUSTED
        if status != kernels.SOLVED:
            return None
        is_alive: Mask = self._network.values[self._cells[:, 0]] == kernels.ALIVE
        return is_alive
