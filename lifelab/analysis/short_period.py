"""The period of a small pattern, found at a glance and without the compiled engines."""

from collections.abc import Iterator
from itertools import islice

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.trace import Trace
from lifelab.analysis.recurrence import find_cycle
from lifelab.core import Cell, Pattern, Progress, Rect
from lifelab.engines.stepping import AT_ONCE, phases_of

_MAX_PERIOD = 600
# Without the kernels, a board of many states is slow to step, and so has lower limits.
_MAX_PERIOD_WITH_STATES = 64
_MAX_CELLS_WITH_STATES = 2000


def short_period(pattern: Pattern) -> int | None:
    """None unless its first generation soon comes again, in any place."""
    if not pattern.rule.is_life_like:
        return _period_with_states(pattern.with_notes(()))
    if pattern.board.boundary:
        return None
    trace = Trace.of(pattern, _MAX_PERIOD, Budget())
    return trace.length if trace and trace.is_periodic else None


def _period_with_states(pattern: Pattern) -> int | None:
    if pattern.population > _MAX_CELLS_WITH_STATES or pattern.rule.grid_fault:
        return None
    start = pattern.bounds or Rect(0, 0, 0, 0)
    phases = [pattern]

    def spans() -> Iterator[int]:
        for phase in islice(phases_of(pattern, AT_ONCE, Progress()), 1, _MAX_PERIOD_WITH_STATES + 1):
            if phase.population > 2 * _MAX_CELLS_WITH_STATES:
                return
            phases.append(phase)
            yield len(phases) - 1

    def move_after(span: int) -> Cell | None:
        box = phases[span].bounds or start
        move = box.x - start.x, box.y - start.y
        return move if phases[span].board == pattern.board.shifted(*move) else None

    found = find_cycle(move_after, spans(), pattern.rule)
    return found.period if found else None
