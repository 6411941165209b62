"""Building the objects of a constellation one after another.

An object can be built last if its recipe, turned in some way, keeps clear of all the others. Taking that object away
never makes another harder to build. So picking any such object, again and again, finds an order if there is one.
Only when no object's cheapest recipe has room are its other recipes tried, whose gliders come from other sides.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.clusters import cluster_labels, members
from lifelab.analysis.objects.cycle import NO_CELLS, Cycle, among_any, distinct, with_neighbours
from lifelab.core import Ints, Pattern, Progress, Rule
from lifelab.searches.syntheses.recipes.course import MAX_START_PERIOD, StepCourse, course_of
from lifelab.searches.syntheses.recipes.joining import LEAD_IN_GENERATIONS, StepToJoin
from lifelab.searches.syntheses.recipes.recipe import RecipeStep
from lifelab.searches.syntheses.recipes.sparse_run import cycle_of, keys_of

# Gives the steps of a recipe for an apgcode, or none. Rank 0 is the cheapest, and the higher ones end in other steps.
StepsFor = Callable[[str, int], Sequence[RecipeStep]]
# The recipes that are tried for each object.
_MAX_RECIPES = 6


@dataclass(frozen=True, eq=False)
class _Piece:
    """An object in its place, or a few that lie so close, as in a bi-block, that they must be made together."""

    apgcode: str
    cycle: Cycle


class _Stage(NamedTuple):
    """A step of a piece's recipe, with its course."""

    step: RecipeStep
    course: StepCourse


class _Obstacles:
    """Objects that stand already."""

    def __init__(self, pieces: Sequence[_Piece]) -> None:
        self._cells = np.concatenate([NO_CELLS, *(piece.cycle.envelope for piece in pieces)])
        self._surroundings = keys_of(with_neighbours(self._cells))

    def are_clear_of(self, course: StepCourse) -> bool:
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
    pieces = [_Piece(apgcode_of(cluster, rule), cluster) for cluster in _clusters_of(whole, rule, progress)]
    if len(pieces) == 1 or not all(steps_for(piece.apgcode, 0) for piece in pieces):
        return []

    @cache
    def stages_for(apgcode: str, rank: int) -> list[_Stage]:
        steps = steps_for(apgcode, rank)
        return [_Stage(step, course) for step in steps if (course := course_of(step.pattern, progress))]

    # Those furthest out are the likeliest to have room.
    middle = cells.mean(axis=0)
    pieces.sort(key=lambda piece: -math.dist(piece.cycle.envelope.mean(axis=0), middle))
    steps: list[StepToJoin] = []
    while pieces:
        last = _last_to_build(pieces, stages_for, progress)
        if not last:
            return []
        piece, stages = last
        pieces.remove(piece)
        steps[:0] = [_beside(stage, pieces) for stage in stages]
    return steps


def _clusters_of(whole: Cycle, rule: Rule, progress: Progress) -> list[Cycle]:
    """The parts that never have a neighbouring cell in common, each with its own period."""
    first = distinct(whole.at(0))
    clusters = []
    for envelope in members(cluster_labels(whole.envelope), whole.envelope):
        cycle = cycle_of(first[among_any(first, envelope)], rule, whole.period, Budget(progress=progress))
        assert cycle
        clusters.append(cycle)
    return clusters


def _last_to_build(
    pieces: list[_Piece], stages_for: Callable[[str, int], list[_Stage]], progress: Progress
) -> tuple[_Piece, list[_Stage]] | None:
    for rank in range(_MAX_RECIPES):
        for piece in pieces:
            if not (stages := stages_for(piece.apgcode, rank)):
                continue
            obstacles = _Obstacles([other for other in pieces if other is not piece])
            if placed := _placed_clear(stages, piece.cycle, obstacles, progress):
                return piece, placed
    return None


def _placed_clear(stages: list[_Stage], goal: Cycle, obstacles: _Obstacles, progress: Progress) -> list[_Stage]:
    """The steps, placed so that they make the goal and spare the obstacles; none if they cannot be."""
    *earlier, last = stages
    for course in last.course.placements(goal):
        progress.check()
        if not obstacles.are_clear_of(course):
            continue
        if not earlier:
            return [_Stage(last.step, course)]
        if before := _placed_clear(earlier, course.start, obstacles, progress):
            return [*before, _Stage(last.step, course)]
    return []


def _beside(stage: _Stage, standing: list[_Piece]) -> StepToJoin:
    """A placed step, whose start now includes the objects that stand already."""
    step, course = stage
    generation = course.contact - LEAD_IN_GENERATIONS
    cells: list[Ints] = [course.cells_at(generation), *(piece.cycle.at(generation) for piece in standing)]
    return StepToJoin(Pattern(np.concatenate(cells), step.pattern.rule), step.cost, step.source)
