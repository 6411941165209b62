"""Whether some gliders are a synthesis, and telling apart several that lie side by side."""

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.signals import GLIDER
from lifelab.analysis.reactions.parts import Parts
from lifelab.analysis.reactions.rewinding import Motion, last_meeting
from lifelab.core import Pattern, QuadTree
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

_MOST_CELLS_TOUCHED = 2_000_000


def are_gliders_from_afar(start: Pattern, parts: Parts, budget: Budget, options: EngineOptions) -> bool:
    """Whether the signals of a pattern at (0, 0) are gliders that could have come from any distance."""
    if parts.ghosts or any(each.kind.name != GLIDER for each in parts.signals):
        return False
    motion = Motion(parts)
    # Nothing closes on a glider more slowly than a still life does.
    generations = 4 * (max((start.bounds or (0, 0, 0, 0))[2:]) + 4)
    return not last_meeting(lambda time: start.with_cells(motion.at(time)), generations, budget.progress, options)


def separate_parts(pattern: Pattern, lifespan: int, budget: Budget, options: EngineOptions) -> list[Pattern]:
    """The parts of a two-state pattern whose cells keep out of each other's reach for that many generations."""
    touched = advanced(pattern.with_marks(), lifespan, options, budget.progress).board.occupied
    if not touched.bounds or touched.population > _MOST_CELLS_TOUCHED:
        return [pattern]
    x, y = touched.bounds[:2]
    own = pattern.alive.shifted(-x, -y).cells()
    labels = cluster_labels(np.concatenate([own, touched.moved_to(0, 0).cells()]))[: len(own)]
    return [pattern.with_cells(QuadTree.from_cells(own[indices]).shifted(x, y)) for indices in members(labels)]
