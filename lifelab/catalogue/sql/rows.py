"""Reading and writing an entry: its record, and the columns and lists that are worked out from it for searching."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import replace

from lifelab.analysis.known_patterns import rarity_of
from lifelab.catalogue.credits import credit_of
from lifelab.catalogue.entry import DamagedEntry, Entry, clean_text, entry_label, text_in_record, tidy_names, tidy_tags
from lifelab.catalogue.features import features_of
from lifelab.catalogue.folding import folded, searchable
from lifelab.catalogue.query import MOST, velocity_of
from lifelab.core import PatternError, parse_rule

_RECORDS_AT_ONCE = 200


def product_key(census: Mapping[str, int], population: int = 0) -> str | None:
    """What a possible synthesis is indexed by. Only a multiple of five cells can be gliders."""
    return None if population % 5 or not census else json.dumps(sorted(census.items()))


def read_entry(connection: sqlite3.Connection, number: int) -> Entry:
    """Raises DamagedEntry if its record cannot be read, and PatternError if there is no such entry."""
    # Damaged text may not be UTF-8, so it is fetched as bytes.
    row = connection.execute(
        "SELECT CAST(name AS BLOB), CAST(json AS BLOB) FROM entries LEFT JOIN records USING (id) WHERE id = ?",
        (max(0, min(number, MOST)),),
    ).fetchone()
    if not row:
        raise PatternError(f"the catalogue has no entry {number}")
    name, record = row[0].decode(errors="replace"), row[1] or b""
    try:
        return Entry.from_record(json.loads(record), number)
    except (ValueError, RecursionError):
        raise DamagedEntry(f"{entry_label(number, name)} has a damaged record", record) from None


def read_texts(connection: sqlite3.Connection, numbers: list[int]) -> Iterator[str]:
    """The `text` of each entry, far sooner than by `read_entry`. It is empty if only that can say what is stored."""
    for first in range(0, len(numbers), _RECORDS_AT_ONCE):
        some = numbers[first : first + _RECORDS_AT_ONCE]
        rows = connection.execute(
            "SELECT id, CAST(json AS BLOB) FROM records WHERE id IN (SELECT value FROM json_each(?))",
            [json.dumps(some)],
        )
        texts = {number: text_in_record(record) for number, record in rows}
        yield from (texts.get(number, "") for number in some)


def write_entry(connection: sqlite3.Connection, entry: Entry) -> Entry:
    """Store an entry under its id, which must have a row already, and give it back as it was stored."""
    entry = _tidied(entry)
    known = entry.classification
    columns = _columns(entry)
    execute = connection.execute
    words = [entry.name, entry.author, entry.notes, *entry.tags, entry.role or ""]
    words += [known.get(key) or "" for key in ("kind", "apgcode", "name", "speed")]
    set_columns(connection, entry.id, columns)
    execute("INSERT OR REPLACE INTO records VALUES (?, ?)", (entry.id, json.dumps(entry.as_record())))
    text = searchable(clean_text("\n".join(map(str, words))))
    execute("INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)", (entry.id, text))
    execute("DELETE FROM tags WHERE id = ?", (entry.id,))
    connection.executemany("INSERT INTO tags VALUES (?, ?)", [(tag, entry.id) for tag in entry.tags])
    execute("DELETE FROM memberships WHERE id = ?", (entry.id,))
    connection.executemany(
        "INSERT INTO memberships VALUES (?, ?, ?)", [(*each, entry.id) for each in entry.memberships()]
    )
    return entry


def set_columns(connection: sqlite3.Connection, number: int, columns: Mapping[str, object]) -> None:
    connection.execute(f"UPDATE entries SET {' = ?, '.join(columns)} = ? WHERE id = ?", (*columns.values(), number))


def credit_columns(entry: Entry) -> dict[str, object]:
    discoverer, year = credit_of(entry)
    return {"discoverer": discoverer, "folded_discoverer": discoverer and folded(discoverer), "year": year}


def _tidied(entry: Entry) -> Entry:
    """The entry as it can be stored. Tidying it again changes nothing."""
    origin = entry.origin
    return replace(
        entry,
        text=clean_text(entry.text),
        name=" ".join(clean_text(entry.name).split()) or "Unnamed",
        author=clean_text(entry.author),
        notes=clean_text(entry.notes),
        tags=tidy_tags(entry.tags),
        collections=tidy_names(entry.collections),
        origin=replace(origin, detail=clean_text(origin.detail), start=origin.start and clean_text(origin.start)),
        features=entry.features or features_of(entry.pattern(), entry.classification),
    )


def _columns(entry: Entry) -> dict[str, object]:
    assert entry.features
    known = entry.classification
    cells, width, height, _ = entry.features
    counts = {"population": entry.population, "cells": cells, "width": width, "height": height}
    counts |= {"box": max(width, height), "period": known["period"]}
    return {
        **{key: count and min(count, MOST) for key, count in counts.items()},
        **{key: known[key] for key in ("kind", "speed", "apgcode")},
        **entry.keys._asdict(),
        **credit_columns(entry),
        "role_or_kind": entry.role or known["kind"],
        "name": entry.name,
        "rule": entry.rule,
        "needs_survey": entry.needs_survey,
        "folded_name": folded(entry.name),
        "folded_author": folded(entry.author),
        "tag_list": ", ".join(entry.tags) or None,
        "created": entry.created,
        "heat": heat if isinstance(heat := known.get("heat"), int | float) else None,
        "velocity": velocity_of(known["speed"]),
        "rarity": rarity_of(known["apgcode"], parse_rule(entry.rule)) if entry.rule.startswith("B3/S23") else None,
        "product": product_key(entry.census("census") if known["kind"] == "settles" else {}, entry.population),
    }
