"""The board of one small pattern after another, within compiled loops.

It lives in tiles that are made as the pattern spreads, and goes a round of four generations at a time. A tile
sleeps while it and its surroundings are as they were a round ago.
"""

from __future__ import annotations

from typing import NamedTuple

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    as_bytes,
    clear_bytes,
    inlined,
    lowest_bit,
    nonzero_bytes,
    offset,
    set_chosen_bytes,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.square import ITSELF, step_tile, tile_population, tile_reach

SIDE, ROUND, SAMPLE_EVERY = 24, 4, 12
MAX_TILES = 1 << 17
# The planes of `cells`. The spare tiles keep them from sharing cache lines' sets.
PLANE = 32 * (MAX_TILES + 11)
SCRATCH, MARKS = 2 * PLANE, 3 * PLANE

# The fields of `state`.
(
    SOUP, PHASE, GENERATION, POPULATION, WORK, NEXT_MILESTONE, MOST_CELLS, FOUND, CLUSTERS, ASKED,
    TILES, AWAKE, CALM, LAG, NEXT_TRY, SPAN, TO_MARK, FAILURES, HAS_HESITATED, REACH, WAITS,
    ESCAPED, STATE_SIZE,
) = range(23)  # fmt: skip
# The columns of `tiles`.
TILE_X, TILE_Y, CHANGED_AT, COUNT, _SLOT, _MISSING, TILE_SIZE = 0, 1, 2, 3, 4, 5, 8
# The flags of a tile: it is to be stepped in the next round; its count is out of date.
_WOKEN, _TOUCHED = range(2)

_STEPS = ((0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1))
_OPPOSITE = (1, 0, 3, 2, 7, 6, 5, 4)


class World(NamedTuple):
    state: Pointer
    cells: Pointer
    links: Pointer
    tiles: Pointer
    # Tiles by their place, with open addressing.
    places: Pointer
    # The list of tiles that are awake, then the flags, a byte each, and then room for another list.
    lists: Pointer
    populations: Pointer
    even: Pointer
    odd: Pointer


@inlined
def word_of(y: int) -> int:
    return 8 * (y & 3) + (y >> 2) + 1


@inlined
def slot_of(world: World, x: int, y: int) -> int:
    slot = (x + 1543 * y) & 2 * MAX_TILES - 1
    while world.places[slot]:
        tile = offset(world.tiles, TILE_SIZE * world.places[slot])
        if tile[TILE_X] == x and tile[TILE_Y] == y:
            break
        slot = (slot + 97) & 2 * MAX_TILES - 1
    return slot


@inlined
def _tile_at(world: World, x: int, y: int) -> int:
    slot = slot_of(world, x, y)
    if not world.places[slot]:
        tile = world.places[slot] = world.state[TILES]
        world.state[TILES] += 1
        fields = offset(world.tiles, TILE_SIZE * tile)
        fields[TILE_X], fields[TILE_Y], fields[_SLOT] = x, y, slot
        fields[COUNT] = fields[_MISSING] = _flags(world, _TOUCHED)[tile] = 0
        for plane in (0, PLANE, MARKS):
            for word in range(32):
                world.cells[plane + 32 * tile + word] = 0
        for direction in range(8):
            other = world.places[slot_of(world, x + _STEPS[direction][0], y + _STEPS[direction][1])]
            world.links[8 * tile + direction] = other
            if other:
                world.links[8 * other + _OPPOSITE[direction]] = tile
                world.tiles[TILE_SIZE * other + _MISSING] &= ~(1 << _OPPOSITE[direction])
            else:
                fields[_MISSING] |= 1 << direction
    return world.places[slot]


@inlined
def _flags(world: World, which: int) -> Pointer:
    return offset(as_bytes(offset(world.lists, MAX_TILES)), MAX_TILES * which)


@inlined
def _wake(world: World, tile: int, reach: int) -> None:
    """Flag the tiles that a change reaches. Tile 0 takes the other flags, which spares unpredictable jumps."""
    fields, woken = offset(world.tiles, TILE_SIZE * tile), _flags(world, _WOKEN)
    wanted = reach & fields[_MISSING]
    while wanted:
        direction, wanted = lowest_bit(wanted), without_lowest_bit(wanted)
        _tile_at(world, fields[TILE_X] + _STEPS[direction][0], fields[TILE_Y] + _STEPS[direction][1])
    set_chosen_bytes(woken, offset(world.links, 8 * tile), reach, 0)
    changed = tile & -(reach >> ITSELF)
    woken[changed] = _flags(world, _TOUCHED)[changed] = 1


@inlined
def _take_flagged(world: World, which: int, out: Pointer) -> int:
    """List the tiles that have a flag, and clear it."""
    flags, count = _flags(world, which), 0
    for group in range(0, world.state[TILES], 64):
        waiting = nonzero_bytes(offset(flags, group)) & (-1 if group else -2)
        clear_bytes(offset(flags, group))
        while waiting:
            out[count], waiting = group + lowest_bit(waiting), without_lowest_bit(waiting)
            count += 1
    return count


@inlined
def present_cells(world: World) -> Pointer:
    return offset(world.cells, PLANE * (world.state[GENERATION] // ROUND & 1))


@inlined
def sample(world: World) -> None:
    state, cells = world.state, present_cells(world)
    change, touched = 0, offset(world.lists, 2 * MAX_TILES)
    for index in range(_take_flagged(world, _TOUCHED, touched)):
        fields = offset(world.tiles, TILE_SIZE * touched[index])
        count = tile_population(offset(cells, 32 * touched[index]))
        change += count - fields[COUNT]
        fields[COUNT], fields[CHANGED_AT] = count, state[GENERATION]
    state[POPULATION] += change
    state[CALM] = 0 if change else state[CALM] + 1
    world.populations[state[GENERATION] // SAMPLE_EVERY] = state[POPULATION]


@inlined
def begin(world: World, is_alive: Pointer, spots: AnyArray, first_milestone: int) -> None:
    state = world.state
    for tile in range(1, state[TILES]):
        world.places[world.tiles[TILE_SIZE * tile + _SLOT]] = 0
    state[TILES] = state[LAG] = state[REACH] = 1
    state[SPAN], state[NEXT_MILESTONE] = ROUND, first_milestone
    state[GENERATION] = state[POPULATION] = state[WORK] = state[CALM] = state[ESCAPED] = 0
    state[NEXT_TRY] = state[TO_MARK] = state[FAILURES] = state[HAS_HESITATED] = state[WAITS] = 0
    tile = 0
    for index in range(len(spots)):
        spot = spots[index]
        if not tile or spot[0] != spots[index - 1, 0] or spot[1] != spots[index - 1, 1]:
            tile = _tile_at(world, spot[0], spot[1])
        world.cells[32 * tile + word_of(spot[3])] |= signed(is_alive[spot[4]]) << spot[2] + 4
    for tile in range(1, state[TILES]):
        rows = offset(world.cells, 32 * tile)
        for first in range(0, 32, 8):
            rows[first], rows[first + 7] = rows[first + 6], rows[first + 1]
        _wake(world, tile, tile_reach(rows))
    state[AWAKE] = _take_flagged(world, _WOKEN, world.lists)
    sample(world)


@inlined
def step_round(world: World) -> None:
    state = world.state
    turn = state[GENERATION] // ROUND + 1
    old, new = present_cells(world), offset(world.cells, PLANE * (turn & 1))
    # Waking lags a tile behind: a store whose address hangs on this tile's result would hold up the next tile's loads.
    last = last_reach = 0
    for index in range(state[AWAKE]):
        tile = world.lists[index]
        reach = step_tile(old, new, tile, offset(world.links, 8 * tile), ROUND, world.even, world.odd)
        _wake(world, last, last_reach)
        last, last_reach = tile, reach
    _wake(world, last, last_reach)
    state[WORK] += state[AWAKE] + 1
    state[AWAKE] = _take_flagged(world, _WOKEN, world.lists)
    state[GENERATION] += ROUND
