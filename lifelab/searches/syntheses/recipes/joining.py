"""Joining steps into one set of gliders, which the engine confirms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle, kind_of
from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal, generations_to_cross
from lifelab.analysis.reactions.rewinding import rewound
from lifelab.analysis.words.names import in_sentence, with_article
from lifelab.core import Cell, Ints, Pattern, PatternError, Progress, QuadTree, Rule, counted
from lifelab.core.periods import rounded_up
from lifelab.engines.stepping import ONE_OF_MANY, advanced
from lifelab.searches.syntheses.recipes.course import StepCourse, course_of
from lifelab.searches.syntheses.recipes.flights import Flights
from lifelab.searches.syntheses.recipes.recipe import Recipe, RecipeStep, StepSource
from lifelab.searches.syntheses.recipes.schedule import StepFails, scheduled
from lifelab.searches.syntheses.recipes.sparse_run import cycle_of

# Gliders are shown at least this long before they strike, so that they are easy to tell apart.
LEAD_IN_GENERATIONS = 12


class StepToJoin(NamedTuple):
    """Its `pattern` is its start and its gliders, in any place, orientation and phase."""

    pattern: Pattern
    cost: int
    source: StepSource


def join(steps: Sequence[StepToJoin], goal: Pattern | None, words: str, progress: Progress) -> Recipe:
    """The recipe of steps that lead from empty space. Raises StepFails.

    Its product lands on the `goal`, in that one's phase; with none, where the last step's own pattern leaves it.
    `words` stand for the product in a sentence, if its name will not do.
    """
    rule = steps[-1].pattern.rule
    courses = _courses_of(steps, progress)
    goal_cycle, origin = _goal_of(goal, steps[-1], courses[-1], progress)
    courses = scheduled(courses, goal_cycle, progress)
    gliders = [glider for course in courses for glider in course.gliders]
    generations = LEAD_IN_GENERATIONS - courses[0].contact
    if not any(goal_cycle.displacement):
        # An oscillator then keeps step with whatever stood beside the goal.
        generations = rounded_up(generations, goal_cycle.period)
    joined_steps = [_recipe_step(course, step, origin) for course, step in zip(courses, steps, strict=True)]
    last = joined_steps[-1]
    words = words or _product_words(last.product, goal_cycle, rule)
    title = name_of(last.product, rule) or f"{last.product_pattern.population:,}-cell {_kind_of(goal_cycle)}"
    name = f"{title} from {counted(len(gliders), 'glider')}"
    cells = np.concatenate([glider.cells(-generations) for glider in gliders])
    pattern = _pattern(cells, rule, origin, name)
    makes_product = advanced(pattern, generations, ONE_OF_MANY, progress) == last.product_pattern
    if not (makes_product and _comes_from_afar(pattern, gliders, -generations, origin, progress)):
        raise _fault_in(steps, progress)
    return Recipe(words, pattern, generations, tuple(joined_steps))


def _courses_of(steps: Sequence[StepToJoin], progress: Progress) -> list[StepCourse]:
    courses = []
    for index, step in enumerate(steps):
        course = course_of(step.pattern, progress)
        if not course or len(course.gliders) != step.cost:
            raise StepFails(index, f"is not {counted(step.cost, 'glider')} that leave an object")
        courses.append(course)
    return courses


def _goal_of(goal: Pattern | None, last: StepToJoin, course: StepCourse, progress: Progress) -> tuple[Cycle, Cell]:
    """The cycle to be made, and the cell from which it is counted. `course` is that of the last step."""
    rule = last.pattern.rule
    if goal:
        cells = goal.alive.moved_to(0, 0).cells()
        bounds = goal.bounds
    else:
        cells = course.product.at(course.settled)
        bounds = last.pattern.bounds
    assert bounds
    # A goal that has another period is not what the step makes, which its first phase is enough to show.
    cycle = cycle_of(cells, rule, course.product.period, Budget(progress=progress)) or Cycle((cells,), (0, 0))
    return cycle, (bounds.x, bounds.y)


def _pattern(cells: Ints, rule: Rule, origin: Cell, name: str = "") -> Pattern:
    return Pattern(QuadTree.from_cells(cells).shifted(*origin), rule, name=name)


def _recipe_step(course: StepCourse, step: StepToJoin, origin: Cell) -> RecipeStep:
    rule = step.pattern.rule
    product = apgcode_of(course.product, rule)
    made = course.product.at(0)
    name = name_of(product, rule)
    return RecipeStep(
        cost=len(course.gliders),
        pattern=_pattern(course.cells_at(course.contact - LEAD_IN_GENERATIONS), rule, origin),
        product=product,
        product_name=in_sentence(name) if name else counted(len(made), "cell"),
        product_pattern=_pattern(made, rule, origin),
        source=step.source,
    )


def _product_words(apgcode: str, cycle: Cycle, rule: Rule) -> str:
    if name := name_of(apgcode, rule):
        return with_article(name)
    return f"this {_kind_of(cycle)}"


def _kind_of(cycle: Cycle) -> str:
    return kind_of(cycle.period, cycle.displacement)


def _comes_from_afar(pattern: Pattern, gliders: Sequence[Signal], first: int, origin: Cell, progress: Progress) -> bool:
    """Whether the engine gets the pattern, which is the gliders in generation `first`, from before any could meet."""
    # Gliders with one heading keep their distance, so one period shows whether they ever touch.
    past = math.floor(min(first, Flights.of(gliders).last_apart)) - GLIDER_GENERATIONS_PER_CELL
    earlier = _pattern(np.concatenate([glider.cells(past) for glider in gliders]), pattern.rule, origin)
    return advanced(earlier, first - past, ONE_OF_MANY, progress) == pattern


def _can_rewind(pattern: Pattern, generations: int, progress: Progress) -> bool:
    try:
        rewound(pattern, generations, progress, ONE_OF_MANY)
    except PatternError:
        return False
    return True


def _fault_in(steps: Sequence[StepToJoin], progress: Progress) -> StepFails:
    """Why the engine did not confirm the joined steps."""
    for index, step in enumerate(steps):
        if not _can_rewind(step.pattern, generations_to_cross(step.pattern.bounds), progress):
            return StepFails(index, "has gliders that would have met something on their way in")
    return StepFails(len(steps) - 1, "does not run true with the others")
