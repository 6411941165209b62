"""A catalyst of any shape."""

import numpy as np
import pytest

import lifelab
from lifelab.core import Cancelled, Progress, Rect
from lifelab.core.cells.board import MARKED_DEAD
from lifelab.searches.shaping.task import AnyCatalyst
from tests.searches.brute_force import World, are_equal, with_boundary
from tests.searches.parts import GLIDER, gliders_on_four_lanes, part_and_signal, with_region
from tests.support import cells_of, records, run


def catalyst(board, **options):
    return lifelab.solve("catalyst", board, **options)


def test_a_region_eats_a_glider():
    answer = catalyst(with_region(GLIDER, 0, 0, 7, 7), want="nothing")
    assert answer.solutions[0].title == "Eater 1, 7 cells"
    for board in answer.patterns:
        assert board.advance(60) == board - GLIDER


def test_one_catalyst_eats_gliders_on_four_lanes():
    gliders = gliders_on_four_lanes()
    answer = catalyst(with_region(gliders, 0, 0, 7, 7), want="nothing")
    eater = answer.pattern - gliders
    assert eater.population == 19
    assert answer.pattern.advance(200) == eater


def courses_of_eaters(world, still_lifes):
    """For each that eats the glider, how the board differs from it in each generation."""
    boards = [still_lifes | world.cells(GLIDER.alive)]
    for _ in range(50):
        boards.append(world.stepped(boards[-1]))
    courses = (np.array(boards) != still_lifes).swapaxes(0, 1)
    return {course.tobytes() for course in courses if not course[-1].any()}


@pytest.mark.parametrize(("rule", "boundary"), [("B3/S23", []), ("B2n3/S23-q", []), ("B3/S23", [(5, -1)])])
def test_it_finds_every_reaction_that_brute_force_does(rule, boundary):
    region = Rect(0, 0, 4, 4)
    board = with_boundary(with_region(GLIDER.with_rule(rule), *region), boundary)
    small = World(board, region.grown(2))
    candidates = small.every_board(small.box(region))
    still_lifes = candidates[are_equal(small.stepped(candidates), candidates)]
    world = World(board, region.grown(12))
    expected = courses_of_eaters(world, np.pad(still_lifes, ((0, 0), (10, 10), (10, 10))))
    found = catalyst(board, want="nothing", count=1000).patterns
    assert expected
    assert courses_of_eaters(world, np.array([world.cells(each.alive - GLIDER.alive) for each in found])) == expected


def test_a_region_that_is_too_small_is_proved_to_hold_none():
    assert catalyst(with_region(GLIDER, 0, 0, 2, 3), want="nothing").status == "none"


def test_a_marked_output_is_the_goal():
    conduit, herschel = part_and_signal("Fx77")
    eater = conduit.crop(0, 0, 4, 4)
    output = (conduit | herschel).advance(77) - conduit
    [output] = (each for each in output.objects() if each.population == 7)
    board = with_region((conduit - eater) | herschel, 0, 0, 4, 4).mark(output, MARKED_DEAD)
    assert catalyst(board, due=77).pattern == conduit | herschel
    assert catalyst(board, due=76).status == "none"


def test_a_ship_that_is_marked_far_away_is_wanted_on_its_lane():
    snark, glider = part_and_signal("Snark")
    eater = snark.crop(12, 19, 4, 4)
    output = (snark | glider).advance(1000) ^ snark
    board = with_region((snark - eater) | glider, 12, 19, 5, 5).mark(output, MARKED_DEAD)
    assert catalyst(board, due=1000, want="glider").pattern.advance(1000) & output == output


@pytest.mark.parametrize("rule", ["B3/S23:T16,16", "B36/S23:K14*,14"])
def test_it_heeds_the_grid(rule):
    glider = GLIDER.with_rule(rule)
    board = catalyst(with_region(glider, 0, 0, 5, 5), want="nothing").pattern
    assert board.advance(100) == board - glider


@pytest.mark.parametrize(
    ("board", "options", "words"),
    [
        (GLIDER, {}, "no region is painted"),
        (with_region(GLIDER, 0, 0, 31, 31), {}, "past the limit of 900"),
        (with_region(GLIDER, 20, -20, 5, 5), {}, "is not at the painted region by generation 200"),
        (with_region(lifelab.load("block"), 5, 5, 5, 5), {}, "nothing happens"),
        (with_region(GLIDER, 0, 0, 5, 5), {"due": 9}, "no output is marked"),
        (with_region(GLIDER, 0, 0, 5, 5).with_rule("B03/S23"), {}, "without B0"),
    ],
)
def test_a_board_that_sets_no_task_is_refused(board, options, words):
    with pytest.raises(lifelab.PatternError, match=words):
        catalyst(board, **options)


def test_it_can_be_cancelled():
    progress = Progress()
    answers = AnyCatalyst(with_region(GLIDER, 0, 0, 12, 12), want="glider").run(progress)
    next(answers)
    progress.cancel()
    with pytest.raises(Cancelled):
        next(answers)


def test_the_command(tmp_path):
    with_region(GLIDER, 0, 0, 4, 4).save(path := tmp_path / "region.rle")
    [record] = records(run("solve", "catalyst", str(path), "--want", "nothing", "--json"))
    assert record["status"] == "found"
    assert cells_of(GLIDER) < cells_of(lifelab.parse(record["rle"]))
