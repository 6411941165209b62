"""All that the classifier panel shows about a board or a selection."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice

from lifelab.analysis.budget import Budget, seconds_for
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.classify.recurrence import translation
from lifelab.analysis.classify.report import report_rows
from lifelab.analysis.classify.verdicts import with_article
from lifelab.catalogue.database import CatalogueDamaged, has_catalogue
from lifelab.catalogue.duplicates import keys_of
from lifelab.catalogue.recognition import recognise
from lifelab.catalogue.store import Catalogue, open_catalogue
from lifelab.core import Bytes, Cells, Grid, Pattern, PatternError, Progress, QuadTree, Rect, Rule, counted
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import AT_ONCE, phases_of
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

    @property
    def title(self) -> str:
        result = self.result
        parts = sum((result.census or {}).values()) if result.period or result.lifespan == 0 else 0
        if self.name or result.ends_as:
            return self.name or f"Ends as {with_article(result.ends_as or '')}"
        return (
            "Methuselah"
            if result.is_methuselah
            else counted(parts, "object")
            if parts > 1
            else result.kind.capitalize()
        )

    @property
    def summary(self) -> str:
        """The sentence under the title."""
        result = self.result
        if result.reason and not result.generations:
            return result.reason.capitalize()
        return (
            "There are no live cells here."
            if result.kind == "empty"
            else ""
            if result.summary == self.title
            else result.summary
        )


def examine(
    pattern: Pattern,
    area: Rect | None,
    generations: int,
    options: EngineOptions,
    pixels: int,
    theme: Theme,
    progress: Progress,
) -> ClassifierReport:
    """Classify the pattern, or an area of it. `pixels` and `theme` are for the thumbnails."""
    part = pattern.inside(area)
    result = classify(part, generations, Budget(seconds_for(generations), progress), options)
    cycle, measures = result.cycle, result.measures
    phases: list[Cells] = [part.board]
    move = (0, 0)
    if cycle and cycle.period <= _MAX_THUMBNAIL_PHASES and cycle.period * part.population <= _MAX_THUMBNAIL_CELLS:
        phases, move = [QuadTree.from_cells(phase) for phase in cycle.phases], cycle.displacement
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
        thumbnail_frames(phases, move, pixels, theme),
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
    """The frames of a period, or of the first generations, with the camera following a ship."""
    length = 0 if pattern.population > _MAX_CELLS_COMPARED else min(period or _USUAL_FRAMES, _MOST_FRAMES)
    boards = [phase.board for phase in islice(phases_of(pattern, AT_ONCE, progress), length + 1)]
    move = translation(boards[0].alive, boards[-1].alive, Grid()) or (0, 0)
    return thumbnail_frames(boards[: length or 1], move, pixels, theme)
