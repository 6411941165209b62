"""The period of a small pattern, found at a glance and without the compiled engines."""

from itertools import islice

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.trace import Trace
from lifelab.core import Pattern, Progress
from lifelab.engines.stepping import AT_ONCE, phases_of

_LONGEST_PERIOD = 600
_MOST_CELLS_WITH_STATES, _LONGEST_PERIOD_WITH_STATES = 2000, 64


def short_period(pattern: Pattern) -> int | None:
    """None unless its first generation soon comes again, in any place."""
    if not pattern.rule.is_life_like:
        if pattern.population > _MOST_CELLS_WITH_STATES or pattern.rule.grid_fault:
            return None
        start, later = (
            pattern.board.with_notes(()).moved_to(0, 0),
            phases_of(pattern.with_notes(()), AT_ONCE, Progress()),
        )
        for time, phase in enumerate(islice(later, 1, _LONGEST_PERIOD_WITH_STATES + 1), 1):
            if phase.population > 2 * _MOST_CELLS_WITH_STATES or phase.board.moved_to(0, 0) == start:
                return time if phase.population == pattern.population else None
        return None
    trace = None if pattern.board.boundary else Trace.of(pattern, _LONGEST_PERIOD, Budget())
    return trace.length if trace and trace.repeat == 0 else None
