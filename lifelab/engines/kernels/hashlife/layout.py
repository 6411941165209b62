"""HashLife's arrays and records.

A node of the pool is eight int32. A leaf is sixteen 16-bit rows, or 4×4 bytes and then zeros. A branch is its four
children, its middle half a quarter of its side in generations later, the same for one shorter step, and that step's
exponent. Node 0 is the empty square of every size. A quad is four nodes in reading order.
"""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.support.arguments import (
    Int32,
    Int32Array,
    Int32Array2D,
    Record,
    UInt8Array,
    array_type,
    record,
)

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
MIDDLE = -1

# A frame's row of `lists` starts with its nodes, of which there are up to nine for each of the outer frame's batch.
# Then comes its own batch.
BATCH_START = 9 * BATCH
# Then each place of the list that waits for a result, shifted up, with the index of its node in the batch below that.
WAITING_START = BATCH_START + BATCH
PLACE_SHIFT = 8
LIST_SIZE = WAITING_START + 9 * BATCH

# `scratch` starts with the quads or leaves that are to be found. Then come the nodes found for them.
FOUND_START = 4 * 9 * BATCH
# Then a small hash table of the batch.
SEEN_START = FOUND_START + 9 * BATCH
SEEN_SLOTS = 256
# Then room in which to step leaves of bytes.
BYTE_ROOM_START = SEEN_START + SEEN_SLOTS
SCRATCH_SIZE = BYTE_ROOM_START + 128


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
    # The exponent of the step, or MIDDLE.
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
