"""The search for the stable patterns of B3/S23 that have a given number of cells.

Every cell is alive, dead or still open. The search starts from the first live cell in reading order, and takes
the open cells for dead. Wherever a cell would then change, one of the open cells round it must come alive, and
each is tried in turn. When nothing would change but cells are left over, any open cell within a knight's move of
the pattern may be the next.
"""

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.intrinsics import Pointer, inlined, kernel, pointer

_ROW_BITS = 7
WIDTH = 1 << _ROW_BITS
AREA = WIDTH * WIDTH // 2
_FIRST = 4 * WIDTH + WIDTH // 2
_OPEN, _ALIVE, _DEAD = range(3)
_STUCK, _STABLE = -1, -2
# The search is shared out at the patterns of this many cells.
FORK = 8

_SQUARE = tuple(dy * WIDTH + dx for dy in (0, -1, 1) for dx in (0, -1, 1))
_NEAR = tuple(dy * WIDTH + dx for dy in range(-2, 3) for dx in range(-2, 3) if dx * dx + dy * dy <= 5)


@inlined
def _add_round(counts: Pointer, cell: int, amount: int) -> None:
    for step in (-WIDTH - 1, -WIDTH, -WIDTH + 1, -1, 1, WIDTH - 1, WIDTH, WIDTH + 1):
        counts[cell + step] += amount


@inlined
def _are_close(one: int, other: int) -> bool:
    """Whether one cell could be next to both."""
    return abs((one >> _ROW_BITS) - (other >> _ROW_BITS)) <= 2 and abs((one & WIDTH - 1) - (other & WIDTH - 1)) <= 2


@inlined
def _most_pressing(states: Pointer, counts: Pointer, spare: Pointer, alive: Ints, left: int, apart: Pointer) -> int:
    """Of the cells that would change, the one with the fewest open cells to mend it."""
    best, fewest, needed, distant = _STABLE, 99, 0, 0
    for index in range(len(alive) - 1, -1, -1):
        if counts[alive[index]] > 3:
            return _STUCK
        for step in _SQUARE:
            cell = alive[index] + step
            lack = 2 - counts[cell] if step == 0 else int(counts[cell] == 3 and states[cell] != _ALIVE)
            if lack <= 0:
                continue
            choices = spare[cell] + (states[cell] == _OPEN) - lack
            # Faults that lie far apart each take cells of their own.
            is_apart = True
            for other in range(distant):
                is_apart &= not _are_close(cell, apart[other])
            if is_apart:
                apart[distant] = cell
                distant, needed = distant + 1, needed + lack
            if choices < 0 or needed > left:
                return _STUCK
            if choices < fewest:
                best, fewest = cell, choices
    return best


@inlined
def _is_first_of_its_images(alive: Ints) -> bool:
    """So that a shape is given once, though it is found in each of its orientations."""
    x, y = alive & WIDTH - 1, alive >> _ROW_BITS
    own = np.uint64(0)
    for way in range(8):
        across, down = (y, x) if way & 4 else (x, y)
        across = across.max() - across if way & 1 else across - across.min()
        down = down.max() - down if way & 2 else down - down.min()
        key = np.uint64(0)
        for index in range(len(alive)):
            value = np.uint64(down[index] * WIDTH + across[index] + 1)
            for _ in range(3):
                value *= np.uint64(0xBF58476D1CE4E5B9)
                value ^= value >> np.uint64(29)
            key += value
        if way == 0:
            own = key
        elif key < own:
            return False
    return True


@inlined
def _is_linked(states: Pointer, counts: Pointer, alive: Ints) -> bool:
    """Whether the cells hang together, by touching or by crowding the same dead cell."""
    reached, done, end = alive.copy(), 0, 1
    while done < end:
        for step in _SQUARE:
            link = reached[done] + step
            if step == 0 or (states[link] != _ALIVE and counts[link] > 3):
                for index in range(end, len(reached)):
                    if reached[index] - link in _SQUARE:
                        reached[end], reached[index] = reached[index], reached[end]
                        end += 1
        done += 1
    return end == len(alive)


@kernel("i8(i8, i8, i8[:, ::1], i1[:, ::1], i8[:, ::1])")
def find_stable(part: int, parts: int, found: AnyArray, layers: AnyArray, lists: AnyArray) -> int:
    """Fill rows of `found` with cells, as y × WIDTH + x. Gives how many there are, even if they did not all fit.

    `layers` and `lists` are room to work in: three rows of AREA zeros each.
    """
    size = found.shape[1]
    states, counts, spare = pointer(layers[0]), pointer(layers[1]), pointer(layers[2])
    alive, trail = lists[0], lists[1]
    layers[2] = 8
    for cell in range(2 * WIDTH, _FIRST):
        states[cell] = _DEAD
        _add_round(spare, cell, -1)
    population = depth = total = forks = 0
    cell = _FIRST
    while True:
        if cell >= 0:
            states[cell], alive[population], trail[depth] = _ALIVE, cell, cell
            population, depth = population + 1, depth + 1
            _add_round(counts, cell, 1)
            _add_round(spare, cell, -1)
            if population == min(FORK, size):
                forks += 1
                if forks % parts != part:
                    cell = _STUCK
                    continue
        else:
            while states[trail[depth - 1]] == _DEAD:
                depth -= 1
                states[trail[depth]] = _OPEN
                _add_round(spare, trail[depth], 1)
            population -= 1
            if not population:
                return total
            states[trail[depth - 1]] = _DEAD
            _add_round(counts, trail[depth - 1], -1)
        fault = _most_pressing(states, counts, spare, alive[:population], size - population, pointer(lists[2]))
        cell = _STUCK
        if fault >= 0:
            for step in _SQUARE:
                if cell < 0 and states[fault + step] == _OPEN:
                    cell = fault + step
        elif fault == _STABLE and population < size:
            for index in range(population):
                for step in _NEAR:
                    if states[alive[index] + step] == _OPEN:
                        cell = alive[index] + step
        elif fault == _STABLE and _is_linked(states, counts, alive[:size]) and _is_first_of_its_images(alive[:size]):
            if total < len(found):
                for index in range(size):
                    found[total, index] = alive[index]
            total += 1
