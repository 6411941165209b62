"""Every command, flag and JSON key that commit 40438f7 offered."""

import csv
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]
INFO = {"file", "name", "author", "comments", "rule", "generation", "population", "bounds"}
CLASSIFICATION = {
    "kind", "summary", "period", "displacement", "speed", "apgcode", "name", "census", "heat", "volatility", "mod",
    "lifespan", "final_population", "emits", "growth", "generations",
}  # fmt: skip
TWO_PATTERNS = "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n"


def holds(record, **wanted):
    return {key: record[key] for key in wanted} == wanted


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def picture(path):
    with Image.open(path) as image:
        image.load()
        return image.size, getattr(image, "n_frames", 1), dict(image.info), np.array(image.convert("RGBA"))


def test_version_and_help(command):
    assert command("--version").out.startswith("LifeLab ")
    assert "classify" in command("--help").out == command("-h").out


def test_info(records):
    text = "#N G\n#O Me\n#C Note\nx = 3, y = 3, rule = b36s23\nbo$2bo$3o!"
    (found,) = records("info", "-", "--cells", stdin=text)
    assert holds(found, file="-", name="G", author="Me", comments=["Note"], rule="B36/S23", generation=0)
    assert holds(found, population=5, bounds=[0, 0, 3, 3], cells=GLIDER)
    assert holds(records("info", "-", stdin="x = 0, y = 0\n!")[0], bounds=None, name=None)
    species = records("info", "-", stdin="x = 4, y = 1, rule = B3/S23Minority\nA2BC!")[0]
    assert species["scores"] == {"red": 1, "white": 2, "blue": 1}


def test_a_pattern_is_a_file_a_name_or_an_apgcode(records):
    Path("a.rle").write_text("b2o$2o$bo!")
    found = records("info", "a.rle", "R-pentomino", "r_pentomino", "xq4_153")
    assert [(each["population"], set(each) >= INFO) for each in found] == [(5, True)] * 4


@pytest.mark.parametrize("words", [["info"], ["classify"], ["run", "-g", 2], ["catalogue", "add"]])
def test_pick_and_warnings(words, command):
    first, second = (command(*words, "-", *pick, "--json", stdin=TWO_PATTERNS) for pick in ([], ["--pick", 2]))
    assert first.records[0]["warnings"][0] in first.err
    assert second.status == 0
    assert second.err == ""
    assert "warnings" not in second.records[0]


def test_a_bad_input_costs_one_line_and_the_others_run(command):
    outcome = command("info", "nonesuch.rle", "block", "--json")
    bad, good = outcome.records
    assert outcome.status == 1
    assert outcome.err.splitlines() == [bad["error"]]
    assert bad["file"] == "nonesuch.rle"
    assert good["population"] == 4
    assert command("run", "block").status == command("info", "block", "--nonsense").status == 2


@pytest.mark.parametrize("engine", ["auto", "scipy", "tiles", "hashlife"])
def test_run(engine, records):
    (found,) = records("run", "-", "-g", 8, "--engine", engine, "--cells", "-o", "out.rle", stdin="bo$2bo$3o!")
    assert set(found) >= INFO
    assert holds(found, generation=8, cells=[[x + 2, y + 2] for x, y in GLIDER])
    assert found["engine"] in (("scipy", "tiles", "hashlife") if engine == "auto" else (engine,))
    assert holds(records("info", "out.rle")[0], generation=8, bounds=[2, 2, 3, 3])


@pytest.mark.parametrize(("written", "number"), [("1103", 1103), ("1e6", 10**6), ("10^30", 10**30)])
def test_run_takes_numbers_in_three_forms_and_a_rule(written, number, records):
    found = records("run", "block", "--generations", written, "--rule", "HighLife", "--output", "out.mc")[0]
    assert holds(found, generation=number, rule="B36/S23")


@pytest.mark.parametrize("extension", ["rle", "cells", "lif", "mc", "py", "rle.gz"])
def test_convert_to_patterns(extension, records):
    out = f"out.{extension}"
    assert holds(records("convert", "-", out, "--pick", 2, stdin=TWO_PATTERNS)[0], file="-", output=out)
    assert records("info", out)[0]["population"] == 4


def test_convert_to_pictures(records):
    records("convert", "block", "plain.png", "--cell-size", 5, "--margin", 1, "--no-grid", "--theme", "print")
    size, _, _, pixels = picture("plain.png")
    assert size == (20, 20)
    assert sorted(np.unique(pixels)) == [0, 255]
    assert int((pixels[..., 0] == 0).sum()) == 100
    records("convert", "block", "lined.png", "--cell-size", 5, "--margin", 1, "--grid", "--theme", "print")
    assert len(np.unique(picture("lined.png")[3])) == 3
    records("convert", "block", "fitted.png")
    assert picture("fitted.png")[0] == (96, 96)
    for theme in ("classic", "matrix", "neon", "heatmap", "changes"):
        assert records("convert", "block", "themed.png", "--theme", theme)


@pytest.mark.parametrize("extension", ["gif", "apng"])
@pytest.mark.parametrize(("loop", "frames"), [("loop", 4), ("once", 4), ("reflect", 6)])
def test_convert_to_animations(extension, loop, frames, records):
    options = ("--frames", 4, "--every", 3, "--loop", loop, "--frame-time", 50)
    records("convert", "r-pentomino", f"out.{extension}", *options)
    _, count, info, _ = picture(f"out.{extension}")
    assert count == frames
    assert info["duration"] == 50
    assert (info.get("loop") == 0) == (loop != "once")


@pytest.mark.parametrize(
    "options",
    [
        "--effect logistic",
        "--effect logistic --rate 2.5",
        "--effect logistic -r 3",
        "--effect inherit",
        "--threshold 40",
        "--invert",
        "--start r-pentomino",
        "--channels brightness",
        "--channels rgba",
        "--direction above",
        "--direction left",
        "--direction right",
        "--show cells",
        "--show both",
    ],
)
def test_photo_options_change_the_picture(options, records):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (24, 24, 4), np.uint8)).save("in.png")
    usual = ("--effect", "pull", "--channels", "rgb", "--direction", "below", "--show", "picture")
    assert holds(records("photo", "in.png", "a.png", "-g", 3, *usual)[0], file="in.png", output="a.png", generation=3)
    records("photo", "in.png", "b.png", "--generations", 3, *options.split())
    assert not np.array_equal(picture("a.png")[3], picture("b.png")[3])


def test_photo_to_patterns_and_animations(records):
    records("photo", "sample", "plain.rle")
    records("photo", "sample", "dithered.rle", "--dither")
    assert len({each["population"] for each in records("info", "plain.rle", "dithered.rle")}) == 2
    records("photo", "squares:4x8", "run.gif", "-g", 6, "--every", 2, "--loop", "once", "--frame-time", 40)
    size, frames, info, _ = picture("run.gif")
    assert size == (32, 32)
    assert frames == 4
    assert info["duration"] == 40


def test_classify(records):
    glider, settling = records("classify", "glider", "r-pentomino")
    assert set(glider) >= {"file", *CLASSIFICATION}
    assert holds(glider, kind="spaceship", period=4, speed="c/4 diagonal", apgcode="xq4_153", lifespan=None)
    assert holds(settling, kind="settles", lifespan=1103, final_population=116)
    assert holds(records("classify", "r-pentomino", "--max-generations", 100)[0], kind="undecided", generations=100)


def test_search(records):
    options = ("--soups", "2e1", "--seed", "pinned", "--symmetry", "C2_4", "--rule", "B3/S23", "--workers", 2)
    (found,) = records("search", *options, "--catalogue", "--csv", "out.csv")
    assert holds(found, soups=20, seed="pinned", symmetry="C2_4", rule="B3/S23")
    assert found["census"]["xs4_33"] == 173
    assert found["samples"]["xp2_7e"] == ["pinned17"]
    assert found["longest"]["pinned12"] == pytest.approx(1416, abs=100)
    rows = table("out.csv")
    assert set(rows[0]) >= {"apgcode", "name", "count", "expected", "new", "samples"}
    assert {row["apgcode"]: int(row["count"]) for row in rows} == found["census"]


@pytest.mark.parametrize(
    ("symmetry", "blocks"), [("C1", 63), ("C4_4", 49), ("D2_+2", 219), ("D4_+4", 106), ("D8_1", 48)]
)
def test_a_seed_gives_the_same_soups(symmetry, blocks, records):
    assert records("search", "--soups", 10, "--seed", "pinned", "--symmetry", symmetry)[0]["census"]["xs4_33"] == blocks


def test_search_takes_a_scheduler(command):
    outcome = command("search", "--soups", 1, "--scheduler", "nonsense://address")
    assert outcome.status == 1
    assert "scheduler" in outcome.err


def test_collide(records):
    keys = {"rle", "lifespan", "census", "product", "outcome", "approach"}
    assert len(records("collide")) == 71
    ponds = records("collide", "--gliders", 2, "--product", "pond", "--csv", "out.csv")
    assert [("xs8_6996" in each["census"], set(each) >= keys) for each in ponds] == [(True, True)] * len(ponds) != []
    assert [set(row) >= keys for row in table("out.csv")] == [True] * len(ponds)
    samples = [records("collide", "--gliders", 3, "--count", 4, "--seed", seed) for seed in ("a", "a", "b")]
    assert len(samples[0]) == 4
    assert samples[0] == samples[1] != samples[2]
    swept = records("collide", "--target", "block")
    assert swept == records("collide", "--gliders", 1, "--target", "block")
    assert {each["outcome"] for each in swept} == {"moves", "is destroyed cleanly", "becomes something else"}


def test_enumerate(records):
    found = records("enumerate", "--cells", 4, "--csv", "out.csv")
    for rows in (found, table("out.csv")):
        assert [(each["apgcode"], each["name"]) for each in rows] == [("xs4_33", "Block"), ("xs4_252", "Tub")]


def test_catalogue(records):
    (added,) = records("catalogue", "add", "glider", "--name", "Mine", "--tag", "a", "--tag", "b", "--notes", "Note")
    assert holds(added, file="glider", id=1, new=True, name="Mine", known_as="Glider")
    records("catalogue", "add", "pulsar")
    (listed,) = records("catalogue", "list", "tag:a", "cells<20", "c/4", "p4", "kind:space")
    assert holds(listed, id=1, name="Mine", kind="spaceship", period=4, speed="c/4 diagonal", apgcode="xq4_153")
    assert holds(listed, population=5, rule="B3/S23", tags=["a", "b"])
    for order, first in {"newest": 2, "name": 1, "cells": 1, "period": 2, "rarity": 2}.items():
        assert records("catalogue", "list", "--sort", order)[0]["id"] == first
    edited = records(
        "catalogue", "edit", 1, "--name", "N", "--author", "A", "--notes", "T", "--tag", "c", "--untag", "a"
    )
    assert edited == records("catalogue", "show", 1)
    assert holds(edited[0], id=1, name="N", author="A", notes="T", tags=["b", "c"], rule="B3/S23", population=5)
    assert set(edited[0]) >= {"created", "origin", "pattern", *CLASSIFICATION}
    assert holds(records("catalogue", "remove", 1)[0], id=1, trashed=True)
    assert [each["id"] for each in records("catalogue", "list", "--trash")] == [1]
    assert holds(records("catalogue", "restore", 1)[0], id=1, trashed=False)


def test_catalogue_export_and_import(records):
    records("catalogue", "add", "glider", "pulsar")
    for out in ("out.zip", "out.csv", "out.png"):
        assert holds(records("catalogue", "export", out, "p3")[0], output=out, count=1)
    assert table("out.csv")[0]["name"] == "Pulsar"
    with zipfile.ZipFile("out.zip", "a") as archive:
        archive.writestr("block.rle", "2o$2o!")
    (report,) = records("catalogue", "import", "out.zip")
    assert holds(report, file="out.zip", added=1)
    assert [set(each) >= {"file", "reason"} for each in report["skipped"]] == [True]


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_desktop(records, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    files = [Path(name) for name in records("desktop")[0]["files"]]
    assert [(file.suffix, file.exists()) for file in files] == [(".desktop", True), (".svg", True)]
    records("desktop", "--remove")
    assert not any(file.exists() for file in files)
