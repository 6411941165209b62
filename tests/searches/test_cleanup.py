"""Gliders that remove debris."""

import pytest

import lifelab
from lifelab.core import Cancelled, Progress
from lifelab.searches.syntheses.workbench.cleanup.task import Cleanup
from tests.support import records, run

BOAT = lifelab.load("boat").shift(0, 0)
DEBRIS = lifelab.load("beehive").shift(12, -3) | lifelab.load("blinker").shift(-9, 8)


def clean(pattern, keep=None):
    return lifelab.solve("cleanup", pattern, keep=keep, workers=1, seconds=600)


def left_by(answer):
    return answer.pattern.advance(answer.generations, "scipy" if answer.generations < 300 else "tiles")


def test_the_gliders_come_from_afar_and_leave_what_is_kept_in_its_place():
    far = 10**30
    start = (BOAT | DEBRIS).shift(far, -far)
    answer = clean(start, BOAT.shift(far, -far))
    assert answer.status == "found"
    assert 1 <= answer.cost <= 2
    assert (answer.pattern & start) == start
    assert lifelab.classify(answer.pattern - start).census == {"xq4_153": answer.cost}
    assert answer.pattern.rewind(1000).advance(1000) == answer.pattern
    assert left_by(answer) == BOAT.shift(far, -far)


def test_a_pattern_is_cleaned_once_it_has_settled_and_its_ships_are_stopped():
    answer = clean(lifelab.load("herschel") | lifelab.load("lwss").shift(0, -90))
    assert answer.cost <= 6
    assert not left_by(answer).population


def test_a_ship_can_be_kept():
    ship = lifelab.load("lwss").shift(0, 30)
    answer = clean(ship | BOAT, ship)
    assert answer.cost == 1
    assert left_by(answer) == ship.advance(answer.generations)


def test_half_of_a_bi_block_can_be_kept():
    block = lifelab.parse("2o$2o!")
    assert left_by(clean(block | block.shift(3, 0), block)) == block


def test_what_is_kept_is_looked_for_if_it_is_not_in_its_place():
    boats = BOAT.rotate(90).shift(40, 40), BOAT.rotate(180).shift(60, 40)
    answer = clean(boats[0] | DEBRIS, "boat")
    assert left_by(answer) == boats[0]
    assert f"found at ({boats[0].bounds.x}, {boats[0].bounds.y})" in answer.summary
    answer = clean(boats[0] | boats[1], "boat")
    assert left_by(answer) in boats
    assert "of 2 copies" in answer.summary


def test_an_oscillator_is_found_in_any_phase():
    oscillator = lifelab.load("pentadecathlon").advance(7).rotate(90).shift(30, 30)
    answer = clean(oscillator | BOAT, "pentadecathlon")
    assert left_by(answer) == oscillator.advance(answer.generations)


def test_what_is_clean_already_costs_nothing():
    answer = clean(BOAT, BOAT)
    assert answer.cost == 0
    assert answer.pattern == BOAT


def test_the_command_gives_status_cost_and_rle():
    [record] = records(run("solve", "cleanup", "-", "--keep", "boat", "--json", stdin=(BOAT | DEBRIS).to_rle()))
    assert record["status"] == "found"
    assert lifelab.parse(record["rle"]).population == (BOAT | DEBRIS).population + 5 * record["cost"]
    assert lifelab.parse(record["rle"]).advance(record["generations"]) == BOAT


def test_it_can_be_cancelled_while_it_works():
    progress = Progress()
    answers = Cleanup(lifelab.load("r-pentomino"), workers=1).run(progress)
    assert next(answers).status == "unknown"
    progress.cancel()
    with pytest.raises(Cancelled):
        next(answers)


@pytest.mark.parametrize(
    ("pattern", "keep", "cause"),
    [
        (DEBRIS, "boat", "not among what the pattern leaves"),
        (DEBRIS, "r-pentomino", "whole still lifes"),
        (lifelab.Pattern(), None, "needs some live cells"),
        (DEBRIS.with_rule("B36/S23"), None, "in Life"),
        (DEBRIS.with_rule("B3/S23:T90,90"), None, "endless plane"),
        (BOAT | BOAT.shift(10**6, 0), None, "limit of 5,000 cells, and of 100,000 across"),
        ("gosper glider gun", None, "does not settle"),
    ],
)
def test_refusals(pattern, keep, cause):
    with pytest.raises(lifelab.PatternError, match=cause):
        clean(pattern, keep)
