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
from lifelab.analysis.objects.symmetry import among
from lifelab.core import Ints, Progress, QuadTree
from lifelab.engines.kernels.catalysts.layout import PROBE_FLIP, PROBE_X, PROBE_Y, Proposals
from lifelab.engines.stepping import ONE_OF_MANY, advanced
from lifelab.searches.catalysts.finds import Placement
from lifelab.searches.catalysts.shapes import ShapeCells
from lifelab.searches.catalysts.window import CatalystWindow
from lifelab.searches.collisions.runner import Ash, CollisionRunner

# Off the open plane the classifier finds the ending, with this budget.
_GENERATIONS_TO_SETTLE = 20_000
# It cannot tell while anything has yet to touch a boundary cell, so among those it is asked at each of these.
_GENERATIONS_TO_LOOK_AT = (256, 1024, 4096, 16_384)
_ENDED_KINDS = (*PERIODIC, "settles", "dies", "empty")
# A cell's key is x + y × 2^32, counted from the window's corner.
_KEY_PER_ROW = 1 << 32


class Candidate(NamedTuple):
    """One of the kernel's `Proposals`."""

    placements: tuple[Placement, ...]
    recovered: list[int]
    seen_at: int
    output_at: int


class Ending(NamedTuple):
    """What a board settles into, and the keys of the cells that stay, in one generation after that."""

    census: Counter[str]
    keys: set[int]


def keys_of(cells: Ints) -> list[int]:
    keys: list[int] = (cells @ (1, _KEY_PER_ROW)).tolist()
    return keys


def key_of(x: int, y: int) -> int:
    return x + y * _KEY_PER_ROW


@lru_cache(maxsize=4096)
def _first_keys(cycle: Cycle) -> list[int]:
    return keys_of(cycle.phases[0])


def _ending_of(ash: Ash) -> Ending:
    corners = [(cycle, key_of(x, y)) for cycle, x, y in ash.clusters if not any(cycle.displacement)]
    return Ending(ash.census, {corner + key for cycle, corner in corners for key in _first_keys(cycle)})


def candidates_in(proposals: Proposals) -> list[Candidate]:
    facts = proposals.facts
    placements = [tuple(Placement(shape, x, y) for shape, x, y, _contact in row) for row in proposals.places.tolist()]
    columns = proposals.recovered.tolist(), facts["seen_at"].tolist(), facts["output_at"].tolist()
    return list(map(Candidate, placements, *columns))


class CatalystChecker:
    """For one thread. `comebacks` has the probes of each orientation of what must come back."""

    def __init__(
        self, window: CatalystWindow, shape_cells: ShapeCells, comebacks: Sequence[Ints], runner: CollisionRunner
    ) -> None:
        self._window = window
        self._terrain = window.terrain
        self._shape_cells = shape_cells
        self._comebacks = comebacks
        self._runner = runner

    def confirmed(self, proposals: Proposals, progress: Progress) -> Iterator[tuple[Candidate, Ending | None]]:
        """Those that work on the real board. The ending is None for one that is not seen to settle."""
        if self._terrain.is_open_plane:
            return self._confirmed_in_batches(proposals, progress)
        return self._confirmed_singly(proposals, progress)

    def _confirmed_in_batches(
        self, proposals: Proposals, progress: Progress
    ) -> Iterator[tuple[Candidate, Ending | None]]:
        """On the open plane the collisions' compiled loop is much faster than the engines."""
        candidates = candidates_in(proposals)
        shapes = proposals.places["shape"]
        corners = np.dstack([proposals.places["x"], proposals.places["y"]])
        for batch in self._shape_cells.batches(shapes, corners, self._window.start_cells):
            are_whole = self._runner.stand_clear(batch.patterns, proposals.recovered[batch.indices], batch.catalysts)
            ashes = self._runner.settle(batch.patterns, progress, is_exact=False)
            for index, each_is_whole, ash in zip(batch.indices, are_whole.tolist(), ashes, strict=True):
                progress.check()
                candidate = candidates[index]
                if all(each_is_whole) and self._has_effect(candidate) and self._is_seen(candidate):
                    yield candidate, _ending_of(ash) if ash else None

    def _confirmed_singly(self, proposals: Proposals, progress: Progress) -> Iterator[tuple[Candidate, Ending | None]]:
        for candidate in candidates_in(proposals):
            progress.check()
            if self._are_whole(candidate) and self._has_effect(candidate) and self._is_seen(candidate):
                yield candidate, self._ending(self._start(candidate), progress)

    def ending_with(self, still_cells: Ints, replaced: Ints, progress: Progress) -> Ending | None:
        """On the open plane, with some of the pattern's cells replaced. Both are counted from the window's corner."""
        start = self._window.start_cells
        cells = np.concatenate([start[~among(start, replaced)], still_cells])
        # A weld may reach past the window, but no pattern of the runner's has a negative coordinate.
        if cells.min() < 0:
            return None
        [ash] = self._runner.settle(cells[None], progress, is_exact=False)
        return _ending_of(ash) if ash else None

    def _catalyst(self, placement: Placement) -> QuadTree:
        return self._shape_cells.tree_of([placement]).shifted(*self._window.corner)

    def _start(self, candidate: Candidate) -> QuadTree:
        return self._window.alive | self._shape_cells.tree_of(candidate.placements).shifted(*self._window.corner)

    def _after(self, cells: QuadTree, generations: int, progress: Progress | None = None) -> QuadTree:
        return advanced(self._terrain.pattern(cells), generations, ONE_OF_MANY, progress).alive

    def _are_whole(self, candidate: Candidate) -> bool:
        start = self._start(candidate)
        return all(
            stands_clear(self._catalyst(placement), self._after(start, recovered))
            for placement, recovered in zip(candidate.placements, candidate.recovered, strict=True)
        )

    def _has_effect(self, candidate: Candidate) -> bool:
        """Once the reaction has outgrown the window, a catalyst may have met only what the window's edge made."""
        outgrown_at = self._window.outgrown_at
        for placement, recovered in zip(candidate.placements, candidate.recovered, strict=True):
            if outgrown_at and recovered >= outgrown_at:
                start = self._start(candidate)
                catalyst = self._catalyst(placement)
                if self._after(start, recovered) == self._after(start - catalyst, recovered) | catalyst:
                    return False
        return True

    def _is_seen(self, candidate: Candidate) -> bool:
        """Whether the goal or the pattern is there when the kernel saw it; true if neither is wanted."""
        if not candidate.seen_at:
            return True
        then = self._after(self._start(candidate), candidate.seen_at)
        if self._window.goal:
            return stands_clear(QuadTree.from_cells(self._window.goal.cells()), then)
        board = then.window(self._window.area.grown(1))
        alive = np.array(keys_of(np.argwhere(board)[:, ::-1]), np.int64)
        for probes in self._comebacks:
            cells = probes[:, [PROBE_X, PROBE_Y]]
            # Each live cell of the board is tried as the pattern's first.
            places = alive[:, None] + keys_of(cells - cells[0])
            if (np.isin(places, alive) == (probes[:, PROBE_FLIP] == 0)).all(axis=1).any():
                return True
        return False

    def _ending(self, cells: QuadTree, progress: Progress) -> Ending | None:
        looks = _GENERATIONS_TO_LOOK_AT if self._terrain.boundary else (0,)
        generation = 0
        for look in looks:
            cells = self._after(cells, look - generation, progress)
            generation = look
            pattern = self._terrain.pattern(cells)
            verdict = classify(pattern, _GENERATIONS_TO_SETTLE, Budget(progress=progress), ONE_OF_MANY)
            if verdict.kind in _ENDED_KINDS:
                last = self._after(cells, verdict.lifespan or 0, progress).window(self._window.area)
                return Ending(Counter(verdict.census or {}), set(keys_of(np.argwhere(last)[:, ::-1])))
        return None
