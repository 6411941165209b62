"""Catagolue's random soups: a seed's SHA-256 digest as a 16×16 square, and its symmetric images."""

import hashlib
import secrets
import string
from dataclasses import dataclass
from functools import cache

import numpy as np

from lifelab.core import (
    BOTH_DIAGONALS,
    BOTH_FLIPS,
    FLIP_DIAGONAL,
    FLIP_Y,
    HALF_TURN,
    IDENTITY,
    LIFE,
    ORIENTATIONS,
    TURNS,
    Bytes,
    Cell,
    Ints,
    Pattern,
    PatternError,
    QuadTree,
    Rule,
    Symmetry,
    quoted,
)

_SIDE = 16
_LONGEST_SEED = 200

# How the square is repeated. A centre at (-1, -1) is the top-left corner of its first cell.
SYMMETRIES = {
    "C1": Symmetry(),
    "C2_1": Symmetry((IDENTITY, HALF_TURN)),
    "C2_2": Symmetry((IDENTITY, HALF_TURN), -1, 0),
    "C2_4": Symmetry((IDENTITY, HALF_TURN), -1, -1),
    "C4_1": Symmetry(TURNS),
    "C4_4": Symmetry(TURNS, -1, -1),
    "D2_+1": Symmetry((IDENTITY, FLIP_Y)),
    "D2_+2": Symmetry((IDENTITY, FLIP_Y), -1, -1),
    "D2_x": Symmetry((IDENTITY, FLIP_DIAGONAL)),
    "D4_+1": Symmetry(BOTH_FLIPS),
    "D4_+2": Symmetry(BOTH_FLIPS, -1, 0),
    "D4_+4": Symmetry(BOTH_FLIPS, -1, -1),
    "D4_x1": Symmetry(BOTH_DIAGONALS),
    "D4_x4": Symmetry(BOTH_DIAGONALS, -1, -1),
    "D8_1": Symmetry(ORIENTATIONS),
    "D8_4": Symmetry(ORIENTATIONS, -1, -1),
}


def fresh_seed() -> str:
    return "k_" + "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(12))


@cache
def layout_of(symmetry: str) -> Ints:
    """Rows of x, y and a bit of the digest. A cell lives if any of its bits is set."""
    group = SYMMETRIES[symmetry]

    def places(x: int, y: int) -> list[Cell]:
        if FLIP_DIAGONAL not in group.moves:
            return [(y, x) if symmetry == "C2_2" else (x, y)]
        # Where the square is its own mirror image, its upper right half decides. The other half may fill the next.
        cells = []
        if x >= y:
            cells.append((x, y))
        if x <= y and group.moves == BOTH_DIAGONALS:
            cells.append((x, group.y - y))
        return cells

    square = ((x, y) for y in range(_SIDE) for x in range(_SIDE))
    return np.array([(*cell, _SIDE * y + x) for x, y in square for cell in group.images(places(x, y))])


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
        if self.rule.plain.states != self.rule.states:
            raise PatternError("a census takes no account of colours; search B3/S23 instead")
        if self.rule.grid.is_bounded:
            raise PatternError(f"soups are run on the unbounded plane, not on {self.rule.grid.describe()}")

    @property
    def is_standard(self) -> bool:
        """Whether Catagolue's table of frequencies is of soups like these."""
        return self.rule.is_life and self.symmetry == "C1"

    def seed_of(self, index: int) -> str:
        return f"{self.seed}{index}"

    def description_of(self, index: int) -> str:
        """How an entry's origin names a soup."""
        return f"{self.seed_of(index)} ({self.symmetry})"

    def bits(self, indices: range) -> Bytes:
        """A row of 256 zeros and ones for each soup."""
        digests = b"".join([hashlib.sha256(self.seed_of(index).encode()).digest() for index in indices])
        return np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(len(indices), _SIDE * _SIDE)

    def pattern(self, index: int) -> Pattern:
        layout = layout_of(self.symmetry)
        cells = layout[self.bits(range(index, index + 1))[0, layout[:, 2]] != 0, :2]
        note = f"The {self.symmetry} soup of the seed {self.seed_of(index)}."
        return Pattern(QuadTree.from_cells(cells), self.rule, name=f"Soup {self.seed_of(index)}", comments=(note,))
