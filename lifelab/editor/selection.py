"""A selection whose cells float over the board while they are moved, turned or advanced."""

from dataclasses import replace
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.reactions.rewinding import FreeMotion, contents_of
from lifelab.core import Area, Board, Grid, Orientation, Pattern, PatternError, QuadTree, Rect, Region
from lifelab.core.cells.region import area_of
from lifelab.editor.edits import onto_grid
from lifelab.editor.strokes import turned_area, turned_in_place
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import AT_ONCE, advanced

_WORK_TO_FIND_SHIPS = 1_000_000
_LONGEST_SHIP_PERIOD = 200
# Only for more nodes or cells than this is it worth waiting for the compiled engines.
_MANY_NODES = 10_000
_MANY_CELLS = 10**6


class Split(NamedTuple):
    """A board taken apart: what is not selected, and what is."""

    under: Board
    selected: Board


class FloatingSelection:
    """Remembers what lies under the selected cells, so that passing over it does no harm.

    Only the simulation's thread may change it. Any other change to the board drops the cells where they are.
    """

    def __init__(self, area: Area) -> None:
        self.area = area
        # The board as this selection last left it, and its two parts.
        self._last: tuple[Board, Split] | None = None

    def split(self, pattern: Pattern) -> Split:
        if self._last:
            board, split = self._last
            if board == pattern.board:
                return split
        return Split(pattern.board.outside(self.area), pattern.board.inside(self.area))

    def _laid(self, pattern: Pattern, under: Board, part: Board, area: Area) -> Pattern:
        try:
            board = under | onto_grid(pattern, part)
        except PatternError as error:
            raise PatternError(f"the selection cannot go there: {error.cause}") from None
        self.area = area
        self._last = board, Split(under, part)
        return pattern.with_cells(board)

    def moved(self, dx: int, dy: int, pattern: Pattern) -> Pattern:
        under, part = self.split(pattern)
        return self._laid(pattern, under, part.shifted(dx, dy), self.area.shifted(dx, dy))

    def follow(self, dx: int, dy: int) -> None:
        """Move the area after cells that another edit has moved."""
        self.area = self.area.shifted(dx, dy)
        self._last = None

    def turned(self, orientation: Orientation, pattern: Pattern) -> Pattern:
        under, part = self.split(pattern)
        old = self.area
        area: Area = turned_area(old.box, orientation)
        if isinstance(old, Region):
            area = Region(turned_in_place(Board.of(old.cells), old.box, orientation).alive, area.box)
        return self._laid(pattern, under, turned_in_place(part, old.box, orientation), area)

    def retimed(self, generations: int, pattern: Pattern) -> Pattern:
        """Move the selected ships along their lanes, and nothing else. The area follows them."""
        under, part = self.split(pattern)
        selected = Pattern(part.alive, pattern.rule.on(Grid()))
        parts, origin = contents_of(selected, Budget(_WORK_TO_FIND_SHIPS), _LONGEST_SHIP_PERIOD)
        if not (ships := [signal for signal in parts.signals if signal.is_ship]):
            raise PatternError("the selection holds no whole spaceship to move along its lane")
        motion = FreeMotion(replace(parts, signals=ships, objects=[]), origin)
        now, then = motion.at(0), motion.at(generations)
        earlier, later = (now, then) if generations > 0 else (then, now)
        if advanced(selected.with_cells(earlier), abs(generations), AT_ONCE).alive != later:
            raise PatternError("the selected ships would meet each other; run the board to see what they do")
        rest = part - now
        area: Area = Rect.around([then.bounds, self.area.box if rest.alive else None]) or self.area
        if isinstance(self.area, Region):
            area = area_of(then | (self.area.cells - now if rest.alive else QuadTree())) or area
        if not rest.alive:
            # Marks stay where they are.
            under = under | rest
            rest = Board.of(QuadTree())
        elif then & rest.alive:
            raise PatternError("a ship would lie on other selected cells")
        return self._laid(pattern, under, rest | then, area)

    def cleared(self, inside: bool, pattern: Pattern) -> Pattern:
        under, part = self.split(pattern)
        return pattern.with_cells(under if inside else onto_grid(pattern, part))

    def advanced(self, inside: bool, pattern: Pattern) -> Pattern:
        """Step the selected cells, or the others, as if the rest were not there. The area follows its cells."""
        if pattern.rule.alternates:
            raise PatternError("under this rule all of empty space flashes, so no part can advance alone")
        under, part = self.split(pattern)
        cells = onto_grid(pattern, part) if inside else under
        options = EngineOptions(
            waits_for_kernels=cells.alive.nodes.size > _MANY_NODES or cells.alive.population > _MANY_CELLS
        )
        later = advanced(pattern.with_cells(cells), 1, options).board
        if not inside:
            return self._laid(pattern, later, part, self.area)
        if isinstance(self.area, Region):
            return self._laid(pattern, under, later, area_of(self.area.cells | later.occupied) or self.area)
        if later.bounds and self.area.overlap(later.bounds) != later.bounds:
            return self._laid(pattern, under, later, later.bounds)
        return self._laid(pattern, under, later, self.area)
