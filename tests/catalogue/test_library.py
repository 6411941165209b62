import pytest

import lifelab
from lifelab.analysis.names import known_patterns
from lifelab.catalogue import library


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("R_PENTOMINO", "R-pentomino"), ("r pentomino", "R-pentomino"), ("lwss", "Lightweight spaceship"),
        ("spaceship", "Lightweight spaceship"), ("MWSS", "Middleweight spaceship"), ("hwss", "Heavyweight spaceship"),
        ("eater 1", "Eater 1"), ("block_switch_engine", "10-cell infinite growth"), ("max", "Max"),
        ("koks galaxy", "Kok's galaxy"),
    ],
)  # fmt: skip
def test_names_in_any_spelling(asked, name):
    assert lifelab.load(asked).name == library.search(asked)[0].name == name


def test_no_name_or_apgcode_is_stored_twice():
    names = [library.name_key(name) for known in known_patterns() for name in (known.name, *known.aliases)]
    codes = [known.apgcode for known in known_patterns() if known.apgcode]
    assert (len(set(names)), len(set(codes))) == (len(names), len(codes))


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(lifelab.PatternError, match="did you mean 'Pulsar'"):
        lifelab.load("pulsr")


def test_a_gun_is_recognised_in_any_orientation():
    assert library.recognise(lifelab.load("gun").rotate(90).flip().shift(5, 5)).name == "Gosper glider gun"
    assert library.recognise(lifelab.load("gun").with_rule("HighLife")) is None
