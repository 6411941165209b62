"""Whether a rule's gliders are sure to escape once they lead. `kernels.soups.gliders` relies on that."""

from itertools import product

import numpy as np

from lifelab.analysis.objects.signals import GLIDER, common_kinds
from lifelab.core import ORIENTATIONS, Ints, Rule


def _keeps_speed_limit(table: bytes) -> bool:
    """Whether cells that all have x + y <= 0 still all have x + y <= 1 two generations on, in an isotropic rule."""

    def lives(cells: set[tuple[int, int]], x: int, y: int) -> int:
        neighbourhood = 0
        for dy, dx in product((-1, 0, 1), repeat=2):
            neighbourhood = 2 * neighbourhood + ((x + dx, y + dy) in cells)
        return table[neighbourhood]

    # Only these can reach the cell (0, 0) in two generations from that far behind it.
    behind = [(x, y) for x, y in product(range(-2, 1), repeat=2) if x + y <= -2]
    for chosen in product((False, True), repeat=len(behind)):
        cells = {cell for cell, is_alive in zip(behind, chosen, strict=True) if is_alive}
        if lives({(x, y) for x, y in product(range(-1, 2), repeat=2) if lives(cells, x, y)}, 0, 0):
            return False
    return True


def glider_headings(rule: Rule) -> Ints:
    """For each 3×3 square, by its bits in reading order: the heading of the glider that it is, or -1."""
    headings = np.full(512, -1, np.int64)
    cycle = next((kind.cycle for kind in common_kinds(rule) if kind.name == GLIDER), None)
    if cycle and _keeps_speed_limit(rule.step_table(0)):
        for orientation, phase in product(ORIENTATIONS, cycle.phases):
            dx, dy = orientation.of_cell(*cycle.displacement)
            cells = orientation.of_cells(phase)
            x, y = (cells - cells.min(axis=0)).T
            # A heading's bit 0 says that it goes west, and bit 1 that it goes north.
            headings[(1 << (3 * y + x)).sum()] = (dx < 0) + 2 * (dy < 0)
    return headings
