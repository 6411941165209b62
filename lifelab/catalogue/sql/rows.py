"""Writing an entry: its record, and the columns and lists that are worked out from it for searching."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import replace

from lifelab.analysis.known_patterns import rarity_of
from lifelab.catalogue.entry import Entry, clean_text, tidy_names, tidy_tags
from lifelab.catalogue.features import features_of
from lifelab.catalogue.folding import folded, searchable
from lifelab.catalogue.query import MOST, velocity_of
from lifelab.core import parse_rule


def product_key(census: Mapping[str, int], population: int = 0) -> str | None:
    """What a possible synthesis is indexed by. Only a multiple of five cells can be gliders."""
    return None if population % 5 or not census else json.dumps(sorted(census.items()))


def write_entry(connection: sqlite3.Connection, entry: Entry) -> Entry:
    """Store an entry under its id, which must have a row already, and give it back as it was stored."""
    name, author, notes = map(clean_text, (" ".join(entry.name.split()) or "Unnamed", entry.author, entry.notes))
    entry = replace(
        entry,
        name=name,
        author=author,
        notes=notes,
        tags=tidy_tags(entry.tags),
        collections=tidy_names(entry.collections),
        origin=replace(entry.origin, detail=clean_text(entry.origin.detail)),
        features=entry.features or features_of(entry.pattern(), entry.classification),
    )
    known, columns, execute = entry.classification, _columns(entry), connection.execute
    words = [name, author, notes, *entry.tags, entry.role or ""]
    words += [known.get(key) or "" for key in ("kind", "apgcode", "name", "speed")]
    execute(f"UPDATE entries SET {' = ?, '.join(columns)} = ? WHERE id = ?", (*columns.values(), entry.id))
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


def _columns(entry: Entry) -> dict[str, object]:
    assert entry.features
    known, (cells, width, height, _) = entry.classification, entry.features
    counts = {"population": entry.population, "cells": cells, "width": width, "height": height}
    counts |= {"box": max(width, height), "period": known["period"]}
    return {
        **{key: count and min(count, MOST) for key, count in counts.items()},
        **{key: known[key] for key in ("kind", "speed", "apgcode")},
        **entry.keys._asdict(),
        "name": entry.name,
        "folded_name": folded(entry.name),
        "folded_author": folded(entry.author),
        "tag_list": ", ".join(entry.tags) or None,
        "created": entry.created,
        "heat": heat if isinstance(heat := known.get("heat"), int | float) else None,
        "velocity": velocity_of(known["speed"]),
        "rarity": rarity_of(known["apgcode"], parse_rule(entry.rule)) if entry.rule.startswith("B3/S23") else None,
        "product": product_key(entry.census("census") if known["kind"] == "settles" else {}, entry.population),
    }
