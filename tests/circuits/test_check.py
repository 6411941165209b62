"""Where does it break?"""

import random

import pytest

import lifelab
from lifelab.circuits.faults.checker import check_circuit
from lifelab.core import Cancelled, PatternError, Progress, Rect
from tests.circuits.breaking import (
    blocks_of,
    component_named,
    distance_to,
    edits_of,
    objects_of,
    pattern_of,
    still_works,
    track,
)
from tests.circuits.building import herschel_loop, snark_loop
from tests.support import records, run


def check(pattern, **options):
    return check_circuit(pattern, Progress(), **options)


def stored(name):
    return pattern_of(component_named(name).with_signal)


@pytest.mark.parametrize(
    ("name", "outputs"),
    [
        ("Snark", {"glider": 1}),
        ("p7 bouncer", {"glider": 1}),
        ("R64", {"Herschel": 1, "glider": 1}),
        ("F166", {"Herschel": 1}),
        ("PR9B", {"B-heptomino": 1}),
    ],
)
def test_a_component_works(name, outputs):
    report = check(lifelab.load(name))
    assert report.works
    assert report.outputs == outputs
    assert report.period is None


@pytest.mark.parametrize(("name", "period"), [("Gosper glider gun", 30), ("Simkin glider gun", 120)])
def test_a_gun_works(name, period):
    report = check(lifelab.load(name).advance(77))
    assert report.works
    assert report.period == period


@pytest.mark.parametrize("flight", [100, 1000])
def test_a_loop_works_and_has_its_period(flight):
    loop = snark_loop(flight)
    report = check(loop)
    assert report.works
    assert loop.advance(report.period).alive == loop.alive
    assert 4 * flight < report.period < 8 * flight


def test_a_stream_into_an_eater_works():
    gun = lifelab.load("Gosper glider gun")
    eater = lifelab.parse("2o$obo$2bo$2b2o!")
    fed = (gun | eater.shift(x, 30) for x in range(40, 48))
    board = next(each for each in fed if each.advance(300).alive == each.advance(330).alive)
    report = check(board)
    assert report.period == 30
    assert report.outputs == {}


@pytest.mark.parametrize("name", ["Snark", "F116", "H-to-MWSS"])
def test_an_edited_component_is_said_to_work_just_if_it_does(name):
    component = component_named(name)
    for cells in edits_of(stored(name), objects_of(component), random.Random(name)).values():
        report = check(stored(name) ^ pattern_of(cells))
        assert report.works is still_works(component, cells)
        assert report.works or report.part == name
        assert report.works or distance_to(report.bounds, cells) <= 8


def test_a_missing_block_is_pointed_at_in_the_boards_own_coordinates():
    snark = lifelab.load("snark").advance(1).shift(10**12, -7)
    block = min(blocks_of(snark.shift(-(10**12), 7)), key=lambda cells: -cells[0][1])
    report = check(snark - pattern_of(block).shift(10**12, -7))
    assert report.cause == "missing"
    assert report.part == "Snark"
    assert report.bounds == Rect(int(block[0][0]) + 10**12, int(block[0][1]) - 7, 2, 2)
    assert 1 <= report.just_before < report.generation


def test_a_break_late_in_a_long_route_is_found():
    route = track(["Snark"] * 3, flight=1000)
    rests = ((cells, route.parts[2] - pattern_of(cells)) for cells in blocks_of(route.parts[2]))
    block = next(cells for cells, rest in rests if rest.advance(1).alive == rest.alive)
    report = check(route.board - pattern_of(block))
    assert distance_to(report.bounds, block) == 0
    assert report.generation > 3000


def test_a_part_that_is_clicked_before_the_signal_comes_decays_at_once():
    route = track(["Snark"] * 2, flight=400)
    eater = next(cells for cells in objects_of(component_named("Snark")) if len(cells) == 7)
    report = check(route.board - pattern_of(eater[:1]))
    assert report.cause == "decays"
    assert report.generation == 0
    assert report.part == "Snark"


def test_a_clicked_glider_breaks_a_loop():
    route = track(["Snark"], flight=400)
    cell = route.signal.cells[0]
    report = check(route.board - pattern_of([cell]))
    assert report.works is False
    assert distance_to(report.bounds, [cell]) <= 3


def test_a_herschel_track_works_and_a_moved_conduit_breaks_it():
    route = track(["R64", "Fx77", "F117"])
    assert check(route.board).works
    report = check(route.moved(2, 1, 0))
    assert report.works is False
    assert distance_to(report.bounds, route.parts[2].cells) <= 16


def test_a_herschel_loop_is_not_cut_open():
    assert check(herschel_loop()).period == 256


def test_two_gliders_come_too_soon():
    route = track(["Snark"], flight=200)
    assert check(route.board | route.signal.rewind(43)).works
    report = check(route.board | route.signal.rewind(30))
    assert report.cause == "too soon"
    assert report.summary.endswith("two signals come to the Snark 30 generations apart, and it needs 43")


def test_gliders_collide_at_a_crossing():
    route = track(["Snark"] * 3, flight=100, approach=400)
    [[first, last]] = lifelab.classify(route.board).reaction["blocked_gaps"]
    report = check(route.board | route.signal.rewind((first + last) // 2))
    assert report.cause == "collision"
    assert check(route.board | route.signal.rewind(last + 1)).works


def test_a_glider_misses_its_part():
    report = check(track(["Snark"] * 2, flight=400).moved(1, 40, 0))
    assert report.cause == "off lane"
    assert report.summary.endswith("a glider misses the input of the Snark by 40 lanes")


def test_a_plain_object_goes_by_its_name():
    report = check(lifelab.load("Gosper glider gun") | lifelab.load("beehive").shift(73, 60))
    assert report.cause == "damaged"
    assert report.part == "Beehive"


@pytest.mark.parametrize("name", ["CC semi-Snark", "Silver's reflector", "G-to-LWSS (book)", "H-to-block"])
def test_counters_factories_and_composite_parts_work(name):
    assert check(stored(name)).works


def test_a_conduit_is_not_mistaken_for_its_first_stage():
    component = component_named("H-to-G0 no. 6")
    [block] = [cells for cells in objects_of(component) if cells[0].tolist() == [24, 40]]
    assert check(stored(component.name) - pattern_of(block)).part == component.name


def test_a_part_of_the_users_own_is_named():
    route = track(["R64", "R64"])
    lifelab.Catalogue().add(route.board, name="My bend")
    report = lifelab.check(
        route.board | lifelab.load("block").shift(*route.parts[1].cells.mean(axis=0).astype(int).tolist())
    )
    assert report.part == "My bend"


@pytest.mark.parametrize("name", ["block", "pulsar", "glider", "R-pentomino"])
def test_what_is_no_circuit_is_undecided(name):
    assert check(lifelab.load(name)).works is None


def test_too_little_work_leaves_it_undecided():
    report = check(snark_loop(5000), work=200_000)
    assert report.works is None
    assert "neither broke nor was proved" in report.summary


def test_it_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        check_circuit(snark_loop(40), progress)


def test_the_command_gives_the_report(tmp_path):
    broken = lifelab.load("snark") | lifelab.parse("3o$2bo$bo!").shift(-5, 28)
    broken.save(tmp_path / "broken.rle")
    whole, wreck = records(run("check", "snark", str(tmp_path / "broken.rle"), "--json"))
    assert whole["works"] is True
    assert wreck["works"] is False
    assert wreck["part"] == "Snark"
    assert len(wreck["bounds"]) == 4


def test_a_rule_of_many_states_is_refused():
    with pytest.raises(PatternError, match="two states"):
        lifelab.check(lifelab.load("glider").with_rule("WireWorld"))


@pytest.mark.parametrize("y", [23, 24, 25])
def test_the_period_is_the_least_though_the_scene_repeats_late(y):
    assert lifelab.check(lifelab.load("gosper glider gun") | lifelab.load("block").shift(70, y)).period == 30


@pytest.mark.parametrize("lead", [0, 1])
def test_each_of_two_open_tracks_gives_its_output(lead):
    conduit = lifelab.load("r64").advance(8)
    assert lifelab.check(conduit | conduit.advance(lead).shift(0, 200)).outputs["Herschel"] == 2
