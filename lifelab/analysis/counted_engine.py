"""Running a pattern for analysis, at a cost in work that is the same on every machine.

The engine `auto` chooses by the clock, and another stands in while the kernels are compiled. So the cost is reckoned
from the board alone: from its cells, and from how much of it is changing, which is measured now and then. A long way
is first tried with HashLife, whose own count of nodes does not depend on the machine.
"""

from dataclasses import replace
from typing import NamedTuple

from lifelab.analysis.budget import Budget, cost_factor
from lifelab.core import Board, Bytes, Pattern, QuadTree, Rect, Rule, Viewport
from lifelab.engines import warmup
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.registry import STATE_TILES, TILES, engines_for, tile_side

# The generations of a round. It is the tiles engine's stride, at which that skips what has settled.
ROUND = 4
_MAX_ENGINE_BYTES = 2**29
# A run is cut into pieces of at most this much work, so that it stops soon after its budget is spent.
_WORK_PER_PIECE = 20_000
# A board may grow, so a piece has at most this many rounds, or a quarter of those so far.
_FIRST_ROUNDS_PER_PIECE = 64
_MAX_SAMPLES_PER_PIECE = 256
_WORK_PER_CALL = 12
_WORK_PER_DRAWING = 20
# Making a quadtree of the engine's board, or loading one.
_WORK_PER_COPY = 500
_WORK_PER_CELL_COPIED = 0.12
_WORK_PER_LEVEL = 100
_WORK_PER_NODE = 1
# A board with more cells than this is a regular one from HashLife, whose tree stores each of its few squares once.
_MAX_CELLS_COPIED = 2_000_000
# The board is measured again once running it has cost this many times as much as a copy of it does.
_COPIES_BETWEEN_MEASURES = 60
_COPIES_PER_MEASURE = 2
# HashLife is tried on a way that would otherwise take this much work, and may use this share of that.
_WORK_WORTH_HASHLIFE = 40_000
_HASHLIFE_SHARE = 0.5
_WORK_TO_START_HASHLIFE = 3000
# HashLife asks whether to stop after a fixed number of nodes.
_WORK_PER_HASHLIFE_PAUSE = 900
# So few cells are not worth measuring, and are taken to lie about so many to a square.
_FEW_CELLS = 2000
_CELLS_PER_SQUARE = 20
_BLOCK_SIDE = 8
# Longer ways are taken for this one, so that their cost fits in a float.
_MAX_ROUNDS_COUNTED = 2**200


class _Costs(NamedTuple):
    """The work of a round: in any case, for each occupied square, and for each square that is changing."""

    square_level: int
    fixed: float
    per_square: float
    per_changing_square: float


_TILE_COSTS = _Costs(square_level=5, fixed=0.2, per_square=0.02, per_changing_square=0.2)
_MARKED_TILE_COSTS = _Costs(square_level=5, fixed=0.2, per_square=0.02, per_changing_square=0.5)
# The engine that serves for B0 and for twisted edges skips nothing.
_SCIPY_COSTS = _Costs(square_level=5, fixed=600, per_square=60, per_changing_square=0)
# A cell of many states costs this if its rule counts neighbours, and as much again for each step of a long range.
_WORK_PER_COUNTED_CELL = 0.0005
_CELLS_PER_STEP_OF_RANGE = 100
_WORK_PER_TABLE_CELL = 0.003
_WORK_PER_BYTE_ROUND = 10


def _costs_for(board: Board, rule: Rule) -> _Costs:
    if TILES.can_run(board, rule):
        costs = _MARKED_TILE_COSTS if board.has_marks else _TILE_COSTS
        return costs._replace(per_changing_square=costs.per_changing_square * cost_factor(rule.step_table(0)))
    if not STATE_TILES.can_run(board, rule):
        return _SCIPY_COSTS
    side = tile_side(rule)
    return _Costs(side.bit_length() - 1, _WORK_PER_BYTE_ROUND, 1, ROUND * work_per_byte_cell(rule) * side**2)


def work_per_byte_cell(rule: Rule) -> float:
    """The work of stepping one cell of a board of many states."""
    if rule.is_life_like or not rule.counting(0):
        return _WORK_PER_TABLE_CELL
    return _WORK_PER_COUNTED_CELL * (1 + rule.reach / _CELLS_PER_STEP_OF_RANGE)


def copying_work(board: Board) -> float:
    """The work of making, loading or comparing a board like this one."""
    # A tree's own size depends on how the engine that made it laid it out, so it is the cells that count.
    cells = sum(plane.population for plane in board.planes)
    if cells > _MAX_CELLS_COPIED:
        return sum(map(tree_work, board.planes))
    return _WORK_PER_COPY * len(board.planes) + _WORK_PER_CELL_COPIED * cells


def tree_work(tree: QuadTree) -> float:
    """The work of combining a tree with another. It is for one that is laid out alike on every machine."""
    return _WORK_PER_LEVEL * tree.nodes.level + _WORK_PER_NODE * tree.nodes.size


def _square_count(board: Board, level: int) -> int:
    """The squares of a level that hold cells."""
    cells = board.occupied
    if cells.population <= _FEW_CELLS:
        return 1 + cells.population // _CELLS_PER_SQUARE
    return _aligned(cells).square_count(level)


def _aligned(cells: QuadTree) -> QuadTree:
    """The same cells in squares that line up with the origin. Each engine has its own way to lay a tree out."""
    box = cells.bounds
    if not box or cells.population > _MAX_CELLS_COPIED:
        return cells
    level = max(box.width, box.height, _BLOCK_SIDE).bit_length()
    x = box.x >> level << level
    y = box.y >> level << level
    return QuadTree.from_nodes(cells.framed(x, y, level + 1), x, y)


class CountedEngine:
    """Steps a board and spends a budget for it. When that runs out, it raises OutOfBudget short of its goal."""

    def __init__(self, pattern: Pattern, budget: Budget, options: EngineOptions) -> None:
        self.budget = budget
        self._rule = pattern.rule
        memory_budget = min(options.memory_budget, _MAX_ENGINE_BYTES)
        # The waiting for kernels is done here, where it can be cancelled.
        self._options = EngineOptions(memory_budget, threads=1, waits_for_kernels=False)
        self._costs = _costs_for(pattern.board, pattern.rule)
        self._tile_kernels = engines_for(pattern.board, pattern.rule, "tiles")[0].kernels
        self._engine = AutoEngine("auto" if self._costs is _SCIPY_COSTS else "tiles", self._options)
        self._hashlife: AutoEngine | None = None
        self.load(pattern.board, pattern.generation)

    def load(self, board: Board, generation: int) -> None:
        self._board: Board | None = board
        self._is_loaded = False
        self.generation = self._first_generation = generation
        self.population = board.alive.population
        self._reckon(board, changing=board)

    def _reckon(self, board: Board, changing: Board) -> None:
        """Set what a round costs for each live cell, and when that is next measured."""
        level, _, per_square, per_changing_square = self._costs
        work = per_square * _square_count(board, level) + per_changing_square * _square_count(changing, level)
        self._work_per_cell = work / max(self.population, 1)
        self._work_until_measure = _COPIES_BETWEEN_MEASURES * copying_work(board)

    @property
    def _work_per_round(self) -> float:
        return self._costs.fixed + self._work_per_cell * self.population

    def advance(self, generations: int) -> None:
        goal = self.generation + generations
        work = self._work_per_round * min(generations // ROUND, _MAX_ROUNDS_COUNTED)
        if work > _WORK_WORTH_HASHLIFE:
            self._try_hashlife(generations, _HASHLIFE_SHARE * work)
        while self.generation < goal:
            if self._work_until_measure < 0 and goal - self.generation >= ROUND:
                self._measure_a_round()
            else:
                self._step(min(goal - self.generation, ROUND * self._rounds_in_a_piece()))

    def sample(self, rounds: int) -> list[int]:
        """The population after each of the next rounds: at least one, and no more than that many."""
        if self._work_until_measure < 0:
            self._measure_a_round()
            return [self.population]
        self._prepare()
        populations = []
        for _ in range(min(rounds, self._rounds_in_a_piece(), _MAX_SAMPLES_PER_PIECE)):
            self._engine.advance(ROUND, self.budget.is_stopped)
            populations.append(self._engine.population)
        self._account(ROUND * len(populations), calls=len(populations))
        return populations

    def _rounds_in_a_piece(self) -> int:
        affordable = int(_WORK_PER_PIECE / self._work_per_round)
        foreseeable = max(_FIRST_ROUNDS_PER_PIECE, (self.generation - self._first_generation) // (4 * ROUND))
        return max(1, min(affordable, foreseeable))

    def _step(self, generations: int) -> None:
        self._prepare()
        self._engine.advance(generations, self.budget.is_stopped)
        self._account(generations, calls=1)

    def _prepare(self) -> None:
        self.budget.check()
        self._wait_for_tiles()
        if not self._is_loaded:
            self._engine.load(self.snapshot(), self._rule, self.generation)
            self.budget.spend(copying_work(self.snapshot()))
            self._is_loaded = True
        self._board = None

    def _account(self, generations: int, calls: int) -> None:
        self.budget.check_stopped()
        self.generation += generations
        self.population = self._engine.population
        work = self._work_per_round * generations / ROUND
        self._work_until_measure -= work
        self.budget.spend(_WORK_PER_CALL * calls + work)

    def _measure_a_round(self) -> None:
        before = self.snapshot()
        self._step(ROUND)
        after = self.snapshot()
        self.budget.spend(_COPIES_PER_MEASURE * copying_work(after))
        # Tiles of bytes skip only what is still, but a wrong guess there costs no more than a few times too much.
        self._reckon(after, changing=before.toggled(after))

    def _try_hashlife(self, generations: int, work: float) -> None:
        """Go as far as HashLife gets with that much work, if it can run the board."""
        board = self.snapshot()
        [spec, *_] = engines_for(board, self._rule, "hashlife")
        if spec.obstacle(board, self._rule):
            return
        self.budget.check()
        warmup.wait_for_kernels(self.budget.progress, spec.kernels)
        trial = self.budget.at_most(work)
        trial.spend(_WORK_TO_START_HASHLIFE + copying_work(board))

        def pay_and_stop() -> bool:
            trial.spend(_WORK_PER_HASHLIFE_PAUSE)
            return trial.is_spent()

        # It is kept from one way to the next, since what it has learnt makes the next one short.
        hashlife = self._hashlife = self._hashlife or AutoEngine("hashlife", self._options)
        if self._rule.is_life_like:
            board = Board(tuple(map(_aligned, board.planes)), board.states)
        hashlife.load(board, self._rule, self.generation)
        hashlife.advance(generations, pay_and_stop)
        self.budget.check_stopped()
        if hashlife.generation > self.generation:
            self.load(hashlife.snapshot(), hashlife.generation)
            self.budget.spend(copying_work(self.snapshot()))

    def _wait_for_tiles(self) -> None:
        """Wait for the kernels of the tiles engine, once that is quicker than going on without them."""
        kernels = self._tile_kernels
        if self._costs is _SCIPY_COSTS or warmup.are_loaded(kernels):
            return
        if not self._rule.is_life_like or warmup.is_worth_waiting_for(kernels):
            warmup.wait_for_kernels(self.budget.progress, kernels)

    def snapshot(self) -> Board:
        if self._board is None:
            self._board = self._engine.snapshot()
            self.budget.spend(copying_work(self._board))
        return self._board

    @property
    def bounds(self) -> Rect | None:
        return self.snapshot().alive.bounds

    def draw(self, view: Viewport) -> Bytes:
        self.budget.spend(_WORK_PER_DRAWING)
        return self._engine.draw(view) if self._is_loaded else self.snapshot().alive.draw(view)


def run_for(pattern: Pattern, generations: int, budget: Budget, options: EngineOptions) -> Pattern:
    """The pattern that many generations on. Raises OutOfBudget."""
    engine = CountedEngine(pattern, budget, options)
    engine.advance(generations)
    return replace(pattern, board=engine.snapshot(), generation=engine.generation)
