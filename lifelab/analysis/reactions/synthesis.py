"""Whether some gliders are a synthesis, and telling apart several that lie side by side."""

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.signals import GLIDER
from lifelab.analysis.reactions.parts import Parts
from lifelab.analysis.reactions.rewinding import Motion, last_meeting
from lifelab.core import Board, Pattern, QuadTree
from lifelab.core.cells.board import START
from lifelab.core.cells.marks import HISTORY
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

MAX_SIDE, _MOST_CELLS_TOUCHED = 1 << 20, 2_000_000


def are_gliders_from_afar(start: Pattern, parts: Parts, budget: Budget, options: EngineOptions) -> bool:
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

    def marks_after(start: Board) -> Board:
        return advanced(sheet.with_cells(start), generations, options, budget.progress).board

    # Frames are still lifes that nothing touches, or dots that vanish at once.
    cells, steady = sheet.cells, marks_after(Board.painted(sheet.alive, HISTORY, START)).cells_in(START)
    islands = cluster_labels(cells, reach=1)
    changes = np.isin(cells @ (1, MAX_SIDE), steady.cells() @ (1, MAX_SIDE), invert=True)
    cells = cells[(np.bincount(islands, changes) > 0)[islands] & (np.bincount(islands) > 2)[islands]]
    touched = marks_after(Board.painted(QuadTree.from_cells(cells), HISTORY)).occupied
    if not len(cells) or touched.population > _MOST_CELLS_TOUCHED:
        return []
    labels = cluster_labels(np.concatenate([cells, touched.cells()]))[: len(cells)]
    return [pattern.with_cells(QuadTree.from_cells(cells[indices]).shifted(x, y)) for indices in members(labels)]
