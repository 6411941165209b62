import json

import pytest

import lifelab
from lifelab.analysis.budget import Budget
from lifelab.analysis.machines.components import library_components
from lifelab.analysis.machines.survey import survey_objects
from lifelab.circuits.tracks.library import StoredPart, library_parts
from lifelab.circuits.tracks.measured import measure
from lifelab.core import LIFE, PatternError
from lifelab.searches.building.gun_table import gun_loops
from tests.packs import install, pin_our_files
from tests.support import naive_run


def built(kind, period, **options):
    answer = lifelab.build(kind, period, **options)
    assert answer.status == "found"
    return answer


@pytest.mark.parametrize(("period", "cells"), [(1, 4), (2, 3), (19, 92), (43, 70), (120, 24)])
def test_the_librarys_oscillator_comes_in_its_smallest_phase(period, cells):
    answer = built("oscillator", period)
    assert answer.population == cells
    assert lifelab.classify(answer.pattern).period == period


@pytest.mark.parametrize(("period", "record"), [(109, 156), (236, 116), (997, 116)])
def test_a_loop_is_built_where_the_library_has_no_oscillator(period, record):
    answer = built("oscillator", period)
    result = lifelab.classify(answer.pattern)
    assert result.kind == "oscillator"
    assert result.period == period
    assert answer.population <= 1.25 * record


def test_the_longest_periods_are_built():
    oscillator = built("oscillator", 999_983).pattern
    assert oscillator.advance(999_983).alive == oscillator.alive
    assert oscillator.advance(1).alive != oscillator.alive
    gun = built("gun", 999_983).pattern
    assert not gun.alive - gun.advance(3 * 999_983).alive
    assert gun.advance(3 * 999_983).population == gun.population + 15


@pytest.mark.parametrize("period", [30, 78, 240, 997, 1009, 2018])
def test_a_gun_has_its_period_and_one_output(period):
    result = lifelab.classify(built("gun", period).pattern)
    assert result.kind == "gun"
    assert result.period == period
    assert result.emits == {"xq4_153": 1}


def test_a_built_gun_works_by_the_plain_rule():
    gun = built("gun", 79).pattern
    cells = set(map(tuple, gun.cells.tolist()))
    later = naive_run(cells, LIFE, 79)
    assert later > cells
    assert len(later - cells) == 5


def test_a_known_gun_is_multiplied():
    assert built("gun", 240).parts[0] == "Simkin glider gun"


def test_every_loop_of_the_table_closes_and_every_period_has_a_source():
    loops = gun_loops()
    for period in range(78, 1001):
        assert any(period // factor in loops for factor in (1, 2, 3, 4) if period % factor == 0)
    for loop in list(loops.values())[::7]:
        track = loop.track
        last = track.flights[-1]
        dx, dy = last.glider.move
        arrived = last.glider.moved(dx * last.length, dy * last.length, 4 * last.length)
        assert arrived == track.pieces[0].input.moved(0, 0, loop.period * loop.signals)


@pytest.mark.parametrize("name", ["Snark", "F117", "CC semi-Snark", "p4 bumper"])
def test_the_stored_parts_are_what_a_run_measures(name):
    [component] = (each for each in library_components(LIFE) if each.name == name)
    part = measure(name, component.scaffold, component.input, LIFE, Budget())
    assert StoredPart.of(part) == StoredPart.of(library_parts()[name])


def test_a_conduit_in_a_track_is_labelled_without_its_spare_eater():
    bare = library_parts()["L155"].bare.scaffold.at(0)
    board = lifelab.load("snark").shift(200, 0) | lifelab.Pattern.from_cells(map(tuple, bare.tolist()))
    assert len(bare) == library_parts()["L155"].population - 7
    assert "L155" in [each.name for each in survey_objects(board, Budget(), 128).objects]


def test_there_is_no_gun_below_period_14():
    answer = lifelab.build("gun", 13)
    assert answer.status == "none"
    assert "fewer than 14 generations apart" in answer.summary
    assert json.dumps(answer.as_dict())


def test_a_quick_gun_needs_the_pack():
    answer = lifelab.build("gun", 14)
    assert answer.status == "unknown"
    assert "guns pack" in answer.summary


def test_the_guns_pack_is_a_source(tmp_path, monkeypatch):
    pin_our_files(monkeypatch)
    install(tmp_path, "guns")
    subtitles = [each.subtitle for each in built("gun", 30).solutions]
    assert any("from the guns pack" in each for each in subtitles)


def test_the_catalogue_supplies_other_rules():
    rule = "B36/S23"
    assert lifelab.build("oscillator", 15, rule=rule).status == "unknown"
    assert lifelab.build("oscillator", 2, rule=rule).status == "unknown"
    lifelab.Catalogue().add(lifelab.load("blinker").with_rule(rule), name="Mine")
    assert built("oscillator", 2, rule=rule).parts == ["Mine"]


@pytest.mark.parametrize("period", [0, 1_000_001])
def test_a_period_out_of_range_is_refused(period):
    with pytest.raises(PatternError, match=r"period"):
        lifelab.build("gun", period)
