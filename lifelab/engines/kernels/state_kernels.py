"""Stepping cells that are a byte each; `lifelab.engines.multistate.tiles` explains the structure.

A tile is a square whose side is a multiple of 64. Only the box in which something can change is stepped: its cells
and those round it are copied into a window, so no loop needs to know where tiles end.
"""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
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
    Pointer,
    as_words,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    nonzero_bytes,
    offset,
    pointer,
    pointers,
    record_at,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.support.arguments import (
    Int32,
    Int32Array,
    Int32Array2D,
    Int64Array,
    Int64Array2D,
    Record,
    UInt8Array,
    UInt8Array3D,
    UInt64Array,
    UInt64Array2D,
    array_type,
    record,
)
from lifelab.engines.kernels.vectors.chunks import (
    CHUNK,
    add_chunks,
    add_difference,
    add_weighted_difference,
    age,
    copy_chunk,
    copy_or_clear,
    count_nine,
    count_nine_of_any_state,
    highest_bit,
    in_run,
    keep_outside,
    plane_bits,
    sum_along,
    unequal_bytes,
)

# A bit for each cell of a chunk whose x is even.
_EVEN_COLUMNS = 0x5555555555555555
# A tile has this many links: to itself and its neighbours, in reading order.
_LINKS = 9
# What these cost towards a quota, in cells: looking at a tile, and filling one run of the ring.
_TILE_COST = 16
_RING_RUN_COST = 16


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
    # A chunk of scratch, and then the window.
    window: UInt8Array
    # A chunk of counts, a chunk of zeros, and then the tables of sums.
    sums: Int32Array


class TileSurvey(NamedTuple):
    """What `survey` finds in some tiles."""

    # For each tile, the left, top, right and bottom of its cells, and their key.
    boxes: Int64Array2D
    keys: UInt64Array
    # The cells of all tiles in each state.
    state_counts: Int64Array


@inlined
def _within(x: int, left: int, right: int) -> int:
    """A bit for each cell of the chunk at x that lies from `left` up to `right`."""
    before_right = signed(~np.uint64(0) >> np.uint64(max(x + CHUNK - right, 0)))
    return before_right & (-1 << max(left - x, 0))


@inlined
def _margin(reach: int) -> int:
    """The cells to either side of a tile in the window: whole chunks, and more than the reach, as the sums need."""
    return (reach // CHUNK + 1) * CHUNK


@inlined
def _fill_window(window: Pointer, cells: Pointer, links: Pointer, side: int, reach: int, top: int, bottom: int) -> None:
    """Row `reach` of the window is the tile's row `top`, and its cells start after a margin of whole chunks."""
    margin = _margin(reach)
    for y in range(top - reach, bottom + reach):
        # The row lies in the band of three tiles above, level with or below this one.
        band = (y >= 0) + (y >= side)
        beside = offset(links, 3 * band)
        row = offset(window, (y - top + reach) * (side + 2 * margin))
        start = (y & (side - 1)) * side
        west = offset(cells, beside[0] * side * side + start + side - margin)
        own = offset(cells, beside[1] * side * side + start)
        east = offset(cells, beside[2] * side * side + start)
        for x in range(0, margin, CHUNK):
            copy_chunk(offset(row, x), offset(west, x))
            copy_chunk(offset(row, margin + side + x), offset(east, x))
        for x in range(0, side, CHUNK):
            copy_chunk(offset(row, margin + x), offset(own, x))


@inlined
def _look_up_chunk(out: Pointer, cells: Pointer, stride: int, scratch: Pointer, program: Pointer, wanted: int) -> None:
    """Write a chunk's next states. Only the `wanted` cells that have something near them are looked up."""
    count_nine_of_any_state(scratch, offset(cells, -stride - 1), stride)
    if program[METHOD] == LOOK_UP_BIRTHS:
        # A live cell survives if its square has three or four, and an empty one is born if it has three.
        copy_or_clear(out, cells, ~wanted | in_run(scratch, 3, 1))
        wanted &= in_run(scratch, 3, 0) & ~nonzero_bytes(cells)
    else:
        copy_chunk(out, cells)
        wanted &= nonzero_bytes(scratch)
    if program[METHOD] == MATCH:
        while wanted:
            x = lowest_bit(wanted)
            wanted = without_lowest_bit(wanted)
            out[x] = match(program, offset(cells, x))
    else:
        while wanted:
            x = lowest_bit(wanted)
            wanted = without_lowest_bit(wanted)
            out[x] = look_up(program, offset(cells, x))


@inlined
def _allowed(counts: Pointer, program: Pointer) -> tuple[int, int]:
    """Bits for the cells of a chunk whose counts allow a birth, and for those whose counts allow a survival."""
    runs = offset(program, HEAD)
    born = survives = 0
    for index in range(program[BIRTHS]):
        born |= in_run(counts, runs[2 * index], runs[2 * index + 1])
    for index in range(program[BIRTHS], program[BIRTHS] + program[SURVIVALS]):
        survives |= in_run(counts, runs[2 * index], runs[2 * index + 1])
    return born, survives


@inlined
def _sum_edges(counts: Pointer, sums: Pointer, shape: Pointer) -> None:
    """A chunk's counts, from the tables of sums at its place. The chunk after `counts` holds zeros."""
    plain_count, weighted_count = shape[0], shape[1]
    edges = offset(shape, 2)
    add_difference(counts, offset(counts, CHUNK), offset(sums, edges[0]), offset(sums, edges[1]))
    for index in range(2, 2 * plain_count, 2):
        add_difference(counts, counts, offset(sums, edges[index]), offset(sums, edges[index + 1]))
    weighted = offset(edges, 2 * plain_count)
    for index in range(0, 3 * weighted_count, 3):
        plus, minus = offset(sums, weighted[index]), offset(sums, weighted[index + 1])
        add_weighted_difference(counts, plus, minus, weighted[index + 2])


@inlined
def _allowed_by_edges(counts: Pointer, sums: Pointer, program: Pointer, y: int) -> tuple[int, int]:
    """On a triangular grid, the cells whose x + y is odd have a shape of their own."""
    _sum_edges(counts, sums, offset(program, program[SHAPE]))
    born, survives = _allowed(counts, program)
    if program[ODD_SHAPE]:
        _sum_edges(counts, sums, offset(program, program[ODD_SHAPE]))
        odd_born, odd_survives = _allowed(counts, program)
        even = ~_EVEN_COLUMNS if y & 1 else _EVEN_COLUMNS
        born = (born & even) | (odd_born & ~even)
        survives = (survives & even) | (odd_survives & ~even)
    return born, survives


@inlined
def _fill_sums(sums: Pointer, window: Pointer, program: Pointer, side: int, rows: int, left: int, right: int) -> None:
    """Sum the live cells along each row, and those sums down each slant. Row y of the window is row y + 2 of a table.

    What lies outside those rows and columns cancels out of every edge, so it is left as it was.
    """
    reach = program[REACH]
    stride = side + 2 * _margin(reach)
    slants = offset(program, HEAD + 2 * (program[BIRTHS] + program[SURVIVALS]))
    along = offset(sums, CHUNK)
    for y in range(rows):
        along[left - 1] = total = 0
        if program[STATE_WEIGHTS]:
            for x in range(left, right):
                total += program[program[STATE_WEIGHTS] + window[y * stride + x]]
                along[x] = total
        else:
            for x in range(left, right, 16):
                total = sum_along(offset(along, x), offset(window, y * stride + x), total)
        for index in range(program[SLANTS]):
            row = offset(sums, (index * (side + 2 * reach + 2) + y + 3) * stride)
            for x in range(left - 1, right, CHUNK):
                add_chunks(offset(row, x), offset(along, x), offset(row, x - stride - slants[index]))


@inlined
def _box_to_step(boxes: Pointer, links: Pointer, limits: Pointer, side: int, reach: int) -> tuple[int, int, int, int]:
    """The part of a tile that is within reach of the last generation's changes."""
    left, top, right, bottom = side, side, 0, 0
    for place in range(_LINKS):
        box = record_at(boxes, links[place])
        if box.right:
            dx, dy = (place % 3 - 1) * side, (place // 3 - 1) * side
            x0, y0 = max(box.left + dx - reach, 0), max(box.top + dy - reach, 0)
            x1, y1 = min(box.right + dx + reach, limits[0]), min(box.bottom + dy + reach, limits[1])
            if x0 < x1 and y0 < y1:
                left, top, right, bottom = min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)
    return left, top, right, bottom


@inlined
def _step_box(
    stepper: ByteStepper,
    program: Pointer,
    side: int,
    box: tuple[int, int, int, int],
    target: Pointer,
    changed: ChangeBox,
) -> None:
    """Write the next states of the box to `target`, and the box of those that differ to `changed`.

    If the rule alternates, a cell that stays now may change next, so every cell that is not empty counts as changed.
    """
    left, top, right, bottom = box
    scratch = stepper.window
    window = offset(stepper.window, CHUNK)
    sums = offset(stepper.sums, 2 * CHUNK)
    reach, method, alternates = program[REACH], program[METHOD], program[ALTERNATES]
    margin = _margin(reach)
    stride = side + 2 * margin
    if method == SUM_EDGES:
        _fill_sums(sums, window, program, side, bottom - top + 2 * reach, margin + left - reach, margin + right + reach)
    x0, y0, x1, y1 = side, side, 0, 0
    for y in range(top, bottom):
        for x in range(left & -CHUNK, right, CHUNK):
            place = (y - top + reach) * stride + margin + x
            cells = offset(window, place)
            out = offset(target, y * side + x)
            wanted = _within(x, left, right)
            if method <= MATCH:
                _look_up_chunk(out, cells, stride, scratch, program, wanted)
            else:
                if method == COUNT_NINE:
                    count_nine(scratch, offset(cells, -stride - 1), stride)
                    born, survives = _allowed(scratch, program)
                else:
                    born, survives = _allowed_by_edges(stepper.sums, offset(sums, place + 3 * stride), program, y)
                age(out, cells, born, survives, program[STATES] - 1)
                keep_outside(out, cells, wanted)
            differing = unequal_bytes(out, cells)
            if alternates:
                differing |= nonzero_bytes(out)
            if differing:
                x0, x1 = min(x0, x + lowest_bit(differing)), max(x1, x + highest_bit(differing) + 1)
                y0, y1 = min(y0, y), y + 1
    changed.left, changed.top, changed.right, changed.bottom = x0, y0, x1, y1


@inlined
def _locate(address: int, side: int) -> tuple[int, int, int]:
    """The tile, x and y of the cell at an address."""
    shift = count_bits(side - 1)
    return address >> (2 * shift), address & (side - 1), (address >> shift) & (side - 1)


@inlined
def _fill_ring(cells: Pointer, boxes: Pointer, ring: Pointer, run_count: int, side: int, notes_changes: bool) -> None:
    """Copy into the runs of cells just off a joined edge those that they stand for."""
    for index in range(run_count):
        run = record_at(ring, index)
        address, source, length = run.address, run.source, run.length
        # Most runs are a single cell, which need not pay for starting a vectorised loop.
        cells[address] = cells[source]
        for x in range(1, length):
            cells[address + x] = cells[source + x]
        tile, x, y = _locate(source, side)
        changed = record_at(boxes, tile)
        if notes_changes and changed.left < x + length and x < changed.right and changed.top <= y < changed.bottom:
            tile, x, y = _locate(address, side)
            box = record_at(boxes, tile)
            if not box.right:
                box.left, box.top, box.bottom = x, y, 0
            box.left, box.top = min(box.left, x), min(box.top, y)
            box.right, box.bottom = max(box.right, x + length), max(box.bottom, y + 1)


@inlined
def _clear_ring(present: Pointer, following: Pointer, ring: Pointer, run_count: int) -> None:
    for index in range(run_count):
        run = record_at(ring, index)
        first, end = run.address, run.address + run.length
        present[first] = following[first] = 0
        for address in range(first + 1, end):
            present[address] = following[address] = 0


@inlined
def _cell_cost(program: Pointer) -> int:
    """Roughly how many times as long as the simplest rule this one takes for a cell."""
    word_cost = 33 if program[PERMUTES] else 1
    return int(1 + program[EDGES] // 8 + program[WORDS] * word_cost)


@kernel
def step(arrays: ByteTiles, stepper_arrays: ByteStepper, generations: int, quota: int) -> int:
    """Step until that many generations are done, nothing changes or `quota` cells are; gives the generations done."""
    tiles = pointers(arrays)
    stepper = pointers(stepper_arrays)
    state = tiles.state
    _, count, side, _ = arrays.cells.shape
    area = side * side
    run_count = len(arrays.ring)
    reach = stepper.first_program[REACH]
    done = 0
    while done < generations and quota > 0:
        now = state.parity
        program = stepper.second_program if now else stepper.first_program
        present, following = offset(tiles.cells, now * count * area), offset(tiles.cells, (1 - now) * count * area)
        earlier, later = offset(tiles.boxes, now * count), offset(tiles.boxes, (1 - now) * count)
        tile = state.next_tile
        if tile == 1:
            state.has_changed = False
        _fill_ring(present, earlier, tiles.ring, run_count, side, tile == 1)
        quota -= _RING_RUN_COST * run_count
        while tile < count:
            links = offset(tiles.links, _LINKS * tile)
            box = _box_to_step(earlier, links, offset(tiles.limits, 2 * tile), side, reach)
            _, top, right, bottom = box
            changed = record_at(later, tile)
            changed.right = 0
            if right:
                _fill_window(offset(stepper.window, CHUNK), present, links, side, reach, top, bottom)
                _step_box(stepper, program, side, box, offset(following, tile * area), changed)
                state.has_changed |= changed.right != 0
                quota -= (bottom - top + 2 * reach) * side * _cell_cost(program)
            tile += 1
            quota -= _TILE_COST
            if quota <= 0:
                break
        _clear_ring(present, following, tiles.ring, run_count)
        state.next_tile = tile
        if tile == count:
            state.next_tile = 1
            state.parity = 1 - now
            done += 1
            if not state.has_changed:
                break
    return done


@kernel
def count_cells(cells: UInt8Array3D, mask: int, counts: Int64Array) -> None:
    """The number of cells in each tile whose state has any bit of the mask."""
    size = cells.shape[1] * cells.shape[2]
    for tile in range(len(cells)):
        total = 0
        for start in range(0, size, CHUNK):
            total += count_bits(plane_bits(offset(pointer(cells), tile * size + start), mask))
        counts[tile] = total


@kernel
def survey(cells: UInt8Array3D, tiles: Int64Array, powers: UInt64Array2D, found: TileSurvey) -> None:
    """Fill in the survey of those tiles. The two rows of `powers` weigh the columns and the rows for a key."""
    boxes, keys, counts = found
    side = cells.shape[1]
    for index, tile in enumerate(tiles):
        left, top, right, bottom = side, side, 0, 0
        key = np.uint64(0)
        for y in range(side):
            for start in range(0, side, CHUNK):
                row = offset(pointer(cells), (tile * side + y) * side + start)
                used = nonzero_bytes(row)
                if used:
                    left, right = min(left, start + lowest_bit(used)), max(right, start + highest_bit(used) + 1)
                    top, bottom = min(top, y), y + 1
                    total = np.uint64(0)
                    while used:
                        x = lowest_bit(used)
                        used = without_lowest_bit(used)
                        total += powers[0, start + x] * np.uint64(row[x])
                        counts[row[x]] += 1
                    key += total * powers[1, y]
        boxes[index, 0], boxes[index, 1], boxes[index, 2], boxes[index, 3] = left, top, right, bottom
        keys[index] = key


@kernel
def list_blocks(
    cells: UInt8Array3D, places: Int64Array2D, positions: Int64Array2D, bits: UInt64Array2D, scratch: UInt8Array
) -> int:
    """The 8×8 blocks that are not empty: their x and y, and a row of `bits` for each plane. Gives their number."""
    side = cells.shape[1]
    block = as_words(pointer(scratch))
    count = 0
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
                        bits[plane, count] = plane_bits(pointer(scratch), 1 << plane)
                    count += 1
    return count
