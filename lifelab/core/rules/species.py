"""Three species: Conway's Life in red, white and blue."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lifelab.core.cells.board import StateSet
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.decision_tree import DecisionTree
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.life_like import LIFE, LifeLikeRule
from lifelab.core.rules.notation import parse_notation
from lifelab.core.rules.rule import Rule

SPECIES = StateSet(
    ("red", "white", "blue"),
    colours=(("#d01020", "#ffffff", "#1238d6"), ("#f4414f", "#ffffff", "#3f86ff")),
    has_scores=True,
)
BIRTH_COLOURS = ("Minority", "Majority")


@dataclass(frozen=True, repr=False)
class SpeciesRule(LifeLikeRule):
    """Life in three colours. `birth_colour` says which colour among its parents a newborn takes."""

    birth_colour: str
    family = "Three species"

    @property
    def states(self) -> StateSet:
        return SPECIES

    @property
    def lookup(self) -> DecisionTree:
        return _tree_for(self.birth_colour)

    @classmethod
    def parse(cls, text: str) -> Rule | None:
        word = next((word for word in BIRTH_COLOURS if text.lower().endswith(word.lower())), None)
        if not word or not (parsed := parse_notation(text[: -len(word)])):
            return None
        if parsed[1] != LIFE.notation:
            raise PatternError(f"unsupported rule {quoted(text)}: three species live by B3/S23 only")
        return cls(LIFE.notation, Grid(), LIFE.table, word)

    @property
    def plain(self) -> Rule:
        return LIFE.on(self.grid)

    @property
    def suffix(self) -> str:
        return self.birth_colour

    def _meaning(self) -> list[str]:
        return [*super()._meaning(), f"A newborn takes the {self.birth_colour.lower()} colour among its parents."]


@cache
def _tree_for(birth_colour: str) -> DecisionTree:
    around = np.indices((4,) * 8, np.uint8).reshape(8, -1)
    counts = np.stack([(around == colour).sum(axis=0) for colour in (1, 2, 3)])
    # Of three parents, the minority is the colour that occurs an odd number of times.
    colour = (counts % 2 if birth_colour == "Minority" else counts).argmax(axis=0) + 1
    first = np.take_along_axis(around, (around > 0).argmax(axis=0)[None], 0)[0]
    total = counts.sum(axis=0)
    born = np.where(counts.all(axis=0), first, colour) * (total == 3)
    stays = (total == 2) | (total == 3)
    return DecisionTree.from_array(np.stack([born, stays, 2 * stays, 3 * stays]).reshape((4,) * 9), range(4))
