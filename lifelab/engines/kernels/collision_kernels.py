"""What collisions need beside the soups' loop: when gliders first meet, what is whole when, and the exact lifespan."""

from __future__ import annotations

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import Pointer, inlined, kernel, offset, pointer, signed
from lifelab.engines.kernels.soup_world import (
    GENERATION,
    PLANE,
    ROUND,
    SCRATCH,
    SIDE,
    TILES,
    World,
    begin,
    present_cells,
    slot_of,
    step_round,
    word_of,
)
from lifelab.engines.kernels.square import step_tile, tile_population

# The columns of `objects`. An object is in its first phase, with its corner at (x, y), at its pattern's end.
FIRST_PHASE, PERIOD, DX, DY, X, Y, OBJECT_SIZE = range(7)
_WORLD = "i8[::1], u4[::1], u4[::1], i4[::1], i4[::1], i4[::1], i8[::1], i4[::1], i4[::1], u1[:, ::1], i8[:, :, ::1]"
# Gliders are drawn on a torus of this side, which is too large for any to meet round the back.
_TORUS = 512


@inlined
def _place(glider: Pointer, phases: Pointer, generation: int, cell: int, axis: int) -> int:
    """A glider is its heading's x and y, its middle's x and y, and its age."""
    laps, phase = glider[4] + generation >> 2, glider[4] + generation & 3
    return int(glider[2 + axis] + glider[axis] * (phases[10 * phase + 2 * cell + axis] + laps))


@inlined
def _around(glider: Pointer, phases: Pointer, generation: int, cell: int, neighbour: int) -> int:
    """The place on the torus of one of the nine cells round a glider's cell; 4 is itself."""
    x, y = _place(glider, phases, generation, cell, 0), _place(glider, phases, generation, cell, 1)
    return x + neighbour % 3 - 1 + _TORUS * (y + neighbour // 3 - 1) & _TORUS * _TORUS - 1


@inlined
def _draw(fleet: Pointer, size: int, phases: Pointer, generation: int, sums: Pointer, sign: int) -> None:
    """Count in `sums` the live cells round each cell, itself included; 32 for a live cell; 1024 for one to be."""
    for index in range(size):
        glider = offset(fleet, 5 * index)
        for cell in range(5):
            sums[_around(glider, phases, generation, cell, 4)] += 32 * sign
            sums[_around(glider, phases, generation + 1, cell, 4)] += 1024 * sign
            for neighbour in range(9):
                sums[_around(glider, phases, generation, cell, neighbour)] += sign


@inlined
def _gap(one: Pointer, other: Pointer, phases: Pointer, generation: int, cell: int, other_cell: int) -> int:
    dx = _place(one, phases, generation, cell, 0) - _place(other, phases, generation, other_cell, 0)
    dy = _place(one, phases, generation, cell, 1) - _place(other, phases, generation, other_cell, 1)
    return max(abs(dx), abs(dy))


@inlined
def _time_to_reach(fleet: Pointer, size: int, phases: Pointer, generation: int) -> int:
    """0 if two gliders have a neighbour in common; else some generations in which none can come to have."""
    soonest = 1 << 20
    for index in range(size):
        for other_index in range(index):
            one, other = offset(fleet, 5 * index), offset(fleet, 5 * other_index)
            gap = _gap(one, other, phases, generation, 0, 0)
            for pair in range(25 if gap <= 6 else 0):
                if _gap(one, other, phases, generation, pair // 5, pair % 5) <= 2:
                    return 0
            soonest = min(soonest, max(1, 2 * (gap - 9)))
    return soonest


@kernel("i8[::1](i8[:, :, ::1], i8[:, :, ::1], i8, i8)")
def first_contacts(fleets: AnyArray, glider_phases: AnyArray, start: int, stop: int) -> AnyArray:
    """For each fleet in Life, the first generation whose next is other than if each glider were alone; else `stop`."""
    contacts, torus = np.full(len(fleets), stop), np.zeros(_TORUS * _TORUS, np.int32)
    size, phases = fleets.shape[1], pointer(glider_phases)
    for index in range(len(fleets)):
        fleet, generation = offset(pointer(fleets), 5 * size * index), start
        while generation < contacts[index]:
            wait = _time_to_reach(fleet, size, phases, generation)
            if not wait:
                _draw(fleet, size, phases, generation, pointer(torus), 1)
                for cell in range(5 * size):
                    for neighbour in range(9):
                        total = torus[_around(offset(fleet, cell // 5 * 5), phases, generation, cell % 5, neighbour)]
                        count, alive, expected = total & 31, total >> 5 & 31, total >> 10
                        if alive > 1 or expected != (count == 3 or (count == 4 and alive == 1)):
                            contacts[index] = generation
                _draw(fleet, size, phases, generation, pointer(torus), -1)
            generation += max(wait, 1)
    return contacts


@inlined
def _is_alive(world: World, cells: Pointer, x: int, y: int) -> int:
    tile = world.places[slot_of(world, x // SIDE, y // SIDE)]
    return signed(cells[32 * tile + word_of(y % SIDE)]) >> x % SIDE + 4 & 1


@inlined
def _stands_clear(world: World, thing: Pointer, size: int) -> bool:
    # The cells themselves come first, since a thing that is gone fails on those.
    for around in range(4, 13):
        for index in range(size):
            x, y = thing[2 * index] + around % 3 - 1, thing[2 * index + 1] + around % 9 // 3 - 1
            is_own = False
            for cell in range(size):
                is_own |= thing[2 * cell] == x and thing[2 * cell + 1] == y
            if _is_alive(world, present_cells(world), x, y) != is_own:
                return False
    return True


@kernel(f"b1[:, ::1]({_WORLD}, i8[:, ::1], i8[:, :, :, ::1])")
def stand_clear(
    state: AnyArray, cells: AnyArray, links: AnyArray, tiles: AnyArray, places: AnyArray, lists: AnyArray,
    populations: AnyArray, even: AnyArray, odd: AnyArray, soups: AnyArray, spots: AnyArray,
    generations: AnyArray, things: AnyArray,
) -> AnyArray:  # fmt: skip
    """For each pattern and each of its things: whether that is there at its generation, and touches nothing."""
    world = World(
        pointer(state), pointer(cells), pointer(links), pointer(tiles), pointer(places), pointer(lists),
        pointer(populations), pointer(even), pointer(odd),
    )  # fmt: skip
    answers, (_, count, size, _) = np.zeros(generations.shape, np.bool_), things.shape
    for index in range(len(soups)):
        begin(world, offset(pointer(soups), index * soups.shape[1]), spots[index], 0)
        waiting = count
        while waiting:
            for number in range(count):
                if 0 <= state[GENERATION] - generations[index, number] < ROUND:
                    thing = offset(pointer(things), 2 * size * (count * index + number))
                    answers[index, number] = _stands_clear(world, thing, size)
                    waiting -= 1
            step_round(world)
    return answers


@inlined
def _match(
    world: World, cells: Pointer, objects: Pointer, count: int, starts: Pointer, phases: Pointer, ago: int
) -> int:
    """The population, if the board is just what the objects were so many generations before the end; else -1."""
    expected = population = 0
    for number in range(count):
        row = offset(objects, OBJECT_SIZE * number)
        laps, phase = -ago // row[PERIOD], row[FIRST_PHASE] + -ago % row[PERIOD]
        for index in range(starts[phase], starts[phase + 1]):
            x, y = row[X] + laps * row[DX] + phases[2 * index], row[Y] + laps * row[DY] + phases[2 * index + 1]
            if not _is_alive(world, cells, x, y):
                return -1
        expected += starts[phase + 1] - starts[phase]
    for tile in range(1, world.state[TILES]):
        population += tile_population(offset(cells, 32 * tile))
    return expected if expected == population else -1


@kernel(f"i8[:, ::1]({_WORLD}, i8[::1], i8[::1], i8[::1], i8[:, ::1], i8[::1], i8[:, ::1])")
def lifespans(
    state: AnyArray, cells: AnyArray, links: AnyArray, tiles: AnyArray, places: AnyArray, lists: AnyArray,
    populations: AnyArray, even: AnyArray, odd: AnyArray, soups: AnyArray, spots: AnyArray,
    earliest: AnyArray, ends: AnyArray, first_objects: AnyArray, objects: AnyArray, starts: AnyArray, phases: AnyArray,
) -> AnyArray:  # fmt: skip
    """For each pattern, the generation from which it is its final objects, and its population then.

    The patterns are run again; each settles between its `earliest` and its end.
    `phases` has the cells of the objects' phases, from their `starts`.
    """
    world = World(
        pointer(state), pointer(cells), pointer(links), pointer(tiles), pointer(places), pointer(lists),
        pointer(populations), pointer(even), pointer(odd),
    )  # fmt: skip
    answers, scratch = np.zeros((len(soups), 2), np.int64), offset(world.cells, SCRATCH)
    for index in range(len(soups)):
        own, count = (
            offset(pointer(objects), OBJECT_SIZE * first_objects[index]),
            first_objects[index + 1] - first_objects[index],
        )
        end, population = ends[index], -1
        begin(world, offset(pointer(soups), index * soups.shape[1]), spots[index], 0)
        while True:
            now = state[GENERATION]
            if now >= min(earliest[index], end):
                population = _match(
                    world, present_cells(world), own, count, pointer(starts), pointer(phases), end - now
                )
            if population >= 0 or now >= end:
                break
            step_round(world)
        # The other plane still has the board of a round ago.
        before = offset(world.cells, PLANE * (~(now // ROUND) & 1))
        for back in range(1, ROUND + 1):
            if population < 0:
                break
            answers[index, 0], answers[index, 1] = now - back + 1, population
            for tile in range(1, state[TILES] if now else 0):
                step_tile(before, scratch, tile, offset(world.links, 8 * tile), ROUND - back, world.even, world.odd)
            population = (
                _match(world, scratch, own, count, pointer(starts), pointer(phases), end - now + back) if now else -1
            )
    return answers
