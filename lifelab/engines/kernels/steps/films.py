"""Films of gliders at work, and the shifts at which one film touches another."""

from lifelab.core import Ints
from lifelab.engines.kernels.intrinsics import Pointer, called, inlined, lowest_bit, offset, without_lowest_bit
from lifelab.engines.kernels.steps.bitboards import (
    BitBoard,
    cleared,
    load_board,
    narrowed,
    occupied_rows,
    row_of,
    shifted_right,
    stepped,
    store_board,
    widened,
)
from lifelab.engines.kernels.steps.layout import MIDDLE, SIDE
from lifelab.engines.kernels.steps.replay import NEVER, next_entry, with_entering

# A film has these generations. Each frame lies between dead rows, so it is moved up or down just by loading it.
FIRST_FRAME = -48
_FRAME_COUNT = 112
LAST_FRAME = FIRST_FRAME + _FRAME_COUNT - 1
_FRAME_ROWS = 2 * SIDE
FILM_ROWS = _FRAME_COUNT * _FRAME_ROWS + SIDE


@inlined
def frame_of(film: Pointer, generation: int) -> Pointer:
    """The rows of a generation. The first frame stands for all earlier ones."""
    return offset(film, SIDE + _FRAME_ROWS * max(0, generation - FIRST_FRAME))


@inlined
def shifted_frame(film: Pointer, generation: int, dx: int, dy: int) -> BitBoard:
    return shifted_right(load_board(offset(frame_of(film, generation), -dy)), dx)


@called
def record_film(film: Pointer, start: BitBoard, gliders: Ints, count: int, last: int) -> None:
    """Record what gliders do to a start, up to the `last` generation."""
    board = widened(start)
    due = next_entry(gliders, count, -NEVER)
    for generation in range(min(due, FIRST_FRAME), last + 1):
        if generation == due:
            board = with_entering(board, gliders, count, generation)
            due = next_entry(gliders, count, generation)
        if generation >= FIRST_FRAME:
            store_board(frame_of(film, generation), narrowed(board))
        board = stepped(board)


@inlined
def offsets_that_touch(film: Pointer, generation: int, projectile: BitBoard) -> BitBoard:
    """The shifts that put a cell of the projectile on one of the frame. The middle of the board stands for no shift."""
    offsets = cleared(projectile)
    rows = occupied_rows(projectile)
    while rows:
        y = lowest_bit(rows)
        rows = without_lowest_bit(rows)
        frame = shifted_frame(film, generation, 0, MIDDLE - y)
        bits = row_of(projectile, y)
        while bits:
            offsets |= shifted_right(frame, MIDDLE - lowest_bit(bits))
            bits = without_lowest_bit(bits)
    return offsets
