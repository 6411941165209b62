"""What searches ask of a pattern beyond its verdict: its smallest phase, its box, and the objects in it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.analysis.classify.classification import PERIODIC, Classification
from lifelab.core import Pattern, Progress

if TYPE_CHECKING:
    from lifelab.analysis.objects.measures import Measures

_LONGEST_TRACE, _MOST_CELLS_SURVEYED, _WIDEST_SURVEYED = 4096, 200_000, 2**30
# A short look sees a catalyst between its uses, and a longer one sees oscillators beside something active.
_SHORT_HORIZON, _LONG_HORIZON = 4, 30
_SHORT_PERIOD = re.compile(rf"xs|x[pq][1-{_SHORT_HORIZON}]_")
_SECONDS = 0.5


class Features(NamedTuple):
    """`objects` are apgcodes, and the names of what has none."""

    cells: int
    width: int
    height: int
    objects: tuple[str, ...] = ()


def features_of(
    pattern: Pattern, verdict: Mapping[str, Any], result: Classification | None = None, progress: Progress | None = None
) -> Features:
    """The features of a pattern with a stored verdict. The `result` behind that, if at hand, spares running it."""
    if not pattern.rule.is_life_like:
        cells, _, *box = (
            result.phase_sizes if result and result.phases else (pattern.population, *(pattern.bounds or (0,) * 4)[1:])
        )
        return Features(cells, box[0], box[1])
    pattern, budget, measures = pattern.plain, Budget(_SECONDS, progress), result.measures if result else None
    if not result and verdict["kind"] in PERIODIC[1:]:
        measures = measures_of(pattern, verdict["period"] or 0, budget)
    objects = _objects_in(pattern, verdict, budget)
    if measures:
        return Features(measures.population_range[0], *measures.bounding_box, objects)
    return Features(pattern.population, *((result and result.box) or pattern.bounds or (0, 0, 0, 0))[2:], objects)


def measures_of(pattern: Pattern, period: int, budget: Budget) -> "Measures | None":
    """The measures of a pattern that is known to repeat, unless it is too large or slow to trace."""
    from lifelab.analysis.objects.measures import measure
    from lifelab.analysis.objects.trace import Trace

    with suppress(OutOfTime):
        is_traceable = period <= _LONGEST_TRACE and not pattern.rule.grid.is_bounded
        if is_traceable and (trace := Trace.of(pattern, period, budget)) and trace.repeat == 0:
            return measure(trace.cycle, pattern.rule)
    return None


def _objects_in(pattern: Pattern, verdict: Mapping[str, Any], budget: Budget) -> tuple[str, ...]:
    from lifelab.analysis.reactions.components import may_form_component, named_objects

    is_steady = verdict["kind"] in PERIODIC or verdict.get("lifespan") == 0
    census = (verdict.get("census") or {}) if is_steady else {}
    found = {*census, verdict["apgcode"], None if is_steady else verdict.get("name")}
    # A survey could add nothing to the census of objects that repeat within its horizon, unless they form a component.
    is_whole = census and (
        (verdict["kind"] == "spaceship" and sum(census.values()) == 1)
        or (all(map(_SHORT_PERIOD.match, census)) and not may_form_component(census))
    )
    is_small = (
        pattern.population <= _MOST_CELLS_SURVEYED and max(pattern.bounds[2:]) < _WIDEST_SURVEYED
        if pattern.bounds
        else False
    )
    with suppress(OutOfTime):
        for horizon in (_SHORT_HORIZON, _LONG_HORIZON)[: 1 if census else 2] if is_small and not is_whole else ():
            things = named_objects(pattern, None, budget, horizon)
            found |= {each.apgcode or each.name for thing in things for each in (thing, *thing.parts)}
            if len(things) == 1:
                break
    return tuple(sorted(filter(None, found)))
