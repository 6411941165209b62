"""The bit-parallel engine for chaotic patterns.

The plane is cut into tiles of 24x24 cells, and only those near live cells exist. A round takes the board
up to four generations on: each tile that is awake is gathered, with a rim of four cells from its
neighbours, into a 32x32 square, stepped in vector registers, and written to its second buffer. A tile
that comes out as it went in sleeps until a neighbour changes near it, so regions of period 1, 2 and 4 cost
nothing. Both buffers of a sleeping tile are equal. Tiles at the far edges of a bounded grid are narrower.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from lifelab.core import LIFE, AnyArray, Blocks, Board, Bytes, PatternError, QuadTree, Rule, Surface, Viewport
from lifelab.core.cells.quadtree import nearest_sample
from lifelab.engines.kernels import tile_kernels as kernels
from lifelab.engines.kernels.gates import GATE_COUNT, marked_network, network_for
from lifelab.engines.kernels.support.calls import without_type_checks
from lifelab.engines.kernels.tiles import layout
from lifelab.engines.kernels.vectors.tile_layout import HALO, NEIGHBOURS, TILE_WORDS
from lifelab.engines.layout import aligned_zeros, blocks_from, origin_on_grid
from lifelab.engines.protocol import Engine, EngineOptions, Stop, never
from lifelab.engines.registry import MAX_TILE_BLOCKS, require

# The fewest tiles for which room is made.
_LEAST_ROOM = 256
# Under Life, this many visits take a few milliseconds.
_VISITS_PER_PAUSE = 24_000
# A visit takes as long again for this many gates of a rule.
_GATES_PER_VISIT = 8
# Below this many visits a round, handing work to other threads costs more than it saves.
_VISITS_FOR_THREADS = 16_000
# A sample of more than 8 × 8 cells has a count that does not fit in a byte.
_DEEPEST_DIRECT_SHRINK = 3
# A view further away than 2 to this power would overflow the kernel's integers.
_DIRECT_VIEW_BITS = 57

_run_rounds = without_type_checks(kernels.run)
_wake_all = without_type_checks(kernels.wake_all)


class TilesEngine(Engine):
    name = "tiles"

    def __init__(self, options: EngineOptions) -> None:
        self._scratches = [aligned_zeros((layout.SCRATCH_SIZE,), np.uint32) for _ in range(max(1, options.threads))]
        self.load(Board(), LIFE, 0)

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        grid = rule.grid
        self._origin = origin_on_grid(board.occupied, grid)
        self._states = board.states
        planes = [blocks_from(plane, self._origin) for plane in board.planes]
        self._network = marked_network(rule) if board.has_marks else network_for(rule.step_table(0))
        self._longest_stride = min(HALO, grid.width or HALO, grid.height or HALO)
        wraps = grid.surface is Surface.TORUS
        self._state = layout.TileState(count=1, width=grid.width, height=grid.height, wraps=wraps)
        # Solid cells fill a tile with nine blocks; scattered ones reach into about two for each square of 32.
        self._allocate(max(max(map(len, planes)) // 7, 2 * board.occupied.square_count(5)))
        for index, blocks in enumerate(planes):
            self._add(index, blocks)
        self._snapshot: Board | None = board
        self.generation = generation

    def _add(self, plane: int, blocks: Blocks) -> None:
        added = 0
        while True:
            added = kernels.add_blocks(self._tiles, plane, layout.BlockList(blocks.x, blocks.y, blocks.bits), added)
            if added == len(blocks):
                return
            self._make_room()

    @property
    def _current(self) -> AnyArray:
        return self._tiles.cells[self._state.parity, : self._state.count]

    @property
    def _planes(self) -> AnyArray:
        """The current buffer of each plane; the first has the live cells."""
        return self._tiles.cells[self._state.parity :: 2, : self._state.count]

    def _allocate(self, room: int) -> None:
        room = math.ceil(max(room, _LEAST_ROOM) / layout.GROUP_TILES) * layout.GROUP_TILES
        self._tiles = layout.TileBoard(
            cells=aligned_zeros((2 * self._states.plane_count, room, TILE_WORDS), np.uint32),
            links=aligned_zeros((room, NEIGHBOURS), np.int32),
            places=np.zeros((room, 2), np.int64),
            marks=aligned_zeros((layout.MARK_ROWS, room), np.uint8),
            table=np.zeros(1 << (2 * room).bit_length(), np.int32),
            state=self._state,
        )

    def _make_room(self) -> None:
        """Between rounds: drop the tiles that are empty and asleep, and leave room for half as many again."""
        old = self._tiles
        marks = old.marks[:, : self._state.count]
        keep = (marks[self._state.parity] | marks[layout.WANTED]) != 0
        for plane in self._planes:
            keep |= kernels.occupied(plane)
        keep[0] = True
        kept = np.flatnonzero(keep)
        if len(kept) > MAX_TILE_BLOCKS:
            raise PatternError("the pattern has grown too large for the tiles engine")
        self._allocate(len(kept) + max(len(kept) // 2, _LEAST_ROOM))
        new = self._tiles
        for old_buffer, new_buffer in zip(old.cells, new.cells, strict=True):
            old_buffer.take(kept, axis=0, out=new_buffer[: len(kept)], mode="clip")
        new.places[: len(kept)] = old.places[kept]
        new.marks[:, : len(kept)] = marks[:, kept]
        self._state.count = len(kept)
        kernels.relink(new, old.links, (np.cumsum(keep, dtype=np.int32) - 1) * keep)

    def advance(self, generations: int, stop: Stop = never) -> None:
        rest = generations % self._longest_stride
        if self._run(self._longest_stride, generations // self._longest_stride, stop) and rest:
            self._run(rest, 1, stop)

    def _run(self, stride: int, rounds: int, stop: Stop) -> bool:
        """Do that many rounds of `stride` generations each; False if it has been stopped."""
        state = self._state
        if rounds and stride != state.stride:
            # What sleeps through four generations need not through one.
            state.stride = stride
            _wake_all(self._tiles)
        visit_cost = _GATES_PER_VISIT * self._states.plane_count + int(self._network[GATE_COUNT])
        quota = _VISITS_PER_PAUSE * _GATES_PER_VISIT // visit_cost
        while rounds:
            if len(self._scratches) > 1 and state.awake >= _VISITS_FOR_THREADS:
                done, status = self._shared_round(4 * quota)
            else:
                done, status = _run_rounds(self._tiles, self._network, self._scratches[0], min(rounds, quota), quota)
            if status == layout.FULL:
                self._make_room()
            elif status == layout.ASLEEP:
                done = rounds
            if done:
                rounds -= done
                self.generation += done * stride
                self._snapshot = None
            if rounds and stop():
                return False
        return True

    def _shared_round(self, quota: int) -> tuple[int, int]:
        """Like `kernels.run` for one round, with every thread at work."""
        if kernels.grow(self._tiles) == layout.FULL:
            return 0, layout.FULL
        own, *others = self._scratches
        helpers = [
            _helpers(os.getpid()).submit(kernels.sweep, self._tiles, self._network, scratch, quota)
            for scratch in others
        ]
        finished = [kernels.sweep(self._tiles, self._network, own, quota), *(job.result() for job in helpers)]
        if not any(finished):
            return 0, layout.GOING
        kernels.finish_round(self._state)
        return 1, layout.GOING

    def step_counting_births(self) -> int:
        self.advance(1)
        # The other buffer holds the generation before.
        born = self._current & ~self._tiles.cells[1 - self._state.parity, : len(self._current)]
        return kernels.count_cells(born)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            self._snapshot = Board(tuple(map(self._tree_of, self._planes)), self._states)
        return self._snapshot

    def _tree_of(self, plane: AnyArray) -> QuadTree:
        room = self.size_in_blocks
        blocks = layout.BlockList(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.uint64))
        count = kernels.list_blocks(plane, self._tiles.places, self._state, blocks)
        return QuadTree.from_blocks(Blocks(blocks.x[:count], blocks.y[:count], blocks.bits[:count]), *self._origin)

    @property
    def size_in_blocks(self) -> int:
        """An upper bound on the number of blocks that hold cells."""
        return 9 * len(self._current)

    @property
    def population(self) -> int:
        return kernels.count_cells(self._current)

    def draw(self, view: Viewport) -> Bytes:
        x, y = (start - nearest_sample(own, view.shrink) for start, own in zip(view[:2], self._origin, strict=True))
        if view.shrink > _DEEPEST_DIRECT_SHRINK or max(abs(x), abs(y)) >> _DIRECT_VIEW_BITS:
            return self.snapshot().alive.draw(view)
        image = np.zeros((view.height, view.width), np.uint8)
        kernels.paint(self._current, self._tiles.places, self._state, x, y, view.shrink, image)
        return image


@cache
def _helpers(_process: int) -> ThreadPoolExecutor:
    """The pool of that process. A forked child inherits its parent's pool, but none of the threads."""
    return ThreadPoolExecutor(thread_name_prefix="tiles")
