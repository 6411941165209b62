"""The figures by which periodic objects are compared."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lifelab.analysis.objects.clusters import connected
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.symmetry import canonical_form, symmetry_of
from lifelab.core import Ints, Rule, divisors, group_pairs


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
    cells, times = np.concatenate(phases), np.repeat(np.arange(period + 1), sizes)
    y, x, place = group_pairs(cells[:, 1], cells[:, 0])
    stays = len(cells) - len(np.union1d(place * (period + 2) + times, place * (period + 2) + times + 1)) + len(cells)
    heat = 2 * (sum(sizes[:-1]) - stays) / period
    is_moving = any(cycle.displacement)
    spans = [np.ptp(phase, axis=0) for phase in cycle.phases] if is_moving else [np.ptp(cells, axis=0)]
    width, height = (np.max(spans, axis=0) + 1).tolist()
    common = _mod(cycle, rule), heat, (min(sizes), max(sizes)), (width, height), symmetry_of(cycle.phases[0])
    if is_moving:
        return Measures(*common)
    alive = np.zeros((period + 1, len(x)), bool)
    alive[times, place] = True
    own = np.full(len(x), period)
    for lag in reversed(divisors(period)[:-1]):
        own[(alive[lag:] == alive[:-lag]).all(axis=0)] = lag
    rotor = int((own > 1).sum())
    strict = int((own == period).sum()) / len(x) if rotor else 0.0
    period_map = np.stack([x, y, own], axis=1)
    is_pseudo = period == 1 and _is_crowded_together(cycle.phases[0])
    return Measures(*common, rotor, len(x) - rotor, rotor / len(x), strict, period_map, is_pseudo)


def _is_crowded_together(cells: Ints) -> bool:
    """Whether all the cells are linked, by touching or by way of dead cells with over three neighbours."""
    around = (cells[:, None] + [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]).reshape(-1, 2)
    *_, place = group_pairs(around[:, 0], around[:, 1])
    is_link = np.bincount(place) > 3
    is_link[place[4::9]] = True
    used = np.flatnonzero(is_link[place])
    return not np.ptp(connected(len(cells) + len(is_link), used // 9, len(cells) + place[used])[: len(cells)])


def _mod(cycle: Cycle, rule: Rule) -> int:
    # A square has no symmetry of an order but 2 or 4.
    lags = [cycle.period // order for order in (4, 2) if cycle.period % order == 0]
    forms = [canonical_form([cycle.phases[lag]], rule.orientations) for lag in (0, *lags) if lags]
    return next((lag for lag, form in zip(lags, forms[1:], strict=True) if form == forms[0]), cycle.period)


def speed_of(period: int, displacement: tuple[int, int]) -> str | None:
    """Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`."""
    short, long = sorted(map(abs, displacement))
    if not long:
        return None
    if short not in (0, long):
        return f"({long},{short})c/{period}"
    cells, generations = Fraction(long, period).as_integer_ratio()
    fraction = f"{cells if cells > 1 else ''}c{f'/{generations}' if generations > 1 else ''}"
    return f"{fraction} {'diagonal' if short else 'orthogonal'}"


def heading_of(displacement: tuple[int, int]) -> str:
    """A point of the compass, with north at the top of the screen."""
    dx, dy = displacement
    vertical, horizontal = ("", "south", "north")[np.sign(dy)], ("", "east", "west")[np.sign(dx)]
    corner = "-".join(filter(None, (vertical, horizontal)))
    return (
        corner
        if not dx or not dy or abs(dx) == abs(dy)
        else f"{horizontal if abs(dx) > abs(dy) else vertical}-{corner}"
    )
