"""Comparing a classified pattern that the library has no name for with all that is known."""

from dataclasses import replace
from functools import cache

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classification import PERIODIC, Classification
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.islands import split
from lifelab.catalogue.packs.fingerprints import LONGEST_PERIOD_TRACED
from lifelab.core import Ints, Pattern, Progress, Rect
from lifelab.knowledge.in_library import sighting_of
from lifelab.knowledge.sources import Motion, Sources, open_sources
from lifelab.knowledge.standing import Sighting, Standing, Status

# The cells of a larger board are not listed to be laid over a pack's gun. Only a very long stream has more.
_MAX_CELLS_LISTED = 200_000
# A stream is cut off this far from its gun, so that a gun which has run for long is still known.
_STREAM_KEPT_CELLS = 200
# With more kinds of objects than this, they are only counted.
_MAX_KINDS_LOOKED_UP = 300
_WORK_TO_TAKE_APART = 1_000_000


def compared(pattern: Pattern, result: Classification, progress: Progress) -> Standing:
    with open_sources(pattern.rule) as sources:
        if result.scaffold and result.reaction:
            return _of_component(result.scaffold, result.reaction["role"], pattern, sources, progress)
        if result.kind == "gun":
            return _of_gun(pattern, result, sources)
        if result.kind in PERIODIC:
            standing = _of_periodic(pattern, result, sources)
            if standing.status is Status.NOT_FOUND and result.kind == "oscillator":
                return _of_glider_circuit(pattern, result.period or 0, progress) or standing
            return standing
        if result.is_loose_objects:
            return _of_several(result, sources)
    return Standing(Status.NO_OBJECT)


def sighting_in_oscillators_pack(pattern: Pattern, result: Classification) -> Sighting | None:
    with open_sources(pattern.rule) as sources:
        return sources.in_oscillators_pack(result.apgcode or "", result.cycle)


def _of_periodic(pattern: Pattern, result: Classification, sources: Sources) -> Standing:
    apgcode = result.apgcode
    if not apgcode:
        is_several = result.is_loose_objects and not pattern.rule.grid.is_bounded
        return _of_several(result, sources) if is_several else Standing(Status.NOTHING_TO_COMPARE)
    if (result.period or 0) > LONGEST_PERIOD_TRACED and (sighting := _running(pattern, result, sources)):
        return Standing(Status.KNOWN, (sighting,))
    if result.has_several_parts:
        sighting = sources.in_oscillators_pack(apgcode, result.cycle)
        return Standing(Status.KNOWN, (sighting,)) if sighting else _of_several(result, sources)
    motions = {}
    if result.kind == "oscillator" and result.cycle and result.measures and pattern.rule.is_life:
        motions[apgcode] = Motion.of(result.cycle, result.measures)
    return sources.of_objects([apgcode], motions)[apgcode]


def _of_several(result: Classification, sources: Sources) -> Standing:
    if result.census:
        return _of_census(result.census, sources)
    count = sum(part.count for part in result.parts)
    are_all_named = all(part.name for part in result.parts)
    return Standing(Status.SEVERAL_OBJECTS, object_count=count, known_count=count if are_all_named else None)


def _of_census(census: dict[str, int], sources: Sources) -> Standing:
    several = Standing(Status.SEVERAL_OBJECTS, object_count=sum(census.values()))
    if len(census) > _MAX_KINDS_LOOKED_UP:
        return several
    standings = sources.of_objects(census)
    if any(each.status is Status.NOTHING_TO_COMPARE for each in standings.values()):
        return several
    return replace(several, known_count=sum(census[code] for code, each in standings.items() if each.known))


def _of_gun(pattern: Pattern, result: Classification, sources: Sources) -> Standing:
    # A pack's gun may be filed with a glider missing or a spare object, so the pack is asked first.
    if sighting := _running(pattern, result, sources):
        return Standing(Status.KNOWN, (sighting,))
    if result.is_delayed:
        return Standing(Status.NO_OBJECT)
    return _of_several(result, sources) if result.has_several_parts else sources.not_found("gun")


def _running(pattern: Pattern, result: Classification, sources: Sources) -> Sighting | None:
    @cache
    def board() -> tuple[Ints, Rect]:
        alive = pattern.alive
        bounds = alive.bounds or Rect(0, 0, 0, 0)
        body = result.box or bounds
        if alive.population > _MAX_CELLS_LISTED or max(bounds.width, bounds.height) > _MAX_CELLS_LISTED:
            alive = alive.inside(body.grown(_STREAM_KEPT_CELLS))
        return alive.shifted(-body.x, -body.y).cells(), Rect(0, 0, body.width, body.height)

    return sources.of_running(result.kind, result.period or 0, board)


def _of_component(scaffold: Cycle, role: str, pattern: Pattern, sources: Sources, progress: Progress) -> Standing:
    """What takes a signal is judged by its scaffold."""
    rule = pattern.rule.plain
    objects = [apgcode_of(each, rule) for each in split(scaffold, rule)]
    if len(objects) == 1:
        return sources.of_objects(objects)[objects[0]]
    if standing := _of_circuit(scaffold, pattern, progress):
        return standing
    # What eats a signal is nearly always one of the objects, and the others merely lie by.
    if role == "eater":
        return _of_census({code: objects.count(code) for code in objects}, sources)
    return sources.not_found("component")


def _of_glider_circuit(oscillator: Pattern, period: int, progress: Progress) -> Standing | None:
    """None unless gliders travel in it among components of the library."""
    from lifelab.analysis.machines.glider_circuits import glider_circuit

    contents = glider_circuit(oscillator, period, Budget(_WORK_TO_TAKE_APART, progress))
    standing = contents and contents.scaffold and _of_circuit(contents.scaffold, oscillator, progress)
    # Even a single variant is only a part of this oscillator.
    return replace(standing, status=Status.HOLDS_COMPONENTS) if standing else None


def _of_circuit(scaffold: Cycle, pattern: Pattern, progress: Progress) -> Standing | None:
    """None unless the scaffold has components of the library in it."""
    from lifelab.analysis.machines.anchors import Islands
    from lifelab.analysis.machines.component_search import find_components
    from lifelab.analysis.machines.components import library_components
    from lifelab.analysis.machines.nesting import wholes_among

    budget = Budget(progress=progress)
    islands = Islands(scaffold.phases[0], budget)
    found = list(wholes_among(find_components(islands, library_components(pattern.rule), budget)))
    relatives = tuple(dict.fromkeys(sighting_of(each.component.known) for each in found if each.component.known))
    if not relatives:
        return None
    is_one_variant = len(found) == 1 and found[0].is_variant
    return Standing(Status.OTHER_STATOR if is_one_variant else Status.HOLDS_COMPONENTS, relatives=relatives)
