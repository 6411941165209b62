"""Operations on whole boards and on bands of their rows, as LLVM's portable vector code."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from llvmlite import ir
from numba import cfunc, types
from numba.core import cgutils
from numba.extending import intrinsic

from lifelab.engines.kernels import gates
from lifelab.engines.kernels.catalysts.layout import (
    BAND_ROWS,
    FULL_ROW,
    HEIGHT,
    MAX_SIDE,
    PROBE_FLIP,
    PROBE_SIZE,
    PROBE_X,
    PROBE_Y,
    QUICK_PROBES,
)
from lifelab.engines.kernels.intrinsics import I1, I32, I64, load_as, operation, store_at
from lifelab.engines.kernels.vectors.rows import Rows, RowSums, add, life, shuffle


def _load(builder: Any, address: Any, count: int, first_row: int = 0) -> Rows:
    return Rows(builder, load_as(builder, builder.gep(address, [I64(first_row)]), ir.VectorType(I64, count)))


def _store(address: Any, rows: Rows, first_row: int = 0) -> None:
    store_at(rows.builder, rows.builder.gep(address, [I64(first_row)]), rows.value)


def _filled(like: Rows, word: Any) -> Rows:
    """As many rows, each of which is that word."""
    builder = like.builder
    kind = like.value.type
    if isinstance(word, int):
        return Rows(builder, kind([word] * kind.count))
    first = builder.insert_element(kind(None), word, I64(0))
    return Rows(builder, shuffle(builder, first, first, [0] * kind.count))


def _rightward(rows: Rows, cells: Any = 1) -> Rows:
    return Rows(rows.builder, rows.builder.shl(rows.value, _filled(rows, cells).value))


def _leftward(rows: Rows, cells: Any = 1) -> Rows:
    return Rows(rows.builder, rows.builder.lshr(rows.value, _filled(rows, cells).value))


def _not(rows: Rows) -> Rows:
    return rows ^ _filled(rows, -1)


def _rows_above(rows: Rows, earlier: Rows) -> Rows:
    count = rows.value.type.count
    return earlier.lanes(range(count - 1, 2 * count - 1), rows)


def _rows_below(rows: Rows, later: Rows) -> Rows:
    return rows.lanes(range(1, rows.value.type.count + 1), later)


def _occupied(rows: Rows) -> Any:
    """An integer with a bit for each row that has a cell."""
    kind = rows.value.type
    return rows.builder.bitcast(rows.builder.icmp_unsigned("!=", rows.value, kind(None)), ir.IntType(kind.count))


def _folded(rows: Rows) -> Rows:
    """One band that has the cells of all."""
    while (half := rows.value.type.count // 2) >= BAND_ROWS:
        rows = rows.lanes(range(half)) | rows.lanes(range(half, 2 * half))
    return rows


def _any(rows: Rows) -> Any:
    flags = _occupied(_folded(rows))
    return rows.builder.icmp_unsigned("!=", flags, flags.type(0))


def _sum(rows: Rows) -> Any:
    kind = rows.value.type
    name = f"llvm.vector.reduce.add.v{kind.count}i64"
    function = cgutils.get_or_insert_function(rows.builder.module, ir.FunctionType(I64, [kind]), name)
    return rows.builder.call(function, [rows.value])


def _grown(board: Rows) -> Rows:
    nothing = _filled(board, 0)
    tall = _rows_above(board, nothing) | board | _rows_below(board, nothing)
    return _leftward(tall) | tall | _rightward(tall)


def _life(above: Rows, middle: Rows, below: Rows) -> Rows:
    """The engines' arithmetic, with columns in place of rows."""
    low, high = add(above, middle, below)
    column = RowSums(middle, (above ^ below, above & below), (low, high))
    return life(column, (_rightward(low), _rightward(high)), (_leftward(low), _leftward(high)))


def _step_bands(builder: Any, old: Any, new: Any, rule: Callable[[Rows, Rows, Rows], Rows]) -> None:
    """It goes band by band, so that few vectors are in use at once. The two boards may be one."""
    bands = [_load(builder, old, BAND_ROWS, row) for row in range(0, HEIGHT, BAND_ROWS)]
    nothing = _filled(bands[0], 0)
    for index, (earlier, band, later) in enumerate(zip([nothing, *bands], bands, [*bands[1:], nothing], strict=False)):
        alive = rule(_rows_above(band, earlier), band, _rows_below(band, later))
        _store(new, alive & _filled(band, FULL_ROW), BAND_ROWS * index)


@operation(types.void)
def step_life(builder: Any, old: Any, new: Any) -> None:
    _step_bands(builder, old, new, _life)


def _inputs_of(kind: int, above: Rows, middle: Rows, below: Rows) -> list[Rows]:
    """What a network of that kind asks about."""
    if kind != gates.COUNTING_KIND:
        return [rows for line in (above, middle, below) for rows in (_rightward(line), line, _leftward(line))]
    low, high = add(above, middle, below)
    # A cell is not its own neighbour.
    one, two = add(_rightward(low), above ^ below, _leftward(low))
    other_two, four = add(_rightward(high), above & below, _leftward(high))
    carry = two & other_two
    return [four & carry, four ^ carry, two ^ other_two, one, middle]


def _through_gates(network: list[int], above: Rows, middle: Rows, below: Rows) -> Rows:
    slots = dict(enumerate([_filled(middle, 0), _filled(middle, -1)]))
    slots.update(enumerate(_inputs_of(network[gates.KIND], above, middle, below), gates.FIRST_INPUT))
    for slot, first in enumerate(range(gates.HEAD_SIZE, len(network), gates.GATE_SIZE), gates.FIRST_GATE):
        condition, if_clear, if_set = (slots[each] for each in network[first : first + gates.GATE_SIZE])
        slots[slot] = if_clear ^ ((if_clear ^ if_set) & condition)
    return slots[network[gates.OUTPUT]]


def _unless_empty(network: list[int], above: Rows, middle: Rows, below: Rows) -> Rows:
    """A rule may have a hundred gates, so a band without a live cell is spared them."""
    builder = middle.builder
    alive = cgutils.alloca_once_value(builder, _filled(middle, 0).value)
    with builder.if_then(_any(above | middle | below)):
        builder.store(_through_gates(network, above, middle, below).value, alive)
    return Rows(builder, builder.load(alive))


@cache
def compiled_step(table: bytes) -> Any:
    """A C function that steps a board by a rule other than Life's. `step_by` takes its `address`.

    It takes a moment to compile, and is then several times as fast as the rule's gates would be if interpreted.
    """
    rule = partial(_unless_empty, gates.network_for(table).tolist())
    board = types.CPointer(types.int64)

    # It is no `operation`, since its pointers have no extent to check. `step_by` checks them.
    @intrinsic  # type: ignore[untyped-decorator]
    def step_by_gates(_context: Any, old: Any, new: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, boards: Any) -> None:
            _step_bands(builder, boards[0], boards[1], rule)

        return types.void(old, new), generate

    return cfunc(types.void(board, board))(lambda old, new: step_by_gates(old, new))


@operation(types.void)
def step_by(builder: Any, address: Any, old: Any, new: Any) -> None:
    for board in old, new:
        builder.check(board, ir.VectorType(I64, HEIGHT))
    signature = ir.FunctionType(ir.VoidType(), [old.type, new.type])
    builder.call(builder.inttoptr(address, signature.as_pointer()), [old, new])


def _narrowed(rows: Rows) -> Rows:
    """The left half of each row."""
    return Rows(rows.builder, rows.builder.trunc(rows.value, ir.VectorType(I32, MAX_SIDE)))


@operation(types.boolean)
def square_comes_to(builder: Any, rows: Any, x: Any, first: Any, last: Any, cells: Any, zone: Any) -> Any:
    """Whether a square of MAX_SIDE, under Life's rule, has just those cells in the zone after `first` to `last` steps.

    The square begins at x, which may be negative. It stays in registers, and each step spoils one more ring of it.
    """
    wanted, checked = (_narrowed(_load(builder, each, MAX_SIDE)) for each in (cells, zone))
    is_inside = builder.icmp_signed(">=", x, I64(0))
    moved = _leftward(_load(builder, rows, MAX_SIDE), builder.select(is_inside, x, I64(0)))
    start = _narrowed(_rightward(moved, builder.select(is_inside, I64(0), builder.neg(x))))
    nothing = _filled(start, 0)
    state = cgutils.alloca_once_value(builder, start.value)
    has_come = cgutils.alloca_once_value(builder, I1(0))
    with cgutils.for_range(builder, last) as loop:
        square = Rows(builder, builder.load(state))
        square = _life(_rows_above(square, nothing), square, _rows_below(square, nothing))
        builder.store(square.value, state)
        faults = builder.bitcast(((square ^ wanted) & checked).value, ir.VectorType(I64, MAX_SIDE // 2))
        is_due = builder.icmp_signed(">=", builder.add(loop.index, I64(1)), first)
        is_there = builder.and_(is_due, builder.not_(_any(Rows(builder, faults))))
        builder.store(builder.or_(builder.load(has_come), is_there), has_come)
    return builder.load(has_come)


def _boards(builder: Any, *addresses: Any) -> list[Rows]:
    return [_load(builder, address, HEIGHT) for address in addresses]


@operation(types.void)
def copy_board(builder: Any, source: Any, target: Any) -> None:
    _store(target, _load(builder, source, HEIGHT))


@operation(types.void)
def clear_board(builder: Any, target: Any) -> None:
    store_at(builder, target, ir.VectorType(I64, HEIGHT)(None))


@operation(types.void)
def grow_board(builder: Any, source: Any, target: Any) -> None:
    """The cells together with their neighbours."""
    _store(target, _grown(_load(builder, source, HEIGHT)))


@operation(types.void)
def swap_overlay(builder: Any, source: Any, old_overlay: Any, new_overlay: Any, target: Any) -> None:
    """The board with the catalysts that only the new overlay has."""
    board, old, new = _boards(builder, source, old_overlay, new_overlay)
    _store(target, board | (old ^ new))


@operation(types.boolean)
def differs_besides_overlay(builder: Any, first: Any, second: Any, first_overlay: Any, second_overlay: Any) -> Any:
    """Whether the first board is other than the second with the catalysts that only the first has."""
    board, without, overlay, lesser_overlay = _boards(builder, first, second, first_overlay, second_overlay)
    return _any(board ^ (without | (overlay ^ lesser_overlay)))


@operation(types.boolean)
def differs(builder: Any, first: Any, second: Any) -> Any:
    one, other = _boards(builder, first, second)
    return _any(one ^ other)


@operation(types.boolean)
def differs_within(builder: Any, first: Any, second: Any, zone: Any) -> Any:
    one, other, cells = _boards(builder, first, second, zone)
    return _any((one ^ other) & cells)


@operation(types.boolean)
def overlaps(builder: Any, first: Any, second: Any) -> Any:
    one, other = _boards(builder, first, second)
    return _any(one & other)


@operation(types.int64)
def occupied_rows(builder: Any, board: Any) -> Any:
    """A bit for each row that has a cell."""
    return _occupied(_load(builder, board, HEIGHT))


@operation(types.int64)
def rows_with_more(builder: Any, first: Any, second: Any) -> Any:
    """A bit for each row in which the first board has a cell that the second lacks."""
    one, other = _boards(builder, first, second)
    return _occupied(one & _not(other))


@operation(types.void)
def add_used(builder: Any, board: Any, overlay: Any, with_neighbours: Any, used: Any) -> None:
    """Add the reaction's cells to those that are `used`."""
    cells, catalysts, before = _boards(builder, board, overlay, used)
    reaction = cells & _not(catalysts)
    _store(used, before | Rows(builder, builder.select(with_neighbours, _grown(reaction).value, reaction.value)))


@operation(types.void)
def find_front(builder: Any, board: Any, earlier: Any, earliest: Any, used: Any, reachable: Any, front: Any) -> None:
    """The reachable cells that have a live neighbour, a neighbour not `used`, and a neighbourhood that is new."""
    now, before, long_before, taken, allowed = _boards(builder, board, earlier, earliest, used, reachable)
    is_new = _grown(now ^ before) & _grown(now ^ long_before)
    _store(front, _grown(now) & is_new & _grown(_not(taken)) & allowed)


@operation(types.void)
def add_moved_right(builder: Any, band: Any, cells: Any, target: Any) -> None:
    _store(target, _load(builder, target, BAND_ROWS) | _rightward(_load(builder, band, BAND_ROWS), cells))


@operation(types.void)
def add_moved_left(builder: Any, band: Any, cells: Any, target: Any) -> None:
    _store(target, _load(builder, target, BAND_ROWS) | _leftward(_load(builder, band, BAND_ROWS), cells))


@operation(types.boolean)
def band_overlaps(builder: Any, band: Any, x: Any, zone: Any) -> Any:
    """Whether the band has a cell in the zone, which is moved right to x."""
    return _any(_leftward(_load(builder, band, BAND_ROWS), x) & _load(builder, zone, BAND_ROWS))


def _band_differences(builder: Any, first: Any, second: Any, x: Any, zone: Any) -> Rows:
    one, other, cells = (_load(builder, each, BAND_ROWS) for each in (first, second, zone))
    return _leftward(one ^ other, x) & cells


@operation(types.boolean)
def band_differs(builder: Any, first: Any, second: Any, x: Any, zone: Any) -> Any:
    """Whether two bands differ in the zone, which is moved right to x."""
    return _any(_band_differences(builder, first, second, x, zone))


@operation(types.int64)
def band_key(builder: Any, first: Any, second: Any, x: Any, zone: Any, factors: Any) -> Any:
    """The sum of those differences, each row times its factor."""
    differences = _band_differences(builder, first, second, x, zone)
    return _sum(Rows(builder, builder.mul(differences.value, _load(builder, factors, BAND_ROWS).value)))


@operation(types.int64)
def rows_that_may_match(builder: Any, band: Any, probes: Any) -> Any:
    """A bit for each row of a band in which a pattern may have its corner, to judge by its first few probes."""
    corners = _filled(_load(builder, band, BAND_ROWS), -1)
    for probe in range(0, QUICK_PROBES * PROBE_SIZE, PROBE_SIZE):
        x, y, flip = (builder.load(builder.gep(probes, [I64(probe + each)])) for each in (PROBE_X, PROBE_Y, PROBE_FLIP))
        rows = _load(builder, builder.gep(band, [y]), BAND_ROWS)
        corners &= _leftward(rows ^ _filled(rows, flip), x)
    return builder.zext(_occupied(corners), I64)
