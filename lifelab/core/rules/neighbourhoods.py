"""The neighbourhoods of Larger than Life, by the code after the N of a rule."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.core.arrays import AnyArray, Indices
from lifelab.core.cells.orientation import FLIP_X, IDENTITY, ORIENTATIONS, Orientation
from lifelab.core.errors import PatternError

MAX_RANGE = 500


class _Shape(NamedTuple):
    """`weight` is given the cells' dx and dy, and the range."""

    words: str
    weight: Callable[[AnyArray, AnyArray, int], AnyArray]
    max_range: int = MAX_RANGE


def _triangle(dx: AnyArray, dy: AnyArray, radius: int) -> AnyArray:
    """The triangles that are reached in `radius` steps across corners, from one that points down."""
    half_width = np.where(dy < 0, 2 * radius + 1 + dy, 2 * radius - dy)
    return (abs(dy) <= radius) & (abs(dx) <= half_width)


def _gaussian(dx: AnyArray, dy: AnyArray, radius: int) -> AnyArray:
    """The middle cell has its weight whether or not the rule counts it; if it does, it adds one more."""
    return (radius + 1 - abs(dx)) * (radius + 1 - abs(dy)) + ((dx == 0) & (dy == 0))


_SHAPES = {
    "M": _Shape("a square", lambda dx, dy, r: np.maximum(abs(dx), abs(dy)) <= r),
    "N": _Shape("a diamond", lambda dx, dy, r: abs(dx) + abs(dy) <= r),
    "C": _Shape("a disc", lambda dx, dy, r: dx * dx + dy * dy <= r * r + r),
    "2": _Shape("a Euclidean disc", lambda dx, dy, r: dx * dx + dy * dy <= r * r),
    "B": _Shape("a checkerboard", lambda dx, dy, _: ((dx + dy) % 2 == 1) | ((dx == 0) & (dy == 0))),
    "D": _Shape("an aligned checkerboard", lambda dx, dy, _: (dx + dy) % 2 == 0),
    "+": _Shape("a cross", lambda dx, dy, _: (dx == 0) | (dy == 0)),
    "X": _Shape("a saltire", lambda dx, dy, _: abs(dx) == abs(dy)),
    "*": _Shape("a star", lambda dx, dy, _: (dx == 0) | (dy == 0) | (abs(dx) == abs(dy))),
    "#": _Shape("a hash", lambda dx, dy, _: (abs(dx) == 1) | (abs(dy) == 1) | ((dx == 0) & (dy == 0))),
    "H": _Shape("a hexagon", lambda dx, dy, r: abs(dx - dy) <= r),
    "A": _Shape("an asterisk", lambda dx, dy, _: (dx == 0) | (dy == 0) | (dx == dy)),
    "3": _Shape("a tripod", lambda dx, dy, _: (np.maximum(dx, dy) == 0) & (dx * dy == 0) | (dx == dy) & (dx > 0)),
    "L": _Shape("a triangular neighbourhood", _triangle, MAX_RANGE // 2),
    "G": _Shape("a Gaussian neighbourhood", _gaussian, 50),
}
# A final H only asks a viewer for hexagons; L makes the grid triangular.
_CUSTOM = re.compile("@(?P<digits>[0-9A-F]*)[HL]?")
_WEIGHTED = re.compile("W(?P<digits>[0-9A-F]*)(?:,(?P<states>[0-9A-F]+))?[HL]?")


@dataclass(frozen=True)
class Neighbourhood:
    """`code` is what follows the N, in capitals."""

    radius: int
    code: str

    @classmethod
    def parse(cls, radius: int, code: str, state_count: int) -> Neighbourhood:
        most = _SHAPES[code].max_range if code in _SHAPES else MAX_RANGE
        if not 1 <= radius <= most:
            raise PatternError(f"the range is from 1 to {most}")
        area = (2 * radius + 1) ** 2
        if custom := _CUSTOM.fullmatch(code):
            if len(custom["digits"]) != area // 4:
                raise PatternError(f"at range {radius}, N@ takes {area // 4:,} hexadecimal digits")
        elif weighted := _WEIGHTED.fullmatch(code):
            if len(weighted["digits"]) not in (area, 2 * area):
                raise PatternError(f"at range {radius}, NW takes {area:,} or {2 * area:,} hexadecimal digits")
            if weighted["states"] and len(weighted["states"]) != state_count:
                raise PatternError(f"the weights of the states are {state_count} hexadecimal digits, one for each")
        elif code not in _SHAPES:
            raise PatternError(f"the neighbourhood is N and then one of {' '.join(_SHAPES)}, or N@ or NW and digits")
        return cls(radius, code)

    @property
    def reach(self) -> int:
        """How far away the furthest neighbours are. Triangles are half as wide as they are high."""
        return 2 * self.radius if self.code == "L" else self.radius

    @property
    def is_triangular(self) -> bool:
        """Whether the weights are upside down for the cells whose x + y, counted from the grid's corner, is odd."""
        return self.code.endswith("L")

    @property
    def is_weighted(self) -> bool:
        """Whether the code gives each cell's weight, and so also says whether the middle cell counts."""
        return self.code.startswith("W")

    @property
    def weights(self) -> Indices:
        """What each cell adds to the count, the middle one too. It is indexed [dy + reach, dx + reach]."""
        return _weights_of(self)

    @property
    def written_state_weights(self) -> tuple[int, ...]:
        """What each state multiplies a cell's weight by; none if only state 1 counts."""
        return tuple(int(digit, 16) for digit in self.code.partition(",")[2].rstrip("HL"))

    @property
    def state_weights(self) -> tuple[int, ...]:
        """The same less that of state 0, so that empty space counts nothing."""
        written = self.written_state_weights
        return tuple(weight - written[0] for weight in written)

    @property
    def empty_count(self) -> int:
        """The count, as the rule writes it, of a cell in empty space."""
        written = self.written_state_weights
        return written[0] * int(self.weights.sum()) if written else 0

    @property
    def largest_count(self) -> int:
        """The most that the rule can write as a count that takes in the middle cell."""
        return int(self.weights.clip(0).sum()) * max(self.written_state_weights, default=1)

    @property
    def orientations(self) -> tuple[Orientation, ...]:
        """Any but a mirror that swaps left and right would turn a triangular grid's cells the wrong way up."""
        candidates = (IDENTITY, FLIP_X) if self.is_triangular else ORIENTATIONS
        return tuple(each for each in candidates if np.array_equal(each.of_array(self.weights), self.weights))

    def describe(self) -> str:
        if self.is_weighted:
            return f"a cell adds up the weights of the cells within range {self.radius}"
        if self.code == "G":
            return f"a cell adds up Gaussian weights of the cells within range {self.radius}"
        shape = _SHAPES[self.code].words if self.code in _SHAPES else "a shape of the rule's own"
        return f"a cell has {self.largest_count - 1:,} neighbours, in {shape} of range {self.radius}"


MOORE = Neighbourhood(1, "M")


@lru_cache(maxsize=8)
def _weights_of(neighbourhood: Neighbourhood) -> Indices:
    code, reach = neighbourhood.code, neighbourhood.reach
    side = 2 * reach + 1
    if custom := _CUSTOM.fullmatch(code):
        bits = [int(bit) for digit in custom["digits"] for bit in f"{int(digit, 16):04b}"]
        weights = np.insert(bits, len(bits) // 2, 1)
    elif weighted := _WEIGHTED.fullmatch(code):
        weights = np.array(_signed_numbers(weighted["digits"], len(weighted["digits"]) // side**2))
    else:
        offsets = np.arange(-reach, reach + 1, dtype=np.int32)
        weights = _SHAPES[code].weight(offsets[None, :], offsets[:, None], neighbourhood.radius)
    return weights.astype(np.int32).reshape(side, side)


def _signed_numbers(digits: str, width: int) -> list[int]:
    """Hexadecimal numbers of that many digits each, whose highest bit is a minus sign."""
    sign = 16**width // 2
    numbers = (int(digits[start : start + width], 16) for start in range(0, len(digits), width))
    return [number if number < sign else sign - number for number in numbers]
