"""The orders of reflectors that can bring a glider to a goal, the cheapest first.

Flying on changes neither a glider's heading, nor its colour, nor its timing modulo 8. Those three are its *class*, and
each reflector takes one class to another. So the cheapest way from each class to the goal's is known beforehand, and
guides an A* search.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal
from lifelab.circuits.tracks.kit import Kit, Move
from lifelab.circuits.tracks.pieces import Piece, is_glider
from lifelab.circuits.tracks.sketch import DETOUR_GENERATIONS_PER_CELL, FlightTotal
from lifelab.core import TURNS, Cell, Orientation

MAX_REFLECTORS = 10
# A detour changes a glider's timing by any multiple of this.
_TIMINGS = DETOUR_GENERATIONS_PER_CELL


class Span(NamedTuple):
    """Two anchors that reflectors are to join, and the cost of whatever else the track then has."""

    start: Signal
    goal: Signal
    cost: int = 0


class ReflectorCourse(NamedTuple):
    """Reflectors for the span of that index, with flights of no length. They give the glider `output`."""

    span: int
    reflectors: tuple[Piece, ...]
    output: Signal
    total: FlightTotal
    cost: int


class _Class(NamedTuple):
    orientation: Orientation
    colour: int
    timing: int


class _Choice(NamedTuple):
    """A move, and the least that it and all further ones can cost."""

    cost_to_goal: float
    move: Move


class _Node(NamedTuple):
    span: int
    glider: Signal
    cost: int
    headings: frozenset[Cell]
    # Each move so far, and the glider that it takes.
    moves: tuple[tuple[Move, Signal], ...] = ()


class CourseSearch:
    """If it is not `is_timed`, a goal may be reached in any generation."""

    def __init__(self, kit: Kit, spans: Sequence[Span], is_timed: bool) -> None:
        self._spans = spans
        self._is_timed = is_timed
        gliders = [Signal(span.start.kind, turn, 0, 0, 0) for span in spans[:1] for turn in TURNS]
        self._moves = {
            glider.orientation: [move for move in kit.moves_from(glider) if is_glider(move.output)]
            for glider in gliders
        }
        timings = range(_TIMINGS if is_timed else 1)
        examples = (glider.moved(0, y, birth) for glider, y, birth in product(gliders, (0, 1), timings))
        # For each class, every move and the class that it leads to.
        self._steps = {self._class_of(glider): self._steps_from(glider) for glider in examples}
        self._costs_to: dict[_Class, dict[_Class, float]] = {}
        self._choices: dict[tuple[_Class, _Class], list[_Choice]] = {}
        # A reflector with a conduit in it may be quicker than flying: by so many generations, and at best at this pace.
        outputs = [move.output for moves in self._moves.values() for move in moves]
        strides = [(max(abs(output.x), abs(output.y), 1), output.birth) for output in outputs]
        self._max_saving = max([0, *(GLIDER_GENERATIONS_PER_CELL * cells - time for cells, time in strides)])
        self._best_pace = min([GLIDER_GENERATIONS_PER_CELL, *(time / cells for cells, time in strides)])
        # Whether every course of up to MAX_REFLECTORS has been given.
        self.is_exhausted = False

    def courses(self, max_steps: int, budget: Budget) -> Iterator[ReflectorCourse]:
        # An entry is the least cost of a course that takes the choice of that rank after a node. Rank -1 is the node.
        queue: list[tuple[float, int, _Node, int]] = []
        order = count()
        for index, span in enumerate(self._spans):
            root = _Node(index, span.start, span.cost, frozenset([span.start.move]))
            queue.append((span.cost, next(order), root, -1))
        heapq.heapify(queue)

        def offer(node: _Node, rank: int) -> None:
            choices = self._choices_after(node)
            if rank < len(choices):
                heapq.heappush(queue, (node.cost + choices[rank].cost_to_goal, next(order), node, rank))

        for _ in range(max_steps):
            if not queue:
                self.is_exhausted = True
                return
            budget.check_stopped()
            _, _, node, rank = heapq.heappop(queue)
            if rank >= 0:
                offer(node, rank + 1)
                node = _after(node, self._choices_after(node)[rank])
            total = self._total_left(node)
            if self._has_arrived(node) and total.can_be_flown(node.headings):
                reflectors = tuple(move.after(glider) for move, glider in node.moves)
                yield ReflectorCourse(node.span, reflectors, node.glider, total, node.cost)
            moves_left = MAX_REFLECTORS - len(node.moves)
            if moves_left and self._may_be_in_time(total, moves_left):
                offer(node, 0)

    def _may_be_in_time(self, total: FlightTotal, moves_left: int) -> bool:
        if total.generations is None:
            return True
        cells = max(abs(total.x), abs(total.y))
        with_savings = GLIDER_GENERATIONS_PER_CELL * cells - moves_left * self._max_saving
        return total.generations >= max(with_savings, self._best_pace * cells)

    def _class_of(self, glider: Signal) -> _Class:
        timing = (glider.birth - GLIDER_GENERATIONS_PER_CELL * glider.x) % _TIMINGS if self._is_timed else 0
        return _Class(glider.orientation, (glider.x + glider.y) % 2, timing)

    def _has_arrived(self, node: _Node) -> bool:
        return self._class_of(node.glider) == self._class_of(self._spans[node.span].goal)

    def _total_left(self, node: _Node) -> FlightTotal:
        glider = node.glider
        goal = self._spans[node.span].goal
        return FlightTotal(goal.x - glider.x, goal.y - glider.y, goal.birth - glider.birth if self._is_timed else None)

    def _steps_from(self, glider: Signal) -> list[tuple[Move, _Class]]:
        return [
            (move, self._class_of(move.output.moved(glider.x, glider.y, glider.birth)))
            for move in self._moves[glider.orientation]
        ]

    def _choices_after(self, node: _Node) -> list[_Choice]:
        """The moves from which the goal can be reached, the most promising first."""
        here = self._class_of(node.glider)
        goal = self._class_of(self._spans[node.span].goal)
        if (here, goal) not in self._choices:
            costs = self._least_costs_to(goal)
            choices = (_Choice(move.cost + costs[there], move) for move, there in self._steps[here])
            possible = (choice for choice in choices if choice.cost_to_goal < math.inf)
            self._choices[here, goal] = sorted(possible, key=lambda choice: choice.cost_to_goal)
        return self._choices[here, goal]

    def _least_costs_to(self, goal: _Class) -> dict[_Class, float]:
        if goal not in self._costs_to:
            costs = dict.fromkeys(self._steps, math.inf) | {goal: 0}
            has_changed = True
            while has_changed:
                before = dict(costs)
                for here, steps in self._steps.items():
                    costs[here] = min([costs[here], *(move.cost + costs[there] for move, there in steps)])
                has_changed = costs != before
            self._costs_to[goal] = costs
        return self._costs_to[goal]


def _after(node: _Node, choice: _Choice) -> _Node:
    glider = node.glider
    output = choice.move.output.moved(glider.x, glider.y, glider.birth)
    moves = (*node.moves, (choice.move, glider))
    return _Node(node.span, output, node.cost + choice.move.cost, node.headings | {output.move}, moves)
