"""The engine for pictures: a byte for each cell, since the pixels cost as much anyway."""

from dataclasses import replace

import numpy as np

from lifelab.core.arrays import Bytes
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.rules.photo import Photo
from lifelab.core.rules.rule import Rule
from lifelab.engines.multistate.effects import effect_named
from lifelab.engines.protocol import ReadFromSnapshot, Stop, never


class PhotoEngine(ReadFromSnapshot):
    name = "picture"

    def load(self, tree: QuadTree, rule: Rule, generation: int) -> None:
        assert isinstance(tree, Photo)
        self._effect = effect_named(tree.treatment.effect)
        self._photo, self._is_current, self.generation = tree, True, generation
        self._cells = list(tree.cell_array())
        is_coarse = self._effect.needs_floats and tree.pixels.dtype == np.uint8
        self._pixels = tree.pixels / 255 if is_coarse else tree.pixels.copy()

    def advance(self, generations: int, stop: Stop = never) -> None:
        target = self.generation + generations
        while self.generation < target:
            for index, before in enumerate(self._cells):
                alive = self._cells[index] = _next(before)
                for channel in self._pixels[:3] if len(self._cells) == 1 else [self._pixels[index]]:
                    self._effect.apply(channel, before, alive, self._photo.treatment)
            has_died = self.generation % 64 == 0 and not any(self.scores)
            self.generation, self._is_current = target if has_died else self.generation + 1, False
            if stop():
                return

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(int(np.count_nonzero(cells)) for cells in self._cells)

    @property
    def population(self) -> int:
        return int(np.count_nonzero(np.maximum.reduce(self._cells)))

    def snapshot(self) -> QuadTree:
        if not self._is_current:
            self._photo = replace(self._photo, pixels=self._pixels.copy()).with_cells(np.stack(self._cells))
            self._is_current = True
        return self._photo


def _next(cells: Bytes) -> Bytes:
    rows = np.concatenate([cells[-1:], cells, cells[:1]])
    columns = rows[:-2] + rows[1:-1] + rows[2:]
    columns = np.concatenate([columns[:, -1:], columns, columns[:, :1]], axis=1)
    neighbours = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - cells
    return ((neighbours | cells) == 3).view(np.uint8)
