"""Asking whether something is known. The classifier, the searches, the commands and Python all come here.

What the library names is answered at once. Only the rest loads the packs and the catalogue.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.known_patterns import KnownPattern
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.measures import measure
from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.analysis.records import GUN_RECORD_YEAR, OSCILLATOR_RECORD_YEAR, records_for
from lifelab.catalogue.recognition import recognise
from lifelab.core import Pattern, Progress, Rule
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import AT_ONCE
from lifelab.knowledge.catagolue import catagolue_address
from lifelab.knowledge.standing import LIBRARY, Record, Sighting, Standing, Status
from lifelab.knowledge.words import standing_in_words

# A larger pattern is not sought in the catalogue.
_MAX_CELLS_COMPARED = 20_000
# A search may have a dozen finds to classify.
_WORK_FOR_A_FIND = 1_000_000
# What is several things, or merely their product, competes for no record.
_WITHOUT_RECORD = (Status.SEVERAL_OBJECTS, Status.PRODUCT_OF_PERIODS, Status.NOTHING_TO_COMPARE, Status.NO_OBJECT)


def standing_of(
    pattern: Pattern, result: Classification, progress: Progress, options: EngineOptions | None = None
) -> Standing:
    """Whether a classified pattern is known. The catalogue is asked only about what the library lacks."""
    entry = recognise(pattern, result, progress, options)
    standing = public_standing(pattern, result, entry, progress)
    return standing if entry else with_own_name(standing, pattern, result, progress, options)


def public_standing(
    pattern: Pattern, result: Classification, entry: KnownPattern | None, progress: Progress
) -> Standing:
    """What the library and the packs say of a pattern, given the entry that `recognise` has found."""
    if result.name and result.reaction and result.reaction["cost"]:
        # Gliders that make a gun are not that gun.
        standing = Standing(Status.NO_OBJECT)
    elif entry:
        standing = Standing(Status.KNOWN, _sightings_of(entry, pattern, result))
    elif result.period or result.scaffold or result.is_loose_objects:
        from lifelab.knowledge.comparing import compared

        standing = compared(pattern, result, progress)
    else:
        standing = Standing(Status.NO_OBJECT)
    if standing.status in _WITHOUT_RECORD or not pattern.rule.is_life or result.reaction:
        return standing
    return replace(standing, record=_oscillator_record(result) or _gun_record(result, standing))


def _sightings_of(entry: KnownPattern, pattern: Pattern, result: Classification) -> tuple[Sighting, ...]:
    in_library = Sighting(LIBRARY, entry.name, entry.credit)
    if not entry.is_only_a_record or not result.apgcode:
        return (in_library,)
    from lifelab.knowledge.comparing import sighting_in_oscillators_pack

    # The library has no discoverer for it, but that pack may.
    in_pack = sighting_in_oscillators_pack(pattern, result)
    return (in_library, in_pack) if in_pack else (in_library,)


def with_own_name(
    standing: Standing, pattern: Pattern, result: Classification, progress: Progress, options: EngineOptions | None
) -> Standing:
    """The standing, with the pattern's name in the user's catalogue if it is there."""
    from lifelab.catalogue.duplicates import keys_of
    from lifelab.catalogue.store import catalogue_if_usable

    if not 0 < pattern.population <= _MAX_CELLS_COMPARED:
        return standing
    with catalogue_if_usable() as catalogue:
        own = catalogue and catalogue.duplicate_of(pattern, keys_of(pattern, result, progress), progress, options)
    return replace(standing, own_name=own.name) if own else standing


def _oscillator_record(result: Classification) -> Record | None:
    records = records_for(result.period) if result.kind == "oscillator" and result.apgcode else None
    if not records or not result.measures:
        return None
    cells = result.measures.population_range[0]
    return Record("oscillator", records.period, records.oscillator_cells, cells, OSCILLATOR_RECORD_YEAR)


def _gun_record(result: Classification, standing: Standing) -> Record | None:
    """The records are for guns that send out one stream of gliders."""
    records = records_for(result.stream_period)
    if not records or not records.gun_area or not result.box or not result.period:
        return None
    if result.emits != {GLIDER_CODE: result.period // records.period}:
        return None
    # The community's box may have a row more than the classifier's, and a gun must not beat its own record.
    area = next((each.box_area for each in standing.sightings if each.box_area), result.box.area)
    return Record("gun", records.period, records.gun_area, area, GUN_RECORD_YEAR)


def with_standing(pattern: Pattern, result: Classification, standing: Standing) -> Classification:
    """The classification as scripts and commands get it."""
    return replace(
        result,
        known=standing.known,
        is_new=standing.is_new,
        known_as=standing.name or standing.own_name,
        standing=standing_in_words(standing, pattern.rule) or None,
        record=standing.record._asdict() if standing.record else None,
        catagolue=catagolue_address(None if result.is_loose_objects else result.apgcode, pattern.rule),
    )


def standing_of_find(pattern: Pattern, progress: Progress) -> Standing:
    """Whether what a search has found is known."""
    from lifelab.analysis.classify.classifier import classify

    result = classify(pattern, budget=Budget(_WORK_FOR_A_FIND, progress), options=AT_ONCE)
    return standing_of(pattern, result, progress, AT_ONCE)


def standings_of(
    apgcodes: Collection[str], rule: Rule, own_names: Mapping[str, str], cycles: Mapping[str, Cycle] | None = None
) -> dict[str, Standing]:
    """Whether each of many single objects is known. `own_names` are the catalogue's, by apgcode.

    `cycles` are needed only for the oscillators that are too large for their codes to spell them.
    """
    from lifelab.knowledge.sources import Motion, open_sources

    large = {code: cycle for code, cycle in (cycles or {}).items() if code.startswith("ov_p") and rule.is_life}
    motions = {code: Motion.of(cycle, measure(cycle, rule)) for code, cycle in large.items()}
    with open_sources(rule) as sources:
        standings = sources.of_objects(apgcodes, motions)
    own = {code: replace(standings[code], own_name=name) for code, name in own_names.items() if code in standings}
    return standings | own


def own_names_of(apgcodes: Collection[str], rule: Rule) -> dict[str, str]:
    """The names in the user's catalogue of those objects that it has."""
    from lifelab.catalogue.store import catalogue_if_usable

    with catalogue_if_usable() as catalogue:
        return catalogue.names_of(apgcodes, rule) if catalogue else {}
