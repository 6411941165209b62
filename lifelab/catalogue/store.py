"""The user's catalogue. What a method has returned from is on disk."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lifelab.catalogue import library
from lifelab.catalogue.duplicates import DuplicateKeys, is_same_source
from lifelab.catalogue.entry import Entry, Listing, clean_text, tidy_names, tidy_tags
from lifelab.catalogue.folding import folded
from lifelab.catalogue.query import MOST, Query
from lifelab.catalogue.sql import database
from lifelab.catalogue.sql.rows import product_key, write_entry
from lifelab.catalogue.sql.search import Passes, distinct_values, find_ids
from lifelab.core import Ints, Pattern, PatternError, Progress, Rule, quoted
from lifelab.engines.protocol import EngineOptions

_MAX_RELATIVES = 20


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
def open_catalogue() -> Iterator[Catalogue]:
    with database.connected() as connection:
        yield Catalogue(connection)


class Catalogue:
    """An open catalogue, for one thread. Any number of threads and processes may each have one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def get(self, number: int) -> Entry:
        row = self._db.execute("SELECT json FROM records WHERE id = ?", (min(abs(number), MOST),)).fetchone()
        if not row or number < 0:
            raise PatternError(f"the catalogue has no entry {number}")
        try:
            return replace(Entry.from_record(json.loads(row[0])), id=number)
        except ValueError:
            raise PatternError(f"entry {number} of the catalogue is damaged") from None

    def find(
        self,
        query: Query,
        sort: str = "newest",
        descending: bool = False,
        in_trash: bool = False,
        kept: Passes | None = None,
        progress: Progress | None = None,
    ) -> Ints:
        """The ids of all the entries that match, in order."""
        ids = find_ids(self._db, query.without("pattern"), sort, descending, in_trash, kept)
        for each in query.filters:
            if each.key == "pattern":
                from lifelab.catalogue.containing import have_pattern

                loads = [partial(self._pattern_of, number) for number in ids.tolist()]
                ids = ids[have_pattern(self.pattern_named(each.text), loads, progress or Progress()) != each.is_negated]
        return ids

    def _pattern_of(self, number: int) -> Pattern:
        return self.get(number).pattern()

    def pattern_named(self, text: str) -> Pattern:
        """The user's entry of that name, or else what `library.pattern_named` makes of it."""
        row = self._db.execute(
            "SELECT id FROM entries WHERE trashed = 0 AND folded_name = ? ORDER BY id DESC", [folded(clean_text(text))]
        ).fetchone()
        return self._pattern_of(row[0]) if row else library.pattern_named(text)

    def listings(self, numbers: Iterable[int]) -> list[Listing]:
        """In the order given, leaving out entries that are gone."""
        rows = self._db.execute(
            "SELECT entries.id, name, kind, period, speed, apgcode, population, rule, tag_list, cells, width, height,"
            " heat, created, (SELECT value FROM memberships INDEXED BY memberships_by_entry"
            " WHERE memberships.id = entries.id AND memberships.key = 'role')"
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
        collections, tags, searches, counts = (
            dict(self._db.execute(sql).fetchall())
            for sql in (
                f"SELECT value, count() FROM memberships WHERE key = 'collection' AND {outside_trash} GROUP BY value",
                f"SELECT tag, count() FROM tags WHERE {outside_trash} GROUP BY tag",
                "SELECT name, query FROM searches",
                "SELECT trashed, count() FROM entries GROUP BY trashed",
            )
        )
        return Groups(counts.get(0, 0), counts.get(1, 0), collections, tags, searches)

    def save_search(self, name: str, text: str | None) -> None:
        """Keep a query under a name; with None, forget it."""
        if not (names := tidy_names([name])):
            raise PatternError("a saved search needs a name")
        if text is not None:
            Query.parse(text)
            self._db.execute("INSERT OR REPLACE INTO searches VALUES (?, ?)", (names[0], clean_text(text)))
        elif not self._db.execute("DELETE FROM searches WHERE name = ?", names).rowcount:
            raise _no_saved_search(name)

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

    def _with_keys(self, rule: str, keys: DuplicateKeys) -> int | None:
        row = self._db.execute(
            "SELECT id FROM entries WHERE (form = ? OR cycle = ?) AND rule = ? AND NOT trashed ORDER BY id",
            (keys.form, keys.cycle, rule),
        ).fetchone()
        return row[0] if row else None

    def duplicate_of(
        self,
        pattern: Pattern,
        keys: DuplicateKeys,
        progress: Progress | None = None,
        options: EngineOptions | None = None,
    ) -> Entry | None:
        rule = str(pattern.rule)
        if number := self._with_keys(rule, keys):
            return self.get(number)
        relatives = self._db.execute(
            "SELECT id, period FROM entries WHERE family = ? AND rule = ? AND NOT trashed ORDER BY id LIMIT ?",
            (keys.family, rule, _MAX_RELATIVES),
        )
        for number, period in relatives.fetchall():
            if is_same_source((entry := self.get(number)).pattern(), pattern, period, progress or Progress(), options):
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

    def settling_into(self, census: Mapping[str, int], rule: Rule) -> Iterator[Entry]:
        """The entries that may be syntheses of those objects, the cheapest first."""
        rows = self._db.execute(
            "SELECT id FROM entries WHERE product = ? AND rule = ? AND NOT trashed ORDER BY population, id",
            (product_key(census), str(rule)),
        )
        return (self.get(number) for (number,) in rows.fetchall())

    def apgcodes(self, rule: Rule) -> set[str]:
        rows = self._db.execute("SELECT apgcode FROM entries WHERE rule = ? AND NOT trashed", (str(rule),))
        return {apgcode for (apgcode,) in rows if apgcode}

    def add(self, entry: Entry) -> tuple[Entry, bool]:
        """The stored entry, and whether it is new rather than one with the same keys."""
        return self.add_all([entry])[0]

    def add_all(self, entries: Iterable[Entry], in_trash: bool = False) -> list[tuple[Entry, bool]]:
        with self.together():
            return [self._add(entry, in_trash) for entry in entries]

    def _add(self, entry: Entry, in_trash: bool) -> tuple[Entry, bool]:
        if number := self._with_keys(entry.rule, entry.keys):
            return self.get(number), False
        cursor = self._db.execute(
            "INSERT INTO entries (name, rule, kind, population, form, trashed) VALUES ('', ?, '', 0, '', ?)",
            (entry.rule, in_trash),
        )
        return self._write(replace(entry, id=cursor.lastrowid or 0)), True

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
            for number in numbers if changed.rowcount < len(set(numbers)) else ():
                self.get(number)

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


@contextmanager
def catalogue_if_usable() -> Iterator[Catalogue | None]:
    """For work that can do without the catalogue: None if there is none, or it is refused. Damage is raised."""
    with ExitStack() as stack:
        try:
            catalogue = stack.enter_context(open_catalogue()) if database.has_catalogue() else None
        except database.CatalogueDamaged:
            raise
        except (PatternError, OSError):
            catalogue = None
        yield catalogue
