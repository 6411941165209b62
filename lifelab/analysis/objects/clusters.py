"""Grouping cells that lie near each other, however far apart the groups are."""

import numpy as np

from lifelab.core import AnyArray, Ints

# Cells further apart than this have no neighbour in common, so cannot affect the next generation together.
REACH = 2
_DENSE_AREA_PER_CELL, _NARROW = 60, 96
# Up to these, plain Python is quicker than a call of SciPy, let alone its import.
FEW_CELLS, _FEW_LINKS = 48, 400


def connected(count: int, first: AnyArray, second: AnyArray) -> Ints:
    """A label for each of `count` things, equal where the pairs link them."""
    if count + len(first) <= _FEW_LINKS:
        return _connected_few(count, first.tolist(), second.tolist())
    from scipy.sparse import csgraph, csr_array

    # SciPy takes its own form of a graph as it is; converting another costs more than most searches.
    order = np.argsort(first, kind="stable")
    starts = np.searchsorted(first[order], np.arange(count + 1)).astype(np.int32)
    links = csr_array((np.ones(len(first)), second[order].astype(np.int32), starts), shape=(count, count))
    labels: Ints = csgraph.connected_components(links, directed=False)[1].astype(np.int64)
    return labels


def _connected_few(count: int, first: list[int], second: list[int]) -> Ints:
    """Numbered as SciPy does, in the order of their first members."""
    groups = [[each] for each in range(count)]
    for one, other in zip(first, second, strict=True):
        if groups[one] is not groups[other]:
            small, large = sorted((groups[one], groups[other]), key=len)
            large += small
            for member in small:
                groups[member] = large
    labels: dict[int, int] = {}
    return np.array([labels.setdefault(group[0], len(labels)) for group in groups], np.int64)


def touching(points: Ints, reach: int = 1) -> Ints:
    """Labels for a few points of any dimension, equal for those within reach. They follow the points' order."""
    first, second = np.nonzero(np.abs(points[:, None] - points).max(axis=2) <= reach)
    return _connected_few(len(points), first[first < second].tolist(), second[first < second].tolist())


def _squeezed(positions: Ints) -> Ints:
    """The positions from 0, with every long gap closed up to just out of reach if they are far apart."""
    if int(positions.max()) - (least := int(positions.min())) < _NARROW:
        return positions - least
    values, place = np.unique(positions, return_inverse=True)
    squeezed: Ints = np.cumsum(np.minimum(np.diff(values, prepend=values[0]), REACH + 1))[place]
    return squeezed


def cluster_labels(cells: Ints, corners: bool = True, reach: int = REACH) -> Ints:
    """Labels from 0, equal for cells within a reach of 1 or 2; without `corners`, two steps diagonally is too far."""
    if corners and len(cells) <= FEW_CELLS:
        order = np.lexsort(cells.T)
        return touching(cells[order], reach)[np.argsort(order)]
    from scipy import ndimage

    x, y = _squeezed(cells[:, 0]), _squeezed(cells[:, 1])
    width, height = int(x.max()) + REACH + 1, int(y.max()) + REACH
    if corners and width * height < _DENSE_AREA_PER_CELL * len(cells) + 10_000:
        # Cells are within reach exactly when squares of that side, drawn at them, touch.
        drawn, far = np.zeros((height, width), bool), reach - 1
        drawn[y, x] = drawn[y + far, x] = drawn[y, x + far] = drawn[y + far, x + far] = True
        labels: Ints = ndimage.label(drawn, np.ones((3, 3)))[0][y, x].astype(np.int64) - 1
        return labels
    keys, place = np.unique(y * width + x, return_inverse=True)
    near = range(-reach, reach + 1)
    steps = [dy * width + dx for dy in near for dx in near if corners or dx * dx + dy * dy <= 5]
    wanted = keys + np.array([step for step in steps if step > 0])[:, None]
    found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    linked = keys[found] == wanted
    return connected(len(keys), np.nonzero(linked)[1], found[linked])[place]


def members(labels: Ints, values: Ints | None = None) -> list[Ints]:
    """The values, or without them the indices, that have each label, label by label."""
    order = np.argsort(labels, kind="stable")
    listed = order if values is None else values[order]
    ends = np.cumsum(np.bincount(labels)).tolist()
    return [listed[start:end] for start, end in zip([0, *ends], ends, strict=False) if end > start]
