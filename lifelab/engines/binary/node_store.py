"""HashLife's memory: every distinct square of cells once, within a budget.

Squares are nodes of one flat pool, found by content through an open-addressing table. The pool is
reserved at the size of the budget, and the system supplies its pages as they are first used. When it is
full, the nodes that the board no longer needs are freed; nodes never move, so the board can be read
at any moment. Upkeep that takes long is a generator, which pauses every few milliseconds.
"""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from lifelab.core import AnyArray, Indices
from lifelab.engines.kernels import hash_kernels as kernels
from lifelab.engines.kernels.hashlife import layout
from lifelab.engines.kernels.support.calls import without_type_checks
from lifelab.engines.layout import aligned_zeros

# A node and its entry in `kinds`.
_NODE_BYTES = 33
_SLOT_BYTES = 4
# The share of the table's slots that may be in use.
_MAX_LOAD = 0.6
# The least table has room for a batch's new nodes twice over.
_LEAST_TABLE = 1 << int(2 * layout.HEADROOM / _MAX_LOAD).bit_length()
# Sizes of the table, in slots. A slot has 30 bits for a node and its hash.
_FIRST_TABLE = 1 << 14
_LARGEST_TABLE = 1 << 30
# A new table has room for this many times the nodes that are needed now.
_SPARE_FACTOR = 1.2
# Upkeep of this many takes a few milliseconds.
_NODES_PER_PAUSE = 1 << 17
_SLOTS_PER_PAUSE = 1 << 21
_SLOTS_PER_PAGE = 4096 // _SLOT_BYTES
# Marking a node leaves its four children and two results pending.
_PENDING_PER_LEVEL = 6

_intern_rows = without_type_checks(kernels.intern)


def _fitting(budget: int) -> tuple[int, int]:
    """The most nodes, and the table for them, that fit in that many bytes."""
    sizes = (1 << bits for bits in range(10, _LARGEST_TABLE.bit_length()))
    options = ((min(int(size * _MAX_LOAD), (budget - size * _SLOT_BYTES) // _NODE_BYTES), size) for size in sizes)
    return max(max(options), (int(_LEAST_TABLE * _MAX_LOAD), _LEAST_TABLE))


def _next_table_size(size: int) -> int:
    """A small table grows in large steps, since filling it again costs more than its memory does."""
    if size < 1 << 20:
        return 8 * size
    if size < 1 << 22:
        return 4 * size
    return 2 * size


class NodeStore:
    """HashLife's hashed nodes and their remembered results, within a memory budget."""

    def __init__(self, budget: int) -> None:
        capacity, self._largest_table = _fitting(budget)
        self.state = layout.StoreState(count=1, cursor=1)
        self.arrays = layout.StoreArrays(
            pool=aligned_zeros((capacity, layout.NODE_WORDS), np.int32),
            kinds=np.zeros(capacity, np.uint8),
            table=np.zeros(0, np.int32),
            scratch=aligned_zeros((layout.SCRATCH_SIZE,), np.int32),
            state=self.state,
        )
        # No node from this one on has ever been in use.
        self._used = 1
        self.collections = 0
        self._new_table(min(_FIRST_TABLE, self._largest_table))

    @property
    def capacity(self) -> int:
        return len(self.arrays.pool)

    def has_room(self, nodes: int) -> bool:
        return self.state.count + nodes <= self.state.limit

    def make_room(self, nodes: int, roots: AnyArray, level: int) -> Iterator[None]:
        """Make room for that many more, keeping `roots`, which are of at most that level."""
        self._used = max(self._used, self.state.cursor)
        if self.state.count + nodes > self.capacity:
            yield from self._collect(roots, level)
            needed = self.state.count + nodes
            if needed > self.capacity * 3 // 4:
                yield from self._outgrow_budget(needed)
        size = len(self.arrays.table)
        while size < self._largest_table and size * _MAX_LOAD < (self.state.count + nodes) * _SPARE_FACTOR:
            size = min(_next_table_size(size), self._largest_table)
        self._new_table(size)
        # The system supplies pages as they are first written, which scattered writes would ask for all at once.
        for start in range(0, size, _SLOTS_PER_PAUSE):
            self.arrays.table[start : start + _SLOTS_PER_PAUSE : _SLOTS_PER_PAGE] = 0
            yield
        for start in range(1, self._used, _NODES_PER_PAUSE):
            yield
            kernels.index_nodes(self.arrays, start, min(start + _NODES_PER_PAUSE, self._used))

    def _new_table(self, size: int) -> None:
        self.arrays = self.arrays._replace(table=np.zeros(size, np.int32))
        self.state.mask = size - 1
        self.state.limit = min(int(size * _MAX_LOAD), self.capacity)

    def _collect(self, roots: AnyArray, level: int) -> Iterator[None]:
        self.collections += 1
        # Remembered results are what makes HashLife fast, so they go only if too little else does.
        kept = yield from self._mark(roots, level, with_results=True)
        if kept > self.capacity // 2:
            for part in self._parts():
                self.arrays.kinds[part] &= layout.MARKED - 1
                yield
            kept = yield from self._mark(roots, level, with_results=False)
            for part in self._parts():
                kernels.forget_unmarked_results(self.arrays, part.start, part.stop)
                yield
        for part in self._parts():
            kinds = self.arrays.kinds[part]
            kinds[:] = np.where(kinds & layout.MARKED, kinds & (layout.MARKED - 1), layout.FREE)
            yield
        self.state.count = kept + 1
        self.state.cursor = 1

    def _parts(self) -> list[slice]:
        starts = range(0, self._used, 4 * _NODES_PER_PAUSE)
        return [slice(start, min(start + starts.step, self._used)) for start in starts]

    def _mark(self, roots: AnyArray, level: int, with_results: bool) -> Generator[None, None, int]:
        """Mark all that the roots lead to, and give the number of those nodes."""
        pending = np.concatenate([roots, np.zeros(_PENDING_PER_LEVEL * (level + 1), np.int32)], dtype=np.int32)
        size = len(roots)
        total = 0
        while size:
            size, marked = kernels.mark(self.arrays, pending, size, with_results, _NODES_PER_PAUSE // 2)
            total += marked
            yield
        return total

    def _outgrow_budget(self, needed: int) -> Iterator[None]:
        """The board alone is too much for the budget; running slowly beats not running."""
        capacity = min(2 * needed, int(_LARGEST_TABLE * _MAX_LOAD))
        if capacity < needed:
            raise MemoryError("the pattern has more distinct parts than HashLife can hold")
        pool = aligned_zeros((capacity, layout.NODE_WORDS), np.int32)
        kinds = np.zeros(capacity, np.uint8)
        for part in self._parts():
            pool[part], kinds[part] = self.arrays.pool[part], self.arrays.kinds[part]
            yield
        self.arrays = self.arrays._replace(pool=pool, kinds=kinds)
        self._largest_table = min(1 << int(capacity / _MAX_LOAD).bit_length(), _LARGEST_TABLE)

    def add(self, leaves: Indices, levels: Sequence[Indices]) -> int:
        """The node of a square, given its leaves and the levels above them. There must be room for them all."""
        found = self._intern(leaves)
        for quads in levels:
            found = self._intern(found[quads])
        return int(found[-1])

    def _intern(self, rows: Indices) -> Indices:
        found = np.empty(len(rows), np.int32)
        _intern_rows(self.arrays, rows, found)
        return found

    def export(self, root: int, level: int) -> tuple[Indices, list[Indices]]:
        """The inverse of `add`."""
        nodes = np.array([0, root], np.int32)
        levels = []
        for _ in range(level - layout.LEAF_LEVEL):
            rows = np.empty((len(nodes), 4), np.int32)
            children = np.empty(4 * len(nodes), np.int32)
            seen = np.zeros(1 << (4 * len(nodes)).bit_length(), np.int32)
            nodes = children[: kernels.list_children(self.arrays.pool, nodes, rows, children, seen)]
            levels.append(rows)
        return self.arrays.pool.take(nodes, axis=0), levels[::-1]
