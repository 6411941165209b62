"""The inner loops of HashLife; `lifelab.engines.binary.node_store` explains the structure.

A record of the pool is eight int32. A leaf is sixteen 16-bit rows, or 4×4 bytes and then zeros. A branch is its four
children, its middle half a quarter of its side in generations later, the same for one shorter step, and that step's
exponent. Record 0 is the empty square of every size.
"""

from __future__ import annotations

import numpy as np

from lifelab.core import Bytes, Indices, Ints
from lifelab.engines.circuit import LIFE_KIND
from lifelab.engines.kernels.decision_step import step_byte_leaves
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    as_words,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    offset,
    pointer,
    prefetch,
    select,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.leaf_group import GROUP_GENERATIONS, GROUP_SIZE, step_leaf_group
from lifelab.engines.kernels.square import step_leaves, step_marked_leaves

LEAF_LEVEL = 4
FULL_RESULT, SHORT_RESULT, SHORT_EXPONENT = 4, 5, 6
UNKNOWN = -1

# Values of `kinds`.
FREE, LEAF, BRANCH, MARKED = 0, 1, 2, 4

# Entries of `state`. LIMIT is how many records may be in use before the store must make room.
COUNT, LIMIT, CURSOR, MASK, DEPTH, EXPONENT, ANSWER, LEAF_FORM = range(8)
STATE_SIZE = 8
# Values of LEAF_FORM. Each halves the side of the cells that a leaf holds.
BITS, WITH_MARKS, BYTES = range(3)

# Nodes of one level are stepped this many at a time, so that the waits for their memory overlap.
BATCH = 64
# A frame of the stack is a list of nodes, each to be replaced by its result. Its fields: their number, level and step;
# how far the list has been read; which half of the step the batch is in; the batch's size; and how many places wait.
LENGTH, LEVEL, STEP, _READ, _HALF, _SIZE, _WAITS = range(7)
# Then come the list, the batch, and each place that waits with the index of its node in the batch.
NODES, _BATCH_NODES, _WAITING, FRAME_SIZE = 8, 8 + 9 * BATCH, 8 + 10 * BATCH, 8 + 19 * BATCH
# The step that only takes a node's middle.
_MIDDLE = -1
# The parts of `scratch`: quads or leaves to be found, the nodes found, a small table of the batch, and a rule's room.
_FOUND, _SEEN, _RULE_ROOM, SCRATCH_SIZE = 36 * BATCH, 45 * BATCH, 45 * BATCH + 256, 45 * BATCH + 384
# More records than one pass of the main loop can make.
HEADROOM = 14 * BATCH + 1

DONE, PAUSED, FULL = range(3)

_STORE = "int32[:, ::1], uint8[::1], int32[::1], int64[::1]"
_LEAF_TAG = 1 << 30
_Store = tuple[Pointer, Pointer, Pointer, Pointer]


@inlined
def _addresses(pool: Indices, kinds: Bytes, table: Indices, state: Ints) -> _Store:
    return pointer(pool), pointer(kinds), pointer(table), pointer(state)


@inlined
def _mix(first: np.uint64, second: np.uint64) -> np.uint64:
    product = first * np.uint64(0x9E3779B97F4A7C15) + second * np.uint64(0xD6E8FEB86659FD93)
    return (product ^ product >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


@inlined
def _branch_hash(quad: Pointer) -> int:
    """30 bits. A slot of the table holds an index in its low bits and the rest of the hash above."""
    north = np.uint64(quad[0]) | np.uint64(quad[1]) << np.uint64(32)
    south = np.uint64(quad[2]) | np.uint64(quad[3]) << np.uint64(32)
    code: int = signed(_mix(north, south) >> np.uint64(34))
    return code


@inlined
def _leaf_hash(leaf: Pointer) -> int:
    words = as_words(leaf)
    folded = _mix(words[0] ^ words[0] >> np.uint64(31), words[1] ^ words[1] >> np.uint64(33))
    code: int = signed(_mix(folded ^ words[2], _mix(words[3], words[2] >> np.uint64(32))) >> np.uint64(34))
    return code | _LEAF_TAG


@inlined
def _allocate(store: _Store, kind: int, slot: int, tag: int) -> int:
    _, kinds, table, state = store
    node: int = state[CURSOR]
    while kinds[node] != FREE:
        node += 1
    state[CURSOR] = node + 1
    state[COUNT] += 1
    kinds[node] = kind
    table[slot] = tag | node
    return node


@inlined
def _find_branch(store: _Store, quad: Pointer, code: int) -> int:
    pool, _, table, state = store
    nw, ne, sw, se = quad[0], quad[1], quad[2], quad[3]
    if not nw | ne | sw | se:
        return 0
    mask = state[MASK]
    slot, tag = code & mask, code & ~mask
    while table[slot]:
        node: int = table[slot] ^ tag
        if node <= mask:
            record = offset(pool, 8 * node)
            if not (record[0] ^ nw) | (record[1] ^ ne) | (record[2] ^ sw) | (record[3] ^ se):
                return node
        slot = (slot + 1) & mask
    node = _allocate(store, BRANCH, slot, tag)
    record = offset(pool, 8 * node)
    record[0], record[1], record[2], record[3] = nw, ne, sw, se
    record[FULL_RESULT] = record[SHORT_RESULT] = record[SHORT_EXPONENT] = UNKNOWN
    return node


@inlined
def _find_leaf(store: _Store, leaf: Pointer, code: int) -> int:
    pool, _, table, state = store
    words = as_words(leaf)
    a, b, c, d = words[0], words[1], words[2], words[3]
    if not a | b | c | d:
        return 0
    mask = state[MASK]
    slot, tag = code & mask, code & ~mask
    while table[slot]:
        node: int = table[slot] ^ tag
        if node <= mask:
            record = as_words(offset(pool, 8 * node))
            if not (record[0] ^ a) | (record[1] ^ b) | (record[2] ^ c) | (record[3] ^ d):
                return node
        slot = (slot + 1) & mask
    node = _allocate(store, LEAF, slot, tag)
    record = as_words(offset(pool, 8 * node))
    record[0], record[1], record[2], record[3] = a, b, c, d
    return node


@inlined
def _set_quad(quad: Pointer, nw: int, ne: int, sw: int, se: int) -> None:
    quad[0], quad[1], quad[2], quad[3] = nw, ne, sw, se


@inlined
def _join_all(store: _Store, quads: Pointer, count: int, out: Pointer) -> None:
    """The nodes of several quads. Asking for all their memory first lets the waits overlap."""
    pool, _, table, state = store
    mask = state[MASK]
    for index in range(count):
        out[index] = code = _branch_hash(offset(quads, 4 * index))
        prefetch(offset(table, code & mask))
    for first in range(0, count, 64):
        some, nodes, size = offset(quads, 4 * first), offset(out, first), min(64, count - first)
        # Most are in the first or second slot tried. Those are taken without a jump, and the rest noted as bits.
        for index in range(size):
            code = signed(nodes[index])
            one, next_one = table[code & mask] ^ code & ~mask, table[code + 1 & mask] ^ code & ~mask
            nodes[index] = node = select(one <= mask, one, select(next_one <= mask, next_one, 0))
            prefetch(offset(pool, 8 * node))
        missed = 0
        for index in range(size):
            record, quad = as_words(offset(pool, 8 * nodes[index])), as_words(offset(some, 4 * index))
            missed |= select((record[0] ^ quad[0]) | (record[1] ^ quad[1]) != 0, 1 << index, 0)
        while missed:
            index, missed = lowest_bit(missed), without_lowest_bit(missed)
            nodes[index] = _find_branch(store, offset(some, 4 * index), _branch_hash(offset(some, 4 * index)))


@inlined
def _open_batch(store: _Store, batch: Pointer, size: int, nines: Pointer, scratch: Pointer) -> None:
    """List the nine overlapping squares of each node."""
    pool, joined = store[0], offset(scratch, _FOUND)
    for index in range(size):
        for quadrant in range(4):
            prefetch(offset(pool, 8 * pool[8 * batch[index] + quadrant]))
    for index in range(size):
        record, quads = offset(pool, 8 * batch[index]), offset(scratch, 20 * index)
        nw, ne = offset(pool, 8 * record[0]), offset(pool, 8 * record[1])
        sw, se = offset(pool, 8 * record[2]), offset(pool, 8 * record[3])
        _set_quad(quads, nw[1], ne[0], nw[3], ne[2])
        _set_quad(offset(quads, 4), nw[2], nw[3], sw[0], sw[1])
        _set_quad(offset(quads, 8), nw[3], ne[2], sw[1], se[0])
        _set_quad(offset(quads, 12), ne[2], ne[3], se[0], se[1])
        _set_quad(offset(quads, 16), sw[1], se[0], sw[3], se[2])
    _join_all(store, scratch, 5 * size, joined)
    for index in range(size):
        record, five, nine = offset(pool, 8 * batch[index]), offset(joined, 5 * index), offset(nines, 9 * index)
        nine[0], nine[1], nine[2] = record[0], five[0], record[1]
        nine[3], nine[4], nine[5] = five[1], five[2], five[3]
        nine[6], nine[7], nine[8] = record[2], five[4], record[3]


@inlined
def _join_fours(store: _Store, nodes: Pointer, size: int, scratch: Pointer) -> None:
    """Replace each nine of the list by the four squares that they make."""
    for index in range(size):
        for quadrant in range(4):
            corner = offset(nodes, 9 * index + quadrant + (quadrant >> 1))
            _set_quad(offset(scratch, 16 * index + 4 * quadrant), corner[0], corner[1], corner[3], corner[4])
    _join_all(store, scratch, 4 * size, nodes)


@inlined
def _known_result(record: Pointer, level: int, exponent: int) -> int:
    if exponent >= level - 2:
        return int(record[FULL_RESULT])
    return select(record[SHORT_EXPONENT] == exponent, record[SHORT_RESULT], UNKNOWN)


@inlined
def _remember(record: Pointer, level: int, exponent: int, result: int) -> None:
    if exponent >= level - 2:
        record[FULL_RESULT] = result
    else:
        record[SHORT_RESULT], record[SHORT_EXPONENT] = result, exponent


@inlined
def _collect_batch(pool: Pointer, frame: Pointer, seen: Pointer) -> int:
    """Read on in the list, putting in the known results, until the distinct other nodes fill a batch."""
    nodes, batch, waiting = offset(frame, NODES), offset(frame, _BATCH_NODES), offset(frame, _WAITING)
    place, length, level, step = signed(frame[_READ]), frame[LENGTH], frame[LEVEL], frame[STEP]
    size = waits = 0
    while place < length and size <= BATCH // 2:
        unknown, count = 0, min(BATCH // 2, length - place)
        for index in range(count):
            node = signed(nodes[place + index])
            result = select(node != 0, _known_result(offset(pool, 8 * node), level, step), 0)
            nodes[place + index] = select(result == UNKNOWN, node, result)
            unknown |= select(result == UNKNOWN, 1 << index, 0)
        while unknown:
            at, unknown = place + lowest_bit(unknown), without_lowest_bit(unknown)
            # `seen` is never cleared, so what it says is checked. A repeat that it misses is merely stepped twice.
            node, earlier = nodes[at], signed(seen[nodes[at] & 255])
            index = seen[node & 255] = select((earlier < size) & (batch[earlier] == node), earlier, size)
            batch[size], waiting[waits] = node, at << 8 | index
            size, waits = size + (index == size), waits + 1
        place += count
    frame[_READ], frame[_SIZE], frame[_WAITS] = place, size, waits
    return size


@inlined
def _finish_batch(pool: Pointer, frame: Pointer, results: Pointer) -> None:
    for index in range(frame[_SIZE] if frame[STEP] != _MIDDLE else 0):
        _remember(offset(pool, 8 * frame[_BATCH_NODES + index]), frame[LEVEL], frame[STEP], results[index])
    for index in range(frame[_WAITS]):
        frame[NODES + (frame[_WAITING + index] >> 8)] = results[frame[_WAITING + index] & 255]


@inlined
def _step_smallest(store: _Store, batch: Pointer, size: int, step: int, circuit: Pointer, scratch: Pointer) -> None:
    """Put the results of 32x32 nodes among the found."""
    pool, _, table, state = store
    generations, found, mask = 0 if step == _MIDDLE else 1 << min(step, 3), offset(scratch, _FOUND), state[MASK]
    for index in range(size):
        for quadrant in range(4):
            prefetch(offset(pool, 8 * pool[8 * batch[index] + quadrant]))
    grouped = 0
    if generations == GROUP_GENERATIONS and state[LEAF_FORM] == BITS and circuit[0] == LIFE_KIND:
        # A group that is at least half full is filled up with the empty node.
        while size - grouped >= GROUP_SIZE // 2:
            for index in range(size, grouped + GROUP_SIZE):
                batch[index] = 0
            step_leaf_group(pool, offset(batch, grouped), offset(scratch, 8 * grouped))
            grouped += GROUP_SIZE
    for index in range(grouped, size):
        quad, leaf = offset(pool, 8 * batch[index]), offset(scratch, 8 * index)
        if state[LEAF_FORM] == BYTES:
            step_byte_leaves(pool, quad, generations >> 2, circuit, leaf, offset(scratch, _RULE_ROOM))
        elif state[LEAF_FORM] == WITH_MARKS:
            step_marked_leaves(pool, quad, generations >> 1, circuit, leaf)
        else:
            step_leaves(pool, quad, generations, circuit, leaf)
    for index in range(size):
        found[index] = code = _leaf_hash(offset(scratch, 8 * index))
        prefetch(offset(table, code & mask))
    for index in range(size):
        prefetch(offset(pool, 8 * (table[found[index] & mask] & mask)))
    for index in range(size):
        found[index] = _find_leaf(store, offset(scratch, 8 * index), found[index])


@inlined
def _take_middles(store: _Store, nodes: Pointer, count: int, scratch: Pointer) -> None:
    pool = store[0]
    for index in range(count):
        record = offset(pool, 8 * nodes[index])
        for quadrant in range(4):
            scratch[4 * index + quadrant] = pool[8 * record[quadrant] + 3 - quadrant]
    _join_all(store, scratch, count, nodes)


@kernel(f"int64({_STORE}, int32[:, ::1], int32[::1], int32[::1], int64)")
def evaluate(
    pool: Indices, kinds: Bytes, table: Indices, state: Ints,
    stack: Indices, circuit: Indices, work: Indices, quota: int,
) -> int:  # fmt: skip
    """Work on the stack until its first frame's one node has its result, the quota is spent or the store is full.

    A node's nine overlapping squares are stepped and joined into four, and those are stepped again.
    For a step shorter than a quarter of the node's side, the first half is skipped.
    """
    store = _addresses(pool, kinds, table, state)
    records, status, scratch, gates = store[0], store[3], pointer(work), pointer(circuit)
    depth, exponent, found = state[DEPTH], state[EXPONENT], offset(scratch, _FOUND)
    while quota > 0 and status[COUNT] + HEADROOM <= status[LIMIT]:
        frame = offset(pointer(stack), FRAME_SIZE * (depth - 1))
        nodes = offset(frame, NODES)
        if frame[_READ] < frame[LENGTH]:
            size = _collect_batch(records, frame, offset(scratch, _SEEN))
            level, batch, inner = frame[LEVEL], offset(frame, _BATCH_NODES), offset(frame, FRAME_SIZE)
            quota -= size
            if size and level == LEAF_LEVEL + 1:
                _step_smallest(store, batch, size, frame[STEP], gates, scratch)
                _finish_batch(records, frame, found)
            elif size:
                _open_batch(store, batch, size, offset(inner, NODES), scratch)
                inner[LENGTH], inner[LEVEL], inner[_READ], frame[_HALF] = 9 * size, level - 1, 0, 0
                inner[STEP], depth = _MIDDLE if exponent < level - 2 else exponent, depth + 1
                if inner[STEP] == _MIDDLE and level > LEAF_LEVEL + 2:
                    _take_middles(store, offset(inner, NODES), 9 * size, scratch)
                    inner[_READ] = 9 * size
        elif depth == 1:
            status[ANSWER], status[DEPTH] = nodes[0], 0
            return DONE
        else:
            outer = offset(frame, -FRAME_SIZE)
            if outer[_HALF]:
                _join_all(store, nodes, outer[_SIZE], found)
                _finish_batch(records, outer, found)
                depth -= 1
            else:
                _join_fours(store, nodes, outer[_SIZE], scratch)
                frame[LENGTH], frame[STEP], frame[_READ], outer[_HALF] = 4 * outer[_SIZE], exponent, 0, 1
    status[DEPTH] = depth
    return PAUSED if quota <= 0 else FULL


@inlined
def _has_empty_rim(pool: Pointer, node: int) -> bool:
    for quadrant in range(4):
        for part in range(4):
            if part != 3 - quadrant and pool[8 * pool[8 * node + quadrant] + part]:
                return False
    return True


@kernel(f"UniTuple(int64, 2)({_STORE}, int32[::1], int64, int64, int64)")
def framed(
    pool: Indices, kinds: Bytes, table: Indices, state: Ints, work: Indices, root: int, level: int, least: int
) -> tuple[int, int]:
    """The root, about the same centre, at a level of at least `least` with its cells in the middle quarter."""
    store = _addresses(pool, kinds, table, state)
    records, scratch = store[0], pointer(work)
    node = offset(scratch, 64)
    node[0] = root
    while level > LEAF_LEVEL + 1 and level > least - 2 and _has_empty_rim(records, node[0]):
        _take_middles(store, node, 1, scratch)
        level -= 1
    for _ in range(max(2, least - level)):
        for index in range(16):
            scratch[index] = 0
        for quadrant in range(4):
            scratch[4 * quadrant + 3 - quadrant] = records[8 * node[0] + quadrant]
        quad = offset(scratch, 16)
        _join_all(store, scratch, 4, quad)
        node[0] = _find_branch(store, quad, _branch_hash(quad))
        level += 1
    return node[0], level


@kernel(f"void({_STORE}, int32[:, ::1], int32[::1])")
def intern(pool: Indices, kinds: Bytes, table: Indices, state: Ints, rows: Indices, out: Indices) -> None:
    """The nodes of rows that are all leaves (eight words) or all quads of nodes (four)."""
    store = _addresses(pool, kinds, table, state)
    width = rows.shape[1]
    for index in range(len(rows)):
        row = offset(pointer(rows), width * index)
        if width == 8:
            out[index] = _find_leaf(store, row, _leaf_hash(row))
        else:
            out[index] = _find_branch(store, row, _branch_hash(row))


@kernel(f"void({_STORE}, int32[::1], int64, int64)")
def index_records(
    pool: Indices, kinds: Bytes, table: Indices, state: Ints, work: Indices, start: int, stop: int
) -> None:
    """Enter those records of the pool in an emptied table."""
    records, slots, codes, mask = pointer(pool), pointer(table), pointer(work), state[MASK]
    for first in range(start, stop, 64):
        count = min(64, stop - first)
        for index in range(count):
            record = offset(records, 8 * (first + index))
            codes[index] = _leaf_hash(record) if kinds[first + index] == LEAF else _branch_hash(record)
            prefetch(offset(slots, codes[index] & mask))
        for index in range(count):
            if kinds[first + index] != FREE:
                slot = codes[index] & mask
                while slots[slot]:
                    slot = (slot + 1) & mask
                slots[slot] = codes[index] & ~mask | (first + index)


@kernel("UniTuple(int64, 2)(int32[:, ::1], uint8[::1], int32[::1], int64, boolean, int64)")
def mark(pool: Indices, kinds: Bytes, pending: Indices, size: int, with_results: bool, quota: int) -> tuple[int, int]:
    """Mark what the first `size` of `pending` lead to. Gives how many are left pending and were marked."""
    marked = 0
    while size and marked < quota:
        size -= 1
        node = pending[size]
        if node <= 0 or kinds[node] & MARKED:
            continue
        if kinds[node] == BRANCH:
            for field in range(SHORT_RESULT + 1 if with_results else 4):
                pending[size] = pool[node, field]
                size += 1
        kinds[node] |= MARKED
        marked += 1
    return size, marked


@kernel("void(int32[:, ::1], uint8[::1], int64, int64)")
def forget_unmarked_results(pool: Indices, kinds: Bytes, start: int, stop: int) -> None:
    for node in range(start, stop):
        if kinds[node] == BRANCH | MARKED:
            for field in (FULL_RESULT, SHORT_RESULT):
                result = pool[node, field]
                if result > 0 and not kinds[result] & MARKED:
                    pool[node, field] = UNKNOWN


@kernel("int64(int32[:, ::1], int32[::1], int32[:, ::1], int32[::1], int32[::1])")
def list_children(pool: Indices, nodes: Indices, rows: Indices, children: Indices, seen: Indices) -> int:
    """List the distinct children of `nodes`, 0 first, and write each node as four places in that list.

    `seen` is an empty hash table, of a power of two that exceeds four times the number of nodes.
    """
    mask = len(seen) - 1
    shift = np.uint64(64 - count_bits(mask))
    children[0] = 0
    count = 1
    for index in range(len(nodes)):
        if index + 8 < len(nodes):
            prefetch(offset(pointer(pool), 8 * nodes[index + 8]))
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
