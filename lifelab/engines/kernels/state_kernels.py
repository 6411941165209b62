"""Stepping cells that are a byte each; `lifelab.engines.multistate.tiles` explains the structure.

A tile is a square whose side is a multiple of 64. Only the box in which something can change is stepped: its cells
and those round it are copied into a window, so no loop needs to know where tiles end.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from lifelab.core import AnyArray, Bytes, Indices, Ints
from lifelab.engines.kernels.decision_step import (
    ALTERNATES,
    BIRTHS,
    COUNT_NINE,
    EDGES,
    HEAD,
    LOOK_UP_BIRTHS,
    MATCH,
    METHOD,
    ODD_SHAPE,
    PERMUTES,
    REACH,
    SHAPE,
    SLANTS,
    STATE_WEIGHTS,
    STATES,
    SUM_EDGES,
    SURVIVALS,
    WORDS,
    look_up,
    match,
)
from lifelab.engines.kernels.intrinsics import (
    I8,
    I32,
    I64,
    Pointer,
    as_words,
    count_bits,
    inlined,
    kernel,
    load_as,
    lowest_bit,
    nonzero_bytes,
    offset,
    operation,
    pointer,
    signed,
    store_at,
    without_lowest_bit,
)

# Entries of `state`. TILE is the next to be stepped, and PARITY says which buffer has the present generation.
TILE, PARITY, HAS_CHANGED = range(3)
CHUNK = 64
# A bit for each cell of a chunk whose x is even.
_EVEN_COLUMNS = 0x5555555555555555

_BYTES, _SUMS = ir.VectorType(I8, CHUNK), ir.VectorType(I32, CHUNK)


def _spread(builder: Any, value: Any, kind: Any) -> Any:
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, kind.count)(None))


def _bits(builder: Any, flags: Any) -> Any:
    return builder.bitcast(flags, I64)


def _are_alive(builder: Any, address: Any, kind: Any) -> Any:
    cells = load_as(builder, address, ir.VectorType(I8, kind.count))
    return builder.zext(builder.icmp_unsigned("==", cells, cells.type([1] * kind.count)), kind)


@operation(types.void)
def _copy_chunk(builder: Any, target: Any, source: Any) -> None:
    store_at(builder, target, load_as(builder, source, _BYTES))


@operation(types.int64)
def _unequal_bytes(builder: Any, first: Any, second: Any) -> Any:
    return _bits(builder, builder.icmp_unsigned("!=", *(load_as(builder, each, _BYTES) for each in (first, second))))


def _sum_of_nine(builder: Any, corner: Any, stride: Any, term: Callable[[Any], Any]) -> Any:
    total = _BYTES(None)
    for dy in range(3):
        for dx in range(3):
            total = builder.add(total, term(builder.gep(corner, [builder.add(builder.mul(stride, I64(dy)), I64(dx))])))
    return total


@operation(types.void)
def _count_nine(builder: Any, counts: Any, corner: Any, stride: Any) -> None:
    """The live cells of the 3×3 squares that start at each of a chunk's cells."""
    store_at(builder, counts, _sum_of_nine(builder, corner, stride, partial(_are_alive, builder, kind=_BYTES)))


@operation(types.void)
def _count_nine_of_any_state(builder: Any, counts: Any, corner: Any, stride: Any) -> None:
    def are_occupied(address: Any) -> Any:
        return builder.zext(builder.icmp_unsigned("!=", load_as(builder, address, _BYTES), _BYTES(None)), _BYTES)

    store_at(builder, counts, _sum_of_nine(builder, corner, stride, are_occupied))


@operation(types.void)
def _copy_or_clear(builder: Any, target: Any, source: Any, kept: Any) -> None:
    flags = builder.bitcast(kept, ir.VectorType(ir.IntType(1), CHUNK))
    store_at(builder, target, builder.select(flags, load_as(builder, source, _BYTES), _BYTES(None)))


@operation(types.int64)
def _in_run(builder: Any, counts: Any, first: Any, more: Any) -> Any:
    """A bit for each of a chunk's counts, which are bytes or int32, that is from `first` to `first + more`."""
    kind = _BYTES if counts.type.pointee == I8 else _SUMS
    above = builder.sub(load_as(builder, counts, kind), _spread(builder, first, kind))
    return _bits(builder, builder.icmp_unsigned("<=", above, _spread(builder, more, kind)))


@operation(types.void)
def _age(builder: Any, target: Any, source: Any, born: Any, survives: Any, last: Any) -> None:
    """A chunk's next states, given bits for where the counts allow a birth and a survival."""
    cells, ones, flags = load_as(builder, source, _BYTES), _BYTES([1] * CHUNK), ir.VectorType(ir.IntType(1), CHUNK)
    is_empty, is_alive, is_last = (
        builder.icmp_unsigned("==", cells, each) for each in (_BYTES(None), ones, _spread(builder, last, _BYTES))
    )
    lives = builder.or_(builder.and_(_bits(builder, is_empty), born), builder.and_(_bits(builder, is_alive), survives))
    older = builder.select(builder.or_(is_empty, is_last), _BYTES(None), builder.add(cells, ones))
    store_at(builder, target, builder.select(builder.bitcast(lives, flags), ones, older))


@operation(types.int64)
def _sum_along(builder: Any, sums: Any, cells: Any, before: Any) -> Any:
    """Write the running total of 16 cells' being alive, from `before`; and give its end."""
    kind, places = ir.VectorType(I8, 16), ir.VectorType(I32, 16)
    total = _are_alive(builder, cells, kind)
    for lag in (1, 2, 4, 8):
        total = builder.add(total, builder.shuffle_vector(kind(None), total, places(list(range(16 - lag, 32 - lag)))))
    store_at(builder, sums, builder.add(builder.zext(total, places), _spread(builder, before, places)))
    return builder.add(before, builder.zext(builder.extract_element(total, I32(15)), I64))


@operation(types.void)
def _add_chunks(builder: Any, target: Any, first: Any, second: Any) -> None:
    store_at(builder, target, builder.add(load_as(builder, first, _SUMS), load_as(builder, second, _SUMS)))


@operation(types.void)
def _add_difference(builder: Any, counts: Any, so_far: Any, plus: Any, minus: Any) -> None:
    difference = builder.sub(load_as(builder, plus, _SUMS), load_as(builder, minus, _SUMS))
    store_at(builder, counts, builder.add(load_as(builder, so_far, _SUMS), difference))


@operation(types.void)
def _add_weighted_difference(builder: Any, counts: Any, plus: Any, minus: Any, weight: Any) -> None:
    difference = builder.sub(load_as(builder, plus, _SUMS), load_as(builder, minus, _SUMS))
    weighted = builder.mul(difference, _spread(builder, weight, _SUMS))
    store_at(builder, counts, builder.add(load_as(builder, counts, _SUMS), weighted))


@operation(types.int64)
def _highest_bit(builder: Any, value: Any) -> Any:
    return builder.sub(I64(63), builder.ctlz(value, ir.IntType(1)(1)))


@inlined
def _within(x: int, left: int, right: int) -> int:
    """A bit for each cell of the chunk at x that lies from `left` up to `right`."""
    return signed(~np.uint64(0) >> np.uint64(max(x + CHUNK - right, 0))) & -1 << max(left - x, 0)


@inlined
def _margin(reach: int) -> int:
    """The cells to either side of a tile in the window: whole chunks, and more than the reach, as the sums need."""
    return (reach // CHUNK + 1) * CHUNK


@inlined
def _fill_window(window: Pointer, cells: Pointer, links: Pointer, side: int, reach: int, top: int, bottom: int) -> None:
    """Row `reach` of the window is the tile's row `top`, and its cells start after a margin of whole chunks."""
    margin = _margin(reach)
    for y in range(top - reach, bottom + reach):
        beside = offset(links, 0 if y < 0 else 6 if y >= side else 3)
        row, start = offset(window, (y - top + reach) * (side + 2 * margin)), (y & side - 1) * side
        west = offset(cells, beside[0] * side * side + start + side - margin)
        own, east = offset(cells, beside[1] * side * side + start), offset(cells, beside[2] * side * side + start)
        for x in range(0, margin, CHUNK):
            _copy_chunk(offset(row, x), offset(west, x))
            _copy_chunk(offset(row, margin + side + x), offset(east, x))
        for x in range(0, side, CHUNK):
            _copy_chunk(offset(row, margin + x), offset(own, x))


@inlined
def _look_up_chunk(out: Pointer, cells: Pointer, stride: int, scratch: Pointer, program: Pointer, wanted: int) -> None:
    _count_nine_of_any_state(scratch, offset(cells, -stride - 1), stride)
    if program[METHOD] == LOOK_UP_BIRTHS:
        _copy_or_clear(out, cells, ~wanted | _in_run(scratch, 3, 1))
        wanted &= _in_run(scratch, 3, 0) & ~nonzero_bytes(cells)
    else:
        _copy_chunk(out, cells)
        wanted &= nonzero_bytes(scratch)
    if program[METHOD] == MATCH:
        while wanted:
            x, wanted = lowest_bit(wanted), without_lowest_bit(wanted)
            out[x] = match(program, offset(cells, x))
    while wanted:
        x, wanted = lowest_bit(wanted), without_lowest_bit(wanted)
        out[x] = look_up(program, offset(cells, x))


@inlined
def _allowed(counts: Pointer, program: Pointer) -> tuple[int, int]:
    """Bits for the cells of a chunk whose counts allow a birth, and for those whose counts allow a survival."""
    runs, born, survives = offset(program, HEAD), 0, 0
    for index in range(program[BIRTHS]):
        born |= _in_run(counts, runs[2 * index], runs[2 * index + 1])
    for index in range(program[BIRTHS], program[BIRTHS] + program[SURVIVALS]):
        survives |= _in_run(counts, runs[2 * index], runs[2 * index + 1])
    return born, survives


@inlined
def _sum_edges(counts: Pointer, sums: Pointer, shape: Pointer) -> None:
    """A chunk's counts, from the tables of sums at its place. The chunk after `counts` holds zeros."""
    edges = offset(shape, 2)
    _add_difference(counts, offset(counts, CHUNK), offset(sums, edges[0]), offset(sums, edges[1]))
    for index in range(2, 2 * shape[0], 2):
        _add_difference(counts, counts, offset(sums, edges[index]), offset(sums, edges[index + 1]))
    weighted = offset(edges, 2 * shape[0])
    for index in range(0, 3 * shape[1], 3):
        plus, minus = offset(sums, weighted[index]), offset(sums, weighted[index + 1])
        _add_weighted_difference(counts, plus, minus, weighted[index + 2])


@inlined
def _allowed_by_edges(counts: Pointer, sums: Pointer, program: Pointer, y: int) -> tuple[int, int]:
    """On a triangular grid, the cells whose x + y is odd have a shape of their own."""
    _sum_edges(counts, sums, offset(program, program[SHAPE]))
    born, survives = _allowed(counts, program)
    if program[ODD_SHAPE]:
        _sum_edges(counts, sums, offset(program, program[ODD_SHAPE]))
        odd_born, odd_survives = _allowed(counts, program)
        even = ~_EVEN_COLUMNS if y & 1 else _EVEN_COLUMNS
        born = born & even | odd_born & ~even
        survives = survives & even | odd_survives & ~even
    return born, survives


@inlined
def _fill_sums(sums: Pointer, window: Pointer, program: Pointer, side: int, rows: int, left: int, right: int) -> None:
    """Sum the live cells along each row, and those sums down each slant. Row y of the window is row y + 2 of a table.

    What lies outside those rows and columns cancels out of every edge, so it is left as it was.
    """
    reach = program[REACH]
    stride = side + 2 * _margin(reach)
    slants, along = offset(program, HEAD + 2 * (program[BIRTHS] + program[SURVIVALS])), offset(sums, CHUNK)
    for y in range(rows):
        along[left - 1] = total = 0
        if program[STATE_WEIGHTS]:
            for x in range(left, right):
                total += program[program[STATE_WEIGHTS] + window[y * stride + x]]
                along[x] = total
        else:
            for x in range(left, right, 16):
                total = _sum_along(offset(along, x), offset(window, y * stride + x), total)
        for index in range(program[SLANTS]):
            row = offset(sums, (index * (side + 2 * reach + 2) + y + 3) * stride)
            for x in range(left - 1, right, CHUNK):
                _add_chunks(offset(row, x), offset(along, x), offset(row, x - stride - slants[index]))


@inlined
def _box_to_step(boxes: Pointer, links: Pointer, limits: Pointer, side: int, reach: int) -> tuple[int, int, int, int]:
    """The part of a tile that is within reach of the last generation's changes."""
    left, top, right, bottom = side, side, 0, 0
    for place in range(9):
        box = offset(boxes, 4 * links[place])
        if box[2]:
            dx, dy = (place % 3 - 1) * side, (place // 3 - 1) * side
            x0, y0 = max(box[0] + dx - reach, 0), max(box[1] + dy - reach, 0)
            x1, y1 = min(box[2] + dx + reach, limits[0]), min(box[3] + dy + reach, limits[1])
            if x0 < x1 and y0 < y1:
                left, top, right, bottom = min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)
    return left, top, right, bottom


@inlined
def _step_box(
    target: Pointer, changed: Pointer, window: Pointer, sums: Pointer, scratch: Pointer, program: Pointer,
    side: int, box: tuple[int, int, int, int],
) -> None:  # fmt: skip
    """Write the next states of the box to `target`, and the box of those that differ to `changed`.

    If the rule alternates, a cell that stays now may change next, so every cell that is not empty counts as changed.
    """
    (left, top, right, bottom), reach, method = box, program[REACH], program[METHOD]
    margin, alternates = _margin(reach), program[ALTERNATES]
    stride, first = side + 2 * margin, left & -CHUNK
    if method == SUM_EDGES:
        _fill_sums(sums, window, program, side, bottom - top + 2 * reach, margin + left - reach, margin + right + reach)
    x0, y0, x1, y1 = side, side, 0, 0
    for y in range(top, bottom):
        for x in range(first, right, CHUNK):
            place = (y - top + reach) * stride + margin + x
            cells, out, wanted = offset(window, place), offset(target, y * side + x), _within(x, left, right)
            if method <= MATCH:
                _look_up_chunk(out, cells, stride, scratch, program, wanted)
            else:
                if method == COUNT_NINE:
                    _count_nine(scratch, offset(cells, -stride - 1), stride)
                    born, survives = _allowed(scratch, program)
                else:
                    counts, own = offset(sums, -2 * CHUNK), offset(sums, place + 3 * stride)
                    born, survives = _allowed_by_edges(counts, own, program, y)
                _age(out, cells, born, survives, program[STATES] - 1)
                _keep_outside(out, cells, wanted)
            differing = _unequal_bytes(out, cells)
            if alternates:
                differing |= nonzero_bytes(out)
            if differing:
                x0, x1 = min(x0, x + lowest_bit(differing)), max(x1, x + _highest_bit(differing) + 1)
                y0, y1 = min(y0, y), y + 1
    changed[0], changed[1], changed[2], changed[3] = x0, y0, x1, y1


@operation(types.void)
def _keep_outside(builder: Any, target: Any, source: Any, wanted: Any) -> None:
    flags = builder.bitcast(wanted, ir.VectorType(ir.IntType(1), CHUNK))
    store_at(builder, target, builder.select(flags, load_as(builder, target, _BYTES), load_as(builder, source, _BYTES)))


@inlined
def _fill_ring(cells: Pointer, boxes: Pointer, ring: Ints, side: int, notes_changes: bool) -> None:
    """Copy into the runs of cells just off a joined edge those that they stand for."""
    shift = count_bits(side - 1)
    for index in range(ring.shape[1]):
        place, source, length = ring[0, index], ring[1, index], ring[2, index]
        for x in range(length):
            cells[place + x] = cells[source + x]
        x, y, changed = source & side - 1, source >> shift & side - 1, offset(boxes, 4 * (source >> 2 * shift))
        if notes_changes and changed[0] < x + length and x < changed[2] and changed[1] <= y < changed[3]:
            x, y, box = place & side - 1, place >> shift & side - 1, offset(boxes, 4 * (place >> 2 * shift))
            if not box[2]:
                box[0], box[1], box[3] = x, y, 0
            box[0], box[1], box[2], box[3] = min(box[0], x), min(box[1], y), max(box[2], x + length), max(box[3], y + 1)


@kernel(
    "int64(uint8[:, :, :, ::1], int32[:, :, ::1], int32[:, ::1], int32[:, ::1], int64[:, ::1], int64[::1],"
    " int32[::1], int32[::1], uint8[::1], int32[::1], int64, int64)"
)
def step(
    cells: Bytes, boxes: Indices, links: Indices, limits: Indices, ring: Ints, state: Ints,
    first_program: Indices, second_program: Indices, window: Bytes, sums: Indices, generations: int, quota: int,
) -> int:  # fmt: skip
    """Step until that many generations are done, nothing changes or `quota` cells are; gives the generations done.

    The first program steps the first buffer, and the second the other. They differ only if the rule alternates.
    """
    count, side, reach, done = cells.shape[1], cells.shape[2], first_program[REACH], 0
    while done < generations and quota > 0:
        now = state[PARITY]
        program = pointer(second_program) if now else pointer(first_program)
        present, following = (
            offset(pointer(cells), now * count * side * side),
            offset(pointer(cells), (1 - now) * count * side * side),
        )
        earlier, later = offset(pointer(boxes), 4 * count * now), offset(pointer(boxes), 4 * count * (1 - now))
        if state[TILE] == 1:
            state[HAS_CHANGED] = 0
        _fill_ring(present, earlier, ring, side, state[TILE] == 1)
        quota -= 16 * ring.shape[1]
        tile = state[TILE]
        while tile < count:
            around, changed = offset(pointer(links), 9 * tile), offset(later, 4 * tile)
            box = _box_to_step(earlier, around, offset(pointer(limits), 2 * tile), side, reach)
            changed[2] = 0
            if box[2]:
                own, scratch = offset(pointer(window), CHUNK), pointer(window)
                _fill_window(own, present, around, side, reach, box[1], box[3])
                target, tables = offset(following, tile * side * side), offset(pointer(sums), 2 * CHUNK)
                _step_box(target, changed, own, tables, scratch, program, side, box)
                state[HAS_CHANGED] |= changed[2]
                quota -= (
                    (box[3] - box[1] + 2 * reach)
                    * side
                    * (1 + program[EDGES] // 8 + program[WORDS] * (1 + 32 * program[PERMUTES]))
                )
            tile, quota = tile + 1, quota - 16
            if quota <= 0:
                break
        for index in range(ring.shape[1]):
            for place in range(ring[0, index], ring[0, index] + ring[2, index]):
                present[place] = following[place] = 0
        state[TILE] = tile
        if tile == count:
            state[TILE], state[PARITY], done = 1, 1 - now, done + 1
            if not state[HAS_CHANGED]:
                break
    return done


@operation(types.int64)
def _plane_bits(builder: Any, address: Any, mask: Any) -> Any:
    cells = builder.and_(load_as(builder, address, _BYTES), _spread(builder, mask, _BYTES))
    return _bits(builder, builder.icmp_unsigned("!=", cells, _BYTES(None)))


@kernel("void(uint8[:, :, ::1], int64, int64[::1])")
def count_cells(cells: Bytes, mask: int, counts: Ints) -> None:
    """The number of cells in each tile whose state has any bit of the mask."""
    size = cells.shape[1] * cells.shape[2]
    for tile in range(len(cells)):
        total = 0
        for start in range(0, size, CHUNK):
            total += count_bits(_plane_bits(offset(pointer(cells), tile * size + start), mask))
        counts[tile] = total


@kernel("void(uint8[:, :, ::1], int64[::1], uint64[:, ::1], int64[:, ::1], uint64[::1], int64[::1])")
def survey(cells: Bytes, tiles: Ints, powers: AnyArray, boxes: Ints, keys: AnyArray, counts: Ints) -> None:
    """The box and key of each of those tiles, and the cells in each state. `powers` weigh the columns and rows."""
    side = cells.shape[1]
    for index, tile in enumerate(tiles):
        left, top, right, bottom, key = side, side, 0, 0, np.uint64(0)
        for y in range(side):
            for start in range(0, side, CHUNK):
                row = offset(pointer(cells), (tile * side + y) * side + start)
                used = nonzero_bytes(row)
                if used:
                    left, right = min(left, start + lowest_bit(used)), max(right, start + _highest_bit(used) + 1)
                    top, bottom, total = min(top, y), y + 1, np.uint64(0)
                    while used:
                        x, used = lowest_bit(used), without_lowest_bit(used)
                        total += powers[0, start + x] * np.uint64(row[x])
                        counts[row[x]] += 1
                    key += total * powers[1, y]
        boxes[index, 0], boxes[index, 1], boxes[index, 2], boxes[index, 3], keys[index] = left, top, right, bottom, key


@kernel("int64(uint8[:, :, ::1], int64[:, ::1], int64[:, ::1], uint64[:, ::1], uint8[::1])")
def list_blocks(cells: Bytes, places: Ints, positions: Ints, bits: AnyArray, scratch: Bytes) -> int:
    """The 8×8 blocks that are not empty: their x and y, and a row of `bits` for each plane. Gives their number."""
    side, count, block = cells.shape[1], 0, as_words(pointer(scratch))
    for tile in range(len(cells)):
        for y in range(0, side, 8):
            rows = as_words(offset(pointer(cells), (tile * side + y) * side))
            for x in range(side // 8):
                anything = np.uint64(0)
                for row in range(8):
                    block[row] = rows[row * side // 8 + x]
                    anything |= block[row]
                if anything:
                    positions[0, count] = places[0, tile] * (side // 8) + x
                    positions[1, count] = places[1, tile] * (side // 8) + y // 8
                    for plane in range(len(bits)):
                        bits[plane, count] = _plane_bits(pointer(scratch), 1 << plane)
                    count += 1
    return count
