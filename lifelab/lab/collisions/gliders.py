"""Setting gliders on course: every pair that meets, those that come at a target, and random fleets.

A glider is a row of five numbers: the x and y of its heading, the x and y of its middle at the age of 0, and its age.
A fleet is some such rows.
"""

import hashlib
from collections.abc import Iterator
from itertools import count, product

import numpy as np

from lifelab.analysis.objects.symmetry import canonical_keys
from lifelab.core import Ints, Mask, Progress, Rect, Words
from lifelab.engines.kernels.collision_kernels import first_contacts

HEADINGS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
AGE = 4
# The cells of a glider that heads south-east, from its middle at the age of 0.
_PHASES = np.array([
    [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)], [(-1, 0), (1, 0), (0, 1), (1, 1), (0, 2)],
    [(1, 0), (-1, 1), (1, 1), (0, 2), (1, 2)], [(0, 0), (1, 1), (2, 1), (0, 2), (1, 2)],
])  # fmt: skip
# Gliders that have not met in so many generations have come from afar.
_PAST = 48
_LEAD_IN = 4
_FIRST_BATCH, _LARGEST_BATCH = 64, 1024


def cells_of(gliders: Ints, generation: int | Ints = 0) -> Ints:
    """The cells of each glider, indexed [..., cell, x or y]."""
    laps, phase = np.divmod(gliders[..., AGE] + generation, 4)
    cells: Ints = gliders[..., None, 2:4] + gliders[..., None, :2] * (_PHASES[phase] + laps[..., None, None])
    return cells


def fleet_cells(fleets: Ints) -> Ints:
    """The cells of each fleet."""
    return cells_of(fleets).reshape(len(fleets), 5 * fleets.shape[1], 2)


def later(fleets: Ints, generations: int | Ints) -> Ints:
    """The fleets, each that many generations on."""
    moved = fleets.copy()
    moved[..., AGE] += np.reshape(generations, (-1, 1))
    return moved


def contacts_of(fleets: Ints, start: int, stop: int) -> Ints:
    return first_contacts(np.ascontiguousarray(fleets), _PHASES, start, stop)


def _unseen(fleets: Ints, seen: set[int]) -> Ints:
    """Those that are not, up to symmetry, like any before."""
    fresh = []
    for index, key in enumerate(canonical_keys(fleet_cells(fleets)).tolist()):
        if key not in seen:
            seen.add(key)
            fresh.append(index)
    return fleets[fresh]


def pairs() -> Ints:
    """Every collision of two gliders. Those that are alike, up to symmetry, just before contact count once."""
    near = range(-6, 7)
    # A glider's other two phases are mirror images of these.
    choices = product(range(2), HEADINGS.tolist(), range(4), near, near)
    found = np.array([[(1, 1, 0, 0, age), (*heading, x, y, other)] for age, heading, other, x, y in choices])
    return later(_unseen(found[contacts_of(found, 1 - _PAST, 1) == 0], set()), -_LEAD_IN)


def meeting(dice: Words, spread: int, seen: set[int]) -> Ints:
    """The new fleets that meet, of those that four random numbers for each glider give; as just before they do."""
    way, x, y, age = np.moveaxis((dice % np.array([4, 2 * spread, 2 * spread, 4], dice.dtype)).astype(np.int64), -1, 0)
    lead = 16 * (1 + spread)
    fleets = np.dstack([HEADINGS[way], x - spread, y - spread, age - lead])
    contacts = contacts_of(fleets, 0, 2 * lead)
    meets = (contacts > _LEAD_IN) & (contacts < 2 * lead)
    return later(_unseen(later(fleets[meets], contacts[meets]), seen), -_LEAD_IN)


def seed_number(seed: str) -> int:
    return int(hashlib.sha256(seed.encode(errors="replace")).hexdigest(), 16)


def sampled_fleets(size: int, seed: str, progress: Progress) -> Iterator[Ints]:
    """Yield, without end, batches of random gliders that meet near one place."""
    number, seen, attempts, batch = seed_number(seed), set[int](), count(), _FIRST_BATCH
    # A seed's words, lowest first. NumPy would work them out of the number again for each fleet.
    words = np.array([*(number >> bit & 0xFFFFFFFF for bit in range(0, number.bit_length(), 32)), 0], np.uint32)
    while True:
        progress.check()
        dice = np.empty((batch, size, 4), np.uint64)
        for row in dice:
            words[-1] = next(attempts)
            # NumPy's raw bits, unlike its distributions, are promised to stay the same.
            row[:] = np.random.PCG64(words).random_raw((size, 4))
        yield meeting(dice, 2 + size, seen)
        batch = min(2 * batch, _LARGEST_BATCH)


def arrivals(zone: Rect, move: tuple[int, int], period: int, phase: int) -> Ints:
    """The gliders that first touch a zone at that generation, if it goes by `move` in each `period`."""

    def zone_at(generation: int) -> Rect:
        return zone.shifted(move[0] * generation // period, move[1] * generation // period)

    def touch(gliders: Ints, ago: int) -> Mask:
        corners, box = cells_of(gliders, -ago).min(axis=1), zone_at(phase - ago)
        return np.asarray(((corners + 3 > box[:2]) & (corners < (box.right, box.bottom))).all(axis=1))

    outer = zone_at(phase).grown(2)
    is_rim = np.ones((outer.height, outer.width), bool)
    is_rim[5:-5, 5:-5] = False
    rim = np.argwhere(is_rim)[:, ::-1] + outer[:2]
    gliders = np.concatenate([
        np.column_stack([np.broadcast_to(heading, rim.shape), rim, np.full(len(rim), age)])
        for heading, age in product(HEADINGS, range(4))
    ])  # fmt: skip
    gliders = gliders[touch(gliders, 0)]
    for ago in range(1, _PAST if any(move) else 5):
        gliders = gliders[~touch(gliders, ago)]
    return gliders
