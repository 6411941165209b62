"""Boards of the library's parts, for the tests of welds and catalysts."""

import numpy as np

import lifelab
from lifelab.analysis.machines.components import library_components
from lifelab.core import CLOCKWISE, IDENTITY, LIFE
from lifelab.core.cells.board import ENVELOPE

# It heads for the cell (0, 0).
GLIDER = lifelab.parse("bo$2bo$3o!").shift(-6, -6)


def part_and_signal(name, orientation=IDENTITY, move=(0, 0)):
    """A component's scaffold and its input, turned about (0, 0) and then moved."""
    component = next(each for each in library_components(LIFE) if each.name == name)
    return tuple(
        lifelab.Pattern((orientation.of_cells(cells) + np.array(move)).tolist())
        for cells in (component.scaffold.phases[0], component.signal_cells)
    )


def clashing_snarks():
    """Two Snarks that would send a glider back, but for two eaters whose tails clash; and that glider."""
    first, glider = part_and_signal("Snark")
    second, _ = part_and_signal("Snark", CLOCKWISE, (37, 11))
    return first | second, glider


def gliders_on_four_lanes():
    """On neighbouring lanes, and about forty generations apart."""
    gliders = lifelab.Pattern()
    for lane in range(4):
        gliders |= GLIDER.shift(-3 - 9 * lane, -2 - 10 * lane)
    return gliders


def with_region(pattern, x, y, width, height):
    return pattern.mark([(x + dx, y + dy) for dx in range(width) for dy in range(height)], ENVELOPE)
