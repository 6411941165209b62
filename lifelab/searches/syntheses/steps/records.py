"""Steps as the kernels hold them, made from cells and gliders, and turned back into rows that the engine confirms."""

import zlib
from collections.abc import Sequence

import numpy as np

from lifelab.core import ORIENTATIONS, AnyArray, Ints, Orientation, Pattern, Progress, QuadTree
from lifelab.engines.kernels.steps.layout import GLIDER_COLUMNS, GLIDER_PERIOD, MAX_GLIDERS, MIDDLE, STEP
from lifelab.engines.kernels.steps.loading import complete_steps
from lifelab.engines.stepping import ONE_OF_MANY, advanced
from lifelab.searches.collisions.fleets import HEADING, glider_cells, moved, oriented
from lifelab.searches.syntheses.step import NOTHING
from lifelab.searches.syntheses.steps.boards import (
    apgcode_on,
    cells_on,
    centred,
    has_room,
    spelled_boards,
    ways_to_middle,
)
from lifelab.searches.syntheses.table import TableRow, cells_of

# A step's gliders first come near anything between these generations of its record.
_CONTACT_GENERATIONS = np.arange(-200, 200, GLIDER_PERIOD)
# A glider is near a cell, or near a glider of another heading, when its middle is this close to it.
_NEAR_CELL = 5
_NEAR_GLIDER = 7
# The engine runs a step from this far back, which is further than any two of its gliders' lanes cross.
_REWIND_GENERATIONS = 256
# The engine takes long to start and little to run, so it runs many steps at once, further apart than any can reach.
_STEPS_PER_BOARD = 200
_SPACING_CELLS = 4096
# A step must be over this long after its last glider has reached the middle.
_SETTLING_GENERATIONS = 600
# The columns that the kernels keep a glider's numbers in hold no more than this.
_MAX_COORDINATE = 10_000


def records_of(rows: Sequence[TableRow]) -> AnyArray:
    """The records of those steps that turn a still life, or nothing, into a still life within the kernels' board."""
    rows = [row for row in rows if len(row.fleet) <= MAX_GLIDERS]
    starts = spelled_boards(row.start for row in rows)
    gliders = np.zeros((len(rows), MAX_GLIDERS, GLIDER_COLUMNS), np.int64)
    shifts = ways_to_middle(starts)
    for index, row in enumerate(rows):
        gliders[index, : len(row.fleet)] = row.fleet
        if row.start == NOTHING:
            core_cells = glider_cells(row.fleet[: row.core]).reshape(-1, 2)
            shifts[index] = MIDDLE - core_cells.sum(axis=0) // len(core_cells)
    records = np.zeros(len(rows), STEP)
    records["start"] = centred(starts)
    records["gliders"] = moved(gliders, shifts[:, None])
    records["cost"] = [len(row.fleet) for row in rows]
    records["core"] = [row.core or len(row.fleet) for row in rows]
    records = records[has_room(starts) & (np.abs(gliders).max(axis=(1, 2)) <= _MAX_COORDINATE)]
    return records[complete_steps(records)]


def _as_set(cells: Ints) -> set[tuple[int, ...]]:
    """The cells, wherever they lie."""
    return set(map(tuple, (cells - cells.min(axis=0)).tolist()))


def is_spelled_by(cells: Ints, apgcode: str) -> bool:
    """Whether the cells are those of the apgcode, in any place and orientation."""
    spelled = _as_set(cells_of(apgcode))
    return len(cells) == len(spelled) and any(_as_set(each.of_cells(cells)) == spelled for each in ORIENTATIONS)


def _orientation_as_spelled(cells: Ints, apgcode: str) -> Orientation:
    spelled = _as_set(cells_of(apgcode))
    return next(each for each in ORIENTATIONS if _as_set(each.of_cells(cells)) == spelled)


def _just_before_contact(start: Ints, fleet: Ints) -> Ints:
    """The fleet as it stands before any glider comes near the start, or near a glider that it could meet."""
    middles = glider_cells(fleet, _CONTACT_GENERATIONS[:, None]).mean(axis=2)
    to_cells = np.abs(middles[:, :, None] - start).max(axis=-1)
    to_gliders = np.abs(middles[:, :, None] - middles[:, None]).max(axis=-1)
    may_meet = (fleet[:, None, HEADING] != fleet[:, HEADING]).any(axis=-1)
    is_near = (to_cells <= _NEAR_CELL).any(axis=(1, 2)) | ((to_gliders <= _NEAR_GLIDER) & may_meet).any(axis=(1, 2))
    return moved(fleet, generations=int(_CONTACT_GENERATIONS[is_near.argmax()]) - GLIDER_PERIOD)


def fleet_round_spelled(fleet: Ints, start: Ints, apgcode: str) -> Ints:
    """The gliders that are round a still life, as they lie round it when it is as its apgcode spells it."""
    if apgcode == NOTHING:
        return fleet
    orientation = _orientation_as_spelled(start, apgcode)
    return moved(oriented(fleet, orientation), -orientation.of_cells(start).min(axis=0))


def row_of(record: AnyArray) -> TableRow:
    start = apgcode_on(record["start"])
    fleet = fleet_round_spelled(record["gliders"][: record["cost"]].astype(np.int64), cells_on(record["start"]), start)
    return TableRow(
        apgcode_on(record["product"]), start, _just_before_contact(cells_of(start), fleet), int(record["core"])
    )


def confirmed(rows: Sequence[TableRow], progress: Progress) -> list[bool]:
    """For each step, whether in the engine its gliders come from afar untouched, and leave just the still life."""
    answers = []
    for first in range(0, len(rows), _STEPS_PER_BOARD):
        batch = rows[first : first + _STEPS_PER_BOARD]
        near, far = (_side_by_side(batch, generation) for generation in (0, -_REWIND_GENERATIONS))
        arrived = advanced(far, _REWIND_GENERATIONS, ONE_OF_MANY, progress, "tiles")
        differences = _parts_of(arrived.alive ^ near.alive, len(batch))
        furthest = max(int(np.abs(glider_cells(row.fleet)).max()) for row in batch)
        ash = advanced(near, GLIDER_PERIOD * furthest + _SETTLING_GENERATIONS, ONE_OF_MANY, progress, "tiles")
        for row, wrong, left in zip(batch, differences, _parts_of(ash.alive, len(batch)), strict=True):
            answers.append(not len(wrong) and is_spelled_by(left, row.product))
    return answers


def _side_by_side(rows: Sequence[TableRow], generation: int) -> Pattern:
    parts = (np.concatenate([row.start_cells, *glider_cells(row.fleet, generation)]) for row in rows)
    cells = [part + np.array([index * _SPACING_CELLS, 0]) for index, part in enumerate(parts)]
    return Pattern(QuadTree.from_cells(np.concatenate(cells)))


def _parts_of(board: QuadTree, count: int) -> list[Ints]:
    """The cells of each of the steps that were put side by side."""
    cells = board.cells()
    cells = cells[np.argsort(cells[:, 0])]
    return np.split(cells, np.searchsorted(cells[:, 0], np.arange(1, count) * _SPACING_CELLS - _SPACING_CELLS // 2))


def packed(records: AnyArray) -> bytes:
    """Records in the form that a checkpoint keeps."""
    return zlib.compress(records.tobytes(), 1)


def unpacked(data: bytes) -> AnyArray:
    return np.frombuffer(bytearray(zlib.decompress(data)), STEP)
