"""All that the classifier panel shows about a board or a selection."""

from dataclasses import dataclass

from lifelab.analysis.budget import Budget, seconds_for
from lifelab.analysis.classify.classification import PERIODIC, Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.classify.report import report_rows
from lifelab.analysis.classify.verdicts import objects_in_words
from lifelab.analysis.objects.measures import heading_of
from lifelab.analysis.objects.signals import GLIDER
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.reaction import describe_reaction, title_of
from lifelab.analysis.words import with_article
from lifelab.catalogue.duplicates import keys_of
from lifelab.catalogue.recognition import recognise, with_gun_named
from lifelab.catalogue.store import catalogue_if_usable
from lifelab.core import Area, Bytes, Cells, Pattern, Progress, QuadTree, counted, short_number
from lifelab.editor.errors import sentence
from lifelab.engines.protocol import EngineOptions
from lifelab.render.themes import Theme
from lifelab.render.thumbnail import period_map, thumbnail_frames

_MAX_THUMBNAIL_PHASES, _MAX_THUMBNAIL_CELLS = 600, 400_000
_MAX_CELLS_COMPARED = 20_000
_SHORTEST_LOOP = 40
_TITLES = {"dies": "Dies out", "settles": "Still changing", "empty": "Nothing here"}


@dataclass(frozen=True, eq=False)
class ClassifierReport:
    pattern: Pattern
    result: Classification
    name: str | None
    # What the library says of it.
    note: str
    # Whether it is in the library, in the catalogue, or new.
    standing: str
    rows: list[tuple[str, str]]
    thumbnail_frames: list[Bytes]
    period_map: tuple[Bytes, dict[int, str]] | None
    # Whether it is an oscillator of gliders among objects that stay in place.
    is_loop: bool

    @property
    def is_ash(self) -> bool:
        return not (self.name or self.is_loop) and bool(_loose_parts(self.result))

    @property
    def has_end_to_show(self) -> bool:
        """Whether it settles at a later generation. A conduit's output runs wild, so its end is of no interest."""
        reaction = self.result.reaction
        return bool(self.result.lifespan) and not (reaction and reaction["role"] == "conduit")

    @property
    def title(self) -> str:
        result = self.result
        if result.reaction and not result.is_methuselah:
            return title_of(result.reaction, self.name)
        if self.name or result.ends_as:
            return self.name or f"Ends as {with_article(result.ends_as or '')}"
        if self.is_loop:
            return "Glider loop"
        if parts := _loose_parts(result):
            return counted(parts, "object")
        if result.is_delayed and result.name:
            return f"Becomes {with_article(result.name)}"
        if result.family:
            return result.family.capitalize()
        return "Methuselah" if result.is_methuselah else _TITLES.get(result.kind, result.kind.capitalize())

    @property
    def summary(self) -> str:
        """One plain sentence, which does not repeat the title."""
        result, rule, start = self.result, self.pattern.rule, self.pattern.generation
        if result.reaction and not result.is_methuselah:
            return sentence(result.summary if result.reaction["cost"] else describe_reaction(result.reaction))
        if result.family:
            return sentence(result.summary.partition(": ")[2] if not self.name else result.summary)
        every = (
            f"every {counted(result.period, 'generation')}"
            if result.period and result.period > 1
            else "every generation"
        )
        if self.is_ash:
            does = "no longer changes" if result.period == 1 else f"repeats {every}"
            return (
                f"All have settled, and the board {does}."
                if result.period and not result.speed
                else "They will never meet."
            )
        if result.kind in PERIODIC or result.emits:
            distance = counted(max(map(abs, result.displacement or (0, 0))), "cell")
            moves = (
                f"moves {distance} {heading_of(result.displacement)}" if result.speed and result.displacement else ""
            )
            emits = (
                f"{'leaves' if result.kind == 'puffer' else 'sends out'} {objects_in_words(result.emits, rule)}"
                if result.emits
                else ""
            )
            does = (
                "never changes"
                if result.kind == "still life"
                else f"{' and '.join(filter(None, (moves, emits))) or 'repeats'} {every}"
            )
            subject = (
                "In the end it"
                if result.is_delayed
                else f"{with_article(result.kind).capitalize()}: it"
                if self.name and result.kind not in self.name.lower()
                else "It"
            )
            return f"{subject} {does}."
        when = f"generation {short_number(start + (result.lifespan or 0))}"
        if result.ends_as and not self.name:
            period = result.outcome.period if result.outcome else None
            return f"It gets there at {when}{f', with a period of {period:,}' * (period > 1) if period else ''}."
        if result.kind == "settles":
            return f"It settles at {when} into {objects_in_words(result.census or {}, rule)}."
        if result.kind == "undecided":
            reason = result.reason or "it has not settled"
            return sentence(
                f"after {counted(result.generations, 'generation')}, {reason}" if result.generations else reason
            )
        return {
            "dies": f"The last cell goes at {when}.",
            "empty": "Draw or place a pattern, and this panel says what it is.",
        }.get(result.kind, sentence(result.summary))


def _loose_parts(result: Classification) -> int:
    """The number of objects, if the board is several that merely lie together, as ash is; else 0."""
    parts = sum((result.census or {}).values()) if result.kind in PERIODIC or result.lifespan == 0 else 0
    return parts if parts > 1 and not (result.measures and result.measures.is_pseudo) else 0


def examine(
    pattern: Pattern,
    area: Area | None,
    generations: int,
    options: EngineOptions,
    pixels: int,
    theme: Theme,
    progress: Progress,
) -> ClassifierReport:
    """Classify the pattern, or an area of it. `pixels` and `theme` are for the thumbnails."""
    part = pattern.inside(area)
    result = classify(part, generations, Budget(seconds_for(generations), progress), options)
    result = with_gun_named(part, result, progress, options)
    cycle, measures = result.cycle, result.measures
    phases: list[Cells] = [part.with_marks(False).board]
    move = (0, 0)
    if result.phases:
        phases, move = list(result.phases), result.displacement or move
    if cycle and cycle.period <= _MAX_THUMBNAIL_PHASES and cycle.period * part.population <= _MAX_THUMBNAIL_CELLS:
        phases, move = [QuadTree.from_cells(phase) for phase in cycle.phases], cycle.displacement
    cell_periods = None
    if measures and measures.period_map is not None and result.kind == "oscillator":
        cell_periods = period_map(measures.period_map, pixels, theme)
    known = recognise(part, result, progress, options)
    is_ash = not known and _loose_parts(result)
    rows = [("Found", known.credit)] if known and known.credit and not result.name else []
    rows += [("Period", f"{result.period:,}")] if result.period and result.period > 1 else []
    rows += [("Speed", result.speed)] if result.speed else []
    rows += [row for row in report_rows(result, part) if row[0] not in (("Name", "apgcode") if is_ash else ("Name",))]
    return ClassifierReport(
        part,
        result,
        known.name if known else None,
        known.note if known else "",
        _standing(part, result, bool(known), progress, options),
        rows,
        thumbnail_frames(phases, move, pixels, theme),
        cell_periods,
        not known and _is_loop(part, result, progress),
    )


def _is_loop(pattern: Pattern, result: Classification, progress: Progress) -> bool:
    if result.kind != "oscillator" or pattern.rule.grid.is_bounded or (result.period or 0) < _SHORTEST_LOOP:
        return False
    if pattern.population > _MAX_CELLS_COMPARED or not pattern.rule.is_life:
        return False
    parts = take_apart(pattern.alive.moved_to(0, 0).cells(), pattern.rule, Budget(1, progress), 30)
    return bool(parts.objects) and any(signal.kind.name == GLIDER for signal in parts.signals)


def _standing(
    pattern: Pattern, result: Classification, is_known: bool, progress: Progress, options: EngineOptions
) -> str:
    if not 0 < pattern.population <= _MAX_CELLS_COMPARED:
        return ""
    with catalogue_if_usable() as catalogue:
        own = catalogue and catalogue.duplicate_of(pattern, keys_of(pattern, result), progress, options)
    if own:
        return f"In {'the library, and in ' if is_known else ''}your catalogue as “{own.name}”"
    return (
        "In the library"
        if is_known
        else "New: not in the library or your catalogue"
        if not _loose_parts(result)
        else ""
    )
