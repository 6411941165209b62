"""Each cell's count of live neighbours, and what the rule is about to do with it."""

from enum import IntEnum

import numpy as np

from lifelab.analysis.boundary import barren_cells
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import box_of
from lifelab.core import Bytes, Ints, Mask, Pattern, Rect, Surface
from lifelab.core.rules.hensel import BIT_OF_CELL, CENTRE


class CellChange(IntEnum):
    """What the next generation does to a cell."""

    STAYS_DEAD, DIES, IS_BORN, SURVIVES = range(4)


def cell_changes(pattern: Pattern, area: Rect) -> tuple[Bytes, Bytes]:
    """The counts and the fates, indexed [y, x]. The area must lie on the grid."""
    grid, around = pattern.rule.grid, area.grown(1)
    cells = pattern.alive.window(around)
    if grid.surface is not Surface.PLANE:
        left, top = grid.limits(around)[:2]
        v, u = np.indices(cells.shape) + np.array([around.y - top, around.x - left])[:, None, None]
        outside = grid.is_outside(u, v)
        if outside.any():
            cells[outside] = _alive_at(pattern, *grid.wrap(u[outside], v[outside]), left, top)
    index = np.zeros((area.height, area.width), np.uint16)
    for dy in range(3):
        for dx in range(3):
            index = index << 1 | cells[dy : dy + area.height, dx : dx + area.width]
    table = np.frombuffer(pattern.rule.step_table(pattern.generation), np.uint8)
    is_alive, lives = index & CENTRE > 0, table[index]
    if pattern.board.boundary:
        lives &= ~barren_cells(pattern).window(area)
    counted = sum(BIT_OF_CELL[cell] for cell in pattern.rule.neighbours)
    return np.bitwise_count(index & counted), 2 * lives + is_alive


def _alive_at(pattern: Pattern, u: Ints, v: Ints, left: int, top: int) -> Mask:
    """The cells lie along a few edges, so each straight run of them is looked up at once."""
    alive = np.zeros(len(u), bool)
    for indices in members(cluster_labels(np.stack([u, v], axis=1))):
        box = box_of(np.stack([u[indices], v[indices]], axis=1))
        alive[indices] = pattern.alive.window(box.shifted(left, top))[v[indices] - box.y, u[indices] - box.x]
    return alive
