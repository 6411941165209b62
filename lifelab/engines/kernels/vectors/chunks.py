"""Operations on a chunk: 64 cells of a row that are a byte each, or their 64 counts. A mask has a bit for each."""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types

from lifelab.engines.kernels.intrinsics import I1, I8, I32, I64, load_as, operation, store_at
from lifelab.engines.kernels.vectors.rows import shuffle

CHUNK = 64
# `sum_along` takes this many cells.
HALF_CHUNK = CHUNK // 2
# Processors shift bytes cheaply only within groups of this many.
_GROUP = 16

_BYTES = ir.VectorType(I8, CHUNK)
_SUMS = ir.VectorType(I32, CHUNK)
_FLAGS = ir.VectorType(I1, CHUNK)


def _spread(builder: Any, value: Any, kind: Any) -> Any:
    """A vector that has the value in every lane."""
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, kind.count)(None))


def _bits(builder: Any, flags: Any) -> Any:
    return builder.bitcast(flags, I64)


def _are_alive(builder: Any, address: Any, kind: Any) -> Any:
    cells = load_as(builder, address, ir.VectorType(I8, kind.count))
    return builder.zext(builder.icmp_unsigned("==", cells, cells.type([1] * kind.count)), kind)


@operation(types.void)
def copy_chunk(builder: Any, target: Any, source: Any) -> None:
    store_at(builder, target, load_as(builder, source, _BYTES))


@operation(types.int64)
def changed_cells(builder: Any, after: Any, before: Any, counts_occupied: Any) -> Any:
    """A bit for each cell that differs; and, if that flag is 1, for each that is not empty afterwards.

    The flag is no `if` in the caller, since LLVM would then move the bits one by one unless it has AVX-512.
    """
    cells = load_as(builder, after, _BYTES)
    differences = builder.xor(cells, load_as(builder, before, _BYTES))
    occupied = builder.and_(cells, _spread(builder, builder.neg(counts_occupied), _BYTES))
    return _bits(builder, builder.icmp_unsigned("!=", builder.or_(differences, occupied), _BYTES(None)))


def _sum_of_nine(builder: Any, corner: Any, stride: Any, term: Callable[[Any], Any]) -> Any:
    total = _BYTES(None)
    for dy in range(3):
        for dx in range(3):
            total = builder.add(total, term(builder.gep(corner, [builder.add(builder.mul(stride, I64(dy)), I64(dx))])))
    return total


@operation(types.void)
def count_nine(builder: Any, counts: Any, corner: Any, stride: Any) -> None:
    """The live cells of the 3×3 squares that start at each of a chunk's cells."""
    store_at(builder, counts, _sum_of_nine(builder, corner, stride, partial(_are_alive, builder, kind=_BYTES)))


@operation(types.void)
def count_nine_of_any_state(builder: Any, counts: Any, corner: Any, stride: Any) -> None:
    def are_occupied(address: Any) -> Any:
        return builder.zext(builder.icmp_unsigned("!=", load_as(builder, address, _BYTES), _BYTES(None)), _BYTES)

    store_at(builder, counts, _sum_of_nine(builder, corner, stride, are_occupied))


@operation(types.void)
def copy_or_clear(builder: Any, target: Any, source: Any, kept: Any) -> None:
    """Copy the `kept` cells, and clear the others."""
    flags = builder.bitcast(kept, _FLAGS)
    store_at(builder, target, builder.select(flags, load_as(builder, source, _BYTES), _BYTES(None)))


@operation(types.int64)
def in_run(builder: Any, counts: Any, first: Any, more: Any) -> Any:
    """A bit for each of a chunk's counts, of whatever size they are, that is from `first` to `first + more`."""
    kind = ir.VectorType(counts.type.pointee, CHUNK)
    above = builder.sub(load_as(builder, counts, kind), _spread(builder, first, kind))
    return _bits(builder, builder.icmp_unsigned("<=", above, _spread(builder, more, kind)))


@operation(types.void)
def age(builder: Any, target: Any, source: Any, born: Any, survives: Any, last: Any) -> None:
    """A chunk's next states, given bits for where the counts allow a birth and a survival."""
    cells = load_as(builder, source, _BYTES)
    ones = _BYTES([1] * CHUNK)
    is_empty, is_alive, is_last = (
        builder.icmp_unsigned("==", cells, each) for each in (_BYTES(None), ones, _spread(builder, last, _BYTES))
    )
    lives = builder.or_(builder.and_(_bits(builder, is_empty), born), builder.and_(_bits(builder, is_alive), survives))
    older = builder.select(builder.or_(is_empty, is_last), _BYTES(None), builder.add(cells, ones))
    store_at(builder, target, builder.select(builder.bitcast(lives, _FLAGS), ones, older))


@operation(types.int64)
def sum_along(builder: Any, sums: Any, cells: Any, before: Any) -> Any:
    """Write the running total of half a chunk's live cells, from `before`; and give its end. Byte totals wrap round."""
    kind = ir.VectorType(I8, HALF_CHUNK)
    total = _are_alive(builder, cells, kind)
    lanes = range(HALF_CHUNK)
    zero_lane = HALF_CHUNK
    steps = [[lane - lag if lane % _GROUP >= lag else zero_lane for lane in lanes] for lag in (1, 2, 4, 8)]
    # The second group then takes in the total of the first.
    steps.append([zero_lane] * _GROUP + [_GROUP - 1] * _GROUP)
    for order in steps:
        total = builder.add(total, shuffle(builder, total, kind(None), order))
    stored = ir.VectorType(sums.type.pointee, HALF_CHUNK)
    store_at(builder, sums, builder.add(builder.zext(total, stored), _spread(builder, before, stored)))
    return builder.add(before, builder.zext(builder.extract_element(total, I32(HALF_CHUNK - 1)), I64))


@operation(types.void)
def slide_down(builder: Any, counts: Any, entering: Any, leaving: Any, width: Any) -> None:
    """Move the counts of a chunk's squares down a row, given the running totals just left of those two rows."""

    def cells_in_row(totals: Any) -> Any:
        return builder.sub(load_as(builder, builder.gep(totals, [width]), _BYTES), load_as(builder, totals, _BYTES))

    kind = ir.VectorType(counts.type.pointee, CHUNK)
    change = builder.sext(builder.sub(cells_in_row(entering), cells_in_row(leaving)), kind)
    store_at(builder, counts, builder.add(load_as(builder, counts, kind), change))


@operation(types.void)
def add_chunks(builder: Any, target: Any, first: Any, second: Any) -> None:
    store_at(builder, target, builder.add(load_as(builder, first, _SUMS), load_as(builder, second, _SUMS)))


@operation(types.void)
def add_difference(builder: Any, counts: Any, so_far: Any, plus: Any, minus: Any) -> None:
    difference = builder.sub(load_as(builder, plus, _SUMS), load_as(builder, minus, _SUMS))
    store_at(builder, counts, builder.add(load_as(builder, so_far, _SUMS), difference))


@operation(types.void)
def add_weighted_difference(builder: Any, counts: Any, plus: Any, minus: Any, weight: Any) -> None:
    difference = builder.sub(load_as(builder, plus, _SUMS), load_as(builder, minus, _SUMS))
    weighted = builder.mul(difference, _spread(builder, weight, _SUMS))
    store_at(builder, counts, builder.add(load_as(builder, counts, _SUMS), weighted))


@operation(types.int64)
def highest_bit(builder: Any, value: Any) -> Any:
    return builder.sub(I64(63), builder.ctlz(value, I1(1)))


@operation(types.void)
def keep_outside(builder: Any, target: Any, source: Any, wanted: Any) -> None:
    """Copy the cells that are not `wanted`."""
    flags = builder.bitcast(wanted, _FLAGS)
    store_at(builder, target, builder.select(flags, load_as(builder, target, _BYTES), load_as(builder, source, _BYTES)))


@operation(types.int64)
def plane_bits(builder: Any, address: Any, mask: Any) -> Any:
    """A bit for each cell whose state has any bit of the mask."""
    cells = builder.and_(load_as(builder, address, _BYTES), _spread(builder, mask, _BYTES))
    return _bits(builder, builder.icmp_unsigned("!=", cells, _BYTES(None)))
