"""Still lifes on the kernels' small boards. An array of boards is indexed [board, y], with a bit for each x."""

from collections.abc import Iterable

import numpy as np

from lifelab.core import AnyArray, Ints, Mask
from lifelab.engines.kernels.steps.layout import MAX_OBJECT_SIDE, MIDDLE, SIDE
from lifelab.engines.kernels.steps.loading import spell_boards
from lifelab.formats.codecs.apgcode import least_bodies
from lifelab.searches.syntheses.step import NOTHING

_COLUMNS = np.arange(SIDE, dtype=np.uint32)


def spelled_boards(apgcodes: Iterable[str]) -> AnyArray:
    """Each object at the top left of a board."""
    bodies = [apgcode.partition("_")[2] for apgcode in apgcodes]
    boards = np.zeros((len(bodies), SIDE), np.uint32)
    spell_boards(np.frombuffer(bytearray("\n".join(bodies), "ascii"), np.uint8), boards)
    return boards


def has_room(spelled: AnyArray) -> Mask:
    """Which of the objects are small enough for the kernels."""
    is_too_high = spelled[:, MAX_OBJECT_SIDE:].any(axis=1)
    is_too_wide = (spelled >> MAX_OBJECT_SIDE).any(axis=1)
    return np.asarray(~is_too_high & ~is_too_wide)


def ways_to_middle(boards: AnyArray) -> Ints:
    """For each board, the x and y of the shift that centres its cells."""
    columns = np.bitwise_or.reduce(boards, axis=1)[:, None] >> _COLUMNS & 1
    is_occupied = np.stack([columns != 0, boards != 0], axis=1)
    firsts = is_occupied.argmax(axis=2)
    ends = SIDE - is_occupied[..., ::-1].argmax(axis=2)
    shifts: Ints = MIDDLE - (firsts + ends) // 2
    return shifts


def centred(boards: AnyArray) -> AnyArray:
    dx, dy = ways_to_middle(boards).T[..., None]
    rows = np.take_along_axis(boards, (np.arange(SIDE) - dy) % SIDE, axis=1)
    moved: AnyArray = rows << dx.clip(0).astype(np.uint32) >> (-dx).clip(0).astype(np.uint32)
    return moved


def boards_of(apgcodes: Iterable[str]) -> AnyArray:
    """Those of the objects that have room, each in the middle of a board."""
    boards = spelled_boards(apgcodes)
    return centred(boards[has_room(boards)])


def populations_of(boards: AnyArray) -> Ints:
    counts: Ints = np.bitwise_count(boards).sum(axis=-1, dtype=np.int64)
    return counts


def cells_on(board: AnyArray) -> Ints:
    return np.argwhere(board[:, None] >> _COLUMNS & 1)[:, ::-1]


def apgcode_on(board: AnyArray) -> str:
    """Of a still life, or NOTHING."""
    cells = cells_on(board)
    if not len(cells):
        return NOTHING
    return f"xs{len(cells)}_{least_bodies(cells[None])[0]}"
