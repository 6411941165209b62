import errno
import os
import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import QuadTree, Rect, parse_rule
from lifelab.formats import run_lengths
from lifelab.formats.reader import read_text
from lifelab.formats.writer import write_text
from tests.support import cell_sets, golly, needs_golly, notations, places, soup
from tests.systems import make_link

AWKWARD = [
    "x = 1, y = 1",
    "Name: not me",
    "[/code]",
    "```",
    "#N no",
    "  indented",
    "3o$o!",
    "<b>&",
    "[[0, 1]]",
    "a\xa0b",
    "> q",
]
lines = st.sampled_from(AWKWARD) | st.text(st.characters(categories=["L", "N", "P", "S"]) | st.just(" "), max_size=90)


@st.composite
def patterns(draw):
    tree = QuadTree.from_cells(draw(cell_sets(reach=150))).shifted(*draw(places))
    comments = tuple(line.rstrip() for line in draw(st.lists(lines, max_size=3)))
    generation = draw(st.sampled_from([0, 7, 10**40]))
    return lifelab.Pattern(
        tree, parse_rule(draw(notations())), generation, draw(lines).strip(), draw(lines).strip(), comments
    )


def described(pattern):
    return pattern.name, pattern.author, pattern.comments


def round_trip(pattern, extension):
    (found,) = read_text(write_text(pattern, extension).encode())
    return found.pattern


@pytest.mark.parametrize("extension", [".rle", ".mc"])
@given(patterns())
def test_rle_and_macrocell_keep_everything(extension, pattern):
    again = round_trip(pattern, extension)
    assert again == pattern
    assert again.generation == pattern.generation
    assert described(again) == described(pattern)


@pytest.mark.parametrize("extension", [".cells", ".py"])
@given(patterns())
def test_pictures_keep_the_shape_and_the_words(extension, pattern):
    again = round_trip(pattern, extension)
    assert again.alive == pattern.alive.moved_to(0, 0)
    assert described(again) == described(pattern)


@given(cell_sets(), st.integers(-(10**15), 10**15))
def test_life_106_keeps_the_place(cells, shift):
    pattern = lifelab.Pattern(QuadTree.from_cells(cells).shifted(shift, -shift))
    assert round_trip(pattern, ".lif") == pattern


def test_large_rle_in_many_pieces_keeps_to_70_columns(monkeypatch):
    monkeypatch.setattr(run_lengths, "_PIECE", 1001)
    pattern = soup(900) | soup(30, density=0.99).shift(10**9, 10**12)
    text = write_text(pattern)
    assert max(map(len, text.splitlines())) == 70
    assert not any(line[-1].isdigit() for line in text.splitlines()[2:])
    assert lifelab.parse(text) == pattern


def test_a_huge_pattern_is_saved_as_macrocell_and_refused_as_a_list(tmp_path):
    huge = lifelab.Pattern(QuadTree.filled(Rect(-5, 3, 10**6, 10**5))) - lifelab.load("glider").shift(777, 777)
    huge.save(tmp_path / "huge.mc.gz")
    assert lifelab.load(tmp_path / "huge.mc.gz") == huge
    with pytest.raises(lifelab.PatternError, match=r"\.mc"):
        huge.save(tmp_path / "huge.rle")
    assert [path.name for path in tmp_path.iterdir()] == ["huge.mc.gz"]


@pytest.mark.parametrize("name", ["p.cells", "p.lif", "p.py", "p.cells.gz"])
def test_a_format_that_cannot_hold_the_rule_says_so(name, tmp_path):
    with pytest.warns(lifelab.PatternWarning, match="cannot hold the rule B36/S23"):
        soup(5, rule="B36/S23").save(tmp_path / name)


@pytest.mark.parametrize("name", ["p.txt", "p", "p.gz", "p.png.gz", "p.mcl"])
def test_an_unknown_extension_is_an_error(name, tmp_path):
    with pytest.raises(lifelab.PatternError, match="LifeLab writes"):
        soup(5).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["p.rle", "p.mc.gz", "p.png"])
def test_a_full_disk_leaves_the_old_file_whole(name, tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=f"No space left.*{name}"):
        soup(50).save(tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_saving_through_a_link_keeps_the_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real.rle", tmp_path / "link.rle"
    real.touch(0o600)
    mode = real.stat().st_mode
    make_link(link, "real.rle")
    soup(5).save(link)
    assert link.is_symlink()
    assert lifelab.load(real) == soup(5)
    assert real.stat().st_mode == mode


@needs_golly
@pytest.mark.parametrize(
    ("name", "rule"),
    [*((name, rule) for name in ("p.rle", "p.mc", "p.rle.gz") for rule in ("B36/S23", "B3/S2-i34q",
    "B3/S23:T40,31", "B3/S23:K40*,31")),
     ("p.lif", "B3/S23"), ("p.cells", "B3/S23")],
)  # fmt: skip
def test_golly_reads_the_same_cells_rule_and_position(name, rule, tmp_path):
    pattern = replace(soup(13, 9, rule=rule).shift(-7, 5), name="Soupe", author="Zoë", comments=("a $ and a !",))
    with warnings.catch_warnings(action="ignore"):
        pattern.save(tmp_path / name)
    theirs = golly(tmp_path / name, 0, tmp_path / "out.mc", "HashLife")
    if name == "p.cells":
        assert theirs.alive.moved_to(0, 0) == pattern.alive.moved_to(0, 0)
    else:
        assert theirs == pattern
