"""A two-state rule as a network of logic gates, which the kernels interpret. This module does not import Numba.

So a new rule needs no compiling. A network is `[kind, number of gates, output slot, *gates]`. Each gate is three
earlier slots, `(condition, if clear, if set)`, and fills the next slot with its choice. Slots 0 and 1 are all dead
and all alive; then come the inputs, which depend on the kind.
"""

from functools import lru_cache

import numpy as np

from lifelab.core import LIFE, Indices, Rule
from lifelab.core.rules.hensel import CENTRE

# The entries of a network before its gates.
KIND = 0
GATE_COUNT = 1
OUTPUT = 2
HEAD_SIZE = 3
GATE_SIZE = 3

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
def network_for(table: bytes) -> Indices:
    """The network that computes a rule's table on whole words of cells."""
    if table == LIFE.table:
        return np.array([LIFE_KIND, 0, 0], np.int32)
    # A key is twice the number of neighbours, and 1 more for a live cell.
    outcomes = {(2 * (index & ~CENTRE).bit_count() + bool(index & CENTRE), table[index]) for index in range(512)}
    by_key = dict(outcomes)
    depends_on_count_alone = len(by_key) == len(outcomes)
    if depends_on_count_alone:
        # Counts above eight cannot occur; treating them as eight makes the fewest gates.
        return _diagram(
            COUNTING_KIND, bytes(by_key[2 * min(count, 8) + cell] for count in range(16) for cell in (0, 1))
        )
    return _diagram(GENERAL_KIND, table)


def marked_network(rule: Rule) -> Indices:
    """The rule's network, and then a mask for each diagonal along which a boundary cell kills: falling, and rising."""
    masks = [-1 if corner in rule.neighbours else 0 for corner in ((1, 1), (1, -1))]
    return np.concatenate([network_for(rule.step_table(0)), masks], dtype=np.int32)


def networks_for(rule: Rule) -> tuple[Indices, Indices]:
    """The networks for even and for odd generations. Where they differ, neither is the built-in one."""
    even, odd = rule.step_table(0), rule.step_table(1)
    if even == odd:
        return network_for(even), network_for(odd)
    return _diagram(GENERAL_KIND, even), _diagram(GENERAL_KIND, odd)


def _diagram(kind: int, table: bytes) -> Indices:
    """The network of a table's reduced decision diagram, which asks about the inputs in their order."""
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
