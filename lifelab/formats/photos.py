"""Photographs as pixels, and as ordinary patterns."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from lifelab.core import Bytes, PatternError, Photo, QuadTree
from lifelab.core.limits import MAX_PIXELS
from lifelab.formats.decoding import read_failure
from lifelab.storage.folders import RESOURCES

SAMPLE = RESOURCES / "sample.png"
EXTENSIONS = (".jpg", ".jpeg", ".png", ".webp", ".gif")
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_TURNS = ("FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_270", "TRANSVERSE", "ROTATE_90")
# What puts a picture upright, by its EXIF orientation.
_UPRIGHT = {number: Image.Transpose[name] for number, name in enumerate(_TURNS, 2)}
# Editors leave megabytes of XMP in one chunk. Pillow's limit on all of a file's text still holds.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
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
    return start.startswith((b"\x89PNG", b"GIF8", b"\xff\xd8\xff")) or (start[:4], start[8:]) == (b"RIFF", b"WEBP")


@contextmanager
def opened_image(file: str | os.PathLike[str] | BinaryIO, formats: tuple[str, ...]) -> Iterator[Image.Image]:
    """An image within the limit, whose every failure to load is a PatternError."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as image:
            if image.width * image.height > MAX_PIXELS:
                raise PatternError(_TOO_LARGE)
            yield image
    except Exception as error:
        # Pillow's decoders raise all sorts of things for a damaged file.
        raise PatternError(
            _cause(error), source=os.fspath(file) if isinstance(file, str | os.PathLike) else None
        ) from None


def read_photo(path: str | os.PathLike[str], longest_side: int | None = None) -> tuple[Bytes, bool]:
    """The upright picture indexed [channel, y, x], as RGB or RGBA, and whether it had to be made smaller."""
    with opened_image(path, _FORMATS) as stored:
        image = in_colour(stored)
        # Malformed EXIF data takes nothing from the pixels.
        with suppress(Exception):
            image = image.transpose(_UPRIGHT[stored.getexif()[ExifTags.Base.Orientation]])
    size = image.size
    if longest_side:
        image.thumbnail((longest_side, longest_side))
    return np.ascontiguousarray(np.moveaxis(np.asarray(image), 2, 0)), image.size != size


def _cause(error: Exception) -> str:
    if isinstance(error, PatternError):
        return str(error)
    if isinstance(error, FileNotFoundError | IsADirectoryError | PermissionError):
        return read_failure(error)
    causes: dict[type[Exception], str] = {
        MemoryError: "there is not enough memory",
        Image.DecompressionBombError: _TOO_LARGE,
        UnidentifiedImageError: "this is not a JPEG, WebP, GIF or PNG picture, or its start is damaged",
    }
    return causes.get(type(error), "the picture is damaged or truncated")


def in_colour(image: Image.Image) -> Image.Image:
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
    grey, settings = photo.brightness(), photo.settings
    is_dark = ~np.asarray(Image.fromarray(grey).convert("1")) if dithers else grey < settings.threshold
    is_solid = photo.levels[3] >= 128 if len(photo.levels) == 4 else True
    return QuadTree.from_array((is_dark != settings.is_inverted) & is_solid)
