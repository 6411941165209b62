"""Turning a list of transitions into a decision tree.

A node stands for what is left of the transitions that still fit once some cells are known. Many paths leave the same
list, so the tree is far smaller than the number of neighbourhoods.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lifelab.core.arrays import Indices, Ints
from lifelab.core.cells.orientation import Cell
from lifelab.core.rules.decision_tree import DecisionTree
from lifelab.core.rules.transition_list import Transition

# About two seconds of work, and five times what the largest table that comes with Golly takes.
_MAX_STEPS = 3_000_000
# 64 MB of nodes.
_MAX_ENTRIES = 1 << 24
# The sets of states that the cells not yet asked about must be in, and the next state.
_Remainder = tuple[tuple[int, ...], int]


class _TooLarge(Exception):
    pass


def build_tree(
    transitions: Sequence[Transition], cells: tuple[Cell, ...], state_count: int, permutes: bool
) -> DecisionTree | None:
    """None if the tree is too large. If the table `permutes`, neighbours fit in any order."""
    everything = (1 << state_count) - 1
    # A cell that nothing fits stays as it is.
    listed = [
        *transitions,
        *(Transition(1 << state, (everything,) * len(cells), state) for state in range(state_count)),
    ]
    builder = _Builder(state_count, permutes)
    root = []
    try:
        builder.count_steps(len(listed) // 8 * state_count)
        numbers = [builder.number_of((each.neighbours, each.next_state)) for each in listed]
        for state in range(state_count):
            fitting = [number for number, each in zip(numbers, listed, strict=True) if each.centre >> state & 1]
            root.append(builder.node_for(fitting, len(cells)))
    except _TooLarge:
        return None
    return DecisionTree(((0, 0), *cells), np.array([*builder.rows, root], np.int32))


class _Builder:
    """Remainders go by their numbers."""

    def __init__(self, state_count: int, permutes: bool) -> None:
        self._state_count = state_count
        self._everything = (1 << state_count) - 1
        self._permutes = permutes
        self._numbers: dict[_Remainder, int] = {}
        self._remainders: list[_Remainder] = []
        # For each remainder: a number for its sets alone, 0 if they fit anything; and what follows each set.
        self._conditions: list[int] = []
        self._condition_numbers: dict[tuple[int, ...], int] = {}
        self._successors: dict[int, list[tuple[int, int]]] = {}
        self._nodes: dict[tuple[int, ...], int] = {}
        self._row_numbers: dict[tuple[int, bytes], int] = {}
        self.rows: list[Indices] = []
        self._steps = 0

    def count_steps(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS or len(self.rows) * self._state_count > _MAX_ENTRIES:
            raise _TooLarge

    def number_of(self, remainder: _Remainder) -> int:
        masks, next_state = remainder
        if self._permutes:
            masks = tuple(sorted(masks))
        key = (masks, next_state)
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self._remainders)
            self._remainders.append(key)
            condition = self._condition_numbers.setdefault(masks, len(self._condition_numbers) + 1)
            self._conditions.append(0 if all(mask == self._everything for mask in masks) else condition)
        return number

    def _successors_of(self, number: int) -> list[tuple[int, int]]:
        masks, next_state = self._remainders[number]
        places = {masks.index(mask) for mask in masks} if self._permutes else {0}
        self.count_steps(20 * len(places))
        found = [(masks[at], self.number_of((masks[:at] + masks[at + 1 :], next_state))) for at in places]
        return self._successors.setdefault(number, found)

    def _row_for(self, numbers: tuple[int, ...], depth: int) -> Indices:
        successors = [
            each for number in numbers for each in self._successors.get(number) or self._successors_of(number)
        ]
        # States that none of the sets tells apart lead to the same node.
        groups = [self._everything]
        masks = {mask for mask, _ in successors}
        for mask in masks:
            groups = [part for group in groups for part in (group & mask, group & ~mask) if part]
        self.count_steps(len(groups) * (len(masks) + len(successors)) // 4 + 20)
        row = np.empty(self._state_count, np.int32)
        for group in groups:
            row[_states_in(group)] = self.node_for([rest for mask, rest in successors if mask & group], depth - 1)
        return row

    def _in_force(self, numbers: list[int]) -> tuple[int, ...]:
        """Those that can still be the first to fit. A run with one next state is sorted, so that more lists agree."""
        runs: list[list[int]] = []
        seen = set()
        state_of_run = None
        for number in numbers:
            if (condition := self._conditions[number]) not in seen:
                seen.add(condition)
                _, next_state = self._remainders[number]
                if next_state != state_of_run:
                    state_of_run = next_state
                    runs.append([])
                # It fits anything, so it stands for its whole run, and nothing after it is reached.
                if not condition:
                    runs[-1] = [number]
                    break
                runs[-1].append(number)
        return tuple(number for run in runs for number in sorted(run))

    def node_for(self, numbers: list[int], depth: int) -> int:
        """The row that asks about the last `depth` cells; with none left, the next state."""
        if not depth:
            return self._remainders[numbers[0]][1]
        self.count_steps(len(numbers) + 4)
        key = self._in_force(numbers)
        if (node := self._nodes.get(key)) is None:
            row = self._row_for(key, depth)
            node = self._row_numbers.setdefault((depth, row.tobytes()), len(self.rows))
            if node == len(self.rows):
                self.rows.append(row)
            self._nodes[key] = node
        return node


@lru_cache(maxsize=4096)
def _states_in(mask: int) -> Ints:
    return np.array([state for state in range(mask.bit_length()) if mask >> state & 1])
