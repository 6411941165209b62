"""The engine for three species: 64 cells to a word.

The board is a list of 8×8 blocks, with a word of each colour for each. The list takes in the empty blocks round the
live ones, so it serves for eight generations before it is drawn up again.
"""

import numpy as np

from lifelab.core import SPECIES, AnyArray, Blocks, Board, Ints, QuadTree, Rule, Surface, Words, group_pairs
from lifelab.core.cells.blocks import pack
from lifelab.core.periods import RepeatDetector
from lifelab.engines.kernels.species_step import SIDES, next_block
from lifelab.engines.layout import blocks_from, origin_on_grid
from lifelab.engines.protocol import Engine, Stop, never
from lifelab.engines.registry import require
from lifelab.engines.warmup import kernels_loaded

_AROUND = np.array([(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
_GENERATIONS_PER_LIST = 8


class SpeciesEngine(Engine):
    name = "species"

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        require(self.name, board, rule)
        self._rule, self.generation = rule, generation
        self._snapshot: Board | None = board
        self._repeats = RepeatDetector[tuple[AnyArray, ...]](lambda a, b: all(map(np.array_equal, a, b)))
        self._origin = origin_on_grid(board.alive, rule.grid)
        layers = [blocks_from(layer, self._origin) for layer in board.layers]
        y, x, place = group_pairs(*(np.concatenate([getattr(each, axis) for each in layers]) for axis in "yx"))
        words = np.zeros((len(layers), len(x)), np.uint64)
        words[np.repeat(np.arange(len(layers)), list(map(len, layers))), place] = np.concatenate(
            [e.bits for e in layers]
        )
        self._x, self._y, self._words, self._generations_left = x, y, words, 0
        self._is_surrounded = np.zeros(len(x), bool)

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if not self._generations_left:
                self._list_blocks()
                # Whole laps of a board that has come back are skipped, but for the last generation.
                lap = self._repeats.observe((self._x, self._y, self._words.copy()), self.generation)
                self.generation += (target - 1 - self.generation) // lap * lap if lap else 0
            if not self._words.any():
                self.generation = target
                return
            self._step()
            self.generation, self._generations_left, self._snapshot = (
                self.generation + 1,
                self._generations_left - 1,
                None,
            )
            if stop():
                return

    def _list_blocks(self) -> None:
        """The last block of the list stays empty, and stands for every block that is not listed."""
        is_used, self._generations_left = self._words.any(axis=0), _GENERATIONS_PER_LIST
        # Blocks that have emptied stay while they are few, so a board that keeps its place needs no new list.
        if 2 * np.count_nonzero(is_used) > np.count_nonzero(self._is_surrounded):
            is_used |= self._is_surrounded
            if np.array_equal(is_used, self._is_surrounded):
                return
        used = np.flatnonzero(is_used)
        grid, (x, y) = self._rule.grid, _around(self._x[used], self._y[used])
        if grid.surface is not Surface.PLANE:
            # What crosses a joined edge may come out anywhere within reach of that block's edge cells.
            u, v = grid.wrap(*self._ring_in(x, y))
            x, y = (np.concatenate(pair) for pair in zip((x, y), _around(u >> 3, v >> 3), strict=True))
        self._y, self._x, place = group_pairs(y, x)
        words = np.zeros((len(self._words), len(self._x) + 1), np.uint64)
        centres = place[4 : 9 * len(used) : 9]
        words[:, centres] = self._words[:, used]
        self._words, self._is_surrounded = words, np.zeros(len(self._x) + 1, bool)
        self._is_surrounded[centres] = True
        dx, dy = np.array(SIDES).T[..., None]
        self._links = np.full((len(SIDES), len(self._x) + 1), -1)
        self._links[:, :-1] = self._find((self._x + dx).ravel(), (self._y + dy).ravel()).reshape(len(SIDES), -1)
        self._allowed = np.append(~np.zeros(len(self._x), np.uint64), np.uint64(0))
        if grid.is_bounded:
            edge = self._at_edge(self._x, self._y)
            self._allowed[edge] = pack(~grid.is_outside(*_cells_in(self._x[edge], self._y[edge])))
        ring = self._ring_in(self._x, self._y) if grid.surface is not Surface.PLANE else (self._x[:0], self._y[:0])
        self._ring, self._sources = (self._addresses(*cells) for cells in (ring, grid.wrap(*ring)))

    def _find(self, x: Ints, y: Ints) -> Ints:
        *_, place = group_pairs(np.concatenate([self._y, y]), np.concatenate([self._x, x]))
        index = np.full(len(place), -1)
        index[place[: len(self._x)]] = np.arange(len(self._x))
        return index[place[len(self._x) :]]

    def _at_edge(self, x: Ints, y: Ints) -> Ints:
        grid = self._rule.grid
        return np.flatnonzero(grid.is_outside(8 * x - 1, 8 * y - 1) | grid.is_outside(8 * x + 8, 8 * y + 8))

    def _ring_in(self, x: Ints, y: Ints) -> tuple[Ints, Ints]:
        """The cells of those blocks that lie just off the grid."""
        grid, edge = self._rule.grid, self._at_edge(x, y)
        y, x, _ = group_pairs(y[edge], x[edge])
        u, v = _cells_in(x, y)
        is_near = np.ones(u.shape, bool)
        for position, size in ((u, grid.width), (v, grid.height)):
            is_near &= (size == 0) | ((position >= -1) & (position <= size))
        is_near &= grid.is_outside(u, v)
        return u[is_near], v[is_near]

    def _addresses(self, u: Ints, v: Ints) -> tuple[Ints, Words]:
        return self._find(u >> 3, v >> 3), ((v & 7) << 3 | u & 7).astype(np.uint64)

    def _step(self) -> None:
        words = self._words
        (blocks, bits), (source_blocks, source_bits) = self._ring, self._sources
        if len(blocks):
            images = (words[:, source_blocks] >> source_bits & 1) << bits
            for layer, image in zip(words, images, strict=True):
                np.bitwise_or.at(layer, blocks, image)
        self._words = _next(words, self._links, self._rule.suffix == "Minority") & self._allowed

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(np.bitwise_count(self._words).sum(axis=1).tolist())

    @property
    def population(self) -> int:
        return sum(self.counts)

    def snapshot(self) -> Board:
        if self._snapshot is None:
            red, white, blue = self._words
            *planes, alive = (
                QuadTree.from_blocks(Blocks(self._x[used], self._y[used], bits[used]), *self._origin)
                for bits in (red | blue, white | blue, red | white | blue)
                for used in [np.flatnonzero(bits)]
            )
            self._snapshot = Board(tuple(planes), SPECIES).knowing(alive)
        return self._snapshot


def _next(words: Words, links: Ints, takes_minority: bool) -> Words:
    if not kernels_loaded():
        return np.array(next_block(words, links, slice(None), takes_minority))
    from lifelab.engines.kernels.species_kernels import next_blocks

    return next_blocks(words, links, takes_minority)


def _around(x: Ints, y: Ints) -> tuple[Ints, Ints]:
    return (x[:, None] + _AROUND[:, 0]).ravel(), (y[:, None] + _AROUND[:, 1]).ravel()


def _cells_in(x: Ints, y: Ints) -> tuple[AnyArray, AnyArray]:
    """Two arrays indexed [block, row, column]."""
    rows, columns = np.indices((8, 8))
    return 8 * x[:, None, None] + columns, 8 * y[:, None, None] + rows
