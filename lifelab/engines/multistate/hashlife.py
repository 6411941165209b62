"""HashLife for many states, whose leaves are 4×4 cells of a byte each."""

from collections.abc import Sequence

import numpy as np

from lifelab.core.arrays import Indices
from lifelab.core.cells.blocks import pack
from lifelab.core.cells.board import Board
from lifelab.core.cells.nodes import Nodes
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.super_states import lookup_for
from lifelab.engines.binary.hashlife import HashLifeEngine
from lifelab.engines.kernels.decision_step import LEAVES_SIDE
from lifelab.engines.kernels.hashlife import layout
from lifelab.engines.layout import board_of_tables
from lifelab.engines.multistate.programs import lookup_program


class StateHashLifeEngine(HashLifeEngine):
    """The kernels take the board for one four times the size that runs four times as long."""

    def _program_for(self, board: Board, rule: Rule) -> tuple[Indices, int]:
        lookup = lookup_for(rule, board.states, 0)
        assert lookup
        return lookup_program(lookup, LEAVES_SIDE), layout.BYTES

    def _nodes_of(self, board: Board, level: int) -> tuple[Indices, Sequence[Indices]]:
        blocks, levels = board.state_tables(board.occupied.x, board.occupied.y, level)
        leaves = np.zeros((4 * len(blocks), 32), np.uint8)
        leaves[:, :16] = blocks.reshape(-1, 2, 4, 2, 4).swapaxes(2, 3).reshape(-1, 16)
        return leaves.view(np.int32), [np.arange(len(leaves), dtype=np.int32).reshape(-1, 4), *levels]

    def _board_of(self, leaves: Indices, levels: list[Indices], x: int, y: int) -> Board:
        # A row of a leaf is one int32, so whole rows are moved at once.
        rows = np.ascontiguousarray(leaves[:, :4][levels[0]].reshape(-1, 2, 2, 4).swapaxes(2, 3))
        blocks = rows.view(np.uint8).reshape(-1, 8, 8)
        bits = np.stack([pack(blocks & 1 << bit) for bit in range(self._states.plane_count)])
        tree = QuadTree.from_nodes(Nodes(np.bitwise_or.reduce(bits), tuple(levels[1:])), x, y)
        return board_of_tables(bits, tree, self._states)
