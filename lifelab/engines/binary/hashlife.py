"""HashLife: the future of each distinct square is worked out once and remembered."""

from collections.abc import Iterator, Sequence

import numpy as np

from lifelab.core import LIFE, TWO_STATES, Board, Indices, PatternError, QuadTree, Rule
from lifelab.core.arrays import Words
from lifelab.core.cells import nodes as tables
from lifelab.core.limits import MAX_TREE_LEVEL
from lifelab.engines.binary.node_store import NodeStore
from lifelab.engines.circuit import circuit_for, marked_circuit
from lifelab.engines.kernels import hash_kernels as kernels
from lifelab.engines.protocol import Engine, EngineOptions, Stop, never
from lifelab.engines.registry import require

_SMALLEST_ROOT = kernels.LEAF_LEVEL + 1
_NODES_PER_PAUSE = 4000


class HashLifeEngine(Engine):
    """A step is taken as one jump for each bit of its length. The board's centre never moves.

    With marks, a leaf holds a quarter of the cells, in three planes. The kernels then take the board for one twice
    the size that runs twice as long, so levels and exponents are one more than the true ones.
    """

    name = "hashlife"

    def __init__(self, options: EngineOptions) -> None:
        self._budget = options.memory_budget
        self.store = NodeStore(self._budget)
        self._program, self._states = circuit_for(LIFE.table), TWO_STATES
        self._root, self._level = 0, _SMALLEST_ROOT
        self._upkeep: Iterator[None] = iter(())
        self._stack: Indices = np.zeros((0, kernels.FRAME_SIZE), np.int32)

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        tree, (program, self._excess) = board.occupied, self._program_for(board, rule)
        if board.states != self._states or not np.array_equal(program, self._program):
            self.store, self._upkeep, self._root = NodeStore(self._budget), iter(()), 0
        self._program, self._states = program, board.states
        self.store.state[kernels.LEAF_FORM] = self._excess
        self._jump: int | None = None
        level = max(tree.nodes.level, _SMALLEST_ROOT)
        if tree:
            leaves, levels = self._records_of(board, level)
            self._ensure_room(len(leaves) + sum(map(len, levels)), never)
        self._root, self._level = self.store.add(leaves, levels) if tree else 0, level + self._excess
        self._centre = (tree.x + (1 << level - 1), tree.y + (1 << level - 1))
        self._snapshot: Board | None = board
        self.generation = generation

    def _program_for(self, board: Board, rule: Rule) -> tuple[Indices, int]:
        """What the kernels step a leaf by, and the form of the leaves."""
        if board.has_marks:
            return marked_circuit(rule), kernels.WITH_MARKS
        return circuit_for(rule.step_table(0)), kernels.BITS

    def _records_of(self, board: Board, level: int) -> tuple[Indices, Sequence[Indices]]:
        tree = board.occupied
        nodes = tables.lifted(tree.nodes, level)
        if board.has_marks:
            nodes = tables.interleaved([plane.framed(tree.x, tree.y, level) for plane in board.planes], level)
        return _leaf_records(nodes.leaves[nodes.levels[0]]), nodes.levels[1:]

    def _board_of(self, leaves: Indices, levels: list[Indices], x: int, y: int) -> Board:
        blocks = _leaf_blocks(leaves).ravel()
        occupied = blocks != 0
        lowest = (np.cumsum(occupied, dtype=np.int32) * occupied).reshape(-1, 4)
        occupied[0] = True
        nodes = tables.Nodes(blocks[occupied], (lowest, *levels))
        planes = [tables.separated(nodes, index) for index in range(3)] if self._excess else [nodes]
        return Board(tuple(QuadTree.from_nodes(plane, x, y) for plane in planes), self._states)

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
            fields = [kernels.LENGTH, kernels.LEVEL, kernels.STEP, kernels.NODES]
            self._stack[0, fields] = 1, level, exponent + self._excess, node
            state[[kernels.DEPTH, kernels.EXPONENT]] = 1, exponent + self._excess
            self._jump = exponent
        while True:
            if not self._ensure_room(kernels.HEADROOM, stop):
                return False
            arguments = self._stack, self._program, self.store.scratch, _NODES_PER_PAUSE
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
                for frame in self._stack[: self.store.state[kernels.DEPTH]]:
                    roots += frame[kernels.NODES :][: frame[kernels.LENGTH]].tolist()
            level = max(self._level, len(self._stack))
            self._upkeep = self.store.make_room(records, np.array(roots, np.int32), level)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            x, y = (middle - (1 << self._level - self._excess - 1) for middle in self._centre)
            empty = Board.painted(QuadTree(), self._states)
            self._snapshot = self._board_of(*self.store.export(self._root, self._level), x, y) if self._root else empty
        return self._snapshot


def _leaf_records(blocks: Words) -> Indices:
    """(n, 4) blocks as leaves. A row's number has the bits: lower block, lower half of it, row in that."""
    rows = blocks.view(np.uint8).reshape(-1, 2, 2, 2, 4).transpose(0, 4, 1, 3, 2)
    return np.ascontiguousarray(rows).reshape(-1, 32).view(np.int32)


def _leaf_blocks(records: Indices) -> Words:
    rows = records.view(np.uint8).reshape(-1, 4, 2, 2, 2).transpose(0, 2, 4, 3, 1)
    return np.ascontiguousarray(rows).reshape(-1, 32).view(np.uint64)
