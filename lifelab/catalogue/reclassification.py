"""Classifying entries again, with the classifier's whole budget."""

from collections.abc import Sequence
from dataclasses import replace

from lifelab.analysis.budget import DEFAULT_GENERATIONS, Budget, work_for
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.findings import Doubt, Undecided
from lifelab.catalogue.addition import UNFINISHED, name_from, named_entry
from lifelab.catalogue.entry import Entry
from lifelab.catalogue.recognition import recognise
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import Progress
from lifelab.engines.protocol import EngineOptions


def _rank(kind: str) -> int:
    return UNFINISHED.index(kind) if kind in UNFINISHED else len(UNFINISHED)


def reclassify(
    catalogue: CatalogueStore,
    number: int,
    progress: Progress,
    options: EngineOptions | None = None,
    generations: int = DEFAULT_GENERATIONS,
) -> tuple[Entry, bool]:
    """The entry with a new verdict, unless that says less than the old one; and whether its kind has changed.

    A name that LifeLab made up from the old verdict is made again.
    """
    old = catalogue.get(number)
    pattern = old.pattern()
    was = old.classification
    result = classify(pattern, generations, Budget(work_for(generations), progress), options)
    # A source that an earlier LifeLab only observed is wrong if something is on course to meet it.
    is_refuted = "proved" not in was and result.finding == Undecided(result.generations or 0, Doubt.MEETING_AHEAD)
    if _rank(result.kind) < _rank(was["kind"]) and not is_refuted:
        catalogue.set_pending(number, False)
        return old, False
    known_as = known.name if (known := recognise(pattern, result, progress, options)) else None
    new = named_entry(Entry.of(pattern, result, known_as or name_from(result, pattern), progress), known_as)
    made_up = name_from(replace(result, kind=was["kind"], summary=was["summary"], growth=was.get("growth")), pattern)

    def renewed(entry: Entry) -> Entry:
        name = new.name if entry.name == made_up else entry.name
        entry = replace(entry, name=name, classification=new.classification, keys=new.keys)
        return replace(entry, features=new.features, has_timed_features=False)

    with catalogue.together():
        catalogue.set_pending(number, False)
        return catalogue.edit([number], renewed)[0], result.kind != was["kind"]


def reclassify_all(
    catalogue: CatalogueStore, numbers: Sequence[int], progress: Progress, options: EngineOptions | None = None
) -> int:
    """The number of entries whose kind has changed. Those done before a cancellation stay done.

    A bad entry is passed over, and noted in the catalogue's `damage`.
    """
    changed = 0
    for number in progress.each(numbers):
        with catalogue.passing_over(number):
            changed += reclassify(catalogue, number, progress.quiet(), options)[1]
        if number in catalogue.damage:
            # More time will not help it.
            catalogue.set_pending(number, False)
    return changed
