"""What collisions need beside the soups' loop: when gliders first meet, what is whole when, and the exact lifespan."""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray, Ints, Mask
from lifelab.engines.kernels.intrinsics import Pointer, inlined, kernel, offset, pointer, pointers, record_at, signed
from lifelab.engines.kernels.soups.gliders import GLIDER_CELLS
from lifelab.engines.kernels.soups.world import (
    ROUND,
    SCRATCH,
    Starts,
    World,
    begin,
    links_of,
    other_cells,
    present_cells,
    slot_of,
    step_round,
)
from lifelab.engines.kernels.support.arguments import Int64Array, Int64Array2D, Int64Array3D, Record, array_type, record
from lifelab.engines.kernels.vectors.square import step_tile, tile_population
from lifelab.engines.kernels.vectors.tile_layout import HALO, SIDE, TILE_WORDS, word_of

# The columns of a glider in a fleet: the x and y of its heading, the x and y of its middle, and its age.
_HEADING = 0
_MIDDLE = 2
_AGE = 4
_GLIDER_COLUMNS = 5
# The cells of a 3 × 3 square in reading order, and the place of the middle one.
_SQUARE_CELLS = 9
_OWN_CELL = 4
# Gliders are drawn on a torus of this side, which is too large for any to meet round the back.
_TORUS_SIDE = 512
# A cell of the torus holds three counts of this many bits. The lowest is of the live cells of its square.
_COUNT_BITS = 5
_COUNT_MASK = (1 << _COUNT_BITS) - 1
# The others are of the gliders that have it alive now, and in their next generation.
_ALIVE_SHIFT = _COUNT_BITS
_NEXT_SHIFT = 2 * _COUNT_BITS
# Cells this close have a neighbour in common.
_TOUCHING_CELLS = 2
# Two gliders can touch only if their first cells are this close.
_NEAR_CELLS = 6
# Beyond this gap, which allows for their wobble, two gliders take at least two generations for each cell.
_SAFE_GAP_CELLS = 9
_LONG_WAIT_GENERATIONS = 1 << 20
# In place of a population.
_NO_MATCH = -1


@record
class FinalObject(Record):
    """An object of a pattern's ash. At the pattern's end it is in its first phase, with its corner at (x, y)."""

    first_phase: int
    period: int
    dx: int
    dy: int
    x: int
    y: int


FINAL_OBJECT_DTYPE = np.dtype(FinalObject)


class FinalObjects(NamedTuple):
    """What each of some patterns settles into."""

    # The generations between which each pattern settles.
    earliest: Int64Array
    ends: Int64Array
    # The objects, and where each pattern's start among them. The last start is their number.
    objects: Annotated[AnyArray, array_type(FINAL_OBJECT_DTYPE)]
    object_starts: Int64Array
    # The x and y of the cells of all phases, and in the same way where each phase starts.
    cells: Int64Array2D
    phase_starts: Int64Array


@inlined
def _place(glider: Pointer, phases: Pointer, generation: int, cell: int, axis: int) -> int:
    """The x or y of one of a glider's cells. `phases` is indexed [phase, cell, axis]."""
    age = glider[_AGE] + generation
    laps, phase = age >> 2, age & 3
    from_middle = phases[2 * (GLIDER_CELLS * phase + cell) + axis] + laps
    return int(glider[_MIDDLE + axis] + glider[_HEADING + axis] * from_middle)


@inlined
def _around(glider: Pointer, phases: Pointer, generation: int, cell: int, neighbour: int) -> int:
    """The place on the torus of one of the nine cells round a glider's cell."""
    x = _place(glider, phases, generation, cell, 0) + neighbour % 3 - 1
    y = _place(glider, phases, generation, cell, 1) + neighbour // 3 - 1
    return (x + _TORUS_SIDE * y) & (_TORUS_SIDE * _TORUS_SIDE - 1)


@inlined
def _draw(fleet: Pointer, size: int, phases: Pointer, generation: int, torus: Pointer, sign: int) -> None:
    """Add a fleet to the counts of the torus, or with a `sign` of -1 take it away."""
    for index in range(size):
        glider = offset(fleet, _GLIDER_COLUMNS * index)
        for cell in range(GLIDER_CELLS):
            torus[_around(glider, phases, generation, cell, _OWN_CELL)] += sign << _ALIVE_SHIFT
            torus[_around(glider, phases, generation + 1, cell, _OWN_CELL)] += sign << _NEXT_SHIFT
            for neighbour in range(_SQUARE_CELLS):
                torus[_around(glider, phases, generation, cell, neighbour)] += sign


@inlined
def _is_disturbed(fleet: Pointer, size: int, phases: Pointer, generation: int, torus: Pointer) -> bool:
    """Whether gliders of a fleet that is on the torus overlap, or its next generation is not that of each alone."""
    for index in range(size):
        glider = offset(fleet, _GLIDER_COLUMNS * index)
        for cell in range(GLIDER_CELLS):
            for neighbour in range(_SQUARE_CELLS):
                counts = torus[_around(glider, phases, generation, cell, neighbour)]
                in_square = counts & _COUNT_MASK
                alive = (counts >> _ALIVE_SHIFT) & _COUNT_MASK
                lives = in_square == 3 or (in_square == 4 and alive == 1)
                if alive > 1 or counts >> _NEXT_SHIFT != lives:
                    return True
    return False


@inlined
def _gap(one: Pointer, other: Pointer, phases: Pointer, generation: int, cell: int, other_cell: int) -> int:
    dx = _place(one, phases, generation, cell, 0) - _place(other, phases, generation, other_cell, 0)
    dy = _place(one, phases, generation, cell, 1) - _place(other, phases, generation, other_cell, 1)
    return max(abs(dx), abs(dy))


@inlined
def _time_to_reach(fleet: Pointer, size: int, phases: Pointer, generation: int) -> int:
    """0 if two gliders have a neighbour in common; else some generations in which none can come to have."""
    soonest = _LONG_WAIT_GENERATIONS
    for index in range(size):
        for other_index in range(index):
            one, other = offset(fleet, _GLIDER_COLUMNS * index), offset(fleet, _GLIDER_COLUMNS * other_index)
            gap = _gap(one, other, phases, generation, 0, 0)
            if gap <= _NEAR_CELLS:
                for cell in range(GLIDER_CELLS):
                    for other_cell in range(GLIDER_CELLS):
                        if _gap(one, other, phases, generation, cell, other_cell) <= _TOUCHING_CELLS:
                            return 0
            soonest = min(soonest, max(1, 2 * (gap - _SAFE_GAP_CELLS)))
    return soonest


@kernel
def first_contacts(fleets: Int64Array3D, glider_phases: Int64Array3D, start: int, stop: int) -> Ints:
    """For each fleet in Life, the first generation whose next is other than if each glider were alone; else `stop`."""
    contacts = np.full(len(fleets), stop)
    torus = np.zeros(_TORUS_SIDE * _TORUS_SIDE, np.int32)
    size = fleets.shape[1]
    phases = pointer(glider_phases)
    for index in range(len(fleets)):
        fleet = pointer(fleets[index])
        generation = start
        while generation < contacts[index]:
            wait = _time_to_reach(fleet, size, phases, generation)
            if not wait:
                _draw(fleet, size, phases, generation, pointer(torus), 1)
                if _is_disturbed(fleet, size, phases, generation, pointer(torus)):
                    contacts[index] = generation
                _draw(fleet, size, phases, generation, pointer(torus), -1)
            generation += max(wait, 1)
    return contacts


@inlined
def _is_alive(world: World, cells: Pointer, x: int, y: int) -> int:
    tile = world.places[slot_of(world, x // SIDE, y // SIDE)]
    return (signed(cells[TILE_WORDS * tile + word_of(y % SIDE)]) >> (x % SIDE + HALO)) & 1


@inlined
def _stands_clear(world: World, thing: Pointer, size: int) -> bool:
    """Whether those cells are alive, and no others that touch them."""
    # The cells themselves come first, since a thing that is gone fails on those.
    for turn in range(_SQUARE_CELLS):
        neighbour = (_OWN_CELL + turn) % _SQUARE_CELLS
        for index in range(size):
            x, y = thing[2 * index] + neighbour % 3 - 1, thing[2 * index + 1] + neighbour // 3 - 1
            is_own = False
            for cell in range(size):
                is_own |= thing[2 * cell] == x and thing[2 * cell + 1] == y
            if _is_alive(world, present_cells(world), x, y) != is_own:
                return False
    return True


@kernel
def stand_clear(
    arrays: World, starts: Starts, generations: Int64Array2D, things: Annotated[AnyArray, array_type(np.int64, 4)]
) -> Mask:
    """For each pattern and each of its things: whether that is there at its generation, and touches nothing.

    `things` is indexed [pattern, thing, cell, x or y].
    """
    world = pointers(arrays)
    answers = np.zeros(generations.shape, np.bool_)
    _, count, size, _ = things.shape
    for index in range(len(starts.bits)):
        begin(world, starts, index)
        waiting = count
        while waiting:
            for number in range(count):
                if 0 <= world.state.generation - generations[index, number] < ROUND:
                    answers[index, number] = _stands_clear(world, pointer(things[index, number]), size)
                    waiting -= 1
            step_round(world)
    return answers


@inlined
def _match(world: World, cells: Pointer, final: FinalObjects, pattern: int, generation: int) -> int:
    """The population, if those cells are just what a pattern's final objects are at that generation; else _NO_MATCH."""
    since_end = generation - final.ends[pattern]
    expected = 0
    for number in range(final.object_starts[pattern], final.object_starts[pattern + 1]):
        row = record_at(final.objects, number)
        laps = since_end // row.period
        phase = row.first_phase + since_end % row.period
        left, top = row.x + laps * row.dx, row.y + laps * row.dy
        for index in range(final.phase_starts[phase], final.phase_starts[phase + 1]):
            if not _is_alive(world, cells, left + final.cells[2 * index], top + final.cells[2 * index + 1]):
                return _NO_MATCH
            expected += 1
    population = 0
    for tile in range(1, world.state.tile_count):
        population += tile_population(offset(cells, TILE_WORDS * tile))
    return population if population == expected else _NO_MATCH


@inlined
def _run_until_match(world: World, final: FinalObjects, pattern: int) -> int:
    """Step whole rounds until the board is its final objects, or has reached its end. Gives the last `_match`."""
    end = final.ends[pattern]
    while True:
        now = world.state.generation
        if now >= min(final.earliest[pattern], end):
            population = _match(world, present_cells(world), final, pattern, now)
            if population != _NO_MATCH or now >= end:
                return population
        step_round(world)


@kernel
def lifespans(arrays: World, starts: Starts, final_arrays: FinalObjects) -> tuple[Ints, Ints]:
    """For each pattern, the generation from which it is its final objects, and its population then.

    The patterns are run again. Both figures are 0 for one that does not come to be those objects.
    """
    world = pointers(arrays)
    final = pointers(final_arrays)
    scratch = offset(world.cells, SCRATCH)
    generations = np.zeros(len(starts.bits), np.int64)
    populations = np.zeros(len(starts.bits), np.int64)
    for pattern in range(len(starts.bits)):
        begin(world, starts, pattern)
        population = _run_until_match(world, final, pattern)
        generation = world.state.generation
        round_start = max(generation - ROUND, 0)
        # It may have settled within the last round, whose generations are made again from the board before it.
        while population != _NO_MATCH:
            generations[pattern] = generation
            populations[pattern] = population
            generation -= 1
            if generation <= round_start:
                break
            for tile in range(1, world.state.tile_count):
                links = links_of(world, tile)
                step_tile(other_cells(world), scratch, tile, links, generation - round_start, world.even, world.odd)
            population = _match(world, scratch, final, pattern, generation)
    return generations, populations
