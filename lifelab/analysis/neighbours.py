"""Each cell's count of live neighbours, and what the rule is about to do with it."""

from enum import IntEnum

import numpy as np

from lifelab.analysis.boundary import barren_cells
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import box_of
from lifelab.core import Bytes, Cell, Ints, Mask, Pattern, Rect, Surface
from lifelab.core.rules.hensel import BIT_OF_CELL, CENTRE


class CellChange(IntEnum):
    """What the next generation does to a cell."""

    # The low bit says that it is alive now, and the high bit that it will be.
    STAYS_DEAD = 0
    DIES = 1
    IS_BORN = 2
    SURVIVES = 3


def cell_changes(pattern: Pattern, area: Rect) -> tuple[Bytes, Bytes]:
    """Each cell's count and `CellChange`, indexed [y, x]. The area must lie on the grid."""
    cells = _window_across_seams(pattern, area.grown(1))
    # Each cell's neighbourhood, as an index into the rule's table.
    index = np.zeros((area.height, area.width), np.uint16)
    for dy in range(3):
        for dx in range(3):
            index <<= 1
            index |= cells[dy : dy + area.height, dx : dx + area.width]
    table = np.frombuffer(pattern.rule.step_table(pattern.generation), np.uint8)
    is_alive = (index & CENTRE) > 0
    will_live = table[index]
    if pattern.board.boundary:
        will_live &= ~barren_cells(pattern).window(area)
    neighbour_bits = sum(BIT_OF_CELL[cell] for cell in pattern.rule.neighbours)
    return np.bitwise_count(index & neighbour_bits), 2 * will_live + is_alive


def _window_across_seams(pattern: Pattern, area: Rect) -> Bytes:
    """The live cells of an area. Beyond a joined edge they are those of the other side."""
    grid = pattern.rule.grid
    cells = pattern.alive.window(area)
    if grid.surface is Surface.PLANE:
        return cells
    # The grid counts its cells from its own corner.
    limits = grid.limits(area)
    local = area.shifted(-limits.x, -limits.y)
    y, x = np.mgrid[local.y : local.bottom, local.x : local.right]
    is_outside = grid.is_outside(x, y)
    if is_outside.any():
        wrapped = np.stack(grid.wrap(x[is_outside], y[is_outside]), axis=1)
        cells[is_outside] = _are_alive(pattern, wrapped, (limits.x, limits.y))
    return cells


def _are_alive(pattern: Pattern, cells: Ints, origin: Cell) -> Mask:
    """The cells are counted from `origin`. They lie along a few edges, so each straight run is looked up at once."""
    alive = np.zeros(len(cells), bool)
    for indices in members(cluster_labels(cells)):
        box = box_of(cells[indices])
        x, y = cells[indices].T
        alive[indices] = pattern.alive.window(box.shifted(*origin))[y - box.y, x - box.x]
    return alive
