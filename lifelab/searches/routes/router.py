"""Finding routes: candidates from arithmetic and geometry, each finished with eaters and then run."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lifelab.circuits.tracks.eaters import with_eaters
from lifelab.circuits.tracks.pieces import anchor_before, period_of
from lifelab.circuits.tracks.track import Track
from lifelab.core import Surface
from lifelab.core.periods import rounded_up
from lifelab.searches.routes.chains import ChainSearch
from lifelab.searches.routes.confirming import repeat_time_of, works_on_board
from lifelab.searches.routes.flights import FlightSearch, RouteCandidate
from lifelab.searches.routes.problem import RouteProblem

# The earliest route is chosen among so many orders of parts.
_COURSES_FOR_EARLIEST = 100
# The most candidates of each search that the engine runs.
_MAX_TRIALS = 600


class Route(NamedTuple):
    """A track that the engine has confirmed. Its `generation` counts from the board's own."""

    track: Track
    generation: int
    repeat_time: int


class Router:
    """Works on one problem. If it `prefers_early`, it looks for the earliest routes and not for the smallest."""

    def __init__(self, problem: RouteProblem, prefers_early: bool = False) -> None:
        self._problem = problem
        self._prefers_early = prefers_early
        # Once no route has been found: whether arithmetic alone has ruled them all out.
        self.is_impossible = False

    def routes(self) -> Iterator[Route]:
        """No two have the same parts. From one active object to another, a glider is used only if no chain is found."""
        problem = self._problem
        has_chain_candidates = False
        if route := self.without_parts():
            yield route
            return
        if not problem.start_anchor.is_ship and not problem.goal.is_ship:
            chains = ChainSearch(problem, self._prefers_early)
            has_found = False
            for route in self._confirmed(RouteCandidate(Track(chain), chain[-1].output) for chain in chains.chains()):
                has_found = True
                yield route
            if has_found:
                return
            has_chain_candidates = chains.has_candidates
        flights = FlightSearch(problem, self._prefers_early)
        if self._prefers_early:
            yield from self._confirmed(_earliest_first(flights))
        else:
            yield from self._confirmed(flights.candidates())
        # Arithmetic knows nothing of a grid's joined edges.
        is_on_plane = problem.run.rule.grid.surface is Surface.PLANE
        self.is_impossible = flights.is_impossible and not has_chain_candidates and is_on_plane

    def without_parts(self) -> Route | None:
        """The route of a signal that comes to the goal by itself."""
        problem = self._problem
        arrived = problem.start_anchor
        goal = problem.goal_anchor
        if arrived.is_ship:
            arrived = anchor_before(arrived, round(arrived.time_of_passing(goal.middle(goal.birth))))
        generation = problem.generation_of(arrived)
        is_there = arrived._replace(birth=0) == goal._replace(birth=0)
        return self._route_of(Track(()), generation) if is_there and problem.generation in (None, generation) else None

    def _confirmed(self, candidates: Iterable[RouteCandidate]) -> Iterator[Route]:
        problem = self._problem
        found: list[Counter[str]] = []
        trials = 0
        for candidate in candidates:
            problem.deadline.check()
            names = Counter(candidate.track.names)
            track = None if names in found else with_eaters(candidate.track, problem.surroundings.busy)
            if not track:
                continue
            if route := self._route_of(track, problem.generation_of(candidate.signal)):
                found.append(names)
                yield route
            trials += 1
            if trials == _MAX_TRIALS:
                return

    def _route_of(self, track: Track, generation: int) -> Route | None:
        problem = self._problem
        if not works_on_board(track, generation, problem):
            return None
        repeat_time = repeat_time_of(track, generation, problem)
        if not repeat_time:
            return None
        site = problem.site
        repeat_time = rounded_up(max(repeat_time, site.repeat_time), math.lcm(site.period, period_of(track.pieces)))
        if repeat_time > (problem.repeat_time or repeat_time):
            return None
        return Route(track, generation, repeat_time)


def _earliest_first(flights: FlightSearch) -> list[RouteCandidate]:
    return sorted(flights.candidates(_COURSES_FOR_EARLIEST), key=lambda candidate: candidate.signal.birth)
