"""The catalogue, the library and the packs as one space of numbered entries, for lists that show any of them.

An entry of the catalogue has its id. A built-in pattern has a negative number: the complement of its place in
`known_patterns()`. Each pack has a stretch of numbers below those.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from lifelab.analysis.known_patterns import known_patterns
from lifelab.catalogue import library, library_contents, library_search
from lifelab.catalogue.entry import Entry, Listing
from lifelab.catalogue.ordering import NOTHING, Ordered, Ordering, ShowFound, put_in_order
from lifelab.catalogue.packs.registry import PACKS, Pack, pack_named
from lifelab.catalogue.packs.searching import find_in_pack, pack_entry, pack_listings, pack_pattern
from lifelab.catalogue.query import Filter, Query
from lifelab.catalogue.reading import EntryReader
from lifelab.catalogue.sql.database import catalogue_path, change_stamp, has_catalogue
from lifelab.catalogue.sql.search import kept_passes
from lifelab.catalogue.store import Groups, open_catalogue
from lifelab.core import Ints, Pattern, Progress

# The names that are suggested from the catalogue, and again from the library.
_MAX_SUGGESTIONS = 8
# More than the library or any pack has patterns.
_NUMBERS_PER_PACK = 1 << 24

NO_GROUPS = Groups(0, 0, {}, {}, {})


class CataloguePlace(NamedTuple):
    """A part of the catalogue, the library, a pack, or the page of packs. What there are several of has a `name`."""

    kind: Literal["all", "trash", "collection", "tag", "search", "library", "pack", "packs"] = "all"
    name: str = ""

    @property
    def is_read_only(self) -> bool:
        return self.kind in ("library", "pack", "packs")


EVERYTHING = CataloguePlace()
PACKS_PAGE = CataloguePlace("packs")
NEWEST_FIRST = Ordering()


@dataclass(frozen=True)
class ListRequest:
    """What a list shows. With the order `newest`, the library has its best matches first."""

    place: CataloguePlace = EVERYTHING
    text: str = ""
    ordering: Ordering = NEWEST_FIRST


def find(search: ListRequest, favourites: Collection[str], progress: Progress) -> Ints:
    """The numbers of all the entries that a search finds, in order."""
    return find_ordered(search, favourites, progress).numbers


def find_ordered(
    search: ListRequest,
    favourites: Collection[str],
    progress: Progress,
    warn: Callable[[list[str]], object] | None = None,
    show: ShowFound | None = None,
) -> Ordered:
    """All the entries that a search finds, and their groups. `warn` is told of any that it could not read."""
    kind, name = search.place
    query = Query.parse(search.text)
    if kind == "library":
        return _find_built_in(search, favourites, progress)
    if kind == "pack":
        return _find_in_pack(pack_named(name), query, search.ordering, progress, show)
    if kind == "packs" or not has_catalogue():
        return NOTHING
    kept = kept_passes((catalogue_path(), repr(change_stamp())))
    with open_catalogue() as catalogue:
        if kind == "search":
            query &= catalogue.saved_search(name)
        elif kind in ("collection", "tag"):
            query &= Query((Filter(kind, name.casefold()),))
        found = catalogue.ordered(query, search.ordering, kind == "trash", kept, progress, show)
        if warn:
            warn(catalogue.take_warnings())
        return found


def _find_in_pack(pack: Pack, query: Query, ordering: Ordering, progress: Progress, show: ShowFound | None) -> Ordered:
    def renumbered(found: Ordered) -> Ordered:
        return found._replace(numbers=-(_first_number_of(pack) + found.numbers))

    def show_renumbered(found: Ordered) -> None:
        if show:
            show(renumbered(found))

    return renumbered(find_in_pack(pack, query, ordering, progress, show_renumbered))


def _first_number_of(pack: Pack) -> int:
    return (1 + list(PACKS).index(pack.name)) * _NUMBERS_PER_PACK


def _pack_of(number: int) -> Pack | None:
    place = -number // _NUMBERS_PER_PACK
    return list(PACKS.values())[place - 1] if place > 0 else None


def _number_in_pack(number: int) -> int:
    return -number % _NUMBERS_PER_PACK


def _find_built_in(search: ListRequest, favourites: Collection[str], progress: Progress) -> Ordered:
    found = library_search.search(search.text, None, None, favourites, progress, lists_all=True)
    last = search.ordering.keys[-1]
    values = {known: library_search.sort_value(known, last.column) for known in progress.each(found)}
    valued = sorted((known for known in found if values[known] is not None), key=values.__getitem__)
    others = [known for known in found if values[known] is None]
    if last.descending:
        valued.reverse()
    numbers = {known: ~place for place, known in enumerate(known_patterns())}
    in_order = np.array([numbers[known] for known in valued + others], np.int64)
    return put_in_order(in_order, search.ordering, partial(_built_in_ranks, progress))


def _built_in_ranks(progress: Progress, numbers: Ints, column: str) -> Ints:
    patterns = [known_patterns()[~number] for number in numbers.tolist()]
    values = [library_search.sort_value(known, column) for known in progress.each(patterns)]
    ranks = {value: rank for rank, value in enumerate(sorted(set(values) - {None}), 1)}
    return np.array([ranks.get(value, 0) for value in values], np.int64)


def number_of(name: str) -> int:
    """The number of the built-in pattern of that name."""
    return ~[known.name for known in known_patterns()].index(name)


def read_named(text: str) -> Pattern:
    """The pattern of a name in the catalogue or the library, of an apgcode or of a line of RLE."""
    if not has_catalogue():
        return library.pattern_named(text.strip())
    with open_catalogue() as catalogue:
        return catalogue.pattern_named(text.strip())


def names_like(text: str, progress: Progress) -> list[str]:
    """A few names, of the user's and of the library, that have those words."""
    words = re.findall(r"\w+", text)
    is_rle = "!" in text or "$" in text
    if is_rle or not words:
        return []
    own = []
    if has_catalogue():
        with open_catalogue() as catalogue:
            own = [row.name for row in catalogue.listings(catalogue.find(Query.of_words(text))[:_MAX_SUGGESTIONS])]
    built_in = library_search.search(" ".join(f'"{word}"' for word in words), progress=progress)
    return list(dict.fromkeys([*own, *(known.name for known in built_in[:_MAX_SUGGESTIONS])]))


def groups() -> Groups:
    if not has_catalogue():
        return NO_GROUPS
    with open_catalogue() as catalogue:
        return catalogue.groups()


def listings(numbers: Sequence[int], favourites: Collection[str], progress: Progress) -> list[Listing]:
    """The rows of entries that are all built in, all of one pack, or all the user's."""
    if numbers and (pack := _pack_of(numbers[0])):
        in_pack = pack_listings(pack, list(map(_number_in_pack, numbers)))
        return [row._replace(id=-(_first_number_of(pack) + row.id)) for row in in_pack]
    if numbers and numbers[0] > 0:
        with open_catalogue() as catalogue:
            return catalogue.listings(numbers)
    rows = (
        library_search.listing_of(known_patterns()[~number])._replace(id=number) for number in progress.each(numbers)
    )
    return [row._replace(tags=(library.FAVOURITE,)) if row.name in favourites else row for row in rows]


class _LibraryAndPacks(EntryReader):
    def get(self, number: int) -> Entry:
        if pack := _pack_of(number):
            return pack_entry(pack, _number_in_pack(number))
        return library_contents.entry_of(known_patterns()[~number])


@contextmanager
def entry_reader(numbers: Sequence[int]) -> Iterator[EntryReader]:
    """What those numbers, which are all the user's or all not, are read from."""
    if numbers and numbers[0] < 0:
        yield _LibraryAndPacks()
    else:
        with open_catalogue() as catalogue:
            yield catalogue


def entry_of(number: int) -> Entry:
    with entry_reader([number]) as reader:
        return reader.get(number)


def pattern_of(number: int) -> Pattern:
    if pack := _pack_of(number):
        return pack_pattern(pack, _number_in_pack(number))
    return library.pattern_of(known_patterns()[~number]) if number < 0 else entry_of(number).pattern()
