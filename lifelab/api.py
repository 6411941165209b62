"""The Python interface that `lifelab` exports. docs/python.md describes it."""

from __future__ import annotations

import operator
import os
import warnings
from dataclasses import fields
from typing import Self

from lifelab.analysis.budget import DEFAULT_GENERATIONS
from lifelab.analysis.classify.classification import Classification
from lifelab.catalogue.sources import read_source
from lifelab.core import pattern as core
from lifelab.core.errors import PatternWarning
from lifelab.engines.stepping import advanced
from lifelab.formats.reader import ReadResult, choose, read_text
from lifelab.render.animation import Animation
from lifelab.render.export import export
from lifelab.render.image import ImageStyle, png_bytes, render_image
from lifelab.render.themes import theme_named


class Pattern(core.Pattern):
    """Live cells under a rule. It never changes: every operation gives a new one."""

    def advance(self, generations: int = 1, engine: str = "auto") -> Self:
        """The pattern that many generations on. `engine` is auto, scipy, tiles or hashlife."""
        if operator.index(generations) < 0:
            raise ValueError(f"a pattern cannot go back: generations is {generations}")
        return advanced(self, operator.index(generations), name=engine)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        cell_size: int | None = None,
        margin: int = 2,
        grid: bool | None = None,
        theme: str = "classic",
        frames: int | None = None,
        every: int = 1,
        loop: str = "loop",
    ) -> None:
        """Write a file in the format of its extension. The options are for pictures and animations."""
        style = ImageStyle(cell_size, margin, grid, theme_named(theme))
        _warn(export(self, path, style, animation=Animation(frames, every, loop=loop)), depth=3)

    def _repr_png_(self) -> bytes:
        return png_bytes(render_image(self, ImageStyle(margin=1, fit=600)))


def load(source: str | os.PathLike[str], *, pick: int | None = None) -> Pattern:
    """The pattern of a file, a library name, an apgcode, or `-` for standard input."""
    return _chosen(read_source(source), pick)


def parse(text: str | bytes, *, pick: int | None = None) -> Pattern:
    """The pattern in a text of any format. Where there are several, `pick` counts from 1."""
    return _chosen(read_text(text), pick)


def classify(pattern: core.Pattern, max_generations: int = DEFAULT_GENERATIONS) -> Classification:
    """What the pattern is, or what becomes of it within that many generations."""
    pass

    from lifelab.analysis.classify import classifier

    if operator.index(max_generations) < 0:
        raise ValueError(f"max_generations is {max_generations}, below 0")
    return classifier.classify(pattern, operator.index(max_generations))


def _chosen(found: list[ReadResult], pick: int | None) -> Pattern:
    chosen = choose(found, pick, "pick=N")
    _warn(list(chosen.warnings), depth=4)
    return Pattern(*(getattr(chosen.pattern, field.name) for field in fields(core.Pattern)))


def _warn(messages: list[str], depth: int) -> None:
    for message in messages:
        warnings.warn(message, PatternWarning, stacklevel=depth)
