"""What the search for catalysts reads and writes, and where each thing lies in those arrays.

The search sees a window of 63 × 64 cells. A *board* is its rows as words, the leftmost cell lowest. Rows are loaded
eight at a time from anywhere, so every array of boards has `MAX_SIDE` spare rows at its end.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import Pointer, inlined, offset, record_at
from lifelab.engines.kernels.support.arguments import Int64Array, Int64Array2D, Record, UInt8Array, array_type, record

WORD_BITS = 64
# The window, in cells. A row leaves out the sign bit of its word.
WIDTH = WORD_BITS - 1
HEIGHT = 64
FULL_ROW = (1 << WIDTH) - 1
# The longest side of a shape in cells, with its empty rim.
MAX_SIDE = 32
MAX_DEPTH = 6
# This many rows make one vector.
BAND_ROWS = 8
# `Scratch.padded` has this many empty rows above a board, and enough below for the tallest pattern that is looked for.
ROWS_ABOVE_PADDED = MAX_SIDE // 2
PADDED_ROWS = ROWS_ABOVE_PADDED + 2 * HEIGHT + BAND_ROWS
SPARE_BOARDS = 4
# What repeats sooner than this is taken for ash, and no hassler.
LEAST_PERIOD = 3
# The key of a catalyst's damage is the bits of a sum from this one up.
KEY_SHIFT = 40

# A row of `Stock.shapes`. It starts with rows of its cells, of those with their neighbours, and of factors for keys.
CELLS = 0
AROUND = MAX_SIDE
FACTORS = 2 * MAX_SIDE
# Then its cells, and those with their neighbours, in the middle of a square of MAX_SIDE.
CENTRED_CELLS = 3 * MAX_SIDE
CENTRED_AROUND = 4 * MAX_SIDE
# Then those of the cells round it that may never change.
FIXED = 5 * MAX_SIDE
SHAPE_WIDTH = 6 * MAX_SIDE
SHAPE_HEIGHT = SHAPE_WIDTH + 1
# Whether its fixed cells and `Stock.safe_damage` hold for this shape.
IS_LEARNED = SHAPE_WIDTH + 2
SHAPE_SIZE = SHAPE_WIDTH + BAND_ROWS
# A row of `Room.images`: the copy's shape, and its x and y as a constant plus multiples of the original's x and y.
IMAGE_SHAPE, IMAGE_X, X_PER_X, X_PER_Y, IMAGE_Y, Y_PER_X, Y_PER_Y, IMAGE_SIZE = range(8)
# A row of `Stepping.joins`: a cell just outside the grid, and the cell that it stands for.
OUTER_X, OUTER_Y, SOURCE_X, SOURCE_Y, JOIN_SIZE = range(5)
# A probe is a cell of a pattern that is looked for. Its flip is 0 for a live cell, and -1 for a dead one.
PROBE_X, PROBE_Y, PROBE_FLIP, PROBE_SIZE = range(4)
# This many of them are tried on a whole band at once. No pattern has fewer.
QUICK_PROBES = 8

# How a run ends.
GOES_ON = 0
# A catalyst, the level's `culprit`, does not recover.
FAILED = 1
# Each catalyst has recovered once, and no more is asked.
HELD = 2
# The board is still, or has period 2.
SETTLED = 3
# The reaction has got where it must not.
STRAYED = 4
# It has reached the horizon.
LASTED = 5
# The newest catalyst has changed nothing that matters.
IDLE = 6


@record
class Place(Record):
    """A shape's number, the corner of its rim, and the generation at which it is first touched there."""

    shape: int
    x: int
    y: int
    contact: int


@record
class Level(Record):
    """The run with so many catalysts, and how far the places for one more have been tried."""

    ending: int
    ended_at: int
    culprit: int
    # The last generation in which one more catalyst may be touched.
    help_by: int
    # If all pairs are tried: a bit for each column, and for each row, in which the culprit is damaged in the end.
    damaged_columns: int
    damaged_rows: int
    # Whether any two of its catalysts would have to be welded.
    has_clash: int
    # Its boards are those of these generations.
    first_board: int
    last_board: int
    # The generation whose board touches the places now being tried, and the last that may.
    touching: int
    last_touching: int
    # The shape now being tried, and a bit for each row in which it may have places left.
    shape: int
    rows: int


@record
class Cursor(Record):
    """What a search is to do, and where it stands between calls. Its depth is negative once it is over."""

    set_size: int
    # The places for the catalyst of this number are counted, and dealt out among the parts. One part is searched.
    dealt_number: int
    part: int
    parts: int
    dealt: int
    depth: int
    found: int


@record
class Proposal(Record):
    """What a set of catalysts does in the window."""

    # The generation at which the goal or the wanted pattern is there, or 0.
    seen_at: int
    # The generation at which an active output appears, if nothing else is left once that is taken away; or 0.
    output_at: int
    # Of a hassler: the period of the whole board, or 0; and if it only comes back, the cells that are too many then.
    period: int
    debris: int


class Stepping(NamedTuple):
    """The rule, the boundary cells and the edges of the grid."""

    is_life: bool
    has_obstacles: bool
    join_count: int
    # Under any rule but Life's, that of its `vectors.compiled_step`.
    step_address: int
    # The cells that are never born, and those that never survive.
    closed: Int64Array
    deadly: Int64Array
    joins: Int64Array


class Stock(NamedTuple):
    """The catalysts, each in every orientation.

    A *stamp* is `stamp_rows` rows of the corners at which a shape is touched by one neighbourhood of one cell. That
    cell is the highest bit of the last row. The stamps are indexed [neighbourhood, shape, row].
    """

    shape_count: int
    stamp_rows: int
    is_pruned: bool
    key_mask: int
    shapes: Int64Array
    # The contacts that are tried, and those that rule a place out.
    good_stamps: Int64Array
    bad_stamps: Int64Array
    # The contacts at a cell on an axis of symmetry, which may take a catalyst together with its copy.
    axis_stamps: Int64Array
    # For each key, whether such damage is usual for a catalyst that recovers.
    safe_damage: UInt8Array


class Room(NamedTuple):
    """Where catalysts may stand, how the symmetry copies them, and where the reaction may go."""

    image_count: int
    # Indexed [shape, image]. The first image is the catalyst itself.
    images: Int64Array
    # For each shape, `stamp_rows` spare rows and then the corners at which it may not stand.
    barred: Int64Array
    # The cells at which a catalyst can be touched.
    reachable: Int64Array
    # The cells that a mirror or a turn of the symmetry leaves in place.
    axes: Int64Array
    forbidden: Int64Array


class Limits(NamedTuple):
    """In generations."""

    # By when the first catalyst is touched, and by when every other.
    first_contact: int
    last_contact: int
    # How long a catalyst may be damaged.
    recovery: int
    # How long it must then stay whole after its first contact; 0 if that is not asked.
    hold: int
    # Whether it must recover every time, and not only the first.
    must_last: bool
    # Whether a run goes on after unusual damage that spares the fixed cells, in case the catalyst recovers after all.
    waits_for_recovery: bool
    # For how long after such damage a further catalyst may still be touched.
    late_help: int
    # Whether a catalyst that changes nothing by itself is dropped. It seldom does its work only once a later one has.
    drops_idle: bool
    # If a catalyst fails this soon after its contact, the next one has to be near enough to help it.
    urgency: int
    horizon: int
    allows_clashes: bool


class Goal(NamedTuple):
    """What makes a set of catalysts worth proposing. Patterns are rows of `probe_count` probes, live cells first."""

    seeks_period: bool
    # Whether nothing may be left but the scaffold, once any output is taken away.
    needs_clean: bool
    # Cells that must appear in their place, and those together with their neighbours. For a hassler, its start.
    has_cells: bool
    cells: Int64Array
    zone: Int64Array
    # The patterns of which one must come back anywhere, and after them those that count as an output.
    comeback_count: int
    output_count: int
    probe_count: int
    probes: Int64Array
    # The still lifes that were there before, and the cells that do not count in judging what is left.
    scaffold: Int64Array
    ignored: Int64Array


class Tables(NamedTuple):
    """What a search only reads, so that threads can share it."""

    stepping: Stepping
    stock: Stock
    room: Room
    limits: Limits
    goal: Goal


class Scratch(NamedTuple):
    """What a search writes. Each thread has its own. The *depth* of a run is its number of catalysts."""

    # An array of one, since Numba cannot return a tuple that has a record in it.
    cursor: Annotated[AnyArray, array_type(Cursor)]
    levels: Annotated[AnyArray, array_type(Level)]
    placed: Annotated[AnyArray, array_type(Place)]
    # For each depth and generation: the board; and for each catalyst, its first recovery and when it was last whole.
    boards: Int64Array
    recoveries: Int64Array
    last_whole: Int64Array
    # For each depth, the boards from OVERLAY to NEAR_FROZEN.
    planes: Int64Array
    # For each depth, corners as in `Room.barred`: those that are done with, and then those that are touched.
    corners: Int64Array
    spare_boards: Int64Array
    padded: Int64Array


# The planes of a depth. First the catalysts alone.
OVERLAY = 0
# Those with their neighbours.
RIMS = 1
# The cells on which no further catalyst can stand, since the reaction has been there.
USED = 2
# Where catalysts clash: the cells that are held as they are, and those together with their neighbours.
FROZEN = 3
NEAR_FROZEN = 4
PLANES_PER_DEPTH = 5


class Proposals(NamedTuple):
    """The sets that work in the window. Each array has an entry for each set."""

    facts: Annotated[AnyArray, array_type(Proposal)]
    # For each of its catalysts: the place, and the generation from which it is whole.
    places: Annotated[AnyArray, array_type(Place, 2)]
    recovered: Int64Array2D


class Search(NamedTuple):
    """What helpers get: the tables and the scratch, with a flat pointer in place of each array."""

    stepping: Stepping
    stock: Stock
    room: Room
    limits: Limits
    goal: Goal
    scratch: Scratch


@inlined
def cursor_of(search: Search) -> Any:
    return record_at(search.scratch.cursor, 0)


@inlined
def level_of(search: Search, depth: int) -> Any:
    return record_at(search.scratch.levels, depth)


@inlined
def catalyst_of(search: Search, number: int) -> Any:
    return record_at(search.scratch.placed, number)


@inlined
def shape_of(search: Search, shape: int) -> Pointer:
    return offset(search.stock.shapes, SHAPE_SIZE * shape)


@inlined
def moment_of(search: Search, depth: int, generation: int) -> int:
    """The index of a generation of a run, in the arrays that have an entry for each."""
    return (search.limits.horizon + 1) * depth + generation


@inlined
def board_of(search: Search, depth: int, generation: int) -> Pointer:
    return offset(search.scratch.boards, HEIGHT * moment_of(search, depth, generation))


@inlined
def plane_of(search: Search, depth: int, plane: int) -> Pointer:
    return offset(search.scratch.planes, HEIGHT * (PLANES_PER_DEPTH * depth + plane))


@inlined
def image_of(search: Search, catalyst: Place, index: int) -> tuple[int, int, int]:
    """The shape, x and y of one of a catalyst's copies."""
    image = offset(search.room.images, IMAGE_SIZE * (search.room.image_count * catalyst.shape + index))
    x = image[IMAGE_X] + image[X_PER_X] * catalyst.x + image[X_PER_Y] * catalyst.y
    y = image[IMAGE_Y] + image[Y_PER_X] * catalyst.x + image[Y_PER_Y] * catalyst.y
    return image[IMAGE_SHAPE], x, y
