"""What commit 43b2194 stored opens whole. That commit wrote the samples, and the answers beside them."""

import json
import shutil
from pathlib import Path

import pytest

import lifelab
from tests.release import internals

SAMPLES = Path(__file__).parent / "43b2194"
FILES = json.loads((SAMPLES / "files.json").read_text())
ENTRIES = json.loads((SAMPLES / "catalogue.json").read_text())
# An entry's pattern is compared as a pattern, and a verdict's wording may change.
ENTRY_KEYS = ("name", "rule", "population", "author", "tags", "collections", "created", "origin", "kind", "apgcode")
BOARD_KEYS = ("generation", "cells", "states", "marks", "notes")


def part(record, keys):
    return {key: record.get(key) for key in keys}


def board_of(pattern):
    return part(json.loads(json.dumps(lifelab.info(pattern, cells=True))), BOARD_KEYS)


@pytest.fixture
def released_home(home):
    return Path(shutil.copytree(SAMPLES / "home", home))


@pytest.mark.parametrize("name", FILES)
def test_saved_patterns(name, records):
    (record,) = records("info", SAMPLES / "files" / name, "--cells")
    keys = (*BOARD_KEYS, "name", "author")
    assert part(record, keys) == part(FILES[name], keys)


@pytest.mark.parametrize("name", ["marked.png", "table.svg", "ltl.mc", "torus.rle", "brain.rle"])
def test_a_saved_pattern_keeps_its_rule(name):
    pattern = lifelab.load(SAMPLES / "files" / name)
    if name == "table.svg":
        assert pattern.advance(1).to_array().tolist() == [[2, 0, 1]]
    else:
        assert pattern == pattern.with_rule(FILES[name]["rule"])


def check_entries(records):
    shown = records("catalogue", "show", *range(1, len(ENTRIES) + 1))
    assert [part(record, ENTRY_KEYS) for record in shown] == [part(entry, ENTRY_KEYS) for entry in ENTRIES]
    assert shown[2]["notes"] == "Two\nlines"
    marked, table, *_ = (lifelab.Catalogue().show(record["id"]).pattern for record in shown)
    assert board_of(marked) == part(FILES["marked.rle"], BOARD_KEYS)
    assert board_of(table) == part(FILES["table.rle"], BOARD_KEYS)


def test_the_catalogue(released_home, records):
    check_entries(records)
    assert [each["name"] for each in records("catalogue", "list", "--trash")] == ["trashed"]
    assert {each["name"] for each in records("catalogue", "list", "--saved", "ships")} == {"brain", "ship", "marked"}
    assert records("recipe", "beehive")[0]["cost"] == 2


@pytest.mark.parametrize("source", ["files/catalogue.zip", "home/catalogue.sqlite"])
def test_importing_a_zip_or_a_catalogue(source, records, tmp_path):
    (report,) = records("catalogue", "import", shutil.copy(SAMPLES / source, tmp_path))
    assert report["skipped"] == []
    assert "warnings" not in report
    check_entries(records)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["name"])
def test_the_catalogue_still_knows_its_duplicates(entry, released_home, records):
    Path("again.rle").write_text(entry["pattern"], "utf-8")
    assert records("catalogue", "add", "again.rle")[0]["id"] == entry["id"]


def test_the_quick_save(released_home):
    assert board_of(internals.quick_save()) == part(FILES["marked.mc"], BOARD_KEYS)


def test_recovery_files(released_home):
    current, start, title, path = internals.recovery(released_home / "recovery/window/marked.json")
    assert board_of(start) == part(FILES["marked.mc"], BOARD_KEYS)
    assert board_of(current) == board_of(start.advance(4))
    assert title == "Trail"
    assert path == Path("trail.rle")
    table, *_ = internals.recovery(released_home / "recovery/window/table.json")
    assert board_of(table) == part(FILES["table.mc"], BOARD_KEYS)


@pytest.mark.parametrize("name", ["rule-in-note.rle", "rule-in-note.mc"])
def test_a_file_that_the_release_wrote_and_could_not_read(name, records):
    (record,) = records("info", SAMPLES / "files" / name)
    assert record["bounds"] == [-70, 45, 3, 3]
    assert record["notes"] == [{"kind": "text", "start": [-70, 43], "end": [-70, 43], "text": "Look! @RULE x"}]
