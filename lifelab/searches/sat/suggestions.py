"""Completing what the user is drawing, quickly enough to follow each stroke."""

from contextlib import suppress
from dataclasses import replace

from lifelab.analysis.objects.clusters import REACH
from lifelab.core import Cell, Pattern, PatternError, Progress, QuadTree
from lifelab.searches.constraints.drawing import Drawing, check_board
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.deadline import Deadline, OutOfTime
from lifelab.searches.sat.minimising import smallest
from lifelab.searches.sat.still_lifes import confirmed_still_life, stable_cells
from lifelab.searches.solver.client import warm_up
from lifelab.searches.solver.formula import Formula

# A larger drawing gets no suggestion.
_MAX_CELLS = 60
# A suggestion that came later than this would be in the way of the next stroke.
_SECONDS = 0.6
# The drawing is the live cells this near the pointer, and all that are linked to those by steps of at most this far.
_POINTER_DISTANCE = 2
_LINK_DISTANCE = 3
# Cells are tried within the first distance of the drawing, and failing that within the second.
_REACHES = (2, 4)


def suggestion(pattern: Pattern, cell: Cell, progress: Progress) -> QuadTree:
    """The fewest cells close by that steady the drawing at that cell; none if it is stable, or if none are found."""
    added = QuadTree()
    with suppress(OutOfTime, PatternError):
        added = cells_to_add(pattern, cell, Deadline(_SECONDS, progress))
    # A solver that ran out of time has been killed.
    warm_up()
    return added


def cells_to_add(pattern: Pattern, cell: Cell, deadline: Deadline) -> QuadTree:
    """As `suggestion`, but it raises OutOfTime, and PatternError for a board that the searches do not take."""
    check_board(pattern)
    if not (own := _drawing_at(pattern, cell)):
        return QuadTree()
    room = own.grown(_REACHES[-1])
    near = pattern.board & room.grown(REACH).tree
    others = near.alive - own.tree
    whole = Drawing.over(room, pattern.with_cells(near - others), others)
    for reach in _REACHES:
        drawing = replace(whole, free=whole.free & whole.patch.is_in(own.grown(reach)))
        formula = Formula()
        cells = stable_cells(formula, drawing)
        if proved := [found.best for found in smallest(formula, cells, 1, deadline) if found.is_proved]:
            return confirmed_still_life(drawing, proved[0]).alive - own.tree
    return QuadTree()


def _drawing_at(pattern: Pattern, cell: Cell) -> Patch | None:
    """The live cells that are linked to those at the pointer; None if they are too many."""
    pointer = Patch.of(pattern.on_grid(QuadTree.from_cells([cell])).alive, pattern.rule.grid)
    near = pointer.grown(_POINTER_DISTANCE)
    count = 0
    while count <= _MAX_CELLS:
        own = near.where(near.is_in(pattern.alive))
        if len(own) == count:
            return own
        near = own.grown(_LINK_DISTANCE)
        count = len(own)
    return None
