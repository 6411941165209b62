"""Choosing, near the pointer, among the places where a part fits a signal or a signal fits an input.

Geometry proposes the places, nearest first, and the engine runs each before it is offered.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.adjusting.closing import period_of_loop
from lifelab.circuits.checking import clashes, works
from lifelab.circuits.circuit import Circuit
from lifelab.circuits.fitting import (
    Destination,
    Fit,
    OutputConnection,
    connections,
    fits_to_signal,
    port_starting_near,
    slide_towards,
    slides_within,
)
from lifelab.circuits.lanes import Lane
from lifelab.circuits.parts import Part
from lifelab.circuits.ports import Port
from lifelab.circuits.signals import distance_from_lane
from lifelab.core import IDENTITY, Cell, Ints, Orientation, Progress, QuadTree
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import AT_ONCE

# How many places up and down a lane are tried when the nearest does not work.
_SLIDES_TRIED = 8
_INPUTS_TRIED = 8
# A large part snaps from further off: the reach is at least this share of its size.
_REACH_PER_SIZE = 0.6
# A place from which an output connects counts as this much nearer, and has a reach of its own beyond that.
_CONNECTION_PULL_CELLS = 14
_CONNECTION_REACH_CELLS = 8
# A place that is mirrored as the part in hand is counts as this much nearer.
_MIRRORING_PULL_CELLS = 3
# The time that a ship needs to be clear of a part that it has yet to enter.
_APPROACH_GENERATIONS = 60
# How many places are run for one position of the pointer. Each takes a few milliseconds, and is then remembered.
_MAX_PLACES_RUN = 64


@dataclass(frozen=True, eq=False)
class Snap:
    """Something in hand, fitted. Its generations count from `generation`, that of the circuit."""

    body: Cycle | Signal
    port: Port
    generation: int
    # How the pattern in hand was turned, and then moved.
    orientation: Orientation = IDENTITY
    move: Cell = (0, 0)
    connection: OutputConnection | None = None
    # That of the loop or gun which the part completes.
    period: int | None = None

    def cells(self, generation: int) -> Ints:
        age = generation - self.generation
        if isinstance(self.body, Cycle):
            return self.body.at(age)
        if self.body.is_ship:
            return self.body.cells(age)
        return self.body.cells(self.body.birth)


class SnapCandidate(NamedTuple):
    """A fit and a slide that have yet to be run. `distance` is from the pointer, in cells, less any pull."""

    distance: float
    # Equal for candidates that differ only in their slide. Of those, only the best that works is offered.
    alternative: Hashable
    fit: Fit
    slide: int = 0
    connection: OutputConnection | None = None


class Snapper:
    """Snaps things to one circuit, whose own ports are `inputs`. For one thread at a time."""

    def __init__(self, circuit: Circuit, inputs: list[Port]) -> None:
        self.circuit = circuit
        self.inputs = inputs
        self._engine = AutoEngine(options=AT_ONCE)
        self._has_worked: dict[Hashable, bool] = {}
        self._periods: dict[Hashable, int | None] = {}

    def candidates(self, part: Part, held: Orientation, cell: Cell, reach: float) -> list[SnapCandidate]:
        """The places for a part near a cell, the best first. `reach` is how far from a lane the cell may be."""
        reach = max(reach, _REACH_PER_SIZE * part.size)
        orientations = self.circuit.pattern.rule.orientations
        candidates: list[SnapCandidate] = []
        for lane in self._lanes_near(cell, reach):
            for fit in fits_to_signal(part, lane.ship, orientations):
                candidates += self._along_lane(fit, lane, cell, reach)
        for signal in self.circuit.active_signals:
            for fit in fits_to_signal(part, signal, orientations):
                distance = min(math.dist(cell, fit.middle), math.dist(cell, signal.middle()))
                if distance <= reach:
                    candidates.append(SnapCandidate(distance, (signal, fit.port_index), fit))

        def rank(candidate: SnapCandidate) -> float:
            if candidate.fit.orientation.mirrors == held.mirrors:
                return candidate.distance - _MIRRORING_PULL_CELLS
            return candidate.distance

        return sorted(candidates, key=rank)

    def snap_part(self, candidates: list[SnapCandidate], progress: Progress) -> Iterator[Snap]:
        """Of each alternative, the first candidate that works."""
        runs_left = _MAX_PLACES_RUN
        settled_alternatives = set()
        offered_places = set()
        for candidate in candidates:
            if candidate.alternative in settled_alternatives:
                continue
            fit = candidate.fit.slid(candidate.slide)
            cells = fit.cells()
            if clashes(cells, self.circuit):
                continue
            place = frozenset(map(tuple, cells.tolist()))
            key = place, fit.port.input.identity
            if not runs_left:
                return
            runs_left -= 1
            if key not in self._has_worked:
                self._has_worked[key] = works(cells, fit.port, self.circuit, progress, self._engine)
            if not self._has_worked[key]:
                continue
            settled_alternatives.add(candidate.alternative)
            if place not in offered_places:
                offered_places.add(place)
                if key not in self._periods:
                    self._periods[key] = self._period_with(fit, candidate.connection, progress)
                generation = self.circuit.pattern.generation
                placement = fit.orientation, (fit.x, fit.y)
                yield Snap(fit.scaffold, fit.port, generation, *placement, candidate.connection, self._periods[key])

    def _period_with(self, fit: Fit, connection: OutputConnection | None, progress: Progress) -> int | None:
        """The period of the loop that a part closes, if it does."""
        leads_on = connection or any(not output.signal.is_ship for output in fit.port.outputs)
        is_on_used_lane = connection and connection.destination is Destination.LOOP
        # Behind a gun, signals keep coming to a part that closes nothing.
        if not leads_on or (self.circuit.is_unfinished and not is_on_used_lane):
            return None
        board = self.circuit.pattern
        flight = round(connection.flight) if connection else 0
        return period_of_loop(
            board.with_cells(board.board | QuadTree.from_cells(fit.cells())), fit.port, flight, progress
        )

    def snap_signal(self, ports: list[Port], cell: Cell, reach: float, progress: Progress) -> Iterator[Snap]:
        """The inputs of those ports near a cell on which a signal works, the nearest first."""
        retimed = [port_starting_near(port, cell) for port in ports]
        near = [port for port in retimed if port and _is_within_reach(port, cell, reach)]
        near.sort(key=lambda port: math.dist(cell, port.input.middle()))
        offered = set()
        for port in near[:_INPUTS_TRIED]:
            identity = port.input.identity
            if identity not in offered and works(port.input.cells(), port, self.circuit, progress, self._engine):
                offered.add(identity)
                yield Snap(port.input, port, self.circuit.pattern.generation)

    def _lanes_near(self, cell: Cell, reach: float) -> Iterator[Lane]:
        """Of each stream within reach, the first ship to pass the cell; or else the one that comes nearest."""

        def rank(lane: Lane) -> tuple[float, float]:
            time = lane.ship.time_of_passing(cell)
            too_early = lane.first + _APPROACH_GENERATIONS - time
            too_late = 0 if lane.last is None else time - lane.last
            return max(too_early, too_late, 0), time

        for stream in self.circuit.streams:
            if distance_from_lane(stream[0].ship, cell) <= reach:
                yield min(stream, key=rank)

    def _along_lane(self, fit: Fit, lane: Lane, cell: Cell, reach: float) -> Iterator[SnapCandidate]:
        """The slides of a fit that are near a cell, and those that connect."""
        ideal = slide_towards(fit, cell)
        least, most = slides_within(fit, lane)
        nearest = int(min(max(round(ideal), least), most))
        connecting = connections(fit, self.inputs, [stream[0] for stream in self.circuit.streams])
        cells_per_slide = math.hypot(*lane.ship.move)
        across = distance_from_lane(lane.ship, cell)
        alternative = lane.ship.lane, fit.port_index, fit.orientation
        for slide in {*range(nearest - _SLIDES_TRIED, nearest + _SLIDES_TRIED + 1), *connecting}:
            connection = connecting.get(slide)
            along = abs(slide - ideal) * cells_per_slide
            limit = reach
            if connection:
                along -= _CONNECTION_PULL_CELLS
                limit = _CONNECTION_REACH_CELLS
            if least <= slide <= most and along <= limit:
                yield SnapCandidate(along + across, (alternative, bool(connection)), fit, slide, connection)


def _is_within_reach(port: Port, cell: Cell, reach: float) -> bool:
    """Whether a cell is near enough to where the port's input starts, and for a ship also to its lane."""
    distance = math.dist(cell, port.input.middle())
    if not port.input.is_ship:
        return distance <= 2 * reach
    # The longer the scaffold's period, the further apart are the places where a ship can start.
    return distance_from_lane(port.input, cell) <= reach and distance <= 2 * reach + port.period
