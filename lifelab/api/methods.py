"""Those methods of `Pattern` that take the engines, the analysis or the writers."""

import os
from typing import Any

from lifelab.api.arguments import warn
from lifelab.core import Pattern, PatternError, Progress
from lifelab.core.backend import ResultList
from lifelab.engines.births import generation_counts
from lifelab.engines.stepping import advanced
from lifelab.formats.writer import format_for, losses, write_text

Options = dict[str, Any]


def advance(pattern: Pattern, generations: int, engine: str) -> Pattern:
    return advanced(pattern, generations, name=engine)


def save(pattern: Pattern, path: str | os.PathLike[str], style: Options, timing: Options, figure: Options) -> None:
    from lifelab.render.animation import Animation
    from lifelab.render.export import export
    from lifelab.render.figures.figure import FigureOptions
    from lifelab.render.image import ImageStyle
    from lifelab.render.themes import theme_named

    look = ImageStyle(style["cell_size"], style["margin"], style["grid"], theme_named(style["theme"]))
    warn(export(pattern, path, look, animation=Animation(**timing), options=FigureOptions(**figure)))


def to_rle(pattern: Pattern) -> str:
    warn(losses(pattern, format_for(".rle")))
    return write_text(pattern)


def history(pattern: Pattern, generations: int) -> list[tuple[int, int, int, int]]:
    return list(generation_counts(pattern, generations, Progress()))


def rewind(pattern: Pattern, generations: int) -> Pattern:
    from lifelab.analysis.reactions.rewinding import rewound

    return rewound(pattern, generations)


def objects(pattern: Pattern) -> list[Pattern]:
    from lifelab.analysis.budget import MAX_POPULATION, MAX_SPAN
    from lifelab.analysis.known_patterns import name_of
    from lifelab.analysis.objects.board_objects import find_objects

    live = pattern.without_colours
    if pattern.population > MAX_POPULATION or max((pattern.bounds or (0,))[-2:]) > MAX_SPAN:
        raise PatternError(f"objects are listed for up to {MAX_POPULATION:,} cells and 2^50 across; crop it first")
    found = ResultList[Pattern]()
    for thing in sorted(find_objects(live), key=lambda thing: (thing.reach.y, thing.reach.x)):
        cells = live.wrapped(thing.tree)
        name = thing.name or (thing.apgcode and name_of(thing.apgcode, live.rule)) or ""
        board = cells if pattern.scores is None else pattern.board.with_notes(()) & cells
        found.append(Pattern(board, pattern.rule, pattern.generation, name))
    return found
