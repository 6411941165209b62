"""Saving a pattern under any name that LifeLab can write, pictures and animations included."""

import os

from lifelab.core import Pattern, PatternError, Progress
from lifelab.formats.writer import format_for, write_file
from lifelab.render import animation as animations
from lifelab.render.animation import Animation, AnimationRenderer, animation_period
from lifelab.render.image import ImageStyle, render_image, write_png
from lifelab.storage.atomic import check_folder

PICTURE = ".png"
IMAGES = (PICTURE, *animations.EXTENSIONS)
_NOT_ANIMATED = "the settings for animations were not used: those are .gif and .apng files"


def has_extension(path: str | os.PathLike[str], *extensions: str) -> bool:
    return os.fspath(path).lower().endswith(extensions)


def check_destination(path: str | os.PathLike[str]) -> None:
    """Refuse an unknown extension or a missing folder, before any long work is done for it."""
    if not has_extension(path, *IMAGES):
        format_for(path, also=IMAGES)
    check_folder(path)


def export(
    pattern: Pattern,
    path: str | os.PathLike[str],
    style: ImageStyle | None = None,
    progress: Progress | None = None,
    animation: Animation | None = None,
) -> list[str]:
    """Save by the extension, and give what the format could not hold. A .png is animated if frames are asked for."""
    check_destination(path)
    style, progress, animation = style or ImageStyle(), progress or Progress(), animation or Animation()
    is_animated = has_extension(path, *animations.EXTENSIONS) or (has_extension(path, PICTURE) and animation.frames)
    unused = [] if is_animated or animation == Animation() else [_NOT_ANIMATED]
    if not has_extension(path, *IMAGES):
        return write_file(pattern, path, progress) + unused
    try:
        if not is_animated:
            write_png(render_image(pattern, style), path, pattern)
        else:
            AnimationRenderer(pattern, animation, style, animation_period(pattern, progress.quiet())).write(
                path, progress
            )
    except PatternError as error:
        raise PatternError(error.cause, source=os.fspath(path)) from None
    return unused
