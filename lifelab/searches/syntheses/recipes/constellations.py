"""Building the objects of a constellation one after another.

An object can be built last if its recipe, turned in some way, keeps clear of all the others. Taking that object away
never makes another harder to build. So picking any such object, again and again, finds an order if there is one.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, among_any, distinct, with_neighbours
from lifelab.analysis.objects.islands import split
from lifelab.core import Ints, Pattern, Progress, Rule
from lifelab.searches.syntheses.recipes.course import MAX_START_PERIOD, Course, course_of
from lifelab.searches.syntheses.recipes.joining import LEAD_IN_GENERATIONS, StepToJoin
from lifelab.searches.syntheses.recipes.recipe import RecipeStep
from lifelab.searches.syntheses.recipes.sparse_run import cycle_of, keys_of

# Gives the steps of the recipe for an apgcode, which are none if no recipe is found.
StepsFor = Callable[[str], Sequence[RecipeStep]]


@dataclass(frozen=True, eq=False)
class _Piece:
    """An object in its place, or a few that touch and are made together; with its recipe, which may lie anywhere."""

    cycle: Cycle
    steps: Sequence[RecipeStep]
    courses: list[Course]


class _Obstacles:
    """Objects that stand already."""

    def __init__(self, pieces: Sequence[_Piece]) -> None:
        self._cells = np.concatenate([NO_CELLS, *(piece.cycle.envelope for piece in pieces)])
        self._surroundings = keys_of(with_neighbours(self._cells))

    def are_clear_of(self, course: Course) -> bool:
        """Whether the step has no neighbouring cell in common with them, however far its gliders have come."""
        if (course.flights.arrivals_at(self._cells) <= course.contact).any():
            return False
        return not np.isin(keys_of(with_neighbours(course.used_cells)), self._surroundings).any()


def one_after_another(constellation: Pattern, steps_for: StepsFor, progress: Progress) -> list[StepToJoin]:
    """The steps that build still lifes and oscillators; none if one has no recipe, or they stand too close."""
    rule = constellation.rule
    cells = constellation.alive.moved_to(0, 0).cells()
    whole = cycle_of(cells, rule, MAX_START_PERIOD, Budget(progress=progress))
    if not whole or any(whole.displacement):
        return []
    pieces = _pieces_of(whole, rule, steps_for, progress)
    # Those furthest out are the likeliest to have room.
    middle = cells.mean(axis=0)
    pieces.sort(key=lambda piece: -math.dist(piece.cycle.envelope.mean(axis=0), middle))
    steps: list[StepToJoin] = []
    while pieces:
        last = _last_to_build(pieces, progress)
        if not last:
            return []
        piece, courses = last
        pieces.remove(piece)
        steps[:0] = [_beside(course, pieces, step) for course, step in zip(courses, piece.steps, strict=True)]
    return steps


def _pieces_of(whole: Cycle, rule: Rule, steps_for: StepsFor, progress: Progress) -> list[_Piece]:
    """None if any has no recipe. Objects that touch, as in a bi-block, are one piece if they have a recipe as one."""
    pieces = []
    for cluster in _clusters_of(whole, rule, progress):
        is_whole = len(cluster.envelope) == len(whole.envelope)
        if not is_whole and steps_for(apgcode_of(cluster, rule)):
            cycles = [cluster]
        else:
            cycles = split(cluster, rule, check=progress.check)
        for cycle in cycles:
            steps = steps_for(apgcode_of(cycle, rule))
            if not steps:
                return []
            courses = [course for step in steps if (course := course_of(step.pattern, progress))]
            pieces.append(_Piece(cycle, steps, courses))
    return pieces


def _clusters_of(whole: Cycle, rule: Rule, progress: Progress) -> list[Cycle]:
    """The parts that never have a neighbouring cell in common, each with its own period."""
    first = distinct(whole.at(0))
    clusters = []
    for envelope in members(cluster_labels(whole.envelope), whole.envelope):
        cycle = cycle_of(first[among_any(first, envelope)], rule, whole.period, Budget(progress=progress))
        assert cycle
        clusters.append(cycle)
    return clusters


def _last_to_build(pieces: list[_Piece], progress: Progress) -> tuple[_Piece, list[Course]] | None:
    for piece in pieces:
        obstacles = _Obstacles([other for other in pieces if other is not piece])
        if courses := _placed_clear(piece.courses, piece.cycle, obstacles, progress):
            return piece, courses
    return None


def _placed_clear(courses: list[Course], goal: Cycle, obstacles: _Obstacles, progress: Progress) -> list[Course]:
    """The steps, placed so that they make the goal and spare the obstacles; none if they cannot be."""
    *earlier, last = courses
    for placed in last.placements(goal):
        progress.check()
        if not obstacles.are_clear_of(placed):
            continue
        if not earlier:
            return [placed]
        if before := _placed_clear(earlier, placed.start, obstacles, progress):
            return [*before, placed]
    return []


def _beside(course: Course, standing: list[_Piece], step: RecipeStep) -> StepToJoin:
    """A placed step, whose start now includes the objects that stand already."""
    generation = course.contact - LEAD_IN_GENERATIONS
    cells: list[Ints] = [course.cells_at(generation), *(piece.cycle.at(generation) for piece in standing)]
    return StepToJoin(Pattern(np.concatenate(cells), step.pattern.rule), step.cost, step.source)
