"""Trying catalysts round a reaction, in a window of 63 × 64 cells whose rows are words, the leftmost cell lowest.

Catalysts are added in the order in which they are first touched. So each run of the reaction, with the catalysts so
far, lists the places that it comes to touch, and a run with one more starts from the generation at which that happens.
The *depth* of a run is its number of catalysts.

A *mask* is the cells of a catalyst within some 3 × 3 neighbourhood. The reaction touches a catalyst where its own
cells and the mask together step otherwise than each would alone.

The window may hold boundary cells and the edges of a grid. Where edges are joined, the cells just outside the grid
are filled after each step from those that they stand for.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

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
    pointers,
    record_at,
    store_at,
    without_lowest_bit,
)
from lifelab.engines.kernels.support.arguments import (
    Int32,
    Int64Array,
    Int64Array2D,
    Int64Array3D,
    Record,
    array_type,
    record,
)

WORD_BITS = 64
# The window, in cells. A row leaves out the sign bit of its word.
WIDTH = WORD_BITS - 1
HEIGHT = 64
# The longest side of a shape in cells, with its empty rim.
MAX_SIDE = 32
MAX_DEPTH = 3
# Rows are stepped this many at a time, so a board has as many empty ones above and below the window.
VECTOR_ROWS = 8
BOARD_ROWS = HEIGHT + 2 * VECTOR_ROWS
# A mask's map is read as far as a shape's height below the window.
MAP_ROWS = BOARD_ROWS + MAX_SIDE
# A catalyst must be whole this soon after its first contact, and then stay whole for the second number.
RECOVERY_GENERATIONS = 20
HOLD_GENERATIONS = 10
# How long after the last contact the pattern is looked for.
COMEBACK_GENERATIONS = 80

# The columns of `Tables.shapes`. From CELLS on are the rows of its cells; from AROUND on, with their neighbours.
SHAPE_WIDTH, SHAPE_HEIGHT, CELLS = range(3)
AROUND = CELLS + MAX_SIDE
SHAPE_SIZE = AROUND + MAX_SIDE
# The columns of `Tables.entries`: a mask's number, and a cell of a shape that has that mask round it.
ENTRY_MASK, ENTRY_X, ENTRY_Y, ENTRY_SIZE = range(4)
# The columns of `Tables.joins`: a cell just outside the grid, and the cell that it stands for.
OUTER_X, OUTER_Y, SOURCE_X, SOURCE_Y, JOIN_SIZE = range(5)
# The columns of `Tables.wanted`.
WANTED_X, WANTED_Y, WANTED_STATE = range(3)

# The culprit of a run is the number of the catalyst that fails in it.
_NO_CULPRIT = -1
# The status of a catalyst that is not whole. See `_status_of_whole` for the others.
_BROKEN = -1
# Listing the places for a further catalyst takes about as long as this many trials.
_TRIALS_PER_LISTING = 200
_FULL_ROW = (1 << WIDTH) - 1
_VECTOR = ir.VectorType(I64, VECTOR_ROWS)


@record
class Place(Record):
    """A shape's number, the corner of its rim, and the generation at which it is first touched there."""

    shape: Int32
    x: Int32
    y: Int32
    contact: Int32


@record
class Level(Record):
    """One depth of the search: the places that are left to try, and the verdict on the run that listed them."""

    next_place: int
    end: int
    culprit: int
    verdict_at: int


@record
class Cursor(Record):
    """Where the search stands between calls. Its depth is negative once it is over."""

    depth: int
    found: int


class Tables(NamedTuple):
    """What a search only reads, so that threads can share it."""

    last_contact: int
    is_life: bool
    wants_comeback: bool
    has_obstacles: bool
    shape_count: int
    # The greatest height of a shape.
    tallest: int
    mask_count: int
    # How many words hold a bit for each mask.
    mask_words: int
    join_count: int
    # The next state for each neighbourhood.
    rule: Int64Array
    shapes: Int64Array2D
    # For each neighbourhood, a bit for each mask that it touches.
    touching: Int64Array2D
    # The entries of all shapes, and where those of each begin.
    entries: Int64Array2D
    entry_starts: Int64Array
    # For each orientation of the pattern that must come back, its cells and their neighbours.
    wanted: Int64Array3D
    # The rows of the cells that are never born, and of those that never survive.
    closed: Int64Array
    deadly: Int64Array
    joins: Int64Array2D


class Scratch(NamedTuple):
    """What a search writes. Each thread has its own."""

    places_per_depth: int
    generations_per_depth: int
    cursor: Cursor
    levels: Annotated[AnyArray, array_type(Level)]
    # For each depth, the places at which one more catalyst is touched.
    places: Annotated[AnyArray, array_type(Place, 2)]
    # The place of each catalyst so far.
    placed: Annotated[AnyArray, array_type(Place)]
    # For each depth and generation: the board, and the status of each catalyst.
    boards: Int64Array3D
    statuses: Int64Array3D
    # For each depth, the rows of the catalysts alone.
    overlays: Int64Array2D
    # Rows of corners for each shape: first those that are barred, and then for each depth also those already tried.
    tried: Int64Array3D
    # Two boards, for work that is not kept.
    spare_boards: Int64Array2D
    # The rest serves one listing of places. For each cell, the masks that have been found to be touched there.
    handled: Int64Array3D
    # For each mask, rows of the cells at which it is newly touched. They are empty between uses.
    maps: Int64Array2D
    # VECTOR_ROWS rows of the corners at which one shape is touched.
    touched: Int64Array
    # For each shape, rows of the corners that need no listing again.
    listed: Int64Array2D


class Proposals(NamedTuple):
    """The sets that work in the window. Each array has an entry for each set."""

    # For each of its catalysts: the place, and the generation from which it is whole.
    places: Annotated[AnyArray, array_type(Place, 2)]
    recovered: Int64Array2D
    # The generation at which the pattern is back; 0 if that is not asked.
    back_at: Int64Array


class _Search(NamedTuple):
    """What helpers get: the tables and the scratch, with a flat pointer in place of each array."""

    tables: Tables
    scratch: Scratch


@inlined
def _board(search: _Search, depth: int, generation: int) -> Pointer:
    number = search.scratch.generations_per_depth * depth + generation
    return offset(search.scratch.boards, BOARD_ROWS * number + VECTOR_ROWS)


@inlined
def _spare_board(search: _Search, number: int) -> Pointer:
    return offset(search.scratch.spare_boards, BOARD_ROWS * number + VECTOR_ROWS)


@inlined
def _statuses(search: _Search, depth: int, generation: int) -> Pointer:
    return offset(search.scratch.statuses, MAX_DEPTH * (search.scratch.generations_per_depth * depth + generation))


@inlined
def _overlay(search: _Search, depth: int) -> Pointer:
    return offset(search.scratch.overlays, HEIGHT * depth)


@inlined
def _catalyst(search: _Search, number: int) -> Any:
    return record_at(search.scratch.placed, number)


@inlined
def _place(search: _Search, depth: int, index: int) -> Any:
    return record_at(search.scratch.places, search.scratch.places_per_depth * depth + index)


@inlined
def _shape_of(search: _Search, catalyst: Place) -> Pointer:
    return offset(search.tables.shapes, SHAPE_SIZE * catalyst.shape)


@inlined
def _tried_before(search: _Search, depth: int) -> Pointer:
    """The corners that are barred, or have been tried at a lesser depth."""
    return offset(search.scratch.tried, HEIGHT * search.tables.shape_count * depth)


@inlined
def _copy(source: Pointer, target: Pointer, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@inlined
def _copy_place(source: Place, target: Place) -> None:
    target.shape = source.shape
    target.x = source.x
    target.y = source.y
    target.contact = source.contact


@inlined
def _clear(target: Pointer, count: int) -> None:
    for index in range(count):
        target[index] = 0


@operation(types.void)
def _step_vector(builder: Any, old: Any, new: Any) -> None:
    """Step VECTOR_ROWS rows under Life's rule, counting each cell's neighbours in bit planes."""
    above, middle, below = (load_as(builder, builder.gep(old, [I64(row)]), _VECTOR) for row in (-1, 0, 1))
    one = _VECTOR([1] * VECTOR_ROWS)

    def add(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
        """The low and high bit of the sum."""
        odd = builder.xor(a, b)
        return builder.xor(odd, c), builder.or_(builder.and_(a, b), builder.and_(odd, c))

    column_low, column_high = add(above, middle, below)
    # A cell is not its own neighbour.
    own_low = builder.xor(above, below)
    own_high = builder.and_(above, below)
    ones, carry = add(builder.shl(column_low, one), own_low, builder.lshr(column_low, one))
    twos, fours = add(builder.shl(column_high, one), own_high, builder.lshr(column_high, one))
    has_two_or_three = builder.and_(builder.xor(carry, twos), builder.not_(fours))
    alive = builder.and_(has_two_or_three, builder.or_(ones, middle))
    store_at(builder, new, builder.and_(alive, _VECTOR([_FULL_ROW] * VECTOR_ROWS)))


@operation(types.void)
def _add_shifted_vector(builder: Any, rows: Any, shift: Any, target: Any) -> None:
    """Add the cells of VECTOR_ROWS rows, moved left by `shift`, to those of the target."""
    first_lane = builder.insert_element(_VECTOR(None), shift, I64(0))
    shifts = builder.shuffle_vector(first_lane, _VECTOR(None), ir.VectorType(I32, VECTOR_ROWS)(None))
    moved = builder.lshr(load_as(builder, rows, _VECTOR), shifts)
    store_at(builder, target, builder.or_(load_as(builder, target, _VECTOR), moved))


@inlined
def _near(board: Pointer, y: int) -> int:
    """The cells of a row that are alive or have a live neighbour, but for the first."""
    near = board[y - 1] | board[y] | board[y + 1]
    return int((near | near << 1 | near >> 1) & _FULL_ROW & ~1)


@inlined
def _neighbourhood(board: Pointer, x: int, y: int) -> int:
    above = (board[y - 1] >> (x - 1)) & 0b111
    middle = (board[y] >> (x - 1)) & 0b111
    below = (board[y + 1] >> (x - 1)) & 0b111
    return int(above << 6 | middle << 3 | below)


@inlined
def _doomed(search: _Search, board: Pointer, y: int) -> int:
    """The cells of a row that are dead in the next generation, whatever the rule says."""
    return int(search.tables.closed[y] | (board[y] & search.tables.deadly[y]))


@inlined
def _join_edges(search: _Search, board: Pointer) -> None:
    for index in range(search.tables.join_count):
        join = offset(search.tables.joins, JOIN_SIZE * index)
        state = (board[join[SOURCE_Y]] >> join[SOURCE_X]) & 1
        board[join[OUTER_Y]] |= state << join[OUTER_X]


@inlined
def _step(search: _Search, old: Pointer, new: Pointer, top: int, bottom: int) -> None:
    """Step at least those rows. Where edges are joined, they must be all rows."""
    if search.tables.is_life:
        for y in range(top, bottom, VECTOR_ROWS):
            row = min(y, HEIGHT - VECTOR_ROWS)
            _step_vector(offset(old, row), offset(new, row))
    else:
        for y in range(top, bottom):
            new[y] = 0
            near = _near(old, y)
            while near:
                x = lowest_bit(near)
                near = without_lowest_bit(near)
                new[y] |= search.tables.rule[_neighbourhood(old, x, y)] << x
    if search.tables.has_obstacles:
        for y in range(top, bottom):
            new[y] &= ~_doomed(search, old, y)
        _join_edges(search, new)


@inlined
def _step_to(search: _Search, depth: int, generation: int) -> None:
    _step(search, _board(search, depth, generation - 1), _board(search, depth, generation), 0, HEIGHT)


@inlined
def _draw(search: _Search, board: Pointer, catalyst: Place) -> None:
    shape = _shape_of(search, catalyst)
    for row in range(shape[SHAPE_HEIGHT]):
        board[catalyst.y + row] |= shape[CELLS + row] << catalyst.x


@inlined
def _is_whole(search: _Search, board: Pointer, catalyst: Place) -> bool:
    """Whether all its cells are alive, and none beside them."""
    shape = _shape_of(search, catalyst)
    faults = 0
    for row in range(shape[SHAPE_HEIGHT]):
        faults |= ((board[catalyst.y + row] >> catalyst.x) & shape[AROUND + row]) ^ shape[CELLS + row]
    return not faults


@inlined
def _has_made_difference(search: _Search, depth: int, number: int, generation: int) -> bool:
    """Whether the board is other than it would be if that catalyst and the later ones were never touched."""
    board = _board(search, depth, generation)
    without = _board(search, number, generation)
    differences = 0
    for y in range(HEIGHT):
        untouched = _overlay(search, depth)[y] ^ _overlay(search, number)[y]
        differences |= board[y] ^ (without[y] | untouched)
    return differences != 0


@inlined
def _status_of_whole(since: int, has_made_difference: bool) -> int:
    return since << 1 | has_made_difference


@inlined
def _whole_since(status: int) -> int:
    return status >> 1


@inlined
def _was_of_use(status: int) -> bool:
    return status & 1 != 0


@inlined
def _judge(search: _Search, depth: int, generation: int) -> tuple[int, bool]:
    """Work out the statuses of a new generation. Gives the culprit, and whether all have been whole for long enough."""
    statuses = _statuses(search, depth, generation)
    culprit = _NO_CULPRIT
    have_all_held = True
    for number in range(depth):
        catalyst = _catalyst(search, number)
        status = _statuses(search, depth, generation - 1)[number]
        is_in_doubt = status == _BROKEN or generation - _whole_since(status) < HOLD_GENERATIONS
        if is_in_doubt:
            if not _is_whole(search, _board(search, depth, generation), catalyst):
                status = _BROKEN
            elif status == _BROKEN:
                status = _status_of_whole(generation, _has_made_difference(search, depth, number, generation))
            has_held = status != _BROKEN and generation - _whole_since(status) == HOLD_GENERATIONS - 1
            is_too_late = status == _BROKEN and generation >= catalyst.contact + RECOVERY_GENERATIONS
            if is_too_late or (has_held and not _was_of_use(status)):
                culprit = number
            have_all_held &= has_held
        statuses[number] = status
    return culprit, have_all_held


@inlined
def _run(search: _Search, depth: int) -> tuple[int, int]:
    """Run with the newest catalyst until one fails or all have held. Gives the culprit, and that generation."""
    newest = _catalyst(search, depth - 1)
    generation = newest.contact - 1
    board = _board(search, depth, generation)
    _copy(_board(search, depth - 1, generation), board, HEIGHT)
    _draw(search, board, newest)
    _copy(_overlay(search, depth - 1), _overlay(search, depth), HEIGHT)
    _draw(search, _overlay(search, depth), newest)
    statuses = _statuses(search, depth, generation)
    _copy(_statuses(search, depth - 1, generation), statuses, depth - 1)
    statuses[depth - 1] = _BROKEN
    while True:
        generation += 1
        _step_to(search, depth, generation)
        culprit, have_all_held = _judge(search, depth, generation)
        if culprit != _NO_CULPRIT or have_all_held:
            return culprit, generation


@inlined
def _last_useful_contact(search: _Search, culprit: int, verdict_at: int) -> int:
    """A further catalyst must be touched before any has failed."""
    if culprit == _NO_CULPRIT:
        return search.tables.last_contact
    return min(verdict_at, search.tables.last_contact)


@inlined
def _run_on(search: _Search, depth: int, culprit: int, verdict_at: int) -> None:
    """Go on past the verdict, for the runs with a further catalyst to start from and be compared with."""
    last = _last_useful_contact(search, culprit, verdict_at) + RECOVERY_GENERATIONS + 1
    for generation in range(verdict_at + 1, last + 1):
        _step_to(search, depth, generation)
        _copy(_statuses(search, depth, verdict_at), _statuses(search, depth, generation), depth)


@inlined
def _gap_between(search: _Search, first: Place, second: Place) -> int:
    first_shape = _shape_of(search, first)
    second_shape = _shape_of(search, second)
    across = max(first.x - second.x - second_shape[SHAPE_WIDTH], second.x - first.x - first_shape[SHAPE_WIDTH])
    down = max(first.y - second.y - second_shape[SHAPE_HEIGHT], second.y - first.y - first_shape[SHAPE_HEIGHT])
    return int(max(across, down))


@inlined
def _may_recover(search: _Search, depth: int, culprit: int, verdict_at: int) -> bool:
    """A quick trial of the newest catalyst, which follows only the rows that can matter to the one most in doubt.

    The culprit and the verdict are those of the run without the newest.
    """
    if search.tables.join_count:
        # Across a joined edge, any row can matter.
        return True
    newest = doubtful = _catalyst(search, depth - 1)
    first = newest.contact - 1
    if culprit != _NO_CULPRIT:
        doubtful = _catalyst(search, culprit)
        # Help travels at one cell a generation at most.
        if newest.contact + _gap_between(search, newest, doubtful) >= verdict_at:
            return False
        if _statuses(search, depth - 1, first)[culprit] != _BROKEN:
            return True
    last = doubtful.contact + RECOVERY_GENERATIONS
    top = doubtful.y
    bottom = top + _shape_of(search, doubtful)[SHAPE_HEIGHT]
    old = _spare_board(search, 0)
    new = _spare_board(search, 1)
    _copy(_board(search, depth - 1, first), old, HEIGHT)
    _draw(search, old, newest)
    for generation in range(first + 1, last + 1):
        reach = last - generation
        _step(search, old, new, max(top - reach, 0), min(bottom + reach, HEIGHT))
        if _is_whole(search, new, doubtful):
            return True
        old, new = new, old
    return False


@inlined
def _map_touched_masks(search: _Search, board: Pointer, top: int, bottom: int) -> tuple[int, int]:
    """Enter in `maps` the masks that those rows newly touch. Gives the first and last row that has any."""
    first_row = HEIGHT
    last_row = 0
    for y in range(max(top, 1), min(bottom, HEIGHT - 1)):
        near = _near(board, y) & ~_doomed(search, board, y)
        while near:
            x = lowest_bit(near)
            near = without_lowest_bit(near)
            touching = offset(search.tables.touching, search.tables.mask_words * _neighbourhood(board, x, y))
            handled = offset(search.scratch.handled, search.tables.mask_words * (WORD_BITS * y + x))
            for word in range(search.tables.mask_words):
                masks = touching[word] & ~handled[word]
                handled[word] |= masks
                while masks:
                    mask = WORD_BITS * word + lowest_bit(masks)
                    masks = without_lowest_bit(masks)
                    search.scratch.maps[MAP_ROWS * mask + y] |= 1 << x
                    first_row = min(first_row, y)
                    last_row = y
    return first_row, last_row


@inlined
def _find_touched_corners(search: _Search, shape: int, top: int) -> None:
    """Fill `touched` with the corners, in the rows from `top`, at which the shape has a mask that is on the maps."""
    _clear(search.scratch.touched, VECTOR_ROWS)
    for index in range(search.tables.entry_starts[shape], search.tables.entry_starts[shape + 1]):
        entry = offset(search.tables.entries, ENTRY_SIZE * index)
        rows = offset(search.scratch.maps, MAP_ROWS * entry[ENTRY_MASK] + top + entry[ENTRY_Y])
        _add_shifted_vector(rows, entry[ENTRY_X], search.scratch.touched)


@inlined
def _list_touched(search: _Search, board: Pointer, top: int, bottom: int, contact: int, depth: int, count: int) -> int:
    """Add to the `count` places of a depth the new ones that those rows touch. Gives their number then."""
    first_row, last_row = _map_touched_masks(search, board, top, bottom)
    for shape in range(search.tables.shape_count):
        listed = offset(search.scratch.listed, HEIGHT * shape)
        height = search.tables.shapes[SHAPE_SIZE * shape + SHAPE_HEIGHT]
        for band in range(max(first_row - height + 1, 0), last_row + 1, VECTOR_ROWS):
            _find_touched_corners(search, shape, band)
            for y in range(band, min(band + VECTOR_ROWS, HEIGHT)):
                corners = search.scratch.touched[y - band] & ~listed[y]
                listed[y] |= corners
                while corners:
                    place = _place(search, depth, count)
                    place.shape = shape
                    place.x = lowest_bit(corners)
                    place.y = y
                    place.contact = contact
                    corners = without_lowest_bit(corners)
                    count += 1
    for mask in range(search.tables.mask_count):
        _clear(offset(search.scratch.maps, MAP_ROWS * mask + first_row), last_row + 1 - first_row)
    return count


@inlined
def _list_next(search: _Search, depth: int, culprit: int, verdict_at: int) -> int:
    """List the places for one more catalyst that are first touched in time to be of use. Gives their number."""
    _copy(_tried_before(search, depth), search.scratch.listed, HEIGHT * search.tables.shape_count)
    _clear(search.scratch.handled, HEIGHT * WORD_BITS * search.tables.mask_words)
    first = 0
    if depth:
        first = _catalyst(search, depth - 1).contact - 1
        # The places that clash with the catalysts so far are listed first, and then written over.
        catalysts_alone = _spare_board(search, 0)
        _copy(_overlay(search, depth), catalysts_alone, HEIGHT)
        _list_touched(search, catalysts_alone, 0, HEIGHT, 0, depth, 0)
    count = 0
    top = 0
    bottom = HEIGHT
    for generation in range(first, _last_useful_contact(search, culprit, verdict_at)):
        if culprit != _NO_CULPRIT and not search.tables.join_count:
            # Help must reach the catalyst that fails before it does. A place in reach may be touched at its far side.
            reach = verdict_at - generation + search.tables.tallest
            top = _catalyst(search, culprit).y - reach
            bottom = _catalyst(search, culprit).y + search.tables.tallest + reach
        count = _list_touched(search, _board(search, depth, generation), top, bottom, generation + 1, depth, count)
    return count


@inlined
def _take(search: _Search, depth: int, index: int) -> None:
    """Put the next catalyst at one of that depth's places. Deeper lists leave the place out from now on."""
    catalyst = _catalyst(search, depth)
    _copy_place(_place(search, depth, index), catalyst)
    _tried_before(search, depth + 1)[HEIGHT * catalyst.shape + catalyst.y] |= 1 << catalyst.x


@inlined
def _start_level(search: _Search, depth: int) -> None:
    _copy(_tried_before(search, depth), _tried_before(search, depth + 1), HEIGHT * search.tables.shape_count)


@inlined
def _has_pattern(search: _Search, board: Pointer, cells: AnyArray) -> bool:
    """Whether one orientation of `Tables.wanted` is anywhere on the board."""
    for y in range(HEIGHT):
        corners = _FULL_ROW
        for cell in range(len(cells)):
            row = min(y + cells[cell, WANTED_Y], HEIGHT)
            if cells[cell, WANTED_STATE]:
                corners &= (board[row] & ~search.tables.closed[row]) >> cells[cell, WANTED_X]
            else:
                corners &= ~board[row] >> cells[cell, WANTED_X]
            if not corners:
                break
        if corners:
            return True
    return False


@inlined
def _comeback(search: _Search, depth: int, verdict_at: int, wanted: AnyArray) -> int:
    """The generation at which the pattern is back; 0 if it does not come back in time."""
    contact = _catalyst(search, depth - 1).contact
    for generation in range(contact, contact + COMEBACK_GENERATIONS):
        if generation > verdict_at:
            _step_to(search, depth, generation)
        for orientation in range(len(wanted)):
            if _has_pattern(search, _board(search, depth, generation), wanted[orientation]):
                return generation
    return 0


@inlined
def _propose(search: _Search, depth: int, verdict_at: int, back_at: int, proposals: Proposals, index: int) -> None:
    proposals.back_at[index] = back_at
    for number in range(depth):
        proposals.recovered[index, number] = _whole_since(_statuses(search, depth, verdict_at)[number])
        _copy_place(_catalyst(search, number), proposals.places[index, number])


@kernel
def list_first_places(tables: Tables, scratch: Scratch) -> int:
    """Run the reaction alone from its first board, and list where it touches a catalyst. Gives the number of places."""
    search = _Search(pointers(tables), pointers(scratch))
    _join_edges(search, _board(search, 0, 0))
    for generation in range(1, scratch.generations_per_depth):
        _step_to(search, 0, generation)
    return _list_next(search, 0, _NO_CULPRIT, 0)


@kernel
def start_sets(tables: Tables, scratch: Scratch, first: int, end: int) -> None:
    """Get ready to try the sets whose first catalyst is at one of that range of the first places."""
    search = _Search(pointers(tables), pointers(scratch))
    _start_level(search, 0)
    # A set that has one of the earlier places belongs to an earlier range.
    for index in range(first):
        _take(search, 0, index)
    level = scratch.levels[0]
    level.next_place = first
    level.end = end
    level.culprit = _NO_CULPRIT
    cursor = scratch.cursor
    cursor.depth = 0
    cursor.found = 0


@kernel
def try_sets(tables: Tables, scratch: Scratch, proposals: Proposals, trials: int) -> bool:
    """Go on for so many trials, with sets of the proposals' size. True once all are tried, or there is no more room."""
    search = _Search(pointers(tables), pointers(scratch))
    cursor = scratch.cursor
    room, set_size = proposals.recovered.shape
    while cursor.depth >= 0 and cursor.found < room:
        if trials <= 0:
            return False
        trials -= 1
        level = scratch.levels[cursor.depth]
        if level.next_place == level.end:
            cursor.depth -= 1
            continue
        _take(search, cursor.depth, level.next_place)
        level.next_place += 1
        depth = cursor.depth + 1
        if depth == set_size and not _may_recover(search, depth, level.culprit, level.verdict_at):
            continue
        culprit, verdict_at = _run(search, depth)
        if depth < set_size:
            _run_on(search, depth, culprit, verdict_at)
            _start_level(search, depth)
            deeper = scratch.levels[depth]
            deeper.next_place = 0
            deeper.end = _list_next(search, depth, culprit, verdict_at)
            deeper.culprit = culprit
            deeper.verdict_at = verdict_at
            cursor.depth = depth
            trials -= _TRIALS_PER_LISTING
        elif culprit == _NO_CULPRIT:
            back_at = _comeback(search, depth, verdict_at, tables.wanted) if tables.wants_comeback else 0
            if back_at or not tables.wants_comeback:
                _propose(search, depth, verdict_at, back_at, proposals, cursor.found)
                cursor.found += 1
    return True
