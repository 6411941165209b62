"""HashLife: the future of each distinct square is worked out once and remembered."""

from collections.abc import Iterator, Sequence

import numpy as np

from lifelab.core import LIFE, TWO_STATES, Board, Indices, PatternError, QuadTree, Rule
from lifelab.core.arrays import Words
from lifelab.core.cells import nodes as tables
from lifelab.core.limits import MAX_TREE_LEVEL
from lifelab.engines.binary.node_store import NodeStore
from lifelab.engines.kernels import hash_kernels as kernels
from lifelab.engines.kernels.gates import marked_network, network_for
from lifelab.engines.kernels.hashlife import layout
from lifelab.engines.kernels.support.calls import without_type_checks
from lifelab.engines.protocol import Engine, EngineOptions, Stop, never
from lifelab.engines.registry import require

_SMALLEST_ROOT = layout.LEAF_LEVEL + 1
# Stepping this many takes a few milliseconds.
_NODES_PER_PAUSE = 4000
# A root is framed this many levels above a jump's exponent, so that no cell can leave its middle half.
_FRAME_LEVELS = 3
# Each level that framing adds makes fewer nodes than this.
_NODES_PER_FRAME_LEVEL = 6

_framed = without_type_checks(kernels.framed)
_put_on_stack = without_type_checks(kernels.begin_jump)
_evaluate = without_type_checks(kernels.evaluate)


class HashLifeEngine(Engine):
    """A step is taken as one jump for each bit of its length. The board's centre never moves.

    With marks, a leaf holds a quarter of the cells, in three planes. The kernels then take the board for one twice
    the size that runs twice as long, so levels and exponents are one more than the true ones.
    """

    name = "hashlife"

    def __init__(self, options: EngineOptions) -> None:
        self._budget = options.memory_budget
        self.store = NodeStore(self._budget)
        self._program = network_for(LIFE.table)
        self._states = TWO_STATES
        self._root, self._level = 0, _SMALLEST_ROOT
        self._upkeep: Iterator[None] = iter(())
        self._stack = _empty_stack(0)

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        tree = board.occupied
        program, leaf_form = self._program_for(board, rule)
        # How much larger the kernels' levels and exponents are than the true ones.
        self._excess = leaf_form
        if board.states != self._states or not np.array_equal(program, self._program):
            self.store = NodeStore(self._budget)
            self._upkeep = iter(())
            self._root = 0
        self._program = program
        self._states = board.states
        self.store.state.leaf_form = leaf_form
        # The exponent of the jump that is under way.
        self._jump: int | None = None
        level = max(tree.nodes.level, _SMALLEST_ROOT)
        if tree:
            leaves, levels = self._nodes_of(board, level)
            self._ensure_room(len(leaves) + sum(map(len, levels)), never)
            self._root = self.store.add(leaves, levels)
        else:
            self._root = 0
        self._level = level + self._excess
        half_side = 1 << (level - 1)
        self._centre = (tree.x + half_side, tree.y + half_side)
        self._snapshot: Board | None = board
        self.generation = generation

    def _program_for(self, board: Board, rule: Rule) -> tuple[Indices, int]:
        """What the kernels step a leaf by, and the form of the leaves."""
        if board.has_marks:
            return marked_network(rule), layout.WITH_MARKS
        return network_for(rule.step_table(0)), layout.BITS

    def _nodes_of(self, board: Board, level: int) -> tuple[Indices, Sequence[Indices]]:
        """The board's leaves, and the levels of quads above them."""
        tree = board.occupied
        nodes = tables.lifted(tree.nodes, level)
        if board.has_marks:
            nodes = tables.interleaved([plane.framed(tree.x, tree.y, level) for plane in board.planes], level)
        return _leaves_of(nodes.leaves[nodes.levels[0]]), nodes.levels[1:]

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
            if self._jump is not None and 1 << self._jump <= remaining:
                exponent = self._jump
            else:
                exponent = (remaining & -remaining).bit_length() - 1
            if not self._take_jump(exponent, stop) or stop():
                return

    def _begin_jump(self, exponent: int, stop: Stop) -> bool:
        """False if it has been stopped."""
        self._jump = None
        if max(self._level, exponent) + _FRAME_LEVELS > MAX_TREE_LEVEL:
            raise PatternError(f"the pattern would outgrow the limit of 2^{MAX_TREE_LEVEL} cells across")
        if not self._ensure_room(_NODES_PER_FRAME_LEVEL * (self._level + exponent + 2 * _FRAME_LEVELS), stop):
            return False
        step = exponent + self._excess
        node, level = _framed(self.store.arrays, self._root, self._level, step + _FRAME_LEVELS)
        self._stack = _empty_stack(level)
        _put_on_stack(self._stack, node, level, step)
        self._jump = exponent
        return True

    def _take_jump(self, exponent: int, stop: Stop) -> bool:
        """Go 2 ** `exponent` generations on; False if it has been stopped."""
        if exponent != self._jump and not self._begin_jump(exponent, stop):
            return False
        while True:
            if not self._ensure_room(layout.HEADROOM, stop):
                return False
            if _evaluate(self.store.arrays, self._stack, self._program, _NODES_PER_PAUSE) == layout.DONE:
                break
            if stop():
                return False
        self._root = self._stack.state.answer
        self._level = len(self._stack.frames) - 1
        self.generation += 1 << exponent
        self._jump = self._snapshot = None
        return True

    def _ensure_room(self, nodes: int, stop: Stop) -> bool:
        """Have the store make room for that many more; False if it has been stopped."""
        while True:
            for _ in self._upkeep:
                if stop():
                    return False
            if self.store.has_room(nodes):
                return True
            roots = [self._root]
            if self._jump is not None:
                for depth in range(self._stack.state.depth):
                    roots += self._stack.lists[depth, : self._stack.frames["length"][depth]].tolist()
            level = max(self._level, len(self._stack.frames))
            self._upkeep = self.store.make_room(nodes, np.array(roots, np.int32), level)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            if self._root:
                half_side = 1 << (self._level - self._excess - 1)
                x, y = (middle - half_side for middle in self._centre)
                self._snapshot = self._board_of(*self.store.export(self._root, self._level), x, y)
            else:
                self._snapshot = Board.painted(QuadTree(), self._states)
        return self._snapshot


def _empty_stack(levels: int) -> layout.JumpStack:
    frames = np.zeros(levels, layout.FRAME_DTYPE)
    return layout.JumpStack(frames, np.zeros((levels, layout.LIST_SIZE), np.int32), layout.JumpState())


def _leaves_of(blocks: Words) -> Indices:
    """(n, 4) blocks as leaves. A row's number has the bits: lower block, lower half of it, row in that."""
    rows = blocks.view(np.uint8).reshape(-1, 2, 2, 2, 4).transpose(0, 4, 1, 3, 2)
    return np.ascontiguousarray(rows).reshape(-1, 32).view(np.int32)


def _leaf_blocks(leaves: Indices) -> Words:
    """The inverse of `_leaves_of`."""
    rows = leaves.view(np.uint8).reshape(-1, 4, 2, 2, 2).transpose(0, 2, 4, 3, 1)
    return np.ascontiguousarray(rows).reshape(-1, 32).view(np.uint64)
