"""Welding the catalysts of a set that would work but for their clash."""

from lifelab.core import Ints, Pattern, PatternError, Progress, QuadTree
from lifelab.searches.catalysts.options import HOLD_GENERATIONS
from lifelab.searches.catalysts.results.checks import Candidate
from lifelab.searches.catalysts.shapes import ShapeCells
from lifelab.searches.catalysts.window import CatalystWindow
from lifelab.searches.stators.catalysts import reaction_as_if_welded, weld_catalysts

# By this long after the last recovery, a reaction that is merely eaten has died.
_DYING_GENERATIONS = 20


class Welder:
    """`own_still_cells` are those of the pattern, counted from the window's corner."""

    def __init__(self, window: CatalystWindow, shape_cells: ShapeCells, own_still_cells: Ints) -> None:
        self._window = window
        self._shape_cells = shape_cells
        self._own = QuadTree.from_cells(own_still_cells).shifted(*window.corner)
        self._others = window.alive - self._own

    def reaction(self, candidate: Candidate) -> tuple[Pattern, list[QuadTree]]:
        """All the still lifes, with the board's marks; and each generation that a weld of them has to keep."""
        catalysts = self._shape_cells.tree_of(candidate.placements).shifted(*self._window.corner)
        still_lifes = self._window.marked(self._own | catalysts)
        recovered = max(candidate.recovered)
        # An active output is for the next conduit to take away, and would run wild here.
        appears_at = candidate.output_at or candidate.seen_at
        generations = max(recovered + HOLD_GENERATIONS, appears_at) if appears_at else recovered + _DYING_GENERATIONS
        return still_lifes, reaction_as_if_welded(still_lifes, self._others, generations)

    def welded(self, still_lifes: Pattern, reaction: list[QuadTree], progress: Progress) -> Ints | None:
        """The still cells after the weld, counted from the window's corner; None if there is no weld."""
        left, top = self._window.corner
        try:
            weld = weld_catalysts(still_lifes, reaction, progress, self._window.surroundings)
        except PatternError:
            # The reaction is past the size that the solver takes.
            return None
        return weld.shifted(-left, -top).cells() if weld else None
