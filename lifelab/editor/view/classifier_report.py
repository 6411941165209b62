"""All that the classifier panel shows about a board or a selection."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from lifelab.analysis.budget import Budget, seconds_for
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.classify.recurrence import translation
from lifelab.analysis.classify.report import report_rows
from lifelab.catalogue.database import CatalogueDamaged, has_catalogue
from lifelab.catalogue.duplicates import keys_of
from lifelab.catalogue.recognition import recognise
from lifelab.catalogue.store import Catalogue, open_catalogue
from lifelab.core.arrays import Bytes
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.rule import Rule
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import AT_ONCE, advance, engine_for
from lifelab.render.themes import Theme
from lifelab.render.thumbnail import period_map, thumbnail_frames

_MAX_THUMBNAIL_PHASES, _MAX_THUMBNAIL_CELLS = 600, 400_000
_USUAL_FRAMES, _MOST_FRAMES = 40, 120
_MAX_CELLS_COMPARED = 20_000


@dataclass(frozen=True, eq=False)
class ClassifierReport:
    pattern: Pattern
    result: Classification
    name: str | None
    # Whether it is in the library, in the catalogue, or new.
    standing: str
    rows: list[tuple[str, str]]
    thumbnail_frames: list[Bytes]
    period_map: tuple[Bytes, dict[int, str]] | None


def examine(
    pattern: Pattern,
    area: Rect | None,
    generations: int,
    options: EngineOptions,
    pixels: int,
    theme: Theme,
    progress: Progress,
) -> ClassifierReport:
    """`pixels` and `theme` are for the pictures."""
    part = pattern.with_tree(pattern.tree.inside(area)) if area else pattern
    result = classify(part, generations, Budget(seconds_for(generations), progress), options)
    cycle, measures = result.cycle, result.measures
    phases = [part.tree]
    if cycle and cycle.period <= _MAX_THUMBNAIL_PHASES and cycle.period * part.population <= _MAX_THUMBNAIL_CELLS:
        (dx, dy), period = cycle.displacement, cycle.period
        # The camera follows a ship, so that its film loops.
        phases = [
            QuadTree.from_cells(phase - (dx * t // period, dy * t // period)) for t, phase in enumerate(cycle.phases)
        ]
    cell_periods = None
    if measures and measures.period_map is not None and result.kind == "oscillator":
        cell_periods = period_map(measures.period_map, pixels, theme)
    known = recognise(part, result, progress, options)
    rows = [
        *([("Found", known.credit)] if known and known.credit and not result.name else []),
        *report_rows(result, part),
    ]
    return ClassifierReport(
        part,
        result,
        known.name if known else None,
        _standing(part, result, bool(known), progress, options),
        rows,
        thumbnail_frames(phases, pixels, theme),
        cell_periods,
    )


def catalogue_names(apgcodes: Iterable[str], rule: Rule) -> dict[str, str]:
    """What the user calls those of the objects that are in the catalogue."""
    if not has_catalogue():
        return {}
    with _catalogue_if_usable() as catalogue:
        return catalogue.names_of(apgcodes, rule) if catalogue else {}


@contextmanager
def _catalogue_if_usable() -> Iterator[Catalogue | None]:
    """A catalogue that is refused must not silence the classifier; damage is still reported."""
    with ExitStack() as stack:
        try:
            catalogue = stack.enter_context(open_catalogue())
        except CatalogueDamaged:
            raise
        except (PatternError, OSError):
            catalogue = None
        yield catalogue


def _standing(
    pattern: Pattern, result: Classification, is_known: bool, progress: Progress, options: EngineOptions
) -> str:
    if not 0 < pattern.population <= _MAX_CELLS_COMPARED:
        return ""
    own = None
    if has_catalogue():
        with _catalogue_if_usable() as catalogue:
            own = catalogue and catalogue.duplicate_of(pattern, keys_of(pattern, result), progress, options)
    if own:
        return f"In {'the library, and in ' if is_known else ''}your catalogue as “{own.name}”"
    return "In the library" if is_known else "New: not in the library or your catalogue"


def animated_thumbnail(
    pattern: Pattern, period: int | None, pixels: int, theme: Theme, progress: Progress
) -> list[Bytes]:
    """A period, or the first generations, with the camera following a ship."""
    engine = engine_for(pattern, AT_ONCE)
    length = 0 if pattern.population > _MAX_CELLS_COMPARED else min(period or _USUAL_FRAMES, _MOST_FRAMES)
    trees = [pattern.tree]
    for _ in range(length):
        advance(engine, 1, progress)
        trees.append(engine.snapshot())
    dx, dy = translation(trees[0], trees[-1], Grid()) or (0, 0)
    return thumbnail_frames(
        [
            tree.shifted(-dx * t // (length or 1), -dy * t // (length or 1))
            for t, tree in enumerate(trees[: length or 1])
        ],
        pixels,
        theme,
    )
