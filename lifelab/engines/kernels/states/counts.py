"""Counting neighbours, a chunk at a time, and asking the rule's runs what the counts allow.

Both methods start from the running totals of the live cells along each row of the window. A square's count is that
of the square above it, with one row more and one less; that takes only bytes and 16 bits. Any other shape is summed
by its edges, in 32 bits: see `lifelab.engines.multistate.edges`.
"""

from lifelab.engines.kernels.decision_step import (
    BIRTHS,
    HEAD,
    ODD_SHAPE,
    REACH,
    SHAPE,
    SLANTS,
    STATE_WEIGHTS,
    SURVIVALS,
)
from lifelab.engines.kernels.intrinsics import Pointer, inlined, offset
from lifelab.engines.kernels.states.layout import Box, ByteStepper
from lifelab.engines.kernels.vectors.chunks import (
    CHUNK,
    HALF_CHUNK,
    add_chunks,
    add_difference,
    add_weighted_difference,
    in_run,
    slide_down,
    sum_along,
)

# A bit for each cell of a chunk whose x is even.
_EVEN_COLUMNS = 0x5555555555555555
# Where the tables start in `ByteStepper.sums`. Their first rows hold the totals of one row of the window.
_TABLES = 2 * CHUNK
_FIRST_TABLE_ROW = 3


@inlined
def allowed(counts: Pointer, program: Pointer) -> tuple[int, int]:
    """Bits for the cells of a chunk whose counts allow a birth, and for those whose counts allow a survival."""
    runs = offset(program, HEAD)
    born = survives = 0
    for index in range(program[BIRTHS]):
        born |= in_run(counts, runs[2 * index], runs[2 * index + 1])
    for index in range(program[BIRTHS], program[BIRTHS] + program[SURVIVALS]):
        survives |= in_run(counts, runs[2 * index], runs[2 * index + 1])
    return born, survives


@inlined
def _total_row(totals: Pointer, cells: Pointer, left: int, right: int) -> None:
    total = 0
    for x in range(left, right, HALF_CHUNK):
        total = sum_along(offset(totals, x), offset(cells, x), total)


@inlined
def _slide(stepper: ByteStepper, reach: int, x: int, row: int) -> Pointer:
    """Take that row of the window into the counts of the chunk at x, and give those."""
    width = 2 * reach + 1
    counts = offset(stepper.square_counts, x)
    zeros = offset(stepper.totals, stepper.margin + x - reach - 1)
    entering = offset(zeros, (row + 1) * stepper.stride)
    leaving = offset(zeros, max(row + 1 - width, 0) * stepper.stride)
    slide_down(counts, entering, leaving, width)
    return counts


@inlined
def begin_squares(stepper: ByteStepper, window: Pointer, reach: int, box: Box) -> None:
    """Total the window's rows, and count all but the last row of the squares round the box's first row."""
    left, top, right, bottom = box
    margin, stride = stepper.margin, stepper.stride
    for row in range(bottom - top + 2 * reach):
        totals = offset(stepper.totals, (row + 1) * stride + margin)
        _total_row(totals, offset(window, row * stride + margin), left - reach - 1, right + reach)
    for x in range(left & -CHUNK, right, CHUNK):
        for lane in range(CHUNK):
            stepper.square_counts[x + lane] = 0
        for row in range(2 * reach):
            _slide(stepper, reach, x, row)


@inlined
def allowed_by_squares(stepper: ByteStepper, program: Pointer, x: int, row: int) -> tuple[int, int]:
    """For the chunk at x in that row of the box. The rows must be asked about in turn."""
    reach = program[REACH]
    return allowed(_slide(stepper, reach, x, row + 2 * reach), program)


@inlined
def begin_edges(stepper: ByteStepper, window: Pointer, program: Pointer, side: int, box: Box) -> None:
    """Total the window's rows, and sum those totals down each slant.

    What lies beyond the box's reach cancels out of every edge, so it is left as it was.
    """
    left, top, right, bottom = box
    reach = program[REACH]
    stride = stepper.stride
    first, end = stepper.margin + left - reach, stepper.margin + right + reach
    slants = offset(program, HEAD + 2 * (program[BIRTHS] + program[SURVIVALS]))
    tables = offset(stepper.sums, _TABLES)
    totals = offset(tables, CHUNK)
    for y in range(bottom - top + 2 * reach):
        cells = offset(window, y * stride)
        totals[first - 1] = total = 0
        if program[STATE_WEIGHTS]:
            for x in range(first, end):
                total += program[program[STATE_WEIGHTS] + cells[x]]
                totals[x] = total
        else:
            _total_row(totals, cells, first, end)
        for index in range(program[SLANTS]):
            row = offset(tables, (index * (side + 2 * reach + 2) + y + _FIRST_TABLE_ROW) * stride)
            for x in range(first - 1, end, CHUNK):
                add_chunks(offset(row, x), offset(totals, x), offset(row, x - stride - slants[index]))


@inlined
def _sum_edges(counts: Pointer, sums: Pointer, shape: Pointer) -> None:
    """A chunk's counts, from the tables of sums at its place. The chunk after `counts` holds zeros."""
    plain_count, weighted_count = shape[0], shape[1]
    edges = offset(shape, 2)
    add_difference(counts, offset(counts, CHUNK), offset(sums, edges[0]), offset(sums, edges[1]))
    for index in range(2, 2 * plain_count, 2):
        add_difference(counts, counts, offset(sums, edges[index]), offset(sums, edges[index + 1]))
    weighted = offset(edges, 2 * plain_count)
    for index in range(0, 3 * weighted_count, 3):
        plus, minus = offset(sums, weighted[index]), offset(sums, weighted[index + 1])
        add_weighted_difference(counts, plus, minus, weighted[index + 2])


@inlined
def allowed_by_edges(stepper: ByteStepper, program: Pointer, place: int, y: int) -> tuple[int, int]:
    """For the chunk at that place of the window. On a triangular grid, cells with x + y odd have their own shape."""
    counts = stepper.sums
    sums = offset(counts, _TABLES + place + _FIRST_TABLE_ROW * stepper.stride)
    shape = program[SHAPE]
    columns = -1
    if program[ODD_SHAPE]:
        columns = ~_EVEN_COLUMNS if y & 1 else _EVEN_COLUMNS
    born = survives = 0
    for _ in range(2 if program[ODD_SHAPE] else 1):
        _sum_edges(counts, sums, offset(program, shape))
        own_born, own_survives = allowed(counts, program)
        born |= own_born & columns
        survives |= own_survives & columns
        shape = program[ODD_SHAPE]
        columns = ~columns
    return born, survives
