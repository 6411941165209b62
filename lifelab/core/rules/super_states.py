"""How LifeSuper's 26 states evolve under any two-state rule, as a decision tree.

The rule decides who lives, by the odd states. The state that a cell then takes depends on its own, and on which
states are among its neighbours, but not on where they are or how many.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.core.cells.board import ALIVE, BOUNDARY, ENVELOPE, MARKED_ALIVE, MARKED_DEAD, START, StateSet
from lifelab.core.cells.marks import SUPER
from lifelab.core.cells.orientation import Cell
from lifelab.core.rules.decision_tree import DecisionTree
from lifelab.core.rules.hensel import BIT_OF_CELL
from lifelab.core.rules.rule import Lookup, Rule

_STATES = range(len(SUPER.names) + 1)
_LIVE = frozenset(_STATES[1::2])
# Marks that take the trail off whatever passes through them.
_GATE_ALIVE = 7
_GATE_DEAD = 8
# Live states that leave trails in colours of their own, and those that leave none.
_TRAILING = frozenset({9, 11})
_TRAILLESS = frozenset(_STATES[13::2])
# What a newborn is if its parents differ and none leaves a trail.
_FIRST_TRAILLESS = 13
# A label that lasts for one generation.
_VANISHING = 14
# The other labels: the neighbours that change each, and what it then becomes.
_LABELS = {
    16: (_LIVE | {_VANISHING}, _VANISHING),
    18: (frozenset({22}), 22),
    20: (frozenset({18}), 18),
    22: (frozenset({20}), 20),
    24: (_LIVE | {_VANISHING, 18}, 18),
}
# The states that a boundary cell beside them empties at once, even if the rule would have a birth there.
ERASED_BY_BOUNDARY = frozenset({_GATE_ALIVE, _GATE_DEAD, *_STATES[_FIRST_TRAILLESS:]})
_AFTER_DEATH = {ALIVE: ENVELOPE, MARKED_ALIVE: MARKED_DEAD, START: MARKED_DEAD, _GATE_ALIVE: _GATE_DEAD, 9: 10, 11: 12}
# The dead states whose births do not depend on the parents.
_AFTER_BIRTH = {MARKED_DEAD: MARKED_ALIVE, BOUNDARY: BOUNDARY, _GATE_DEAD: _GATE_ALIVE}


def lookup_for(rule: Rule, states: StateSet, generation: int) -> Lookup | None:
    """What a board of those states is looked up in, to step it from that generation."""
    return _tree_for(rule.step_table(generation), rule.neighbours) if states == SUPER else rule.lookup


def _newborn_state(parents: frozenset[int]) -> int:
    """Parents of one kind pass it on. A gate among them keeps a trail's colour, and a plain mark the lack of one."""
    kinds = parents & (_TRAILING | _TRAILLESS)
    if len(kinds) == 1:
        (kind,) = kinds
        if parents <= {kind, _GATE_ALIVE if kind in _TRAILING else MARKED_ALIVE}:
            return kind
    if parents and parents <= _TRAILLESS | {_GATE_ALIVE}:
        return _FIRST_TRAILLESS
    return ALIVE


@cache
def _with_parent(parents: frozenset[int], state: int) -> frozenset[int]:
    """Sets that give the same newborn, whatever joins them, are made one. That keeps the tree small."""
    parents |= {state}
    if len(parents) > 1 and parents <= _TRAILLESS | {_GATE_ALIVE}:
        return frozenset({_GATE_ALIVE, _FIRST_TRAILLESS})
    if _newborn_state(parents) == ALIVE and parents != {MARKED_ALIVE}:
        return frozenset({ALIVE})
    return parents


class _Known(NamedTuple):
    """A cell's state, and what matters about the neighbours that have been asked about."""

    state: int
    parents: frozenset[int] = frozenset()
    has_boundary: bool = False
    is_label_touched: bool = False

    def with_neighbour(self, neighbour: int) -> _Known:
        if neighbour == BOUNDARY:
            return self._replace(has_boundary=self.state in _LIVE | ERASED_BY_BOUNDARY)
        known = self
        if self.state in _LABELS and neighbour in _LABELS[self.state][0]:
            known = known._replace(is_label_touched=True)
        if neighbour in _LIVE and self.state not in _LIVE and self.state not in _AFTER_BIRTH:
            known = known._replace(parents=_with_parent(self.parents, neighbour))
        return known

    def next_state(self, lives: bool) -> int:
        state = self.state
        if self.has_boundary and state in ERASED_BY_BOUNDARY:
            return 0
        if state in _LIVE:
            return state if lives and not self.has_boundary else _AFTER_DEATH.get(state, 0)
        if lives:
            return _AFTER_BIRTH.get(state) or _newborn_state(self.parents)
        if state == _VANISHING:
            return 0
        return _LABELS[state][1] if self.is_label_touched else state


@cache
def _successors(known: _Known) -> list[_Known]:
    return [known.with_neighbour(neighbour) for neighbour in _STATES]


@lru_cache(maxsize=8)
def _tree_for(table: bytes, neighbours: tuple[Cell, ...]) -> DecisionTree:
    cells = ((0, 0), *neighbours)
    indices = [0]
    for cell in cells:
        indices = [index + bit for index in indices for bit in (0, BIT_OF_CELL[cell])]
    rows: dict[tuple[int, tuple[int, ...]], int] = {}

    def node_for_row(outcomes: bytes, successors: list[_Known]) -> int:
        halves = outcomes[: len(outcomes) // 2], outcomes[len(outcomes) // 2 :]
        row = tuple(node_for(halves[state % 2], known) for state, known in enumerate(successors))
        return rows.setdefault((len(outcomes), row), len(rows))

    @cache
    def node_for(outcomes: bytes, known: _Known) -> int:
        """`outcomes` says whether the cell lives, for each way in which the remaining cells can be dead or alive."""
        if len(outcomes) == 1:
            return known.next_state(bool(outcomes[0]))
        return node_for_row(outcomes, _successors(known))

    node_for_row(bytes(table[index] for index in indices), [_Known(state) for state in _STATES])
    return DecisionTree(cells, np.array([row for _, row in rows], np.int32))
