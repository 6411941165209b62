"""Routes on which the signal flies as a glider. Any other signal is turned into one first, or made from one last."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.cycle import box_of, longer_side
from lifelab.analysis.objects.signals import Signal, glider_of
from lifelab.circuits.tracks.courses import CourseSearch, ReflectorCourse, Span
from lifelab.circuits.tracks.joints import is_in_the_way
from lifelab.circuits.tracks.layout import Layouts
from lifelab.circuits.tracks.pieces import Chain, flown, is_glider
from lifelab.circuits.tracks.sketch import Sketch
from lifelab.circuits.tracks.track import Track
from lifelab.core import ORIENTATIONS
from lifelab.searches.routes.chains import first_variants
from lifelab.searches.routes.problem import RouteProblem

# The limits of the search: its steps, the orders of parts that it lays out, and the layouts drawn for each.
_MAX_STEPS = 150_000
_MAX_COURSES = 1500
_LAYOUTS_PER_COURSE = 3000
_LAYOUTS_AT_A_GLANCE = 200
# Of one order of parts, the engine tries at most so many layouts.
_TRIALS_PER_COURSE = 3
# A detour may go this far beyond the size of what is on the board.
_DETOUR_CELLS = 150
# The most parts that turn a signal into a glider, or a glider into the goal.
_MAX_CONVERTERS = 3
# The periods that a ship other than a glider may fly at the start or before the goal.
_SHIP_FLIGHTS = (0, 4, 16, 48)


class _Converter(NamedTuple):
    """Pieces in their places, and the glider that they give or take."""

    pieces: Chain
    glider: Signal

    @property
    def cost(self) -> int:
        return sum(piece.cost for piece in self.pieces)


class RouteCandidate(NamedTuple):
    """A track, and the signal that it brings to the goal's anchor."""

    track: Track
    signal: Signal


class FlightSearch:
    def __init__(self, problem: RouteProblem, prefers_early: bool) -> None:
        self._problem = problem
        self._prefers_early = prefers_early
        self._ends = list(product(_openings(problem), _closings(problem)))
        spans = [Span(first.glider, last.glider, first.cost + last.cost) for first, last in self._ends]
        self._search = CourseSearch(problem.kit, spans, problem.is_timed)
        self._random = np.random.default_rng(0)
        busy = problem.surroundings.busy.cells
        self._max_detour = _DETOUR_CELLS + (longer_side(box_of(busy)) if len(busy) else 0)
        self._has_candidates = False

    @property
    def is_impossible(self) -> bool:
        """Whether arithmetic has ruled out every order of reflectors, with each of the shortest converters."""
        signals = self._problem.start_anchor, self._problem.goal_anchor
        # A converter is left out if it has no room, and any other ship than a glider is tried at a few places only.
        has_room = not len(self._problem.surroundings.fixed.cells)
        has_every_end = all(is_glider(signal) or (has_room and not signal.is_ship) for signal in signals)
        return has_every_end and self._search.is_exhausted and not self._has_candidates

    def candidates(self, max_courses: int = _MAX_COURSES) -> Iterator[RouteCandidate]:
        """Those in which nothing is in anything's way, the ones with the fewest cells first."""
        for course in islice(self._search.courses(_MAX_STEPS, self._problem.deadline.budget()), max_courses):
            self._has_candidates = True
            yield from islice(self._laid_out(course), _TRIALS_PER_COURSE)

    def _laid_out(self, course: ReflectorCourse) -> Iterator[RouteCandidate]:
        problem = self._problem
        opening, closing = self._ends[course.span]
        # Like the reflectors, the closing pieces start with no flight before them.
        last_pieces = (piece.moved_by(closing.glider, course.output) for piece in closing.pieces)
        pieces = (*opening.pieces, *course.reflectors, *last_pieces)
        sketch = Sketch(problem.start_anchor, pieces, course.total)
        # Most orders of parts force two lanes to cross, which a few layouts show.
        if not Layouts.drawn(sketch, _LAYOUTS_AT_A_GLANCE, self._random, self._max_detour).without_clashes():
            return
        layouts = Layouts.drawn(sketch, _LAYOUTS_PER_COURSE, self._random, self._max_detour).without_clashes(
            problem.surroundings
        )
        reflectors = slice(len(opening.pieces), len(opening.pieces) + len(course.reflectors))
        for row in self._best_first(layouts):
            problem.deadline.check()
            track = layouts.track(row)
            if not any(problem.surroundings.busy.touch(piece.footprint) for piece in track.pieces[reflectors]):
                delay = course.output.birth - closing.glider.birth + int(layouts.generations[row])
                yield RouteCandidate(track, problem.goal_anchor.moved(0, 0, delay))

    def _best_first(self, layouts: Layouts) -> list[int]:
        if self._prefers_early:
            return np.lexsort((layouts.areas, layouts.generations)).tolist()
        return np.lexsort((layouts.generations, layouts.areas)).tolist()


def _openings(problem: RouteProblem) -> list[_Converter]:
    start = problem.start_anchor
    if is_glider(start):
        return [_Converter((), start)]
    starts = [flown(start, periods) for periods in _SHIP_FLIGHTS] if start.is_ship else [start]
    pieces = [piece for signal in starts for piece in problem.kit.pieces_after(signal)]
    chains: list[Chain] = [(first,) for piece in pieces for first in first_variants(piece, problem)]
    for _ in range(_MAX_CONVERTERS):
        done = [chain for chain in chains if is_glider(chain[-1].output) and _has_room(chain, problem)]
        if done:
            return [_Converter(chain, chain[-1].output) for chain in done]
        chains = _extended(chains, problem)
    return []


def _closings(problem: RouteProblem) -> list[_Converter]:
    goal = problem.goal_anchor
    if is_glider(goal):
        return [_Converter((), goal)]
    goals = [flown(goal, -periods) for periods in _SHIP_FLIGHTS] if goal.is_ship else [goal]
    glider = glider_of(problem.run.rule)
    pieces = problem.kit.pieces_after(glider) if glider else []
    chains: list[Chain] = [(piece,) for piece in pieces if not is_glider(piece.output)]
    for length in range(1, _MAX_CONVERTERS + 1):
        placed = (each for chain in chains for signal in goals for each in _ending_at(chain, signal))
        if done := [chain for chain in placed if _has_room(chain, problem)]:
            return [_Converter(chain, chain[0].input) for chain in done]
        if length < _MAX_CONVERTERS:
            chains = _extended(chains, problem)
    return []


def _extended(chains: list[Chain], problem: RouteProblem) -> list[Chain]:
    """With one more piece, which changes the kind of signal."""
    return [
        (*chain, fitted)
        for chain in chains
        if not chain[-1].output.is_ship
        for piece in problem.kit.pieces_after(chain[-1].output)
        if piece.output.kind not in {each.input.kind for each in chain} | {chain[-1].output.kind}
        and not any(is_in_the_way(earlier, piece) for earlier in chain[:-1])
        for fitted in problem.joints.fitted(chain[-1], piece)[:1]
    ]


def _ending_at(chain: Chain, signal: Signal) -> Iterator[Chain]:
    """The chain, turned and moved so that it gives that signal."""
    if chain[-1].output.kind is not signal.kind:
        return
    for orientation in ORIENTATIONS:
        turned = [piece.placed(orientation, 0, 0, 0) for piece in chain]
        output = turned[-1].output
        if output.orientation == signal.orientation:
            yield tuple(piece.moved_by(output, signal) for piece in turned)


def _has_room(chain: Chain, problem: RouteProblem) -> bool:
    return not any(problem.surroundings.fixed.touch(piece.footprint) for piece in chain)
