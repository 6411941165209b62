"""Comparing sets of cells whatever their place and orientation, and naming their symmetry."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product

import numpy as np

from lifelab.core import ORIENTATIONS, Ints, Mask, Orientation, Words

# A cell of a form is two 64-bit integers.
_FORM_BYTES_PER_CELL = 16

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


def form_of(cells: Ints) -> bytes:
    """Equal for two sets of cells exactly when one is the other moved."""
    moved = cells - cells.min(axis=0)
    return moved[np.lexsort(moved.T)].tobytes()


def cells_of_form(form: bytes) -> Ints:
    """The cells that have that form, with their corner at (0, 0) and in reading order."""
    return np.frombuffer(form, np.int64).reshape(-1, 2)


def forms_of_groups(cells: Ints, labels: Ints) -> tuple[list[bytes], Ints]:
    """For each label from 0, the `form_of` its cells and their corner. It is quicker than a call for each."""
    if not _are_in_reading_order(cells):
        order = np.lexsort(cells.T)
        cells = cells[order]
        labels = labels[order]
    cells = cells[np.argsort(labels, kind="stable")]
    sizes = np.bincount(labels)
    ends = np.cumsum(sizes)
    corners = np.minimum.reduceat(cells, ends - sizes)
    data = (cells - np.repeat(corners, sizes, axis=0)).tobytes()
    limits = [0, *(ends * _FORM_BYTES_PER_CELL).tolist()]
    return [data[start:end] for start, end in pairwise(limits)], corners


def _are_in_reading_order(cells: Ints) -> bool:
    dx, dy = (cells[1:] - cells[:-1]).T
    return bool(((dy > 0) | ((dy == 0) & (dx >= 0))).all())


def canonical_form(phases: Iterable[Ints], orientations: Sequence[Orientation] = ORIENTATIONS) -> bytes:
    """The least `form_of` any of the phases in any of the orientations. The catalogue stores digests of it."""
    return min(form_of(orientation.of_cells(cells)) for cells in phases for orientation in orientations)


def among(cells: Ints, others: Ints) -> Mask:
    """Which of the cells are also among the others. All lie within 2^31 of the origin."""
    return np.isin(cells @ (1, 1 << 32), others @ (1, 1 << 32))


def canonical_keys(sets: Ints) -> Words:
    """A hash for each of some sets of equally many cells, which is the same in any place and orientation.

    The sets are indexed [set, cell, x or y].
    """
    xs, ys = sets.T.copy()
    across = xs - xs.min(axis=0), xs.max(axis=0) - xs
    down = ys - ys.min(axis=0), ys.max(axis=0) - ys
    sums = []
    for x, y in product(across, down):
        sums.append(_cell_hashes(x, y).sum(axis=0))
        sums.append(_cell_hashes(y, x).sum(axis=0))
    return np.min(sums, axis=0)


def _cell_hashes(x: Ints, y: Ints) -> Words:
    """Numbers that are mixed well enough for their sum to be a hash of a set of cells."""
    hashes: Words = (x * 1_000_003 + y + 1).astype(np.uint64)
    for _ in range(2):
        hashes *= np.uint64(0xBF58476D1CE4E5B9)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def symmetry_of(cells: Ints) -> str:
    """The name that Catagolue gives the symmetry, less the part that says where its centre lies."""
    form = form_of(cells)
    kept = [orientation for orientation in ORIENTATIONS if form_of(orientation.of_cells(cells)) == form]
    mirrors = [orientation for orientation in kept if orientation.mirrors]
    if not mirrors:
        return f"C{len(kept)}"
    if len(kept) == len(ORIENTATIONS):
        return "D8"
    is_diagonal = any(mirror.transposes for mirror in mirrors)
    return f"D{len(kept)}_{'x' if is_diagonal else '+'}"
