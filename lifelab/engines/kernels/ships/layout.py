"""The arrays and records of the ship search."""

from typing import Annotated, NamedTuple

import numpy as np

from lifelab.core import AnyArray
from lifelab.engines.kernels.support.arguments import (
    Int32Array,
    Int64Array,
    Record,
    UInt8Array,
    UInt64Array,
    array_type,
    record,
)

UInt16Array = Annotated[AnyArray, array_type(np.uint16)]
UInt16Array2D = Annotated[AnyArray, array_type(np.uint16, 2)]

# Why `extend_nodes` has returned.
DONE = 0
FOUND = 1
PAUSED = 2

# In `Tables.cell_rules`, in place of 0 or 1: a neighbourhood that the ship must not have.
FORBIDDEN = 2

# A set of rows has a bit for each. It is a whole number of vectors of this many words.
WORDS_PER_VECTOR = 4
# The cells of a row are taken two at a time: cell 0 alone, cells 1 and 2, and so on. The first groups bind the lowest
# eight cells of the row below, which are its place in a vector. The others bind cells 6 to 11, which are its word.
LOW_GROUPS = 4
HIGH_GROUPS = 3
# A key has six bits for each group: two each of a result, of the row above, and of the middle row.
KEY_BITS_PER_GROUP = 6
# A group is looked up by those, and by the cells before it of the row above and of the middle row.
GROUP_INDEX_BITS = 10
# In `Layout.chain_starts`: the lookahead goes on from that of an earlier row of the child.
CONTINUED = -1


class Tables(NamedTuple):
    """What a search looks up. The result of three rows, one above the other, is what the middle one becomes."""

    width: int
    set_words: int
    # For each cell, the last of which lies just outside the rows: what it becomes under each neighbourhood.
    cell_rules: UInt8Array
    # Each row with its bits spread out to their places in a key: as the row above, and as a result.
    row_keys: Int64Array
    result_keys: Int64Array
    # For each group and index, the third rows that the group allows: a vector for a low one, a word for a high one.
    low_groups: UInt64Array
    high_groups: UInt64Array
    # All rows, in the order in which they are tried, and the place of each in that order.
    order: UInt16Array
    ranks: UInt16Array
    # The set of all rows.
    all_rows: UInt64Array


@record
class Effort(Record):
    # The search pauses once it has made about this many more look-ups. That affects no result.
    lookups_left: int


class ResultCache(NamedTuple):
    """For two rows, the set of their results over all third rows. Each thread has its own."""

    # It has 2 to this power of places.
    place_bits: int
    # For each place, one more than the pair of rows whose set is there.
    pairs: Int32Array
    sets: UInt64Array
    # Scratch space for eight sets.
    partial_sets: UInt64Array
    effort: Effort


class Layout(NamedTuple):
    """How the phases of a ship are interleaved. Rows are known by their places in `Trial.rows`."""

    period: int
    # The greatest common divisor of the period and the cells moved.
    ties: int
    # For each row, the same one a generation later, and a generation earlier.
    later: Int64Array
    earlier: Int64Array
    # For each row of the child, the row at which its lookahead begins, or `CONTINUED`.
    chain_starts: Int64Array


class Outlooks(NamedTuple):
    """A row's outlook is the pairs of rows that may yet come below it: a list of first rows, each with a set.

    The arrays have room for a list of all rows for each of these: the outlook that each row of the child leads to, the
    one that it starts from, and one spare.
    """

    lengths: Int64Array
    first_rows: UInt16Array
    second_rows: UInt64Array
    # The key of the row and each first row.
    keys: Int64Array
    # One set for each outlook: all that the row may become.
    results: UInt64Array
    # Scratch space: a vector, and a list of all rows.
    vector: UInt64Array
    listed_rows: UInt16Array


class Nodes(NamedTuple):
    """A tree of partial ships. A node's number is greater than its parent's."""

    rows: UInt16Array2D
    parents: Int32Array
    # The length of the partial ship, in rows of one phase.
    depths: Int32Array
    # The `_differences` of the node and all its ancestors.
    differences: Int32Array


class Seen(NamedTuple):
    """A hash table of nodes, as chains that end in 0. So node 0 is never in it."""

    # A power of two.
    chain_count: int
    # The first node of each chain, and for each node the next.
    heads: Int32Array
    links: Int32Array


class Trial(NamedTuple):
    """The rows that are being tried after one node."""

    # Those of the node's parent, of the node, and of the child that is being made.
    rows: UInt16Array
    # For each row of the child, its number of choices, and their ranks in a list with room for all rows.
    choice_counts: Int64Array
    choice_ranks: UInt16Array
    # For each row of the child, the rank that is being tried, and the outlook that its lookahead starts from.
    ranks: Int64Array
    outlooks: Int64Array
    # For each node and each row of its child, how many choices to pass over. All are 0 until a node is interrupted.
    cursors: UInt16Array2D


@record
class Queue(Record):
    """The nodes from `head` to `end` are still to be extended. Those from `level_end` on are a level deeper."""

    head: int
    level_end: int
    end: int
    # The search stops at any of these limits.
    max_end: int
    max_length: int
    levels_left: int
    rows_left: int


class Search(NamedTuple):
    """What helpers get, with a flat pointer in place of each array."""

    tables: Tables
    cache: ResultCache
    layout: Layout
    outlooks: Outlooks
    trial: Trial
