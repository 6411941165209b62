"""A finding as the classification that callers get."""

from dataclasses import replace

from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.findings import (
    BoardPart,
    Dies,
    Emits,
    Empty,
    Finding,
    Grows,
    Repeats,
    Settles,
    Stretches,
    Undecided,
)
from lifelab.analysis.objects.apgcodes import ranked
from lifelab.analysis.objects.cycle import kind_of
from lifelab.analysis.objects.measures import speed_of
from lifelab.analysis.words.verdicts import summary_of
from lifelab.core import Pattern


def verdict_on(pattern: Pattern, finding: Finding) -> Classification:
    return replace(_figures_of(finding, pattern), summary=summary_of(finding, pattern), finding=finding)


def _figures_of(finding: Finding, pattern: Pattern) -> Classification:
    match finding:
        case Empty():
            return Classification("empty", proved=True)
        case Dies():
            return Classification("dies", lifespan=finding.lifespan, proved=True)
        case Repeats():
            return _of_repeating(finding, pattern)
        case Settles():
            return _of_settling(finding, pattern)
        case Emits():
            return _of_sources(finding)
        case Stretches():
            return _of_stretcher(finding)
        case Grows():
            family = "spacefiller" if finding.filling_speeds else None
            return Classification("growing", growth=finding.growth, family=family)
        case Undecided():
            return Classification("undecided", generations=finding.generations)


def _of_repeating(finding: Repeats, pattern: Pattern) -> Classification:
    measures = finding.measures
    return Classification(
        kind_of(finding.period, finding.move),
        proved=True,
        period=finding.period,
        displacement=finding.move,
        speed=speed_of(finding.period, finding.move),
        apgcode=finding.apgcode,
        name=finding.name,
        census=None if finding.census is None else ranked(finding.census),
        heat=measures.heat if measures else finding.heat,
        volatility=measures.volatility if measures else None,
        mod=measures.mod if measures else None,
        parts=finding.parts,
        cycle=finding.cycle,
        phases=finding.phases,
        measures=measures,
        rule=pattern.rule,
    )


def _of_settling(finding: Settles, pattern: Pattern) -> Classification:
    return Classification(
        "settles",
        proved=True,
        census=None if finding.census is None else ranked(finding.census),
        lifespan=finding.lifespan,
        final_population=finding.population,
        parts=finding.parts,
        outcome=verdict_on(pattern, finding.whole) if finding.whole else None,
        is_methuselah=finding.is_methuselah(pattern.population),
    )


def _of_stretcher(finding: Stretches) -> Classification:
    family = "wickstretcher" if finding.is_wick else None
    parts = (BoardPart(family or "growing line", None), *finding.others)
    return Classification("growing", proved=finding.seen_until is None, growth="linear", family=family, parts=parts)


def _of_sources(finding: Emits) -> Classification:
    main = finding.sources[0]
    is_gun = main.kind == "gun"
    is_only_source = len(finding.sources) == 1
    return Classification(
        finding.kind,
        proved=finding.seen_until is None,
        period=finding.period,
        stream_period=finding.stream_period,
        displacement=None if is_gun else finding.move,
        speed=speed_of(finding.period, finding.move),
        name=finding.name,
        emits=dict(finding.emits),
        parts=(*finding.sources, *finding.others),
        box=main.box if is_only_source else None,
        steady_from=finding.steady_from,
        is_delayed=finding.is_delayed,
    )
