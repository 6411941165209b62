"""Finding a node by its content, and making it if it is new."""

import numpy as np

from lifelab.engines.kernels.hashlife.layout import (
    BRANCH,
    FOUND_START,
    FREE,
    FULL_RESULT,
    LEAF,
    NODE_WORDS,
    SHORT_EXPONENT,
    SHORT_RESULT,
    UNKNOWN,
    StoreArrays,
)
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    as_words,
    inlined,
    lowest_bit,
    offset,
    prefetch,
    select,
    signed,
    without_lowest_bit,
)

# The bit of a hash that tells a leaf from a branch.
_LEAF_TAG = 1 << 30


@inlined
def words_of(pool: Pointer, node: int) -> Pointer:
    return offset(pool, NODE_WORDS * node)


@inlined
def _mix(first: np.uint64, second: np.uint64) -> np.uint64:
    product = first * np.uint64(0x9E3779B97F4A7C15) + second * np.uint64(0xD6E8FEB86659FD93)
    return (product ^ product >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


@inlined
def branch_hash(quad: Pointer) -> int:
    """A hash of 30 bits."""
    north = np.uint64(quad[0]) | np.uint64(quad[1]) << np.uint64(32)
    south = np.uint64(quad[2]) | np.uint64(quad[3]) << np.uint64(32)
    code: int = signed(_mix(north, south) >> np.uint64(34))
    return code


@inlined
def leaf_hash(leaf: Pointer) -> int:
    words = as_words(leaf)
    folded = _mix(words[0] ^ words[0] >> np.uint64(31), words[1] ^ words[1] >> np.uint64(33))
    code: int = signed(_mix(folded ^ words[2], _mix(words[3], words[2] >> np.uint64(32))) >> np.uint64(34))
    return code | _LEAF_TAG


@inlined
def _allocate(store: StoreArrays, kind: int, slot: int, tag: int) -> int:
    state = store.state
    node = state.cursor
    while store.kinds[node] != FREE:
        node += 1
    state.cursor = node + 1
    state.count += 1
    store.kinds[node] = kind
    store.table[slot] = tag | node
    return node


@inlined
def find_branch(store: StoreArrays, quad: Pointer, code: int) -> int:
    """The node of a quad with that hash, made if it is new."""
    nw, ne, sw, se = quad[0], quad[1], quad[2], quad[3]
    if not nw | ne | sw | se:
        return 0
    mask = store.state.mask
    slot, tag = code & mask, code & ~mask
    while store.table[slot]:
        # If the tags differ, bits above the mask are left.
        node: int = store.table[slot] ^ tag
        if node <= mask:
            words = words_of(store.pool, node)
            if not (words[0] ^ nw) | (words[1] ^ ne) | (words[2] ^ sw) | (words[3] ^ se):
                return node
        slot = (slot + 1) & mask
    node = _allocate(store, BRANCH, slot, tag)
    words = words_of(store.pool, node)
    words[0], words[1], words[2], words[3] = nw, ne, sw, se
    words[FULL_RESULT] = words[SHORT_RESULT] = words[SHORT_EXPONENT] = UNKNOWN
    return node


@inlined
def find_leaf(store: StoreArrays, leaf: Pointer, code: int) -> int:
    """The node of a leaf with that hash, made if it is new."""
    wanted = as_words(leaf)
    a, b, c, d = wanted[0], wanted[1], wanted[2], wanted[3]
    if not a | b | c | d:
        return 0
    mask = store.state.mask
    slot, tag = code & mask, code & ~mask
    while store.table[slot]:
        node: int = store.table[slot] ^ tag
        if node <= mask:
            words = as_words(words_of(store.pool, node))
            if not (words[0] ^ a) | (words[1] ^ b) | (words[2] ^ c) | (words[3] ^ d):
                return node
        slot = (slot + 1) & mask
    node = _allocate(store, LEAF, slot, tag)
    words = as_words(words_of(store.pool, node))
    words[0], words[1], words[2], words[3] = a, b, c, d
    return node


@inlined
def set_quad(quad: Pointer, nw: int, ne: int, sw: int, se: int) -> None:
    quad[0], quad[1], quad[2], quad[3] = nw, ne, sw, se


@inlined
def join_all(store: StoreArrays, quads: Pointer, count: int, out: Pointer) -> None:
    """The nodes of several quads. Asking for all their memory first lets the waits overlap."""
    pool, table = store.pool, store.table
    mask = store.state.mask
    for index in range(count):
        out[index] = code = branch_hash(offset(quads, 4 * index))
        prefetch(offset(table, code & mask))
    # One word has a bit for each of 64 quads.
    for first in range(0, count, 64):
        some_quads = offset(quads, 4 * first)
        nodes = offset(out, first)
        size = min(64, count - first)
        # Most are in the first or second slot tried. Those are taken without a jump, and the rest noted as bits.
        for index in range(size):
            code = signed(nodes[index])
            tag = code & ~mask
            in_first = table[code & mask] ^ tag
            in_second = table[(code + 1) & mask] ^ tag
            nodes[index] = node = select(in_first <= mask, in_first, select(in_second <= mask, in_second, 0))
            prefetch(words_of(pool, node))
        missed = 0
        for index in range(size):
            words = as_words(words_of(pool, nodes[index]))
            wanted = as_words(offset(some_quads, 4 * index))
            missed |= select((words[0] ^ wanted[0]) | (words[1] ^ wanted[1]) != 0, 1 << index, 0)
        while missed:
            index = lowest_bit(missed)
            missed = without_lowest_bit(missed)
            quad = offset(some_quads, 4 * index)
            nodes[index] = find_branch(store, quad, branch_hash(quad))


@inlined
def find_leaves(store: StoreArrays, count: int) -> None:
    """Put the nodes of the leaves at the start of the scratch among the found."""
    found = offset(store.scratch, FOUND_START)
    mask = store.state.mask
    for index in range(count):
        found[index] = code = leaf_hash(words_of(store.scratch, index))
        prefetch(offset(store.table, code & mask))
    for index in range(count):
        prefetch(words_of(store.pool, store.table[found[index] & mask] & mask))
    for index in range(count):
        found[index] = find_leaf(store, words_of(store.scratch, index), found[index])


@inlined
def take_middles(store: StoreArrays, nodes: Pointer, count: int) -> None:
    """Replace each node by its middle, which is the innermost child of each of its children."""
    for index in range(count):
        children = words_of(store.pool, nodes[index])
        for quadrant in range(4):
            store.scratch[4 * index + quadrant] = words_of(store.pool, children[quadrant])[3 - quadrant]
    join_all(store, store.scratch, count, nodes)
