import pytest

import lifelab
from lifelab.circuits.measuring import ShipNumbers, numbers_of
from lifelab.circuits.target import target_in
from lifelab.circuits.words import countdown_words
from lifelab.core import FLIP_X, Progress
from tests.support import run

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


def test_the_ships_of_a_board_are_listed_in_reading_order():
    board = GLIDER.shift(10, 3) | lifelab.load("lwss").shift(0, -20) | lifelab.load("block").shift(-20, 0)
    ships = lifelab.lanes(board.shift(10**20, 0))
    assert [ship.name for ship in ships] == [lifelab.load("lwss").name, "Glider"]
    assert ships[1].bounds == (10**20 + 10, 3, 3, 3)
    assert ships[1].lane == 10**20 + 7
    assert lifelab.lanes(lifelab.Pattern()) == []


def test_the_command_counts_down_to_a_target(tmp_path):
    GLIDER.advance(400).save(tmp_path / "target.rle")
    lifelab.Pattern(GLIDER.rewind(1).cells).shift(3, 0).save(tmp_path / "start.rle")
    output = run("lanes", tmp_path / "start.rle", "--target", tmp_path / "target.rle").stdout
    assert "3 lanes left, 5 generations early, wrong colour" in output


def test_a_herschel_misses_its_target_by_cells_and_generations():
    herschel = lifelab.parse("o$obo$3o$2bo!")
    target = target_in(herschel.advance(2), Progress()).at_generation(100)
    signal = target_in(herschel.shift(-4, 1), Progress()).signal
    assert countdown_words([signal], 90, target) == "Off target: 4 cells left, 1 cell down, 8 generations early"
    assert countdown_words([signal.moved(4, -1)], 98, target) == "On target"


def test_a_mirrored_ship_is_not_on_target():
    loafer = lifelab.load("loafer")
    [ship] = lifelab.lanes(loafer.flip("y"), target=loafer)
    assert ship.miss["is_turned"]


def test_lanes_are_drawn_in_a_figure(tmp_path):
    lifelab.load("snark").save(tmp_path / "plain.svg")
    lifelab.load("snark").save(tmp_path / "lanes.svg", lanes=True)
    assert (tmp_path / "plain.svg").read_text().count("<polyline") == 0
    assert (tmp_path / "lanes.svg").read_text().count("<polyline") >= 2
