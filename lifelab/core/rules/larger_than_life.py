"""Larger than Life and HROT: counts over a neighbourhood that reaches up to 500 cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lifelab.core.cells.board import MAX_STATES, StateSet
from lifelab.core.cells.orientation import IDENTITY, Cell, Orientation
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.counting import (
    Counting,
    Spans,
    dying_states,
    dying_words,
    is_among,
    joined_spans,
    shifted_spans,
)
from lifelab.core.rules.grid import Grid, Surface
from lifelab.core.rules.neighbourhoods import Neighbourhood
from lifelab.core.rules.rule import Rule

_GOLLY_MAX_GRID_CELLS = 1_000_000_000
_N = "[0-9]{1,9}"
_LIST = rf"(?:{_N}(?:(?:-|\.\.){_N})?(?:,{_N}(?:(?:-|\.\.){_N})?)*)?"
# Golly's form, and the HROT form, which has lists of counts and no M.
_LETTERED = re.compile(
    rf"R(?P<r>{_N})(?:,C(?P<c>{_N}))?(?:,M(?P<m>[01]))?,S(?P<s>{_LIST}),B(?P<b>{_LIST})(?:,N(?P<n>.+))?,?"
)
_EVANS = re.compile(rf"({_N}),({_N}),({_N}),({_N}),({_N})")
_CATAGOLUE = re.compile(rf"(?:G({_N}))?R({_N})B({_N})T({_N})S({_N})T({_N})")


@dataclass(frozen=True, repr=False)
class LargerThanLifeRule(Rule):
    """`true_counting` is the rule itself, whatever the background does and however the rule was written."""

    true_counting: Counting
    family = "Larger than Life"

    @classmethod
    def parse(cls, text: str) -> Rule | None:
        if not (match := _LETTERED.fullmatch(_in_letters("".join(text.split()).upper()))):
            return None
        try:
            return cls._of(match)
        except PatternError as error:
            raise PatternError(f"invalid rule {quoted(text, 60)}: {error.cause}") from None

    @classmethod
    def _of(cls, match: re.Match[str]) -> Rule:
        state_count = max(int(match["c"] or 0), 2)
        if state_count > MAX_STATES:
            raise PatternError(f"there are at most {MAX_STATES} states")
        neighbourhood = Neighbourhood.parse(int(match["r"]), (match["n"] or "M").rstrip(","), state_count)
        births = _spans(match["b"])
        survivals = _spans(match["s"])
        middle = int(match["m"] or 0)
        # What the cell itself adds to the count of a live cell, beyond what M0 counts. Weights say that themselves.
        own = 0 if neighbourhood.is_weighted else 1
        most_around = neighbourhood.largest_count - own
        _check_counts([*births, *survivals], most_around + middle)
        outer_births = _within(births, most_around)
        outer_survivals = _within(shifted_spans(survivals, -own * middle), most_around)
        counting = Counting(
            neighbourhood,
            state_count,
            shifted_spans(outer_births, -neighbourhood.empty_count),
            shifted_spans(outer_survivals, own - neighbourhood.empty_count),
        )
        # M1 is kept where Golly 5 runs it rightly. With birth at 0, it inverts the counts as if they were M0's.
        if middle and own and len(births) == len(survivals) == len(outer_survivals) == 1 and births[0][0] > 0:
            notation = _lettered(counting, 1, births[0], counting.survivals[0])
        elif len(outer_births) == len(outer_survivals) == 1:
            notation = _lettered(counting, 0, outer_births[0], outer_survivals[0])
        else:
            notation = _with_lists(counting, outer_births, outer_survivals)
        return cls(notation, Grid(), counting)

    @property
    def neighbourhood(self) -> Neighbourhood:
        return self.true_counting.neighbourhood

    @property
    def states(self) -> StateSet:
        return dying_states(self.true_counting.state_count)

    @property
    def unlikeness(self) -> str:
        return f"{self.name or self.notation} is a Larger than Life rule"

    @property
    def reach(self) -> int:
        return self.neighbourhood.reach

    @cached_property
    def orientations(self) -> tuple[Orientation, ...]:
        """A mirror in the middle of an even number of columns would turn each triangle upside down."""
        if self.neighbourhood.is_triangular and self.grid.width and self.grid.width % 2 == 0:
            return (IDENTITY,)
        return self.neighbourhood.orientations

    def allows_repeat(self, period: int, move: Cell) -> bool:
        if self.neighbourhood.is_triangular and sum(move) % 2:
            return False
        return super().allows_repeat(period, move)

    def counting(self, generation: int) -> Counting:
        """The counts for stored cells, which under B0 are those that differ from the background, as in Golly."""
        counting = self.true_counting
        if not self.has_b0:
            return counting
        if not self.alternates:
            return counting.inverted_before().inverted_after()
        return counting.inverted_before() if generation % 2 else counting.inverted_after()

    @property
    def has_b0(self) -> bool:
        return self.true_counting.state_count == 2 and is_among(0, self.true_counting.births)

    @cached_property
    def alternates(self) -> bool:
        return self.has_b0 and not is_among(self.true_counting.full_count, self.true_counting.survivals)

    @property
    def fills_space(self) -> bool:
        return self.true_counting.state_count > 2 and is_among(0, self.true_counting.births)

    @property
    def grid_fault(self) -> str | None:
        grid, least = self.grid, 2 * self.reach
        if grid.surface is not Surface.PLANE and not grid.is_plain_torus:
            return f"Larger than Life runs on a plane or a plain torus, not on {grid.describe()}"
        if any(0 < side < least for side in (grid.width, grid.height)):
            return f"at range {self.neighbourhood.radius} a side of the grid must be at least {least} cells"
        if self.fills_space and not grid.is_finite:
            return f"{self.notation} gives birth in empty space, so it needs a finite grid such as :T{max(least, 200)}"
        return None

    def golly_warning(self, in_macrocell: bool = False, with_marks: bool = False) -> str | None:
        grid, neighbourhood = self.grid, self.neighbourhood
        lists_zero = is_among(-neighbourhood.empty_count, self.true_counting.births)
        if lists_zero and self.true_counting.state_count > 2:
            return "Golly 5 cannot open this file: it refuses Larger than Life with birth at 0 and more than two states"
        if grid.is_bounded and not grid.is_finite:
            return f"Golly cannot run Larger than Life on {grid.describe()}: it needs both sides of a grid"
        if grid.width * grid.height > _GOLLY_MAX_GRID_CELLS:
            return f"Golly cannot run Larger than Life on a grid of more than {_GOLLY_MAX_GRID_CELLS:,} cells"
        if in_macrocell:
            return "Golly cannot open a macrocell file under Larger than Life; it can open RLE"
        is_uneven = neighbourhood.empty_count or neighbourhood.weights.min() < 0
        if is_uneven and (lists_zero or self.has_b0 or self.fills_space):
            return "Golly runs this rule differently: it takes birth in empty space to be birth at a count of 0"
        return None

    def _meaning(self) -> list[str]:
        neighbourhood, state_count, births, survivals = self.true_counting
        own = 0 if neighbourhood.is_weighted else 1
        births = shifted_spans(births, neighbourhood.empty_count)
        survivals = shifted_spans(survivals, neighbourhood.empty_count - own)
        born = f"it is born with {_in_words(births)}" if births else "it is never born"
        survives = f"survives with {_in_words(survivals)}" if survivals else "never survives"
        sentences = [f"{neighbourhood.describe()}; {born} and {survives}."]
        if self.has_b0:
            sentences.append("Empty space comes alive, so the board shows the cells that differ from it.")
        if neighbourhood.state_weights:
            return [*sentences, "Each state has a weight of its own."]
        return [*sentences, *dying_words(state_count)]


def _check_counts(spans: Iterable[tuple[int, int]], largest: int) -> None:
    for least, most in spans:
        if least > most:
            raise PatternError(f"the counts from {least} to {most} run backwards")
        if most > largest:
            raise PatternError(f"a count cannot reach {most:,}, only {largest:,}")


def _lettered(counting: Counting, middle: int, births: tuple[int, int], survivals: tuple[int, int]) -> str:
    """Golly's form, which has one run of counts for each."""
    radius, code = counting.neighbourhood.radius, counting.neighbourhood.code
    states = counting.state_count if counting.state_count > 2 else 0
    return f"R{radius},C{states},M{middle},S{survivals[0]}..{survivals[1]},B{births[0]}..{births[1]},N{code}"


def _with_lists(counting: Counting, births: Spans, survivals: Spans) -> str:
    """The HROT form."""
    radius, code = counting.neighbourhood.radius, counting.neighbourhood.code
    notation = f"R{radius},C{counting.state_count},S{_listed(survivals)},B{_listed(births)}"
    return notation if code == "M" else f"{notation},N{code}"


def _in_letters(text: str) -> str:
    """Kellie Evans's notation and Catagolue's, in Golly's. Both count the middle cell."""
    if match := _EVANS.fullmatch(text):
        reach, birth_from, birth_to, survival_from, survival_to = match.groups()
        return f"R{reach},M1,S{survival_from}..{survival_to},B{birth_from}..{birth_to}"
    if match := _CATAGOLUE.fullmatch(text):
        states, reach, birth_from, birth_to, survival_from, survival_to = match.groups("0")
        return f"R{reach},C{states},M1,S{survival_from}..{survival_to},B{birth_from}..{birth_to}"
    return text


def _spans(text: str) -> Spans:
    ends = (re.split(r"-|\.\.", item) for item in text.split(",") if item)
    return tuple((int(each[0]), int(each[-1])) for each in ends)


def _within(spans: Spans, largest: int) -> Spans:
    return joined_spans((max(least, 0), min(most, largest)) for least, most in spans)


def _listed(spans: Spans) -> str:
    return ",".join(str(least) if least == most else f"{least}-{most}" for least, most in spans)


def _in_words(spans: Iterable[tuple[int, int]]) -> str:
    return " or ".join(f"{least:,}" if least == most else f"{least:,} to {most:,}" for least, most in spans)
