"""The Python interface that `lifelab` exports. docs/scripting.md describes it."""

import operator
import os
import warnings
from collections.abc import Iterable
from typing import Any

from lifelab.analysis.budget import DEFAULT_GENERATIONS
from lifelab.analysis.classify.classification import Classification
from lifelab.catalogue.sources import read_source
from lifelab.core import Pattern, PatternWarning
from lifelab.engines.stepping import advanced
from lifelab.formats.reader import ReadResult, choose, read_text
from lifelab.render.animation import Animation
from lifelab.render.export import export
from lifelab.render.image import ImageStyle, png_bytes, render_image
from lifelab.render.themes import theme_named


class _Backend:
    """Does for `Pattern` what takes the engines and the writers."""

    def advance(self, pattern: Pattern, generations: int, engine: str) -> Pattern:
        return advanced(pattern, generations, name=engine)

    def save(self, pattern: Pattern, path: str | os.PathLike[str], **options: Any) -> None:
        style = ImageStyle(options["cell_size"], options["margin"], options["grid"], theme_named(options["theme"]))
        animation = Animation(options["frames"], options["every"], loop=options["loop"])
        _warn(export(pattern, path, style, animation=animation))

    def png(self, pattern: Pattern) -> bytes:
        return png_bytes(render_image(pattern, ImageStyle(margin=1, fit=600)))


Pattern.backend = _Backend()


def load(source: str | os.PathLike[str], *, pick: int | None = None) -> Pattern:
    """The pattern of a file, a library name, an apgcode, or `-` for standard input."""
    return _chosen(read_source(source), pick)


def parse(text: str | bytes, *, pick: int | None = None) -> Pattern:
    """The pattern in a text of any format. Where there are several, `pick` counts from 1."""
    return _chosen(read_text(text), pick)


def classify(pattern: Pattern, max_generations: int = DEFAULT_GENERATIONS) -> Classification:
    """What the pattern is, or what becomes of it within that many generations."""
    from lifelab.analysis.classify import classifier

    if operator.index(max_generations) < 0:
        raise ValueError(f"max_generations is {max_generations}, below 0")
    return classifier.classify(pattern, operator.index(max_generations))


def _chosen(found: list[ReadResult], pick: int | None) -> Pattern:
    chosen = choose(found, pick, "pick=N")
    _warn(chosen.warnings)
    return chosen.pattern


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, PatternWarning, stacklevel=4)
