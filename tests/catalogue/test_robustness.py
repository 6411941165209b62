"""Other scripts, other systems, and imports that are partly bad."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import lifelab
from lifelab.analysis.budget import Budget
from lifelab.catalogue.addition import add_pattern
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.query import Query
from lifelab.catalogue.sql import database
from lifelab.catalogue.store import open_catalogue
from tests.support import run

DATA = Path(__file__).parent.parent
VERSIONS = [DATA / "release/40438f7/home/catalogue.sqlite", DATA / "data/catalogue-2.sqlite"]


def names(text="", sort="name"):
    with open_catalogue() as catalogue:
        return [each.name for each in catalogue.search(Query.parse(text), sort)]


def test_any_script_is_found_and_sorted():
    for source, name in zip(
        ("block", "tub", "boat", "pond"), ("Große Straße", "滑翔机枪", "Жук", "арбуз"), strict=True
    ):
        run("catalogue", "add", source, "--name", name)
    assert [names(text) for text in ("Große", "STRASSE", "机枪", "жук", "枪机")] == [["Große Straße"]] * 2 + [
        ["滑翔机枪"],
        ["Жук"],
        [],
    ]
    assert names() == ["Große Straße", "арбуз", "Жук", "滑翔机枪"]


def test_the_first_version_is_migrated_for_that(home):
    home.mkdir()
    shutil.copy(VERSIONS[0], database.catalogue_path())
    with closing(sqlite3.connect(database.catalogue_path())) as old, old:
        old.execute("UPDATE entries SET name = 'Straße' WHERE id = 1")
        old.execute("UPDATE records SET json = json_set(json, '$.name', 'Straße') WHERE id = 1")
        old.execute("UPDATE words SET text = 'Straße' WHERE rowid = 1")
    assert names("straße") == ["Straße"]


@pytest.mark.parametrize("sample", VERSIONS)
def test_a_catalogue_in_a_read_only_folder_is_read_and_imported(sample, home, tmp_path, monkeypatch):
    for folder in (home, tmp_path / "disc"):
        folder.mkdir()
        shutil.copy(sample, folder / "catalogue.sqlite")
    monkeypatch.setattr(database, "_is_writable", lambda _: False)
    stored = names()
    assert run("catalogue", "add", "pond").exit_code == 1
    monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / "new"))
    monkeypatch.setattr(database, "_is_writable", lambda path: path.parent.name == "new")
    assert run("catalogue", "import", tmp_path / "disc/catalogue.sqlite").exit_code == 0
    assert names() == stored
    assert len(stored) > 1
    assert [path.name for path in (tmp_path / "disc").iterdir()] == ["catalogue.sqlite"]


def test_an_import_reports_all_that_it_passes_over(tmp_path):
    (census := tmp_path / "census.csv").write_text('"xs4_33","9"\n"yl144_1_16_ab","7"\n"xs6_696","5"\n')
    (cut := tmp_path / "cut.rle").write_text("x = 3, y = 9\nbo$2bo$3o")
    result = run("catalogue", "import", tmp_path / "nonesuch", census, cut, "--json")
    missing, first, second = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert "no such file" in missing["error"]
    assert first["added"] == 2
    assert second["added"] == 1
    assert "line 2: the apgcode 'yl144" in first["skipped"][0]["reason"]
    assert "cut short" in second["warnings"][0]


@pytest.mark.parametrize("command", ["show", "edit", "remove", "restore"])
def test_a_bad_id_does_not_stop_the_others(command):
    run("catalogue", "add", "glider")
    result = run("catalogue", command, 99999, 1, "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout.splitlines()[1])["id"] == 1


def test_an_undecided_entry_is_not_named_by_its_verdict():
    with open_catalogue() as catalogue:
        added = add_pattern(
            catalogue,
            lifelab.parse("2o$3b2o$b5o$o!") | lifelab.load("acorn").shift(30, 0),
            Origin(),
            Budget(),
            generations=10,
        )
    assert added.entry.name == "Pattern of 17 cells"


def test_sqlite_is_given_a_network_path_in_a_form_that_it_takes():
    assert database.address_of(PureWindowsPath("//server/share/a b.sqlite")) == "file:////server/share/a%20b.sqlite"
    assert database.address_of(PureWindowsPath("C:/a.sqlite")) == "file:///C:/a.sqlite"


def test_a_damaged_catalogue_that_is_in_use_keeps_its_backup(home, monkeypatch):
    run("catalogue", "add", "glider")
    database.catalogue_path().write_bytes(b"rubbish" * 999)
    rename = Path.rename

    def rename_unless_open(path, target):
        if path == database.catalogue_path():
            raise PermissionError
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", rename_unless_open)
    assert "while it is in use" in run("catalogue", "list").stderr
    assert sorted(path.name for path in home.iterdir()) == ["catalogue-backup.sqlite", "catalogue.sqlite"]
