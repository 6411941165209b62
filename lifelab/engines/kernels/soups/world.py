"""The board of one small pattern after another, within compiled loops.

It lives in tiles that are made as the pattern spreads, and goes a round of four generations at a time. A tile
sleeps while it and its surroundings are as they were a round ago.
"""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    clear_bytes,
    inlined,
    lowest_bit,
    nonzero_bytes,
    offset,
    pointer,
    record_at,
    set_chosen_bytes,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.support.arguments import (
    Int32,
    Int32Array,
    Int64Array,
    Record,
    UInt8Array,
    UInt8Array2D,
    UInt32Array,
    array_type,
    record,
)
from lifelab.engines.kernels.vectors.square import step_tile, tile_population, tile_reach
from lifelab.engines.kernels.vectors.tile_layout import (
    DX,
    DY,
    HALO,
    ITSELF,
    NEIGHBOURS,
    OPPOSITE,
    TILE_WORDS,
    fill_spare_words,
    word_of,
)

# The generations in a round: as many as a tile's rim lasts.
ROUND = HALO
# The generations between counts of the population. Oscillators of periods 2, 3 and 4 then seem still.
SAMPLE_EVERY = 12
MAX_TILES = 1 << 17
# The table of tiles is at most half full.
PLACE_SLOTS = 2 * MAX_TILES
# The words in a plane of `cells`. Its spare tiles keep the planes from competing for the same sets of the cache.
PLANE = TILE_WORDS * (MAX_TILES + 11)
# The first two planes have the board in even and in odd rounds. These are where the other two start.
SCRATCH = 2 * PLANE
MARKS = 3 * PLANE
CELL_WORDS = 4 * PLANE


@record
class WorldState(Record):
    """The pattern that is being run."""

    generation: int
    # At the last sample, with any gliders that have been taken off the board.
    population: int
    # How many samples in a row have had that population.
    calm_samples: int
    # The tiles in use, and those that the next round steps. Tile 0 is empty, and stands for all that do not exist.
    tile_count: int
    awake_count: int
    # The tiles that had changed before the last sample.
    touched_count: int
    # The work done so far.
    tile_steps: int


@record
class WorldTile(Record):
    """A tile's column and row, and what the last sample found in it."""

    x: Int32
    y: Int32
    population: Int32
    # Its slot of `places`.
    slot: Int32
    # A bit for each direction in which it has no neighbour yet.
    missing: Int32
    # This makes the size a power of two, so that no tile straddles two cache lines.
    padding: int


class World(NamedTuple):
    """The memory of a board. Helpers take it with `pointers` in place of its arrays."""

    state: WorldState
    cells: UInt32Array
    # Each tile's neighbour in each direction.
    links: UInt32Array
    tiles: Annotated[AnyArray, array_type(WorldTile)]
    # Tiles by their place, with open addressing.
    places: Int32Array
    # A flag for each tile that the next round must step, and the list that is made of those flags.
    is_woken: UInt8Array
    awake: Int32Array
    # The same for the tiles whose population is out of date.
    is_touched: UInt8Array
    touched: Int32Array
    # The population at each sample.
    populations: Int64Array
    # The rule's gates for even and for odd generations.
    even: Int32Array
    odd: Int32Array


@record
class Spot(Record):
    """A place where a pattern may have a cell at its start."""

    tile_x: int
    tile_y: int
    # The place within that tile.
    x: int
    y: int
    # The column of the pattern's bits that says whether the cell is alive.
    column: int


SPOT_DTYPE = np.dtype(Spot)


class Starts(NamedTuple):
    """The patterns that are to be run."""

    # A row for each pattern.
    bits: UInt8Array2D
    # A row for each pattern, or one for all. The spots of a tile are next to each other.
    spots: Annotated[AnyArray, array_type(SPOT_DTYPE, 2)]


@inlined
def slot_of(world: World, x: int, y: int) -> int:
    """Where the tile at that place is, or would go, in `places`."""
    # Any odd steps will do that keep the tiles of one neighbourhood out of each other's way.
    slot = (x + 1543 * y) & (PLACE_SLOTS - 1)
    while world.places[slot]:
        tile = record_at(world.tiles, world.places[slot])
        if tile.x == x and tile.y == y:
            break
        slot = (slot + 97) & (PLACE_SLOTS - 1)
    return slot


@inlined
def _tile_at(world: World, x: int, y: int) -> int:
    """The tile at that place, made and linked to its neighbours if it is new."""
    slot = slot_of(world, x, y)
    if not world.places[slot]:
        tile = world.places[slot] = world.state.tile_count
        world.state.tile_count += 1
        fields = record_at(world.tiles, tile)
        fields.x, fields.y = x, y
        fields.slot = slot
        fields.population = fields.missing = 0
        for plane in (0, PLANE, MARKS):
            for word in range(TILE_WORDS):
                world.cells[plane + TILE_WORDS * tile + word] = 0
        for direction in range(NEIGHBOURS):
            other = world.places[slot_of(world, x + DX[direction], y + DY[direction])]
            world.links[NEIGHBOURS * tile + direction] = other
            if other:
                world.links[NEIGHBOURS * other + OPPOSITE[direction]] = tile
                record_at(world.tiles, other).missing &= ~(1 << OPPOSITE[direction])
            else:
                fields.missing |= 1 << direction
    return world.places[slot]


@inlined
def links_of(world: World, tile: int) -> Pointer:
    return offset(world.links, NEIGHBOURS * tile)


@inlined
def _wake(world: World, tile: int, reach: int) -> None:
    """Flag the tiles that a change reaches. Tile 0 takes the other flags, which spares unpredictable jumps."""
    fields = record_at(world.tiles, tile)
    wanted = reach & fields.missing
    while wanted:
        direction = lowest_bit(wanted)
        wanted = without_lowest_bit(wanted)
        _tile_at(world, fields.x + DX[direction], fields.y + DY[direction])
    set_chosen_bytes(world.is_woken, links_of(world, tile), reach, 0)
    # This is the tile if it has changed, and else 0.
    changed = tile & -(reach >> ITSELF)
    world.is_woken[changed] = world.is_touched[changed] = 1


@inlined
def _take_flagged(flags: Pointer, tile_count: int, out: Pointer) -> int:
    """List the tiles but for tile 0 that have a flag, and clear the flags. Gives their number."""
    count = 0
    for group in range(0, tile_count, 64):
        waiting = nonzero_bytes(offset(flags, group))
        if group == 0:
            waiting &= ~1
        clear_bytes(offset(flags, group))
        while waiting:
            out[count] = group + lowest_bit(waiting)
            waiting = without_lowest_bit(waiting)
            count += 1
    return count


@inlined
def present_cells(world: World) -> Pointer:
    return offset(world.cells, PLANE * ((world.state.generation // ROUND) & 1))


@inlined
def other_cells(world: World) -> Pointer:
    """The plane that has the board of a round ago, and that the next round writes."""
    return offset(world.cells, PLANE * ((world.state.generation // ROUND + 1) & 1))


@inlined
def sample(world: World) -> None:
    """Count the population, and add it to the series."""
    state = world.state
    cells = present_cells(world)
    change = 0
    state.touched_count = _take_flagged(world.is_touched, state.tile_count, world.touched)
    for index in range(state.touched_count):
        tile = world.touched[index]
        fields = record_at(world.tiles, tile)
        population = tile_population(offset(cells, TILE_WORDS * tile))
        change += population - fields.population
        fields.population = population
    state.population += change
    state.calm_samples = 0 if change else state.calm_samples + 1
    world.populations[state.generation // SAMPLE_EVERY] = state.population


@inlined
def begin(world: World, starts: Starts, number: int) -> None:
    """Clear the board, and put the pattern of that number on it."""
    state = world.state
    for tile in range(1, state.tile_count):
        world.places[record_at(world.tiles, tile).slot] = 0
        # Flags are read in whole groups, so one that was left beyond the tiles in use would be counted too.
        world.is_touched[tile] = 0
    state.tile_count = 1
    state.generation = state.population = state.tile_steps = state.calm_samples = 0
    is_alive = pointer(starts.bits[number])
    spots = pointer(starts.spots[number % len(starts.spots)])
    tile = 0
    for index in range(starts.spots.shape[1]):
        spot = record_at(spots, index)
        fields = record_at(world.tiles, tile)
        if not tile or spot.tile_x != fields.x or spot.tile_y != fields.y:
            tile = _tile_at(world, spot.tile_x, spot.tile_y)
        world.cells[TILE_WORDS * tile + word_of(spot.y)] |= signed(is_alive[spot.column]) << (spot.x + HALO)
    for tile in range(1, state.tile_count):
        rows = offset(world.cells, TILE_WORDS * tile)
        fill_spare_words(rows)
        _wake(world, tile, tile_reach(rows))
    state.awake_count = _take_flagged(world.is_woken, state.tile_count, world.awake)
    sample(world)


@inlined
def step_round(world: World) -> None:
    state = world.state
    old, new = present_cells(world), other_cells(world)
    # Waking lags a tile behind: a store whose address hangs on this tile's result would hold up the next tile's loads.
    last = last_reach = 0
    for index in range(state.awake_count):
        tile = world.awake[index]
        reach = step_tile(old, new, tile, links_of(world, tile), ROUND, world.even, world.odd)
        _wake(world, last, last_reach)
        last, last_reach = tile, reach
    _wake(world, last, last_reach)
    state.tile_steps += state.awake_count + 1
    state.awake_count = _take_flagged(world.is_woken, state.tile_count, world.awake)
    state.generation += ROUND
