"""The search for the strict still lifes of B3/S23 that have a given number of cells.

Every cell is alive, dead or still open. The search starts from the first live cell in reading order, and takes
the open cells for dead. Wherever a cell would then change, one of the open cells round it must come alive, and
each is tried in turn. When nothing would change but cells are left over, any open cell within a knight's move of
the pattern may be the next.
"""

from typing import NamedTuple

import numpy as np

from lifelab.core import Ints
from lifelab.engines.kernels.intrinsics import Pointer, add_to_bytes, called, inlined, kernel, offset, pointers, select
from lifelab.engines.kernels.support.arguments import Int64Array, Int64Array2D, UInt8Array

# A cell is one number, y × WIDTH + x, on a board that no still life within the limit of cells can outgrow.
_ROW_BITS = 7
WIDTH = 1 << _ROW_BITS
_AREA = WIDTH * WIDTH // 2
_FIRST_CELL = 4 * WIDTH + WIDTH // 2
# A cell's byte of `counts` has its live neighbours in these bits, and one of the two flags unless it is open.
_NEIGHBOURS = 15
_ALIVE = 16
_DEAD = 32
# In place of a cell to try: the search must go back; or no cell would change.
_STUCK = -1
_STABLE = -2
# The search is shared out at the patterns of this many cells.
_FORK_CELLS = 9
# The room for one list of faults.
_LIST_SIZE = 128

# Steps to a cell itself and its neighbours, and to the cells within a knight's move.
_SQUARE = tuple(dy * WIDTH + dx for dy in (0, -1, 1) for dx in (0, -1, 1))
_NEAR = tuple(dy * WIDTH + dx for dy in range(-2, 3) for dx in range(-2, 3) if dx * dx + dy * dy <= 5)


class StillLifeMemory(NamedTuple):
    """The memory of one search."""

    counts: UInt8Array
    # For each cell, how many cells of its square are open.
    open_counts: UInt8Array
    # The live cells, and all that have been decided, in the order of deciding.
    alive: Int64Array
    trail: Int64Array
    # A fault is a cell that would change. For each population there is a list of them, after their number.
    faults: Int64Array
    # Room for the faults that lie far apart.
    apart: Int64Array


def new_memory() -> StillLifeMemory:
    """A board on which every cell is open."""
    return StillLifeMemory(
        counts=np.zeros(_AREA, np.uint8),
        open_counts=np.full(_AREA, len(_SQUARE), np.uint8),
        alive=np.zeros(_AREA, np.int64),
        trail=np.zeros(_AREA, np.int64),
        faults=np.zeros(_AREA, np.int64),
        apart=np.zeros(_LIST_SIZE, np.int64),
    )


@inlined
def _add_round(counts: Pointer, cell: int, amount: int, own: int) -> None:
    """Add to the bytes of a cell's neighbours, and to its own."""
    for row in (-WIDTH, 0, WIDTH):
        middle = amount if row else own
        add_to_bytes(offset(counts, cell + row - 1), amount + (middle << 8) + (amount << 16))


@inlined
def _lack(count: int) -> int:
    """How many more live cells its square needs, at least, if the cell is not to change."""
    neighbours = count & _NEIGHBOURS
    return select(count & _ALIVE != 0, max(2 - neighbours, 0), select(neighbours == 3, 1, 0))


@inlined
def _are_close(one: int, other: int, reach: int) -> bool:
    down = abs((one >> _ROW_BITS) - (other >> _ROW_BITS))
    across = abs((one & (WIDTH - 1)) - (other & (WIDTH - 1)))
    return (down <= reach) & (across <= reach)


@inlined
def _can_live(counts: Pointer, cell: int) -> bool:
    """Whether an open cell can come alive with no live cell having more than three neighbours."""
    is_crowded = counts[cell] > 3
    for step in _SQUARE:
        is_crowded |= counts[cell + step] == _ALIVE + 3
    return not is_crowded


@inlined
def _list_faults(counts: Pointer, cell: int, before: Pointer, faults: Pointer) -> None:
    """List the faults, given the list `before` that cell came alive. Only its square can differ."""
    count = 0
    for step in _SQUARE:
        faults[count + 1] = cell + step
        count += _lack(counts[cell + step]) > 0
    for index in range(1, before[0] + 1):
        faults[count + 1] = before[index]
        count += not _are_close(before[index], cell, 1)
    faults[0] = count


@inlined
def _most_pressing(memory: StillLifeMemory, faults: Pointer, cells_left: int) -> int:
    """The fault with the fewest open cells to mend it; _STUCK if they cannot all be mended, and _STABLE for none."""
    best = _STABLE
    fewest_choices = len(_SQUARE) + 1
    cells_needed = apart_count = 0
    for index in range(1, faults[0] + 1):
        cell = faults[index]
        lack = _lack(memory.counts[cell])
        # Faults that lie far apart each take cells of their own.
        is_apart = True
        for other in range(apart_count):
            is_apart &= not _are_close(cell, memory.apart[other], 2)
        memory.apart[apart_count] = cell
        apart_count += is_apart
        cells_needed += select(is_apart, lack, 0)
        choices = memory.open_counts[cell] - lack
        best = select(choices < fewest_choices, cell, best)
        fewest_choices = min(fewest_choices, choices)
    return _STUCK if fewest_choices < 0 or cells_needed > cells_left else best


@called
def _is_first_of_its_images(alive: Pointer, size: int) -> bool:
    """So that a shape is given once, though it is found in each of its orientations. They are ordered by a hash."""
    left = top = WIDTH
    right = bottom = 0
    for index in range(size):
        y, x = alive[index] >> _ROW_BITS, alive[index] & (WIDTH - 1)
        left, top = min(left, x), min(top, y)
        right, bottom = max(right, x), max(bottom, y)
    own_key = np.uint64(0)
    for orientation in range(8):
        key = np.uint64(0)
        for index in range(size):
            y, x = alive[index] >> _ROW_BITS, alive[index] & (WIDTH - 1)
            across = right - x if orientation & 1 else x - left
            down = bottom - y if orientation & 2 else y - top
            if orientation & 4:
                across, down = down, across
            value = np.uint64(down * WIDTH + across + 1)
            for _ in range(3):
                value *= np.uint64(0xBF58476D1CE4E5B9)
                value ^= value >> np.uint64(29)
            key += value
        if orientation == 0:
            own_key = key
        elif key < own_key:
            return False
    return True


@called
def _label_islands(alive: Pointer, islands: Ints) -> int:
    """Give each live cell, all of whose labels are -1, the number of its island. Gives how many there are."""
    count = 0
    for first in range(len(islands)):
        if islands[first] >= 0:
            continue
        islands[first] = count
        has_grown = True
        while has_grown:
            has_grown = False
            for one in range(len(islands)):
                if islands[one] != count:
                    continue
                for other in range(len(islands)):
                    if islands[other] < 0 and _are_close(alive[one], alive[other], 1):
                        islands[other] = count
                        has_grown = True
        count += 1
    return count


@called
def _is_strict(counts: Pointer, alive: Pointer, size: int) -> bool:
    """Whether its islands cannot be sorted into two stable sets. None that takes three sets has under 32 cells."""
    islands = np.empty(size, np.int64)
    for index in range(size):
        islands[index] = -1
    # `chosen` has a bit for each island of one set. The last island is always in the other.
    for chosen in range(1, 1 << (_label_islands(alive, islands) - 1)):
        are_both_stable = True
        for one in range(size):
            for step in _SQUARE:
                cell = alive[one] + step
                neighbours = counts[cell] & _NEIGHBOURS
                # Only a dead cell that is overcrowded can be born when some islands are taken away.
                if not counts[cell] & _ALIVE and neighbours > 3:
                    chosen_neighbours = 0
                    for other in range(size):
                        chosen_neighbours += (chosen >> islands[other]) & _are_close(cell, alive[other], 1)
                    are_both_stable &= chosen_neighbours != 3 and neighbours - chosen_neighbours != 3
        if are_both_stable:
            return False
    return True


@inlined
def _next_cell(memory: StillLifeMemory, fault: int, population: int, size: int) -> int:
    """An open cell that may mend the fault, or that may be added to a stable pattern; else _STUCK."""
    counts = memory.counts
    cell = _STUCK
    if fault >= 0:
        for step in _SQUARE:
            cell = select((cell < 0) & (counts[fault + step] < _ALIVE), fault + step, cell)
    elif fault == _STABLE and population < size:
        for index in range(population):
            for step in _NEAR:
                near = memory.alive[index] + step
                cell = select(counts[near] < _ALIVE, near, cell)
    return cell


@inlined
def _reopen_dead_cells(memory: StillLifeMemory, depth: int) -> int:
    """Undo the trail back to its last live cell, and give its new length."""
    while memory.counts[memory.trail[depth - 1]] & _DEAD:
        depth -= 1
        memory.counts[memory.trail[depth]] -= _DEAD
        _add_round(memory.open_counts, memory.trail[depth], 1, 1)
    return depth


@kernel
def find_still_lifes(arrays: StillLifeMemory, part: int, parts: int, found: Int64Array2D) -> int:
    """Fill rows of `found` with the cells of one part of the still lifes. Gives their number, even if not all fit."""
    memory = pointers(arrays)
    counts, alive, trail = memory.counts, memory.alive, memory.trail
    size = found.shape[1]
    fork_size = min(_FORK_CELLS, size)
    # No cell before the first in reading order is alive.
    for cell in range(2 * WIDTH, _FIRST_CELL):
        counts[cell] = _DEAD
        _add_round(memory.open_counts, cell, -1, -1)
    population = depth = total = forks = 0
    cell = _FIRST_CELL
    while True:
        if cell >= 0:
            trail[depth] = cell
            depth += 1
            _add_round(memory.open_counts, cell, -1, -1)
            if _can_live(counts, cell):
                _add_round(counts, cell, 1, _ALIVE)
                alive[population] = cell
                population += 1
                faults = offset(memory.faults, _LIST_SIZE * population)
                _list_faults(counts, cell, offset(faults, -_LIST_SIZE), faults)
                forks += population == fork_size
                if population == fork_size and forks % parts != part:
                    cell = _STUCK
                    continue
            else:
                counts[cell] += _DEAD
        else:
            # The last live cell is tried again as a dead one.
            depth = _reopen_dead_cells(memory, depth)
            population -= 1
            if not population:
                return total
            _add_round(counts, trail[depth - 1], -1, _DEAD - _ALIVE)
        fault = _most_pressing(memory, offset(memory.faults, _LIST_SIZE * population), size - population)
        cell = _next_cell(memory, fault, population, size)
        is_complete = fault == _STABLE and population == size
        if is_complete and _is_first_of_its_images(alive, size) and _is_strict(counts, alive, size):
            if total < len(found):
                for index in range(size):
                    found[total, index] = alive[index]
            total += 1
