"""Two-state rules on the 3×3 neighbourhood."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from lifelab.core.cells.board import TWO_STATES, StateSet
from lifelab.core.cells.orientation import ORIENTATIONS, Cell, Orientation
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.hensel import CENTRE
from lifelab.core.rules.notation import neighbours_of, parse_notation
from lifelab.core.rules.rule import Rule

_LIFE_TABLE = bytes((index & ~CENTRE).bit_count() | bool(index & CENTRE) == 3 for index in range(512))


@dataclass(frozen=True, repr=False)
class LifeLikeRule(Rule):
    """A rule of two states. `table` has each 3×3 neighbourhood's true next state, whatever the background does."""

    table: bytes
    family = "Life-like"
    is_life_like = True
    # Two rules with one table can differ in this, and then they differ beside a boundary cell.
    _neighbours: tuple[Cell, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_neighbours", neighbours_of(self.notation))

    @property
    def neighbours(self) -> tuple[Cell, ...]:
        return self._neighbours

    @property
    def states(self) -> StateSet:
        return TWO_STATES

    @classmethod
    def parse(cls, text: str) -> Rule | None:
        parsed = parse_notation(text)
        return parsed and cls(parsed[1], Grid(), parsed[0])

    @property
    def plain(self) -> Rule:
        return self

    def step_table(self, generation: int) -> bytes:
        """The table for stored cells, which under B0 are those that differ from the background, as in Golly."""
        if not self.has_b0:
            return self.table
        inverted_before = not self.alternates or generation % 2 == 1
        inverted_after = not self.alternates or generation % 2 == 0
        return bytes(state ^ inverted_after for state in (self.table[::-1] if inverted_before else self.table))

    @cached_property
    def orientations(self) -> tuple[Orientation, ...]:
        """The orientations that keep the rule: all eight, except for hexagonal and MAP rules."""
        return _orientations_of(self.table)

    @property
    def is_life(self) -> bool:
        return self.table == _LIFE_TABLE

    @property
    def has_b0(self) -> bool:
        return bool(self.table[0])

    @property
    def alternates(self) -> bool:
        return bool(self.table[0]) and not self.table[511]

    def golly_warning(self, in_macrocell: bool = False, with_marks: bool = False) -> str | None:
        if with_marks and self.alternates:
            return "Golly cannot open this file: it has no marks under a rule in which empty space flashes"
        if with_marks and self.notation.startswith("W"):
            return "Golly cannot open this file: it has no marks under a one-dimensional rule"
        return None

    def _meaning(self) -> list[str]:
        b0 = ["Empty space comes alive, so the board shows the cells that differ from it."] if self.has_b0 else []
        if self.notation.startswith("W"):
            return [
                f"Wolfram's one-dimensional rule {self.notation[1:]}, in which each row is the one above a step on."
            ]
        match = re.fullmatch(r"B(.*)/S(.*?)([HV]?)", self.notation)
        if not match:
            return ["a MAP rule, which lists the next state for every arrangement of a cell and its neighbours.", *b0]
        birth, survival = _counts(match[1]), _counts(match[2])
        born = f"a cell is born with {birth} neighbours" if birth else "no cell is born"
        survives = f"survives with {survival}" if survival else "never survives"
        if not birth:
            survives = f"a live one {survives}{' neighbours' if survival else ''}"
        among = {"H": ", of the six on a hexagonal grid", "V": ", of the four that share an edge", "": ""}
        return [f"{born} and {survives}{among[match[3]]}.", *b0]


LIFE = LifeLikeRule("B3/S23", Grid(), _LIFE_TABLE)


@lru_cache(maxsize=64)
def _orientations_of(table: bytes) -> tuple[Orientation, ...]:
    states = np.frombuffer(table, np.uint8).reshape((2,) * 9)
    places = np.arange(9).reshape(3, 3)
    return tuple(
        orientation
        for orientation in ORIENTATIONS
        if np.array_equal(states, states.transpose(orientation.of_array(places).ravel()))
    )


def _counts(terms: str) -> str:
    words = [
        f"{digit} ({'not ' if minus else ''}arranged as {', '.join(letters)})" if letters else digit
        for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", terms)
    ]
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
