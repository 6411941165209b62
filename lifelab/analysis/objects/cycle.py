"""One period of something that repeats."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifelab.core import Cell, Ints, Mask, Orientation, Rect, group_pairs
from lifelab.core.arrays import NEIGHBOURHOOD

NO_CELLS: Ints = np.zeros((0, 2), np.int64)


@dataclass(frozen=True, eq=False)
class Cycle:
    """The cells of each generation of a period, as (n, 2) arrays, and how far it has moved after them."""

    phases: tuple[Ints, ...]
    displacement: tuple[int, int]

    @property
    def period(self) -> int:
        return len(self.phases)

    @cached_property
    def velocity(self) -> tuple[int, int, int]:
        """dx, dy and generations, in lowest terms."""
        dx, dy = self.displacement
        common = math.gcd(dx, dy, self.period)
        return dx // common, dy // common, self.period // common

    def at(self, generation: int) -> Ints:
        """The cells of any generation, earlier ones too."""
        periods, phase = divmod(generation, self.period)
        return self.phases[phase] + np.multiply(self.displacement, periods)

    def moved(self, dx: int, dy: int) -> "Cycle":
        return Cycle(tuple(phase + np.array([dx, dy]) for phase in self.phases), self.displacement)

    def delayed(self, generations: int) -> "Cycle":
        """The same thing, with each of its phases that many generations later."""
        return Cycle(tuple(self.at(phase - generations) for phase in range(self.period)), self.displacement)

    def placed(self, orientation: Orientation, dx: int, dy: int, delay: int) -> "Cycle":
        """Turned about (0, 0), then moved, and that many generations later."""
        phases = (orientation.of_cells(phase) + np.array([dx, dy]) for phase in self.delayed(delay).phases)
        return Cycle(tuple(phases), orientation.of_cell(*self.displacement))

    @cached_property
    def envelope(self) -> Ints:
        """Every cell that is ever alive, as seen by one who moves along at its velocity, rounded down."""
        dx, dy = self.displacement
        if not dx and not dy:
            return distinct(np.concatenate(self.phases))
        drifts = [(dx * t // self.period, dy * t // self.period) for t in range(self.period)]
        return distinct(np.concatenate([phase - drift for phase, drift in zip(self.phases, drifts, strict=True)]))

    @cached_property
    def reach(self) -> Rect:
        """The box of all phases; for what moves, of the first."""
        return box_of(self.phases[0] if any(self.displacement) else self.envelope)


def longer_side(box: Rect | None) -> int:
    return max(box.width, box.height) if box else 0


def box_of(cells: Ints) -> Rect:
    left, top = cells.min(axis=0).tolist()
    right, bottom = cells.max(axis=0).tolist()
    return Rect.spanning((left, top), (right, bottom))


def box_moving_along(boxes: Iterable[tuple[int, Rect | None]], move: Cell, period: int) -> Rect | None:
    """The box round the boxes of some generations, as seen by one who makes that move in each period, rounded down."""
    dx, dy = move
    return Rect.around(box.shifted(-(dx * time // period), -(dy * time // period)) for time, box in boxes if box)


def distinct(cells: Ints) -> Ints:
    """The cells without repeats, in reading order."""
    y, x, _ = group_pairs(cells[:, 1], cells[:, 0])
    return np.stack([x, y], axis=1)


def with_neighbours(cells: Ints) -> Ints:
    return distinct((cells[:, None] + NEIGHBOURHOOD).reshape(-1, 2))


def within(cells: Ints, area: Rect) -> Mask:
    x, y = cells.T
    return np.asarray((x >= area.x) & (x < area.right) & (y >= area.y) & (y < area.bottom))


def among_any(cells: Ints, others: Ints) -> Mask:
    """Which of the cells are also among the others, however far apart they lie."""
    both = np.concatenate([cells, others])
    *_, place = group_pairs(both[:, 0], both[:, 1])
    return np.isin(place[: len(cells)], place[len(cells) :])


def kind_of(period: int, displacement: tuple[int, int]) -> str:
    if any(displacement):
        return "spaceship"
    return "still life" if period == 1 else "oscillator"
