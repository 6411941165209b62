"""A board of pieces that each repeat and never meet, such as a stamp collection. The whole may take ages to repeat."""

import math
from contextlib import suppress

import numpy as np

from lifelab.analysis.budget import OutOfBudget
from lifelab.analysis.classify import periodic
from lifelab.analysis.classify.detectors.ash import WORK_FOR_A_CENSUS
from lifelab.analysis.classify.detectors.short_life import TRACED_GENERATIONS
from lifelab.analysis.classify.pieces import PeriodicPiece, PieceFinder
from lifelab.analysis.classify.watch import Look, Watch, is_near
from lifelab.analysis.findings import Finding, Settles, ending
from lifelab.analysis.objects.contact import first_contact
from lifelab.analysis.objects.cycle import distinct
from lifelab.core import Ints, Rect

# The first try comes at this generation, and each later one when the run is so many times as long.
_FIRST_TRY_GENERATION = 1000
_GROWTH_BETWEEN_TRIES = 8
# A pattern that began with fewer cells leaves nothing but ash, which has a detector of its own.
_MIN_CELLS = 150
# A board whose population has risen by more than this factor is taken to be growing.
_MAX_RISE = 1.02
_MIN_SAMPLES = 4
# A board whose box has spread by no more than this is taken to stay in place.
_MAX_BOUNDS_DRIFT_CELLS = 40
# The share of the remaining budget that one try may take.
_SHARE_IN_PLACE = 0.6
_SHARE_MOVING = 0.15
# A board that moves gets more if its population is known to be steady.
_SHARE_STEADY = 0.5


class PiecesDetector:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._run = watch.run
        grid = watch.rule.grid
        self._is_tube = grid.is_bounded and not grid.is_finite
        self._last_try = _FIRST_TRY_GENERATION // 4
        self._next_try = _FIRST_TRY_GENERATION

    def examine(self, look: Look) -> Finding | None:
        watch = self._watch
        now = look.now
        # What is too large or too slow for the survey of objects may yet repeat, so that brings the try forward.
        is_called_for = watch.has_unsorted_cells and now >= 2 * self._last_try
        if now < self._next_try and not (is_called_for or look.is_last):
            return None
        self._last_try = now
        self._next_try = _GROWTH_BETWEEN_TRIES * now
        if not self._is_likely(now) or not (pieces := self._pieces(now)):
            return None
        contact = first_contact([piece.trajectory for piece in pieces], budget=watch.budget)
        if contact is not None:
            watch.wait_for(now + contact)
            self._next_try = now + contact
            return None
        return self._finding(pieces, now)

    def _is_likely(self, now: int) -> bool:
        watch = self._watch
        populations = self._run.populations
        if watch.rule.has_b0 or watch.rule.grid.is_finite or watch.is_waiting or not is_near(self._run.board(now)):
            return False
        if len(populations) < _MIN_SAMPLES or (watch.pattern.population < _MIN_CELLS and not self._is_tube):
            return False
        _, early, _, late = np.array_split(populations, 4)
        return bool(late.mean() <= _MAX_RISE * early.mean())

    def _pieces(self, now: int) -> list[PeriodicPiece] | None:
        watch = self._watch
        board = self._run.board(now)
        room = (self._run.board(now // 2).bounds or Rect(0, 0, 1, 1)).grown(_MAX_BOUNDS_DRIFT_CELLS)
        is_in_place = not self._is_tube and Rect.around([room, board.bounds]) == room
        share = _SHARE_STEADY if watch.has_unsorted_cells else _SHARE_MOVING
        if is_in_place:
            share = _SHARE_IN_PLACE
        finder = PieceFinder(watch.rule, watch.options, watch.budget.at_most(share * watch.budget.left))
        with suppress(OutOfBudget):
            if is_in_place:
                return finder.in_place(board, 2 * now)
            return finder.apart(board, max(now // 2, TRACED_GENERATIONS))
        return None

    def _finding(self, pieces: list[PeriodicPiece], now: int) -> Finding:
        """For pieces that never meet."""
        run = self._run
        budget = self._watch.budget
        finder = PieceFinder(run.rule, self._watch.options, budget)

        def cells_at(generation: int) -> Ints:
            return finder.cells_at(pieces, generation - now)

        def is_pieces(generation: int) -> bool:
            expected = cells_at(generation)
            cells = run.cells(generation)
            return len(expected) == len(cells) and np.array_equal(distinct(expected), cells)

        lifespan = run.first_generation(is_pieces, now, is_likely_early=True)
        population = run.board(lifespan).population
        census = finder.census(pieces, budget.at_most(min(WORK_FOR_A_CENSUS, budget.left / 2)))
        if len({piece.velocity for piece in pieces}) > 1:
            return Settles(lifespan, population, census, parts=() if lifespan else periodic.parts_in(census, run.rule))
        period = math.lcm(*(piece.period for piece in pieces))
        dx, dy = (distance * period // pieces[0].period for distance in pieces[0].move)
        whole = periodic.of_phases(
            run.rule,
            run.start + lifespan,
            period,
            (dx, dy),
            lambda time: distinct(cells_at(lifespan + time)),
            census,
            budget,
            is_at_hand=not self._is_tube and all(piece.cycle for piece in pieces),
        )
        return ending(lifespan, population, whole)
