"""A tree of partial ships: packed for a checkpoint or a worker, and as the arrays that the kernels take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lifelab.core import AnyArray, Indices, Ints, Mask
from lifelab.engines.kernels import ship_kernels as kernels
from lifelab.engines.kernels.ships.layout import Nodes, Seen

# A power of two. With a chain for each node up to this many, few nodes are compared. It affects only the speed.
_MAX_CHAINS = 1 << 22
# Few rows that are looked up are found, so most chains should be empty.
_CHAINS_PER_CANDIDATE = 8


@dataclass(frozen=True)
class NodeCursor:
    """Where the extending of a node was interrupted: for each row of its next child, the choices that are done."""

    node: int
    choices_done: tuple[int, ...]


@dataclass(frozen=True)
class PackedNodes:
    """The bytes of each array of `Nodes`."""

    rows: bytes
    parents: bytes
    depths: bytes
    differences: bytes

    @classmethod
    def of(cls, nodes: Nodes) -> Self:
        return cls(nodes.rows.tobytes(), nodes.parents.tobytes(), nodes.depths.tobytes(), nodes.differences.tobytes())

    def unpacked(self, period: int) -> Nodes:
        """The arrays are read-only, which the kernels do not take."""
        return Nodes(
            rows=np.frombuffer(self.rows, np.uint16).reshape(-1, period),
            parents=numbers_in(self.parents),
            depths=numbers_in(self.depths),
            differences=numbers_in(self.differences),
        )


def numbers_in(packed: bytes) -> Indices:
    return np.frombuffer(packed, np.int32)


def packed_numbers(numbers: AnyArray) -> bytes:
    return numbers.astype(np.int32).tobytes()


def root_alone(period: int) -> Nodes:
    """The root of a tree has no cells, and is its own parent."""
    return Nodes(
        rows=np.zeros((1, period), np.uint16),
        parents=np.zeros(1, np.int32),
        depths=np.zeros(1, np.int32),
        differences=np.zeros(1, np.int32),
    )


def with_room(nodes: Nodes, capacity: int) -> Nodes:
    """A copy with room for that many nodes. The further ones are not set."""
    longer = Nodes(*(np.empty((capacity, *array.shape[1:]), array.dtype) for array in nodes))
    for target, array in zip(longer, nodes, strict=True):
        target[: len(array)] = array
    return longer


def selected(nodes: Nodes, numbers: AnyArray) -> Nodes:
    """Their parents keep their old numbers."""
    return Nodes(*(array.take(numbers, axis=0) for array in nodes))


def joined(trees: Sequence[Nodes]) -> Nodes:
    return Nodes(*(np.concatenate(arrays) for arrays in zip(*trees, strict=True)))


def with_ancestors(parents: Indices, numbers: AnyArray) -> Mask:
    """For each node, whether it is one of those or an ancestor of one."""
    is_marked = np.zeros(len(parents), np.uint8)
    is_marked[numbers] = 1
    kernels.mark_ancestors(parents, is_marked)
    return is_marked.view(bool)


def nothing_seen(capacity: int, expected_count: int) -> Seen:
    chain_count = min(1 << expected_count.bit_length(), _MAX_CHAINS)
    return Seen(chain_count, heads=np.zeros(chain_count, np.int32), links=np.empty(capacity, np.int32))


def add_to_seen(nodes: Nodes, seen: Seen, numbers: Ints) -> Mask:
    """For each of those nodes, whether it repeats none before it."""
    is_new = np.empty(len(numbers), np.uint8)
    kernels.add_to_seen(nodes, seen, numbers, _scratch_rows(nodes), is_new)
    return is_new.view(bool)


def shifted_repeats(nodes: Nodes, candidates: Ints, others: Ints) -> Mask:
    """For each node, whether it is a candidate whose rows also end in the middle of one of the others."""
    seen = nothing_seen(len(nodes.parents), expected_count=_CHAINS_PER_CANDIDATE * len(candidates))
    add_to_seen(nodes, seen, candidates)
    is_repeat = np.zeros(len(nodes.parents), np.uint8)
    kernels.mark_shifted_repeats(nodes, seen, others, _scratch_rows(nodes), is_repeat)
    return is_repeat.view(bool)


def _scratch_rows(nodes: Nodes) -> AnyArray:
    return np.empty(3 * nodes.rows.shape[1], np.uint16)


def line_to(nodes: Nodes, node: int, first: int = 1) -> list[int]:
    """A node's ancestors and then itself, leaving out those with numbers below `first`."""
    line = []
    while node >= first:
        line.append(node)
        node = nodes.parents.item(node)
    return line[::-1]
