"""Aiming several gliders at a target, so that they could have come from any distance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.symmetry import canonical_keys
from lifelab.core import AnyArray, Ints, Progress, Rect
from lifelab.engines.kernels.steps.layout import AGE, GLIDER_PERIOD
from lifelab.searches.collisions.fleets import HEADING, HEADINGS, MIDDLE, fleet_cells, later
from lifelab.searches.collisions.gliders import (
    LEAD_IN_GENERATIONS,
    MAX_FLEETS_REMEMBERED,
    contacts_of,
    first_seen,
    seed_number,
)

# Gliders start this far from anything that the target touches.
ZONE_MARGIN_CELLS = 4
# A glider's centre, along its heading's x and y from its middle, at the age of 0. It then moves evenly.
_CENTRE_OFFSET_CELLS = np.array([-0.125, 0.375])
# How far a glider's cells reach from its centre.
_GLIDER_RADIUS_CELLS = 1.5
# In place of a speed of 0, so that a glider that keeps pace with the target needs no case of its own.
_CREEP_CELLS_PER_GENERATION = 1e-12
_NEVER = 1 << 30
# Gliders that pass close to one place do not meet each other more generations before or after that.
_MEETING_SPAN_GENERATIONS = 200
# The first glider passes this near a live cell. The others are spread further, to meet what the first has made.
_FIRST_SPREAD_CELLS = 2
_SPREADS_CELLS = (3, 4, 6, 8, 12)
# A glider takes a random number for each of its heading, x, y and age, and one that may choose the cell to aim at.
_NUMBERS_PER_GLIDER = 5
# A batch has this many salvos, or fewer if their patterns would together have more than so many cells.
_MAX_BATCH_SALVOS = 2048
_MAX_BATCH_CELLS = 200_000
# The last few salvos of all that there are would take far longer to draw than the others.
_MIN_NEW_SHARE = 0.05


class Aim(NamedTuple):
    """What gliders are sent at. Nothing outside the `zone` can touch it, and both go by `move` in each `period`."""

    cells: Ints
    zone: Rect
    period: int = 1
    move: tuple[int, int] = (0, 0)

    def with_salvos(self, salvos: Ints) -> Ints:
        """For each salvo, the cells of the target and of its gliders."""
        targets = np.broadcast_to(self.cells, (len(salvos), *self.cells.shape))
        return np.concatenate([targets, fleet_cells(salvos)], axis=1)

    def entries_of(self, gliders: Ints) -> AnyArray:
        """The generation at which each glider enters the zone; a very late one if it never does."""
        headings = gliders[..., HEADING]
        centres = gliders[..., MIDDLE] + headings * (_CENTRE_OFFSET_CELLS + gliders[..., AGE, None] / GLIDER_PERIOD)
        speeds = headings / GLIDER_PERIOD - np.divide(self.move, self.period)
        speeds[speeds == 0] = _CREEP_CELLS_PER_GENERATION
        near_sides = np.array([self.zone.x, self.zone.y]) - _GLIDER_RADIUS_CELLS
        far_sides = np.array([self.zone.right - 1, self.zone.bottom - 1]) + _GLIDER_RADIUS_CELLS
        crossings = np.stack([(near_sides - centres) / speeds, (far_sides - centres) / speeds])
        entries = crossings.min(axis=0).max(axis=-1)
        exits = crossings.max(axis=0).min(axis=-1)
        return np.where(entries <= exits, np.floor(entries), _NEVER)


def random_salvos(aim: Aim, size: int, seed: str, progress: Progress, marks: Ints | None = None) -> Iterator[Ints]:
    """Yield batches of gliders that pass near a cell of the target, or one of the `marks`, until few are new.

    They stand as they do just before the first of them meets the zone or another. Mirror images count once.
    """
    random = np.random.PCG64([seed_number(seed), size])
    batch_size = int(np.clip(_MAX_BATCH_CELLS // len(aim.cells), 1, _MAX_BATCH_SALVOS))
    marks = aim.cells if marks is None else marks
    seen: set[int] = set()
    new_share = 1.0
    while new_share >= _MIN_NEW_SHARE:
        new_share = 0.0
        for spread in _SPREADS_CELLS:
            progress.check()
            if len(seen) >= MAX_FLEETS_REMEMBERED:
                seen = set()
            numbers = random.random_raw((batch_size, size, _NUMBERS_PER_GLIDER))
            salvos = _before_contact(aim, _near_marks(aim, marks, numbers, spread))
            salvos = salvos[first_seen(canonical_keys(aim.with_salvos(salvos)).tolist(), seen)]
            new_share += len(salvos) / (batch_size * len(_SPREADS_CELLS))
            yield salvos


def _near_marks(aim: Aim, marks: Ints, numbers: AnyArray, spread: int) -> Ints:
    """Salvos that would, if nothing were in their way, be near one of the marks at a generation of its first period."""
    heading, x, y, age, choice = np.moveaxis((numbers >> np.uint64(1)).astype(np.int64), -1, 0)
    spreads = np.full(numbers.shape[1], spread)
    spreads[0] = _FIRST_SPREAD_CELLS
    generations, mark = np.divmod(choice[:, 0] % (aim.period * len(marks)), len(marks))
    places = marks[mark] + np.outer(generations, aim.move) // aim.period
    middles = places[:, None] + np.dstack([x % (2 * spreads + 1) - spreads, y % (2 * spreads + 1) - spreads])
    salvos = np.dstack([HEADINGS[heading % len(HEADINGS)], middles, age % GLIDER_PERIOD])
    return later(salvos, -generations)


def _before_contact(aim: Aim, salvos: Ints) -> Ints:
    """Those that could have come from afar, moved by whole periods of the target to before anything happens."""
    entries = aim.entries_of(salvos).min(axis=1)
    contacts = contacts_of(salvos, -_MEETING_SPAN_GENERATIONS, aim.period + _MEETING_SPAN_GENERATIONS)
    # Gliders that fly side by side, and touch, do so within any one period.
    are_sound = (np.abs(entries) < _NEVER) & (contacts >= GLIDER_PERIOD - _MEETING_SPAN_GENERATIONS)
    starts = np.minimum(entries, contacts - LEAD_IN_GENERATIONS)[are_sound].astype(np.int64)
    periods = starts // aim.period
    moved = later(salvos[are_sound], periods * aim.period)
    moved[..., MIDDLE] -= np.outer(periods, aim.move)[:, None]
    return moved
