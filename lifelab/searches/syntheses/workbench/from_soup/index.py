"""The index of collisions of up to three gliders, which `scripts/index_collisions.py` writes.

It stores only the gliders, and for each collision the generations that are worth looking at. Those frames are made when
they are first needed, a block at a time. The blocks go from the cheapest and smallest collisions to the largest.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from lifelab.core import ORIENTATIONS, AnyArray, Ints, PatternError
from lifelab.engines.kernels.ingredient_kernels import (
    FRAME_SIDE,
    LANES,
    MATCH_COLUMNS,
    Frames,
    closest_matches,
    frames_of,
)
from lifelab.searches.collisions.fleets import MIDDLE, fleet_cells, later, oriented
from lifelab.searches.syntheses.workbench.from_soup.window import CENTRE, timed
from lifelab.storage.folders import PATTERNS

INDEX = PATTERNS / "collisions.npz"
VERSION = 1
FLEET_SIZE = 3
# No frame is of a later generation, or has more cells.
MAX_FRAME_GENERATION = 80
MAX_FRAME_POPULATION = 44
_BLOCK_COLLISIONS = 4096
# The best matches are sought among up to so many times their number.
_ROOM_PER_MATCH = 32


class Index(NamedTuple):
    """Collisions that start near (0, 0) in generation 0. One of fewer than three gliders has its last one repeated."""

    fleets: Ints
    costs: Ints
    # The first and the last generation of each that is indexed.
    spans: Ints

    def part(self, chosen: slice | Ints) -> "Index":
        return Index(self.fleets[chosen], self.costs[chosen], self.spans[chosen])


class Fleets(NamedTuple):
    """Sets of gliders, the best first. A glider may be listed twice, so each set has its cost."""

    gliders: Ints
    costs: Ints


def write_index(index: Index, path: Path) -> None:
    # With the collisions along the last axis, like values lie together, and compress far better.
    columns = {name: np.ascontiguousarray(values.astype(np.int8).T) for name, values in index._asdict().items()}
    np.savez_compressed(path, allow_pickle=False, version=VERSION, **columns)


def read_index(path: Path) -> Index:
    with np.load(path) as stored:
        if stored["version"] != VERSION:
            raise PatternError(f"the index of collisions, {path}, is of another version of LifeLab")
        return Index(*(np.ascontiguousarray(stored[name].T, np.int64) for name in Index._fields))


def frames_in(index: Index, max_population: int = MAX_FRAME_POPULATION) -> tuple[AnyArray, Ints]:
    """The rows of each frame; and for each its collision, its generation, and the x and y of its corner."""
    frames, table = frames_of(timed(fleet_cells(index.fleets) + CENTRE, 0), index.spans, max_population)
    table[:, 2:] -= CENTRE
    return frames, table


class IndexBlock:
    """Some collisions, with their frames laid out for searching."""

    def __init__(self, index: Index) -> None:
        self._index = index
        frames, table = frames_in(index)
        heights = FRAME_SIDE - (frames[:, ::-1] != 0).argmax(axis=1)
        order = np.argsort(heights, kind="stable")
        self._table = table[order].astype(np.int16)
        padding = -len(order) % LANES
        groups = np.pad(frames[order], ((0, padding), (0, 0))).reshape(-1, LANES, FRAME_SIDE).swapaxes(1, 2)
        group_heights = np.pad(heights[order], (0, padding)).reshape(-1, LANES).max(axis=1)
        rows = np.ascontiguousarray(groups[np.arange(FRAME_SIDE) < group_heights[:, None]])
        self._frames = Frames(rows, np.cumsum([0, *group_heights]))

    def closest(self, cells: Ints, are_alive: AnyArray, generation: int, count: int) -> Fleets:
        """The collisions that, in that generation, agree with the most of those cells before one differs.

        The first cell is alive, and the others are less than `FRAME_SIDE` from it.
        """
        anchor = cells[0]
        shapes = np.array([np.column_stack([turn.of_cells(cells - anchor), are_alive]) for turn in ORIENTATIONS])
        matches = np.empty((_ROOM_PER_MATCH * count, MATCH_COLUMNS), np.int64)
        matches = matches[: closest_matches(self._frames, shapes, count, matches)]
        best = matches[np.argsort(-matches[:, 0], kind="stable")[:count]]
        _, frames, orientations, x, y = best.T
        collisions, ages, left, top = self._table[frames].astype(np.int64).T
        fleets = later(self._index.fleets[collisions], ages - generation)
        fleets[..., MIDDLE] -= np.column_stack([left + x, top + y])[:, None]
        for number, orientation in enumerate(ORIENTATIONS):
            fleets[orientations == number] = oriented(fleets[orientations == number], orientation.inverse)
        fleets[..., MIDDLE] += anchor
        return Fleets(fleets, self._index.costs[collisions])


@cache
def built_in_index() -> Index:
    return read_index(INDEX)


@cache
def _block_starts() -> list[int]:
    """The collisions of fewer than three gliders are a block of their own, so that dearer ones never crowd them out."""
    costs = built_in_index().costs
    return [0, *range(int((costs < FLEET_SIZE).sum()), len(costs), _BLOCK_COLLISIONS), len(costs)]


def block_count() -> int:
    return len(_block_starts()) - 1


# The frames of all blocks take some 100 MB. Searches share them, and the last to end frees them.
_blocks_in_use = WeakValueDictionary[int, IndexBlock]()


def block(number: int) -> IndexBlock:
    if not (found := _blocks_in_use.get(number)):
        start, stop = _block_starts()[number : number + 2]
        found = _blocks_in_use[number] = IndexBlock(built_in_index().part(slice(start, stop)))
    return found
