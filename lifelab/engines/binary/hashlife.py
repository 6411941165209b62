"""HashLife: the future of each distinct square is worked out once and remembered."""

from collections.abc import Iterator

import numpy as np

from lifelab.core import LIFE, TWO_STATES, Board, Indices, PatternError, QuadTree, Rule
from lifelab.core.cells import nodes as tables
from lifelab.core.limits import MAX_TREE_LEVEL
from lifelab.engines.binary.node_store import NodeStore
from lifelab.engines.circuit import circuit_for
from lifelab.engines.kernels import hash_kernels as kernels
from lifelab.engines.protocol import Engine, EngineOptions, Stop, never
from lifelab.engines.registry import require

_SMALLEST_ROOT = kernels.LEAF_LEVEL + 1
_FRAMES_PER_PAUSE = 2000


class HashLifeEngine(Engine):
    """A step is taken as one jump for each bit of its length. The board's centre never moves.

    With marks, a leaf holds a quarter of the cells, in three planes. The kernels then take the board for one twice
    the size that runs twice as long, so levels and exponents are one more than the true ones.
    """

    name = "hashlife"

    def __init__(self, options: EngineOptions) -> None:
        self._budget = options.memory_budget
        self.store = NodeStore(self._budget)
        self._table, self._states = LIFE.table, TWO_STATES
        self._root, self._level = 0, _SMALLEST_ROOT
        self._upkeep: Iterator[None] = iter(())
        self._stack: Indices = np.zeros((0, kernels.FRAME_SIZE), np.int32)
        self.load(Board(), LIFE, 0)

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        tree, table = board.occupied, rule.step_table(0)
        if (table, board.states) != (self._table, self._states):
            self.store, self._upkeep, self._root = NodeStore(self._budget), iter(()), 0
        self._table, self._states, self._excess = table, board.states, int(board.has_marks)
        self.store.state[kernels.HAS_MARKS] = board.has_marks
        self._jump: int | None = None
        nodes = tables.lifted(tree.nodes, _SMALLEST_ROOT)
        half = 1 << nodes.level - 1
        if board.has_marks and tree:
            nodes = tables.interleaved(
                [plane.framed(tree.x, tree.y, nodes.level) for plane in board.planes], nodes.level
            )
        self._ensure_room(nodes.size, never)
        self._root, self._level = self.store.add(nodes) if tree else 0, nodes.level
        self._centre = (tree.x + half, tree.y + half)
        self._snapshot: Board | None = board
        self.generation = generation

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if not self._root:
                self.generation = target
                return
            remaining = target - self.generation
            # Short jumps come first, while the pattern is still small; but one under way is finished.
            under_way = self._jump is not None and 1 << self._jump <= remaining
            exponent = self._jump if under_way else (remaining & -remaining).bit_length() - 1
            assert exponent is not None
            if not self._take_jump(exponent, stop) or stop():
                return

    def _take_jump(self, exponent: int, stop: Stop) -> bool:
        state = self.store.state
        if exponent != self._jump:
            self._jump = None
            if max(self._level, exponent) + 3 > MAX_TREE_LEVEL:
                raise PatternError(f"the pattern would outgrow the limit of 2^{MAX_TREE_LEVEL} cells across")
            if not self._ensure_room(6 * (self._level + exponent + 6), stop):
                return False
            node, level = kernels.framed(
                *self.store.arrays, self.store.scratch, self._root, self._level, exponent + self._excess + 3
            )
            self._stack = np.zeros((level, kernels.FRAME_SIZE), np.int32)
            self._stack[0, [kernels.NODE, kernels.LEVEL]] = node, level
            state[[kernels.DEPTH, kernels.EXPONENT]] = 1, exponent + self._excess
            self._jump = exponent
        circuit = circuit_for(self._table)
        while True:
            if not self._ensure_room(kernels.HEADROOM, stop):
                return False
            arguments = self._stack, circuit, self.store.scratch, _FRAMES_PER_PAUSE
            if kernels.evaluate(*self.store.arrays, *arguments) == kernels.DONE:
                break
            if stop():
                return False
        self._root, self._level = int(state[kernels.ANSWER]), len(self._stack) - 1
        self.generation += 1 << exponent
        self._jump = self._snapshot = None
        return True

    def _ensure_room(self, records: int, stop: Stop) -> bool:
        while True:
            for _ in self._upkeep:
                if stop():
                    return False
            if self.store.has_room(records):
                return True
            roots = [self._root]
            if self._jump is not None:
                for frame in self._stack[: self.store.state[kernels.DEPTH]].tolist():
                    # Until a frame is opened, only its node means anything.
                    roots += frame[: kernels.NEXT if frame[kernels.NEXT] else kernels.NINE]
            level = max(self._level, len(self._stack))
            self._upkeep = self.store.make_room(records, np.array(roots, np.int32), level)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            x, y = (middle - (1 << self._level - self._excess - 1) for middle in self._centre)
            nodes = self.store.export(self._root, self._level)
            planes = [tables.separated(nodes, index) for index in range(3)] if self._excess else [nodes]
            self._snapshot = Board(tuple(QuadTree.from_nodes(plane, x, y) for plane in planes), self._states)
        return self._snapshot
