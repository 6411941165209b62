"""`lifelab photo`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from lifelab.catalogue.sources import read_source
from lifelab.cli.common import Json, Result, count, one_of, progress_bar, reporting, show
from lifelab.cli.convert import Every, FrameTime, Loop, Output
from lifelab.cli.run import run_with_progress
from lifelab.core import CHANNELS, DIRECTIONS, Bytes, Pattern, PatternError, Photo, Treatment
from lifelab.engines.multistate.effects import EFFECTS
from lifelab.formats import photos
from lifelab.formats.codecs import lifepic
from lifelab.render import animation
from lifelab.render.export import IMAGES, check_destination, export, has_extension
from lifelab.render.image import PHOTO_PARTS, ImageStyle

_SAVED = (lifepic.EXTENSION, f"{lifepic.EXTENSION}.gz")
_SOURCE_HELP = "A JPEG, PNG or WebP file; sample; or squares:8x32 for 8 by 8 random squares of 32 pixels."


def command(
    source: Annotated[str, typer.Argument(metavar="IN", help=_SOURCE_HELP, show_default=False)],
    output: Output,
    generations: Annotated[int, typer.Option("--generations", "-g", parser=count, metavar="N", help="How many.")] = 0,
    effect: Annotated[str, one_of("--effect", EFFECTS, "What live cells do to their pixels.")] = Treatment.effect,
    threshold: Annotated[int, typer.Option(min=0, max=255, help="Cells start alive below it.")] = Treatment.threshold,
    invert: Annotated[bool, typer.Option("--invert", help="Cells start alive from the threshold up.")] = False,
    start: Annotated[str | None, typer.Option(metavar="PATTERN", help="Cells start as this instead.")] = None,
    channels: Annotated[str, one_of("--channels", CHANNELS, "Which are boards.")] = Treatment.channels,
    direction: Annotated[str, one_of("--direction", DIRECTIONS, "pull: from where.")] = Treatment.direction,
    rate: Annotated[float, typer.Option("--rate", "-r", min=0, max=4, help="logistic: r.")] = Treatment.rate,
    shows: Annotated[str, one_of("--show", PHOTO_PARTS, "What OUT shows.")] = "picture",
    dither: Annotated[bool, typer.Option("--dither", help="For a pattern file: shade by dithering.")] = False,
    every: Every = 1,
    loop: Loop = "loop",
    frame_time: FrameTime = 100,
    as_json: Json = False,
) -> None:
    """Run Life on a picture. A .png gets generation N, a .gif or .apng the run, and a .rle the picture as a pattern."""
    is_picture = has_extension(output, *IMAGES, *_SAVED)
    if start is not None and not is_picture:
        raise typer.BadParameter("--start is for a picture or an animation, not for a pattern file")
    with reporting(as_json, source):
        check_destination(output)
        treatment = Treatment(effect, direction, rate, channels, threshold, invert)
        photo, options = Photo(_pixels(source), treatment), None
        pattern = Pattern.on_photo(photo, None if start is None else read_source(start)[0].pattern.alive)
        if has_extension(output, *animation.EXTENSIONS):
            frames = -(-generations // max(every, 1)) + 1
            options = animation.Animation(frames, every, frame_time, loop, generations)
        else:
            pattern, _ = run_with_progress(
                pattern if is_picture else Pattern(photos.cells_of_photo(photo, dither)), generations
            )
        with progress_bar("Writing") as progress:
            export(pattern, output, ImageStyle(shows=shows), progress, options)
    show(Result({"file": source, "output": output, "generation": generations}, f"Wrote {output}"), as_json)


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
