"""Reading many entries, so that one bad entry never stops the work on the others."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lifelab.catalogue.entry import DamagedEntry, Entry
from lifelab.core import Pattern

# The bad entries that a notice names before it only counts the others.
_MAX_NAMED = 5


class Extras(NamedTuple):
    """What a zip holds beside the entries that were asked for: numbers of entries, and searches by their names."""

    trashed: Sequence[int]
    pending: Sequence[int]
    searches: Mapping[str, str]


class EntryReader(ABC):
    """The catalogue or the library. `damage` has each bad entry passed over, of which the user must be told."""

    def __init__(self) -> None:
        self.damage: dict[int, DamagedEntry] = {}

    @abstractmethod
    def get(self, number: int) -> Entry: ...

    def extras_for(self, numbers: Sequence[int]) -> Extras:
        return Extras([], [], {})

    @contextmanager
    def passing_over(self, number: int) -> Iterator[None]:
        """If that entry turns out to be bad, leave the block and note the `damage`."""
        try:
            yield
        except DamagedEntry as error:
            self.damage[number] = error

    def readable(self, numbers: Iterable[int]) -> Iterator[Entry]:
        """Those entries, passing over any whose record is damaged."""
        for number in numbers:
            with self.passing_over(number):
                yield self.get(number)

    def with_patterns(self, numbers: Iterable[int]) -> Iterator[tuple[Entry, Pattern]]:
        """Those entries with their patterns, passing over any that is bad."""
        for number in numbers:
            with self.passing_over(number):
                entry = self.get(number)
                yield entry, entry.pattern()

    def take_warnings(self) -> list[str]:
        """A line for each bad entry met since the last call."""
        warnings = [error.cause for error in self.damage.values()]
        self.damage = {}
        return warnings


def damage_in_words(warnings: Sequence[str]) -> str:
    """One sentence for a notice; empty if there are no such warnings."""
    if not warnings:
        return ""
    more = f"; and {len(warnings) - _MAX_NAMED:,} more are bad" if len(warnings) > _MAX_NAMED else ""
    return f"In the catalogue, {'; '.join(warnings[:_MAX_NAMED])}{more}."
