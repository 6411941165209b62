"""A pack's contents as the bytes of an SQLite file. It has the tables that the catalogue's own search reads."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from lifelab.analysis.objects.signals import GLIDER_CODE
from lifelab.catalogue.folding import folded, name_key, searchable
from lifelab.catalogue.packs.contents import PackContents, PackPattern
from lifelab.catalogue.packs.store import FORMAT_VERSION
from lifelab.catalogue.query import velocity_of
from lifelab.catalogue.sql.search import ORDERS
from lifelab.core import Progress

# `trashed` is set for what has no cells to show. The last columns are the same in every row, and serve only searches.
_TABLES = """
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY, trashed, name, is_named, kind, period, speed, apgcode, rle, population, cells, width,
        height, heat, author, discoverer, year, notes, occurrences, rarity, fingerprint, rotor_fingerprint,
        sampled_period, sampled_phases, folded_name, folded_author, folded_discoverer, velocity, box,
        role_or_kind AS (kind), rule DEFAULT 'B3/S23', tag_list, created DEFAULT ''
    );
    CREATE TABLE memberships (key, value, id, PRIMARY KEY (key, value, id)) WITHOUT ROWID;
    CREATE TABLE tags (tag, id);
    CREATE VIRTUAL TABLE words USING fts5 (
        text, content = '', prefix = '1 2', tokenize = 'unicode61 remove_diacritics 2'
    );
    CREATE TABLE steps (product, step);
    CREATE TABLE facts (count);
"""
_SORTED_COLUMNS = [column for column in ORDERS.values() if column not in ("", "velocity")]
_INDEXES = (
    *(f"entries_by_{column} ON entries (trashed, {column})" for column in _SORTED_COLUMNS),
    "entries_by_velocity ON entries (trashed, velocity, speed)",
    "entries_by_facts ON entries (trashed, id, kind, period, speed, cells, box, heat, rule, folded_author)",
    "entries_by_apgcode ON entries (apgcode)",
    "entries_by_fingerprint ON entries (fingerprint) WHERE fingerprint NOTNULL",
    "entries_by_rotor ON entries (rotor_fingerprint) WHERE rotor_fingerprint NOTNULL",
    "entries_by_sampled_period ON entries (sampled_period) WHERE sampled_period NOTNULL",
    "steps_by_product ON steps (product)",
)


def database_of(contents: PackContents, progress: Progress) -> bytes:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(_TABLES)
        for number, pattern in enumerate(progress.each(contents.patterns), 1):
            _insert(connection, number, pattern)
        connection.executemany(
            "INSERT INTO steps VALUES (?, ?)", [(step.product, json.dumps(step)) for step in contents.steps]
        )
        connection.execute("INSERT INTO facts VALUES (?)", [len(contents.patterns) + len(contents.steps)])
        for index in _INDEXES:
            progress.check()
            connection.execute(f"CREATE INDEX {index}")
        connection.execute("INSERT INTO words (words) VALUES ('optimize')")
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        connection.commit()
        progress.check()
        connection.execute("VACUUM")
        return connection.serialize()


def _insert(connection: sqlite3.Connection, number: int, pattern: PackPattern) -> None:
    fingerprints = pattern.fingerprints
    sampled = pattern.sampled_phases
    columns = pattern._asdict() | {
        "id": number,
        "trashed": pattern.population is None,
        "fingerprint": fingerprints.whole if fingerprints else None,
        "rotor_fingerprint": fingerprints.rotor if fingerprints else None,
        "sampled_period": sampled.period if sampled else None,
        "sampled_phases": json.dumps(sampled) if sampled else None,
        "folded_name": folded(pattern.name),
        "folded_author": folded(pattern.author),
        "folded_discoverer": folded(pattern.discoverer) if pattern.discoverer else None,
        "velocity": velocity_of(pattern.speed),
        "box": max(pattern.width, pattern.height),
    }
    del columns["fingerprints"]
    marks = ", ".join("?" * len(columns))
    connection.execute(f"INSERT INTO entries ({', '.join(columns)}) VALUES ({marks})", list(columns.values()))
    words = dict.fromkeys([pattern.name, pattern.author, pattern.notes, pattern.kind, pattern.apgcode, pattern.speed])
    text = searchable("\n".join(word for word in words if word))
    connection.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, text))
    for key, value in _memberships(pattern):
        connection.execute("INSERT INTO memberships VALUES (?, ?, ?)", (key, name_key(value), number))


def _memberships(pattern: PackPattern) -> Iterator[tuple[str, str]]:
    if pattern.apgcode:
        yield "contains", pattern.apgcode
    if pattern.kind == "gun":
        yield "makes", GLIDER_CODE
