"""The engine for three species: 64 cells to a word, in NumPy.

The board is a list of 8×8 blocks, with a word of each colour for each. The list takes in the empty blocks round the
live ones, so it serves for eight generations before it is drawn up again.
"""

import numpy as np

from lifelab.core.arrays import AnyArray, Ints, Words, group_pairs
from lifelab.core.blocks import Blocks, pack
from lifelab.core.grid import Surface
from lifelab.core.layers import Species
from lifelab.core.quadtree import QuadTree
from lifelab.core.rule import Rule
from lifelab.engines.abilities import require
from lifelab.engines.layout import blocks_from, origin_on_grid
from lifelab.engines.protocol import ReadFromSnapshot, Stop, never

_AROUND = np.array([(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
_NORTH, _WEST, _EAST, _SOUTH = 1, 3, 5, 7
_FIRST_COLUMN, _LAST_COLUMN = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_GENERATIONS_PER_LIST = 8


class SpeciesEngine(ReadFromSnapshot):
    name = "species"

    def load(self, tree: QuadTree, rule: Rule, generation: int) -> None:
        assert isinstance(tree, Species)
        require(self.name, tree, rule)
        self._rule, self.generation = rule, generation
        self._tree: Species | None = tree
        self._known_lap = 0
        self._earlier: tuple[tuple[AnyArray, ...], int, int] = (), generation, _GENERATIONS_PER_LIST
        self._origin = origin_on_grid(tree, rule.grid)
        layers = [blocks_from(layer, self._origin) for layer in tree.layers]
        y, x, place = group_pairs(*(np.concatenate([getattr(each, axis) for each in layers]) for axis in "yx"))
        words = np.zeros((len(layers), len(x)), np.uint64)
        words[np.repeat(np.arange(len(layers)), list(map(len, layers))), place] = np.concatenate(
            [e.bits for e in layers]
        )
        self._x, self._y, self._words, self._generations_left = x, y, words, 0

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if not self._generations_left:
                self._list_blocks()
                # Whole laps of a board that has come back are skipped, but for the last generation.
                lap = self._known_lap = self._known_lap or self._lap()
                self.generation += (target - 1 - self.generation) // lap * lap if lap else 0
            if not self._words.any():
                self.generation = target
                return
            self._step()
            self.generation, self._generations_left, self._tree = self.generation + 1, self._generations_left - 1, None
            if stop():
                return

    def _lap(self) -> int:
        """After how long the board repeats, or 0. It is compared with one that is renewed ever more rarely."""
        state, (earlier, then, patience) = (self._x, self._y, self._words), self._earlier
        lap = self.generation - then if earlier and all(map(np.array_equal, state, earlier)) else 0
        if self.generation - then >= patience:
            self._earlier = (self._x, self._y, self._words.copy()), self.generation, 2 * patience
        return lap

    def _list_blocks(self) -> None:
        """The last block of the list stays empty, and stands for every block that is not listed."""
        used = np.flatnonzero(self._words.any(axis=0))
        grid, (x, y) = self._rule.grid, _around(self._x[used], self._y[used])
        if grid.surface is not Surface.PLANE:
            # What crosses a joined edge may come out anywhere within reach of that block's edge cells.
            u, v = grid.wrap(*self._ring_in(x, y))
            x, y = (np.concatenate(pair) for pair in zip((x, y), _around(u >> 3, v >> 3), strict=True))
        self._y, self._x, place = group_pairs(y, x)
        words = np.zeros((len(self._words), len(self._x) + 1), np.uint64)
        words[:, place[4 : 9 * len(used) : 9]] = self._words[:, used]
        self._words, self._generations_left = words, _GENERATIONS_PER_LIST
        self._links = {
            side: np.append(self._find(self._x + _AROUND[side, 0], self._y + _AROUND[side, 1]), -1)
            for side in (_NORTH, _WEST, _EAST, _SOUTH)
        }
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
        words, links = self._words, self._links
        (blocks, bits), (source_blocks, source_bits) = self._ring, self._sources
        if len(blocks):
            images = (words[:, source_blocks] >> source_bits & 1) << bits
            for layer, image in zip(words, images, strict=True):
                np.bitwise_or.at(layer, blocks, image)
        west: AnyArray = words << 1 & ~_FIRST_COLUMN | words.take(links[_WEST], axis=1) >> 7 & _FIRST_COLUMN
        east: AnyArray = words >> 1 & ~_LAST_COLUMN | words.take(links[_EAST], axis=1) << 7 & _LAST_COLUMN
        above: list[AnyArray] = [row << 8 | row.take(links[_NORTH], axis=1) >> 56 for row in (west, words, east)]
        below: list[AnyArray] = [row >> 8 | row.take(links[_SOUTH], axis=1) << 56 for row in (west, words, east)]
        self._words = _next(words, [*above, west, east, *below], self._rule.species) & self._allowed

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(np.bitwise_count(self._words).sum(axis=1).tolist())

    @property
    def population(self) -> int:
        return sum(self.scores)

    def snapshot(self) -> QuadTree:
        if self._tree is None:
            *layers, union = (
                QuadTree.from_blocks(Blocks(self._x[used], self._y[used], bits[used]), *self._origin)
                for bits in (*self._words, np.bitwise_or.reduce(self._words))
                for used in [np.flatnonzero(bits)]
            )
            self._tree = Species.of(layers, union)
        return self._tree


def _next(own: Words, neighbours: list[Words], newborn_takes: str) -> Words:
    """Each array has a row for each colour, and the neighbours are in reading order."""
    odd, twice, first = np.zeros((3, *own.shape), np.uint64)
    at_least = np.zeros((4, own.shape[1]), np.uint64)
    for colours in neighbours:
        alive = colours[0] | colours[1] | colours[2]
        first |= colours & ~at_least[0]
        twice |= odd & colours
        odd ^= colours
        at_least[1:] |= at_least[:-1] & alive
        at_least[0] |= alive
    stays = at_least[1] & ~at_least[3]
    is_born = stays & at_least[2] & ~(own[0] | own[1] | own[2])
    # Of three parents, the colour that occurs an odd number of times is the minority, unless all three do.
    is_tie = odd[0] & odd[1]
    chosen = odd if newborn_takes == "Minority" else twice
    return own & stays | is_born & (is_tie & first | ~is_tie & chosen)


def _around(x: Ints, y: Ints) -> tuple[Ints, Ints]:
    return (x[:, None] + _AROUND[:, 0]).ravel(), (y[:, None] + _AROUND[:, 1]).ravel()


def _cells_in(x: Ints, y: Ints) -> tuple[AnyArray, AnyArray]:
    """Two arrays indexed [block, row, column]."""
    rows, columns = np.indices((8, 8))
    return 8 * x[:, None, None] + columns, 8 * y[:, None, None] + rows
