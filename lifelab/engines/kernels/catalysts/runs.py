"""Running the reaction with one more catalyst, until a catalyst fails or nothing more can happen."""

from __future__ import annotations

from lifelab.engines.kernels.catalysts import vectors
from lifelab.engines.kernels.catalysts.boards import board_at, step
from lifelab.engines.kernels.catalysts.layout import (
    AROUND,
    BAND_ROWS,
    CELLS,
    FACTORS,
    FAILED,
    FIXED,
    GOES_ON,
    HEIGHT,
    HELD,
    IDLE,
    IS_LEARNED,
    KEY_SHIFT,
    LASTED,
    MAX_DEPTH,
    NEAR_FROZEN,
    OVERLAY,
    SETTLED,
    SHAPE_HEIGHT,
    STRAYED,
    Place,
    Search,
    board_of,
    catalyst_of,
    cursor_of,
    level_of,
    moment_of,
    plane_of,
    shape_of,
)
from lifelab.engines.kernels.intrinsics import Pointer, inlined, offset

_NO_CULPRIT = -1
# The first recovery of a catalyst that is not whole. See `_recovery_at` for the others.
_BROKEN = -1
# A run is checked for having settled or strayed once in this many generations.
_GENERATIONS_PER_LOOK = 4
# A spark that a catalyst has merely trimmed is gone within this many generations.
_SPARK_GENERATIONS = 12


@inlined
def meets(search: Search, board: Pointer, catalyst: Place) -> bool:
    """Whether the board has a cell on the catalyst or beside it."""
    shape = shape_of(search, catalyst.shape)
    for row in range(0, shape[SHAPE_HEIGHT], BAND_ROWS):
        if vectors.band_overlaps(offset(board, catalyst.y + row), catalyst.x, offset(shape, AROUND + row)):
            return True
    return False


@inlined
def draw(search: Search, board: Pointer, shape_number: int, x: int, y: int) -> None:
    shape = shape_of(search, shape_number)
    for row in range(0, shape[SHAPE_HEIGHT], BAND_ROWS):
        vectors.add_moved_right(offset(shape, CELLS + row), x, offset(board, y + row))


@inlined
def _is_changed(search: Search, board: Pointer, overlay: Pointer, catalyst: Place, zone: int) -> bool:
    """Whether any cell differs from the overlay, of those that its shape has in the column `zone`."""
    shape = shape_of(search, catalyst.shape)
    row = 0
    while row < shape[SHAPE_HEIGHT]:
        y = catalyst.y + row
        if vectors.band_differs(offset(board, y), offset(overlay, y), catalyst.x, offset(shape, zone + row)):
            return True
        row += BAND_ROWS
    return False


@inlined
def _is_damage_usual(search: Search, board: Pointer, overlay: Pointer, catalyst: Place) -> bool:
    """Whether a catalyst that is not whole has often been seen to recover from that very damage."""
    shape = shape_of(search, catalyst.shape)
    if not shape[IS_LEARNED]:
        return True
    key = 0
    row = 0
    while row < shape[SHAPE_HEIGHT]:
        y = catalyst.y + row
        zone = offset(shape, AROUND + row)
        key += vectors.band_key(offset(board, y), offset(overlay, y), catalyst.x, zone, offset(shape, FACTORS + row))
        row += BAND_ROWS
    return bool(search.stock.safe_damage[(key >> KEY_SHIFT) & search.stock.key_mask])


@inlined
def _has_made_difference(search: Search, depth: int, number: int, generation: int) -> bool:
    """Whether the board is other than it would be if that catalyst and the later ones were never touched."""
    return bool(
        vectors.differs_besides_overlay(
            board_of(search, depth, generation),
            board_at(search, number, generation),
            plane_of(search, depth, OVERLAY),
            plane_of(search, number, OVERLAY),
        )
    )


@inlined
def _recovery_at(since: int, has_made_difference: bool) -> int:
    return since << 1 | has_made_difference


@inlined
def whole_since(recovery: int) -> int:
    return recovery >> 1


@inlined
def _was_of_use(recovery: int) -> bool:
    return recovery & 1 != 0


@inlined
def recoveries_of(search: Search, depth: int, generation: int) -> Pointer:
    return offset(search.scratch.recoveries, MAX_DEPTH * moment_of(search, depth, generation))


@inlined
def last_whole_of(search: Search, depth: int, generation: int) -> Pointer:
    return offset(search.scratch.last_whole, MAX_DEPTH * moment_of(search, depth, generation))


@inlined
def has_held(search: Search, recovery: int, generation: int) -> bool:
    return recovery != _BROKEN and generation - whole_since(recovery) >= search.limits.hold - 1


@inlined
def _judge_first_recoveries(search: Search, depth: int, generation: int, board: Pointer) -> tuple[int, bool]:
    """Gives the catalyst that fails to recover from its first contact, and whether all have done so and held."""
    recoveries = recoveries_of(search, depth, generation)
    overlay = plane_of(search, depth, OVERLAY)
    culprit = _NO_CULPRIT
    have_all_held = True
    for number in range(depth):
        catalyst = catalyst_of(search, number)
        recovery = recoveries[number - MAX_DEPTH]
        if not has_held(search, recovery, generation - 1):
            if not _is_changed(search, board, overlay, catalyst, AROUND):
                if recovery == _BROKEN:
                    recovery = _recovery_at(generation, _has_made_difference(search, depth, number, generation))
                is_done = has_held(search, recovery, generation)
                has_failed = is_done and not _was_of_use(recovery)
            else:
                recovery = _BROKEN
                is_done = False
                has_failed = generation >= catalyst.contact + search.limits.recovery
            if has_failed:
                culprit = number
            have_all_held &= is_done
        recoveries[number] = recovery
    return culprit, have_all_held


@inlined
def _judge_damage(search: Search, depth: int, generation: int, board: Pointer) -> tuple[int, int]:
    """Gives the catalyst that is past recovery, and the one whose damage is merely unusual."""
    last_whole = last_whole_of(search, depth, generation)
    overlay = plane_of(search, depth, OVERLAY)
    culprit = _NO_CULPRIT
    suspect = _NO_CULPRIT
    for number in range(depth):
        catalyst = catalyst_of(search, number)
        last = generation
        if _is_changed(search, board, overlay, catalyst, AROUND):
            last = last_whole[number - MAX_DEPTH]
            if generation - last > search.limits.recovery:
                culprit = number
            elif not _is_damage_usual(search, board, overlay, catalyst):
                suspect = number
                if not search.limits.waits_for_recovery or _is_changed(search, board, overlay, catalyst, FIXED):
                    culprit = number
        last_whole[number] = last
    return culprit, suspect


@inlined
def _ending_of_sound_run(search: Search, depth: int, generation: int, board: Pointer, have_all_held: bool) -> int:
    """For a run whose catalysts must last, and have so far."""
    level = level_of(search, depth)
    near_frozen = plane_of(search, depth, NEAR_FROZEN)
    if level.has_clash and vectors.differs_within(board, plane_of(search, depth, OVERLAY), near_frozen):
        return STRAYED
    if generation == search.limits.horizon:
        return LASTED
    if (generation - level.first_board) & (_GENERATIONS_PER_LOOK - 1):
        return GOES_ON
    if vectors.overlaps(board, search.room.forbidden):
        return STRAYED
    if have_all_held and not vectors.differs(board, offset(board, -2 * HEIGHT)):
        return SETTLED
    return GOES_ON


@inlined
def _note_suspect(search: Search, depth: int, generation: int, suspect: int) -> None:
    """Unusual damage is the first thing that goes wrong in a run, unless the catalyst recovers from it."""
    level = level_of(search, depth)
    if level.culprit != _NO_CULPRIT and last_whole_of(search, depth, generation)[level.culprit] == generation:
        level.culprit = _NO_CULPRIT
    if level.culprit == _NO_CULPRIT:
        level.culprit = suspect
        level.ended_at = generation


@inlined
def _ending_at(search: Search, depth: int, generation: int, board: Pointer) -> int:
    """Leaves in the level the catalyst that fails first, if any does, and the generation at which the run ends."""
    level = level_of(search, depth)
    culprit = _NO_CULPRIT
    have_all_held = True
    if search.limits.hold:
        culprit, have_all_held = _judge_first_recoveries(search, depth, generation, board)
    if not search.limits.must_last:
        level.culprit = culprit
        level.ended_at = generation
        if culprit != _NO_CULPRIT:
            return FAILED
        return HELD if have_all_held else GOES_ON
    damaged, suspect = _judge_damage(search, depth, generation, board)
    culprit = max(culprit, damaged)
    _note_suspect(search, depth, generation, suspect if culprit == _NO_CULPRIT else culprit)
    if culprit != _NO_CULPRIT:
        return FAILED
    return _ending_of_sound_run(search, depth, generation, board, have_all_held)


@inlined
def _is_idle(search: Search, depth: int) -> bool:
    """Whether the board is as it would be without the newest catalyst, both soon after its contact and in the end."""
    ended_at = level_of(search, depth).ended_at
    soon = min(catalyst_of(search, depth - 1).contact + _SPARK_GENERATIONS, ended_at)
    for generation in (soon, ended_at):  # noqa: SIM110 - Numba has no generators
        if _has_made_difference(search, depth, depth - 1, generation):
            return False
    return True


@inlined
def _take_over(search: Search, depth: int) -> Pointer:
    """Start a run from the one without the newest catalyst, just before that is touched. Gives the first board."""
    generation = catalyst_of(search, depth - 1).contact - 1
    level_of(search, depth).first_board = generation
    board = board_of(search, depth, generation)
    without = board_of(search, depth - 1, generation)
    vectors.swap_overlay(without, plane_of(search, depth - 1, OVERLAY), plane_of(search, depth, OVERLAY), board)
    recoveries = recoveries_of(search, depth, generation)
    last_whole = last_whole_of(search, depth, generation)
    judged_at = min(generation, level_of(search, depth - 1).help_by)
    for number in range(MAX_DEPTH):
        recoveries[number] = recoveries_of(search, depth - 1, judged_at)[number]
        last_whole[number] = last_whole_of(search, depth - 1, judged_at)[number]
    recoveries[depth - 1] = _BROKEN
    last_whole[depth - 1] = generation
    return board


@inlined
def run(search: Search, depth: int) -> None:
    """Run with the newest catalyst, and note in its level how that ends."""
    level = level_of(search, depth)
    board = _take_over(search, depth)
    generation = level.first_board
    is_plain_life = search.stepping.is_life and not search.stepping.has_obstacles and not level.has_clash
    ending = GOES_ON
    level.culprit = _NO_CULPRIT
    while ending == GOES_ON:
        old = board
        board = offset(old, HEIGHT)
        generation += 1
        # Nearly all the time goes here, so the usual case is spared the call.
        if is_plain_life:
            vectors.step_life(old, board)
        else:
            step(search, depth, old, board)
        ending = _ending_at(search, depth, generation, board)
    level.last_board = generation
    # An oscillator whose catalyst takes unusual damage in each period may be in the midst of that at the horizon.
    if ending == LASTED:
        level.ended_at = generation
    elif level.culprit != _NO_CULPRIT:
        ending = FAILED
    level.ending = ending
    level.help_by = min(level.ended_at + search.limits.late_help, generation)
    drops_idle = search.limits.drops_idle or depth == cursor_of(search).set_size
    if search.limits.must_last and drops_idle and level.culprit != depth - 1 and _is_idle(search, depth):
        level.ending = IDLE
