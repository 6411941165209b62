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
from lifelab.analysis.objects.cycle import Cycle, distinct, longer_side
from lifelab.analysis.objects.shape import shape_of
from lifelab.analysis.objects.symmetry import form_of, forms_of_groups
from lifelab.analysis.objects.trace import USUAL_GROWTH_CELLS, Trace
from lifelab.core import IDENTITY, LIFE, TURNS, Cell, Grid, Ints, Mask, Orientation, Rect, Rule
from lifelab.core.cells.orientation import ORIENTATIONS

# A place between cells.
Point = tuple[float, float]

GLIDER = "Glider"
HERSCHEL = "Herschel"
# Files mark the place of a conduit's output with a Herschel that lacks a cell, and soon dies.
GHOST = "Ghost Herschel"
GLIDER_CODE = "xq4_153"
GLIDER_CELLS = 5
# The glider and the three orthogonal spaceships, with `/` between rows.
_SHIP_PICTURES = (
    "ooo/..o/.o.",
    ".oo../oooo./oo.oo/..oo.",
    ".ooo../ooooo./ooo.oo/...oo.",
    ".oooo../oooooo./oooo.oo/....oo.",
)
_SHIP_PERIOD = 4
GLIDER_GENERATIONS_PER_CELL = 4
# A glider that has left a box by this much can meet nothing in it.
_CLEARANCE_CELLS = 4
# The leading cell of the glider in that picture, whose square of a chessboard gives the glider's colour.
GLIDER_LEADING_CELL = (2, 0)
# The Herschel travels to the right.
_ACTIVE_PICTURES = {
    HERSCHEL: "o../o.o/ooo/..o",
    "B-heptomino": "o.oo/ooo./.o..",
    "R-pentomino": ".oo/oo./.o.",
    "Pi-heptomino": "ooo/o.o/o.o",
    GHOST: "o../o../ooo/..o",
}
# An active object goes by its name for this long.
_NAMED_GENERATIONS = 12
# An early form of an active object turns into it within this many generations. A Herschel's great-grandparent takes 3.
_MAX_LEAD_GENERATIONS = 4
# At this age a Herschel has just sent out its first glider.
_FIRST_GLIDER_AGE = 21
# The work of `find_signals`: in any case, and for each cell.
_WORK_TO_FIND = 250
_WORK_PER_CELL_SEARCHED = 4


@dataclass(frozen=True, eq=False)
class SignalKind:
    """A ship with its cycle, or an active object whose `cycle` merely lists its first generations."""

    name: str
    cycle: Cycle
    apgcode: str | None = None
    # Of an early form of an active object: the generations until it would have its usual form.
    lead: int = 0
    # Of an early form: the kind that it turns into.
    usual: SignalKind | None = None

    @cached_property
    def forms(self) -> dict[bytes, Signal]:
        """For the `form_of` each phase in each orientation, the signal that has it with the corner at (0, 0)."""
        forms: dict[bytes, Signal] = {}
        # Turns come first, so a glider is never described as a mirror image.
        for orientation in dict.fromkeys((*TURNS, *ORIENTATIONS)):
            for age, phase in enumerate(self.cycle.phases):
                cells = orientation.of_cells(phase)
                x, y = cells.min(axis=0).tolist()
                forms.setdefault(form_of(cells), Signal(self, orientation, -x, -y, -age))
        return forms

    def signal_with(self, cells: Ints) -> Signal:
        """The signal of this kind that has those cells at generation 0."""
        x, y = cells.min(axis=0).tolist()
        return self.forms[form_of(cells)].moved(x, y)


class LaneKey(NamedTuple):
    """Equal for ships of one kind that follow each other, whatever their timing."""

    kind_name: str
    move: Cell
    # How far the lane passes to one side of (0, 0), times the length of the move.
    offset: float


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
    def formed(self) -> int:
        """The generation at which an active object has its usual form, from which a conduit's delay is counted."""
        return self.birth + self.kind.lead

    @property
    def in_usual_form(self) -> Signal:
        """The Herschel or the like that an early form turns into; any other signal as it is."""
        return self._replace(kind=self.kind.usual, birth=self.formed) if self.kind.usual else self

    @property
    def move(self) -> Cell:
        """How far it goes in a period."""
        return self.orientation.of_cell(*self.kind.cycle.displacement)

    @property
    def period(self) -> int:
        return self.kind.cycle.period

    @property
    def velocity(self) -> tuple[float, float]:
        dx, dy = self.move
        return dx / self.period, dy / self.period

    @property
    def cycle(self) -> Cycle:
        """A ship's cycle from generation 0, in place."""
        return Cycle(tuple(distinct(self.cells(time)) for time in range(self.period)), self.move)

    def cells(self, generation: int = 0) -> Ints:
        return self.orientation.of_cells(self.kind.cycle.at(generation - self.birth)) + np.array([self.x, self.y])

    def middle(self, generation: float = 0) -> Point:
        """The middle of a ship, as if it glided steadily; of an active object, where it starts."""
        x, y = _middle_of(self.kind, self.orientation)
        vx, vy = self.velocity
        return self.x + x + vx * (generation - self.birth), self.y + y + vy * (generation - self.birth)

    def time_of_passing(self, point: Point) -> float:
        """The generation, perhaps a negative one, at which a ship's middle is nearest to a point."""
        x, y = self.middle()
        vx, vy = self.velocity
        return ((point[0] - x) * vx + (point[1] - y) * vy) / (vx * vx + vy * vy)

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
    def lane(self) -> LaneKey:
        x, y = self.middle(self.birth)
        dx, dy = self.move
        return LaneKey(self.kind.name, (dx, dy), round(x * dy - y * dx, 3))


@lru_cache(maxsize=256)
def _middle_of(kind: SignalKind, orientation: Orientation) -> Point:
    cycle = kind.cycle
    drift = np.array(cycle.displacement) / cycle.period
    phases = cycle.phases if kind.apgcode else cycle.phases[:1]
    middle = np.mean([cells.mean(axis=0) - age * drift for age, cells in enumerate(phases)], axis=0)
    x, y = orientation.of_cells(middle).tolist()
    return x, y


def _trace_of(picture: str, rule: Rule, length: int) -> Trace:
    cells = [(x, y) for y, row in enumerate(picture.split("/")) for x, cell in enumerate(row) if cell == "o"]
    return _trace_of_cells(np.array(cells), rule, length)


def _trace_of_cells(cells: Ints, rule: Rule, length: int) -> Trace:
    shape = shape_of(cells)
    assert shape
    trace = Trace(shape, rule)
    trace.extend(length, USUAL_GROWTH_CELLS, Budget())
    return trace


def ship_kind(cycle: Cycle, apgcode: str, rule: Rule) -> SignalKind:
    return SignalKind(name_of(apgcode, rule) or apgcode, cycle, apgcode)


def common_kinds(rule: Rule) -> tuple[SignalKind, ...]:
    """Those of the four smallest ships that fly under the rule; and in Life, the active objects."""
    return _common_kinds(rule.plain.on(Grid()))


def ship_kinds(rule: Rule) -> tuple[SignalKind, ...]:
    """The ships among the `common_kinds`."""
    return tuple(kind for kind in common_kinds(rule) if kind.apgcode)


def glider_kinds(rule: Rule) -> tuple[SignalKind, ...]:
    """The glider alone, or nothing if it does not fly under the rule."""
    return tuple(kind for kind in common_kinds(rule) if kind.apgcode == GLIDER_CODE)


def active_kinds(rule: Rule) -> tuple[SignalKind, ...]:
    """The Herschel and the other active objects among the `common_kinds`, without the ghost Herschel."""
    return tuple(kind for kind in common_kinds(rule) if not kind.apgcode and kind.name != GHOST)


def glider_of(rule: Rule) -> Signal | None:
    """A glider at (0, 0), if it flies under the rule."""
    return next((Signal(kind, IDENTITY, 0, 0, 0) for kind in glider_kinds(rule)), None)


def generations_to_cross(box: Rect | None) -> int:
    """The time after which, and before which, no glider that is now in a box can meet anything in it."""
    return GLIDER_GENERATIONS_PER_CELL * (longer_side(box) + _CLEARANCE_CELLS)


@cache
def _common_kinds(rule: Rule) -> tuple[SignalKind, ...]:
    if rule.has_b0 or len(rule.orientations) < len(ORIENTATIONS):
        return ()
    kinds = []
    for picture in _SHIP_PICTURES:
        trace = _trace_of(picture, rule, _SHIP_PERIOD)
        if trace.is_periodic and any(trace.cycle.displacement):
            kinds.append(ship_kind(trace.cycle, apgcode_of(trace.cycle, rule), rule))
    if rule.is_life:
        kinds += [_active_kind(name, picture, rule) for name, picture in _ACTIVE_PICTURES.items()]
    return tuple(kinds)


def _active_kind(name: str, picture: str, rule: Rule) -> SignalKind:
    cells, times = _trace_of(picture, rule, _NAMED_GENERATIONS).trail(range(_NAMED_GENERATIONS))
    phases = tuple(cells[times == age] for age in range(times.max() + 1))
    return SignalKind(name, Cycle(phases, (0, 0)))


@lru_cache(maxsize=64)
def _forms_of(kinds: tuple[SignalKind, ...]) -> dict[bytes, Signal]:
    """The forms of all the kinds. One that several kinds have belongs to the first."""
    return {form: signal for kind in reversed(kinds) for form, signal in kind.forms.items()}


def find_signals(cells: Ints, kinds: Iterable[SignalKind]) -> tuple[list[Signal], Mask]:
    """The signals that touch no other cell, as of generation 0; and which cells are theirs."""
    known_forms = _forms_of(tuple(kinds))
    signals = []
    is_taken = np.zeros(len(cells), bool)
    for reach in (REACH, 1):
        left = np.flatnonzero(~is_taken)
        if not len(left):
            break
        labels = cluster_labels(cells[left], reach=reach)
        forms, corners = forms_of_groups(cells[left], labels)
        is_signal = np.zeros(len(forms), bool)
        for index, form in enumerate(forms):
            signal = known_forms.get(form)
            # Right beside other cells, an active object's later generations are too easily met by chance.
            if signal and (reach == REACH or signal.is_ship or signal.birth == 0):
                signals.append(signal.moved(*corners[index].tolist()))
                is_signal[index] = True
        is_taken[left] = is_signal[labels]
    return signals, is_taken


def finding_work(cell_count: int) -> float:
    """The work of `find_signals` among that many cells."""
    return _WORK_TO_FIND + _WORK_PER_CELL_SEARCHED * cell_count


def early_signal(cells: Ints, rule: Rule) -> Signal | None:
    """The signal of a few cells that, left alone, soon turn into a Herschel or another active object."""
    kinds = active_kinds(rule)
    if not kinds or not shape_of(cells):
        return None
    trace = _trace_of_cells(cells, rule, _MAX_LEAD_GENERATIONS)
    if trace.has_ended:
        return None
    trail, times = trace.trail(range(trace.length + 1))
    phases = [trail[times == age] + cells.min(axis=0) for age in range(trace.length + 1)]
    for lead, phase in enumerate(phases[1:], start=1):
        known = _forms_of(kinds).get(form_of(phase))
        if known and known.birth == 0:
            usual = known.moved(*phase.min(axis=0).tolist())
            early = [usual.orientation.inverse.of_cells(each - np.array([usual.x, usual.y])) for each in phases[:lead]]
            cycle = Cycle((*early, *usual.kind.cycle.phases), (0, 0))
            return usual._replace(kind=SignalKind(usual.kind.name, cycle, lead=lead, usual=usual.kind))
    return None


def herschel_without_first_glider(herschel: Signal) -> tuple[int, Ints]:
    """The generation at which a Herschel that is left alone has sent out its first glider, and its other cells then."""
    cells = herschel.orientation.of_cells(_herschel_without_first_glider()) + np.array([herschel.x, herschel.y])
    return herschel.formed + _FIRST_GLIDER_AGE, cells


@cache
def _herschel_without_first_glider() -> Ints:
    trace = _trace_of(_ACTIVE_PICTURES[HERSCHEL], LIFE, _FIRST_GLIDER_AGE)
    cells, _ = trace.trail(range(_FIRST_GLIDER_AGE, _FIRST_GLIDER_AGE + 1))
    _, is_glider = find_signals(cells, glider_kinds(LIFE))
    assert is_glider.any()
    return cells[~is_glider]


def signal_of(cycle: Cycle, apgcode: str, rule: Rule) -> Signal:
    """The ship that has that cycle from generation 0."""
    common = next((kind for kind in common_kinds(rule) if kind.apgcode == apgcode), None)
    kind = common or ship_kind(cycle, apgcode, rule)
    return kind.signal_with(cycle.phases[0])
