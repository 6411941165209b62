"""The memory of a board whose cells are a byte each, as the kernels take it."""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.support.arguments import (
    Int32,
    Int32Array,
    Int32Array2D,
    Int64Array,
    Int64Array2D,
    Record,
    UInt8Array,
    UInt64Array,
    array_type,
    record,
)

# The left, top, right and bottom of a part of a tile. The last two lie just outside it.
Box = tuple[int, int, int, int]


@record
class ChangeBox(Record):
    """The part of a tile in which cells have changed. It is empty if `right` is 0."""

    left: Int32
    top: Int32
    right: Int32
    bottom: Int32


@record
class RingRun(Record):
    """Cells of a row just off a joined edge. Addresses count the cells of one buffer."""

    address: int
    # The address of the cells that they stand for.
    source: int
    length: int


@record
class ByteTileState(Record):
    """How far the present generation has been stepped."""

    next_tile: int
    # Which buffer has the present generation.
    parity: int
    has_changed: int


CHANGE_BOX_DTYPE = np.dtype(ChangeBox)
RING_RUN_DTYPE = np.dtype(RingRun)


class ByteTiles(NamedTuple):
    """The tiles of a board of many states. Tile 0 stays empty."""

    # Indexed [buffer, tile, y, x].
    cells: Annotated[AnyArray, array_type(np.uint8, 4)]
    # Indexed [buffer, tile].
    boxes: Annotated[AnyArray, array_type(CHANGE_BOX_DTYPE, 2)]
    links: Int32Array2D
    # How many columns and rows of each tile lie on the grid.
    limits: Int32Array2D
    ring: Annotated[AnyArray, array_type(RING_RUN_DTYPE)]
    state: ByteTileState


class ByteStepper(NamedTuple):
    """A rule, and the room in which it steps a tile."""

    # The programs that step the first buffer and the second. They differ only if the rule alternates.
    first_program: Int32Array
    second_program: Int32Array
    # The cells to either side of a tile in the window, and those in a whole row of it.
    margin: int
    stride: int
    # A chunk of scratch, and then the window.
    window: UInt8Array
    # To sum edges: a chunk of counts, a chunk of zeros, and then the tables of sums.
    sums: Int32Array
    # To slide squares: a row of zeros and the running totals of each row of the window, and the counts of a tile's row.
    totals: UInt8Array
    square_counts: Annotated[AnyArray, array_type(np.uint16)]


class TileSurvey(NamedTuple):
    """What `survey` finds in some tiles."""

    # For each tile, the left, top, right and bottom of its cells, and their key.
    boxes: Int64Array2D
    keys: UInt64Array
    # The cells of all tiles in each state.
    state_counts: Int64Array
