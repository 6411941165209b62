"""The classifier for rules that are not Life-like: the board is watched until it, or each of its parts, is back."""

import math
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, product
from typing import NamedTuple

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.classify.detectors.growth import SURE_POPULATION
from lifelab.analysis.classify.detectors.state_parts import StateParts
from lifelab.analysis.classify.population_series import observed_growth
from lifelab.analysis.counted_engine import run_for, work_per_byte_cell
from lifelab.analysis.findings import Dies, Empty, Finding, Grows, Repeats, Undecided, ending
from lifelab.analysis.recurrence import Recurrence, find_cycle
from lifelab.core import Board, Cell, Grid, Pattern, Rect, Surface
from lifelab.engines import warmup
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.protocol import EngineOptions, OutOfRoom
from lifelab.engines.registry import tile_side
from lifelab.engines.stepping import phases_of

# A key is remembered for each of at most so many generations.
_MAX_KEYS = 2_000_000
# Beyond this many phases, or cells in all phases together, they are not listed to be measured.
_MAX_PHASES = 600
_MAX_PHASE_CELLS = 400_000
# Keys are equal by chance next to never, so a longer list of sightings is of boards that were built to collide.
_MAX_SIGHTINGS_COMPARED = 4
# The board is first split into parts at this generation, and then each time the run is so many times as long.
_FIRST_SPLIT_GENERATION = 64
_GROWTH_BETWEEN_SPLITS = 3
_MAX_CELLS_SPLIT = 100_000
_SPLIT_BUDGET_SHARE = 0.15
# The work of a generation besides its stepping, and how often that is reckoned afresh.
_WORK_PER_GENERATION = 50
_WORK_PER_BLOCK = 0.03
_GENERATIONS_PER_RECKONING = 8
# The run of a large board is checked for growth this often, and stops if there is any.
_GENERATIONS_PER_GROWTH_CHECK = 256
# A shorter run says nothing of growth.
_MIN_OBSERVED_GENERATIONS = 500
# The memory that any board may grow into while it is watched.
_BYTES_TO_GROW_INTO = 128 << 20
# What it gets for each cell of the tiles that it starts on: three buffers, for those tiles and the eight round each.
_BYTES_PER_COVERED_CELL = 27
_NO_BOX = Rect(0, 0, 0, 0)


def watch_states(pattern: Pattern, limit: int, budget: Budget, options: EngineOptions) -> Finding:
    """A key of each generation says when to look, and the states themselves are then compared."""
    pattern = pattern.with_notes(())
    if not pattern.bounds and not pattern.rule.fills_space:
        return Empty()
    warmup.wait_for_kernels(budget.progress, (Kernels.STATES,))
    watcher = _Watcher(pattern, budget, _with_modest_memory(pattern, options))
    try:
        return watcher.watch(min(limit, _MAX_KEYS))
    except (OutOfBudget, OutOfRoom):
        return watcher.so_far()


def _with_modest_memory(pattern: Pattern, options: EngineOptions) -> EngineOptions:
    """At a long range, one cell can fill any memory within seconds, and no verdict would come of that."""
    side = tile_side(pattern.rule)
    covered = pattern.alive.square_count(side.bit_length() - 1) * side**2
    modest = _BYTES_TO_GROW_INTO + _BYTES_PER_COVERED_CELL * covered
    return replace(options, memory_budget=min(options.memory_budget, modest))


class _Sighting(NamedTuple):
    """When a board with some key was last seen, and where its corner was."""

    time: int
    x: int
    y: int


class _Watcher:
    """Finds where a cycle of many states begins, by a key of every generation, since the boards are too big to keep."""

    def __init__(self, pattern: Pattern, budget: Budget, options: EngineOptions) -> None:
        self._pattern = pattern
        self._budget = budget
        self._options = options
        grid = pattern.rule.grid
        # Elsewhere an edge makes one place differ from another, so only a return in place counts.
        self._may_move_across = grid.is_plain_torus or (grid.surface is Surface.PLANE and not grid.width)
        self._may_move_down = grid.is_plain_torus or (grid.surface is Surface.PLANE and not grid.height)
        self._populations: list[int] = []
        self._sightings: dict[str, list[_Sighting]] = {}
        self._next_split = _FIRST_SPLIT_GENERATION

    def watch(self, limit: int) -> Finding:
        from lifelab.engines.multistate.tiles import StateTilesEngine

        pattern = self._pattern
        engine = StateTilesEngine(self._options)
        engine.load(pattern.board, pattern.rule, pattern.generation)
        work = 0.0
        for time in range(limit + 1):
            engine.advance(pattern.generation + time - engine.generation, self._budget.is_stopped)
            if time % _GENERATIONS_PER_RECKONING == 0:
                work = _WORK_PER_GENERATION + _WORK_PER_BLOCK * engine.size_in_blocks
                work += work_per_byte_cell(pattern.rule) * engine.changing_cells
            self._budget.spend(work)
            self._budget.check()
            bounds, fingerprint = engine.fingerprint()
            if not bounds and not pattern.rule.fills_space:
                return Dies(time)
            if finding := self._repeat_at(time, fingerprint, bounds or _NO_BOX):
                return finding
            self._populations.append(engine.population)
            if time in (self._next_split, limit) and (finding := self._as_parts(engine.snapshot(), time, time)):
                return finding
            is_check_due = self._populations[-1] > SURE_POPULATION and time % _GENERATIONS_PER_GROWTH_CHECK == 0
            if is_check_due and isinstance(self.so_far(), Grows):
                break
        return self.so_far()

    def _repeat_at(self, time: int, fingerprint: int, box: Rect) -> Finding | None:
        sightings = self._sightings.setdefault(self._key(fingerprint, box, time), [])
        # Equal keys only nominate a generation; the states themselves decide.
        for last in sightings[-_MAX_SIGHTINGS_COMPARED:]:
            earlier = self._after(self._pattern, last.time)
            recurrence = Recurrence(time - last.time, (box.x - last.x, box.y - last.y))
            if self._comes_back(earlier, recurrence):
                return self._finding(earlier, recurrence)
        sightings.append(_Sighting(time, box.x, box.y))
        return None

    def _key(self, fingerprint: int, box: Rect, time: int) -> str:
        """Equal for two generations if the later is the earlier come back. Text takes less memory than a tuple."""
        rule = self._pattern.rule
        x = 0 if self._may_move_across else box.x
        y = 0 if self._may_move_down else box.y
        # Some rules tell odd generations from even ones, or odd places from even ones.
        time_parity = rule.allows_repeat(time, (0, 0))
        place_parity = rule.allows_repeat(0, (box.x, box.y))
        return f"{fingerprint:x} {box.width} {box.height} {x} {y} {time_parity:d}{place_parity:d}"

    def _as_parts(self, board: Board, now: int, max_period: int) -> Finding | None:
        """Parts that fly apart never come back as a whole, and those of different periods only after ages."""
        self._next_split *= _GROWTH_BETWEEN_SPLITS
        rule = self._pattern.rule
        if rule.grid.is_bounded or rule.has_b0 or rule.fills_space:
            return None
        if board.occupied.population > _MAX_CELLS_SPLIT or observed_growth(self._populations):
            return None
        budget = self._budget.at_most(_SPLIT_BUDGET_SHARE * self._budget.left)
        parts = StateParts(self._pattern, max_period, budget, self._options)
        with suppress(OutOfBudget):
            return parts.examine(board, now, lambda time: self._after(self._pattern, time).board)
        return None

    def so_far(self) -> Grows | Undecided:
        span = max(len(self._populations) - 1, 0)
        may_grow = span >= _MIN_OBSERVED_GENERATIONS and not self._pattern.rule.grid.is_finite
        if may_grow and (growth := observed_growth(self._populations)):
            return Grows(growth, span)
        return Undecided(span)

    def _after(self, pattern: Pattern, generations: int) -> Pattern:
        return run_for(pattern, generations, self._budget, self._options)

    def _comes_back(self, pattern: Pattern, recurrence: Recurrence) -> bool:
        period, move = recurrence
        return pattern.rule.allows_repeat(period, move) and self._after(pattern, period) == pattern.shift(*move)

    def _least_on_torus(self, pattern: Pattern, known: Recurrence) -> Recurrence:
        """The least period and the shortest move that add up to a known recurrence, but for whole laps."""
        grid = pattern.rule.grid

        def move_after(span: int) -> Cell | None:
            later = self._after(pattern, span)
            if later.population != pattern.population:
                return None
            count = known.period // span
            moves = product(_steps(count, known.move[0], grid.width), _steps(count, known.move[1], grid.height))
            for move in sorted(moves, key=lambda move: math.hypot(*move)):
                self._budget.check()
                if pattern.rule.allows_repeat(span, move) and later == pattern.shift(*move):
                    return move
            return None

        return find_cycle(move_after, [known.period], pattern.rule) or known

    def _finding(self, repeating: Pattern, recurrence: Recurrence) -> Finding:
        start = self._pattern
        lifespan = repeating.generation - start.generation
        if start.rule.grid.is_plain_torus and any(recurrence.move):
            # A ship that lies across a seam has other keys, so a shorter period or an earlier start may be hidden.
            recurrence = self._least_on_torus(repeating, recurrence)
            lifespan = bisect_left(
                range(lifespan), True, key=lambda time: self._comes_back(self._after(start, time), recurrence)
            )
        period, move = recurrence
        outcome = Repeats(period, move)
        if lifespan:
            return ending(lifespan, self._populations[lifespan], outcome)
        split = self._as_parts(repeating.board, 0, period)
        if isinstance(split, Repeats):
            outcome = replace(outcome, parts=split.parts)
        if period > _MAX_PHASES or sum(self._populations[:period]) > _MAX_PHASE_CELLS:
            return outcome
        # On a torus, the phases are taken where no seam cuts them.
        if any(move) and self._comes_back_on_open_plane(repeating, recurrence):
            repeating = repeating.with_rule(start.rule.on(Grid()))
        boards = [each.board for each in islice(phases_of(repeating, self._options, self._budget.progress), period + 1)]
        heat = sum(before.toggled(after).alive.population for before, after in pairwise(boards)) / period
        return replace(outcome, phases=tuple(boards[:-1]), heat=heat)

    def _comes_back_on_open_plane(self, pattern: Pattern, recurrence: Recurrence) -> bool:
        rule = pattern.rule.on(Grid())
        return not rule.grid_fault and self._comes_back(pattern.with_rule(rule), recurrence)


def _steps(count: int, total: int, lap: int) -> list[int]:
    """The steps, of at most half a lap, of which `count` end where `total` does. A lap of 0 is endless."""
    if not lap:
        return [] if total % count else [total // count]
    totals = (total + laps * lap for laps in range(-count // 2 - 1, count // 2 + 2))
    return [each // count for each in totals if each % count == 0 and abs(each // count) <= lap // 2]
