"""Fitting a component to a signal of the board, or a signal to one of the board's inputs.

Geometry proposes the places, nearest first, and the engine runs each before it is offered.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.cycle import Cycle, box_of
from lifelab.analysis.objects.signals import Signal
from lifelab.circuits.lanes import Circuit, Lane
from lifelab.circuits.ports import Port
from lifelab.core import IDENTITY, Cell, Ints, Orientation, Progress, QuadTree, Rect, Viewport
from lifelab.engines.auto import AutoEngine
from lifelab.engines.stepping import AT_ONCE, advance

# How many places up and down a lane are tried when the nearest does not work.
_PLACES = 8
# In cells: how much further the pointer may be from a place that feeds another input, or has the hand's mirroring.
_PULL_OF_INPUT, _PULL_OF_MIRRORING = 14, 3
# After the reaction, a stream's next signals get this long to do harm.
_AFTERWARDS = 120
# The generations that a ship needs to be clear of a component that it has yet to enter.
_RUN_UP = 60
_SECONDS = 0.06
_LOOP = "closes a loop"


class Sequel(NamedTuple):
    """What an output goes on to do, after flying for so many generations."""

    words: str
    flight: float


@dataclass(frozen=True, eq=False)
class Snap:
    """Something in hand, fitted. Its generations count from `generation`, that of the circuit."""

    body: Cycle | Signal
    port: Port
    generation: int
    # How the pattern in hand was turned, and then moved.
    orientation: Orientation = IDENTITY
    move: Cell = (0, 0)
    connection: Sequel | None = None

    def cells(self, generation: int) -> Ints:
        age = generation - self.generation
        if isinstance(self.body, Signal):
            return self.body.cells(age if self.body.is_ship else self.body.birth)
        return self.body.at(age)


class _Candidate(NamedTuple):
    distance: float
    # Candidates that differ only in their place along a lane are one alternative.
    alternative: tuple[object, ...]
    port: Port
    orientation: Orientation
    x: int
    y: int
    delay: int
    sequel: Sequel | None


class Snapper:
    """Fits things to one circuit, for one thread at a time. `inputs` are the board's own ports."""

    def __init__(self, circuit: Circuit, inputs: list[Port]) -> None:
        self.circuit, self.inputs = circuit, inputs
        self._engine, self._cells = AutoEngine(options=AT_ONCE), circuit.pattern.cells
        # Whether the last component was near enough to a signal to be tried.
        self.has_tried = False
        self._verdicts: dict[object, bool] = {}

    @cached_property
    def _taken(self) -> set[Cell]:
        """The cells on and beside the board's objects."""
        cells = self.circuit.parts.scaffold_at(0)
        return {(x + dx, y + dy) for x, y in cells.tolist() for dx in (-1, 0, 1) for dy in (-1, 0, 1)}

    @cached_property
    def _streams(self) -> list[list[Lane]]:
        streams: dict[object, list[Lane]] = defaultdict(list)
        for lane in self.circuit.lanes:
            streams[lane.ship.lane].append(lane)
        return list(streams.values())

    def _lanes_near(self, cell: Cell, reach: float) -> Iterator[Lane]:
        """Of the ships that share a lane, the first to pass the cell; or else the one that comes nearest."""

        def rank(lane: Lane) -> tuple[float, float]:
            (x, y), (vx, vy) = lane.ship.middle(), lane.ship.velocity
            time = ((cell[0] - x) * vx + (cell[1] - y) * vy) / (vx * vx + vy * vy)
            early, late = lane.first + _RUN_UP - time, 0 if lane.last is None else time - lane.last
            return max(early, late, 0), time

        return (min(stream, key=rank) for stream in self._streams if _distance_from(stream[0].ship, cell) <= reach)

    def fit_component(
        self, scaffold: Cycle, ports: list[Port], held: Orientation, cell: Cell, reach: float, progress: Progress
    ) -> Iterator[Snap]:
        """The alternatives near a cell, the best first. `reach` is how far from a lane the cell may be."""
        circuit, box = self.circuit, scaffold.reach
        reach, middle = max(reach, 0.6 * max(box[2:])), (box.x + (box.width - 1) / 2, box.y + (box.height - 1) / 2)
        active = [signal for signal in (*circuit.parts.signals, *circuit.outputs) if not signal.is_ship]
        lanes = [*self._lanes_near(cell, reach), *(Lane(signal, signal.birth, None) for signal in active)]
        candidates = [
            candidate._replace(distance=candidate.distance - _PULL_OF_MIRRORING * (orientation.mirrors == held.mirrors))
            for lane in lanes
            for number, port in enumerate(ports)
            for orientation in circuit.pattern.rule.orientations
            for candidate in self._candidates(
                lane, number, port, orientation, _turned(orientation, middle), cell, reach
            )
        ]
        self.has_tried = bool(candidates)
        budget, done, shapes = Budget(_SECONDS, progress), set(), set()
        for each in sorted(candidates, key=lambda each: each.distance):
            if each.alternative in done:
                continue
            move = np.array([each.x, each.y])
            cells = each.orientation.of_cells(scaffold.at(-each.delay)) + move
            if not self._taken.isdisjoint(own := frozenset(map(tuple, cells.tolist()))):
                continue
            port = each.port.placed(each.orientation, each.x, each.y, each.delay)
            if (key := (own, port.input.identity)) not in self._verdicts:
                # Those found so far are remembered, so the next look from here gets further.
                if budget.is_spent():
                    return
                self._verdicts[key] = self._works(cells, port, progress)
            if self._verdicts[key]:
                done.add(each.alternative)
                if own not in shapes:
                    shapes.add(own)
                    phases = (
                        each.orientation.of_cells(scaffold.at(time - each.delay)) + move for time in range(port.period)
                    )
                    body = Cycle(tuple(phases), (0, 0))
                    yield Snap(body, port, circuit.pattern.generation, each.orientation, (each.x, each.y), each.sequel)

    def _candidates(
        self,
        lane: Lane,
        number: int,
        port: Port,
        orientation: Orientation,
        middle: tuple[float, float],
        cell: Cell,
        reach: float,
    ) -> Iterator[_Candidate]:
        target, own = lane.ship, port.input.placed(orientation, 0, 0)
        if (
            own.kind is not target.kind
            or own.move != target.move
            or (own := own.normalised).orientation != target.orientation
        ):
            return
        x, y, delay = target.x - own.x, target.y - own.y, target.birth - own.birth
        if not target.is_ship:
            distance = min(math.dist(cell, (x + middle[0], y + middle[1])), math.dist(cell, target.middle()))
            if distance <= reach:
                yield _Candidate(distance, (target, number), port, orientation, x, y, delay, None)
            return
        (dx, dy), period = target.move, target.period
        ideal = ((cell[0] - x - middle[0]) * dx + (cell[1] - y - middle[1]) * dy) / (dx * dx + dy * dy)
        # The ship must get there within this flight.
        least = math.ceil((lane.first + 1 - delay - port.contact) / period)
        most = math.inf if lane.last is None else (lane.last - delay - port.contact) // period
        nearest = int(min(max(round(ideal), least), most))
        sequels = dict(self._sequels(port.placed(orientation, x, y, delay), target))
        for laps in {*range(nearest - _PLACES, nearest + _PLACES + 1), *sequels}:
            sequel = sequels.get(laps)
            along = abs(laps - ideal) * math.hypot(dx, dy) - _PULL_OF_INPUT * bool(sequel)
            if least <= laps <= most and along <= (reach if not sequel else _PLACES):
                distance, alternative = (
                    along + _distance_from(target, cell),
                    (target.lane, number, orientation, bool(sequel)),
                )
                yield _Candidate(
                    distance,
                    alternative,
                    port,
                    orientation,
                    x + laps * dx,
                    y + laps * dy,
                    delay + laps * period,
                    sequel,
                )

    def _sequels(self, port: Port, target: Signal) -> Iterator[tuple[int, Sequel]]:
        """The places along the target's lane from which an output runs onto a lane that is in use, or to an input."""
        dx, dy = target.move
        goals = [
            *((each.input, each.contact, "feeds the next component") for each in self.inputs),
            *((lane.ship, lane.last, _LOOP) for lane, *_ in self._streams if lane.last is not None),
        ]
        for output, since in port.outputs:
            (ux, uy), kind = output.move, output.lane[:2]
            for goal, time, words in goals if (step := dx * uy - dy * ux) else ():
                if (
                    goal.lane[:2] == kind
                    and (laps := round((goal.lane.offset - output.lane.offset) / step, 2)).is_integer()
                ):
                    (x, y), (goal_x, goal_y) = output.middle(since), goal.middle(time)
                    ahead = (goal_x - x - laps * dx) * ux + (goal_y - y - laps * dy) * uy
                    if ahead > 0 and (words != _LOOP or time <= port.contact + laps * target.period):
                        yield int(laps), Sequel(words, ahead * output.period / (ux * ux + uy * uy))

    def fit_signal(
        self, held: Signal, ports: list[Port], cell: Cell, reach: float, progress: Progress
    ) -> Iterator[Snap]:
        """The inputs near a cell that a signal can be put on, the nearest first."""
        candidates = []
        for port in (port for port in ports if port.input.kind is held.kind):
            signal, (vx, vy) = port.input, port.input.velocity
            x, y = signal.middle(0)
            if not signal.is_ship:
                if (distance := math.dist(cell, (x, y))) <= 2 * reach and not signal.birth % port.period:
                    candidates.append((distance, port.placed(IDENTITY, 0, 0, -signal.birth)))
                continue
            # A whole period of the scaffold's later, the signal is further back on its lane and works as well.
            ideal = ((x - cell[0]) * vx + (y - cell[1]) * vy) / (vx * vx + vy * vy) / port.period
            later = port.placed(IDENTITY, 0, 0, port.period * max(round(ideal), -((port.contact - 8) // port.period)))
            if (
                _distance_from(signal, cell) <= reach
                and (distance := math.dist(cell, later.input.middle())) <= 2 * reach + port.period
            ):
                candidates.append((distance, later))
        seen = set()
        for _, port in sorted(candidates, key=lambda each: each[0])[:_PLACES]:
            if (key := port.input.identity) not in seen and self._works(port.input.cells(0), port, progress):
                seen.add(key)
                yield Snap(port.input, port, self.circuit.pattern.generation)

    def _works(self, cells: Ints, port: Port, progress: Progress) -> bool:
        """Whether, with those cells added, the port's signal comes and its outputs appear, and it is left standing."""
        engine, pattern = self._engine, self.circuit.pattern
        both = QuadTree.from_cells(np.concatenate([self._cells, cells]))
        if both.population < len(self._cells) + len(cells) or not pattern.rule.grid.holds(box_of(cells)):
            return False
        engine.load(both, pattern.rule, 0)
        end = 2 * port.end - port.contact + _AFTERWARDS
        others = [each for each in self.circuit.outputs if each.identity != port.input.identity]
        # Each is a generation, cells that must be alive then, and whether they are taken away.
        checks = [(since, signal.cells(since), not signal.is_ship) for signal, since in port.outputs]
        checks += [(each.birth, each.cells(each.birth), True) for each in others if each.birth < end]
        if port.input.is_ship:
            checks.append((port.contact, port.input.cells(port.contact), False))
        for time, wanted, is_taken in sorted([*checks, (end, port.stator, False)], key=lambda check: check[0]):
            advance(engine, max(time - engine.generation, 0), progress)
            box = box_of(wanted) if len(wanted) else Rect(0, 0, 1, 1)
            if not engine.draw(Viewport(*box))[wanted[:, 1] - box.y, wanted[:, 0] - box.x].all():
                return False
            if is_taken:
                engine.load(engine.snapshot() - QuadTree.from_cells(wanted), pattern.rule, time)
        return True


def _turned(orientation: Orientation, point: tuple[float, float]) -> tuple[float, float]:
    x, y = orientation.of_cells(np.array(point)).tolist()
    return x, y


def _distance_from(ship: Signal, cell: Cell) -> float:
    """How far a cell is from the line that a ship flies along."""
    (x, y), (dx, dy) = ship.middle(), ship.move
    return abs((cell[0] - x) * dy - (cell[1] - y) * dx) / math.hypot(dx, dy)
