"""All that the classifier panel shows about a board or a selection."""

from __future__ import annotations

from dataclasses import dataclass

from lifelab.analysis.budget import Budget, seconds_for
from lifelab.analysis.classification import Classification
from lifelab.analysis.fate import classify
from lifelab.analysis.report import report_rows
from lifelab.catalogue.library import recognise
from lifelab.core.arrays import Bytes
from lifelab.core.geometry import Rect
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.core.quadtree import QuadTree
from lifelab.engines.protocol import EngineOptions
from lifelab.render.themes import Theme
from lifelab.render.thumbnail import film, period_map

_MAX_FILM_PHASES, _MAX_FILM_CELLS = 600, 400_000


@dataclass(frozen=True, eq=False)
class Findings:
    pattern: Pattern
    result: Classification
    name: str | None
    rows: list[tuple[str, str]]
    film: list[Bytes]
    period_map: tuple[Bytes, dict[int, str]] | None


def examine(
    pattern: Pattern,
    area: Rect | None,
    generations: int,
    options: EngineOptions,
    pixels: int,
    theme: Theme,
    progress: Progress,
) -> Findings:
    """`pixels` and `theme` are for the pictures."""
    part = pattern.with_tree(pattern.tree.inside(area)) if area else pattern
    result = classify(part, generations, Budget(seconds_for(generations), progress), options)
    cycle, measures = result.cycle, result.measures
    phases = [part.tree]
    if cycle and cycle.period <= _MAX_FILM_PHASES and cycle.period * part.population <= _MAX_FILM_CELLS:
        (dx, dy), period = cycle.displacement, cycle.period
        # The camera follows a ship, so that its film loops.
        phases = [
            QuadTree.from_cells(phase - (dx * t // period, dy * t // period)) for t, phase in enumerate(cycle.phases)
        ]
    cell_periods = None
    if measures and measures.period_map is not None and result.kind == "oscillator":
        cell_periods = period_map(measures.period_map, pixels, theme)
    known = None if result.name else recognise(part)
    rows = [*([("Found", known.credit)] if known and known.credit else []), *report_rows(result, part.rule)]
    return Findings(part, result, known.name if known else result.name, rows, film(phases, pixels, theme), cell_periods)
