"""Stepping a 32x32 square of cells that is held in vector registers.

The square is four vectors of eight 32-bit rows, and lane i of vector j is row 4i + j. So the rows above
and below are, but for one shuffle each, simply the neighbouring vectors. Each generation spoils one more
ring of cells at the rim, and callers keep only the middle. The code is LLVM's portable vector code,
which becomes AVX2, AVX-512 or NEON as the processor allows.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lifelab.engines.kernels import gates
from lifelab.engines.kernels.intrinsics import I1, I16, I32, I64, load_as, operation, store_at
from lifelab.engines.kernels.vectors.rows import ROWS, Rows, RowSums, Sum, add, life, row_sums, shuffle
from lifelab.engines.kernels.vectors.tile_layout import (
    EAST,
    HALO,
    ITSELF,
    NEIGHBOURS,
    NORTH,
    NORTH_EAST,
    NORTH_WEST,
    SIDE,
    SOUTH,
    SOUTH_EAST,
    SOUTH_WEST,
    TILE_WORDS,
    WEST,
)

_LEAF = ir.VectorType(I16, 16)
# The bits of a row that are the tile's own cells, and those of them that are within a halo of either edge.
_OWN_COLUMNS = ((1 << SIDE) - 1) << HALO
_WEST_COLUMNS = ((1 << HALO) - 1) << HALO
_EAST_COLUMNS = ((1 << HALO) - 1) << SIDE
# Bits for the lanes that hold a tile's first four rows, its last four, and any.
_TOP_LANE = 1 << 1
_BOTTOM_LANE = 1 << 6
_EVERY_LANE = 0xFF

_Square = list[Rows]


def _load(builder: Any, address: Any) -> _Square:
    return [Rows(builder, load_as(builder, builder.gep(address, [I64(8 * j)]), ROWS)) for j in range(4)]


def _store(builder: Any, address: Any, square: _Square) -> None:
    for j, rows in enumerate(square):
        store_at(builder, builder.gep(address, [I64(8 * j)]), rows.value)


def _above(square: _Square) -> _Square:
    return [square[3].lanes([7, 0, 1, 2, 3, 4, 5, 6]), *square[:3]]


def _below(square: _Square) -> _Square:
    return [*square[1:], square[0].lanes([1, 2, 3, 4, 5, 6, 7, 0])]


def _row_sums(square: _Square) -> list[tuple[RowSums, Sum, Sum]]:
    """For each vector, its own sums and those of the rows above and below."""
    own = [row_sums(rows) for rows in square]
    low, high = ([each.whole[bit] for each in own] for bit in range(2))
    above, below = (zip(shift(low), shift(high), strict=True) for shift in (_above, _below))
    return list(zip(own, above, below, strict=True))


def _neighbour_sums(square: _Square) -> list[tuple[Rows, Rows, Rows, Rows]]:
    """For each vector, bits worth 1, 2, 2 and 4 that add up to the number of live neighbours."""
    return [
        (*add(above[0], own.beside[0], below[0]), *add(above[1], own.beside[1], below[1]))
        for own, above, below in _row_sums(square)
    ]


def _life(square: _Square) -> _Square:
    """The sums of the rows that come from other lanes are used last, since those arrive late."""
    return [
        life(own, above, below) if j else life(own, below, above)
        for j, (own, above, below) in enumerate(_row_sums(square))
    ]


def _counting_inputs(square: _Square) -> list[_Square]:
    """The four bits of the number of neighbours, highest first, and then the cells."""
    columns = [
        (four & two & other_two, four ^ (two & other_two), two ^ other_two, one)
        for one, two, other_two, four in _neighbour_sums(square)
    ]
    return [*(list(bit) for bit in zip(*columns, strict=True)), square]


def _general_inputs(square: _Square) -> list[_Square]:
    """The nine cells of each neighbourhood, in reading order."""
    return [
        shifted
        for line in (_above(square), square, _below(square))
        for shifted in ([rows << 1 for rows in line], line, [rows >> 1 for rows in line])
    ]


def _interpret(builder: Any, square: _Square, network: Any, slots: Any) -> _Square:
    """The next generation by a network of gates. `slots` has room for a square for each."""

    def word(index: Any) -> Any:
        return builder.sext(builder.load(builder.gep(network, [index])), I64)

    def slot(index: Any) -> Any:
        return builder.gep(slots, [builder.mul(index, I64(TILE_WORDS))])

    with builder.if_else(builder.icmp_signed("==", word(I64(gates.KIND)), I64(gates.COUNTING_KIND))) as branches:
        for branch, inputs in zip(branches, (_counting_inputs, _general_inputs), strict=True):
            with branch:
                for index, value in enumerate(inputs(square), gates.FIRST_INPUT):
                    _store(builder, slot(I64(index)), value)
    with cgutils.for_range(builder, word(I64(gates.GATE_COUNT))) as gate:
        first = builder.mul(gate.index, I64(gates.GATE_SIZE))
        operands = [
            _load(builder, slot(word(builder.add(first, I64(gates.HEAD_SIZE + k))))) for k in range(gates.GATE_SIZE)
        ]
        chosen = [if_clear ^ ((if_clear ^ if_set) & test) for test, if_clear, if_set in zip(*operands, strict=True)]
        _store(builder, slot(builder.add(gate.index, I64(gates.FIRST_GATE))), chosen)
    return _load(builder, slot(word(I64(gates.OUTPUT))))


def _evolve(
    builder: Any,
    square: _Square,
    generations: Any,
    network: Any,
    amend: Callable[[_Square, _Square], _Square] = lambda _before, after: after,
    odd: Any = None,
) -> _Square:
    """The square some generations on. `amend` corrects the result of each step; `odd` takes every second step."""
    state = cgutils.alloca_once(builder, I32, size=TILE_WORDS)
    slots = cgutils.alloca_once(builder, I32, size=TILE_WORDS * gates.MAX_SLOTS)
    slots.align = 64
    _store(builder, state, square)

    def repeat(step: Callable[[_Square, Any], _Square]) -> None:
        with cgutils.for_range(builder, generations) as loop:
            due = network if odd is None else builder.select(builder.trunc(loop.index, I1), odd, network)
            before = _load(builder, state)
            _store(builder, state, amend(before, step(before, due)))

    is_life = builder.icmp_signed("==", builder.load(network), I32(gates.LIFE_KIND))
    with builder.if_else(is_life, likely=True) as (life, other):
        with life:
            repeat(lambda current, _: _life(current))
        with other:
            for index, fill in enumerate((0, -1)):
                _store(builder, builder.gep(slots, [I64(TILE_WORDS * index)]), [Rows(builder, ROWS([fill] * 8))] * 4)
            repeat(lambda current, due: _interpret(builder, current, due, slots))
    return _load(builder, state)


def _masked(square: _Square, mask: _Square) -> _Square:
    return [rows & kept for rows, kept in zip(square, mask, strict=True)]


def _with_neighbours(builder: Any, cells: _Square, network: Any) -> _Square:
    """Those cells and their neighbours. The end of a `marked_network` says which diagonal ones count."""
    gate_count = builder.load(builder.gep(network, [I64(gates.GATE_COUNT)]))
    end = builder.gep(network, [builder.add(builder.mul(gate_count, I32(gates.GATE_SIZE)), I32(gates.HEAD_SIZE))])

    def diagonal(index: int) -> Rows:
        mask = builder.load(builder.gep(end, [I64(index)]))
        return Rows(builder, builder.insert_element(ROWS(None), mask, I32(0))).lanes([0] * 8)

    falling, rising = diagonal(0), diagonal(1)
    from_above = _above([((rows << 1) & falling) | rows | ((rows >> 1) & rising) for rows in cells])
    from_below = _below([((rows << 1) & rising) | rows | ((rows >> 1) & falling) for rows in cells])
    beside = [rows << 1 | rows | rows >> 1 for rows in cells]
    return [a | b | c for a, b, c in zip(from_above, beside, from_below, strict=True)]


def _evolve_marked(
    builder: Any, planes: list[_Square], generations: Any, network: Any, allowed: _Square | None = None
) -> list[_Square]:
    """Like `_evolve`, for the three bits of LifeHistory's states, lowest first."""
    alive, twos, fours = planes
    boundary = _masked(twos, fours)
    deadly = _with_neighbours(builder, boundary, network)
    # The cells that are alive in some generation, and those that are in all.
    ever, always = (cgutils.alloca_once(builder, I32, size=TILE_WORDS) for _ in range(2))
    _store(builder, ever, alive)
    _store(builder, always, alive)

    def amend(before: _Square, after: _Square) -> _Square:
        after = _masked(after, [~(wall | near & own) for wall, near, own in zip(boundary, deadly, before, strict=True)])
        if allowed:
            after = _masked(after, allowed)
        _store(builder, ever, [a | b for a, b in zip(_load(builder, ever), after, strict=True)])
        _store(builder, always, _masked(_load(builder, always), after))
        return after

    def higher_bits(was: Rows, two: Rows, four: Rows, now: Rows, lived: Rows, lasted: Rows) -> tuple[Rows, Rows]:
        """A cell's two higher bits, from its three before, and whether it is alive now, ever was and always was."""
        # State 6 is a boundary, 5 a cell alive since the start, 3 and 4 are marked, and 2 is history.
        boundary = two & four
        start = lasted & four
        marked = (was & two) | (four & ~two)
        history = ~marked & ~now & (lived | two)
        return boundary | (marked & now & ~start) | history, boundary | start | (marked & ~now)

    later = _evolve(builder, alive, generations, network, amend)
    bits = map(higher_bits, alive, twos, fours, later, _load(builder, ever), _load(builder, always))
    return [later, *map(list, zip(*bits, strict=True))]


def _stored_form(square: _Square) -> _Square:
    """A tile keeps the middle 24x24. Its spare lanes repeat the rows that the tiles below and above need."""
    return [(rows & _OWN_COLUMNS).lanes([6, 1, 2, 3, 4, 5, 6, 1]) for rows in square]


def _reach(builder: Any, cells: _Square) -> Any:
    """The mask of directions in which these cells of a tile are within four of its edge."""
    rows = cells[0] | cells[1] | cells[2] | cells[3]
    # A byte for each of these, with a bit for each lane in which there are cells.
    anywhere, west, east = 0, 8, 16
    lanes = rows.nonzero()
    for place, columns in ((west, _WEST_COLUMNS), (east, _EAST_COLUMNS)):
        lanes = builder.or_(lanes, builder.shl((rows & columns).nonzero(), I64(place)))
    tests = {
        NORTH: _TOP_LANE << anywhere,
        SOUTH: _BOTTOM_LANE << anywhere,
        WEST: _EVERY_LANE << west,
        EAST: _EVERY_LANE << east,
        NORTH_WEST: _TOP_LANE << west,
        NORTH_EAST: _TOP_LANE << east,
        SOUTH_WEST: _BOTTOM_LANE << west,
        SOUTH_EAST: _BOTTOM_LANE << east,
    }
    # All eight directions are tested at once, each in a lane of its own.
    repeated = Rows(builder, builder.insert_element(ROWS(None), builder.trunc(lanes, I32), I32(0))).lanes([0] * 8)
    neighbours = (repeated & Rows(builder, ROWS([tests[direction] for direction in range(NEIGHBOURS)]))).nonzero()
    itself = builder.zext(builder.icmp_unsigned("!=", lanes, I64(0)), I64)
    return builder.or_(neighbours, builder.shl(itself, I64(ITSELF)))


def _replace_tile(builder: Any, square: _Square, old: Any, new: Any) -> Any:
    """Store a square as the tile `new`, and give the reach of its differences from `old`."""
    square = _stored_form(square)
    changes = [after ^ before for after, before in zip(square, _load(builder, old), strict=True)]
    _store(builder, new, square)
    return _reach(builder, changes)


@operation(types.int64)
def tile_reach(builder: Any, tile: Any) -> Any:
    """The directions in which a tile's live cells can reach its neighbours."""
    return _reach(builder, _load(builder, tile))


@operation(types.int64)
def tile_population(builder: Any, tile: Any) -> Any:
    six_rows = ir.IntType(6 * 32)
    total = I64(0)
    for j in range(4):
        rows = load_as(builder, builder.gep(tile, [I64(8 * j + 1)]), six_rows)
        total = builder.add(total, builder.trunc(builder.ctpop(rows), I64))
    return total


def _gathered(builder: Any, cells: Any, tile: Any, links: Any) -> _Square:
    """A tile within a rim from its eight full-sized neighbours."""

    def neighbour(direction: int) -> _Square:
        index = tile if direction == ITSELF else builder.zext(builder.load(builder.gep(links, [I64(direction)])), I64)
        return _load(builder, _square_at(builder, cells, index))

    def column(*directions: int) -> _Square:
        return [
            middle.lanes([8, 1, 2, 3, 4, 5, 6, 7], upper).lanes([0, 1, 2, 3, 4, 5, 6, 15], lower)
            for upper, middle, lower in zip(*map(neighbour, directions), strict=True)
        ]

    columns = (column(NORTH_WEST, WEST, SOUTH_WEST), column(NORTH, ITSELF, SOUTH), column(NORTH_EAST, EAST, SOUTH_EAST))
    return [(west >> SIDE) | middle | (east << SIDE) for west, middle, east in zip(*columns, strict=True)]


def _square_at(builder: Any, squares: Any, index: Any) -> Any:
    return builder.gep(squares, [builder.mul(index, I64(TILE_WORDS))])


@operation(types.int64)
def step_tile(
    builder: Any, old: Any, new: Any, tile: Any, links: Any, generations: Any, network: Any, odd: Any = None
) -> Any:
    """Step a tile among eight full-sized neighbours, and give the directions that its changes reach."""
    square = _evolve(builder, _gathered(builder, old, tile, links), generations, network, odd=odd)
    return _replace_tile(builder, square, _square_at(builder, old, tile), _square_at(builder, new, tile))


@operation(types.void)
def mark_tile(builder: Any, cells: Any, tile: Any, links: Any, steps: Any, network: Any, odd: Any, marks: Any) -> None:
    """Add to `marks` the cells of a tile that live now, or after any of that many steps."""

    def mark(_before: _Square, square: _Square) -> _Square:
        _store(builder, marks, [a | b for a, b in zip(_load(builder, marks), _stored_form(square), strict=True)])
        return square

    _evolve(builder, mark([], _gathered(builder, cells, tile, links)), steps, network, mark, odd)


@operation(types.void)
def gather_tile(builder: Any, cells: Any, tile: Any, links: Any, squares: Any) -> None:
    """Lay out the three squares of `step_gathered_tile` for a tile among full-sized neighbours."""
    everywhere = [Rows(builder, ROWS([-1] * 8))] * 4
    for index, square in enumerate((_gathered(builder, cells, tile, links), everywhere, everywhere)):
        _store(builder, _square_at(builder, squares, I64(index)), square)


@operation(types.int64)
def step_gathered_tile(builder: Any, squares: Any, old: Any, new: Any, generations: Any, network: Any) -> Any:
    """Step a tile given as three squares end to end: the cells, where they may live, and which to keep."""
    cells, allowed, kept = (_load(builder, builder.gep(squares, [I64(TILE_WORDS * k)])) for k in range(3))
    stepped = _evolve(builder, cells, generations, network, lambda _, after: _masked(after, allowed))
    return _replace_tile(builder, _masked(stepped, kept), old, new)


@operation(types.int64)
def step_marked_tile(builder: Any, squares: Any, old: Any, new: Any, apart: Any, generations: Any, network: Any) -> Any:
    """Like `step_gathered_tile`, with three squares for each plane. A tile's planes lie `apart` tiles apart."""
    allowed, kept = (_load(builder, _square_at(builder, squares, I64(k))) for k in (1, 2))
    planes = [_load(builder, _square_at(builder, squares, I64(3 * plane))) for plane in range(3)]
    reach = I64(0)
    for index, plane in enumerate(_evolve_marked(builder, planes, generations, network, allowed)):
        buffers = (_square_at(builder, buffer, builder.mul(apart, I64(index))) for buffer in (old, new))
        reach = builder.or_(reach, _replace_tile(builder, _masked(plane, kept), *buffers))
    return reach


def _load_leaves(builder: Any, pool: Any, quad: Any) -> _Square:
    """The square of a 2x2 group of 16x16 leaves. Entry 4j + i of a leaf is its row 4i + j."""
    nw, ne, sw, se = (
        load_as(builder, builder.gep(pool, [builder.mul(builder.zext(index, I64), I64(8))]), _LEAF)
        for index in (builder.load(builder.gep(quad, [I64(k)])) for k in range(4))
    )
    side_by_side = [index + side for index in range(16) for side in (0, 16)]
    north, south = (
        builder.bitcast(shuffle(builder, west, east, side_by_side), ir.VectorType(I32, 16))
        for west, east in ((nw, ne), (sw, se))
    )
    return [
        Rows(builder, shuffle(builder, north, south, [half + 4 * j + i for half in (0, 16) for i in range(4)]))
        for j in range(4)
    ]


def _store_leaf(builder: Any, address: Any, square: _Square) -> None:
    """Store the left half of a square's middle 16 rows."""
    a, b, c, d = square
    middle = [2, 3, 4, 5, 10, 11, 12, 13]
    rows = shuffle(builder, a.lanes(middle, b).value, c.lanes(middle, d).value, range(16))
    store_at(builder, address, builder.trunc(rows, _LEAF))


@operation(types.void)
def step_leaves(builder: Any, pool: Any, quad: Any, generations: Any, network: Any, result: Any) -> None:
    """Step a 2x2 group of leaves and store its middle."""
    square = _evolve(builder, _load_leaves(builder, pool, quad), generations, network)
    _store_leaf(builder, result, [rows >> 8 for rows in square])


@operation(types.void)
def step_marked_leaves(builder: Any, pool: Any, quad: Any, generations: Any, network: Any, result: Any) -> None:
    """Like `step_leaves`, for leaves of 8x8 cells, in which three quarters hold the three planes of marks."""
    square = _load_leaves(builder, pool, quad)

    def plane(index: int) -> _Square:
        parts = (rows.lanes([lane + (index & 2) for lane in (0, 1, 4, 5)] * 2) >> 8 * (index & 1) for rows in square)
        return [rows & 0xFF | rows >> 8 & 0xFF00 for rows in parts]

    stepped = _evolve_marked(builder, [plane(index) for index in range(3)], generations, network)
    middles = zip(*([rows >> 4 & 0xFF for rows in each] for each in stepped), strict=True)
    _store_leaf(builder, result, [(a | b << 8).lanes([0, 0, 1, 2, 9, 10, 0, 0], c) for a, b, c in middles])
