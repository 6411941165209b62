import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.core import LIFE, Rect

GLIDER = lifelab.load("glider")


def sheet(names, spacing=150):
    board = lifelab.Pattern()
    for place, name in enumerate(names):
        board |= lifelab.load(name).shift(spacing * (place % 3), spacing * (place // 3))
    return board


def test_a_stamp_collection_has_the_least_common_multiple_of_its_periods():
    names = ["p47 pre-pulsar shuttle", "204P41", "84P199", "Karel's p177", "Achim's p11", "p29 pentadecathlon hassler"]
    result = lifelab.classify(sheet(names))
    assert result.kind == "oscillator"
    assert result.period == 47 * 41 * 199 * 177 * 11 * 29
    lettered = lifelab.classify(sheet(names) | lifelab.Pattern([(-50, -50)]))
    assert lettered.kind == "settles"
    assert lettered.lifespan == 1
    assert lettered.census == result.census


def test_large_ships_that_fly_apart_never_meet():
    ships = (
        lifelab.load("7-engine Cordership")
        | lifelab.load("Ecologist").shift(900, 0)
        | lifelab.load("weekender").shift(-900, 900)
    )
    result = lifelab.classify(ships)
    assert result.kind == "settles"
    assert result.lifespan == 0
    assert sum(result.census.values()) == 3


def test_a_slow_meeting_on_a_torus_and_ships_on_a_tube_are_decided():
    torus = lifelab.parse("x = 60, y = 3, rule = B3/S23:T300,301\nbo48b2o$2bo47b2o$3o!")
    result = lifelab.classify(torus)
    assert torus.advance(result.lifespan) == torus.advance(result.lifespan + 1) != torus.advance(result.lifespan - 1)
    tube = (GLIDER.shift(30, 0) | lifelab.load("block") | GLIDER.rotate(180).shift(-30, 0)).with_rule("B3/S23:T0,20")
    result = lifelab.classify(tube)
    assert result.kind == "settles"
    assert result.lifespan == 0
    assert result.census == {"xq4_153": 2, "xs4_33": 1}


def test_a_gun_has_a_box_and_its_synthesis_is_named():
    gun = lifelab.load("gosper glider gun")
    assert lifelab.classify(gun.shift(5, 7)).box == Rect(5, 7, 36, 9)
    # One of its blocks is still to be made.
    block = gun.inside(Rect(0, 0, 2, 9))
    late = (gun - block) | lifelab.Pattern(block.cells[:3].tolist())
    assert lifelab.classify(late.rotate(90)).summary.startswith("Becomes a Gosper glider gun, period 30")


def test_spacefillers_and_wickstretchers_are_named_with_their_speeds():
    filler = lifelab.classify("max")
    assert filler.kind == "growing"
    assert filler.family == "spacefiller"
    assert "move at c/2," in filler.summary
    # Under this rule a domino becomes a bar that lengthens at both ends, and does nothing else.
    bar = lifelab.classify(lifelab.parse("o$o!").with_rule("B2a/S012345678"))
    assert bar.family == "wickstretcher"
    assert bar.summary == "Wickstretcher: both ends move at c orthogonal"


def test_published_rule_ranges():
    assert lifelab.classify("block").rule_range == ("B/S3a", "B1e2-a345678/S012345678")
    assert lifelab.classify("glider").rule_range == ("B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678")
    assert lifelab.classify("acorn").rule_range is None


@settings(max_examples=10)
@given(st.sampled_from(["glider", "toad", "lwss", "pulsar", "eater 1"]))
def test_a_pattern_does_the_same_at_both_ends_of_its_range(name):
    pattern = lifelab.load(name)
    own = lifelab.classify(pattern)
    for rule in own.rule_range:
        other = lifelab.classify(pattern.with_rule(rule))
        assert other.name == own.name
        assert other.apgcode == own.apgcode
        assert other.rule_range == own.rule_range


def test_a_name_holds_only_where_the_object_works_as_in_life():
    assert lifelab.classify(lifelab.load("block").with_rule("HighLife")).name == "Block"
    assert name_of("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", lifelab.Pattern(rule="B3/S2").rule) is None


@pytest.mark.parametrize("name", ["Achim's p11", "Unicycle", "p35 beehive hassler", "Ecologist", "4-engine Cordership"])
def test_the_object_list_agrees_with_the_verdict(name):
    board = lifelab.load(name) | lifelab.load("boat").shift(-70, -70)
    assert sorted(name_of(each.apgcode, LIFE) for each in find_objects(board)) == sorted([name, "Boat"])
