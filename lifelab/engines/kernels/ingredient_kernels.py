"""Life in a small window, for trying the ingredients of a reaction; and looking a shape up among many collisions.

The window is a word for each row, and all beyond it is dead. So these runs are quick guesses, which an engine must
confirm. A run is given as timed cells: rows of a generation, an x and a y. Each is switched on in its generation, so
the parts of a reaction can join it at different times.

Numba frees an array after its last mention, whatever pointers to it are left. So the kernels take the pointer to an
array of their own anew within their outer loop.
"""

from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray, Ints, Words
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    offset,
    pointer,
    pointers,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.support.arguments import Int64Array, Int64Array2D, Int64Array3D, UInt32Array2D, UInt64Array

SIDE = 64
# The generation of a timed cell that is only padding.
NEVER = 1 << 40
# In place of a population.
FAILED = -1
# A frame is one generation of a collision, moved to the corner of a square of this side.
FRAME_SIDE = 24
# Frames are compared with a shape this many at a time.
LANES = 64
# The columns of a table of frames: the collision's number, the generation, and the corner of the frame in the window.
FRAME_COLUMNS = 4
# The columns of a match: the number of cells that agree, the frame, the orientation, and the x and y of the anchor.
MATCH_COLUMNS = 5
# A board has a dead row above and below it, and then room for its next generation.
_BOARD_WORDS = 2 * SIDE + 2
_NEXT = SIDE + 2
_ONE = np.uint64(1)
_LANE_BITS = 32


class Frames(NamedTuple):
    """Frames in groups of `LANES`. A group has as many rows as its tallest frame, each with a word for every frame."""

    rows: UInt32Array2D
    # Where each group's rows start. The last is their number.
    starts: Int64Array


@inlined
def _step(board: Pointer) -> None:
    for y in range(SIDE):
        above, own, below = board[y], board[y + 1], board[y + 2]
        # The sum of each column of three, as two bits.
        low = above ^ own ^ below
        high = (above & own) | (below & (above ^ own))
        # The sum of three such columns is `ones` plus twice the number of `carry` and the three high bits.
        left, right = low << _ONE, low >> _ONE
        ones = left ^ low ^ right
        carry = (left & low) | (right & (left ^ low))
        left, right = high << _ONE, high >> _ONE
        twos = left ^ high ^ right
        fours = (left & high) | (right & (left ^ high))
        is_three = ones & (twos ^ carry) & ~fours
        is_four = ~ones & ~(twos ^ carry) & (fours ^ carry)
        board[_NEXT + y] = is_three | (is_four & own)
    for y in range(SIDE):
        board[y + 1] = board[_NEXT + y]


@inlined
def _switch_on(board: Pointer, cells: Pointer, count: int, generation: int) -> int:
    """Add the timed cells of that generation. Gives the next generation that has any."""
    due = NEVER
    for index in range(count):
        time, x, y = cells[3 * index], cells[3 * index + 1], cells[3 * index + 2]
        if time > generation:
            due = min(due, time)
        elif time == generation and 0 <= x < SIDE and 0 <= y < SIDE:
            board[y + 1] |= _ONE << np.uint64(x)
    return due


@inlined
def _clear(board: Pointer) -> None:
    for y in range(SIDE):
        board[y + 1] = 0


@kernel
def run_trials(shared: Int64Array2D, trials: Int64Array3D, stop: int, goal: UInt64Array, around: UInt64Array) -> Ints:
    """For each trial's timed cells with the shared ones, the population in the generation `stop`.

    It is FAILED unless the live cells within `around` are then just the goal.
    """
    populations = np.full(len(trials), FAILED)
    memory = np.zeros(_BOARD_WORDS, np.uint64)
    for index in range(len(trials)):
        board = pointer(memory)
        own = offset(pointer(trials), 3 * trials.shape[1] * index)
        _clear(board)
        shared_due = _switch_on(board, pointer(shared), len(shared), -NEVER)
        own_due = _switch_on(board, own, trials.shape[1], -NEVER)
        for generation in range(min(shared_due, own_due), stop + 1):
            _step(board)
            if generation == shared_due:
                shared_due = _switch_on(board, pointer(shared), len(shared), generation)
            if generation == own_due:
                own_due = _switch_on(board, own, trials.shape[1], generation)
        population = 0
        faults = 0
        for y in range(SIDE):
            population += count_bits(memory[y + 1])
            faults |= signed((memory[y + 1] & around[y]) ^ goal[y])
        if not faults:
            populations[index] = population
    return populations


@kernel
def boards_of(cells: Int64Array2D, start: int, stop: int) -> Words:
    """The rows of each generation from `start` to `stop`, both included, of some timed cells."""
    boards = np.zeros((stop + 1 - start, SIDE), np.uint64)
    memory = np.zeros(_BOARD_WORDS, np.uint64)
    due = _switch_on(pointer(memory), pointer(cells), len(cells), -NEVER)
    for generation in range(due, stop + 1):
        board = pointer(memory)
        _step(board)
        if generation == due:
            due = _switch_on(board, pointer(cells), len(cells), generation)
        if generation >= start:
            for y in range(SIDE):
                boards[generation - start, y] = board[y + 1]
    return boards


@inlined
def _copy_frame(board: Pointer, max_population: int, frame: Pointer, row: Pointer) -> bool:
    """Put the board in a frame, and its corner in the frame's row of the table. False if it is empty or too large."""
    columns = 0
    used_rows = 0
    population = 0
    for y in range(SIDE):
        columns |= signed(board[y + 1])
        used_rows |= int(board[y + 1] != 0) << y
        population += count_bits(board[y + 1])
    if not 0 < population <= max_population:
        return False
    left, top = lowest_bit(columns), lowest_bit(used_rows)
    if (columns >> left >> FRAME_SIDE) or (used_rows >> top >> FRAME_SIDE):
        return False
    for y in range(min(FRAME_SIDE, SIDE - top)):
        frame[y] = board[top + y + 1] >> np.uint64(left)
    row[2], row[3] = left, top
    return True


@kernel
def frames_of(collisions: Int64Array3D, spans: Int64Array2D, max_population: int) -> tuple[AnyArray, Ints]:
    """The rows of the frames of some collisions, and their table. Generations that fit no frame are left out.

    A collision is timed cells of generation 0, and its span is the first and the last generation that are wanted.
    """
    room = 1
    for index in range(len(spans)):
        room += spans[index, 1] + 1 - spans[index, 0]
    frames = np.zeros((room, FRAME_SIDE), np.uint32)
    table = np.zeros((room, FRAME_COLUMNS), np.int64)
    memory = np.zeros(_BOARD_WORDS, np.uint64)
    count = 0
    for index in range(len(collisions)):
        board = pointer(memory)
        _clear(board)
        _switch_on(board, offset(pointer(collisions), 3 * collisions.shape[1] * index), collisions.shape[1], 0)
        for generation in range(spans[index, 1] + 1):
            frame, row = offset(pointer(frames), FRAME_SIDE * count), offset(pointer(table), FRAME_COLUMNS * count)
            if generation >= spans[index, 0] and _copy_frame(board, max_population, frame, row):
                row[0], row[1] = index, generation
                count += 1
            _step(board)
    return frames[:count], table[:count]


@inlined
def _narrow(places: Pointer, row: Pointer, dx: int, is_alive: int) -> bool:
    """Keep the places from which the cell dx along that row is as wanted, in every lane. False if none is left."""
    left = np.uint32(max(-dx, 0) & (_LANE_BITS - 1))
    right = np.uint32(max(dx, 0) & (_LANE_BITS - 1))
    flip = np.uint32(is_alive - 1)
    left_over = np.uint32(0)
    for lane in range(LANES):
        places[lane] &= np.uint32(np.uint32(row[lane] << left) >> right) ^ flip
        left_over = np.uint32(left_over | places[lane])
    return bool(left_over)


@inlined
def _find_places(places: Pointer, group: Pointer, height: int, y: int, shape: Pointer, count: int) -> bool:
    """The places in one row of a group at which the first so many cells of a shape agree. False if there are none."""
    for lane in range(LANES):
        places[lane] = group[LANES * y + lane]
    # Live cells come first, since each rules out far more places than a dead one.
    for is_alive in (1, 0):
        for index in range(1, count):
            if shape[3 * index + 2] != is_alive:
                continue
            row = y + shape[3 * index + 1]
            if 0 <= row < height:
                if not _narrow(places, offset(group, LANES * row), shape[3 * index], is_alive):
                    return False
            elif is_alive:
                return False
    return True


@inlined
def _count_agreeing(frame: Pointer, height: int, x: int, y: int, shape: Pointer, first: int, count: int) -> int:
    """How many cells of a shape agree with a frame before one does not. The `first` so many are known to."""
    for index in range(first, count):
        column, row = x + shape[3 * index], y + shape[3 * index + 1]
        is_inside = 0 <= column < FRAME_SIDE and 0 <= row < height
        is_alive = (signed(frame[LANES * row]) >> column) & 1 if is_inside else 0
        if is_alive != shape[3 * index + 2]:
            return index
    return count


@kernel
def closest_matches(arrays: Frames, shapes: Int64Array3D, wanted: int, matches: Int64Array2D) -> int:
    """Fill `matches` with places in the frames, among which are the `wanted` that agree furthest with a shape.

    `shapes` is the shape in each orientation: rows of a cell's x and y from the first cell, and 1 if it is alive.
    The first cell is alive, and none is as far as `FRAME_SIDE` from it. Gives the number of matches.
    """
    frames = pointers(arrays)
    size = shapes.shape[1]
    places = np.zeros(LANES, np.uint32)
    # A match is noted if at least `least` cells agree. That rises whenever `wanted` such matches have been noted.
    counts = np.zeros(size + 2, np.int64)
    least = 1
    good_count = 0
    count = 0
    for group_index in range(len(arrays.starts) - 1):
        group = offset(frames.rows, LANES * frames.starts[group_index])
        height = frames.starts[group_index + 1] - frames.starts[group_index]
        for turn in range(len(shapes) * height):
            orientation, y = divmod(turn, height)
            shape = offset(pointer(shapes), 3 * size * orientation)
            known = least
            if known > size or not _find_places(pointer(places), group, height, y, shape, known):
                continue
            for lane in range(LANES):
                columns = signed(places[lane])
                while columns:
                    x = lowest_bit(columns)
                    columns = without_lowest_bit(columns)
                    agreeing = _count_agreeing(offset(group, lane), height, x, y, shape, known, size)
                    if agreeing < least or count == len(matches):
                        continue
                    matches[count] = agreeing, LANES * group_index + lane, orientation, x, y
                    count += 1
                    counts[agreeing] += 1
                    good_count += 1
                    while good_count >= wanted:
                        good_count -= counts[least]
                        least += 1
    return count
