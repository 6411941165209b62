"""The figures by which periodic objects are compared."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from lifelab.analysis.objects.clusters import connected
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.symmetry import canonical_form, symmetry_of
from lifelab.core import Ints, Rule, divisors, group_pairs
from lifelab.core.arrays import NEIGHBOURHOOD

# The place of the cell itself in its `NEIGHBOURHOOD`.
_OWN_PLACE = 4
# A dead cell with more live neighbours than this is kept dead by crowding.
_BIRTH_NEIGHBOURS = 3
# By the sign of a move.
_VERTICAL_WORDS = {-1: "north", 0: "", 1: "south"}
_HORIZONTAL_WORDS = {-1: "west", 0: "", 1: "east"}


@dataclass(frozen=True, eq=False)
class Measures:
    """Rotor and stator mean nothing for what moves, and are None there."""

    mod: int
    heat: float
    population_range: tuple[int, int]
    bounding_box: tuple[int, int]
    symmetry: str
    rotor: int | None = None
    stator: int | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    # Rows of x, y and that cell's own period.
    period_map: Ints | None = None
    # Whether the objects of a still life crowd each other's dead cells, all in one group.
    is_pseudo: bool = False


def measure(cycle: Cycle, rule: Rule, last: Ints | None = None) -> Measures:
    """Measure a cycle. `last` is the generation after it, where a wrapped edge makes that differ from the first."""
    period = cycle.period
    phases = [*cycle.phases, cycle.at(period) if last is None else last]
    sizes = [len(phase) for phase in phases]
    cells = np.concatenate(phases)
    times = np.repeat(np.arange(period + 1), sizes)
    # The distinct cells, and for each of `cells` which of those it is.
    y, x, place = group_pairs(cells[:, 1], cells[:, 0])
    # A number for each cell at each time, such that the next number is the same cell a generation later.
    events = place * (period + 2) + times
    survivals = int(np.count_nonzero(np.diff(np.sort(events)) == 1))
    deaths = sum(sizes[:-1]) - survivals
    is_moving = any(cycle.displacement)
    spans = [np.ptp(phase, axis=0) for phase in cycle.phases] if is_moving else [np.ptp(cells, axis=0)]
    width, height = (np.max(spans, axis=0) + 1).tolist()
    measures = Measures(
        mod=_mod(cycle, rule),
        # Over a period, as many cells are born as die.
        heat=2 * deaths / period,
        population_range=(min(sizes), max(sizes)),
        bounding_box=(width, height),
        symmetry=symmetry_of(cycle.phases[0]),
    )
    if is_moving:
        return measures
    cell_periods = _cell_periods(times, place, len(x), period)
    rotor = int((cell_periods > 1).sum())
    return replace(
        measures,
        rotor=rotor,
        stator=len(x) - rotor,
        volatility=rotor / len(x),
        strict_volatility=int((cell_periods == period).sum()) / len(x) if rotor else 0.0,
        period_map=np.stack([x, y, cell_periods], axis=1),
        is_pseudo=period == 1 and _is_crowded_together(cycle.phases[0]),
    )


def _cell_periods(times: Ints, place: Ints, count: int, period: int) -> Ints:
    """The least period of each of `count` cells, given when which of them are alive."""
    alive = np.zeros((period + 1, count), bool)
    alive[times, place] = True
    periods = np.full(count, period)
    for lag in reversed(divisors(period)[:-1]):
        periods[(alive[lag:] == alive[:-lag]).all(axis=0)] = lag
    return periods


def _is_crowded_together(cells: Ints) -> bool:
    """Whether all the cells are linked, by touching or by way of dead cells that they crowd."""
    size = len(NEIGHBOURHOOD)
    around = (cells[:, None] + NEIGHBOURHOOD).reshape(-1, 2)
    *_, place = group_pairs(around[:, 0], around[:, 1])
    is_link = np.bincount(place) > _BIRTH_NEIGHBOURS
    is_link[place[_OWN_PLACE::size]] = True
    used = np.flatnonzero(is_link[place])
    labels = connected(len(cells) + len(is_link), used // size, len(cells) + place[used])[: len(cells)]
    return bool((labels == labels[0]).all())


def possible_mods(period: int) -> list[int]:
    """The shorter times after which a cycle can be its own image. A square has no symmetry of an order but 2 or 4."""
    return [period // order for order in (4, 2) if period % order == 0]


def _mod(cycle: Cycle, rule: Rule) -> int:
    """The generations after which it is first as it was, in any orientation."""
    if lags := possible_mods(cycle.period):
        first = canonical_form([cycle.phases[0]], rule.orientations)
        for lag in lags:
            if canonical_form([cycle.phases[lag]], rule.orientations) == first:
                return lag
    return cycle.period


def fraction_of_light(speed: Fraction) -> str:
    """A speed in cells per generation, such as `c`, `c/4` or `2c/5`."""
    cells = str(speed.numerator) if speed.numerator > 1 else ""
    generations = f"/{speed.denominator}" if speed.denominator > 1 else ""
    return f"{cells}c{generations}"


def speed_of(period: int, displacement: tuple[int, int]) -> str | None:
    """Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`."""
    short, long = sorted(map(abs, displacement))
    if not long:
        return None
    if short not in (0, long):
        return f"({long},{short})c/{period}"
    return f"{fraction_of_light(Fraction(long, period))} {'diagonal' if short else 'orthogonal'}"


def heading_of(displacement: tuple[int, int]) -> str:
    """A point of the compass, with north at the top of the screen."""
    dx, dy = displacement
    vertical = _VERTICAL_WORDS[int(np.sign(dy))]
    horizontal = _HORIZONTAL_WORDS[int(np.sign(dx))]
    if not dx or not dy:
        return vertical or horizontal
    corner = f"{vertical}-{horizontal}"
    if abs(dx) == abs(dy):
        return corner
    return f"{horizontal if abs(dx) > abs(dy) else vertical}-{corner}"
