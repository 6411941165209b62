import json

import pytest

import lifelab
from lifelab.circuits.adjusting.filling import filled, find_loop
from lifelab.circuits.adjusting.sliders import NoDirection, NoSlider, find_slider
from lifelab.core import Cancelled, PatternError, Progress, Rect
from tests.circuits.building import (
    BLOCK,
    GLIDER,
    area_round,
    boxes_of,
    built_slid,
    herschel_loop,
    loop_of,
    scaffold_of,
    snark_loop,
    trombone,
)
from tests.support import run, soup

# It has a lap of 488.
LOOP = snark_loop(100)


def test_a_loop_is_offered_the_fillings_that_work():
    filling = lifelab.fill(LOOP)
    assert filling.fillings == [{"signals": count, "period": 488 // count} for count in (1, 2, 4, 8)]
    assert lifelab.classify(filling.pattern).period == 61


def test_a_filling_that_cannot_work_is_refused_with_its_cause():
    found = find_loop(LOOP, Progress())
    with pytest.raises(PatternError, match="3 signals cannot be evenly spaced in a lap of 488"):
        filled(found, 3, Progress())
    with pytest.raises(PatternError, match="8 generations apart, and the loop breaks"):
        filled(found, 61, Progress())
    with pytest.raises(PatternError, match="no signal was found that goes round a loop"):
        lifelab.fill("snark")


def test_a_herschel_gun_is_filled():
    result = lifelab.fill(herschel_loop(("L112",)))
    verdict = lifelab.classify(result.pattern)
    assert result.lap == 4 * 112
    assert verdict.kind == "gun"
    assert verdict.period == result.period == 112


def test_periodic_parts_stay_in_step_with_the_signal():
    fits, glider = loop_of("p5 bouncer", 128)
    result = lifelab.slide(scaffold_of(fits) | glider, boxes_of(fits[1:3]), by=-5)
    assert result.pattern.advance(500) == result.pattern
    assert [each["period"] for each in result.fillings] == [500, 250, 125, 100, 50, 25]


@pytest.mark.parametrize("generation", [330, 1000])
def test_signals_are_where_they_would_be_had_the_track_been_built_so(generation):
    fits = trombone()
    salvo = GLIDER | GLIDER.rewind(60) | GLIDER.rewind(500)
    result = lifelab.slide((salvo | scaffold_of(fits)).advance(generation), boxes_of(fits[1:3]), delay=56)
    assert result.pattern == built_slid(salvo, fits, result.move).advance(generation)
    assert result.pattern.generation == generation


def test_a_slide_into_an_obstacle_is_refused():
    fits = trombone()
    x, y = fits[1].scaffold.reach.centre
    dx, dy = fits[1].port.input.move
    board = GLIDER | scaffold_of(fits) | BLOCK.shift(x + 30 * dx, y + 30 * dy)
    with pytest.raises(PatternError, match="runs into something"):
        lifelab.slide(board, boxes_of(fits[1:3]), by=30)


def test_what_cannot_slide_says_why():
    fits = trombone()
    board = GLIDER | scaffold_of(fits)
    with pytest.raises(NoDirection):
        find_slider(board, area_round(fits[1:2]), Progress())
    with pytest.raises(NoSlider, match="whole circuit"):
        find_slider(board | BLOCK.shift(-200, 0), board.bounds, Progress())


def test_a_soups_ash_is_told_from_parts_without_being_traced():
    with pytest.raises(NoSlider, match="holds no parts"):
        find_slider(soup(100, seed=2).advance(600), Rect(30, 30, 40, 40), Progress())


def test_the_search_for_a_slide_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        find_slider(LOOP, LOOP.bounds._replace(width=50), progress)


def test_the_commands_slide_and_fill_a_loop(tmp_path):
    LOOP.save(tmp_path / "loop.rle")
    slid = json.loads(run("slide", tmp_path / "loop.rle", "--period", 53, "-o", tmp_path / "53.rle", "--json").stdout)
    assert slid["signals"] == 8
    assert lifelab.load(tmp_path / "53.rle").advance(53) == lifelab.parse(slid["rle"])
    refilled = json.loads(run("fill", tmp_path / "53.rle", "--period", 212, "--json").stdout)
    assert refilled["signals"] == 2
