"""The engine for pictures: a byte for each cell, since the pixels cost as much anyway."""

import numpy as np

from lifelab.core import Board, Bytes, Photo, Rule
from lifelab.engines.multistate.effects import effect_named
from lifelab.engines.protocol import Engine, Stop, never


class PhotoEngine(Engine):
    name = "picture"

    def load(self, board: Board, rule: Rule, generation: int) -> None:
        photo = board.photo
        assert photo
        self._effect, self._settings = effect_named(photo.settings.effect), photo.settings
        self._snapshot: Board | None = board
        self._cells, self.generation = list(board.window(photo.area)), generation
        is_coarse = self._effect.needs_floats and photo.pixels.dtype == np.uint8
        self._pixels = photo.pixels / 255 if is_coarse else photo.pixels
        # A snapshot shares the pixels, which are copied only if another step follows it.
        self._is_shared = not is_coarse

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            if self._is_shared:
                self._pixels, self._is_shared = self._pixels.copy(), False
            for index, before in enumerate(self._cells):
                alive = self._cells[index] = _next(before)
                for channel in self._pixels[:3] if len(self._cells) == 1 else [self._pixels[index]]:
                    self._effect.apply(channel, before, alive, self._settings)
            has_died = self.generation % 64 == 0 and not any(self.scores)
            self.generation, self._snapshot = target if has_died else self.generation + 1, None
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
    rows = np.concatenate([cells[-1:], cells, cells[:1]])
    columns = rows[:-2] + rows[1:-1] + rows[2:]
    columns = np.concatenate([columns[:, -1:], columns, columns[:, :1]], axis=1)
    neighbours = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - cells
    return ((neighbours | cells) == 3).view(np.uint8)
