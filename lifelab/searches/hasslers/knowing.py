"""Whether the oscillators that a search has found are known, and how they stand beside the records."""

from collections.abc import Sequence
from dataclasses import replace

from lifelab.analysis.records import OSCILLATOR_RECORD_YEAR, records_for
from lifelab.core import Rule, counted
from lifelab.knowledge.asking import own_names_of, standings_of
from lifelab.knowledge.standing import Record, Standing
from lifelab.searches.hasslers.finds import Oscillator


def standings_for(oscillators: Sequence[Oscillator], rule: Rule, asks_catalogue: bool) -> dict[str, Standing]:
    """By their apgcodes."""
    codes = [each.apgcode for each in oscillators]
    if not codes:
        return {}
    standings = standings_of(codes, rule, own_names_of(codes, rule) if asks_catalogue else {})
    return {
        each.apgcode: replace(standings[each.apgcode], record=_record(each, rule), is_catalogue_searched=asks_catalogue)
        for each in oscillators
    }


def _record(oscillator: Oscillator, rule: Rule) -> Record | None:
    records = records_for(oscillator.period) if rule.is_life else None
    if not records:
        return None
    return Record("oscillator", oscillator.period, records.oscillator_cells, oscillator.cells, OSCILLATOR_RECORD_YEAR)


def size_in_words(oscillator: Oscillator, standing: Standing) -> str:
    """Such as `62 cells (record 62)`."""
    cells = counted(oscillator.cells, "cell")
    return f"{cells} (record {standing.record.smallest:,})" if standing.record else cells


def record_of(oscillator: Oscillator, standing: Standing) -> dict[str, object]:
    """Its keys in JSON."""
    return {
        "period": oscillator.period,
        "population": oscillator.population,
        "cells": oscillator.cells,
        "apgcode": oscillator.apgcode,
        "rle": oscillator.rle,
        "generation": oscillator.generation,
        "catalysts": list(oscillator.catalysts),
        "name": standing.name,
        **standing.as_dict(),
        "record_cells": standing.record.smallest if standing.record else None,
    }
