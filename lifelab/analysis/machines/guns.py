"""Finding guns on a board.

A gun in a large pattern is seldom cell for cell the one that is known. Its blocks may have given way to eaters, its
ships may be eaten at once, and others may fly into it. So a guess is run where it lies, to see if it works as the gun.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import KnownPattern, known_patterns
from lifelab.analysis.machines.anchors import Islands, MachinePlacement
from lifelab.analysis.machines.gun import MIN_SHARE_GUESSED, Gun
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.shape import stepper_for
from lifelab.analysis.objects.signals import find_signals, finding_work, ship_kinds
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.rule_range import evolves_alike
from lifelab.core import LIFE, Grid, Pattern, Rect, Rule
from lifelab.core.progress import give_way
from lifelab.formats.reader import read_text

# The share of a gun's cells that must be alive, in the mean over a period, for it to be that gun.
_MIN_SHARE = 0.65
# A gun is watched for up to so many periods.
_PERIODS_WATCHED = 2
_WORK_PER_GUESS = 60
_WORK_TO_TAKE = 400
# Several threads ask for the library's guns at once, and only one need make them ready.
_LIBRARY_LOCK = Lock()


class FoundGun(NamedTuple):
    """A gun on a board, and the islands that it is made of."""

    gun: Gun
    placement: MachinePlacement
    islands: frozenset[int]
    # The share of the gun's usual cells that it now has.
    share: float

    @property
    def box(self) -> Rect:
        return self.placement.place_box(self.gun.box)


def known_guns() -> list[KnownPattern]:
    return [known for known in known_patterns() if known.kind == "gun"]


def library_gun(known: KnownPattern, rule: Rule) -> Gun | None:
    """None unless it evolves under the rule just as it does in Life."""
    give_way()
    with _LIBRARY_LOCK:
        return _library_gun(known, rule.plain.on(Grid()))


@lru_cache(maxsize=256)
def _library_gun(known: KnownPattern, rule: Rule) -> Gun | None:
    assert known.period
    pattern = stored_pattern(known)
    if not rule.is_life and not evolves_alike(pattern.cells, _PERIODS_WATCHED * known.period, LIFE, rule):
        return None
    return Gun.of(known.name, pattern.with_rule(rule), known.period, Budget())


@cache
def stored_pattern(known: KnownPattern) -> Pattern:
    assert known.path
    return read_text(known.path.read_text("utf-8"))[0].pattern


def library_guns(rule: Rule, max_cells: int) -> list[Gun]:
    """The library's guns that work under a rule, and that a board of so many cells may hold."""
    small = (known for known in known_guns() if _MIN_SHARE * stored_pattern(known).population <= max_cells)
    return [gun for known in small if (gun := library_gun(known, rule))]


def find_guns(board: Islands, generation: int, guns: Iterable[Gun], budget: Budget) -> Iterator[FoundGun]:
    """The guns on a board, the largest kinds first. One may lie within another. Raises OutOfBudget."""
    for gun in sorted(guns, key=lambda gun: -len(gun.phases[0])):
        found: set[Rect] = set()
        for placement in gun.anchors.guesses(board, budget):
            is_in_step = not gun.rule.alternates or (gun.parity + placement.phase - generation) % 2 == 0
            # A symmetric gun is guessed once for each of its symmetries.
            box = placement.place_box(gun.box)
            if is_in_step and box not in found and (each := _Trial(gun, placement, budget).found_on(board)):
                found.add(box)
                yield each


class _Trial:
    """Tries whether a gun is where it has been guessed to be."""

    def __init__(self, gun: Gun, placement: MachinePlacement, budget: Budget) -> None:
        self._gun = gun
        self._placement = placement
        self._budget = budget
        self._bitmaps = gun.bitmaps
        self._arena = gun.bitmaps.arena

    def found_on(self, board: Islands) -> FoundGun | None:
        arena, bitmaps, phase = self._arena, self._bitmaps, self._placement.phase
        self._budget.check()
        self._budget.spend(_WORK_PER_GUESS + arena.conversion_work + arena.step_work)
        window = board.window(self._placement, arena.area.grown(-REACH), self._budget)
        bits = arena.bits_of(window.cells)
        share = self._share(bits, phase)
        if share < MIN_SHARE_GUESSED:
            return None
        if not self._is_untouched(bits, phase) and not self._works_or_would(bits, phase):
            return None
        self._budget.spend(_WORK_TO_TAKE + arena.conversion_work)
        own = arena.cells_of(bits & (bitmaps.phases[phase] | bitmaps.workings))
        islands = frozenset(window.islands[among(window.cells, own)].tolist())
        return FoundGun(self._gun, self._placement, islands, share)

    def _share(self, bits: int, phase: int) -> float:
        """The share of the gun's cells that are alive."""
        own = self._bitmaps.phases[phase % self._gun.period]
        return (bits & own).bit_count() / own.bit_count()

    def _is_untouched(self, bits: int, phase: int) -> bool:
        """Whether it is the gun cell for cell, with nothing but its own ships within its reach."""
        bitmaps = self._bitmaps
        near = self._arena.grown(bitmaps.envelope, REACH)
        return bits & near & ~bitmaps.streams[phase] == bitmaps.phases[phase]

    def _works_or_would(self, bits: int, phase: int) -> bool:
        """Whether it works; or would, but for the ships that fly into it, as they do into an inverter."""
        history = self._history(bits, phase)
        if self._works(history, phase):
            return True
        if len(history) <= self._gun.period:
            return False
        # The ships are taken away at a time when none has yet mingled with the gun.
        time = min(range(self._gun.period), key=lambda time: self._disturbance(history[time], phase + time))
        alone = self._without_ships(history[time], phase + time)
        return alone != history[time] and self._works(self._history(alone, phase + time), phase + time)

    def _history(self, bits: int, phase: int) -> list[int]:
        """The generations from this one on, until they repeat, or until they are no longer like the gun's."""
        gun, arena = self._gun, self._arena
        steps = [stepper_for(gun.rule.step_table(gun.parity + phase + time)) for time in range(2)]
        history = [bits]
        total_share = 0.0
        for time in range(_PERIODS_WATCHED * gun.period):
            self._budget.spend(arena.step_work)
            total_share += self._share(bits, phase + time)
            # This is the least that is missing over a period, however well the rest of it goes.
            if time < gun.period and time + 1 - total_share > (1 - _MIN_SHARE) * gun.period:
                break
            bits = steps[time % 2](bits & self._bitmaps.inside, arena.stride)
            history.append(bits)
            if self._has_repeated(history):
                break
        return history

    def _has_repeated(self, history: list[int]) -> bool:
        """Whether, away from its lanes, the last generation is as it was a period before."""
        period = self._gun.period
        return len(history) > period and not (history[-1] ^ history[-1 - period]) & self._bitmaps.workings

    def _works(self, history: list[int], phase: int) -> bool:
        """Whether the last period was like the gun's, made one of its ships, and ended as it began."""
        if not self._has_repeated(history):
            return False
        period = self._gun.period
        times = range(len(history) - period, len(history))
        if np.mean([self._share(history[time], phase + time) for time in times]) < _MIN_SHARE:
            return False
        newborn = self._bitmaps.newborn
        return any(history[time] & ship == ship for time in times for ship in newborn.get((phase + time) % period, ()))

    def _disturbance(self, bits: int, phase: int) -> int:
        """How many of the cells on and beside the gun's are not as they should be."""
        self._budget.spend(self._arena.step_work)
        own = self._bitmaps.phases[phase % self._gun.period]
        return ((bits & self._arena.grown(own)) ^ own).bit_count()

    def _without_ships(self, bits: int, phase: int) -> int:
        """The board without the ships that are no part of the gun."""
        arena = self._arena
        cells = arena.cells_of(bits & self._bitmaps.inside)
        self._budget.spend(finding_work(len(cells)) + 2 * arena.conversion_work)
        _, is_ship = find_signals(cells, ship_kinds(self._gun.rule))
        return bits & ~(arena.bits_of(cells[is_ship]) & ~self._bitmaps.phases[phase % self._gun.period])
