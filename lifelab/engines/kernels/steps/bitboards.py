"""Squares of cells that kernels treat as values, and that live in vector registers.

A small board is 32 rows of 32 bits, and a large one 64 rows of 64. Boards of one size combine with `&`, `|`, `^` and
`~`. All beyond the edge is dead. The code is LLVM's portable vector code, which becomes AVX2, AVX-512 or NEON.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from lifelab.engines.kernels.intrinsics import I8, I32, I64, load_as, operation, store_at
from lifelab.engines.kernels.steps.layout import SIDE
from lifelab.engines.kernels.vectors.rows import Rows, RowSums, Sum, add, life, shuffle

LARGE_SIDE = 2 * SIDE
# A small board is the middle of a large one, this many cells in from each edge.
MARGIN_CELLS = SIDE // 2
# The side of the corner that `corner_bits` gives.
CORNER_SIDE = 8
# Odd, and with its bits well mixed.
_HASH_FACTOR = 0x9E3779B97F4A7C15

# A value of `_BitBoardType`.
BitBoard = Any


class _BitBoardType(types.Type):  # type: ignore[misc]
    def __init__(self, side: int) -> None:
        self.side = side
        super().__init__(f"BitBoard{side}")


@register_model(_BitBoardType)
class _BitBoardModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _BitBoardType) -> None:
        super().__init__(manager, kind, _vector_type(kind.side))


_SMALL = _BitBoardType(SIDE)
_LARGE = _BitBoardType(LARGE_SIDE)


def _vector_type(side: int) -> Any:
    return ir.VectorType(ir.IntType(side), side)


def _like_first(board: Any, *_others: Any) -> Any:
    return board


def _add_operator(function: Callable[..., Any], instruction: str) -> None:
    def type_of(one: Any, other: Any) -> Any:
        return one if isinstance(one, _BitBoardType) and one == other else None

    def emit(_context: Any, builder: Any, _signature: Any, boards: Any) -> Any:
        return getattr(builder, instruction)(*boards)

    type_callable(function)(lambda _context: type_of)
    lower_builtin(function, _BitBoardType, _BitBoardType)(emit)


_add_operator(operator.and_, "and_")
_add_operator(operator.iand, "and_")
_add_operator(operator.or_, "or_")
_add_operator(operator.ior, "or_")
_add_operator(operator.xor, "xor")


@type_callable(operator.invert)  # type: ignore[untyped-decorator]
def _type_of_inverse(_context: Any) -> Any:
    return lambda board: board if isinstance(board, _BitBoardType) else None


@lower_builtin(operator.invert, _BitBoardType)  # type: ignore[untyped-decorator]
def _emit_inverse(_context: Any, builder: Any, _signature: Any, boards: Any) -> Any:
    return builder.xor(boards[0], _filled(boards[0].type, -1))


def _filled(kind: Any, row: int) -> Any:
    return kind([row] * kind.count)


def _repeated(builder: Any, kind: Any, row: Any) -> Any:
    """A vector with an int64, cut to the width of a row, in every lane."""
    first = builder.insert_element(kind(None), builder.trunc(row, kind.element), I32(0))
    return shuffle(builder, first, first, [0] * kind.count)


def _vector_call(builder: Any, name: str, result: Any, vector: Any) -> Any:
    """Call one of LLVM's own functions of a vector."""
    full_name = f"llvm.{name}.v{vector.type.count}i{vector.type.element.width}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, [vector.type]), full_name)
    return builder.call(function, [vector])


def _reduced(builder: Any, name: str, vector: Any) -> Any:
    return builder.zext(_vector_call(builder, f"vector.reduce.{name}", vector.type.element, vector), I64)


def _above_and_below(rows: Rows) -> tuple[Rows, Rows]:
    side = rows.value.type.count
    dead = Rows(rows.builder, rows.value.type(None))
    return rows.lanes([side, *range(side - 1)], dead), rows.lanes([*range(1, side), side], dead)


def _west_and_east(rows: Rows) -> tuple[Rows, Rows]:
    builder = rows.builder
    one = _filled(rows.value.type, 1)
    return Rows(builder, builder.shl(rows.value, one)), Rows(builder, builder.lshr(rows.value, one))


def _moved_right(builder: Any, board: Any, dx: Any) -> Any:
    def distance(cells: Any) -> Any:
        not_negative = builder.select(builder.icmp_signed("<", cells, I64(0)), I64(0), cells)
        return _repeated(builder, board.type, not_negative)

    return builder.lshr(builder.shl(board, distance(dx)), distance(builder.neg(dx)))


@operation(_SMALL)
def load_board(builder: Any, rows: Any) -> Any:
    return load_as(builder, rows, _vector_type(SIDE))


@operation(types.void)
def store_board(builder: Any, rows: Any, board: Any) -> None:
    store_at(builder, rows, board)


def _column_sums(cells: Rows) -> tuple[RowSums, Sum, Sum]:
    """The sums of each cell's column of three, and of those on either side. Moving rows is slow, so it is done once."""
    above, below = _above_and_below(cells)
    odd, both = above ^ below, above & below
    own = RowSums(cells, (odd, both), (odd ^ cells, both | (odd & cells)))
    (west_low, east_low), (west_high, east_high) = map(_west_and_east, own.whole)
    return own, (west_low, west_high), (east_low, east_high)


@operation(_like_first)
def stepped(builder: Any, board: Any) -> Any:
    """The next generation in Life."""
    return life(*_column_sums(Rows(builder, board))).value


@operation(_like_first)
def crowded(builder: Any, board: Any) -> Any:
    """The cells that have four or more live neighbours."""
    own, west, east = _column_sums(Rows(builder, board))
    _, two = add(own.beside[0], west[0], east[0])
    other_two, four = add(own.beside[1], west[1], east[1])
    return (four | (two & other_two)).value


@operation(_like_first)
def grown(builder: Any, board: Any) -> Any:
    """The cells and their neighbours."""
    cells = Rows(builder, board)
    above, below = _above_and_below(cells)
    columns = above | cells | below
    west, east = _west_and_east(columns)
    return (west | columns | east).value


@operation(_like_first)
def on_rim(builder: Any, board: Any) -> Any:
    """Those of the cells that are in the outermost ring."""
    side = board.type.count
    ends = -(1 << (side - 1)) | 1
    return builder.and_(board, board.type([-1, *[ends] * (side - 2), -1]))


@operation(types.boolean)
def is_empty(builder: Any, board: Any) -> Any:
    return builder.icmp_unsigned("==", _reduced(builder, "or", board), I64(0))


@operation(types.int64)
def population(builder: Any, board: Any) -> Any:
    return _reduced(builder, "add", _vector_call(builder, "ctpop", board.type, board))


@operation(types.int64)
def occupied_columns(builder: Any, board: Any) -> Any:
    """A bit for each column that has a live cell."""
    return _reduced(builder, "or", board)


@operation(types.int64)
def occupied_rows(builder: Any, board: Any) -> Any:
    flags = builder.icmp_unsigned("!=", board, board.type(None))
    return builder.zext(builder.bitcast(flags, board.type.element), I64)


@operation(types.int64)
def row_of(builder: Any, board: Any, y: Any) -> Any:
    return builder.zext(builder.extract_element(board, y), I64)


@operation(types.int64)
def highest_bit(builder: Any, value: Any) -> Any:
    """The position of the highest set bit of a value that is not 0."""
    return builder.sub(I64(63), builder.ctlz(value, cgutils.true_bit))


@operation(_like_first)
def with_cell(builder: Any, board: Any, x: Any, y: Any) -> Any:
    """The board with one more live cell; unchanged if that is beyond the edge."""
    kind = board.type
    is_inside = builder.icmp_unsigned("<", x, I64(kind.count))
    bit = builder.select(is_inside, builder.shl(I64(1), x), I64(0))
    is_row = builder.icmp_signed("==", kind(list(range(kind.count))), _repeated(builder, kind, y))
    return builder.or_(board, builder.select(is_row, _repeated(builder, kind, bit), kind(None)))


@operation(_like_first)
def cleared(_builder: Any, board: Any) -> Any:
    """An empty board of the same size."""
    return board.type(None)


@operation(_SMALL)
def shifted_right(builder: Any, board: Any, dx: Any) -> Any:
    """A small board, moved by less than its side. A negative `dx` moves it left."""
    return _moved_right(builder, board, dx)


@operation(_SMALL)
def shifted(builder: Any, board: Any, dx: Any, dy: Any) -> Any:
    """A small board, moved by less than its side in each direction. It goes through memory, between dead rows."""
    rows = cgutils.alloca_once(builder, I32, size=3 * SIDE)
    for index, square in enumerate((board.type(None), board, board.type(None))):
        store_at(builder, builder.gep(rows, [I64(SIDE * index)]), square)
    moved_down = load_as(builder, builder.gep(rows, [builder.sub(I64(SIDE), dy)]), board.type)
    return _moved_right(builder, moved_down, dx)


@operation(_LARGE)
def widened(builder: Any, board: Any) -> Any:
    """A large board with a small one in its middle."""
    dead_rows = [SIDE] * MARGIN_CELLS
    tall = shuffle(builder, board, board.type(None), [*dead_rows, *range(SIDE), *dead_rows])
    kind = _vector_type(LARGE_SIDE)
    return builder.shl(builder.zext(tall, kind), _filled(kind, MARGIN_CELLS))


@operation(_SMALL)
def narrowed(builder: Any, board: Any) -> Any:
    """The middle of a large board."""
    rows = shuffle(builder, board, board, range(MARGIN_CELLS, MARGIN_CELLS + SIDE))
    return builder.trunc(builder.lshr(rows, _filled(rows.type, MARGIN_CELLS)), _vector_type(SIDE))


@operation(types.int64)
def corner_bits(builder: Any, board: Any) -> Any:
    """The 8 × 8 cells at the top left of a small board, a byte to a row."""
    rows = shuffle(builder, board, board, range(CORNER_SIDE))
    return builder.bitcast(builder.trunc(rows, ir.VectorType(I8, CORNER_SIDE)), I64)


@operation(types.int64)
def hash_of(builder: Any, board: Any) -> Any:
    """A number that is not negative, for a small board as it lies."""
    kind = ir.VectorType(I64, SIDE // 2)
    factors = kind([pow(_HASH_FACTOR, index + 1, 1 << 64) for index in range(kind.count)])
    words = builder.mul(builder.bitcast(board, kind), factors)
    mixed = builder.mul(builder.xor(words, builder.lshr(words, _filled(kind, 32))), factors)
    return builder.lshr(_reduced(builder, "add", mixed), I64(1))
