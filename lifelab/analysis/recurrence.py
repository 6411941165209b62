"""Whether a whole board comes back, perhaps moved, on any grid."""

import numpy as np

from lifelab.core import Grid, Ints, Mask, QuadTree, Surface

_FEW_CANDIDATES = 4


def translation(before: QuadTree, after: QuadTree, grid: Grid) -> tuple[int, int] | None:
    """The shortest move that the grid allows and that takes the one board to the other."""
    if before.population != after.population or not before.bounds or not after.bounds:
        return None
    if grid.surface is Surface.TORUS:
        return (0, 0) if before == after else _round_torus(before.cells(), after.cells(), grid)
    dx, dy = after.bounds.x - before.bounds.x, after.bounds.y - before.bounds.y
    is_allowed = not (dx and grid.width) and not (dy and grid.height)
    return (dx, dy) if is_allowed and before.shifted(dx, dy) == after else None


def onto_torus(cells: Ints, grid: Grid) -> Ints:
    """Cells from anywhere on the plane, counted so that the torus runs from 0 in each bounded direction."""
    x, y = cells[..., 0], cells[..., 1]
    x, y = x + grid.shift_x * (y // (grid.height or 1)), y + grid.shift_y * (x // (grid.width or 1))
    return np.stack([x % grid.width if grid.width else x, y % grid.height if grid.height else y], axis=-1)


def _round_torus(before: Ints, after: Ints, grid: Grid) -> tuple[int, int] | None:
    def keys(cells: Ints) -> Ints:
        x, y = np.moveaxis(onto_torus(cells, grid), -1, 0)
        numbers: Ints = y * grid.width + x if grid.width else x * grid.height + y
        return numbers

    targets = np.sort(keys(after))

    def land(cells: Ints) -> Mask:
        wanted = keys(cells)
        return np.asarray(targets[np.searchsorted(targets, wanted).clip(max=len(targets) - 1)] == wanted)

    # The first cell must go to some cell; a few others, spread over the board, weed out those moves.
    moves = after - before[0]
    for cell in before[np.linspace(0, len(before) - 1, 24).astype(int)]:
        if len(moves) > _FEW_CANDIDATES:
            moves = moves[land(cell + moves)]
    laps = np.array([grid.lap(i, j)
                     for i in (-2, -1, 0, 1, 2) for j in (-1, 0, 1, -2, 2)])  # fmt: skip
    ways = moves[:, None] + laps
    lengths = np.abs(ways).sum(axis=2)
    for index in np.argsort(lengths.min(axis=1, initial=2**62), kind="stable"):
        if land(before + moves[index]).all():
            dx, dy = ways[index, lengths[index].argmin()].tolist()
            return dx, dy
    return None
