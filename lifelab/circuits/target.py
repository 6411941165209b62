"""The target: a signal as it must stand in some generation."""

from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.circuit import can_trace
from lifelab.core import Grid, Pattern, PatternError, Progress, QuadTree, Rule

_WORK_TO_FIND_SIGNAL = 1_000_000
_WHAT_CAN_BE_PINNED = "a target is one ship, or a Herschel or the like"


class Target(NamedTuple):
    """A signal's cells in their place and generation. The generations of `signal` count from the pattern's."""

    pattern: Pattern
    signal: Signal

    @classmethod
    def of(cls, signal: Signal, rule: Rule, generation: int) -> "Target":
        """A signal whose generation 0 is that generation of the board."""
        cells = QuadTree.from_cells(signal.cells())
        return cls(Pattern(cells, rule.plain.on(Grid()), generation, name=signal.kind.name), signal)

    @property
    def generation(self) -> int:
        return self.pattern.generation

    def at_generation(self, generation: int) -> "Target":
        """The same cells, wanted in another generation."""
        return Target.of(self.signal, self.pattern.rule, generation)


def target_in(pattern: Pattern, progress: Progress) -> Target:
    """The one signal of a pattern, whatever else that holds."""
    if not pattern.rule.is_life_like:
        raise PatternError(f"signals are known only under two-state rules like Life's, not under {pattern.rule}")
    plain = pattern.plain.with_rule(pattern.rule.plain.on(Grid()))
    if plain.alive and not can_trace(plain):
        raise PatternError(f"that is too large or too far out to be searched for a signal: {_WHAT_CAN_BE_PINNED}")
    signals = []
    if plain.alive:
        signals = take_apart(plain.cells, plain.rule, Budget(_WORK_TO_FIND_SIGNAL, progress)).signals
    progress.check()
    if not signals:
        raise PatternError(f"there is no signal to pin: {_WHAT_CAN_BE_PINNED}")
    if len(signals) > 1:
        raise PatternError(f"there are {len(signals):,} signals: select the one that is to be the target")
    return Target.of(signals[0], plain.rule, pattern.generation)
