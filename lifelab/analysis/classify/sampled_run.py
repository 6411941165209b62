"""A pattern run forward by the engines, with its population sampled and any generation on call."""

from collections.abc import Callable
from dataclasses import replace

from lifelab.analysis.budget import MAX_POPULATION, Budget
from lifelab.analysis.classify.return_watch import ReturnWatch
from lifelab.analysis.recurrence import translation
from lifelab.core import Board, Ints, Pattern, QuadTree, divisors
from lifelab.engines import warmup
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.registry import TILES

# The tiles engine's stride, at which it skips what has settled.
SAMPLE_EVERY = 4
_MAX_KEPT_NODES = 4_000_000
_LONG_WAY, _FIRST_LAP = 50_000, 256


class SampledRun:
    """Generations count from the pattern as given, and on the unbounded plane cells from its corner."""

    def __init__(self, pattern: Pattern, options: EngineOptions, budget: Budget) -> None:
        self.rule, self.start, self.budget = pattern.rule, pattern.generation, budget
        tree = pattern.alive if self.rule.grid.is_bounded else pattern.alive.moved_to(0, 0)
        self._options = replace(options, threads=1, memory_budget=min(options.memory_budget, 2**29))
        steady = "tiles" if TILES.can_run(Board.of(tree), self.rule) else "auto"
        if steady == "tiles" and options.waits_for_kernels:
            budget.excuse(warmup.load_kernels)
        self._sampler, self._seeker = AutoEngine(steady, self._options), AutoEngine(steady, self._options)
        self._sampler.load(tree, self.rule, self.start)
        self._sought: int | None = None
        self._kept = {0: tree}
        self.populations = [tree.population]
        # On a finite grid: a multiple of the period, once the board has been seen to come back.
        self.lap = 0
        self._watch = ReturnWatch(tree, 0) if self.rule.grid.is_finite else None

    @property
    def generation(self) -> int:
        """How far the samples reach."""
        return self._sampler.generation - self.start

    def sample_until(self, generation: int) -> None:
        """Stops early if the board dies, outgrows the budget, or has just been seen to come back."""
        while self.generation + SAMPLE_EVERY <= generation and 0 < self.populations[-1] <= MAX_POPULATION:
            self._sampler.advance(SAMPLE_EVERY, self.budget.is_spent)
            self.budget.check()
            self.populations.append(self._sampler.population)
            if self._watch and self._watch.has_returned(self._sampler):
                self.lap, self._watch = self.generation - self._watch.generation, None
                break
            # The board to compare with is renewed ever more rarely.
            if self._watch and self.generation > 3 * self._watch.generation + _FIRST_LAP:
                self._watch = ReturnWatch(self._sampler.snapshot().alive, self.generation)
        self._keep(self.generation, self._sampler.snapshot().alive)

    def leap_to(self, generation: int) -> None:
        """Go far ahead without sampling; the series starts afresh."""
        tree = self.board(generation)
        self._sampler.load(tree, self.rule, self.start + generation)
        self.populations = [tree.population]

    def board(self, generation: int) -> QuadTree:
        if generation not in self._kept:
            earlier = max(kept for kept in self._kept if kept < generation)
            is_far = generation - earlier > _LONG_WAY
            engine = AutoEngine("auto", self._options) if is_far else self._seeker
            if is_far or self._sought != earlier:
                engine.load(self._kept[earlier], self.rule, self.start + earlier)
            self._sought = None
            engine.advance(generation - earlier, self.budget.is_spent)
            self.budget.check()
            self._sought = None if is_far else generation
            self._keep(generation, engine.snapshot().alive)
        return self._kept[generation]

    def kept_near(self, generation: int) -> tuple[int, QuadTree]:
        """The nearest board that takes no running, and its generation."""
        return min(self._kept.items(), key=lambda item: abs(item[0] - generation))

    def cells(self, generation: int) -> Ints:
        return self.board(generation).cells()

    def _keep(self, generation: int, tree: QuadTree) -> None:
        if len(self._kept) > 200 or len(self._kept) * tree.nodes.size > _MAX_KEPT_NODES:
            self._kept = {kept: self._kept[kept] for kept in sorted(self._kept)[::2]}
        self._kept[generation] = tree

    def first_generation(self, holds: Callable[[int], bool], known: int, is_likely_early: bool = False) -> int:
        """The first generation of which something is true that stays true, and is at `known`."""
        low, high = (0, known) if is_likely_early else (-1, known)
        if is_likely_early and holds(0):
            return 0
        while high - low > 1:
            quarter = (high - low) // 4
            # Boards already at hand make the first cuts.
            kept = sorted(generation for generation in self._kept if low + quarter < generation < high - quarter)
            middle = kept[len(kept) // 2] if kept else (low + high) // 2
            middle = min(middle, 4 * low + 1) if is_likely_early else middle
            low, high = (low, middle) if holds(middle) else (middle, high)
        return high


def find_recurrence(run: SampledRun, start: int, lag: int, tries: int) -> tuple[int, tuple[int, int]] | None:
    """The least period and its displacement, if the board at `start` is back after a multiple of `lag`."""
    board, grid = run.board(start), run.rule.grid
    multiples = range(lag, lag * tries + 1, lag)
    found = next((span for span in multiples if translation(board, run.board(start + span), grid)), None)
    for period in divisors(found) if found else []:
        move = None if run.rule.alternates and period % 2 else translation(board, run.board(start + period), grid)
        # Nothing outruns light: a longer move is a likeness between different parts, or half a lap.
        if move and max(map(abs, move)) <= period:
            return period, move
    return None
