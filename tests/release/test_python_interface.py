"""Every Python name, argument and attribute that commit 40438f7 offered."""

import io

import numpy as np
import pytest
from PIL import Image

import lifelab
from tests.release.test_command_line import CLASSIFICATION, GLIDER, TWO_PATTERNS


def glider():
    return lifelab.parse("bo$2bo$3o!")


def test_load_and_parse(tmp_path):
    (path := tmp_path / "two.rle").write_text(TWO_PATTERNS)
    patterns = [
        lifelab.load(source=path, pick=2),
        lifelab.load(str(path), pick=2),
        lifelab.load("Block"),
        lifelab.load("xs4_33"),
        lifelab.parse(text=TWO_PATTERNS, pick=2),
        lifelab.parse(b"2o$2o!"),
    ]
    assert [(isinstance(each, lifelab.Pattern), each.population) for each in patterns] == [(True, 4)] * 6
    with pytest.warns(lifelab.PatternWarning):
        assert lifelab.parse(TWO_PATTERNS).population == 3


def test_errors(tmp_path):
    (path := tmp_path / "bad.rle").write_text("x = 3, y = 1\n3o%!")
    with pytest.raises(lifelab.PatternError) as caught:
        lifelab.load(path)
    error = caught.value
    assert isinstance(error, ValueError)
    assert "%" in error.cause
    assert error.line == 2
    assert error.source == str(path)
    with pytest.raises(OSError, match="nowhere"):
        glider().save(tmp_path / "nowhere/a.rle")


def test_attributes():
    pattern = lifelab.parse("#N G\n#O Me\n#C Note\nx = 3, y = 3, rule = b36s23\nbo$2bo$3o!")
    assert pattern.population == 5
    assert pattern.generation == 0
    assert pattern.scores is None
    assert pattern.bounds == (0, 0, 3, 3)
    assert str(pattern.rule) == "B36/S23"
    assert pattern.name == "G"
    assert pattern.author == "Me"
    assert pattern.comments == ("Note",)
    assert isinstance(pattern.cells, np.ndarray)
    assert pattern.cells.tolist() == GLIDER
    assert lifelab.Pattern().population == 0
    assert lifelab.Pattern().bounds is None
    with pytest.raises(AttributeError):
        pattern.name = "Other"
    with Image.open(io.BytesIO(pattern._repr_png_())) as image:
        assert image.format == "PNG"


def test_advance():
    assert glider().advance().generation == 1
    for engine in ("auto", "scipy", "tiles", "hashlife"):
        assert glider().advance(generations=8, engine=engine) == glider().shift(dx=2, dy=2)
    assert glider().advance(4 * 10**30).bounds == (10**30, 10**30, 3, 3)


def test_moves():
    pair = lifelab.parse("x = 3, y = 2\no$2bo!")
    assert pair.rotate(degrees=90).cells.tolist() == [[0, 0], [-1, 2]]
    assert pair.flip().cells.tolist() == pair.flip(axis="x").cells.tolist() == [[0, 0], [-2, 1]]
    assert pair.flip("y").cells.tolist() == [[2, -1], [0, 0]]
    on_torus = pair.shift(100, 0).with_rule(rule="B3/S23:T8,6")
    assert str(on_torus.rule) == "B3/S23:T8,6"
    assert on_torus.bounds == (-1, -1, 3, 2)
    assert on_torus.shift(8, -6) == on_torus
    assert on_torus.rotate(180).cells.tolist() == [[-2, -1], [0, 0]]


def test_set_operations_keep_the_rule_and_the_rest_of_the_first():
    a, b = lifelab.parse("#N A\nx = 2, y = 1, rule = B36/S23\n2o!"), lifelab.parse("x = 3, y = 1\nb2o!")
    results = (a | b, a & b, a - b, a ^ b)
    assert [each.cells[:, 0].tolist() for each in results] == [[0, 1, 2], [1], [0], [0, 2]]
    assert {(each.name, str(each.rule)) for each in results} == {("A", "B36/S23")}
    assert a == a.shift(0, 0)
    assert a != a.with_rule("B3/S23")
    assert len({a, a.flip().flip()}) == 1


def test_three_species():
    mixed, blue = (lifelab.parse(f"x = 3, y = 1, rule = B3/S23Minority\n{body}!") for body in ("AAB", "C"))
    plain = lifelab.parse("x = 4, y = 1\n2b2o!")
    results = (mixed.advance(), mixed | blue, mixed | plain, mixed & plain, mixed - plain, mixed ^ plain)
    scores = [(1, 2, 0), (1, 1, 1), (3, 1, 0), (0, 1, 0), (2, 0, 0), (3, 0, 0)]
    assert [each.scores for each in results] == [dict(zip(("red", "white", "blue"), s, strict=True)) for s in scores]
    assert (plain | mixed).scores is None
    assert (plain | mixed).population == 4
    assert plain.with_rule("B3/S23Majority").scores == {"red": 2, "white": 0, "blue": 0}
    assert mixed.with_rule("B3/S23Majority").rotate(90).scores == mixed.scores
    assert mixed.with_rule("B3/S23") == lifelab.parse("x = 3, y = 1\n3o!")


def test_save(tmp_path):
    glider().save(path=tmp_path / "a.png", cell_size=4, margin=1, grid=False, theme="print")
    glider().save(str(tmp_path / "a.gif"), frames=3, every=2, loop="reflect")
    with Image.open(tmp_path / "a.png") as still, Image.open(tmp_path / "a.gif") as moving:
        assert still.size == (20, 20)
        assert moving.n_frames == 4
    with pytest.warns(lifelab.PatternWarning):
        glider().with_rule("B36/S23").save(tmp_path / "a.cells")


KINDS = {
    "empty": (lifelab.Pattern, {}),
    "still life": (lambda: lifelab.load("block"), {"period": 1, "apgcode": "xs4_33", "name": "Block", "heat": 0}),
    "oscillator": (lambda: lifelab.load("blinker"), {"period": 2, "census": {"xp2_7": 1}, "volatility": 0.8, "mod": 1}),
    "spaceship": (glider, {"period": 4, "displacement": (1, 1), "speed": "c/4 diagonal", "heat": 4, "mod": 2}),
    "dies": (lambda: lifelab.load("diehard"), {"lifespan": 130, "period": None}),
    "settles": (lambda: lifelab.parse("2o$o!"), {"lifespan": 1, "final_population": 4, "census": {"xs4_33": 1}}),
    "gun": (lambda: lifelab.load("gosper glider gun"), {"period": 30, "emits": {"xq4_153": 1}}),
    "puffer": (lambda: lifelab.load("blinker puffer 1"), {"period": 8, "speed": "c/2 orthogonal"}),
    "rake": (lambda: lifelab.load("space rake"), {"period": 20, "speed": "c/2 orthogonal", "emits": {"xq4_153": 1}}),
    "growing": (lambda: lifelab.load("max"), {"growth": "quadratic"}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_classify(kind):
    make, attributes = KINDS[kind]
    result = lifelab.classify(pattern=make())
    assert isinstance(result, lifelab.Classification)
    assert result.kind == kind
    assert result.summary
    assert {key: getattr(result, key) for key in attributes} == attributes
    assert set(result.as_dict()) >= CLASSIFICATION
    assert all(hasattr(result, key) for key in CLASSIFICATION)


def test_classify_within_a_limit():
    result = lifelab.classify(lifelab.load("r-pentomino"), max_generations=100)
    assert result.kind == "undecided"
    assert result.generations == 100
