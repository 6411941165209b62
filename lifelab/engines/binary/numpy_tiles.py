"""Tiles stepped by NumPy. They stand in for the compiled ones, so a short job waits neither for Numba nor for SciPy.

A tile is 64 rows of 64 bits. Only its middle is its own: the rim, one block wide, is a copy of its neighbours. An
error creeps in from the edge by a cell a generation, so after eight generations the tiles are laid out anew.
"""

import numpy as np

from lifelab.core import Blocks, Board, Indices, QuadTree, Rule, group_pairs
from lifelab.core.arrays import Words
from lifelab.engines.kernels import gates
from lifelab.engines.layout import blocks_from
from lifelab.engines.protocol import Engine, Stop, never

_BLOCK_SIDE = 8
_TILE_BLOCKS = 8
_TILE_ROWS = _BLOCK_SIDE * _TILE_BLOCKS
_OWN_BLOCKS = _TILE_BLOCKS - 2
_OWN_ROWS = slice(_BLOCK_SIDE, -_BLOCK_SIDE)
_OWN_COLUMNS = np.uint64(0x00FF_FFFF_FFFF_FF00)
_ONE = np.uint64(1)


class NumpyTilesEngine(Engine):
    name = "tiles"

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        self._network = gates.network_for(rule.step_table(0))
        self._origin = board.alive.x, board.alive.y
        self._lay_out(blocks_from(board.alive, self._origin))
        self._snapshot: Board | None = board
        self.generation = generation

    def _lay_out(self, blocks: Blocks) -> None:
        """Put each block in its own tile, and in those whose rims it lies in."""
        left, right = (blocks.x - 1) // _OWN_BLOCKS, (blocks.x + 1) // _OWN_BLOCKS
        top, bottom = (blocks.y - 1) // _OWN_BLOCKS, (blocks.y + 1) // _OWN_BLOCKS
        x = np.stack([left, right, left, right])
        y = np.stack([top, top, bottom, bottom])
        self._x, self._y, tile = group_pairs(x.ravel(), y.ravel())
        tiles = np.zeros((len(self._x), _TILE_BLOCKS, _TILE_BLOCKS), np.uint64)
        tiles[tile.reshape(x.shape), blocks.y - _OWN_BLOCKS * y + 1, blocks.x - _OWN_BLOCKS * x + 1] = blocks.bits
        self._rows = _regrouped(tiles).ravel()
        self._generations_left = _BLOCK_SIDE

    def _blocks(self) -> Blocks:
        own = _regrouped(self._rows)[:, 1:-1, 1:-1]
        tile, y, x = np.nonzero(own)
        return Blocks(_OWN_BLOCKS * self._x[tile] + x, _OWN_BLOCKS * self._y[tile] + y, own[tile, y, x])

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if not self._generations_left:
                self._lay_out(self._blocks())
            if not len(self._rows):
                self.generation = target
                return
            self._rows[1:-1] = _next_rows(self._rows, self._network)
            self._generations_left -= 1
            self._snapshot = None
            self.generation += 1
            if stop():
                return

    def snapshot(self) -> Board:
        if self._snapshot is None:
            self._snapshot = Board((QuadTree.from_blocks(self._blocks(), *self._origin),))
        return self._snapshot

    @property
    def population(self) -> int:
        own = self._rows.reshape(-1, _TILE_ROWS)[:, _OWN_ROWS] & _OWN_COLUMNS
        return int(np.bitwise_count(own).sum())


def _regrouped(words: Words) -> Words:
    """Eight blocks side by side become their eight long rows, and those rows become the blocks again."""
    as_bytes = words.view(np.uint8).reshape(-1, _TILE_BLOCKS, _BLOCK_SIDE).swapaxes(1, 2)
    return np.ascontiguousarray(as_bytes).view(np.uint64).reshape(-1, _TILE_BLOCKS, _TILE_BLOCKS)


def _next_rows(rows: Words, network: Indices) -> Words:
    """What all rows but the first and the last become."""
    west = rows << _ONE
    east = rows >> _ONE
    above, middle, below = slice(None, -2), slice(1, -1), slice(2, None)
    if network[gates.KIND] == gates.GENERAL_KIND:
        return _output(network, [column[row] for row in (above, middle, below) for column in (west, rows, east)])
    # Sums are added bit by bit: first of the two cells beside each cell, and then of its row of three.
    beside_ones, beside_twos = west ^ east, west & east
    row_ones, row_twos = beside_ones ^ rows, beside_twos | beside_ones & rows
    ones, carried_twos = _added(row_ones[above], row_ones[below], beside_ones[middle])
    some_twos, some_fours = _added(row_twos[above], row_twos[below], beside_twos[middle])
    twos = some_twos ^ carried_twos
    if network[gates.KIND] == gates.LIFE_KIND:
        return twos & ~some_fours & (ones | rows[middle])
    carried_fours = some_twos & carried_twos
    return _output(network, [some_fours & carried_fours, some_fours ^ carried_fours, twos, ones, rows[middle]])


def _added(first: Words, second: Words, third: Words) -> tuple[Words, Words]:
    """The low and the high bit of the sum of three bits."""
    either = first ^ second
    return either ^ third, first & second | either & third


def _output(network: Indices, inputs: list[Words]) -> Words:
    dead = np.zeros_like(inputs[0])
    slots = [dead, ~dead, *inputs]
    slots += [dead] * (gates.FIRST_GATE - len(slots))
    for condition, if_clear, if_set in network[gates.HEAD_SIZE :].reshape(-1, gates.GATE_SIZE).tolist():
        slots.append(slots[if_clear] ^ slots[condition] & (slots[if_clear] ^ slots[if_set]))
    return slots[network[gates.OUTPUT]]
