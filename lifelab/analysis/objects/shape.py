"""A small group of cells as one Python integer, stepped with a few dozen integer operations.

A generation costs microseconds and needs no compiled code, which suits the thousands of little
experiments that telling objects apart takes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.clusters import FEW_CELLS
from lifelab.core import Bytes, Ints
from lifelab.engines.kernels.gates import COUNTING_KIND, LIFE_KIND, network_for

_MIN_STRIDE_BITS = 32
# A shape's bitmap is at most this many bits; beyond it the engines are the better tool.
MAX_AREA = 1 << 19


def _stride(width: int) -> int:
    """Bits per row: room for a cell more on each side, and the same for all shapes of one width."""
    return max(_MIN_STRIDE_BITS, 1 << (width + 1).bit_length())


class Shape(NamedTuple):
    """Cells moved to the corner of their bounding box, so equal arrangements are equal values."""

    bits: int
    width: int
    height: int

    @classmethod
    def from_array(cls, cells: Bytes) -> Shape:
        height, width = cells.shape
        rows = np.zeros((height, _stride(width)), np.uint8)
        rows[:, :width] = cells
        return cls(packed(rows), width, height)


EMPTY = Shape(0, 0, 0)


def packed(rows: np.ndarray) -> int:
    """An array of 0 and 1 as one integer, whose lowest bit is the first cell."""
    return int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little")


def unpacked(bits: int, stride: int, height: int) -> Bytes:
    data = np.frombuffer(bits.to_bytes(stride * height // 8, "little"), np.uint8)
    return np.unpackbits(data, bitorder="little").reshape(height, stride)


def cells_of_shapes(shapes: Sequence[Shape]) -> tuple[Ints, Ints]:
    """The cells of each in turn, in reading order, and the index of each cell's shape."""
    strides = np.array([_stride(shape.width) for shape in shapes])
    sizes = strides * [shape.height for shape in shapes]
    data = b"".join(
        shape.bits.to_bytes(size // 8, "little") for shape, size in zip(shapes, sizes.tolist(), strict=True)
    )
    alive = np.flatnonzero(np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").view(np.bool_))
    index = np.repeat(np.arange(len(shapes)), [shape.bits.bit_count() for shape in shapes])
    y, x = np.divmod(alive - (np.cumsum(sizes) - sizes)[index], strides[index])
    return np.stack([x, y], axis=1), index


def array_of(cells: Ints) -> Bytes:
    """The cells' bounding box as an array indexed [y, x]."""
    x = cells[:, 0] - cells[:, 0].min()
    y = cells[:, 1] - cells[:, 1].min()
    array = np.zeros((y.max() + 1, x.max() + 1), np.uint8)
    array[y, x] = 1
    return array


def fits(width: int, height: int) -> bool:
    """Whether a box of that size is small enough for a shape."""
    return _stride(width) * height <= MAX_AREA


def shape_of(cells: Ints) -> Shape | None:
    """The shape of those cells, or None if they are too spread out."""
    if len(cells) <= FEW_CELLS:
        return _shape_of_few(*cells.T.tolist())
    width, height = (cells.max(axis=0) - cells.min(axis=0) + 1).tolist()
    return Shape.from_array(array_of(cells)) if fits(width, height) else None


def _shape_of_few(xs: list[int], ys: list[int]) -> Shape | None:
    left, top = min(xs), min(ys)
    width, height = max(xs) - left + 1, max(ys) - top + 1
    if not fits(width, height):
        return None
    stride = _stride(width)
    bits = 0
    for x, y in zip(xs, ys, strict=True):
        bits |= 1 << ((y - top) * stride + x - left)
    return Shape(bits, width, height)


def step(shape: Shape, table: bytes) -> tuple[Shape, int, int]:
    """The next generation, and how far its corner lies from this one's."""
    stride = _stride(shape.width)
    # It is moved a cell down and to the right, to leave room for births above it and to its left.
    bits = stepper_for(table)(shape.bits << (stride + 1), stride)
    if not bits:
        return EMPTY, 0, 0
    # `n & -n` is the lowest bit of n that is set.
    top = ((bits & -bits).bit_length() - 1) // stride
    bits >>= top * stride
    height = (bits.bit_length() - 1) // stride + 1
    # The rows are folded in half until one is left, which has a bit for each column that is in use.
    rows = height
    columns = bits
    while rows > 1:
        rows = (rows + 1) // 2
        columns = (columns >> (rows * stride)) | (columns & ((1 << (rows * stride)) - 1))
    left = (columns & -columns).bit_length() - 1
    width = columns.bit_length() - left
    if _stride(width) != stride:
        return Shape.from_array(unpacked(bits, stride, height)[:, left : left + width]), left - 1, top - 1
    return Shape(bits >> left, width, height), left - 1, top - 1


def _neighbour_sums(cells: int, stride: int) -> tuple[int, int, int, int]:
    """Bits worth 1, 2, 2 and 4 that add up to each cell's number of live neighbours."""
    west = cells << 1
    east = cells >> 1
    # The low and high bits of two sums along a row: of the cells on either side, and of those with the cell itself.
    sides_low = west ^ east
    sides_high = west & east
    row_low = sides_low ^ cells
    row_high = sides_high | (sides_low & cells)
    # Three low bits add up to a 1 and a 2, and three high bits to a 2 and a 4. A function for that would be slower.
    above = row_low << stride
    below = row_low >> stride
    either = above ^ below
    one = either ^ sides_low
    two = (above & below) | (either & sides_low)
    above = row_high << stride
    below = row_high >> stride
    either = above ^ below
    return one, two, either ^ sides_high, (above & below) | (either & sides_high)


def _life(cells: int, stride: int) -> int:
    """A cell lives if the sum has just one 2 and no 4, and it has the 1 as well or is alive already."""
    one, two, other_two, four = _neighbour_sums(cells, stride)
    alive = (one | cells) & (two ^ other_two)
    return alive ^ (alive & four)


@lru_cache(maxsize=64)
def stepper_for(table: bytes) -> Callable[[int, int], int]:
    """The function that steps the bits of a bitmap, given the bits in a row of it."""
    kind, _, output, *operands = network_for(table).tolist()
    gates = list(zip(operands[0::3], operands[1::3], operands[2::3], strict=True))

    def interpret(cells: int, stride: int) -> int:
        if kind == COUNTING_KIND:
            one, two, other_two, four = _neighbour_sums(cells, stride)
            carry = two & other_two
            # The bits of the count, from the highest, and then the cell. The other inputs are not used.
            inputs = [four & carry, four ^ carry, two ^ other_two, one, cells, 0, 0, 0, 0]
        else:
            lines = (cells << stride, cells, cells >> stride)
            inputs = [shifted for line in lines for shifted in (line << 1, line, line >> 1)]
        # The first two slots are false and true for every cell. Each gate adds a slot that chooses between two others.
        slots = [0, -1, *inputs]
        for test, if_clear, if_set in gates:
            slots.append(slots[if_clear] ^ ((slots[if_clear] ^ slots[if_set]) & slots[test]))
        result: int = slots[output]
        return result

    return _life if kind == LIFE_KIND else interpret
