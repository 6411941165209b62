"""Placing and timing steps, so that each has made what the next one needs before that one's gliders come near.

The steps are laid down from the last to the first. Each is turned and moved so that its product is the next one's
start, and then put as late as it can be: it must have settled before the next one strikes, no later glider may come
near a cell before the step has done with it, and its own gliders must have passed all the later ones at a distance.
Putting a step earlier only moves its gliders along their lanes, so such a time always exists.
"""

import math
from collections.abc import Sequence

from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import IDENTITY, PatternError, Progress
from lifelab.searches.syntheses.recipes.course import StepCourse
from lifelab.searches.syntheses.recipes.flights import Flights


class StepFails(PatternError):
    """One of some steps, counted from 0, cannot be part of their recipe."""

    def __init__(self, index: int, fault: str) -> None:
        super().__init__(f"step {index + 1} of the recipe {fault}")
        self.index = index


def scheduled(courses: Sequence[StepCourse], goal: Cycle, progress: Progress) -> list[StepCourse]:
    """The steps on one board, where the last has made the goal by generation 0. Raises StepFails."""
    laid: list[StepCourse] = []
    later_flights = Flights.of([])
    for index in reversed(range(len(courses))):
        progress.check()
        wanted = laid[-1].start if laid else goal
        options = list(courses[index].placements(wanted)) if len(wanted.at(0)) else []
        if not options:
            raise StepFails(index, "does not make what is needed after it")
        course = _latest(options, laid[-1].contact, later_flights) if laid else options[0]
        laid.append(course)
        later_flights = later_flights.together_with(course.flights)
    if len(laid[-1].start.at(0)):
        raise StepFails(0, "does not start from empty space")
    return laid[::-1]


def _latest(options: list[StepCourse], next_contact: int, later_flights: Flights) -> StepCourse:
    """Where the product is symmetric, a step has several placements. The latest makes the most compact recipe."""
    delays = {option: _greatest_delay(option, next_contact, later_flights) for option in options}
    best = max(options, key=lambda option: option.contact + delays[option])
    return best.placed(IDENTITY, (0, 0), delays[best])


def _greatest_delay(course: StepCourse, next_contact: int, later_flights: Flights) -> int:
    """It is a multiple of the product's period, which keeps the product in phase; and is seldom above 0."""
    period = course.product.period
    time_to_spare = (later_flights.arrivals_at(course.used_cells) - course.used_until).min() - 1
    delay = math.floor(min(time_to_spare, next_contact - course.settled) / period) * period
    while course.flights.delayed(delay).come_near(later_flights, until=course.contact + delay):
        delay -= period
    return delay
