"""A glance at whether a board is worth checking, for offering that unasked."""

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.objects.cycle import longer_side
from lifelab.circuits.faults.board.keys import MAX_SIDE_CELLS, keys_of
from lifelab.circuits.faults.board.pieces import still_islands
from lifelab.core import Pattern, Progress
from lifelab.engines.stepping import AT_ONCE, advanced

_MAX_CELLS = 50_000
# A circuit has at least so many still lifes, with this share of its cells. A soup or a methuselah has fewer.
_MIN_STILL_LIFES = 2
_MIN_STILL_SHARE = 0.2


def may_be_broken_circuit(pattern: Pattern, verdict: Classification, progress: Progress) -> bool:
    """Whether it is largely still lifes, and yet changes for good without being a reaction that works."""
    changes_for_good = verdict.lifespan or verdict.is_delayed or verdict.kind in ("growing", "undecided")
    if not changes_for_good or verdict.reaction or not pattern.rule.is_life_like or pattern.rule.has_b0:
        return False
    if pattern.board.states.has_scores:
        # Species and the colours of a photograph compete, and make no circuit.
        return False
    bounds = pattern.bounds
    if not bounds or pattern.population > _MAX_CELLS or longer_side(bounds) > MAX_SIDE_CELLS:
        return False
    now, later = (
        keys_of(each.alive.shifted(-bounds.x, -bounds.y).cells())
        for each in (pattern, advanced(pattern, 1, AT_ONCE, progress))
    )
    still = still_islands(now, np.setxor1d(now, later), Budget())
    return len(still) >= _MIN_STILL_LIFES and sum(map(len, still)) >= _MIN_STILL_SHARE * len(now)
