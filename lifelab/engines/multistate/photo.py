"""The engine for pictures: a byte for each cell, since the pixels cost as much anyway."""

import numpy as np

from lifelab.core import Board, Bytes, Photo, Rule
from lifelab.engines.multistate.effects import effect_named
from lifelab.engines.protocol import Engine, Stop, never

# Counting the cells costs a good part of a step, so a board is looked at only this often to see if it has died.
_COUNT_EVERY_GENERATIONS = 64


class PhotoEngine(Engine):
    name = "picture"

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        photo = board.photo
        assert photo
        self._effect = effect_named(photo.settings.effect)
        self._settings = photo.settings
        self._snapshot: Board | None = board
        self._cells = list(board.window(photo.area))
        self.generation = generation
        is_coarse = self._effect.needs_floats and photo.pixels.dtype == np.uint8
        self._pixels = photo.pixels / 255 if is_coarse else photo.pixels
        # A snapshot shares the pixels, which are copied only if another step follows it.
        self._is_shared = not is_coarse

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if self._is_shared:
                self._pixels = self._pixels.copy()
                self._is_shared = False
            for index, before in enumerate(self._cells):
                alive = self._cells[index] = _next(before)
                # A single board acts on all three colours; otherwise each colour has its own.
                channels = self._pixels[:3] if len(self._cells) == 1 else [self._pixels[index]]
                for channel in channels:
                    self._effect.apply(channel, before, alive, self._settings)
            has_died = self.generation % _COUNT_EVERY_GENERATIONS == 0 and not any(self.scores)
            self.generation = target if has_died else self.generation + 1
            self._snapshot = None
            if stop():
                return

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(int(np.count_nonzero(cells)) for cells in self._cells)

    @property
    def population(self) -> int:
        return int(np.count_nonzero(np.maximum.reduce(self._cells)))

    def snapshot(self) -> Board:
        if self._snapshot is None:
            self._snapshot = Board.of_photo(Photo(self._pixels, self._settings), np.stack(self._cells))
            self._is_shared = True
        return self._snapshot


def _next(cells: Bytes) -> Bytes:
    """The next generation of Life on a torus."""
    rows = np.concatenate([cells[-1:], cells, cells[:1]])
    columns = rows[:-2] + rows[1:-1] + rows[2:]
    columns = np.concatenate([columns[:, -1:], columns, columns[:, :1]], axis=1)
    neighbours = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - cells
    return ((neighbours | cells) == 3).view(np.uint8)
