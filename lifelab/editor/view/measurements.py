"""What the caption says of a signal that is pointed at or in hand: its numbers, and how it misses the target."""

from functools import lru_cache

from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.analysis.objects.signals import Signal, common_kinds, ship_kind
from lifelab.analysis.objects.symmetry import form_of
from lifelab.circuits.measuring import numbers_of
from lifelab.circuits.target import Target
from lifelab.circuits.words import countdown_words, numbers_words
from lifelab.core import IDENTITY, Rule

# A ship is measured while the pointer moves, so one with more cells than this in all its phases is not.
_MAX_CELLS_MEASURED = 20_000


def measurement(signal: Signal, generation: int, target: Target | None) -> str:
    """Of a signal whose generation 0 is that one of the board."""
    numbers = numbers_words(numbers_of(signal, generation)) if signal.is_ship else ""
    return " · ".join(filter(None, (numbers, countdown_words([signal], generation, target))))


@lru_cache(maxsize=1)
def signal_of_object(found: BoardObject, rule: Rule) -> Signal | None:
    """The signal that an object of the board is, if any."""
    cycle = found.cycle
    if cycle and not any(cycle.displacement):
        return None
    if len(found.cells) * (cycle.period if cycle else 1) > _MAX_CELLS_MEASURED:
        return None
    form = form_of(found.cells)
    for kind in common_kinds(rule):
        if form in kind.forms:
            return kind.signal_with(found.cells).moved(*found.origin)
    if not cycle or not found.apgcode:
        return None
    return Signal(ship_kind(cycle, found.apgcode, rule), IDENTITY, *found.origin, birth=0)
