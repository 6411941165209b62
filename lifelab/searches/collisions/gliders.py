"""Setting gliders on course: every pair that meets, those that come at a target, and random fleets."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import count, product

import numpy as np

from lifelab.analysis.objects.symmetry import canonical_keys
from lifelab.core import Ints, Mask, PatternError, Progress, Rect, Words
from lifelab.core.limits import MAX_GLIDERS
from lifelab.engines.kernels.collision_kernels import first_contacts
from lifelab.engines.kernels.steps.layout import GLIDER_PERIOD, GLIDER_PHASES
from lifelab.searches.collisions.fleets import HEADINGS, fleet_cells, glider_cells, later

# Gliders that have not met in this many generations have come from afar.
_PAST_GENERATIONS = 48
# A fleet is shown this many generations before its first contact.
LEAD_IN_GENERATIONS = 4
# Two gliders that are about to touch have their middles at most this far apart.
_MAX_PAIR_DISTANCE_CELLS = 6
# A glider takes a random number for each of its heading, x, y and age.
_NUMBERS_PER_GLIDER = 4
# A sample's batches grow, so that its first results come at once.
_FIRST_SAMPLE_BATCH = 64
_MAX_SAMPLE_BATCH = 1024
_SEARCH_BATCH = 2048
# Close meetings are the most fruitful, and wide ones let a glider act on what the others have made.
_SEARCH_SPREADS_CELLS = (3, 4, 5, 7, 10)
# Past this many, a search forgets which fleets it has tried, to bound its memory.
MAX_FLEETS_REMEMBERED = 4_000_000


def check_glider_count(gliders: int) -> None:
    if not 2 <= gliders <= MAX_GLIDERS:
        raise PatternError(f"a collision takes at least 2 gliders, and has a limit of {MAX_GLIDERS}")


def contacts_of(fleets: Ints, start: int, stop: int) -> Ints:
    """For each fleet, the first of those generations at which two of its gliders interact; else `stop`."""
    return first_contacts(np.ascontiguousarray(fleets), GLIDER_PHASES, start, stop)


def without_first(skipped: int, batches: Iterable[Ints]) -> Iterator[Ints]:
    """The batches, less that many fleets from their start. None is empty."""
    for fleets in batches:
        if skipped < len(fleets):
            yield fleets[skipped:]
        skipped = max(0, skipped - len(fleets))


def first_seen(keys: Iterable[int], seen: set[int]) -> list[int]:
    """The indices of the keys that are new. They are added to `seen`."""
    indices = []
    for index, key in enumerate(keys):
        if key not in seen:
            seen.add(key)
            indices.append(index)
    return indices


def _unseen(fleets: Ints, seen: set[int]) -> Ints:
    """Those that are not, up to symmetry, like any before."""
    return fleets[first_seen(canonical_keys(fleet_cells(fleets)).tolist(), seen)]


def pairs() -> Ints:
    """Every collision of two gliders. Those that are alike, up to symmetry, just before contact count once."""
    near = range(-_MAX_PAIR_DISTANCE_CELLS, _MAX_PAIR_DISTANCE_CELLS + 1)
    # The first glider's other two phases are mirror images of these.
    choices = product(range(2), HEADINGS.tolist(), range(GLIDER_PERIOD), near, near)
    found = np.array([[(1, 1, 0, 0, age), (*heading, x, y, other_age)] for age, heading, other_age, x, y in choices])
    meet_now = contacts_of(found, 1 - _PAST_GENERATIONS, 1) == 0
    return later(_unseen(found[meet_now], set()), -LEAD_IN_GENERATIONS)


def _meeting_fleets(random_numbers: Words, spread: int, seen: set[int]) -> Ints:
    """The new fleets that meet, of those that the numbers give, as they stand just before they do."""
    ranges = np.array([len(HEADINGS), 2 * spread, 2 * spread, GLIDER_PERIOD], random_numbers.dtype)
    heading, x, y, age = np.moveaxis((random_numbers % ranges).astype(np.int64), -1, 0)
    lead = 16 * (1 + spread)
    fleets = np.dstack([HEADINGS[heading], x - spread, y - spread, age - lead])
    contacts = contacts_of(fleets, 0, 2 * lead)
    meets = (contacts > LEAD_IN_GENERATIONS) & (contacts < 2 * lead)
    return later(_unseen(later(fleets[meets], contacts[meets]), seen), -LEAD_IN_GENERATIONS)


def seed_number(seed: str) -> int:
    return int(hashlib.sha256(seed.encode(errors="replace")).hexdigest(), 16)


def sampled_fleets(size: int, seed: str, progress: Progress) -> Iterator[Ints]:
    """Yield, without end, batches of random gliders that meet near one place."""
    number = seed_number(seed)
    # The seed's 32-bit words, lowest first, and then the number of the attempt. NumPy would split it for each fleet.
    words = np.array([*(number >> bit & 0xFFFFFFFF for bit in range(0, number.bit_length(), 32)), 0], np.uint32)
    seen: set[int] = set()
    attempts = count()
    batch_size = _FIRST_SAMPLE_BATCH
    while True:
        progress.check()
        random_numbers = np.empty((batch_size, size, _NUMBERS_PER_GLIDER), np.uint64)
        for row in random_numbers:
            words[-1] = next(attempts)
            # NumPy's raw bits, unlike its distributions, are promised to stay the same.
            row[:] = np.random.PCG64(words).random_raw(row.shape)
        yield _meeting_fleets(random_numbers, 2 + size, seen)
        batch_size = min(2 * batch_size, _MAX_SAMPLE_BATCH)


def random_fleets(size: int, seed: str, progress: Progress) -> Iterator[Ints]:
    """Yield batches of gliders that meet, closely or widely, until no new ones come. A glider may be late, or miss."""
    random = np.random.PCG64([seed_number(seed), size])
    seen: set[int] = set()
    has_found_new = True
    while has_found_new:
        has_found_new = False
        for spread in _SEARCH_SPREADS_CELLS:
            progress.check()
            if len(seen) >= MAX_FLEETS_REMEMBERED:
                seen = set()
            fleets = _meeting_fleets(random.random_raw((_SEARCH_BATCH, size, _NUMBERS_PER_GLIDER)), spread, seen)
            has_found_new |= len(fleets) > 0
            yield fleets


def arrivals(zone: Rect, move: tuple[int, int], period: int, phase: int) -> Ints:
    """The gliders that first touch a zone at that generation, if it goes by `move` in each `period`."""

    def zone_at(generation: int) -> Rect:
        return zone.shifted(move[0] * generation // period, move[1] * generation // period)

    def touch(gliders: Ints, ago: int) -> Mask:
        corners = glider_cells(gliders, -ago).min(axis=1)
        box = zone_at(phase - ago)
        return np.asarray(((corners + 3 > (box.x, box.y)) & (corners < (box.right, box.bottom))).all(axis=1))

    # A glider that has just arrived has its middle on a rim five cells wide.
    outer = zone_at(phase).grown(2)
    is_rim = np.ones((outer.height, outer.width), bool)
    is_rim[5:-5, 5:-5] = False
    rim = np.argwhere(is_rim)[:, ::-1] + (outer.x, outer.y)
    gliders = np.concatenate([
        np.column_stack([np.broadcast_to(heading, rim.shape), rim, np.full(len(rim), age)])
        for heading, age in product(HEADINGS, range(GLIDER_PERIOD))
    ])  # fmt: skip
    gliders = gliders[touch(gliders, 0)]
    # A zone that moves may have met the glider long before.
    for ago in range(1, _PAST_GENERATIONS if any(move) else GLIDER_PERIOD + 1):
        gliders = gliders[~touch(gliders, ago)]
    return gliders
