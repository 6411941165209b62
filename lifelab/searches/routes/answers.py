"""From a request for a route to the answers that a user sees."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.words.names import in_sentence
from lifelab.circuits.circuit import as_traced, can_trace, survey
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.courses import MAX_REFLECTORS
from lifelab.circuits.tracks.joints import Joints
from lifelab.circuits.tracks.kit import Kit
from lifelab.circuits.tracks.measured import MeasuredPart
from lifelab.circuits.tracks.pieces import cells_of, is_glider
from lifelab.core import Area, Grid, Pattern, PatternError, QuadTree, counted
from lifelab.formats.writer import write_text
from lifelab.searches.answer import FOUND, NONE, UNKNOWN
from lifelab.searches.deadline import Deadline
from lifelab.searches.routes.chains import MAX_CONDUITS
from lifelab.searches.routes.departure import Departure, departures_of
from lifelab.searches.routes.problem import RouteProblem
from lifelab.searches.routes.router import Route, Router
from lifelab.searches.routes.site import site_of
from lifelab.searches.track_answers import TrackAnswer, TrackSolution, parts_in_words
from lifelab.searches.track_parts import keeps_up, track_parts

MAX_DISTANCE_CELLS = 1_000_000


class RouteRequest(NamedTuple):
    pattern: Pattern
    selection: Area | None
    goal: Pattern
    # The generations from the board's own until the signal must stand at the goal; None for any.
    wait: int | None
    repeat_time: int | None
    allows_periodic: bool


def route_answers(request: RouteRequest, alternatives: int, deadline: Deadline) -> Iterator[TrackAnswer]:
    problems = _problems_for(request, deadline)
    routers = [Router(problem) for problem in problems]
    for problem, router in zip(problems, routers, strict=True):
        answer = None
        for answer in _found(islice(router.routes(), alternatives), request, problem):
            yield answer
        if answer:
            return
    # This stands if the time runs out while the earliest route is looked for.
    yield (failure := _failure(request, problems[-1], all(router.is_impossible for router in routers)))
    arrivals = [generation for problem in problems if (generation := _earliest(request, problem)) is not None]
    if arrivals:
        summary = f"{failure.summary}; the earliest found arrives in generation {min(arrivals):,}"
        yield replace(failure, summary=summary, earliest=min(arrivals))
    elif problems[-1].repeat_time and not request.allows_periodic:
        yield replace(failure, summary=f"{failure.summary}; periodic parts recover sooner, and were not allowed")


def _found(routes: Iterator[Route], request: RouteRequest, problem: RouteProblem) -> Iterator[TrackAnswer]:
    """An answer after each route, with all so far."""
    solutions: list[TrackSolution] = []
    for route in routes:
        solutions.append(_solution(route, request.pattern, problem))
        solutions.sort(key=lambda solution: solution.size)
        best = solutions[0]
        summary = f"A route of {best.title}: it arrives in generation {best.generation:,}"
        if not best.parts:
            summary = f"It needs no parts: it arrives in generation {best.generation:,}"
        yield TrackAnswer(FOUND, f"{summary}, with a repeat time of {best.repeat_time:,}", tuple(solutions))


def _problems_for(request: RouteRequest, deadline: Deadline) -> list[RouteProblem]:
    """One for each place where the route may begin, in the order in which they are tried."""
    departures = departures_of(request.pattern, request.selection, deadline.progress)
    problems = [_problem_from(departure, request, deadline) for departure in departures]
    problems = [problem for problem in problems if problem.site.repeat_time <= (problem.repeat_time or math.inf)]
    if len(problems) == 1:
        return problems
    return [problem for problem in problems if Router(problem).without_parts()] or problems


def _problem_from(departure: Departure, request: RouteRequest, deadline: Deadline) -> RouteProblem:
    pattern = request.pattern
    goal = _goal_in(request.goal.plain.with_rule(pattern.rule.plain), deadline)
    start = departure.start.signal
    if max(abs(goal.x - start.x), abs(goal.y - start.y)) > MAX_DISTANCE_CELLS:
        raise PatternError(f"the goal is more than {MAX_DISTANCE_CELLS:,} cells from the signal")
    run = CircuitRun.for_trials(as_traced(pattern).rule, deadline.budget())
    site = site_of(pattern, departure, run, deadline)
    if site.surroundings.fixed.touch(goal.cells()):
        raise PatternError(f"the goal has no room: the {in_sentence(goal.kind.name)} would touch something there")
    gaps = set(site.gaps)
    repeat_time = min(filter(None, [*gaps, request.repeat_time]), default=None)

    def is_usable(part: MeasuredPart) -> bool:
        is_allowed = request.allows_periodic or part.scaffold.period == 1
        is_quick_enough = repeat_time is None or part.repeat_time <= repeat_time
        return is_allowed and is_quick_enough and all(keeps_up(part, gap) for gap in gaps)

    kit = Kit(filter(is_usable, track_parts(pattern.rule.plain.on(Grid()), deadline)))
    return RouteProblem(site, goal, request.wait, repeat_time, kit, run, Joints(run), deadline)


def _goal_in(pattern: Pattern, deadline: Deadline) -> Signal:
    signals = survey(pattern, deadline.progress).contents.signals if can_trace(pattern) else []
    if len(signals) != 1:
        raise PatternError(f"the goal must be one ship, or a Herschel or the like, and it has {len(signals):,} such")
    return signals[0]


def _solution(route: Route, board: Pattern, problem: RouteProblem) -> TrackSolution:
    track = route.track
    added = QuadTree.from_cells(cells_of(track.all_pieces, 0))
    ships_ahead = board.alive - problem.site.board.alive
    pattern = board.with_cells((board.board - ships_ahead) | added)
    generation = board.generation + route.generation
    title = f"{counted(len(track.all_pieces), 'part')} and {counted(added.population, 'cell')}"
    figures = f"generation {generation:,} · repeat time {route.repeat_time:,}"
    return TrackSolution(
        rle=write_text(pattern),
        population=pattern.population,
        title=title,
        origin=f"Routed with {parts_in_words(track.names) or 'no parts'}",
        subtitle=" · ".join(filter(None, [figures, parts_in_words(track.names)])),
        parts=track.names,
        generation=generation,
        repeat_time=route.repeat_time,
        size=added.population,
    )


def _failure(request: RouteRequest, problem: RouteProblem, is_impossible: bool) -> TrackAnswer:
    wish = "gets there"
    if request.wait is not None:
        wish = f"arrives in generation {request.pattern.generation + request.wait:,}"
    if problem.repeat_time:
        wish += f" with a repeat time of {problem.repeat_time:,} or less"
    if not is_impossible:
        return TrackAnswer(UNKNOWN, f"No route was found that {wish}")
    signals = problem.start_anchor, problem.goal
    limit = f"{MAX_REFLECTORS} reflectors"
    if not any(signal.is_ship for signal in signals):
        limit = f"{MAX_CONDUITS} conduits"
    elif not all(map(is_glider, signals)):
        limit += " and the fewest converters"
    return TrackAnswer(NONE, f"No route of up to {limit} {wish}")


def _earliest(request: RouteRequest, problem: RouteProblem) -> int | None:
    """The generation of the earliest route, if one was asked for that has not been found."""
    if request.wait is None:
        return None
    route = next(Router(replace(problem, generation=None), prefers_early=True).routes(), None)
    return request.pattern.generation + route.generation if route else None
