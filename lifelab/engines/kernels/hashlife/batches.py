"""Stepping a batch of nodes of one level."""

from lifelab.engines.kernels.decision_step import step_byte_leaves
from lifelab.engines.kernels.gates import KIND, LIFE_KIND
from lifelab.engines.kernels.hashlife.layout import (
    BATCH,
    BATCH_START,
    BITS,
    BYTE_ROOM_START,
    BYTES,
    FOUND_START,
    FULL_RESULT,
    MIDDLE,
    PLACE_SHIFT,
    SEEN_SLOTS,
    SEEN_START,
    SHORT_EXPONENT,
    SHORT_RESULT,
    UNKNOWN,
    WAITING_START,
    WITH_MARKS,
    JumpFrame,
    StoreArrays,
)
from lifelab.engines.kernels.hashlife.nodes import join_all, set_quad, words_of
from lifelab.engines.kernels.intrinsics import (
    Pointer,
    inlined,
    lowest_bit,
    offset,
    prefetch,
    select,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.vectors.leaf_group import GROUP_GENERATIONS, GROUP_SIZE, step_leaf_group
from lifelab.engines.kernels.vectors.square import step_leaves, step_marked_leaves


@inlined
def prefetch_children(pool: Pointer, batch: Pointer, size: int) -> None:
    for index in range(size):
        for quadrant in range(4):
            prefetch(words_of(pool, words_of(pool, batch[index])[quadrant]))


@inlined
def open_batch(store: StoreArrays, batch: Pointer, size: int, nines: Pointer) -> None:
    """List the nine overlapping squares of each node: its four children, and the five that lie between them."""
    pool = store.pool
    joined = offset(store.scratch, FOUND_START)
    prefetch_children(pool, batch, size)
    for index in range(size):
        children = words_of(pool, batch[index])
        nw, ne = words_of(pool, children[0]), words_of(pool, children[1])
        sw, se = words_of(pool, children[2]), words_of(pool, children[3])
        quads = offset(store.scratch, 5 * 4 * index)
        set_quad(quads, nw[1], ne[0], nw[3], ne[2])
        set_quad(offset(quads, 4), nw[2], nw[3], sw[0], sw[1])
        set_quad(offset(quads, 8), nw[3], ne[2], sw[1], se[0])
        set_quad(offset(quads, 12), ne[2], ne[3], se[0], se[1])
        set_quad(offset(quads, 16), sw[1], se[0], sw[3], se[2])
    join_all(store, store.scratch, 5 * size, joined)
    for index in range(size):
        children = words_of(pool, batch[index])
        between = offset(joined, 5 * index)
        nine = offset(nines, 9 * index)
        nine[0], nine[1], nine[2] = children[0], between[0], children[1]
        nine[3], nine[4], nine[5] = between[1], between[2], between[3]
        nine[6], nine[7], nine[8] = children[2], between[4], children[3]


@inlined
def join_fours(store: StoreArrays, nodes: Pointer, size: int) -> None:
    """Replace each nine of the list by the four squares that they make."""
    for index in range(size):
        for quadrant in range(4):
            corner = offset(nodes, 9 * index + quadrant + (quadrant >> 1))
            set_quad(offset(store.scratch, 16 * index + 4 * quadrant), corner[0], corner[1], corner[3], corner[4])
    join_all(store, store.scratch, 4 * size, nodes)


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
def collect_batch(store: StoreArrays, frame: JumpFrame, nodes: Pointer) -> int:
    """Read on in the list, putting in the known results, until the distinct other nodes fill a batch."""
    batch = offset(nodes, BATCH_START)
    waiting = offset(nodes, WAITING_START)
    seen = offset(store.scratch, SEEN_START)
    length, level, step = frame.length, frame.level, frame.step
    place = signed(frame.read)
    size = waiting_count = 0
    while place < length and size <= BATCH // 2:
        count = min(BATCH // 2, length - place)
        unknown = 0
        for index in range(count):
            node = signed(nodes[place + index])
            result = select(node != 0, _known_result(words_of(store.pool, node), level, step), 0)
            nodes[place + index] = select(result == UNKNOWN, node, result)
            unknown |= select(result == UNKNOWN, 1 << index, 0)
        while unknown:
            own_place = place + lowest_bit(unknown)
            unknown = without_lowest_bit(unknown)
            node = nodes[own_place]
            # `seen` is never cleared, so what it says is checked. A repeat that it misses is merely stepped twice.
            slot = node & (SEEN_SLOTS - 1)
            earlier = signed(seen[slot])
            index = seen[slot] = select((earlier < size) & (batch[earlier] == node), earlier, size)
            batch[size] = node
            size += index == size
            waiting[waiting_count] = own_place << PLACE_SHIFT | index
            waiting_count += 1
        place += count
    frame.read = place
    frame.batch_size = size
    frame.waiting_count = waiting_count
    return size


@inlined
def finish_batch(store: StoreArrays, frame: JumpFrame, nodes: Pointer) -> None:
    """Remember the results that have been found for the batch, and put them in the places that wait."""
    results = offset(store.scratch, FOUND_START)
    if frame.step != MIDDLE:
        for index in range(frame.batch_size):
            _remember(words_of(store.pool, nodes[BATCH_START + index]), frame.level, frame.step, results[index])
    for index in range(frame.waiting_count):
        waiting = nodes[WAITING_START + index]
        nodes[waiting >> PLACE_SHIFT] = results[waiting & ((1 << PLACE_SHIFT) - 1)]


@inlined
def step_to_leaves(store: StoreArrays, batch: Pointer, size: int, generations: int, program: Pointer) -> None:
    """Write the middles of 32x32 nodes, so many generations on, at the start of the scratch."""
    pool, scratch = store.pool, store.scratch
    leaf_form = store.state.leaf_form
    grouped = 0
    if generations == GROUP_GENERATIONS and leaf_form == BITS and program[KIND] == LIFE_KIND:
        # A group that is at least half full is filled up with the empty node.
        while size - grouped >= GROUP_SIZE // 2:
            for index in range(size, grouped + GROUP_SIZE):
                batch[index] = 0
            step_leaf_group(pool, offset(batch, grouped), words_of(scratch, grouped))
            grouped += GROUP_SIZE
    for index in range(grouped, size):
        quad = words_of(pool, batch[index])
        leaf = words_of(scratch, index)
        if leaf_form == BYTES:
            step_byte_leaves(pool, quad, generations >> BYTES, program, leaf, offset(scratch, BYTE_ROOM_START))
        elif leaf_form == WITH_MARKS:
            step_marked_leaves(pool, quad, generations >> WITH_MARKS, program, leaf)
        else:
            step_leaves(pool, quad, generations, program, leaf)
