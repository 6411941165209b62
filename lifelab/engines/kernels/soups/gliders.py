"""Taking the gliders that have escaped off a soup's board, where they would keep tiles awake for ever.

In Life, no pattern's front moves diagonally faster than a glider does. So a glider that is well ahead of all else
along its diagonal meets nothing again. `headings` is empty of gliders for a rule in which that does not hold.
"""

from typing import Annotated, NamedTuple

from lifelab.core import AnyArray
from lifelab.engines.kernels.intrinsics import inlined, lowest_bit, offset, record_at, select, signed
from lifelab.engines.kernels.soups.world import World, WorldTile, present_cells
from lifelab.engines.kernels.support.arguments import Int64Array, Record, array_type, record
from lifelab.engines.kernels.vectors.tile_layout import HALO, SIDE, TILE_WORDS, word_of

MAX_ESCAPED = 4096
GLIDER_CELLS = 5
GLIDER_PERIOD = 4
GLIDER_SIDE = 3
# A heading's bit 0 is set if it goes west, and bit 1 if it goes north.
HEADINGS = 4
NO_GLIDER = -1
# The lead in x + y that leaves two dead cells between a glider and the rest, however both fronts jitter.
_SAFE_LEAD_CELLS = 10
# A glider this far from its tile's edges is out of reach of the cells of any other tile.
_MARGIN_CELLS = 2
# The front of an empty board.
_FAR_BEHIND = -(1 << 40)


@record
class EscapedGlider(Record):
    """A glider that has been taken off the board, or may be."""

    # Its corner. Once it has been taken off, this is the corner that it would have had at generation 0.
    x: int
    y: int
    # Its 3 × 3 cells in reading order.
    bits: int
    heading: int
    tile: int


class Escapes(NamedTuple):
    """The memory for the gliders that leave a soup."""

    # For each 3 × 3 square, by its bits: the heading of the glider that it is, or NO_GLIDER.
    headings: Int64Array
    # It has a spare row after MAX_ESCAPED.
    gliders: Annotated[AnyArray, array_type(EscapedGlider)]
    # For each heading, how far along it everything else has got.
    fronts: Int64Array


@inlined
def _along(heading: int, x: int, y: int) -> int:
    """How far a place is along the diagonal of that heading."""
    return (1 - 2 * (heading & 1)) * x + (1 - (heading & 2)) * y


@inlined
def _front_of(tile: WorldTile, heading: int) -> int:
    """How far the tile's foremost corner is along that diagonal."""
    x = SIDE * tile.x + (0 if heading & 1 else SIDE - 1)
    y = SIDE * tile.y + (0 if heading & 2 else SIDE - 1)
    return _along(heading, x, y)


@inlined
def corner_at(glider: EscapedGlider, generation: int) -> tuple[int, int]:
    laps = generation // GLIDER_PERIOD
    return glider.x + _along(glider.heading, laps, 0), glider.y + _along(glider.heading, 0, laps)


@inlined
def _read_glider(world: World, escapes: Escapes, tile: int, glider: EscapedGlider) -> bool:
    """Whether a tile of five cells is a glider that keeps clear of its edges. If so, it is written to `glider`."""
    rows = offset(present_cells(world), TILE_WORDS * tile)
    columns = top = 0
    for y in range(SIDE - 1, -1, -1):
        columns |= signed(rows[word_of(y)])
        if rows[word_of(y)]:
            top = y
    left = lowest_bit(columns) - HALO
    if min(left, top) < _MARGIN_CELLS or max(left, top) > SIDE - GLIDER_SIDE - _MARGIN_CELLS:
        return False
    bits = 0
    for y in range(GLIDER_SIDE):
        bits |= ((signed(rows[word_of(top + y)]) >> (left + HALO)) & 0b111) << (GLIDER_SIDE * y)
    fields = record_at(world.tiles, tile)
    glider.x, glider.y = SIDE * fields.x + left, SIDE * fields.y + top
    glider.bits = bits
    glider.heading = escapes.headings[bits]
    glider.tile = tile
    return glider.heading != NO_GLIDER


@inlined
def _list_gliders(world: World, escapes: Escapes, end: int) -> int:
    """List the board's lone gliders from `end` on, in the order of their tiles. Gives the list's new end."""
    for index in range(world.state.touched_count):
        tile = world.touched[index]
        may_fly = record_at(world.tiles, tile).population == GLIDER_CELLS
        if may_fly and end < MAX_ESCAPED and _read_glider(world, escapes, tile, record_at(escapes.gliders, end)):
            end += 1
    return end


@inlined
def _measure_fronts(world: World, escapes: Escapes, first: int, end: int) -> None:
    """For each heading, find the front of all but those of the listed gliders that fly that way."""
    fronts = escapes.fronts
    for heading in range(HEADINGS):
        fronts[heading] = _FAR_BEHIND
    index = first
    for tile in range(1, world.state.tile_count):
        fields = record_at(world.tiles, tile)
        own_heading = NO_GLIDER
        if index < end and record_at(escapes.gliders, index).tile == tile:
            own_heading = record_at(escapes.gliders, index).heading
            index += 1
        for heading in range(HEADINGS):
            is_counted = (fields.population != 0) & (heading != own_heading)
            fronts[heading] = max(fronts[heading], select(is_counted, _front_of(fields, heading), _FAR_BEHIND))


@inlined
def _keep_leaders(world: World, escapes: Escapes, first: int, end: int) -> int:
    """Drop from that part of the list the gliders that are not well ahead. Gives the list's new end."""
    fronts = escapes.fronts
    index = first
    while index < end:
        glider = record_at(escapes.gliders, index)
        heading = glider.heading
        rear = _along(heading, glider.x + 1, glider.y + 1) - 2
        if rear >= fronts[heading] + _SAFE_LEAD_CELLS:
            index += 1
            continue
        # A glider that stays is part of the front for those that fly its way, so all are looked at again.
        fronts[heading] = max(fronts[heading], _front_of(record_at(world.tiles, glider.tile), heading))
        index = first
        end -= 1
        last = record_at(escapes.gliders, end)
        glider.x, glider.y = last.x, last.y
        glider.bits = last.bits
        glider.heading = last.heading
        glider.tile = last.tile
    return end


@inlined
def remove_escaped(world: World, escapes: Escapes, count: int) -> int:
    """Add to the `count` gliders that have escaped so far, and give their new number.

    This must come just after a sample, when each tile's population is right. The board's goes on counting them.
    """
    end = _list_gliders(world, escapes, count)
    if end == count:
        return count
    _measure_fronts(world, escapes, count, end)
    end = _keep_leaders(world, escapes, count, end)
    for index in range(count, end):
        glider = record_at(escapes.gliders, index)
        rows = offset(present_cells(world), TILE_WORDS * glider.tile)
        for word in range(TILE_WORDS):
            rows[word] = 0
        record_at(world.tiles, glider.tile).population = 0
        glider.x, glider.y = corner_at(glider, -world.state.generation)
    return end
