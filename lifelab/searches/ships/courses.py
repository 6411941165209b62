"""The directions in which ships are searched for: each that the rule and the grid tell apart."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.core import TURNS, Bytes, Cell, Grid, Orientation, PatternError, Rule, Surface
from lifelab.searches.constraints.drawing import check_rule
from lifelab.searches.ships.options import MAX_SHIP_WIDTH, Speed, parse_speed

_NORTH = (0, -1)
_DIRECTION_NAMES = {_NORTH: "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}
# The empty cells that keep a ship from touching itself across a joined edge.
_SEAM_GAP_CELLS = 2


class Course(NamedTuple):
    """A direction to search, as the turn that takes north to it; and the width that the grid has room for."""

    turn: Orientation
    width: int

    @property
    def direction(self) -> Cell:
        return self.turn.of_cell(*_NORTH)

    def __str__(self) -> str:
        return f"{self.width} going {_DIRECTION_NAMES[self.direction]}"


@dataclass(frozen=True)
class WantedShip:
    rule: Rule
    speed: Speed
    width: int
    symmetry: str
    courses: tuple[Course, ...]


@dataclass(frozen=True)
class ShipRows:
    """One phase of a whole or partial ship, by the number of its course and its rows from the front."""

    course: int
    rows: tuple[int, ...]


def wanted_ship(rule: Rule, speed_text: str, width: int, symmetry: str) -> WantedShip:
    """Raises PatternError if such a ship cannot be searched for."""
    check_rule(rule)
    speed = parse_speed(speed_text)
    if not 1 <= width <= MAX_SHIP_WIDTH:
        raise PatternError(f"the width is from 1 to {MAX_SHIP_WIDTH}, not {width}")
    distinct = courses(rule, width, symmetry)
    if not distinct:
        raise PatternError(f"{rule.grid.describe()} has no room for such a ship")
    return WantedShip(rule, speed, width, symmetry, tuple(distinct))


def courses(rule: Rule, width: int, symmetry: str) -> list[Course]:
    """One of each set of directions that are alike under the rule and on its grid."""
    grid = rule.grid
    symmetries = [each for each in rule.orientations if grid.width == grid.height or not each.transposes]
    found: list[Course] = []
    covered: set[Cell] = set()
    for turn in TURNS:
        side = grid.height if turn.transposes else grid.width
        course = Course(turn, min(width, _widest(side, grid, symmetry)))
        if course.direction not in covered and course.width > 0:
            found.append(course)
            covered.update(each.of_cell(*course.direction) for each in symmetries)
    return found


def _widest(side: int, grid: Grid, symmetry: str) -> int:
    """The greatest width of a search whose ships fit across that side of the grid."""
    if not side:
        return MAX_SHIP_WIDTH
    room = side if grid.surface is Surface.PLANE else side - _SEAM_GAP_CELLS
    return {"none": room, "odd": (room + 1) // 2, "even": room // 2, "gutter": (room - 1) // 2}[symmetry]


def table_facing_north(rule: Rule, course: Course) -> Bytes:
    """The step table under which a ship flies north if, turned to the course, it flies that way under the rule.

    It has an axis for each of the nine cells, in reading order.
    """
    table = np.frombuffer(rule.step_table(0), np.uint8).reshape((2,) * 9)
    axes = np.arange(9).reshape(3, 3)
    return table.transpose(course.turn.inverse.of_array(axes).ravel())
