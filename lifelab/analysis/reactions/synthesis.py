"""Whether some gliders are a synthesis, and telling apart several that lie side by side."""

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.regions import regions_of, touched_by
from lifelab.analysis.objects.signals import GLIDER
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.rewinding import Motion, last_meeting
from lifelab.core import Board, Pattern, QuadTree
from lifelab.core.cells.board import START
from lifelab.core.cells.marks import HISTORY
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

MAX_SIDE = 1 << 20


def are_gliders_from_afar(start: Pattern, parts: Contents, budget: Budget, options: EngineOptions) -> bool:
    """Whether the signals of a pattern at (0, 0) are gliders that could have come from any distance."""
    if parts.ghosts or any(each.kind.name != GLIDER for each in parts.signals):
        return False
    motion = Motion(parts)
    # Nothing closes on a glider more slowly than a still life does.
    generations = 4 * (max((start.bounds or (0, 0, 0, 0))[2:]) + 4)
    return not last_meeting(lambda time: start.with_cells(motion.at(time)), generations, budget.progress, options)


def separate_parts(pattern: Pattern, generations: int, budget: Budget, options: EngineOptions) -> list[Pattern]:
    """The parts of a sheet of recipes that keep apart for so long, less its frames and lettering."""
    x, y = (pattern.bounds or (0, 0))[:2]
    sheet = pattern.with_cells(pattern.alive.moved_to(0, 0))
    # Frames are still lifes that nothing touches, or dots that vanish at once.
    later = advanced(
        sheet.with_cells(Board.painted(sheet.alive, HISTORY, START)), generations, options, budget.progress
    )
    cells, steady = sheet.cells, later.board.cells_in(START)
    islands = cluster_labels(cells, reach=1)
    changes = ~among(cells, steady.cells())
    cells = cells[(np.bincount(islands, changes) > 0)[islands] & (np.bincount(islands) > 2)[islands]]
    rest = sheet.with_cells(QuadTree.from_cells(cells))
    regions = regions_of(cells, touched_by(rest, generations, budget.without_deadline(), options))
    return [pattern.with_cells(QuadTree.from_cells(region).shifted(x, y)) for region in regions]
