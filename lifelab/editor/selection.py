"""A selection whose cells float over the board while they are moved, turned or advanced."""

from lifelab.core import Board, Orientation, Pattern, PatternError, Rect
from lifelab.editor.edits import onto_grid
from lifelab.editor.strokes import turned_area, turned_in_place
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced


class FloatingSelection:
    """Remembers what lies under the selected cells, so that passing over it does no harm.

    Only the simulation's thread may change it. Any other change to the board drops the cells where they are.
    """

    def __init__(self, area: Rect) -> None:
        self.area = area
        # The board as it was last left, what lies under the selection, and the selected cells.
        self._last: tuple[Board, Board, Board] | None = None

    def split(self, pattern: Pattern) -> tuple[Board, Board]:
        """The board without the selected cells, and those cells."""
        if self._last and self._last[0] == pattern.board:
            return self._last[1:]
        return pattern.board.outside(self.area), pattern.board.inside(self.area)

    def _laid(self, pattern: Pattern, under: Board, part: Board, area: Rect) -> Pattern:
        try:
            board = under | onto_grid(pattern, part)
        except PatternError as error:
            raise PatternError(f"the selection cannot go there: {error.cause}") from None
        self.area, self._last = area, (board, under, part)
        return pattern.with_cells(board)

    def moved(self, dx: int, dy: int, pattern: Pattern) -> Pattern:
        under, part = self.split(pattern)
        return self._laid(pattern, under, part.shifted(dx, dy), self.area.shifted(dx, dy))

    def turned(self, way: Orientation, pattern: Pattern) -> Pattern:
        under, part = self.split(pattern)
        return self._laid(pattern, under, turned_in_place(part, self.area, way), turned_area(self.area, way))

    def cleared(self, inside: bool, pattern: Pattern) -> Pattern:
        under, part = self.split(pattern)
        return pattern.with_cells(under if inside else onto_grid(pattern, part))

    def advanced(self, inside: bool, pattern: Pattern) -> Pattern:
        """Step the selected cells, or the others, as if the rest were not there. The area follows its cells."""
        if pattern.rule.alternates:
            raise PatternError("under this rule all of empty space flashes, so no part can advance alone")
        under, part = self.split(pattern)
        cells = onto_grid(pattern, part) if inside else under
        options = EngineOptions(waits_for_kernels=cells.alive.nodes.size > 10_000 or cells.alive.population > 10**6)
        later = advanced(pattern.with_cells(cells), 1, options).board
        if not inside:
            return self._laid(pattern, later, part, self.area)
        is_held = not later.bounds or self.area.overlap(later.bounds) == later.bounds
        return self._laid(pattern, under, later, self.area if is_held else later.bounds or self.area)
