"""Having the engines check each set of catalysts that the kernel proposes, and run it to its end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classification import PERIODIC
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.objects.board_objects import stands_clear
from lifelab.analysis.objects.cycle import Cycle
from lifelab.core import Ints, Progress, QuadTree
from lifelab.engines.kernels import catalyst_kernels as kernels
from lifelab.engines.stepping import ONE_OF_MANY, advanced
from lifelab.formats.codecs.rle import write_many
from lifelab.formats.writer import write_text
from lifelab.searches.catalysts.shapes import Shape
from lifelab.searches.catalysts.window import CatalystWindow
from lifelab.searches.collisions.runner import Ash, CollisionRunner

# The sets that are run together on the open plane.
_BATCH = 256
# Elsewhere the classifier gets so many generations. It cannot tell while anything has yet to touch a boundary cell,
# so it is asked again at each of these generations.
_GENERATIONS_TO_SETTLE = 20_000
_LOOKS_AMONG_BOUNDARY_CELLS = 256, 1024, 4096, 16_384
_ENDED_KINDS = (*PERIODIC, "settles", "dies", "empty")
# A cell's key is x + y × 2^32, counted from the window's corner.
_KEY_WEIGHTS = 1, 1 << 32


class Ending(NamedTuple):
    """What a board settles into, and the keys of its cells in one generation after that."""

    census: Counter[str]
    keys: set[int]


class Checked(NamedTuple):
    """A set that works. `rows` are the kernel's; `rle` and `added` are in the user's coordinates."""

    rows: list[list[int]]
    rle: str
    added: Ints
    ending: Ending | None


def keys_of(cells: Ints) -> list[int]:
    keys: list[int] = (cells @ _KEY_WEIGHTS).tolist()
    return keys


def key_of(x: int, y: int) -> int:
    return x + y * _KEY_WEIGHTS[1]


@lru_cache(maxsize=4096)
def _first_keys(cycle: Cycle) -> list[int]:
    return keys_of(cycle.phases[0])


def _ending_of(ash: Ash) -> Ending:
    corners = [(cycle, key_of(x, y)) for cycle, x, y in ash.clusters]
    return Ending(ash.census, {corner + key for cycle, corner in corners for key in _first_keys(cycle)})


class CatalystChecker:
    """For one thread. `wanted` is the tables' array of what must come back."""

    def __init__(self, window: CatalystWindow, shapes: Sequence[Shape], wanted: Ints, runner: CollisionRunner) -> None:
        self._window, self._terrain, self._shapes = window, window.terrain, shapes
        self._wanted, self._runner = wanted, runner
        self._corner = window.area[:2]
        self._sizes = np.array([len(shape.cells) for shape in shapes])
        # The compiled loop takes things of one length, so the cells of the smaller shapes are repeated.
        self._padded = np.array([np.resize(shape.cells, (self._sizes.max(), 2)) for shape in shapes])

    def checked(self, results: Ints, progress: Progress) -> Iterator[Checked]:
        """Those of the kernel's results that work on the real board."""
        if not self._terrain.is_open_plane:
            yield from self._checked_singly(results, progress)
            return
        populations = self._sizes[results[..., kernels.SHAPE]].sum(axis=1)
        for population in np.unique(populations):
            alike = results[populations == population]
            for first in range(0, len(alike), _BATCH):
                yield from self._checked_together(alike[first : first + _BATCH], progress)

    def _checked_together(self, results: Ints, progress: Progress) -> Iterator[Checked]:
        """Sets of one population on the open plane, where the collisions' compiled loop is much faster."""
        shapes, start = results[..., kernels.SHAPE], np.argwhere(self._window.start)[:, ::-1]
        things = self._padded[shapes] + results[..., None, kernels.X : kernels.Y + 1]
        is_no_repeat = np.arange(things.shape[2]) < self._sizes[shapes][..., None]
        added = things[is_no_repeat].reshape(len(results), -1, 2)
        patterns = np.concatenate([np.broadcast_to(start, (len(results), *start.shape)), added], axis=1)
        are_whole = self._runner.stand_clear(patterns, results[..., kernels.RECOVERED], things)
        rles = write_many(patterns + self._corner, self._terrain.rule, keeps_places=True)
        for index, ash in enumerate(self._runner.settle(patterns, progress, is_exact=False)):
            progress.check()
            rows = results[index].tolist()
            if are_whole[index].all() and self._has_effect(rows) and self._comes_back(rows):
                yield Checked(rows, rles[index], added[index] + self._corner, _ending_of(ash) if ash else None)

    def _checked_singly(self, results: Ints, progress: Progress) -> Iterator[Checked]:
        for rows in results.tolist():
            progress.check()
            if self._are_whole(rows) and self._has_effect(rows) and self._comes_back(rows):
                start = self._start(rows)
                added = self._window.restored(start - self._window.alive).cells
                yield Checked(rows, write_text(self._window.restored(start)), added, self._ending(start, progress))

    def _catalyst(self, row: list[int]) -> QuadTree:
        cells = QuadTree.from_cells(self._shapes[row[kernels.SHAPE]].cells)
        return cells.shifted(self._corner[0] + row[kernels.X], self._corner[1] + row[kernels.Y])

    def _start(self, rows: list[list[int]]) -> QuadTree:
        cells = self._window.alive
        for row in rows:
            cells |= self._catalyst(row)
        return cells

    def _after(self, cells: QuadTree, generations: int, progress: Progress | None = None) -> QuadTree:
        return advanced(self._terrain.pattern(cells), generations, ONE_OF_MANY, progress).alive

    def _are_whole(self, rows: list[list[int]]) -> bool:
        start = self._start(rows)
        return all(stands_clear(self._catalyst(row), self._after(start, row[kernels.RECOVERED])) for row in rows)

    def _has_effect(self, rows: list[list[int]]) -> bool:
        """Once the reaction has outgrown the window, a catalyst may have met only what the window's edge made."""
        outgrown_at = self._window.outgrown_at
        for row in rows:
            recovered = row[kernels.RECOVERED]
            if outgrown_at and recovered >= outgrown_at:
                start, own = self._start(rows), self._catalyst(row)
                if self._after(start, recovered) == self._after(start - own, recovered) | own:
                    return False
        return True

    def _comes_back(self, rows: list[list[int]]) -> bool:
        """Whether the pattern is there when the kernel saw it; true if no comeback is wanted."""
        if not (generation := rows[0][kernels.BACK_AT]):
            return True
        board = self._after(self._start(rows), generation).window(self._window.area.grown(1))
        alive = np.argwhere(board)[:, ::-1]
        keys = np.array(keys_of(alive), np.int64)
        for cells in self._wanted:
            # Each live cell of the board is tried as the pattern's first.
            places = keys[:, None] + keys_of(cells[:, :2] - cells[0, :2])
            if (np.isin(places, keys) == cells[:, 2]).all(axis=1).any():
                return True
        return False

    def _ending(self, start: QuadTree, progress: Progress) -> Ending | None:
        cells, generation = start, 0
        for look in _LOOKS_AMONG_BOUNDARY_CELLS if self._terrain.boundary else (0,):
            cells, generation = self._after(cells, look - generation, progress), look
            result = classify(
                self._terrain.pattern(cells), _GENERATIONS_TO_SETTLE, Budget(progress=progress), ONE_OF_MANY
            )
            if result.kind in _ENDED_KINDS:
                last = self._after(cells, result.lifespan or 0, progress).window(self._window.area)
                return Ending(Counter(result.census or {}), set(keys_of(np.argwhere(last)[:, ::-1])))
        return None
