"""Welding catalysts that clash, for the searches that place them. Work alone bounds it, never the clock."""

from collections.abc import Sequence

from lifelab.core import Pattern, Progress, QuadTree
from lifelab.searches.constraints.drawing import Drawing
from lifelab.searches.constraints.terrain import Terrain
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.minimising import soon_smallest
from lifelab.searches.stators.holding import HoldingArena
from lifelab.searches.stators.runs import Run
from lifelab.searches.stators.steady_cells import SteadyCells
from lifelab.searches.stators.welding import round_the_clash

# How far from the still lifes that clash a weld may put cells.
_MARGIN_CELLS = 4
# The solver's dead ends for one weld, which are about a fifth of a second's.
_MAX_DEAD_ENDS = 5000
# An arena steps no cell this near to its edge rightly.
_RIM_CELLS = 3


def reaction_as_if_welded(still_lifes: Pattern, active: QuadTree, generations: int) -> list[QuadTree]:
    """The live cells of generations 0 to `generations` on the open plane, if the cells of any clash are held.

    `active` is the other cells of generation 0.
    """
    start = still_lifes.alive | active
    if not (box := start.bounds):
        return [start] * (generations + 1)
    held = Terrain.of(still_lifes).after(still_lifes.alive, 1) ^ still_lifes.alive
    area = box.shifted(-box.x, -box.y).grown(generations + _RIM_CELLS)
    arena = HoldingArena(area, still_lifes.rule, held.inside(box.grown(1)).shifted(-box.x, -box.y).cells())
    bits = arena.bits_of(start.moved_to(0, 0).cells())
    boards = [start]
    for _ in range(generations):
        bits = arena.step(bits)
        boards.append(QuadTree.from_cells(arena.cells_of(bits)).shifted(box.x, box.y))
    return boards


def weld_catalysts(
    still_lifes: Pattern, reaction: Sequence[QuadTree], progress: Progress, avoid: QuadTree | None = None
) -> QuadTree | None:
    """One still life in place of those that overlap or touch; None if none is soon found. The engine has confirmed it.

    `still_lifes` has the cells of them all, with the rule and any marks. `reaction` is the live cells of each
    generation as they should be, the still lifes among them; `reaction_as_if_welded` can make that. Each cell that
    changes in it does just the same in the weld. Only the still lifes that clash are altered, and new cells keep clear
    of `avoid`.
    """
    deadline = Deadline(progress=progress)
    drawing = Drawing.of(still_lifes, _MARGIN_CELLS, avoid)
    runs = [Run.through([still_lifes.alive] * 2), Run.through(reaction)]
    steady = SteadyCells(drawing, runs, deadline)
    free = steady.replaceable & round_the_clash(drawing, steady.clashing(deadline), _MARGIN_CELLS)
    formula, cells = steady.formula(free, deadline)
    alive = soon_smallest(formula, cells, _MAX_DEAD_ENDS, deadline)
    if alive is None:
        return None
    change = steady.change_to(alive)
    # The reaction itself may break the rule, too far from the still lifes for the formula to see.
    return still_lifes.alive ^ change if steady.bears_the_runs(change, progress) else None
