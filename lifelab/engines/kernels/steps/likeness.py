"""Finding the objects that are most like a goal."""

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.intrinsics import kernel, offset, pointer
from lifelab.engines.kernels.steps.bitboards import load_board, population, shifted, store_board
from lifelab.engines.kernels.steps.layout import SIDE
from lifelab.engines.kernels.steps.replay import NEVER
from lifelab.engines.kernels.steps.shapes import ORIENTATION_COUNT, oriented
from lifelab.engines.kernels.support.arguments import UInt32Array, UInt32Array2D

# A start and a goal are compared with their middles up to this far apart.
_MAX_LIKENESS_SHIFT_CELLS = 3


@kernel
def likenesses(goal: UInt32Array, objects: UInt32Array2D) -> tuple[Ints, AnyArray]:
    """For each centred object, the fewest cells in which it differs from the goal, and the goal as it then lies."""
    shifts = range(-_MAX_LIKENESS_SHIFT_CELLS, _MAX_LIKENESS_SHIFT_CELLS + 1)
    distances = np.full(len(objects), NEVER)
    placed_goals = np.zeros_like(objects)
    for orientation in range(ORIENTATION_COUNT):
        turned = oriented(load_board(goal), orientation)
        for dx in shifts:
            for dy in shifts:
                placed = shifted(turned, dx, dy)
                for index in range(len(objects)):
                    distance = population(placed ^ load_board(offset(pointer(objects), SIDE * index)))
                    if distance < distances[index]:
                        distances[index] = distance
                        store_board(placed_goals[index], placed)
    return distances, placed_goals
