"""Recognising partial ships that can go on in the same ways, since their last two rows are equal in every phase."""

import numpy as np

from lifelab.engines.kernels.intrinsics import Pointer, inlined, offset, signed
from lifelab.engines.kernels.ships.layout import Nodes, Seen

# An odd number with well-mixed bits: 2 ** 64 divided by the golden ratio.
_HASH_FACTOR = 0x9E3779B97F4A7C15
_HASH_SHIFT = 32


@inlined
def copy_with_parent(nodes: Nodes, period: int, node: int, rows: Pointer) -> None:
    """Copy the rows of a node's parent, and then its own."""
    parents_rows = offset(nodes.rows, nodes.parents[node] * period)
    own_rows = offset(nodes.rows, node * period)
    for index in range(period):
        rows[index] = parents_rows[index]
        rows[period + index] = own_rows[index]


@inlined
def hash_with(key: int, row: int) -> int:
    """The hash of some rows, followed by one more."""
    return signed((np.uint64(key) + np.uint64(row)) * np.uint64(_HASH_FACTOR))


@inlined
def hash_of(rows: Pointer, count: int) -> int:
    key = 0
    for index in range(count):
        key = hash_with(key, rows[index])
    return key


@inlined
def chain_of(seen: Seen, key: int) -> int:
    return key >> _HASH_SHIFT & seen.chain_count - 1


@inlined
def find_node(nodes: Nodes, seen: Seen, period: int, chain: int, rows: Pointer, differences: int) -> int:
    """The node of that chain which, with its parent, has those rows, and has those differences; or else 0."""
    node = signed(seen.heads[chain])
    while node:
        parents_rows = offset(nodes.rows, nodes.parents[node] * period)
        own_rows = offset(nodes.rows, node * period)
        index = 0
        while index < period and parents_rows[index] == rows[index] and own_rows[index] == rows[period + index]:
            index += 1
        if index == period and nodes.differences[node] == differences:
            break
        node = signed(seen.links[node])
    return node


@inlined
def add_if_new(nodes: Nodes, seen: Seen, period: int, node: int, rows: Pointer) -> bool:
    """Whether no node like it has been seen. `rows` are those of its parent and its own."""
    chain = chain_of(seen, hash_of(rows, 2 * period))
    if find_node(nodes, seen, period, chain, rows, nodes.differences[node]):
        return False
    seen.links[node] = seen.heads[chain]
    seen.heads[chain] = node
    return True
