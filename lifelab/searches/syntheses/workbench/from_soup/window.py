"""The small window in which a reaction is tried. See `ingredient_kernels` for it, and for timed cells."""

import numpy as np

from lifelab.analysis.objects.cycle import with_neighbours, within
from lifelab.core import Ints, Mask, Rect, Words
from lifelab.engines.kernels.ingredient_kernels import FAILED, NEVER, SIDE, run_trials
from lifelab.engines.kernels.steps.layout import AGE, GLIDER_PERIOD
from lifelab.searches.collisions.fleets import HEADING, MIDDLE, glider_cells

WINDOW = Rect(0, 0, SIDE, SIDE)
CENTRE = np.array(WINDOW.centre)
NO_TIMED_CELLS: Ints = np.zeros((0, 3), np.int64)
# A glider whose middle is this near the centre lies wholly within the window, with a dead cell to spare.
_GLIDER_REACH_CELLS = SIDE // 2 - 4


def timed(cells: Ints, generation: int | Ints) -> Ints:
    """Cells, indexed [..., cell, x or y], that are switched on in a generation. That may be indexed [...] too."""
    generations = np.broadcast_to(np.expand_dims(generation, (-1, -2)), (*cells.shape[:-1], 1))
    return np.concatenate([generations, cells], axis=-1)


def timed_gliders(fleets: Ints, start: int) -> Ints:
    """The timed cells of each fleet. A glider is switched on at the start, or else as soon as it is in the window."""
    cells_to_go = (-_GLIDER_REACH_CELLS - fleets[..., HEADING] * (fleets[..., MIDDLE] - CENTRE)).max(axis=-1)
    entries = np.maximum(start, GLIDER_PERIOD * cells_to_go - fleets[..., AGE])
    cells = timed(glider_cells(fleets, entries), entries)
    return cells.reshape(len(fleets), cells.shape[1] * cells.shape[2], 3)


def selections(timed_cells: Ints, are_chosen: Mask) -> Ints:
    """A trial for each row of `are_chosen`, with those of the cells."""
    trials = np.repeat(timed_cells[None], len(are_chosen), axis=0)
    trials[~are_chosen, 0] = NEVER
    return trials


def rows_of(cells: Ints) -> Words:
    x, y = cells[within(cells, WINDOW)].T
    rows = np.zeros(SIDE, np.uint64)
    np.bitwise_or.at(rows, y, np.uint64(1) << x.astype(np.uint64))
    return rows


def cells_in(rows: Words) -> Ints:
    """The live cells of a board or a frame, in reading order."""
    bits = np.unpackbits(rows.view(np.uint8), bitorder="little").reshape(len(rows), -1)
    return np.ascontiguousarray(np.argwhere(bits)[:, ::-1])


class ProductGoal:
    """Cells that must be alive in a generation, with nothing touching them."""

    def __init__(self, cells: Ints, generation: int) -> None:
        self.cells = cells
        self.generation = generation
        self._rows = rows_of(cells)
        self._around = rows_of(with_neighbours(cells))

    def populations(self, shared: Ints, trials: Ints) -> Ints:
        """For each trial with the shared cells: the population in that generation if it meets the goal; else FAILED."""
        trials = np.ascontiguousarray(trials)
        return run_trials(np.ascontiguousarray(shared), trials, self.generation, self._rows, self._around)

    def is_met(self, shared: Ints, trials: Ints) -> Mask:
        return np.asarray(self.populations(shared, trials) != FAILED)
