"""Listing the places at which a run first touches one more catalyst, generation by generation.

The reaction touches a catalyst at a cell whose neighbourhood, with the catalyst's cells in it, steps otherwise than
each would alone. Each cell at the reaction's front stamps the corners of all such places. A place is tried only for its
first contact, and then is done with, at its depth and at all below. So each set is met once, in the order of contact.
"""

from __future__ import annotations

from lifelab.engines.kernels.catalysts import vectors
from lifelab.engines.kernels.catalysts.boards import board_at, doomed
from lifelab.engines.kernels.catalysts.layout import (
    BAND_ROWS,
    HEIGHT,
    OVERLAY,
    RIMS,
    USED,
    WORD_BITS,
    Search,
    Stock,
    catalyst_of,
    level_of,
    plane_of,
)
from lifelab.engines.kernels.intrinsics import Pointer, inlined, lowest_bit, offset, without_lowest_bit


@inlined
def _corner_rows(search: Search) -> int:
    """The rows that hold the corners of all shapes."""
    return search.stock.shape_count * (search.stock.stamp_rows + HEIGHT)


@inlined
def done_corners(search: Search, depth: int) -> Pointer:
    return offset(search.scratch.corners, 2 * _corner_rows(search) * depth)


@inlined
def _neighbourhood(board: Pointer, x: int, y: int) -> int:
    above = (board[y - 1] >> (x - 1)) & 0b111
    middle = (board[y] >> (x - 1)) & 0b111
    below = (board[y + 1] >> (x - 1)) & 0b111
    return int(above << 6 | middle << 3 | below)


@inlined
def _stamp(stock: Stock, stamps: Pointer, neighbourhood: int, x: int, y: int, corners: Pointer) -> None:
    """Add to the corners of every shape those at which the cell (x, y) touches it."""
    own = offset(stamps, stock.shape_count * stock.stamp_rows * neighbourhood)
    for row in range(0, stock.stamp_rows, BAND_ROWS):
        for shape in range(stock.shape_count):
            target = offset(corners, (stock.stamp_rows + HEIGHT) * shape + y + 1 + row)
            vectors.add_moved_left(offset(own, stock.stamp_rows * shape + row), WORD_BITS - 1 - x, target)


@inlined
def _stamp_front(search: Search, depth: int, board: Pointer, front: Pointer) -> None:
    done = done_corners(search, depth)
    touched = offset(done, _corner_rows(search))
    rows = vectors.occupied_rows(front)
    while rows:
        y = lowest_bit(rows)
        rows = without_lowest_bit(rows)
        cells = front[y] & ~doomed(search.stepping, board, y)
        while cells:
            x = lowest_bit(cells)
            cells = without_lowest_bit(cells)
            neighbourhood = _neighbourhood(board, x, y)
            is_on_axis = (search.room.axes[y] >> x) & 1
            stamps = search.stock.axis_stamps if is_on_axis else search.stock.good_stamps
            _stamp(search.stock, stamps, neighbourhood, x, y, touched)
            if search.stock.is_pruned and not is_on_axis:
                _stamp(search.stock, search.stock.bad_stamps, neighbourhood, x, y, done)


@inlined
def _list_next_generation(search: Search, depth: int) -> None:
    level = level_of(search, depth)
    level.touching += 1
    board = board_at(search, depth, level.touching)
    overlay = plane_of(search, depth, OVERLAY)
    used = plane_of(search, depth, USED)
    # A neighbourhood that a cell has just had, or that the catalysts alone give it, touches nothing new.
    earlier = overlay
    earliest = overlay
    if level.touching > level.first_board:
        earlier = offset(board, -HEIGHT)
        # In Life, no cell is born beside a catalyst without touching it.
        vectors.add_used(earlier, overlay, search.stepping.is_life, used)
    if level.touching > level.first_board + 1:
        earliest = offset(earlier, -HEIGHT)
    front = search.scratch.spare_boards
    vectors.find_front(board, earlier, earliest, used, search.room.reachable, front)
    _stamp_front(search, depth, board, front)


@inlined
def open_level(search: Search, depth: int, done: Pointer, last_contact: int) -> None:
    """Begin the places for one more catalyst, which are not among those `done`."""
    level = level_of(search, depth)
    level.touching = level.first_board - 1
    level.last_touching = last_contact - 1
    level.shape = search.stock.shape_count - 1
    level.rows = 0
    count = _corner_rows(search)
    own = done_corners(search, depth)
    for row in range(count):
        own[row] = done[row]
    for row in range(count, 2 * count):
        own[row] = 0
    vectors.grow_board(plane_of(search, depth, OVERLAY), plane_of(search, depth, RIMS))


@inlined
def _done_of_shape(search: Search, depth: int, shape: int) -> Pointer:
    stamp_rows = search.stock.stamp_rows
    return offset(done_corners(search, depth), (stamp_rows + HEIGHT) * shape + stamp_rows)


@inlined
def take_next_place(search: Search, depth: int) -> bool:
    """Put the next catalyst at the next place of that depth. False if there is none left."""
    level = level_of(search, depth)
    while not level.rows:
        level.shape += 1
        if level.shape == search.stock.shape_count:
            if level.touching >= level.last_touching:
                return False
            _list_next_generation(search, depth)
            level.shape = 0
        done = _done_of_shape(search, depth, level.shape)
        level.rows = vectors.rows_with_more(offset(done, _corner_rows(search)), done)
    done = _done_of_shape(search, depth, level.shape)
    y = lowest_bit(level.rows)
    corners = done[_corner_rows(search) + y] & ~done[y]
    if not without_lowest_bit(corners):
        level.rows = without_lowest_bit(level.rows)
    catalyst = catalyst_of(search, depth)
    catalyst.shape = level.shape
    catalyst.x = lowest_bit(corners)
    catalyst.y = y
    catalyst.contact = level.touching + 1
    done[y] |= 1 << catalyst.x
    return True
