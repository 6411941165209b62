"""The user's catalogue, for scripts."""

from __future__ import annotations

import builtins
import operator
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifelab.analysis.budget import DEFAULT_GENERATIONS, DEFAULT_WORK, Budget
from lifelab.api.arguments import check_texts, given, warn
from lifelab.api.entries import StoredEntry, checked, parsed_query
from lifelab.catalogue.addition import add_pattern
from lifelab.catalogue.credits import credit_of
from lifelab.catalogue.entry import Entry, Origin
from lifelab.catalogue.exchange.exporter import export_entries
from lifelab.catalogue.exchange.importer import Importer, ImportReport
from lifelab.catalogue.ordering import Ordering
from lifelab.catalogue.query import Query
from lifelab.catalogue.reclassification import reclassify
from lifelab.catalogue.store import CatalogueStore, edited, open_catalogue
from lifelab.core import Pattern, Progress, counted
from lifelab.core.backend import ResultList

Names = str | Iterable[str]


@dataclass(frozen=True)
class CatalogueEntry(StoredEntry):
    """An entry as it was when it was read."""

    id: int
    name: str
    kind: str
    period: int | None
    speed: str | None
    apgcode: str | None = field(repr=False)
    rule: str = field(repr=False)
    population: int = field(repr=False)
    cells: int = field(repr=False)
    heat: float | None = field(repr=False)
    summary: str = field(repr=False)
    author: str = field(repr=False)
    notes: str = field(repr=False)
    tags: tuple[str, ...] = field(repr=False)
    collections: tuple[str, ...] = field(repr=False)
    created: str = field(repr=False)
    role: str | None = field(repr=False)
    discoverer: str | None = field(repr=False)
    year: int | None = field(repr=False)
    _load: Callable[[], Pattern] = field(repr=False, compare=False)


@contextmanager
def _opened() -> Iterator[CatalogueStore]:
    """The catalogue. Each bad entry that the work passes over is named in a warning."""
    with open_catalogue() as catalogue:
        yield catalogue
    warn(catalogue.take_warnings())


def _public(entry: Entry) -> CatalogueEntry:
    values: dict[str, Any] = {
        key: entry.classification.get(key) for key in ("kind", "period", "speed", "apgcode", "heat", "summary")
    }
    own = ("id", "name", "rule", "population", "author", "notes", "tags", "collections", "created", "role")
    values |= credit_of(entry)._asdict()
    cells = entry.features.cells if entry.features else entry.population
    return CatalogueEntry(**values, **{key: getattr(entry, key) for key in own}, cells=cells, _load=entry.pattern)


def _id(entry: CatalogueEntry | int) -> int:
    if not isinstance(entry, CatalogueEntry) and not hasattr(entry, "__index__"):
        raise TypeError(f"an entry is given as itself or by its id, not as {type(entry).__name__}")
    return entry.id if isinstance(entry, CatalogueEntry) else operator.index(entry)


def _names(names: Names) -> tuple[str, ...]:
    listed = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)
    for name in listed:
        check_texts(**{"a tag or a collection's name": name})
    return listed


class Catalogue:
    """The user's catalogue. Each method does what the command of its name does; nothing needs closing."""

    def __len__(self) -> int:
        with _opened() as catalogue:
            return len(catalogue.find(Query()))

    def __iter__(self) -> Iterator[CatalogueEntry]:
        return iter(self.list(reverse=True))

    def __repr__(self) -> str:
        return f"<Catalogue of {counted(len(self), 'entry')}>"

    def add(
        self,
        pattern: Pattern | str | os.PathLike[str],
        name: str = "",
        *,
        tags: Names = (),
        notes: str | None = None,
        collections: Names = (),
    ) -> CatalogueEntry:
        """The new entry, or the one that is there already, which gains the name, tags, notes and collections."""
        pattern = given(pattern, "add")
        origin = Origin("script")
        check_texts(name=name, notes=notes or "")
        with _opened() as catalogue:
            budget = Budget(DEFAULT_WORK)
            addition = add_pattern(
                catalogue, pattern, origin, budget, name, _names(tags), collections=_names(collections), notes=notes
            )
        return _public(addition.entry)

    def list(
        self,
        query: str = "",
        *,
        sort: str | None = None,
        reverse: bool = False,
        then: str | None = None,
        then_reverse: bool = False,
        group: str | None = None,
        best: str | None = None,
        trash: bool = False,
    ) -> builtins.list[CatalogueEntry]:
        """With `group`, the entries of each group stand together."""
        ordering = checked(Ordering(sort, reverse, then, then_reverse, group, best))
        with _opened() as catalogue:
            numbers = catalogue.ordered(parsed_query(query), ordering, trash).numbers.tolist()
            return ResultList(map(_public, catalogue.readable(numbers)))

    def show(self, entry: CatalogueEntry | int) -> CatalogueEntry:
        with _opened() as catalogue:
            return _public(catalogue.get(_id(entry)))

    def edit(
        self,
        entry: CatalogueEntry | int,
        *,
        name: str | None = None,
        author: str | None = None,
        notes: str | None = None,
        tag: Names = (),
        untag: Names = (),
        collect: Names = (),
        uncollect: Names = (),
    ) -> CatalogueEntry:
        texts = {"name": name, "author": author, "notes": notes}
        check_texts(**{key: text for key, text in texts.items() if text is not None})
        change = edited(texts, _names(tag), _names(untag), _names(collect), _names(uncollect))
        with _opened() as catalogue:
            return _public(*catalogue.edit([_id(entry)], change))

    def remove(self, *entries: CatalogueEntry | int) -> None:
        """Move entries to the trash."""
        with _opened() as catalogue:
            catalogue.set_trashed([_id(each) for each in entries], True)

    def restore(self, *entries: CatalogueEntry | int) -> None:
        with _opened() as catalogue:
            catalogue.set_trashed([_id(each) for each in entries], False)

    def reclassify(self, entry: CatalogueEntry | int, max_generations: int = DEFAULT_GENERATIONS) -> CatalogueEntry:
        with _opened() as catalogue:
            return _public(reclassify(catalogue, _id(entry), Progress(), None, operator.index(max_generations))[0])

    def export(
        self,
        path: str | os.PathLike[str],
        query: str = "",
        *,
        sort: str | None = None,
        reverse: bool = False,
        then: str | None = None,
        then_reverse: bool = False,
        best: str | None = None,
        title: str = "",
    ) -> int:
        """The number of entries written."""
        ordering = checked(Ordering(sort or best or "date", reverse, then, then_reverse, best=best))
        with _opened() as catalogue:
            ids = catalogue.ordered(parsed_query(query), ordering).numbers.tolist()
            return export_entries(catalogue, ids, path, Progress(), title).count

    def import_(self, path: str | os.PathLike[str], *, quick: bool = False) -> dict[str, Any]:
        """`added` and `skipped`, and any `trashed` and `warnings`."""
        return _imported(lambda importer: importer.run(Path(path)), quick)

    def split(self, entry: CatalogueEntry | int, *, quick: bool = False) -> dict[str, Any]:
        return _imported(lambda importer: importer.split(_id(entry)), quick)

    def save_search(self, name: str, query: str | None) -> None:
        """With None, forget it."""
        check_texts(name=name, query=query or "")
        with _opened() as catalogue:
            catalogue.save_search(name, query)

    def groups(self) -> dict[str, Any]:
        with _opened() as catalogue:
            return catalogue.groups()._asdict()


def _imported(work: Callable[[Importer], None], is_quick: bool) -> dict[str, Any]:
    report = ImportReport()
    with _opened() as catalogue:
        importer = Importer(catalogue, report, Progress())
        work(importer)
        if not is_quick:
            importer.finish(Progress())
    return report.as_dict()
