"""The tables of the search for a ship that flies north on the open plane. The threads of a process share them."""

import math
import threading
from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray, Bytes, Ints
from lifelab.engines.kernels import ship_kernels as kernels
from lifelab.searches.ships.options import Speed

_MIRRORS = {"none": kernels.NO_MIRROR, "odd": kernels.ODD, "even": kernels.EVEN, "gutter": kernels.GUTTER}
# 1.2 GB, divided among the directions of a search. Only what is used takes memory.
_MAX_ENTRIES = 600_000_000
# A thread takes this many entries at a time, and fills them in about a millisecond.
_ENTRIES_PER_ROOM = 1 << 18
# Each thread may leave a room partly empty.
_SPARE_ROOMS = 64
# A power of two. It affects only the speed.
_MIN_ANSWERS = 1 << 20


class ShipProblem(NamedTuple):
    """All that the search in one direction depends on."""

    # From `kernel_rule`.
    rule: bytes
    speed: Speed
    width: int
    symmetry: str
    # The number of directions that share the memory.
    shares: int


class _ThreadsPart(threading.local):
    """A thread's view of the tables, and its room in them."""

    view: tuple[kernels.Tables, kernels.Room] | None = None


class SharedTables:
    """When the blocks outgrow their memory, they are all forgotten, and made again as they are needed."""

    def __init__(self, problem: ShipProblem) -> None:
        self.layout = _layout_for(problem.speed)
        self._problem = problem
        self._row_count = 1 << problem.width
        self._set_words = math.ceil(self._row_count / 64)
        self._order = rows_in_order(problem.width).astype(np.uint16)
        self._answers = np.zeros(max(_MIN_ANSWERS, self._row_count**2), np.int64)
        self._own = _ThreadsPart()
        self._lock = threading.Lock()
        self._forget_blocks()

    def _forget_blocks(self) -> None:
        """Other threads keep the old arrays until their rooms are full."""
        pair_count = self._row_count**2
        header_entries = kernels.ENTRIES_PER_WORD * (self._set_words + 1)
        block_entries = 2 * self._row_count + 1
        enough = pair_count * (header_entries + block_entries) + _SPARE_ROOMS * _ENTRIES_PER_ROOM
        self._blocks = np.zeros(pair_count, np.uint32)
        self._entries: AnyArray = np.zeros(min(enough, _MAX_ENTRIES // self._problem.shares), np.uint16)
        # The first room is left empty, for the empty block.
        self._entries_taken = _ENTRIES_PER_ROOM

    def for_this_thread(self) -> tuple[kernels.Tables, kernels.Room]:
        return self._own.view or self.with_new_room()

    def with_new_room(self) -> tuple[kernels.Tables, kernels.Room]:
        with self._lock:
            room = self._take_room()
            self._own.view = self._with_scratch_space(), room
        return self._own.view

    def _take_room(self) -> kernels.Room:
        if self._entries_taken + _ENTRIES_PER_ROOM > len(self._entries):
            self._forget_blocks()
        start = self._entries_taken
        self._entries_taken += _ENTRIES_PER_ROOM
        return kernels.Room(start=start, end=self._entries_taken)

    def _with_scratch_space(self) -> kernels.Tables:
        return kernels.Tables(
            width=self._problem.width,
            mirror=_MIRRORS[self._problem.symmetry],
            rule=np.frombuffer(self._problem.rule, np.uint8).copy(),
            order=self._order,
            blocks=self._blocks,
            entries=self._entries,
            set_words=self._set_words,
            answers=self._answers,
            answer_count=len(self._answers),
            results=np.empty(self._row_count, np.int32),
            low_results=np.empty(self._row_count, np.int32),
            high_results=np.empty(self._row_count, np.int32),
            candidates=np.empty(self._set_words, np.uint64),
        )


def rows_in_order(width: int) -> Ints:
    """Sparse rows are tried first, since they lead to ships that end."""
    return np.argsort(np.bitwise_count(np.arange(1 << width)), kind="stable")


def kernel_rule(table: Bytes, is_mirrored: bool) -> bytes:
    """A step table with an axis for each cell, as the kernel takes it: with the cells of a row from the right.

    The kernel follows one half of a mirrored ship. The other half does the same only where the rule treats a
    neighbourhood and its mirror image alike, so any other neighbourhood is forbidden.
    """
    from_the_right = table.transpose(2, 1, 0, 5, 4, 3, 8, 7, 6)
    if is_mirrored:
        from_the_right = np.where(from_the_right == table, from_the_right, kernels.FORBIDDEN)
    return from_the_right.astype(np.uint8).tobytes()


def _layout_for(speed: Speed) -> kernels.Layout:
    cells, period = speed
    ties = math.gcd(cells, period)

    def place(generation: Ints) -> Ints:
        """A row's place is period × y + cells × generation. Rows that would share one go by their generations."""
        return cells * generation + generation % period // (period // ties)

    # The generation of each row of a node.
    generations = np.argsort(place(np.arange(period)) % period)
    places = place(generations)
    return kernels.Layout(
        period=period,
        ties=ties,
        steps=place(generations + 1) - places,
        one_back=places - place(generations - 1),
        two_back=places - place(generations - 2),
        three_back=places - place(generations - 3),
    )
