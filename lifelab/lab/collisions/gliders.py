"""Setting gliders on course: every pair that meets, one against a target, and random fleets."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, count, product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.symmetry import canonical_form
from lifelab.core import Progress, QuadTree, Rect

CellSet = frozenset[tuple[int, int]]
HEADINGS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
# Gliders that have not met in so many generations have come from afar.
_PAST = 48
_LEAD_IN = 4


def _step(cells: CellSet) -> CellSet:
    around = Counter((x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1))
    return frozenset(cell for cell, total in around.items() if total == 3 or (total == 4 and cell in cells))


@cache
def _phase(generations: int) -> CellSet:
    return _step(_phase(generations - 1)) if generations else frozenset({(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)})


class Glider(NamedTuple):
    """A glider whose middle is at (x, y) at the age of 0."""

    heading: tuple[int, int]
    x: int
    y: int
    age: int = 0

    def cells(self, generation: int = 0) -> CellSet:
        laps, phase = divmod(self.age + generation, 4)
        across, down = self.heading
        return frozenset((self.x + across * (x + laps), self.y + down * (y + laps)) for x, y in _phase(phase))

    def tree(self, generation: int = 0) -> QuadTree:
        return QuadTree.from_cells(self.cells(generation))

    def box(self, generation: int = 0) -> Rect:
        xs, ys = zip(*self.cells(generation), strict=True)
        return Rect(min(xs), min(ys), 3, 3)

    def later(self, generations: int) -> "Glider":
        return self._replace(age=self.age + generations)


def _interact(gliders: Sequence[Glider], generation: int) -> bool:
    """Whether the next generation is other than if each were alone."""
    if not any(a.box(generation).grown(2).overlap(b.box(generation)) for a, b in combinations(gliders, 2)):
        return False
    now, after = (frozenset().union(*(each.cells(t) for each in gliders)) for t in (generation, generation + 1))
    return min(len(now), len(after)) < 5 * len(gliders) or _step(now) != after


def _have_met(gliders: Sequence[Glider]) -> bool:
    return any(_interact(gliders, -ago) for ago in range(1, _PAST))


def fleet_tree(gliders: Sequence[Glider]) -> QuadTree:
    return QuadTree.from_cells([cell for glider in gliders for cell in glider.cells()])


def pairs(progress: Progress) -> list[list[Glider]]:
    """Every collision of two gliders. Those that are alike, up to symmetry, just before contact count once."""
    found: dict[bytes, list[Glider]] = {}
    near = range(-6, 7)
    # A glider's other two phases are mirror images of these.
    for age, heading, other_age, x, y in product(range(2), HEADINGS, range(4), near, near):
        progress.check()
        pair = [Glider(HEADINGS[0], 0, 0, age), Glider(heading, x, y, other_age)]
        if _interact(pair, 0) and not _have_met(pair):
            found.setdefault(canonical_form([fleet_tree(pair).cells()]), [glider.later(-_LEAD_IN) for glider in pair])
    return list(found.values())


def fleets(size: int, seed: str, progress: Progress) -> Iterator[list[Glider]]:
    """Yield, without end, random gliders that meet near one place, as they are just before the first contact."""
    digest, seen = hashlib.sha256(seed.encode(errors="replace")).hexdigest(), set()
    spread, lead = 2 + size, 16 * (3 + size)
    for attempt in count():
        progress.check()
        # NumPy's raw bits, unlike its distributions, are promised to stay the same.
        dice = np.random.PCG64([int(digest, 16), attempt]).random_raw((size, 4)).tolist()
        fleet = [
            Glider(HEADINGS[way % 4], x % (2 * spread) - spread, y % (2 * spread) - spread, age % 4 - lead)
            for way, x, y, age in dice
        ]
        contact = next((t for t in range(2 * lead) if _interact(fleet, t)), 0)
        if contact > _LEAD_IN:
            form = canonical_form([fleet_tree([glider.later(contact) for glider in fleet]).cells()])
            if form not in seen:
                seen.add(form)
                yield [glider.later(contact - _LEAD_IN) for glider in fleet]


def arrivals(zone: Rect, move: tuple[int, int], period: int, phase: int, progress: Progress) -> Iterator[Glider]:
    """The gliders that first touch a zone at that generation, if it goes by `move` in each `period`."""

    def zone_at(generation: int) -> Rect:
        return zone.shifted(move[0] * generation // period, move[1] * generation // period)

    now = zone_at(phase)
    inner = now.grown(-3)
    rim = [
        (x, y)
        for y in range(now.y - 2, now.bottom + 2)
        for x in (range(now.x - 2, now.right + 2))
        if not inner.contains(x, y)
    ]
    for heading, age, (x, y) in product(HEADINGS, range(4), rim):
        progress.check()
        glider = Glider(heading, x, y, age)
        past = range(1, _PAST if any(move) else 5)
        if glider.box().overlap(now) and not any(glider.box(-ago).overlap(zone_at(phase - ago)) for ago in past):
            yield glider
