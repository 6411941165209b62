"""The period of a small pattern, found at a glance and without the compiled engines."""

from itertools import islice

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.trace import Trace
from lifelab.core import Pattern, Progress, Rect
from lifelab.engines.stepping import AT_ONCE, phases_of

_LONGEST_PERIOD = 600
_MOST_CELLS_WITH_STATES, _LONGEST_PERIOD_WITH_STATES = 2000, 64


def short_period(pattern: Pattern) -> int | None:
    """None unless its first generation soon comes again, in any place."""
    if not pattern.rule.is_life_like:
        return _period_with_states(pattern.with_notes(()))
    trace = None if pattern.board.boundary else Trace.of(pattern, _LONGEST_PERIOD, Budget())
    return trace.length if trace and trace.repeat == 0 else None


def _period_with_states(pattern: Pattern) -> int | None:
    if pattern.population > _MOST_CELLS_WITH_STATES or pattern.rule.grid_fault:
        return None
    start = pattern.bounds or Rect(0, 0, 0, 0)
    later = islice(phases_of(pattern, AT_ONCE, Progress()), 1, _LONGEST_PERIOD_WITH_STATES + 1)
    for time, phase in enumerate(later, 1):
        box = phase.bounds or start
        if phase.population > 2 * _MOST_CELLS_WITH_STATES:
            return None
        move = box.x - start.x, box.y - start.y
        if pattern.rule.allows_repeat(time, move) and phase.board == pattern.board.shifted(*move):
            return time
    return None
