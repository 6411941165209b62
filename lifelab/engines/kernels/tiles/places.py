"""Where tiles lie on a grid, and finding the tile at a place."""

import numpy as np

from lifelab.engines.kernels.intrinsics import called, inlined, signed
from lifelab.engines.kernels.support.arguments import Int32Array, Int64Array2D
from lifelab.engines.kernels.tiles.layout import MISSING, UNEVEN, TileBoard
from lifelab.engines.kernels.vectors.tile_layout import DX, DY, HALO, NEIGHBOURS, OPPOSITE, SIDE


# The next seven functions work along one axis, on which the grid has that `size`.
@inlined
def _tile_count(size: int) -> int:
    return (size + SIDE - 1) // SIDE


@inlined
def tile_start(index: int, size: int) -> int:
    """A last tile narrower than the halo takes eight cells from the one before it."""
    if size > SIDE and 0 < size % SIDE < HALO and index == size // SIDE:
        return SIDE * index - 8
    return SIDE * index


@inlined
def tile_size(index: int, size: int) -> int:
    if size == 0:
        return SIDE
    index %= _tile_count(size)
    return min(tile_start(index + 1, size), size) - tile_start(index, size)


@inlined
def tile_holding(position: int, size: int) -> int:
    index = position // SIDE
    return index + (tile_start(index + 1, size) <= position)


@inlined
def is_off_grid(index: int, size: int, wraps: int) -> bool:
    return size != 0 and wraps == 0 and not 0 <= index < _tile_count(size)


@inlined
def wrapped(index: int, size: int) -> int:
    return index % _tile_count(size) if size else index


@inlined
def _is_by_uneven_edge(index: int, size: int, wraps: int) -> bool:
    for other in range(index - 1, index + 2):
        if is_off_grid(other, size, wraps) or tile_size(other, size) != SIDE:
            return True
    return False


@inlined
def table_slot(places: Int64Array2D, table: Int32Array, x: int, y: int) -> int:
    """Where the tile at that place is, or would go, in the hash table."""
    mixed = (np.uint64(x) * np.uint64(0xD6E8FEB86659FD93) + np.uint64(y)) * np.uint64(0x9E3779B97F4A7C15)
    slot = signed(mixed >> np.uint64(33)) & (len(table) - 1)
    while table[slot] and (places[table[slot], 0] != x or places[table[slot], 1] != y):
        slot = (slot + 1) & (len(table) - 1)
    return slot


@called
def tile_at(board: TileBoard, x: int, y: int) -> int:
    """The tile at that place, made and linked to its neighbours if it is new."""
    _, links, places, marks, table, state = board
    slot = table_slot(places, table, x, y)
    if table[slot]:
        return int(table[slot])
    width, height, wraps = state.width, state.height, state.wraps
    tile = state.count
    state.count += 1
    table[slot] = tile
    places[tile, 0], places[tile, 1] = x, y
    marks[UNEVEN, tile] = _is_by_uneven_edge(x, width, wraps) or _is_by_uneven_edge(y, height, wraps)
    for direction in range(NEIGHBOURS):
        column, row = x + DX[direction], y + DY[direction]
        if is_off_grid(column, width, wraps) or is_off_grid(row, height, wraps):
            continue
        other = table[table_slot(places, table, wrapped(column, width), wrapped(row, height))]
        links[tile, direction] = other
        if other:
            links[other, OPPOSITE[direction]] = tile
            marks[MISSING, other] &= ~(1 << OPPOSITE[direction])
        else:
            marks[MISSING, tile] |= 1 << direction
    return int(tile)
