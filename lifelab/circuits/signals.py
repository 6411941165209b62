"""Where a ship is in relation to cells, to other ships and to time."""

import math

from lifelab.analysis.objects.contact import Trajectory
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.signals import Point, Signal, find_signals, ship_kinds
from lifelab.core import QuadTree, Rule


def distance_from_lane(ship: Signal, point: Point) -> float:
    """How many cells a point lies from the line that a ship flies along."""
    x, y = ship.middle()
    dx, dy = ship.move
    return abs((point[0] - x) * dy - (point[1] - y) * dx) / math.hypot(dx, dy)


def seen_at(ship: Signal, generation: int) -> Signal:
    """A ship that was found on the board of that generation, described from generation 0.

    The description is the same at whichever generation the ship is found, so it can serve as a key.
    """
    periods = (ship.birth + generation) // ship.period
    dx, dy = ship.move
    return ship.moved(-periods * dx, -periods * dy, generation - periods * ship.period)


def trajectory_from(ship: Signal, generation: int) -> Trajectory:
    """A box that holds the ship, in every phase, from that generation on."""
    return Trajectory.of(box_of(ship.cells(generation)).grown(1), ship.velocity)


def without_ships(alive: QuadTree, rule: Rule) -> QuadTree:
    """The cells that belong to none of the common ships."""
    cells = alive.cells()
    _, is_ship = find_signals(cells, ship_kinds(rule))
    return QuadTree.from_cells(cells[~is_ship])
