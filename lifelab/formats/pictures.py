"""Reading a picture of a pattern as its cells: two colours, a whole number of pixels a cell, and perhaps grid lines."""

import io
import math

import numpy as np
from PIL import Image

from lifelab.core import Bytes, Ints, Mask, Pattern, PatternError, QuadTree
from lifelab.formats import embedded
from lifelab.formats.photos import in_colour, opened_image

# Dead, alive, and thin and bold grid lines over each.
_MOST_COLOURS = 6
_NOT_CELLS = "this picture is no pattern, which has cells of two colours; `lifelab photo` runs Life on it"


def text_in_png(data: bytes) -> str | None:
    """The text of the pattern that a PNG holds, if it holds one."""
    if not data.startswith(b"\x89PNG") or embedded.PNG_KEY.encode() not in data:
        return None
    with opened_image(io.BytesIO(data), ("PNG",)) as image:
        held = getattr(image, "text", {}).get(embedded.PNG_KEY)
    return held and embedded.pattern_part(held)


def read_picture(data: bytes) -> tuple[Pattern, list[str]]:
    """The pattern of a PNG, GIF or PBM file, and what had to be assumed about it."""
    with opened_image(io.BytesIO(data.lstrip()), ("PNG", "GIF", "PPM")) as image:
        is_bitmap, words = image.format == "PPM", [str(image.info.get(key, "")) for key in ("Title", "Author")]
        warnings = ["the picture is animated; its first frame was read"] if getattr(image, "is_animated", False) else []
        shades = _shades(image)
    boundaries = [np.flatnonzero((shades[1:] != shades[:-1]).any(axis=1)) + 1 for shades in (shades, shades.T)]
    if not (samples := _between_grid_lines(shades, boundaries)):
        size = math.gcd(*np.concatenate([np.diff(each) for each in boundaries]).tolist())
        size = size or math.gcd(*shades.shape, *np.concatenate(boundaries).tolist())
        # A PBM is nearly always a pixel a cell, so a larger cell must fit its edges too, and not be a block's width.
        if is_bitmap and (size < 3 or math.gcd(size, *shades.shape, *np.concatenate(boundaries).tolist()) != size):
            size = 1
        samples = _every(size, shades, boundaries)
        if (
            size == 1
            and min(np.diff(each).min(initial=99) for each in boundaries) > 3
            and max(map(len, boundaries)) > 2
            and not is_bitmap
        ):
            warnings.append(
                "the picture's cells are not a whole number of pixels wide, so each pixel was read as a cell"
            )
    else:
        size = 1
    cells = shades[np.ix_(*samples)]
    if len(np.unique(cells)) != 2 and not is_bitmap:
        raise PatternError(_NOT_CELLS)
    alive = cells == 0 if is_bitmap else _alive(cells, warnings)
    if size % 2 == 0 and alive.any() and not _has_neighbours(alive):
        alive = alive.repeat(2, axis=0).repeat(2, axis=1)
        warnings.append("the picture's squares could be blocks or lone cells; they were read as blocks")
    return Pattern(QuadTree.from_array(alive), name=words[0], author=words[1]), warnings


def _shades(image: Image.Image) -> Bytes:
    """Each pixel's rank among the picture's colours, darkest first, as it would look on white."""
    if image.mode == "1":
        return np.asarray(image).astype(np.uint8)
    image = in_colour(image).convert("RGBA")
    if not (colours := image.getcolors(_MOST_COLOURS)):
        raise PatternError(_NOT_CELLS)
    pixels, shades = np.asarray(image).view("<u4")[..., 0], np.zeros(image.size[::-1], np.uint8)
    visible = [colour for _, colour in colours if isinstance(colour, tuple) and colour[3]]
    shades += len(visible)
    for rank, colour in enumerate(sorted(visible, key=lambda colour: (sum(colour[:3]), colour))):
        shades[pixels == int.from_bytes(bytes(colour), "little")] = rank
    return shades


def _between_grid_lines(shades: Bytes, boundaries: list[Ints]) -> list[Ints] | None:
    """A row and a column of pixels within each cell, if lines or gaps part the cells.

    The places where the picture changes are then by turns a line's start and its end, a pitch from the last but one.
    """
    # A frame may close the grid out of step.
    for inner in (boundaries, [each[:-1] for each in boundaries], [each[1:-1] for each in boundaries]):
        pitch = math.gcd(*np.concatenate([each[2:] - each[:-2] for each in inner]).tolist())
        if pitch < 3 or min(map(len, inner)) < 2:
            continue
        gaps = [int(each[1] - each[0]) % pitch for each in inner]
        line = min(gaps[0], pitch - gaps[0])
        # Lines in a colour of the cells must be thin, or a row of blocks would pass for a grid.
        widest = pitch / 2 if shades.max() > 1 else pitch / 4 + 0.01
        if 0 < line < widest and gaps[1] in (line, pitch - line):
            starts = [int(each[1] if gap == line else each[0]) for each, gap in zip(inner, gaps, strict=True)]
            middle = (pitch - line - 1) // 2
            return [
                np.arange((start + middle) % pitch, side, pitch)
                for start, side in zip(starts, shades.shape, strict=True)
            ]
    return None


def _every(size: int, shades: Bytes, boundaries: list[Ints]) -> list[Ints]:
    """A row and a column of pixels within each cell of that size, also of those that the picture's edge cuts."""
    starts = [int(each[0]) % size if len(each) else 0 for each in boundaries]
    return [np.unique([0, *range(start, side, size)]) for start, side in zip(starts, shades.shape, strict=True)]


def _alive(cells: Bytes, warnings: list[str]) -> Mask:
    """The cells that differ from the background, which is the colour of the border."""
    is_dark: Mask = cells == cells.min()
    share = np.concatenate([is_dark[0], is_dark[-1], is_dark[:, 0], is_dark[:, -1]]).mean()
    if 0.25 < share < 1 and not (share > 0.75 and is_dark.size > 400):
        warnings.append("the picture has no empty border to show its background; its dark cells were read as alive")
        return is_dark
    return ~is_dark if share > 0.5 else is_dark


def _has_neighbours(alive: Mask) -> bool:
    pairs = (
        (alive[1:], alive[:-1]),
        (alive[:, 1:], alive[:, :-1]),
        (alive[1:, 1:], alive[:-1, :-1]),
        (alive[1:, :-1], alive[:-1, 1:]),
    )
    return any((one & other).any() for one, other in pairs)
