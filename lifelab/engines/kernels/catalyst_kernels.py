"""Trying catalysts round a reaction, in a window of 63 × 64 cells whose rows are words.

Catalysts are added in the order in which they are first touched. So each run of the reaction, with the catalysts so
far, lists the places that it comes to touch, and a run with one more starts from the generation at which that happens.

The window may hold boundary cells and the edges of a grid. Where edges are joined, the cells just outside the grid
are filled after each step from those that they stand for.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from llvmlite import ir
from numba import types

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import (
    I32,
    I64,
    Pointer,
    inlined,
    kernel,
    load_as,
    lowest_bit,
    offset,
    operation,
    pointer,
    store_at,
    without_lowest_bit,
)

WIDTH, HEIGHT, MAX_SIDE, MAX_DEPTH = 63, 64, 32, 3
# A board has empty rows above and below, so that it can be stepped eight rows at a time.
PAD, BOARD = 8, HEIGHT + 16
# A catalyst must be whole within so many generations of its first contact, and then stay so for so many.
RECOVERY, HOLD = 20, 10
# How long after the last contact the pattern is looked for.
COMEBACK = 80
# The columns of `placed`. A catalyst's corner is that of its box of neighbours.
SHAPE, X, Y, CONTACT, RECOVERED, BACK_AT, PLACED_SIZE = range(7)
# The columns of `shapes`, which go on with the rows of its cells and then those of its cells and their neighbours.
SHAPE_WIDTH, SHAPE_HEIGHT, CELLS, AROUND, SHAPE_SIZE = 0, 1, 2, 2 + MAX_SIDE, 2 + 2 * MAX_SIDE
# The fields of `settings`.
LAST_CONTACT, IS_LIFE, WANTS_COMEBACK, HAS_OBSTACLES, MUST_STOP, SETTINGS_SIZE = range(6)
# The columns of `joins`: a cell just outside the grid, and the cell that it stands for.
OUTER_X, OUTER_Y, SOURCE_X, SOURCE_Y, JOIN_SIZE = range(5)
TALL = BOARD + MAX_SIDE
_ROW = (1 << WIDTH) - 1
_EIGHT = ir.VectorType(I64, 8)


class _Search(NamedTuple):
    settings: Pointer
    rule: Pointer
    shapes: Pointer
    shape_count: int
    tallest: int
    # For each neighbourhood, a bit for each mask of catalyst cells that would change its outcome.
    differing: Pointer
    words: int
    # For each shape, from its start, rows of a mask and the x and y within the shape that have it.
    starts: Pointer
    mask_count: int
    entries: Pointer
    placed: Pointer
    # These have a part for each number of catalysts, and then for each generation.
    length: int
    boards: Pointer
    # For each catalyst: -1, or twice the generation since which it is whole, plus 1 if it had then made a difference.
    statuses: Pointer
    overlays: Pointer
    scratch: Pointer
    # Empty between uses: for each mask, the cells at which it would change the outcome.
    maps: Pointer
    # The rows of the cells that are never born, and of those that never survive.
    closed: Pointer
    deadly: Pointer
    joins: Pointer
    join_count: int


@operation(types.void)
def _step_eight_rows(builder: Any, old: Any, new: Any) -> None:
    above, middle, below = (load_as(builder, builder.gep(old, [I64(row)]), _EIGHT) for row in (-1, 0, 1))
    one = _EIGHT([1] * 8)

    def add(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
        odd = builder.xor(a, b)
        return builder.xor(odd, c), builder.or_(builder.and_(a, b), builder.and_(odd, c))

    own = builder.xor(above, below), builder.and_(above, below)
    (ones, carry), (twos, fours) = (
        add(builder.shl(column, one), beside, builder.lshr(column, one))
        for column, beside in zip(add(above, middle, below), own, strict=True)
    )
    alive = builder.and_(builder.and_(builder.or_(ones, middle), builder.xor(carry, twos)), builder.not_(fours))
    store_at(builder, new, builder.and_(alive, _EIGHT([_ROW] * 8)))


@operation(types.void)
def _add_eight_rows(builder: Any, rows: Any, shift: Any, target: Any) -> None:
    shifts = builder.shuffle_vector(
        builder.insert_element(_EIGHT(None), shift, I64(0)), _EIGHT(None), ir.VectorType(I32, 8)(None)
    )
    moved = builder.lshr(load_as(builder, rows, _EIGHT), shifts)
    store_at(builder, target, builder.or_(load_as(builder, target, _EIGHT), moved))


@inlined
def _near(board: Pointer, y: int) -> int:
    near = board[y - 1] | board[y] | board[y + 1]
    return int((near | near << 1 | near >> 1) & _ROW & ~1)


@inlined
def _neighbourhood(board: Pointer, x: int, y: int) -> int:
    return int((board[y - 1] >> x - 1 & 7) << 6 | (board[y] >> x - 1 & 7) << 3 | board[y + 1] >> x - 1 & 7)


@inlined
def _doomed(search: _Search, board: Pointer, y: int) -> int:
    """The cells of a row that are dead in the next generation, whatever the rule says."""
    return int(search.closed[y] | board[y] & search.deadly[y])


@inlined
def _join_edges(search: _Search, board: Pointer) -> None:
    for index in range(search.join_count):
        join = offset(search.joins, JOIN_SIZE * index)
        board[join[OUTER_Y]] |= (board[join[SOURCE_Y]] >> join[SOURCE_X] & 1) << join[OUTER_X]


@inlined
def _step(search: _Search, old: Pointer, new: Pointer, top: int, bottom: int) -> None:
    """Step at least those rows. Where edges are joined, they must be all rows."""
    if search.settings[IS_LIFE]:
        for y in range(top, bottom, 8):
            row = min(y, HEIGHT - 8)
            _step_eight_rows(offset(old, row), offset(new, row))
    else:
        for y in range(top, bottom):
            near, new[y] = _near(old, y), 0
            while near:
                new[y] |= search.rule[_neighbourhood(old, lowest_bit(near), y)] << lowest_bit(near)
                near = without_lowest_bit(near)
    if search.settings[HAS_OBSTACLES]:
        for y in range(top, bottom):
            new[y] &= ~_doomed(search, old, y)
        _join_edges(search, new)


@inlined
def _board(search: _Search, depth: int, generation: int) -> Pointer:
    return offset(search.boards, BOARD * (search.length * depth + generation) + PAD)


@inlined
def _status(search: _Search, depth: int, generation: int) -> Pointer:
    return offset(search.statuses, MAX_DEPTH * (search.length * depth + generation))


@inlined
def _draw(search: _Search, board: Pointer, catalyst: Pointer) -> None:
    shape = offset(search.shapes, SHAPE_SIZE * catalyst[SHAPE])
    for row in range(shape[SHAPE_HEIGHT]):
        board[catalyst[Y] + row] |= shape[CELLS + row] << catalyst[X]


@inlined
def _is_whole(search: _Search, board: Pointer, catalyst: Pointer) -> bool:
    shape, faults = offset(search.shapes, SHAPE_SIZE * catalyst[SHAPE]), 0
    for row in range(shape[SHAPE_HEIGHT]):
        faults |= board[catalyst[Y] + row] >> catalyst[X] & shape[AROUND + row] ^ shape[CELLS + row]
    return not faults


@inlined
def _differs(search: _Search, board: Pointer, depth: int, number: int, generation: int) -> bool:
    """Whether the board is other than it would be if that catalyst and the later ones were never touched."""
    without, faults = _board(search, number, generation), 0
    for y in range(HEIGHT):
        faults |= board[y] ^ (without[y] | search.overlays[HEIGHT * depth + y] ^ search.overlays[HEIGHT * number + y])
    return faults != 0


@inlined
def _run(search: _Search, depth: int, is_last: bool) -> tuple[int, int]:
    """Run with the newest catalyst. Gives the number of one that fails, else -1; and the generation of the verdict."""
    newest, last_contact = offset(search.placed, PLACED_SIZE * (depth - 1)), search.settings[LAST_CONTACT]
    generation, overlay = newest[CONTACT] - 1, offset(search.overlays, HEIGHT * depth)
    board, before = _board(search, depth, generation), _board(search, depth - 1, generation)
    for y in range(HEIGHT):
        board[y], overlay[y] = before[y], overlay[y - HEIGHT]
    _draw(search, board, newest)
    _draw(search, overlay, newest)
    for number in range(depth):
        _status(search, depth, generation)[number] = (
            _status(search, depth - 1, generation)[number] if number < depth - 1 else -1
        )
    culprit = verdict = -1
    # A run that others will branch from goes on, for them to be compared with.
    while verdict < 0 or (
        not is_last and generation < (last_contact if culprit < 0 else min(verdict, last_contact)) + RECOVERY + 1
    ):
        generation += 1
        board, status, is_done = _board(search, depth, generation), _status(search, depth, generation), True
        _step(search, offset(board, -BOARD), board, 0, HEIGHT)
        for number in range(depth):
            catalyst, own = offset(search.placed, PLACED_SIZE * number), status[number - MAX_DEPTH]
            if verdict < 0 and (own < 0 or generation - (own >> 1) < HOLD):
                if not _is_whole(search, board, catalyst):
                    own = -1
                elif own < 0:
                    own = 2 * generation + _differs(search, board, depth, number, generation)
                has_held = own >= 0 and generation - (own >> 1) == HOLD - 1
                if (own < 0 and generation >= catalyst[CONTACT] + RECOVERY) or (has_held and not own & 1):
                    culprit = number
                is_done &= has_held
            status[number] = own
        if verdict < 0 and (culprit >= 0 or is_done):
            verdict = generation
    return culprit, verdict


@inlined
def _may_recover(search: _Search, depth: int, culprit: int, failure: int) -> bool:
    """A quick trial of the newest catalyst, which follows only the rows that can matter to the one most in doubt."""
    if search.join_count:
        # Across a joined edge, any row can matter.
        return True
    newest = offset(search.placed, PLACED_SIZE * (depth - 1))
    doubtful, first = offset(search.placed, PLACED_SIZE * culprit) if culprit >= 0 else newest, newest[CONTACT] - 1
    own, other = offset(search.shapes, SHAPE_SIZE * doubtful[SHAPE]), offset(search.shapes, SHAPE_SIZE * newest[SHAPE])
    if culprit >= 0:
        across = max(newest[X] - doubtful[X] - own[SHAPE_WIDTH], doubtful[X] - newest[X] - other[SHAPE_WIDTH])
        down = max(newest[Y] - doubtful[Y] - own[SHAPE_HEIGHT], doubtful[Y] - newest[Y] - other[SHAPE_HEIGHT])
        if newest[CONTACT] + max(across, down) >= failure:
            return False
        if _status(search, depth - 1, first)[culprit] >= 0:
            return True
    last, top, bottom = doubtful[CONTACT] + RECOVERY, doubtful[Y], doubtful[Y] + own[SHAPE_HEIGHT]
    old, new, before = (
        offset(search.scratch, PAD),
        offset(search.scratch, BOARD + PAD),
        _board(search, depth - 1, first),
    )
    for y in range(HEIGHT):
        old[y] = before[y]
    _draw(search, old, newest)
    for generation in range(first + 1, last + 1):
        _step(search, old, new, max(top - last + generation, 0), min(bottom + last - generation, HEIGHT))
        if _is_whole(search, new, doubtful):
            return True
        old, new = new, old
    return False


@inlined
def _list_touched(
    search: _Search,
    board: Pointer,
    contact: int,
    top: int,
    bottom: int,
    handled: Pointer,
    listed: Pointer,
    found: Pointer,
    count: int,
) -> int:
    """Add to `found` the places, not yet `listed`, at which a catalyst would change those rows next."""
    lowest, highest = HEIGHT, 0
    for y in range(max(top, 1), min(bottom, HEIGHT - 1)):
        near = _near(board, y) & ~_doomed(search, board, y)
        while near:
            x = lowest_bit(near)
            near = without_lowest_bit(near)
            for word in range(search.words):
                cell = search.words * (64 * y + x) + word
                masks = search.differing[search.words * _neighbourhood(board, x, y) + word] & ~handled[cell]
                handled[cell] |= masks
                while masks:
                    search.maps[TALL * (64 * word + lowest_bit(masks)) + y] |= 1 << x
                    masks, lowest, highest = without_lowest_bit(masks), min(lowest, y), y
    # Whole rows of cells at a time give the places that have each mask there.
    touched = offset(search.scratch, 2 * BOARD)
    for shape in range(search.shape_count):
        for y in range(max(lowest - search.shapes[SHAPE_SIZE * shape + SHAPE_HEIGHT] + 1, 0), highest + 1, 8):
            for row in range(8):
                touched[row] = 0
            for index in range(search.starts[shape], search.starts[shape + 1]):
                entry = offset(search.entries, 3 * index)
                _add_eight_rows(offset(search.maps, TALL * entry[0] + y + entry[2]), entry[1], touched)
            for row in range(y, min(y + 8, HEIGHT)):
                fresh = touched[row - y] & ~listed[HEIGHT * shape + row]
                listed[HEIGHT * shape + row] |= fresh
                while fresh:
                    found[count] = (contact << 16 | shape) << 12 | row << 6 | lowest_bit(fresh)
                    fresh, count = without_lowest_bit(fresh), count + 1
    for mask in range(search.mask_count):
        for y in range(lowest, highest + 1):
            search.maps[TALL * mask + y] = 0
    return count


@inlined
def _list_next(
    search: _Search,
    depth: int,
    culprit: int,
    failure: int,
    tried: Pointer,
    handled: Pointer,
    listed: Pointer,
    found: Pointer,
) -> int:
    """List the places for one more catalyst that are first touched in time to be of use."""
    first = 0
    for index in range(HEIGHT * search.shape_count):
        listed[index] = tried[index]
    for index in range(64 * HEIGHT * search.words):
        handled[index] = 0
    if depth:
        # The places that clash with the catalysts so far are listed first, and then written over.
        first, alone = search.placed[PLACED_SIZE * (depth - 1) + CONTACT] - 1, offset(search.scratch, PAD)
        for y in range(HEIGHT):
            alone[y] = search.overlays[HEIGHT * depth + y]
        _list_touched(search, alone, 0, 0, HEIGHT, handled, listed, found, 0)
    count = 0
    last, top, bottom = search.settings[LAST_CONTACT], 0, HEIGHT
    for generation in range(first, last if culprit < 0 else min(failure, last)):
        if culprit >= 0 and not search.join_count:
            # Help must reach the catalyst that fails before it does. A place in reach may be touched at its far side.
            failing, reach = offset(search.placed, PLACED_SIZE * culprit), failure - generation + search.tallest
            top, bottom = failing[Y] - reach, failing[Y] + search.tallest + reach
        board = _board(search, depth, generation)
        count = _list_touched(search, board, generation + 1, top, bottom, handled, listed, found, count)
    return count


@inlined
def _take(search: _Search, depth: int, place: int, tried: Pointer) -> None:
    catalyst = offset(search.placed, PLACED_SIZE * depth)
    catalyst[X], catalyst[Y], catalyst[SHAPE], catalyst[CONTACT] = (
        place & 63,
        place >> 6 & 63,
        place >> 12 & 0xFFFF,
        place >> 28,
    )
    tried[HEIGHT * catalyst[SHAPE] + catalyst[Y]] |= 1 << catalyst[X]


@inlined
def _comeback(search: _Search, depth: int, verdict: int, wanted: AnyArray) -> int:
    """The generation at which the pattern is back; 0 if it does not come back in time.

    `wanted` has, for each orientation, rows of x, y and the state of the pattern's cells and their neighbours.
    """
    contact = search.placed[PLACED_SIZE * (depth - 1) + CONTACT]
    for generation in range(contact, contact + COMEBACK):
        board = _board(search, depth, generation)
        if generation > verdict:
            _step(search, offset(board, -BOARD), board, 0, HEIGHT)
        for way in range(len(wanted)):
            for y in range(HEIGHT):
                places = _ROW
                for cell in range(wanted.shape[1]):
                    row = min(y + wanted[way, cell, 1], HEIGHT)
                    if wanted[way, cell, 2]:
                        places &= (board[row] & ~search.closed[row]) >> wanted[way, cell, 0]
                    else:
                        places &= ~board[row] >> wanted[way, cell, 0]
                    if not places:
                        break
                if places:
                    return generation
    return 0


@kernel(
    "i8(i8[::1], i8[::1], i8[:, ::1], i8[:, ::1], i8[::1], i8[:, ::1], i8[:, :, ::1], i8[::1], i8[::1], i8[:, ::1],"
    " i8[:, ::1], i8[:, :, ::1], i8[:, :, ::1], i8[:, ::1], i8[::1], i8[::1], i8[:, :, ::1], i8[::1], i8[:, ::1],"
    " i8[:, ::1], i8, i8[::1], i8[:, :, ::1])"
)
def try_catalysts(
    settings: AnyArray, rule: AnyArray, shapes: AnyArray, differing: AnyArray, starts: AnyArray, entries: AnyArray,
    wanted: AnyArray, closed: AnyArray, deadly: AnyArray, joins: AnyArray,
    placed: AnyArray, boards: AnyArray, statuses: AnyArray, overlays: AnyArray, scratch: AnyArray,
    maps: AnyArray, tried: AnyArray, handled: AnyArray, listed: AnyArray, places: AnyArray,
    count: int, firsts: AnyArray, results: AnyArray,
) -> int:  # fmt: skip
    """With a `count` of 0, run the first board, and list in `places[0]` where a first catalyst would be touched.

    Otherwise try all sets of that many whose first is one of those `firsts`, and put each that works in `results`.
    It gives their number. `tried[0]` has the places that are barred; the further parts serve each depth.
    """
    search = _Search(
        pointer(settings), pointer(rule), pointer(shapes), len(shapes), shapes[:, SHAPE_HEIGHT].max(),
        pointer(differing), differing.shape[1], pointer(starts), entries[:, 0].max() + 1, pointer(entries),
        pointer(placed), boards.shape[1], pointer(boards), pointer(statuses), pointer(overlays), pointer(scratch),
        pointer(maps), pointer(closed), pointer(deadly), pointer(joins), len(joins),
    )  # fmt: skip
    size, found = HEIGHT * len(shapes), 0
    if not count:
        _join_edges(search, _board(search, 0, 0))
        for generation in range(1, boards.shape[1]):
            _step(search, _board(search, 0, generation - 1), _board(search, 0, generation), 0, HEIGHT)
        return _list_next(search, 0, -1, 0, pointer(tried), pointer(handled), pointer(listed), pointer(places))
    # For each depth: the next place, the end of the places, the catalyst that fails without another, and when.
    stack = offset(pointer(scratch), 2 * BOARD + 8)
    for first in firsts:
        own = offset(pointer(tried), size)
        for index in range(size):
            own[index] = own[index - size]
        for index in range(first if count > 1 else 0):
            _take(search, 0, places[0, index], own)
        depth, stack[0], stack[1], stack[2], stack[3] = 0, first, first + 1, -1, 0
        while depth >= 0 and not settings[MUST_STOP] and found < len(results):
            level, own = offset(stack, 4 * depth), offset(pointer(tried), size * (depth + 1))
            if level[0] == level[1]:
                depth -= 1
                continue
            _take(search, depth, places[depth, level[0]], own)
            level[0] += 1
            is_last = depth + 1 == count
            if is_last and not _may_recover(search, count, level[2], level[3]):
                continue
            culprit, verdict = _run(search, depth + 1, is_last)
            if not is_last:
                depth += 1
                for index in range(size):
                    own[size + index] = own[index]
                next_places = offset(pointer(places), places.shape[1] * depth)
                level[4], level[6], level[7] = 0, culprit, verdict
                level[5] = _list_next(
                    search, depth, culprit, verdict, own, pointer(handled), pointer(listed), next_places
                )
            elif culprit < 0:
                back_at = _comeback(search, count, verdict, wanted) if settings[WANTS_COMEBACK] else 0
                if settings[WANTS_COMEBACK] and not back_at:
                    continue
                for number in range(count):
                    placed[number, BACK_AT] = back_at
                    placed[number, RECOVERED] = _status(search, count, verdict)[number] >> 1
                    for column in range(PLACED_SIZE):
                        results[found, number, column] = placed[number, column]
                found += 1
    return found
