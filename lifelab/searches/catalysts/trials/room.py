"""The kernel's tables of where catalysts may stand, and of how a symmetry copies them."""

from collections.abc import Sequence

import numpy as np

from lifelab.core import IDENTITY, Ints, Mask, Orientation, Symmetry
from lifelab.engines.kernels.catalysts import layout
from lifelab.engines.kernels.catalysts.layout import HEIGHT, WIDTH, WORD_BITS, Room
from lifelab.searches.catalysts.trials.boards import NO_CELLS, board_of, border, for_kernel, key_of_shape, words_of
from lifelab.searches.catalysts.trials.stock import stamp_rows_for

NO_SYMMETRY = Symmetry()


def room_for(
    shapes: Sequence[Mask], barred: Mask, symmetry: Symmetry = NO_SYMMETRY, forbidden: Mask = NO_CELLS
) -> Room:
    """No catalyst has a cell that is `barred`, and the reaction none that is `forbidden`.

    The symmetry is counted from the window's corner, and the shapes must include each other's images under it.
    """
    numbers: dict[object, int] = {key_of_shape(shape): number for number, shape in enumerate(shapes)}
    moves = dict.fromkeys((IDENTITY, *symmetry.moves))
    images = np.array([[_image(shape, move, symmetry, numbers) for move in moves] for shape in shapes])
    alone = np.array([_free_corners(shape, barred) for shape in shapes])
    sizes = np.array([shape.shape for shape in shapes])
    free = np.array([_first_of_their_copies(own, alone, sizes) for own in images])
    # The sign bit is barred too.
    corners = np.pad(~words_of(free), ((0, 0), (stamp_rows_for(shapes), 0)))
    return Room(
        image_count=len(moves),
        images=images.flatten(),
        barred=for_kernel(corners),
        reachable=board_of(_covered(free, sizes) & ~border(1)),
        axes=board_of(_axes(symmetry)),
        forbidden=board_of(forbidden),
    )


def _axes(symmetry: Symmetry) -> Mask:
    """The cells that one of the moves, other than the identity, leaves in place."""
    y, x = np.indices(NO_CELLS.shape)
    halves = np.column_stack([2 * x.ravel() - symmetry.x, 2 * y.ravel() - symmetry.y])
    moves_that_keep = sum((move.of_cells(halves) == halves).all(axis=1) for move in {IDENTITY, *symmetry.moves})
    return np.reshape(moves_that_keep, NO_CELLS.shape) > 1


def _image(shape: Mask, move: Orientation, symmetry: Symmetry, numbers: dict[object, int]) -> Ints:
    """A row of `Room.images`."""
    height, width = shape.shape
    turned = move.of_array(shape)
    corners = symmetry._replace(moves=(move,)).images([(0, 0), (width - 1, height - 1)])
    row = np.zeros(layout.IMAGE_SIZE, np.int64)
    row[layout.IMAGE_SHAPE] = numbers[key_of_shape(turned)]
    row[[layout.IMAGE_X, layout.IMAGE_Y]] = np.min(list(corners), axis=0)
    row[[layout.X_PER_X, layout.Y_PER_X]] = move.of_cell(1, 0)
    row[[layout.X_PER_Y, layout.Y_PER_Y]] = move.of_cell(0, 1)
    return row


def _free_corners(shape: Mask, barred: Mask) -> Mask:
    """The corners at which a shape has no barred cell, and does not stick out of the window."""
    height = HEIGHT - shape.shape[0] + 1
    width = WIDTH - shape.shape[1] + 1
    is_free = NO_CELLS.copy()
    is_free[:height, :width] = True
    for y, x in np.argwhere(shape).tolist():
        is_free[:height, :width] &= ~barred[y : y + height, x : x + width]
    return is_free


def _first_of_their_copies(images: Ints, free: Mask, sizes: Ints) -> Mask:
    """The corners of one shape at which all its copies are free, and it stands for them by being the topmost."""
    y, x = np.indices(NO_CELLS.shape)
    is_free = ~NO_CELLS
    ranks = []
    for image in images:
        shape = image[layout.IMAGE_SHAPE]
        left = image[layout.IMAGE_X] + image[layout.X_PER_X] * x + image[layout.X_PER_Y] * y
        top = image[layout.IMAGE_Y] + image[layout.Y_PER_X] * x + image[layout.Y_PER_Y] * y
        is_inside = (left >= 0) & (left < WIDTH) & (top >= 0) & (top < HEIGHT)
        is_free &= is_inside & free[shape, top % HEIGHT, left % WIDTH]
        height, width = sizes[shape]
        middle = (2 * top + height) * 4 * WORD_BITS + 2 * left + width
        ranks.append(middle * len(free) + shape)
    return np.asarray(is_free & (ranks[0] == np.min(ranks, axis=0)))


def _covered(free: Mask, sizes: Ints) -> Mask:
    """The cells of every box that a shape may have."""
    covered = NO_CELLS.copy()
    for corners, (height, width) in zip(free, sizes.tolist(), strict=True):
        for y, x in np.ndindex(height, width):
            covered[y:, x:] |= corners[: HEIGHT - y, : WIDTH - x]
    return covered
