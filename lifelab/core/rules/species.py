"""Three species: Conway's Life in red, white and blue."""

from dataclasses import dataclass

from lifelab.core.cells.board import StateSet
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.life_like import LIFE, LifeLikeRule
from lifelab.core.rules.notation import parse_notation
from lifelab.core.rules.rule import Rule

SPECIES = StateSet(
    ("red", "white", "blue"), colours=(("#d01020", "#ffffff", "#1238d6"), ("#f4414f", "#ffffff", "#3f86ff"))
)
BIRTH_COLOURS = ("Minority", "Majority")


@dataclass(frozen=True, repr=False)
class SpeciesRule(LifeLikeRule):
    """Life in three colours. `birth_colour` says which colour among its parents a newborn takes."""

    birth_colour: str
    states = SPECIES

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
