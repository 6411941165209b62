"""A rule as a short list of bitwise selections, which the kernels interpret.

So a new rule needs no compiling. A circuit is `[kind, gates, output, *triples]`, and each triple
`(condition, if clear, if set)` names earlier slots and fills the next one. Slots 0 and 1 are all dead
and all alive; then come the inputs, which depend on the kind.
"""

from functools import lru_cache

import numpy as np

from lifelab.core import LIFE, Indices, Rule
from lifelab.core.rules.hensel import CENTRE

# B3/S23 is built into the kernels and has no gates.
LIFE_KIND = 0
# Inputs: the four bits of the neighbour count, highest first, then the cell.
COUNTING_KIND = 1
# Inputs: the nine cells in reading order.
GENERAL_KIND = 2

FIRST_INPUT = 2
FIRST_GATE = FIRST_INPUT + 9
# A reduced decision diagram of nine variables has at most 141 nodes.
MAX_SLOTS = FIRST_GATE + 141


@lru_cache(maxsize=64)
def circuit_for(table: bytes) -> Indices:
    """The logic circuit that computes a rule's table on whole words of cells."""
    if table == LIFE.table:
        return np.array([LIFE_KIND, 0, 0], np.int32)
    outcomes = {(2 * (index & ~CENTRE).bit_count() + bool(index & CENTRE), table[index]) for index in range(512)}
    if len(outcomes) == 18:
        by_count = dict(outcomes)
        # Counts above eight cannot occur; treating them as eight makes the fewest gates.
        return _diagram(COUNTING_KIND, bytes(by_count.get(key, by_count[16 + key % 2]) for key in range(32)))
    return _diagram(GENERAL_KIND, table)


def marked_circuit(rule: Rule) -> Indices:
    """The rule's circuit, and then a mask for each diagonal along which a boundary cell kills: falling, and rising."""
    masks = [-1 if corner in rule.neighbours else 0 for corner in ((1, 1), (1, -1))]
    return np.concatenate([circuit_for(rule.step_table(0)), masks], dtype=np.int32)


def circuits_for(rule: Rule) -> tuple[Indices, Indices]:
    """The circuits for even and for odd generations. Where they differ, neither is the built-in one."""
    even, odd = rule.step_table(0), rule.step_table(1)
    if even == odd:
        return circuit_for(even), circuit_for(odd)
    return _diagram(GENERAL_KIND, even), _diagram(GENERAL_KIND, odd)


def _diagram(kind: int, table: bytes) -> Indices:
    gates: dict[tuple[int, int, int], int] = {}

    def slot(outcomes: bytes, variable: int) -> int:
        if len(outcomes) == 1:
            return outcomes[0]
        half = len(outcomes) // 2
        if_clear, if_set = slot(outcomes[:half], variable + 1), slot(outcomes[half:], variable + 1)
        if if_clear == if_set:
            return if_clear
        if (if_clear, if_set) == (0, 1):
            return variable
        return gates.setdefault((variable, if_clear, if_set), FIRST_GATE + len(gates))

    output = slot(table, FIRST_INPUT)
    return np.array([kind, len(gates), output, *(value for gate in gates for value in gate)], np.int32)
