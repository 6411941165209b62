"""The classifier for rules that are not Life-like: the board is not taken apart, but watched until it comes back."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise, product

from lifelab.analysis.budget import MAX_POPULATION, MAX_SPAN, Budget, OutOfTime
from lifelab.analysis.classify import verdicts
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.population_series import observed_growth
from lifelab.core.cells.orientation import Cell
from lifelab.core.pattern import Pattern
from lifelab.core.periods import divisors
from lifelab.core.rules.grid import Grid, Surface
from lifelab.engines import warmup
from lifelab.engines.protocol import EngineOptions, OutOfRoom
from lifelab.engines.registry import STATE_KERNELS, tile_side
from lifelab.engines.stepping import engine_for, phases_of, reached

# A key is remembered for each of at most so many generations.
_MOST_KEYS = 2_000_000
_MOST_PHASES, _MOST_PHASE_CELLS = 600, 400_000
# Growth is reported once it has gone this far, and at the end of the budget if it has gone on for long enough.
_SURE_POPULATION, _SHORTEST_OBSERVATION = 100_000, 500
# The memory that any board may grow into while it is watched.
_BYTES_TO_GROW_INTO = 128 << 20
# What it gets for each cell of the tiles that it starts on: three buffers, for those tiles and the eight round each.
_BYTES_PER_COVERED_CELL = 27


def classify_whole_states(pattern: Pattern, limit: int, budget: Budget, options: EngineOptions) -> Classification:
    """A key of each generation says when to look, and the states themselves are then compared."""
    pattern, bounds = pattern.with_notes(()), pattern.bounds
    if not bounds and not pattern.rule.fills_space:
        return verdicts.empty()
    if pattern.population > MAX_POPULATION or (bounds and max(bounds[2:]) > MAX_SPAN):
        return verdicts.undecided(0, "it is too large to follow; select a part of it")
    budget.excuse(partial(warmup.prepare_kernels, budget.progress, STATE_KERNELS))
    watcher = _Watcher(pattern, budget, _with_modest_memory(pattern, options))
    try:
        return watcher.watch(min(limit, _MOST_KEYS))
    except (OutOfTime, OutOfRoom):
        return watcher.so_far()


def _with_modest_memory(pattern: Pattern, options: EngineOptions) -> EngineOptions:
    """At a long range, one cell can fill any memory within seconds, and no verdict would come of that."""
    side = tile_side(pattern.rule)
    covered = pattern.alive.square_count(side.bit_length() - 1) * side**2
    modest = _BYTES_TO_GROW_INTO + _BYTES_PER_COVERED_CELL * covered
    return replace(options, memory_budget=min(options.memory_budget, modest))


class _Watcher:
    def __init__(self, pattern: Pattern, budget: Budget, options: EngineOptions) -> None:
        self._pattern, self._budget, self._options = pattern, budget, options
        grid = pattern.rule.grid
        # Elsewhere an edge makes one place differ from another, so only a return in place counts.
        self._may_move = [
            grid.is_plain_torus or (grid.surface is Surface.PLANE and not size) for size in (grid.width, grid.height)
        ]
        self._populations: list[int] = []

    def watch(self, limit: int) -> Classification:
        from lifelab.engines.multistate.tiles import StateTilesEngine

        pattern, engine = self._pattern, StateTilesEngine(self._options)
        engine.load(pattern.board, pattern.rule, pattern.generation)
        seen: dict[int, tuple[int, int, int]] = {}
        moves_x, moves_y = self._may_move
        for time in range(limit + 1):
            engine.advance(pattern.generation + time - engine.generation, self._budget.is_spent)
            self._budget.check()
            box, key = engine.fingerprint()
            if not box and not pattern.rule.fills_space:
                return verdicts.dies(pattern, time)
            x, y, width, height = box or (0, 0, 0, 0)
            key = hash((key, width, height, 0 if moves_x else x, 0 if moves_y else y, self._parities(time, (x, y))))
            if key in seen:
                first, move = seen[key][0], (x - seen[key][1], y - seen[key][2])
                if self._comes_back(earlier := self._after(pattern, first), time - first, move):
                    return self._verdict(earlier, time - first, move)
            seen[key] = time, x, y
            self._populations.append(population := engine.population)
            if population > _SURE_POPULATION and time % 256 == 0 and self.so_far().growth:
                break
        return self.so_far()

    def _parities(self, time: int, corner: Cell) -> tuple[bool, bool]:
        """Whether the time, and the place, are as good as even to the rule."""
        rule = self._pattern.rule
        return rule.allows_repeat(time, (0, 0)), rule.allows_repeat(0, corner)

    def so_far(self) -> Classification:
        span = max(len(self._populations) - 1, 0)
        may_grow = span >= _SHORTEST_OBSERVATION and not self._pattern.rule.grid.is_finite
        growth = observed_growth(self._populations) if may_grow else None
        return verdicts.growing(growth, span) if growth else verdicts.undecided(span)

    def _after(self, pattern: Pattern, generations: int) -> Pattern:
        engine = engine_for(pattern, self._options, "tiles")
        engine.advance(generations, self._budget.is_spent)
        self._budget.check()
        return reached(pattern, engine)

    def _comes_back(self, pattern: Pattern, period: int, move: Cell) -> bool:
        return pattern.rule.allows_repeat(period, move) and self._after(pattern, period) == pattern.shift(*move)

    def _cycles_within(self, pattern: Pattern, period: int, move: Cell) -> Iterator[tuple[int, Cell]]:
        """On a torus, the periods and moves that add up to those but for whole laps, the least first."""
        grid = pattern.rule.grid
        for part in divisors(period):
            later, count = self._after(pattern, part), period // part
            if later.population == pattern.population:
                steps = map(partial(_shares, count), move, (grid.width, grid.height))
                for step in sorted(product(*steps), key=lambda step: math.hypot(*step)):
                    self._budget.check()
                    if pattern.rule.allows_repeat(part, (step[0], step[1])) and later == pattern.shift(*step):
                        yield part, (step[0], step[1])

    def _verdict(self, repeating: Pattern, period: int, move: Cell) -> Classification:
        start, lifespan = self._pattern, repeating.generation - self._pattern.generation
        if start.rule.grid.is_plain_torus and any(move):
            # A ship that lies across a seam has other keys, so a shorter period or an earlier start may be hidden.
            period, move = next(self._cycles_within(repeating, period, move))
            lifespan = bisect_left(
                range(lifespan), True, key=lambda time: self._comes_back(self._after(start, time), period, move)
            )
        outcome = replace(verdicts.periodic(start.rule, period, move, None, {}, None, None), census=None)
        if lifespan:
            population = self._populations[lifespan]
            return replace(verdicts.settles(start, lifespan, population, {}, outcome), census=None)
        if period > _MOST_PHASES or sum(self._populations[:period]) > _MOST_PHASE_CELLS:
            return outcome
        # On a torus, the phases are taken where no seam cuts them.
        repeating = (
            repeating.with_rule(start.rule.on(Grid()))
            if any(move) and self._is_free(repeating, period, move)
            else repeating
        )
        boards = [each.board for each in islice(phases_of(repeating, self._options, self._budget.progress), period + 1)]
        heat = sum(before.toggled(after).alive.population for before, after in pairwise(boards)) / period
        return replace(outcome, phases=tuple(boards[:-1]), heat=heat)

    def _is_free(self, pattern: Pattern, period: int, move: Cell) -> bool:
        """Whether it does the same on the open plane."""
        rule = pattern.rule.on(Grid())
        return not rule.grid_fault and self._comes_back(pattern.with_rule(rule), period, move)


def _shares(count: int, total: int, lap: int) -> list[int]:
    """The steps, of at most half a lap, of which `count` end where `total` does. A lap of 0 is endless."""
    if not lap:
        return [] if total % count else [total // count]
    whole = (total + laps * lap for laps in range(-count // 2 - 1, count // 2 + 2))
    return [each // count for each in whole if each % count == 0 and abs(each // count) <= lap // 2]
