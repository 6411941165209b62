"""The finds of a search for hasslers as the user gets them."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from lifelab.core import counted
from lifelab.knowledge.standing import Standing
from lifelab.searches.answer import Answer, Solution
from lifelab.searches.hasslers.finds import NearMiss, Oscillator
from lifelab.searches.hasslers.knowing import record_of, size_in_words
from lifelab.searches.results import Row

_ORIGIN = "by a search for hasslers"


@dataclass(frozen=True, eq=False, kw_only=True)
class HasslerSolution(Solution):
    """An oscillator. It has each of its command's JSON keys as an attribute."""

    oscillator: Oscillator = field(repr=False)
    standing: Standing = field(repr=False)
    # The apgcode of the first of its variants that was found.
    family: str = field(repr=False)

    @classmethod
    def of_oscillator(cls, oscillator: Oscillator, standing: Standing, family: str) -> Self:
        title = f"Period {oscillator.period:,}"
        return cls(
            rle=oscillator.rle,
            population=oscillator.population,
            title=f"{title}: {standing.name}" if standing.name else title,
            origin=_ORIGIN,
            subtitle=size_in_words(oscillator, standing),
            oscillator=oscillator,
            standing=standing,
            family=family,
        )

    @property
    def record(self) -> dict[str, object]:
        return record_of(self.oscillator, self.standing)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.record:
            raise AttributeError(f"this result has no {name!r}")
        return self.record[name]


@dataclass(frozen=True, eq=False, kw_only=True)
class NearMissSolution(Solution):
    """A start with catalysts that comes back at `generation`, with `debris` cells too many."""

    generation: int
    debris: int

    @classmethod
    def of_near_miss(cls, near_miss: NearMiss) -> Self:
        return cls(
            rle=near_miss.rle,
            population=near_miss.population,
            title=f"Near miss: back once, at {near_miss.generation:,}",
            origin=_ORIGIN,
            subtitle=f"with {counted(near_miss.debris, 'cell')} of debris",
            generation=near_miss.generation,
            debris=near_miss.debris,
        )

    @property
    def record(self) -> dict[str, object]:
        return {"rle": self.rle, "population": self.population, "generation": self.generation, "debris": self.debris}


@dataclass(frozen=True, eq=False, repr=False)
class HasslerAnswer(Answer):
    """Its `solutions` are the oscillators. Its table has a row for the variants of each, and then the near misses."""

    near_misses: Sequence[NearMissSolution] = ()

    def __iter__(self) -> Iterator[Solution]:
        return iter(self.solutions)

    def group_key(self, solution: Solution) -> Hashable:
        return solution.family if isinstance(solution, HasslerSolution) else solution

    @cached_property
    def groups(self) -> dict[Solution, list[Solution]]:
        return super().groups | {each: [each] for each in self.near_misses}

    def row_for(self, group: Sequence[Solution]) -> Row:
        row = super().row_for(group)
        first = group[0]
        if isinstance(first, HasslerSolution):
            row = replace(row, apgcode=first.oscillator.apgcode)
        if len(group) > 1:
            row = replace(row, subtitle=f"{row.subtitle} · {counted(len(group), 'variant')}")
        return row
