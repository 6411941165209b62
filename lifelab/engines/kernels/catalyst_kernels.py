"""The depth-first search for catalysts round a reaction, which also finds hasslers.

Catalysts are added in the order in which they are first touched. The run with the catalysts so far lists the places
that it comes to touch before it fails, and a run with one more starts from the generation at which that happens. The
last catalyst of a set is tried only where it can reach the one that fails. Under a symmetry, each has its copies.

The modules of `catalysts` hold the parts, and `catalysts.layout` the tables.
"""

from __future__ import annotations

from lifelab.engines.kernels.catalysts import vectors
from lifelab.engines.kernels.catalysts.boards import join_edges, step_board
from lifelab.engines.kernels.catalysts.goals import is_hassler, is_wanted
from lifelab.engines.kernels.catalysts.layout import (
    HEIGHT,
    HELD,
    IDLE,
    OVERLAY,
    USED,
    Proposals,
    Scratch,
    Search,
    Stepping,
    Tables,
    catalyst_of,
    cursor_of,
    level_of,
    plane_of,
)
from lifelab.engines.kernels.catalysts.places import done_corners, open_level, take_next_place
from lifelab.engines.kernels.catalysts.placing import add_newest, may_help, may_recover, note_damage
from lifelab.engines.kernels.catalysts.runs import draw, meets, recoveries_of, run, whole_since
from lifelab.engines.kernels.intrinsics import inlined, kernel, offset, pointer, pointers, record_at
from lifelab.engines.kernels.support.arguments import Int64Array, Int64Array2D, Int64Array3D

# Work is counted in steps of the board. Listing the places of one generation takes about as long as this many.
_WORK_PER_LISTING = 20
# What comes before a run, a quick trial included.
_WORK_PER_PLACE = 4


@inlined
def _search_of(tables: Tables, scratch: Scratch) -> Search:
    return Search(
        pointers(tables.stepping),
        pointers(tables.stock),
        pointers(tables.room),
        tables.limits,
        pointers(tables.goal),
        pointers(scratch),
    )


@kernel
def start_search(tables: Tables, scratch: Scratch, start: Int64Array) -> None:
    """Get ready for what the cursor asks, with that board as generation 0."""
    search = _search_of(tables, scratch)
    cursor = cursor_of(search)
    cursor.dealt = 0
    cursor.depth = 0
    cursor.found = 0
    depth = cursor.depth
    board = search.scratch.boards
    vectors.copy_board(pointer(start), board)
    join_edges(search.stepping, board)
    # Where catalysts may be welded, the still lifes that were there before count among them.
    overlay = plane_of(search, depth, OVERLAY)
    vectors.clear_board(overlay)
    if tables.limits.allows_clashes:
        vectors.copy_board(search.goal.scaffold, overlay)
    vectors.clear_board(plane_of(search, depth, USED))
    level = level_of(search, depth)
    level.ending = HELD
    level.help_by = 0
    level.last_board = 0
    open_level(search, depth, search.room.barred, tables.limits.first_contact)


@inlined
def _is_in_part(search: Search, depth: int) -> bool:
    cursor = cursor_of(search)
    if depth - 1 != cursor.dealt_number:
        return True
    cursor.dealt += 1
    return (cursor.dealt - 1) % cursor.parts == cursor.part


@inlined
def _is_worth_a_run(search: Search, depth: int) -> bool:
    newest = catalyst_of(search, depth - 1)
    # Where clashes are allowed, the room keeps catalysts clear of the start's active cells.
    if not search.limits.allows_clashes and meets(search, search.scratch.boards, newest):
        return False
    if not may_help(search, depth) or not _is_in_part(search, depth):
        return False
    return may_recover(search, depth) and add_newest(search, depth)


@inlined
def _go_deeper(search: Search, depth: int) -> int:
    """Open the places for one more catalyst, which must be touched before the run ends. Gives the work of listing."""
    level = level_of(search, depth)
    last_contact = search.limits.last_contact
    if level.ending != HELD:
        last_contact = min(last_contact, level.help_by)
    note_damage(search, depth)
    vectors.copy_board(plane_of(search, depth - 1, USED), plane_of(search, depth, USED))
    open_level(search, depth, done_corners(search, depth - 1), last_contact)
    cursor_of(search).depth = depth
    return int(_WORK_PER_LISTING * (last_contact - level.first_board))


@inlined
def _propose(search: Search, depth: int, proposals: Proposals) -> None:
    """Add the set to the proposals, if it is worth that."""
    cursor = cursor_of(search)
    facts = record_at(proposals.facts, cursor.found)
    facts.seen_at = 0
    facts.output_at = 0
    facts.period = 0
    facts.debris = 0
    is_worth_it = is_hassler(search, depth, facts) if search.goal.seeks_period else is_wanted(search, depth, facts)
    if not is_worth_it:
        return
    recoveries = recoveries_of(search, depth, level_of(search, depth).ended_at)
    for number in range(depth):
        catalyst = catalyst_of(search, number)
        index = depth * cursor.found + number
        place = record_at(proposals.places, index)
        place.shape = catalyst.shape
        place.x = catalyst.x
        place.y = catalyst.y
        place.contact = catalyst.contact
        proposals.recovered[index] = whole_since(recoveries[number])
    cursor.found += 1


@kernel
def try_sets(tables: Tables, scratch: Scratch, arrays: Proposals, work: int) -> bool:
    """Go on for so much work. True once all sets are tried, or there is no room for more proposals."""
    search = _search_of(tables, scratch)
    proposals = pointers(arrays)
    cursor = cursor_of(search)
    room = len(arrays.facts)
    while cursor.depth >= 0 and cursor.found < room:
        if work <= 0:
            return False
        work -= _WORK_PER_PLACE
        depth = cursor.depth + 1
        if not take_next_place(search, cursor.depth):
            cursor.depth -= 1
        elif _is_worth_a_run(search, depth):
            run(search, depth)
            level = level_of(search, depth)
            if level.ending != IDLE and depth < cursor.set_size:
                work -= _go_deeper(search, depth)
            elif level.ending != IDLE:
                _propose(search, depth, proposals)
            work -= level.last_board - level.first_board
    return True


@kernel
def trace_recoveries(tables: Tables, scratch: Scratch, proposals: Proposals, traces: Int64Array3D) -> None:
    """For proposals of one catalyst, its box from just before its contact until it is whole.

    `traces` is indexed [proposal, generation, row], and takes in one more cell on each side of the box.
    """
    search = _search_of(tables, scratch)
    for index in range(len(traces)):
        place = proposals.places[index, 0]
        old = search.scratch.spare_boards
        new = offset(old, HEIGHT)
        vectors.copy_board(offset(search.scratch.boards, HEIGHT * (place.contact - 1)), old)
        draw(search, old, place.shape, place.x, place.y)
        for age in range(proposals.recovered[index, 0] - place.contact + 2):
            for row in range(traces.shape[2]):
                traces[index, age, row] = old[place.y - 1 + row] >> (place.x - 1)
            step_board(search.stepping, old, new)
            old, new = new, old


@kernel
def run_boards(stepping: Stepping, boards: Int64Array2D) -> None:
    """Fill in the generations that follow the first of the boards."""
    tables = pointers(stepping)
    for generation in range(1, len(boards)):
        old = offset(pointer(boards), HEIGHT * (generation - 1))
        step_board(tables, old, offset(old, HEIGHT))
