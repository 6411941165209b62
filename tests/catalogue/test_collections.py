"""Work on many entries at once: importing, splitting, classifying again, comparing and exporting."""

import base64
import io
import json
from html.parser import HTMLParser

import pytest
from PIL import Image

import lifelab
from lifelab.catalogue.exchange import candidates
from lifelab.catalogue.exchange.importer import Importer, ImportReport
from lifelab.catalogue.query import Query
from lifelab.catalogue.store import open_catalogue
from lifelab.core import PatternError
from lifelab.core.errors import Cancelled
from lifelab.core.progress import Progress
from lifelab.engines.protocol import EngineOptions
from tests.support import records, run


@pytest.fixture
def catalogue():
    return lifelab.Catalogue()


@pytest.fixture
def slow_folder(tmp_path):
    (folder := tmp_path / "Finds").mkdir()
    (folder / "a.rle").write_text("#N mine.rle\nx = 7, y = 3\no3b3o$3o2bo$bo!")
    return folder


def test_an_import_finishes_what_its_first_look_left_undecided(catalogue, slow_folder):
    catalogue.import_(slow_folder)
    (entry,) = catalogue.list("collection:finds")
    assert entry.name == "mine"
    assert entry.kind == "settles"
    assert "17,331" in entry.summary


def test_a_quick_import_is_classified_again_by_the_command(catalogue, slow_folder):
    run("catalogue", "import", slow_folder, "--quick")
    assert catalogue.show(1).kind == "undecided"
    assert run("catalogue", "reclassify", 1).exit_code == 0
    assert catalogue.show(1).kind == "settles"


def test_a_stamp_sheet_splits_into_what_it_was_made_of(catalogue, tmp_path, monkeypatch):
    names = ["Glider", "Gosper glider gun", "Pentadecathlon", "Pulsar", "R-pentomino"]
    for name in names:
        catalogue.add(name)
    catalogue.export(sheet := tmp_path / "sheet.rle", title="Mine")
    assert sorted(note.text for note in lifelab.load(sheet).board.notes) == names
    monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / "other"))
    (report,) = records(run("catalogue", "split", catalogue.add(sheet).id, "--json"))
    assert report["added"] == 5
    assert [entry.name for entry in catalogue.list("collection:mine", sort="name")] == names
    with pytest.raises(PatternError, match="all of a piece"):
        catalogue.split(catalogue.add("block"))


def test_a_stamp_sheet_has_one_rule(catalogue, tmp_path):
    catalogue.add("block")
    catalogue.add(lifelab.parse("x = 3, y = 1, rule = B36/S23\n3o!"))
    with pytest.raises(PatternError, match="search for rule:B3/S23"):
        catalogue.export(tmp_path / "sheet.rle")
    assert not (tmp_path / "sheet.rle").exists()


def test_a_web_page_holds_its_pictures_and_users_text_as_text(catalogue, tmp_path):
    attack = '</title></pre><script src="x">&'
    catalogue.edit(catalogue.add("pulsar", attack, tags=attack, notes=attack), author=attack)
    catalogue.add("block")
    catalogue.export(path := tmp_path / "page.html", title=attack)
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, pairs: tags.append((tag, dict(pairs))), texts.append
    parser.feed(path.read_text("utf-8"))
    sources = [pairs["src"] for _, pairs in tags if "src" in pairs]
    pictures = [Image.open(io.BytesIO(base64.b64decode(source.partition("base64,")[2]))) for source in sources]
    assert [getattr(each, "n_frames", 1) for each in pictures] == [3, 1]
    assert "script" not in dict(tags)
    assert attack in texts


def test_collections_and_saved_searches_go_with_a_backup(catalogue, home, tmp_path, monkeypatch):
    catalogue.add("toad", collections=["Mine"])
    catalogue.add("block", collections="MINE")
    run("catalogue", "save-search", "Moving", "-kind:still")
    assert [entry["name"] for entry in records(run("catalogue", "list", "--saved", "Moving", "--json"))] == ["Toad"]
    monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / "other"))
    catalogue.import_(home / "catalogue-backup.sqlite")
    groups = json.loads(run("catalogue", "groups", "--json").stdout)
    assert groups["collections"] == {"Mine": 2}
    assert groups["searches"] == {"Moving": "-kind:still"}


def test_two_patterns_are_compared_in_their_best_fit(tmp_path):
    eater = lifelab.load("eater 1")
    other = (eater | lifelab.load("blinker").shift(9, 0)).rotate(90).shift(50, 7)
    result = lifelab.compare(eater, other, 1)
    assert result.both == 7
    assert result.only_first == 0
    assert result.only_second == 3
    assert lifelab.compare(eater, other, align=False).both == 0
    (keys,) = records(run("compare", "glider", "glider", "-g", 9, "-o", tmp_path / "both.png", "--json"))
    assert keys["same"] is True
    assert Image.open(tmp_path / "both.png").format == "PNG"


class CancelledHalfWay(Progress):
    def check(self):
        if self.fraction:
            self.cancel()
        super().check()


def test_a_folder_imports_the_same_on_several_cores_and_stops_when_cancelled(tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "_FILES_PER_PROCESS", 1)
    monkeypatch.setattr(candidates, "_FILES_PER_SHARD", 1)
    (folder := tmp_path / "many").mkdir()
    texts = ["2o$2o!", "3o!", "o$o$o!", "x = 1, y = 1, rule = B9\no!", "xq4_153\nxs6_696\n", "x = 3, y = 9\n2o$obo$bo"]
    for number, text in enumerate(texts):
        (folder / f"{number}.rle").write_text(text)

    def imported(threads, progress):
        monkeypatch.setenv("LIFELAB_HOME", str(tmp_path / f"home {threads}"))
        with open_catalogue() as store:
            Importer(store, report := ImportReport(), progress, EngineOptions(threads=threads)).run(folder)
            return report, [each.name for each in store.search(Query())]

    report, names = imported(2, Progress())
    assert (report, names) == imported(1, Progress())
    assert len(names) == 5
    assert len(report.skipped) == 2
    assert len(report.warnings) == 1
    progress = CancelledHalfWay()
    with pytest.raises(Cancelled):
        imported(3, progress)
