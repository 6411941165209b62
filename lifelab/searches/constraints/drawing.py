"""What a board asks of a search: which cells must be alive, which dead, and which are free."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lifelab.analysis.objects.clusters import REACH
from lifelab.core import Cell, Grid, Mask, Pattern, PatternError, QuadTree, Rect, Rule, Surface
from lifelab.core.cells.board import ENVELOPE, MARKED_ALIVE, MARKED_DEAD
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.constraints.terrain import Terrain

# A search's cells times its generations. Each takes about 15 kB in the solver.
MAX_VOLUME = 40_000
NO_LIVE_CELLS = "there are no live cells to start from; draw some, or select them"
TRAIL_IGNORED = "; the envelope is the reaction's own trail, so it sets no bounds"


def check_rule(rule: Rule) -> None:
    if not rule.takes_marks or rule.has_b0:
        raise PatternError(f"the searches are for two-state rules like Life's, without B0; not for {rule.name or rule}")


def check_board(pattern: Pattern) -> None:
    check_rule(pattern.rule)
    if pattern.photo:
        raise PatternError("the searches are for patterns, not pictures; turn it into a pattern first")


def check_volume(width: int, height: int, generations: int = 1) -> None:
    if width * height * generations > MAX_VOLUME:
        size = f"{width:,} × {height:,} cells"
        if generations > 1:
            size += f" over {generations:,} generations"
        raise PatternError(f"the task, {size}, is past the limit of {MAX_VOLUME:,} cells in all; select a part")


def _cells_in(pattern: Pattern, state: int) -> QuadTree:
    return pattern.board.cells_in(state) if pattern.board.has_marks else QuadTree()


def envelope_of(pattern: Pattern) -> QuadTree:
    return _cells_in(pattern, ENVELOPE)


def marked_cells_of(pattern: Pattern) -> QuadTree:
    """The live cells that are marked."""
    return _cells_in(pattern, MARKED_ALIVE)


def runs_into_its_envelope(pattern: Pattern) -> bool:
    """Whether all its next births lie in its envelope, as when that is the trail of an earlier run."""
    if not (envelope := envelope_of(pattern)):
        return False
    births = Terrain.of(pattern).after(pattern.alive, 1) - pattern.alive
    return bool(births) and not births - envelope - pattern.board.cells_in(MARKED_DEAD)


@dataclass(frozen=True, eq=False)
class Drawing:
    """The cells of a patch, as arrays. All that is neither `alive` nor `free` is dead, and so is all round it."""

    terrain: Terrain
    patch: Patch
    alive: Mask
    free: Mask
    # The live cells that are marked.
    kept: Mask
    # The dead cells that are marked.
    barred: Mask
    # The live cells round the selection.
    avoid: QuadTree
    # Phrases that say which cells are free.
    limits: tuple[str, ...]
    # Phrases that say what would hold however many were free.
    conditions: tuple[str, ...]

    @classmethod
    def of(
        cls, pattern: Pattern, margin: int, avoid: QuadTree | None = None, box: Rect | None = None, generations: int = 1
    ) -> Drawing:
        """Envelope cells are free; if there are none, a margin round `box` is. Free cells keep clear of `avoid`."""
        check_board(pattern)
        if margin < 0:
            raise PatternError(f"a margin is 0 or more, not {margin}")
        box = box or pattern.bounds
        if not box:
            raise PatternError(NO_LIVE_CELLS)
        if envelope_of(pattern):
            return cls.in_box(pattern, box, avoid, generations)
        drawing = cls.over(patch_round(box, margin, pattern.rule.grid, generations), pattern, avoid)
        return replace(drawing, limits=(f"within a margin of {margin:,}", *drawing.limits))

    @classmethod
    def in_box(cls, pattern: Pattern, box: Rect, avoid: QuadTree | None, generations: int) -> Drawing:
        """The drawing of a box, widened to hold any envelope. If there is one, no other cell is free."""
        check_board(pattern)
        painted = envelope_of(pattern)
        patch = patch_round(box.union(painted.bounds or box), 0, pattern.rule.grid, generations)
        return cls.over(patch, pattern, avoid, painted)

    @classmethod
    def over(cls, patch: Patch, pattern: Pattern, avoid: QuadTree | None, painted: QuadTree | None = None) -> Drawing:
        """The drawing of just those cells. If any are `painted` free, no other is."""
        terrain = Terrain.of(pattern)
        avoid = avoid or QuadTree()
        alive = patch.is_in(pattern.alive)
        kept = patch.is_in(marked_cells_of(pattern))
        barred = patch.is_in(_cells_in(pattern, MARKED_DEAD))
        free = ~alive & ~barred & ~patch.is_in(terrain.boundary)
        limits: tuple[str, ...] = ()
        if painted:
            free &= patch.is_in(painted)
            limits += ("using only its own cells and those painted free",)
        if avoid:
            free &= ~patch.is_near(avoid, REACH)
            limits += ("clear of what lies round the selection",)
        conditions = terrain.conditions
        if barred.any():
            conditions += ("without the cells that are marked dead",)
        return cls(terrain, patch, alive, free, kept, barred, avoid, limits, conditions)

    @property
    def bounds(self) -> str:
        """All that a proof about the drawing takes for granted, in words."""
        return ", ".join(self.limits + self.conditions)

    def is_crowded(self, cells: Patch) -> Mask:
        """Which of those cells, other than the drawing's live ones, are too near to what it must avoid."""
        return cells.is_near(self.avoid, REACH) & ~cells.is_in(self.patch.where(self.alive))

    def pattern(self, cells: Mask) -> Pattern:
        return self.terrain.pattern(self.patch.where(cells).tree)

    def places(self, cells: Mask) -> tuple[Cell, ...]:
        return tuple((x, y) for x, y in self.patch.where(cells).tree.cells().tolist())


def patch_round(box: Rect, margin: int, grid: Grid, generations: int = 1) -> Patch:
    """The cells of the grid in and round a box. Too many are refused before any is listed."""
    if not (core := grid.limits(box).overlap(box)):
        raise PatternError(f"the box lies outside the grid, {grid.describe()}")
    _, _, width, height = core.grown(margin)
    # The grid cuts a margin short, except across a twisted or shifted join, where it comes back elsewhere.
    if grid.surface is Surface.PLANE or grid.is_plain_torus or width * height > grid.width * grid.height:
        width = min(width, grid.width or width)
        height = min(height, grid.height or height)
    check_volume(width, height, generations)
    return Patch.of(QuadTree.filled(core), grid).grown(margin)
