"""What a signal asks of the part that is to take it, and which of the library's parts meet that."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.component_facts import ComponentFacts
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.words.names import in_sentence
from lifelab.circuits.circuit import as_traced, can_trace
from lifelab.core import Pattern, PatternError, Progress

_WORK_TO_FIND_SIGNALS = 1_000_000


class Need(NamedTuple):
    """A signal, or a stream of them, by the name that a reaction gives it."""

    name: str
    # When each signal of a stream passes, counted from the first.
    times: tuple[int, ...] = (0,)
    # Whether it has yet to take its usual form. Only then can a dependent conduit take it.
    is_forming: bool = False

    @property
    def gaps(self) -> list[int]:
        return [later - earlier for earlier, later in pairwise(self.times)]

    def is_met_by(self, facts: ComponentFacts) -> bool:
        """Whether the part takes such signals at such gaps. Only a run on the board can tell if there is room."""
        if facts.input != self.name or (facts.lead and not self.is_forming):
            return False
        if not self.gaps:
            return True
        if not facts.repeat_time or any(gap < facts.repeat_time or gap % facts.period for gap in self.gaps):
            return False
        return not any(
            first <= later - earlier <= last
            for first, last in facts.blocked_ranges
            for earlier, later in combinations(self.times, 2)
        )


def signals_in(pattern: Pattern, progress: Progress) -> list[Signal]:
    """The signals of a pattern under Life, whatever else it holds."""
    if not pattern.rule.is_life:
        raise PatternError(f"the library's parts work in Conway's Life, not in {pattern.rule}")
    if not pattern.alive:
        return []
    if not can_trace(pattern):
        raise PatternError("that is too large or too far out to be searched for a signal")
    contents = take_apart(as_traced(pattern).cells, pattern.rule, Budget(_WORK_TO_FIND_SIGNALS, progress))
    progress.check()
    return contents.signals


def need_of(signals: Sequence[Signal]) -> Need:
    """That of one signal, or of ships on one lane. An active object's generations count from now."""
    if not signals:
        raise PatternError("there is no signal: no ship, Herschel, B-heptomino, R-pentomino or pi-heptomino")
    first = signals[0]
    name = in_sentence(first.kind.name)
    if len(signals) == 1:
        return Need(name, is_forming=not first.is_ship and first.formed > 0)
    if not all(signal.is_ship and signal.lane == first.lane for signal in signals):
        raise PatternError(f"there are {len(signals):,} signals, and they are not ships on one lane")
    times = sorted(round(signal.time_of_passing(first.middle())) for signal in signals)
    return Need(name, tuple(time - times[0] for time in times))
