import numpy as np
import pytest

import lifelab
from tests.support import cells_of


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


def test_patterns_are_values(tmp_path):
    gun, glider = lifelab.load("gosper glider gun"), lifelab.parse("bo$2bo$3o!")
    both = gun | glider.rotate(90).shift(40, 0)
    assert (both.population, both - gun, both & gun, both ^ both) == (
        41,
        glider.rotate(90).shift(40, 0),
        gun,
        lifelab.Pattern(),
    )
    assert glider.advance(4) == glider.shift(1, 1) != glider
    assert len({glider, glider.rotate(360), glider.flip().flip()}) == 1
    assert (glider.cells.shape, glider.cells.dtype.kind) == ((5, 2), "i")
    later = gun.advance(np.int64(10**12), engine="auto")
    assert (later.generation, later.name, str(later.rule), type(later.bounds[2])) == (10**12, gun.name, "B3/S23", int)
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
