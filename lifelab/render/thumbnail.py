"""Small square pictures for lists and panels, as arrays of RGB."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from lifelab.core import Board, Bytes, Cells, Grid, Ints, Pattern, Progress, Rect, Viewport
from lifelab.engines.stepping import AT_ONCE, phases_of
from lifelab.render.palette import BACKGROUND, colour_table, paint_board
from lifelab.render.themes import Theme, period_colours, rgb

_LEAST_CELLS_ACROSS = 7
_LEAST_CELL_FOR_GAPS = 4

_MOST_CELLS_ANIMATED = 20_000
_USUAL_FRAMES = 40
_MOST_FRAMES = 120


def _layout(area: Rect, pixels: int, margin: int = 1) -> tuple[Viewport, int]:
    side = max(area.width + 2 * margin, area.height + 2 * margin, _LEAST_CELLS_ACROSS)
    return Viewport.covering(area, ((side - 1) // pixels).bit_length()), max(1, pixels // side)


def _framed(indices: Bytes, size: int, pixels: int, colours: Bytes) -> Bytes:
    cells = indices.repeat(size, axis=0).repeat(size, axis=1)[:pixels, :pixels]
    if size >= _LEAST_CELL_FOR_GAPS:
        cells[size - 1 :: size] = cells[:, size - 1 :: size] = BACKGROUND
    image = np.full((pixels, pixels), BACKGROUND, np.uint8)
    top, left = (pixels - cells.shape[0] + 1) // 2, (pixels - cells.shape[1] + 1) // 2
    image[top : top + cells.shape[0], left : left + cells.shape[1]] = cells
    return colours[image]


def thumbnail(cells: Cells, pixels: int, theme: Theme, area: Rect | None = None, margin: int = 1) -> Bytes:
    board = Board.of(cells)
    view, size = _layout(area or board.bounds or Rect(0, 0, 1, 1), pixels, margin)
    theme = theme.showing(board)
    return _framed(paint_board(board, view, theme, Grid()), size, pixels, colour_table(theme))


def thumbnail_frames(phases: Sequence[Cells], move: tuple[int, int], pixels: int, theme: Theme) -> list[Bytes]:
    """Thumbnails of successive generations, seen by a camera that makes that move meanwhile, so that a ship loops."""
    boards = [each.shifted(*(-(part * t // len(phases)) for part in move)) for t, each in enumerate(phases)]
    area = Rect.around(board.bounds for board in boards)
    return [thumbnail(board, pixels, theme, area) for board in boards]


def period_map(cells: Ints, pixels: int, theme: Theme) -> tuple[Bytes, dict[int, str]] | None:
    """Rows of x, y and period as a picture with a colour for each period; None if it cannot be cell-exact."""
    x, y = (cells[:, :2] - cells[:, :2].min(axis=0)).T
    view, size = _layout(Rect(0, 0, int(x.max()) + 1, int(y.max()) + 1), pixels)
    if view.shrink:
        return None
    periods, place = np.unique(cells[:, 2], return_inverse=True)
    key = period_colours(periods.tolist(), theme)
    indices = np.zeros((view.height, view.width), np.uint8)
    indices[y, x] = place + 1
    colours = np.array([rgb(theme.background), *(rgb(key[period]) for period in periods.tolist())], np.uint8)
    return _framed(indices, size, pixels, colours), key


def animated_thumbnail(
    pattern: Pattern, period: int | None, pixels: int, theme: Theme, progress: Progress
) -> list[Bytes]:
    """The frames of a period, or of the first generations, with the camera following a ship."""
    from lifelab.analysis.recurrence import translation

    length = 0 if pattern.population > _MOST_CELLS_ANIMATED else min(period or _USUAL_FRAMES, _MOST_FRAMES)
    boards = [phase.board for phase in islice(phases_of(pattern, AT_ONCE, progress), length + 1)]
    move = translation(boards[0].alive, boards[-1].alive, Grid()) or (0, 0)
    return thumbnail_frames(boards[: length or 1], move, pixels, theme)
