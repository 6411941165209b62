"""Deciding whether the newest catalyst is worth a run, and putting it among the others."""

from __future__ import annotations

from lifelab.engines.kernels.catalysts import vectors
from lifelab.engines.kernels.catalysts.boards import step_board
from lifelab.engines.kernels.catalysts.layout import (
    AROUND,
    CENTRED_AROUND,
    CENTRED_CELLS,
    FAILED,
    FROZEN,
    HEIGHT,
    MAX_SIDE,
    NEAR_FROZEN,
    OVERLAY,
    RIMS,
    ROWS_ABOVE_PADDED,
    SHAPE_HEIGHT,
    SHAPE_WIDTH,
    WIDTH,
    Place,
    Search,
    board_of,
    catalyst_of,
    cursor_of,
    image_of,
    level_of,
    plane_of,
    shape_of,
)
from lifelab.engines.kernels.catalysts.runs import draw, meets
from lifelab.engines.kernels.intrinsics import inlined, offset


@inlined
def _gap_between(search: Search, first: Place, second: Place, first_image: int) -> int:
    """In cells, between the box of the first and the nearest of the second's images from that one on."""
    own = shape_of(search, first.shape)
    least = HEIGHT
    for index in range(first_image, search.room.image_count):
        shape_number, x, y = image_of(search, second, index)
        other = shape_of(search, shape_number)
        across = max(first.x - x - other[SHAPE_WIDTH], x - first.x - own[SHAPE_WIDTH])
        down = max(first.y - y - other[SHAPE_HEIGHT], y - first.y - own[SHAPE_HEIGHT])
        least = min(least, max(across, down))
    return least


@inlined
def note_damage(search: Search, depth: int) -> None:
    """Note where the culprit of a run is damaged at its deadline, in a search that is not pruned."""
    level = level_of(search, depth)
    level.damaged_columns = 0
    level.damaged_rows = 0
    if level.ending != FAILED or search.limits.must_last:
        return
    culprit = catalyst_of(search, level.culprit)
    shape = shape_of(search, culprit.shape)
    board = board_of(search, depth, level.ended_at)
    overlay = plane_of(search, depth, OVERLAY)
    for y in range(culprit.y, culprit.y + shape[SHAPE_HEIGHT]):
        damaged = (board[y] ^ overlay[y]) & (shape[AROUND + y - culprit.y] << culprit.x)
        level.damaged_columns |= damaged
        level.damaged_rows |= (damaged != 0) << y


@inlined
def _lie_within(bits: int, first: int, end: int) -> bool:
    return not bits & ((1 << max(first, 0)) - 1) and (end > WIDTH or not bits >> end)


@inlined
def _reaches_all_damage(search: Search, depth: int) -> bool:
    """Whether the newest catalyst may bear on each cell that is damaged at the deadline without it."""
    before = level_of(search, depth - 1)
    newest = catalyst_of(search, depth - 1)
    shape = shape_of(search, newest.shape)
    reach = before.ended_at - newest.contact
    if not _lie_within(before.damaged_columns, newest.x - reach, newest.x + shape[SHAPE_WIDTH] + reach):
        return False
    return _lie_within(before.damaged_rows, newest.y - reach, newest.y + shape[SHAPE_HEIGHT] + reach)


@inlined
def may_help(search: Search, depth: int) -> bool:
    """False if the newest catalyst has to save the one that fails without it, and is too far away or too late."""
    before = level_of(search, depth - 1)
    # Across a joined edge, any place may be near.
    if before.ending != FAILED or search.stepping.join_count:
        return True
    culprit = catalyst_of(search, before.culprit)
    is_urgent = before.ended_at - culprit.contact < search.limits.urgency
    if depth < cursor_of(search).set_size and not is_urgent:
        return True
    newest = catalyst_of(search, depth - 1)
    # Help travels at one cell a generation at most.
    spare_generations = before.help_by - newest.contact - _gap_between(search, newest, culprit, 0)
    # The culprit must be whole at its deadline, unless it has recovered and held before that.
    return bool(
        spare_generations > search.limits.hold or (spare_generations > 0 and _reaches_all_damage(search, depth))
    )


@inlined
def _may_be_whole_in_time(search: Search, depth: int, doubtful: Place) -> bool:
    """A quick trial of the newest catalyst in Life, which follows only the cells that can matter to a doubtful one.

    If that is to recover and hold, it is whole at some time from when it can first have held until its deadline.
    """
    newest = catalyst_of(search, depth - 1)
    shape = shape_of(search, doubtful.shape)
    margin = (MAX_SIDE - max(shape[SHAPE_WIDTH], shape[SHAPE_HEIGHT])) // 2
    first = max(doubtful.contact + search.limits.hold - 1, newest.contact)
    deadline = doubtful.contact + search.limits.recovery
    if not 0 <= deadline - first < margin:
        return True
    board = offset(search.scratch.padded, ROWS_ABOVE_PADDED)
    vectors.copy_board(board_of(search, depth - 1, newest.contact - 1), board)
    draw(search, board, newest.shape, newest.x, newest.y)
    # The square's middle is right for as many steps as its margin has cells.
    square_from = max(deadline - margin, newest.contact - 1)
    for _ in range(newest.contact - 1, square_from):
        vectors.step_life(board, board)
    cells = offset(shape, CENTRED_CELLS)
    zone = offset(shape, CENTRED_AROUND)
    rows = offset(board, doubtful.y - margin)
    left = doubtful.x - margin
    return bool(vectors.square_comes_to(rows, left, first - square_from, deadline - square_from, cells, zone))


@inlined
def may_recover(search: Search, depth: int) -> bool:
    """False if a quick trial shows that a full set fails. Only a search that is not pruned needs that."""
    is_plain_life = search.stepping.is_life and not search.stepping.has_obstacles
    if search.limits.must_last or depth < cursor_of(search).set_size or not is_plain_life:
        return True
    before = level_of(search, depth - 1)
    doubtful = before.culprit if before.ending == FAILED else depth - 1
    return _may_be_whole_in_time(search, depth, catalyst_of(search, doubtful))


@inlined
def _find_clash(search: Search, depth: int) -> bool:
    """Whether the catalysts are no still life together. If so, the cells that would change are frozen."""
    overlay = plane_of(search, depth, OVERLAY)
    frozen = plane_of(search, depth, FROZEN)
    step_board(search.stepping, overlay, frozen)
    for y in range(HEIGHT):
        frozen[y] ^= overlay[y]
    vectors.grow_board(frozen, plane_of(search, depth, NEAR_FROZEN))
    return bool(vectors.occupied_rows(frozen))


@inlined
def add_newest(search: Search, depth: int) -> bool:
    """Draw the newest catalyst and its copies on the overlay. False if it may not stand there."""
    newest = catalyst_of(search, depth - 1)
    overlay = plane_of(search, depth, OVERLAY)
    others = plane_of(search, depth - 1, OVERLAY)
    level = level_of(search, depth)
    level.has_clash = level_of(search, depth - 1).has_clash
    is_near_others = meets(search, plane_of(search, depth - 1, RIMS), newest)
    if is_near_others and not search.limits.allows_clashes and meets(search, others, newest):
        return False
    vectors.copy_board(others, overlay)
    for index in range(search.room.image_count):
        shape, x, y = image_of(search, newest, index)
        draw(search, overlay, shape, x, y)
    is_near_own_copy = _gap_between(search, newest, newest, 1) < 0
    if is_near_others or is_near_own_copy or level.has_clash:
        level.has_clash = _find_clash(search, depth)
    if not search.limits.allows_clashes:
        return not level.has_clash
    # The sets without a clash belong to the ordinary search.
    return bool(level.has_clash) or depth < cursor_of(search).set_size
