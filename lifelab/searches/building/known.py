"""The oscillators and guns of a period that the library, the catalogue and the packs have already."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lifelab.analysis.budget import DEFAULT_WORK
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.known_patterns import known_patterns, look_up
from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.analysis.records import records_for
from lifelab.catalogue import library
from lifelab.catalogue.packs.registry import PACKS
from lifelab.catalogue.packs.store import is_present, open_pack
from lifelab.catalogue.query import Filter, Query
from lifelab.catalogue.store import catalogue_if_usable
from lifelab.circuits.run import CircuitRun
from lifelab.core import Pattern, Rule
from lifelab.searches.building.built import Built
from lifelab.searches.building.loops import has_period, least_phase
from lifelab.searches.deadline import Deadline

# Of the catalogue's entries of one period, so many of the smallest are tried.
_ENTRIES_TRIED = 3


class _Candidate(NamedTuple):
    pattern: Pattern
    source: str


def known_oscillators_of_period(period: int, run: CircuitRun) -> Iterator[Built]:
    """The smallest of each source, in its smallest phase."""
    rule = run.rule
    candidates = [*_stored("oscillator" if period > 1 else "still life", "oscillators", period, rule)]
    records = records_for(period)
    if records and records.holder and rule.is_life and (known := look_up(records.holder.apgcode, rule)):
        candidates.insert(0, _Candidate(library.pattern_of(known), "from the library"))
    for pattern, source in candidates:
        if has_period(pattern.alive, period, run):
            smallest = replace(pattern.plain, generation=0).with_cells(least_phase(pattern.alive, period, run))
            yield Built(smallest, (pattern.name,), source)


def known_guns_of_period(period: int, rule: Rule, deadline: Deadline) -> Iterator[Built]:
    """Those that send out one stream of gliders with that period, and nothing else."""
    guns = (known for known in known_patterns() if known.kind == "gun" and known.period == period and rule.is_life)
    candidates = [_Candidate(library.pattern_of(known), "from the library") for known in guns]
    for pattern, source in [*candidates, *_stored("gun", "guns", period, rule)]:
        result = classify(pattern.plain, budget=deadline.budget(DEFAULT_WORK))
        if result.kind != "gun" or result.is_delayed or not result.period or not result.box:
            continue
        if result.stream_period == period and result.emits == {GLIDER_CODE: result.period // period}:
            true_period = result.period if result.period != period else None
            yield Built(pattern.plain, (pattern.name,), source, result.box, true_period)


def has_guns_pack() -> bool:
    return is_present(PACKS["guns"])


def _stored(kind: str, pack_name: str, period: int, rule: Rule) -> Iterator[_Candidate]:
    with catalogue_if_usable() as catalogue:
        if catalogue:
            query = Query((Filter("kind", kind), Filter("period", "", period, period), Filter("rule", str(rule))))
            for number in catalogue.find(query, "cells")[:_ENTRIES_TRIED].tolist():
                with catalogue.passing_over(number):
                    yield _Candidate(catalogue.get(number).pattern(), "from your catalogue")
    pack = PACKS[pack_name]
    if rule.is_life and is_present(pack):
        with open_pack(pack) as store:
            for number in store.numbers_of_period(period)[:1]:
                yield _Candidate(store.pattern(number), f"from the {pack.name} pack")
