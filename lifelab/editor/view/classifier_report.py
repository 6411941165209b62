"""All that the classifier panel shows about a board or a selection."""

from dataclasses import dataclass

from lifelab.analysis.budget import Budget, work_for
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.classify.report import report_rows
from lifelab.analysis.machines.glider_circuits import glider_circuit, is_closed_loop
from lifelab.analysis.words import verdicts as verdict_words
from lifelab.analysis.words.reactions import damage_title, describe_damage, describe_reaction, title_of
from lifelab.catalogue.packs.registry import Pack
from lifelab.catalogue.recognition import recognise
from lifelab.circuits.faults.suspicion import may_be_broken_circuit
from lifelab.core import Area, Bytes, Pattern, Progress, QuadTree
from lifelab.editor.errors import sentence
from lifelab.engines.protocol import EngineOptions
from lifelab.knowledge.asking import public_standing, with_own_name
from lifelab.knowledge.catagolue import catagolue_address
from lifelab.knowledge.offers import pack_to_offer
from lifelab.knowledge.standing import LIBRARY, Standing
from lifelab.knowledge.words import record_in_words, standing_in_words
from lifelab.render.themes import Theme
from lifelab.render.thumbnail import period_map, thumbnail_frames

# A thumbnail moves only if its period, and the cells of all its phases, are within these limits.
_MAX_THUMBNAIL_PHASES = 600
_MAX_THUMBNAIL_CELLS = 400_000
_WORK_TO_FIND_LOOP = 2_000_000


@dataclass(frozen=True, eq=False)
class ClassifierReport:
    pattern: Pattern
    result: Classification
    name: str | None
    # What the library says of it.
    note: str
    standing: Standing
    # A pack that might know it, and has never been offered.
    offer: Pack | None
    rows: list[tuple[str, str]]
    thumbnail_frames: list[Bytes]
    period_map: tuple[Bytes, dict[int, str]] | None
    # What to call it if it is an oscillator of gliders among objects that stay in place.
    circuit_title: str | None
    may_be_broken_circuit: bool

    @property
    def is_ash(self) -> bool:
        return not (self.name or self.circuit_title) and self.result.is_loose_objects

    @property
    def standing_line(self) -> str:
        """Whether it is known. The title has its name already."""
        return standing_in_words(self.standing, self.pattern.rule, self.name)

    @property
    def record_line(self) -> str:
        """How it compares with the record for its period. For the library's patterns that is only among the details."""
        record = self.standing.record
        return f"{record_in_words(record)}." if record and self.standing.known != LIBRARY else ""

    @property
    def catagolue_address(self) -> str | None:
        return None if self.is_ash else catagolue_address(self.result.apgcode, self.pattern.rule)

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
        if self.name:
            return self.name
        if result.damage and (nearly := damage_title(result.damage)):
            return nearly
        return self.circuit_title or verdict_words.title_of(result.finding, self.pattern)

    @property
    def summary(self) -> str:
        """One plain sentence, which does not repeat the title."""
        result = self.result
        if result.reaction and not result.is_methuselah:
            return sentence(result.summary if result.reaction["cost"] else describe_reaction(result.reaction))
        fate = verdict_words.sentence_of(result.finding, self.pattern, self.name)
        if not result.damage:
            return fate
        damage = sentence(describe_damage(result.damage, self.pattern.rule))
        return damage if damage_title(result.damage) else f"{fate} {damage}"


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
    result = classify(part, generations, Budget(work_for(generations), progress), options)
    cell_periods = None
    if result.measures and result.measures.period_map is not None and result.kind == "oscillator":
        cell_periods = period_map(result.measures.period_map, pixels, theme)
    known = recognise(part, result, progress, options)
    standing = public_standing(part, result, known, progress)
    standing = with_own_name(standing, part, result, progress, options)
    name = known.name if known else standing.name
    rows = _figure_rows(part, result, is_ash=not name and result.is_loose_objects)
    if known and known.credit:
        rows.insert(0, ("Found", known.credit))
    if standing.record and standing.known == LIBRARY:
        rows.append(("Record", record_in_words(standing.record)))
    return ClassifierReport(
        pattern=part,
        result=result,
        name=name,
        note=known.note if known else "",
        standing=standing,
        offer=pack_to_offer(standing),
        rows=rows,
        thumbnail_frames=_thumbnails(part, result, pixels, theme),
        period_map=cell_periods,
        circuit_title=None if name else _circuit_title(part, result, progress),
        may_be_broken_circuit=not area and may_be_broken_circuit(part, result, progress),
    )


def _figure_rows(pattern: Pattern, result: Classification, is_ash: bool) -> list[tuple[str, str]]:
    """The terms and values of the details. The apgcode of ash tells nobody anything."""
    rows = []
    if result.period and result.period > 1:
        rows.append(("Period", f"{result.period:,}"))
    if result.stream_period not in (None, result.period):
        rows.append(("Stream period", f"{result.stream_period:,}"))
    if result.speed:
        rows.append(("Speed", result.speed))
    return rows + [(term, value) for term, value in report_rows(result, pattern) if not (is_ash and term == "apgcode")]


def _thumbnails(pattern: Pattern, result: Classification, pixels: int, theme: Theme) -> list[Bytes]:
    """One for each phase if it repeats soon enough, and else one of the pattern as it is."""
    cycle = result.cycle
    if cycle and cycle.period <= _MAX_THUMBNAIL_PHASES and cycle.period * pattern.population <= _MAX_THUMBNAIL_CELLS:
        phases = [QuadTree.from_cells(phase) for phase in cycle.phases]
        return thumbnail_frames(phases, cycle.displacement, pixels, theme)
    if result.phases:
        return thumbnail_frames(result.phases, result.displacement or (0, 0), pixels, theme)
    return thumbnail_frames([pattern.with_marks(False).board], (0, 0), pixels, theme)


def _circuit_title(pattern: Pattern, result: Classification, progress: Progress) -> str | None:
    if result.kind != "oscillator" or not result.period:
        return None
    budget = Budget(_WORK_TO_FIND_LOOP, progress)
    if not (contents := glider_circuit(pattern, result.period, budget)):
        return None
    return "Glider loop" if is_closed_loop(pattern, result.period, contents, budget) else "Glider circuit"
