"""Judging what a full set of catalysts does: whether it gives what is wanted, or makes an oscillator."""

from __future__ import annotations

from lifelab.engines.kernels.catalysts import vectors
from lifelab.engines.kernels.catalysts.boards import board_at, step
from lifelab.engines.kernels.catalysts.layout import (
    BAND_ROWS,
    FAILED,
    FULL_ROW,
    HEIGHT,
    LASTED,
    LEAST_PERIOD,
    OVERLAY,
    PROBE_FLIP,
    PROBE_SIZE,
    PROBE_X,
    PROBE_Y,
    ROWS_ABOVE_PADDED,
    SPARE_BOARDS,
    STRAYED,
    WORD_BITS,
    Goal,
    Proposal,
    Search,
    board_of,
    catalyst_of,
    level_of,
    plane_of,
)
from lifelab.engines.kernels.catalysts.runs import has_held, last_whole_of, meets, recoveries_of
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    called,
    count_bits,
    inlined,
    lowest_bit,
    offset,
    without_lowest_bit,
)

# How long after the last contact the pattern is looked for.
_COMEBACK_GENERATIONS = 80
# The last catalyst may only tidy up, so an output is looked for from this long before its contact.
_TIDYING_GENERATIONS = 20
# An output is looked for until this long after that contact, unless the pattern's own still lifes may carry it on.
_OUTPUT_GENERATIONS = 100
# When an output appears, at most this many cells are out of place.
_MAX_CELLS_AT_OUTPUT = 64
# Without the output, the rest has this long to die or to fly off, and must not grow past so many cells.
_CLEARING_GENERATIONS = 260
_MAX_CELLS_WHILE_CLEARING = 120
_NOWHERE = -1
_BAND_BITS = (1 << BAND_ROWS) - 1


@called
def _cells_out_of_place(goal: Goal, overlay: Pointer, board: Pointer) -> int:
    count = 0
    for y in range(HEIGHT):
        count += count_bits((board[y] ^ (overlay[y] | goal.scaffold[y])) & ~goal.ignored[y])
    return count


@called
def _find_pattern(board: Pointer, rows: int, probes: Pointer, probe_count: int) -> int:
    """The corner, as x + 64 y, of a pattern whose rim begins in one of those rows of a padded board."""
    while rows:
        top = lowest_bit(rows)
        rows &= ~(_BAND_BITS << top)
        likely = vectors.rows_that_may_match(offset(board, top), probes)
        while likely:
            y = top + lowest_bit(likely)
            likely = without_lowest_bit(likely)
            corners = FULL_ROW
            index = 0
            while corners and index < probe_count:
                probe = offset(probes, PROBE_SIZE * index)
                corners &= (board[y + probe[PROBE_Y]] ^ probe[PROBE_FLIP]) >> probe[PROBE_X]
                index += 1
            if corners:
                return int(lowest_bit(corners) + WORD_BITS * y)
    return _NOWHERE


@inlined
def _probes_of(search: Search, pattern: int) -> Pointer:
    return offset(search.goal.probes, PROBE_SIZE * search.goal.probe_count * pattern)


@inlined
def _padded(search: Search, depth: int, board: Pointer) -> tuple[Pointer, int]:
    """A padded copy of the board, and a bit for each row in which the rim of an active pattern may begin."""
    copy = offset(search.scratch.padded, ROWS_ABOVE_PADDED)
    vectors.copy_board(board, copy)
    return copy, vectors.rows_with_more(board, plane_of(search, depth, OVERLAY)) >> 1


@inlined
def _comeback(search: Search, depth: int, last: int) -> int:
    """The generation at which the pattern is back; 0 if it does not come back in time."""
    contact = catalyst_of(search, depth - 1).contact
    for generation in range(contact, min(contact + _COMEBACK_GENERATIONS, last + 1)):
        board, rows = _padded(search, depth, board_at(search, depth, generation))
        for pattern in range(search.goal.comeback_count):
            if _find_pattern(board, rows, _probes_of(search, pattern), search.goal.probe_count) != _NOWHERE:
                return generation
    return 0


@inlined
def _arrival(search: Search, depth: int, first: int, last: int) -> int:
    """The first of those generations at which the goal's cells are there; 0 if there is none."""
    for generation in range(first, last + 1):
        if not vectors.differs_within(board_at(search, depth, generation), search.goal.cells, search.goal.zone):
            return generation
    return 0


@inlined
def _spare_board(search: Search, generation: int) -> Pointer:
    return offset(search.scratch.spare_boards, HEIGHT * (generation % SPARE_BOARDS))


@inlined
def _clears_without(search: Search, depth: int, board: Pointer, probes: Pointer, corner: int) -> bool:
    """Whether only the scaffold is left, once the pattern at that corner is taken away."""
    rest = search.scratch.spare_boards
    vectors.copy_board(board, rest)
    for index in range(search.goal.probe_count):
        probe = offset(probes, PROBE_SIZE * index)
        rest[corner // WORD_BITS + probe[PROBE_Y]] &= ~(1 << (corner % WORD_BITS + probe[PROBE_X]))
    for generation in range(1, _CLEARING_GENERATIONS):
        step(search, depth, _spare_board(search, generation - 1), _spare_board(search, generation))
        if generation % SPARE_BOARDS == 0:
            count = _cells_out_of_place(search.goal, plane_of(search, depth, OVERLAY), rest)
            has_settled = not vectors.differs(rest, _spare_board(search, generation - 2))
            if not count or count > _MAX_CELLS_WHILE_CLEARING or has_settled:
                return not count
    return False


@inlined
def _gives_output(search: Search, depth: int, board: Pointer) -> bool:
    goal = search.goal
    if _cells_out_of_place(goal, plane_of(search, depth, OVERLAY), board) > _MAX_CELLS_AT_OUTPUT:
        return False
    copy, rows = _padded(search, depth, board)
    for pattern in range(goal.comeback_count, goal.comeback_count + goal.output_count):
        probes = _probes_of(search, pattern)
        corner = _find_pattern(copy, rows, probes, goal.probe_count)
        if corner != _NOWHERE and _clears_without(search, depth, board, probes, corner):
            return True
    return False


@inlined
def _first_output(search: Search, depth: int, first: int, last: int) -> int:
    """The first of those generations at which a clean output appears; 0 if there is none."""
    if not vectors.occupied_rows(search.goal.scaffold):
        last = min(last, catalyst_of(search, depth - 1).contact + _OUTPUT_GENERATIONS)
    for generation in range(first, last + 1):
        board = board_at(search, depth, generation)
        if generation >= first + 2 and not vectors.differs(board, offset(board, -2 * HEIGHT)):
            break
        if _gives_output(search, depth, board):
            return generation
    return 0


@inlined
def _fill_in_earlier_boards(search: Search, depth: int, first: int) -> None:
    """A run begins at its newest catalyst's contact. Before that, its boards are those of the runs with fewer."""
    lesser = depth - 1
    for generation in range(level_of(search, depth).first_board - 1, first - 1, -1):
        while level_of(search, lesser).first_board > generation:
            lesser -= 1
        vectors.swap_overlay(
            board_of(search, lesser, generation),
            plane_of(search, lesser, OVERLAY),
            plane_of(search, depth, OVERLAY),
            board_of(search, depth, generation),
        )


@inlined
def _have_all_held(search: Search, depth: int) -> bool:
    level = level_of(search, depth)
    if level.ending == FAILED and not search.limits.must_last:
        return False
    recoveries = recoveries_of(search, depth, level.ended_at)
    # A catalyst that has held without being of use fails in that very generation.
    by = level.ended_at - (level.ending == FAILED)
    held = 0
    for number in range(depth):
        held += has_held(search, recoveries[number], by)
    return held == depth


@inlined
def _is_clean_end_wanted(search: Search, depth: int, last: int, proposal: Proposal) -> bool:
    """For a set without an active output."""
    goal = search.goal
    goes_wrong = level_of(search, depth).ending in (FAILED, STRAYED)
    if goes_wrong and not proposal.seen_at:
        return False
    if not goal.needs_clean:
        return True
    return not _cells_out_of_place(goal, plane_of(search, depth, OVERLAY), board_at(search, depth, last))


@inlined
def is_wanted(search: Search, depth: int, proposal: Proposal) -> bool:
    """Whether all catalysts have recovered, and the reaction gives what the goal asks."""
    if not _have_all_held(search, depth):
        return False
    goal = search.goal
    last = level_of(search, depth).ended_at if search.limits.must_last else search.limits.horizon
    first = max(catalyst_of(search, depth - 1).contact - _TIDYING_GENERATIONS, catalyst_of(search, 0).contact)
    _fill_in_earlier_boards(search, depth, first)
    if goal.has_cells:
        proposal.seen_at = _arrival(search, depth, first, last)
    elif goal.comeback_count:
        proposal.seen_at = _comeback(search, depth, last)
    if not proposal.seen_at and (goal.has_cells or goal.comeback_count):
        return False
    if goal.output_count:
        proposal.output_at = _first_output(search, depth, first, last)
    return bool(proposal.output_at) or _is_clean_end_wanted(search, depth, last, proposal)


@inlined
def _period(search: Search, depth: int) -> int:
    """The period of a run that has lasted; 0 if it has not repeated."""
    level = level_of(search, depth)
    last = board_of(search, depth, level.ended_at)
    for period in range(LEAST_PERIOD, level.ended_at - level.first_board + 1):
        if not vectors.differs(last, offset(last, -HEIGHT * period)):
            return period
    return 0


@inlined
def _uses_a_catalyst(search: Search, depth: int, period: int) -> bool:
    """Whether anything but a blinker or the like goes on near a catalyst, in the last period."""
    changing = search.scratch.spare_boards
    vectors.clear_board(changing)
    ended_at = level_of(search, depth).ended_at
    for generation in range(ended_at - period + 2, ended_at + 1):
        board = board_of(search, depth, generation)
        for y in range(HEIGHT):
            changing[y] |= board[y] ^ board[y - 2 * HEIGHT]
    vectors.grow_board(changing, changing)
    near = 0
    for number in range(depth):
        near += meets(search, changing, catalyst_of(search, number))
    return near > 0


@inlined
def is_hassler(search: Search, depth: int, proposal: Proposal) -> bool:
    """Whether the board repeats, or else at least the start comes back while all catalysts last."""
    level = level_of(search, depth)
    if level.ending == LASTED:
        period = _period(search, depth)
        if period and _uses_a_catalyst(search, depth, period):
            proposal.period = period
            return True
    if not search.goal.has_cells:
        return False
    last = level.ended_at
    for number in range(depth):
        last = min(last, last_whole_of(search, depth, level.ended_at)[number])
    proposal.seen_at = _arrival(search, depth, level.first_board + 1, last)
    if not proposal.seen_at:
        return False
    # The goal's scaffold is the start, so what is out of place is debris.
    board = board_of(search, depth, proposal.seen_at)
    proposal.debris = _cells_out_of_place(search.goal, plane_of(search, depth, OVERLAY), board)
    return True
