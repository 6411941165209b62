"""HashLife's commonest work: eight generations of Life on 32x32 squares, eight squares at a time.

Each square has one lane of every vector, and a vector holds the same row of all eight. So no row moves between lanes,
and the rows that a generation spoils are left out of the next. That takes about half the time of eight single squares.
"""

from __future__ import annotations

from typing import Any

from numba import types
from numba.core import cgutils

from lifelab.engines.kernels.intrinsics import I32, I64, load_as, operation, store_at
from lifelab.engines.kernels.vectors.rows import ROWS, Rows, RowSums, Sum, life, row_sums

# A vector has this many lanes.
GROUP_SIZE = 8
# The middle half of a 32x32 square is known this far ahead.
GROUP_GENERATIONS = 8
# The row at each of a leaf's sixteen entries.
_ROW_AT = [4 * (entry % 4) + entry // 4 for entry in range(16)]
# The halves of a 32-bit word.
_LOW_HALF = 0xFFFF
_HIGH_HALF = ~_LOW_HALF


def _load(builder: Any, records: Any, index: Any) -> Rows:
    return Rows(builder, load_as(builder, builder.gep(records, [builder.mul(index, I64(8))]), ROWS))


def _store(builder: Any, records: Any, index: Any, rows: Rows) -> None:
    store_at(builder, builder.gep(records, [builder.mul(index, I64(8))]), rows.value)


def _transposed(vectors: list[Rows]) -> list[Rows]:
    """Each of three rounds exchanges one bit of the vector's number with that of the lane's."""
    for bit in (1, 2, 4):
        vectors = [
            vectors[index & ~bit].lanes(
                [(lane & ~bit | index & bit) + 8 * bool(lane & bit) for lane in range(8)], vectors[index | bit]
            )
            for index in range(8)
        ]
    return vectors


def _gather(builder: Any, pool: Any, nodes: Any, rows: Any) -> None:
    """Write out the 32 rows of eight nodes, whose children are leaves."""

    def word(address: Any, index: Any) -> Any:
        return builder.zext(builder.load(builder.gep(address, [index])), I64)

    def leaves(quadrant: int) -> list[Rows]:
        fields = (builder.add(builder.mul(word(nodes, I64(lane)), I64(8)), I64(quadrant)) for lane in range(8))
        return _transposed([_load(builder, pool, word(pool, field)) for field in fields])

    for half in range(2):
        for index, (west, east) in enumerate(zip(leaves(2 * half), leaves(2 * half + 1), strict=True)):
            _store(builder, rows, I64(16 * half + _ROW_AT[2 * index]), (west & _LOW_HALF) | (east << 16))
            _store(builder, rows, I64(16 * half + _ROW_AT[2 * index + 1]), (west >> 16) | (east & _HIGH_HALF))


def _step(builder: Any, rows: Any, pairs: Any) -> None:
    """Make that many pairs of rows of the next generation. Each row is stored one place higher than it was."""

    # The sums of the last two rows are carried from one pair to the next, in what LLVM makes registers.
    carried = [cgutils.alloca_once(builder, ROWS) for _ in range(7)]

    def carry(above: Sum, own: RowSums) -> None:
        for slot, value in zip(carried, (*above, own.cells, *own.beside, *own.whole), strict=True):
            builder.store(value.value, slot)

    carry(row_sums(_load(builder, rows, I64(0))).whole, row_sums(_load(builder, rows, I64(1))))
    with cgutils.for_range(builder, pairs) as pair:
        loaded = [Rows(builder, builder.load(slot)) for slot in carried]
        above_low, above_high, cells, beside_low, beside_high, whole_low, whole_high = loaded
        above = (above_low, above_high)
        own = RowSums(cells, (beside_low, beside_high), (whole_low, whole_high))
        for second in range(2):
            place = builder.add(builder.mul(pair.index, I64(2)), I64(second))
            below = row_sums(_load(builder, rows, builder.add(place, I64(2))))
            _store(builder, rows, place, life(own, above, below.whole))
            above, own = own.whole, below
        carry(above, own)


@operation(types.void)
def step_leaf_group(builder: Any, pool: Any, nodes: Any, results: Any) -> None:
    """Step eight nodes whose children are leaves, and store their middles as eight leaves."""
    rows = cgutils.alloca_once(builder, I32, size=32 * GROUP_SIZE)
    rows.align = 64
    _gather(builder, pool, nodes, rows)
    with cgutils.for_range(builder, I64(GROUP_GENERATIONS)) as generation:
        _step(builder, rows, builder.sub(I64(15), generation.index))
    middle = [_load(builder, rows, I64(row)) for row in _ROW_AT]
    # A word of a leaf has the middle 16 cells of two rows.
    pairs = zip(middle[::2], middle[1::2], strict=True)
    words = [((low >> 8) & _LOW_HALF) | ((high << 8) & _HIGH_HALF) for low, high in pairs]
    for lane, leaf in enumerate(_transposed(words)):
        _store(builder, results, I64(lane), leaf)
