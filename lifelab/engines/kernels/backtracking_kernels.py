"""A depth-first search for cells that obey a rule, which follows up all that each choice forces.

A constraint is ten literals: nine cells and the middle one's next state. Its `codes` entry is their states as a
number in base 3, in which 2 is unknown.
"""

from __future__ import annotations

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import Pointer, inlined, kernel, lowest_bit, pointer

UNKNOWN, CONFLICT = 2, -1
GOING_ON, SOLVED, EXHAUSTED = range(3)
# The fields of `state`: the lengths of `trail` and `choices`, and how much of the trail has been followed up.
ASSIGNED, CHOSEN, FOLLOWED, MUST_RETREAT, STATE_SIZE = range(5)


@inlined
def _set(variable: int, value: int, values: Pointer, starts: Pointer, uses: Pointer, codes: Pointer) -> None:
    change = value - values[variable]
    values[variable] = value
    for use in range(starts[variable], starts[variable + 1]):
        codes[uses[2 * use]] += change * uses[2 * use + 1]


@inlined
def _has_full_period(values: Pointer, cells: AnyArray, lags: AnyArray) -> bool:
    """Whether some cell differs, for each of the lags, from itself that much later."""
    period = cells.shape[1]
    for cell in range(len(cells)):
        is_full = period > 1 or values[cells[cell, 0]] == 1
        for lag in lags:
            differs = False
            for time in range(period):
                differs |= values[cells[cell, time]] != values[cells[cell, (time + lag) % period]]
            is_full &= differs
        if is_full:
            return True
    return False


@kernel(
    "i8(i8[::1], i4[::1], i4[::1], i4[::1], i4[::1], i4[:, ::1], i4[::1], i4[:, ::1], i4[::1], i4[:, ::1], i8[::1], i8)"
)
def backtrack(
    state: AnyArray, all_values: AnyArray, trail: AnyArray, choices: AnyArray, all_starts: AnyArray, all_uses: AnyArray,
    all_codes: AnyArray, constraints: AnyArray, forced: AnyArray, cells: AnyArray, lags: AnyArray, steps: int,
) -> int:  # fmt: skip
    """Go on for so many steps. Variables are tried in order, dead first; one that is set at the start is a constant.

    A variable's `uses`, from its start, are rows of a constraint and its weight there. `forced` has for each code a
    bit for each place that must be dead, and ten bits up for each that must be alive. `cells` has each cell's
    variables in time.
    """
    values, starts, uses, codes = pointer(all_values), pointer(all_starts), pointer(all_uses), pointer(all_codes)
    assigned, chosen, followed, must_retreat = state[ASSIGNED], state[CHOSEN], state[FOLLOWED], state[MUST_RETREAT] != 0
    outcome = GOING_ON
    for _ in range(steps):
        if must_retreat:
            if not chosen:
                outcome = EXHAUSTED
                break
            chosen -= 1
            while assigned > choices[chosen]:
                assigned -= 1
                _set(trail[assigned], UNKNOWN, values, starts, uses, codes)
            _set(trail[assigned], 1, values, starts, uses, codes)
            followed, assigned, must_retreat = assigned, assigned + 1, False
        while followed < assigned and not must_retreat:
            variable = trail[followed]
            followed += 1
            for use in range(starts[variable], starts[variable + 1]):
                constraint = uses[2 * use]
                must_retreat = forced[codes[constraint]] == CONFLICT
                while not must_retreat and forced[codes[constraint]]:
                    place = lowest_bit(forced[codes[constraint]])
                    trail[assigned] = constraints[constraint, place % 10]
                    _set(trail[assigned], place // 10, values, starts, uses, codes)
                    assigned += 1
                    must_retreat = forced[codes[constraint]] == CONFLICT
                if must_retreat:
                    break
        if must_retreat:
            continue
        variable = trail[choices[chosen - 1]] if chosen else 0
        while variable < len(all_values) and values[variable] != UNKNOWN:
            variable += 1
        if variable == len(all_values):
            must_retreat = True
            if _has_full_period(values, cells, lags):
                outcome = SOLVED
                break
            continue
        trail[assigned], choices[chosen] = variable, assigned
        _set(variable, 0, values, starts, uses, codes)
        assigned, chosen = assigned + 1, chosen + 1
    state[ASSIGNED], state[CHOSEN], state[FOLLOWED], state[MUST_RETREAT] = assigned, chosen, followed, must_retreat
    return outcome
