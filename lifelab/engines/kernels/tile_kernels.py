"""The inner loops of the tiles engine; `lifelab.engines.binary.tiles` explains the structure."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lifelab.core import Mask
from lifelab.engines.kernels.intrinsics import (
    I64,
    clear_bytes,
    count_bits,
    kernel,
    lowest_bit,
    nonzero_bytes,
    offset,
    pointer,
    pointers,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.support.arguments import (
    Int32Array,
    Int32Array2D,
    Int64Array2D,
    UInt8Array2D,
    UInt32Array,
    UInt32Array2D,
)
from lifelab.engines.kernels.tiles.layout import (
    ASLEEP,
    FULL,
    GOING,
    GROUP_TILES,
    MISSING,
    REACHES_START,
    UNEVEN,
    WANTED,
    BlockList,
    RoundWork,
    TileBoard,
    TileState,
)
from lifelab.engines.kernels.tiles.places import table_slot, tile_at, tile_holding, tile_start, wrapped
from lifelab.engines.kernels.tiles.visits import step_uneven, step_with_marks, wake_reached
from lifelab.engines.kernels.vectors.square import step_tile, tile_reach
from lifelab.engines.kernels.vectors.tile_layout import (
    ALL_NEIGHBOURS,
    DX,
    DY,
    HALO,
    NEIGHBOURS,
    SIDE,
    TILE_WORDS,
    fill_spare_words,
    word_of,
)

# A thread takes this many tiles of a round at a time.
_SHARE_TILES = 1024


def _type_fetch_add(_context: Any, fields: Any, name: Any, _amount: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = cgutils.get_record_member(builder, values[0], fields.offset(name.literal_value), I64)
        return builder.atomic_rmw("add", address, values[2], "monotonic")

    return types.int64(fields, name, types.int64), generate


# `_fetch_add(record, "field", amount)` adds to a field that threads share, and gives its value before.
_fetch_add = intrinsic(prefer_literal=True)(_type_fetch_add)


@kernel
def add_blocks(board: TileBoard, plane: int, blocks: BlockList, start: int) -> int:
    """Add blocks from `start` on, and give the index of the first for which there was no room."""
    state = board.state
    cells = pointer(board.cells[2 * plane + state.parity])
    for block in range(start, len(blocks.bits)):
        if state.count == len(board.links):
            return block
        x, y = 8 * blocks.x[block], 8 * blocks.y[block]
        column, row = tile_holding(x, state.width), tile_holding(y, state.height)
        rows = offset(cells, TILE_WORDS * tile_at(board, column, row))
        left = x - tile_start(column, state.width)
        top = y - tile_start(row, state.height)
        bits = signed(blocks.bits[block])
        for line in range(8):
            rows[word_of(top + line)] |= ((bits >> 8 * line) & 0xFF) << (HALO + left)
        fill_spare_words(rows)
    return len(blocks.bits)


@kernel
def relink(board: TileBoard, old_links: Int32Array2D, renumbered: Int32Array) -> None:
    """Fill in links and the hash table for tiles that have been given new numbers (0 if dropped)."""
    _, links, places, marks, table, _ = board
    for old in range(1, len(renumbered)):
        tile = renumbered[old]
        if tile:
            table[table_slot(places, table, places[tile, 0], places[tile, 1])] = tile
            for direction in range(NEIGHBOURS):
                other = old_links[old, direction]
                links[tile, direction] = renumbered[other]
                if other and not renumbered[other]:
                    marks[MISSING, tile] |= 1 << direction


@kernel
def wake_all(board: TileBoard) -> None:
    """Have the next round visit every tile, and every place that live cells can reach."""
    marks, state = board.marks, board.state
    parity = state.parity
    cells = pointer(board.cells[parity])
    marks[1 - parity] = 0
    for tile in range(1, state.count):
        reach = tile_reach(offset(cells, TILE_WORDS * tile))
        if reach and marks[UNEVEN, tile]:
            reach = ALL_NEIGHBOURS
        marks[parity, tile] = 1
        marks[WANTED, tile] = marks[MISSING, tile] & reach
    state.cursor = state.visited = 0
    state.is_growing = True
    state.awake = state.count


@kernel
def sweep(arrays: TileBoard, network: Int32Array, scratch: UInt32Array, quota: int) -> bool:
    """Visit about `quota` of this round's tiles; True if none is left. Threads may share a round."""
    board = pointers(arrays)
    state = board.state
    room = len(arrays.links)
    has_marks = len(arrays.cells) > 2
    parity, count, stride = state.parity, state.count, state.stride
    old, new = offset(board.cells, TILE_WORDS * room * parity), offset(board.cells, TILE_WORDS * room * (1 - parity))
    awake, woken = offset(board.marks, room * parity), offset(board.marks, room * (1 - parity))
    work = RoundWork(board, room, old, new, pointer(network), pointer(scratch))
    reaches = offset(pointer(scratch), REACHES_START)
    visited = 0
    start = 0
    while visited < quota:
        start = _fetch_add(state, "cursor", _SHARE_TILES)
        if start >= count:
            break
        for group in range(start, min(start + _SHARE_TILES, count), GROUP_TILES):
            stepped = nonzero_bytes(offset(awake, group))
            if not stepped:
                continue
            clear_bytes(offset(awake, group))
            visited += count_bits(stepped)
            waiting = stepped
            done = 0
            while waiting:
                tile = group + lowest_bit(waiting)
                waiting = without_lowest_bit(waiting)
                if has_marks:
                    reach = step_with_marks(work, tile, stride)
                elif board.marks[UNEVEN * room + tile]:
                    reach = step_uneven(work, tile, stride)
                else:
                    reach = step_tile(old, new, tile, offset(board.links, NEIGHBOURS * tile), stride, work.network)
                reaches[done] = reach
                done += 1
            # Waking comes afterwards: a store whose address hangs on one tile's result would hold up the next's loads.
            wake_reached(work, woken, group, stepped, reaches)
    _fetch_add(state, "visited", visited)
    return start >= count


@kernel
def grow(board: TileBoard) -> int:
    """Make the tiles that the next round needs; FULL if there is no room for them all yet."""
    state = board.state
    # What a paused round has asked for so far belongs to the round after it.
    if not state.is_growing or state.cursor != 0:
        return GOING
    marks, places = board.marks, board.places
    for group in range(0, state.count, GROUP_TILES):
        waiting = nonzero_bytes(offset(pointer(marks[WANTED]), group))
        while waiting:
            if state.count + NEIGHBOURS > len(places):
                return FULL
            tile = group + lowest_bit(waiting)
            waiting = without_lowest_bit(waiting)
            for direction in range(NEIGHBOURS):
                if (marks[WANTED, tile] >> direction) & 1:
                    x = wrapped(places[tile, 0] + DX[direction], state.width)
                    y = wrapped(places[tile, 1] + DY[direction], state.height)
                    marks[state.parity, tile_at(board, x, y)] = 1
            marks[WANTED, tile] = 0
    state.is_growing = False
    return GOING


@kernel
def finish_round(state: TileState) -> None:
    state.parity = 1 - state.parity
    state.awake = state.visited
    state.cursor = state.visited = 0


@kernel
def run(board: TileBoard, network: Int32Array, scratch: UInt32Array, rounds: int, quota: int) -> tuple[int, int]:
    """Do up to that many rounds within a quota of visits; gives the number done and why it stopped."""
    state = board.state
    for done in range(rounds):
        if state.is_growing and grow(board) == FULL:
            return done, FULL
        if quota <= 0 or not sweep(board, network, scratch, quota):
            return done, GOING
        finish_round(state)
        if state.awake == 0:
            return done + 1, ASLEEP
        # A round costs a little even where it visits nothing.
        quota -= state.awake + 2 + state.count // _SHARE_TILES
    return rounds, GOING


@kernel
def count_cells(cells: UInt32Array2D) -> int:
    total = 0
    rows = pointer(cells)
    for first in range(0, cells.size, 8):
        # The first and last word of a vector are spares.
        for lane in range(1, 7):
            total += count_bits(rows[first + lane])
    return total


@kernel
def list_blocks(cells: UInt32Array2D, places: Int64Array2D, state: TileState, blocks: BlockList) -> int:
    """Write out the blocks that hold cells, and give their number."""
    x, y, bits = blocks
    count = 0
    for tile in range(1, len(cells)):
        rows = offset(pointer(cells), TILE_WORDS * tile)
        if not tile_reach(rows):
            continue
        left, top = tile_start(places[tile, 0], state.width), tile_start(places[tile, 1], state.height)
        for down in range(SIDE // 8):
            for across in range(SIDE // 8):
                block = 0
                for line in range(8):
                    block |= ((rows[word_of(8 * down + line)] >> (HALO + 8 * across)) & 0xFF) << 8 * line
                # An empty block is written too, and then overwritten, which spares a jump.
                x[count], y[count] = (left >> 3) + across, (top >> 3) + down
                bits[count] = block
                count += block != 0
    return count


@kernel
def paint(
    cells: UInt32Array2D, places: Int64Array2D, state: TileState, x: int, y: int, shrink: int, image: UInt8Array2D
) -> None:
    """Add up the live cells of each sample, for `shrink` up to 3. (x, y) is the first sample."""
    height, width = image.shape
    for tile in range(1, len(cells)):
        left = tile_start(places[tile, 0], state.width) - (x << shrink)
        top = tile_start(places[tile, 1], state.height) - (y << shrink)
        if not (-SIDE < left < width << shrink and -SIDE < top < height << shrink):
            continue
        visible_columns = (1 << min(SIDE, (width << shrink) - left)) - (1 << max(0, -left))
        for row in range(max(0, -top), min(SIDE, (height << shrink) - top)):
            alive = (cells[tile, word_of(row)] >> HALO) & visible_columns
            line = offset(pointer(image), width * ((top + row) >> shrink))
            while alive:
                line[(left + lowest_bit(alive)) >> shrink] += 1
                alive = without_lowest_bit(alive)
    samples = pointer(image)
    for index in range(image.size):
        samples[index] = (samples[index] * 255) >> (2 * shrink)


@kernel
def occupied(cells: UInt32Array2D) -> Mask:
    """Whether each tile holds a cell."""
    found = np.empty(len(cells), np.bool_)
    for tile in range(len(cells)):
        found[tile] = tile_reach(offset(pointer(cells), TILE_WORDS * tile)) != 0
    return found
