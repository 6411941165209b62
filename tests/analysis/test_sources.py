"""Guns, puffers, rakes and wicks: what is proved, what is only seen, and the parts of such boards."""

import math

import numpy as np
import pytest

import lifelab
from lifelab.analysis.budget import Budget
from lifelab.analysis.classify import classifier
from lifelab.analysis.classify.growth import separation
from lifelab.analysis.classify.growth.model import GrowingLine, GrowthModel
from lifelab.core import QuadTree
from lifelab.engines import warmup
from lifelab.engines.stepping import AT_ONCE
from tests.analysis import stray_boards

gun, block, glider, lwss, pulsar = map(lifelab.load, ("gun", "block", "glider", "lwss", "pulsar"))
# A glider is on course to stop this stretcher of a boat.
STOPPED_WICK = (
    "307bobo$307bo2bo$307bo$308bobo$309b2o3$309b2o$308bobo$307bobo$306bobo$305bobo$306bo$302b2o$301b4obo$299bo4b2o$"
    "298bo6bobo$298b3o5b2o$306b2o2$309bo$308b2o$306bo$305bo$305b3o286$b2o$obo$2bo!"
)
# A gun of period 30 with two gliders in each period, evenly spaced on one lane.
GUN_WITH_STREAM_OF_15 = (
    "6b2o$6b2o3$103b2o$103b2o$35bo36bo$32b4o36b4o$31b4o16bo10b2o9b4o7bo$24b2o5bo2bo8b2o5bobo9b2o9bo2bo6bobo$7bo16b2"
    "o5b4o14bo3b2o3b2o7bo5b4o4b2o3bo9b2o6bo$6b3o23b4o3b2obobo4bo3b2o3b2o7bo4b4o5b2o3bo9b2o6bo$5b5o25bo2bo3b2o5bo3b2"
    "o17bo8b2o3bo16bobo$4b2o3b2o28bo10bobo30bobo16b2ob2o$5b5o29bo2bo8bo32bo16bo5bo$5bo3bo63bobo28bo$6bobo64b2o26b2o"
    "3b2o$7bo45bo20bo$32bo19b3o$31bo71b4o$5bo25b3o64b2o2b2o2bo$3b2ob2o44b3o43bo3b2obo$12bo54bo18bo9bobo$2bo5bo4bo38"
    "bobo10b2o18bobo8b2o5b2o$11b3o38bobo11b2o7b2o6b2o3bo14bo$2b2obob2o65bobo4b2obo3bo$24bo27b3o18b3o4b3obo3bo$24bob"
    "o45b3o4bo2b2obobo15b2obob2o$24b2o47b3o4b2o4bo10bo5bo5bo$52b3o11b2o6bobo19bo7bo3bo$20bo32bo4bobo4bobo7b2o19b3o6"
    "b3o$18bobo12b2o23b2o5bo$19b2o11b4o13b2o8bo4b2o23bo$32b2ob2o10b2ob2o35bo2bo$5b2o27b2o11b4o37b2o$5b2o16b2o23b2o2"
    "3b2o13b3o$24b2o31b2o13b4o13bo$23bo28bo3b2ob2o10b2ob2o9b2ob2obo$12b2o36b2o5b4o11b2o10b2o3b2o14b2o$11bo3bo35b2o5"
    "b2o26bo18b2o$2o8bo5bo7bo71b2o$2o8bo3bob2o4bobo22bo9bo36bo3bo$10bo5bo3b2o12b2o11bobo5bo3bo25bo7bo5bo8b2o$11bo3b"
    "o4b2o12b2o11b2o36bobo4b2obo3bo8b2o$12b2o6b2o32bo5bo13b2o12b2o3bo5bo$22bobo18bobo6b3ob3ob3o11b2o12b2o4bo3bo$24b"
    "o18b2o6bo3b2ob2o3bo24b2o6b2o$44bo7b4obob3obo21bobo$40bo21bo22bo$39bo11bob2obobobo$39b3o9b2obob3ob2o$55bo2bobo$"
    "56b2o2bo$60b2o!"
)


def names_of(result):
    return [part.name or part.kind for part in result.parts]


def test_a_gun_that_a_ship_wrecks_settles():
    ship = lifelab.parse("o2bo$4bo$o3bo$b4o!").shift(-150, 40)
    result = lifelab.classify(gun | ship)
    assert result.kind == "settles"
    assert result.final_population == 248
    assert result.proved is True


@pytest.mark.parametrize("name", ["gun", "space rake", "puffer 1", "noah's ark", "blinker puffer 1"])
def test_the_librarys_sources_are_proved(name):
    assert lifelab.classify(name).proved is True


@pytest.mark.parametrize(
    ("other", "name"),
    [
        (pulsar.shift(-40, 0), "Pulsar"),
        (block.shift(-(10**12), 0), "Block"),
        (block.shift(10**6 + 54, 10**6), "Block"),
        (lifelab.load("figure eight").shift(0, -30), "Figure eight"),
        (lwss.shift(10**9, -40), "Lightweight spaceship"),
    ],
)
def test_a_gun_and_what_it_never_meets_are_named_one_by_one(other, name):
    result = lifelab.classify(gun | other)
    assert result.proved is True
    assert result.period == 30
    assert names_of(result) == ["Gosper glider gun", name]
    assert result.summary.startswith(f"Gosper glider gun, {name}")
    assert result.name is None


def test_a_gun_is_named_in_any_phase_with_its_stream():
    result = lifelab.classify(gun.advance(1234).rotate(90))
    assert result.name == "Gosper glider gun"
    assert result.as_dict()["parts"] is None


def test_two_guns_have_their_own_periods_and_one_together():
    result = lifelab.classify(gun | lifelab.load("new gun 1").shift(-100, 80))
    assert [part["period"] for part in result.as_dict()["parts"]] == [46, 30]
    assert result.period == 690
    assert result.emits == {"xq4_153": 23 + 15}


def test_parts_whose_rhythms_take_ages_to_agree_are_still_proved():
    others = lifelab.load("p29 pentadecathlon hassler").shift(-100, 80) | lifelab.load("204P41").shift(0, -100)
    result = lifelab.classify(gun | others)
    assert result.proved is True
    assert sorted(part.period for part in result.parts) == [29, 30, 41]


@pytest.mark.parametrize("distance", [3000, 2**40])
def test_two_rakes_that_keep_pace_are_two_parts(distance):
    rake = lifelab.load("space rake")
    result = lifelab.classify(rake | rake.shift(0, distance))
    assert [(part.kind, part.period) for part in result.parts] == [("rake", 20)] * 2
    assert result.emits == {"xq4_153": 2}


def test_a_gun_beside_a_wickstretcher_is_named():
    stretcher = lifelab.parse("8b2o$7b2o$9bo$11b2o$10bo2$9bo2bo$b2o5b2o$2o5bo$2bo4bobo$4b2o2bo$4b2o$8bo$7bobo$8bo!")
    result = lifelab.classify(stretcher | gun.shift(60, -40) | pulsar.shift(0, 90))
    assert names_of(result) == ["wickstretcher", "Gosper glider gun", "Pulsar"]
    assert result.summary.endswith("beside it a Gosper glider gun and a pulsar")


def test_what_forms_beside_a_gun_is_a_part_too():
    result = lifelab.classify(gun | lifelab.parse("o2bo$b2o!").shift(-40, 0))
    assert result.summary == "Becomes a Gosper glider gun, period 30, in 36 × 9, beside a block"


def test_what_leans_on_an_edge_is_a_part_of_no_stated_kind():
    board = lifelab.Pattern([(0, -10), (1, -10), (2, -10), (3, -10), (0, -9), (3, -9), (0, 3), (1, 3), (2, 3)])
    assert names_of(lifelab.classify(board.with_rule("B3/S23:P20,20"))) == ["Blinker", "object"]


def test_a_meeting_beyond_the_limit_leaves_it_undecided():
    board = gun | block.shift(100_014, 100_000)
    result = lifelab.classify(board)
    assert result.summary == "Undecided after 200,000 generations: objects may meet later"
    assert result.proved is False


def test_a_stream_has_a_period_of_its_own():
    assert lifelab.classify(gun).stream_period == 30
    assert lifelab.classify("bi-gun").stream_period == 46
    assert lifelab.classify("space rake").stream_period is None
    doubled = lifelab.classify(lifelab.parse(GUN_WITH_STREAM_OF_15))
    assert doubled.period == 30
    assert doubled.stream_period == 15


def test_a_wick_is_proved_only_if_nothing_stops_it():
    board = lifelab.parse(STOPPED_WICK)
    stopped = lifelab.classify(board)
    assert stopped.kind == "settles"
    assert stopped.final_population == 309
    free = lifelab.classify(board.inside(board.bounds._replace(height=100)))
    assert free.family == "wickstretcher"
    assert free.proved is True


def test_what_is_only_observed_says_so_with_the_generation(monkeypatch):
    assert lifelab.classify("max").summary.endswith("as seen up to generation 1,024")
    assert lifelab.classify("max").proved is False
    monkeypatch.setattr(separation, "_MAX_STRIDE", 0)
    seen = lifelab.classify(gun.advance(30), 1000)
    assert seen.kind == "gun"
    assert seen.proved is False
    assert seen.summary.endswith(f", as seen up to generation {30 + seen.finding.seen_until:,}")


def test_a_spacefiller_with_something_in_its_way_is_only_growing():
    assert lifelab.classify(lifelab.load("max") | block.shift(400, 400)).family is None


@pytest.mark.parametrize("seed", range(30))
def test_things_are_near_at_just_the_steps_that_the_separation_says(seed):
    random = np.random.default_rng(seed)
    moves = [tuple(move) for move in random.permutation([(0, 0), (1, 1), (2, 0), (-1, 1), (0, -2)])[:3].tolist()]
    stray, unit = random.integers(-60, 60, (2, 1, 2))
    model = GrowthModel(0, 4, {moves[0]: stray}, (GrowingLine(unit, (moves[1], moves[2])),), {})
    found = separation.separation_of(model, Budget())
    for step in range(found.step, found.step + 60):
        distances = np.abs(model.lines[0].cells(step) - (stray + np.multiply(moves[0], step))).max(axis=1)
        assert found.is_endless or found.stride > 1 or distances.min() > 2 * model.span


def test_a_long_line_is_its_units_one_by_one():
    line = GrowingLine(glider.cells, ((0, 0), (15, 15)))
    assert line.tree(30_001, Budget()) == QuadTree.from_cells(line.cells(30_001))


@pytest.mark.parametrize("make", [stray_boards.source_with_strays, stray_boards.on_a_bounded_grid])
@pytest.mark.parametrize("seed", range(1, 11))
def test_no_verdict_is_belied_by_a_long_run(make, seed):
    board = make(seed)
    assert stray_boards.fault_in(classifier.classify(board, budget=Budget(500_000)), board) is None


@pytest.mark.parametrize("seed", range(20))
def test_no_verdict_on_many_states_is_belied_by_a_long_run(seed):
    board = stray_boards.of_many_states(seed)
    assert stray_boards.fault_in(classifier.classify(board, budget=Budget(200_000)), board) is None


def test_the_long_run_does_find_a_wrong_verdict():
    assert stray_boards.fault_in(lifelab.classify(gun), gun | glider.shift(10 - 9000, -9000)) is not None
    apart = lifelab.classify(glider | block.shift(-30, 0))
    assert stray_boards.fault_in(apart, glider | block.shift(900, 900)) is not None


@pytest.mark.parametrize("name", ["r-pentomino", "gun"])
def test_the_work_is_the_same_whichever_engine_runs(name, monkeypatch):
    pattern = lifelab.load(name)
    warmup.load_kernels()
    with_kernels = Budget()
    expected = classifier.classify(pattern, budget=with_kernels, options=AT_ONCE)
    monkeypatch.setattr(warmup, "are_loaded", lambda *_: False)
    monkeypatch.setattr(warmup, "is_worth_waiting_for", lambda *_: False)
    without = Budget()
    assert classifier.classify(pattern, budget=without, options=AT_ONCE) == expected
    assert math.isclose(without.spent, with_kernels.spent)


def test_the_budget_runs_out_at_the_same_generation_every_time():
    first, second = (classifier.classify(lifelab.load("lidka"), budget=Budget(50_000)) for _ in range(2))
    assert first.kind == "undecided"
    assert 0 < first.generations == second.generations < 29_055
