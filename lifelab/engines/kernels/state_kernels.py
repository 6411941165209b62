"""Stepping cells that are a byte each; `lifelab.engines.multistate.tiles` explains the structure.

A tile is a square whose side is a multiple of 64. Only the box in which something can change is stepped: its cells
and those round it are copied into a window, so no loop needs to know where tiles end.
"""

import numpy as np

from lifelab.engines.kernels.decision_step import (
    ALTERNATES,
    EDGES,
    LOOK_UP_BIRTHS,
    MATCH,
    METHOD,
    PERMUTES,
    REACH,
    SLIDE_SQUARE,
    STATES,
    SUM_EDGES,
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
    prefetch,
    record_at,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.states.counts import (
    allowed,
    allowed_by_edges,
    allowed_by_squares,
    begin_edges,
    begin_squares,
)
from lifelab.engines.kernels.states.layout import Box, ByteStepper, ByteTiles, ChangeBox, TileSurvey
from lifelab.engines.kernels.states.ring import clear_ring, fill_ring
from lifelab.engines.kernels.support.arguments import Int64Array, Int64Array2D, UInt8Array, UInt8Array3D, UInt64Array2D
from lifelab.engines.kernels.vectors.chunks import (
    CHUNK,
    age,
    changed_cells,
    copy_chunk,
    copy_or_clear,
    count_nine,
    count_nine_of_any_state,
    highest_bit,
    in_run,
    keep_outside,
    plane_bits,
)

# A tile has this many links: to itself and its neighbours, in reading order.
_LINKS = 9
# What these cost towards a quota, in cells: looking at a tile, and filling one run of the ring.
_TILE_COST = 16
_RING_RUN_COST = 16


@inlined
def _within(x: int, left: int, right: int) -> int:
    """A bit for each cell of the chunk at x that lies from `left` up to `right`."""
    before_right = signed(~np.uint64(0) >> np.uint64(max(x + CHUNK - right, 0)))
    return before_right & (-1 << max(left - x, 0))


@inlined
def _fill_window(stepper: ByteStepper, cells: Pointer, links: Pointer, side: int, reach: int, box: Box) -> None:
    """Copy the chunks within reach of the box. Row `reach` of the window is the box's first, after the margin."""
    left, top, right, bottom = box
    for y in range(top - reach, bottom + reach):
        # The row lies in the band of three tiles above, level with or below this one.
        beside = offset(links, 3 * ((y >= 0) + (y >= side)))
        source = offset(cells, (y & (side - 1)) * side)
        row = offset(stepper.window, CHUNK + (y - top + reach) * stepper.stride + stepper.margin)
        for x in range((left - reach) & -CHUNK, right + reach, CHUNK):
            tile = beside[(x >= 0) + (x >= side)]
            copy_chunk(offset(row, x), offset(source, tile * side * side + (x & (side - 1))))


@inlined
def _look_up_chunk(out: Pointer, cells: Pointer, stride: int, scratch: Pointer, program: Pointer, wanted: int) -> None:
    """Write a chunk's next states. Only the `wanted` cells that have something near them are looked up."""
    count_nine_of_any_state(scratch, offset(cells, -stride - 1), stride)
    wanted &= nonzero_bytes(scratch)
    if program[METHOD] == LOOK_UP_BIRTHS:
        # A live cell survives if its square has three or four, and an empty one is born if it has three.
        copy_or_clear(out, cells, ~wanted | in_run(scratch, 3, 1))
        wanted &= in_run(scratch, 3, 0) & ~nonzero_bytes(cells)
    else:
        copy_chunk(out, cells)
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
def _allowed_in_chunk(stepper: ByteStepper, program: Pointer, place: int, x: int, y: int, top: int) -> tuple[int, int]:
    """Where counts allow a birth and a survival in a tile's chunk at x and y, which has that place in the window."""
    if program[METHOD] == SLIDE_SQUARE:
        return allowed_by_squares(stepper, program, x, y - top)
    if program[METHOD] == SUM_EDGES:
        return allowed_by_edges(stepper, program, place, y)
    count_nine(stepper.window, offset(stepper.window, CHUNK + place - stepper.stride - 1), stepper.stride)
    return allowed(stepper.window, program)


@inlined
def _box_to_step(boxes: Pointer, links: Pointer, limits: Pointer, side: int, reach: int) -> Box:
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
    stepper: ByteStepper, program: Pointer, side: int, box: Box, target: Pointer, coming: Pointer, changed: ChangeBox
) -> None:
    """Write the next states of the box to `target`, and the box of those that differ to `changed`.

    If the rule alternates, a cell that stays now may change next, so every cell that is not empty counts as changed.
    A large board outgrows the caches, so the next tile's target and the `coming` cells are fetched meanwhile.
    """
    left, top, right, bottom = box
    scratch = stepper.window
    window = offset(stepper.window, CHUNK)
    reach, method, alternates = program[REACH], program[METHOD], program[ALTERNATES]
    stride = stepper.stride
    if method == SLIDE_SQUARE:
        begin_squares(stepper, window, reach, box)
    elif method == SUM_EDGES:
        begin_edges(stepper, window, program, side, box)
    x0, y0, x1, y1 = side, side, 0, 0
    for y in range(top, bottom):
        for x in range(left & -CHUNK, right, CHUNK):
            place = (y - top + reach) * stride + stepper.margin + x
            cells = offset(window, place)
            out = offset(target, y * side + x)
            prefetch(offset(out, side * side))
            prefetch(offset(coming, y * side + x))
            wanted = _within(x, left, right)
            if method <= MATCH:
                _look_up_chunk(out, cells, stride, scratch, program, wanted)
            else:
                born, survives = _allowed_in_chunk(stepper, program, place, x, y, top)
                age(out, cells, born, survives, program[STATES] - 1)
                if ~wanted:
                    keep_outside(out, cells, wanted)
            differing = changed_cells(out, cells, alternates)
            if differing:
                x0, x1 = min(x0, x + lowest_bit(differing)), max(x1, x + highest_bit(differing) + 1)
                y0, y1 = min(y0, y), y + 1
    changed.left, changed.top, changed.right, changed.bottom = x0, y0, x1, y1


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
        fill_ring(present, earlier, tiles.ring, run_count, side, tile == 1)
        quota -= _RING_RUN_COST * run_count
        while tile < count:
            links = offset(tiles.links, _LINKS * tile)
            box = _box_to_step(earlier, links, offset(tiles.limits, 2 * tile), side, reach)
            _, top, right, bottom = box
            changed = record_at(later, tile)
            changed.right = 0
            if right:
                _fill_window(stepper, present, links, side, reach, box)
                # Tiles are in reading order, so this one is likely to be east of the next.
                coming = offset(present, (tile + 2) * area)
                _step_box(stepper, program, side, box, offset(following, tile * area), coming, changed)
                state.has_changed |= changed.right != 0
                quota -= (bottom - top + 2 * reach) * side * _cell_cost(program)
            tile += 1
            quota -= _TILE_COST
            if quota <= 0:
                break
        clear_ring(present, following, tiles.ring, run_count)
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
