"""Telling early that a soup has sent out a replicator, and so will never settle."""

from functools import lru_cache

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.shape import Shape, cells_of_shapes, shape_of
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.objects.trace import Trace
from lifelab.core import Ints, Rule

# A piece counts if it is this far from where the soup began, and at least this many cells from all else.
FAR_OUT, _GAP = 150, 12
_MOST_PIECES, _MOST_CELLS, _WIDEST, _LONGEST_WAIT = 8, 300, 100, 400


def has_replicator(cells: Ints, rule: Rule) -> bool:
    """Whether one of the outermost pieces, left alone, turns into nothing but copies of itself."""
    pieces = members(cluster_labels(cells // _GAP, reach=1), cells)
    outermost = sorted(pieces, key=lambda piece: -np.abs(piece).max())[:_MOST_PIECES]
    small = (piece for piece in outermost if len(piece) <= _MOST_CELLS and np.ptp(piece, axis=0).max() < _WIDEST)
    return any(_replicates(shape_of(piece), rule) for piece in small if np.abs(piece).max() > FAR_OUT)


@lru_cache(maxsize=4096)
def _replicates(shape: Shape, rule: Rule) -> bool:
    trace, size = Trace(shape, rule), shape.bits.bit_count()
    trace.extend(_LONGEST_WAIT, 2 * _WIDEST, Budget())
    own = cells_of_shapes([shape])[0]
    later = (each for each in trace.shapes if each.bits.bit_count() % size == 0 and each.bits.bit_count() > size)
    return not trace.has_ended and any(_is_copies_of(own, cells_of_shapes([each])[0]) for each in later)


def _is_copies_of(own: Ints, cells: Ints) -> bool:
    """Both are in reading order, so the first cell that is left is the first of a copy."""
    while len(cells):
        is_in_copy = among(cells, own + (cells[0] - own[0]))
        if is_in_copy.sum() < len(own):
            return False
        cells = cells[~is_in_copy]
    return True
