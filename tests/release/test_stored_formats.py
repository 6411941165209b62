"""What commit 40438f7 stored opens whole. That commit wrote the samples, and the answers beside them."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifelab
from tests.release import internals
from tests.release.conftest import SAMPLES

FILES = json.loads((SAMPLES / "files.json").read_text())
ENTRIES = json.loads((SAMPLES / "catalogue.json").read_text())


def part(record, wanted):
    return {key: record[key] for key in wanted}


@pytest.mark.parametrize("name", FILES)
def test_saved_patterns(name, records):
    assert part(records("info", SAMPLES / "files" / name, "--cells")[0], FILES[name]) == FILES[name]


@pytest.mark.parametrize("effect", ["pull", "logistic", "inherit"])
def test_a_saved_picture_runs_on_as_it_did(effect, records):
    records("run", SAMPLES / f"files/{effect}.lifepic", "-g", 5, "-o", "later.png")
    with Image.open("later.png") as now, Image.open(SAMPLES / f"files/{effect}-later.png") as then:
        assert np.array_equal(now, then)


def test_the_catalogue(old_home, records):
    shown = records("catalogue", "show", *range(1, len(ENTRIES) + 1))
    assert [part(record, entry) for record, entry in zip(shown, ENTRIES, strict=True)] == ENTRIES
    assert len(records("catalogue", "list", "tag:kept")) == len(ENTRIES)
    assert [each["name"] for each in records("catalogue", "list", "--trash")] == ["trashed"]


@pytest.mark.parametrize("source", ["files/catalogue.zip", "home/catalogue.sqlite"])
def test_importing_a_zip_or_a_catalogue(source, records, tmp_path):
    (copy := tmp_path / Path(source).name).write_bytes((SAMPLES / source).read_bytes())
    assert records("catalogue", "import", copy)[0]["skipped"] == []
    keys = ("name", "rule", "population", "author", "notes", "tags", "created", "origin", "kind", "apgcode")
    shown = records("catalogue", "show", *range(1, len(ENTRIES) + 1))
    assert [part(record, keys) for record in shown] == [part(entry, keys) for entry in ENTRIES]


# Each entry is there for one way of making a duplicate key: how it may be changed and still be the same.
DISGUISES = {
    "apgcode": lambda pattern: pattern.advance(1).rotate(90),
    "form": lambda pattern: pattern.flip("y").rotate(90).shift(9, -4),
    "gun": lambda pattern: pattern.advance(47).flip("x"),
    "cycle": lambda pattern: pattern.advance(1),
    "oversized": lambda pattern: pattern.advance(1).rotate(270),
    "hexagonal": lambda pattern: pattern.rotate(180),
    "species": lambda pattern: pattern.shift(1, 2),
    "vast": lambda pattern: pattern.rotate(90).shift(3, 3),
    "edge": lambda pattern: pattern.flip("x"),
}


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["name"])
def test_the_catalogue_still_knows_its_duplicates(entry, old_home, records):
    DISGUISES[entry["name"]](lifelab.parse(entry["pattern"])).save("again.mc")
    assert part(records("catalogue", "add", "again.mc")[0], ("id", "new")) == {"id": entry["id"], "new": False}


def test_a_search_goes_on_from_its_checkpoint(old_home, records):
    search = ("search", "--soups", 30, "--seed", "pinned", "--symmetry", "C2_4", "--workers", 1)
    # A count that no search would find shows that the checkpoint was used, and not the soups run again.
    (path,) = old_home.glob("searches/search-*.json")
    path.write_text(path.read_text().replace('"xs4_33": 173', '"xs4_33": 1173'))
    resumed, afresh = records(*search)[0], records(*search)[0]
    afresh["census"]["xs4_33"] += 1000
    assert resumed == afresh


def test_what_searches_have_shown_is_not_new(old_home, records):
    records("search", "--soups", 5, "--seed", "other", "--workers", 1, "--csv", "table.csv")
    header, *rows = (line.split(",") for line in Path("table.csv").read_text("utf-8-sig").splitlines())
    assert {row[0]: row[header.index("new")] for row in rows}["xs6_696"] == "False"


def test_settings(old_home):
    stored = json.loads((old_home / "settings.json").read_text())
    assert stored.pop("version") == 1
    assert json.loads(json.dumps(part(internals.settings(), stored))) == stored


def test_the_quick_save(old_home):
    saved, same = internals.quick_save(), lifelab.load(SAMPLES / "files/glider.rle")
    assert saved == same
    assert saved.generation == 4
    assert saved.name == "Glider, é"
    assert saved.comments == ("A note.",)


def test_recovery_files(old_home):
    species, picture = (lifelab.load(SAMPLES / "files" / name) for name in ("species.rle", "pull.lifepic"))
    current, *rest = internals.recovery(old_home / "recovery/window/species.json")
    assert current == species.advance(6)
    assert current.generation == 6
    assert rest == [species, "Contest", Path("contest.rle")]
    assert internals.recovery(old_home / "recovery/window/picture.json") == (picture, picture, "Picture", None)


def test_a_teachers_lesson_and_the_progress_in_it(old_home):
    written = tomllib.loads((old_home / "lessons/boats.toml").read_text())
    title, steps = internals.teachers_lesson()
    read = [part(step, table) for step, table in zip(steps, written["steps"], strict=True)]
    assert title == written["title"]
    assert json.loads(json.dumps(read)) == written["steps"]
    assert internals.progress_in_teachers_lesson() == [(True, ()), (False, ("xp2_7",)), (False, ())]
