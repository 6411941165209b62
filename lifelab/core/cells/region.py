"""A part of the plane of any shape, such as a selection of several objects."""

from __future__ import annotations

from dataclasses import dataclass

from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.geometry import Rect


@dataclass(frozen=True, eq=False)
class Region:
    """Some cells and their box. Two regions are equal only if they are one, so comparing them costs nothing."""

    cells: QuadTree
    box: Rect

    def contains(self, x: int, y: int) -> bool:
        return self.box.contains(x, y) and (x, y) in self.cells

    def shifted(self, dx: int, dy: int) -> Region:
        return Region(self.cells.shifted(dx, dy), self.box.shifted(dx, dy))


Area = Rect | Region


def area_of(cells: QuadTree) -> Area | None:
    """A plain rectangle if the cells fill one."""
    box = cells.bounds
    return box if not box or cells.population == box.area else Region(cells, box)


def cells_of(area: Area | None) -> QuadTree:
    if isinstance(area, Region):
        return area.cells
    return QuadTree.filled(area) if area else QuadTree()
