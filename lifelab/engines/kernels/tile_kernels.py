"""The inner loops of the tiles engine; `lifelab.engines.binary.tiles` explains the structure."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lifelab.core import AnyArray, Mask
from lifelab.engines.kernels.intrinsics import (
    I64,
    Pointer,
    called,
    clear_bytes,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    nonzero_bytes,
    offset,
    pointer,
    pointers,
    set_chosen_bytes,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.support.arguments import (
    Int32Array,
    Int32Array2D,
    Int64Array,
    Int64Array2D,
    Record,
    UInt8Array2D,
    UInt32Array,
    UInt32Array2D,
    UInt64Array,
    array_type,
    record,
)
from lifelab.engines.kernels.vectors.square import (
    gather_tile,
    step_gathered_tile,
    step_marked_tile,
    step_tile,
    tile_reach,
)
from lifelab.engines.kernels.vectors.tile_layout import (
    ALL_NEIGHBOURS,
    DX,
    DY,
    EAST,
    EVERYWHERE,
    HALO,
    NEIGHBOURS,
    NORTH,
    NORTH_EAST,
    NORTH_WEST,
    OPPOSITE,
    SIDE,
    SOUTH,
    SOUTH_EAST,
    SOUTH_WEST,
    TILE_WORDS,
    WEST,
    fill_spare_words,
    word_of,
    word_of_square_row,
)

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
# A thread takes this many tiles of a round at a time.
_SHARE_TILES = 1024
# LifeHistory's states have this many bits, and each has a plane of its own.
_MARKED_PLANES = 3
# A gathered tile is three squares: see `step_gathered_tile`.
_GATHERED_WORDS = 3 * TILE_WORDS
# A thread's scratch has a gathered tile for each plane, and then the reaches of a group of tiles.
_REACHES_START = _MARKED_PLANES * _GATHERED_WORDS
SCRATCH_SIZE = _REACHES_START + GROUP_TILES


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


class _Round(NamedTuple):
    """What one thread needs to step a tile."""

    board: TileBoard
    # The number of tiles that the arrays have room for.
    room: int
    old: Pointer
    new: Pointer
    network: Pointer
    squares: Pointer


def _type_fetch_add(_context: Any, fields: Any, name: Any, _amount: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = cgutils.get_record_member(builder, values[0], fields.offset(name.literal_value), I64)
        return builder.atomic_rmw("add", address, values[2], "monotonic")

    return types.int64(fields, name, types.int64), generate


# `_fetch_add(record, "field", amount)` adds to a field that threads share, and gives its value before.
_fetch_add = intrinsic(prefer_literal=True)(_type_fetch_add)


# The next seven functions work along one axis, on which the grid has that `size`.
@inlined
def _tile_count(size: int) -> int:
    return (size + SIDE - 1) // SIDE


@inlined
def _tile_start(index: int, size: int) -> int:
    """A last tile narrower than the halo takes eight cells from the one before it."""
    if size > SIDE and 0 < size % SIDE < HALO and index == size // SIDE:
        return SIDE * index - 8
    return SIDE * index


@inlined
def _tile_size(index: int, size: int) -> int:
    if size == 0:
        return SIDE
    index %= _tile_count(size)
    return min(_tile_start(index + 1, size), size) - _tile_start(index, size)


@inlined
def _tile_holding(position: int, size: int) -> int:
    index = position // SIDE
    return index + (_tile_start(index + 1, size) <= position)


@inlined
def _is_off_grid(index: int, size: int, wraps: int) -> bool:
    return size != 0 and wraps == 0 and not 0 <= index < _tile_count(size)


@inlined
def _wrapped(index: int, size: int) -> int:
    return index % _tile_count(size) if size else index


@inlined
def _is_by_uneven_edge(index: int, size: int, wraps: int) -> bool:
    for other in range(index - 1, index + 2):
        if _is_off_grid(other, size, wraps) or _tile_size(other, size) != SIDE:
            return True
    return False


@inlined
def _slot(places: Int64Array2D, table: Int32Array, x: int, y: int) -> int:
    """Where the tile at that place is, or would go, in the hash table."""
    mixed = (np.uint64(x) * np.uint64(0xD6E8FEB86659FD93) + np.uint64(y)) * np.uint64(0x9E3779B97F4A7C15)
    slot = signed(mixed >> np.uint64(33)) & (len(table) - 1)
    while table[slot] and (places[table[slot], 0] != x or places[table[slot], 1] != y):
        slot = (slot + 1) & (len(table) - 1)
    return slot


@called
def _tile_at(board: TileBoard, x: int, y: int) -> int:
    """The tile at that place, made and linked to its neighbours if it is new."""
    _, links, places, marks, table, state = board
    slot = _slot(places, table, x, y)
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
        if _is_off_grid(column, width, wraps) or _is_off_grid(row, height, wraps):
            continue
        other = table[_slot(places, table, _wrapped(column, width), _wrapped(row, height))]
        links[tile, direction] = other
        if other:
            links[other, OPPOSITE[direction]] = tile
            marks[MISSING, other] &= ~(1 << OPPOSITE[direction])
        else:
            marks[MISSING, tile] |= 1 << direction
    return int(tile)


@kernel
def add_blocks(board: TileBoard, plane: int, blocks: BlockList, start: int) -> int:
    """Add blocks from `start` on, and give the index of the first for which there was no room."""
    state = board.state
    cells = pointer(board.cells[2 * plane + state.parity])
    for block in range(start, len(blocks.bits)):
        if state.count == len(board.links):
            return block
        x, y = 8 * blocks.x[block], 8 * blocks.y[block]
        column, row = _tile_holding(x, state.width), _tile_holding(y, state.height)
        rows = offset(cells, TILE_WORDS * _tile_at(board, column, row))
        left = x - _tile_start(column, state.width)
        top = y - _tile_start(row, state.height)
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
            table[_slot(places, table, places[tile, 0], places[tile, 1])] = tile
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


@inlined
def _gather_uneven(board: TileBoard, old: Pointer, tile: int, out: Pointer) -> None:
    """Lay out the three squares of `step_gathered_tile` for a tile of any size."""
    state = board.state
    links = offset(board.links, NEIGHBOURS * tile)
    x, y = board.places[2 * tile], board.places[2 * tile + 1]
    width, height = _tile_size(x, state.width), _tile_size(y, state.height)
    west_width = _tile_size(x - 1, state.width)
    north_height = _tile_size(y - 1, state.height)
    rim = (1 << HALO) - 1
    inner = ((1 << width) - 1) << HALO
    allowed = inner
    if not _is_off_grid(x - 1, state.width, state.wraps):
        allowed |= rim
    if not _is_off_grid(x + 1, state.width, state.wraps):
        allowed |= rim << (HALO + width)
    for index in range(_GATHERED_WORDS):
        out[index] = 0
    # The square's rows come from three bands of tiles: those above, those level with it, and those below.
    for band in range(-1, 2):
        if _is_off_grid(y + band, state.height, state.wraps):
            continue
        if band == 0:
            west, middle, east = links[WEST], tile, links[EAST]
            first, end = HALO, HALO + height
            row_shift = 0
        elif band < 0:
            west, middle, east = links[NORTH_WEST], links[NORTH], links[NORTH_EAST]
            first, end = max(0, HALO - north_height), HALO
            row_shift = north_height
        else:
            west, middle, east = links[SOUTH_WEST], links[SOUTH], links[SOUTH_EAST]
            first, end = HALO + height, 2 * HALO + height
            row_shift = -height
        for row in range(first, end):
            source = offset(old, word_of_square_row(row + row_shift))
            word = word_of_square_row(row)
            beside = (source[TILE_WORDS * west] >> west_width) | (source[TILE_WORDS * east] << width)
            out[word] = source[TILE_WORDS * middle] | beside
            out[TILE_WORDS + word] = allowed
            out[2 * TILE_WORDS + word] = inner if band == 0 else 0


@inlined
def _step_with_marks(work: _Round, tile: int, stride: int) -> int:
    """Step a tile of LifeHistory, and give the reach of its changes."""
    board, room = work.board, work.room
    is_uneven = board.marks[UNEVEN * room + tile]
    for plane in range(_MARKED_PLANES):
        source = offset(work.old, 2 * TILE_WORDS * room * plane)
        out = offset(work.squares, _GATHERED_WORDS * plane)
        if is_uneven:
            _gather_uneven(board, source, tile, out)
        else:
            gather_tile(source, tile, offset(board.links, NEIGHBOURS * tile), out)
    old, new = offset(work.old, TILE_WORDS * tile), offset(work.new, TILE_WORDS * tile)
    reach: int = step_marked_tile(work.squares, old, new, 2 * room, stride, work.network)
    return EVERYWHERE if reach and is_uneven else reach


@inlined
def _step_uneven(work: _Round, tile: int, stride: int) -> int:
    """Step a tile by an uneven edge. Its edges are not where a reach is measured, so a change wakes every side."""
    _gather_uneven(work.board, work.old, tile, work.squares)
    old, new = offset(work.old, TILE_WORDS * tile), offset(work.new, TILE_WORDS * tile)
    return EVERYWHERE if step_gathered_tile(work.squares, old, new, stride, work.network) else 0


@inlined
def _wake_reached(work: _Round, woken: Pointer, group: int, stepped: int, reaches: Pointer) -> None:
    """Mark for the next round the tiles that a group's changes reach. `stepped` has a bit for each that was visited."""
    board, room = work.board, work.room
    for index in range(count_bits(stepped)):
        tile = group + lowest_bit(stepped)
        stepped = without_lowest_bit(stepped)
        reach = signed(reaches[index])
        if reach:
            set_chosen_bytes(woken, offset(board.links, NEIGHBOURS * tile), reach, tile)
            woken[tile] = 1
            wanted = reach & board.marks[MISSING * room + tile]
            if wanted:
                board.marks[WANTED * room + tile] = wanted
                board.state.is_growing = True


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
    work = _Round(board, room, old, new, pointer(network), pointer(scratch))
    reaches = offset(pointer(scratch), _REACHES_START)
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
                    reach = _step_with_marks(work, tile, stride)
                elif board.marks[UNEVEN * room + tile]:
                    reach = _step_uneven(work, tile, stride)
                else:
                    reach = step_tile(old, new, tile, offset(board.links, NEIGHBOURS * tile), stride, work.network)
                reaches[done] = reach
                done += 1
            # Waking comes afterwards: a store whose address hangs on one tile's result would hold up the next's loads.
            _wake_reached(work, woken, group, stepped, reaches)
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
                    x = _wrapped(places[tile, 0] + DX[direction], state.width)
                    y = _wrapped(places[tile, 1] + DY[direction], state.height)
                    marks[state.parity, _tile_at(board, x, y)] = 1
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
        left, top = _tile_start(places[tile, 0], state.width), _tile_start(places[tile, 1], state.height)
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
        left = _tile_start(places[tile, 0], state.width) - (x << shrink)
        top = _tile_start(places[tile, 1], state.height) - (y << shrink)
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
