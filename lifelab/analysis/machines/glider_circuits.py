"""Oscillators in which gliders travel among objects that stay in place."""

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.counted_engine import run_for
from lifelab.analysis.objects.signals import GLIDER, Signal
from lifelab.analysis.reactions.contents import Contents, take_apart
from lifelab.core import Pattern, QuadTree
from lifelab.engines.stepping import AT_ONCE

# A larger pattern is not taken apart.
_MAX_CELLS = 20_000
# An oscillator of a shorter period is no circuit, and a circuit's fixed parts have at most the other period.
_SHORTEST_PERIOD = 40
_LONGEST_PART_PERIOD = 30
# The last glider before an eater gets there within a period. By this many, the eater has forgotten it.
_PERIODS_TO_HEAL = 3


def glider_circuit(oscillator: Pattern, period: int, budget: Budget) -> Contents | None:
    """What it is made of, with its corner at the origin; None if it is no circuit."""
    rule = oscillator.rule
    if period < _SHORTEST_PERIOD or oscillator.population > _MAX_CELLS or not rule.is_life or rule.grid.is_bounded:
        return None
    contents = take_apart(oscillator.alive.moved_to(0, 0).cells(), rule, budget, _LONGEST_PART_PERIOD)
    return contents if contents.objects and _gliders_of(contents) else None


def is_closed_loop(oscillator: Pattern, period: int, contents: Contents, budget: Budget) -> bool:
    """Whether every glider is missed for good if it is taken away. A gun would replace one that it has sent out."""
    whole = oscillator.alive.moved_to(0, 0)
    try:
        for glider in _gliders_of(contents):
            without = Pattern(whole - QuadTree.from_cells(glider.cells()))
            if run_for(without, _PERIODS_TO_HEAL * period, budget, AT_ONCE).alive == whole:
                return False
    except OutOfBudget:
        return False
    return True


def _gliders_of(contents: Contents) -> list[Signal]:
    return [signal for signal in contents.signals if signal.kind.name == GLIDER]
