"""The cells that a stroke of the mouse covers, and their mirror images."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.geometry import Rect

Cell = tuple[int, int]

# For each symmetry, its moves as (swaps x and y, sign of x, sign of y).
SYMMETRIES = {
    "None": ((False, 1, 1),),
    "Mirror left and right": ((False, 1, 1), (False, -1, 1)),
    "Mirror top and bottom": ((False, 1, 1), (False, 1, -1)),
    "Both mirrors": ((False, 1, 1), (False, -1, 1), (False, 1, -1), (False, -1, -1)),
    "Half turn": ((False, 1, 1), (False, -1, -1)),
    "Quarter turns": ((False, 1, 1), (True, -1, 1), (False, -1, -1), (True, 1, -1)),
    "Eightfold": tuple((swaps, x, y) for swaps in (False, True) for x in (1, -1) for y in (1, -1)),
}


@dataclass(frozen=True)
class Symmetry:
    """About the point (x / 2, y / 2), where whole values are the middles of cells."""

    name: str = "None"
    x: int = 0
    y: int = 0

    @classmethod
    def about(cls, name: str, area: Rect) -> Symmetry:
        x, y = 2 * area.x + area.width - 1, 2 * area.y + area.height - 1
        # A quarter turn about the middle of an edge would land between cells.
        return cls(name, x, y - (x + y) % 2 if any(swaps for swaps, _, _ in SYMMETRIES[name]) else y)

    @property
    def moves(self) -> tuple[tuple[bool, int, int], ...]:
        return SYMMETRIES[self.name]

    def images(self, cells: Iterable[Cell]) -> set[Cell]:
        return {
            ((self.x + x_sign * (dy if swaps else dx)) // 2, (self.y + y_sign * (dx if swaps else dy)) // 2)
            for dx, dy in ((2 * x - self.x, 2 * y - self.y) for x, y in cells)
            for swaps, x_sign, y_sign in self.moves
        }


def line(start: Cell, end: Cell) -> list[Cell]:
    """The cells from one to the other, both included, each touching the next."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    points = (
        (start[0] + (2 * dx * i + steps) // (2 * steps), start[1] + (2 * dy * i + steps) // (2 * steps))
        for i in range(steps + 1)
    )
    return list(dict.fromkeys(points))


def turned_in_place(tree: QuadTree, area: Rect, turn: str) -> tuple[QuadTree, Rect]:
    """The cells of `area` flipped (`x`, `y`) or rotated (`>` clockwise, `<`) about its middle, and the new area."""
    local = tree.shifted(-area.x, -area.y)
    if turn in "<>":
        local = local.transposed()
        area = turned_area(area, turn)
    if turn in "x>":
        local = local.flipped_x().shifted(area.width - 1, 0)
    else:
        local = local.flipped_y().shifted(0, area.height - 1)
    return local.shifted(area.x, area.y), area


def turned_area(area: Rect, turn: str) -> Rect:
    if turn in "xy":
        return area
    # Rounding towards zero brings the area back exactly after two turns.
    excess = area.width - area.height
    shift = abs(excess) // 2 * (1 if excess > 0 else -1)
    return Rect(area.x + shift, area.y - shift, area.height, area.width)
