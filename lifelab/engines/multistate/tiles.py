"""The dense engine for many states and wide neighbourhoods: a byte for each cell, in square tiles.

The list of tiles takes in the empty ones round those in use, so it serves until a change could have crossed one. Each
tile has two buffers, for one generation and the next, and with each the box of the cells that have just changed.
"""

import math
from functools import cache

import numpy as np

from lifelab.core.arrays import AnyArray, Bytes, Ints, Words, group_pairs
from lifelab.core.cells.blocks import Blocks, unpack
from lifelab.core.cells.board import MAX_STATES, Board, StateSet
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.geometry import Rect
from lifelab.core.rules.rule import Rule
from lifelab.engines.kernels import decision_step
from lifelab.engines.kernels import state_kernels as kernels
from lifelab.engines.kernels.states.layout import CHANGE_BOX_DTYPE, ByteStepper, ByteTiles, ByteTileState, TileSurvey
from lifelab.engines.kernels.support.calls import without_type_checks
from lifelab.engines.layout import aligned_zeros, blocks_from, board_of_tables, origin_on_grid
from lifelab.engines.multistate.programs import program_for, window_margin, window_stride
from lifelab.engines.multistate.tile_list import TileList
from lifelab.engines.protocol import Engine, OutOfRoom, Stop, never
from lifelab.engines.registry import require, tile_side

# Under the simplest rules, this many take a few milliseconds.
_CELLS_PER_PAUSE = 1 << 21
# Each call fills the ring, which should not take most of its time. So the quota grows by this for each run.
_CELLS_PER_RING_RUN = 64
# Masks for the bits of a state. With marks, the odd states are the live ones.
_ANY_STATE = 0xFF
_ODD_STATES = 1
# A cell's key is its state times these to the power of its x and y, so a move multiplies a whole board's key alike.
_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93], np.uint64)

_step = without_type_checks(kernels.step)


class StateTilesEngine(Engine):
    name = "tiles"

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        side = tile_side(rule)
        grid = rule.grid
        origin = origin_on_grid(board.occupied, grid)
        planes = [blocks_from(plane, origin) for plane in board.planes]
        x, y = (np.concatenate([getattr(blocks, axis) for blocks in planes]) // (side // 8) for axis in "xy")
        if rule.fills_space:
            y, x = np.indices((math.ceil(grid.height / side), math.ceil(grid.width / side))).reshape(2, -1)
        tiles, cells = self._allocated(*group_pairs(x, y)[:2], rule)
        squares = cells[0].reshape(len(tiles), side // 8, 8, side // 8, 8)
        for bit, blocks in enumerate(planes):
            tile_x, column = np.divmod(blocks.x, side // 8)
            tile_y, row = np.divmod(blocks.y, side // 8)
            squares[tiles.find(tile_x, tile_y), row, :, column] |= unpack(blocks.bits) << bit
        cells[1] = cells[0]
        boxes = np.zeros((2, len(tiles)), CHANGE_BOX_DTYPE)
        boxes[0, tiles.find(x, y)] = 0, 0, side, side
        self._rule = rule
        self._origin = origin
        self._side = side
        self._states = board.states
        self.generation = generation
        self._state = ByteTileState(next_tile=1, has_changed=True)
        self._use(tiles, cells, boxes)
        # The tiles whose neighbours are all in the list, and how long the list is sure to serve.
        self._is_surrounded = boxes[0]["right"] > 0
        self._generations_left = side // rule.reach
        is_corner_odd = (sum(origin) - sum(grid.corner)) % 2 == 1
        self._stepper = _stepper_for(rule, board.states, generation, is_corner_odd)
        self._snapshot: Board | None = board

    def _use(self, tiles: TileList, cells: Bytes, boxes: AnyArray) -> None:
        self._tiles = tiles
        self._arrays = ByteTiles(cells, boxes, tiles.links, tiles.limits, tiles.ring, self._state)
        self._counts: Ints | None = None

    def _allocated(self, x: Ints, y: Ints, rule: Rule) -> tuple[TileList, Bytes]:
        """The list of those tiles and their neighbours, and empty cells for it."""
        side = tile_side(rule)
        self._require_room(len(x), side)
        tiles = TileList(x, y, side, rule)
        self._require_room(len(tiles), side)
        return tiles, aligned_zeros((2, len(tiles), side, side), np.uint8)

    def _require_room(self, tile_count: int, side: int) -> None:
        budget = self._options.memory_budget
        # For a moment, the tiles of both the old list and the new one are held.
        if 3 * side * side * tile_count > budget:
            raise OutOfRoom(f"the pattern has grown too large for the tiles engine's {budget >> 20:,} MB of memory")

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if not self._state.has_changed and self._state.next_tile == 1:
                self.generation = target
                return
            if not self._generations_left:
                self._list_tiles()
            wanted = min(target - self.generation, self._generations_left)
            quota = _CELLS_PER_PAUSE + _CELLS_PER_RING_RUN * len(self._tiles.ring)
            if done := _step(self._arrays, self._stepper, wanted, quota):
                self.generation += done
                self._generations_left -= done
                self._snapshot = self._counts = None
            if stop():
                return

    def _list_tiles(self) -> None:
        now = self._state.parity
        present_boxes = self._arrays.boxes[now]
        is_used = (self._tile_counts > 0) | (present_boxes["right"] > 0)
        # Tiles that have emptied stay while they are few, so a board that keeps its place needs no new list.
        if self._rule.fills_space or 2 * np.count_nonzero(is_used) > np.count_nonzero(self._is_surrounded):
            is_used |= self._is_surrounded
        if not np.array_equal(is_used, self._is_surrounded):
            x, y = self._tiles.places[:, is_used]
            tiles, cells = self._allocated(x, y, self._rule)
            places = tiles.find(x, y)
            cells[0, places] = self._present[is_used]
            cells[1] = cells[0]
            boxes = np.zeros((2, len(tiles)), CHANGE_BOX_DTYPE)
            boxes[now, places] = present_boxes[is_used]
            self._use(tiles, cells, boxes)
            self._is_surrounded = np.bincount(places, minlength=len(tiles)) > 0
        self._generations_left = self._side // self._rule.reach

    @property
    def _present(self) -> Bytes:
        return self._arrays.cells[self._state.parity]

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

    @property
    def changing_cells(self) -> int:
        """About how many cells the next generation has to step."""
        boxes = self._arrays.boxes[self._state.parity]
        boxes = boxes[boxes["right"] > 0]
        return int((boxes["bottom"] - boxes["top"] + 2 * self._rule.reach).sum()) * self._side

    def _surveyed(self, tiles: Ints) -> TileSurvey:
        found = TileSurvey(
            boxes=np.empty((len(tiles), 4), np.int64),
            keys=np.empty(len(tiles), np.uint64),
            state_counts=np.zeros(MAX_STATES, np.int64),
        )
        kernels.survey(self._present, tiles, _powers(self._side), found)
        return found

    @property
    def scores(self) -> tuple[int, ...]:
        if not self._states.has_scores:
            return ()
        counts = self._surveyed(np.flatnonzero(self._tile_counts)).state_counts
        return tuple(counts[1 : len(self._states.names) + 1].tolist())

    def fingerprint(self) -> tuple[Rect | None, int]:
        """The box of the cells, and a key for their states that is the same wherever they lie."""
        used = np.flatnonzero(self._tile_counts)
        if not len(used):
            return None, 0
        corners = self._tiles.places[:, used].T * self._side
        boxes, keys, _ = self._surveyed(used)
        first, end = (corners + boxes[:, :2]).min(axis=0), (corners + boxes[:, 2:]).max(axis=0)
        # Keys are those of the cells moved to (side, side), so that no exponent is negative.
        moves = (corners - first + self._side).astype(np.uint64)
        key = (keys * (_MULTIPLIERS**moves).prod(axis=1)).sum()
        x, y = first.tolist()
        size = (end - first).tolist()
        return Rect(x + self._origin[0], y + self._origin[1], *size), int(key)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            states = self._states
            room = self.size_in_blocks + 1
            positions = np.empty((2, room), np.int64)
            bits = np.empty((states.plane_count, room), np.uint64)
            count = kernels.list_blocks(self._present, self._tiles.places, positions, bits, np.empty(64, np.uint8))
            blocks = Blocks(positions[0, :count], positions[1, :count], np.bitwise_or.reduce(bits[:, :count]))
            tree = QuadTree.from_blocks(blocks, *self._origin)
            self._snapshot = board_of_tables(np.pad(bits[:, :count], ((0, 0), (1, 0))), tree, states)
        return self._snapshot


def _stepper_for(rule: Rule, states: StateSet, generation: int, is_corner_odd: bool) -> ByteStepper:
    side = tile_side(rule)
    first_program = second_program = program_for(rule, states, generation, side, is_corner_odd)
    if rule.alternates:
        second_program = program_for(rule, states, generation + 1, side, is_corner_odd)
    stride = window_stride(side, rule.reach)
    rows = side + 2 * rule.reach + 2
    return ByteStepper(
        first_program=first_program,
        second_program=second_program,
        margin=window_margin(rule.reach),
        stride=stride,
        window=aligned_zeros((rows * stride,), np.uint8),
        sums=aligned_zeros(((first_program[decision_step.SLANTS] * rows + 4) * stride,), np.int32),
        totals=aligned_zeros((rows * stride,), np.uint8),
        square_counts=aligned_zeros((side,), np.uint16),
    )


@cache
def _powers(side: int) -> Words:
    return np.power(_MULTIPLIERS[:, None], np.arange(side, dtype=np.uint64), dtype=np.uint64)
