"""A neighbourhood as the straight edges at which its weights change.

A row's count is a weighted sum of running totals along that row, with one term wherever the weight changes. Along a
straight edge those terms add up to one difference in a table of sums. So a cell costs as much as the neighbourhood
has edges, whatever its area: a square has two.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import AnyArray
from lifelab.core.rules.neighbourhoods import Neighbourhood

# Steps across for each step down. Of edges of one length the first is taken, so that few tables are needed.
_SLANTS = (0, 1, -1)


class Edge(NamedTuple):
    """`length` cells from (dx, dy) down a slant. The running total up to each of them counts `weight` times."""

    dx: int
    dy: int
    slant: int
    length: int
    weight: int


@lru_cache(maxsize=8)
def edges_of(neighbourhood: Neighbourhood, is_flipped: bool) -> list[Edge]:
    """From the top down, each change of weight that no edge has yet starts the longest edge that it can."""
    weights = neighbourhood.weights[::-1] if is_flipped else neighbourhood.weights
    reach = neighbourhood.reach
    changes = -np.diff(weights, axis=1, prepend=0, append=0)
    edges = []
    for y, row in enumerate(changes):
        for x in np.flatnonzero(row).tolist():
            lengths = {slant: _run_from(changes, x, y, slant) for slant in _SLANTS}
            slant = max(_SLANTS, key=lengths.__getitem__)
            edges.append(Edge(x - reach - 1, y - reach, slant, lengths[slant], int(row[x])))
            steps = np.arange(lengths[slant])
            changes[y + steps, x + slant * steps] = 0
    return edges


def _run_from(changes: AnyArray, x: int, y: int, slant: int) -> int:
    """How many entries from that one down the slant are the same."""
    if slant == 0:
        line = changes[y:, x]
    elif slant == 1:
        line = changes[y:, x:].diagonal()
    else:
        line = changes[y:, x::-1].diagonal()
    return int((line != line[0]).argmax()) or len(line)
