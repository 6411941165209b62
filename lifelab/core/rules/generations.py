"""Generations: a rule like Life's, in which a cell that dies first passes through further states."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lifelab.core.cells.board import MAX_STATES, StateSet
from lifelab.core.cells.orientation import Orientation
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.counting import Counting, aged, dying_states, dying_words, spans_of
from lifelab.core.rules.decision_tree import DecisionTree
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.life_like import LifeLikeRule
from lifelab.core.rules.neighbourhoods import MOORE
from lifelab.core.rules.notation import parse_notation
from lifelab.core.rules.rule import Rule

_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<living>map[a-z0-9+/]{86}|map[a-z0-9+/]{22}|map[a-z0-9+/]{6})=*/(?P<count>[0-9]+)(?P<suffix>)",
        r"(?!map)(?P<living>[^/]*/[^/]*)/[cg]?(?P<count>[0-9]+)(?P<suffix>[hv]?)",
        r"(?P<living>b[^/]*s[^/]*)/[cg]?(?P<count>[0-9]+)(?P<suffix>[hv]?)",
        r"[cg](?P<count>[0-9]+)/?(?P<living>b[^/]*/?s[^/]*)(?P<suffix>)",
    )
]


@dataclass(frozen=True, repr=False)
class GenerationsRule(Rule):
    """`living` is the rule by which cells of state 1 are born and survive."""

    living: LifeLikeRule
    state_count: int
    family = "Generations"

    @classmethod
    def parse(cls, text: str) -> Rule | None:
        match = next(filter(None, (form.fullmatch("".join(text.split())) for form in _FORMS)), None)
        if not match or not (parsed := parse_notation(match["living"] + match["suffix"])):
            return None
        living, count = LifeLikeRule(parsed[1], Grid(), parsed[0]), int(match["count"])
        if not 2 <= count <= MAX_STATES:
            raise PatternError(f"invalid rule {quoted(text)}: a Generations rule has from 2 to {MAX_STATES} states")
        if count == 2:
            return living
        if living.has_b0:
            raise PatternError(f"unsupported rule {quoted(text)}: a Generations rule cannot have B0")
        terms = re.fullmatch(r"B(.*)/S(.*?)([HV]?)", living.notation)
        notation = f"{terms[2]}/{terms[1]}/{count}{terms[3]}" if terms else f"{living.notation}/{count}"
        return cls(notation, Grid(), living, count)

    @property
    def states(self) -> StateSet:
        return dying_states(self.state_count)

    @property
    def orientations(self) -> tuple[Orientation, ...]:
        return self.living.orientations

    @property
    def lookup(self) -> DecisionTree:
        return _tree_of(self.living.table, self.state_count)

    def counting(self, generation: int) -> Counting | None:
        if not (terms := re.fullmatch(r"B([0-8]*)/S([0-8]*)", self.living.notation)):
            return None
        births, survivals = spans_of(map(int, terms[1])), spans_of(int(digit) + 1 for digit in terms[2])
        return Counting(MOORE, self.state_count, births, survivals)

    def _meaning(self) -> list[str]:
        return [*self.living._meaning(), *dying_words(self.state_count)]


@lru_cache(maxsize=32)
def _tree_of(table: bytes, state_count: int) -> DecisionTree:
    lives = np.moveaxis(np.frombuffer(table, np.bool_).reshape((2,) * 9), 4, 0)
    states = np.arange(state_count).astype(np.uint8)
    next_states = aged(states.reshape(-1, *[1] * 8), lives[np.minimum(states, 1)], state_count)
    return DecisionTree.from_array(next_states, [int(state == 1) for state in range(state_count)])
