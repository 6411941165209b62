"""The search for a ship that flies north on the open plane. This is the Python half of `ship_kernels`."""

import math
from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray, Bytes, Ints, QuadTree
from lifelab.engines.kernels import ship_kernels as kernels
from lifelab.searches.ships.options import SHIP_SYMMETRIES

# The entries of the largest arrays, shared out among searches that run together. Only what is used takes memory.
_MAX_TABLE = 600_000_000
_MAX_NODE_ROWS = 200_000_000
_MAX_SEEN_ROWS = 64_000_000
# The rows of the longest ship.
_MAX_LEVELS = 5000
# The nodes of a level, past which the search goes deeper.
_LEVEL_SIZE = 1 << 15
# So many rows take a few milliseconds.
_ROWS_PER_CALL = 20_000
# Powers of two. They affect only the speed.
_SEEN_SLOTS = 1 << 22
_LOOKAHEAD_SLOTS = 1 << 19


class Speed(NamedTuple):
    cells: int
    period: int

    def __str__(self) -> str:
        return f"{self.cells if self.cells > 1 else ''}c/{self.period}"


class RowSearch:
    """`table` is the rule's step table, with an axis for each of the nine cells in reading order.

    It takes one of `shares` equal parts of the memory.
    """

    def __init__(self, table: Bytes, speed: Speed, width: int, symmetry: str, shares: int = 1) -> None:
        self._width, self._symmetry = width, symmetry
        period, row_count = speed.period, 1 << width
        self._state = np.zeros(kernels.STATE_SIZE, np.int64)
        self._state[kernels.WIDTH] = width
        self._state[kernels.PERIOD] = period
        self._state[kernels.TIES] = math.gcd(*speed)
        self._state[kernels.MIRROR] = SHIP_SYMMETRIES.index(symmetry)
        self._state[kernels.LEVEL_SIZE] = _LEVEL_SIZE
        self._state[kernels.TABLE_END] = row_count + 2
        most_nodes = _MAX_NODE_ROWS // shares // (period + 4)
        self._nodes = np.zeros((most_nodes, period), np.uint16)
        self._links = np.zeros((most_nodes, 2), np.int32)
        levels = np.zeros((_MAX_LEVELS, kernels.LEVEL_COLUMNS), np.int64)
        levels[:2] = (0, 1, 0, -1), (1, 1, 0, 0)
        whole_table = row_count * row_count * (2 * row_count + 2) + 4 * row_count
        most_seen = min(_SEEN_SLOTS, _MAX_SEEN_ROWS // shares // (2 * period + 1))
        steps, backs = _row_distances(speed)
        self._arrays: dict[str, AnyArray] = {
            "state": self._state,
            "rule": _kernel_rule(table, is_mirrored=symmetry != "none"),
            "blocks": np.zeros(row_count * row_count, np.uint32),
            "table": np.zeros(min(whole_table, _MAX_TABLE // shares), np.uint16),
            # Sparse rows are tried first, since they lead to ships that end.
            "order": np.argsort(np.bitwise_count(np.arange(row_count)), kind="stable").astype(np.uint16),
            "results": np.zeros(3 * row_count, np.int32),
            "steps": steps,
            "backs": backs,
            "cache": np.zeros((_LOOKAHEAD_SLOTS, 2), np.int64),
            "seen_slots": np.zeros(_SEEN_SLOTS, np.int32),
            "seen": np.zeros((most_seen, 2 * period + 1), np.uint16),
            "nodes": self._nodes,
            "links": self._links,
            "levels": levels,
            "level_rows": np.zeros((_MAX_LEVELS, 3 * period), np.uint16),
            "level_ranges": np.zeros((_MAX_LEVELS, 2 * period), np.int64),
        }
        self._outcome = kernels.GOING_ON

    def work(self) -> None:
        """Search on for a moment."""
        self._outcome = kernels.search_rows(**self._arrays, work=_ROWS_PER_CALL)

    @property
    def is_over(self) -> bool:
        return self._outcome != kernels.GOING_ON

    @property
    def has_ship(self) -> bool:
        return self._outcome == kernels.FOUND

    @property
    def is_truncated(self) -> bool:
        """Whether it has left out a part of the search for lack of memory."""
        return bool(self._state[kernels.IS_TRUNCATED])

    @property
    def depth(self) -> int:
        """The rows of the longest partial ship."""
        return int(self._state[kernels.DEEPEST])

    def cells(self) -> QuadTree:
        """One phase of the ship, or else of the longest partial ship."""
        node, rows = int(self._state[kernels.NODE]), []
        while node:
            rows.append(int(self._nodes[node, 0]))
            node = int(self._links[node, 0])
        half = np.array(rows[::-1])[:, None] >> np.arange(self._width) & 1
        left = {
            "none": half[:, :0],
            "odd": half[:, :0:-1],
            "even": half[:, ::-1],
            "gutter": np.pad(half[:, ::-1], ((0, 0), (0, 1))),
        }
        return QuadTree.from_array(np.hstack([left[self._symmetry], half]).astype(np.uint8))


def _kernel_rule(table: Bytes, is_mirrored: bool) -> Bytes:
    """The kernel has the cells of a row from the right.

    It follows one half of a mirrored ship. The other half does the same only where the rule treats a neighbourhood
    and its mirror image alike, so any other neighbourhood is forbidden.
    """
    from_the_right = table.transpose(2, 1, 0, 5, 4, 3, 8, 7, 6)
    if is_mirrored:
        from_the_right = np.where(from_the_right == table, from_the_right, kernels.FORBIDDEN)
    return from_the_right.astype(np.uint8).ravel()


def _row_distances(speed: Speed) -> tuple[Ints, Ints]:
    """For each row of a node: how far on it is a generation later, and how far back one, two and three earlier."""
    cells, period = speed
    ties = math.gcd(cells, period)
    # A row's place is period × y + cells × generation. Rows of one place go by their generations.
    places = [cells * time + time % period // (period // ties) for time in range(-3, period + 1)]
    steps, backs = np.zeros(period, np.int64), np.zeros((period, 3), np.int64)
    for time, place in enumerate(places[3:-1], 3):
        steps[place % period] = places[time + 1] - place
        backs[place % period] = [place - places[time - back] for back in (1, 2, 3)]
    return steps, backs
