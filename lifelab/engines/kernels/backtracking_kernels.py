"""A depth-first search for cells that obey a rule, which follows up all that each choice forces.

A constraint is ten variables: nine cells and the middle one's next state. Its code is their values as a number in
base 3, in which 2 is unknown. Variables are tried in order, dead first. One that is set at the start is a constant.
"""

from __future__ import annotations

from typing import NamedTuple

from lifelab.engines.kernels.intrinsics import inlined, kernel, lowest_bit, pointers
from lifelab.engines.kernels.support.arguments import Int32Array, Int32Array2D, Int64Array, Record, record

CONSTRAINT_SIZE = 10
# The values of a variable.
DEAD, ALIVE, UNKNOWN = range(3)
# In `Network.forced`, marks a code that breaks the rule.
CONFLICT = -1
# What `backtrack` returns.
GOING_ON, SOLVED, EXHAUSTED = range(3)
# The columns of `Network.uses`: a constraint, and what the variable's value is multiplied by in its code.
USE_CONSTRAINT, USE_WEIGHT, USE_SIZE = range(3)


@record
class Depths(Record):
    """Where the search stands between calls."""

    # The lengths of the trail and of the choices.
    assigned: int
    chosen: int
    # How much of the trail has had its consequences drawn.
    followed: int
    # 1 after a conflict or a solution, until the last choice has been undone.
    must_retreat: int


class Network(NamedTuple):
    """The variables and constraints of one search, with its state."""

    depths: Depths
    variable_count: int
    values: Int32Array
    # The variables that are set, in order; and for each open choice, its place among them.
    trail: Int32Array
    choices: Int32Array
    # The uses of all variables, and where those of each begin.
    uses: Int32Array2D
    use_starts: Int32Array
    # The variables and the code of each constraint.
    constraints: Int32Array2D
    codes: Int32Array
    # For each code, a bit for each variable that must be dead, and CONSTRAINT_SIZE bits up for each that must be alive.
    forced: Int32Array


@inlined
def _set(network: Network, variable: int, value: int) -> None:
    change = value - network.values[variable]
    network.values[variable] = value
    for use in range(network.use_starts[variable], network.use_starts[variable + 1]):
        constraint = network.uses[USE_SIZE * use + USE_CONSTRAINT]
        network.codes[constraint] += change * network.uses[USE_SIZE * use + USE_WEIGHT]


@inlined
def _assign(network: Network, variable: int, value: int) -> None:
    network.trail[network.depths.assigned] = variable
    network.depths.assigned += 1
    _set(network, variable, value)


@inlined
def _retreat(network: Network) -> None:
    """Undo the last choice and all that came of it, and make its variable alive instead."""
    depths = network.depths
    depths.chosen -= 1
    place = network.choices[depths.chosen]
    for index in range(place + 1, depths.assigned):
        _set(network, network.trail[index], UNKNOWN)
    _set(network, network.trail[place], ALIVE)
    depths.followed = place
    depths.assigned = place + 1


@inlined
def _follow_up(network: Network) -> bool:
    """Set all that the variables on the trail force. False if that ends in a conflict."""
    depths = network.depths
    while depths.followed < depths.assigned:
        variable = network.trail[depths.followed]
        depths.followed += 1
        for use in range(network.use_starts[variable], network.use_starts[variable + 1]):
            constraint = network.uses[USE_SIZE * use + USE_CONSTRAINT]
            forced = network.forced[network.codes[constraint]]
            while forced:
                if forced == CONFLICT:
                    return False
                bit = lowest_bit(forced)
                other = network.constraints[CONSTRAINT_SIZE * constraint + bit % CONSTRAINT_SIZE]
                _assign(network, other, bit // CONSTRAINT_SIZE)
                forced = network.forced[network.codes[constraint]]
    return True


@inlined
def _choose(network: Network) -> bool:
    """Make the first unknown variable dead. False if there is none."""
    depths = network.depths
    last_choice = network.trail[network.choices[depths.chosen - 1]] if depths.chosen else 0
    for variable in range(last_choice, network.variable_count):
        if network.values[variable] == UNKNOWN:
            network.choices[depths.chosen] = depths.assigned
            depths.chosen += 1
            _assign(network, variable, DEAD)
            return True
    return False


@inlined
def _has_full_period(network: Network, cells: Int32Array2D, lags: Int64Array) -> bool:
    """Whether some cell differs, for each of the lags, from itself that much later."""
    values = network.values
    period = cells.shape[1]
    for cell in range(len(cells)):
        is_full = period > 1 or values[cells[cell, 0]] == ALIVE
        for lag in lags:
            differs = False
            for time in range(period):
                differs |= values[cells[cell, time]] != values[cells[cell, (time + lag) % period]]
            is_full &= differs
        if is_full:
            return True
    return False


@kernel
def backtrack(arrays: Network, cells: Int32Array2D, lags: Int64Array, steps: int) -> int:
    """Go on for so many steps. `cells` has each cell's variables in time; one must repeat after none of the `lags`."""
    network = pointers(arrays)
    depths = network.depths
    for _ in range(steps):
        if depths.must_retreat:
            if not depths.chosen:
                return EXHAUSTED
            _retreat(network)
            depths.must_retreat = 0
        if not _follow_up(network):
            depths.must_retreat = 1
        elif not _choose(network):
            depths.must_retreat = 1
            if _has_full_period(network, cells, lags):
                return SOLVED
    return GOING_ON
