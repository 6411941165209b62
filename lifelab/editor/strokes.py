"""The cells that a stroke of the mouse covers, and their mirror images."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from PIL import Image, ImageDraw

from lifelab.core import (
    BOTH_FLIPS,
    FLIP_X,
    FLIP_Y,
    HALF_TURN,
    IDENTITY,
    ORIENTATIONS,
    TURNS,
    Board,
    Cell,
    Orientation,
    PatternError,
    QuadTree,
    Rect,
)
from lifelab.core.limits import MAX_PIXELS

SYMMETRIES = {
    "None": (IDENTITY,),
    "Mirror left and right": (IDENTITY, FLIP_X),
    "Mirror top and bottom": (IDENTITY, FLIP_Y),
    "Both mirrors": BOTH_FLIPS,
    "Half turn": (IDENTITY, HALF_TURN),
    "Quarter turns": TURNS,
    "Eightfold": ORIENTATIONS,
}


def line(start: Cell, end: Cell) -> list[Cell]:
    """The cells from one to the other, both included, each touching the next."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    points = (
        (start[0] + (2 * dx * i + steps) // (2 * steps), start[1] + (2 * dy * i + steps) // (2 * steps))
        for i in range(steps + 1)
    )
    return list(dict.fromkeys(points))


def turned_in_place(board: Board, area: Rect, orientation: Orientation) -> Board:
    """The cells of `area`, flipped or rotated so that they fill its `turned_area`."""
    target = turned_area(area, orientation)
    # Where the area lies once it has been moved to the origin and turned about that.
    turned = Rect.spanning((0, 0), orientation.of_cell(area.width - 1, area.height - 1))
    return board.shifted(-area.x, -area.y).oriented(orientation).shifted(target.x - turned.x, target.y - turned.y)


def turned_area(area: Rect, orientation: Orientation) -> Rect:
    """The area after a flip or rotation about its middle."""
    if not orientation.transposes:
        return area
    # Rounding towards zero brings the area back exactly after two turns.
    excess = area.width - area.height
    shift = abs(excess) // 2 * (1 if excess > 0 else -1)
    return Rect(area.x + shift, area.y - shift, area.height, area.width)


def enclosed(path: Sequence[Cell], shrink: int) -> QuadTree:
    """The cells within a closed path, and on it. The path is of samples 2**shrink cells wide, as the camera shows."""
    samples = [(x >> shrink, y >> shrink) for x, y in path]
    box = reduce(Rect.union, (Rect(*sample, 1, 1) for sample in samples))
    if box.area > MAX_PIXELS:
        raise PatternError("that lasso is too large for this zoom: zoom out, and draw it again")
    image = Image.new("1", (box.width, box.height))
    corners = [(x - box.x, y - box.y) for x, y in samples]
    ImageDraw.Draw(image).polygon([*corners, corners[0]], fill=1, outline=1)
    return QuadTree.from_array(np.asarray(image), box.x, box.y).scaled(shrink)
