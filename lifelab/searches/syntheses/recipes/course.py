"""The course of a step: when its gliders strike, which cells it uses until when, and what it leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, longer_side
from lifelab.analysis.objects.signals import (
    GLIDER_GENERATIONS_PER_CELL,
    Signal,
    find_signals,
    generations_to_cross,
    glider_kinds,
)
from lifelab.analysis.objects.symmetry import form_of
from lifelab.core import Cell, Ints, Orientation, Pattern, Progress, Rule
from lifelab.core.cells.orientation import ORIENTATIONS
from lifelab.searches.syntheses.recipes.flights import Flights
from lifelab.searches.syntheses.recipes.sparse_run import (
    MAX_SIDE_CELLS,
    Repeat,
    boards_from,
    cells_of,
    cycle_of,
    first_repeat,
    keys_of,
)

# The longest period of what a step starts from.
MAX_START_PERIOD = 1000
EMPTY_SPACE = Cycle((NO_CELLS,), (0, 0))
# A step that has not settled after this much work, some seconds, is taken to make nothing.
WORK_PER_STEP = 10_000_000


@dataclass(frozen=True, eq=False)
class StepCourse:
    """A step in some place and at some time.

    The gliders and both cycles are as they would be in generation 0, if nothing ever happened to them.
    """

    gliders: tuple[Signal, ...]
    start: Cycle
    product: Cycle
    # The last generation in which nothing has been touched, and the first in which only the product is left.
    contact: int
    settled: int
    # The cells that live at some time from the contact on, and the last generation of each, up to `settled`.
    used_cells: Ints
    used_until: Ints

    @cached_property
    def flights(self) -> Flights:
        return Flights.of(self.gliders)

    def cells_at(self, generation: int) -> Ints:
        """The start and the gliders, in a generation up to the contact."""
        return np.concatenate([self.start.at(generation), *(glider.cells(generation) for glider in self.gliders)])

    def placed(self, orientation: Orientation, move: Cell, delay: int) -> "StepCourse":
        """Turned about (0, 0), then moved, and that many generations later."""
        return StepCourse(
            tuple(glider.placed(orientation, *move, delay) for glider in self.gliders),
            self.start.placed(orientation, *move, delay),
            self.product.placed(orientation, *move, delay),
            self.contact + delay,
            self.settled + delay,
            orientation.of_cells(self.used_cells) + np.array(move),
            self.used_until + delay,
        )

    def placements(self, goal: Cycle) -> Iterator["StepCourse"]:
        """Each way to turn, move and time it so that it has just made the goal's cells by generation 0."""
        wanted = goal.at(0)
        wanted_form = form_of(wanted)
        for generation in range(self.settled, self.settled + self.product.period):
            made = self.product.at(generation)
            if len(made) != len(wanted):
                continue
            for orientation in ORIENTATIONS:
                turned = orientation.of_cells(made)
                if form_of(turned) == wanted_form:
                    dx, dy = (wanted.min(axis=0) - turned.min(axis=0)).tolist()
                    yield self.placed(orientation, (dx, dy), -generation)


def gliders_and_start(pattern: Pattern, budget: Budget) -> tuple[list[Signal], Cycle] | None:
    """A pattern's gliders and the rest, from the corner of its box; None unless it has some, and the rest stands."""
    if not pattern.bounds or longer_side(pattern.bounds) > MAX_SIDE_CELLS:
        return None
    cells = pattern.alive.moved_to(0, 0).cells()
    gliders, is_glider = find_signals(cells, glider_kinds(pattern.rule))
    if not gliders:
        return None
    if is_glider.all():
        return gliders, EMPTY_SPACE
    start = cycle_of(cells[~is_glider], pattern.rule, MAX_START_PERIOD, budget)
    if not start or any(start.displacement):
        return None
    return gliders, start


def course_of(pattern: Pattern, progress: Progress) -> StepCourse | None:
    """The course of a step, from the corner of its box; None unless its gliders strike and leave what repeats."""
    budget = Budget(WORK_PER_STEP, progress)
    try:
        parts = gliders_and_start(pattern, budget)
        return _followed(*parts, pattern.rule, generations_to_cross(pattern.bounds), budget) if parts else None
    except OutOfBudget:
        return None


def _followed(gliders: list[Signal], start: Cycle, rule: Rule, last_contact: int, budget: Budget) -> StepCourse | None:
    untouched = _untouched_boards(gliders, start)
    board = next(untouched)
    boards = boards_from(board, rule, budget)
    next(boards)
    for contact, expected in enumerate(islice(untouched, last_contact)):
        following = next(boards, None)
        if following is None:
            return None
        if not np.array_equal(following, expected):
            repeat = first_repeat(chain([board, following], boards))
            return _course(gliders, start, contact, repeat) if repeat else None
        board = following
    return None


def _untouched_boards(gliders: list[Signal], start: Cycle) -> Iterator[Ints]:
    """The boards from generation 0 on, if the gliders and the start passed through each other."""
    phases = [np.concatenate([glider.cells(age) for glider in gliders]) for age in range(GLIDER_GENERATIONS_PER_CELL)]
    moves = np.repeat([glider.move for glider in gliders], len(phases[0]) // len(gliders), axis=0)
    generation = 0
    while True:
        periods, age = divmod(generation, GLIDER_GENERATIONS_PER_CELL)
        yield keys_of(np.concatenate([start.phases[generation % start.period], phases[age] + periods * moves]))
        generation += 1


def _course(gliders: list[Signal], start: Cycle, contact: int, repeat: Repeat) -> StepCourse:
    """`repeat` is that of the boards from the contact on."""
    settled = contact + repeat.first
    generations = np.repeat(contact + np.arange(len(repeat.boards)), [len(board) for board in repeat.boards])
    # The lists are reversed, since `unique` gives the first place of each key.
    keys, places = np.unique(np.concatenate(repeat.boards)[::-1], return_index=True)
    used_until = np.minimum(generations[::-1][places], settled)
    product = repeat.cycle.delayed(settled)
    return StepCourse(tuple(gliders), start, product, contact, settled, cells_of(keys), used_until)
