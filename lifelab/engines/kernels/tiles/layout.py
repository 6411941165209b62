"""The arrays and records of the tiles engine."""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import Pointer
from lifelab.engines.kernels.support.arguments import (
    Int32Array,
    Int32Array2D,
    Int64Array,
    Int64Array2D,
    Record,
    UInt8Array2D,
    UInt64Array,
    array_type,
    record,
)
from lifelab.engines.kernels.vectors.tile_layout import TILE_WORDS

# The rows of `marks`. Rows 0 and 1 say which tiles to visit in a round of even and of odd parity.
# The directions in which a tile has no neighbour yet.
MISSING = 2
# The directions in which it now needs one.
WANTED = 3
# Whether it is next to an edge of the grid, or to a tile that is not of the full size.
UNEVEN = 4
MARK_ROWS = 5

# What `run` and `grow` report.
GOING = 0
FULL = 1
ASLEEP = 2

# One vector holds the marks of this many tiles.
GROUP_TILES = 64
# LifeHistory's states have this many bits, and each has a plane of its own.
MARKED_PLANES = 3
# A gathered tile is three squares: see `step_gathered_tile`.
GATHERED_WORDS = 3 * TILE_WORDS
# A thread's scratch has a gathered tile for each plane, and then the reaches of a group of tiles.
REACHES_START = MARKED_PLANES * GATHERED_WORDS
SCRATCH_SIZE = REACHES_START + GROUP_TILES


@record
class TileState(Record):
    """The grid, and how far the present round has got."""

    # The tiles in use. Tile 0 is always empty, and stands for every tile that does not exist.
    count: int
    # Which of a tile's two buffers has the present generation.
    parity: int
    # The generations in a round.
    stride: int
    # The first tile that no thread has taken in this round.
    cursor: int
    # The tiles visited so far in this round, and in the whole of the last one.
    visited: int
    awake: int
    # Whether any tile has a WANTED mark.
    is_growing: int
    # The grid's size in cells; 0 where it is endless.
    width: int
    height: int
    wraps: int


class TileBoard(NamedTuple):
    """The tiles of a board, each of which is an index into these arrays."""

    # Indexed [buffer, tile, word]. Each plane has two buffers.
    cells: Annotated[AnyArray, array_type(np.uint32, 3)]
    # A tile's neighbour in each direction.
    links: Int32Array2D
    # A tile's column and row.
    places: Int64Array2D
    # Indexed [row, tile], by the rows above.
    marks: UInt8Array2D
    # Tiles by their place, with open addressing.
    table: Int32Array
    state: TileState


class BlockList(NamedTuple):
    """Blocks of 8 × 8 cells. Their x and y count blocks."""

    x: Int64Array
    y: Int64Array
    bits: UInt64Array


class RoundWork(NamedTuple):
    """What one thread needs to step a tile."""

    board: TileBoard
    # The number of tiles that the arrays have room for.
    room: int
    old: Pointer
    new: Pointer
    network: Pointer
    squares: Pointer
