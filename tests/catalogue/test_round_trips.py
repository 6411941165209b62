"""A catalogue comes back whole from its database, its backup and its zip."""

import gzip
import io
import os
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.catalogue.entry import Entry, Origin
from lifelab.catalogue.exchange import indexed_zip, zip_size
from lifelab.catalogue.query import Query
from lifelab.catalogue.store import open_catalogue
from lifelab.formats.writer import pattern_text
from tests.strategies import awkward_text, patterns
from tests.support import DRIFT, DRIFTERS, run

VERDICT = lifelab.Classification("undecided", "Undecided")
TEXTS = awkward_text() | st.sampled_from(['[[ LABEL 1 2 3 "x" ]]', "a\0", "\udc80", "favourite"])
NAMES = st.lists(TEXTS, max_size=2).map(tuple)


class Stored(NamedTuple):
    pattern: lifelab.Pattern
    details: dict
    is_trashed: bool
    is_pending: bool


@st.composite
def catalogues(draw):
    """Entries, of which some are alike, and saved searches."""
    boards = draw(st.lists(patterns().filter(lambda pattern: pattern.population), min_size=1, max_size=3))
    starts = st.none() | st.sampled_from(boards).map(pattern_text)
    areas = st.none() | st.tuples(*[st.integers()] * 4)
    origins = st.builds(Origin, st.just("file"), TEXTS, starts, st.none() | st.integers(0), areas)
    texts = {"name": TEXTS, "author": TEXTS, "notes": TEXTS, "tags": NAMES, "collections": NAMES}
    details = st.fixed_dictionaries(texts | {"origin": origins, "created": st.datetimes().map(str)})
    entries = st.builds(Stored, st.sampled_from(boards), details, st.booleans(), st.booleans())
    return draw(st.lists(entries, min_size=1, max_size=4)), draw(st.dictionaries(TEXTS, TEXTS, max_size=2))


def contents():
    """All that the catalogue holds, but for the ids."""
    with open_catalogue() as catalogue:
        live = catalogue.find(Query(), descending=True).tolist()
        trashed, pending, searches = catalogue.extras_for(live)

        def described(numbers):
            return [(replace(catalogue.get(number), id=0), number in pending) for number in numbers]

        return {
            "live": described(live),
            "trash": described(trashed),
            "searches": searches,
            **catalogue.groups()._asdict(),
        }


def fill(entries, searches):
    with open_catalogue() as catalogue:
        for pattern, details, is_trashed, is_pending in entries:
            with catalogue.together():
                number = catalogue.insert(replace(Entry.of(pattern, VERDICT, ""), **details), is_trashed).id
                catalogue.set_pending(number, is_pending)
            back = catalogue.get(number).pattern()
            assert back.board == pattern.board
            assert back.rule == pattern.rule
            assert back.generation == pattern.generation
        for name, text in searches.items():
            catalogue.restore_search(name, text)


@given(catalogues())
@settings(max_examples=settings().max_examples // 6)
def test_any_catalogue_comes_back_whole(drawn):
    catalogue = lifelab.Catalogue()
    with tempfile.TemporaryDirectory() as name, patch.dict(os.environ, LIFELAB_HOME=name):
        folder = Path(name)
        fill(*drawn)
        before = contents()
        catalogue.export(folder / "all.zip", sort="newest", reverse=True)
        for source in ("all.zip", "catalogue-backup.sqlite"):
            os.environ["LIFELAB_HOME"] = str(folder / f"from {source}")
            assert catalogue.import_(folder / source, quick=True)["skipped"] == []
            assert contents() == before
            assert catalogue.import_(folder / source, quick=True)["added"] == 0
            assert contents() == before


@pytest.fixture(params=["all.zip", "home/catalogue-backup.sqlite"])
def carry_over(request, tmp_path, monkeypatch):
    """Exports the catalogue, turns to an empty one, and gives the file to import."""

    def carry():
        lifelab.Catalogue().export(tmp_path / "all.zip")
        monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / "other"))
        return tmp_path / request.param

    return carry


def test_recipes_like_entries_and_tables_of_one_name_come_back(carry_over):
    catalogue = lifelab.Catalogue()
    first = catalogue.add("glider", "First", tags="one", notes="Kept", collections="A")
    catalogue.remove(first)
    catalogue.add("glider", "Second", tags="two", notes="Kept too", collections="B")
    catalogue.restore(first)
    catalogue.add(lifelab.recipe("beehive").pattern)
    tables = [lifelab.parse(DRIFTERS + DRIFT.replace("d,e,e", f"d,e,{source}")) for source in "eb"]
    for pattern in tables:
        catalogue.add(pattern)
    before = contents()
    catalogue.import_(carry_over())
    assert contents() == before
    assert [entry.pattern.rule for entry in catalogue.list("rule:Drift", reverse=True)] == [
        each.rule for each in tables
    ]


def test_what_is_there_already_loses_nothing_and_gains_the_rest(carry_over):
    catalogue = lifelab.Catalogue()
    catalogue.add("glider", "Theirs", tags="theirs", notes="Their notes")
    catalogue.add(lifelab.load("block").with_text(0, 5, "On the board"))
    catalogue.save_search("Mine", "p2")
    source = carry_over()
    catalogue.add("glider", "Ours", tags="ours", notes="Our notes")
    catalogue.add("block")
    catalogue.save_search("Mine", "p3")
    assert catalogue.import_(source)["added"] == 1
    assert catalogue.show(1).tags == ("ours", "theirs")
    assert catalogue.show(1).notes == "Our notes\nTheir notes\nAlso named: Theirs"
    assert catalogue.show(3).pattern.notes[0].text == "On the board"
    assert catalogue.groups()["searches"] == {"Mine": "p3", "Mine (2)": "p2"}


def test_a_part_of_the_catalogue_goes_without_the_trash_and_the_searches(tmp_path, monkeypatch):
    catalogue = lifelab.Catalogue()
    catalogue.add("glider")
    catalogue.add("block")
    catalogue.remove(catalogue.add("boat"))
    catalogue.save_search("Mine", "p2")
    catalogue.export(tmp_path / "ships.zip", "kind:space")
    monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / "other"))
    assert catalogue.import_(tmp_path / "ships.zip") == {"added": 1, "skipped": []}
    assert catalogue.groups()["searches"] == {}


def test_a_file_that_was_changed_does_not_get_its_records_verdict(tmp_path, monkeypatch):
    catalogue = lifelab.Catalogue()
    catalogue.add("glider")
    catalogue.add("block")
    catalogue.export(tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["0001 Glider.rle"] = files["0001 Glider.rle"].replace(b"\n", b"\r\n")
    files["0002 Block.rle"] = b"x = 4, y = 1\n4o!"
    (tmp_path / "all.zip").write_bytes(zipped(files))
    monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / "other"))
    (skipped,) = catalogue.import_(tmp_path / "all.zip")["skipped"]
    assert skipped["reason"].startswith("it has been changed")
    assert [entry.name for entry in catalogue] == ["Glider"]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


SMALL_LIMIT = 100_000
PADDED = b"3o!" + b" " * (SMALL_LIMIT // 3)


@pytest.mark.parametrize(
    "member",
    [PADDED, gzip.compress(PADDED), gzip.compress(gzip.compress(PADDED)), zipped({"a.rle.gz": gzip.compress(PADDED)})],
    ids=["plain", "gzip", "gzip twice", "zip"],
)
@pytest.mark.parametrize("is_in_folder", [False, True])
def test_a_zip_whose_members_together_pass_the_limit_is_refused_whole(member, is_in_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(zip_size, "MAX_TEXT_BYTES", SMALL_LIMIT)
    (folder := tmp_path / "in").mkdir()
    path = folder / "many.zip"
    path.write_bytes(zipped({f"{number}.rle": member for number in range(4)}))
    result = run("catalogue", "import", folder if is_in_folder else path)
    assert "too much text: the limit is 256 MB" in result.output
    assert len(lifelab.Catalogue()) == 0
    path.write_bytes(zipped({f"{number}.rle": member for number in range(2)}))
    assert lifelab.Catalogue().import_(path)["added"] == 1


def test_a_zip_that_would_not_import_again_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(indexed_zip, "MAX_TEXT_BYTES", 500)
    lifelab.Catalogue().add("glider")
    assert "export them in parts" in run("catalogue", "export", tmp_path / "all.zip").stderr
    assert not (tmp_path / "all.zip").exists()
