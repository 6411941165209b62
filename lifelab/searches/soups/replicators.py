"""Telling early that a soup has sent out a replicator, and so will never settle."""

from functools import lru_cache

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.shape import Shape, cells_of_shapes, shape_of
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.objects.trace import Trace
from lifelab.core import Ints, Rule

# A piece counts only if it is this far from where the soup began.
FAR_OUT_CELLS = 150
# Pieces are at least this far from each other.
_GAP_CELLS = 12
# Only so many of the outermost pieces are tried, and only small ones, since each try is a run of its own.
_MAX_PIECES = 8
_MAX_PIECE_CELLS = 300
_MAX_PIECE_SPAN_CELLS = 100
# A piece has this long to copy itself.
_MAX_GENERATIONS = 400


def has_replicator(cells: Ints, rule: Rule) -> bool:
    """Whether one of the outermost pieces, left alone, turns into nothing but copies of itself."""
    pieces = members(cluster_labels(cells // _GAP_CELLS, reach=1), cells)
    outermost = sorted(pieces, key=lambda piece: -np.abs(piece).max())[:_MAX_PIECES]
    return any(_replicates(shape_of(piece), rule) for piece in outermost if _is_small_and_far(piece))


def _is_small_and_far(piece: Ints) -> bool:
    if len(piece) > _MAX_PIECE_CELLS or np.ptp(piece, axis=0).max() >= _MAX_PIECE_SPAN_CELLS:
        return False
    return bool(np.abs(piece).max() > FAR_OUT_CELLS)


@lru_cache(maxsize=4096)
def _replicates(shape: Shape, rule: Rule) -> bool:
    trace = Trace(shape, rule)
    trace.extend(_MAX_GENERATIONS, 2 * _MAX_PIECE_SPAN_CELLS, Budget())
    if trace.has_ended:
        return False
    own, _ = cells_of_shapes([shape])
    for later in trace.shapes:
        copies, rest = divmod(later.bits.bit_count(), len(own))
        if copies > 1 and not rest:
            cells, _ = cells_of_shapes([later])
            if _is_copies_of(own, cells):
                return True
    return False


def _is_copies_of(own: Ints, cells: Ints) -> bool:
    """Both are in reading order, so the first cell that is left is the first of a copy."""
    while len(cells):
        is_in_copy = among(cells, own + (cells[0] - own[0]))
        if is_in_copy.sum() < len(own):
            return False
        cells = cells[~is_in_copy]
    return True
