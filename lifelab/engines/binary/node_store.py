"""HashLife's memory: every distinct square of cells once, within a budget.

Squares are records of one flat pool, found by content through an open-addressing table. The pool is
reserved at the size of the budget, and the system supplies its pages as they are first used. When it is
full, the records that the board no longer needs are freed; records never move, so the board can be read
at any moment. Upkeep that takes long is a generator, which pauses every few milliseconds.
"""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from lifelab.core import AnyArray, Indices
from lifelab.engines.kernels import hash_kernels as kernels
from lifelab.engines.layout import aligned_zeros

# A record and its entry in `kinds`.
_RECORD_BYTES = 33
_SLOT_BYTES = 4
_MAX_LOAD = 0.6
# The least table has room for a batch's new records twice over.
_LEAST_TABLE = 1 << int(2 * kernels.HEADROOM / _MAX_LOAD).bit_length()
_FIRST_TABLE = 1 << 14
_LARGEST_TABLE = 1 << 30
_RECORDS_PER_PAUSE = 1 << 17
_SLOTS_PER_PAUSE, _SLOTS_PER_PAGE = 1 << 21, 1024


def _fitting(budget: int) -> tuple[int, int]:
    """The most records, and the table for them, that fit in that many bytes."""
    sizes = (1 << bits for bits in range(10, _LARGEST_TABLE.bit_length()))
    options = ((min(int(size * _MAX_LOAD), (budget - size * _SLOT_BYTES) // _RECORD_BYTES), size) for size in sizes)
    return max(max(options), (int(_LEAST_TABLE * _MAX_LOAD), _LEAST_TABLE))


class NodeStore:
    """HashLife's hashed nodes and their remembered results, within a memory budget."""

    def __init__(self, budget: int) -> None:
        capacity, self._largest_table = _fitting(budget)
        self.pool: Indices = aligned_zeros((capacity, 8), np.int32)
        self.kinds = np.zeros(capacity, np.uint8)
        self.state = np.zeros(kernels.STATE_SIZE, np.int64)
        self.scratch: Indices = aligned_zeros((kernels.SCRATCH_SIZE,), np.int32)
        self.state[[kernels.COUNT, kernels.CURSOR]] = self._used = 1
        self.collections = 0
        self._new_table(min(_FIRST_TABLE, self._largest_table))

    @property
    def arrays(self) -> tuple[AnyArray, AnyArray, AnyArray, AnyArray]:
        """The leading arguments of most kernels."""
        return self.pool, self.kinds, self.table, self.state

    def has_room(self, records: int) -> bool:
        return bool(self.state[kernels.COUNT] + records <= self.state[kernels.LIMIT])

    def make_room(self, records: int, roots: AnyArray, level: int) -> Iterator[None]:
        """Make room for that many more, keeping `roots`, which are of at most that level."""
        self._used = max(self._used, int(self.state[kernels.CURSOR]))
        if self.state[kernels.COUNT] + records > len(self.pool):
            yield from self._collect(roots, level)
            needed = int(self.state[kernels.COUNT]) + records
            if needed > len(self.pool) * 3 // 4:
                yield from self._outgrow_budget(needed)
        size = len(self.table)
        while size < self._largest_table and size * _MAX_LOAD < (self.state[kernels.COUNT] + records) * 1.2:
            size = min(size * (8 if size < 1 << 20 else 4 if size < 1 << 22 else 2), self._largest_table)
        self._new_table(size)
        # The system supplies pages as they are first written, which scattered writes would ask for all at once.
        for start in range(0, size, _SLOTS_PER_PAUSE):
            self.table[start : start + _SLOTS_PER_PAUSE : _SLOTS_PER_PAGE] = 0
            yield
        for start in range(1, self._used, _RECORDS_PER_PAUSE):
            yield
            kernels.index_records(*self.arrays, self.scratch, start, min(start + _RECORDS_PER_PAUSE, self._used))

    def _new_table(self, size: int) -> None:
        self.table = np.zeros(size, np.int32)
        self.state[kernels.MASK] = size - 1
        self.state[kernels.LIMIT] = min(int(size * _MAX_LOAD), len(self.pool))

    def _collect(self, roots: AnyArray, level: int) -> Iterator[None]:
        self.collections += 1
        # Remembered results are what makes HashLife fast, so they go only if too little else does.
        kept = yield from self._mark(roots, level, with_results=True)
        if kept > len(self.pool) // 2:
            for part in self._parts():
                self.kinds[part] &= kernels.MARKED - 1
                yield
            kept = yield from self._mark(roots, level, with_results=False)
            for part in self._parts():
                kernels.forget_unmarked_results(self.pool, self.kinds, part.start, part.stop)
                yield
        for part in self._parts():
            kinds = self.kinds[part]
            kinds[:] = np.where(kinds & kernels.MARKED, kinds & (kernels.MARKED - 1), kernels.FREE)
            yield
        self.state[[kernels.COUNT, kernels.CURSOR]] = kept + 1, 1

    def _parts(self) -> list[slice]:
        starts = range(0, self._used, 4 * _RECORDS_PER_PAUSE)
        return [slice(start, min(start + starts.step, self._used)) for start in starts]

    def _mark(self, roots: AnyArray, level: int, with_results: bool) -> Generator[None, None, int]:
        pending = np.concatenate([roots, np.zeros(6 * level + 6, np.int32)], dtype=np.int32)
        size, total = len(roots), 0
        while size:
            size, marked = kernels.mark(self.pool, self.kinds, pending, size, with_results, _RECORDS_PER_PAUSE // 2)
            total += marked
            yield
        return total

    def _outgrow_budget(self, needed: int) -> Iterator[None]:
        """The board alone is too much for the budget; running slowly beats not running."""
        capacity = min(2 * needed, int(_LARGEST_TABLE * _MAX_LOAD))
        if capacity < needed:
            raise MemoryError("the pattern has more distinct parts than HashLife can hold")
        pool, kinds = aligned_zeros((capacity, 8), np.int32), np.zeros(capacity, np.uint8)
        for part in self._parts():
            pool[part], kinds[part] = self.pool[part], self.kinds[part]
            yield
        self.pool, self.kinds = pool, kinds
        self._largest_table = min(1 << int(capacity / _MAX_LOAD).bit_length(), _LARGEST_TABLE)

    def add(self, rows: Indices, levels: Sequence[Indices]) -> int:
        """The record of a square, given its leaves and the levels above them. There must be room for them all."""
        for table in (*levels, None):
            found = np.empty(len(rows), np.int32)
            kernels.intern(*self.arrays, rows, found)
            if table is not None:
                rows = found[table]
        return int(found[-1])

    def export(self, root: int, level: int) -> tuple[Indices, list[Indices]]:
        """The inverse of `add`."""
        records = np.array([0, root], np.int32)
        levels = []
        for _ in range(level - kernels.LEAF_LEVEL):
            rows, children = np.empty((len(records), 4), np.int32), np.empty(4 * len(records), np.int32)
            seen = np.zeros(1 << (4 * len(records)).bit_length(), np.int32)
            records = children[: kernels.list_children(self.pool, records, rows, children, seen)]
            levels.append(rows)
        return self.pool.take(records, axis=0), levels[::-1]
