"""Still lifes on small boards: naming them by a key, telling them from debris, and looking up what they cost."""

from typing import NamedTuple

import numpy as np

from lifelab.core import Ints
from lifelab.engines.kernels.intrinsics import called, inlined, lowest_bit, without_lowest_bit
from lifelab.engines.kernels.steps.bitboards import (
    BitBoard,
    cleared,
    crowded,
    grown,
    highest_bit,
    is_empty,
    occupied_columns,
    occupied_rows,
    population,
    row_of,
    shifted,
    stepped,
    with_cell,
)
from lifelab.engines.kernels.steps.layout import EMPTY_KEY, MIDDLE, SIDE, UNKNOWN_COST
from lifelab.engines.kernels.support.arguments import Int64Array

ORIENTATION_COUNT = 8
# A random number for each cell, small enough that those of a whole board add up without overflow.
_CELL_CODES = (np.random.PCG64(0).random_raw((SIDE, SIDE)) >> np.uint64(11)).astype(np.int64)
_FREE_SLOT = 0


class CostTable(NamedTuple):
    """A hash table from keys to numbers of gliders. Its length is a power of two, and it is never full."""

    keys: Int64Array
    costs: Int64Array


class Known(NamedTuple):
    """What the objects cost so far, and which others are worth making."""

    # A wanted object that cannot be made yet is listed with UNKNOWN_COST.
    table: CostTable
    # An object that is not listed is worth making up to this many cells; up to the second number if it is in pieces.
    max_cells: int
    max_group_cells: int


def empty_cost_table(entries: int) -> CostTable:
    slots = 1 << (2 * entries).bit_length()
    return CostTable(np.zeros(slots, np.int64), np.zeros(slots, np.int64))


@inlined
def _slot_for(keys: Ints, key: int) -> int:
    slot = key & (len(keys) - 1)
    while keys[slot] != key and keys[slot] != _FREE_SLOT:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@inlined
def cost_in(table: CostTable, key: int, default: int) -> int:
    slot = _slot_for(table.keys, key)
    return table.costs[slot] if table.keys[slot] == key else default


@inlined
def set_cost(table: CostTable, key: int, cost: int) -> None:
    slot = _slot_for(table.keys, key)
    table.keys[slot] = key
    table.costs[slot] = cost


@inlined
def first_cell(board: BitBoard) -> tuple[int, int]:
    y = lowest_bit(occupied_rows(board))
    return lowest_bit(row_of(board, y)), y


@inlined
def first_cell_alone(board: BitBoard) -> BitBoard:
    x, y = first_cell(board)
    return with_cell(cleared(board), x, y)


@inlined
def way_to_middle(board: BitBoard) -> tuple[int, int]:
    """The shift that centres the cells, of which there must be some."""
    columns, rows = occupied_columns(board), occupied_rows(board)
    dx = MIDDLE - (lowest_bit(columns) + highest_bit(columns) + 1) // 2
    dy = MIDDLE - (lowest_bit(rows) + highest_bit(rows) + 1) // 2
    return dx, dy


@called
def key_of(board: BitBoard) -> int:
    """A number that is the same for a shape in any place and orientation."""
    columns, rows = occupied_columns(board), occupied_rows(board)
    if not rows:
        return EMPTY_KEY
    left, right = lowest_bit(columns), highest_bit(columns)
    top, bottom = lowest_bit(rows), highest_bit(rows)
    sums = (0, 0, 0, 0, 0, 0, 0, 0)
    while rows:
        y = lowest_bit(rows)
        rows = without_lowest_bit(rows)
        bits = row_of(board, y)
        while bits:
            x = lowest_bit(bits)
            bits = without_lowest_bit(bits)
            sums = (
                sums[0] + _CELL_CODES[x - left, y - top],
                sums[1] + _CELL_CODES[x - left, bottom - y],
                sums[2] + _CELL_CODES[right - x, y - top],
                sums[3] + _CELL_CODES[right - x, bottom - y],
                sums[4] + _CELL_CODES[y - top, x - left],
                sums[5] + _CELL_CODES[bottom - y, x - left],
                sums[6] + _CELL_CODES[y - top, right - x],
                sums[7] + _CELL_CODES[bottom - y, right - x],
            )
    return EMPTY_KEY + min(sums)


@called
def oriented(board: BitBoard, orientation: int) -> BitBoard:
    """A shape in one of its eight orientations, in the middle of the board."""
    turned = cleared(board)
    rows = occupied_rows(board)
    while rows:
        y = lowest_bit(rows)
        rows = without_lowest_bit(rows)
        bits = row_of(board, y)
        while bits:
            x = lowest_bit(bits)
            bits = without_lowest_bit(bits)
            across = SIDE - 1 - x if orientation & 1 else x
            down = SIDE - 1 - y if orientation & 2 else y
            turned = with_cell(turned, down, across) if orientation & 4 else with_cell(turned, across, down)
    dx, dy = way_to_middle(turned)
    return shifted(turned, dx, dy)


@inlined
def islands_at(seed: BitBoard, cells: BitBoard) -> BitBoard:
    """Those of the cells that are connected with the seed, which is some of them."""
    while True:
        wider = grown(grown(seed) & cells) & cells
        if is_empty(wider ^ seed):
            return seed
        seed = wider


@called
def still_life_at(seed: BitBoard, ash: BitBoard) -> BitBoard:
    """The seed's islands, with those of the ash that they need in order to be still. Empty if they never are."""
    part = islands_at(seed, ash)
    while True:
        restless = part ^ stepped(part)
        if is_empty(restless):
            return part
        support = grown(restless) & ash & ~part
        if is_empty(support):
            return support
        part |= islands_at(support, ash)


@called
def is_connected(cells: BitBoard) -> bool:
    """Whether a still life is strict or pseudo: its islands are linked by the dead cells that they crowd together."""
    return bool(is_empty(cells & ~islands_at(first_cell_alone(cells), cells | crowded(cells))))


@inlined
def cost_to_beat(known: Known, cells: BitBoard, key: int) -> int:
    """What a still life costs so far; 0 if it is not worth making."""
    cost = cost_in(known.table, key, 0)
    if cost:
        return cost
    size = population(cells)
    if size <= known.max_group_cells or (size <= known.max_cells and is_connected(cells)):
        return UNKNOWN_COST
    return 0
