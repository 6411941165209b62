"""The rules in which a pattern evolves as it does in its own."""

from collections.abc import Iterable

import numpy as np

from lifelab.core import ORIENTATIONS, Ints, Mask, Rule, group_pairs
from lifelab.core.rules.notation import notation_of

_AROUND = np.array([(1 - x, 1 - y) for y in range(3) for x in range(3)])
_WEIGHTS = 256 >> np.arange(9)


def neighbourhoods(cells: Ints) -> tuple[Ints, Ints]:
    """The cells on and beside those, and the index of each in a rule's table."""
    x, y, places = group_pairs(*(cells[:, None] + _AROUND).reshape(-1, 2).T)
    return np.column_stack([x, y]), np.bincount(places, np.tile(_WEIGHTS, len(cells))).astype(np.int64)


def _used(phases: Iterable[Ints]) -> Mask:
    """The neighbourhoods that occur, in any orientation, as a table."""
    used, places = np.arange(512) == 0, np.arange(9).reshape(3, 3)
    for cells in phases:
        used[neighbourhoods(cells)[1]] = True
    return np.any(
        [used.reshape((2,) * 9).transpose(way.of_array(places).ravel()) for way in ORIENTATIONS], axis=0
    ).ravel()


def rule_range(phases: Iterable[Ints], rule: Rule) -> tuple[str, str] | None:
    """None on a bounded grid, and under a rule that is not isotropic or has B0."""
    if rule.grid.is_bounded or rule.has_b0 or len(rule.orientations) < len(ORIENTATIONS):
        return None
    used, table = _used(phases), np.frombuffer(rule.step_table(0), np.uint8).astype(bool)
    return notation_of(table & used), notation_of(table | ~used)


def evolves_alike(cells: Ints, generations: int, rule: Rule, other: Rule) -> bool:
    """Whether the cells do the same under both rules for that long, in any orientation."""
    table, phases = np.frombuffer(rule.step_table(0), np.uint8), []
    for _ in range(generations):
        phases.append(cells)
        near, indices = neighbourhoods(cells)
        cells = near[table[indices] == 1]
    return not other.has_b0 and not (_used(phases) & (table != np.frombuffer(other.step_table(0), np.uint8))).any()
