import gzip
import tracemalloc
from contextlib import suppress

import pytest

import lifelab
from lifelab.formats.reader import read_text
from tests.support import cells_of

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"

AS_PEOPLE_BRING_IT = {
    "plain": RLE,
    "tight, lower case": "x=3,y=3,rule=b3/s23\nbob$2bo$3o!",
    "capitals": "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
    "no rule, wrong size": "x = 1, y = 0\nbo$2bo$3o!",
    "no header": "bo$2bo$3o!",
    "no header, wrapped": "#N Glider\nbo$2b\no$3o!",
    "no header, in a sentence": "Have you tried bo$2bo$3o! It costs $0.",
    "no closing mark": "x = 3, y = 3\nbo$2bo$3o\n",
    "no closing mark, then prose": "x = 3, y = 3\nbo$2bo$3o\n\nWhat do you think of it?",
    "on one line": "x = 3, y = 3, rule = B3/S23 bo$2b o$3o!",
    "in a sentence": "Here: x = 3, y = 3, rule = Life bo$2bo$3o! Nice, no?",
    "spaces in the rule": "x = 3, y = 3, rule = B3 / S23\nbo$2bo$3o!",
    "dots and A": "x = 3, y = 3\n.A$2.A$3A!",
    "x and y for live cells": "x = 3, y = 3\nbx$2by$oxy!",
    "comment within the body": "x = 3, y = 3\nbo$\n#C wow!\n2bo$3o!",
    "text after the end": RLE + "An older form was 2o$obo!\n[[ ZOOM 8 ]]",
    "indented, with gaps": "\n  #C note\n\n  x = 3, y = 3 \n\n  bo$2bo$ \n\n  3o! \n",
    "forum": f"Re: hi\nCode: Select all\n[quote=pat][code]{RLE}[/code][/quote] thanks!",
    "markdown": f"# Title\nTry:\n```rle\n{RLE}```\nOr xq4_153.",
    "e-mail quote": "Pat wrote:\n> x = 3, y = 3\n> bo$2bo$\n> 3o!\n",
    "odd spaces": "x\xa0=\xa03,\xa0y\xa0=\xa03\xa0\nbo$2\u200bbo$3o!\xa0",
    "LifeHistory": "x = 3, y = 3, rule = LifeHistory\nBAD$2BC$AEA!",
    "LifeSuper": "x = 3, y = 3, rule = LifeSuper\nHpA$2NM$WIG!",
    "plaintext": "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "stars": ".*.\n..*\n***",
    "hashes": ".#.\n..#\n###",
    "spaced and indented": "  . O .\n  . . O\n  O O O\n",
    "spaces for dead cells": " X\n  X\nXXX",
    "picture in prose": "Look at this:\n\n.o.\n..o\nooo\n\nIt moves!",
    "picture in a fence": "Like so ***\n```\n.O.\n..O\nOOO\n```",
    "Life 1.05": "#Life 1.05\n#D two blocks\n#N\n#P 0 2\n***\n#P\n.*\n..*\n",
    "XLife": "#C no signature\n#P 0 0\n.*\n..*\n***\n",
    "Life 1.06": "#Life 1.06\n2 2\n1 0\n 0\t2\n+2 1\n1 2\n1 2",
    "macrocell": "[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "macrocell with states": "[M2]\n#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n1 1 5 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
    "MCell": "#MCell 4.20\n#GAME Life\n#RULE 23/\n#RULE 3\n#SPEED 5\n#L .A$2\n#L .A$3A\n",
    "Python": "x_init = [[0, 1, 0],\n          [0, 0, 1],  # tip\n          [1, 1, 1]]",
    "script": "import numpy as np\n# not [[1]]\nboard = np.array([\n  [0,1,0], [0,0,1], [1,1,1],\n], dtype=int)\n",
    "NumPy's print": "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
    "booleans": "array([[False,  True, False], [False, False,  True], [ True,  True,  True]])",
    "tuples": "((0, 1, 0), (0, 0, 1), (1, 1, 1))",
    "commas": "0,1,0\n0,0,1\n1,1,1\n",
    "semicolons, title, empty cells": "My glider;;\n;1;\n;;1\n1;1;1\n",
    "tabs": "0\t1\t0\n0\t0\t1\n1\t1\t1",
    "quoted": '"0","1","0"\n"0","0","1"\n"1","1","1"',
    "pandas": ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
    "savetxt": "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00\n",
    "remarks on rows": "!Name: g\n.O. ! top\n..O\nOOO ! tip",
    "fence with no tag": "```bo\n$2bo$3o!```",
    "marks in a spreadsheet": "\tx\t\n\t\tx\nx\tx\tx",
    "marks with commas": ",x,\n,,x\nx,x,x",
    "widely spaced": ".  O  .\n.  .  O\nO  O  O",
    "R's write.csv": '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",1,1,1\n',
    "pandas' print": "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n",
    "signed, with no closing mark": "x = 3, y = 3\nbo$2bo$3o\n\nBob",
    "between dividers": "******\n\n.O.\n..O\nOOO\n\n***\n",
    "coordinates in the prose": f"I placed it at x = 10, y = 20 and it works!\nWith x = 0, y = 0!\n{RLE}",
    "under a Markdown picture": f"![glider](g.png)\n\n{RLE}",
    "a remark that starts with R": f"#R pentomino\n{RLE}",
    "in triple quotes": 'board = """\n.O.\n..O\nOOO"""\n',
    "from the Python prompt": ">>> x = [[0, 1, 0],\n...      [0, 0, 1],\n...      [1, 1, 1]]",
    "bare digits": "010\n001\n111\n",
}


@pytest.mark.parametrize("text", AS_PEOPLE_BRING_IT.values(), ids=AS_PEOPLE_BRING_IT)
def test_a_glider_in_every_form_ending_and_encoding(text):
    forms = [text, text.replace("\n", "\r"), gzip.compress(text.encode())]
    forms += [
        ("\ufeff" + text).replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")
    ]
    for form in forms:
        (found,) = read_text(form)
        assert cells_of(found.pattern.alive.moved_to(0, 0)) == GLIDER
        assert str(found.pattern.rule) == "B3/S23"
        assert found.warnings == ()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_is_read_or_refused_but_never_misread(encoding):
    read = []
    for text in AS_PEOPLE_BRING_IT.values():
        with suppress(lifelab.PatternError):
            read.append(cells_of(read_text(text.encode(encoding))[0].pattern.alive.moved_to(0, 0)))
    assert len(read) > len(AS_PEOPLE_BRING_IT) / 2
    assert all(cells == GLIDER for cells in read)


def test_what_an_rle_says_about_itself():
    text = "#CXRLE Pos=-37,12 Gen=5000000123\n#N Käfer\n#O Zoë\n#C one!\n#D two\n#r 23/36\nx = 1, y = 1\n2\n7bo! three"
    pattern = lifelab.parse(text.encode("latin-1"))
    assert pattern.name == "Käfer"
    assert pattern.author == "Zoë"
    assert pattern.comments == ("one!", "two", "three")
    assert str(pattern.rule) == "B36/S23"
    assert pattern.generation == 5000000123
    assert pattern.bounds == (-10, 12, 1, 1)


@pytest.mark.parametrize(
    ("text", "corner"),
    [
        ("#R -4 -2\nx = 3, y = 3\nbo$2bo$3o!", (-4, -2)),
        ("x = 3, y = 3, rule = B3/S23:T11,8\nbo$2bo$3o!", (-1, -1)),
        ("x = 0, y = 0, rule = B3/S23:T11,8\nbo$2bo$3o!", (-5, -4)),
        ("#MCell\n#BOARD 20x15\n#WRAP 1\n#L 9A$$$$A", (-4, -2)),
        ("[M2]\n*$\n4 1 0 0 0\n", (-8, -7)),
        ("#Life 1.06\n-5 7\n", (-5, 7)),
    ],
)
def test_patterns_lie_where_golly_puts_them(text, corner):
    assert lifelab.parse(text).bounds[:2] == corner


@pytest.mark.parametrize(
    "head",
    [
        "Select allx = 3, y = 3, rule = B36/S23",
        "rule = B36/S23, x = 3, y = 3",
        "x: 3, y: 3, rule: B36/S23",
        "x = 3, y = 3, rule =\nB36/S23",
    ],
)
def test_a_mangled_header_still_gives_its_rule(head):
    assert lifelab.parse(f"{head}\nbo$2bo$3o!") == lifelab.parse("!Rule: B36/S23\n.O\n..O\nOOO")
    assert str(lifelab.parse(f"{head}\nbo$2bo$3o!").rule) == "B36/S23"


def test_an_apgcode_alone_or_in_an_address():
    assert cells_of(lifelab.parse("xp2_7")) == {(0, 0), (0, 1), (0, 2)}
    assert cells_of(lifelab.parse("xs2_1yzw1")) == {(0, 0), (42, 0)}
    assert str(lifelab.parse("https://catagolue.hatsya.com/object/xq4_153/b36s23").rule) == "B36/S23"


@pytest.mark.parametrize(
    "text",
    [
        f"First:\n{RLE}and then\n#N Two\nx = 2, y = 1\n2o!",
        "bo$2bo$3o!\n\n2o$!",
        f"{RLE}!Name: b\nOO\n",
        "a = [[0,1,0],[0,0,1],[1,1,1]]\nb = [[1,1,0]]",
        f"[code]{RLE}[/code]or\n```\nOO\n```",
    ],
)
def test_several_patterns_are_announced_and_can_be_picked(text):
    with pytest.warns(lifelab.PatternWarning, match="holds 2 patterns"):
        assert lifelab.parse(text).population == 5
    assert lifelab.parse(text, pick=2).population == 2
    with pytest.raises(lifelab.PatternError, match="no pattern 3"):
        lifelab.parse(text, pick=3)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("#CXRLE Pos=0,0\nx = 9, y = 1, rule = LifeHistory:T4,4\nA8B!", "marks lie outside the grid"),
        ("x = 0, y = 0\n!", "no live cells"),
        ("x = 3, y = 9\nbo$2bo", "cut short"),
        ("[[0, 1], [1, 1, 1]]", "3 cells and the first 2"),
        (RLE + "x = 1, y = 1, rule = JvN29\no!", "part of the text was not read .line 3: unsupported rule"),
    ],
)
def test_warnings(text, warning):
    with pytest.warns(lifelab.PatternWarning, match=warning):
        lifelab.parse(text)


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("", "empty", None),
        ("Dear Pat,\nhow are you?", "no pattern found", 1),
        ("<!DOCTYPE html>\n<html><body>404</body></html>", "web page", None),
        (bytes(range(256)), "binary", None),
        (b"\x89PNG\r\n\x1a\n", "PNG picture", None),
        (gzip.compress(RLE.encode(), mtime=0)[:-9], "truncated", None),
        ("#C a\nx = 1, y = 1, rule = JvN29\nA!", "von Neumann", 2),
        ("x = 1, y = 1, rule = Unheard\nA!", "'Unheard'", 1),
        ("#MCell\n#GAME Margolus\n#L A", "Margolus", 2),
        ("x = 9, y = 1, rule = B3/S23:T6,4\n9o!", "larger than its grid", 1),
        ("#CXRLE Pos=9,9\nx = 1, y = 1, rule = B3/S23:T6,4\no!", "outside its grid", 2),
        ("x = 3, y = 3\nbo$\n2b?o!", "unexpected '\\?'", 3),
        ("x = 3, y = 1\nABC!", "state", 2),
        ("x = 3, y = 3\n", "no cells after it", 1),
        ("x = 3, y = 3\n3o$12", "count 12", 2),
        ("!Name: typo\n.O.\n.QO\nOOO", "unexpected 'Q'", 3),
        (".O.\n..O\nO0O", "unexpected '0'", 3),
        ("0,1,0\n0,2,1\n1,1,1", "not '2'", 2),
        (".O.\n..O  <- here is the tip\nOOO", "unexpected '<'", 2),
        ("Glider: .O.\n        ..O\n        OOO", "unexpected 'G'", 1),
        ("!Name: g\nOO.\n.OO\nQ\nOO", "unexpected 'Q'", 4),
        ("OXO\nOOX\nXXX", "no dead cells", 1),
        ("1,1,1\n1,0,1\nNA,NA,1\n1,1,1", "not 'NA'", 3),
        ("NaN,1,NaN\nNaN,NaN,1\n1,1,1\n1,0,1", "not 'NaN'", 1),
        ("#Life 1.06\n0 0\n1\n", "expected x and y", 3),
        ("[M2]\n4 0 0 1 2\n", "undefined node", 2),
        ("[M2]\n*$\n.*$\n4 1 0 0 0\n", "truncated", 4),
        ("[[0, 1],\n [1, 1", "truncated", 2),
        ("[[0, __import__('os').getpid()]]", "nested too deeply", 1),
        ("[[0, 1, ..., 1]]", "left out", 1),
        ("xs5_33", "promises 5 cells", 1),
        ("yl144_1_16_afb5", "does not spell out", 1),
    ],
)
def test_refusals_name_the_cause_and_the_line(text, cause, line):
    with pytest.raises(lifelab.PatternError, match=cause) as caught:
        lifelab.parse(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "x = 1, y = 1\n1000000000000o!", "50,000,000"),
        (lambda: "x = 1, y = 1\n" + "99o$" * 600_000, "50,000,000"),
        (lambda: "x = 1, y = 1\n" + "9" * 5000 + "o!", "too many digits"),
        (lambda: "x = 1, y = 1\n" + "999999999999999999b" * 20 + "o!", "too far apart"),
        (lambda: f"x = {'9' * 5000}, y = 1\no!", "5,000 digits"),
        (lambda: f"#CXRLE Gen={'9' * 5000}\no$o!", "5,000 digits"),
        (lambda: f"#Life 1.06\n{'9' * 5000} 1\n", "5,000 digits"),
        (lambda: "[M2]\n999999999 0 0 0 0\n", "limit of 4096"),
        (lambda: "[" * 200_000 + "]" * 200_000, "nested too deeply"),
        (lambda: gzip.compress(b"b" * 2**22) * 65, "256 MB"),
    ],
)
def test_input_past_the_limits_is_refused_in_little_memory(make, cause):
    text = make()
    tracemalloc.start()
    with pytest.raises(lifelab.PatternError, match=cause):
        lifelab.parse(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000_000


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "bad é.rle").write_text("x = 1, y = 1\n\n?")
    for path, message in (
        (tmp_path / "bad é.rle", "bad é.rle: line 3: "),
        (tmp_path / "gone", "no such file"),
        (tmp_path, "folder"),
    ):
        with pytest.raises(lifelab.PatternError, match=message):
            lifelab.load(path)
