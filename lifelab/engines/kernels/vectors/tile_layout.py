"""How a tile of two-state cells lies in memory, and how tiles adjoin. The tiles engine and the soups share this."""

from lifelab.engines.kernels.intrinsics import Pointer, inlined

# A tile is stepped as a square of 32 × 32 cells: its own, and a rim that lasts for as many generations as it is wide.
SIDE = 24
HALO = 4
# The square has one 32-bit word for each row.
TILE_WORDS = 32

# Directions. Each is a column of a tile's links, and a bit of its reach: the mask of the tiles that a change touches.
NORTH = 0
SOUTH = 1
WEST = 2
EAST = 3
NORTH_WEST = 4
NORTH_EAST = 5
SOUTH_WEST = 6
SOUTH_EAST = 7
ITSELF = 8
NEIGHBOURS = 8
ALL_NEIGHBOURS = (1 << NEIGHBOURS) - 1
EVERYWHERE = ALL_NEIGHBOURS | 1 << ITSELF

DX = (0, 0, -1, 1, -1, 1, -1, 1)
DY = (-1, 1, 0, 0, -1, -1, 1, 1)
OPPOSITE = (SOUTH, NORTH, EAST, WEST, SOUTH_EAST, SOUTH_WEST, NORTH_EAST, NORTH_WEST)


@inlined
def word_of_square_row(row: int) -> int:
    """Where a row of the square is stored. Rows are dealt out in turn to four vectors of eight words."""
    return 8 * (row & 3) + (row >> 2)


@inlined
def word_of(y: int) -> int:
    """Where a row of the tile itself is stored: `HALO` rows further down is one word further on."""
    return word_of_square_row(y) + 1


@inlined
def fill_spare_words(rows: Pointer) -> None:
    """The first and last word of each vector repeat the rows that the tiles below and above need."""
    for first in range(0, TILE_WORDS, 8):
        rows[first] = rows[first + 6]
        rows[first + 7] = rows[first + 1]
