"""Saving a pattern under any name that LifeLab can write, pictures included."""

from __future__ import annotations

import os

from lifelab.core.errors import PatternError
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.formats.writer import format_for, write_file
from lifelab.render.picture import PictureStyle, picture_of, write_png

PICTURE = ".png"


def check_destination(path: str | os.PathLike[str]) -> None:
    """Refuse an unknown extension, before any long work is done for it."""
    if not os.fspath(path).lower().endswith(PICTURE):
        format_for(path, also=(PICTURE,))


def export(
    pattern: Pattern,
    path: str | os.PathLike[str],
    style: PictureStyle | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Gives what the format could not hold."""
    check_destination(path)
    if not os.fspath(path).lower().endswith(PICTURE):
        return write_file(pattern, path, progress)
    try:
        write_png(picture_of(pattern, style or PictureStyle()), path, pattern)
    except PatternError as error:
        raise PatternError(error.cause, source=os.fspath(path)) from None
    return []
