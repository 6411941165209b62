import pytest

import lifelab
from lifelab.circuits.measuring import ShipNumbers, numbers_of
from lifelab.circuits.target import target_in
from lifelab.core import FLIP_X, Progress

# It heads south-east, and its leading cell is (2, 2).
GLIDER = lifelab.Pattern([(2, 0), (2, 1), (2, 2), (1, 2), (0, 1)])


def numbers(pattern):
    return numbers_of(target_in(pattern, Progress()).signal, pattern.generation)


def test_the_numbers_of_a_glider_are_those_of_its_leading_cell():
    assert numbers(GLIDER.shift(10, 3)) == ShipNumbers("south-east", lane=7, colour=1, timing=2 * (12 + 5))


@pytest.mark.parametrize(("degrees", "heading"), [(90, "south-west"), (180, "north-west"), (270, "north-east")])
def test_other_headings_are_turned_to_south_east_first(degrees, heading):
    glider = GLIDER.shift(10, 4)
    assert numbers(glider.rotate(degrees)) == numbers(glider)._replace(heading=heading)


@pytest.mark.parametrize("name", ["glider", "lwss", "loafer"])
def test_the_numbers_do_not_change_in_flight(name):
    ship = lifelab.load(name).flip().shift(-7, 20)
    assert {numbers(ship.advance(generations)) for generations in range(9)} == {numbers(ship)}


def test_a_glider_that_is_described_as_a_mirror_image_has_the_same_numbers():
    mirrored = target_in(GLIDER, Progress()).signal.placed(FLIP_X, 0, 0)
    assert numbers_of(mirrored) == numbers(GLIDER.flip())


def test_another_ship_has_a_lane_and_a_timing_but_no_colour():
    ship = lifelab.load("lwss")
    later = lifelab.Pattern(ship.advance(3).cells).shift(0, 5)
    assert numbers(ship).colour is None
    assert abs(numbers(later).lane - numbers(ship).lane) == 5
    assert numbers(later).timing - numbers(ship).timing == 3
