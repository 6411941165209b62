"""Taking a wickstretcher out of a growth model, so that the rest of the board can be named."""

from dataclasses import replace

import numpy as np

from lifelab.analysis.classify.growth.model import GrowingLine, GrowthModel
from lifelab.analysis.classify.growth.parts import GAP_BETWEEN_PARTS_CELLS
from lifelab.analysis.classify.watch import Watch
from lifelab.analysis.counted_engine import run_for
from lifelab.analysis.objects.clusters import gap_labels
from lifelab.core import Pattern


def without_stretchers(model: GrowthModel, wicks: list[GrowingLine], watch: Watch) -> GrowthModel | None:
    """The model less those lines and all that lies close to them; None unless that works by itself."""
    units = np.concatenate([wick.unit for wick in wicks])
    at_first_step = [cells + move for move, cells in model.bodies.items()]
    labels = gap_labels(np.concatenate([*at_first_step, units]), GAP_BETWEEN_PARTS_CELLS)
    is_close = np.isin(labels, labels[-len(units) :])
    masks = np.split(is_close, np.cumsum([len(cells) for cells in at_first_step]))
    taken = {}
    left = {}
    for (move, cells), is_taken in zip(model.bodies.items(), masks, strict=False):
        taken[move] = cells[is_taken]
        if not is_taken.all():
            left[move] = cells[~is_taken]
    alone = replace(model, bodies=taken, lines=tuple(wicks))
    first = Pattern(alone.board(1, watch.budget), watch.rule, watch.run.start + model.start)
    if run_for(first, model.span, watch.budget, watch.options).alive != alone.board(2, watch.budget):
        return None
    return replace(model, bodies=left)
