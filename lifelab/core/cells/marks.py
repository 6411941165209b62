"""Marks: the states of LifeHistory and LifeSuper, which any two-state rule can carry. Odd states are alive."""

from lifelab.core.cells.board import ENVELOPE, MARKED_ALIVE, MARKED_DEAD, Board, StateSet
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.cells.region import Area

HISTORY = StateSet(("alive", "envelope", "marked alive", "marked dead", "start", "boundary"), marks="History")
SUPER = StateSet((*HISTORY.names, *(f"state {state}" for state in range(7, 26))), marks="Super")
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


def narrowed(board: Board) -> Board:
    """A LifeSuper board in LifeHistory's states, if it uses no others. It then never will, and runs much faster so."""
    if board.states != SUPER or any(board.planes[_PLANES:]) or board.cells_in(len(HISTORY.names) + 1):
        return board
    return Board(board.planes[:_PLANES], HISTORY, notes=board.notes)
