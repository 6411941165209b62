"""The box of a gun: all that it covers, but for the ships that it has sent out."""

import numpy as np

from lifelab.analysis.classify.sampled_run import SampledRun
from lifelab.analysis.objects.clusters import cluster_labels
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.symmetry import among
from lifelab.core import Cell, Rect

# The phases that are looked at, times their cells, come to at most this. So a large gun's box may fall a little short.
_MOST_CELLS, _MOST_PHASES = 300_000, 60


def gun_box(run: SampledRun, start: int, period: int, ships: frozenset[tuple[int, Cell]]) -> Rect | None:
    """`ships` has the period and the move of each kind that it emits."""
    boxes, phases = [], max(1, min(_MOST_PHASES, _MOST_CELLS // run.board(start).population))
    for time in range(start, start + period, -(-period // phases)):
        cells = run.cells(time)
        labels = cluster_labels(cells, reach=1)
        is_body = np.ones(labels.max() + 1, bool)
        for lap, move in ships:
            is_body &= np.bincount(labels, ~among(cells, run.cells(time + lap) - move)) > 0
        boxes.append(box_of(cells[is_body[labels]]) if is_body.any() else None)
    return Rect.around(boxes)
