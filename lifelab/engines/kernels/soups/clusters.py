"""Marking the cells of a soup that live during some generations, and grouping the marks into clusters."""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    inlined,
    lowest_bit,
    offset,
    record_at,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.soups.gliders import GLIDER_CELLS, GLIDER_SIDE, MAX_ESCAPED, Escapes, corner_at
from lifelab.engines.kernels.soups.world import MARKS, ROUND, World, links_of, present_cells
from lifelab.engines.kernels.support.arguments import Int32Array, Int64Array2D, Record, array_type, record
from lifelab.engines.kernels.vectors.square import mark_tile, tile_population
from lifelab.engines.kernels.vectors.tile_layout import (
    EAST,
    HALO,
    ITSELF,
    NORTH,
    NORTH_EAST,
    NORTH_WEST,
    SIDE,
    SOUTH,
    SOUTH_EAST,
    SOUTH_WEST,
    TILE_WORDS,
    WEST,
    word_of,
)

# A soup that leaves more marked cells or clusters than these is overgrown.
MAX_CELLS = 1 << 18
MAX_CLUSTERS = 1 << 14
TOO_MANY = -1

_DIRECTIONS_IN_READING_ORDER = (NORTH_WEST, NORTH, NORTH_EAST, WEST, ITSELF, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST)
# A cell in the queue is one number: its tile, and then this many bits each for its row and its column.
_AXIS_BITS = 5
_AXIS_MASK = (1 << _AXIS_BITS) - 1
# Further than any cell gets.
_FAR_CELLS = 1 << 40


@record
class MarkCluster(Record):
    """Marks that are within reach of each other, and the live cells among them."""

    # Hashes of its live cells and of its marks, both taken from the live cells' corner. The first is never 0.
    key: int
    marks_key: int
    # Its part of `members`.
    first_cell: int
    end_cell: int
    # The box of its marks, with the last column and row included.
    left: int
    top: int
    right: int
    bottom: int
    # The corner of its live cells.
    live_left: int
    live_top: int
    # Its slot in the table of shapes.
    shape: int


class Clustering(NamedTuple):
    """The memory in which a soup is sorted into clusters."""

    clusters: Annotated[AnyArray, array_type(MarkCluster)]
    # The x and y of the live cells, cluster by cluster.
    members: Int64Array2D
    # The marks of the cluster that is being gathered.
    queue: Int32Array


@inlined
def _marks_of(world: World, tile: int) -> Pointer:
    return offset(world.cells, MARKS + TILE_WORDS * tile)


@inlined
def mark_round(world: World, is_first: bool) -> None:
    """Mark what lives during the coming round. After the first, only tiles that are awake can add anything."""
    state = world.state
    cells = present_cells(world)
    count = state.tile_count - 1 if is_first else state.awake_count
    for index in range(count):
        tile = index + 1 if is_first else world.awake[index]
        mark_tile(cells, tile, links_of(world, tile), ROUND - 1, world.even, world.odd, _marks_of(world, tile))
    state.tile_steps += ROUND * count


@inlined
def _packed(tile: int, x: int, y: int) -> int:
    return (tile << _AXIS_BITS | y) << _AXIS_BITS | x


@inlined
def _unpacked(cell: int) -> tuple[int, int, int]:
    """The tile, x and y of a cell in the queue."""
    return cell >> (2 * _AXIS_BITS), cell & _AXIS_MASK, (cell >> _AXIS_BITS) & _AXIS_MASK


@inlined
def _spread(world: World, queue: Pointer, end: int, cell: int, reach: int) -> int:
    """Move the marks within reach of a cell to the queue, and give its new end."""
    tile, x, y = _unpacked(cell)
    window = (1 << (2 * reach + 1)) - 1
    # The marks may lie one tile further in either direction.
    first_across = -1 if x < reach else 0
    last_across = 1 if x >= SIDE - reach else 0
    for row in range(y - reach, y + reach + 1):
        down = (row >= SIDE) - (row < 0)
        own_row = row - SIDE * down
        for across in range(first_across, last_across + 1):
            direction = _DIRECTIONS_IN_READING_ORDER[3 * (down + 1) + across + 1]
            other = tile if direction == ITSELF else signed(links_of(world, tile)[direction])
            marks = offset(_marks_of(world, other), word_of(own_row))
            near = signed(marks[0]) & (window << (HALO + x - reach - SIDE * across))
            marks[0] ^= near
            while near:
                queue[end] = _packed(other, lowest_bit(near) - HALO, own_row)
                near = without_lowest_bit(near)
                end += 1
    return end


@inlined
def cell_hash(x: int, y: int) -> np.uint64:
    """A set of cells has the sum of these for its key."""
    value = np.uint64(x * 1_000_003 + y + (1 << 50))
    for _ in range(3):
        value *= np.uint64(0xBF58476D1CE4E5B9)
        value ^= value >> np.uint64(29)
    return value


@inlined
def _place_of(world: World, cell: int) -> tuple[int, int]:
    """Where on the board a cell of the queue is."""
    tile, x, y = _unpacked(cell)
    fields = record_at(world.tiles, tile)
    return SIDE * fields.x + x, SIDE * fields.y + y


@inlined
def _describe(world: World, clustering: Clustering, mark_count: int, cluster: MarkCluster, first: int) -> None:
    """Note the box of the marks in the queue, list the live ones among the members from `first` on, and hash them."""
    queue, members = clustering.queue, clustering.members
    cells = present_cells(world)
    end = first
    left = top = live_left = live_top = _FAR_CELLS
    right = bottom = -_FAR_CELLS
    for index in range(mark_count):
        tile, column, row = _unpacked(queue[index])
        x, y = _place_of(world, queue[index])
        left, top = min(left, x), min(top, y)
        right, bottom = max(right, x), max(bottom, y)
        if (signed(cells[TILE_WORDS * tile + word_of(row)]) >> (column + HALO)) & 1:
            members[2 * end], members[2 * end + 1] = x, y
            live_left, live_top = min(live_left, x), min(live_top, y)
            end += 1
    cluster.first_cell, cluster.end_cell = first, end
    if end == first:
        return
    key = marks_key = np.uint64(0)
    for index in range(first, end):
        key += cell_hash(members[2 * index] - live_left, members[2 * index + 1] - live_top)
    for index in range(mark_count):
        x, y = _place_of(world, queue[index])
        marks_key += cell_hash(x - live_left, y - live_top)
    cluster.key = signed(key) | 1
    cluster.marks_key = signed(marks_key)
    cluster.live_left, cluster.live_top = live_left, live_top
    cluster.left, cluster.top, cluster.right, cluster.bottom = left, top, right, bottom


@inlined
def _mark_present_cells(world: World) -> int:
    """Add the cells that are alive now to the marks, and give the number of marks."""
    cells = present_cells(world)
    total = 0
    for tile in range(1, world.state.tile_count):
        marks = _marks_of(world, tile)
        for word in range(TILE_WORDS):
            marks[word] |= cells[TILE_WORDS * tile + word]
        total += tile_population(marks)
    return total


@inlined
def find_clusters(world: World, clustering: Clustering, reach: int) -> int:
    """Turn the marks into clusters, which uses them up. Gives the number that have a live cell, or TOO_MANY."""
    queue = clustering.queue
    # Room is left for the escaped gliders.
    if _mark_present_cells(world) + GLIDER_CELLS * MAX_ESCAPED >= MAX_CELLS:
        return TOO_MANY
    count = member_count = 0
    for tile in range(1, world.state.tile_count):
        marks = _marks_of(world, tile)
        if not tile_population(marks):
            continue
        for y in range(SIDE):
            while marks[word_of(y)]:
                if count + MAX_ESCAPED == MAX_CLUSTERS:
                    return TOO_MANY
                queue[0] = _packed(tile, lowest_bit(marks[word_of(y)]) - HALO, y)
                marks[word_of(y)] = without_lowest_bit(marks[word_of(y)])
                done = 0
                end = 1
                while done < end:
                    end = _spread(world, queue, end, queue[done], reach)
                    done += 1
                cluster = record_at(clustering.clusters, count)
                _describe(world, clustering, end, cluster, member_count)
                if cluster.end_cell > member_count:
                    member_count = cluster.end_cell
                    count += 1
    return count


@inlined
def cells_in_clusters(clustering: Clustering, count: int) -> int:
    """The live cells of the first `count` clusters."""
    return record_at(clustering.clusters, count - 1).end_cell if count else 0


@inlined
def list_escaped(clustering: Clustering, count: int, escapes: Escapes, escaped_count: int, generation: int) -> None:
    """Add after the first `count` a cluster for each glider that has been taken off, where it would now be."""
    members = clustering.members
    end = cells_in_clusters(clustering, count)
    for index in range(escaped_count):
        glider = record_at(escapes.gliders, index)
        cluster = record_at(clustering.clusters, count + index)
        left, top = corner_at(glider, generation)
        cluster.live_left, cluster.live_top = left, top
        cluster.first_cell = end
        key = np.uint64(0)
        bits = glider.bits
        while bits:
            x, y = lowest_bit(bits) % GLIDER_SIDE, lowest_bit(bits) // GLIDER_SIDE
            bits = without_lowest_bit(bits)
            members[2 * end], members[2 * end + 1] = left + x, top + y
            key += cell_hash(x, y)
            end += 1
        cluster.key = signed(key) | 1
        cluster.end_cell = end
