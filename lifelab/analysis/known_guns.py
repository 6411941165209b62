"""Which of the library's guns a gun is."""

from functools import cache

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import KnownPattern
from lifelab.analysis.machines.guns import known_guns, library_gun, stored_pattern
from lifelab.analysis.objects.signals import find_signals, ship_kinds
from lifelab.analysis.objects.symmetry import form_of
from lifelab.analysis.objects.trace import Trace
from lifelab.core import LIFE, ORIENTATIONS, Ints, Pattern
from lifelab.core.progress import give_way

# A file may leave out sparks and ships, so its second period is taken as well as its first.
_PERIODS_RUN = 2
# The work of comparing a gun with the library's, and what each of its cells adds.
_WORK_TO_COMPARE = 1000
_WORK_PER_CELL = 3


def gun_named(gun: Pattern, period: int, budget: Budget) -> KnownPattern | None:
    """The library's gun that a board is. The board holds one running gun of that period, and any of its stream."""
    candidates = [known for known in known_guns() if known.period == period]
    if not candidates or not gun.rule.is_life_like or not gun.population:
        return None
    budget.spend(_WORK_TO_COMPARE + _WORK_PER_CELL * gun.population)
    body = _without_ships(gun.alive.moved_to(0, 0).cells())
    if not len(body):
        return None
    forms = {form_of(orientation.of_cells(body)) for orientation in ORIENTATIONS}
    for known in candidates:
        if forms & _forms_of(known) and (gun.rule.is_life or library_gun(known, gun.rule)):
            return known
    return None


def _without_ships(cells: Ints) -> Ints:
    give_way()
    _, is_ship = find_signals(cells, ship_kinds(LIFE))
    return np.asarray(cells[~is_ship])


@cache
def _forms_of(known: KnownPattern) -> set[bytes]:
    """The form of each of its phases, without ships."""
    assert known.period
    length = _PERIODS_RUN * known.period
    trace = Trace.of(stored_pattern(known), 0, Budget())
    assert trace
    trace.extend(length, length, Budget())
    cells, times = trace.trail(range(length))
    return {form_of(_without_ships(cells[times == time])) for time in range(length)}
