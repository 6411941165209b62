"""What a worker does: it takes a few partial ships a few rows further."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lifelab.core import Indices, Progress
from lifelab.engines.kernels import ship_kernels as kernels
from lifelab.engines.kernels.ships.layout import FOUND, PAUSED, Nodes, Queue, Trial
from lifelab.searches.ships.tables import SharedTables, ShipProblem
from lifelab.searches.ships.tree import (
    NodeCursor,
    PackedNodes,
    add_to_seen,
    line_to,
    nothing_seen,
    packed_numbers,
    selected,
    with_ancestors,
    with_room,
)

# A shard ends at the first of these limits. They decide which ship is found.
# Its levels and its rows grow with each round. So a small search is nearly breadth first, which finds short ships, and
# a long one seldom hands its nodes back. The first shard is alone, and is short so that all workers soon have work.
_FIRST_LEVELS = 2
_FIRST_ROWS = 1000
_MORE_ROWS_PER_ROUND = 10_000
_MAX_ROWS = 300_000
_MAX_NEW_NODES = 65_536

# These two affect only the speed.
# So many take some tens of milliseconds. Cancel is looked for after each call.
_LOOKUPS_PER_CALL = 1_000_000
# Most shards make fewer nodes than this.
_USUAL_NODES = 10_000


class Shard(NamedTuple):
    """Some open nodes of one direction's tree, which are called its roots."""

    course: int
    rounds_before: int
    # How many more nodes it may leave open than it has roots.
    max_growth: int
    # Their numbers in that tree, and the number of the first node that is not in it.
    roots: Indices
    tree_size: int
    # The parent of each root, and then the roots, numbered from 0.
    nodes: Nodes
    cursors: tuple[NodeCursor, ...]


@dataclass(frozen=True)
class TreeGrowth:
    """The nodes that take the place of a shard's roots. New nodes are numbered on from the shard's `tree_size`."""

    # Only those that are open, and their ancestors.
    new_nodes: PackedNodes
    open_nodes: bytes
    cursors: tuple[NodeCursor, ...]


class Trail(NamedTuple):
    """One phase of a partial ship: that of a root, and the rows that follow."""

    root: int
    rows: tuple[int, ...]
    depth: int


class ShardResult(NamedTuple):
    growth: TreeGrowth
    # The ship if there is one, or else the longest partial ship.
    trail: Trail
    has_ship: bool


class Searcher:
    """The work of a search. It keeps the tables, so that they last as long as the search does."""

    def __init__(self, problems: tuple[ShipProblem, ...]) -> None:
        self._problems = problems
        self._tables = [SharedTables(problem) for problem in problems]

    def __reduce__(self) -> tuple[Any, ...]:
        """The tables are not sent to a cluster. Each of its workers keeps its own from one shard to the next."""
        return _searcher_on_cluster, (self._problems,)

    def __call__(self, shard: Shard, progress: Progress) -> ShardResult:
        search = _ShardSearch(shard, self._tables[shard.course])
        has_ship = search.run(progress) == FOUND
        return ShardResult(search.growth(), search.trail(has_ship), has_ship)


@lru_cache(maxsize=1)
def _searcher_on_cluster(problems: tuple[ShipProblem, ...]) -> Searcher:
    return Searcher(problems)


class _ShardSearch:
    def __init__(self, shard: Shard, tables: SharedTables) -> None:
        period = tables.layout.period
        self._shard = shard
        self._tables = tables
        self._first_root = len(shard.roots)
        self._first_new = 2 * len(shard.roots)
        capacity = self._first_new + _MAX_NEW_NODES
        self._nodes = with_room(shard.nodes, capacity)
        self._seen = nothing_seen(capacity, expected_count=_USUAL_NODES)
        add_to_seen(self._nodes, self._seen, np.arange(self._first_root, self._first_new))
        self._trial = Trial(
            rows=np.zeros(3 * period, np.uint16),
            choice_counts=np.zeros(period, np.int64),
            choice_ranks=np.zeros(period << tables.tables.width, np.uint16),
            ranks=np.zeros(period, np.int64),
            outlooks=np.zeros(period, np.int64),
            cursors=np.empty((capacity, period), np.uint16),
        )
        self._trial.cursors[: self._first_new] = 0
        for cursor in shard.cursors:
            self._trial.cursors[cursor.node] = cursor.choices_done
        self._queue = Queue(
            head=self._first_root,
            level_end=self._first_new,
            end=self._first_new,
            max_end=capacity,
            max_length=len(shard.roots) + shard.max_growth,
            levels_left=_FIRST_LEVELS + shard.rounds_before,
            rows_left=min(_FIRST_ROWS + _MORE_ROWS_PER_ROUND * shard.rounds_before, _MAX_ROWS),
        )

    def run(self, progress: Progress) -> int:
        """Gives the kernel's reason for stopping."""
        tables, layout, scratch = self._tables.tables, self._tables.layout, self._tables.scratch
        reason = PAUSED
        while reason == PAUSED:
            progress.check()
            scratch.cache.effort.lookups_left = _LOOKUPS_PER_CALL
            reason = kernels.extend_nodes(
                tables, scratch.cache, layout, scratch.outlooks, self._trial, self._nodes, self._seen, self._queue
            )
        return reason

    def growth(self) -> TreeGrowth:
        queue = self._queue
        # The deeper nodes descend from earlier ones, so they come first in the order in which rows are tried.
        open_nodes = np.concatenate([np.arange(queue.level_end, queue.end), np.arange(queue.head, queue.level_end)])
        is_kept = with_ancestors(self._nodes.parents[: queue.end], open_nodes)
        kept = self._first_new + np.flatnonzero(is_kept[self._first_new :])
        tree_numbers = np.zeros(queue.end, np.int32)
        tree_numbers[self._first_root : self._first_new] = self._shard.roots
        tree_numbers[kept] = self._shard.tree_size + np.arange(len(kept))
        new_nodes = selected(self._nodes, kept)
        new_nodes = new_nodes._replace(parents=tree_numbers[new_nodes.parents])
        # Only the head, and roots that were not reached, can be interrupted.
        waiting = {queue.head, *(cursor.node for cursor in self._shard.cursors)}
        cursors = tuple(
            NodeCursor(tree_numbers.item(node), tuple(self._trial.cursors[node].tolist()))
            for node in sorted(waiting)
            if queue.head <= node < queue.end and self._trial.cursors[node].any()
        )
        return TreeGrowth(PackedNodes.of(new_nodes), packed_numbers(tree_numbers[open_nodes]), cursors)

    def trail(self, has_ship: bool) -> Trail:
        if has_ship:
            last = self._queue.head
        else:
            last = self._first_root + int(self._nodes.depths[self._first_root : self._queue.end].argmax())
        root, *descendants = line_to(self._nodes, last, self._first_root)
        return Trail(
            root=self._shard.roots.item(root - self._first_root),
            rows=tuple(self._nodes.rows[descendants, 0].tolist()),
            depth=self._nodes.depths.item(last),
        )
