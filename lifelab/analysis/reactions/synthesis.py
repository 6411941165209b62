"""Whether some gliders are a synthesis, and telling apart several that lie side by side."""

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import run_for
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.regions import regions_of, touched_by
from lifelab.analysis.objects.signals import GLIDER, Signal, generations_to_cross
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.rewinding import FreeMotion, last_meeting
from lifelab.core import Board, Ints, Pattern, QuadTree, Rect
from lifelab.core.cells.board import START
from lifelab.core.cells.marks import HISTORY
from lifelab.engines.protocol import EngineOptions

# The longest side of a sheet of recipes that is taken apart, in cells.
MAX_SIDE = 1 << 20
# An island with fewer cells is a dot of a frame or of lettering, and vanishes at once.
_MIN_ISLAND_CELLS = 3
_WORK_PER_SHIP_SOUGHT = 400


def are_gliders_from_afar(start: Pattern, contents: Contents, budget: Budget, options: EngineOptions) -> bool:
    """Whether the signals of a pattern at (0, 0) are gliders that could have come from any distance."""
    if contents.ghosts or any(signal.kind.name != GLIDER for signal in contents.signals):
        return False
    motion = FreeMotion(contents)
    return not last_meeting(
        lambda time: start.with_cells(motion.at(time)),
        generations_to_cross(start.bounds),
        lambda board, time: run_for(board, time, budget, options),
    )


def any_flies_on(start: Pattern, ships: list[Signal], generation: int, budget: Budget, options: EngineOptions) -> bool:
    """Whether, at a generation, any of a pattern's ships is just where it would be if it had met nothing."""
    board = run_for(start, generation, budget, options).alive
    budget.spend(_WORK_PER_SHIP_SOUGHT * len(ships))
    return any(not QuadTree.from_cells(ship.cells(generation)) - board for ship in ships)


def separate_parts(pattern: Pattern, generations: int, budget: Budget, options: EngineOptions) -> list[Pattern]:
    """The parts of a sheet of recipes that keep apart for so long, less its frames and lettering."""
    bounds = pattern.bounds or Rect(0, 0, 0, 0)
    sheet = pattern.with_cells(pattern.alive.moved_to(0, 0))
    cells = _without_frames(sheet, generations, budget, options)
    touched = touched_by(sheet.with_cells(QuadTree.from_cells(cells)), generations, budget, options)
    regions = regions_of(cells, touched)
    return [pattern.with_cells(QuadTree.from_cells(region).shifted(bounds.x, bounds.y)) for region in regions]


def _without_frames(sheet: Pattern, generations: int, budget: Budget, options: EngineOptions) -> Ints:
    """The cells of a sheet, less the still lifes that nothing touches in so long, and the dots that vanish at once."""
    # A cell keeps this mark for as long as it stays alive.
    marked = sheet.with_cells(Board.painted(sheet.alive, HISTORY, START))
    steady = run_for(marked, generations, budget, options).board.cells_in(START)
    cells = sheet.cells
    islands = cluster_labels(cells, reach=1)
    has_changed = np.bincount(islands, ~among(cells, steady.cells())) > 0
    is_large = np.bincount(islands) >= _MIN_ISLAND_CELLS
    return cells[(has_changed & is_large)[islands]]
