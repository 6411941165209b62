"""The eight ways to turn and mirror a square, and the symmetries that are made of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from lifelab.core.arrays import AnyArray, Ints
from lifelab.core.geometry import Rect

Cell = tuple[int, int]


class Orientation(NamedTuple):
    """A turn or mirror about the cell (0, 0): swap x and y if `transposes`, then multiply them by the signs."""

    transposes: bool = False
    x_sign: int = 1
    y_sign: int = 1

    def of_cell(self, x: int, y: int) -> Cell:
        return (self.x_sign * y, self.y_sign * x) if self.transposes else (self.x_sign * x, self.y_sign * y)

    def of_cells(self, cells: Ints) -> Ints:
        return (cells[..., ::-1] if self.transposes else cells) * (self.x_sign, self.y_sign)

    def of_array(self, cells: AnyArray) -> AnyArray:
        """A view of an array indexed [..., y, x], turned within its own box."""
        return (cells.swapaxes(-1, -2) if self.transposes else cells)[..., :: self.y_sign, :: self.x_sign]

    def then(self, other: Orientation) -> Orientation:
        """This orientation followed by the other."""
        return Orientation(self.transposes != other.transposes, *other.of_cell(self.x_sign, self.y_sign))

    @property
    def inverse(self) -> Orientation:
        return Orientation(True, self.y_sign, self.x_sign) if self.transposes else self

    @property
    def mirrors(self) -> bool:
        return (self.x_sign == self.y_sign) == self.transposes


ORIENTATIONS = tuple(Orientation(swap, x, y) for swap in (False, True) for x in (1, -1) for y in (1, -1))
IDENTITY = Orientation()
# FLIP_X swaps left and right, and FLIP_Y top and bottom.
FLIP_X = Orientation(x_sign=-1)
FLIP_Y = Orientation(y_sign=-1)
# These mirror in the diagonal through the top-left corner, and in the one through the top-right corner.
FLIP_DIAGONAL = Orientation(transposes=True)
FLIP_OTHER_DIAGONAL = Orientation(transposes=True, x_sign=-1, y_sign=-1)
# Turns are as seen on the screen, where y grows downward.
HALF_TURN = Orientation(x_sign=-1, y_sign=-1)
CLOCKWISE = Orientation(transposes=True, x_sign=-1)
ANTICLOCKWISE = Orientation(transposes=True, y_sign=-1)
TURNS = (IDENTITY, CLOCKWISE, HALF_TURN, ANTICLOCKWISE)
BOTH_FLIPS = (IDENTITY, FLIP_X, FLIP_Y, HALF_TURN)
BOTH_DIAGONALS = (IDENTITY, FLIP_DIAGONAL, FLIP_OTHER_DIAGONAL, HALF_TURN)


class Symmetry(NamedTuple):
    """A group of orientations about the point (x / 2, y / 2), where whole values are the middles of cells."""

    moves: tuple[Orientation, ...] = (IDENTITY,)
    x: int = 0
    y: int = 0

    @classmethod
    def about(cls, moves: tuple[Orientation, ...], area: Rect) -> Symmetry:
        """The symmetry about the middle of an area."""
        x, y = 2 * area.x + area.width - 1, 2 * area.y + area.height - 1
        # A quarter turn about the middle of an edge would land between cells.
        if any(move.transposes for move in moves):
            y -= (x + y) % 2
        return cls(moves, x, y)

    def images(self, cells: Iterable[Cell]) -> set[Cell]:
        """The cells together with all their mirror images."""
        moved = (move.of_cell(2 * x - self.x, 2 * y - self.y) for x, y in cells for move in self.moves)
        return {((self.x + dx) // 2, (self.y + dy) // 2) for dx, dy in moved}
