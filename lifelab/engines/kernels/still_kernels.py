"""The search for the strict still lifes of B3/S23 that have a given number of cells.

Every cell is alive, dead or still open. The search starts from the first live cell in reading order, and takes
the open cells for dead. Wherever a cell would then change, one of the open cells round it must come alive, and
each is tried in turn. When nothing would change but cells are left over, any open cell within a knight's move of
the pattern may be the next.
"""

import numpy as np

from lifelab.core import AnyArray, Ints
from lifelab.engines.kernels.intrinsics import Pointer, add_to_bytes, called, inlined, kernel, offset, pointer, select

_ROW_BITS = 7
WIDTH = 1 << _ROW_BITS
AREA = WIDTH * WIDTH // 2
_FIRST = 4 * WIDTH + WIDTH // 2
# A cell's byte of `counts` has its live neighbours, and these. Its byte of `spare` has the open cells of its square.
_ALIVE, _DEAD = 16, 32
_STUCK, _STABLE = -1, -2
# The search is shared out at the patterns of this many cells.
_FORK = 9
# For each population there is a list of the cells that would change, after their number.
_LIST_SIZE = 128

_SQUARE = tuple(dy * WIDTH + dx for dy in (0, -1, 1) for dx in (0, -1, 1))
_NEAR = tuple(dy * WIDTH + dx for dy in range(-2, 3) for dx in range(-2, 3) if dx * dx + dy * dy <= 5)


@inlined
def _add_round(counts: Pointer, cell: int, amount: int, own: int) -> None:
    """Add to the bytes of a cell's neighbours, and to its own."""
    for row in (-WIDTH, 0, WIDTH):
        add_to_bytes(offset(counts, cell + row - 1), amount * 0x10001 + (amount if row else own) * 0x100)


@inlined
def _lack(count: int) -> int:
    """How many more live cells its square needs, at least, if the cell is not to change."""
    return select(count & _ALIVE != 0, max(2 - (count & 15), 0), select(count & 15 == 3, 1, 0))


@inlined
def _are_close(one: int, other: int, reach: int) -> bool:
    return (abs((one >> _ROW_BITS) - (other >> _ROW_BITS)) <= reach) & (
        abs((one & WIDTH - 1) - (other & WIDTH - 1)) <= reach
    )


@inlined
def _can_live(counts: Pointer, cell: int) -> bool:
    is_crowded = counts[cell] > 3
    for step in _SQUARE:
        is_crowded |= counts[cell + step] == _ALIVE + 3
    return not is_crowded


@inlined
def _list_faults(counts: Pointer, cell: int, before: Pointer, faults: Pointer) -> None:
    """Only the square of the newest cell differs from what it was before."""
    count = 0
    for step in _SQUARE:
        faults[count + 1] = cell + step
        count += _lack(counts[cell + step]) > 0
    for index in range(1, before[0] + 1):
        faults[count + 1] = before[index]
        count += not _are_close(before[index], cell, 1)
    faults[0] = count


@inlined
def _most_pressing(counts: Pointer, spare: Pointer, faults: Pointer, left: int, apart: Pointer) -> int:
    """Of the cells that would change, the one with the fewest open cells to mend it."""
    best, fewest, needed, distant = _STABLE, 99, 0, 0
    for index in range(1, faults[0] + 1):
        cell = faults[index]
        lack, is_apart = _lack(counts[cell]), True
        # Faults that lie far apart each take cells of their own.
        for other in range(distant):
            is_apart &= not _are_close(cell, apart[other], 2)
        apart[distant], choices = cell, spare[cell] - lack
        distant, needed = distant + is_apart, needed + lack * is_apart
        best, fewest = select(choices < fewest, cell, best), min(fewest, choices)
    return _STUCK if fewest < 0 or needed > left else best


@called
def _is_first_of_its_images(alive: Ints) -> bool:
    """So that a shape is given once, though it is found in each of its orientations."""
    x, y = alive & WIDTH - 1, alive >> _ROW_BITS
    x, y = x - x.min(), y - y.min()
    right, bottom, own = x.max(), y.max(), np.uint64(0)
    for way in range(8):
        key = np.uint64(0)
        for index in range(len(alive)):
            across, down = right - x[index] if way & 1 else x[index], bottom - y[index] if way & 2 else y[index]
            value = np.uint64((across * WIDTH + down if way & 4 else down * WIDTH + across) + 1)
            for _ in range(3):
                value *= np.uint64(0xBF58476D1CE4E5B9)
                value ^= value >> np.uint64(29)
            key += value
        if way == 0:
            own = key
        elif key < own:
            return False
    return True


@called
def _is_strict(counts: Pointer, alive: Ints) -> bool:
    """Whether its islands cannot be sorted into two stable sets. None that takes three sets has under 32 cells."""
    islands, count = np.full(len(alive), -1), 0
    for first in range(len(alive)):
        if islands[first] < 0:
            islands[first], count, has_grown = count, count + 1, True
            while has_grown:
                has_grown = False
                for one in range(len(alive)):
                    for other in range(len(alive) if islands[one] == count - 1 else 0):
                        if islands[other] < 0 and _are_close(alive[one], alive[other], 1):
                            islands[other], has_grown = count - 1, True
    for chosen in range(1, 1 << count - 1):
        holds = True
        for one in range(len(alive)):
            for step in _SQUARE:
                cell, own = alive[one] + step, 0
                if not counts[cell] & _ALIVE and counts[cell] & 15 > 3:
                    for other in range(len(alive)):
                        own += chosen >> islands[other] & _are_close(cell, alive[other], 1)
                    holds &= own != 3 and (counts[cell] & 15) - own != 3
        if holds:
            return False
    return True


@kernel("i8(i8, i8, i8[:, ::1], u1[:, ::1], i8[:, ::1])")
def find_still_lifes(part: int, parts: int, found: AnyArray, layers: AnyArray, lists: AnyArray) -> int:
    """Fill rows of `found` with cells, as y × WIDTH + x. Gives how many there are, even if they did not all fit.

    `layers` and `lists` are room to work in: two and four rows of AREA zeros.
    """
    size, alive = found.shape[1], lists[0]
    counts, spare, trail, faults, apart = (
        pointer(layers),
        pointer(layers[1]),
        pointer(lists[1]),
        pointer(lists[2]),
        pointer(lists[3]),
    )
    layers[1] = 9
    for cell in range(2 * WIDTH, _FIRST):
        counts[cell] = _DEAD
        _add_round(spare, cell, -1, -1)
    population = depth = total = forks = 0
    cell = _FIRST
    while True:
        if cell >= 0:
            trail[depth], depth = cell, depth + 1
            _add_round(spare, cell, -1, -1)
            if _can_live(counts, cell):
                _add_round(counts, cell, 1, _ALIVE)
                alive[population], population = cell, population + 1
                own = offset(faults, _LIST_SIZE * population)
                _list_faults(counts, cell, offset(own, -_LIST_SIZE), own)
                forks += population == min(_FORK, size)
                if population == min(_FORK, size) and forks % parts != part:
                    cell = _STUCK
                    continue
            else:
                counts[cell] += _DEAD
        else:
            while counts[trail[depth - 1]] & _DEAD:
                depth -= 1
                counts[trail[depth]] -= _DEAD
                _add_round(spare, trail[depth], 1, 1)
            population -= 1
            if not population:
                return total
            _add_round(counts, trail[depth - 1], -1, _DEAD - _ALIVE)
        fault = _most_pressing(counts, spare, offset(faults, _LIST_SIZE * population), size - population, apart)
        cell = _STUCK
        if fault >= 0:
            for step in _SQUARE:
                cell = select((cell < 0) & (counts[fault + step] < _ALIVE), fault + step, cell)
        elif fault == _STABLE and population < size:
            for index in range(population):
                for step in _NEAR:
                    cell = select(counts[alive[index] + step] < _ALIVE, alive[index] + step, cell)
        elif fault == _STABLE and _is_first_of_its_images(alive[:size]) and _is_strict(counts, alive[:size]):
            if total < len(found):
                for index in range(size):
                    found[total, index] = alive[index]
            total += 1
