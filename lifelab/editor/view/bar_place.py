"""Where the context bar goes. All boxes are in the window's logical pixels."""

from collections.abc import Iterator, Sequence

from lifelab.core import Rect

# Between the bar and the cells, and between the bar and the board's edge.
_GAP_PIXELS = 8
EDGE_GAP_PIXELS = 4
# The bar stands up to this much further off, so that it need not move when the selection is turned.
_MAX_TURNING_ROOM_PIXELS = 40

Size = tuple[int, int]


def place_beside(cells: Rect, size: Size, board: Rect, window: Rect, others: Sequence[Rect] = ()) -> Rect | None:
    """A place that covers none of the `cells` in view, and none of the `others`.

    It is on the board and next to the cells if there is room, and otherwise just off the board's edge.
    None if there is no such place, or the cells are out of view.
    """
    if not (seen := cells.overlap(board)):
        return None
    taken = [seen, *others]
    room = board.grown(-EDGE_GAP_PIXELS)
    on_board = [place for place in _places_round(seen, size, room) if place.overlap(room) == place]
    for place in (*on_board, place_under_board(size, board, window), _place_over_board(size, board)):
        if place.overlap(window) == place and not any(place.overlap(box) for box in taken):
            return place
    return None


def place_under_board(size: Size, board: Rect, window: Rect) -> Rect:
    """It reaches onto the board only as far as the window's bottom edge makes it."""
    width, height = size
    left = _within(board.centre[0] - width // 2, window.x, window.right - width)
    return Rect(left, min(board.bottom, window.bottom - height), width, height)


def place_at_end_of_strip(size: Size, strip: Rect) -> Rect:
    width, height = size
    return Rect(strip.right - width - EDGE_GAP_PIXELS, strip.y + (strip.height - height) // 2, width, height)


def _place_over_board(size: Size, board: Rect) -> Rect:
    """On the right, since the tabs are on the left."""
    width, height = size
    return Rect(board.right - width, board.y - height, width, height)


def _places_round(cells: Rect, size: Size, board: Rect) -> Iterator[Rect]:
    width, height = size
    left = _within(cells.centre[0] - width // 2, board.x, board.right - width)
    top = _within(cells.centre[1] - height // 2, board.y, board.bottom - height)
    turning_room = (cells.width - cells.height + 1) // 2
    if 0 < turning_room <= _MAX_TURNING_ROOM_PIXELS:
        yield Rect(left, cells.bottom + turning_room + _GAP_PIXELS, width, height)
    yield Rect(left, cells.bottom + _GAP_PIXELS, width, height)
    yield Rect(left, cells.y - _GAP_PIXELS - height, width, height)
    yield Rect(cells.right + _GAP_PIXELS, top, width, height)
    yield Rect(cells.x - _GAP_PIXELS - width, top, width, height)


def _within(value: int, least: int, most: int) -> int:
    return max(least, min(value, most))
