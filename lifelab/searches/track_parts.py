"""The parts that routes and loops are built from: the library's, and those of the user's catalogue."""

from weakref import WeakKeyDictionary

import numpy as np

from lifelab.analysis.budget import OutOfBudget
from lifelab.analysis.machines.components import Component
from lifelab.catalogue.machines import catalogued_machines
from lifelab.circuits.tracks.library import library_parts
from lifelab.circuits.tracks.measured import MeasuredPart, measure
from lifelab.core import Ints, Mask, Rule
from lifelab.searches.deadline import Deadline

# A part that takes more work to measure is left out.
_WORK_PER_PART = 10_000_000

_measured = WeakKeyDictionary[Component, MeasuredPart | None]()


def track_parts(rule: Rule, deadline: Deadline) -> list[MeasuredPart]:
    parts = list(library_parts().values()) if rule.is_life else []
    for component in catalogued_machines(rule, deadline.budget()).machines.components:
        if component not in _measured:
            _measured[component] = _measure(component, deadline)
        if part := _measured[component]:
            parts.append(part)
    return parts


def _measure(component: Component, deadline: Deadline) -> MeasuredPart | None:
    try:
        budget = deadline.budget(_WORK_PER_PART)
        return measure(component.name, component.scaffold, component.input, component.rule, budget)
    except OutOfBudget:
        return None


def keeps_up(part: MeasuredPart, gap: Ints | int) -> Mask:
    """Whether the part takes signals that come at that gap, or at each of those gaps."""
    return np.logical_and(part.repeat_time <= gap, gap % part.scaffold.period == 0)
