"""Marks: the states of LifeHistory and LifeSuper, which any two-state rule can carry. Odd states are alive."""

import operator
from dataclasses import replace
from functools import reduce

from lifelab.core.cells.board import ENVELOPE, MARKED_ALIVE, MARKED_DEAD, START, Board, StateSet
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.cells.region import Area

HISTORY = StateSet(("alive", "envelope", "marked alive", "marked dead", "start", "boundary"), marks="History")
SUPER = StateSet((*HISTORY.names, *(f"state {state}" for state in range(7, 26))), marks="Super")
FURTHER_STATES = "LifeSuper's states past 6 last only until their cell changes; from then on it follows LifeHistory"
_PLANES = HISTORY.plane_count


def with_marks(board: Board) -> Board:
    return board if board.has_marks else board.in_states(HISTORY)


def without_envelope(board: Board, area: Area | None = None) -> Board:
    if not board.has_marks:
        return board
    envelope = board.cells_in(ENVELOPE)
    return board - (Board.of(envelope).inside(area) if area else envelope)


def marked(board: Board, cells: QuadTree) -> Board:
    """The board with a mark on those cells, whether they are alive or dead."""
    board = with_marks(board)
    return board.repainted(cells & board.alive, MARKED_ALIVE).repainted(cells - board.alive, MARKED_DEAD)


def further_cells(board: Board) -> QuadTree:
    """The cells in those states that LifeSuper has and LifeHistory lacks."""
    return reduce(operator.or_, board.planes[_PLANES:], board.cells_in(7)) if board.states == SUPER else QuadTree()


def as_history(board: Board) -> Board:
    """A LifeSuper board for the engines. Its further states become two that last until their cell changes."""
    further = further_cells(board)
    return Board((board - further).planes[:_PLANES], HISTORY).repainted(further & board.alive, START)


def as_super(stepped: Board, original: Board) -> Board:
    """The inverse of `as_history`, some generations on: cells that never changed get their further states back."""
    further = further_cells(original)
    unchanged = (further & stepped.cells_in(START)) | (further - stepped.occupied)
    return (stepped.in_states(SUPER) - unchanged).toggled(replace(original & unchanged, notes=frozenset()))
