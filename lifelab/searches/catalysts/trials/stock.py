"""The kernel's tables of the catalysts: their cells, the ways to touch them, and the damage that they recover from."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.core import HALF_TURN, ORIENTATIONS, Ints, Mask, Orientation, Rule
from lifelab.engines.kernels.catalysts import layout
from lifelab.engines.kernels.catalysts.layout import BAND_ROWS, MAX_SIDE, WORD_BITS, Stock
from lifelab.searches.catalysts.trials.boards import for_kernel, grown, mask_of, words_of

NEIGHBOURHOODS = 512
# The table of safe damage is so much larger than its entries that other damage seldom has the key of one.
_KEYS_PER_DAMAGE = 64
_MAX_KEY_BITS = 22


class Habits(NamedTuple):
    """How a catalyst, in one orientation, has been seen to work."""

    # Indexed [neighbourhood, y, x]: whether it may first be touched at that cell, by those cells of the reaction.
    contacts: Mask
    # Indexed [damage, y, x]: the cells that differ, in some generation before it is whole again.
    damages: Mask
    # The cells, alive or beside a live one, that have not changed in any recovery, however rare.
    fixed: Mask


def neighbourhoods_of(cells: Mask) -> Ints:
    """For all but the outermost cells of [..., y, x]. The top row has the highest bits, and in a row the right cell."""
    height, width = cells.shape[-2:]
    numbers = np.zeros((*cells.shape[:-2], height - 2, width - 2), np.int16)
    for y, x in np.ndindex(3, 3):
        numbers |= cells[..., y : height - 2 + y, x : width - 2 + x].astype(np.int16) << (3 * (2 - y) + x)
    return numbers.astype(np.int64)


@lru_cache(maxsize=8)
def _touching(rule: Rule) -> Mask:
    """Indexed by the reaction's cells and a catalyst's in one neighbourhood: whether they overlap or interact."""
    table = np.frombuffer(rule.step_table(0), np.uint8).reshape((2,) * 9)
    # The rule's own table has the cells of each row the other way round.
    next_states = table.transpose(2, 1, 0, 5, 4, 3, 8, 7, 6).ravel()
    catalyst = np.arange(NEIGHBOURHOODS)
    reaction = catalyst[:, None]
    overlap = (reaction & catalyst) != 0
    return np.asarray(overlap | (next_states[reaction | catalyst] != (next_states[reaction] | next_states[catalyst])))


def contacts_of(shape: Mask, rule: Rule) -> Mask:
    """Every way to touch a shape, indexed as `Habits.contacts`."""
    return _touching(rule)[:, neighbourhoods_of(np.pad(shape, 1))]


def _turned_neighbourhoods(orientation: Orientation) -> Ints:
    # A neighbourhood's bottom row has its lowest bits.
    squares = mask_of(np.arange(NEIGHBOURHOODS), 9).reshape(-1, 3, 3)[:, ::-1]
    return neighbourhoods_of(orientation.of_array(squares)).ravel()


def turned_habits(habits: Habits, orientation: Orientation) -> Habits:
    contacts, damages, fixed = map(orientation.of_array, habits)
    return Habits(contacts[_turned_neighbourhoods(orientation.inverse)], damages, fixed)


@lru_cache(maxsize=8)
def _touching_on_axis(rule: Rule) -> Mask:
    """As `_touching`, where a mirror or a half turn keeps the reaction's cells, and copies the catalyst's."""
    neighbourhoods = np.arange(NEIGHBOURHOODS)
    touching = np.zeros_like(_touching(rule))
    for orientation in ORIENTATIONS:
        if orientation.mirrors or orientation == HALF_TURN:
            turned = _turned_neighbourhoods(orientation)
            touching |= _touching(rule)[:, neighbourhoods | turned] & (turned == neighbourhoods)[:, None]
    return touching


def _stamps(contacts: Sequence[Mask], stamp_rows: int) -> Ints:
    stamps = np.zeros((NEIGHBOURHOODS, len(contacts), stamp_rows), np.int64)
    for number, own in enumerate(contacts):
        _, height, width = own.shape
        stamps[:, number, stamp_rows - height :] = words_of(own[:, ::-1, ::-1]) << (WORD_BITS - width)
    return for_kernel(stamps)


def _factors(number: int) -> Ints:
    """Odd numbers that look random, and are the same on every machine."""
    data = hashlib.shake_128(str(number).encode()).digest(MAX_SIDE * WORD_BITS // 8)
    return np.frombuffer(data, "<i8") | 1


def keys_of_damages(damages: Mask, number: int = 0) -> Ints:
    """A hash of each, by the factors of the shape of that number."""
    return words_of(damages) @ _factors(number)[: damages.shape[1]]


def _shape_row(shape: Mask, number: int, habits: Habits | None) -> Ints:
    height, width = shape.shape
    row = np.zeros(layout.SHAPE_SIZE, np.int64)
    row[layout.CELLS : layout.CELLS + height] = words_of(shape)
    row[layout.AROUND : layout.AROUND + height] = words_of(grown(shape))
    row[layout.FACTORS : layout.FACTORS + MAX_SIDE] = _factors(number)
    margin = (MAX_SIDE - max(height, width)) // 2
    row[layout.CENTRED_CELLS + margin :][:height] = words_of(shape) << margin
    row[layout.CENTRED_AROUND + margin :][:height] = words_of(grown(shape)) << margin
    row[layout.SHAPE_WIDTH] = width
    row[layout.SHAPE_HEIGHT] = height
    if habits:
        row[layout.IS_LEARNED] = True
        row[layout.FIXED :][:height] = words_of(habits.fixed)
    return row


def stamp_rows_for(shapes: Sequence[Mask]) -> int:
    return -(-max(map(len, shapes)) // BAND_ROWS) * BAND_ROWS


def stock_of(shapes: Sequence[Mask], rule: Rule, habits: Sequence[Habits | None] = ()) -> Stock:
    """The `shapes` have an empty rim. One that has no habits may be touched and damaged in any way."""
    known = {number: each for number, each in enumerate(habits) if each}
    contacts = [contacts_of(shape, rule) for shape in shapes]
    good = [known[number].contacts if number in known else own for number, own in enumerate(contacts)]
    bad = [own & ~tried for own, tried in zip(contacts, good, strict=True)]
    on_axis = [_touching_on_axis(rule)[:, neighbourhoods_of(np.pad(shape, 1))] for shape in shapes]
    damage_count = sum(len(each.damages) for each in known.values())
    key_count = 1 << min((_KEYS_PER_DAMAGE * damage_count).bit_length(), _MAX_KEY_BITS)
    safe_damage = np.zeros(key_count, np.uint8)
    for number, each in known.items():
        safe_damage[(keys_of_damages(each.damages, number) >> layout.KEY_SHIFT) & (key_count - 1)] = True
    stamp_rows = stamp_rows_for(shapes)
    return Stock(
        shape_count=len(shapes),
        stamp_rows=stamp_rows,
        is_pruned=bool(known),
        key_mask=key_count - 1,
        shapes=for_kernel(
            np.array([_shape_row(each, number, known.get(number)) for number, each in enumerate(shapes)])
        ),
        good_stamps=_stamps(good, stamp_rows),
        bad_stamps=_stamps(bad if known else [], stamp_rows),
        axis_stamps=_stamps(on_axis, stamp_rows),
        safe_damage=safe_damage,
    )
