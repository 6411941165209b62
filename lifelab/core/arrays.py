"""Array types, and grouping of equal rows, which NumPy's own `unique(axis=0)` does slowly."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Indices = NDArray[np.int32]
Words = NDArray[np.uint64]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
AnyArray = NDArray[Any]

# The steps from a cell to itself and to its neighbours, in reading order.
NEIGHBOURHOOD: Ints = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])


def group_pairs(major: AnyArray, minor: AnyArray) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs in sorted order, as two columns, and the place of each input among them."""
    major, minor = major.astype(np.int64, copy=False), minor.astype(np.int64, copy=False)
    if len(major) == 0:
        return major, minor, major
    major_low, minor_low = int(major.min()), int(minor.min())
    width = int(minor.max()) - minor_low + 1
    size = (int(major.max()) - major_low + 1) * width
    if size >= 2**63:
        majors, major_rank = np.unique(major, return_inverse=True)
        minors, minor_rank = np.unique(minor, return_inverse=True)
        first, second, place = group_pairs(major_rank, minor_rank)
        return majors[first], minors[second], place
    keys = (major - major_low) * width + (minor - minor_low)
    if size <= 4 * len(keys) + 256:
        used = np.zeros(size, bool)
        used[keys] = True
        distinct, place = np.flatnonzero(used), (np.cumsum(used) - 1)[keys]
    else:
        distinct, place = np.unique(keys, return_inverse=True)
    first, second = np.divmod(distinct, width)
    return first + major_low, second + minor_low, place


def group_quads(rows: AnyArray) -> tuple[Indices, Ints]:
    """The distinct rows of an (n, 4) array in sorted order, and the place of each input among them."""
    a, b, upper = group_pairs(rows[:, 0], rows[:, 1])
    c, d, lower = group_pairs(rows[:, 2], rows[:, 3])
    upper, lower, place = group_pairs(upper, lower)
    return np.stack([a[upper], b[upper], c[lower], d[lower]], axis=1).astype(np.int32), place


def sorted_distinct(numbers: Ints) -> Ints:
    """What `np.unique` gives, several times as quickly."""
    ordered = np.sort(numbers)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_first]


def ramps(lengths: Ints) -> Ints:
    """0, 1, .., n-1 for each n of `lengths`, end to end."""
    starts = np.cumsum(lengths) - lengths
    return np.arange(int(lengths.sum()), dtype=np.int64) - np.repeat(starts, lengths)


def row_bands(image: AnyArray) -> Iterator[slice]:
    """The rows of an image, about a megapixel at a time, so that working copies stay small."""
    step = max(1, (1 << 20) // image.shape[1])
    return (slice(top, top + step) for top in range(0, len(image), step))
