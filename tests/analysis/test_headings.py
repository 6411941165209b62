"""What replaces a moving pattern goes the way that it went."""

from itertools import permutations

import numpy as np
import pytest

import lifelab
from lifelab.analysis.alignment import best_alignment
from lifelab.core import HALF_TURN, Progress, QuadTree

DIAGONAL = ("glider", "crab", "canada goose")
ORTHOGONAL = ("lwss", "hwss", "copperhead", "loafer")


def heading(pattern):
    return np.sign(lifelab.classify(pattern).displacement).tolist()


@pytest.mark.parametrize(("old", "new"), [*permutations(DIAGONAL, 2), *permutations(ORTHOGONAL, 2)])
def test_a_ship_keeps_its_heading(old, new):
    for turn in range(2):
        board = lifelab.load(old).advance(turn).rotate(90 * turn)
        replaced = board.replace(old, lifelab.load(new).rotate(180 * turn))
        assert lifelab.classify(replaced).apgcode == lifelab.classify(new).apgcode
        assert heading(replaced) == heading(board)


def test_a_ship_that_cannot_keep_the_heading_takes_a_nearest_one():
    for degrees in range(0, 360, 90):
        glider = lifelab.load("glider").rotate(degrees)
        assert np.dot(heading(glider.replace(glider, "lwss")), heading(glider)) == 1


def test_a_marked_ship_keeps_its_heading():
    glider = lifelab.load("glider")
    assert heading(glider.replace(glider.mark(glider), "crab")) == heading(glider)


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_ship_of_many_states_keeps_its_heading(degrees):
    ship = lifelab.parse("x = 2, y = 2, rule = /2/3\n2A$2B!")
    longer = lifelab.parse("x = 3, y = 3, rule = /2/3\nBA$.BA$.BA!")
    assert heading(ship.replace(ship, longer.rotate(degrees))) == heading(ship)


def test_a_puffer_keeps_the_heading_of_a_ship():
    ship = lifelab.load("lwss")
    for degrees in 0, 90:
        assert heading(ship.replace(ship, lifelab.load("puffer 1").rotate(degrees))) == heading(ship)


def test_a_gun_fires_the_way_that_a_glider_went():
    for degrees in 0, 90:
        glider = lifelab.load("glider").rotate(degrees)
        stream = glider.replace(glider, "gosper glider gun").advance(900)
        assert np.sign(stream.bounds.centre).tolist() == heading(glider)


def test_patterns_too_large_to_correlate_are_still_turned():
    wide = QuadTree.from_cells([(0, 0), (1, 0), (5000, 0)])
    assert best_alignment(wide, wide, [HALF_TURN], Progress()).orientation == HALF_TURN
