"""Stepping a tile that has marks or lies by an uneven edge, and waking the tiles that changes reach."""

from lifelab.engines.kernels.intrinsics import (
    Pointer,
    count_bits,
    inlined,
    lowest_bit,
    offset,
    set_chosen_bytes,
    signed,
    without_lowest_bit,
)
from lifelab.engines.kernels.tiles.layout import (
    GATHERED_WORDS,
    MARKED_PLANES,
    MISSING,
    UNEVEN,
    WANTED,
    RoundWork,
    TileBoard,
)
from lifelab.engines.kernels.tiles.places import is_off_grid, tile_size
from lifelab.engines.kernels.vectors.square import gather_tile, step_gathered_tile, step_marked_tile
from lifelab.engines.kernels.vectors.tile_layout import (
    EAST,
    EVERYWHERE,
    HALO,
    NEIGHBOURS,
    NORTH,
    NORTH_EAST,
    NORTH_WEST,
    SOUTH,
    SOUTH_EAST,
    SOUTH_WEST,
    TILE_WORDS,
    WEST,
    word_of_square_row,
)


@inlined
def _gather_uneven(board: TileBoard, old: Pointer, tile: int, out: Pointer) -> None:
    """Lay out the three squares of `step_gathered_tile` for a tile of any size."""
    state = board.state
    links = offset(board.links, NEIGHBOURS * tile)
    x, y = board.places[2 * tile], board.places[2 * tile + 1]
    width, height = tile_size(x, state.width), tile_size(y, state.height)
    west_width = tile_size(x - 1, state.width)
    north_height = tile_size(y - 1, state.height)
    rim = (1 << HALO) - 1
    inner = ((1 << width) - 1) << HALO
    allowed = inner
    if not is_off_grid(x - 1, state.width, state.wraps):
        allowed |= rim
    if not is_off_grid(x + 1, state.width, state.wraps):
        allowed |= rim << (HALO + width)
    for index in range(GATHERED_WORDS):
        out[index] = 0
    # The square's rows come from three bands of tiles: those above, those level with it, and those below.
    for band in range(-1, 2):
        if is_off_grid(y + band, state.height, state.wraps):
            continue
        if band == 0:
            west, middle, east = links[WEST], tile, links[EAST]
            first, end = HALO, HALO + height
            row_shift = 0
        elif band < 0:
            west, middle, east = links[NORTH_WEST], links[NORTH], links[NORTH_EAST]
            first, end = max(0, HALO - north_height), HALO
            row_shift = north_height
        else:
            west, middle, east = links[SOUTH_WEST], links[SOUTH], links[SOUTH_EAST]
            first, end = HALO + height, 2 * HALO + height
            row_shift = -height
        for row in range(first, end):
            source = offset(old, word_of_square_row(row + row_shift))
            word = word_of_square_row(row)
            beside = (source[TILE_WORDS * west] >> west_width) | (source[TILE_WORDS * east] << width)
            out[word] = source[TILE_WORDS * middle] | beside
            out[TILE_WORDS + word] = allowed
            out[2 * TILE_WORDS + word] = inner if band == 0 else 0


@inlined
def step_with_marks(work: RoundWork, tile: int, stride: int) -> int:
    """Step a tile of LifeHistory, and give the reach of its changes."""
    board, room = work.board, work.room
    is_uneven = board.marks[UNEVEN * room + tile]
    for plane in range(MARKED_PLANES):
        source = offset(work.old, 2 * TILE_WORDS * room * plane)
        out = offset(work.squares, GATHERED_WORDS * plane)
        if is_uneven:
            _gather_uneven(board, source, tile, out)
        else:
            gather_tile(source, tile, offset(board.links, NEIGHBOURS * tile), out)
    old, new = offset(work.old, TILE_WORDS * tile), offset(work.new, TILE_WORDS * tile)
    reach: int = step_marked_tile(work.squares, old, new, 2 * room, stride, work.network)
    return EVERYWHERE if reach and is_uneven else reach


@inlined
def step_uneven(work: RoundWork, tile: int, stride: int) -> int:
    """Step a tile by an uneven edge. Its edges are not where a reach is measured, so a change wakes every side."""
    _gather_uneven(work.board, work.old, tile, work.squares)
    old, new = offset(work.old, TILE_WORDS * tile), offset(work.new, TILE_WORDS * tile)
    return EVERYWHERE if step_gathered_tile(work.squares, old, new, stride, work.network) else 0


@inlined
def wake_reached(work: RoundWork, woken: Pointer, group: int, stepped: int, reaches: Pointer) -> None:
    """Mark for the next round the tiles that a group's changes reach. `stepped` has a bit for each that was visited."""
    board, room = work.board, work.room
    for index in range(count_bits(stepped)):
        tile = group + lowest_bit(stepped)
        stepped = without_lowest_bit(stepped)
        reach = signed(reaches[index])
        if reach:
            set_chosen_bytes(woken, offset(board.links, NEIGHBOURS * tile), reach, tile)
            woken[tile] = 1
            wanted = reach & board.marks[MISSING * room + tile]
            if wanted:
                board.marks[WANTED * room + tile] = wanted
                board.state.is_growing = True
