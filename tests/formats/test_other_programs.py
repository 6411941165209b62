"""Catagolue's addresses, the files of search programs, and zips that unpack too far."""

import gzip
import zipfile

import pytest

import lifelab
from lifelab.core import PatternError
from lifelab.formats import archives

ADDRESS = "https://catagolue.hatsya.com/object/"
BOSCO = "xp166_ykossue726cozyj17fvusosuv71zyn11111/r5b34t45s34t58"
# lifelib gave the codes of these ships.
MANY_STATES = {
    "xq1_03_3/g3b2s": "BA$BA!",
    "xq1_11_66_22/g4b2s345": "2A$2B$2C!",
    "xq1_11_uu_aa_66/g6b25s03467": "2A$2B$2C$2D$2E!",
}


def test_bosco_has_its_period():
    assert lifelab.classify(lifelab.parse(ADDRESS + BOSCO)).period == 166


@pytest.mark.parametrize(
    ("word", "rule"),
    [
        ("b36s23", "B36/S23"),
        ("bs012", "B/S012"),
        ("b2s34h", "B2/S34H"),
        ("g4b2s345", "345/2/4"),
        ("g3r2b7t11s6t9", "R2,C3,M1,S6..9,B7..11,NM"),
        ("r2b0000c0s0005e0z", "R2,C0,S0,6-9,11,B7-8"),
        ("xwireworld", "WireWorld"),
    ],
)
@pytest.mark.parametrize("before", [ADDRESS, ""])
def test_the_rule_after_a_code(before, word, rule):
    assert lifelab.parse(f"{before}xp2_7/{word}").rule == lifelab.Pattern().with_rule(rule).rule


@pytest.mark.parametrize("word", ["xnosuchrule", "b3s23dp", "b3s23f1k2l3", "something"])
def test_an_address_with_a_rule_that_does_not_run_is_refused(word):
    with pytest.raises(PatternError, match="rule"):
        lifelab.parse(f"{ADDRESS}xp2_7/{word}")


@pytest.mark.parametrize(("code", "cells"), MANY_STATES.items())
def test_a_code_of_many_states(code, cells):
    pattern = lifelab.parse(ADDRESS + code)
    assert pattern.board == lifelab.parse(f"x = 0, y = 0, rule = {pattern.rule}\n{cells}").board
    assert lifelab.classify(pattern).period == int(code[2 : code.index("_")])


@pytest.mark.parametrize(("code", "cause"), [("xq1_3_03", "give it with its rule"), ("xq1_3_3/g3b2s", "lacks")])
def test_a_code_whose_states_cannot_be_told_is_refused(code, cause):
    with pytest.raises(PatternError, match=cause):
        lifelab.parse(code)


@pytest.mark.parametrize(
    ("program", "text"),
    [
        ("Shinjuku", ">7 0//3 0/>xs4_33\n"),
        ("Shinjuku", "# boat\nxs4_33>/-3 2//@0F0 0>xs5_253\n"),
        ("glider_synth", "0;xp2_7;0;;-3,19;9,8;;3,2,1,0,0,1\n"),
        ("Bellman", "#S max-live 40\n#P 0 0\n.@..?\n..**.\n#F 20 8 8\n.....\n.***.\n"),
        ("Bellman", "#P 0 0\n.@..?\n#F 20 8 8\n.....\n.***.\n"),
        ("CatForce", "max-gen 60\npat b2o$2o$bo\ncat 2o$2o 40 0 0 .\n"),
    ],
)
def test_a_search_programs_file_is_refused_by_name(program, text):
    with pytest.raises(PatternError, match=program):
        lifelab.parse(text)


@pytest.mark.parametrize("packings", [1, 2])
def test_the_limit_of_a_zip_counts_what_is_gzipped_in_it(tmp_path, monkeypatch, packings):
    monkeypatch.setattr(archives, "MAX_TEXT_BYTES", 100_000)
    data = b"x = 3, y = 1\n3o!" + b"\n" * 40_000
    for _ in range(packings):
        data = gzip.compress(data)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("0.rle.gz", data)
        archive.writestr("1.rle.gz", data)
    assert lifelab.load(path, pick=2).population == 3
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("2.rle.gz", data)
    with pytest.raises(PatternError, match="too much text"):
        lifelab.load(path)
