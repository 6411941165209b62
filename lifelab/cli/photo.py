"""`lifelab photo`."""

from typing import Annotated

import typer

from lifelab.api.photos import holds_picture, run_photo
from lifelab.catalogue.sources import read_source
from lifelab.cli.common import Json, Result, count, one_of, progress_bar, reporting, show
from lifelab.cli.convert import Every, FrameTime, Loop, OutputArgument
from lifelab.core import CHANNELS, DIRECTIONS, PhotoSettings
from lifelab.engines.multistate.effects import EFFECTS
from lifelab.render.animation import Animation
from lifelab.render.image import PHOTO_PARTS, ImageStyle

_SOURCE_HELP = "A JPEG, PNG or WebP file; sample; or squares:8x32 for 8 by 8 random squares of 32 pixels."


def command(
    source: Annotated[str, typer.Argument(metavar="IN", help=_SOURCE_HELP, show_default=False)],
    output: OutputArgument,
    generations: Annotated[int, typer.Option("--generations", "-g", parser=count, metavar="N", help="How many.")] = 0,
    effect: Annotated[str, one_of("--effect", EFFECTS, "What live cells do to their pixels.")] = PhotoSettings.effect,
    threshold: Annotated[
        int, typer.Option(min=0, max=255, help="Cells start alive below it.")
    ] = PhotoSettings.threshold,
    invert: Annotated[bool, typer.Option("--invert", help="Cells start alive from the threshold up.")] = False,
    start: Annotated[str | None, typer.Option(metavar="PATTERN", help="Cells start as this instead.")] = None,
    channels: Annotated[str, one_of("--channels", CHANNELS, "Which are boards.")] = PhotoSettings.channels,
    direction: Annotated[str, one_of("--direction", DIRECTIONS, "pull: from where.")] = PhotoSettings.direction,
    rate: Annotated[float, typer.Option("--rate", "-r", min=0, max=4, help="logistic: r.")] = PhotoSettings.rate,
    shows: Annotated[str, one_of("--show", PHOTO_PARTS, "What OUT shows.")] = "picture",
    dither: Annotated[bool, typer.Option("--dither", help="For a pattern file: shade by dithering.")] = False,
    every: Every = 1,
    loop: Loop = "loop",
    frame_time: FrameTime = 100,
    as_json: Json = False,
) -> None:
    """Run Life on a picture. A .png gets generation N, a .gif or .apng the run, and a .rle the picture as a pattern."""
    if start is not None and not holds_picture(output):
        raise typer.BadParameter("--start is for a picture or an animation, not for a pattern file")
    with reporting(as_json, source), progress_bar("Running") as progress:
        settings = PhotoSettings(effect, direction, rate, channels, threshold, invert)
        first = None if start is None else read_source(start)[0].pattern
        timing = Animation(None, every, frame_time, loop)
        run_photo(source, output, generations, settings, first, dither, ImageStyle(shows=shows), timing, progress)
    show(Result({"file": source, "output": output, "generation": generations}, f"Wrote {output}"), as_json)
