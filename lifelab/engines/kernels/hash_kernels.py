"""The inner loops of HashLife; `lifelab.engines.binary.node_store` explains the structure."""

import numpy as np

from lifelab.engines.kernels.hashlife.batches import (
    collect_batch,
    finish_batch,
    join_fours,
    open_batch,
    prefetch_children,
    step_to_leaves,
)
from lifelab.engines.kernels.hashlife.layout import (
    BATCH,
    BATCH_START,
    BRANCH,
    DONE,
    FOUND_START,
    FREE,
    FULL,
    FULL_RESULT,
    HEADROOM,
    LEAF,
    LEAF_LEVEL,
    LIST_SIZE,
    MARKED,
    MIDDLE,
    NODE_WORDS,
    PAUSED,
    SHORT_RESULT,
    UNKNOWN,
    JumpStack,
    StoreArrays,
)
from lifelab.engines.kernels.hashlife.nodes import (
    branch_hash,
    find_branch,
    find_leaf,
    find_leaves,
    join_all,
    leaf_hash,
    take_middles,
    words_of,
)
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    count_bits,
    inlined,
    kernel,
    offset,
    pointer,
    pointers,
    prefetch,
    record_at,
    signed,
)
from lifelab.engines.kernels.support.arguments import Int32Array, Int32Array2D

# How many nodes ahead of its use a node is asked for.
_PREFETCH_LEAD = 8


@kernel
def begin_jump(stack: JumpStack, node: int, level: int, exponent: int) -> None:
    """Put a node on an empty stack, to be stepped 2 ** `exponent` generations."""
    frame = record_at(stack.frames, 0)
    frame.length = 1
    frame.level = level
    frame.step = exponent
    stack.lists[0, 0] = node
    stack.state.exponent = exponent
    stack.state.depth = 1


@kernel
def evaluate(store_arrays: StoreArrays, stack_arrays: JumpStack, program: Int32Array, quota: int) -> int:
    """Work on the stack until its first frame's one node has its result, the quota is spent or the store is full.

    A node's nine overlapping squares are stepped and joined into four, and those are stepped again.
    For a step shorter than a quarter of the node's side, the first half is skipped.
    """
    store = pointers(store_arrays)
    stack = pointers(stack_arrays)
    depth = stack.state.depth
    exponent = stack.state.exponent
    while quota > 0 and store.state.count + HEADROOM <= store.state.limit:
        frame = record_at(stack.frames, depth - 1)
        nodes = offset(stack.lists, LIST_SIZE * (depth - 1))
        if frame.read < frame.length:
            size = collect_batch(store, frame, nodes)
            batch = offset(nodes, BATCH_START)
            quota -= size
            if size and frame.level == LEAF_LEVEL + 1:
                generations = 0 if frame.step == MIDDLE else 1 << min(frame.step, LEAF_LEVEL - 1)
                prefetch_children(store.pool, batch, size)
                step_to_leaves(store, batch, size, generations, pointer(program))
                find_leaves(store, size)
                finish_batch(store, frame, nodes)
            elif size:
                # The first half of the batch's step is a frame of its own.
                inner = record_at(stack.frames, depth)
                inner_nodes = offset(nodes, LIST_SIZE)
                open_batch(store, batch, size, inner_nodes)
                frame.is_in_second_half = False
                inner.length = 9 * size
                inner.level = frame.level - 1
                inner.step = MIDDLE if exponent < frame.level - 2 else exponent
                inner.read = 0
                depth += 1
                if inner.step == MIDDLE and inner.level > LEAF_LEVEL + 1:
                    take_middles(store, inner_nodes, 9 * size)
                    inner.read = 9 * size
        elif depth == 1:
            stack.state.answer = nodes[0]
            stack.state.depth = 0
            return DONE
        else:
            outer = record_at(stack.frames, depth - 2)
            if outer.is_in_second_half:
                join_all(store, nodes, outer.batch_size, offset(store.scratch, FOUND_START))
                finish_batch(store, outer, offset(nodes, -LIST_SIZE))
                depth -= 1
            else:
                # The same frame goes on with the second half.
                join_fours(store, nodes, outer.batch_size)
                outer.is_in_second_half = True
                frame.length = 4 * outer.batch_size
                frame.step = exponent
                frame.read = 0
    stack.state.depth = depth
    return PAUSED if quota <= 0 else FULL


@inlined
def _has_empty_rim(pool: Pointer, node: int) -> bool:
    for quadrant in range(4):
        child = words_of(pool, words_of(pool, node)[quadrant])
        for part in range(4):
            if part != 3 - quadrant and child[part]:
                return False
    return True


@kernel
def framed(arrays: StoreArrays, root: int, level: int, least: int) -> tuple[int, int]:
    """The root, about the same centre, at a level of at least `least` with its cells in the middle quarter."""
    store = pointers(arrays)
    scratch = store.scratch
    node = offset(scratch, FOUND_START)
    node[0] = root
    while level > LEAF_LEVEL + 1 and level > least - 2 and _has_empty_rim(store.pool, node[0]):
        take_middles(store, node, 1)
        level -= 1
    for _ in range(max(2, least - level)):
        # Each child becomes the innermost of four, of which the others are empty.
        for index in range(16):
            scratch[index] = 0
        for quadrant in range(4):
            scratch[4 * quadrant + 3 - quadrant] = words_of(store.pool, node[0])[quadrant]
        quad = offset(scratch, 16)
        join_all(store, scratch, 4, quad)
        node[0] = find_branch(store, quad, branch_hash(quad))
        level += 1
    return signed(node[0]), level


@kernel
def intern(arrays: StoreArrays, rows: Int32Array2D, out: Int32Array) -> None:
    """The nodes of rows that are all leaves (eight words) or all quads of nodes (four)."""
    store = pointers(arrays)
    width = rows.shape[1]
    for index in range(len(rows)):
        row = offset(pointer(rows), width * index)
        if width == NODE_WORDS:
            out[index] = find_leaf(store, row, leaf_hash(row))
        else:
            out[index] = find_branch(store, row, branch_hash(row))


@kernel
def index_nodes(arrays: StoreArrays, start: int, stop: int) -> None:
    """Enter those nodes of the pool in an emptied table."""
    pool, kinds, table, codes, state = pointers(arrays)
    mask = state.mask
    for first in range(start, stop, BATCH):
        count = min(BATCH, stop - first)
        for index in range(count):
            words = words_of(pool, first + index)
            codes[index] = leaf_hash(words) if kinds[first + index] == LEAF else branch_hash(words)
            prefetch(offset(table, codes[index] & mask))
        for index in range(count):
            if kinds[first + index] != FREE:
                slot = codes[index] & mask
                while table[slot]:
                    slot = (slot + 1) & mask
                table[slot] = (codes[index] & ~mask) | (first + index)


@kernel
def mark(arrays: StoreArrays, pending: Int32Array, size: int, with_results: bool, quota: int) -> tuple[int, int]:
    """Mark what the first `size` of `pending` lead to. Gives how many are left pending and were marked."""
    pool, kinds = arrays.pool, arrays.kinds
    followed_words = SHORT_RESULT + 1 if with_results else 4
    marked = 0
    while size and marked < quota:
        size -= 1
        node = pending[size]
        if node <= 0 or kinds[node] & MARKED:
            continue
        if kinds[node] == BRANCH:
            for word in range(followed_words):
                pending[size] = pool[node, word]
                size += 1
        kinds[node] |= MARKED
        marked += 1
    return size, marked


@kernel
def forget_unmarked_results(arrays: StoreArrays, start: int, stop: int) -> None:
    pool, kinds = arrays.pool, arrays.kinds
    for node in range(start, stop):
        if kinds[node] == BRANCH | MARKED:
            for word in (FULL_RESULT, SHORT_RESULT):
                result = pool[node, word]
                if result > 0 and not kinds[result] & MARKED:
                    pool[node, word] = UNKNOWN


@kernel
def list_children(
    pool: Int32Array2D, nodes: Int32Array, rows: Int32Array2D, children: Int32Array, seen: Int32Array
) -> int:
    """List the distinct children of `nodes`, 0 first, and write each node as four places in that list.

    `seen` is an empty hash table, of a power of two that exceeds four times the number of nodes.
    """
    mask = len(seen) - 1
    shift = np.uint64(64 - count_bits(mask))
    children[0] = 0
    count = 1
    for index in range(len(nodes)):
        if index + _PREFETCH_LEAD < len(nodes):
            prefetch(words_of(pointer(pool), nodes[index + _PREFETCH_LEAD]))
        for quadrant in range(4):
            child = pool[nodes[index], quadrant]
            place = 0
            if child:
                slot = signed(np.uint64(child) * np.uint64(0x9E3779B97F4A7C15) >> shift)
                while seen[slot] and children[seen[slot]] != child:
                    slot = (slot + 1) & mask
                if not seen[slot]:
                    seen[slot] = count
                    children[count] = child
                    count += 1
                place = seen[slot]
            rows[index, quadrant] = place
    return count
