"""Taking in the entries of another catalogue, from its zip or its file, so that all of them come back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lifelab.catalogue.entry import DamagedEntry, Entry
from lifelab.catalogue.merging import UserDetails, merged
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import Progress

# The entries stored in one transaction, which keeps other writers waiting.
_BATCH = 500


class Arrival(NamedTuple):
    """An entry of another catalogue, and how a report names it."""

    label: str
    entry: Entry
    is_trashed: bool = False
    is_pending: bool = False


class Restored(NamedTuple):
    """The entry that an arrival has become, or the one that it duplicates, with a remark on what that has gained."""

    arrival: Arrival
    entry: Entry
    is_new: bool
    remark: str = ""


def restore(catalogue: CatalogueStore, arrivals: Sequence[Arrival], progress: Progress) -> Iterator[Restored]:
    """Store the arrivals in their order, and give each once it is stored.

    Like entries that were separate stay separate: an entry that is here stands for at most one arrival.
    """
    taken: set[int] = set()
    # The very same entries are paired first, so that none of them is taken for an arrival that is merely like it.
    copies = [_take_copy(catalogue, arrival, taken) for arrival in progress.each(arrivals)]
    pairs = list(zip(arrivals, copies, strict=True))
    for start in range(0, len(pairs), _BATCH):
        progress.report(start / len(pairs))
        batch = []
        with catalogue.together():
            for arrival, copy in pairs[start : start + _BATCH]:
                restored = Restored(arrival, copy, False) if copy else _store(catalogue, arrival, taken)
                taken.add(restored.entry.id)
                batch.append(restored)
        yield from batch


def _like_entries(catalogue: CatalogueStore, entry: Entry, taken: set[int], in_trash: bool = False) -> list[int]:
    return [number for number in catalogue.numbers_like(entry.rule, entry.keys, in_trash) if number not in taken]


def _take_copy(catalogue: CatalogueStore, arrival: Arrival, taken: set[int]) -> Entry | None:
    """The entry here that is the arrival itself. One in the trash does not keep a live arrival out."""
    entry = arrival.entry
    numbers = _like_entries(catalogue, entry, taken)
    if arrival.is_trashed:
        numbers = _like_entries(catalogue, entry, taken, in_trash=True) + numbers
    for stored in catalogue.readable(numbers):
        has_same_history = stored.created == entry.created and stored.origin == entry.origin
        if has_same_history and UserDetails.of(stored) == UserDetails.of(entry) and _can_stand_for(stored, entry):
            taken.add(stored.id)
            return stored
    return None


def _can_stand_for(stored: Entry, entry: Entry) -> bool:
    """Whether a like entry has any marks and notes that the other has on its board. A bad one is like no other."""
    if stored.text == entry.text:
        return True
    try:
        own, other = stored.pattern().board, entry.pattern().board
    except DamagedEntry:
        return False
    return not (other.has_marks or other.notes) or own.moved_to(0, 0) == other.moved_to(0, 0)


def _store(catalogue: CatalogueStore, arrival: Arrival, taken: set[int]) -> Restored:
    entry = arrival.entry
    if not arrival.is_trashed:
        for stored in catalogue.readable(_like_entries(catalogue, entry, taken)):
            if _can_stand_for(stored, entry):
                stored, remark = merged(catalogue, stored, UserDetails.of(entry))
                return Restored(arrival, stored, False, remark)
    stored = catalogue.insert(entry, arrival.is_trashed)
    if arrival.is_pending:
        catalogue.set_pending(stored.id, True)
    return Restored(arrival, stored, True)
