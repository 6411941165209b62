"""Searching and listing a pack, with the catalogue's own filters and orders."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.catalogue import library
from lifelab.catalogue.entry import Entry, Listing, Origin, clean_text
from lifelab.catalogue.folding import folded
from lifelab.catalogue.ordering import NEWEST, Ordered, Ordering, ShowFound, passing_in_order, put_in_order
from lifelab.catalogue.packs.registry import CENSUS, Pack
from lifelab.catalogue.packs.store import PackStore, open_pack, statuses
from lifelab.catalogue.query import WORD, Filter, Query
from lifelab.catalogue.sql.search import find_ids, kept_passes, ranks_in
from lifelab.core import Ints, Mask, Pattern, PatternError, Progress
from lifelab.formats.codecs.apgcode import APGCODE

# Enough for the largest gun.
_WORK_TO_CLASSIFY = 6_000_000


def open_to_browse(pack: Pack) -> AbstractContextManager[PackStore]:
    if not pack.is_browsable:
        raise PatternError(f"the {pack.name} pack holds no patterns to list")
    return open_pack(pack)


def find_in_pack(
    pack: Pack, query: Query, ordering: Ordering, progress: Progress, show: ShowFound | None = None
) -> Ordered:
    """The numbers of the patterns that match, in order and with their groups. Unsorted, they keep the pack's order."""
    with open_to_browse(pack) as store:
        kept = kept_passes((pack.installed_path, pack.installed_path.stat().st_mtime_ns))
        last = ordering.keys[-1]
        descending = not last.descending if last.column == NEWEST else last.descending
        by_cells = [each for each in query.filters if _needs_cells(pack, each)]
        by_fingerprint = [each for each in query.filters if _needs_fingerprint(pack, each)]
        indexed = Query(tuple(each for each in query.filters if each not in by_cells + by_fingerprint))
        numbers = find_ids(store.connection, indexed, last.column, descending, kept=kept)
        for condition in by_fingerprint:
            numbers = numbers[np.isin(numbers, _numbers_of_oscillator(store, condition.text)) != condition.is_negated]
        ranks_of = partial(ranks_in, store.connection, False, kept)
        if not by_cells:
            return put_in_order(numbers, ordering, ranks_of)
        return passing_in_order(numbers, ordering, ranks_of, partial(_passing, store, by_cells, progress), show)


def _needs_cells(pack: Pack, condition: Filter) -> bool:
    """Whether no index can answer a filter. An object of the census contains only itself, which is indexed."""
    return condition.key == "pattern" or (condition.key == "contains" and pack.name != CENSUS)


def _needs_fingerprint(pack: Pack, condition: Filter) -> bool:
    """Whether a filter is the apgcode of an oscillator. Only the census has the apgcodes of all that it holds."""
    is_code = condition.key == WORD and condition.text.startswith("xp") and bool(APGCODE.fullmatch(condition.text))
    return is_code and pack.name != CENSUS


def _passing(store: PackStore, conditions: list[Filter], progress: Progress, numbers: Ints) -> Iterator[Mask]:
    from lifelab.catalogue.containing import CellSource, PatternFilter, passing

    filters = [PatternFilter(library.pattern_named(each.text), each.is_negated, progress) for each in conditions]
    return passing(filters, CellSource(store.spelling_apgcodes, store.pattern), numbers.tolist(), progress)


def _numbers_of_oscillator(store: PackStore, apgcode: str) -> list[int]:
    from lifelab.catalogue.packs.fingerprints import cycle_of, fingerprints_of

    cycle = cycle_of(apgcode)
    match = store.with_fingerprint(fingerprints_of(cycle).whole) if cycle else None
    return [match.number] if match and match.number else []


def pack_listings(pack: Pack, numbers: list[int]) -> list[Listing]:
    """The rows of those patterns, in the order given."""
    with open_pack(pack) as store:
        rows = store.connection.execute(
            "SELECT entries.id, name, kind, period, speed, apgcode, population, rule, cells, width, height, heat,"
            " discoverer, year"
            " FROM json_each(?) AS wanted CROSS JOIN entries ON entries.id = wanted.value ORDER BY wanted.key",
            [str(numbers)],
        )
        return [Listing._make((*row[:8], (), *row[8:12], "", None, *row[12:])) for row in rows]


def listing_record(listing: Listing) -> dict[str, Any]:
    """As much of a row as means anything in a pack."""
    return {key: value for key, value in listing._asdict().items() if key not in ("rule", "tags", "created", "role")}


def pack_pattern(pack: Pack, number: int) -> Pattern:
    with open_pack(pack) as store:
        return store.pattern(number)


def pack_entry(pack: Pack, number: int) -> Entry:
    """A pack's pattern as if it were in the catalogue."""
    from lifelab.analysis.classify.classifier import classify

    pattern = pack_pattern(pack, number)
    return Entry.of(
        pattern,
        classify(pattern, budget=Budget(_WORK_TO_CLASSIFY)),
        pattern.name,
        author=pattern.author,
        notes="\n".join(pattern.comments),
        origin=Origin("pack", pack.name),
        created="",
    )


def pack_pattern_named(name: str) -> Pattern | None:
    """The first pattern of that name in any installed pack."""
    for status in statuses():
        if status.is_installed:
            with open_pack(status.pack) as store:
                if numbers := store.numbers_named(folded(clean_text(name))):
                    return store.pattern(numbers[0])
    return None
