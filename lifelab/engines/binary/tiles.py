"""The bit-parallel engine for chaotic patterns.

The plane is cut into tiles of 24x24 cells, and only those near live cells exist. A round takes the board
up to four generations on: each tile that is awake is gathered, with a rim of four cells from its
neighbours, into a 32x32 square, stepped in vector registers, and written to its second buffer. A tile
that comes out as it went in sleeps until a neighbour changes near it, so regions of period 1, 2 and 4 cost
nothing. Both buffers of a sleeping tile are equal. Tiles at the far edges of a bounded grid are narrower.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from lifelab.core import LIFE, AnyArray, Blocks, Board, Bytes, PatternError, QuadTree, Rule, Surface, Viewport
from lifelab.core.cells.quadtree import nearest_sample
from lifelab.engines.circuit import circuit_for, marked_circuit
from lifelab.engines.kernels import tile_kernels as kernels
from lifelab.engines.layout import aligned_zeros, blocks_from, origin_on_grid
from lifelab.engines.protocol import Engine, EngineOptions, Stop, never
from lifelab.engines.registry import MAX_TILE_BLOCKS, require

_LEAST_ROOM = 256
_VISITS_PER_PAUSE = 24_000
# Below this many visits a round, handing work to other threads costs more than it saves.
_VISITS_FOR_THREADS = 16_000
_DEEPEST_DIRECT_SHRINK = 3


class TilesEngine(Engine):
    name = "tiles"

    def __init__(self, options: EngineOptions) -> None:
        self._scratches = [aligned_zeros((kernels.SCRATCH_SIZE,), np.uint32) for _ in range(max(1, options.threads))]
        self.load(Board(), LIFE, 0)

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        grid = rule.grid
        self._origin, self._states = origin_on_grid(board.occupied, grid), board.states
        planes = [blocks_from(plane, self._origin) for plane in board.planes]
        self._circuit = marked_circuit(rule) if board.has_marks else circuit_for(rule.step_table(0))
        self._longest_stride = min(kernels.HALO, grid.width or kernels.HALO, grid.height or kernels.HALO)
        self._state = np.zeros(kernels.STATE_SIZE, np.int64)
        self._state[[kernels.COUNT, kernels.WIDTH, kernels.HEIGHT]] = 1, grid.width, grid.height
        self._state[kernels.WRAPS] = grid.surface is Surface.TORUS
        # Solid cells fill a tile with nine blocks; scattered ones reach into about two for each square of 32.
        self._allocate(max(max(map(len, planes)) // 7, 2 * board.occupied.square_count(5)))
        for index, blocks in enumerate(planes):
            self._add(index, blocks)
        self._snapshot: Board | None = board
        self.generation = generation

    def _add(self, plane: int, blocks: Blocks) -> None:
        added = 0
        while True:
            added = kernels.add_blocks(
                self._cells[2 * plane :], *self._arrays[1:], blocks.x, blocks.y, blocks.bits, added
            )
            if added == len(blocks):
                return
            self._make_room()

    @property
    def _arrays(self) -> tuple[AnyArray, AnyArray, AnyArray, AnyArray, AnyArray, AnyArray]:
        return self._cells, self._links, self._places, self._marks, self._table, self._state

    @property
    def _current(self) -> AnyArray:
        return self._cells[self._state[kernels.PARITY], : self._state[kernels.COUNT]]

    @property
    def _planes(self) -> AnyArray:
        """The current buffer of each plane; the first has the live cells."""
        return self._cells[self._state[kernels.PARITY] :: 2, : self._state[kernels.COUNT]]

    def _allocate(self, room: int) -> None:
        room = -(-max(room, _LEAST_ROOM) // 64) * 64
        self._cells = aligned_zeros((2 * self._states.plane_count, room, 32), np.uint32)
        self._links = aligned_zeros((room, 8), np.int32)
        self._places = np.zeros((room, 2), np.int64)
        self._marks = aligned_zeros((kernels.MARK_ROWS, room), np.uint8)
        self._table = np.zeros(1 << (2 * room).bit_length(), np.int32)

    def _make_room(self) -> None:
        """Between rounds: drop the tiles that are empty and asleep, and leave room for as many again."""
        cells, links, places, marks = self._arrays[:4]
        count, parity = self._state[kernels.COUNT], self._state[kernels.PARITY]
        keep = marks[parity, :count] | marks[kernels.WANTED, :count] != 0
        for plane in self._planes:
            keep |= kernels.occupied(plane)
        keep[0] = True
        kept = np.flatnonzero(keep)
        if len(kept) > MAX_TILE_BLOCKS:
            raise PatternError("the pattern has grown too large for the tiles engine")
        self._allocate(len(kept) + max(len(kept) // 2, _LEAST_ROOM))
        for buffer in range(len(cells)):
            cells[buffer].take(kept, axis=0, out=self._cells[buffer, : len(kept)], mode="clip")
        self._places[: len(kept)] = places[kept]
        self._marks[:, : len(kept)] = marks[:, kept]
        self._state[kernels.COUNT] = len(kept)
        kernels.relink(*self._arrays, links, (np.cumsum(keep, dtype=np.int32) - 1) * keep)

    def advance(self, generations: int, stop: Stop = never) -> None:
        rest = generations % self._longest_stride
        if self._run(self._longest_stride, generations // self._longest_stride, stop) and rest:
            self._run(rest, 1, stop)

    def _run(self, stride: int, rounds: int, stop: Stop) -> bool:
        state = self._state
        if rounds and stride != state[kernels.STRIDE]:
            # What sleeps through four generations need not through one.
            state[kernels.STRIDE] = stride
            kernels.wake_all(*self._arrays)
        quota = _VISITS_PER_PAUSE * 8 // (8 * self._states.plane_count + int(self._circuit[1]))
        while rounds:
            if len(self._scratches) > 1 and state[kernels.AWAKE] >= _VISITS_FOR_THREADS:
                done, status = self._shared_round(4 * quota)
            else:
                done, status = kernels.run(*self._arrays, self._circuit, self._scratches[0], min(rounds, quota), quota)
            if status == kernels.FULL:
                self._make_room()
            elif status == kernels.ASLEEP:
                done = rounds
            if done:
                rounds -= done
                self.generation += done * stride
                self._snapshot = None
            if rounds and stop():
                return False
        return True

    def _shared_round(self, quota: int) -> tuple[int, int]:
        if kernels.grow(*self._arrays) == kernels.FULL:
            return 0, kernels.FULL
        own, *others = self._scratches
        helpers = [
            _helpers(os.getpid()).submit(kernels.sweep, *self._arrays, self._circuit, scratch, quota)
            for scratch in others
        ]
        finished = [kernels.sweep(*self._arrays, self._circuit, own, quota), *(job.result() for job in helpers)]
        if not any(finished):
            return 0, kernels.GOING
        kernels.finish_round(self._state)
        return 1, kernels.GOING

    def step_counting_births(self) -> int:
        self.advance(1)
        # The other buffer holds the generation before.
        born = self._current & ~self._cells[1 - self._state[kernels.PARITY], : len(self._current)]
        return kernels.count_cells(born)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            self._snapshot = Board(tuple(map(self._tree_of, self._planes)), self._states)
        return self._snapshot

    def _tree_of(self, plane: AnyArray) -> QuadTree:
        room = self.size_in_blocks
        x, y, bits = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.uint64)
        count = kernels.list_blocks(plane, self._places, self._state, x, y, bits)
        return QuadTree.from_blocks(Blocks(x[:count], y[:count], bits[:count]), *self._origin)

    @property
    def size_in_blocks(self) -> int:
        """An upper bound on the number of blocks that hold cells."""
        return 9 * len(self._current)

    @property
    def population(self) -> int:
        return kernels.count_cells(self._current)

    def draw(self, view: Viewport) -> Bytes:
        x, y = (start - nearest_sample(own, view.shrink) for start, own in zip(view[:2], self._origin, strict=True))
        if view.shrink > _DEEPEST_DIRECT_SHRINK or max(abs(x), abs(y)) >> 57:
            return self.snapshot().alive.draw(view)
        image = np.zeros((view.height, view.width), np.uint8)
        kernels.paint(self._current, self._places, self._state, x, y, view.shrink, image)
        return image


@cache
def _helpers(_process: int) -> ThreadPoolExecutor:
    """The pool of that process. A forked child inherits its parent's pool, but none of the threads."""
    return ThreadPoolExecutor(thread_name_prefix="tiles")
