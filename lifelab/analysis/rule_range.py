"""The rules in which a pattern evolves as it does in its own."""

from collections.abc import Iterable

import numpy as np

from lifelab.core import ORIENTATIONS, Ints, Mask, Rule, group_pairs
from lifelab.core.arrays import NEIGHBOURHOOD
from lifelab.core.rules.notation import notation_of

# In the index of a rule's table, the bit of each cell of the `NEIGHBOURHOOD`.
_BITS = 256 >> np.arange(9)
_NEIGHBOURHOODS = 512


def neighbourhoods(cells: Ints) -> tuple[Ints, Ints]:
    """The cells on and beside those, and the index of each in a rule's table."""
    x, y, places = group_pairs(*(cells[:, None] - NEIGHBOURHOOD).reshape(-1, 2).T)
    return np.column_stack([x, y]), np.bincount(places, np.tile(_BITS, len(cells))).astype(np.int64)


def _table(rule: Rule) -> Mask:
    return np.frombuffer(rule.step_table(0), np.uint8).astype(bool)


def _used(phases: Iterable[Ints]) -> Mask:
    """The neighbourhoods that occur, in any orientation, as a table."""
    used = np.zeros(_NEIGHBOURHOODS, bool)
    # The empty one always does.
    used[0] = True
    for cells in phases:
        _, indices = neighbourhoods(cells)
        used[indices] = True
    # With an axis for each of the nine cells, to turn the neighbourhoods is to reorder the axes.
    by_cell = used.reshape((2,) * 9)
    axes = np.arange(9).reshape(3, 3)
    images = [by_cell.transpose(orientation.of_array(axes).ravel()) for orientation in ORIENTATIONS]
    return np.any(images, axis=0).ravel()


def rule_range(phases: Iterable[Ints], rule: Rule) -> tuple[str, str] | None:
    """The smallest and the largest isotropic rule that step the phases as this one does.

    None on a bounded grid, and under a rule that is not isotropic or has B0.
    """
    if rule.grid.is_bounded or rule.has_b0 or len(rule.orientations) < len(ORIENTATIONS):
        return None
    used = _used(phases)
    table = _table(rule)
    return notation_of(table & used), notation_of(table | ~used)


def evolves_alike(cells: Ints, generations: int, rule: Rule, other: Rule) -> bool:
    """Whether the cells do the same under both rules for that long, in any orientation."""
    if other.has_b0:
        return False
    table = _table(rule)
    phases = []
    for _ in range(generations):
        phases.append(cells)
        near, indices = neighbourhoods(cells)
        cells = near[table[indices]]
    return not (_used(phases) & (table != _table(other))).any()
