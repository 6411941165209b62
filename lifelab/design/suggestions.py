"""Completing what the user is drawing, quickly enough to follow each stroke."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import ndimage

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.core import Cell, Pattern, PatternError, Progress, QuadTree, Rect
from lifelab.design.drawing import Drawing, grown
from lifelab.design.minimising import smallest
from lifelab.design.sat.client import warm_up
from lifelab.design.sat.formula import Formula
from lifelab.design.still_lifes import confirmed_still_life, stable_cells

MOST_CELLS = 60
_NEIGHBOURHOOD, _SECONDS = 24, 0.6
# Cells are tried within the first distance of the drawing, and failing that within the second.
_REACHES = 2, 4


def suggestion(pattern: Pattern, cell: Cell, progress: Progress) -> QuadTree:
    """The fewest cells close by that steady the drawing at that cell; none if it is stable, or if none are found."""
    area = Rect(*cell, 1, 1).grown(_NEIGHBOURHOOD)
    alive = pattern.alive.window(area).astype(bool)
    groups, near = ndimage.label(grown(alive), np.ones((3, 3)))[0], slice(_NEIGHBOURHOOD - 1, _NEIGHBOURHOOD + 2)
    own = alive & np.isin(groups, groups[near, near])
    added, budget = QuadTree(), Budget(_SECONDS, progress)
    if 0 < own.sum() <= MOST_CELLS:
        others = pattern.alive.inside(area.grown(8)) - QuadTree.from_array(own.astype(np.uint8), *area[:2])
        with suppress(OutOfTime, PatternError):
            part = pattern.inside(area).without_envelope()
            whole = Drawing.of(part.with_cells(part.board - others), _REACHES[-1], others)
            for reach in _REACHES:
                drawing, formula = replace(whole, free=whole.free & grown(whole.alive, reach)), Formula()
                cells = stable_cells(formula, drawing)
                if found := [found[0] for found, is_proved in smallest(formula, cells, 1, budget) if is_proved]:
                    added = confirmed_still_life(drawing, found[0]).alive - part.alive
                    break
    # A solver that ran out of time has been killed.
    warm_up()
    return added
