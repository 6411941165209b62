"""What a board asks of a search: which cells must be alive, which dead, and which are free."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from lifelab.core import Bytes, Cell, Mask, Pattern, PatternError, QuadTree, Rect, Rule
from lifelab.core.cells.board import BOUNDARY, ENVELOPE, MARKED_ALIVE, MARKED_DEAD
from lifelab.engines.stepping import AT_ONCE, advanced

# A search's cells times its generations. Each takes about 15 kB in the solver.
MAX_VOLUME = 40_000
NO_LIVE_CELLS = "there are no live cells to start from; draw some, or select them"
TRAIL_IGNORED = "; the envelope is the reaction's own trail, so it sets no bounds"


def check_rule(rule: Rule) -> None:
    if not rule.takes_marks or rule.has_b0:
        raise PatternError(f"the searches are for two-state rules like Life's, without B0; not for {rule.name or rule}")


def check_volume(width: int, height: int, generations: int = 1) -> None:
    if width * height * generations > MAX_VOLUME:
        size = f"{width:,} × {height:,} cells" + (f" over {generations:,} generations" if generations > 1 else "")
        raise PatternError(f"the task, {size}, is past the limit of {MAX_VOLUME:,} cells in all; select a part")


def table_from_the_right(rule: Rule) -> Bytes:
    """The step table for kernels that have the cells of a row from the right."""
    return np.frombuffer(rule.step_table(0), np.uint8).reshape((2,) * 9).transpose(2, 1, 0, 5, 4, 3, 8, 7, 6).ravel()


def grown(cells: Mask, times: int = 1) -> Mask:
    return ndimage.maximum_filter(cells, 2 * times + 1, mode="constant")


def envelope_of(pattern: Pattern) -> QuadTree:
    return pattern.board.cells_in(ENVELOPE) if pattern.board.has_marks else QuadTree()


def runs_into_its_envelope(pattern: Pattern) -> bool:
    """Whether all its next births lie in its envelope, as when that is the trail of an earlier run."""
    if not (envelope := envelope_of(pattern)):
        return False
    births = advanced(pattern.plain, 1, AT_ONCE).alive - pattern.alive
    return bool(births) and not births - envelope - pattern.board.cells_in(MARKED_DEAD)


@dataclass(frozen=True, eq=False)
class Drawing:
    """The cells of an area, as arrays. All that is neither `alive` nor `free` is dead, and so is all round the area."""

    area: Rect
    rule: Rule
    alive: Mask
    free: Mask
    # The live cells that are marked, and the dead ones.
    kept: Mask
    barred: Mask
    # How far the free cells reach, in words.
    bounds: str

    @classmethod
    def of(
        cls, pattern: Pattern, margin: int, avoid: QuadTree | None = None, box: Rect | None = None, generations: int = 1
    ) -> Drawing:
        """Envelope cells are free; if there are none, a margin round `box` is. Free cells keep clear of `avoid`."""
        board, grid = pattern.board, pattern.rule.grid
        check_rule(pattern.rule)
        if pattern.photo:
            raise PatternError("the searches are for patterns, not pictures; turn it into a pattern first")
        if margin < 0:
            raise PatternError(f"a margin is 0 or more, not {margin}")
        if not (box := box or pattern.bounds):
            raise PatternError(NO_LIVE_CELLS)
        painted = envelope_of(pattern)
        area = box.union(painted.bounds) if painted.bounds else box.grown(margin)
        if grid.is_bounded:
            # Away from its edges, a bounded board is like the open plane.
            inner = grid.limits(area.grown(1)).grown(-1)
            if inner.overlap(box) != box:
                raise PatternError(
                    "the pattern touches the edge of its board; move it inward, or make the board endless"
                )
            area = inner.overlap(area) or box
        check_volume(area.width, area.height, generations)

        def cells_in(*states: int) -> Mask:
            trees = [board.cells_in(state) for state in states if board.has_marks]
            return np.any([np.zeros(area[:1:-1], bool), *(tree.window(area) for tree in trees)], axis=0)

        alive, barred = pattern.alive.window(area).astype(bool), cells_in(MARKED_DEAD, BOUNDARY)
        if avoid:
            barred |= grown(avoid.window(area.grown(2)).astype(bool), 2)[2:-2, 2:-2] & ~alive
        free = (cells_in(ENVELOPE) if painted else ~alive) & ~barred
        bounds = "among the cells painted free" if painted else f"within a margin of {margin:,}"
        return cls(area, pattern.rule, alive, free, cells_in(MARKED_ALIVE), barred, bounds)

    @property
    def table(self) -> bytes:
        return self.rule.step_table(0)

    def pattern(self, cells: Mask) -> Pattern:
        return Pattern(QuadTree.from_array(cells.astype(np.uint8), *self.area[:2]), self.rule)

    def places(self, cells: Mask) -> tuple[Cell, ...]:
        return tuple((self.area.x + x, self.area.y + y) for y, x in np.argwhere(cells).tolist())
