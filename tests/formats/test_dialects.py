"""Older and informal formats, and what the text round a pattern says about it."""

import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.formats.reader import read_text
from lifelab.formats.writer import write_text

GLIDER, BODY, PAIRS = lifelab.parse("bo$2bo$3o!"), "bo$2bo$3o!", [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
ROWS, TABLE = ".*\n..*\n***\n", "0,1,0\n0,0,1\n1,1,1\n"
pytestmark = pytest.mark.filterwarnings("error")


def lines(form, dx=0, dy=0):
    return "".join(form.format(x=x + dx, y=y + dy) + "\n" for x, y in PAIRS)


def shape(pattern):
    return pattern.alive.moved_to(0, 0)


@pytest.mark.parametrize("text", [
    lines("{x} {y}"), lines("{x},{y}", -7, 30), lines("{x};{y}"), lines("{x}\t{y}"), lines("({x}, {y})"),
    lines("{x}.0 {y}.0"),
    lines("{x:.18e} {y:.18e}", 120), lines(",{x},{y}", 9), json.dumps([[str(x), str(y)] for x, y in PAIRS]),
    "x,y\n" + lines("{x},{y}"), "row,col\n" + lines("{y},{x}"), "5\n" + lines("{x} {y}"), lines("{x} {y}", 3 * 10**30),
    str(PAIRS), str(set(PAIRS)), str(np.array(PAIRS)), json.dumps({"live": PAIRS}, indent=2),
    json.dumps([{"x": x, "y": y} for x, y in PAIRS]), f"seed = [  # 12 days old\n{lines('    ({x}, {y}),  # 7')}]",
    "#Life 1.03\n#N\n" + lines("{x} {y}"), "#C old\n#A\n" + lines("{x} {y}", 40), "#R 5 5\n" + lines("{x} {y}"),
    "#Life 1.06\n" + lines("{x} {y}", 3 * 10**18),
    '! "g"\n2k2h@!\n.O\n..O\nOOO\n', "! no command\n.O\n2.O\n3O\n", "1k@!\n.O\n2.O\n3O",
    "['.O', '..O', 'OOO']", '["010",\n "001",\n "111"]', "rows = (' #', '  #', '###')",
    "3 3\n0 1 0\n0 0 1\n1 1 1", "10 3\n0X00000000\n00X0000000\nXXX0000000", "3x3\n.O.\n..O\nOOO",
    "3 3\n0 X 0\n0 0 X\nX X X",
    f"x = 3, y = 3, r = b3/s23\n{BODY}", f"x=3,y=3,h=-1,v=4\n{BODY}",
    "x = 3, y = 3\nbo$2bo$3o2!", "x=3,y=3\nbz$2bz$3z!",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#L .A$..B$CAA", "P1\n# wrapped\n3 3\n0100\n01111\n",
    "# like xs4_33\ncells = [[0,1,0],[0,0,1],[1,1,1]]  # or xp2_7", f"#I found this today\nx=3,y=3\n{BODY}",
])  # fmt: skip
def test_a_glider_is_read_without_a_word(text):
    for form in (text, text.replace("\n", "\r\n").encode("utf-8-sig")):
        pattern = lifelab.parse(form)
        assert shape(pattern) == GLIDER.alive
        assert pattern.rule == GLIDER.rule


@pytest.mark.parametrize(
    "text",
    [
        f"#r B36/S23\n#P 0 0\n{ROWS}",
        f"#Life 1.05\n#R23/36\n#P\n{ROWS}",
        f"#Life 1.06\n#r 23/36\n{lines('{x} {y}')}",
        "[M2]\n#RB36/S23\n.*$..*$***$\n4 0 0 0 1",
        "[M2]\n#RHighLife\n.*$..*$***$\n4 0 0 0 1",
        f"#rB36/S23\nx=3,y=3\n{BODY}",
        f"Rule = B36/S23\n{TABLE}",
        f"B36/S23\n{TABLE}",
        f"rule: HighLife\n{ROWS}",
        f"{TABLE}\nRule: 23/36",
        f"! rule = B36/S23\n{ROWS}",
        f"rule = 'B36/S23'\ncells = {PAIRS}",
        json.dumps({"cells": PAIRS, "rule": "B36/S23"}),
        "# Rule: B36/S23\n[[0,1,0],[0,0,1],[1,1,1]]",
        f"x = 3, y = 3, h = 0, r = 23/36, v = 0\n{BODY}",
        f"#C Rule: B36/S23\nx = 3, y = 3\n{BODY}",
    ],
)
def test_the_rule_is_kept_wherever_it_is_given(text):
    pattern = lifelab.parse(text)
    assert shape(pattern) == GLIDER.alive
    assert str(pattern.rule) == "B36/S23"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("[[0, 0], [1, 0], [0, 1], [1, 1]]", "coordinates or a table"),
        ("0 1\n1 1\n", "coordinates or a table"),
        ("10 10\n" + lines("{x} {y}"), "could be the board's size"),
        (f"4 9\n{TABLE}", "size is given as 4 × 9"),
        (f"x=3,y=3\n{BODY}\n#C [[ ZOOM 4\n#C PASTE 2o$2o! 9 9 ]]", "PASTE adds"),
        (f"x=3,y=3,rule=Life\n{BODY}\n@RULE Life", "table"),
        (f"!A ship of B36/S23\n{ROWS}", "mentions 'B36/S23'"),
        (f"Rule: Seeds\n[code]\n{BODY}\n[/code]", "mentions 'Seeds'"),
        (f"Rule = Unheard\n{TABLE}", "names no rule"),
        (f"#r B36/S23\nx=3,y=3,rule=B3/S23\n{BODY}", "two rules"),
        (f"x=3,y=3,scale=2\n{BODY}", "'scale=2' is not used"),
        ("......\n......\n", "no live cells"),
        ("#MCell\n#DIV #SYSTEM,act=1\n#L AA", "diversities"),
    ],
)
def test_what_is_not_used_or_can_be_read_two_ways_is_said(text, warning):
    with pytest.warns(lifelab.PatternWarning, match=warning):
        lifelab.parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"#P 0 0\n{ROWS}#I other 10 10\n", "includes the cells of 'other'"),
        ("#I other 1 1\n", "includes"),
        ("[(3, 4), (5, 6)", "truncated"),
        ("[(3, 4), (5, 6), (7, 8, 9)]", "x and y"),
        ("3 4\n5 6\n7 8 9\n", "x and y"),
        ("x,y\n#DIV/0!,4\n5,6", "x and y"),
        ("about 3,4\n5,6\n7,8", "'about 3,4'"),
        ("x,y\nNaN,4\n5,6", "'NaN,4'"),
        ("! db\n2k@!\n3O\n5j@!\n3O\n", "dbLife's command"),
        ("['XO', 'OX']", "no dead cells"),
        (f"0 0\n{10**19} 0\n", "too far apart"),
        ("[M2]\n#RUnheard\n.*$", "unsupported rule"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(lifelab.PatternError, match=cause):
        lifelab.parse(text)


def test_positions_generations_and_vote_rules():
    assert lifelab.parse(f"x=3,y=3,h=-1,v=4\n{BODY}") == GLIDER.shift(-1, 4)
    assert lifelab.parse(lines("{x} {y}", 10**30)) == GLIDER.shift(10**30, 0)
    assert lifelab.parse("[M2]\n#G5\n.*$").generation == 5
    assert str(lifelab.parse("#MCell\n#GAME Vote for Life\n#RULE 46789\n#L A").rule) == "B4678/S35678"
    assert lifelab.parse("x,y\n0,0\n1,0\n") == lifelab.parse("{(0, 0), (1, 0)}") == lifelab.parse("2o!")


def test_a_list_of_rles_gives_each():
    found = read_text(f"[[{BODY}, 2o$2o!], ['2o$obo$bo!']]")
    assert [(each.pattern.population, each.pattern.comments) for each in found] == [(5, ()), (4, ()), (5, ())]


def test_a_bad_pattern_among_many_costs_only_itself():
    found = read_text("".join(f"#N {n}\nx=3,y=3,rule={'JvN29' if n == 7 else 'Life'}\n{BODY}\n" for n in range(1800)))
    assert len(found) == 1799
    assert found[-1].pattern.name == "1799"
    assert [each.line for each in found.skipped] == [23]
    census = read_text('"apgcode","n"\n"xs4_33","9"\n"yl144_1_16_ab","7"\n' + '"xs6_696","5"\n' * 20_000)
    assert len(census) == 20_001
    assert len(census.skipped) == 1
    assert census[-1].pattern.population == 6
    assert census[-1].line == 20_003


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_zip_offers_its_members():
    data = zipped({"a/g.rle": BODY, "run.lua": "g.parse('2o$2o!')", "b.cells": "OO\nOO", "__MACOSX/._b": "\0"})
    assert [(each.member, each.pattern.population) for each in read_text(data)] == [("a/g.rle", 5), ("b.cells", 4)]
    with pytest.warns(lifelab.PatternWarning) as caught:
        assert lifelab.parse(data) == GLIDER
    assert ["run.lua" in str(caught[0].message), "zip holds 2 patterns" in str(caught[1].message)] == [True, True]
    with pytest.raises(lifelab.PatternError, match=r"holds no pattern.*w.rle: line 1: unsupported rule 'Unheard'"):
        lifelab.parse(zipped({"w.rule": "@RULE", "w.rle": "x=1,y=1,rule=Unheard\nA!"}))
    with pytest.raises(lifelab.PatternError, match="zip cannot be read"):
        lifelab.parse(data[:-30])


LOOKALIKES = [
    "xq4_153",
    "x = 1, y = 1",
    "2o$2o!",
    "[[1, 1], [0, 1]]",
    "(3, 4), (5, 6)",
    "3 4",
    "OO.",
    "#I a 1 1",
    "2k@!",
    "P1 1 1 1",
]


@pytest.mark.parametrize("extension", [".rle", ".mc", ".cells", ".py"])
@given(
    comments=st.lists(
        st.sampled_from(LOOKALIKES) | st.integers(1990, 2010).map("é".__mul__) | st.just("xs4_33 " * 4000 + "end"),
        max_size=3,
    ),
    cells=st.sets(st.tuples(st.integers(0, 1), st.integers(0, 3)), min_size=1),
)
def test_no_comment_changes_what_we_wrote_or_is_too_long_for_golly(extension, comments, cells):
    pattern = lifelab.Pattern(cells, name="n" * 5000, comments=tuple(comments))
    text = write_text(pattern, extension)
    read = lifelab.parse(text)
    assert shape(read) == shape(pattern)
    assert read.name == pattern.name
    assert read.comments == pattern.comments
    assert max(map(len, text.encode().splitlines())) < 10_000


@pytest.mark.parametrize("extension", [".rle", ".lif"])
def test_far_positions_that_we_write_we_read(extension):
    far = GLIDER.shift(10**1100, -(10**30))
    assert lifelab.parse(write_text(far, extension)) == far
    with pytest.raises(lifelab.PatternError, match="limit of 4,200 digits"):
        write_text(GLIDER.shift(10**4250, 0), extension)


def test_a_few_cells_far_apart_are_not_called_too_many():
    with pytest.raises(lifelab.PatternError, match="spells out every dead cell"):
        write_text(GLIDER | GLIDER.shift(10**6, 10**6), ".cells")


def test_a_long_run_shares_its_nodes():
    line = lifelab.parse("3b49000000o2bo$o!")
    assert line.population == 49_000_002
    assert line.bounds == (0, 0, 49_000_006, 2)
    assert line.alive.nodes.size < 1000
