"""Running many small patterns to their end, and sorting what is left into clusters, within one call.

When the population has fallen into a rhythm, every cell that lives during the next few generations is marked, and
the marks are grouped into clusters that are out of each other's reach. The soup is over if every cluster is a shape
known to repeat within the marked time, and no ship is on course to meet anything. That is a proof, and the rhythm
only says when to try it.

Clusters come in endless variety, so the first try goes by islands of marks that touch. An island evolves as it
would alone if its marks are just those that it would make alone.

Shapes are known by a hash of their cells. `run_soups` returns whenever it needs Python, to be told of a new shape
for one, and goes on from there at the next call.
"""

from __future__ import annotations

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    inlined,
    kernel,
    lowest_bit,
    offset,
    pointer,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.soup_gliders import GLIDER_BITS, GLIDER_SIZE, MAX_ESCAPED, corner_at, remove_escaped
from lifelab.engines.kernels.soup_world import (
    ASKED,
    AWAKE,
    CALM,
    CLUSTERS,
    ESCAPED,
    FAILURES,
    FOUND,
    GENERATION,
    HAS_HESITATED,
    LAG,
    MARKS,
    MAX_TILES,
    MOST_CELLS,
    NEXT_MILESTONE,
    NEXT_TRY,
    PHASE,
    POPULATION,
    REACH,
    ROUND,
    SAMPLE_EVERY,
    SIDE,
    SOUP,
    SPAN,
    TILE_SIZE,
    TILE_X,
    TILE_Y,
    TILES,
    TO_MARK,
    WAITS,
    WORK,
    World,
    begin,
    present_cells,
    sample,
    step_round,
    word_of,
)
from lifelab.engines.kernels.square import ITSELF, mark_tile, tile_population

MAX_CELLS, MAX_CLUSTERS, MAX_SHAPES = 1 << 18, 1 << 14, 1 << 16
LONGEST_PERIOD = 2400
_TILE_STEPS_PER_CALL = 100_000
_CALM_SAMPLES, _RHYTHM_EVERY, _MOST_WAITS = 3, 32, 3
_ESCAPE_EVERY, _FIRST_ESCAPE = 36, 144
# What `run_soups` returns.
FINISHED, GOING_ON, NEW_SHAPE, MILESTONE, OVERGROWN = range(5)
STARTING, _RUNNING, _JUDGING = range(3)
# The columns of `clusters`, `shapes` and `outcomes`. A shape of period 0 does not repeat.
KEY, _MARKS_KEY, FIRST_CELL, LAST_CELL, _LEFT, _TOP, _RIGHT, _BOTTOM, _LIVE_LEFT, _LIVE_TOP, _SHAPE, CLUSTER_SIZE = (
    range(12)
)
SHAPE_KEY, SHAPE_MARKS_KEY, SHAPE_PERIOD, SHAPE_DX, SHAPE_DY, SHAPE_SIZE = range(6)
LIFESPAN, END, FINAL_POPULATION, LAST_FOUND, OUTCOME_SIZE = range(5)
_DIRECTIONS = (4, 0, 5, 2, ITSELF, 3, 6, 1, 7)


@inlined
def _mark(world: World, is_first: bool) -> None:
    """Mark what lives during the coming round. After the first, only tiles that are awake can add anything."""
    state, old = world.state, present_cells(world)
    for index in range(state[TILES] - 1 if is_first else state[AWAKE]):
        tile = index + 1 if is_first else world.lists[index]
        marks = offset(world.cells, MARKS + 32 * tile)
        mark_tile(old, tile, offset(world.links, 8 * tile), ROUND - 1, world.even, world.odd, marks)
        state[WORK] += ROUND


@inlined
def _rhythm(world: World) -> int:
    """The lag, in samples, at which the population has lately repeated; else 0."""
    last = world.state[GENERATION] // SAMPLE_EVERY
    for lag in range(2, min(last // 4, LONGEST_PERIOD) + 1):
        wanted, matched = max(2 * lag, 12), 0
        while matched < wanted and world.populations[last - matched] == world.populations[last - matched - lag]:
            matched += 1
        if matched == wanted:
            return lag
    return 0


@inlined
def _spread(world: World, queue: Pointer, end: int, tile: int, x: int, y: int) -> int:
    """Move the marks within reach of a cell to the queue."""
    reach = world.state[REACH]
    for row in range(y - reach, y + reach + 1):
        down = (row >= SIDE) - (row < 0)
        for across in range(-(x < reach), 1 + (x >= SIDE - reach)):
            direction = _DIRECTIONS[3 * down + across + 4]
            other = tile if direction == ITSELF else signed(world.links[8 * tile + direction])
            word = MARKS + 32 * other + word_of(row - SIDE * down)
            near = signed(world.cells[word]) & (2 << 2 * reach) - 1 << x + 4 - reach - SIDE * across
            world.cells[word] ^= near
            while near:
                queue[end] = other << 10 | (row - SIDE * down) << 5 | lowest_bit(near) - 4
                near = without_lowest_bit(near)
                end += 1
    return end


@inlined
def _hashed(x: int, y: int) -> np.uint64:
    """A set of cells has the sum of these for its key."""
    value = np.uint64(x * 1_000_003 + y + (1 << 50))
    for _ in range(3):
        value *= np.uint64(0xBF58476D1CE4E5B9)
        value ^= value >> np.uint64(29)
    return value


@inlined
def _describe(world: World, queue: Pointer, end: int, cluster: Pointer, members: Pointer, count: int) -> int:
    """Note the box of a cluster's marks, list its live cells after the `count` so far, and hash them."""
    cells, first = present_cells(world), count
    left = top = live_left = live_top = 1 << 40
    right = bottom = -left
    for index in range(end):
        tile, row, column = queue[index] >> 10, queue[index] >> 5 & 31, queue[index] & 31
        x = SIDE * world.tiles[TILE_SIZE * tile + TILE_X] + column
        y = SIDE * world.tiles[TILE_SIZE * tile + TILE_Y] + row
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
        if signed(cells[32 * tile + word_of(row)]) >> column + 4 & 1:
            members[2 * count], members[2 * count + 1] = x, y
            live_left, live_top = min(live_left, x), min(live_top, y)
            count += 1
    key = all_key = np.uint64(0)
    for index in range(first, count):
        key += _hashed(members[2 * index] - live_left, members[2 * index + 1] - live_top)
    for index in range(end if count > first else 0):
        fields = offset(world.tiles, TILE_SIZE * (queue[index] >> 10))
        x, y = SIDE * fields[TILE_X] + (queue[index] & 31), SIDE * fields[TILE_Y] + (queue[index] >> 5 & 31)
        all_key += _hashed(x - live_left, y - live_top)
    cluster[KEY], cluster[_MARKS_KEY] = signed(key) | 1, signed(all_key)
    cluster[FIRST_CELL], cluster[LAST_CELL] = first, count
    cluster[_LIVE_LEFT], cluster[_LIVE_TOP] = live_left, live_top
    cluster[_LEFT], cluster[_TOP], cluster[_RIGHT], cluster[_BOTTOM] = left, top, right, bottom
    return count


@inlined
def _cluster(world: World, queue: Pointer, clusters: Pointer, members: Pointer) -> bool:
    """Turn the marks into clusters, which uses them up. False if there are too many."""
    state, cells = world.state, present_cells(world)
    marked = 0
    for tile in range(1, state[TILES]):
        marks = offset(world.cells, MARKS + 32 * tile)
        for word in range(32):
            marks[word] |= cells[32 * tile + word]
        marked += tile_population(marks)
    state[CLUSTERS] = count = 0
    for tile in range(1, state[TILES]):
        marks = offset(world.cells, MARKS + 32 * tile)
        for y in range(SIDE if tile_population(marks) else 0):
            while marks[word_of(y)]:
                if marked + 5 * MAX_ESCAPED >= MAX_CELLS or state[CLUSTERS] + MAX_ESCAPED == MAX_CLUSTERS:
                    return False
                queue[0] = tile << 10 | y << 5 | lowest_bit(marks[word_of(y)]) - 4
                marks[word_of(y)] = without_lowest_bit(marks[word_of(y)])
                done, end = 0, 1
                while done < end:
                    end = _spread(world, queue, end, queue[done] >> 10, queue[done] & 31, queue[done] >> 5 & 31)
                    done += 1
                before = count
                count = _describe(world, queue, end, offset(clusters, CLUSTER_SIZE * state[CLUSTERS]), members, count)
                state[CLUSTERS] += count > before
    return True


@inlined
def _list_escaped(state: Pointer, escaped: Pointer, clusters: Pointer, members: Pointer) -> None:
    """Add a cluster for each glider that has been taken off the board, where it would now be."""
    count = clusters[CLUSTER_SIZE * (state[CLUSTERS] - 1) + LAST_CELL] if state[CLUSTERS] else 0
    for index in range(state[ESCAPED]):
        glider, cluster = offset(escaped, GLIDER_SIZE * index), offset(clusters, CLUSTER_SIZE * state[CLUSTERS])
        left, top = corner_at(glider, state[GENERATION])
        key, bits = np.uint64(0), glider[GLIDER_BITS]
        cluster[FIRST_CELL], cluster[_LIVE_LEFT], cluster[_LIVE_TOP] = count, left, top
        while bits:
            x, y = lowest_bit(bits) % 3, lowest_bit(bits) // 3
            members[2 * count], members[2 * count + 1] = left + x, top + y
            key, bits, count = key + _hashed(x, y), without_lowest_bit(bits), count + 1
        cluster[KEY], cluster[LAST_CELL] = signed(key) | 1, count
        state[CLUSTERS] += 1


@inlined
def _shape_slot(shapes: Pointer, key: int) -> int:
    slot = key >> 8 & MAX_SHAPES - 1
    while shapes[SHAPE_SIZE * slot + SHAPE_KEY] and shapes[SHAPE_SIZE * slot + SHAPE_KEY] != key:
        slot = slot + 1 & MAX_SHAPES - 1
    return slot


@inlined
def _contact(one: Pointer, other: Pointer, shapes: Pointer, are_islands: bool) -> float:
    """No sooner than in how many generations two clusters meet; negative for never."""
    a, b = offset(shapes, SHAPE_SIZE * one[_SHAPE]), offset(shapes, SHAPE_SIZE * other[_SHAPE])
    begins, ends, is_closing = 0.0, 1e18, False
    for axis in range(2):
        speed = a[SHAPE_DX + axis] / a[SHAPE_PERIOD] - b[SHAPE_DX + axis] / b[SHAPE_PERIOD]
        # A box holds the last period's cells, so the next period's may lie a period's move beyond it.
        slack = 2 + abs(a[SHAPE_DX + axis]) + abs(b[SHAPE_DX + axis])
        ahead = other[_LEFT + axis] - one[_RIGHT + axis] - slack
        behind = other[_RIGHT + axis] - one[_LEFT + axis] + slack
        if speed:
            is_closing = True
            begins = max(begins, min(ahead / speed, behind / speed))
            ends = min(ends, max(ahead / speed, behind / speed))
        elif ahead > 0 or behind < 0:
            return -1.0
    return begins if (is_closing or are_islands) and begins <= ends else -1.0


@inlined
def _delay(state: Pointer, clusters: Pointer, shapes: Pointer) -> int:
    """0 if the clusters, all of known shapes, are the soup's end; else the generations until the next try."""
    longest, are_islands, count = 0, state[REACH] == 1, state[CLUSTERS] - state[ESCAPED]
    state[REACH] = 2
    for index in range(count):
        shape = offset(shapes, SHAPE_SIZE * clusters[CLUSTER_SIZE * index + _SHAPE])
        period = shape[SHAPE_PERIOD]
        is_alone = (
            shape[SHAPE_DX] or shape[SHAPE_DY] or shape[SHAPE_MARKS_KEY] == clusters[CLUSTER_SIZE * index + _MARKS_KEY]
        )
        if are_islands and (not period or state[SPAN] % period or not is_alone):
            return 1
        if not period:
            # The group may be a piece of an oscillator that a longer look would see whole.
            state[FAILURES] += 1
            if state[FAILURES] > 1:
                state[SPAN] = min(2 * max(state[SPAN], SAMPLE_EVERY), LONGEST_PERIOD)
            return 2 * SAMPLE_EVERY + state[SPAN]
        longest = max(longest, period)
    if longest > state[SPAN]:
        state[SPAN] = -(-longest // ROUND) * ROUND
        return 1
    soonest = 1e18
    for index in range(count):
        ship = offset(clusters, CLUSTER_SIZE * index)
        if shapes[SHAPE_SIZE * ship[_SHAPE] + SHAPE_DX] or shapes[SHAPE_SIZE * ship[_SHAPE] + SHAPE_DY]:
            for other in range(count):
                contact = _contact(ship, offset(clusters, CLUSTER_SIZE * other), shapes, are_islands)
                if contact >= 0 and other != index:
                    soonest = min(soonest, contact)
    # A ship that is merely still on its way is no reason to give up on islands.
    if are_islands and state[WAITS] < _MOST_WAITS:
        state[REACH] = 1
        state[WAITS] += 1
    return 0 if soonest == 1e18 else int(soonest) + 6 * SAMPLE_EVERY


@inlined
def _lifespan(world: World) -> int:
    """Roughly: when the population fell into its last rhythm."""
    index, lag = world.state[GENERATION] // SAMPLE_EVERY, world.state[LAG]
    while index >= lag and world.populations[index] == world.populations[index - lag]:
        index -= 1
    return max(index - lag + 1, 0) * SAMPLE_EVERY


@inlined
def _is_time_to_try(world: World) -> bool:
    state = world.state
    if state[GENERATION] < state[NEXT_TRY]:
        return False
    if not state[AWAKE] or state[CALM] >= _CALM_SAMPLES:
        state[LAG] = 1
        return True
    lag = 0 if state[GENERATION] % (SAMPLE_EVERY * _RHYTHM_EVERY) else _rhythm(world)
    if lag:
        state[LAG], state[SPAN] = lag, min(max(state[SPAN], SAMPLE_EVERY * lag), LONGEST_PERIOD)
    return lag > 0


@kernel("i8(i8[:, ::1])")
def marks_key(cells: AnyArray) -> int:
    key = np.uint64(0)
    for index in range(len(cells)):
        key += _hashed(cells[index, 0], cells[index, 1])
    return signed(key)


@kernel("i8(i8[::1], i8)")
def shape_slot(shapes: AnyArray, key: int) -> int:
    return _shape_slot(pointer(shapes), key)


@kernel(
    "i8(i8[::1], u4[::1], u4[::1], i4[::1], i4[::1], i4[::1], i8[::1], i4[::1], i4[::1],"
    " i4[::1], i8[:, ::1], i8[:, ::1], i8[::1], i8[::1], i8[::1],"
    " u1[:, ::1], i8[:, :, ::1], i8, i8[:, ::1], i4[:, ::1])"
)
def run_soups(
    state: AnyArray,
    cells: AnyArray,
    links: AnyArray,
    tiles: AnyArray,
    places: AnyArray,
    lists: AnyArray,
    populations: AnyArray,
    even: AnyArray,
    odd: AnyArray,
    queue: AnyArray,
    clusters: AnyArray,
    members: AnyArray,
    shapes: AnyArray,
    headings: AnyArray,
    escaped: AnyArray,
    soups: AnyArray,
    spots: AnyArray,
    first_milestone: int,
    outcomes: AnyArray,
    found: AnyArray,
) -> int:
    """`spots` has a table for all soups, or one for each. A row is a tile's x and y, a cell's x and y within it, and
    the column of `soups` that it shows.

    Each soup that ends gets its row of `outcomes`, and each cluster a row of `found`: its shape's slot, x and y.
    """
    world = World(
        pointer(state), pointer(cells), pointer(links), pointer(tiles), pointer(places), pointer(lists),
        pointer(populations), pointer(even), pointer(odd),
    )  # fmt: skip
    allowance = _TILE_STEPS_PER_CALL
    while state[SOUP] < len(soups):
        if allowance < 0 or state[FOUND] + MAX_CLUSTERS > len(found):
            return GOING_ON
        if state[PHASE] == STARTING:
            begin(
                world,
                offset(pointer(soups), state[SOUP] * soups.shape[1]),
                spots[state[SOUP] % len(spots)],
                first_milestone,
            )
            state[PHASE] = _RUNNING
        while state[PHASE] == _RUNNING:
            if state[POPULATION] > state[MOST_CELLS] or state[TILES] + 8 * state[AWAKE] + 1 >= MAX_TILES:
                return OVERGROWN
            if state[GENERATION] >= state[NEXT_MILESTONE]:
                return MILESTONE
            if allowance < 0:
                return GOING_ON
            is_first = not state[TO_MARK] and _is_time_to_try(world)
            if is_first:
                state[TO_MARK] = state[SPAN]
            if state[TO_MARK]:
                _mark(world, is_first)
            allowance -= state[AWAKE] + 1
            step_round(world)
            if state[GENERATION] % SAMPLE_EVERY == 0:
                sample(world)
                if state[GENERATION] % _ESCAPE_EVERY == 0 and state[GENERATION] >= _FIRST_ESCAPE and not state[TO_MARK]:
                    remove_escaped(world, pointer(headings), pointer(escaped), pointer(members))
            if state[TO_MARK]:
                state[TO_MARK] -= ROUND
                if not state[TO_MARK]:
                    if not _cluster(world, pointer(queue), pointer(clusters), pointer(members)):
                        return OVERGROWN
                    _list_escaped(world.state, pointer(escaped), pointer(clusters), pointer(members))
                    state[PHASE] = _JUDGING

        delay = 0
        for index in range(state[CLUSTERS]):
            slot = clusters[index, _SHAPE] = _shape_slot(pointer(shapes), clusters[index, KEY])
            if not shapes[SHAPE_SIZE * slot + SHAPE_KEY]:
                if state[HAS_HESITATED] or not state[AWAKE]:
                    state[ASKED] = index
                    return NEW_SHAPE
                # Most strange shapes are a reaction still under way, and are gone a little later.
                delay = 4 * SAMPLE_EVERY
        state[HAS_HESITATED] = delay > 0
        delay = delay or _delay(world.state, pointer(clusters), pointer(shapes))
        if delay:
            state[NEXT_TRY], state[PHASE] = state[GENERATION] + delay, _RUNNING
            continue
        for index in range(state[CLUSTERS]):
            row, cluster = state[FOUND] + index, offset(pointer(clusters), CLUSTER_SIZE * index)
            found[row, 0], found[row, 1], found[row, 2] = cluster[_SHAPE], cluster[_LIVE_LEFT], cluster[_LIVE_TOP]
        state[FOUND] += state[CLUSTERS]
        outcome = outcomes[state[SOUP]]
        outcome[LIFESPAN], outcome[END], outcome[LAST_FOUND] = _lifespan(world), state[GENERATION], state[FOUND]
        outcome[FINAL_POPULATION] = clusters[state[CLUSTERS] - 1, LAST_CELL] if state[CLUSTERS] else 0
        state[SOUP], state[PHASE] = state[SOUP] + 1, STARTING
    return FINISHED
