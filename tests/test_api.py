import base64
import builtins
import io
import re
from functools import reduce
from operator import or_

import numpy as np
import pytest
from PIL import Image

import lifelab
from tests.support import cells_of, records, run


def test_the_public_names():
    assert set(lifelab.__all__) >= {
        "load",
        "parse",
        "classify",
        "Pattern",
        "PatternError",
        "PatternWarning",
        "Classification",
    }
    assert all(hasattr(lifelab, name) for name in lifelab.__all__)


def test_a_star_import_gives_the_searches_but_leaves_pythons_enumerate():
    names = {}
    exec("from lifelab import *", names)
    assert names["collide"] is lifelab.collide
    assert names["load"] is lifelab.load
    assert "enumerate" not in names
    assert "enumerate" in dir(lifelab)


def test_patterns_are_values(tmp_path):
    gun, glider = lifelab.load("gosper glider gun"), lifelab.parse("bo$2bo$3o!")
    both = gun | glider.rotate(90).shift(40, 0)
    assert both.population == 41
    assert both - gun == glider.rotate(90).shift(40, 0)
    assert both & gun == gun
    assert both ^ both == lifelab.Pattern()
    assert glider.advance(4) == glider.shift(1, 1) != glider
    assert len({glider, glider.rotate(360), glider.flip().flip()}) == 1
    assert glider.cells.shape == (5, 2)
    assert glider.cells.dtype.kind == "i"
    later = gun.advance(np.int64(10**12), engine="auto")
    assert later.generation == 10**12
    assert later.name == gun.name
    assert str(later.rule) == "B3/S23"
    assert type(later.bounds[2]) is int
    both.save(tmp_path / "both.rle")
    assert lifelab.load(tmp_path / "both.rle") == both
    with pytest.raises(AttributeError):
        glider.generation = 5


def test_turning_is_clockwise_about_the_origin():
    pair = lifelab.parse("x = 3, y = 1\nobo!")
    assert cells_of(pair.rotate(90)) == cells_of(pair.rotate(-270)) == {(0, 0), (0, 2)}
    assert cells_of(pair.flip("x")) == {(0, 0), (-2, 0)}


@pytest.mark.parametrize("grid", ["T6,6", "P7,7"])
def test_a_bounded_board_turns_about_its_middle(grid):
    side = int(grid[1])
    full = lifelab.parse(f"x = 0, y = 0, rule = B3/S23:{grid}\n" + f"{side}o$" * side + "!")
    assert full.rotate(90) == full.rotate(180) == full.rotate(270) == full.flip("x") == full.flip("y") == full


@pytest.mark.parametrize("call", [lambda p: p.advance(-1), lambda p: p.rotate(45), lambda p: p.flip("z")])
def test_nonsense_is_a_value_error(call):
    with pytest.raises(ValueError, match=r"-1|45|z"):
        call(lifelab.load("glider"))


def test_natural_arguments_are_taken(tmp_path):
    glider = lifelab.load("glider")
    rows = glider.alive.window(glider.bounds).astype(int)
    glider.save(tmp_path / "g.rle")
    assert glider == lifelab.parse(rows) == lifelab.parse(rows.tolist()) == lifelab.parse(tmp_path / "g.rle")
    assert glider == lifelab.Pattern(glider.cells) == lifelab.parse(set(map(tuple, glider.cells)))
    assert lifelab.Pattern([(0, 0)], "HighLife") == lifelab.parse("x=1,y=1,rule=B36/S23\no!")
    assert lifelab.classify("glider").name == "Glider"


@pytest.mark.parametrize(
    ("call", "wanted"),
    [
        (lambda: lifelab.Pattern().with_rule(None), "a rule is a string"),
        (lambda: lifelab.Pattern("bo$2bo!"), "pairs of whole"),
        (lambda: lifelab.load(None), "load takes a path"),
        (lambda: lifelab.parse(5), "parse takes text"),
        (lambda: lifelab.parse([[None, object()]]), "rows of 0 and 1"),
        (lambda: lifelab.classify([[1]]), "takes a Pattern"),
    ],
)
def test_a_wrong_argument_is_told_what_is_wanted(call, wanted):
    with pytest.raises(TypeError, match=wanted):
        call()


def test_every_command_has_a_function_and_the_builtins_stay():
    from lifelab.cli import COMMANDS

    classes = {"catalogue": "Catalogue", "packs": "Packs"}
    assert all(callable(getattr(lifelab, classes.get(name, name))) for name in COMMANDS)
    names = {}
    exec("from lifelab import *", names)
    assert not names.keys() & vars(builtins).keys()


def test_patterns_are_built_and_taken_apart():
    blinker = lifelab.Pattern.from_cells([(0, 0), (1, 0), (2, 0)], rule="B36/S23")
    assert blinker == lifelab.Pattern.from_array([[1, 1, 1]], "HighLife") == lifelab.parse(blinker.to_rle())
    assert blinker.advance(1).to_array().tolist() == [[1], [1], [1]]
    assert blinker.crop(1, -5, 9, 9).cells.tolist() == [[1, 0], [2, 0]]
    brain = lifelab.Pattern.from_array(np.array([[1, 2], [0, 1]]), "/2/3")
    assert brain.states == {1: 2, 2: 1}
    assert brain.to_array().tolist() == [[1, 2], [0, 1]]
    assert lifelab.Pattern.from_array([]).to_array().shape == (0, 0)
    ash = lifelab.run("r-pentomino", 1103)
    objects = ash.objects()
    assert len(objects) == 25
    assert [each.name for each in objects].count("Glider") == 6
    assert reduce(or_, objects) == ash


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: lifelab.Pattern.from_array([[1, 0], [1]]), ValueError, "one length"),
        (lambda: lifelab.Pattern.from_array([[255]]), ValueError, "from 0 to 1, unlike 255"),
        (lambda: lifelab.Pattern.from_array(["oo"]), TypeError, "rows of numbers"),
        (lambda: lifelab.Pattern.from_cells([(0.5, 1)]), TypeError, "whole numbers"),
        (lambda: lifelab.load("block").crop(0, 0, -1, 2), ValueError, "cannot be"),
        (lambda: lifelab.run("gosper glider gun", 10**9).to_array(), ValueError, "crop it first"),
        (lambda: lifelab.run("block", "3"), TypeError, "generations is a whole number"),
        (lambda: lifelab.search(10, symmetry="C3"), ValueError, "symmetry is one of"),
        (lambda: lifelab.collide(1), ValueError, "one glider"),
        (lambda: lifelab.enumerate(99), ValueError, "limit"),
        (lambda: lifelab.photo("sample", effect="melt"), ValueError, "effect is one of"),
    ],
)
def test_a_wrong_argument_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_the_functions_give_what_their_commands_print(tmp_path):
    def printed(*arguments):
        return [
            {key: value for key, value in each.items() if key != "file"} for each in records(run(*arguments, "--json"))
        ]

    found = lifelab.search(200, "api")
    assert [found.as_dict()] == printed("search", "--soups", 200, "--seed", "api")
    assert "xs4_33" in lifelab.classify(found.soup(found.samples["xs4_33"][0])).census
    assert [each.as_dict() for each in lifelab.enumerate(7)] == printed("enumerate", "--cells", 7)
    ponds = lifelab.collide(2, product="pond")
    assert [each.as_dict() for each in ponds] == printed("collide", "--product", "pond")
    assert lifelab.classify(ponds[0].pattern).census == ponds[0].census
    assert [lifelab.info("acorn", cells=True)] == printed("info", "acorn", "--cells")
    lifelab.convert(lifelab.run("r-pentomino", 1103), ash := tmp_path / "ash.rle")
    assert [{"matches": [each.as_dict() for each in lifelab.find("glider", ash)]}] == printed("find", "glider", ash)
    assert printed("replace", "block", "tub", ash, "-o", tmp_path / "new.rle")[0]["count"] == 8
    assert lifelab.load(tmp_path / "new.rle") == lifelab.replace("block", "tub", ash)
    run("photo", "squares:4x8", tmp_path / "a.lifepic", "-g", 3)
    assert lifelab.photo("squares:4x8", tmp_path / "b.png", 3).bounds == lifelab.load(tmp_path / "a.lifepic").bounds


def test_results_show_in_jupyter_and_what_repeats_moves():
    def frames(result):
        found = re.findall(r"base64,([^\"]+)", result._repr_html_())
        return [Image.open(io.BytesIO(base64.b64decode(data))).n_frames for data in found]

    assert frames(lifelab.load("pulsar")) == [3]
    assert frames(lifelab.load("glider")) == [4]
    assert lifelab.load("block")._repr_html_() is None
    entry = lifelab.Catalogue().add("toad", "<script>")
    assert frames(entry) == frames(lifelab.Catalogue().list()) == [2]
    assert "<script>" not in entry._repr_html_()
    assert len(frames(lifelab.enumerate(8))) == 9
    ash = lifelab.run("r-pentomino", 1103)
    results = (
        lifelab.classify("glider"),
        lifelab.recipe("pond"),
        lifelab.compare("boat", "tub"),
        lifelab.search(20, "a"),
    )
    for result in (*results, ash.objects(), ash.find("boat"), lifelab.solve("complete", lifelab.parse("2o$o!"))):
        assert "<td" in result._repr_html_()


def test_the_catalogue_finds_entries_that_contain_a_pattern():
    catalogue, eater = lifelab.Catalogue(), lifelab.load("eater 1")
    catalogue.add(eater.flip() | lifelab.load("pulsar").shift(30, 0), "Both")
    catalogue.add(lifelab.load("pulsar").advance(1).with_rule("B3/S23:T30,30"), "On a torus")
    catalogue.add(lifelab.parse("x = 2, y = 2, rule = /2/3\n2A$2B!"), "Brain")

    def names(query):
        return sorted(entry.name for entry in catalogue.list(query))

    assert names("pattern:pulsar") == ["Both", "On a torus"]
    assert names("pattern:2o$obo$2bo$2b2o!") == names("pattern:both") == ["Both"]
    assert names('pattern:pulsar -pattern:"eater 1"') == ["On a torus"]
    assert names('pattern:"x = 2, y = 2, rule = /2/3 AB$AB!"') == ["Brain"]
