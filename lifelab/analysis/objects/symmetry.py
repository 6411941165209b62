"""Comparing sets of cells whatever their place and orientation, and naming their symmetry."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from lifelab.core import ORIENTATIONS, Ints, Mask, Orientation, Words


def form_of(cells: Ints) -> bytes:
    """Equal for two sets of cells exactly when one is the other moved."""
    moved = cells - cells.min(axis=0)
    return moved[np.lexsort(moved.T)].tobytes()


def canonical_form(phases: Iterable[Ints], orientations: Sequence[Orientation] = ORIENTATIONS) -> bytes:
    """The least `form_of` any of the phases in any of the orientations. The catalogue stores digests of it."""
    return min(form_of(orientation.of_cells(cells)) for cells in phases for orientation in orientations)


def cell_keys(cells: Ints) -> Words:
    """Well-mixed numbers for cells indexed [..., x or y]. Their sum is a key for a set of cells."""
    return _mixed(cells[..., 0], cells[..., 1])


def keys_of_groups(cells: Ints, labels: Ints) -> tuple[Words, Ints]:
    """For each label from 0: a key for its cells that is the same wherever they lie, and their corner."""
    sizes, cells = np.bincount(labels), cells[np.argsort(labels, kind="stable")]
    starts = np.cumsum(sizes) - sizes
    corners = np.minimum.reduceat(cells, starts)
    return np.add.reduceat(cell_keys(cells - np.repeat(corners, sizes, axis=0)), starts), corners


def among(cells: Ints, others: Ints) -> Mask:
    """Which of the cells are also among the others. All lie within 2^31 of the origin."""
    return np.isin(cells @ (1, 1 << 32), others @ (1, 1 << 32))


def _mixed(x: Ints, y: Ints) -> Words:
    keys: Words = (x * 1_000_003 + y + 1).astype(np.uint64)
    for _ in range(2):
        keys *= np.uint64(0xBF58476D1CE4E5B9)
        keys ^= keys >> np.uint64(29)
    return keys


def canonical_keys(sets: Ints) -> Words:
    """A key for each of some sets of equally many cells, which is the same in any place and orientation."""
    across, down = ((values - values.min(axis=0), values.max(axis=0) - values) for values in sets.T.copy())
    images = (pair for x, y in product(across, down) for pair in ((x, y), (y, x)))
    keys: Words = np.min([_mixed(*pair).sum(axis=0) for pair in images], axis=0)
    return keys


def symmetry_of(cells: Ints) -> str:
    """The name that Catagolue gives the symmetry, less the part that says where its centre lies."""
    form = form_of(cells)
    kept = [orientation for orientation in ORIENTATIONS if form_of(orientation.of_cells(cells)) == form]
    mirrors = {orientation.transposes for orientation in kept if orientation.mirrors}
    if not mirrors:
        return f"C{len(kept)}"
    return "D8" if len(kept) == 8 else f"D{len(kept)}_{'x' if True in mirrors else '+'}"


SYMMETRY_WORDS = {
    "C1": "none",
    "C2": "half turn",
    "C4": "quarter turn",
    "D2_+": "one mirror",
    "D2_x": "one diagonal mirror",
    "D4_+": "two mirrors",
    "D4_x": "two diagonal mirrors",
    "D8": "that of a square",
}
