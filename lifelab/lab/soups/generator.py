"""Catagolue's random soups: a seed's SHA-256 digest as a 16×16 square, and its symmetric images."""

from __future__ import annotations

import hashlib
import secrets
import string
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from lifelab.core.arrays import Bytes, Ints
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError, quoted
from lifelab.core.pattern import Pattern
from lifelab.core.rules.rule import LIFE, Rule

_SIDE = 16
_LONGEST_SEED = 200

# Where each cell of the square appears.
SYMMETRIES: dict[str, Callable[[int, int], set[tuple[int, int]]]] = {
    "C1": lambda x, y: {(x, y)},
    "C2_4": lambda x, y: {(x, y), (-1 - x, -1 - y)},
    "C4_4": lambda x, y: {(x, y), (-1 - y, x), (-1 - x, -1 - y), (y, -1 - x)},
    "D2_+2": lambda x, y: {(x, y), (x, -1 - y)},
    "D4_+4": lambda x, y: {(x, y), (-1 - x, y), (x, -1 - y), (-1 - x, -1 - y)},
    "D8_1": lambda x, y: {(i * a, j * b) for a, b in ((x, y), (y, x)) for i in (1, -1) for j in (1, -1) if x >= y},
}


def fresh_seed() -> str:
    return "k_" + "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(12))


@cache
def layout_of(symmetry: str) -> Ints:
    """Rows of x, y and the bit of the digest that says whether that cell lives."""
    images = SYMMETRIES[symmetry]
    return np.array([(*cell, _SIDE * y + x) for y in range(_SIDE) for x in range(_SIDE) for cell in images(x, y)])


@dataclass(frozen=True)
class Soups:
    """An endless, numbered series of soups."""

    seed: str
    symmetry: str = "C1"
    rule: Rule = LIFE

    def __post_init__(self) -> None:
        if self.symmetry not in SYMMETRIES:
            raise PatternError(f"unknown symmetry {quoted(self.symmetry)}: choose from {', '.join(SYMMETRIES)}")
        if len(self.seed) > _LONGEST_SEED or not self.seed.isprintable():
            raise PatternError(f"a seed is up to {_LONGEST_SEED} printable characters, unlike {quoted(self.seed)}")
        if self.rule.species:
            raise PatternError("a census takes no account of colours; search B3/S23 instead")
        if self.rule.grid.is_bounded:
            raise PatternError(f"soups are run on the unbounded plane, not on {self.rule.grid.describe()}")

    @property
    def is_standard(self) -> bool:
        """Whether Catagolue's table of frequencies is of soups like these."""
        return self.rule.is_life and self.symmetry == "C1"

    def seed_of(self, index: int) -> str:
        return f"{self.seed}{index}"

    def number_of(self, seed: str) -> int:
        return int(seed.removeprefix(self.seed))

    def bits(self, indices: range) -> Bytes:
        """A row of 256 zeros and ones for each soup."""
        digests = b"".join([hashlib.sha256(self.seed_of(index).encode()).digest() for index in indices])
        return np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(len(indices), _SIDE * _SIDE)

    def pattern(self, index: int) -> Pattern:
        layout = layout_of(self.symmetry)
        cells = layout[self.bits(range(index, index + 1))[0, layout[:, 2]] != 0, :2]
        note = f"The {self.symmetry} soup of the seed {self.seed_of(index)}."
        return Pattern(QuadTree.from_cells(cells), self.rule, name=f"Soup {self.seed_of(index)}", comments=(note,))
