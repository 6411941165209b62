"""Rows of cells in a vector register, and Life's arithmetic on them, written as LLVM code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import ir

from lifelab.engines.kernels.intrinsics import I8, I32, I64

ROWS = ir.VectorType(I32, 8)


@dataclass(frozen=True)
class Rows:
    """Eight rows of cells, with operators that write the code to compute new ones."""

    builder: Any
    value: Any

    def _apply(self, instruction: Callable[[Any, Any], Any], other: Rows | int) -> Rows:
        operand = other.value if isinstance(other, Rows) else ROWS([other] * 8)
        return Rows(self.builder, instruction(self.value, operand))

    def __and__(self, other: Rows | int) -> Rows:
        return self._apply(self.builder.and_, other)

    def __or__(self, other: Rows) -> Rows:
        return self._apply(self.builder.or_, other)

    def __xor__(self, other: Rows | int) -> Rows:
        return self._apply(self.builder.xor, other)

    def __invert__(self) -> Rows:
        return self ^ -1

    def __lshift__(self, count: int) -> Rows:
        return self._apply(self.builder.shl, count)

    def __rshift__(self, count: int) -> Rows:
        return self._apply(self.builder.lshr, count)

    def lanes(self, order: Sequence[int], other: Rows | None = None) -> Rows:
        """Lanes 0 to 7 are this vector's, 8 to 15 the other's."""
        return Rows(self.builder, shuffle(self.builder, self.value, (other or self).value, order))

    def nonzero(self) -> Any:
        """An int64 with a bit for each lane that holds a live cell."""
        flags = self.builder.icmp_unsigned("!=", self.value, ROWS(None))
        return self.builder.zext(self.builder.bitcast(flags, I8), I64)


def shuffle(builder: Any, first: Any, second: Any, order: Sequence[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(order))(list(order)))


# The low and high bit of a count, for each cell.
Sum = tuple[Rows, Rows]


class RowSums(NamedTuple):
    """Cells, the sum of each one's two neighbours in its row, and that sum with the cell itself."""

    cells: Rows
    beside: Sum
    whole: Sum


def add(a: Rows, b: Rows, c: Rows) -> Sum:
    """The sum of three bits, for each cell."""
    odd = a ^ b
    return odd ^ c, (a & b) | (odd & c)


def row_sums(cells: Rows) -> RowSums:
    west, east = cells << 1, cells >> 1
    odd, both = west ^ east, west & east
    return RowSums(cells, (odd, both), (odd ^ cells, both | (odd & cells)))


def life(own: RowSums, early: Sum, late: Sum) -> Rows:
    """The next generation of rows, given the whole sums of the rows on either side."""
    low, high = own.beside
    one, two = add(low, early[0], late[0])
    is_odd = high ^ early[1] ^ (two ^ late[1])
    return is_odd & ((high | early[1]) ^ (two | late[1])) & (one | own.cells)
