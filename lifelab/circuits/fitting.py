"""Where a part must go to take a signal, and what then comes out. This is geometry alone; `checking` runs the result.

A part that takes a ship can slide along the ship's lane. A slide is counted in periods of the ship: one moves the part
as far as the ship goes in a period, and makes it that much later.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.signals import Point, Signal
from lifelab.analysis.reactions.run import Removal
from lifelab.circuits.lanes import Lane
from lifelab.circuits.parts import Part
from lifelab.circuits.ports import Port
from lifelab.core import ORIENTATIONS, Cell, Ints, Orientation

# A ship that is put on an input has at least this long to fly before it touches the scaffold.
_MIN_APPROACH_GENERATIONS = 8


@dataclass(frozen=True, eq=False)
class Fit:
    """A part that is turned, then moved by (x, y) and delayed, so that one of its ports takes a signal."""

    part: Part
    port_index: int
    orientation: Orientation
    x: int
    y: int
    delay: int

    @cached_property
    def port(self) -> Port:
        """The port in its place: the signal that goes in, and those that come out."""
        return self.part.ports[self.port_index].placed(self.orientation, self.x, self.y, self.delay)

    @property
    def middle(self) -> Point:
        x, y = self.orientation.of_cells(np.array(self.part.middle)).tolist()
        return self.x + x, self.y + y

    @property
    def scaffold(self) -> Cycle:
        """The part's cycle in its place, from generation 0."""
        return self.part.scaffold.placed(self.orientation, self.x, self.y, self.delay)

    def cells(self, generation: int = 0) -> Ints:
        """The part's cells in their place, as they are if no signal comes."""
        own = self.part.scaffold.at(generation - self.delay)
        return self.orientation.of_cells(own) + np.array([self.x, self.y])

    def slid(self, slide: int) -> Fit:
        """Moved down its ship's lane, or up it if the slide is negative. With an active object it cannot slide."""
        signal = self.port.input
        if not slide or not signal.is_ship:
            return self
        dx, dy = signal.move
        return replace(self, x=self.x + slide * dx, y=self.y + slide * dy, delay=self.delay + slide * signal.period)


class SlideRange(NamedTuple):
    """The slides from `least` to `most`, which is infinite on a lane that never ends."""

    least: int
    most: float


class Destination(Enum):
    """What an output is sent to."""

    # The input of a part that is on the board.
    NEXT_PART = auto()
    # A lane that a signal has flown along before.
    LOOP = auto()


class OutputConnection(NamedTuple):
    """An output gets to its destination after a flight of so many generations."""

    destination: Destination
    flight: float


def fits_to_signal(part: Part, signal: Signal, orientations: Sequence[Orientation] = ORIENTATIONS) -> Iterator[Fit]:
    """A fit for each port and orientation in which the part takes the signal. Those to a ship can then be slid."""
    # A ship can be described in two ways, since it is its own mirror image half a period later.
    signal = signal.in_usual_form.normalised
    for index, port in enumerate(part.ports):
        taken = port.input.in_usual_form
        if taken.kind is not signal.kind:
            continue
        for orientation in orientations:
            turned = taken.placed(orientation, 0, 0)
            if turned.move != signal.move:
                continue
            turned = turned.normalised
            if turned.orientation == signal.orientation:
                x, y = signal.x - turned.x, signal.y - turned.y
                yield Fit(part, index, orientation, x, y, delay=signal.birth - turned.birth)


def slide_towards(fit: Fit, point: Point) -> float:
    """The slide, not rounded, that brings the middle of a part that takes a ship nearest to a point."""
    x, y = fit.middle
    dx, dy = fit.port.input.move
    return ((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy)


def slides_within(fit: Fit, lane: Lane) -> SlideRange:
    """The slides at which the ship gets to the part before its flight ends, and after that has begun."""
    contact = fit.port.contact
    least = math.ceil((lane.first + 1 - contact) / lane.ship.period)
    if lane.last is None:
        return SlideRange(least, math.inf)
    return SlideRange(least, (lane.last - contact) // lane.ship.period)


def connections(fit: Fit, inputs: Sequence[Port], used_lanes: Sequence[Lane]) -> dict[int, OutputConnection]:
    """By slide: where an output of a part that takes a ship runs into one of the inputs, or onto a used lane."""
    port = fit.port
    found = {}
    for output in port.outputs:
        for goal in inputs:
            if aim := _aim(port.input, output, goal.input, goal.contact):
                found[aim.slide] = OutputConnection(Destination.NEXT_PART, aim.flight)
        for lane in used_lanes:
            if lane.last is None:
                continue
            aim = _aim(port.input, output, lane.ship, lane.last)
            # It is a loop only if that lane comes before this part on the signal's path.
            if aim and lane.last <= port.contact + aim.slide * port.input.period:
                found[aim.slide] = OutputConnection(Destination.LOOP, aim.flight)
    return found


class _Aim(NamedTuple):
    slide: int
    flight: float


def _aim(incoming: Signal, output: Removal, goal: Signal, goal_time: int) -> _Aim | None:
    """The slide along the incoming ship's lane, if any, that puts the output behind the goal on the goal's lane.

    With it comes the time that the output takes to get to where the goal is at `goal_time`.
    """
    signal = output.signal
    dx, dy = incoming.move
    output_dx, output_dy = signal.move
    offset_per_slide = dx * output_dy - dy * output_dx
    if not offset_per_slide or goal.move != signal.move or goal.kind.name != signal.kind.name:
        return None
    # Offsets of lanes are rounded to three places, so their last is not to be trusted.
    slide = round((goal.lane.offset - signal.lane.offset) / offset_per_slide, 2)
    if not slide.is_integer():
        return None
    x, y = signal.middle(output.since)
    goal_x, goal_y = goal.middle(goal_time)
    ahead = (goal_x - x - slide * dx) * output_dx + (goal_y - y - slide * dy) * output_dy
    if ahead <= 0:
        return None
    return _Aim(int(slide), ahead * signal.period / (output_dx**2 + output_dy**2))


def port_starting_near(port: Port, cell: Cell) -> Port | None:
    """The port, retimed so that its input can be put on the board now, and as near to a cell as may be.

    A ship can start anywhere up its lane, in steps of the scaffold's period. An active object has one place, and
    gives None if the scaffold is now in the wrong phase for it.
    """
    signal = port.input
    if not signal.is_ship:
        return None if signal.birth % port.period else port.delayed(-signal.birth)
    nearest = round(-signal.time_of_passing(cell) / port.period)
    earliest = -((port.contact - _MIN_APPROACH_GENERATIONS) // port.period)
    return port.delayed(port.period * max(nearest, earliest))
