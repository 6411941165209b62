"""Life on a picture."""

import os
import re
from dataclasses import replace
from pathlib import Path

from lifelab.api.arguments import Source, check_choice, given, warn, whole
from lifelab.core import CHANNELS, DIRECTIONS, Bytes, Pattern, PatternError, Photo, PhotoSettings, Progress
from lifelab.engines.multistate.effects import EFFECTS
from lifelab.engines.stepping import run_reporting
from lifelab.formats import photos
from lifelab.formats.codecs import lifepic
from lifelab.render import animation
from lifelab.render.export import IMAGES, check_destination, export, has_extension
from lifelab.render.image import PHOTO_PARTS, ImageStyle

_SAVED = (lifepic.EXTENSION, f"{lifepic.EXTENSION}.gz")


def photo(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    generations: int = 0,
    *,
    effect: str = PhotoSettings.effect,
    threshold: int = PhotoSettings.threshold,
    invert: bool = False,
    start: Source | None = None,
    channels: str = PhotoSettings.channels,
    direction: str = PhotoSettings.direction,
    rate: float = PhotoSettings.rate,
    show: str = "picture",
    dither: bool = False,
    every: int = 1,
    loop: str = "loop",
    frame_time: int = 100,
) -> Pattern:
    """Run Life on a picture, as `lifelab photo` does, and give the pattern that is saved as `output`."""
    check_choice("effect", effect, EFFECTS)
    check_choice("channels", channels, CHANNELS)
    check_choice("direction", direction, DIRECTIONS)
    check_choice("show", show, PHOTO_PARTS)
    if not (whole("threshold", threshold, 0) <= 255 and 0 <= rate <= 4):
        raise ValueError("threshold is from 0 to 255, and rate from 0 to 4")
    if start is not None and not holds_picture(output):
        raise ValueError("start is for a picture or an animation, not for a pattern file")
    settings = PhotoSettings(effect, direction, rate, channels, threshold, bool(invert))
    first = None if start is None else given(start, "photo")
    pattern, warnings = run_photo(
        source, output, whole("generations", generations, 0), settings, first, dither,
        ImageStyle(shows=show), animation.Animation(None, every, frame_time, loop), Progress(),
    )  # fmt: skip
    warn(warnings)
    return pattern


def holds_picture(output: str | os.PathLike[str] | None) -> bool:
    return output is None or has_extension(output, *IMAGES, *_SAVED)


def run_photo(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str] | None,
    generations: int,
    settings: PhotoSettings,
    start: Pattern | None,
    dithers: bool,
    style: ImageStyle,
    timing: animation.Animation,
    progress: Progress,
) -> tuple[Pattern, list[str]]:
    """The pattern that is saved, which for an animation is its first frame; and the warnings."""
    if output is not None:
        check_destination(output)
    picture, options = Photo(_pixels(os.fspath(source)), settings), None
    pattern = Pattern.on_photo(picture, start.alive if start else None)
    if output is not None and has_extension(output, *animation.EXTENSIONS):
        options = replace(timing, frames=-(-generations // timing.every) + 1, last=generations)
    else:
        pattern = pattern if holds_picture(output) else Pattern(photos.cells_of_photo(picture, dithers))
        pattern = run_reporting(pattern, generations, progress)[0]
    return pattern, [] if output is None else export(pattern, output, style, progress, options)


def _pixels(source: str) -> Bytes:
    """A file goes before a name."""
    squares = re.fullmatch(r"squares:([1-9][0-9]{0,4})x([1-9][0-9]{0,4})", source)
    if (squares or source == "sample") and not Path(source).is_file():
        return photos.colour_squares(*map(int, squares.groups())) if squares else photos.read_photo(photos.SAMPLE)[0]
    if source.startswith("squares:") and not Path(source).exists():
        raise PatternError("give the squares across and the pixels of each, both from 1, as in squares:8x32")
    if has_extension(source, *_SAVED) and not photos.is_photo(source):
        raise PatternError("a saved run is not a photograph: `lifelab run` and `lifelab convert` take it further")
    return photos.read_photo(source)[0]
