"""Photographs as pixels, and as ordinary patterns."""

import os
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lifelab.core import Bytes, PatternError, Photo, QuadTree
from lifelab.core.limits import MAX_PIXELS
from lifelab.storage.folders import RESOURCES

SAMPLE = RESOURCES / "sample.png"
EXTENSIONS = (".jpg", ".jpeg", ".png", ".webp")
_FORMATS = ("JPEG", "PNG", "WEBP")
_TOO_LARGE = f"the picture is past the limit of {MAX_PIXELS // 10**6} megapixels"


def is_photo(path: str | os.PathLike[str]) -> bool:
    """Whether a file starts as an image does. Only a regular file is looked into, as a pipe can be read just once."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            start = file.read(12)
    except (OSError, ValueError):
        return False
    return start.startswith((b"\x89PNG", b"\xff\xd8\xff")) or (start[:4], start[8:]) == (b"RIFF", b"WEBP")


def read_photo(path: str | os.PathLike[str], longest_side: int | None = None) -> tuple[Bytes, bool]:
    """The upright picture indexed [channel, y, x], as RGB or RGBA, and whether it had to be made smaller."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise PatternError(_TOO_LARGE)
            image = _in_colour(ImageOps.exif_transpose(stored) or stored)
    except Exception as error:
        # Pillow's decoders raise all sorts of things for a damaged file.
        raise PatternError(_cause(error), source=os.fspath(path)) from None
    size = image.size
    if longest_side:
        image.thumbnail((longest_side, longest_side))
    return np.ascontiguousarray(np.moveaxis(np.asarray(image), 2, 0)), image.size != size


def _cause(error: Exception) -> str:
    causes: dict[type[Exception], str] = {
        PatternError: str(error),
        FileNotFoundError: "no such file",
        IsADirectoryError: "this is a folder, not a file",
        PermissionError: "cannot be read: permission denied",
        MemoryError: "there is not enough memory",
        Image.DecompressionBombError: _TOO_LARGE,
        UnidentifiedImageError: "this is not a JPEG, PNG or WebP picture",
    }
    return causes.get(type(error), "the picture is damaged or truncated")


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow would clip 16 bits to 255 rather than scale them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def colour_squares(across: int, side: int, seed: int | None = None) -> Bytes:
    if (across * side) ** 2 > MAX_PIXELS:
        raise PatternError(_TOO_LARGE)
    colours = np.random.default_rng(seed).integers(0, 256, (3, across, across), np.uint8)
    return colours.repeat(side, axis=1).repeat(side, axis=2)


def cells_of_photo(photo: Photo, dithers: bool) -> QuadTree:
    """Dark pixels live, or light ones if it is inverted. Transparent ones never do."""
    grey, treatment = photo.brightness(), photo.treatment
    is_dark = ~np.asarray(Image.fromarray(grey).convert("1")) if dithers else grey < treatment.threshold
    is_solid = photo.levels[3] >= 128 if len(photo.levels) == 4 else True
    return QuadTree.from_array((is_dark != treatment.is_inverted) & is_solid)
