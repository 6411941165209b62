"""The dense engine for many states and wide neighbourhoods: a byte for each cell, in square tiles.

The list of tiles takes in the empty ones round those in use, so it serves until a change could have crossed one. Each
tile has two buffers, for one generation and the next, and with each the box of the cells that have just changed.
"""

from functools import cache

import numpy as np

from lifelab.core.arrays import Bytes, Ints, Words, group_pairs
from lifelab.core.cells.blocks import Blocks, unpack
from lifelab.core.cells.board import MAX_STATES, Board
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.geometry import Rect
from lifelab.core.rules.rule import Rule
from lifelab.engines.kernels import decision_step
from lifelab.engines.kernels import state_kernels as kernels
from lifelab.engines.layout import aligned_zeros, blocks_from, board_of_tables, origin_on_grid
from lifelab.engines.multistate.programs import program_for, window_stride
from lifelab.engines.multistate.tile_list import TileList
from lifelab.engines.protocol import Engine, OutOfRoom, Stop, never
from lifelab.engines.registry import require, tile_side

_CELLS_PER_PAUSE = 1 << 21
_ANY_STATE = 0xFF
_ODD_STATES = 1
# A cell's key is its state times these to the power of its x and y, so a move multiplies a whole board's key alike.
_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93], np.uint64)


class StateTilesEngine(Engine):
    name = "tiles"

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        side, grid, origin = tile_side(rule), rule.grid, origin_on_grid(board.occupied, rule.grid)
        planes = [blocks_from(plane, origin) for plane in board.planes]
        x, y = (np.concatenate([getattr(blocks, axis) for blocks in planes]) // (side // 8) for axis in "xy")
        if rule.fills_space:
            y, x = np.indices((-(-grid.height // side), -(-grid.width // side))).reshape(2, -1)
        tiles, cells = self._allocated(*group_pairs(x, y)[:2], rule)
        squares = cells[0].reshape(len(tiles), side // 8, 8, side // 8, 8)
        for bit, blocks in enumerate(planes):
            (tile_x, column), (tile_y, row) = np.divmod(blocks.x, side // 8), np.divmod(blocks.y, side // 8)
            squares[tiles.find(tile_x, tile_y), row, :, column] |= unpack(blocks.bits) << bit
        cells[1] = cells[0]
        self._rule, self._origin, self._side, self.generation = rule, origin, side, generation
        self._tiles, self._cells, self._boxes = tiles, cells, np.zeros((2, len(tiles), 4), np.int32)
        self._boxes[0, tiles.find(x, y)] = 0, 0, side, side
        self._is_surrounded = self._boxes[0, :, 2] > 0
        self._state, self._generations_left = np.array([1, 0, 1]), side // rule.reach
        self._states = board.states
        is_corner_odd = (sum(origin) - sum(grid.corner)) % 2 == 1
        times = (generation, generation + 1) if rule.alternates else (generation,)
        self._programs = [program_for(rule, board.states, time, side, is_corner_odd) for time in times]
        stride, rows = window_stride(side, rule.reach), side + 2 * rule.reach + 2
        self._window = aligned_zeros((rows * stride,), np.uint8)
        self._sums = aligned_zeros(((self._programs[0][decision_step.SLANTS] * rows + 4) * stride,), np.int32)
        self._snapshot: Board | None = board
        self._counts: Ints | None = None

    def _allocated(self, x: Ints, y: Ints, rule: Rule) -> tuple[TileList, Bytes]:
        side, budget = tile_side(rule), self._options.memory_budget
        # For a moment, the tiles of both the old list and the new one are held.
        if 3 * side * side * len(x) > budget or 3 * side * side * len(tiles := TileList(x, y, side, rule)) > budget:
            raise OutOfRoom(f"the pattern has grown too large for the tiles engine's {budget >> 20:,} MB of memory")
        return tiles, aligned_zeros((2, len(tiles), side, side), np.uint8)

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if not self._state[kernels.HAS_CHANGED] and self._state[kernels.TILE] == 1:
                self.generation = target
                return
            if not self._generations_left:
                self._list_tiles()
            tiles, wanted = self._tiles, min(target - self.generation, self._generations_left)
            arrays = self._cells, self._boxes, tiles.links, tiles.limits, tiles.ring, self._state
            # Each call fills the ring, which should not take most of its time.
            quota = _CELLS_PER_PAUSE + 64 * tiles.ring.shape[1]
            programs = self._programs[0], self._programs[-1]
            if done := kernels.step(*arrays, *programs, self._window, self._sums, wanted, quota):
                self.generation, self._generations_left = self.generation + done, self._generations_left - done
                self._snapshot = self._counts = None
            if stop():
                return

    def _list_tiles(self) -> None:
        now = self._state[kernels.PARITY]
        is_used = (self._tile_counts > 0) | (self._boxes[now, :, 2] > 0)
        # Tiles that have emptied stay while they are few, so a board that keeps its place needs no new list.
        if self._rule.fills_space or 2 * np.count_nonzero(is_used) > np.count_nonzero(self._is_surrounded):
            is_used |= self._is_surrounded
        if not np.array_equal(is_used, self._is_surrounded):
            x, y = self._tiles.places[:, is_used]
            tiles, cells = self._allocated(x, y, self._rule)
            places, boxes = tiles.find(x, y), np.zeros((2, len(tiles), 4), np.int32)
            cells[0, places] = self._present[is_used]
            cells[1], boxes[now, places] = cells[0], self._boxes[now, is_used]
            self._tiles, self._cells, self._boxes, self._counts = tiles, cells, boxes, None
            self._is_surrounded = np.bincount(places, minlength=len(tiles)) > 0
        self._generations_left = self._side // self._rule.reach

    @property
    def _present(self) -> Bytes:
        return self._cells[self._state[kernels.PARITY]]

    @property
    def _tile_counts(self) -> Ints:
        if self._counts is None:
            self._counts = self._counted(_ANY_STATE)
        return self._counts

    def _counted(self, mask: int) -> Ints:
        """The number of cells in each tile whose state has any bit of the mask."""
        counts = np.empty(len(self._tiles), np.int64)
        kernels.count_cells(self._present, mask, counts)
        return counts

    @property
    def population(self) -> int:
        counts = self._counted(_ODD_STATES) if self._states.marks else self._tile_counts
        return int(counts.sum())

    @property
    def size_in_blocks(self) -> int:
        """At least the number of blocks that hold cells."""
        return int(np.minimum(self._tile_counts, (self._side // 8) ** 2).sum())

    def _surveyed(self) -> tuple[Ints, Ints, Words, Ints]:
        """The corner, box and key of each tile in use, and the number of cells in each state."""
        used, counts = np.flatnonzero(self._tile_counts), np.zeros(MAX_STATES, np.int64)
        boxes, keys = np.empty((len(used), 4), np.int64), np.empty(len(used), np.uint64)
        kernels.survey(self._present, used, _powers(self._side), boxes, keys, counts)
        return self._tiles.places[:, used].T * self._side, boxes, keys, counts

    @property
    def scores(self) -> tuple[int, ...]:
        states = self._states
        return tuple(self._surveyed()[3][1 : len(states.names) + 1].tolist()) if states.has_scores else ()

    def fingerprint(self) -> tuple[Rect | None, int]:
        """The box of the cells, and a key for their states that is the same wherever they lie."""
        corners, boxes, keys, _ = self._surveyed()
        if not len(keys):
            return None, 0
        first, end = (corners + boxes[:, :2]).min(axis=0), (corners + boxes[:, 2:]).max(axis=0)
        # Keys are those of the cells moved to (side, side), so that no exponent is negative.
        moves = (corners - first + self._side).astype(np.uint64)
        key = (keys * (_MULTIPLIERS**moves).prod(axis=1)).sum()
        (x, y), size = first.tolist(), (end - first).tolist()
        return Rect(x + self._origin[0], y + self._origin[1], *size), int(key)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            states, room = self._states, self.size_in_blocks + 1
            positions, bits = np.empty((2, room), np.int64), np.empty((states.plane_count, room), np.uint64)
            count = kernels.list_blocks(self._present, self._tiles.places, positions, bits, np.empty(64, np.uint8))
            blocks = Blocks(positions[0, :count], positions[1, :count], np.bitwise_or.reduce(bits[:, :count]))
            tree = QuadTree.from_blocks(blocks, *self._origin)
            self._snapshot = board_of_tables(np.pad(bits[:, :count], ((0, 0), (1, 0))), tree, states)
        return self._snapshot


@cache
def _powers(side: int) -> Words:
    return np.power(_MULTIPLIERS[:, None], np.arange(side, dtype=np.uint64), dtype=np.uint64)
