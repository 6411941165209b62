"""The gliders of a step as numbers. A fleet has a row for each glider, with the columns of `kernels.steps.layout`.

This module loads no kernels, so that a stored recipe comes at once.
"""

from itertools import product

import numpy as np

from lifelab.core import Cell, Ints, Orientation
from lifelab.engines.kernels.steps.layout import AGE, GLIDER_COLUMNS, GLIDER_PERIOD, GLIDER_PHASES, HEADING_Y, X, Y

HEADING = slice(0, 2)
MIDDLE = slice(X, Y + 1)
HEADINGS = {"NE": (1, -1), "SE": (1, 1), "SW": (-1, 1), "NW": (-1, -1)}
_HEADING_NAMES = {heading: name for name, heading in HEADINGS.items()}
_NEIGHBOURHOOD = tuple(product((-1, 0, 1), repeat=2))


def glider_cells(fleet: Ints, generation: int | Ints = 0) -> Ints:
    """The cells of each glider, indexed [..., glider, cell, x or y]."""
    laps, phase = np.divmod(fleet[..., AGE] + generation, GLIDER_PERIOD)
    from_middle = GLIDER_PHASES[phase] + laps[..., None, None]
    cells: Ints = fleet[..., None, MIDDLE] + fleet[..., None, HEADING] * from_middle
    return cells


def moved(fleet: Ints, shift: Cell | Ints = (0, 0), generations: int = 0) -> Ints:
    """The fleet in another place, and that many generations on."""
    changed = fleet.copy()
    changed[..., MIDDLE] += shift
    changed[..., AGE] += generations
    return changed


def oriented(fleet: Ints, orientation: Orientation) -> Ints:
    """The fleet, turned or mirrored about the cell (0, 0)."""
    turned = fleet.copy()
    if orientation.transposes:
        # A glider's image in its own diagonal is the glider two generations on, a cell to one side.
        turned[..., X] -= turned[..., HEADING][..., 0]
        turned[..., AGE] += GLIDER_PERIOD // 2
    turned[..., HEADING] = orientation.of_cells(turned[..., HEADING])
    turned[..., MIDDLE] = orientation.of_cells(turned[..., MIDDLE])
    return turned


def fleet_as_text(fleet: Ints) -> str:
    """Each glider as its heading, and the x and age that it has with its middle at y = 0: `SE3,-40 NW7,-38`."""
    words = []
    for glider in fleet.tolist():
        heading_x, heading_y = glider[HEADING]
        laps = glider[Y] * glider[HEADING_Y]
        name = _HEADING_NAMES[heading_x, heading_y]
        words.append(f"{name}{glider[X] - heading_x * laps},{glider[AGE] + GLIDER_PERIOD * laps}")
    return " ".join(words)


def fleet_from_text(text: str) -> Ints:
    gliders = []
    for word in text.split():
        x, age = word[2:].split(",")
        gliders.append((*HEADINGS[word[:2]], int(x), 0, int(age)))
    return np.array(gliders)


def split_off_gliders(cells: Ints) -> tuple[Ints, Ints]:
    """The gliders among some cells, which touch no others, and the cells that are left."""
    rest = {(x, y) for x, y in cells.tolist()}
    kinds = np.array([(*heading, 0, 0, age) for heading in HEADINGS.values() for age in range(GLIDER_PERIOD)])
    shapes = list(zip(kinds, glider_cells(kinds).tolist(), strict=True))
    gliders = []
    for (x, y), (kind, shape) in product(sorted(rest), shapes):
        middle_x, middle_y = x - shape[0][0], y - shape[0][1]
        own = {(middle_x + dx, middle_y + dy) for dx, dy in shape}
        if own <= rest and _with_neighbours(own) & rest == own:
            gliders.append(moved(kind, (middle_x, middle_y)))
            rest -= own
    return np.array(gliders, np.int64).reshape(-1, GLIDER_COLUMNS), np.array(sorted(rest), np.int64).reshape(-1, 2)


def _with_neighbours(cells: set[Cell]) -> set[Cell]:
    return {(x + dx, y + dy) for x, y in cells for dx, dy in _NEIGHBOURHOOD}
