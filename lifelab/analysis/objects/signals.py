"""Signals, which are ships and the common active objects, and finding them among other cells."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.clusters import REACH, cluster_labels
from lifelab.analysis.objects.cycle import Cycle, distinct
from lifelab.analysis.objects.shape import shape_of
from lifelab.analysis.objects.symmetry import cell_keys, keys_of_groups
from lifelab.analysis.objects.trace import Trace
from lifelab.core import TURNS, Cell, Grid, Ints, Mask, Orientation, Rule
from lifelab.core.cells.orientation import ORIENTATIONS

GLIDER, HERSCHEL, GHOST = "Glider", "Herschel", "Ghost Herschel"
GLIDER_CODE = "xq4_153"
# The glider's leading cell, whose square of a chessboard gives its colour, is the last of its first row.
_SHIPS = ("ooo/..o/.o.", ".oo../oooo./oo.oo/..oo.", ".ooo../ooooo./ooo.oo/...oo.", ".oooo../oooooo./oooo.oo/....oo.")
# The Herschel travels to the right. Files mark the place of a conduit's output with its ghost, which soon dies.
_ACTIVE = {
    HERSCHEL: "o../o.o/ooo/..o",
    "B-heptomino": "o.oo/ooo./.o..",
    "R-pentomino": ".oo/oo./.o.",
    "Pi-heptomino": "ooo/o.o/o.o",
    GHOST: "o../o../ooo/..o",
}
# An active object goes by its name for this many generations.
_AGES = 12


@dataclass(frozen=True, eq=False)
class SignalKind:
    """A ship with its cycle, or an active object whose `cycle` merely lists its first generations."""

    name: str
    cycle: Cycle
    apgcode: str | None = None

    @cached_property
    def forms(self) -> dict[int, tuple[Signal, int]]:
        """By the key of its cells: the signal that has them at the corner (0, 0), and how many they are."""
        forms: dict[int, tuple[Signal, int]] = {}
        # Turns come first, so a glider is never described as a mirror image.
        for orientation in dict.fromkeys((*TURNS, *ORIENTATIONS)):
            for age, phase in enumerate(self.cycle.phases):
                cells = orientation.of_cells(phase)
                x, y = cells.min(axis=0).tolist()
                forms.setdefault(
                    int(cell_keys(cells - (x, y)).sum()), (Signal(self, orientation, -x, -y, -age), len(cells))
                )
        return forms

    def signal_with(self, cells: Ints) -> Signal:
        """The signal of this kind that has those cells at generation 0."""
        x, y = cells.min(axis=0).tolist()
        return self.forms[int(cell_keys(cells - (x, y)).sum())][0].moved(x, y)


class Signal(NamedTuple):
    """A kind, turned and then moved by (x, y), that is in its first phase at the generation `birth`."""

    kind: SignalKind
    orientation: Orientation
    x: int
    y: int
    birth: int

    @property
    def is_ship(self) -> bool:
        return self.kind.apgcode is not None

    @property
    def move(self) -> Cell:
        """How far it goes in a period."""
        return self.orientation.of_cell(*self.kind.cycle.displacement)

    @property
    def period(self) -> int:
        return self.kind.cycle.period

    @property
    def velocity(self) -> tuple[float, float]:
        return self.move[0] / self.period, self.move[1] / self.period

    @property
    def cycle(self) -> Cycle:
        """A ship's cycle from generation 0, in place."""
        return Cycle(tuple(distinct(self.cells(time)) for time in range(self.period)), self.move)

    def cells(self, generation: int = 0) -> Ints:
        return self.orientation.of_cells(self.kind.cycle.at(generation - self.birth)) + np.array([self.x, self.y])

    def middle(self, generation: float = 0) -> tuple[float, float]:
        """The middle of a ship, as if it glided steadily; of an active object, where it starts."""
        (x, y), (vx, vy) = _middle_of(self.kind, self.orientation), self.velocity
        return self.x + x + vx * (generation - self.birth), self.y + y + vy * (generation - self.birth)

    def placed(self, orientation: Orientation, dx: int, dy: int, delay: int = 0) -> Signal:
        """Turned about (0, 0), then moved, and that many generations later."""
        x, y = orientation.of_cell(self.x, self.y)
        return Signal(self.kind, self.orientation.then(orientation), x + dx, y + dy, self.birth + delay)

    def moved(self, dx: int, dy: int, delay: int = 0) -> Signal:
        return Signal(self.kind, self.orientation, self.x + dx, self.y + dy, self.birth + delay)

    @property
    def normalised(self) -> Signal:
        """The same signal as `find_signals` would describe it: a ship may also be its own mirror image, later."""
        return self.kind.signal_with(self.cells(self.birth)).moved(0, 0, self.birth)

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for two descriptions of one signal."""
        start = 0 if self.is_ship else self.birth
        return self.kind.name, start, frozenset(map(tuple, self.cells(start).tolist()))

    @property
    def lane(self) -> tuple[str, int, int, float]:
        """Equal for ships of one kind that follow each other, whatever their timing."""
        (x, y), (dx, dy) = self.middle(self.birth), self.move
        return self.kind.name, dx, dy, round(x * dy - y * dx, 3)


@lru_cache(maxsize=256)
def _middle_of(kind: SignalKind, orientation: Orientation) -> tuple[float, float]:
    cycle = kind.cycle
    drift = np.array(cycle.displacement) / cycle.period
    phases = cycle.phases if kind.apgcode else cycle.phases[:1]
    middle = np.mean([cells.mean(axis=0) - age * drift for age, cells in enumerate(phases)], axis=0)
    x, y = orientation.of_cells(middle).tolist()
    return x, y


def _trace_of(rows: str, rule: Rule, length: int) -> Trace:
    shape = shape_of(np.argwhere([[cell == "o" for cell in row] for row in rows.split("/")])[:, ::-1])
    assert shape
    trace = Trace(shape, rule)
    trace.extend(length, 64, Budget())
    return trace


def ship_kind(cycle: Cycle, apgcode: str, rule: Rule) -> SignalKind:
    return SignalKind(name_of(apgcode, rule) or apgcode, cycle, apgcode)


def common_kinds(rule: Rule) -> tuple[SignalKind, ...]:
    """Those of the four smallest ships that fly under the rule; and in Life, the active objects."""
    return _common_kinds(rule.plain.on(Grid()))


@cache
def _common_kinds(rule: Rule) -> tuple[SignalKind, ...]:
    if rule.has_b0 or len(rule.orientations) < len(ORIENTATIONS):
        return ()
    cycles = [trace.cycle for rows in _SHIPS if (trace := _trace_of(rows, rule, 4)).repeat == 0]
    kinds = [ship_kind(cycle, apgcode_of(cycle, rule), rule) for cycle in cycles if any(cycle.displacement)]
    for name, rows in _ACTIVE.items() if rule.is_life else ():
        cells, times = _trace_of(rows, rule, _AGES).trail(range(_AGES))
        phases = [phase for age in range(_AGES) if len(phase := cells[times == age])]
        kinds.append(SignalKind(name, Cycle(tuple(phases), (0, 0))))
    return tuple(kinds)


@lru_cache(maxsize=64)
def _forms_of(kinds: tuple[SignalKind, ...]) -> dict[int, tuple[Signal, int]]:
    return {key: form for kind in reversed(kinds) for key, form in kind.forms.items()}


def find_signals(cells: Ints, kinds: Iterable[SignalKind]) -> tuple[list[Signal], Mask]:
    """The signals that touch no other cell, as of generation 0; and which cells are theirs."""
    forms, signals, is_taken = _forms_of(tuple(kinds)), [], np.zeros(len(cells), bool)
    for reach in (REACH, 1):
        if not len(left := np.flatnonzero(~is_taken)):
            break
        labels = cluster_labels(cells[left], reach=reach)
        (keys, corners), sizes = keys_of_groups(cells[left], labels), np.bincount(labels)
        is_signal = np.zeros(len(sizes), bool)
        for index, key in enumerate(keys.tolist()):
            if form := forms.get(key):
                signal, size = form
                # Right beside other cells, an active object's later generations are too easily met by chance.
                if size == sizes[index] and (reach == REACH or signal.is_ship or not signal.birth):
                    signals.append(signal.moved(*corners[index].tolist()))
                    is_signal[index] = True
        is_taken[left] = is_signal[labels]
    return signals, is_taken


def signal_of(cycle: Cycle, apgcode: str, rule: Rule) -> Signal:
    """The ship that has that cycle from generation 0."""
    known = [kind for kind in common_kinds(rule) if kind.apgcode == apgcode]
    return (known[0] if known else ship_kind(cycle, apgcode, rule)).signal_with(cycle.phases[0])
