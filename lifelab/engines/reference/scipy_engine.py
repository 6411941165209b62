"""The reference engine: `steps` on arrays, for every rule and grid."""

from collections.abc import Iterator, Sequence

import numpy as np

from lifelab.core import Blocks, Board, Bytes, Grid, Ints, QuadTree, Rect, Rule, Surface, group_pairs
from lifelab.core.cells.blocks import pack, unpack
from lifelab.core.cells.board import states_of
from lifelab.engines.layout import AROUND, blocks_from, origin_on_grid
from lifelab.engines.protocol import Engine, OutOfRoom, Stop, never
from lifelab.engines.reference.steps import Step, step_for
from lifelab.engines.registry import MAX_BOX_AREA, require

# This many take a few milliseconds.
_CELLS_PER_PAUSE = 1 << 18
# A finite grid is one array if it has no more cells than this, or than this many for each live one.
_ALWAYS_DENSE_AREA = 1 << 16
_DENSE_AREA_PER_CELL = 256
# The side of a patch in cells, and the rim round it, which lasts for as many generations as it is wide.
_PATCH = 16
_HALO = 2


class ScipyEngine(Engine):
    """Steps a well-filled bounded board as one array, and anything else as small patches round the cells."""

    name = "scipy"

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        tree, grid = board.occupied, rule.grid
        area = grid.width * grid.height
        dense = 0 < area <= max(_ALWAYS_DENSE_AREA, _DENSE_AREA_PER_CELL * tree.population)
        self._stepper: _Box | _WholeBoard | _Patches
        if rule.is_life_like or rule.lookup:
            self._stepper = _WholeBoard(board, grid) if dense else _Patches(board, grid)
        else:
            self._stepper = _Box(board, rule)
        self._rule, self._states = rule, board.states
        self._snapshot: Board | None = board
        self._work: Iterator[None] | None = None
        self._work_length = 0
        self.generation = generation

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if self._stepper.is_empty() and not self._rule.fills_space:
                self.generation = target
                return
            length = min(self._stepper.stride, target - self.generation)
            if self._work is None or length != self._work_length:
                times = range(self.generation, self.generation + length)
                self._work = self._stepper.step([step_for(self._rule, self._states, time) for time in times])
                self._work_length = length
            for _ in self._work:
                if stop():
                    return
            self._work = self._snapshot = None
            self.generation += length
            if stop():
                return

    def snapshot(self) -> Board:
        if self._snapshot is None:
            self._snapshot = Board(self._stepper.planes(), self._states)
        return self._snapshot


class _WholeBoard:
    """A finite grid inside a ring of cells, which are filled from wherever the edges are joined to."""

    stride = 1

    def __init__(self, board: Board, grid: Grid) -> None:
        self._area = Rect(*grid.corner, grid.width, grid.height)
        self._plane_count = len(board.planes)
        self._cells = states_of(board.window(self._area.grown(1)))
        columns, rows = np.arange(-1, grid.width + 1), np.arange(grid.height)
        u = np.concatenate([columns, columns, np.full_like(rows, -1), np.full_like(rows, grid.width)])
        v = np.concatenate([np.full_like(columns, -1), np.full_like(columns, grid.height), rows, rows])
        self._ring = (v + 1, u + 1)
        u, v = grid.wrap(u, v)
        self._sources = None if grid.surface is Surface.PLANE else (v + 1, u + 1)

    def is_empty(self) -> bool:
        return not self._cells[1:-1, 1:-1].any()

    def step(self, steps: list[Step]) -> Iterator[None]:
        cells = self._cells
        cells[self._ring] = cells[self._sources] if self._sources else 0
        stepped = np.empty_like(cells)
        rows = max(4, _CELLS_PER_PAUSE // cells.shape[1])
        for top in range(0, self._area.height, rows):
            if top:
                yield
            band = steps[0](cells[top : top + rows + 2])[1:-1]
            stepped[top + 1 : top + 1 + len(band)] = band
        self._cells = stepped

    def planes(self) -> tuple[QuadTree, ...]:
        cells = self._cells[1:-1, 1:-1]
        return tuple(QuadTree.from_array(cells >> bit & 1, *self._area[:2]) for bit in range(self._plane_count))


class _Box:
    """For Larger than Life: the box of the cells and the range round it, or a whole side of a torus near a seam."""

    stride = 1

    def __init__(self, board: Board, rule: Rule) -> None:
        self._rule = rule
        self._plane_count = len(board.planes)
        self._area = board.bounds or Rect(0, 0, 1, 1)
        self._cells = states_of(board.window(self._area))

    def is_empty(self) -> bool:
        return not self._cells.any()

    def _reachable(self) -> Rect:
        """The cells that can be alive in the next generation."""
        grid = self._rule.grid
        grown = self._area.grown(self._rule.reach)
        whole = grid.limits(grown)
        if self._rule.fills_space:
            return whole
        inside = whole.overlap(grown) or whole
        if grid.surface is Surface.PLANE:
            return inside
        across = inside if inside.width == grown.width else whole
        down = inside if inside.height == grown.height else whole
        return Rect(across.x, down.y, across.width, down.height)

    def step(self, steps: list[Step]) -> Iterator[None]:
        grid, reach = self._rule.grid, self._rule.reach
        old, area = self._area, self._reachable()
        if area.width * area.height > MAX_BOX_AREA:
            raise OutOfRoom("the pattern has grown too large for the scipy engine")
        cells = np.pad(
            self._cells, [(old.y - area.y, area.bottom - old.bottom), (old.x - area.x, area.right - old.right)]
        )
        for axis, size in enumerate((grid.height, grid.width)):
            margins = [(reach, reach) if other == axis else (0, 0) for other in range(2)]
            wraps = grid.surface is Surface.TORUS and cells.shape[axis] == size
            cells = np.pad(cells, margins, "wrap") if wraps else np.pad(cells, margins)
        stepped = np.empty((area.height, area.width), np.uint8)
        rows = max(reach, _CELLS_PER_PAUSE // cells.shape[1])
        for top in range(0, area.height, rows):
            if top:
                yield
            # A triangular grid needs each band to start at a cell whose x + y, from the grid's corner, is even.
            extra = (area.x + area.y + top - sum(grid.corner)) % 2
            band = np.pad(cells[top : top + rows + 2 * reach], ((0, 0), (extra, 0)))
            stepped[top : top + rows] = steps[0](band)[reach:-reach, reach + extra : -reach]
        y, x = (np.flatnonzero(stepped.any(axis=axis)).tolist() or [0] for axis in (1, 0))
        self._area = Rect.spanning((x[0], y[0]), (x[-1], y[-1])).shifted(*area[:2])
        self._cells = stepped[self._area.y - area.y :, self._area.x - area.x :][: self._area.height, : self._area.width]

    def planes(self) -> tuple[QuadTree, ...]:
        return tuple(QuadTree.from_array(self._cells >> bit & 1, *self._area[:2]) for bit in range(self._plane_count))


class _Patches:
    """Only the neighbourhood of the cells is ever held, however far apart they are."""

    def __init__(self, board: Board, grid: Grid) -> None:
        self._grid = grid
        self._origin = origin_on_grid(board.occupied, grid)
        self.stride = 1 if grid.is_bounded else _HALO
        self._planes = [blocks_from(plane, self._origin) for plane in board.planes]

    def is_empty(self) -> bool:
        return not any(self._planes)

    def planes(self) -> tuple[QuadTree, ...]:
        return tuple(QuadTree.from_blocks(blocks, *self._origin) for blocks in self._planes)

    def step(self, steps: list[Step]) -> Iterator[None]:
        planes = self._planes
        if self._grid.surface is not Surface.PLANE:
            planes = [Blocks.joined([blocks, _images_across_edges(blocks, self._grid)]) for blocks in planes]
        # Rows of patches are stepped a batch at a time, with the blocks in and just round them.
        blocks = _end_to_end(planes)
        plane = np.repeat(np.arange(len(planes)), list(map(len, planes)))
        order = np.argsort(blocks.y, kind="stable")
        x, y, bits, plane = blocks.x[order], blocks.y[order], blocks.bits[order], plane[order]
        cuts = [int(y[0] - 1) >> 1, *np.unique(y[_CELLS_PER_PAUSE // 128 :: _CELLS_PER_PAUSE // 128] >> 1).tolist()]
        parts: list[list[Blocks]] = []
        for first, last in zip(cuts, [*cuts[1:], (int(y[-1] + 1) >> 1) + 1], strict=True):
            if parts:
                yield
            near = slice(*np.searchsorted(y, [2 * first - 1, 2 * last + 1]))
            batch = Blocks(x[near], y[near], bits[near])
            parts.append(_step_patch_rows(batch, plane[near], len(planes), range(first, last), steps))
        stepped = map(_end_to_end, zip(*parts, strict=True))
        self._planes = [_clipped(blocks, self._grid) if self._grid.is_bounded else blocks for blocks in stepped]


def _end_to_end(parts: Sequence[Blocks]) -> Blocks:
    return Blocks(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("x", "y", "bits")))


def _reach_masks() -> Bytes:
    """For each of the nine directions, the cells of a block that are within the halo of that side."""
    near = [np.arange(8) < _HALO, np.ones(8, bool), np.arange(8) >= 8 - _HALO]
    return np.array([np.outer(near[dy + 1], near[dx + 1]) for dx, dy in AROUND], np.uint8)


_REACH = pack(_reach_masks())


def _step_patch_rows(blocks: Blocks, plane: Ints, plane_count: int, rows: range, steps: list[Step]) -> list[Blocks]:
    """Step the 16x16 patches in those rows that the blocks can reach, each within a copy of its surroundings.

    `plane` says which plane each block is of, and the result has the blocks of each.
    """
    block, direction = np.nonzero(blocks.bits[:, None] & _REACH)
    patch_x, patch_y = ((blocks.x[block] + AROUND[direction, 0]) >> 1, (blocks.y[block] + AROUND[direction, 1]) >> 1)
    wanted = (patch_y >= rows.start) & (patch_y < rows.stop)
    block = block[wanted]
    patch_y, patch_x, patch = group_pairs(patch_y[wanted], patch_x[wanted])
    around = np.zeros((plane_count, len(patch_x), 4, 4), np.uint64)
    row, column = blocks.y[block] - 2 * patch_y[patch] + 1, blocks.x[block] - 2 * patch_x[patch] + 1
    around[plane[block], patch, row, column] = blocks.bits[block]
    side = _PATCH + 2 * _HALO
    kept = slice(8 - _HALO, 8 + _PATCH + _HALO)
    cells = states_of(unpack(around)).swapaxes(2, 3).reshape(-1, 32, 32)[:, kept, kept].reshape(-1, side)
    for step in steps:
        cells = step(cells)
    inner = cells.reshape(-1, side, side)[:, _HALO:-_HALO, _HALO:-_HALO].reshape(-1, 2, 8, 2, 8).swapaxes(2, 3)
    stepped = []
    for bits in (pack(inner & 1 << bit) for bit in range(plane_count)):
        patch, dy, dx = np.nonzero(bits)
        stepped.append(Blocks(2 * patch_x[patch] + dx, 2 * patch_y[patch] + dy, bits[patch, dy, dx]))
    return stepped


def _at_edge(blocks: Blocks, grid: Grid) -> tuple[Blocks, Blocks]:
    """The blocks on or past an edge of the grid, and the others."""
    edge = grid.is_outside(8 * blocks.x - 1, 8 * blocks.y - 1) | grid.is_outside(8 * blocks.x + 8, 8 * blocks.y + 8)
    first, second = (Blocks(blocks.x[part], blocks.y[part], blocks.bits[part]) for part in (edge, ~edge))
    return first, second


def _clipped(blocks: Blocks, grid: Grid) -> Blocks:
    edge, inner = _at_edge(blocks, grid)
    u, v = edge.cells().T
    inside = ~grid.is_outside(u, v)
    return Blocks.joined([inner, Blocks.from_cells(u[inside], v[inside])])


def _images_across_edges(blocks: Blocks, grid: Grid) -> Blocks:
    """The cells just off the grid that stand for live ones.

    Joined edges make cells neighbours both ways. So a live cell's images are found among the outside
    neighbours of the cells that its own outside neighbours stand for.
    """

    def outside_neighbours(u: Ints, v: Ints) -> tuple[Ints, Ints]:
        u, v = (u[:, None] + AROUND[:, 0]).ravel(), (v[:, None] + AROUND[:, 1]).ravel()
        outside = grid.is_outside(u, v)
        return u[outside], v[outside]

    live_u, live_v = _at_edge(blocks, grid)[0].cells().T
    u, v = outside_neighbours(*grid.wrap(*outside_neighbours(live_u, live_v)))
    source_u, source_v = grid.wrap(u, v)
    *_, place = group_pairs(np.concatenate([source_u, live_u]), np.concatenate([source_v, live_v]))
    alive = np.isin(place[: len(u)], place[len(u) :])
    return Blocks.from_cells(u[alive], v[alive])
