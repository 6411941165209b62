"""The user's catalogue. What a method has returned from is on disk."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.catalogue import library
from lifelab.catalogue.duplicates import DuplicateKeys, is_same_source
from lifelab.catalogue.entry import Entry, Listing, clean_text, tidy_names, tidy_tags
from lifelab.catalogue.features import completed
from lifelab.catalogue.folding import folded, name_key
from lifelab.catalogue.ordering import Ordered, Ordering, ShowFound, passing_in_order, put_in_order
from lifelab.catalogue.query import Filter, Query
from lifelab.catalogue.reading import EntryReader, Extras
from lifelab.catalogue.sql import database
from lifelab.catalogue.sql.filters import distinct_values
from lifelab.catalogue.sql.rows import product_key, read_entry, read_texts, write_entry
from lifelab.catalogue.sql.search import Passes, find_ids, ranks_in
from lifelab.core import Ints, Mask, Pattern, PatternError, Progress, Rule, quoted
from lifelab.engines.protocol import EngineOptions

# The guns or puffers of one family that are run to see whether one of them is a duplicate.
_MAX_RELATIVES = 20
# The filters that test an entry's features.
_FEATURE_FILTERS = ("contains", "cells", "box")


class Groups(NamedTuple):
    """What a catalogue is divided into, with the number of entries in each; and the saved searches' queries."""

    entries: int
    trashed: int
    collections: dict[str, int]
    tags: dict[str, int]
    searches: dict[str, str]


def _no_saved_search(name: str) -> PatternError:
    return PatternError(f"there is no saved search named {quoted(name)}")


def _as_json(numbers: Iterable[int]) -> str:
    return json.dumps(list(map(int, numbers)))


@contextmanager
def open_catalogue() -> Iterator[CatalogueStore]:
    with database.connected() as connection:
        yield CatalogueStore(connection)


class CatalogueStore(EntryReader):
    """An open catalogue, for one thread. Any number of threads and processes may each have one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__()
        self._db = connection

    @property
    def is_read_only(self) -> bool:
        """Whether it refuses changes, as it does in a read-only folder and on a full disk."""
        return database.is_copy(self._db)

    def get(self, number: int) -> Entry:
        return read_entry(self._db, number)

    def extras_for(self, numbers: Sequence[int]) -> Extras:
        """The trash and the saved searches go only with the whole catalogue."""
        if set(numbers) != set(self.find(Query()).tolist()):
            return Extras([], self.pending(), {})
        trashed = self.find(Query(), descending=True, in_trash=True).tolist()
        pending = [number for (number,) in self._db.execute("SELECT id FROM entries WHERE pending")]
        return Extras(trashed, pending, self._searches())

    def _searches(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, query FROM searches").fetchall())

    def find(self, query: Query, sort: str = "newest", descending: bool = False, in_trash: bool = False) -> Ints:
        """The ids of all the entries that match, in order."""
        return self.ordered(query, Ordering(sort, descending), in_trash).numbers

    def ordered(
        self,
        query: Query,
        ordering: Ordering,
        in_trash: bool = False,
        kept: Passes | None = None,
        progress: Progress | None = None,
        show: ShowFound | None = None,
    ) -> Ordered:
        """The ids of the entries that match, in order and with their groups."""
        progress = progress or Progress()
        kept = {} if kept is None else kept
        if ordering.best or any(each.key in _FEATURE_FILTERS for each in query.filters):
            self.finish_surveys(progress)
        last = ordering.keys[-1]
        ids = find_ids(self._db, query.without("pattern"), last.column, last.descending, in_trash, kept)
        ranks_of = partial(ranks_in, self._db, in_trash, kept)
        if not query.patterns:
            return put_in_order(ids, ordering, ranks_of)
        return passing_in_order(ids, ordering, ranks_of, partial(self._passing, query.patterns, kept, progress), show)

    def _passing(self, conditions: list[Filter], kept: Passes, progress: Progress, ids: Ints) -> Iterator[Mask]:
        """The answer is `kept`, so that another order or one more filter need not read the cells again."""
        from lifelab.catalogue.containing import CellSource, PatternFilter, passing

        tested = ("tested", *conditions)
        passed = ("passed", *conditions)
        known_tested = kept.get(tested)
        known_passed = kept.get(passed)
        if known_tested is not None and known_passed is not None and np.isin(ids, known_tested).all():
            yield np.isin(ids, known_passed)
            return
        filters = [PatternFilter(self.pattern_named(each.text), each.is_negated, progress) for each in conditions]
        source = CellSource(partial(read_texts, self._db), self._pattern_or_nothing)
        masks = [np.zeros(0, bool)]
        for mask in passing(filters, source, ids.tolist(), progress):
            masks.append(mask)
            yield mask
        kept.update({tested: ids, passed: ids[np.concatenate(masks)]})

    def _pattern_or_nothing(self, number: int) -> Pattern:
        return next((pattern for _, pattern in self.with_patterns([number])), Pattern())

    def finish_surveys(self, progress: Progress) -> None:
        """Complete the features that a clock may have cut short. Those done before a cancellation stay done."""
        numbers = [number for (number,) in self._db.execute("SELECT id FROM entries WHERE needs_survey")]
        if not numbers:
            return
        with database.writable_copy(self._db), self.in_bulk():
            for entry, pattern in self.with_patterns(self._still_to_survey(progress.each(numbers))):
                assert entry.features
                features = completed(entry.features, pattern, entry.classification, progress.quiet())
                with self.together():
                    for number in self._still_to_survey([entry.id]):
                        self._write(replace(self.get(number), features=features, has_timed_features=False))
            # A bad entry is named once, and not at every search.
            self._db.executemany("UPDATE entries SET needs_survey = 0 WHERE id = ?", [(each,) for each in self.damage])

    def _still_to_survey(self, numbers: Iterable[int]) -> Iterator[int]:
        """Another thread or process may have surveyed or deleted some of them meanwhile."""
        for number in numbers:
            if self._db.execute("SELECT 1 FROM entries WHERE id = ? AND needs_survey", (number,)).fetchone():
                yield number

    def pattern_named(self, text: str) -> Pattern:
        """The user's entry of that name, or else what `library.pattern_named` makes of it."""
        row = self._db.execute(
            "SELECT id FROM entries WHERE trashed = 0 AND folded_name = ? ORDER BY id DESC", [folded(clean_text(text))]
        ).fetchone()
        return self.get(row[0]).pattern() if row else library.pattern_named(text)

    def listings(self, numbers: Iterable[int]) -> list[Listing]:
        """In the order given, leaving out entries that are gone."""
        rows = self._db.execute(
            "SELECT entries.id, name, kind, period, speed, apgcode, population, rule, tag_list, cells, width, height,"
            " heat, created, (SELECT value FROM memberships INDEXED BY memberships_by_entry"
            " WHERE memberships.id = entries.id AND memberships.key = 'role'), discoverer, year"
            " FROM json_each(?) AS wanted CROSS JOIN entries ON entries.id = wanted.value ORDER BY wanted.key",
            (_as_json(numbers),),
        )
        return [Listing._make((*row[:8], tuple(row[8].split(", ")) if row[8] else (), *row[9:])) for row in rows]

    def search(
        self, query: Query, sort: str = "newest", in_trash: bool = False, descending: bool = False
    ) -> list[Listing]:
        return self.listings(self.find(query, sort, descending, in_trash))

    def groups(self) -> Groups:
        outside_trash = "id NOT IN (SELECT id FROM entries WHERE trashed = 1)"
        collections, tags, counts = (
            dict(self._db.execute(sql).fetchall())
            for sql in (
                f"SELECT value, count() FROM memberships WHERE key = 'collection' AND {outside_trash} GROUP BY value",
                f"SELECT tag, count() FROM tags WHERE {outside_trash} GROUP BY tag",
                "SELECT trashed, count() FROM entries GROUP BY trashed",
            )
        )
        return Groups(counts.get(0, 0), counts.get(1, 0), collections, tags, self._searches())

    def save_search(self, name: str, text: str | None) -> None:
        """Keep a query under a name; with None, forget it."""
        if not (names := tidy_names([name])):
            raise PatternError("a saved search needs a name")
        if text is not None:
            Query.parse(text)
            self._db.execute("INSERT OR REPLACE INTO searches VALUES (?, ?)", (names[0], clean_text(text)))
        elif not self._db.execute("DELETE FROM searches WHERE name = ?", names).rowcount:
            raise _no_saved_search(name)

    def restore_search(self, name: str, text: str) -> None:
        """Keep another catalogue's search. If one of that name has another query, this gets a number."""
        name, text = next(iter(tidy_names([name])), "Unnamed"), clean_text(text)
        with self.together():
            saved = self._searches()
            names = chain([name], (f"{name} ({number})" for number in count(2)))
            free = next(each for each in names if saved.get(each, text) == text)
            self._db.execute("INSERT OR REPLACE INTO searches VALUES (?, ?)", (free, text))

    def saved_search(self, name: str) -> Query:
        if not (row := self._db.execute("SELECT query FROM searches WHERE name = ?", (clean_text(name),)).fetchone()):
            raise _no_saved_search(name)
        return Query.parse(row[0])

    def undecided(self) -> list[int]:
        return sorted({*self.pending(), *self.find(Query.parse("kind:undecided")).tolist()})

    def pending(self) -> list[int]:
        """The entries that the classifier has not yet had its full time for."""
        return [row[0] for row in self._db.execute("SELECT id FROM entries WHERE pending AND NOT trashed")]

    def set_pending(self, number: int, is_pending: bool) -> None:
        self._db.execute("UPDATE entries SET pending = ? WHERE id = ?", (is_pending, number))

    def together(self) -> AbstractContextManager[None]:
        """One transaction round several changes, which keeps other writers waiting."""
        return nullcontext() if self._db.in_transaction else database.transaction(self._db)

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Changes wait for the disk only at the end. A power cut may lose the latest, but damages nothing."""
        self._db.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self._db.execute("PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def numbers_like(self, rule: str, keys: DuplicateKeys, in_trash: bool = False) -> list[int]:
        """The entries that have one of those keys, the oldest first."""
        rows = self._db.execute(
            "SELECT id FROM entries WHERE (form = ? OR cycle = ?) AND +rule = ? AND +trashed = ? ORDER BY id",
            (keys.form, keys.cycle, rule, in_trash),
        )
        return [number for (number,) in rows]

    def _with_keys(self, rule: str, keys: DuplicateKeys) -> Entry | None:
        """A bad entry does not count, so that its pattern can be added again."""
        return next((entry for entry, _ in self.with_patterns(self.numbers_like(rule, keys))), None)

    def has_rule(self, rule: Rule) -> bool:
        row = self._db.execute("SELECT 1 FROM entries WHERE trashed = 0 AND rule = ?", (str(rule),)).fetchone()
        return row is not None

    def duplicate_of(
        self,
        pattern: Pattern,
        keys: DuplicateKeys,
        progress: Progress | None = None,
        options: EngineOptions | None = None,
    ) -> Entry | None:
        rule = str(pattern.rule)
        if entry := self._with_keys(rule, keys):
            return entry
        relatives = self._db.execute(
            "SELECT id FROM entries WHERE family = ? AND rule = ? AND NOT trashed ORDER BY id LIMIT ?",
            (keys.family, rule, _MAX_RELATIVES),
        )
        for entry, stored in self.with_patterns([number for (number,) in relatives]):
            if is_same_source(stored, pattern, entry.classification["period"], progress or Progress(), options):
                return entry
        return None

    def names_of(self, apgcodes: Iterable[str], rule: Rule) -> dict[str, str]:
        """The entries' names for those apgcodes that the catalogue has."""
        rows = self._db.execute(
            "SELECT cycle, name FROM entries WHERE cycle IN (SELECT value FROM json_each(?))"
            " AND rule IN (?, ?) AND NOT trashed",
            (json.dumps(list(apgcodes)), str(rule), rule.notation),
        )
        return dict(rows.fetchall())

    def guns_and_components(self, rule: Rule, max_cells: int, limit: int) -> list[tuple[int, str, str]]:
        """The id, the form and the name of each, the newest first."""
        rows = self._db.execute(
            "SELECT id, form, name FROM entries WHERE id IN (SELECT id FROM entries WHERE trashed = 0 AND kind = 'gun'"
            " UNION SELECT id FROM memberships WHERE key = 'role' AND value != 'synthesis')"
            " AND +rule IN (?, ?) AND NOT trashed AND population <= ? ORDER BY id DESC LIMIT ?",
            (str(rule), rule.notation, max_cells, limit),
        )
        return rows.fetchall()

    def settling_into(self, census: Mapping[str, int], rule: Rule) -> Iterator[Pattern]:
        """The entries' patterns that may be syntheses of just those objects, or steps to them; the smallest first."""
        rows = self._db.execute(
            "SELECT id, json_extract(json, '$.classification.census') FROM entries CROSS JOIN records USING (id)"
            " WHERE id IN (SELECT id FROM entries WHERE product = :product"
            " UNION SELECT id FROM memberships AS makes WHERE key = 'makes' AND value = :object AND EXISTS ("
            " SELECT 1 FROM memberships WHERE id = makes.id"
            " AND (key = 'role' AND value = 'synthesis' OR key = 'contains' AND value = :glider)))"
            " AND +rule = :rule AND NOT trashed AND json_valid(json) ORDER BY population, id",
            {
                "product": product_key(census),
                "object": name_key(min(census)),
                "glider": name_key(GLIDER_CODE),
                "rule": str(rule),
            },
        )
        numbers = [number for number, left in rows if left and json.loads(left) == census]
        return (pattern for _, pattern in self.with_patterns(numbers))

    def apgcodes(self, rule: Rule) -> set[str]:
        rows = self._db.execute("SELECT apgcode FROM entries WHERE rule = ? AND NOT trashed", (str(rule),))
        return {apgcode for (apgcode,) in rows if apgcode}

    def add(self, entry: Entry) -> tuple[Entry, bool]:
        """The stored entry, and whether it is new rather than one with the same keys."""
        return self.add_all([entry])[0]

    def add_all(self, entries: Iterable[Entry]) -> list[tuple[Entry, bool]]:
        with self.together():
            return [self._add(entry) for entry in entries]

    def _add(self, entry: Entry) -> tuple[Entry, bool]:
        if duplicate := self._with_keys(entry.rule, entry.keys):
            return duplicate, False
        return self.insert(entry), True

    def insert(self, entry: Entry, in_trash: bool = False) -> Entry:
        """Store an entry even if there is one like it, within the caller's transaction."""
        cursor = self._db.execute(
            "INSERT INTO entries (name, rule, kind, population, form, trashed) VALUES ('', ?, '', 0, '', ?)",
            (entry.rule, in_trash),
        )
        return self._write(replace(entry, id=cursor.lastrowid or 0))

    def _write(self, entry: Entry) -> Entry:
        if entry.collections:
            spellings = {name.casefold(): name for name in distinct_values(self._db, "collection")}
            names = (spellings.get(name.casefold(), name) for name in tidy_names(entry.collections))
            entry = replace(entry, collections=tuple(names))
        return write_entry(self._db, entry)

    def edit(
        self, numbers: Sequence[int], change: Callable[[Entry], Entry], progress: Progress | None = None
    ) -> list[Entry]:
        """Change all those entries, or none."""
        with self.together():
            return [self._write(change(self.get(number))) for number in (progress or Progress()).each(numbers)]

    def set_trashed(self, numbers: Sequence[int], trashed: bool) -> None:
        with self.together():
            changed = self._db.execute(
                "UPDATE entries SET trashed = ? WHERE id IN (SELECT value FROM json_each(?))",
                (trashed, _as_json(numbers)),
            )
            if changed.rowcount < len(set(numbers)):
                # This raises the error that names the missing one.
                list(self.readable(numbers))

    def empty_trash(self) -> int:
        with self.together():
            self._db.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM entries WHERE trashed)")
            return self._db.execute("DELETE FROM entries WHERE trashed").rowcount


def retagged(added: Iterable[str], removed: Iterable[str] = ()) -> Callable[[Entry], Entry]:
    more, fewer = set(tidy_tags(added)), set(tidy_tags(removed))
    return lambda entry: replace(entry, tags=tuple(sorted((set(entry.tags) | more) - fewer)))


def regrouped(added: Iterable[str], removed: Iterable[str] = ()) -> Callable[[Entry], Entry]:
    """The change that puts an entry into some collections, and takes it out of others."""
    more, fewer = tidy_names(added), {name.casefold() for name in tidy_names(removed)}
    return lambda entry: replace(
        entry, collections=tuple(name for name in (*entry.collections, *more) if name.casefold() not in fewer)
    )


def edited(
    texts: Mapping[str, str | None],
    tags: Iterable[str],
    removed_tags: Iterable[str],
    collections: Iterable[str],
    removed_collections: Iterable[str],
) -> Callable[[Entry], Entry]:
    """The change that does all that. `texts` are by the names of an entry's fields, and None leaves one as it is."""
    given: dict[str, Any] = {field: text for field, text in texts.items() if text is not None}
    retag = retagged(tags, removed_tags)
    regroup = regrouped(collections, removed_collections)
    return lambda entry: replace(regroup(retag(entry)), **given)


@contextmanager
def catalogue_if_usable() -> Iterator[CatalogueStore | None]:
    """For work that can do without the catalogue: None if there is none, or it is refused. Damage is raised."""
    with ExitStack() as stack:
        try:
            catalogue = stack.enter_context(open_catalogue()) if database.has_catalogue() else None
        except database.CatalogueDamaged:
            raise
        except (PatternError, OSError):
            catalogue = None
        yield catalogue
