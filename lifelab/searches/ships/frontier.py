"""How far the search in one direction has got, and how a round of shards takes it further.

The open nodes are those that are still to be extended, in the order in which rows are tried. A round deals the first
of them out to shards, and puts what grows from them in their place. So the search is breadth first while a round can
take all the open nodes. Past that it goes deeper, and comes back for the rest, which keeps the tree small.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lifelab.core import AnyArray, Indices
from lifelab.engines.kernels.ships.layout import Nodes
from lifelab.searches.ships.options import Speed
from lifelab.searches.ships.shards import Shard, Trail, TreeGrowth
from lifelab.searches.ships.tree import (
    NodeCursor,
    PackedNodes,
    add_to_seen,
    joined,
    line_to,
    nothing_seen,
    numbers_in,
    packed_numbers,
    root_alone,
    selected,
    shifted_repeats,
    with_ancestors,
)

# All these limits decide which ship is found. Those that deal out a round's roots are part of the checkpoint's version.
_MAX_ROOTS_PER_ROUND = 1 << 15
# Workers wait for the last shard of a round, so a round has many.
_MAX_SHARDS_PER_ROUND = 32
# Handing a shard over takes time too, so it is given at least this many roots.
_FIRST_ROOTS_PER_SHARD = 64
# Most nodes of later rounds soon die out, so each round adds this many to that number, up to a limit.
_MORE_ROOTS_PER_SHARD = 48
_LAST_ROOTS_PER_SHARD = 2048
# Open nodes make up most of a checkpoint. A round may add this many.
_GROWTH_NODES_PER_ROUND = 1 << 16
# Finished nodes serve only to recognise repeats. Most searches meet few, so a tree keeps only about this many,
_UNPRUNED_NODES = 30_000
# and this many more for each repeat that has been met.
_UNPRUNED_NODES_PER_REPEAT = 100
# At period 5, this many add 30 MB to a checkpoint.
_MAX_UNPRUNED_NODES = 1_000_000
# Looking for repeats that are out of step takes long. Until some repeat is met, it is done once in so many rounds.
_ROUNDS_BETWEEN_SHIFTS = 4
# Past either of these, a part of the search is left out.
_MAX_OPEN_NODES = 1_000_000
_MAX_SHIP_ROWS = 5000


@dataclass(frozen=True)
class Frontier:
    nodes: PackedNodes
    open_nodes: bytes
    cursors: tuple[NodeCursor, ...] = ()
    rounds: int = 0
    # The first row of the first open node's ship. All ships that begin with an earlier row have been tried.
    front_row: int = 0
    # How many open nodes were dropped because they repeated others.
    repeats: int = 0
    # Whether any were dropped for lack of memory.
    is_truncated: bool = False


def first_frontier(period: int) -> Frontier:
    return Frontier(PackedNodes.of(root_alone(period)), open_nodes=packed_numbers(np.zeros(1)))


def _roots_of_round(frontier: Frontier) -> Indices:
    return numbers_in(frontier.open_nodes)[:_MAX_ROOTS_PER_ROUND]


def _not_dealt(frontier: Frontier) -> Indices:
    return numbers_in(frontier.open_nodes)[_MAX_ROOTS_PER_ROUND:]


def shard_count(frontier: Frontier) -> int:
    """Of the next round."""
    roots_per_shard = min(_FIRST_ROOTS_PER_SHARD + _MORE_ROOTS_PER_SHARD * frontier.rounds, _LAST_ROOTS_PER_SHARD)
    return min(math.ceil(len(_roots_of_round(frontier)) / roots_per_shard), _MAX_SHARDS_PER_ROUND)


def shard_of(frontier: Frontier, period: int, course: int, index: int) -> Shard:
    all_roots = _roots_of_round(frontier)
    count = shard_count(frontier)
    roots = all_roots[len(all_roots) * index // count : len(all_roots) * (index + 1) // count]
    tree = frontier.nodes.unpacked(period)
    nodes = selected(tree, np.concatenate([tree.parents[roots], roots]))
    nodes.parents[: len(roots)] = 0
    nodes.parents[len(roots) :] = np.arange(len(roots))
    interrupted = {cursor.node: cursor.choices_done for cursor in frontier.cursors}
    places = np.flatnonzero(np.isin(roots, np.fromiter(interrupted, np.int32))).tolist()
    cursors = tuple(NodeCursor(len(roots) + place, interrupted[roots.item(place)]) for place in places)
    max_growth = _GROWTH_NODES_PER_ROUND // count
    return Shard(course, frontier.rounds, max_growth, roots, len(tree.parents), nodes, cursors)


def rows_of(frontier: Frontier, period: int, trail: Trail) -> tuple[int, ...]:
    """All the rows of a trail that a shard of the next round gave, from the ship's front."""
    tree = frontier.nodes.unpacked(period)
    return (*tree.rows[line_to(tree, trail.root), 0].tolist(), *trail.rows)


class _Tree(NamedTuple):
    """A frontier's nodes, unpacked."""

    nodes: Nodes
    open_nodes: AnyArray
    cursors: list[NodeCursor]


def after_round(frontier: Frontier, speed: Speed, growths: Sequence[TreeGrowth]) -> Frontier:
    tree = _grown(frontier, speed.period, growths)
    # Only without ties do all phases follow the same pattern, so that one can repeat another.
    has_ties = math.gcd(*speed) > 1
    is_time_to_shift = frontier.repeats > 0 or frontier.rounds % _ROUNDS_BETWEEN_SHIFTS == 0
    wanted = _without_repeats(tree, _not_dealt(frontier), with_shifts=is_time_to_shift and not has_ties)
    repeats = frontier.repeats + len(tree.open_nodes) - len(wanted)
    kept = wanted[tree.nodes.depths[wanted] < _MAX_SHIP_ROWS][:_MAX_OPEN_NODES]
    tree = _with_open_nodes(tree, kept)
    max_finished = min(_UNPRUNED_NODES + _UNPRUNED_NODES_PER_REPEAT * repeats, _MAX_UNPRUNED_NODES)
    if len(tree.nodes.parents) - len(kept) > max_finished:
        tree = _pruned(tree)
    return Frontier(
        nodes=PackedNodes.of(tree.nodes),
        open_nodes=packed_numbers(tree.open_nodes),
        cursors=tuple(tree.cursors),
        rounds=frontier.rounds + 1,
        front_row=_front_row(tree),
        repeats=repeats,
        is_truncated=frontier.is_truncated or len(kept) < len(wanted),
    )


def _grown(frontier: Frontier, period: int, growths: Sequence[TreeGrowth]) -> _Tree:
    """With what grew from the round's roots in their place."""
    old_nodes = frontier.nodes.unpacked(period)
    old_size = len(old_nodes.parents)
    not_dealt = _not_dealt(frontier)
    old = _with_open_nodes(_Tree(old_nodes, not_dealt, list(frontier.cursors)), not_dealt)
    branches = []
    added = 0
    for growth in growths:
        branches.append(_shifted(growth, period, old_size, added))
        added += len(branches[-1].nodes.parents)
    return _Tree(
        nodes=joined([each.nodes for each in (old, *branches)]),
        open_nodes=np.concatenate([each.open_nodes for each in (*branches, old)]),
        cursors=[cursor for each in (*branches, old) for cursor in each.cursors],
    )


def _shifted(growth: TreeGrowth, period: int, first_new: int, shift: int) -> _Tree:
    """Every shard numbers its new nodes from `first_new`. This moves them past those of the shards before it."""

    def renumbered(numbers: AnyArray) -> AnyArray:
        return np.where(numbers >= first_new, numbers + shift, numbers)

    nodes = growth.new_nodes.unpacked(period)
    return _Tree(
        nodes=nodes._replace(parents=renumbered(nodes.parents)),
        open_nodes=renumbered(numbers_in(growth.open_nodes)),
        cursors=[replace(each, node=each.node + shift) if each.node >= first_new else each for each in growth.cursors],
    )


def _without_repeats(tree: _Tree, waiting: Indices, with_shifts: bool) -> AnyArray:
    """The open nodes that repeat no earlier node. That one is open or finished, so no ship is lost.

    The many nodes that have only waited during the round are not compared again.
    """
    is_new = np.ones(len(tree.nodes.parents), bool)
    is_compared = is_new.copy()
    is_compared[waiting] = False
    # No node can repeat the root.
    is_compared[0] = False
    compared = np.flatnonzero(is_compared)
    is_new[compared] = add_to_seen(tree.nodes, nothing_seen(len(is_new), expected_count=len(compared)), compared)
    open_nodes = tree.open_nodes[is_new[tree.open_nodes]]
    if not with_shifts:
        return open_nodes
    # What follows rows in the middle of a node is left to that node's parent. So a parent itself must not be dropped.
    is_compared[tree.nodes.parents] = False
    candidates = open_nodes[is_compared[open_nodes]].astype(np.int64)
    return open_nodes[~shifted_repeats(tree.nodes, candidates, compared)[open_nodes]]


def _with_open_nodes(tree: _Tree, open_nodes: AnyArray) -> _Tree:
    """With only those left open, and only their cursors."""
    is_open = np.zeros(len(tree.nodes.parents), bool)
    is_open[open_nodes] = True
    return _Tree(tree.nodes, open_nodes, [cursor for cursor in tree.cursors if is_open[cursor.node]])


def _pruned(tree: _Tree) -> _Tree:
    """Without the nodes that lead to no open one."""
    kept = np.flatnonzero(with_ancestors(tree.nodes.parents, tree.open_nodes))
    new_numbers = np.zeros(len(tree.nodes.parents), np.int32)
    new_numbers[kept] = np.arange(len(kept))
    nodes = selected(tree.nodes, kept)
    return _Tree(
        nodes=nodes._replace(parents=new_numbers[nodes.parents]),
        open_nodes=new_numbers[tree.open_nodes],
        cursors=[replace(cursor, node=new_numbers.item(cursor.node)) for cursor in tree.cursors],
    )


def _front_row(tree: _Tree) -> int:
    if not len(tree.open_nodes):
        return 0
    line = line_to(tree.nodes, tree.open_nodes.item(0))
    return int(tree.nodes.rows[line[0], 0]) if line else 0
