"""The inner loops of HashLife; `lifelab.engines.binary.node_store` explains the structure.

A node of the pool is eight int32. A leaf is sixteen 16-bit rows, or 4×4 bytes and then zeros. A branch is its four
children, its middle half a quarter of its side in generations later, the same for one shorter step, and that step's
exponent. Node 0 is the empty square of every size. A quad is four nodes in reading order.
"""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.decision_step import step_byte_leaves
from lifelab.engines.kernels.gates import KIND, LIFE_KIND
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    as_words,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    offset,
    pointer,
    pointers,
    prefetch,
    record_at,
    select,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.support.arguments import (
    Int32,
    Int32Array,
    Int32Array2D,
    Record,
    UInt8Array,
    array_type,
    record,
)
from lifelab.engines.kernels.vectors.leaf_group import GROUP_GENERATIONS, GROUP_SIZE, step_leaf_group
from lifelab.engines.kernels.vectors.square import step_leaves, step_marked_leaves

# A leaf is 2 to this power cells across.
LEAF_LEVEL = 4
NODE_WORDS = 8
# The words of a branch that follow its four children.
FULL_RESULT = 4
SHORT_RESULT = 5
SHORT_EXPONENT = 6
# In those words, until they are worked out.
UNKNOWN = -1

# Values of `kinds`. MARKED is a bit that is added to the others while garbage is collected.
FREE = 0
LEAF = 1
BRANCH = 2
MARKED = 4

# Values of `leaf_form`. Each halves the side of the cells that a leaf holds.
BITS = 0
WITH_MARKS = 1
BYTES = 2

# What `evaluate` reports.
DONE = 0
PAUSED = 1
FULL = 2

# Nodes of one level are stepped this many at a time, so that the waits for their memory overlap.
BATCH = 64
# More nodes than one pass of the main loop can make.
HEADROOM = 14 * BATCH + 1
# The step that only takes a node's middle.
_MIDDLE = -1

# A frame's row of `lists` starts with its nodes, of which there are up to nine for each of the outer frame's batch.
# Then comes its own batch.
_BATCH_START = 9 * BATCH
# Then each place of the list that waits for a result, shifted up, with the index of its node in the batch below that.
_WAITING_START = _BATCH_START + BATCH
_PLACE_SHIFT = 8
LIST_SIZE = _WAITING_START + 9 * BATCH

# `scratch` starts with the quads or leaves that are to be found. Then come the nodes found for them.
_FOUND_START = 4 * 9 * BATCH
# Then a small hash table of the batch.
_SEEN_START = _FOUND_START + 9 * BATCH
_SEEN_SLOTS = 256
# Then room in which to step leaves of bytes.
_BYTE_ROOM_START = _SEEN_START + _SEEN_SLOTS
SCRATCH_SIZE = _BYTE_ROOM_START + 128

# The bit of a hash that tells a leaf from a branch.
_LEAF_TAG = 1 << 30
# How many nodes ahead of its use a node is asked for.
_PREFETCH_LEAD = 8


@record
class StoreState(Record):
    """How full the store is."""

    # The nodes in use, and how many there may be before the store must make room.
    count: int
    limit: int
    # No node before this one is free.
    cursor: int
    # The length of the table, less one.
    mask: int
    leaf_form: int


class StoreArrays(NamedTuple):
    """The memory of a `NodeStore`."""

    pool: Int32Array2D
    kinds: UInt8Array
    # Nodes by their content, with open addressing. A slot has a node in its low bits, and the rest of the hash above.
    table: Int32Array
    scratch: Int32Array
    state: StoreState


@record
class JumpFrame(Record):
    """A list of nodes of one level, each of which is to be replaced by its result."""

    length: Int32
    level: Int32
    # The exponent of the step, or _MIDDLE.
    step: Int32
    # How far the list has been read.
    read: Int32
    # The nodes of the batch, and the places of the list that wait for them.
    batch_size: Int32
    waiting_count: Int32
    is_in_second_half: Int32


@record
class JumpState(Record):
    """A jump of 2 ** `exponent` generations. When its `depth` in frames is 0, the `answer` is the node reached."""

    exponent: int
    depth: int
    answer: int


FRAME_DTYPE = np.dtype(JumpFrame)


class JumpStack(NamedTuple):
    """A jump under way: a frame for each level, in place of recursion."""

    frames: Annotated[AnyArray, array_type(FRAME_DTYPE)]
    lists: Int32Array2D
    state: JumpState


@inlined
def _words_of(pool: Pointer, node: int) -> Pointer:
    return offset(pool, NODE_WORDS * node)


@inlined
def _mix(first: np.uint64, second: np.uint64) -> np.uint64:
    product = first * np.uint64(0x9E3779B97F4A7C15) + second * np.uint64(0xD6E8FEB86659FD93)
    return (product ^ product >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


@inlined
def _branch_hash(quad: Pointer) -> int:
    """A hash of 30 bits."""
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
def _find_branch(store: StoreArrays, quad: Pointer, code: int) -> int:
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
            words = _words_of(store.pool, node)
            if not (words[0] ^ nw) | (words[1] ^ ne) | (words[2] ^ sw) | (words[3] ^ se):
                return node
        slot = (slot + 1) & mask
    node = _allocate(store, BRANCH, slot, tag)
    words = _words_of(store.pool, node)
    words[0], words[1], words[2], words[3] = nw, ne, sw, se
    words[FULL_RESULT] = words[SHORT_RESULT] = words[SHORT_EXPONENT] = UNKNOWN
    return node


@inlined
def _find_leaf(store: StoreArrays, leaf: Pointer, code: int) -> int:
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
            words = as_words(_words_of(store.pool, node))
            if not (words[0] ^ a) | (words[1] ^ b) | (words[2] ^ c) | (words[3] ^ d):
                return node
        slot = (slot + 1) & mask
    node = _allocate(store, LEAF, slot, tag)
    words = as_words(_words_of(store.pool, node))
    words[0], words[1], words[2], words[3] = a, b, c, d
    return node


@inlined
def _set_quad(quad: Pointer, nw: int, ne: int, sw: int, se: int) -> None:
    quad[0], quad[1], quad[2], quad[3] = nw, ne, sw, se


@inlined
def _join_all(store: StoreArrays, quads: Pointer, count: int, out: Pointer) -> None:
    """The nodes of several quads. Asking for all their memory first lets the waits overlap."""
    pool, table = store.pool, store.table
    mask = store.state.mask
    for index in range(count):
        out[index] = code = _branch_hash(offset(quads, 4 * index))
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
            prefetch(_words_of(pool, node))
        missed = 0
        for index in range(size):
            words = as_words(_words_of(pool, nodes[index]))
            wanted = as_words(offset(some_quads, 4 * index))
            missed |= select((words[0] ^ wanted[0]) | (words[1] ^ wanted[1]) != 0, 1 << index, 0)
        while missed:
            index = lowest_bit(missed)
            missed = without_lowest_bit(missed)
            quad = offset(some_quads, 4 * index)
            nodes[index] = _find_branch(store, quad, _branch_hash(quad))


@inlined
def _prefetch_children(pool: Pointer, batch: Pointer, size: int) -> None:
    for index in range(size):
        for quadrant in range(4):
            prefetch(_words_of(pool, _words_of(pool, batch[index])[quadrant]))


@inlined
def _open_batch(store: StoreArrays, batch: Pointer, size: int, nines: Pointer) -> None:
    """List the nine overlapping squares of each node: its four children, and the five that lie between them."""
    pool = store.pool
    joined = offset(store.scratch, _FOUND_START)
    _prefetch_children(pool, batch, size)
    for index in range(size):
        children = _words_of(pool, batch[index])
        nw, ne = _words_of(pool, children[0]), _words_of(pool, children[1])
        sw, se = _words_of(pool, children[2]), _words_of(pool, children[3])
        quads = offset(store.scratch, 5 * 4 * index)
        _set_quad(quads, nw[1], ne[0], nw[3], ne[2])
        _set_quad(offset(quads, 4), nw[2], nw[3], sw[0], sw[1])
        _set_quad(offset(quads, 8), nw[3], ne[2], sw[1], se[0])
        _set_quad(offset(quads, 12), ne[2], ne[3], se[0], se[1])
        _set_quad(offset(quads, 16), sw[1], se[0], sw[3], se[2])
    _join_all(store, store.scratch, 5 * size, joined)
    for index in range(size):
        children = _words_of(pool, batch[index])
        between = offset(joined, 5 * index)
        nine = offset(nines, 9 * index)
        nine[0], nine[1], nine[2] = children[0], between[0], children[1]
        nine[3], nine[4], nine[5] = between[1], between[2], between[3]
        nine[6], nine[7], nine[8] = children[2], between[4], children[3]


@inlined
def _join_fours(store: StoreArrays, nodes: Pointer, size: int) -> None:
    """Replace each nine of the list by the four squares that they make."""
    for index in range(size):
        for quadrant in range(4):
            corner = offset(nodes, 9 * index + quadrant + (quadrant >> 1))
            _set_quad(offset(store.scratch, 16 * index + 4 * quadrant), corner[0], corner[1], corner[3], corner[4])
    _join_all(store, store.scratch, 4 * size, nodes)


@inlined
def _known_result(branch: Pointer, level: int, exponent: int) -> int:
    if exponent >= level - 2:
        return int(branch[FULL_RESULT])
    return select(branch[SHORT_EXPONENT] == exponent, branch[SHORT_RESULT], UNKNOWN)


@inlined
def _remember(branch: Pointer, level: int, exponent: int, result: int) -> None:
    if exponent >= level - 2:
        branch[FULL_RESULT] = result
    else:
        branch[SHORT_RESULT] = result
        branch[SHORT_EXPONENT] = exponent


@inlined
def _collect_batch(store: StoreArrays, frame: JumpFrame, nodes: Pointer) -> int:
    """Read on in the list, putting in the known results, until the distinct other nodes fill a batch."""
    batch = offset(nodes, _BATCH_START)
    waiting = offset(nodes, _WAITING_START)
    seen = offset(store.scratch, _SEEN_START)
    length, level, step = frame.length, frame.level, frame.step
    place = signed(frame.read)
    size = waiting_count = 0
    while place < length and size <= BATCH // 2:
        count = min(BATCH // 2, length - place)
        unknown = 0
        for index in range(count):
            node = signed(nodes[place + index])
            result = select(node != 0, _known_result(_words_of(store.pool, node), level, step), 0)
            nodes[place + index] = select(result == UNKNOWN, node, result)
            unknown |= select(result == UNKNOWN, 1 << index, 0)
        while unknown:
            own_place = place + lowest_bit(unknown)
            unknown = without_lowest_bit(unknown)
            node = nodes[own_place]
            # `seen` is never cleared, so what it says is checked. A repeat that it misses is merely stepped twice.
            slot = node & (_SEEN_SLOTS - 1)
            earlier = signed(seen[slot])
            index = seen[slot] = select((earlier < size) & (batch[earlier] == node), earlier, size)
            batch[size] = node
            size += index == size
            waiting[waiting_count] = own_place << _PLACE_SHIFT | index
            waiting_count += 1
        place += count
    frame.read = place
    frame.batch_size = size
    frame.waiting_count = waiting_count
    return size


@inlined
def _finish_batch(store: StoreArrays, frame: JumpFrame, nodes: Pointer) -> None:
    """Remember the results that have been found for the batch, and put them in the places that wait."""
    results = offset(store.scratch, _FOUND_START)
    if frame.step != _MIDDLE:
        for index in range(frame.batch_size):
            _remember(_words_of(store.pool, nodes[_BATCH_START + index]), frame.level, frame.step, results[index])
    for index in range(frame.waiting_count):
        waiting = nodes[_WAITING_START + index]
        nodes[waiting >> _PLACE_SHIFT] = results[waiting & ((1 << _PLACE_SHIFT) - 1)]


@inlined
def _step_to_leaves(store: StoreArrays, batch: Pointer, size: int, generations: int, program: Pointer) -> None:
    """Write the middles of 32x32 nodes, so many generations on, at the start of the scratch."""
    pool, scratch = store.pool, store.scratch
    leaf_form = store.state.leaf_form
    grouped = 0
    if generations == GROUP_GENERATIONS and leaf_form == BITS and program[KIND] == LIFE_KIND:
        # A group that is at least half full is filled up with the empty node.
        while size - grouped >= GROUP_SIZE // 2:
            for index in range(size, grouped + GROUP_SIZE):
                batch[index] = 0
            step_leaf_group(pool, offset(batch, grouped), _words_of(scratch, grouped))
            grouped += GROUP_SIZE
    for index in range(grouped, size):
        quad = _words_of(pool, batch[index])
        leaf = _words_of(scratch, index)
        if leaf_form == BYTES:
            step_byte_leaves(pool, quad, generations >> BYTES, program, leaf, offset(scratch, _BYTE_ROOM_START))
        elif leaf_form == WITH_MARKS:
            step_marked_leaves(pool, quad, generations >> WITH_MARKS, program, leaf)
        else:
            step_leaves(pool, quad, generations, program, leaf)


@inlined
def _find_leaves(store: StoreArrays, count: int) -> None:
    """Put the nodes of the leaves at the start of the scratch among the found."""
    found = offset(store.scratch, _FOUND_START)
    mask = store.state.mask
    for index in range(count):
        found[index] = code = _leaf_hash(_words_of(store.scratch, index))
        prefetch(offset(store.table, code & mask))
    for index in range(count):
        prefetch(_words_of(store.pool, store.table[found[index] & mask] & mask))
    for index in range(count):
        found[index] = _find_leaf(store, _words_of(store.scratch, index), found[index])


@inlined
def _take_middles(store: StoreArrays, nodes: Pointer, count: int) -> None:
    """Replace each node by its middle, which is the innermost child of each of its children."""
    for index in range(count):
        children = _words_of(store.pool, nodes[index])
        for quadrant in range(4):
            store.scratch[4 * index + quadrant] = _words_of(store.pool, children[quadrant])[3 - quadrant]
    _join_all(store, store.scratch, count, nodes)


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
            size = _collect_batch(store, frame, nodes)
            batch = offset(nodes, _BATCH_START)
            quota -= size
            if size and frame.level == LEAF_LEVEL + 1:
                generations = 0 if frame.step == _MIDDLE else 1 << min(frame.step, LEAF_LEVEL - 1)
                _prefetch_children(store.pool, batch, size)
                _step_to_leaves(store, batch, size, generations, pointer(program))
                _find_leaves(store, size)
                _finish_batch(store, frame, nodes)
            elif size:
                # The first half of the batch's step is a frame of its own.
                inner = record_at(stack.frames, depth)
                inner_nodes = offset(nodes, LIST_SIZE)
                _open_batch(store, batch, size, inner_nodes)
                frame.is_in_second_half = False
                inner.length = 9 * size
                inner.level = frame.level - 1
                inner.step = _MIDDLE if exponent < frame.level - 2 else exponent
                inner.read = 0
                depth += 1
                if inner.step == _MIDDLE and inner.level > LEAF_LEVEL + 1:
                    _take_middles(store, inner_nodes, 9 * size)
                    inner.read = 9 * size
        elif depth == 1:
            stack.state.answer = nodes[0]
            stack.state.depth = 0
            return DONE
        else:
            outer = record_at(stack.frames, depth - 2)
            if outer.is_in_second_half:
                _join_all(store, nodes, outer.batch_size, offset(store.scratch, _FOUND_START))
                _finish_batch(store, outer, offset(nodes, -LIST_SIZE))
                depth -= 1
            else:
                # The same frame goes on with the second half.
                _join_fours(store, nodes, outer.batch_size)
                outer.is_in_second_half = True
                frame.length = 4 * outer.batch_size
                frame.step = exponent
                frame.read = 0
    stack.state.depth = depth
    return PAUSED if quota <= 0 else FULL


@inlined
def _has_empty_rim(pool: Pointer, node: int) -> bool:
    for quadrant in range(4):
        child = _words_of(pool, _words_of(pool, node)[quadrant])
        for part in range(4):
            if part != 3 - quadrant and child[part]:
                return False
    return True


@kernel
def framed(arrays: StoreArrays, root: int, level: int, least: int) -> tuple[int, int]:
    """The root, about the same centre, at a level of at least `least` with its cells in the middle quarter."""
    store = pointers(arrays)
    scratch = store.scratch
    node = offset(scratch, _FOUND_START)
    node[0] = root
    while level > LEAF_LEVEL + 1 and level > least - 2 and _has_empty_rim(store.pool, node[0]):
        _take_middles(store, node, 1)
        level -= 1
    for _ in range(max(2, least - level)):
        # Each child becomes the innermost of four, of which the others are empty.
        for index in range(16):
            scratch[index] = 0
        for quadrant in range(4):
            scratch[4 * quadrant + 3 - quadrant] = _words_of(store.pool, node[0])[quadrant]
        quad = offset(scratch, 16)
        _join_all(store, scratch, 4, quad)
        node[0] = _find_branch(store, quad, _branch_hash(quad))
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
            out[index] = _find_leaf(store, row, _leaf_hash(row))
        else:
            out[index] = _find_branch(store, row, _branch_hash(row))


@kernel
def index_nodes(arrays: StoreArrays, start: int, stop: int) -> None:
    """Enter those nodes of the pool in an emptied table."""
    pool, kinds, table, codes, state = pointers(arrays)
    mask = state.mask
    for first in range(start, stop, BATCH):
        count = min(BATCH, stop - first)
        for index in range(count):
            words = _words_of(pool, first + index)
            codes[index] = _leaf_hash(words) if kinds[first + index] == LEAF else _branch_hash(words)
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
            prefetch(_words_of(pointer(pool), nodes[index + _PREFETCH_LEAD]))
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
