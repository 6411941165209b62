"""Gliders as arrays of numbers.

A glider is a row of five: the x and y of its heading, the x and y of its middle at the age of 0, and its age.
A *fleet* has a row for each of its gliders. This module loads no kernels, so that a stored recipe comes at once.
"""

from itertools import product

import numpy as np

from lifelab.core import Cell, Ints, Orientation
from lifelab.core.arrays import NEIGHBOURHOOD
from lifelab.engines.kernels.steps.layout import (
    AGE,
    GLIDER_CELLS,
    GLIDER_COLUMNS,
    GLIDER_PERIOD,
    GLIDER_PHASES,
    HEADING_X,
    HEADING_Y,
    X,
    Y,
)

HEADING = slice(HEADING_X, HEADING_Y + 1)
MIDDLE = slice(X, Y + 1)
NAMED_HEADINGS = {"SE": (1, 1), "SW": (-1, 1), "NW": (-1, -1), "NE": (1, -1)}
HEADINGS = np.array(list(NAMED_HEADINGS.values()))
NO_GLIDERS: Ints = np.zeros((0, GLIDER_COLUMNS), np.int64)


def glider_cells(gliders: Ints, generation: int | Ints = 0) -> Ints:
    """The cells of each glider, indexed [..., cell, x or y]."""
    periods, phase = np.divmod(gliders[..., AGE] + generation, GLIDER_PERIOD)
    from_middle = GLIDER_PHASES[phase] + periods[..., None, None]
    cells: Ints = gliders[..., None, MIDDLE] + gliders[..., None, HEADING] * from_middle
    return cells


def fleet_cells(fleets: Ints) -> Ints:
    """The cells of each fleet, indexed [fleet, cell, x or y]."""
    count, size, _ = fleets.shape
    return glider_cells(fleets).reshape(count, size * GLIDER_CELLS, 2)


def later(fleets: Ints, generations: int | Ints) -> Ints:
    """The fleets that many generations on. Each may have its own number."""
    return moved(fleets, generations=np.reshape(generations, (-1, 1)))


def moved(gliders: Ints, shift: Cell | Ints = (0, 0), generations: int | Ints = 0) -> Ints:
    """The gliders in another place, and that many generations on."""
    changed = gliders.copy()
    changed[..., MIDDLE] += shift
    changed[..., AGE] += generations
    return changed


def oriented(gliders: Ints, orientation: Orientation) -> Ints:
    """The gliders, turned or mirrored about the cell (0, 0)."""
    turned = gliders.copy()
    if orientation.transposes:
        # A glider's image in its own diagonal is the glider two generations on, a cell to one side.
        turned[..., X] -= turned[..., HEADING_X]
        turned[..., AGE] += GLIDER_PERIOD // 2
    turned[..., HEADING] = orientation.of_cells(turned[..., HEADING])
    turned[..., MIDDLE] = orientation.of_cells(turned[..., MIDDLE])
    return turned


def split_off_gliders(cells: Ints) -> tuple[Ints, Ints]:
    """The gliders among some cells, which touch no others, and the cells that are left."""
    rest = {(x, y) for x, y in cells.tolist()}
    kinds = np.array([(*heading, 0, 0, age) for heading in HEADINGS for age in range(GLIDER_PERIOD)])
    shapes = list(zip(kinds, glider_cells(kinds).tolist(), strict=True))
    steps = NEIGHBOURHOOD.tolist()
    gliders = []
    for (x, y), (kind, shape) in product(sorted(rest), shapes):
        middle_x, middle_y = x - shape[0][0], y - shape[0][1]
        own = {(middle_x + dx, middle_y + dy) for dx, dy in shape}
        if own <= rest and own == rest & {(own_x + dx, own_y + dy) for own_x, own_y in own for dx, dy in steps}:
            gliders.append(moved(kind, (middle_x, middle_y)))
            rest -= own
    return np.array(gliders, np.int64).reshape(-1, GLIDER_COLUMNS), np.array(sorted(rest), np.int64).reshape(-1, 2)
