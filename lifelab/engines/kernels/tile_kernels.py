"""The inner loops of the tiles engine; `lifelab.engines.binary.tiles` explains the structure.

Per tile, `cells` holds two buffers of 32 words, `links` the eight neighbours (0 where there is none)
and `places` its column and row. `marks` has a row of one byte per tile for each of the names below.
For a board in the states of LifeHistory, `cells` goes on with two buffers for each of the two higher bits.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import types

from lifelab.core import AnyArray, Bytes, Indices, Ints, Mask, Words
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    clear_bytes,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    nonzero_bytes,
    offset,
    operation,
    pointer,
    set_chosen_bytes,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.square import (
    EAST,
    NORTH,
    NORTH_EAST,
    NORTH_WEST,
    SOUTH,
    SOUTH_EAST,
    SOUTH_WEST,
    WEST,
    gather_tile,
    step_gathered_tile,
    step_marked_tile,
    step_tile,
    tile_reach,
)

SIDE = 24
HALO = 4

# Rows 0 and 1 of `marks` say which tiles to visit in a round of even and of odd parity. Then: the
# directions with no neighbour yet, those in which one is now needed, and whether it is by an uneven edge.
MISSING, WANTED, UNEVEN = 2, 3, 4
MARK_ROWS = 5

# Entries of `state`. A grid's WIDTH or HEIGHT is 0 where it is endless.
COUNT, PARITY, CURSOR, VISITED, GROWING, STRIDE, WIDTH, HEIGHT, WRAPS, AWAKE = range(10)
STATE_SIZE = 10

# What `run` and `grow` report.
GOING, FULL, ASLEEP = range(3)

_DX = (0, 0, -1, 1, -1, 1, -1, 1)
_DY = (-1, 1, 0, 0, -1, -1, 1, 1)
_OPPOSITE = (SOUTH, NORTH, EAST, WEST, SOUTH_EAST, SOUTH_WEST, NORTH_EAST, NORTH_WEST)
_CHUNK = 1024
# Three squares for each of three planes, and the reaches of a group of tiles.
SCRATCH_SIZE = 9 * 32 + 64
_BOARD = "uint32[:, :, ::1], int32[:, ::1], int64[:, ::1], uint8[:, ::1], int32[::1], int64[::1]"


@operation(types.int64)
def fetch_add(builder: Any, address: Any, amount: Any) -> Any:
    """Add to an int64 that threads share, and give its value before."""
    return builder.atomic_rmw("add", address, amount, "monotonic")


@inlined
def _tile_count(size: int) -> int:
    return (size + SIDE - 1) // SIDE


@inlined
def _tile_start(index: int, size: int) -> int:
    """A last tile narrower than the halo takes eight cells from the one before it."""
    borrows = size > SIDE and 0 < size % SIDE < HALO and index == size // SIDE
    return SIDE * index - 8 * borrows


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
def _by_uneven_edge(index: int, size: int, wraps: int) -> bool:
    for other in range(index - 1, index + 2):
        if _is_off_grid(other, size, wraps) or _tile_size(other, size) != SIDE:
            return True
    return False


@inlined
def _wrapped(index: int, size: int) -> int:
    return index % _tile_count(size) if size else index


@inlined
def _row_index(row: int) -> int:
    return 8 * (row & 3) + (row >> 2)


@inlined
def _slot(places: Ints, table: Indices, x: int, y: int) -> int:
    """Where the tile at that place is, or would go, in the hash table."""
    mixed = (np.uint64(x) * np.uint64(0xD6E8FEB86659FD93) + np.uint64(y)) * np.uint64(0x9E3779B97F4A7C15)
    slot = signed(mixed >> np.uint64(33)) & (len(table) - 1)
    while table[slot] and (places[table[slot], 0] != x or places[table[slot], 1] != y):
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel("int64(int32[:, ::1], int64[:, ::1], uint8[:, ::1], int32[::1], int64[::1], int64, int64)")
def _tile_at(links: Indices, places: Ints, marks: Bytes, table: Indices, state: Ints, x: int, y: int) -> int:
    """The tile at that place, made and linked to its neighbours if it is new."""
    slot = _slot(places, table, x, y)
    if table[slot]:
        return int(table[slot])
    width, height, wraps = state[WIDTH], state[HEIGHT], state[WRAPS]
    tile = state[COUNT]
    state[COUNT] += 1
    table[slot] = tile
    places[tile, 0], places[tile, 1] = x, y
    marks[UNEVEN, tile] = _by_uneven_edge(x, width, wraps) or _by_uneven_edge(y, height, wraps)
    for direction in range(8):
        column, row = x + _DX[direction], y + _DY[direction]
        if _is_off_grid(column, width, wraps) or _is_off_grid(row, height, wraps):
            continue
        other = table[_slot(places, table, _wrapped(column, width), _wrapped(row, height))]
        links[tile, direction] = other
        if other:
            links[other, _OPPOSITE[direction]] = tile
            marks[MISSING, other] &= ~(1 << _OPPOSITE[direction])
        else:
            marks[MISSING, tile] |= 1 << direction
    return int(tile)


@kernel(f"int64({_BOARD}, int64[::1], int64[::1], uint64[::1], int64)")
def add_blocks(
    cells: AnyArray, links: Indices, places: Ints, marks: Bytes, table: Indices, state: Ints,
    x: Ints, y: Ints, bits: Words, start: int,
) -> int:  # fmt: skip
    """Add blocks from `start` on, and give the index of the first for which there was no room."""
    for block in range(start, len(bits)):
        if state[COUNT] == len(links):
            return block
        column, row = _tile_holding(8 * x[block], state[WIDTH]), _tile_holding(8 * y[block], state[HEIGHT])
        rows = cells[state[PARITY], _tile_at(links, places, marks, table, state, column, row)]
        left = HALO + 8 * x[block] - _tile_start(column, state[WIDTH])
        top = HALO + 8 * y[block] - _tile_start(row, state[HEIGHT])
        for line in range(8):
            rows[_row_index(top + line)] |= (signed(bits[block]) >> 8 * line & 0xFF) << left
        for first in range(0, 32, 8):
            rows[first], rows[first + 7] = rows[first + 6], rows[first + 1]
    return len(bits)


@kernel(f"void({_BOARD}, int32[:, ::1], int32[::1])")
def relink(
    cells: AnyArray, links: Indices, places: Ints, marks: Bytes, table: Indices, state: Ints,
    old_links: Indices, renumbered: Indices,
) -> None:  # fmt: skip
    """Fill in links and the hash table for tiles that have been given new numbers (0 if dropped)."""
    for old in range(1, len(renumbered)):
        tile = renumbered[old]
        if tile:
            table[_slot(places, table, places[tile, 0], places[tile, 1])] = tile
            for direction in range(8):
                other = old_links[old, direction]
                links[tile, direction] = renumbered[other]
                if other and not renumbered[other]:
                    marks[MISSING, tile] |= 1 << direction


@kernel(f"void({_BOARD})")
def wake_all(cells: AnyArray, links: Indices, places: Ints, marks: Bytes, table: Indices, state: Ints) -> None:
    """Have the next round visit every tile, and every place that live cells can reach."""
    parity = state[PARITY]
    marks[1 - parity] = 0
    for tile in range(1, state[COUNT]):
        reach = tile_reach(offset(pointer(cells[parity]), 32 * tile))
        marks[parity, tile] = 1
        marks[WANTED, tile] = marks[MISSING, tile] & (0xFF if reach and marks[UNEVEN, tile] else reach)
    state[CURSOR] = state[VISITED] = 0
    state[GROWING] = 1
    state[AWAKE] = state[COUNT]


@inlined
def _gather_uneven(old: Pointer, tile: int, links: Pointer, place: Pointer, state: Pointer, out: Pointer) -> None:
    """Lay out the three squares of `step_gathered_tile` for a tile of any size."""
    x, y, wraps = place[0], place[1], state[WRAPS]
    width, west_width = _tile_size(x, state[WIDTH]), _tile_size(x - 1, state[WIDTH])
    height, north_height = _tile_size(y, state[HEIGHT]), _tile_size(y - 1, state[HEIGHT])
    inner = ((1 << width) - 1) << HALO
    allowed = inner
    if not _is_off_grid(x - 1, state[WIDTH], wraps):
        allowed |= 0xF
    if not _is_off_grid(x + 1, state[WIDTH], wraps):
        allowed |= 0xF << (HALO + width)
    for index in range(96):
        out[index] = 0
    for band in range(-1, 2):
        if _is_off_grid(y + band, state[HEIGHT], wraps):
            continue
        if band == 0:
            west, middle, east = links[WEST], tile, links[EAST]
            first, last, source = HALO, HALO + height, 0
        elif band < 0:
            west, middle, east = links[NORTH_WEST], links[NORTH], links[NORTH_EAST]
            first, last, source = max(0, HALO - north_height), HALO, north_height
        else:
            west, middle, east = links[SOUTH_WEST], links[SOUTH], links[SOUTH_EAST]
            first, last, source = HALO + height, 2 * HALO + height, -height
        for row in range(first, last):
            at, to = _row_index(row + source), _row_index(row)
            out[to] = old[32 * west + at] >> west_width | old[32 * middle + at] | old[32 * east + at] << width
            out[32 + to] = allowed
            out[64 + to] = inner if band == 0 else 0


@kernel(f"boolean({_BOARD}, int32[::1], uint32[::1], int64)")
def sweep(
    cells: AnyArray, links: Indices, places: Ints, marks: Bytes, table: Indices, state: Ints,
    circuit: Indices, scratch: AnyArray, quota: int,
) -> bool:  # fmt: skip
    """Visit about `quota` of this round's tiles; True if none is left. Threads may share a round."""
    room, status, gates = len(links), pointer(state), pointer(circuit)
    parity, count, stride = state[PARITY], state[COUNT], state[STRIDE]
    old, new = offset(pointer(cells), 32 * room * parity), offset(pointer(cells), 32 * room * (1 - parity))
    flags, squares, reaches = pointer(marks), pointer(scratch), offset(pointer(scratch), SCRATCH_SIZE - 64)
    awake, woken = offset(flags, room * parity), offset(flags, room * (1 - parity))
    has_states = len(cells) > 2
    visited = 0
    start = 0
    while visited < quota:
        start = fetch_add(offset(status, CURSOR), _CHUNK)
        if start >= count:
            break
        for group in range(start, min(start + _CHUNK, count), 64):
            waiting = nonzero_bytes(offset(awake, group))
            if not waiting:
                continue
            clear_bytes(offset(awake, group))
            visited += count_bits(waiting)
            stepped, done = waiting, 0
            while waiting:
                tile = group + lowest_bit(waiting)
                waiting = without_lowest_bit(waiting)
                around = offset(pointer(links), 8 * tile)
                if has_states:
                    place, is_uneven = offset(pointer(places), 2 * tile), flags[UNEVEN * room + tile]
                    for plane in range(3):
                        source, out = offset(old, 64 * room * plane), offset(squares, 96 * plane)
                        if is_uneven:
                            _gather_uneven(source, tile, around, place, status, out)
                        else:
                            gather_tile(source, tile, around, out)
                    own, own_new = offset(old, 32 * tile), offset(new, 32 * tile)
                    reach = step_marked_tile(squares, own, own_new, 2 * room, stride, gates)
                    reach = 0x1FF if reach and is_uneven else reach
                elif flags[UNEVEN * room + tile]:
                    _gather_uneven(old, tile, around, offset(pointer(places), 2 * tile), status, squares)
                    reach = step_gathered_tile(squares, offset(old, 32 * tile), offset(new, 32 * tile), stride, gates)
                    reach = 0x1FF if reach else 0
                else:
                    reach = step_tile(old, new, tile, around, stride, gates)
                reaches[done], done = reach, done + 1
            # Waking comes afterwards: a store whose address hangs on one tile's result would hold up the next's loads.
            for index in range(done):
                tile, reach = group + lowest_bit(stepped), signed(reaches[index])
                stepped = without_lowest_bit(stepped)
                if reach:
                    set_chosen_bytes(woken, offset(pointer(links), 8 * tile), reach, tile)
                    woken[tile] = 1
                    wanted = reach & flags[MISSING * room + tile]
                    if wanted:
                        flags[WANTED * room + tile] = wanted
                        status[GROWING] = 1
    fetch_add(offset(status, VISITED), visited)
    return start >= count


@kernel(f"int64({_BOARD})")
def grow(cells: AnyArray, links: Indices, places: Ints, marks: Bytes, table: Indices, state: Ints) -> int:
    """Make the tiles that the next round needs; FULL if there is no room for them all yet."""
    # What a paused round has asked for so far belongs to the round after it.
    if state[GROWING] and state[CURSOR] == 0:
        for group in range(0, state[COUNT], 64):
            waiting = nonzero_bytes(offset(pointer(marks), WANTED * len(links) + group))
            while waiting:
                if state[COUNT] + 8 > len(links):
                    return FULL
                tile = group + lowest_bit(waiting)
                waiting = without_lowest_bit(waiting)
                for direction in range(8):
                    if marks[WANTED, tile] >> direction & 1:
                        x = _wrapped(places[tile, 0] + _DX[direction], state[WIDTH])
                        y = _wrapped(places[tile, 1] + _DY[direction], state[HEIGHT])
                        marks[state[PARITY], _tile_at(links, places, marks, table, state, x, y)] = 1
                marks[WANTED, tile] = 0
        state[GROWING] = 0
    return GOING


@kernel("void(int64[::1])")
def finish_round(state: Ints) -> None:
    state[PARITY] = 1 - state[PARITY]
    state[AWAKE] = state[VISITED]
    state[CURSOR] = state[VISITED] = 0


@kernel(f"UniTuple(int64, 2)({_BOARD}, int32[::1], uint32[::1], int64, int64)")
def run(
    cells: AnyArray, links: Indices, places: Ints, marks: Bytes, table: Indices, state: Ints,
    circuit: Indices, scratch: AnyArray, rounds: int, quota: int,
) -> tuple[int, int]:  # fmt: skip
    """Do up to that many rounds within a quota of visits; gives the number done and why it stopped."""
    for done in range(rounds):
        if grow(cells, links, places, marks, table, state) == FULL:
            return done, FULL
        if quota <= 0 or not sweep(cells, links, places, marks, table, state, circuit, scratch, quota):
            return done, GOING
        finish_round(state)
        if state[AWAKE] == 0:
            return done + 1, ASLEEP
        quota -= state[AWAKE] + 2 + state[COUNT] // 1024
    return rounds, GOING


@kernel("int64(uint32[:, ::1])")
def count_cells(cells: AnyArray) -> int:
    total = 0
    rows = pointer(cells)
    for first in range(0, cells.size, 8):
        for lane in range(1, 7):
            total += count_bits(rows[first + lane])
    return total


@kernel("int64(uint32[:, ::1], int64[:, ::1], int64[::1], int64[::1], int64[::1], uint64[::1])")
def list_blocks(cells: AnyArray, places: Ints, state: Ints, x: Ints, y: Ints, bits: Words) -> int:
    """Write out the blocks that hold cells, and give their number."""
    count = 0
    for tile in range(1, len(cells)):
        rows = offset(pointer(cells), 32 * tile)
        if not tile_reach(rows):
            continue
        left, top = _tile_start(places[tile, 0], state[WIDTH]), _tile_start(places[tile, 1], state[HEIGHT])
        for down in range(3):
            for across in range(3):
                block = 0
                for line in range(8):
                    block |= (rows[_row_index(HALO + 8 * down + line)] >> (HALO + 8 * across) & 0xFF) << 8 * line
                x[count], y[count], bits[count] = (left >> 3) + across, (top >> 3) + down, block
                count += block != 0
    return count


@kernel("void(uint32[:, ::1], int64[:, ::1], int64[::1], int64, int64, int64, uint8[:, ::1])")
def paint(cells: AnyArray, places: Ints, state: Ints, x: int, y: int, shrink: int, image: Bytes) -> None:
    """Add up the live cells of each sample, for `shrink` up to 3. (x, y) is the first sample."""
    height, width = image.shape
    for tile in range(1, len(cells)):
        left = _tile_start(places[tile, 0], state[WIDTH]) - (x << shrink)
        top = _tile_start(places[tile, 1], state[HEIGHT]) - (y << shrink)
        if not (-SIDE < left < width << shrink and -SIDE < top < height << shrink):
            continue
        seen = (1 << min(SIDE, (width << shrink) - left)) - (1 << max(0, -left))
        for row in range(max(0, -top), min(SIDE, (height << shrink) - top)):
            alive = cells[tile, _row_index(HALO + row)] >> HALO & seen
            line = offset(pointer(image), width * ((top + row) >> shrink))
            while alive:
                line[(left + lowest_bit(alive)) >> shrink] += 1
                alive = without_lowest_bit(alive)
    samples = pointer(image)
    for index in range(image.size):
        samples[index] = samples[index] * 255 >> 2 * shrink


@kernel("boolean[::1](uint32[:, ::1])")
def occupied(cells: AnyArray) -> Mask:
    found = np.empty(len(cells), np.bool_)
    for tile in range(len(cells)):
        found[tile] = tile_reach(offset(pointer(cells), 32 * tile)) != 0
    return found
