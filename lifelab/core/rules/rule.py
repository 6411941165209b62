"""A two-state rule on the 3x3 neighbourhood, together with its grid."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from lifelab.core.rules.grid import Grid
from lifelab.core.rules.notation import NAMED_RULES, parse_with_species


@dataclass(frozen=True, repr=False)
class Rule:
    """`table[i]` is the next state of neighbourhood i: NW 256, N 128, NE 64, W 32, centre 16, .. SE 1."""

    table: bytes
    notation: str = field(compare=False)
    grid: Grid = field(default_factory=Grid)
    # Minority or Majority for three species: which colour among its parents a newborn takes.
    species: str = ""

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(text: str) -> Rule:
        """The rule of a string such as `B36/S23`, `HighLife` or `23/3:T30,20`; else PatternError."""
        notation, colon, suffix = text.partition(":")
        table, canonical, species = parse_with_species(notation)
        return Rule(table, canonical, Grid.parse("".join(suffix.split())) if colon else Grid(), species)

    def __str__(self) -> str:
        return f"{self.notation}{self.species}{self.grid}"

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"

    def on(self, grid: Grid) -> Rule:
        return replace(self, grid=grid)

    @property
    def name(self) -> str | None:
        return next((name for name, notation in NAMED_RULES.items() if notation == self.notation + self.species), None)

    @property
    def is_life(self) -> bool:
        """Whether the cells follow B3/S23, on whatever grid."""
        return self.table == LIFE.table

    @property
    def has_b0(self) -> bool:
        """Whether empty space comes alive."""
        return bool(self.table[0])

    @property
    def alternates(self) -> bool:
        """Whether empty space flashes, so that odd and even generations step differently."""
        return self.has_b0 and not self.table[511]

    def step_table(self, generation: int) -> bytes:
        """The table that takes `generation` one on while the background stays dead.

        Under B0 the stored cells are those that differ from the background, as in Golly.
        """
        if not self.has_b0:
            return self.table
        inverted_before = not self.alternates or generation % 2 == 1
        inverted_after = not self.alternates or generation % 2 == 0
        return bytes(state ^ inverted_after for state in (self.table[::-1] if inverted_before else self.table))

    def describe(self) -> str:
        """What the rule means, in a sentence or two."""
        parts = [f"{self.name}: {self._meaning()}." if self.name else f"{_capital(self._meaning())}."]
        if self.species:
            parts.append(f"A newborn takes the {self.species.lower()} colour among its parents.")
        if self.has_b0:
            parts.append("Empty space comes alive, so the board shows the cells that differ from it.")
        if self.grid.is_bounded:
            parts.append(f"On {self.grid.describe()}.")
        return " ".join(parts)

    def _meaning(self) -> str:
        match = re.fullmatch(r"B(.*)/S(.*?)([HV]?)", self.notation)
        if not match:
            return "a MAP rule, which lists the next state for every arrangement of a cell and its neighbours"
        birth, survival = _counts(match[1]), _counts(match[2])
        born = f"a cell is born with {birth} neighbours" if birth else "no cell is born"
        survives = f"survives with {survival}" if survival else "never survives"
        if not birth:
            survives = f"a live one {survives}{' neighbours' if survival else ''}"
        among = {"H": ", of the six on a hexagonal grid", "V": ", of the four that share an edge", "": ""}
        return f"{born} and {survives}{among[match[3]]}"


def _counts(terms: str) -> str:
    words = [
        f"{digit} ({'not ' if minus else ''}arranged as {', '.join(letters)})" if letters else digit
        for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", terms)
    ]
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _capital(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]


LIFE = Rule.parse("B3/S23")
