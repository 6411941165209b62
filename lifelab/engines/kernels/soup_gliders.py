"""Taking the gliders that have escaped off a soup's board, where they would keep tiles awake for ever.

In Life, no pattern's front moves diagonally faster than a glider does. So a glider that is well ahead of all else
along its diagonal meets nothing again. `headings` is empty of gliders for a rule in which that does not hold.
"""

from __future__ import annotations

from lifelab.engines.kernels.intrinsics import Pointer, inlined, lowest_bit, offset, signed
from lifelab.engines.kernels.soup_world import (
    CHANGED_AT,
    COUNT,
    ESCAPED,
    GENERATION,
    SIDE,
    TILE_SIZE,
    TILE_X,
    TILE_Y,
    TILES,
    World,
    present_cells,
    word_of,
)

MAX_ESCAPED = 4096
# A row of `escaped`: the corner that the glider would have had at generation 0, its 3×3 bits, its heading, its tile.
GLIDER_X, GLIDER_Y, GLIDER_BITS, HEADING, _TILE, GLIDER_SIZE = range(6)
# A heading's bit 0 is set if it goes west, and bit 1 if it goes north.
NO_GLIDER = -1
# The lead in x + y that leaves two dead cells between a glider and the rest, however both fronts jitter.
_LEAD = 10
_FAR_BEHIND = -(1 << 40)


@inlined
def _along(heading: int, x: int, y: int) -> int:
    return (1 - 2 * (heading & 1)) * x + (1 - (heading & 2)) * y


@inlined
def _front_of(world: World, tile: int, heading: int) -> int:
    """How far the tile's foremost corner is along that diagonal."""
    fields = offset(world.tiles, TILE_SIZE * tile)
    x, y = SIDE * fields[TILE_X] + (SIDE - 1) * (~heading & 1), SIDE * fields[TILE_Y] + (SIDE - 1) * (heading < 2)
    return _along(heading, x, y)


@inlined
def _read_glider(world: World, tile: int, headings: Pointer, glider: Pointer) -> bool:
    """Whether a tile of five cells is a glider that keeps clear of its edges, and so of any in the next tile."""
    rows, columns, top = offset(present_cells(world), 32 * tile), 0, 0
    for y in range(SIDE - 1, -1, -1):
        columns |= signed(rows[word_of(y)])
        top = y if rows[word_of(y)] else top
    left = lowest_bit(columns) - 4
    if min(left, top) < 2 or max(left, top) > SIDE - 5:
        return False
    bits = 0
    for y in range(3):
        bits |= (signed(rows[word_of(top + y)]) >> left + 4 & 7) << 3 * y
    fields = offset(world.tiles, TILE_SIZE * tile)
    glider[GLIDER_X], glider[GLIDER_Y] = SIDE * fields[TILE_X] + left, SIDE * fields[TILE_Y] + top
    glider[GLIDER_BITS], glider[HEADING], glider[_TILE] = bits, headings[bits], tile
    return bool(headings[bits] != NO_GLIDER)


@inlined
def remove_escaped(world: World, headings: Pointer, escaped: Pointer, fronts: Pointer) -> None:
    """Just after a sample, when each tile's count is right. The population goes on counting those removed."""
    state = world.state
    first = end = state[ESCAPED]
    for heading in range(4):
        fronts[heading] = _FAR_BEHIND
    for tile in range(1, state[TILES]):
        fields = offset(world.tiles, TILE_SIZE * tile)
        own, glider = NO_GLIDER, offset(escaped, GLIDER_SIZE * end)
        may_fly = fields[COUNT] == 5 and fields[CHANGED_AT] == state[GENERATION] and end < MAX_ESCAPED
        if may_fly and _read_glider(world, tile, headings, glider):
            own, end = glider[HEADING], end + 1
        for heading in range(4):
            is_counted = (fields[COUNT] != 0) & (heading != own)
            fronts[heading] = max(fronts[heading], _front_of(world, tile, heading) if is_counted else _FAR_BEHIND)
    # A glider that stays is part of the front for those that fly its way.
    index = first
    while index < end:
        glider = offset(escaped, GLIDER_SIZE * index)
        heading, index = glider[HEADING], index + 1
        if _along(heading, glider[GLIDER_X] + 1, glider[GLIDER_Y] + 1) - 2 < fronts[heading] + _LEAD:
            fronts[heading] = max(fronts[heading], _front_of(world, glider[_TILE], heading))
            index, end = first, end - 1
            for field in range(GLIDER_SIZE):
                glider[field] = escaped[GLIDER_SIZE * end + field]
    for index in range(first, end):
        glider = offset(escaped, GLIDER_SIZE * index)
        for word in range(32):
            present_cells(world)[32 * glider[_TILE] + word] = 0
        world.tiles[TILE_SIZE * glider[_TILE] + COUNT] = 0
        glider[GLIDER_X], glider[GLIDER_Y] = corner_at(glider, -state[GENERATION])
    state[ESCAPED] = end


@inlined
def corner_at(glider: Pointer, generation: int) -> tuple[int, int]:
    laps = generation // 4
    return glider[GLIDER_X] + _along(glider[HEADING], laps, 0), glider[GLIDER_Y] + _along(glider[HEADING], 0, laps)
