"""Saving a pattern under any name that LifeLab can write, figures and animations included."""

import os
from dataclasses import replace

from lifelab.core import Pattern, PatternError, Progress
from lifelab.formats import embedded
from lifelab.formats.writer import cautions, format_for, write_file
from lifelab.render import animation as animations
from lifelab.render.animation import Animation, AnimationRenderer, animation_period
from lifelab.render.figures.figure import Figure, FigureOptions
from lifelab.render.figures.layout import lay_out_figure
from lifelab.render.figures.png import image_of
from lifelab.render.figures.svg import svg_of
from lifelab.render.image import ImageStyle, png_bytes
from lifelab.storage.atomic import atomic_file, check_folder

PNG = ".png"
SVG = ".svg"
FIGURES = (PNG, SVG)
IMAGES = (*FIGURES, *animations.EXTENSIONS)
_NOT_ANIMATED = "the settings for animations were not used: those are .gif and .apng files"
_NO_FIGURE = "the settings for figures were not used: those are still .png and .svg files"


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
    options: FigureOptions | None = None,
) -> list[str]:
    """Save by the extension, and give what the format could not hold. A .png is animated if frames are asked for."""
    check_destination(path)
    style = style or ImageStyle()
    progress = progress or Progress()
    animation = animation or Animation()
    options = options or FigureOptions()
    is_animated = has_extension(path, *animations.EXTENSIONS) or (has_extension(path, PNG) and animation.frames)
    is_figure = has_extension(path, *FIGURES) and not is_animated
    timing = replace(animation, every=1) if is_figure and options.phases > 1 else animation
    unused = [] if is_animated or timing == Animation() else [_NOT_ANIMATED]
    if not is_figure:
        pattern = pattern if options.marks else pattern.with_marks(False)
        pattern = pattern if options.notes else pattern.with_notes(())
        if replace(options, marks=True, notes=True, every=1) != FigureOptions():
            unused.append(_NO_FIGURE)
    if not has_extension(path, *IMAGES):
        return write_file(pattern, path, progress) + cautions(pattern, format_for(path)) + unused
    try:
        if is_figure:
            return write_figure(lay_out_figure(pattern, style, options, progress), path) + unused
        AnimationRenderer(pattern, animation, style, animation_period(pattern, progress.quiet())).write(path, progress)
    except PatternError as error:
        raise PatternError(error.cause, source=os.fspath(path)) from None
    if pattern.board.notes:
        return [*unused, "an animation does not show the notes"]
    return unused


def figure_bytes(figure: Figure, extension: str) -> tuple[bytes, list[str]]:
    """A figure as PNG or SVG that holds its pattern; or, with a warning, one that does not."""
    pattern = figure.pattern
    held = ""
    warnings = []
    try:
        held = "" if pattern.photo else embedded.held_text(pattern)
    except PatternError as error:
        warnings.append(f"the picture does not hold its pattern: {error.cause}")
    if extension == SVG:
        return svg_of(figure, held), warnings
    texts = {"Title": pattern.name, "Author": pattern.author, embedded.PNG_KEY: held}
    return png_bytes(image_of(figure), texts), warnings


def write_figure(figure: Figure, path: str | os.PathLike[str]) -> list[str]:
    data, warnings = figure_bytes(figure, SVG if has_extension(path, SVG) else PNG)
    with atomic_file(path) as file:
        file.write(data)
    return warnings
