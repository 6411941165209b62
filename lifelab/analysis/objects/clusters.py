"""Grouping cells that lie near each other, however far apart the groups are."""

import numpy as np

from lifelab.core import AnyArray, Ints, Mask

# Cells further apart than this have no neighbour in common, so cannot affect the next generation together.
REACH = 2
# Up to these, plain Python is quicker than NumPy.
FEW_CELLS = 48
_FEW_LINKS = 400
# SciPy labels cells quicker in an array. It is imported for at least this many,
_MIN_CELLS_DRAWN = 5000
# if the array needs no more than this area for each.
_DRAWN_AREA_PER_CELL = 20
# Within a span this short, closing up the gaps would save less than it costs.
_NARROW_SPAN_CELLS = 96
_BEYOND_ALL = np.iinfo(np.int64).max


class Gaps:
    """The widths of empty space, in cells, that are tried in turn to tell which cells belong together.

    Each try runs the groups that it makes, so each job tries only the widths that suit the size of what it seeks.
    """

    # The parts of one oscillator, which may touch in only a few of its phases.
    WITHIN_OBJECTS = (2, 3, 6, 16)
    # The ships at the front of a stream, with their sparks and tagalongs.
    BETWEEN_SHIPS = (8, 24)
    # The machines and flotillas of a large board.
    BETWEEN_PIECES = (6, 24, 96)


def gap_labels(cells: Ints, gap: int) -> Ints:
    """Labels from 0, equal for cells within the gap of each other. It takes up to twice the gap to part them."""
    return cluster_labels(cells // gap, reach=1)


def connected(count: int, first: AnyArray, second: AnyArray) -> Ints:
    """A label for each of `count` things, equal where the pairs link them, in the order of the groups' first members.

    SciPy has this too, but takes longer to import than most commands take to run.
    """
    if count + len(first) <= _FEW_LINKS:
        return _connected_few(count, first.tolist(), second.tolist())
    # Each thing points to the least member that is known of its group. Links within a group are dropped.
    least = np.arange(count)
    while len(first):
        np.minimum.at(least, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(further := least[least], least):
            least = further
        first, second = least[first], least[second]
        is_open = first != second
        first, second = first[is_open], second[is_open]
    return (np.cumsum(least == np.arange(count)) - 1)[least]


def _connected_few(count: int, first: list[int], second: list[int]) -> Ints:
    """The same as `connected`."""
    groups = [[each] for each in range(count)]
    for one, other in zip(first, second, strict=True):
        if groups[one] is not groups[other]:
            small, large = sorted((groups[one], groups[other]), key=len)
            large += small
            for member in small:
                groups[member] = large
    labels: dict[int, int] = {}
    return np.array([labels.setdefault(group[0], len(labels)) for group in groups], np.int64)


def _labels_of_few(cells: Ints, reach: int) -> Ints:
    """The labels follow the order of the cells."""
    first, second = np.nonzero(np.abs(cells[:, None] - cells).max(axis=2) <= reach)
    return _connected_few(len(cells), first[first < second].tolist(), second[first < second].tolist())


def _squeezed(positions: Ints) -> Ints:
    """The positions from 0, with every long gap closed up to just out of reach if they are far apart."""
    least = int(positions.min())
    if int(positions.max()) - least < _NARROW_SPAN_CELLS:
        return positions - least
    values, place = np.unique(positions, return_inverse=True)
    steps = np.minimum(np.diff(values, prepend=values[0]), REACH + 1)
    return np.cumsum(steps)[place]


def cluster_labels(cells: Ints, corners: bool = True, reach: int = REACH) -> Ints:
    """Labels from 0, equal for cells within a reach of 1 or 2; without `corners`, two steps diagonally is too far."""
    if corners and len(cells) <= FEW_CELLS:
        order = np.lexsort(cells.T)
        return _labels_of_few(cells[order], reach)[np.argsort(order)]
    x = _squeezed(cells[:, 0])
    y = _squeezed(cells[:, 1])
    width = int(x.max()) + REACH + 1
    height = int(y.max()) + REACH
    if corners and len(cells) >= _MIN_CELLS_DRAWN and width * height < _DRAWN_AREA_PER_CELL * len(cells):
        return _labels_by_drawing(x, y, width, height, reach)
    return _labels_by_runs(y * width + x, width, reach, corners)


def _labels_by_drawing(x: Ints, y: Ints, width: int, height: int, reach: int) -> Ints:
    """Cells are within reach exactly when squares of that side, drawn at them, touch."""
    from scipy import ndimage

    drawn = np.zeros((height, width), bool)
    for dy in range(reach):
        for dx in range(reach):
            drawn[y + dy, x + dx] = True
    labels, _ = ndimage.label(drawn, np.ones((3, 3)))
    return labels[y, x].astype(np.int64) - 1


def _labels_by_runs(numbers: Ints, width: int, reach: int, corners: bool) -> Ints:
    """For cells that are numbered row by row. Those of one row that are within reach form a run.

    Runs cannot touch crosswise, so it is enough to link each to the first that it touches in each row nearby.
    """
    order = np.argsort(numbers, kind="stable")
    numbers = numbers[order]
    is_break = np.ones(len(numbers) + 1, bool)
    is_break[1:-1] = numbers[1:] - numbers[:-1] > reach
    is_start, is_end = is_break[:-1], is_break[1:]
    starts, ends = numbers[is_start], numbers[is_end]
    down = np.array([[dy] for dy in range(-reach, reach + 1) if dy])
    sideways = reach if corners else np.where(abs(down) == REACH, 1, reach)
    # The first run that ends late enough is touched if it also starts soon enough.
    found = np.searchsorted(ends, starts + (down * width - sideways))
    is_linked = np.append(starts, _BEYOND_ALL)[found] <= ends + (down * width + sideways)
    _, linked_runs = np.nonzero(is_linked)
    labels = np.empty(len(numbers), np.int64)
    labels[order] = connected(len(starts), linked_runs, found[is_linked])[np.cumsum(is_start) - 1]
    return labels


def clusters_with(cells: Ints, is_chosen: Mask, reach: int = REACH) -> Ints:
    """The cells of every cluster that has a chosen cell."""
    labels = cluster_labels(cells, reach=reach)
    return cells[np.isin(labels, labels[is_chosen])]


def members(labels: Ints, values: Ints | None = None) -> list[Ints]:
    """The values, or without them the indices, that have each label, label by label."""
    order = np.argsort(labels, kind="stable")
    listed = order if values is None else values[order]
    ends = np.cumsum(np.bincount(labels)).tolist()
    return [listed[start:end] for start, end in zip([0, *ends], ends, strict=False) if end > start]
