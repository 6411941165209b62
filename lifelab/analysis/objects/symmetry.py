"""The eight ways to turn and mirror a square, and which of them a rule or a shape respects."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import AnyArray, Ints


class Orientation(NamedTuple):
    """Swap x and y if `transposes`, then multiply them by the signs."""

    transposes: bool
    x_sign: int
    y_sign: int

    def of_array(self, cells: AnyArray) -> AnyArray:
        return (cells.T if self.transposes else cells)[:: self.y_sign, :: self.x_sign]

    def of_cells(self, cells: Ints) -> Ints:
        return (cells[:, ::-1] if self.transposes else cells) * (self.x_sign, self.y_sign)


ORIENTATIONS = tuple(Orientation(swap, x, y) for swap in (False, True) for x in (1, -1) for y in (1, -1))


@lru_cache(maxsize=64)
def orientations_of(table: bytes) -> tuple[Orientation, ...]:
    """Those under which a pattern still evolves alike: all eight, but for hexagonal and MAP rules."""
    states = np.frombuffer(table, np.uint8).reshape((2,) * 9)
    places = np.arange(9).reshape(3, 3)
    return tuple(way for way in ORIENTATIONS if np.array_equal(states, states.transpose(way.of_array(places).ravel())))


def form_of(cells: Ints) -> bytes:
    """Equal for two sets of cells exactly when one is the other moved."""
    moved = cells - cells.min(axis=0)
    return moved[np.lexsort(moved.T)].tobytes()


def symmetry_of(cells: Ints) -> str:
    """The name that Catagolue gives the symmetry, less the part that says where its centre lies."""
    form = form_of(cells)
    kept = [way for way in ORIENTATIONS if form_of(way.of_cells(cells)) == form]
    mirrors = {way.transposes for way in kept if (way.x_sign == way.y_sign) == way.transposes}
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
