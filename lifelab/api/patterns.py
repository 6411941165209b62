"""Reading, running and classifying patterns. Each function imports its work, so that the commands start quickly."""

import json
import os
from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from lifelab.analysis.budget import DEFAULT_GENERATIONS
from lifelab.api.arguments import Source, check_texts, chosen, given, warn, whole
from lifelab.catalogue.sources import read_source
from lifelab.core import Pattern, Progress
from lifelab.formats.reader import read_text

if TYPE_CHECKING:
    from lifelab.analysis.classify.classification import Classification
    from lifelab.analysis.comparison import Comparison
    from lifelab.searches.syntheses.recipes.recipe import Recipe


def load(source: str | os.PathLike[str], *, pick: int | None = None) -> Pattern:
    """The pattern of a file, a library name, an apgcode, or `-` for standard input."""
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"load takes a path, a library name or an apgcode, not {type(source).__name__}")
    return chosen(read_source(source), pick)


def parse(text: str | bytes | Iterable[Any] | os.PathLike[str], *, pick: int | None = None) -> Pattern:
    """The pattern in a text of any format, or in a list or array. Where there are several, `pick` counts from 1."""
    if isinstance(text, os.PathLike):
        return chosen(read_source(text), pick)
    if isinstance(text, np.ndarray | list | tuple | set):
        text = _as_literal(text)
    if not isinstance(text, str | bytes | bytearray):
        raise TypeError(f"parse takes text, bytes, or a list or array of rows, not {type(text).__name__}")
    return chosen(read_text(bytes(text) if isinstance(text, bytearray) else text), pick)


def _as_literal(items: Iterable[Any]) -> str:
    """The text of a list, as it might be pasted. A set keeps its braces, which tell the reader that it holds cells."""
    if isinstance(items, set):
        return "{" + _as_literal(list(items))[1:-1] + "}"
    return json.dumps(items, default=_as_plain)


def _as_plain(value: object) -> object:
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"parse takes rows of 0 and 1, or (x, y) pairs, not {type(value).__name__}")
    return value.tolist()


def info(pattern: Source, *, cells: bool = False) -> dict[str, Any]:
    """The keys and values that `lifelab info --json` prints."""
    pattern = given(pattern, "info")
    where_present = {
        "scores": pattern.scores,
        "states": pattern.states,
        "marks": pattern.marks,
        "notes": [note._asdict() for note in pattern.notes] or None,
        "cells": pattern.cells.tolist() if cells else None,
    }
    return {
        "name": pattern.name or None,
        "rule": str(pattern.rule),
        "generation": pattern.generation,
        "population": pattern.population,
        "bounds": pattern.bounds and list(pattern.bounds),
        "author": pattern.author or None,
        "comments": list(pattern.comments),
    } | {key: value for key, value in where_present.items() if value is not None}


def run(pattern: Source, generations: int, engine: str = "auto", *, rule: str | None = None) -> Pattern:
    """The pattern that many generations on, under its own rule or the one given."""
    pattern = given(pattern, "run")
    return (pattern if rule is None else pattern.with_rule(rule)).advance(whole("generations", generations, 0), engine)


def convert(
    pattern: Source,
    output: str | os.PathLike[str],
    *,
    name: str | None = None,
    author: str | None = None,
    **options: Any,
) -> None:
    """Write a pattern in the format of the output's extension. The further options are those of `Pattern.save`."""
    _renamed(given(pattern, "convert"), name, author).save(output, **options)


def forum(pattern: Source, *, name: str | None = None, author: str | None = None) -> str:
    """The pattern as RLE in a [code] block, to paste into a post on the ConwayLife forums."""
    from lifelab.formats.forum import forum_post

    post = forum_post(_renamed(given(pattern, "forum"), name, author), Progress())
    warn(post.warnings)
    return post.text


def _renamed(pattern: Pattern, name: str | None, author: str | None) -> Pattern:
    from lifelab.formats.writer import renamed

    check_texts(name="" if name is None else name, author="" if author is None else author)
    return renamed(pattern, name, author)


def classify(pattern: Source, max_generations: int = DEFAULT_GENERATIONS) -> "Classification":
    """What the pattern is, or what becomes of it within that many generations; and whether it is known."""
    from lifelab.analysis.classify import classifier
    from lifelab.knowledge.asking import standing_of, with_standing

    pattern = given(pattern, "classify")
    result = classifier.classify(pattern, whole("max_generations", max_generations, 0))
    return with_standing(pattern, result, standing_of(pattern, result, Progress()))


def rewind(pattern: Source, generations: int) -> Pattern:
    """The pattern with its ships that many generations back."""
    return given(pattern, "rewind").rewind(generations)


def compare(first: Source, second: Source, generations: int = 0, *, align: bool = True) -> "Comparison":
    """The live cells in which two patterns differ that many generations on; `align` fits the second to the first."""
    from lifelab.analysis.comparison import Comparison, aligned

    first, second = given(first, "compare"), given(second, "compare")
    comparison = Comparison(first, aligned(first, second, Progress()) if align else second)
    return comparison.advanced(whole("generations", generations, 0))


def recipe(
    pattern: Source, *, seconds: float | None = None, workers: int | None = None, scheduler: str = ""
) -> "Recipe":
    """The cheapest way found to make an object from gliders, just where it stands.

    With `seconds`, it first searches that long for new steps, and keeps those that it finds in the catalogue.
    """
    from lifelab.searches.syntheses.step_search.searching_on import recipe_after

    if not isinstance(seconds, Real | None):
        raise TypeError(f"seconds is a number, not {type(seconds).__name__}")
    if workers is not None:
        workers = whole("workers", workers, 1)
    check_texts(scheduler=scheduler)
    found = recipe_after(given(pattern, "recipe"), seconds, workers, scheduler, Progress())
    warn(found.warnings)
    return found.recipe
