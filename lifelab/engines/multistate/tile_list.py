"""Which tiles a board of many states needs, and how they join."""

import numpy as np

from lifelab.core.arrays import AnyArray, Indices, Ints, group_pairs
from lifelab.core.rules.grid import Surface
from lifelab.core.rules.rule import Rule
from lifelab.engines.kernels.states.layout import RING_RUN_DTYPE
from lifelab.engines.layout import AROUND


class TileList:
    """The tiles that some others can reach before a change has travelled a tile's side.

    Tile 0 stays empty, and stands for every tile that is not listed. Places are counted from the grid's corner.
    """

    def __init__(self, x: Ints, y: Ints, side: int, rule: Rule) -> None:
        self._side = side
        self._grid = rule.grid
        self._reach = rule.reach
        is_joined = rule.grid.surface is not Surface.PLANE
        x, y = _around(x, y)
        if is_joined:
            # What crosses a joined edge may come out anywhere within reach of the cells that the ring stands for.
            u, v = rule.grid.wrap(*self._ring_in(x, y)[:2])
            across = _around(*group_pairs(u // side, v // side)[:2])
            x, y = (np.concatenate(pair) for pair in zip((x, y), across, strict=True))
        y, x, _ = group_pairs(y, x)
        self.places: Ints = np.pad([x, y], ((0, 0), (1, 0))).astype(np.int64)
        self.links: Indices = np.pad(self.find(*_around(x, y)).reshape(-1, 9), ((1, 0), (0, 0))).astype(np.int32)
        # How many columns and rows of each tile lie on the grid.
        self.limits: Indices = np.full((len(self), 2), side, np.int32)
        for axis, size in enumerate((rule.grid.width, rule.grid.height)):
            if size:
                self.limits[:, axis] = (size - self.places[axis] * side).clip(0, side) * (self.places[axis] >= 0)
        # The runs of cells just off a joined edge.
        self.ring = np.zeros(0, RING_RUN_DTYPE)
        if is_joined:
            u, v, lengths = self._ring_in(x, y)
            self.ring = self._runs(np.stack([u, v]), np.stack(rule.grid.wrap(u, v)), lengths)

    def __len__(self) -> int:
        return self.places.shape[1]

    def find(self, x: Ints, y: Ints) -> Ints:
        """The tile at each of those places."""
        own_x, own_y = self.places[:, 1:]
        *_, place = group_pairs(np.concatenate([own_y, y]), np.concatenate([own_x, x]))
        tiles = np.zeros(len(place), np.int64)
        tiles[place[: len(own_x)]] = np.arange(1, len(self))
        return tiles[place[len(own_x) :]]

    def _runs(self, cells: Ints, sources: Ints, lengths: Ints) -> AnyArray:
        """Pieces of rows are joined where both they and their sources go on within one tile."""
        side = self._side
        both = np.stack([cells, sources])
        ends = both + np.stack([lengths, np.zeros_like(lengths)])
        goes_on = (both == np.roll(ends, 1, axis=-1)).all(axis=(0, 1)) & (both[:, 0] % side).all(axis=0)
        goes_on[:1] = False
        starts = np.flatnonzero(~goes_on)
        runs = np.zeros(len(starts), RING_RUN_DTYPE)
        for field, (u, v) in zip(("address", "source"), both[..., starts], strict=True):
            runs[field] = (self.find(u // side, v // side) * side + v % side) * side + u % side
        runs["length"] = np.add.reduceat(lengths, starts)
        return runs

    def _ring_in(self, x: Ints, y: Ints) -> Ints:
        """The cells of those tiles that lie off the grid but within reach of it, as pieces of rows: u, v and length."""
        grid, side = self._grid, self._side
        y, x, _ = group_pairs(y, x)
        at_edge = grid.is_outside(x * side, y * side) | grid.is_outside(x * side + side - 1, y * side + side - 1)
        found = [np.zeros((3, 0), np.int64)]
        for left, top in zip((x[at_edge] * side).tolist(), (y[at_edge] * side).tolist(), strict=True):
            columns = self._within_reach(left, grid.width)
            rows = self._within_reach(top, grid.height)
            starts, lengths = self._pieces_of(columns)
            row, piece = np.nonzero(grid.is_outside(starts, rows[:, None]))
            found.append(np.stack([starts[piece], rows[row], lengths[piece]]))
        return np.concatenate(found, axis=1)

    def _within_reach(self, start: int, size: int) -> Ints:
        """The columns or rows of a tile that are within reach of a grid of that size, which is 0 if it is endless."""
        if not size:
            return np.arange(start, start + self._side)
        return np.arange(max(start, -self._reach), min(start + self._side, size + self._reach))

    def _pieces_of(self, columns: Ints) -> tuple[Ints, Ints]:
        """The first column and the length of each stretch that stands for a stretch of a single tile.

        The ring of a long range is millions of cells, but only a plain torus has one. Elsewhere cells go singly.
        """
        if not self._grid.is_plain_torus:
            return columns, np.ones_like(columns)
        sources = columns % self._grid.width if self._grid.width else columns
        is_first = sources % self._side == 0
        is_first[:1] = True
        firsts = np.flatnonzero(is_first)
        return columns[firsts], np.diff(firsts, append=len(columns))


def _around(x: Ints, y: Ints) -> tuple[Ints, Ints]:
    return (x[:, None] + AROUND[:, 0]).ravel(), (y[:, None] + AROUND[:, 1]).ravel()
