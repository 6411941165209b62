"""Still lifes and gliders that have one cell too many or too few, as after a stray click.

All else about such a still life is stable, so whatever changes in its first generation lies round that one cell.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import box_of, within
from lifelab.analysis.objects.signals import GLIDER_CELLS, glider_kinds
from lifelab.analysis.objects.symmetry import form_of
from lifelab.analysis.reactions.arena import Arena
from lifelab.circuits.faults.board.keys import are_in, box_of_keys, cells_of, grown, keys_of, united, without
from lifelab.circuits.faults.board.pieces import changing_at, groups_of, ships_among
from lifelab.circuits.faults.board.recording import Recording
from lifelab.core import Ints, Rect

# What is going to heal by itself has done so by this generation.
_HEALING_GENERATIONS = 12
# Stepping the neighbours of a cell takes this much of the board round it.
_WINDOW_MARGIN_CELLS = 5
# A reaction's sparks, which may look like anything, lie within this distance of the rest of it.
_SPARK_REACH_CELLS = 12
_WORK_PER_TRY = 80


class Repairs(NamedTuple):
    """The board of generation 0 with its still lifes mended, and the cells that change in it all the same."""

    board: Ints
    changing: Ints
    # The boxes of what is one cell away from a glider, and does not turn into one.
    broken_gliders: list[Rect]


def find_repairs(recording: Recording) -> Repairs:
    start = recording.at(0)
    changing = changing_at(recording, 0)
    broken_gliders = list(_broken_gliders(recording, changing))
    board = start
    for changes in groups_of(changing, REACH, recording.budget):
        toggle = _best_toggle(recording, changes)
        if toggle is None:
            continue
        is_healing = _heals(recording, toggle)
        gliders = [box for box in broken_gliders if box.overlap(box_of_keys(changes).grown(1))]
        if is_healing or not gliders:
            broken_gliders = [box for box in broken_gliders if box not in gliders]
            board = np.setxor1d(board, toggle)
            changing = without(changing, changes)
    return Repairs(board, changing, broken_gliders)


def _best_toggle(recording: Recording, changes: Ints) -> Ints | None:
    """The key of a cell without which, or with which, those changes would not happen."""
    box = box_of_keys(changes)
    candidates = product(range(box.right - 2, box.x + 2), range(box.bottom - 2, box.y + 2))
    toggles = [keys_of(np.array([cell])) for cell in candidates if _stills(recording, *cell)]
    return max(toggles, key=lambda toggle: _heals(recording, toggle), default=None)


def _stills(recording: Recording, x: int, y: int) -> bool:
    """Whether, with that cell toggled, nothing changes round it."""
    recording.budget.spend(_WORK_PER_TRY)
    arena = Arena(Rect(x, y, 1, 1).grown(_WINDOW_MARGIN_CELLS), recording.rule)
    board = recording.at(0)
    corners = keys_of(np.array([(arena.area.x, arena.area.y), (arena.area.right, arena.area.bottom)]))
    first, last = np.searchsorted(board, corners)
    rows = cells_of(board[first:last])
    toggle = arena.bits_of(np.array([(x, y)]))
    mended = arena.bits_of(rows[within(rows, arena.area)]) ^ toggle
    return not (arena.step(mended) ^ mended) & arena.grown(toggle)


def _heals(recording: Recording, toggle: Ints) -> bool:
    """Whether the cells round the toggle soon are as it would make them, and are not just empty."""
    near = grown(toggle, REACH)
    mended = are_in(near, recording.at(0)) ^ (near == toggle[0])
    return bool(mended.any()) and np.array_equal(mended, are_in(near, recording.at(_HEALING_GENERATIONS)))


def _broken_gliders(recording: Recording, changing: Ints) -> Iterator[Rect]:
    budget = recording.budget
    forms = {form for kind in glider_kinds(recording.rule) for form in kind.forms}
    _, others = ships_among(recording.at(0), recording.rule, budget)
    unsettled = grown(changing)
    active = [cluster for cluster in groups_of(others, REACH, budget) if are_in(cluster, unsettled).any()]
    active_cells = cells_of(united(active))
    for cluster in active:
        if abs(len(cluster) - GLIDER_CELLS) != 1:
            continue
        box = box_of_keys(cluster)
        budget.spend(_WORK_PER_TRY * len(cluster))
        is_alone = within(active_cells, box.grown(_SPARK_REACH_CELLS)).sum() == len(cluster)
        toggled = (np.setxor1d(cluster, [key]) for key in grown(cluster))
        if is_alone and any(form_of(cells_of(each)) in forms for each in toggled) and not _flies(recording, box):
            yield box


def _flies(recording: Recording, box: Rect) -> bool:
    """Whether there soon is a ship at that place."""
    ships, _ = ships_among(recording.at(_HEALING_GENERATIONS), recording.rule, recording.budget)
    return any(box_of(ship.cells()).overlap(box.grown(_WINDOW_MARGIN_CELLS)) for ship in ships)
