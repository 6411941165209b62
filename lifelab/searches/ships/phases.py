"""How the phases of a ship are interleaved into one sequence of rows."""

import math

import numpy as np

from lifelab.core import Ints
from lifelab.engines.kernels.ships.layout import CONTINUED, Layout
from lifelab.searches.ships.options import Speed

# A ship that takes fewer generations than this for each cell has so short a lookahead that each row's is made anew.
_MIN_GENERATIONS_CONTINUED = 4


def layout_for(speed: Speed) -> Layout:
    cells, period = speed
    ties = math.gcd(cells, period)

    def place(generation: Ints) -> Ints:
        """A row's place is period × y + cells × generation. Rows that would share one go by their generations."""
        return cells * generation + generation % period // (period // ties)

    # The generation of each row of a node.
    generations = np.argsort(place(np.arange(period)) % period)
    places = place(generations)
    rows = np.arange(3 * period)
    later = rows + np.tile(place(generations + 1) - places, 3)
    earlier = rows - np.tile(places - place(generations - 1), 3)
    is_slow = period >= _MIN_GENERATIONS_CONTINUED * cells
    chain_starts = [
        CONTINUED if is_slow and earlier[row] >= 2 * period else _chain_start(earlier, row, period)
        for row in range(2 * period, 3 * period)
    ]
    return Layout(period, ties, later, earlier, np.array(chain_starts, np.int64))


def _chain_start(earlier: Ints, new_row: int, period: int) -> int:
    """The row at which a lookahead begins: an earlier generation of the new one, with the row below it known."""
    row = earlier.item(earlier.item(new_row))
    while row + period >= new_row:
        row = earlier.item(row)
    # A generation before that tells something of the second row below, if the node's parent still holds it.
    return earlier.item(row) if earlier.item(row) >= 0 else row
